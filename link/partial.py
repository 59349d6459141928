"""`ld -r`: many objects to one.

Global symbols are merged. Loaded sections stay apart, so that a later link can drop each. Debug sections of one name
are joined, as their readers expect.
"""

from tcc_py.elf import constants as c
from tcc_py.elf.model import FOREIGN, UNDEFINED, ObjectFile, Section, Symbol
from tcc_py.elf.writer import write_object

from .program import Program, Unit


def combine(program: Program) -> bytes:
    origins = {unit.obj.origin for unit in program.units}
    combiner = _Combiner(program)
    combiner.copy_sections()
    combiner.copy_symbols_and_relocations()
    origin = origins.pop() if len(origins) == 1 else FOREIGN
    return write_object(ObjectFile("", combiner.sections, combiner.symbols, origin))


class _Combiner:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.sections: list[Section] = []
        self.symbols = [Symbol("", c.STB_LOCAL, c.STT_NOTYPE, UNDEFINED)]
        self.places: dict[int, tuple[int, int]] = {}  # section number -> index in `sections`, and offset there
        self.globals: dict[str, int] = {}

    def copy_sections(self) -> None:
        program = self.program
        strips = program.options.strip_debug or program.options.strip_all
        groups: dict[tuple[str, int] | int, list[int]] = {}
        for unit in program.units:
            for number in unit.numbers:
                old = program.sections[number]
                if program.owners[number] is unit and not (strips and old.name.startswith(".debug")):
                    is_joined = not (old.flags & c.SHF_ALLOC or old.group) and old.kind == c.SHT_PROGBITS
                    groups.setdefault((old.name, old.flags) if is_joined else number, []).append(number)
        for numbers in groups.values():
            first = program.sections[numbers[0]]
            size = 0
            for number in numbers:
                self.places[number] = len(self.sections), size
                size += program.sections[number].size
            data = b"".join(program.sections[number].data for number in numbers)
            new = Section(first.name, first.kind, first.flags, first.align, data)
            new.size, new.entry_size, new.group = size, first.entry_size, first.group
            self.sections.append(new)

    def copy_symbols_and_relocations(self) -> None:
        program = self.program
        for name, (number, symbol, _) in program.definitions.items():
            self.globals[name] = self._copy_symbol(symbol, name, number)[0]
        for unit in program.units:
            renumbering = [self._find_symbol(unit, symbol) for symbol in unit.obj.symbols]
            for number in unit.numbers:
                if program.owners[number] is unit and number in self.places:
                    index, start = self.places[number]
                    self.sections[index].relocations += [
                        (start + offset, kind, renumbering[symbol][0], addend + renumbering[symbol][1])
                        for offset, kind, symbol, addend in program.sections[number].relocations
                    ]

    def _copy_symbol(self, symbol: Symbol, name: str, number: int | None) -> tuple[int, int]:
        """Its new index, and what to add to addends: a section's symbol always stands for the start of a section."""
        section, start = self.places[number] if number in self.places else (min(symbol.section, UNDEFINED), 0)
        shift = start if symbol.kind == c.STT_SECTION else 0
        copy = Symbol(name, symbol.binding, symbol.kind, section, symbol.value + start - shift, symbol.size)
        copy.visibility = symbol.visibility
        self.symbols.append(copy)
        return len(self.symbols) - 1, shift

    def _find_symbol(self, unit: Unit, symbol: Symbol) -> tuple[int, int]:
        if symbol.binding == c.STB_LOCAL:
            number = unit.numbers[symbol.section] if symbol.section >= 0 else None
            if number is not None and number not in self.places:
                return 0, 0
            return self._copy_symbol(symbol, symbol.name, number)
        name = self.program.wrapped.get(symbol.name, symbol.name) if symbol.section == UNDEFINED else symbol.name
        if name not in self.globals:
            self.globals[name] = self._copy_symbol(symbol, name, None)[0]
        elif name not in self.program.definitions and symbol.binding != c.STB_WEAK:
            self.symbols[self.globals[name]].binding = symbol.binding
        return self.globals[name], 0
