"""The `.note.tcc-py` section, which says who wrote the code (see the origins in `model`).

It holds one ELF note owned by "tcc-py", whose description starts with a 32-bit format version. In an object the
origin follows, in 32 bits. In an executable (start, end, origin) triples follow, in 64 bits each.
"""

from struct import Struct

from .model import FOREIGN, LIBC

SECTION_NAME = ".note.tcc-py"

# (first address, address past the last, origin)
type OriginRange = tuple[int, int, int]

_OWNER = b"tcc-py\0"
_VERSION = 1
# Types 1, 2 and 4 mean something to readelf whoever owns the note.
_OBJECT_ORIGIN, _ORIGIN_RANGES = 0x54430001, 0x54430002
_HEADER = Struct("<III8sI")  # n_namesz, n_descsz, n_type, owner, version
_RANGE = Struct("<QQQ")


def encode_origin(origin: int) -> bytes:
    return _encode(_OBJECT_ORIGIN, origin.to_bytes(4, "little"))


def decode_origin(note: bytes) -> int:
    origin = int.from_bytes(_decode(_OBJECT_ORIGIN, note), "little")
    return origin if origin <= LIBC else FOREIGN


def encode_ranges(ranges: list[OriginRange]) -> bytes:
    return _encode(_ORIGIN_RANGES, b"".join(_RANGE.pack(*entry) for entry in ranges))


def decode_ranges(note: bytes) -> list[OriginRange]:
    body = _decode(_ORIGIN_RANGES, note)
    return [] if len(body) % _RANGE.size else list(_RANGE.iter_unpack(body))


def _encode(kind: int, body: bytes) -> bytes:
    return _HEADER.pack(len(_OWNER), 4 + len(body), kind, _OWNER, _VERSION) + body


def _decode(kind: int, note: bytes) -> bytes:
    """Nothing, for a note of another kind or version, or for the many notes that another linker has joined."""
    body = note[_HEADER.size :]
    return body if note == _encode(kind, body) else b""
