"""Source positions, errors and warnings, and their rendering."""

from .model import BuildError, Diagnostic, Location

__all__ = ["BuildError", "Diagnostic", "Location"]
