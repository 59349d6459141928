"""What has been assembled so far: sections being filled, and what is known of each symbol.

Not every size is known when a line is read: a branch may prove short or long, and padding depends on all before it.
Such a *stretch* is written as a placeholder of at least one byte. So until layout.py has run, an offset into a
fragment's bytes still tells exactly which stretches come before it, and that is all a label has to record.
"""

from tcc_py.elf.constants import SHF_ALLOC, SHF_EXECINSTR, SHT_PROGBITS

from .errors import AsmError, LimitError, TooWideError
lazy from .expressions import Value
lazy from .frames import Frame
lazy from .lines import Row

# offset, R_X86_64_* kind, value, addend, place
type Fixup = tuple[int, int, Value, int, int]
# offset, kind, value, bytes, limit, place
type Stretch = tuple[int, int, Value, bytes, int, int]
# section name, what tells apart sections of one name, subsection
type FragmentKey = tuple[str, str, int]

# Kinds of stretch, with the meaning of their value and bytes.
BRANCH = 0  # the target; the long form's opcode. The placeholder is the short form.
ALIGN = 1  # the boundary; the fill pattern, or none for the section's usual one. No more than `limit` bytes.
SPACE = 2  # how many; the pattern to repeat
ORG = 3  # the offset to reach; the fill byte
ULEB, SLEB = 4, 5  # the number

MAX_SECTION_BYTES = 1 << 29  # in all sections together, those without contents aside
HIDDEN = ".L\0"  # starts the names that the assembler makes up; no source can spell it


class Fragment:
    """A section, or one subsection of it."""

    def __init__(self, name: str, kind: int, flags: int, place: int = 0) -> None:
        self.name = name
        self.kind = kind
        self.flags = flags
        self.place = place  # where it was first opened
        self.entry_size = 0
        self.group = ""
        self.align = 1
        self.data = bytearray()
        self.size = 0  # known after layout; a section such as .bss then has no data
        self.laid_out = False
        self.labels: dict[str, int] = {}
        self.stretches: list[Stretch] = []
        self.fixups: list[Fixup] = []
        self.rows: list[tuple[int, bool, Row]] = []  # offset, is_stmt, source position
        self.line_program = b""  # the rows, encoded after layout
        self.last_file = 0  # the highest file number in them
        self.frames: list[Frame] = []

    def absorb(self, other: Fragment) -> None:
        """Appends another part of the same section. Neither has been laid out."""
        base = len(self.data)
        self.data += other.data
        self.align = max(self.align, other.align)
        self.labels.update({name: base + offset for name, offset in other.labels.items()})
        self.stretches += [(base + at, a, b, c, d, e) for at, a, b, c, d, e in other.stretches]
        self.fixups += [(base + at, a, b, c, d) for at, a, b, c, d in other.fixups]
        self.rows += [(base + at, is_stmt, row) for at, is_stmt, row in other.rows]
        for frame in other.frames:
            frame.move(base)
        self.frames += other.frames


class Unit:
    def __init__(self, salt: int = 0) -> None:
        self.salt = salt  # keeps the hidden names of separately assembled pieces apart
        self.current = Fragment(".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR)
        self.fragments: dict[FragmentKey, Fragment] = {(".text", "", 0): self.current}
        self.homes: dict[str, Fragment] = {}  # of each label
        self.equates: dict[str, tuple[Value, int]] = {}  # .set, with its place
        self.last_values: dict[str, Value] = {}  # of those that were assigned a number, or more than once
        self.sizes: dict[str, tuple[Value, int]] = {}
        self.bindings: dict[str, int] = {}
        self.kinds: dict[str, int] = {}
        self.visibilities: dict[str, int] = {}
        self.commons: dict[str, tuple[int, int]] = {}  # size, alignment
        self.weak_references: list[str] = []  # weak unless declared otherwise
        self.source_names: list[str] = []  # .file "name"
        self.files: dict[int, tuple[str, str]] = {}  # .file 1 "directory" "name"
        self.frames: list[Frame] = []  # of all fragments, in the order written
        self.has_own_lines = False  # whether the rows are lines of assembly, and not from .loc
        self.filled = 0  # bytes that were asked for by number, not written out

    def hidden_name(self, tag: object) -> str:
        return f"{HIDDEN}{self.salt} {tag}"

    def label_here(self) -> str:
        name = self.hidden_name(len(self.homes))
        self.homes[name] = self.current
        self.current.labels[name] = len(self.current.data)
        return name

    def start_of(self, fragment: Fragment) -> str:
        """A label for offset 0 of a whole section."""
        name = self.hidden_name(f"start {id(fragment)}")
        self.homes[name] = fragment
        fragment.labels[name] = 0
        return name

    def distance(self, start: str, end: str) -> int | None:
        """The bytes between two labels, if nothing between them can still change in size."""
        fragment = self.homes.get(start)
        if fragment is None or end not in fragment.labels:
            return None
        first, last = fragment.labels[start], fragment.labels[end]
        if fragment.stretches and fragment.stretches[-1][0] >= min(first, last):
            return None
        return last - first

    def reserve(self, count: int, place: int | None = None) -> None:
        self.filled += count
        if self.filled > MAX_SECTION_BYTES:
            note = "zeros cost nothing in .bss"
            raise LimitError(f"sections would hold more than {MAX_SECTION_BYTES >> 20} MiB", "", note, place=place)

    def generated_section(self, name: str, kind: int = SHT_PROGBITS, flags: int = 0) -> Fragment:
        """A section that the assembler itself adds to, once everything else is laid out."""
        fragment = self.fragments.setdefault((name, "", 0), Fragment(name, kind, flags))
        fragment.laid_out = True
        return fragment

    def append(self, fragment: Fragment, other: Fragment) -> None:
        if fragment.laid_out or other.laid_out:
            raise AsmError(f"section {fragment.name} is already complete")
        fragment.absorb(other)
        self.homes.update(dict.fromkeys(other.labels, fragment))

    def merge_subsections(self) -> None:
        parts: dict[FragmentKey, list[FragmentKey]] = {}
        for key in self.fragments:
            parts.setdefault((key[0], key[1], 0), []).append(key)
        merged = {}
        for section, keys in parts.items():
            keys.sort()
            merged[section] = self.fragments[keys[0]]
            for key in keys[1:]:
                self.append(merged[section], self.fragments[key])
        self.fragments = merged


def uleb128(value: int) -> bytes:
    if 0 <= value < 0x80:
        return value.to_bytes()
    if 0 < value < 0x4000:
        return (value << 1 & 0x7F00 | value & 0x7F | 0x80).to_bytes(2, "little")
    encoded = bytearray()
    value &= (1 << 64) - 1
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def sleb128(value: int) -> bytes:
    encoded = bytearray()
    while not -0x40 <= value < 0x40:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value & 0x7F)
    return bytes(encoded)


def little_endian(value: int, width: int, culprit: str = "", *, signed: bool = False) -> bytes:
    """Refuses a value that does not fit. Unless `signed`, both -1 and 255 fit in a byte."""
    half = 1 << 8 * width - 1
    if not -half <= value < (half if signed else 2 * half):
        raise TooWideError(value, width, culprit, signed=signed)
    return value.to_bytes(width, "little", signed=value < 0)
