"""Symbol and line look-up in an object. It has no addresses yet, so its sections are imagined to lie far apart."""

from . import constants as c
from .lines import LineTable
from .model import ObjectFile, Symbol
from .symbols import SymbolMap

_SPACING = 1 << 40
_FIELD_SIZES = {c.R_X86_64_64: 8, c.R_X86_64_32: 4}


def imagined_address(section: int, offset: int) -> int:
    return (section + 1) * _SPACING + offset


def object_symbol_map(obj: ObjectFile) -> SymbolMap:
    extents = {
        index: (imagined_address(index, 0), imagined_address(index, s.size)) for index, s in enumerate(obj.sections)
    }
    symbols = [
        Symbol(s.name, s.binding, s.kind, s.section, imagined_address(s.section, s.value), s.size)
        for s in obj.symbols
        if not s.name.startswith(".L")
    ]
    return SymbolMap(symbols, extents)


def object_lines(obj: ObjectFile) -> LineTable:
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
                value = starts.get(symbol.section, imagined_address(symbol.section, 0)) + symbol.value + addend
                table[start + offset : start + offset + size] = (value % (1 << 8 * size)).to_bytes(size, "little")
    return LineTable(*map(bytes, contents.values()))
