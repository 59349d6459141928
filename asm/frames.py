"""Call frame information: the `.cfi_*` directives, to .eh_frame."""

import struct
from functools import partial

from tcc_py.elf import constants as elf

from .errors import AsmError
from .operands import REGISTERS
from .source import split_arguments, take_arguments
from .unit import Fragment, Unit, little_endian, sleb128, uleb128
lazy from .assembler import Action, Assembler, Directive
lazy from .expressions import Value

type Pointer = tuple[int, Value]  # DW_EH_PE_* encoding, target

DWARF_NUMBERS = (0, 2, 1, 3, 7, 6, 4, 5, *range(8, 16))  # of the general registers, in the order that opcodes use
RETURN_ADDRESS, FIRST_XMM, FIRST_ST = 16, 17, 33
DATA_ALIGNMENT = -8
ON_ENTRY = bytes.fromhex("0c0708 9001")  # the CFA is rsp + 8, and the return address is just below it
PC_RELATIVE, PC_RELATIVE_32, OMITTED = 0x10, 0x1B, 0xFF
POINTER_WIDTHS = {0x0: 8, 0x3: 4, 0x4: 8, 0xB: 4, 0xC: 8}

DW_CFA_advance_loc, DW_CFA_offset, DW_CFA_restore = 0x40, 0x80, 0xC0
DW_CFA_restore_extended, DW_CFA_undefined, DW_CFA_same_value, DW_CFA_register = range(6, 10)
DW_CFA_remember_state, DW_CFA_restore_state, DW_CFA_def_cfa, DW_CFA_def_cfa_register = range(10, 14)
DW_CFA_def_cfa_offset, DW_CFA_offset_extended_sf, DW_CFA_def_cfa_sf, DW_CFA_def_cfa_offset_sf = 14, 17, 18, 19
DW_CFA_val_offset_sf = 21


class Frame:
    """One function's description."""

    def __init__(self, start: int, place: int, simple: bool) -> None:
        self.place = place
        self.simple = simple
        self.offsets = [start]  # then that of each step, the last of which is the end
        self.steps: list[bytes] = []
        self.program = b""
        self.cfa_offsets = [0 if simple else 8]  # the present one last, after those remembered
        self.personality: Pointer | None = None
        self.lsda: Pointer | None = None
        self.signal = False
        self.return_column = RETURN_ADDRESS

    def move(self, distance: int) -> None:
        self.offsets = [offset + distance for offset in self.offsets]

    def encode(self, addresses: list[int]) -> None:
        program, last = bytearray(), addresses[0]
        for address, step in zip(addresses[1:-1], self.steps, strict=False):
            advance, last = address - last, address
            if advance >= 0x40:
                opcode, width = (2, 1) if advance < 1 << 8 else (3, 2) if advance < 1 << 16 else (4, 4)
                program += bytes((opcode,)) + advance.to_bytes(width, "little")
            elif advance:
                program.append(DW_CFA_advance_loc | advance)
            program += step
        self.program, self.steps, self.offsets = bytes(program), [], [addresses[0], addresses[-1]]


def _frame(assembler: Assembler) -> Frame:
    if assembler.frame is None:
        raise AsmError("this needs a .cfi_startproc before it")
    frames = assembler.unit.current.frames
    if not frames or frames[-1] is not assembler.frame:
        raise AsmError("this is not in the section of its .cfi_startproc")
    return assembler.frame


def _add_step(assembler: Assembler, step: tuple[bytes, int | None]) -> None:
    frame = _frame(assembler)
    frame.offsets.append(len(assembler.unit.current.data))
    frame.steps.append(step[0])
    if step[1] is not None:
        frame.cfa_offsets[-1] = step[1]


def _start(assembler: Assembler, text: str) -> None:
    if assembler.frame:
        raise AsmError("the .cfi_startproc before this one has no .cfi_endproc")
    assembler.frame = Frame(len(assembler.unit.current.data), assembler.place, text == "simple")
    assembler.unit.current.frames.append(assembler.frame)
    assembler.unit.frames.append(assembler.frame)


def _end(assembler: Assembler, text: str) -> None:
    _add_step(assembler, (b"", None))
    assembler.frame = None


def _register(assembler: Assembler, text: str) -> int:
    kind, number = REGISTERS.get(text.lower().removeprefix("%"), ("", 0))
    if kind == "r64":
        return DWARF_NUMBERS[number]
    if kind in ("rip", "xmm", "st"):
        return {"rip": RETURN_ADDRESS, "xmm": FIRST_XMM, "st": FIRST_ST}[kind] + number
    if kind or not 0 <= (number := assembler.expressions.constant(text)) < 256:
        raise AsmError("expected a 64-bit register or its DWARF number", text)
    return number


def _register_and_offset(assembler: Assembler, text: str) -> tuple[int, int]:
    register, offset = take_arguments(text, 2, 2, "register, offset")
    return _register(assembler, register), assembler.expressions.constant(offset)


def _factored(offset: int) -> int:
    if offset % DATA_ALIGNMENT:
        raise AsmError(f"the offset {offset} is not a multiple of 8")
    return offset // DATA_ALIGNMENT


def _cfa_offset_step(offset: int) -> Action:
    if offset < 0:
        return _add_step, (bytes((DW_CFA_def_cfa_offset_sf,)) + sleb128(_factored(offset)), offset)
    return _add_step, (bytes((DW_CFA_def_cfa_offset,)) + uleb128(offset), offset)


def _def_cfa_offset(assembler: Assembler, text: str) -> Action:
    return _cfa_offset_step(assembler.expressions.constant(text))


def _adjust_cfa_offset(assembler: Assembler, text: str) -> None:
    assembler.perform(_cfa_offset_step(_frame(assembler).cfa_offsets[-1] + assembler.expressions.constant(text)))


def _def_cfa(assembler: Assembler, text: str) -> Action:
    register, offset = _register_and_offset(assembler, text)
    if offset < 0:
        return _add_step, (bytes((DW_CFA_def_cfa_sf,)) + uleb128(register) + sleb128(_factored(offset)), offset)
    return _add_step, (bytes((DW_CFA_def_cfa,)) + uleb128(register) + uleb128(offset), offset)


def _saved_at(register: int, offset: int) -> Action:
    if offset <= 0 and register < 0x40:
        return _add_step, (bytes((DW_CFA_offset | register,)) + uleb128(_factored(offset)), None)
    return _add_step, (bytes((DW_CFA_offset_extended_sf,)) + uleb128(register) + sleb128(_factored(offset)), None)


def _offset(assembler: Assembler, text: str) -> Action:
    return _saved_at(*_register_and_offset(assembler, text))


def _rel_offset(assembler: Assembler, text: str) -> None:
    register, offset = _register_and_offset(assembler, text)
    assembler.perform(_saved_at(register, offset - _frame(assembler).cfa_offsets[-1]))


def _val_offset(assembler: Assembler, text: str) -> Action:
    register, offset = _register_and_offset(assembler, text)
    return _add_step, (bytes((DW_CFA_val_offset_sf,)) + uleb128(register) + sleb128(_factored(offset)), None)


def _for_each_register(opcode: int, assembler: Assembler, text: str) -> Action:
    step = b""
    for register in [_register(assembler, argument) for argument in split_arguments(text) or [""]]:
        short = opcode == DW_CFA_restore_extended and register < 0x40
        step += bytes((DW_CFA_restore | register,)) if short else bytes((opcode,)) + uleb128(register)
    return _add_step, (step, None)


def _moved(assembler: Assembler, text: str) -> Action:
    old, new = (uleb128(_register(assembler, name)) for name in take_arguments(text, 2, 2, "register, register"))
    return _add_step, (bytes((DW_CFA_register,)) + old + new, None)


def _escape(assembler: Assembler, text: str) -> Action:
    values = [little_endian(assembler.expressions.constant(byte), 1, byte) for byte in split_arguments(text)]
    return _add_step, (b"".join(values), None)


def _remember_state(assembler: Assembler, text: str) -> None:
    offsets = _frame(assembler).cfa_offsets
    offsets.append(offsets[-1])
    _add_step(assembler, (bytes((DW_CFA_remember_state,)), None))


def _restore_state(assembler: Assembler, text: str) -> None:
    offsets = _frame(assembler).cfa_offsets
    if len(offsets) == 1:
        raise AsmError("this needs a .cfi_remember_state before it")
    offsets.pop()
    _add_step(assembler, (bytes((DW_CFA_restore_state,)), None))


def _pointer(assembler: Assembler, text: str) -> Pointer | None:
    encoding_text, target = take_arguments(text, 1, 2, "encoding, symbol")
    encoding = assembler.expressions.constant(encoding_text)
    if encoding == OMITTED:
        return None
    if encoding & ~0x9F or encoding & 0xF not in POINTER_WIDTHS:
        raise AsmError("this pointer encoding is not supported", encoding_text)
    return encoding, assembler.expressions.parse(target)


def _personality(assembler: Assembler, text: str) -> None:
    _frame(assembler).personality = _pointer(assembler, text)


def _lsda(assembler: Assembler, text: str) -> None:
    _frame(assembler).lsda = _pointer(assembler, text)


def _signal_frame(assembler: Assembler, text: str) -> None:
    _frame(assembler).signal = True


def _return_column(assembler: Assembler, text: str) -> None:
    _frame(assembler).return_column = _register(assembler, text)


def _sections(assembler: Assembler, text: str) -> None:
    """.eh_frame serves debuggers as well as .debug_frame does, so it is made either way."""


def _write_pointer(table: Fragment, pointer: Pointer, place: int, addend: int = 0) -> None:
    encoding, target = pointer
    width = POINTER_WIDTHS[encoding & 0xF]
    if encoding & PC_RELATIVE:
        kind = elf.R_X86_64_PC32 if width == 4 else elf.R_X86_64_PC64
    else:
        kind = elf.R_X86_64_32 if width == 4 else elf.R_X86_64_64
    table.fixups.append((len(table.data), kind, target, addend, place))
    table.data += bytes(width)


def _close_entry(table: Fragment, start: int, boundary: int = 4) -> None:
    table.data += bytes(-len(table.data) % boundary)
    table.size = len(table.data)
    struct.pack_into("<I", table.data, start, table.size - start - 4)


def _write_common_entry(table: Fragment, frame: Frame) -> int:
    start = len(table.data)
    augmentation = b"z" + b"P" * bool(frame.personality) + b"L" * bool(frame.lsda) + b"R" + b"S" * frame.signal
    length = 1 + bool(frame.lsda) + (1 + POINTER_WIDTHS[frame.personality[0] & 0xF] if frame.personality else 0)
    table.data += bytes(8) + b"\x01" + augmentation + b"\0\x01" + sleb128(DATA_ALIGNMENT)
    table.data += bytes((frame.return_column, length))
    if frame.personality:
        table.data.append(frame.personality[0])
        _write_pointer(table, frame.personality, frame.place)
    if frame.lsda:
        table.data.append(frame.lsda[0])
    table.data += bytes((PC_RELATIVE_32,)) + (b"" if frame.simple else ON_ENTRY)
    _close_entry(table, start)
    return start


def add_frame_table(unit: Unit) -> None:
    homes = {frame: fragment for fragment in unit.fragments.values() for frame in fragment.frames}
    table = unit.generated_section(".eh_frame", elf.SHT_PROGBITS, elf.SHF_ALLOC)
    table.align = 8
    common_entries: dict[object, int] = {}
    start = 0
    for frame in unit.frames:
        key = frame.personality, frame.lsda and frame.lsda[0], frame.signal, frame.simple, frame.return_column
        if key not in common_entries:
            common_entries[key] = _write_common_entry(table, frame)
        start = len(table.data)
        first, last = frame.offsets
        table.data += struct.pack("<II", 0, start + 4 - common_entries[key])
        _write_pointer(table, (PC_RELATIVE_32, unit.start_of(homes[frame])), frame.place, first)
        table.data += little_endian(last - first, 4)
        table.data.append(POINTER_WIDTHS[frame.lsda[0] & 0xF] if frame.lsda else 0)
        if frame.lsda:
            _write_pointer(table, frame.lsda, frame.place)
        table.data += frame.program
        _close_entry(table, start)
    _close_entry(table, start, table.align)


DIRECTIVES: dict[str, Directive] = {
    ".cfi_startproc": _start,
    ".cfi_endproc": _end,
    ".cfi_def_cfa": _def_cfa,
    ".cfi_def_cfa_offset": _def_cfa_offset,
    ".cfi_adjust_cfa_offset": _adjust_cfa_offset,
    ".cfi_def_cfa_register": partial(_for_each_register, DW_CFA_def_cfa_register),
    ".cfi_offset": _offset,
    ".cfi_rel_offset": _rel_offset,
    ".cfi_val_offset": _val_offset,
    ".cfi_restore": partial(_for_each_register, DW_CFA_restore_extended),
    ".cfi_undefined": partial(_for_each_register, DW_CFA_undefined),
    ".cfi_same_value": partial(_for_each_register, DW_CFA_same_value),
    ".cfi_register": _moved,
    ".cfi_escape": _escape,
    ".cfi_remember_state": _remember_state,
    ".cfi_restore_state": _restore_state,
    ".cfi_personality": _personality,
    ".cfi_lsda": _lsda,
    ".cfi_signal_frame": _signal_frame,
    ".cfi_return_column": _return_column,
    ".cfi_sections": _sections,
}
