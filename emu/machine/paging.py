"""One address space's four-level page tables, which the emulated processor really walks.

They are what makes the emulator fast: Unicorn takes its quick path for a store only when the page is not executable,
and without tables every page is. They also give exact faults, and record which pages have been written.

The last-level entries of a chunk lie side by side, so a run of pages is changed by a few slice operations on the
entries' first bytes (present, writable, dirty) and last bytes (no-execute).
"""

import ctypes
import mmap
from array import array
lazy from collections.abc import Collection, Iterator

from .physical import CHUNK, CHUNK_SHIFT, PAGE, Chunk, Physical

READ, WRITE, EXECUTE = 1, 2, 4
RATION = 64 << 10

_PRESENT, _WRITABLE, _USER, _ACCESSED, _DIRTY = 1, 2, 4, 0x20, 0x40
_LINK = _PRESENT | _WRITABLE | _USER | _ACCESSED
_DIRTY_EARLIER = 0x10  # a bit about caching, which Unicorn ignores
_ONLY_DIRTY = bytes(_DIRTY if byte & (_DIRTY | _DIRTY_EARLIER) else 0 for byte in range(256))
_NEWLY_DIRTY = bytes(byte & _DIRTY for byte in range(256))
_AGED = bytes(byte & ~_DIRTY | _DIRTY_EARLIER if byte & _DIRTY else byte for byte in range(256))
_MADE_DIRTY = bytes(byte | _DIRTY for byte in range(256))


class PageTables:
    def __init__(self, physical: Physical) -> None:
        self._physical = physical
        self._entries = physical.tables.view.cast("Q")
        self.root = physical.new_table()
        self._tables = [self.root]
        self.chunks: dict[int, Chunk] = {}  # by virtual address >> CHUNK_SHIFT
        self.rations: set[int] = set()  # the pieces of rationed regions that are present, by address // RATION

    def add_chunk(self, number: int) -> Chunk:
        address = number << CHUNK_SHIFT
        table = self.root
        for shift in 39, 30:
            slot = table // 8 + (address >> shift & 511)
            if not self._entries[slot]:
                self._tables.append(self._physical.new_table())
                self._entries[slot] = self._tables[-1] | _LINK
            table = self._entries[slot] & -PAGE
        chunk = self.chunks[number] = self._physical.new_chunk()
        slot = table // 8 + (address >> 21 & 511)
        leaves = array("Q", range(chunk.physical + CHUNK | _LINK, chunk.physical + chunk.size, PAGE))
        self._entries[slot : slot + len(leaves)] = leaves
        return chunk

    def spans(self, start: int, end: int) -> Iterator[tuple[Chunk, int, int, int]]:
        """The parts of a range that have a chunk: (chunk, the chunk's address, start and end within it)."""
        for number in among(self.chunks, range(start >> CHUNK_SHIFT, (end - 1 >> CHUNK_SHIFT) + 1)):
            base = number << CHUNK_SHIFT
            yield self.chunks[number], base, max(start - base, 0), min(end - base, CHUNK)

    def return_rations(self, numbers: list[int]) -> None:
        self.rations.difference_update(numbers)
        self._physical.rationed_bytes -= RATION * len(numbers)

    def release(self) -> None:
        self.return_rations(list(self.rations))
        for chunk in self.chunks.values():
            self._physical.free_chunk(chunk)
        for table in self._tables:
            self._physical.free_table(table)
        self.chunks.clear()


def among(numbers: Collection[int], span: range) -> list[int]:
    """Those in the range, which may be vast."""
    return [n for n in span if n in numbers] if len(span) < len(numbers) else [n for n in numbers if n in span]


def _entry_bytes(chunk: Chunk, start: int, end: int, byte: int = 0) -> slice:
    """One byte of each entry for the pages that a range within a chunk touches."""
    table = chunk.offset + CHUNK
    return slice(table + (start >> 12) * 8 + byte, table + (end + PAGE - 1 >> 12) * 8, 8)


def set_pages(chunk: Chunk, start: int, end: int, physical: int, protection: int) -> None:
    """Point the pages at consecutive physical memory. Their dirty marks stay."""
    first_bytes = _entry_bytes(chunk, start, end)
    flags = _USER | _ACCESSED | (_PRESENT if protection else 0) | (_WRITABLE if protection & WRITE else 0)
    marks = chunk.slab[first_bytes].translate(_ONLY_DIRTY)
    chunk.slab[first_bytes.start : first_bytes.stop] = array("Q", range(physical, physical + end - start, PAGE))
    chunk.slab[first_bytes] = marks.translate(bytes((flags,)) * _DIRTY + bytes((flags | _DIRTY,)) * (256 - _DIRTY))
    if not protection & EXECUTE:
        chunk.slab[_entry_bytes(chunk, start, end, 7)] = b"\x80" * len(marks)


def is_present(chunk: Chunk, offset: int) -> bool:
    return bool(chunk.slab[_entry_bytes(chunk, offset, offset).start] & _PRESENT)


def mark_written(chunk: Chunk, start: int, end: int) -> None:
    """Record a write by the host, as the processor records its own."""
    first_bytes = _entry_bytes(chunk, start, end)
    chunk.slab[first_bytes] = chunk.slab[first_bytes].translate(_MADE_DIRTY)


def take_marks(chunk: Chunk) -> tuple[bytes, bytes]:
    """A byte for each page: whether it was ever written, and whether since the last call. Flush the TLB afterwards."""
    first_bytes = _entry_bytes(chunk, 0, CHUNK)
    marks = chunk.slab[first_bytes]
    fresh = marks.translate(_NEWLY_DIRTY)
    if _DIRTY in fresh:
        chunk.slab[first_bytes] = marks.translate(_AGED)
    return marks.translate(_ONLY_DIRTY), fresh


def written_runs(chunk: Chunk, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The runs of pages that have been written since they were mapped. All others hold zeros."""
    return marked_runs(chunk.slab[_entry_bytes(chunk, start, end)], start)


def marked_runs(marks: bytes, start: int = 0) -> Iterator[tuple[int, int]]:
    """From the first bytes of entries, or from what `take_marks` gives, for the pages from `start` on."""
    marks, last = marks.translate(_ONLY_DIRTY) + b"\0", 0
    while (first := marks.find(_DIRTY, last)) >= 0:
        last = marks.find(0, first)
        yield start + first * PAGE, start + last * PAGE


def clear_pages(chunk: Chunk, start: int, end: int) -> None:
    """Unmap the pages, and give them back to the host. They are zeroed first, as macOS may leave them as they are."""
    for first, last in written_runs(chunk, start, end):
        ctypes.memset(chunk.address + first, 0, last - first)
        first, last = first + mmap.PAGESIZE - 1 & -mmap.PAGESIZE, last & -mmap.PAGESIZE  # the host's may be larger
        if first < last:
            chunk.slab.madvise(mmap.MADV_DONTNEED, chunk.offset + first, last - first)
    entries = _entry_bytes(chunk, start, end)
    ctypes.memset(chunk.address - chunk.offset + entries.start, 0, entries.stop - entries.start)
