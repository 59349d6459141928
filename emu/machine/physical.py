"""The machine's physical memory: a few large blocks of host memory, which every address space draws on.

Unicorn slows down as its list of regions grows, and changing one is dear. So it is told only of whole blocks, all
readable, writable and executable, and the page tables decide what a program may touch.

The limit on memory is kept here, in two accounts. What programs map is *metered* when they map it, so they can be
refused. Stacks and the shadow of --check are mapped far larger than they are used, so they are *rationed* instead: a
piece of them counts against an allowance when it is first touched.
"""

import ctypes
import mmap
lazy from collections.abc import Callable

from . import unicorn
from .unicorn import library

PAGE = 4096
CHUNK_SHIFT = 26
CHUNK = 1 << CHUNK_SHIFT
_CHUNK_WITH_TABLES = CHUNK + CHUNK // PAGE * 8
_MOST_BLOCKS = 4000  # Unicorn aborts at 4,096
_MOST_CHUNKS_AT_ONCE = 16
_PHYSICAL_END = 1 << 40  # all that the processor's page tables can name


class Block:
    """Host memory at `address`, which the processor sees at `physical`."""

    def __init__(self, data: mmap.mmap | None, address: int = 0, size: int = 0) -> None:
        self.owner = data
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(data)) if data else address
        self.size = len(data) if data else size
        self.view = memoryview((ctypes.c_char * self.size).from_address(self.address)).cast("B")
        self.physical = 0


class Chunk(Block):
    """The private memory behind one aligned CHUNK of an address space, followed by its last-level page tables.

    It lies at `offset` in `slab`, which it may share with other chunks.
    """

    def __init__(self, slab: mmap.mmap, whole: Block, offset: int) -> None:
        super().__init__(None, whole.address + offset, _CHUNK_WITH_TABLES)
        self.physical = whole.physical + offset
        self.slab = slab
        self.offset = offset


class SharedBlock(Block):
    """Memory that several address spaces may map. It goes when the last byte of it is unmapped."""

    mapped_bytes = 0
    pinned = False  # a debugger may come back to it
    writable = True
    offset = 0  # in its file

    @property
    def identity(self) -> object:
        """Equal for blocks that show the same memory."""
        return self

    @property
    def metered_size(self) -> int:
        """Anonymous memory counts once, and in whole, since unmapping a part of it frees nothing."""
        return self.size if self.owner and self.mapped_bytes else 0

    def backed_size(self) -> int:
        """How much of it may be touched now: a file may be shorter than its mapping."""
        return self.size

    def release(self) -> None:
        self.owner = None


def anonymous(size: int) -> mmap.mmap:
    try:
        return mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    except OSError as error:
        raise MemoryError from error


class Physical:
    def __init__(self, engine: ctypes.c_void_p, after_unmapping: Callable[[], None]) -> None:
        self._after_unmapping = after_unmapping
        self._engine = engine
        self._blocks: list[Block] = []  # ascending
        self._spare_chunks: list[Chunk] = []
        self._spare_tables: list[int] = []
        self._next_table = PAGE  # the first page holds the code that starts the processor
        self.tables = Block(anonymous(CHUNK))  # upper-level tables: first, as CR3 takes only 32 bits
        self.attach(self.tables)
        self._chunks_made = 0
        self.mapped_bytes = self.peak = 0  # metered, in all address spaces together
        self.rationed_bytes = 0
        self.limit: int | None = None
        self.allowance: int | None = None  # nothing is rationed without one

    def attach(self, block: Block) -> None:
        last = self._blocks[-1] if self._blocks else None
        block.physical = last.physical + last.size if last else 0
        if block.physical + block.size > _PHYSICAL_END or len(self._blocks) == _MOST_BLOCKS:
            raise MemoryError
        unicorn.check(library.uc_mem_map_ptr(self._engine, block.physical, block.size, unicorn.PROT_ALL, block.address))
        self._blocks.append(block)

    def count_use(self, block: SharedBlock, more_bytes: int) -> None:
        """More of an attached block is mapped, or less. It is freed if that leaves it unused."""
        before = block.metered_size
        block.mapped_bytes += more_bytes
        self.meter(block.metered_size - before)
        if not block.mapped_bytes and not block.pinned:
            unicorn.check(library.uc_mem_unmap(self._engine, block.physical, block.size))
            self._after_unmapping()
            self._blocks.remove(block)
            block.release()

    def new_chunk(self) -> Chunk:
        if not self._spare_chunks:  # a program with many processes gets them in ever fewer blocks
            count = min(self._chunks_made // 4 + 1, _MOST_CHUNKS_AT_ONCE)
            slab = anonymous(count * _CHUNK_WITH_TABLES)
            whole = Block(slab)
            self.attach(whole)
            self._spare_chunks += [Chunk(slab, whole, index * _CHUNK_WITH_TABLES) for index in range(count)]
            self._chunks_made += count
        return self._spare_chunks.pop()

    def free_chunk(self, chunk: Chunk) -> None:
        """Nothing in it may be mapped, so that it is all zeros again."""
        self._spare_chunks.append(chunk)

    def new_table(self) -> int:
        if self._spare_tables:
            return self._spare_tables.pop()
        if self._next_table == self.tables.size:
            raise MemoryError
        self._next_table += PAGE
        return self._next_table - PAGE

    def free_table(self, table: int) -> None:
        self.tables.view[table : table + PAGE] = bytes(PAGE)
        self._spare_tables.append(table)

    def has_room_for(self, size: int) -> bool:
        return self.limit is None or size <= 0 or self.mapped_bytes + size <= self.limit

    def meter(self, more_bytes: int) -> None:
        self.mapped_bytes += more_bytes
        self.peak = max(self.peak, self.mapped_bytes)

    def can_ration(self, size: int) -> bool:
        return self.limit is None or self.allowance is None or self.rationed_bytes + size <= self.allowance

    def close(self) -> None:
        for block in self._blocks:
            if isinstance(block, SharedBlock):
                block.release()
        self._blocks.clear()
        self._spare_chunks.clear()
