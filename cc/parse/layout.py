"""Where the members of a struct or union lie: the System V ABI's rules, with gcc's for packing."""

from ..ctype import UNION, CType, Field


class Request:
    """A member, and what its declaration asks of its placement."""

    __slots__ = ("align", "field", "packed")

    def __init__(self, field: Field, align: int = 0, packed: bool = False) -> None:
        self.field = field
        self.align = align
        self.packed = packed


def _round_up(value: int, multiple: int) -> int:
    return -(-value // multiple) * multiple


def lay_out(record: CType, requests: list[Request], packed: bool = False, align: int = 0, limit: int = 0) -> None:
    """Places the members, and gives the record its size and alignment. `limit` is that of `#pragma pack`."""
    end = 0  # in bits
    align = max(align, 1)
    for index, request in enumerate(requests):
        field = request.field
        field.index = index
        type = field.type
        tight = packed or request.packed
        field.align = max(1 if tight else type.align, request.align)
        if limit:
            field.align = min(field.align, limit)
        start = 0 if record.kind == UNION else end
        width = field.bit_width
        if width < 0:
            start = _round_up(start, 8 * field.align)
            width = 8 * max(type.size, 0)
        elif width == 0:
            start = _round_up(start, 8 * max(type.align, request.align))
        else:
            if request.align:
                start = _round_up(start, 8 * min(request.align, field.align))
            if not tight and not limit and start % (8 * type.align) + width > 8 * type.size:
                start = _round_up(start, 8 * type.align)
        if field.bit_width < 0:
            align = max(align, field.align)
        elif field.name:
            # Under `#pragma pack`, gcc counts a bit-field's type even if it is packed.
            align = max(align, field.align, min(type.align, limit))
        field.offset, field.bit_offset = divmod(start, 8)
        end = max(end, start + width)
    record.members = [request.field for request in requests]
    record.align = align
    record.size = _round_up(end, 8 * align) // 8
