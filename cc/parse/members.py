"""Reaching into structs, unions and complex numbers."""

from ..ctype import ARRAY, ATOMIC, COMPLEX, INT, POINTER, STRUCT, UNION, CType, Field, qualified, quote
from ..tree import Deref, Expr, IntConst, Member
from .conversions import convert, incomplete, value_of
from .operators import after
from .state import Abandon, Parser
lazy from .suggestions import did_you_mean


# postfix: operand ("." | "->") name
def member_access(p: Parser, operand: Expr, operator: str) -> Expr:
    at = p.at + 1
    pos = p.positions[at]
    record = operand.type
    if operator == "->":
        if record.kind != POINTER:
            operand = value_of(p, operand)
            record = operand.type
        if record.kind == POINTER:
            record = record.base
            operand = Deref(record, p.positions[at - 1], operand)
        elif STRUCT <= record.kind <= UNION:
            p.error(p.positions[at - 1], f"{quote(record)} is not a pointer; did you mean '.' instead of '->'?")
    elif record.kind == POINTER and STRUCT <= record.base.kind <= UNION:
        raise p.fail(p.positions[at - 1], f"{quote(record)} is a pointer; did you mean '->' instead of '.'?")
    name = p.texts[at]
    p.at = at
    while True:
        field = record.fields.get(name) if STRUCT <= record.kind <= UNION else None
        if field is None:
            raise _no_member(p, record)
        type = qualified(field.type, record.qualifiers & ~ATOMIC) if record.qualifiers else field.type
        operand = Member(type, pos, operand, field)
        if field.name:
            p.at = at + 1
            return operand
        record = type


def member_path(p: Parser, record: CType) -> list[Field]:
    """Reads a member's name. Returns the anonymous members that lead to it, and then itself."""
    name = p.texts[p.at]
    path = []
    while record.kind in (STRUCT, UNION) and (field := record.fields.get(name)):
        path.append(field)
        if field.name:
            p.at += 1
            return path
        record = field.type
    raise _no_member(p, record)


def _no_member(p: Parser, record: CType) -> Abandon:
    pos = p.pos
    name = p.name("a member's name")
    if record.kind not in (STRUCT, UNION):
        asks_length = record.kind == ARRAY and name in ("length", "len", "size")
        notes = ["the length of an array 'a' is 'sizeof a / sizeof a[0]', and of a string 'strlen(a)'"] * asks_length
        return p.fail(pos, f"{quote(record)} is not a struct or union, so it has no member '{name}'", *notes)
    if record.size < 0:
        return incomplete(p, pos, f"cannot reach member '{name}' of", record)
    if record.unqualified in p.damaged:
        return Abandon()
    return p.fail(pos, f"{quote(record)} has no member named '{name}'{did_you_mean(name, record.fields)}")


def complex_part(p: Parser, pos: int, imaginary: bool, operand: Expr) -> Expr:
    """`__real__` or `__imag__`, which take real numbers too."""
    type = operand.type
    if type.kind == COMPLEX:
        field = type.members[imaginary]
        return Member(qualified(field.type, type.qualifiers & ~ATOMIC), pos, operand, field)
    if not type.rank:
        raise p.fail(pos, f"{quote(type)} is not a number, so it has no real or imaginary part")
    return after([operand], convert(IntConst(INT, pos, 0), type.unqualified)) if imaginary else operand
