"""The object model to a relocatable ELF file.

Sections stand in this order: COMDAT groups (which must precede their members), the object's own sections, their
relocations, the origin note, and the symbol and string tables.
"""

from struct import pack

from . import constants as c
from . import note
from .builder import ElfBuilder, uses_gnu_extensions
from .model import FOREIGN, UNDEFINED, ObjectFile, Symbol


def write_object(obj: ObjectFile) -> bytes:
    groups: dict[str, list[int]] = {}
    for index, section in enumerate(obj.sections):
        if section.group:
            groups.setdefault(section.group, []).append(index)
    symbols, numbers = _order_symbols(obj.symbols + _missing_signatures(obj, groups))

    first_section = 1 + len(groups)
    relocated = [index for index, section in enumerate(obj.sections) if section.relocations]
    first_relocations = first_section + len(obj.sections)
    symbol_table = first_relocations + len(relocated) + (obj.origin != FOREIGN)

    builder = ElfBuilder(bytearray(c.FILE_HEADER.size))
    if groups:
        by_name = {symbol.name: number for number, symbol in enumerate(symbols, 1)}
        relocation_tables = {index: number for number, index in enumerate(relocated, first_relocations)}
        for signature, members in groups.items():
            words = [c.GRP_COMDAT, *(first_section + index for index in members)]
            words += [relocation_tables[index] for index in members if index in relocation_tables]
            table = pack(f"<{len(words)}I", *words)
            builder.add_table(".group", c.SHT_GROUP, table, 4, 4, symbol_table, by_name[signature])
    for section in obj.sections:
        flags = section.flags | c.SHF_GROUP if section.group else section.flags & ~c.SHF_GROUP
        flags &= ~c.SHF_LINK_ORDER  # the model keeps no links between sections
        size = section.size if section.kind == c.SHT_NOBITS else len(section.data)
        offset = builder.append(section.data, section.align)
        builder.describe(section.name, section.kind, flags, 0, offset, size, section.align, section.entry_size)
    encode = c.RELOCATION.pack
    for index in relocated:
        section = obj.sections[index]
        table = b"".join(
            [encode(at, kind, numbers[symbol], addend) for at, kind, symbol, addend in section.relocations]
        )
        flags = c.SHF_INFO_LINK | (c.SHF_GROUP if section.group else 0)
        name, target = ".rela" + section.name, first_section + index
        builder.add_table(name, c.SHT_RELA, table, 8, c.RELOCATION.size, symbol_table, target, flags)
    if obj.origin != FOREIGN:
        builder.add_table(note.SECTION_NAME, c.SHT_NOTE, note.encode_origin(obj.origin), 4, 0, 0)
    builder.add_symbols(symbols, first_section)
    retains = any(section.flags & c.SHF_GNU_RETAIN for section in obj.sections)
    return builder.finish(c.ET_REL, gnu_extensions=retains or uses_gnu_extensions(symbols))


def _missing_signatures(obj: ObjectFile, groups: dict[str, list[int]]) -> list[Symbol]:
    """A group is named by a symbol, so one is made where the object has none."""
    names = {symbol.name for symbol in obj.symbols} if groups else set()
    return [
        Symbol(name, c.STB_LOCAL, c.STT_NOTYPE, members[0]) for name, members in groups.items() if name not in names
    ]


def _order_symbols(symbols: list[Symbol]) -> tuple[list[Symbol], list[int]]:
    """The symbols with locals first, as ELF wants them, and the new number of each. The null symbol is implied."""
    order = [
        index
        for index, symbol in enumerate(symbols)
        if symbol.binding == c.STB_LOCAL and (symbol.name or symbol.section != UNDEFINED)
    ]
    order += [index for index, symbol in enumerate(symbols) if symbol.binding != c.STB_LOCAL]
    numbers = [0] * len(symbols)
    for number, index in enumerate(order, 1):
        numbers[index] = number
    return [symbols[index] for index in order], numbers
