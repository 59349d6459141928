"""What objects and executables share on reading: the header, the section table and the symbol table."""

from functools import cached_property
from struct import unpack_from
lazy import zlib

from tcc_py.diagnostics import BuildError, Location

from . import constants as c
from .model import ABSOLUTE, COMMON, UNDEFINED, Relocation, Symbol

# The fields of constants.SECTION_HEADER.
type RawSection = tuple[int, int, int, int, int, int, int, int, int, int]

MAX_SECTION_SIZE = 1 << 31  # of contents: all that 32-bit displacements reach

_MACH_O_MAGICS = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\xfe\xed\xfa\xcf")
_MACHINES = {3: "32-bit x86", 8: "MIPS", 20: "PowerPC", 21: "PowerPC", 40: "32-bit ARM", 183: "arm64", 243: "RISC-V"}
_RESERVED_SECTIONS = {c.SHN_ABS: ABSOLUTE, c.SHN_COMMON: COMMON, c.SHN_X86_64_LCOMMON: COMMON}


def foreign_format(data: bytes) -> str:
    """What `data` is, as a noun phrase, if it is anything but x86-64 ELF; otherwise the empty string."""
    if data.startswith(c.ELF_MAGIC):
        if len(data) < c.FILE_HEADER.size and data[4:5] != b"\x01":
            return "a truncated ELF file"
        machine = int.from_bytes(data[18:20], "big" if data[5:6] == b"\x02" else "little")
        if machine != c.EM_X86_64:
            return f"an ELF file for {_MACHINES.get(machine, f'machine {machine}')}"
        return "" if data[4:6] == b"\x02\x01" else "a 32-bit or big-endian ELF file"
    if data.startswith(_MACH_O_MAGICS):
        return "a Mach-O file, for macOS"
    if data.startswith((b"MZ", b"\x64\x86")):
        return "a PE or COFF file, for Windows"
    if data.startswith((b"BC\xc0\xde", b"\xde\xc0\x17\x0b")):
        return "LLVM bitcode (compiled with -flto)"
    if data.startswith((c.ARCHIVE_MAGIC, b"!<thin>\n")):
        return "an archive"
    if not data:
        return "an empty file"
    return "a file of an unknown format" if b"\0" in data[:512] else "a text file"


def corrupt(name: str, reason: str) -> BuildError:
    return BuildError.at(Location(name), f"the file is truncated or corrupt: {reason}")


def decode_name(name: bytes) -> str:
    return name.decode("utf-8", "surrogateescape")


def encode_name(name: str) -> bytes:
    return name.encode("utf-8", "surrogateescape")


def string_at(table: bytes, offset: int) -> str:
    """The NUL-terminated string at `offset`. Raises ValueError if there is none."""
    return table[offset : table.index(0, offset)].decode("utf-8", "surrogateescape")


class SectionHeader:
    __slots__ = ("address", "align", "flags", "kind", "name", "offset", "raw", "size")

    def __init__(self, name: str, raw: RawSection) -> None:
        self.name = name
        self.raw = raw
        _, self.kind, self.flags, self.address, self.offset, self.size, _, _, self.align, _ = raw


class ElfFile:
    """An x86-64 ELF file of any type. Every method raises BuildError for a file that makes no sense."""

    def __init__(self, data: bytes, name: str) -> None:
        if what := foreign_format(data):
            raise BuildError.at(Location(name), f"this is {what}, where an x86-64 ELF file is needed")
        self.data = data
        self.name = name
        header = c.FILE_HEADER.unpack_from(data)
        self.kind: int = header[1]  # ET_*
        self.entry: int = header[4]
        self.program_header_offset: int = header[5]
        self.program_header_count: int = header[10]
        self._section_table: tuple[int, int, int] = header[6], header[12], header[13]

    @cached_property
    def sections(self) -> list[SectionHeader]:
        """By their numbers in the file, so the first is the null section."""
        headers, names = self.read_section_table()
        return list(map(SectionHeader, names, headers, strict=True))

    def section_data(self, name: str) -> bytes:
        """Empty if there is no such section."""
        return next((self.contents(section.raw) for section in self.sections if section.name == name), b"")

    @cached_property
    def symbols(self) -> list[Symbol]:
        return self.symbol_table(c.SHT_SYMTAB)

    def symbol_table(self, kind: int) -> list[Symbol]:
        """Without the null symbol. A symbol's section is an index into `sections`."""
        numbering = {index: index for index in range(1, len(self.sections))}
        return self.read_symbols([section.raw for section in self.sections], numbering, kind)[1:]

    def relocations(self, table: SectionHeader) -> list[Relocation]:
        data = self.contents(table.raw)
        return list(c.RELOCATION.iter_unpack(data[: len(data) - len(data) % c.RELOCATION.size]))

    def span(self, offset: int, size: int, what: str) -> bytes:
        if size and offset + size > len(self.data):
            raise corrupt(self.name, f"{what} runs past the end of the file")
        return self.data[offset : offset + size]

    def read_section_table(self) -> tuple[list[RawSection], list[str]]:
        """Every section header, the null one included, and their names."""
        offset, count, names_index = self._section_table
        if not offset:
            return [], []
        if count == 0 or names_index == c.SHN_XINDEX:
            # Numbers too big for the file header stand in the null section's.
            first = c.SECTION_HEADER.unpack(self.span(offset, c.SECTION_HEADER.size, "the section table"))
            count = count or first[5]
            names_index = first[6] if names_index == c.SHN_XINDEX else names_index
        table = self.span(offset, count * c.SECTION_HEADER.size, "the section table")
        headers: list[RawSection] = list(c.SECTION_HEADER.iter_unpack(table))
        try:
            names = self.contents(headers[names_index])
            return headers, [string_at(names, header[0]) for header in headers]
        except IndexError, ValueError:
            raise corrupt(self.name, "a section has no name") from None

    def contents(self, header: RawSection) -> bytes:
        """A section's bytes, decompressed."""
        if header[1] == c.SHT_NOBITS:
            return b""
        data = self.span(header[4], header[5], "a section")
        return self._decompress(data) if header[2] & c.SHF_COMPRESSED else data

    def _decompress(self, data: bytes) -> bytes:
        if len(data) < c.COMPRESSION_HEADER.size:
            raise corrupt(self.name, "a compressed section has no header")
        method, _, size, _ = c.COMPRESSION_HEADER.unpack_from(data)
        if method != c.ELFCOMPRESS_ZLIB:
            message = "a section is compressed with something other than zlib"
            raise BuildError.at(Location(self.name), message, "compile it with -gz=zlib or -gz=none")
        try:
            plain = zlib.decompressobj().decompress(data[c.COMPRESSION_HEADER.size :], min(size + 1, MAX_SECTION_SIZE))
        except zlib.error as error:
            raise corrupt(self.name, f"a section does not decompress ({error})") from None
        if len(plain) != size:
            raise corrupt(self.name, "a compressed section has the wrong size")
        return plain

    def read_symbols(
        self, headers: list[RawSection], numbering: dict[int, int], kind: int = c.SHT_SYMTAB
    ) -> list[Symbol]:
        """The symbol table, null symbol included. `numbering` turns the file's section indices into the caller's."""
        kinds = [header[1] for header in headers]
        if kind not in kinds:
            return []
        header = headers[kinds.index(kind)]
        table = self.contents(header)
        if len(table) % c.SYMBOL.size:
            raise corrupt(self.name, "the symbol table ends inside a symbol")
        long_indices = b""
        if c.SHT_SYMTAB_SHNDX in kinds:
            long_indices = self.contents(headers[kinds.index(c.SHT_SYMTAB_SHNDX)]).ljust(len(table) // 6, b"\0")
        plain_indices = min(len(headers), c.SHN_LORESERVE)
        symbols: list[Symbol] = []
        try:
            names = self.contents(headers[header[6]])
            for name, info, other, index, value, size in c.SYMBOL.iter_unpack(table):
                if index < plain_indices:
                    section = numbering.get(index, UNDEFINED)
                elif index == c.SHN_XINDEX and long_indices:
                    section = numbering[unpack_from("<I", long_indices, 4 * len(symbols))[0]]
                else:
                    section = _RESERVED_SECTIONS[index]
                symbol = Symbol(string_at(names, name) if name else "", info >> 4, info & 15, section, value, size)
                symbol.visibility = other & 3
                symbols.append(symbol)
        except LookupError, ValueError:
            raise corrupt(self.name, f"symbol {len(symbols)} has no name or no section") from None
        return symbols
