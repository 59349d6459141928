"""An address space. Everything outside the processor reaches a program's memory through this class.

The list of regions is the truth, and the page tables follow it. A very large region gets its tables only where it is
touched, so that reserving terabytes costs nothing. So does one that is rationed (see physical.py), piece by piece.
"""

from bisect import bisect_left, bisect_right
lazy from collections.abc import Iterator
lazy from struct import Struct
lazy from typing import Any

from . import paging
from .paging import EXECUTE, RATION, READ, WRITE, PageTables, among
from .physical import CHUNK, CHUNK_SHIFT, PAGE, Block, Chunk, SharedBlock
lazy from .loader import Image
lazy from .processor import Machine

LOWEST_ADDRESS, END_OF_ADDRESSES = 0x10000, 0x7FFF_FFFF_F000
STACK, HEAP, SHADOW = "[stack]", "[heap]", "[shadow]"
_RATIONED = STACK, SHADOW
_SPARSE = 1 << 30
_MOST_SEARCHES_KEPT = 64


def page_up(address: int) -> int:
    return address + PAGE - 1 & -PAGE


class BadAddress(Exception):
    """The program could not make this access itself."""


class AllowanceUsedUp(BadAddress, MemoryError):
    """The address is in a rationed region, and there is no memory left for it."""


class Region:
    """Pages with one protection. Those of a shared region are at `address - shared_base` in its block."""

    __slots__ = ("end", "name", "opened", "protection", "shared", "shared_base", "start")

    def __init__(
        self, start: int, end: int, protection: int, name: str = "", shared: SharedBlock | None = None, base: int = 0
    ) -> None:
        self.start = start
        self.end = end
        self.protection = protection
        self.opened = bool(protection)  # it has been accessible, so it may hold data
        self.name = name
        self.shared = shared
        self.shared_base = base

    def part(self, start: int, end: int) -> Region:
        return self.moved(max(start, self.start), min(end, self.end), 0)

    def moved(self, start: int, end: int, distance: int) -> Region:
        """Such pages as these would be from `start` to `end`, but `distance` further on."""
        base = self.shared_base + distance if self.shared else 0
        region = Region(start + distance, end + distance, self.protection, self.name, self.shared, base)
        region.opened = self.opened
        return region

    def continues(self, before: Region) -> bool:
        alike = (self.protection, self.opened, self.name) == (before.protection, before.opened, before.name)
        return (
            alike
            and self.shared is before.shared
            and self.start == before.end
            and self.shared_base == before.shared_base
        )

    def backed_end(self) -> int:
        """Past this, the region maps no part of its file. The host would kill the emulator for touching that."""
        return min(max(self.shared_base + self.shared.backed_size(), self.start), self.end) if self.shared else self.end

    @property
    def rights(self) -> str:
        """As in `r-x`."""
        letters = ("r", READ), ("w", WRITE), ("x", EXECUTE)
        return "".join(letter if self.protection & bit else "-" for letter, bit in letters)

    @property
    def metered_size(self) -> int:
        """What counts toward the limit on memory, unless its block does."""
        counted_elsewhere = self.name in _RATIONED or (self.shared and self.shared.owner)
        return self.end - self.start if self.opened and not counted_elsewhere else 0


class Memory:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._physical = machine.physical
        self.tables = PageTables(machine.physical)
        self.regions: list[Region] = []  # ascending
        self._starts: list[int] = []
        self.images: list[Image] = []  # the program first
        self.heap_start = self.heap_end = 0
        self.mapping_ceiling = END_OF_ADDRESSES
        self.users = 1
        self._room_below: dict[tuple[int, int | None], int] = {}  # by request: there is no room above this

    # Contents. `need` is the protection that the access must have; with 0 any mapped page will do.

    def read(self, address: int, size: int, need: int = READ) -> bytes:
        return b"".join([block.view[at : at + n] for _, block, at, n in self._pieces(address, size, need)])

    def write(self, address: int, data: bytes | memoryview, need: int = WRITE) -> None:
        done = 0
        for region, block, at, size in list(self._pieces(address, len(data), need)):
            if isinstance(block, Chunk):
                if self._is_rationed(region):
                    self.ration(address + done, address + done + size)
                paging.mark_written(block, at, at + size)
            elif region.shared and not region.shared.writable:
                raise BadAddress(address + done)
            block.view[at : at + size] = data[done : done + size]
            if region.protection & EXECUTE:
                self._machine.forget_code(self, address + done, address + done + size)
            done += size

    def overwrite_unseen(self, address: int, data: bytes) -> None:
        """Change code for a moment, leaving its translations and its dirty marks alone."""
        for offset, byte in enumerate(data):
            region, block, at, _ = next(self._pieces(address + offset, 1, 0))
            if region.shared and not region.shared.writable:
                raise BadAddress(address)
            block.view[at] = byte

    def unpack(self, layout: Struct, address: int) -> tuple[Any, ...]:
        return layout.unpack(self.read(address, layout.size))

    def read_number(self, address: int, size: int = 8, signed: bool = False) -> int:
        return int.from_bytes(self.read(address, size), "little", signed=signed)

    def write_number(self, address: int, value: int, size: int = 8) -> None:
        self.write(address, (value & (1 << 8 * size) - 1).to_bytes(size, "little"))

    def read_string(self, address: int, limit: int) -> bytes:
        """The bytes before a NUL, or the first `limit` of them."""
        text = b""
        while len(text) < limit:
            part, ended, _ = self.read(address + len(text), PAGE - (address + len(text)) % PAGE).partition(b"\0")
            text += part
            if ended:
                break
        return text[:limit]

    def accessible(self, address: int, size: int, need: int) -> int:
        """How many of these bytes come before the first that may not be accessed."""
        at = address
        while at < address + size and (region := self.region_at(at)) and _permits(region, need):
            if (end := region.backed_end() if need else region.end) <= at:
                break
            at = end
        return min(at - address, size)

    def _pieces(self, address: int, size: int, need: int) -> Iterator[tuple[Region, Block, int, int]]:
        end = address + size
        while address < end:
            region = self.region_at(address)
            if region is None or not _permits(region, need):
                raise BadAddress(address)
            size = min(end, region.end, (address | CHUNK - 1) + 1) - address
            if region.shared:
                if address + size > region.backed_end():
                    raise BadAddress(address)
                yield region, region.shared, address - region.shared_base, size
            else:
                yield region, self._chunk(address >> CHUNK_SHIFT), address & CHUNK - 1, size
            address += size

    # Layout. Starts and ends are page-aligned. Growth past the limit on memory raises MemoryError.

    def region_at(self, address: int) -> Region | None:
        index = bisect_right(self._starts, address) - 1
        return self.regions[index] if index >= 0 and address < self.regions[index].end else None

    def regions_in(self, start: int, end: int) -> list[Region]:
        """Copies of the regions there, cut to the range."""
        if start >= end:
            return []
        candidates = self.regions[max(bisect_right(self._starts, start) - 1, 0) : bisect_left(self._starts, end)]
        return [region.part(start, end) for region in candidates if region.end > start]

    def image_at(self, address: int) -> Image | None:
        return next((image for image in self.images if image.start <= address < image.end), None)

    def find_room(self, size: int, ceiling: int | None = None) -> int:
        """The highest free range below the stack, as Linux chooses it."""
        request = size, ceiling
        top = self._room_below.get(request) or ceiling or self.mapping_ceiling
        for index in reversed(range(bisect_left(self._starts, top))):
            if top - self.regions[index].end >= size:
                break
            top = self._starts[index]
        if top - size < LOWEST_ADDRESS:
            raise MemoryError
        if len(self._room_below) > _MOST_SEARCHES_KEPT:
            self._room_below.clear()
        self._room_below[request] = top
        return top - size

    def _note_room(self, address: int) -> None:
        """The gap around an address has grown, so searches that passed it over may have to look again."""
        index = bisect_right(self._starts, address)
        start = self.regions[index - 1].end if index else 0
        end = self._starts[index] if index < len(self._starts) else END_OF_ADDRESSES
        for (size, ceiling), top in self._room_below.items():
            if end - start >= size:
                self._room_below[size, ceiling] = max(top, min(end, ceiling or self.mapping_ceiling))

    def map(self, region: Region) -> None:
        """Zeros, or the region's shared block, in place of whatever was there."""
        self._check_room([region], region.start, region.end)
        if region.shared:
            self._physical.count_use(region.shared, region.end - region.start)
        self.unmap(region.start, region.end)
        self._insert(region)

    def unmap(self, start: int, end: int) -> None:
        removed = self._remove(start, end)
        for region in removed:
            for chunk, _, first, last in self.tables.spans(region.start, region.end):
                paging.clear_pages(chunk, first, last)
            if region.shared:
                self._physical.count_use(region.shared, region.start - region.end)
        self.tables.return_rations(among(self.tables.rations, range(-(-start // RATION), end // RATION)))
        if removed:
            self._note_room(start)
            self._machine.flush_tlb()

    def protect(self, start: int, end: int, protection: int) -> None:
        regions = self.regions_in(start, end)
        for region in regions:
            region.protection, region.opened = protection, region.opened or bool(protection)
        self._check_room(regions, start, end)
        self._remove(start, end)
        for region in regions:
            self._insert(region)
        self._machine.flush_tlb()

    def move(self, start: int, end: int, target: int) -> None:
        size = sum(region.metered_size for region in self.regions_in(start, end))
        self._physical.mapped_bytes -= size  # the moment when both are mapped is not the program's doing
        try:
            self._copy_to(self, start, end, target - start)
        finally:
            self._physical.mapped_bytes += size
        self.unmap(start, end)

    def _copy_to(self, target: Memory, start: int, end: int, distance: int = 0) -> None:
        for region in self.regions_in(start, end):
            target.map(region.moved(region.start, region.end, distance))
            if not region.shared:
                for address, data in self.written(region):
                    target.write(address + distance, data, need=0)

    def written(self, region: Region) -> Iterator[tuple[int, memoryview]]:
        """The parts of a private region that may hold anything but zeros."""
        for chunk, base, start, end in self.tables.spans(region.start, region.end):
            for first, last in paging.written_runs(chunk, start, end):
                yield base + first, chunk.view[first:last]

    def fork(self) -> Memory:
        child = Memory(self._machine)
        child.images = list(self.images)
        child.heap_start, child.heap_end, child.mapping_ceiling = self.heap_start, self.heap_end, self.mapping_ceiling
        try:
            self._copy_to(child, 0, END_OF_ADDRESSES)
        except MemoryError:
            child.release()
            raise
        return child

    def release(self) -> None:
        self.users -= 1
        if not self.users:
            self.unmap(0, END_OF_ADDRESSES)
            self.tables.release()

    def stack_used(self) -> int:
        return sum(len(data) for region in self.regions if region.name == STACK for _, data in self.written(region))

    def fill_in(self, address: int) -> bool:
        """Mend the tables after a fault on a page that `is_absent`. False if it was no such page."""
        region = self.region_at(address)
        if region is None or not self.is_absent(address):
            return False
        if self._is_rationed(region):
            self.ration(address, address + 1)
        elif address >> CHUNK_SHIFT in self.tables.chunks:
            self._set_pages(region)
        return paging.is_present(self._chunk(address >> CHUNK_SHIFT), address % CHUNK)

    def is_absent(self, address: int) -> bool:
        """Whether the tables lack a good page: of a sparse or rationed region, or of a file that has grown."""
        chunk = self.tables.chunks.get(address >> CHUNK_SHIFT)
        return bool(self.accessible(address, 1, READ)) and not (chunk and paging.is_present(chunk, address % CHUNK))

    def ration(self, start: int, end: int) -> None:
        """Make a rationed range present."""
        new = [number for number in _rations_touched(start, end) if number not in self.tables.rations]
        if not new:
            return
        if not self._physical.can_ration(RATION * len(new)):
            raise AllowanceUsedUp(start)
        self._physical.rationed_bytes += RATION * len(new)
        self.tables.rations.update(new)
        for region in self.regions_in(new[0] * RATION, (new[-1] + 1) * RATION):
            self._set_pages(region)

    def _is_rationed(self, region: Region) -> bool:
        return region.name in _RATIONED and self._physical.allowance is not None

    def _spans(self, region: Region, start: int, end: int) -> Iterator[tuple[Chunk, int, int, int]]:
        """As `PageTables.spans`, but for the pieces of a rationed region that nothing has touched."""
        if self._is_rationed(region):
            for number in among(self.tables.rations, _rations_touched(start, end)):
                yield from self.tables.spans(max(start, number * RATION), min(end, (number + 1) * RATION))
        else:
            yield from self.tables.spans(start, end)

    def files_have_shrunk(self) -> None:
        for region in self.regions:
            if region.backed_end() < region.end:
                self._set_pages(region)
                self._machine.flush_tlb()

    def physical_address(self, address: int) -> int:
        _, block, at, _ = next(self._pieces(address, 1, 0))
        return block.physical + at

    def virtual_address(self, physical: int) -> int:
        for number, chunk in self.tables.chunks.items():
            if 0 <= physical - chunk.physical < CHUNK:
                return (number << CHUNK_SHIFT) + physical - chunk.physical
        for region in self.regions:
            if region.shared and region.start <= physical - region.shared.physical + region.shared_base < region.end:
                return physical - region.shared.physical + region.shared_base
        raise BadAddress(physical)

    def _check_room(self, regions: list[Region], start: int, end: int) -> None:
        replaced = sum(region.metered_size for region in self.regions_in(start, end))
        if not self._physical.has_room_for(sum(region.metered_size for region in regions) - replaced):
            raise MemoryError

    def _remove(self, start: int, end: int) -> list[Region]:
        """Take a range out of the list of regions. Its pages stay as they are."""
        removed = self.regions_in(start, end)
        if not removed:
            return removed
        for region in removed:
            self._physical.mapped_bytes -= region.metered_size
            if region.protection & EXECUTE:
                for _, base, first, last in self._spans(region, region.start, region.end):
                    self._machine.forget_code(self, base + first, base + last)
                if region.shared:  # some of its pages may be absent
                    self._machine.forget_exception()
        low, high = bisect_right(self._starts, removed[0].start) - 1, bisect_left(self._starts, end)
        ends = self.regions[low].part(0, start), self.regions[high - 1].part(end, END_OF_ADDRESSES)
        self._replace(low, high, [region for region in ends if region.start < region.end])
        return removed

    def _insert(self, region: Region) -> None:
        self._physical.meter(region.metered_size)
        low = high = bisect_left(self._starts, region.start)
        merged = region.part(region.start, region.end)
        if low and region.continues(self.regions[low - 1]):
            low -= 1
            merged.start = self.regions[low].start
        if high < len(self.regions) and self.regions[high].continues(region):
            merged.end = self.regions[high].end
            high += 1
        self._replace(low, high, [merged])
        self._set_pages(region)
        if region.protection and region.end - region.start < _SPARSE:
            for number in range(region.start >> CHUNK_SHIFT, (region.end - 1 >> CHUNK_SHIFT) + 1):
                self._chunk(number)

    def _replace(self, low: int, high: int, regions: list[Region]) -> None:
        self.regions[low:high] = regions
        self._starts[low:high] = [region.start for region in regions]

    def _chunk(self, number: int) -> Chunk:
        chunk = self.tables.chunks.get(number)
        if chunk is None:
            chunk = self.tables.add_chunk(number)
            for region in self.regions_in(number << CHUNK_SHIFT, number + 1 << CHUNK_SHIFT):
                self._set_pages(region)
        return chunk

    def _set_pages(self, region: Region) -> None:
        backed = region.backed_end()
        for first, last, protection in (region.start, backed, region.protection), (backed, region.end, 0):
            for chunk, base, start, end in self._spans(region, first, last) if first < last else ():
                origin = region.shared.physical + base - region.shared_base if region.shared else chunk.physical
                paging.set_pages(chunk, start, end, origin + start, protection)


def _rations_touched(start: int, end: int) -> range:
    return range(start // RATION, -(-end // RATION))


def _permits(region: Region, need: int) -> bool:
    """On x86, a page that allows anything can be read."""
    return bool(region.protection) if need == READ else region.protection & need == need
