"""A relocatable ELF file to the object model."""

from operator import itemgetter
from struct import unpack_from

from tcc_py.diagnostics import BuildError, Location

from . import constants as c
from . import note
from .file import MAX_SECTION_SIZE, ElfFile, RawSection, corrupt
from .model import ObjectFile, Section

# Sections that the model does not keep as such.
TABLE_KINDS = frozenset(
    (c.SHT_NULL, c.SHT_SYMTAB, c.SHT_STRTAB, c.SHT_RELA, c.SHT_GROUP, c.SHT_SYMTAB_SHNDX, c.SHT_LLVM_ADDRSIG)
)
_symbol_of = itemgetter(2)


def read_object(data: bytes, name: str) -> ObjectFile:
    """Symbols keep their numbers in the file, so the first is the null symbol and relocations need no translating."""
    file = ElfFile(data, name)
    if file.kind != c.ET_REL:
        raise _not_an_object(file)
    headers, names = file.read_section_table()
    obj = ObjectFile(name, [], [])
    numbering: dict[int, int] = {}
    for index, header in enumerate(headers):
        if header[1] in TABLE_KINDS:
            continue
        if names[index] == note.SECTION_NAME:
            obj.origin = note.decode_origin(file.contents(header))
        else:
            numbering[index] = len(obj.sections)
            obj.sections.append(_read_section(file, header, names[index]))
    obj.symbols = file.read_symbols(headers, numbering)
    for header in headers:
        if header[1] == c.SHT_RELA and header[7] in numbering:
            _read_relocations(file, header, obj, obj.sections[numbering[header[7]]])
        elif header[1] == c.SHT_GROUP:
            _read_group(file, header, obj, numbering)
    return obj


def _not_an_object(file: ElfFile) -> BuildError:
    if file.kind == c.ET_DYN:
        return BuildError.at(
            Location(file.name),
            "this is a shared library or a position-independent executable, not an object file",
            "tcc-py links statically: give it the library's .a archive, its objects or its sources",
        )
    if file.kind == c.ET_EXEC:
        message = "this is an executable, not an object file"
        return BuildError.at(Location(file.name), message, "compile with -c to get an object file")
    return BuildError.at(Location(file.name), f"this ELF file is of type {file.kind}, not an object file")


def _read_section(file: ElfFile, header: RawSection, name: str) -> Section:
    _, kind, flags, _, offset, size, _, _, align, entry_size = header
    data = file.contents(header)
    if flags & c.SHF_COMPRESSED and data:
        align = c.COMPRESSION_HEADER.unpack_from(file.data, offset)[3]
    if align & (align - 1) or align > MAX_SECTION_SIZE:
        raise corrupt(file.name, f"section {name} has an alignment of {align}")
    if kind == c.SHT_REL:
        raise corrupt(file.name, f"section {name} has relocations without addends, which x86-64 does not use")
    section = Section(name, kind, flags & ~(c.SHF_COMPRESSED | c.SHF_GROUP), align or 1, data)
    section.entry_size = entry_size
    if kind == c.SHT_NOBITS:
        section.size = size
    return section


def _read_relocations(file: ElfFile, header: RawSection, obj: ObjectFile, section: Section) -> None:
    table = file.contents(header)
    if len(table) % c.RELOCATION.size:
        raise corrupt(file.name, f"the relocations of {section.name} end inside an entry")
    relocations = section.relocations = list(c.RELOCATION.iter_unpack(table))
    if table and (max(map(_symbol_of, relocations)) >= len(obj.symbols) or max(relocations)[0] > len(section.data)):
        raise corrupt(file.name, f"a relocation of {section.name} has no symbol, or lies outside the section")


def _read_group(file: ElfFile, header: RawSection, obj: ObjectFile, numbering: dict[int, int]) -> None:
    table = file.contents(header)
    if len(table) < 4 or header[7] >= len(obj.symbols):
        raise corrupt(file.name, "a section group is empty or has no signature")
    flags, *members = unpack_from(f"<{len(table) // 4}I", table)
    if flags & c.GRP_COMDAT:
        symbol = obj.symbols[header[7]]
        signature = symbol.name or (obj.sections[symbol.section].name if symbol.section >= 0 else "")
        for member in members:
            if member in numbering:
                section = obj.sections[numbering[member]]
                section.group = signature
                section.flags |= c.SHF_GROUP
