"""`ar` archives: the GNU form is read and written, and the BSD form (macOS's ar) is read.

An archive is a run of members, each after a 60-byte text header. Two special ones lead: "/" maps each defined symbol
to its member's offset, so that a linker opens only what it needs, and "//" holds names too long for a header.
"""

from collections.abc import Iterator
from struct import pack, unpack_from

from tcc_py.diagnostics import BuildError, Location

from . import constants as c
from .file import ElfFile, corrupt, decode_name, encode_name, foreign_format
from .model import UNDEFINED, ObjectFile
from .reader import read_object

# (file name, contents)
type Member = tuple[str, bytes]

_HEADER_SIZE = 60
_INDEX_WORDS = {b"/": (4, "I"), b"/SYM64/": (8, "Q")}
_LONG_NAMES = b"//"


def is_archive(data: bytes) -> bool:
    return data.startswith((c.ARCHIVE_MAGIC, b"!<thin>\n"))


def read_input(data: bytes, name: str) -> ObjectFile | Archive:
    """A file that was given to the linker."""
    return Archive(data, name) if is_archive(data) else read_object(data, name)


class Archive:
    """Members are named by their offsets, and are decoded only on request."""

    def __init__(self, data: bytes, name: str) -> None:
        if not is_archive(data):
            raise BuildError.at(Location(name), f"this is {foreign_format(data) or 'an ELF file'}, not an archive")
        if not data.startswith(c.ARCHIVE_MAGIC):
            raise BuildError.at(
                Location(name), "thin archives are not supported", "make it again without ar's T option"
            )
        self.data = data
        self.name = name
        self._index: tuple[bytes, bytes] | None = None
        self._long_names = b""
        self._first = len(c.ARCHIVE_MAGIC)
        while self._first < len(data):
            field, body, following = self._entry(self._first)
            if field in _INDEX_WORDS:
                self._index = field, body
            elif field == _LONG_NAMES:
                self._long_names = body
            elif not field.startswith(b"__.SYMDEF"):
                break
            self._first = following

    def _entry(self, offset: int) -> tuple[bytes, bytes, int]:
        """The name field and body of the member at `offset`, and the offset of the next."""
        start = offset + _HEADER_SIZE
        header = self.data[offset:start]
        field, size = header[:16].rstrip(), header[48:58].strip()
        if header[58:] != b"`\n" or not size.isdigit():
            raise corrupt(self.name, f"there is no member header at offset {offset}")
        end = start + int(size)
        if end > len(self.data):
            raise corrupt(self.name, "a member runs past the end of the archive")
        if field.startswith(b"#1/") and field[3:].isdigit():  # BSD: the name leads the body
            length = int(field[3:])
            field, start = self.data[start : start + length].rstrip(b"\0"), start + length
        return field, self.data[start:end], end + end % 2

    def offsets(self) -> Iterator[int]:
        offset = self._first
        while offset < len(self.data):
            yield offset
            offset = self._entry(offset)[2]

    def member(self, offset: int) -> Member:
        field, body, _ = self._entry(offset)
        if field.startswith(b"/") and field[1:].isdigit():
            start = int(field[1:])
            field = self._long_names[start : self._long_names.find(b"\n", start)]
        return decode_name(field.removesuffix(b"/")), body

    def members(self) -> list[Member]:
        return [self.member(offset) for offset in self.offsets()]

    def load(self, offset: int) -> ObjectFile:
        name, body = self.member(offset)
        return read_object(body, f"{self.name}({name})")

    def objects(self) -> list[ObjectFile]:
        """Every member, as --whole-archive wants them."""
        return [self.load(offset) for offset in self.offsets()]

    def index(self) -> dict[str, int]:
        """For each symbol, the offset of the first member that defines it."""
        if self._index is None:
            return self._scan()
        field, body = self._index
        width, code = _INDEX_WORDS[field]
        count = int.from_bytes(body[:width], "big")
        names = decode_name(body[width * (count + 1) :]).split("\0")[:count]
        if len(names) < count or len(body) < width * (count + 1):
            raise corrupt(self.name, "the symbol index is cut short")
        offsets = unpack_from(f">{count}{code}", body, width)
        return dict(zip(reversed(names), reversed(offsets), strict=True))

    def _scan(self) -> dict[str, int]:
        index: dict[str, int] = {}
        for offset in self.offsets():
            name, body = self.member(offset)
            for symbol in _defined_symbols(body, f"{self.name}({name})"):
                index.setdefault(symbol, offset)
        return index


def _defined_symbols(data: bytes, name: str) -> list[str]:
    if foreign_format(data) in ("a text file", "an empty file", "a file of an unknown format"):
        return []  # an archive may hold any file; only objects for another system are a mistake
    file = ElfFile(data, name)
    headers, _ = file.read_section_table()
    symbols = file.read_symbols(headers, {index: index for index in range(1, len(headers))})
    return [symbol.name for symbol in symbols if symbol.binding != c.STB_LOCAL and symbol.section != UNDEFINED]


def write_archive(members: list[Member]) -> bytes:
    """An indexed archive of (file name, contents) pairs, with no dates or owners in it."""
    long_names = bytearray()
    entries = []
    for name, body in members:
        field = encode_name(name) + b"/"
        if len(field) > 16 or "/" in name:
            start = len(long_names)
            long_names += field + b"\n"
            field = b"/%d" % start
        entries.append(_encode_entry(field, body))
    names_entry = _encode_entry(_LONG_NAMES, bytes(long_names)) if long_names else b""

    defined = [_defined_symbols(body, name) for name, body in members]
    names = b"".join(encode_name(symbol) + b"\0" for symbols in defined for symbol in symbols)
    names += bytes(len(names) % 2)
    count = sum(map(len, defined))
    offset = len(c.ARCHIVE_MAGIC) + _HEADER_SIZE + 4 * (1 + count) + len(names) + len(names_entry)
    offsets = []
    for symbols, entry in zip(defined, entries, strict=True):
        offsets += [offset] * len(symbols)
        offset += len(entry)
    index_entry = _encode_entry(b"/", pack(f">{1 + count}I", count, *offsets) + names) if members else b""
    return b"".join([c.ARCHIVE_MAGIC, index_entry, names_entry, *entries])


def _encode_entry(field: bytes, body: bytes) -> bytes:
    header = b"%-16b%-12d%-6d%-6d%-8o%-10d`\n" % (field, 0, 0, 0, 0o644, len(body))
    return header + body + b"\n" * (len(body) % 2)
