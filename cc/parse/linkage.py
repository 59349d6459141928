"""Entering names into scopes, and joining the declarations of one function or object (C11 6.2.2, 6.9.2)."""

from ..ctype import (
    ARRAY,
    CONST,
    FUNCTION,
    VOID,
    VOLATILE,
    CType,
    array_of,
    compatible,
    composite,
    quote,
)
from ..source import Note
from ..tree import Global, Local
from .conversions import incomplete
from .scope import Constant, Meaning, Typedef
from .state import Abandon, Parser
lazy from .attributes import SYMBOL_ATTRIBUTES
lazy from .declarators import Declarator
lazy from .specifiers import Specifiers

# What gcc knows of some functions by their names alone.
_RETURNING_TWICE = frozenset(("setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "vfork", "getcontext", "savectx"))
_NOT_RETURNING = frozenset(("abort", "exit", "_Exit", "_exit"))


def declare(p: Parser, name: str, pos: int, meaning: Meaning) -> None:
    """Enters a name that the innermost scope may declare only once."""
    if name in p.scope.hidden and (earlier := p.scope.innermost(name)):
        raise _redeclared(p, name, pos, earlier)
    p.scope.declare(name, meaning)


def _redeclared(p: Parser, name: str, pos: int, earlier: Meaning) -> Abandon:
    kinds: dict[type, str] = {Typedef: "a type", Constant: "an enumerator"}
    is_function = isinstance(earlier, Global | Local) and earlier.type.kind == FUNCTION
    kind = kinds.get(type(earlier), "a function" if is_function else "a variable")
    notes: list[Note] = [(earlier.pos, "the earlier declaration is here")] if earlier.pos else []
    if p.texts[p.at - 2] == "," and p.texts[p.at] in ("<", "<=", ">", ">=", "!="):
        notes.append("the parts of a 'for' are separated by ';', not ','")
    return p.fail(pos, f"redeclaration of '{name}', which is already {kind} in this scope", *notes)


def new_linked(p: Parser, name: str, type: CType, pos: int, external: bool) -> Global:
    symbol = p.linked[name] = p.new_global(name, type, pos)
    symbol.external = external
    if external and type.kind == FUNCTION:
        if name in _RETURNING_TWICE:
            symbol.attributes["returns_twice"] = True
        elif name in _NOT_RETURNING and p.options.hosted and p.options.builtins:
            symbol.attributes["noreturn"] = True
    return symbol


def declare_linked(p: Parser, common: Specifiers, found: Declarator) -> Global:
    """Declares a function, an object at file scope, or an `extern` one in a block."""
    name, type, pos = found.name, found.type, found.pos
    symbol = p.linked.get(name)
    if name in p.scope.hidden and (earlier := p.scope.innermost(name)) and earlier is not symbol:
        raise _redeclared(p, name, pos, earlier)
    if type.kind != FUNCTION and type.variably_modified:
        where = "an 'extern' variable" if p.block else "a variable outside any function"
        advice = "a 'const' variable is not a constant in C; use '#define' or an enum"
        raise p.fail(pos, f"'{name}' is {where}, so the length of its array must be constant", advice)
    if symbol is None:
        symbol = new_linked(p, name, type, pos, common.storage != "static")
        symbol.thread_local = common.thread_local
    else:
        _merge(p, symbol, common, found)
    p.scope.declare(name, symbol)
    if type.kind == FUNCTION:
        _note_inline(p, symbol, common, found)
    describe(p, symbol, common, found)
    return symbol


def _merge(p: Parser, symbol: Global, common: Specifiers, found: Declarator) -> None:
    name, type, pos = found.name, found.type, found.pos
    guessed = p.provisional.pop(symbol, None)
    earlier = "it was declared implicitly by this call" if guessed is not None else "the earlier declaration is here"
    if guessed is not None and type.kind == FUNCTION and (guessed or type.base.kind == VOID):
        if not guessed:
            p.warn("", pos, f"conflicting types for '{name}'", (symbol.pos, earlier))
        symbol.type, symbol.pos = type, pos
        symbol.external = common.storage != "static"
        return
    if not compatible(symbol.type, type):
        message = f"conflicting types for '{name}': {quote(type)} here, but {quote(symbol.type)} before"
        raise p.fail(pos, message, (symbol.pos, earlier))
    if common.storage == "static":
        if symbol.external and symbol.inline and _is_gnu_inline(p, symbol, found):
            symbol.external = False
        elif symbol.external:
            p.error(pos, f"static declaration of '{name}' follows a non-static one", (symbol.pos, earlier))
    elif not symbol.external and type.kind != FUNCTION and (not common.storage or p.names.get(name) is not symbol):
        p.error(pos, f"non-static declaration of '{name}' follows a static one", (symbol.pos, earlier))
    if symbol.thread_local != common.thread_local:
        p.error(pos, f"'{name}' must be thread-local in all its declarations or in none", (symbol.pos, earlier))
    symbol.type = composite(symbol.type, type)


def _is_gnu_inline(p: Parser, symbol: Global, found: Declarator) -> bool:
    return p.options.gnu89_inline or p.options.standard < 1999 or "gnu_inline" in (found.attributes | symbol.attributes)


def _note_inline(p: Parser, symbol: Global, common: Specifiers, found: Declarator) -> None:
    """Notes a declaration that makes an inline definition the external one too (C11 6.7.4p7)."""
    if p.block:
        return
    if not common.inline:
        p.not_inline.add(symbol)
        return
    symbol.inline = True
    if _is_gnu_inline(p, symbol, found):
        symbol.attributes["gnu_inline"] = True
    # GNU C89's `extern inline` means what C99's plain `inline` does, and the other way round.
    if (common.storage == "extern") != ("gnu_inline" in symbol.attributes):
        p.emitted_inline.add(symbol)


def describe(p: Parser, symbol: Global, common: Specifiers, found: Declarator) -> None:
    """Gives a symbol what one declaration says of it, besides its type."""
    symbol.read_only = found.type.qualifiers & (CONST | VOLATILE) == CONST
    if common.align > symbol.align:
        symbol.align = common.align
    if found.symbol:
        symbol.symbol = found.symbol
    for name, attribute in found.attributes.items():
        if name in SYMBOL_ATTRIBUTES:
            symbol.attributes[name] = attribute.value
        elif name == "aligned":
            symbol.align = max(symbol.align, attribute.number)
        elif name in ("alias", "weakref") and attribute.text:
            if "weakref" in found.attributes:
                symbol.symbol, symbol.external, symbol.attributes["weak"] = attribute.text, True, True
            else:
                p.aliases.append((attribute.pos, symbol.name, attribute.text))


def finish(p: Parser) -> None:
    """Settles what only the end of the unit can."""
    aliased = {name: target for _, name, target in p.aliases}
    for pos, name, target in p.aliases:
        for _ in aliased:  # no chain of aliases is longer, unless it is a cycle
            if target not in aliased:
                break
            target = aliased[target]
        _resolve_alias(p, pos, name, target)
    for name in p.weak_names:
        if name in p.linked:
            p.linked[name].attributes["weak"] = True
    failed = p.reporter.error_count > 0
    for symbol in p.linked.values():
        if symbol.tentative and not failed:
            _complete_tentative(p, symbol)
        elif symbol.inline and symbol.external and symbol.defined and symbol not in p.emitted_inline:
            symbol.inline_only = "gnu_inline" in symbol.attributes or symbol not in p.not_inline
        elif not symbol.external and not symbol.defined and "alias" not in symbol.attributes:
            # gcc leaves it to the linker, and a program may name it only in `sizeof`.
            symbol.external = True
            if symbol.used and not failed:
                p.warn("", symbol.pos, f"static function '{symbol.name}' is used, but never defined")


def _resolve_alias(p: Parser, pos: int, name: str, target_name: str) -> None:
    target = p.linked.get(target_name)
    if target is None or target.symbol != target_name:
        target = next((symbol for symbol in p.linked.values() if symbol.symbol == target_name), None)
    if target is None or not target.defined or target.name == name:
        p.error(pos, f"'{name}' is an alias of '{target_name}', which this file does not define")
        return
    symbol = p.linked.get(name) or new_linked(p, name, target.type, pos, external=True)
    if symbol.defined and not symbol.tentative and not symbol.inline:
        p.error(pos, f"'{name}' cannot be both an alias and defined")
    symbol.defined = symbol.tentative = False
    symbol.function = None
    symbol.attributes["alias"] = target
    target.used = True


def _complete_tentative(p: Parser, symbol: Global) -> None:
    type = symbol.type
    if type.size < 0 and type.kind == ARRAY:
        p.warn("", symbol.pos, f"array '{symbol.name}' has no length, so it is taken to have one element")
        symbol.type = array_of(type.base, 1)
    elif type.size < 0 or type.kind == VOID:
        incomplete(p, symbol.pos, f"variable '{symbol.name}' cannot have", type)
