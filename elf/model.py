"""A relocatable object in memory: what the assembler makes and the linker takes.

Kinds, flags and bindings hold the ELF specification's own numbers. Symbol, string and relocation tables are not
sections here; the writer derives them.
"""

# (offset in the section, R_X86_64_* kind, index into ObjectFile.symbols, addend)
type Relocation = tuple[int, int, int, int]

# Who wrote an object's code. The trace and the checks treat the three differently.
FOREIGN, COMPILED, HAND_WRITTEN, LIBC = range(4)

# Values of Symbol.section that are not an index into ObjectFile.sections.
UNDEFINED, ABSOLUTE, COMMON = -1, -2, -3


class Section:
    __slots__ = ("align", "data", "entry_size", "flags", "group", "kind", "name", "relocations", "size")

    def __init__(self, name: str, kind: int, flags: int, align: int = 1, data: bytes = b"") -> None:
        self.name = name
        self.kind = kind  # SHT_*
        self.flags = flags  # SHF_*
        self.align = align
        self.data = data  # empty for SHT_NOBITS
        self.size = len(data)
        self.entry_size = 0
        self.group = ""  # signature of its COMDAT group
        self.relocations: list[Relocation] = []


class Symbol:
    __slots__ = ("binding", "kind", "name", "section", "size", "value", "visibility")

    def __init__(self, name: str, binding: int, kind: int, section: int, value: int = 0, size: int = 0) -> None:
        self.name = name
        self.binding = binding  # STB_*
        self.kind = kind  # STT_*
        self.section = section
        self.value = value  # the alignment, for a common symbol
        self.size = size
        self.visibility = 0  # STV_*


class ObjectFile:
    __slots__ = ("name", "origin", "sections", "symbols")

    def __init__(self, name: str, sections: list[Section], symbols: list[Symbol], origin: int = FOREIGN) -> None:
        self.name = name  # for messages only, never written
        self.sections = sections
        self.symbols = symbols  # in any order
        self.origin = origin
