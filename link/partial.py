"""`ld -r`: many objects to one. Global symbols are merged; sections stay apart, so a later link can drop each."""

from __future__ import annotations

from tcc_py.elf import constants as c
from tcc_py.elf.model import FOREIGN, UNDEFINED, ObjectFile, Section, Symbol
from tcc_py.elf.writer import write_object

from .program import Program


def combine(program: Program) -> bytes:
    origins = {unit.obj.origin for unit in program.units}
    result = ObjectFile("", [], [], origins.pop() if len(origins) == 1 else FOREIGN)
    strips = program.options.strip_debug or program.options.strip_all
    numbers = [
        number
        for unit in program.units
        for number in unit.numbers
        if program.owners[number] is unit and not (strips and program.sections[number].name.startswith(".debug"))
    ]
    indices = {number: index for index, number in enumerate(numbers)}

    def add_symbol(symbol: Symbol, name: str, section: int) -> int:
        copy = Symbol(name, symbol.binding, symbol.kind, section, symbol.value, symbol.size)
        copy.visibility = symbol.visibility
        result.symbols.append(copy)
        return len(result.symbols) - 1

    null = add_symbol(Symbol("", c.STB_LOCAL, c.STT_NOTYPE, UNDEFINED), "", UNDEFINED)
    by_name = {
        name: add_symbol(symbol, name, indices.get(number, min(symbol.section, UNDEFINED)))
        for name, (number, symbol, _) in program.definitions.items()
    }
    renumbering: dict[object, list[int]] = {}
    for unit in program.units:
        own = renumbering[unit] = []
        for symbol in unit.obj.symbols:
            if symbol.binding == c.STB_LOCAL:
                section = (
                    indices.get(unit.numbers[symbol.section], UNDEFINED) if symbol.section >= 0 else symbol.section
                )
                own.append(null if section == UNDEFINED else add_symbol(symbol, symbol.name, section))
                continue
            name = program.wrapped.get(symbol.name, symbol.name) if symbol.section == UNDEFINED else symbol.name
            if name not in by_name:
                by_name[name] = add_symbol(symbol, name, UNDEFINED)
            elif name not in program.definitions and symbol.binding != c.STB_WEAK:
                result.symbols[by_name[name]].binding = symbol.binding
            own.append(by_name[name])

    for number in numbers:
        old, own = program.sections[number], renumbering[program.owners[number]]
        new = Section(old.name, old.kind, old.flags, old.align, old.data)
        new.size, new.entry_size, new.group = old.size, old.entry_size, old.group
        new.relocations = [(offset, kind, own[symbol], addend) for offset, kind, symbol, addend in old.relocations]
        result.sections.append(new)
    return write_object(result)
