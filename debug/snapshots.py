"""Snapshots of a whole emulated system, in bounded memory.

A snapshot has three parts. The registers are a tuple. The kernel is plain Python data, so each of its objects gets a
shallow copy, and restoring puts the old contents back into the same objects. Memory is the large part: a snapshot
keeps only the pages written since the one before it, which the page tables' dirty marks name.

When there are too many, the one that would be missed least goes, and hands its pages on to the next. So snapshots
stay close together around the present and thin out with distance, and any step since the first can still be reached.
"""

from bisect import bisect_right
from collections import deque
from operator import attrgetter
from typing import Any

from tcc_py.emu import Observer, Settings
from tcc_py.emu.linux.dispatch import Definition
from tcc_py.emu.linux.host_events import HostEvents
from tcc_py.emu.linux.kernel import Kernel
from tcc_py.emu.machine.loader import Image
from tcc_py.emu.machine.memory import END_OF_ADDRESSES, Memory, Region
from tcc_py.emu.machine.paging import PageTables, marked_runs, take_marks
from tcc_py.emu.machine.physical import CHUNK, CHUNK_SHIFT, PAGE, Block, Physical, SharedBlock
from tcc_py.emu.machine.processor import Machine
from tcc_py.emu.machine.registers import RegisterGroup

_MOST_SNAPSHOTS = 256
_FEWEST_SNAPSHOTS = 3  # the first, the present and the last
_NOT_STATE = (Machine, Physical, RegisterGroup, Settings, HostEvents, Observer, Definition, Image, Block)
_LAYOUT = ("tables", "regions", "_starts")  # of a Memory: restored by mapping, so that the page tables follow
_ATOMS = frozenset((int, str, bytes, bool, float, type(None)))
_NOTHING_WRITTEN = bytes(CHUNK // PAGE)

type Pages = dict[int, bytes]  # by address
_step_of = attrgetter("step")
_shape_of = attrgetter("start", "end", "protection", "opened", "name", "shared", "shared_base")


class Snapshot:
    def __init__(self, kernel: Kernel, journal_position: int) -> None:
        self.step = kernel.machine.instructions
        self.journal_position = journal_position
        self.registers = kernel.machine.save()
        self.objects = _copy_objects(kernel)
        self.regions = {memory: memory.regions_in(0, END_OF_ADDRESSES) for memory in _memories(kernel)}
        self.written: dict[tuple[Memory, int], bytes] = {}  # a mark for each page of each chunk; the rest are zeros
        self.changes: dict[Memory, Pages] = {}
        self.shared: dict[SharedBlock, tuple[int, bytes]] = {}  # how much of each is mapped, and all its contents
        self.size = 0

    def measure(self) -> None:
        pages = sum(map(len, self.changes.values())) * PAGE
        shared = sum(block.size for block in self.shared)
        self.size = pages + shared + sum(map(len, self.written.values())) + 200 * len(self.objects)


class History:
    def __init__(self, kernel: Kernel, limit: int) -> None:
        self._kernel = kernel
        self._limit = limit  # bytes, besides two copies of the program's memory
        self.snapshots: list[Snapshot] = []  # by step
        self._pinned: set[SharedBlock] = set()
        self._base: Snapshot | None = None  # memory is this plus the pages that are marked as fresh

    @property
    def size(self) -> int:
        return sum(snapshot.size for snapshot in self.snapshots)

    def before(self, step: int) -> Snapshot | None:
        """The last one at or before a step."""
        index = bisect_right(self.snapshots, step, key=_step_of)
        return self.snapshots[index - 1] if index else None

    def take(self, journal_position: int) -> Snapshot:
        snapshot = Snapshot(self._kernel, journal_position)
        for memory in snapshot.regions:
            pages = snapshot.changes[memory] = {}
            for number, chunk in memory.tables.chunks.items():
                written, fresh = take_marks(chunk)
                snapshot.written[memory, number] = written
                for start, end in marked_runs(fresh if self._base else written):
                    for at in range(start, end, PAGE):
                        pages[(number << CHUNK_SHIFT) + at] = chunk.view[at : at + PAGE].tobytes()
        for block in _shared_blocks(self._kernel):
            block.pinned = True
            self._pinned.add(block)
            snapshot.shared[block] = block.mapped_bytes, bytes(block.view)
        self._kernel.machine.flush_tlb()
        snapshot.measure()
        self.snapshots.insert(bisect_right(self.snapshots, snapshot.step, key=_step_of), snapshot)
        self._base = snapshot
        self._thin(snapshot)
        for block in self._pinned.difference(*(each.shared for each in self.snapshots)):
            self._pinned.remove(block)
            block.pinned = False
            self._kernel.machine.physical.count_use(block, 0)
        return snapshot

    def restore(self, target: Snapshot) -> None:
        kernel, machine = self._kernel, self._kernel.machine
        assert self._base
        index = self.snapshots.index(target)
        low, high = sorted((index, self.snapshots.index(self._base)))
        live = _memories(kernel)
        for memory in live - target.regions.keys():
            memory.users = 1
            memory.release()
        limit, machine.physical.limit = machine.physical.limit, None
        machine.memory = None
        for memory, regions in target.regions.items():
            if memory not in live:
                memory.tables = PageTables(machine.physical)
            _restore_layout(memory, regions)
            stale = {*between.changes.get(memory, ()) for between in self.snapshots[low + 1 : high + 1]}
            self._restore_pages(memory, index, stale)
        machine.physical.limit = limit
        for block in self._pinned:
            mapped_bytes, data = target.shared.get(block, (0, b""))
            machine.physical.count_use(block, mapped_bytes - block.mapped_bytes)
            block.view[: len(data)] = data
        _restore_objects(target.objects)
        machine.use(kernel.current.memory)
        machine.flush_tlb()
        machine.forget_exception()
        machine.restore(target.registers)
        machine.instructions = target.step
        self._base = target

    def _restore_pages(self, memory: Memory, index: int, stale: set[int]) -> None:
        target = self.snapshots[index]
        wanted: set[int] = set()
        for number in {*memory.tables.chunks, *(number for owner, number in target.written if owner is memory)}:
            base, chunk = number << CHUNK_SHIFT, memory.tables.chunks.get(number)
            written, fresh = take_marks(chunk) if chunk else (_NOTHING_WRITTEN, _NOTHING_WRITTEN)
            then = target.written.get((memory, number), _NOTHING_WRITTEN)
            for start, end in marked_runs(_differences(written, then)):
                for region in memory.regions_in(base + start, base + end):
                    memory.map(region)  # zeros
                wanted.update(range(base + start, base + end, PAGE))
            for start, end in marked_runs(fresh):
                wanted.update(range(base + start, base + end, PAGE))
        marks = target.written
        wanted = {at for at in wanted | stale if marks.get((memory, at // CHUNK), _NOTHING_WRITTEN)[at % CHUNK // PAGE]}
        for snapshot in reversed(self.snapshots[: index + 1]):
            if not wanted:
                break
            pages = snapshot.changes.get(memory, {})
            for address in wanted & pages.keys():
                wanted.remove(address)
                if (found := memory.region_at(address)) and not found.shared:
                    memory.write(address, pages[address], need=0)
        for chunk in memory.tables.chunks.values():
            take_marks(chunk)

    def _thin(self, present: Snapshot) -> None:
        snapshots = self.snapshots
        in_use = sum(len(marks) - marks.count(0) for marks in present.written.values()) * PAGE
        room = self._limit + 2 * (in_use + sum(block.size for block in present.shared))

        def loss(index: int) -> float:
            gap = snapshots[index + 1].step - snapshots[index - 1].step
            return gap / (abs(present.step - snapshots[index].step) + 1e-9)

        while len(snapshots) > _MOST_SNAPSHOTS or (self.size > room and len(snapshots) > _FEWEST_SNAPSHOTS):
            self._drop(min(range(1, len(snapshots) - 1), key=loss))

    def drop_oldest(self) -> bool:
        if len(self.snapshots) <= 2 or self.snapshots[0] is self._base:
            return False
        self._drop(0)
        return True

    def _drop(self, index: int) -> None:
        dropped = self.snapshots.pop(index)
        heir = self.snapshots[index]
        for memory, pages in dropped.changes.items():
            if any(memory in later.regions for later in self.snapshots[index:]):
                pages.update(heir.changes.get(memory, {}))
                heir.changes[memory] = pages
        heir.measure()

    def drop_after(self, step: int) -> None:
        del self.snapshots[bisect_right(self.snapshots, step, key=_step_of) :]

    def clear(self) -> None:
        self.snapshots.clear()
        self._base = None


def maps_shared_file(kernel: Kernel) -> bool:
    """Such memory is the file itself, which going back must not change."""
    return any(block.owner is None for block in _shared_blocks(kernel))


def _shared_blocks(kernel: Kernel) -> set[SharedBlock]:
    mapped = {region.shared for memory in _memories(kernel) for region in memory.regions if region.shared}
    segments = (getattr(resource, "block", None) for resource in kernel.resources)  # System V's
    return mapped | {block for block in segments if block and block.mapped_bytes}


def _memories(kernel: Kernel) -> set[Memory]:
    return {process.memory for process in kernel.processes.values() if process.threads}


def _differences(marks: bytes, others: bytes) -> bytes:
    return b"" if marks == others else (int.from_bytes(marks) ^ int.from_bytes(others)).to_bytes(len(marks))


def _restore_layout(memory: Memory, regions: list[Region]) -> None:
    """Change only what differs, so that a large heap that has merely grown keeps its contents."""
    if list(map(_shape_of, memory.regions)) == list(map(_shape_of, regions)):
        return
    end = 0
    for region in regions:
        memory.unmap(end, region.start)
        end = region.start
        for present in memory.regions_in(region.start, region.end):
            if _shape_of(present)[3:] == _shape_of(region)[3:]:
                if end < present.start:
                    memory.map(region.part(end, present.start))
                if present.protection != region.protection:
                    memory.protect(present.start, present.end, region.protection)
                end = present.end
        if end < region.end:
            memory.map(region.part(end, region.end))
        end = region.end
    memory.unmap(end, END_OF_ADDRESSES)


def _copy_objects(kernel: Kernel) -> list[tuple[Any, Any]]:
    """Each changeable thing that the kernel can reach, with what it holds now."""
    copies: list[tuple[Any, Any]] = []
    seen: set[int] = set()
    pending: list[Any] = [kernel]
    while pending:
        item = pending.pop()
        kind = type(item)
        if kind in _ATOMS or id(item) in seen:
            continue
        seen.add(id(item))
        if kind is tuple:
            pending += item
        elif kind in (list, set, deque, dict, bytearray):
            copies.append((item, item.copy()))
            pending += item.values() if kind is dict else () if kind is bytearray else item
        elif kind.__module__.startswith("tcc_py.emu.") and not isinstance(item, _NOT_STATE):
            fields = {name: value for name, value in vars(item).items() if kind is not Memory or name not in _LAYOUT}
            copies.append((item, fields))
            pending += fields.values()
    return copies


def _restore_objects(copies: list[tuple[Any, Any]]) -> None:
    for item, contents in copies:
        if isinstance(item, Memory):
            vars(item).update(contents)
            continue
        container = item if type(item) is type(contents) else vars(item)
        container.clear()
        (container.update if isinstance(container, dict | set) else container.extend)(contents)
