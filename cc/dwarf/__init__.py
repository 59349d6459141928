"""What `-g` adds: DWARF 4 for functions, scopes, variables and types, as assembler directives.

The assembler makes the line and frame tables itself, from `.loc` and `.cfi_*`. At `-O0` every variable has a place. At
other levels, one that was promoted out of memory is listed without a place, which debuggers show as optimized out.
"""

from .unit import DebugInfo

__all__ = ["DebugInfo"]
