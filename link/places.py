"""Says where an offset in an input section is, in the user's terms: its function, and its file and line."""

from __future__ import annotations

from tcc_py.diagnostics import Location
from tcc_py.elf import constants as c
from tcc_py.elf.lines import LineTable
from tcc_py.elf.model import ObjectFile, Symbol
from tcc_py.elf.symbols import SymbolMap

from .program import Program, Unit

_SPACING = 1 << 40  # an object has no addresses yet, so its sections are imagined this far apart
_FIELD_SIZES = {c.R_X86_64_64: 8, c.R_X86_64_32: 4}


def _address(section: int, offset: int) -> int:
    return (section + 1) * _SPACING + offset


class Places:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._tables: dict[Unit, tuple[SymbolMap, LineTable]] = {}

    def _find(self, number: int, offset: int) -> tuple[Symbol | None, tuple[str, int] | None]:
        unit = self.program.owners[number]
        if number not in unit.numbers:
            return None, None
        if unit not in self._tables:
            self._tables[unit] = _symbol_map(unit.obj), _line_table(unit.obj)
        symbols, lines = self._tables[unit]
        address = _address(unit.numbers.index(number), offset)
        return symbols.at(address), lines.at(address)

    def location(self, number: int, offset: int) -> Location:
        line = self._find(number, offset)[1]
        return Location(*line) if line else Location(self.program.owners[number].obj.name)

    def context(self, number: int, offset: int) -> str:
        """`function 'main'`, `'table'`, or `.text+0x1c`."""
        symbol, section = self._find(number, offset)[0], self.program.sections[number]
        if symbol is None:
            return f"{section.name}+{offset:#x}"
        return f"function '{symbol.name}'" if section.flags & c.SHF_EXECINSTR else f"'{symbol.name}'"


def _symbol_map(obj: ObjectFile) -> SymbolMap:
    extents = {index: (_address(index, 0), _address(index, s.size)) for index, s in enumerate(obj.sections)}
    symbols = [
        Symbol(s.name, s.binding, s.kind, s.section, _address(s.section, s.value), s.size)
        for s in obj.symbols
        if not s.name.startswith(".L")
    ]
    return SymbolMap(symbols, extents)


def _line_table(obj: ObjectFile) -> LineTable:
    """Relocates the object's line table by itself."""
    contents = {name: bytearray() for name in (".debug_line", ".debug_line_str", ".debug_str")}
    starts = {}
    for index, section in enumerate(obj.sections):
        if section.name in contents:
            starts[index] = len(contents[section.name])
            contents[section.name] += section.data
    table = contents[".debug_line"]
    for index, start in starts.items():
        for offset, kind, number, addend in obj.sections[index].relocations:
            if obj.sections[index].name == ".debug_line" and (size := _FIELD_SIZES.get(kind)):
                symbol = obj.symbols[number]
                value = starts.get(symbol.section, _address(symbol.section, 0)) + symbol.value + addend
                table[start + offset : start + offset + size] = (value % (1 << 8 * size)).to_bytes(size, "little")
    return LineTable(*map(bytes, contents.values()))
