"""The line table: `.file` and `.loc`, or the text's own lines, to DWARF's .debug_line.

Each section's rows become one sequence, which the linker can cut out along with an unused function. A text with no
.debug_info of its own also gets the least compile unit through which a debugger will find the table.
"""

import struct
lazy from collections.abc import Callable

from tcc_py.elf.constants import R_X86_64_32, R_X86_64_64, SHF_EXECINSTR

from .errors import AsmError
from .source import STRING, pattern, string_text
from .unit import Fragment, Unit, sleb128, uleb128
lazy from .assembler import Action, Assembler, Directive

# file, line, column, opcodes for its other attributes, and its view: a symbol to define, "0" to restart, or ""
type Row = tuple[int, int, int, bytes, str]

MAX_FILE_NUMBER = 1 << 20
LINE_BASE, LINE_RANGE, OPCODE_BASE = -5, 14, 13
MAX_SPECIAL_ADVANCE = (255 - OPCODE_BASE - LINE_RANGE + 1) // LINE_RANGE
DW_LNS_advance_pc, DW_LNS_advance_line, DW_LNS_set_file, DW_LNS_set_column, DW_LNS_negate_stmt = range(2, 7)
SET_ADDRESS, END_SEQUENCE = b"\0\x09\x02", b"\0\x01\x01"
FLAG_OPCODES = {"basic_block": b"\x07", "prologue_end": b"\x0a", "epilogue_begin": b"\x0b"}
STANDARD_OPCODE_LENGTHS = bytes((0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1))
DW_LANG_C11, DW_LANG_Mips_Assembler = 0x1D, 0x8001
DW_RLE_start_length = 7
# Abbreviation 1: a childless DW_TAG_compile_unit with stmt_list and ranges (sec_offset), name and producer (string),
# and language (data2).
ABBREVIATIONS = bytes.fromhex("011100 1017 5517 0308 2508 1305 0000 00")


def _file(assembler: Assembler, text: str) -> None:
    parts = pattern(rf"([0-9]{{1,9}})?\s*({STRING})\s*({STRING})?(?:\s+md5\s+\w+)?").fullmatch(text)
    if not parts:
        raise AsmError('expected `.file "name"` or `.file number "name"`', text)
    if parts[1] is None:
        assembler.unit.source_names.append(string_text(parts[2]))
        return
    number = int(parts[1])
    entry = (string_text(parts[2]), string_text(parts[3])) if parts[3] else ("", string_text(parts[2]))
    if number > MAX_FILE_NUMBER:
        raise AsmError(f"a file number can be at most {MAX_FILE_NUMBER}", parts[1])
    if assembler.note_line is None and assembler.unit.files.setdefault(number, entry) != entry:
        raise AsmError(f"file {number} is already {assembler.unit.files[number][1]}", parts[1])


def _add_row(assembler: Assembler, row: Row) -> None:
    fragment = assembler.unit.current
    fragment.rows.append((len(fragment.data), assembler.is_stmt, row))


def _loc(assembler: Assembler, text: str) -> Action:
    words = text.split()
    column, opcodes, view, is_stmt = 0, b"", "", None
    try:
        file, line, at = int(words[0]), int(words[1]), 2
        if len(words) > 2 and words[2].isdigit():
            column, at = int(words[2]), 3
        while at < len(words):
            word = words[at]
            at += 2
            if word == "view":
                view = words[at - 1].removeprefix("-")
            elif word == "is_stmt":
                is_stmt = words[at - 1] != "0"
            elif word == "discriminator":
                number = uleb128(int(words[at - 1]))
                opcodes += b"\0%c\x04%b" % (len(number) + 1, number)
            elif word != "isa":
                opcodes += FLAG_OPCODES[word]
                at -= 1
        if file < 0 or not 0 <= line < 1 << 32:
            raise ValueError
    except ValueError, LookupError:
        raise AsmError("expected `.loc file line [column] [options]`", text) from None
    if assembler.note_line:  # an included file's rows would not match the table being made from the text's own lines
        return None
    row = file, line, column, opcodes, view
    if is_stmt is None and not view:
        return _add_row, row
    if is_stmt is not None:
        assembler.is_stmt = is_stmt
    _add_row(assembler, row)
    return None


def own_line_recorder(unit: Unit) -> Callable[[Assembler], None]:
    """Makes the function that records the line being read, or the one that called the macro that holds it."""
    numbers: dict[str, int] = {}
    unit.has_own_lines = True

    def note_line(assembler: Assembler) -> None:
        if not unit.current.flags & SHF_EXECINSTR:
            return
        calls = (place for place, word in assembler.callers if word[0] != ".")
        path, line = assembler.source.file_and_line(next(calls, assembler.place))
        if path not in numbers:
            numbers[path] = len(numbers) + 1
            unit.files[numbers[path]] = "", path
        row, rows = (numbers[path], line, 0, b"", ""), unit.current.rows
        if not rows or rows[-1][2] != row:
            _add_row(assembler, row)

    return note_line


def encode_rows(unit: Unit, fragment: Fragment, addresses: list[int]) -> None:
    """Writes a section's line program, all but the start address, and numbers the views at each address."""
    program = bytearray()
    append = program.append
    last_address, last_file, last_line, last_column, was_stmt, view_number = 0, 1, 1, 0, True, -1
    highest_file = 1
    for address, (_, is_stmt, (file, line, column, opcodes, view)) in zip(addresses, fragment.rows, strict=True):
        advance, step = address - last_address, line - last_line
        view_number = 0 if advance or view == "0" else view_number + 1
        if view and view != "0":
            unit.equates[view] = view_number, fragment.place
        if line == 0:  # "no line" has no row in GNU as's tables either
            continue
        if file != last_file:
            append(DW_LNS_set_file)
            program += uleb128(file)
            highest_file = max(highest_file, file)
        if column != last_column:
            append(DW_LNS_set_column)
            if column < 0x80:
                append(column)
            else:
                program += uleb128(column)
        if is_stmt != was_stmt:
            append(DW_LNS_negate_stmt)
        if opcodes:
            program += opcodes
        if not LINE_BASE <= step < LINE_BASE + LINE_RANGE:
            append(DW_LNS_advance_line)
            program += sleb128(step)
            step = 0
        if advance > MAX_SPECIAL_ADVANCE:
            append(DW_LNS_advance_pc)
            program += uleb128(advance)
            advance = 0
        append(OPCODE_BASE + step - LINE_BASE + LINE_RANGE * advance)
        last_address, last_file, last_line, last_column, was_stmt = address, file, line, column, is_stmt
    append(DW_LNS_advance_pc)
    fragment.line_program = bytes(program) + uleb128(fragment.size - last_address) + END_SEQUENCE
    fragment.last_file = highest_file
    fragment.rows = []


def _c_string(text: str) -> bytes:
    return text.replace("\0", "").encode("utf-8", "surrogateescape") + b"\0"


def _file_table(files: dict[int, tuple[str, str]]) -> bytes:
    """DWARF 5 counts files from 0 and earlier versions from 1, so `.file 0` chooses the version."""
    entries = [files.get(number, ("", "<unknown>")) for number in range(0 not in files, max(files, default=0) + 1)]
    directories = {files[0][0] if 0 in files else "": 0}
    names = bytearray()
    for directory, name in entries:
        index = directories.setdefault(directory, len(directories)) if directory else 0
        names += _c_string(name or "<unknown>") + uleb128(index) + (b"" if 0 in files else b"\0\0")
    listed = [_c_string(directory) for directory in directories]
    if 0 not in files:
        return b"".join(listed[1:]) + b"\0" + names + b"\0"
    # Each list follows its format: a directory is (path, string), a file (path, string) (directory index, udata).
    directory_list = b"\x01\x01\x08" + uleb128(len(listed)) + b"".join(listed)
    return directory_list + b"\x02\x01\x08\x02\x0f" + uleb128(len(entries)) + names


def _close_unit(fragment: Fragment, start: int = 0) -> None:
    """Fills in the length that opens a unit."""
    fragment.size = len(fragment.data)
    struct.pack_into("<I", fragment.data, start, fragment.size - start - 4)


def _has_contents(unit: Unit, name: str) -> bool:
    return (name, "", 0) in unit.fragments and bool(unit.fragments[name, "", 0].data)


def add_line_table(unit: Unit) -> None:
    code = [
        fragment for fragment in unit.fragments.values() if fragment.line_program and fragment.flags & SHF_EXECINSTR
    ]
    if _has_contents(unit, ".debug_line") or not (code or _has_contents(unit, ".debug_info")):
        return
    for fragment in code:
        if fragment.last_file > max(unit.files, default=0) and (fragment.last_file > 1 or not unit.files):
            number = fragment.last_file
            raise AsmError(f'.loc uses file {number}, but there is no .file {number} "name"', place=fragment.place)

    table = unit.generated_section(".debug_line")
    header = struct.pack("<BBBbBB", 1, 1, 1, LINE_BASE, LINE_RANGE, OPCODE_BASE)
    header += STANDARD_OPCODE_LENGTHS + _file_table(unit.files)
    version = struct.pack("<HBB", 5, 8, 0) if 0 in unit.files else struct.pack("<H", 4)
    table.data += bytes(4) + version + struct.pack("<I", len(header)) + header
    for fragment in code:
        table.fixups.append((len(table.data) + len(SET_ADDRESS), R_X86_64_64, unit.start_of(fragment), 0, 0))
        table.data += SET_ADDRESS + bytes(8) + fragment.line_program
    _close_unit(table)
    if not _has_contents(unit, ".debug_info"):
        _add_compile_unit(unit, table, code, DW_LANG_Mips_Assembler if unit.has_own_lines else DW_LANG_C11)


def _add_compile_unit(unit: Unit, table: Fragment, code: list[Fragment], language: int) -> None:
    ranges = unit.generated_section(".debug_rnglists")
    ranges_start = len(ranges.data)
    ranges.data += struct.pack("<IHBBI", 0, 5, 8, 0, 0)
    first_range = len(ranges.data)
    for fragment in code:
        ranges.fixups.append((len(ranges.data) + 1, R_X86_64_64, unit.start_of(fragment), 0, 0))
        ranges.data += bytes((DW_RLE_start_length,)) + bytes(8) + uleb128(fragment.size)
    ranges.data.append(0)
    _close_unit(ranges, ranges_start)

    abbreviations = unit.generated_section(".debug_abbrev")
    info = unit.generated_section(".debug_info")
    info.data += struct.pack("<IHBBIBII", 0, 5, 1, 8, 0, 1, 0, 0)
    info.fixups += [
        (8, R_X86_64_32, unit.start_of(abbreviations), len(abbreviations.data), 0),
        (13, R_X86_64_32, unit.start_of(table), 0, 0),
        (17, R_X86_64_32, unit.start_of(ranges), first_range, 0),
    ]
    name = unit.source_names[0] if unit.source_names and language == DW_LANG_C11 else unit.files[min(unit.files)][1]
    info.data += _c_string(name) + _c_string("tcc-py") + struct.pack("<H", language)
    _close_unit(info)
    abbreviations.data += ABBREVIATIONS
    abbreviations.size = len(abbreviations.data)


DIRECTIVES: dict[str, Directive] = {".file": _file, ".loc": _loc}
