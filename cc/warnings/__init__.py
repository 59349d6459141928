"""The warnings that are found by looking at whole functions, before anything is folded or dropped.

One walk (`walk`) follows each function's control flow and serves every check, as a second would cost as much again.
The checks speak only where the mistake is nearly certain, since most are on by default.
"""

from ..ctype import FUNCTION
from ..source import Reporter
from ..tree import Function, TranslationUnit
from .walk import Walk

__all__ = ["check_function", "check_unit"]


def check_function(function: Function, reporter: Reporter) -> None:
    """Takes a function that was parsed without error."""
    if reporter.enabled("") and not reporter.sources.in_system_header(function.body.pos):
        first = len(reporter.diagnostics)
        Walk(function, reporter).run()
        reporter.sort_since(first)


def check_unit(unit: TranslationUnit, reporter: Reporter) -> None:
    for symbol in unit.globals:
        if symbol.used or symbol.external or symbol.inline or not symbol.defined or not symbol.name:
            continue
        if not symbol.attributes.keys().isdisjoint(("used", "unused", "constructor", "destructor")):
            continue
        if symbol.type.kind == FUNCTION:
            option = "unused-function"
        else:
            option = "unused-const-variable" if symbol.read_only else "unused-variable"
        reporter.warn(option, symbol.pos, f"'{symbol.name}' is defined but not used")
