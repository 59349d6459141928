"""Enumerations."""

from ..ctype import INT, INTEGER, LONG, UNSIGNED_LONG, CType, complete_variants, integer_type, quote
from . import attributes, declarators, expressions, linkage, records
from .scope import Constant
from .state import Parser


# enum: "enum" attributes tag? (":" type-name)? ("{" enumerator ("," enumerator)* ","? "}" attributes)?
def enum(p: Parser) -> CType:
    texts = p.texts
    p.at += 1
    found = attributes.attributes(p, {})
    pos = p.pos
    tag = "" if texts[p.at] in ("{", ":") else p.name("'{' or a name")
    fixed = None
    if texts[p.at] == ":" and p.starts_type(texts[p.at + 1]):
        p.at += 1
        fixed = declarators.type_name(p).unqualified
        if fixed.kind > INTEGER or fixed.enumerators is not None:
            raise p.fail(pos, f"an enum must be stored as an integer type, not {quote(fixed)}")
    has_body = texts[p.at] == "{"
    if not tag and not has_body:
        raise p.unexpected("'{'")
    type = records.tagged(p, "enum", tag, pos, has_body or fixed is not None)
    if fixed:
        if type.size >= 0 and type.base is not fixed:
            raise p.fail(pos, f"'{type}' was declared with another underlying type", (type.pos, "it is declared here"))
        _store_as(type, fixed)
    if not has_body:
        return type
    records.begin_body(p, type, pos)
    p.damaged.add(type)  # unless it gets to its end
    constants = [_enumerator(p, type, 0)]
    while p.accept(",") and texts[p.at] != "}":
        constants.append(_enumerator(p, type, constants[-1].value + 1))
    if p.is_name(texts[p.at]):
        raise p.unexpected("','")
    p.expect("}")
    p.damaged.remove(type)
    attributes.attributes(p, found)
    if type.size < 0:
        values = [constant.value for constant in constants]
        storage = _smallest(p, pos, min(values), max(values), 1 if "packed" in found else 4)
        storage = attributes.with_mode(p, storage, found)
        if min(values) < storage.minimum or max(values) > storage.maximum:
            p.error(pos, "the values of this enum do not fit in its mode")
        _store_as(type, storage)
        for constant in constants:
            if constant.type is not INT:
                constant.type = type
    return type


# enumerator: name attributes ("=" constant-expression)?
def _enumerator(p: Parser, type: CType, value: int) -> Constant:
    pos = p.pos
    name = p.name("an enumerator's name")
    attributes.attributes(p, {})
    if p.accept("="):
        value = expressions.integer_constant(p, f"the value of '{name}'").value
    # Until the enum is complete, a value beyond int has a type that is wide enough.
    candidates = (type,) if type.size >= 0 else (INT, LONG, UNSIGNED_LONG)
    own = next((candidate for candidate in candidates if candidate.minimum <= value <= candidate.maximum), None)
    if own is None:
        raise p.fail(pos, f"the value of '{name}', {value}, does not fit in its enum")
    constant = Constant(own, value, pos)
    linkage.declare(p, name, pos, constant)
    assert type.enumerators is not None
    type.enumerators.append((name, value))
    return constant


def _smallest(p: Parser, pos: int, lowest: int, highest: int, least_size: int) -> CType:
    """As in gcc, an enum is unsigned unless it has a negative value."""
    for size in (1, 2, 4, 8):
        type = integer_type(size, lowest < 0)
        if size >= least_size and type.minimum <= lowest and highest <= type.maximum:
            return type
    raise p.fail(pos, "no integer type holds all the values of this enum")


def _store_as(type: CType, storage: CType) -> None:
    type.base = storage
    for name in ("kind", "size", "align", "signed", "rank", "promoted", "minimum", "maximum"):
        setattr(type, name, getattr(storage, name))
    complete_variants(type)
