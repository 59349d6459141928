"""Declarations of types, functions and variables, at file scope and in blocks."""

from ..ctype import (
    ARRAY,
    COMPLEX,
    CONST,
    FUNCTION,
    STRUCT,
    UNION,
    VOID,
    VOLATILE,
    compatible,
    is_complete,
    pointer_to,
    qualified,
    quote,
    without_qualifiers,
)
from ..tree import Declare, Expr, Global, Local, LocalRef, Node
from . import attributes, calls, declarators, expressions, functions, initializers, linkage, literals, specifiers
from .conversions import address, incomplete, value_of
from .scope import Typedef
from .state import Abandon, Barrier, Parser
from .storage import Items, StaticData
lazy from .slips import spare_brace

_STATEMENT_WORDS = frozenset(("if", "for", "while", "do", "switch", "return", "else"))


# declaration: static-assertion | function-definition | specifiers (init-declarator ("," init-declarator)*)? ";"
def declaration(p: Parser, statements: list[Node]) -> None:
    """Reads a declaration, and appends to `statements` what it does at run time."""
    texts = p.texts
    start = p.at
    if p.keywords.get(texts[start]) == "_Static_assert":
        static_assertion(p)
        return
    if not p.block and texts[start] not in p.declaration_words:
        _check_not_a_statement(p)
    pending = len(p.pending)
    common = specifiers.specifiers(p)
    if p.at == start and not p.is_name(texts[start]) and texts[start] not in ("*", "("):
        after_heading = texts[start - 2 : start + 1] == [")", ";", "{"]
        notes = ["is there a ';' too many after the function's parameters?"] if after_heading else []
        raise p.unexpected("a declaration", *notes)
    if texts[p.at] == ";":
        _check_empty(p, common)
        statements += p.take_pending(pending)
        p.at += 1
        return
    first = True
    while True:
        found = declarators.declarator(p, common, declarators.NAMED)
        if len(p.pending) > pending:
            statements += p.take_pending(pending)
        if not common.has_type and not common.inferred:
            specifiers.warn_of_implicit_int(p, found.pos, found.name)
        if first and found.parameters and functions.has_body(p, found.parameters):
            if p.body:
                raise functions.refuse_nested(p, p.body, found, start)
            functions.definition(p, common, found, found.parameters)
            return
        _init_declarator(p, common, found, statements)
        if texts[p.at] != ",":
            break
        p.at += 1
        first = False
    if texts[p.at] != ";" and found.parameters and not p.block and p.starts_line(p.at):
        _check_for_bare_body(p, found)
    p.expect(";")


def _is_statement(p: Parser) -> bool:
    """Whether what comes next can only be a statement, though C89 lets a declaration begin with its name."""
    first, second, third = p.texts[p.at : p.at + 3]
    if first in _STATEMENT_WORDS:
        return True
    if second == "(":
        is_used = third[:1].isdigit() or third.endswith(('"', "'", "&"))
    else:
        is_used = second in ("++", "--", "+=", "-=", "*=", "/=", ".", "->")
    return is_used and p.is_name(first) and not p.starts_type(first)


def _check_not_a_statement(p: Parser) -> None:
    if p.texts[p.at] == "include" and p.texts[p.at + 1].startswith(("<", '"')):
        raise p.fail(p.pos, "a '#' is missing: the directive is '#include'")
    if not _is_statement(p):
        return
    brace = spare_brace(p)
    if p.at != p.resumed_at:  # or it is more of the same mistake
        notes = ["the function has ended already; is there a '}' too many above, or a '{' missing?"] if brace else []
        if p.texts[p.at].isupper():
            notes = [f"if '{p.texts[p.at]}' is meant as a macro, it is not defined"]
        p.error(p.pos, "a statement must be inside a function", *notes)
    p.at = brace or p.at
    raise Abandon


def _check_for_bare_body(p: Parser, found: declarators.Declarator) -> None:
    """After a function's heading, a `}` that closes nothing tells a forgotten `{` from a forgotten `;`."""
    if brace := spare_brace(p):
        p.error(p.positions[p.at - 1], f"expected '{{' to begin the body of '{found.name}'")
        p.at = brace
        raise Abandon


def _check_empty(p: Parser, common: specifiers.Specifiers) -> None:
    type = common.type
    declares_tag = type.enumerators is not None or (type.kind in (STRUCT, UNION) and type.name)
    if (common.has_type or not common.attributes) and (type.typedef_name or not declares_tag):
        p.warn("", common.pos, "this declaration does not declare anything")


# static-assertion: "_Static_assert" "(" constant-expression ("," string)? ")" ";"
def static_assertion(p: Parser) -> None:
    pos = p.pos
    p.at += 1
    p.expect("(")
    holds = expressions.integer_constant(p, "a static assertion's condition").value
    reason = f": {literals.string_text(p)}" if p.accept(",") else ""
    p.expect(")")
    p.expect(";")
    if not holds:
        p.error(pos, f"static assertion failed{reason}")


# init-declarator: declarator ("=" initializer)?
def _init_declarator(
    p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, statements: list[Node]
) -> None:
    storage = common.storage
    if storage == "typedef" or found.type.kind == FUNCTION:
        if p.texts[p.at] == "=":
            raise p.fail(found.pos, f"'{found.name}' is not a variable, so it cannot have an initializer")
        if storage == "typedef":
            _typedef(p, common, found)
        else:
            functions.declare(p, common, found)
        return
    initialized = p.accept("=")
    value = None
    if common.inline or common.align or common.constexpr or common.inferred:
        value = _check_rare_specifiers(p, common, found, initialized)
    if not p.block or storage == "extern":
        _linked_variable(p, common, found, initialized, value)
    elif storage == "static":
        _static_variable(p, common, found, initialized, value)
    else:
        statements.append(_automatic_variable(p, common, found, initialized, value))


def _check_rare_specifiers(
    p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, initialized: bool
) -> Expr | None:
    """If the type is to be inferred, reads the initializer for it and returns that."""
    name, pos = found.name, found.pos
    if common.inline:
        p.warn("", pos, f"variable '{name}' is declared 'inline'")
    if 0 < common.align < found.type.align:
        p.error(pos, f"'_Alignas' cannot lower the alignment of '{name}'")
    if (common.constexpr or common.inferred) and not initialized:
        raise p.fail(pos, f"'{name}' needs an initializer")
    if not common.inferred:
        return None
    if found.type is not common.type:
        raise p.fail(pos, "a declaration that infers its type must declare a plain name")
    value = value_of(p, expressions.expression(p, expressions.ASSIGNMENT))
    type = value.type
    type = without_qualifiers(type) if type.promoted is type.unqualified.promoted else type.unqualified
    found.type = qualified(type, common.type.qualifiers)
    return value


def _typedef(p: Parser, common: specifiers.Specifiers, found: declarators.Declarator) -> None:
    name, type, pos = found.name, found.type, found.pos
    if common.inline or common.thread_local or common.align or common.constexpr:
        p.error(pos, f"typedef '{name}' cannot be inline, thread-local or constexpr, or have '_Alignas'")
    if type.variably_modified:
        if not p.body:
            raise p.fail(pos, f"'{name}' is outside any function, so the length of its array must be constant")
        p.body.barrier = Barrier(f"the scope of variable-length type '{name}'", pos, p.body.barrier)
    type = attributes.with_type_attributes(type, found.attributes)
    type.typedef_name = name
    earlier = p.scope.innermost(name)
    if not isinstance(earlier, Typedef):
        linkage.declare(p, name, pos, Typedef(type, pos))
    elif not compatible(earlier.type, type) or earlier.type.size != type.size:
        message = f"conflicting types for '{name}': {quote(found.type)} here, but {quote(earlier.type)} before"
        p.error(pos, message, (earlier.pos, "the earlier declaration is here"))


def _check_complete(p: Parser, found: declarators.Declarator, initialized: bool) -> None:
    type = found.type
    if not is_complete(type) and not (initialized and type.kind == ARRAY and not type.base.size_variable):
        raise incomplete(p, found.pos, f"variable '{found.name}' cannot have", type)


def _linked_variable(
    p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, initialized: bool, value: Expr | None
) -> None:
    name, pos = found.name, found.pos
    if common.storage in ("auto", "register"):
        if found.symbol:
            raise p.unsupported(pos, "global register variables")
        raise p.fail(pos, f"'{name}' is outside any function, so it cannot be '{common.storage}'")
    if initialized and p.block:
        raise p.fail(pos, f"'{name}' is 'extern', so it cannot have an initializer inside a function")
    if common.constexpr:
        common.storage = "static"
    symbol = linkage.declare_linked(p, common, found)
    if initialized:
        if symbol.defined and not symbol.tentative:
            p.error(pos, f"redefinition of '{name}'", (symbol.pos, "it was first defined here"))
        symbol.defined = symbol.tentative = False
        symbol.pos = pos
        _check_complete(p, found, initialized)
        _initialize_static(p, symbol, common, value)
    elif common.storage != "extern" and not symbol.defined:
        if found.type.kind == VOID:
            _check_complete(p, found, initialized)
        symbol.defined = symbol.tentative = True
        symbol.pos = pos


def _static_variable(
    p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, initialized: bool, value: Expr | None
) -> None:
    assert p.body
    if found.type.size_variable:
        raise p.fail(found.pos, f"'{found.name}' is static, so the length of its array must be constant")
    _check_complete(p, found, initialized)
    symbol = p.new_global(found.name, found.type, found.pos)
    symbol.symbol = f"{found.name}.{len(p.unit.globals)}"
    symbol.thread_local = common.thread_local
    linkage.describe(p, symbol, common, found)
    linkage.declare(p, found.name, found.pos, symbol)
    p.body.function.statics.append(symbol)
    if initialized:
        _initialize_static(p, symbol, common, value)
    symbol.defined = True


def _initialize_static(p: Parser, symbol: Global, common: specifiers.Specifiers, value: Expr | None) -> None:
    data = StaticData(p, symbol.type.size)
    references = len(p.references)
    symbol.type = initializers.initializer(p, data, symbol.type, value)
    del p.references[references:]  # it is the object that refers to them, not the function around it
    data.give_to(symbol)
    if common.constexpr:
        p.constexprs.add(symbol)


def _automatic_variable(
    p: Parser, common: specifiers.Specifiers, found: declarators.Declarator, initialized: bool, value: Expr | None
) -> Node:
    assert p.block and p.body
    name, type, pos = found.name, found.type, found.pos
    if common.thread_local:
        raise p.fail(pos, f"thread-local '{name}' must also be 'static' or 'extern'")
    local = Local(name, type, pos)
    local.align = common.align
    if type.kind > COMPLEX or type.size < 0:
        _check_complete(p, found, initialized)
    if common.storage == "register":
        local.addressable = False
        local.register = found.symbol
    linkage.declare(p, name, pos, local)
    p.block.locals.append(local)
    if type.variably_modified:
        p.body.barrier = Barrier(f"the scope of variable-length array '{name}'", pos, p.body.barrier)
        if type.size_variable:
            p.pin_frame()
            if initialized:
                raise p.fail(pos, f"'{name}' has a variable length, so it cannot have an initializer")
    items = None
    if initialized:
        sink = Items()
        local.type = initializers.initializer(p, sink, type, value)
        items = sink.items
        if type.qualifiers & (CONST | VOLATILE) == CONST and type.kind <= COMPLEX and items:
            p.known_locals[local] = items[0][2]
        if common.constexpr:
            p.constexprs.add(local)
            for offset, field, item in items:
                StaticData(p, local.type.size).store(offset, field, item)  # only to see that it is constant
    if found.attributes:
        _local_attributes(p, local, found.attributes)
    return Declare(pos, local, items)


def _local_attributes(p: Parser, local: Local, found: attributes.Attributes) -> None:
    local.align = max(local.align, attributes.requested_alignment(found))
    local.used |= "unused" in found or "cleanup" in found
    if "cleanup" in found:
        name, pos = found["cleanup"].text, found["cleanup"].pos
        function = p.names.get(name)
        if not isinstance(function, Global) or function.type.kind != FUNCTION:
            raise p.fail(pos, f"'cleanup' needs a function, and '{name}' is not one")
        argument = address(LocalRef(local.type, pos, local), pointer_to(local.type), pos)
        local.cleanup = calls.call_with(p, expressions.reference(p, function, pos), [argument])
