"""How C's types look to the IR."""

from ..ctype import ARRAY, BOOL, COMPLEX, FLOAT, INTEGER, POINTER, STRUCT, UNION, VOID, VOLATILE, CType
from ..ir import ops
from ..ir.model import ACCESSES, BYTES, Access, Aggregate, Shape

_SCALARS = {
    (kind, ACCESSES[name].size, signed): ACCESSES[name]
    for kind, signs, name in (
        (BOOL, [False], "u8"),
        (INTEGER, [True], "s8"),
        (INTEGER, [False], "u8"),
        (INTEGER, [True], "s16.short"),
        (INTEGER, [False], "u16.short"),
        (INTEGER, [True, False], "i32.int"),
        (INTEGER, [True, False], "i64.long"),
        (POINTER, [True, False], "i64.pointer"),
        (FLOAT, [True, False], "f32.float"),
        (FLOAT, [True, False], "f64.double"),
        (FLOAT, [True, False], "f80.extended"),
    )
    for signed in signs
}
_LARGEST_TAKEN_APART = 64
_MOST_PIECES = 8

type Pieces = list[tuple[int, Access]]


def access_of(type: CType) -> Access | None:
    """How a scalar is read and written; None for a value that is represented by its address."""
    return _SCALARS.get((type.kind, type.size, type.signed))


def scalar_access(type: CType) -> Access:
    return _SCALARS[type.kind, type.size, type.signed]


def chunks(start: int, end: int) -> Pieces:
    """The widest integers that together cover exactly these bytes."""
    pieces = []
    while start < end:
        size = min(8, 1 << (end - start).bit_length() - 1)
        pieces.append((start, BYTES[size]))
        start += size
    return pieces


class Shapes:
    def __init__(self) -> None:
        self._aggregates: dict[CType, Aggregate] = {}
        self._pieces: dict[CType, Pieces | None] = {}

    def of(self, type: CType) -> Shape:
        access = access_of(type)
        if access is not None:
            return access.type
        return ops.VOID if type.kind == VOID else self._aggregate(type.unqualified)

    def _aggregate(self, type: CType) -> Aggregate:
        aggregate = self._aggregates.get(type)
        if aggregate is None:
            scalars = _scalars(type, 0) if type.size <= _LARGEST_TAKEN_APART else []
            aggregate = self._aggregates[type] = Aggregate(type.size, type.align, scalars, type.kind == COMPLEX)
            if type.size == 16 and type.kind != FLOAT and any(access.type is ops.F80 for _, access in scalars):
                inner = [type.base] if type.kind == ARRAY else [field.type for field in type.members if field.bit_width]
                aggregate.overlays = [self._aggregate(each.unqualified) for each in inner if each.size > 0]
        return aggregate

    def pieces(self, type: CType) -> Pieces | None:
        """A few accesses that cover each byte of an aggregate once, and match its members where they can."""
        if type not in self._pieces:
            pieces = _cover(self._aggregate(type))
            self._pieces[type] = None if pieces and _holds_volatile(type) else pieces
        return self._pieces[type]


def _holds_volatile(type: CType) -> bool:
    while type.kind == ARRAY:
        type = type.base
    members = type.members if type.kind in (STRUCT, UNION) else []
    return bool(type.qualifiers & VOLATILE) or any(_holds_volatile(f.type) for f in members if f.type.size > 0)


def _scalars(type: CType, offset: int) -> Pieces:
    access = access_of(type)
    if access is not None:
        return [(offset, access.untyped)]
    if type.size <= 0:
        return []
    if type.kind in (ARRAY, COMPLEX):
        return [*_scalars(type.base, offset + at) for at in range(0, type.size, type.base.size)]
    if type.kind not in (STRUCT, UNION):
        return chunks(offset, offset + type.size)
    scalars = []
    for field in type.members:
        start = offset + field.offset
        if field.bit_width < 0:
            scalars += _scalars(field.type, start)
        elif field.bit_width:
            scalars += [(start + byte, BYTES[1]) for byte in range((field.bit_offset + field.bit_width + 7) // 8)]
    return scalars


def _cover(aggregate: Aggregate) -> Pieces | None:
    if aggregate.size > _LARGEST_TAKEN_APART:
        return None
    pieces: Pieces = []
    end = 0
    for offset, access in sorted(aggregate.scalars, key=lambda scalar: (scalar[0], -scalar[1].size)):
        if offset >= end:
            pieces += [*chunks(end, offset), (offset, access)]
            end = offset + access.size
        elif pieces[-1][1].type is ops.F80:
            return None  # copying a long double would skip its padding, where another member lives
    pieces += chunks(end, aggregate.size)
    return pieces if len(pieces) <= _MOST_PIECES else None
