"""Source positions, errors and warnings, and their rendering."""

from .model import BuildError, Diagnostic, Location
from .rendering import render, render_json
from .spelling import describe_character, nearest

__all__ = ["BuildError", "Diagnostic", "Location", "describe_character", "nearest", "render", "render_json"]
