"""Keeps the sections that the program can reach, by following relocations from the entry point."""

from tcc_py.elf import constants as c
from tcc_py.elf.model import Section

from .program import DISCARDED, Program
from .unwind import EH_FRAME, drop_dead_frames, finish_frames

# Only sections with these names, or these and a suffix, are ever dropped. The rest (constructors, a boot header, a
# table read through __start_NAME) are there to be found without being named.
_DROPPABLE = (
    ".text",
    ".rodata",
    ".data",
    ".bss",
    ".tdata",
    ".tbss",
    ".ldata",
    ".lrodata",
    ".lbss",
    ".gcc_except_table",
)
_NEVER_ROOTS = (EH_FRAME, ".note.gnu.property", ".sframe")


def keep_reached_sections(program: Program) -> None:
    _keep(program, _roots(program))
    # Unwind entries follow their functions, and may in turn reach exception tables and their handlers.
    originals = {
        number: section
        for number, section in enumerate(program.sections)
        if section.name == EH_FRAME and section.flags & c.SHF_ALLOC
    }
    if all(program.owners[number].is_libc for number in originals):
        return  # a program with no tables of its own is not going to be unwound, and need not carry libc's
    while True:
        reached = []
        for number, original in originals.items():
            targets = program.owners[number].targets
            program.kept[number] = True
            frames = drop_dead_frames(program, number, original)
            reached += [targets[symbol] for _, _, symbol, _ in frames.relocations if not program.kept[targets[symbol]]]
        if not reached:
            break
        _keep(program, reached)
    finish_frames(program, list(originals))


def _is_root(section: Section, keep_all: bool) -> bool:
    if section.flags & (c.SHF_ALLOC | c.SHF_EXCLUDE) != c.SHF_ALLOC or section.name in _NEVER_ROOTS:
        return False
    return keep_all or not section.name.startswith(_DROPPABLE) or bool(section.flags & c.SHF_GNU_RETAIN)


def _roots(program: Program) -> list[int]:
    options = program.options
    names = [options.entry, *options.keep]
    roots = [program.definitions[name][0] for name in names if name in program.definitions]
    keep_all = not options.gc_sections or options.entry not in program.definitions
    for unit in program.units:
        keep_unit = keep_all and not unit.is_libc
        roots += [
            number
            for number, section in zip(unit.numbers, unit.obj.sections, strict=True)
            if number != DISCARDED and _is_root(section, keep_unit)
        ]
    if keep_all:  # common symbols belong to no object's sections
        roots += [
            number
            for number, _, unit in program.definitions.values()
            if _is_root(program.sections[number], not unit.is_libc)
        ]
    return roots


def _keep(program: Program, roots: list[int]) -> None:
    kept, sections, owners = program.kept, program.sections, program.owners
    unvisited = list(dict.fromkeys(roots))  # a section is a root once for each of its symbols
    for number in unvisited:
        kept[number] = True
    while unvisited:
        number = unvisited.pop()
        targets = owners[number].targets
        for _, _, symbol, _ in sections[number].relocations:
            target = targets[symbol]
            if not kept[target]:
                kept[target] = True
                unvisited.append(target)
