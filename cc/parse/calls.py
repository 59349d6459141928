"""Function calls, including those to functions that were never declared."""

from ..ctype import (
    FUNCTION,
    INT,
    POINTER,
    STRUCT,
    UNSIGNED_LONG,
    VOID,
    VOID_POINTER,
    CType,
    default_promoted,
    function_of,
    pointer_to,
    quote,
)
from ..source import Note
from ..tree import AddressOf, Builtin, Call, Expr, Global, GlobalRef, entity_of
from . import expressions, linkage
from .conversions import assigned, convert, incomplete, value_of
from .state import Abandon, Parser
lazy from . import library, suggestions


# arguments: "(" (assignment ("," assignment)*)? ")"
def arguments(p: Parser) -> list[Expr]:
    texts = p.texts
    p.at += 1
    values = []
    if texts[p.at] != ")":
        p.nest()
        values.append(expressions.expression(p, expressions.ASSIGNMENT))
        while texts[p.at] == ",":
            p.at += 1
            values.append(expressions.expression(p, expressions.ASSIGNMENT))
        p.depth -= 1
        if texts[p.at] != ")":
            p.missing(")")
    p.at += 1
    return values


def call_with(p: Parser, callee: Expr, values: list[Expr]) -> Expr:
    pos = callee.pos
    function = callee.type
    symbol = None
    if type(callee) is GlobalRef and function.kind == FUNCTION:
        symbol = callee.symbol
        if symbol.name == "alloca" and len(values) == 1 and p.options.builtins and not symbol.defined:
            return stack_allocation(p, pos, values[0])
        _count_as_call(p, symbol)
        callee = AddressOf(function.pointer or pointer_to(function), pos, callee)
    else:
        written, callee = callee, value_of(p, callee)
        if callee.type.kind != POINTER or callee.type.base.kind != FUNCTION:
            raise _not_callable(p, written)
        function = callee.type.base
    parameters = function.parameters
    fixed = len(parameters)
    if len(values) != fixed and function.prototyped and (len(values) < fixed or not function.variadic):
        raise _wrong_count(p, pos, symbol, function, values)
    for index, value in enumerate(values):
        if index >= fixed:
            value = argument_value(p, value)
            values[index] = convert(value, default_promoted(value.type))
        elif value.type.unqualified is not parameters[index].unqualified or value.type.kind >= STRUCT:
            if parameters[index].size < 0:
                raise incomplete(p, value.pos, "cannot pass an argument of", parameters[index])
            values[index] = assigned(p, value, parameters[index], (callee, index))
    if function.base.size < 0:
        raise incomplete(p, pos, "cannot call a function that returns", function.base)
    return Call(function.base, pos, callee, values)


def _count_as_call(p: Parser, symbol: Global) -> None:
    """Its name was counted as a reference, before it was known to be called."""
    references = p.references
    for index in range(len(references) - 1, -1, -1):
        if references[index] is symbol:
            del references[index]
            break
    p.calls.append(symbol)


def argument_value(p: Parser, value: Expr) -> Expr:
    """An argument for which no parameter gives a type."""
    value = value_of(p, value)
    if value.type.kind == VOID:
        raise p.fail(value.pos, "an argument needs a value, but this is 'void'")
    return value


def stack_allocation(p: Parser, pos: int, size: Expr) -> Expr:
    p.pin_frame()
    return Builtin(VOID_POINTER, pos, "alloca", [assigned(p, size, UNSIGNED_LONG, "the argument of 'alloca'")])


def _not_callable(p: Parser, callee: Expr) -> Abandon:
    named = entity_of(callee)
    if named is None:
        notes = ["to multiply, write '*' before the '('"] if callee.type.rank else []
        return p.fail(callee.pos, f"only a function can be called, but this is {quote(callee.type)}", *notes)
    message = f"'{named.name}' is {quote(callee.type)}, not a function, so it cannot be called"
    return p.fail(callee.pos, message, (named.pos, "it is declared here"))


def _wrong_count(p: Parser, pos: int, symbol: Global | None, function: CType, values: list[Expr]) -> Abandon:
    wanted = len(function.parameters)
    notes: list[Note] = []
    if symbol and symbol not in p.provisional:
        notes.append((symbol.pos, f"'{symbol.name}' is declared here"))
    name = f"'{symbol.name}'" if symbol else "this function"
    counts = f"it takes {'at least ' * function.variadic}{wanted}, but got {len(values)}"
    if len(values) < wanted:
        return p.fail(pos, f"too few arguments to {name}: {counts}", *notes)
    return p.fail(values[wanted].pos, f"too many arguments to {name}: {counts}", *notes)


def implicit_declaration(p: Parser, name: str, pos: int) -> Global:
    """Declares a function where it is called, as C89 did. As in gcc, the library's functions get their true types."""
    symbol = p.linked.get(name)
    if symbol is None:
        suggestions.check_misspelt_keyword(p, name, pos)
        type = library.prototype(p, name) if p.options.builtins and p.options.hosted else None
        symbol = _provisional(p, name, type or function_of(INT, [], prototyped=False), pos)
        if p.options.standard >= 1999 or type:
            suggestions.report_implicit_declaration(p, name, pos)
    elif symbol.type.kind != FUNCTION:
        raise p.fail(pos, f"'{name}' is not a function", (symbol.pos, "it is declared here"))
    p.scope.declare(name, symbol)
    return symbol


def _provisional(p: Parser, name: str, type: CType, pos: int) -> Global:
    """A function that is called before the program says anything of it."""
    symbol = linkage.new_linked(p, name, type, pos, external=True)
    p.provisional[symbol] = type.prototyped
    return symbol


def library_function(p: Parser, name: str, type: CType, pos: int) -> Expr:
    """A function that the compiler itself calls, whether or not the program has declared it."""
    symbol = p.linked.get(name) or _provisional(p, name, type, pos)
    if symbol.type.kind != FUNCTION:
        raise p.fail(
            pos, f"this needs the library's '{name}', but here that is a variable", (symbol.pos, "it is declared here")
        )
    symbol.used = True
    p.references.append(symbol)
    return GlobalRef(type, pos, symbol)
