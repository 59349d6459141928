"""Lvalues: finding where they are, and reading, writing and initializing them."""

from .. import tree
from ..ctype import ATOMIC, COMPLEX, UNION, VOLATILE, CType, Field
from ..ir import ops
from ..ir.model import BYTES, Access, Value
from ..ir.ops import ADD, AND, CONST, I32, I64, OR, SAR, SHL, SHR, SLOT
from . import atomics
from .context import Lowering
from .shapes import access_of, chunks, scalar_access

# A base address, a constant offset from it, and whether the way there led through a union.
type Place = tuple[Value, int, bool]

POINTER_ACCESS = BYTES[8]


def place_of(cx: Lowering, expression: tree.Expr) -> Place:
    """Where an lvalue is. Any other expression is given a place."""
    offset, punned = 0, False
    while type(expression) is tree.Member:
        offset += expression.field.offset
        expression = expression.operand
        punned = punned or _may_pun(expression.type)
    if type(expression) is tree.Deref:
        return cx.value(expression.operand), offset, punned or _is_inside_union(expression.operand)
    if type(expression) is tree.LocalRef and expression.local not in cx.frame.bound:
        return local_address(cx, expression.local), offset, punned
    if type(expression) is tree.GlobalRef:
        symbol = cx.unit.symbol(expression.symbol)
        if symbol.thread_local:
            return cx.emit(ops.THREAD_LOCAL, I64, [], 0, symbol), offset, punned
        return cx.function.address(symbol), offset, punned
    if type(expression) is tree.CompoundLiteral:
        cx.statement(expression.declaration)
        return local_address(cx, expression.declaration.local), offset, punned
    value = cx.value(expression)
    access = access_of(expression.type)
    if access is None:
        return value, offset, punned
    address = cx.temporary(expression.type)
    cx.store(access, address, 0, value)
    return address, offset, punned


def _may_pun(owner: CType) -> bool:
    return owner.kind == UNION or owner.may_alias


def _is_inside_union(pointer: tree.Expr) -> bool:
    """For `u.array[i]`, which may pun just as `u.member` may."""
    while True:
        if type(pointer) is tree.PointerAdd:
            pointer = pointer.pointer
        if type(pointer) is not tree.AddressOf:
            return False
        inner = pointer.operand
        while type(inner) is tree.Member:
            inner = inner.operand
            if _may_pun(inner.type):
                return True
        if type(inner) is not tree.Deref:
            return False
        pointer = inner.operand


def address_of(cx: Lowering, expression: tree.Expr) -> Value:
    base, offset, _ = place_of(cx, expression)
    return cx.offset(base, offset)


def local_slot(cx: Lowering, local: tree.Local) -> Value:
    slot = cx.frame.slots.get(local)
    if slot is None:
        type = local.type
        size, align = (8, 8) if type.size < 0 else (type.size, max(type.align, local.align))
        # As the ABI has it for arrays, and as programs have come to expect.
        slot = cx.frame.slots[local] = cx.allocate(size, max(align, 16) if size >= 16 else align, local)
    return slot


def local_address(cx: Lowering, local: tree.Local) -> Value:
    slot = cx.frame.slots.get(local) or local_slot(cx, local)
    type = local.type
    if type.size < 0:
        return cx.load(POINTER_ACCESS, slot)
    return cx.aligned(slot, max(type.align, local.align)) if type.align > 16 or local.align else slot


def bit_field_of(expression: tree.Expr) -> Field | None:
    return expression.field if type(expression) is tree.Member and expression.field.bit_width >= 0 else None


def read(cx: Lowering, place: Place, type: CType, field: Field | None = None) -> Value:
    base, offset, punned = place
    if field is not None:
        return _read_bits(cx, base, offset, type, field)
    access = access_of(type)
    if type.qualifiers & ATOMIC:
        return atomics.load(cx, cx.offset(base, offset), type)
    if access is None:
        # A number is read at once, as a scalar would be. A struct is left where it is until something copies it.
        is_read_now = type.kind <= COMPLEX or (type.qualifiers & VOLATILE and type.size > 0)
        return snapshot(cx, cx.offset(base, offset), type) if is_read_now else cx.offset(base, offset)
    if type.qualifiers & VOLATILE:
        return cx.emit(ops.VOLATILE_LOAD, access.type, [base], offset, access)
    return cx.load(access.untyped if punned or type.may_alias or not cx.typed_aliasing else access, base, offset)


def write(cx: Lowering, place: Place, type: CType, field: Field | None, value: Value) -> Value:
    """Returns what the place now holds."""
    base, offset, punned = place
    if field is not None:
        return _write_bits(cx, base, offset, type, field, value)
    access = access_of(type)
    if type.qualifiers & ATOMIC:
        atomics.store(cx, cx.offset(base, offset), type, value)
    elif access is None:
        target = cx.offset(base, offset)
        copy(cx, target, value, type)
        return value if type.kind <= COMPLEX else target
    elif type.qualifiers & VOLATILE:
        cx.emit(ops.VOLATILE_STORE, ops.VOID, [base, value], offset, access)
    else:
        cx.store(access.untyped if punned or type.may_alias or not cx.typed_aliasing else access, base, offset, value)
    return value


def copy(cx: Lowering, target: Value, source: Value, type: CType) -> None:
    """Copy an aggregate: member by member, if that may let a variable live in registers."""
    pieces = cx.unit.shapes.pieces(type) if cx.optimize else None
    if pieces is None or (target.op is not SLOT and source.op is not SLOT and len(pieces) > 1):
        cx.emit(ops.COPY, ops.VOID, [target, source], type.size)
        return
    values = [cx.load(access, source, offset) for offset, access in pieces]
    for (offset, access), value in zip(pieces, values, strict=True):
        cx.store(access, target, offset, value)


def snapshot(cx: Lowering, address: Value, type: CType) -> Value:
    """A copy of an aggregate that later writes to the original leave alone."""
    temporary = cx.temporary(type)
    copy(cx, temporary, address, type)
    return temporary


def initialize(cx: Lowering, address: Value, type: CType, items: list[tree.InitializerItem]) -> None:
    if access_of(type) is not None:
        # Initializing an atomic object is an ordinary store.
        value = cx.value(items[-1][2]) if items else cx.const(scalar_access(type).type, 0)
        write(cx, (address, 0, False), type.unqualified if type.qualifiers & ATOMIC else type, None, value)
        return
    _zero_gaps(cx, address, type, items)
    for offset, field, item in items:
        write(cx, (address, offset, True), (field or item).type.unqualified, field, cx.value(item))


def _zero_gaps(cx: Lowering, address: Value, type: CType, items: list[tree.InitializerItem]) -> None:
    gaps = []
    end = 0
    spans = sorted((offset, item.type.size) for offset, field, item in items if field is None)
    for offset, size in (*spans, (type.size, 0)):
        if offset > end:
            gaps.append((end, offset))
        end = max(end, offset + size)
    pieces = cx.unit.shapes.pieces(type) if gaps else []
    if pieces is None:
        for start, end in gaps if len(gaps) <= 4 else [(0, type.size)]:
            cx.emit(ops.ZERO, ops.VOID, [cx.offset(address, start)], end - start)
        return
    for offset, access in pieces:
        if any(start < offset + access.size and offset < end for start, end in gaps):
            cx.store(access, address, offset, cx.const(access.type, 0))
            if access.type is ops.F80:
                cx.emit(ops.ZERO, ops.VOID, [cx.offset(address, offset)], access.size)


# A bit-field is reached through exactly the bytes that it touches, so its neighbours are never written (C11 3.14).


def _resize(cx: Lowering, value: Value, type: ops.Type) -> Value:
    return value if value.type is type else cx.emit(ops.TRUNC if type is I32 else ops.ZEXT, type, [value])


def _shift_left(cx: Lowering, value: Value, count: int) -> Value:
    return cx.shift(SHL if count >= 0 else SHR, value, abs(count))


def _bit_chunks(cx: Lowering, field: Field) -> tuple[ops.Type, list[tuple[int, Access]]]:
    """The type to compute in, and the accesses."""
    if field.type.size > 8:
        raise cx.unsupported(field.pos, "a bit-field of type __int128")
    end = field.bit_offset + field.bit_width
    return I64 if end > 32 else I32, chunks(0, (end + 7) // 8)


def _extend_bits(cx: Lowering, value: Value, low: int, type: CType, field: Field) -> Value:
    """The field's value, from its bits at `low` in `value`."""
    width = field.bit_width
    if not field.type.signed:
        bits = cx.with_const(AND, cx.shift(SHR, value, low), (1 << width) - 1)
        return _resize(cx, bits, scalar_access(type).type)
    bits = cx.shift(SAR, cx.shift(SHL, value, value.type.bits - width - low), value.type.bits - width)
    return cx.emit(ops.SEXT, I64, [bits]) if type.size > bits.type.size else _resize(cx, bits, scalar_access(type).type)


def _read_bits(cx: Lowering, base: Value, offset: int, type: CType, field: Field) -> Value:
    work, pieces = _bit_chunks(cx, field)
    load = ops.VOLATILE_LOAD if type.qualifiers & VOLATILE else ops.LOAD
    parts = [_resize(cx, cx.emit(load, access.type, [base], offset + at, access), work) for at, access in pieces]
    if len(parts) == 1:
        return _extend_bits(cx, parts[0], field.bit_offset, type, field)
    bits = cx.const(work, 0)
    for (at, _), part in zip(pieces, parts, strict=True):
        bits = cx.binary(OR, bits, _shift_left(cx, part, 8 * at - field.bit_offset))
    return _extend_bits(cx, bits, 0, type, field)


def _write_bits(cx: Lowering, base: Value, offset: int, type: CType, field: Field, value: Value) -> Value:
    work, pieces = _bit_chunks(cx, field)
    volatile = type.qualifiers & VOLATILE
    mask = (1 << field.bit_width) - 1
    bits = cx.with_const(AND, _resize(cx, value, work), mask)
    for at, access in pieces:
        part = _resize(cx, _shift_left(cx, bits, field.bit_offset - 8 * at), access.type)
        kept = ~(mask << field.bit_offset >> 8 * at)
        if kept % (1 << 8 * access.size):
            old = cx.emit(ops.VOLATILE_LOAD if volatile else ops.LOAD, access.type, [base], offset + at, access)
            part = cx.binary(OR, cx.with_const(AND, old, kept), part)
        cx.emit(ops.VOLATILE_STORE if volatile else ops.STORE, ops.VOID, [base, part], offset + at, access)
    return _extend_bits(cx, bits, 0, type, field)


def split_constant(value: Value) -> tuple[Value, int]:
    """`x + 8` as `(x, 8)`."""
    if value.op is ADD and value.args[1].op is CONST:
        return value.args[0], value.args[1].imm
    return value, 0
