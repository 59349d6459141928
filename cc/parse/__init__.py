"""Parsing and type checking: tokens to the typed tree of `cc.tree`.

The parser is recursive descent, with each grammar rule written above the function that reads it. It checks types in
the same pass, since C cannot be parsed without knowing which names are types.

    the grammar        declarations, specifiers, declarators, records, enums, attributes, initializers, functions,
                       statements, inline_asm, pragmas, expressions, literals, members, calls
    what it means      operators, conversions, constants, linkage, layout, storage
    GNU's builtins     builtins, atomics, use, templates, library, library_constants
    state and errors   state, scope, keywords, predefined, recovery, suggestions, slips
"""

from ..options import Options
from ..source import Reporter
from ..tree import Expr, TranslationUnit
from . import declarations, expressions, linkage, pragmas, recovery
from .attributes import has_attribute
from .predefined import file_scope
from .scope import Alias, Constant, Scope, Typedef, tag_key
from .state import Abandon, Parser, Unclosed
lazy from ..preprocess import Tokens
lazy from ..warnings import check_unit
lazy from . import builtins
lazy from .inline_asm import file_scope_asm

__all__ = [
    "Alias",
    "Constant",
    "Scope",
    "Typedef",
    "file_scope",
    "has_attribute",
    "has_builtin",
    "parse",
    "parse_expression",
    "tag_key",
]


# translation-unit: (declaration | file-scope-asm | pragma | ";")*
def parse(tokens: Tokens, options: Options, reporter: Reporter) -> TranslationUnit:
    """Raises BuildError, with every mistake that was found, unless the unit is valid."""
    p = Parser(tokens.texts, tokens.positions, options, reporter, file_scope())
    while text := p.texts[p.at]:
        start = p.at
        p.calls, p.references = [], []
        try:
            _external_declaration(p, text)
        except Abandon:
            p.body = p.block = None
            recovery.skip(p, start, 0, 0, declares=True)
        except Unclosed as unclosed:
            p.body = p.block = None
            recovery.unwind(p, 0, 0)
            p.at = unclosed.start
    linkage.finish(p)
    reporter.check()
    check_unit(p.unit, reporter)
    reporter.check()
    return p.unit


def _external_declaration(p: Parser, text: str) -> None:
    if text in (";", "__extension__"):
        p.at += 1
    elif text[0] == "#":
        pragmas.pragma(p)
    elif p.keywords.get(text) == "asm":
        file_scope_asm(p)
    else:
        declarations.declaration(p, [])


def parse_expression(tokens: Tokens, scope: Scope, options: Options, reporter: Reporter) -> Expr:
    """Reads one expression whose names mean what `scope` says, as a debugger needs. Raises BuildError."""
    p = Parser(tokens.texts, tokens.positions, options, reporter, scope)
    try:
        node = expressions.expression(p)
        if p.texts[p.at]:
            raise p.unexpected("an operator")
    except Abandon:
        reporter.check()
        raise
    reporter.check()
    return node


def has_builtin(name: str) -> bool:
    return builtins.has_builtin(name)
