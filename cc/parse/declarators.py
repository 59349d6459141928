"""Declarators: the `*name[3]` that names a thing and builds its type out of the specifiers'."""

from ..ctype import (
    ARRAY,
    FUNCTION,
    INT,
    INTEGER,
    UNSIGNED_LONG,
    VOID,
    CType,
    array_of,
    function_of,
    is_complete,
    pointer_to,
    qualified,
    quote,
)
from ..tree import Assign, Expr, Local, LocalRef
from . import attributes, expressions, linkage, literals, operators, specifiers
from .constants import integer_value
from .conversions import convert, incomplete
from .scope import BROKEN, Meaning
from .state import Parser

MAX_OBJECT_SIZE = (1 << 63) - 1

# Where a declarator stands: it must have a name, must not, or is a parameter's and may.
NAMED, ABSTRACT, PARAMETER = range(3)


class Parameters:
    """A parameter list, with what a function's body needs from it."""

    variadic = False
    prototyped = True  # false for `()` and for a list of bare names

    def __init__(self) -> None:
        self.locals: list[Local] = []
        self.names: dict[str, Meaning] = {}  # all that the list declares, tags and enumerators too
        self.pending: list[tuple[Local | None, Expr]] = []


class Declarator:
    type: CType
    name = ""
    parameters: Parameters | None = None  # of the function suffix nearest to the name
    array_qualifiers = 0  # as in the parameter `int a[const]`
    symbol = ""  # from `asm("...")`

    def __init__(self, pos: int) -> None:
        self.pos = pos
        self.attributes: attributes.Attributes = {}


def declarator(p: Parser, common: specifiers.Specifiers, place: int) -> Declarator:
    """Reads a declarator and what may trail it. Its attributes include those of the specifiers."""
    found = Declarator(p.positions[p.at])
    if common.attributes:
        found.attributes.update(common.attributes)
    found.type = _derived(p, common.type, found, place)
    while (text := p.texts[p.at]) in p.keywords or text == "[":
        if place == NAMED and p.keywords.get(text) == "asm" and not found.symbol:
            p.at += 1
            p.expect("(")
            found.symbol = literals.string_text(p)
            p.expect(")")
        elif attributes.at_attribute(p):
            attributes.attributes(p, found.attributes)
        else:
            break
    if found.attributes:
        found.type = attributes.with_mode(p, found.type, found.attributes)
    return found


# type-name: specifiers abstract-declarator
def type_name(p: Parser) -> CType:
    start = p.at
    p.nest()
    common = specifiers.specifiers(p)
    if p.at == start:
        raise specifiers.unknown_type(p) if p.is_name(p.texts[start]) else p.unexpected("a type")
    if common.has_storage_words():
        raise p.fail(common.pos, "a type name cannot have a storage class")
    if not common.has_type:
        specifiers.warn_of_implicit_int(p, common.pos, "")
    p.depth -= 1
    if p.texts[p.at] == ")" and not common.attributes:
        return common.type
    found = declarator(p, common, ABSTRACT)
    return attributes.with_type_attributes(found.type, found.attributes) if found.attributes else found.type


# declarator: ("*" qualifier*)* (name | "(" declarator ")")? suffix*
def _derived(p: Parser, type: CType, found: Declarator, place: int) -> CType:
    texts = p.texts
    depth = p.depth
    while True:
        text = texts[p.at]
        if text == "*":
            p.nest()
            p.at += 1
            type = type.pointer or pointer_to(type)
            found.parameters = None
            if texts[p.at] in p.keywords and (qualifiers := _qualifiers(p, found)):
                type = specifiers.checked_qualified(p, found.pos, type, qualifiers)
        elif text in attributes.ATTRIBUTE_STARTS and attributes.at_attribute(p):
            attributes.attributes(p, found.attributes)
        else:
            break
    if text == "(" and (place == NAMED or _opens_declarator(p)):
        # What follows the parentheses applies first, so read that and then come back.
        p.nest()
        inner = p.at + 1
        p.at = p.closing(p.at)
        p.expect(")")
        type = _suffixes(p, type, found, place)
        end, p.at = p.at, inner
        type = _derived(p, type, found, place)
        p.expect(")")
        p.at = end
    else:
        if place != ABSTRACT and p.is_name(text):
            found.name = text
            found.pos = p.positions[p.at]
            p.at += 1
            text = texts[p.at]
        elif place == NAMED:
            raise p.unexpected("a name")
        if text == "(" or text == "[":
            type = _suffixes(p, type, found, place)
    p.depth = depth
    return type


def _qualifiers(p: Parser, found: Declarator) -> int:
    qualifiers = 0
    while True:
        word = p.keyword()
        if word in specifiers.QUALIFIERS:
            qualifiers |= specifiers.QUALIFIERS[word]
            p.at += 1
        elif word == "__attribute__":
            attributes.attributes(p, found.attributes)
        else:
            return qualifiers


def _opens_declarator(p: Parser) -> bool:
    """Where the name is optional, a `(` may also open a parameter list (C11 6.7.6.3p11)."""
    at = p.at + 1
    while p.keywords.get(p.texts[at]) == "__attribute__" and p.texts[at + 1] == "(":
        at = p.closing(at + 1) + 1
    text = p.texts[at]
    return text not in (")", "...") and text not in p.declaration_words and not p.starts_type(text)


# suffix: "(" parameters ")" | "[" array-length "]"
def _suffixes(p: Parser, type: CType, found: Declarator, place: int) -> CType:
    """Suffixes apply from right to left: `a[2][3]` is two arrays of three."""
    text = p.texts[p.at]
    if text != "(" and text != "[":
        return type
    if text == "[" and p.texts[p.at + 1] == "[":
        attributes.attributes(p, found.attributes)
        return _suffixes(p, type, found, place)
    pos = p.positions[p.at]
    p.at += 1
    p.nest()
    if text == "(":
        parameters = _parameters(p)
        result = _suffixes(p, type, found, place)
        if result.kind == ARRAY or result.kind == FUNCTION:
            raise p.fail(pos, f"a function cannot return {'an array' if result.kind == ARRAY else 'a function'}")
        types = [local.type for local in parameters.locals] if parameters.prototyped else []
        result = result.unqualified if result.qualifiers else result
        type = function_of(result, types, parameters.prototyped, parameters.variadic)
        found.parameters = parameters
    else:
        type = _array(p, pos, type, found, place)
        found.parameters = None
    p.depth -= 1
    return type


# array-length: ("static" | qualifier)* (assignment | "*")?
def _array(p: Parser, pos: int, type: CType, found: Declarator, place: int) -> CType:
    start = p.at
    p.accept("static")
    qualifiers = _qualifiers(p, found)
    p.accept("static")
    unspecified = p.texts[p.at] == "*" and p.texts[p.at + 1] == "]"
    p.at += unspecified
    if p.at != start and place != PARAMETER and not unspecified:
        raise p.fail(pos, "only a parameter can have 'static' or a qualifier in its brackets")
    if unspecified and place != PARAMETER:
        raise p.fail(pos, "only a parameter of a prototype can be declared with '[*]'")
    count = None if p.texts[p.at] == "]" else expressions.expression(p, expressions.ASSIGNMENT)
    p.expect("]")
    element = _suffixes(p, type, found, place)
    found.array_qualifiers = qualifiers
    if element.kind == FUNCTION:
        raise p.fail(pos, "an array cannot hold functions, only pointers to them")
    if not is_complete(element):
        raise incomplete(p, pos, "an array cannot have elements of", element)
    if element.size > 0 and element.size % element.align:
        raise p.fail(pos, f"an array cannot hold {quote(element)}, whose size is no multiple of its alignment")
    length = -1
    if count is not None:
        if count.type.kind > INTEGER:
            raise p.fail(count.pos, f"an array's length must be an integer, but this is {quote(count.type)}")
        constant = integer_value(p, count)
        if constant is not None:
            length = constant
            if length < 0:
                raise p.fail(count.pos, f"an array's length cannot be negative, but this is {length}")
            if length * max(element.size, 1) > MAX_OBJECT_SIZE:
                raise p.fail(count.pos, "this array is too large")
    array = array_of(element, length)
    if array.size < 0 and (count or unspecified):
        array.size_variable = size = Local("", UNSIGNED_LONG, pos)
        array.variably_modified = size.used = size.modified = True
        if count:
            bytes_ = operators.arithmetic(p, pos, "*", convert(count, UNSIGNED_LONG), operators.size_of(element, pos))
            p.pending.append((size, Assign(UNSIGNED_LONG, pos, "=", LocalRef(UNSIGNED_LONG, pos, size), bytes_)))
    return array


# parameters: "void" | name ("," name)* | parameter ("," parameter)* ("," "...")? | "..." | nothing
def _parameters(p: Parser) -> Parameters:
    texts = p.texts
    found = Parameters()
    text = texts[p.at]
    if text == ")":
        found.prototyped = p.options.standard >= 2023
    elif text == "void" and texts[p.at + 1] == ")":
        p.at += 1
    elif (
        texts[p.at + 1] in (",", ")")
        and p.is_name(text)
        and not p.starts_type(text)
        and p.names.get(text) is not BROKEN
    ):
        found.prototyped = False
        while not found.locals or p.accept(","):
            pos = p.pos
            if p.starts_type(texts[p.at]):
                p.at = p.at - 2
                raise specifiers.unknown_type(p)
            found.locals.append(Local(p.name(), INT, pos))
    else:
        _prototype(p, found)
    p.expect(")")
    return found


def _prototype(p: Parser, found: Parameters) -> None:
    texts = p.texts
    pending = len(p.pending)
    p.scope.enter()
    while True:
        if texts[p.at] == "...":
            if not found.locals and p.options.standard < 2023:
                raise p.fail(p.pos, "'...' needs a parameter before it")
            found.variadic = True
            p.at += 1
            break
        start = p.at
        common = specifiers.specifiers(p)
        if p.at == start:
            raise specifiers.unknown_type(p) if p.is_name(texts[start]) else p.unexpected("a parameter's type")
        local = parameter(p, common, PARAMETER)
        if local.type.kind == VOID:
            if local.name or local.type.qualifiers or found.locals or texts[p.at] != ")":
                raise p.fail(local.pos, "a parameter cannot be 'void', except that '(void)' means there are none")
            break
        found.locals.append(local)
        if texts[p.at] != ",":
            break
        p.at += 1
    if texts[p.at + 1] != ";":
        found.names = {name: p.names[name] for name in p.scope.hidden}
    p.scope.leave()
    if len(p.pending) > pending:
        found.pending = p.pending[pending:]
        del p.pending[pending:]


# parameter: specifiers declarator
def parameter(p: Parser, common: specifiers.Specifiers, place: int) -> Local:
    """Declares one parameter. One of array or function type becomes a pointer (C11 6.7.6.3p7)."""
    found = declarator(p, common, place)
    if not common.has_type:
        specifiers.warn_of_implicit_int(p, found.pos, found.name)
    local = Local(found.name, found.type, found.pos)
    if common.storage == "register":
        local.addressable = False
    elif common.has_storage_words() or common.align:
        p.error(common.pos, "a parameter cannot have an alignment, or any storage class but 'register'")
    if found.type.kind == ARRAY:
        local.type = qualified(pointer_to(found.type.base), found.array_qualifiers)
        local.declared_as_array = True
    elif found.type.kind == FUNCTION:
        local.type = pointer_to(found.type)
    local.used = "unused" in found.attributes
    if found.name:
        linkage.declare(p, found.name, found.pos, local)
    return local
