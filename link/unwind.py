"""`.eh_frame`, the table by which debuggers and exception handlers walk the stack.

It is a run of records, each a 32-bit length and a 32-bit link. A link of 0 makes the record a CIE, which holds what
many functions share. Any other is the distance back to a CIE, and makes it an FDE, which describes the one function
that its next field is relocated to. A length of 0 ends the table.
"""

from bisect import bisect_left
from struct import Struct

from tcc_py.elf import constants as c
from tcc_py.elf.file import corrupt
from tcc_py.elf.model import Relocation, Section

from .program import DISCARDED, Program

EH_FRAME, EH_FRAME_HEADER = ".eh_frame", ".eh_frame_hdr"

_RECORD = Struct("<II")
_PAIR = Struct("<ii")
# Version 1, then how three fields are encoded: relative to itself, as a count, and relative to the header.
_HEADER_START = bytes([1, 0x1B, 0x03, 0x3B])


def _records(data: bytes, file_name: str) -> list[tuple[int, int, int]]:
    """(start, end, link) of each."""
    records = []
    start = 0
    while start + _RECORD.size <= len(data):
        length, link = _RECORD.unpack_from(data, start)
        end = start + 4 + length
        if 0 < length < 4 or end > len(data):
            raise corrupt(file_name, f"a record of {EH_FRAME} has a length of {length}")
        if length:
            records.append((start, end, link))
        start = end
    return records


def drop_dead_frames(program: Program, number: int, original: Section) -> Section:
    """Rewrites a section with only the FDEs of kept functions, and the CIEs that those use."""
    unit, kept, old = program.owners[number], program.kept, original.data
    pending = sorted(original.relocations)
    functions = {offset: unit.targets[symbol] for offset, _, symbol, _ in pending}
    data = bytearray()
    relocations: list[Relocation] = []

    def copy(start: int, end: int) -> int:
        shift = len(data) - start
        data.extend(old[start:end])
        for offset, kind, symbol, addend in pending[bisect_left(pending, (start,)) : bisect_left(pending, (end,))]:
            relocations.append((offset + shift, kind, symbol, addend))
        return start + shift

    cie_ends: dict[int, int] = {}
    cie_copies: dict[int, int] = {}
    for start, end, link in _records(old, unit.obj.name):
        if not link:
            cie_ends[start] = end
        elif (function := functions.get(start + 8, DISCARDED)) > DISCARDED and kept[function]:
            cie = start + 4 - link
            if cie not in cie_ends:
                raise corrupt(unit.obj.name, f"a record of {EH_FRAME} has no CIE")
            if cie not in cie_copies:
                cie_copies[cie] = copy(cie, cie_ends[cie])
            position = copy(start, end)
            _RECORD.pack_into(data, position, end - start - 4, position + 4 - cie_copies[cie])
    section = program.rewrite(number, bytes(data), relocations)
    section.align = 1  # padding between two objects' records would read as the end of the table
    return section


def finish_frames(program: Program, numbers: list[int]) -> None:
    """Ends the table, and makes room for its search index if one is wanted."""
    if not any(program.sections[number].data for number in numbers):
        return
    program.add_section(Section(EH_FRAME, c.SHT_PROGBITS, c.SHF_ALLOC, 1, bytes(4)), program.linker, kept=True)
    if program.options.eh_frame_header:
        size = len(_HEADER_START) + _PAIR.size * (1 + len(_frame_entries(program, numbers)))
        header = Section(EH_FRAME_HEADER, c.SHT_PROGBITS, c.SHF_ALLOC, 4, bytes(size))
        program.add_section(header, program.linker, kept=True)


def _frame_entries(program: Program, numbers: list[int]) -> list[tuple[int, int, int, int]]:
    """For each FDE: the section and offset of its function, then its own."""
    entries = []
    for number in numbers:
        section, unit = program.sections[number], program.owners[number]
        starts = {start for start, _, link in _records(section.data, unit.obj.name) if link}
        for offset, _, symbol, addend in section.relocations:
            if offset - 8 in starts:
                starts.remove(offset - 8)
                entries.append((unit.targets[symbol], unit.bound[symbol].value + addend, number, offset - 8))
    return entries


def encode_frame_header(program: Program, numbers: list[int], addresses: list[int], own_address: int) -> bytes:
    """`.eh_frame_hdr`: where the table is, and (function, FDE) pairs sorted for a binary search."""
    pairs = sorted(
        (addresses[function] + offset - own_address, addresses[number] + position - own_address)
        for function, offset, number, position in _frame_entries(program, numbers)
    )
    pairs.insert(0, (addresses[numbers[0]] - (own_address + len(_HEADER_START)), len(pairs)))
    return _HEADER_START + b"".join(_RECORD.pack(first % 2**32, second % 2**32) for first, second in pairs)
