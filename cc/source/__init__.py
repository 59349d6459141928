"""Source files, positions within them, and the reporting of mistakes at those positions."""

from .positions import LINE_SHIFT, SourceMap
from .reporter import Note, Reporter

__all__ = ["LINE_SHIFT", "Note", "Reporter", "SourceMap"]
