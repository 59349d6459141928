"""Directives that lay down data or padding."""

import struct
from functools import partial
from itertools import repeat

from tcc_py.elf.constants import SHT_NOBITS

from .encode import ABSOLUTE_RELOCATIONS
from .errors import AsmError, TooWideError
from .expressions import integer
from .instructions import emit_code
from .source import split_arguments, string_bytes, take_arguments
from .unit import ALIGN, ORG, SLEB, SPACE, ULEB, little_endian, sleb128, uleb128
lazy from .assembler import Action, Assembler, Directive
lazy from .expressions import Value
lazy from .floats import encode_float

MAX_ALIGNMENT = 1 << 28
SMALL_SPACE = 1 << 16  # more is only counted until layout, as .bss never holds its bytes
STRUCT_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


def emit_stretch(assembler: Assembler, stretch: tuple[int, Value, bytes, int]) -> None:
    kind, value, fill, limit = stretch
    fragment = assembler.unit.current
    fragment.stretches.append((len(fragment.data), kind, value, fill, limit, assembler.place))
    fragment.data.append(0)
    if kind == ALIGN and isinstance(value, int) and value > fragment.align:
        fragment.align = value


def _each(item: Directive) -> Directive:
    """A directive that takes a list. Its items are laid down one by one, as `.` moves on with each."""

    def directive(assembler: Assembler, text: str) -> Action:
        if text and "," not in text:
            return item(assembler, text)
        for argument in split_arguments(text):
            assembler.perform(item(assembler, argument))
        return None

    return directive


def _integers(width: int) -> Directive:
    zeros, relocation = bytes(width), ABSOLUTE_RELOCATIONS[width]

    def item(assembler: Assembler, text: str) -> Action:
        value = assembler.expressions.parse(text)
        if not isinstance(value, int):
            return emit_code, (zeros, [(0, relocation, value, 0)])
        try:
            return little_endian(value, width, text)
        except TooWideError as error:
            assembler.warn(error.as_warning(text))
            return little_endian(error.low_bits, width)

    def directive(assembler: Assembler, text: str) -> Action:
        if text and "," not in text:
            return item(assembler, text)
        try:  # a large initializer is thousands of plain numbers
            numbers = list(map(int, text.split(","), repeat(0)))
            code = STRUCT_CODES[width] if min(numbers) < 0 else STRUCT_CODES[width].upper()
            return struct.pack(f"<{len(numbers)}{code}", *numbers)
        except ValueError, struct.error:
            return _each(item)(assembler, text)

    return directive


def _octa(assembler: Assembler, text: str) -> Action:
    is_literal = text.isalnum() and text[0].isdigit()  # expressions have only 64 bits
    return little_endian(integer(text) if is_literal else assembler.expressions.constant(text), 16, text)


def _leb128(kind: int, assembler: Assembler, text: str) -> Action:
    value = assembler.expressions.parse(text)
    if isinstance(value, int):
        return uleb128(value) if kind == ULEB else sleb128(value)
    return emit_stretch, (kind, value, b"", 0)


def _float(width: int, assembler: Assembler, text: str) -> Action:
    return encode_float(text, width)


def _string(terminator: bytes, assembler: Assembler, text: str) -> Action:
    return string_bytes(text) + terminator


def emit_space(assembler: Assembler, space: tuple[int, bytes]) -> None:
    count, fill = space
    if assembler.unit.current.kind == SHT_NOBITS and count > 64:
        emit_stretch(assembler, (SPACE, count, fill, 0))
    else:
        assembler.unit.reserve(count * len(fill))
        assembler.unit.current.data += fill * count


def _repeat(assembler: Assembler, count_text: str, fill: bytes) -> Action:
    count = assembler.expressions.parse(count_text)
    if isinstance(count, int) and 0 <= count <= SMALL_SPACE:
        return emit_space, (count, fill)
    return emit_stretch, (SPACE, count, fill, 0)


def _fill_pattern(assembler: Assembler, text: str, width: int = 1) -> bytes:
    return little_endian(assembler.expressions.constant(text) if text else 0, width, text)


def _space(assembler: Assembler, text: str) -> Action:
    count, fill = take_arguments(text, 1, 2, ".space size[, fill]")
    return _repeat(assembler, count, _fill_pattern(assembler, fill))


def _fill(assembler: Assembler, text: str) -> Action:
    count, size, value = take_arguments(text, 1, 3, ".fill count[, size[, value]]")
    width = assembler.expressions.constant(size) if size else 1
    if not 0 <= width <= 8:
        raise AsmError("the size must be from 0 to 8", size)
    # Beyond four bytes, GNU as fills with zeros.
    return (
        _repeat(assembler, count, _fill_pattern(assembler, value, min(width, 4)).ljust(width, b"\0")) if width else b""
    )


def _org(assembler: Assembler, text: str) -> Action:
    offset, fill = take_arguments(text, 1, 2, ".org offset[, fill]")
    return emit_stretch, (ORG, assembler.expressions.parse(offset), _fill_pattern(assembler, fill), 0)


def alignment(assembler: Assembler, text: str, *, exponent: bool) -> int:
    number = assembler.expressions.constant(text)
    if not 0 <= number <= (MAX_ALIGNMENT.bit_length() - 1 if exponent else MAX_ALIGNMENT):
        raise AsmError(f"an alignment must be from 1 to {MAX_ALIGNMENT} bytes", text)
    if exponent:
        return 1 << number
    if number & number - 1:
        note = "this directive counts bytes; .p2align takes the power of two, as .align does on macOS (see --darwin)"
        raise AsmError(f"the alignment {number} is not a power of two", text, note)
    return number or 1


def align(assembler: Assembler, text: str, *, exponent: bool = False, width: int = 1) -> Action:
    boundary_text, fill, limit = take_arguments(text, 1, 3, ".align boundary[, fill[, most to skip]]")
    boundary = alignment(assembler, boundary_text, exponent=exponent)
    most = assembler.expressions.constant(limit) if limit else 0
    return emit_stretch, (ALIGN, boundary, _fill_pattern(assembler, fill, width) if fill else b"", most or boundary)


def _named(names: str, directive: Directive) -> dict[str, Directive]:
    return dict.fromkeys(names.split(), directive)


DIRECTIVES: dict[str, Directive] = {
    **_named(".byte .dc.b", _integers(1)),
    **_named(".short .word .hword .value .2byte .dc.w", _integers(2)),
    **_named(".long .int .4byte .dc.l", _integers(4)),
    **_named(".quad .8byte .dc.a", _integers(8)),
    ".octa": _each(_octa),
    ".uleb128": _each(partial(_leb128, ULEB)),
    ".sleb128": _each(partial(_leb128, SLEB)),
    **_named(".float .single", _each(partial(_float, 4))),
    ".double": _each(partial(_float, 8)),
    ".tfloat": _each(partial(_float, 10)),
    ".ascii": _each(partial(_string, b"")),
    **_named(".asciz .string", _each(partial(_string, b"\0"))),
    **_named(".zero .skip .space", _space),
    ".fill": _fill,
    ".org": _org,
    **_named(".align .balign", align),
    ".balignw": partial(align, width=2),
    ".balignl": partial(align, width=4),
    ".p2align": partial(align, exponent=True),
    ".p2alignw": partial(align, exponent=True, width=2),
    ".p2alignl": partial(align, exponent=True, width=4),
}
