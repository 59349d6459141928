"""Debug sections, and others that are not loaded. They refer to code without keeping it.

What they say of dropped code is moved to address 0 (see `relocate`), as debuggers expect. The line table, which every
build has and every fault report reads, loses those rows altogether.
"""

from bisect import bisect_left

from tcc_py.elf import constants as c
from tcc_py.elf.model import Relocation

from .program import Program

_DEBUG_PREFIXES = (".debug", ".stab")
_LEFT_OUT = (".comment", ".note.GNU-", ".gnu.", ".llvm", ".zdebug")
_END_SEQUENCE = b"\0\1\1"


def keep_debug_sections(program: Program) -> None:
    options, kept = program.options, program.kept
    if options.flat_binary:
        return
    left_out = _LEFT_OUT + _DEBUG_PREFIXES if options.strip_all or options.strip_debug else _LEFT_OUT
    for unit in program.units:
        sections = list(zip(unit.numbers, unit.obj.sections, strict=True))
        # Other objects may refer to a group, such as a header's macros, that this one supplies.
        if not any(section.group or (kept[number] and program.sections[number].size) for number, section in sections):
            continue
        for number, section in sections:
            is_wanted = not section.flags & (c.SHF_ALLOC | c.SHF_EXCLUDE) and not section.name.startswith(left_out)
            if is_wanted and program.owners[number] is unit:
                kept[number] = True
                if section.name == ".debug_line":
                    _drop_dead_lines(program, number)


def _drop_dead_lines(program: Program, number: int) -> None:
    """Each code section has a sequence of rows, which holds a relocated address and ends in DW_LNE_end_sequence."""
    section, targets = program.sections[number], program.owners[number].targets
    old, pending = section.data, sorted(section.relocations)
    starts = [(at, program.kept[targets[symbol]]) for at, kind, symbol, _ in pending if kind == c.R_X86_64_64]
    # Cutting would move a second unit in the section from under the offsets that point at it.
    if all(is_kept for _, is_kept in starts) or int.from_bytes(old[:4], "little") + 4 != len(old) or len(old) < 12:
        return
    header_length_end = 12 if old[4] >= 5 else 10
    start = header_length_end + int.from_bytes(old[header_length_end - 4 : header_length_end], "little")
    spans = [(0, start)]
    for (offset, is_kept), (following, next_is_kept) in zip(starts, [*starts[1:], (len(old), None)], strict=True):
        if is_kept != next_is_kept:
            end = old.rfind(_END_SEQUENCE, offset + 8, following) + len(_END_SEQUENCE)
            if end < offset or offset < start:
                return
            if is_kept:
                spans.append((start, end))
            start = end
    data = bytearray()
    relocations: list[Relocation] = []
    for start, end in spans:
        inside = pending[bisect_left(pending, (start,)) : bisect_left(pending, (end,))]
        relocations += [(offset + len(data) - start, kind, symbol, addend) for offset, kind, symbol, addend in inside]
        data += old[start:end]
    data[:4] = (len(data) - 4).to_bytes(4, "little")
    program.rewrite(number, bytes(data), relocations)
