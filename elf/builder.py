"""What objects and executables share on writing: the header, the section table and the symbol table."""

from struct import pack

from . import constants as c
from .model import ABSOLUTE, COMMON, UNDEFINED, Symbol

_RESERVED_SECTIONS = {UNDEFINED: c.SHN_UNDEF, ABSOLUTE: c.SHN_ABS, COMMON: c.SHN_COMMON}
_WORD_MASK = (1 << 64) - 1


def align_up(value: int, align: int) -> int:
    return (value + align - 1) & -align


class StringTable:
    def __init__(self) -> None:
        self.data = bytearray(1)
        self._offsets = {"": 0}

    def add(self, name: str) -> int:
        offset = self._offsets.get(name)
        if offset is None:
            offset = self._offsets[name] = len(self.data)
            self.data += name.encode("utf-8", "surrogateescape") + b"\0"
        return offset


class ElfBuilder:
    """Grows a file section by section. `image` starts with room for the file header and any program headers."""

    def __init__(self, image: bytearray) -> None:
        self.image = image
        self._names = StringTable()
        self._headers = [bytes(c.SECTION_HEADER.size)]

    def describe(
        self,
        name: str,
        kind: int,
        flags: int,
        address: int,
        offset: int,
        size: int,
        align: int = 1,
        entry_size: int = 0,
        link: int = 0,
        info: int = 0,
    ) -> int:
        """Adds the header of a section that is in the image already, and returns its index."""
        self._headers.append(
            c.SECTION_HEADER.pack(
                self._names.add(name), kind, flags, address, offset, size, link, info, align, entry_size
            )
        )
        return len(self._headers) - 1

    def append(self, data: bytes | bytearray, align: int) -> int:
        """Returns the offset at which `data` went. Only loaded bytes need their full alignment in the file."""
        self.image += bytes(-len(self.image) % min(align, 16))
        offset = len(self.image)
        self.image += data
        return offset

    def add_table(
        self, name: str, kind: int, data: bytes, align: int, entry_size: int, link: int, info: int = 0, flags: int = 0
    ) -> int:
        return self.describe(name, kind, flags, 0, self.append(data, align), len(data), align, entry_size, link, info)

    def add_symbols(self, symbols: list[Symbol], first_section: int) -> None:
        """Adds .symtab, then the tables it needs. Locals come first; a symbol's section counts from `first_section`."""
        names = StringTable()
        entries = [bytes(c.SYMBOL.size)]
        long_indices: dict[int, int] = {}
        for symbol in symbols:
            if symbol.section < 0:
                index = _RESERVED_SECTIONS[symbol.section]
            elif (index := symbol.section + first_section) >= c.SHN_LORESERVE:
                long_indices[len(entries)] = index
                index = c.SHN_XINDEX
            info = symbol.binding << 4 | symbol.kind
            value, size = symbol.value & _WORD_MASK, symbol.size & _WORD_MASK
            entries.append(c.SYMBOL.pack(names.add(symbol.name), info, symbol.visibility, index, value, size))
        first_global = 1 + sum(symbol.binding == c.STB_LOCAL for symbol in symbols)
        table = len(self._headers)
        self.add_table(".symtab", c.SHT_SYMTAB, b"".join(entries), 8, c.SYMBOL.size, table + 1, first_global)
        self.add_table(".strtab", c.SHT_STRTAB, bytes(names.data), 1, 0, 0)
        if long_indices:
            indices = pack(f"<{len(entries)}I", *(long_indices.get(number, 0) for number in range(len(entries))))
            self.add_table(".symtab_shndx", c.SHT_SYMTAB_SHNDX, indices, 4, 4, table)

    def finish(self, kind: int, entry: int = 0, segment_count: int = 0, gnu_extensions: bool = False) -> bytes:
        self._names.add(".shstrtab")
        names_index = self.add_table(".shstrtab", c.SHT_STRTAB, bytes(self._names.data), 1, 0, 0)
        count = len(self._headers)
        if count >= c.SHN_LORESERVE:
            # Numbers too big for the file header stand in the null section's.
            self._headers[0] = c.SECTION_HEADER.pack(0, 0, 0, 0, 0, count, names_index, 0, 0, 0)
            count, names_index = 0, c.SHN_XINDEX
        table = self.append(b"".join(self._headers), 8)
        identification = c.IDENTIFICATION[:7] + bytes([c.ELFOSABI_GNU]) if gnu_extensions else c.IDENTIFICATION
        segments, segment_size = (c.FILE_HEADER.size, c.PROGRAM_HEADER.size) if segment_count else (0, 0)
        placement = (entry, segments, table, 0)
        sizes = (c.FILE_HEADER.size, segment_size, segment_count, c.SECTION_HEADER.size, count, names_index)
        c.FILE_HEADER.pack_into(self.image, 0, identification, kind, c.EM_X86_64, 1, *placement, *sizes)
        return bytes(self.image)


def uses_gnu_extensions(symbols: list[Symbol]) -> bool:
    return any(symbol.kind == c.STT_GNU_IFUNC or symbol.binding == c.STB_GNU_UNIQUE for symbol in symbols)
