"""Recognizes small patterns in the tree."""

from ..ctype import INTEGER, POINTER, UNION
from ..tree import (
    AddressOf,
    Call,
    Cast,
    CompoundLiteral,
    Deref,
    Expr,
    Global,
    Local,
    LocalRef,
    Member,
    Node,
    PointerAdd,
    addressed_symbol,
    entity_of,
)


def unwidened(node: Expr) -> Expr:
    """An integer expression without the conversions that made it no narrower."""
    while type(node) is Cast and node.operand.type.kind == INTEGER and node.operand.type.size <= node.type.size:
        node = node.operand
    return node


def called_function(node: Node) -> Global | None:
    """The function that a direct call calls."""
    return addressed_symbol(node.callee) if type(node) is Call else None


def name_of(node: Expr) -> str:
    """The name of a variable or member, or ""."""
    entity = entity_of(node)
    return entity.name if entity and not entity.name.startswith(".L") else ""


def pointed_at(pointer: Expr) -> Expr | None:
    """The address of the whole object that a pointer is derived from, or else the pointer it is derived from."""
    node = pointer
    while node.type.kind == POINTER:
        if type(node) is Cast:
            node = node.operand
        elif type(node) is PointerAdd:
            node = node.pointer
        elif type(node) is AddressOf:
            node = node.operand
            while type(node) is Member:
                node = node.operand
            if type(node) is not Deref:
                return AddressOf(pointer.type, node.pos, node)
            node = node.operand
        else:
            return node
    return None


def local_behind(pointer: Expr, copies: dict[Local, Expr]) -> Local | None:
    """The local variable that a pointer surely points into. `copies` has the values of unchanging pointers."""
    origin = pointed_at(pointer)
    seen = set()
    while type(origin) is LocalRef and origin.local in copies and origin.local not in seen:
        seen.add(origin.local)
        origin = pointed_at(copies[origin.local])
    if type(origin) is not AddressOf:
        return None
    if type(origin.operand) is CompoundLiteral:
        return origin.operand.declaration.local
    return origin.operand.local if type(origin.operand) is LocalRef else None


def fixed_length(array: Expr) -> int:
    """The length of an array, or -1 if it may be longer than its type says, as a struct's last member may."""
    if type(array) is Member:
        whole = array.operand
        if whole.type.kind == UNION or array.field is whole.type.members[-1]:
            while type(whole) is Member:
                whole = whole.operand
            if type(whole) is Deref or array.type.length <= 1:
                return -1
    return array.type.length or -1
