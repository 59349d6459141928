"""Says where an offset in an input section is, in the user's terms: its function, and its file and line."""

from tcc_py.diagnostics import Location
from tcc_py.elf import constants as c
from tcc_py.elf.lines import LineTable
from tcc_py.elf.model import Symbol
from tcc_py.elf.symbols import SymbolMap
from tcc_py.elf.unlinked import imagined_address, object_lines, object_symbol_map

from .program import Program, Unit


class Places:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._tables: dict[Unit, tuple[SymbolMap, LineTable]] = {}

    def _find(self, number: int, offset: int) -> tuple[Symbol | None, tuple[str, int] | None]:
        unit = self.program.owners[number]
        if number not in unit.numbers:  # made by the linker, as for a common symbol
            return next((symbol for at, symbol, _ in self.program.definitions.values() if at == number), None), None
        if unit not in self._tables:
            self._tables[unit] = object_symbol_map(unit.obj), object_lines(unit.obj)
        symbols, lines = self._tables[unit]
        address = imagined_address(unit.numbers.index(number), offset)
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
