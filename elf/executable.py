"""A linked program, as a loader, a tracer or a debugger wants it. Only the segments are read up front.

Addresses are the file's own: the caller adds the load bias of a position-independent (ET_DYN) program.
"""

from bisect import bisect_right
from functools import cached_property
from struct import iter_unpack

from tcc_py.diagnostics import BuildError, Location

from . import constants as c
from . import note
from .file import ElfFile, corrupt, decode_name
from .model import FOREIGN
lazy from .lines import LineTable
lazy from .symbols import SymbolMap


class Segment:
    __slots__ = ("address", "align", "file_size", "flags", "kind", "memory_size", "offset")

    def __init__(
        self, kind: int, flags: int, offset: int, address: int, file_size: int, memory_size: int, align: int
    ) -> None:
        self.kind = kind  # PT_*
        self.flags = flags  # PF_*
        self.offset = offset
        self.address = address
        self.file_size = file_size
        self.memory_size = memory_size
        self.align = align

    def encode(self) -> bytes:
        sizes = self.file_size, self.memory_size, self.align
        return c.PROGRAM_HEADER.pack(self.kind, self.flags, self.offset, self.address, self.address, *sizes)


class Executable(ElfFile):
    """A symbol's value is its address."""

    def __init__(self, data: bytes, name: str) -> None:
        super().__init__(data, name)
        if self.kind not in (c.ET_EXEC, c.ET_DYN):
            what = "an object file, which must be linked first" if self.kind == c.ET_REL else "not an executable"
            raise BuildError.at(Location(name), f"this is {what}")
        size = self.program_header_count * c.PROGRAM_HEADER.size
        table = self.span(self.program_header_offset, size, "the program header table")
        self.segments = [Segment(*fields[:4], *fields[5:]) for fields in c.PROGRAM_HEADER.iter_unpack(table)]
        for segment in self.segments:
            if segment.kind == c.PT_LOAD and segment.file_size:
                if segment.offset + segment.file_size > len(data):
                    raise corrupt(name, "a segment runs past the end of the file")
                if segment.file_size > segment.memory_size:
                    raise corrupt(name, "a segment is larger in the file than in memory")

    def segment_data(self, segment: Segment) -> bytes:
        return self.span(segment.offset, segment.file_size, "a segment")

    def _first_segment_data(self, kind: int) -> bytes:
        return next((self.segment_data(segment) for segment in self.segments if segment.kind == kind), b"")

    @property
    def program_header_address(self) -> int:
        """Where the program headers are once loaded, for AT_PHDR; 0 if they are not."""
        for segment in self.segments:
            distance = self.program_header_offset - segment.offset
            if segment.kind == c.PT_LOAD and 0 <= distance < segment.file_size:
                return segment.address + distance
        return 0

    @property
    def interpreter(self) -> str:
        """The dynamic loader's path; empty for a static program."""
        return decode_name(self._first_segment_data(c.PT_INTERP).partition(b"\0")[0])

    @property
    def dynamic(self) -> list[tuple[int, int]]:
        """The dynamic table's (DT_* tag, value) pairs."""
        table = self._first_segment_data(c.PT_DYNAMIC)
        entries: list[tuple[int, int]] = list(iter_unpack("<qQ", table[: len(table) & -16]))
        return [entry for entry in entries if entry[0] != c.DT_NULL]

    @cached_property
    def symbol_map(self) -> SymbolMap:
        extents = {
            index: (section.address, section.address + section.size)
            for index, section in enumerate(self.sections)
            if section.flags & c.SHF_ALLOC
        }
        return SymbolMap(self.symbols, extents)

    @cached_property
    def lines(self) -> LineTable:
        return LineTable(*map(self.section_data, (".debug_line", ".debug_line_str", ".debug_str")))

    @cached_property
    def origins(self) -> list[note.OriginRange]:
        """Sorted (start, end, origin) ranges of code. Empty for another linker's output."""
        return note.decode_ranges(self.section_data(note.SECTION_NAME))

    def origin_at(self, address: int) -> int:
        index = bisect_right(self.origins, address, key=lambda entry: entry[0]) - 1
        return self.origins[index][2] if index >= 0 and address < self.origins[index][1] else FOREIGN


def read_executable(data: bytes, name: str) -> Executable:
    return Executable(data, name)
