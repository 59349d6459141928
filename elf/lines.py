"""From an address to its source line, and back: a reader of `.debug_line`, DWARF versions 2 to 5.

The section holds one unit per source file: a header with the file names, then a byte code whose steps advance an
address and a line and emit rows (DWARF 5, section 6.2). It is decoded here, not by pyelftools, because every fault
report and linker error needs it, and importing pyelftools alone takes longer than a small build.
"""

from bisect import bisect_right
from contextlib import suppress
from operator import itemgetter

from .file import string_at

# (address, path, line, column, starts a statement). Line 0 marks the end of a run of code, or code from no line.
type Row = tuple[int, str, int, int, bool]

_COPY, _ADVANCE_PC, _ADVANCE_LINE, _SET_FILE, _SET_COLUMN, _NEGATE_STMT = range(1, 7)  # DW_LNS_*
_CONST_ADD_PC, _FIXED_ADVANCE_PC = 8, 9
_END_SEQUENCE, _SET_ADDRESS = 1, 2  # DW_LNE_*
_PATH, _DIRECTORY_INDEX = 1, 2  # DW_LNCT_*
_STRING, _BLOCK, _STRP, _UDATA, _LINE_STRP = 0x08, 0x09, 0x0E, 0x0F, 0x1F  # DW_FORM_*
_FORM_SIZES = {0x0B: 1, 0x05: 2, 0x06: 4, 0x07: 8, 0x1E: 16}  # DW_FORM_data*
_address_of = itemgetter(0)


class _Cursor:
    """Raises IndexError or ValueError past the end of the data."""

    __slots__ = ("data", "position")

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0

    def take(self, size: int) -> bytes:
        self.position += size
        if self.position > len(self.data):
            raise IndexError
        return self.data[self.position - size : self.position]

    def number(self, size: int, signed: bool = False) -> int:
        return int.from_bytes(self.take(size), "little", signed=signed)

    def leb128(self, signed: bool = False) -> int:
        value = 0
        for shift in range(0, 70, 7):
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value - (0x80 << shift) if signed and byte & 0x40 else value
        raise ValueError

    def string(self) -> str:
        text = string_at(self.data, self.position)
        self.position = self.data.index(0, self.position) + 1
        return text


class _Unit:
    def __init__(self, data: bytes, offset_size: int, strings: dict[int, bytes]) -> None:
        cursor = self.cursor = _Cursor(data)
        self.offset_size = offset_size
        self.strings = strings
        version = cursor.number(2)
        cursor.take(2 if version >= 5 else 0)  # address and segment sizes
        program = cursor.number(offset_size) + cursor.position
        cursor.take(2 if version >= 4 else 1)  # instruction length and operations per instruction, both 1 on x86
        self.default_is_statement = bool(cursor.number(1))
        self.line_base = cursor.number(1, signed=True)
        self.line_range = cursor.number(1)
        self.operand_counts = b"\0" + cursor.take(max(cursor.number(1) - 1, 0))
        directories, files = (self._entries(), self._entries()) if version >= 5 else self._old_tables()
        # Directory 0 is where the compiler ran. Leaving it off gives paths as the user wrote them.
        self.paths = [
            f"{directories[index][0]}/{name}" if 0 < index < len(directories) and name[:1] != "/" else name
            for name, index in files
        ]
        cursor.position = program

    def _old_tables(self) -> tuple[list[tuple[str, int]], list[tuple[str, int]]]:
        cursor = self.cursor
        directories = [("", 0)] + [(name, 0) for name in iter(cursor.string, "")]
        files = [("", 0)]
        for name in iter(cursor.string, ""):
            index, _time, _size = cursor.leb128(), cursor.leb128(), cursor.leb128()
            files.append((name, index))
        return directories, files

    def _entries(self) -> list[tuple[str, int]]:
        """A table of directories or files, as (path, directory index)."""
        cursor = self.cursor
        columns = [(cursor.leb128(), cursor.leb128()) for _ in range(cursor.number(1))]
        entries = []
        for _ in range(min(cursor.leb128(), len(cursor.data))):
            fields = {content: self._field(form) for content, form in columns}
            entries.append((str(fields[_PATH]), int(fields.get(_DIRECTORY_INDEX, 0))))
        return entries

    def _field(self, form: int) -> str | int:
        cursor = self.cursor
        if form == _STRING:
            return cursor.string()
        if form in self.strings:
            return string_at(self.strings[form], cursor.number(self.offset_size))
        if form == _UDATA:
            return cursor.leb128()
        return cursor.number(cursor.leb128() if form == _BLOCK else _FORM_SIZES[form])

    def sequences(self) -> list[list[Row]]:
        """Runs the byte code. A sequence is the rows of one contiguous run of code."""
        sequences = []
        while self.cursor.position < len(self.cursor.data):
            sequences.append(self._sequence())
        return sequences

    def _sequence(self) -> list[Row]:
        cursor, paths, first_special = self.cursor, self.paths, len(self.operand_counts)
        address, line, column, is_statement = 0, 1, 0, self.default_is_statement
        path = paths[1] if len(paths) > 1 else ""
        rows: list[Row] = []
        while True:
            opcode = cursor.data[cursor.position]
            cursor.position += 1
            if opcode >= first_special:
                advance, step = divmod(opcode - first_special, self.line_range)
                address += advance
                line += self.line_base + step
                rows.append((address, path, line, column, is_statement))
            elif opcode == _SET_COLUMN:
                column = cursor.leb128()
            elif opcode == _ADVANCE_LINE:
                line += cursor.leb128(signed=True)
            elif opcode == _COPY:
                rows.append((address, path, line, column, is_statement))
            elif opcode == _NEGATE_STMT:
                is_statement = not is_statement
            elif opcode == _ADVANCE_PC:
                address += cursor.leb128()
            elif opcode == _CONST_ADD_PC:
                address += (255 - first_special) // self.line_range
            elif opcode == _FIXED_ADVANCE_PC:
                address += cursor.number(2)
            elif opcode == _SET_FILE:
                path = paths[cursor.leb128()]
            elif opcode == 0:
                extended = cursor.take(cursor.leb128())
                if extended[0] == _END_SEQUENCE:
                    return [*rows, (address, "", 0, 0, False)]
                if extended[0] == _SET_ADDRESS:
                    address = int.from_bytes(extended[1:], "little")
            else:
                for _ in range(self.operand_counts[opcode]):
                    cursor.leb128()


class LineTable:
    """Lines are a courtesy: a unit that cannot be decoded is left out, and nothing is raised."""

    def __init__(self, debug_line: bytes, debug_line_str: bytes = b"", debug_str: bytes = b"") -> None:
        strings = {_LINE_STRP: debug_line_str, _STRP: debug_str}
        sequences: list[list[Row]] = []
        cursor = _Cursor(debug_line)
        with suppress(IndexError):
            while cursor.position < len(debug_line):
                size = cursor.number(4)
                size, offset_size = (cursor.number(8), 8) if size == 0xFFFFFFFF else (size, 4)
                data = cursor.take(size)
                with suppress(LookupError, ValueError, ZeroDivisionError):
                    sequences += _Unit(data, offset_size, strings).sequences()
        # Linkers leave the rows of dropped code at address 0.
        kept = sorted((rows for rows in sequences if 0 < rows[0][0] < rows[-1][0]), key=lambda rows: rows[0][0])
        self.rows = [*rows for rows in kept]  # by address

    def row_at(self, address: int) -> Row | None:
        index = bisect_right(self.rows, address, key=_address_of) - 1
        return self.rows[index] if index >= 0 and self.rows[index][2] else None

    def at(self, address: int) -> tuple[str, int] | None:
        """The path and line that `address` came from."""
        row = self.row_at(address)
        return (row[1], row[2]) if row else None

    def addresses(self, path: str, line: int) -> list[int]:
        """Where each stretch of code for a line starts. `path` may leave off leading folders."""
        found = []
        previous = ("", 0)
        for address, row_path, row_line, _, is_statement in self.rows:
            if is_statement or not row_line:
                if (
                    row_line == line
                    and previous != (row_path, line)
                    and f"/{row_path}".endswith(f"/{path.lstrip('/')}")
                ):
                    found.append(address)
                previous = row_path, row_line
        return found
