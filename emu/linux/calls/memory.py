"""Calls that shape the address space."""

import os
import stat

from ...machine.memory import END_OF_ADDRESSES, HEAP, LOWEST_ADDRESS, SHADOW, STACK, Region, page_up
from ...machine.paging import EXECUTE, READ, WRITE
from ...machine.physical import PAGE, SharedBlock, anonymous
from .. import abi
from ..abi import Errno
lazy from ...machine.memory import Memory
lazy from ..abi import Address, Fd, Int, Long, MapFlags, Protection, Size
lazy from ..descriptors import OpenFile
lazy from ..mapped_files import MappedFile, note_library
lazy from ..process import Thread

MAP_SHARED, MAP_PRIVATE, MAP_FIXED, MAP_ANONYMOUS, MAP_32BIT = 1, 2, 0x10, 0x20, 0x40
MAP_NORESERVE, MAP_FIXED_NOREPLACE = 0x4000, 0x100000
_MREMAP_MAYMOVE, _MREMAP_FIXED = 1, 2
_MADV_DONTNEED = 4
_ANY = READ | WRITE | EXECUTE
# Linux refuses one request for more than the machine has. This is the machine that a program is told it is on.
TOTAL_MEMORY = 16 << 30
_MAX_REGIONS = 65530
# What a program built with --check reserves for itself (libc/src/check/check.h).
_SHADOW_RANGES = (0x2C00_0000_0000, 0x6C00_0000_0000), (0x0400_0000_0000, 0x1000_0000_0000)


def _page_range(address: int, size: int) -> tuple[int, int]:
    if address % PAGE or address + size > END_OF_ADDRESSES:
        raise Errno("EINVAL")
    return address, page_up(address + size)


def _mapped_range(memory: Memory, address: int, size: int) -> tuple[int, int]:
    start, end = _page_range(address, size)
    if memory.accessible(start, end - start, 0) < end - start or len(memory.regions) > _MAX_REGIONS:
        raise MemoryError
    return start, end


def _is_free(memory: Memory, start: int, size: int) -> bool:
    return LOWEST_ADDRESS <= start <= END_OF_ADDRESSES - size and not memory.regions_in(start, start + size)


def sys_brk(thread: Thread, address: Address) -> int:
    memory = thread.memory
    old, new = page_up(memory.heap_end), page_up(address)
    if address < memory.heap_start or new - old > TOTAL_MEMORY or (new > old and not _is_free(memory, old, new - old)):
        return memory.heap_end
    if new > old:
        try:
            memory.map(Region(old, new, READ | WRITE, HEAP))
        except MemoryError:
            return memory.heap_end
    elif new < old:
        memory.unmap(new, old)
    memory.heap_end = address
    return address


def sys_mmap(
    thread: Thread, address: Address, size: Size, protection: Protection, flags: MapFlags, fd: Fd, offset: Long
) -> int:
    memory = thread.memory
    file = None if flags & MAP_ANONYMOUS else thread.files.usable(fd)
    if not size or offset % PAGE or not flags & (MAP_SHARED | MAP_PRIVATE):
        raise Errno("EINVAL")
    size, protection = page_up(size), protection & _ANY
    if (size > TOTAL_MEMORY and protection & WRITE and not flags & MAP_NORESERVE) or len(memory.regions) > _MAX_REGIONS:
        raise MemoryError
    start = choose_address(memory, address, size, flags)
    region = Region(start, start + size, protection)
    if file and file.path != "/dev/zero":
        _map_file(thread, region, file, offset, shared=bool(flags & MAP_SHARED))
    elif flags & MAP_SHARED:
        _map_shared(thread, region, shared_memory(thread, size))
    else:
        settings = thread.kernel.settings
        if (region.start, region.end) in _SHADOW_RANGES and (settings.checked or settings.max_memory is None):
            region.name = SHADOW  # rationed, not metered
        memory.map(region)
    return start


def choose_address(memory: Memory, address: int, size: int, flags: int) -> int:
    if flags & (MAP_FIXED | MAP_FIXED_NOREPLACE):
        if address + size > END_OF_ADDRESSES:
            raise MemoryError
        if _page_range(address, size)[0] < LOWEST_ADDRESS:
            raise Errno("EPERM")
        if flags & MAP_FIXED_NOREPLACE and not _is_free(memory, address, size):
            raise Errno("EEXIST")
        return address
    if _is_free(memory, page_up(address), size):
        return page_up(address)
    return memory.find_room(size, 1 << 31 if flags & MAP_32BIT else None)


def _map_file(thread: Thread, region: Region, file: OpenFile, offset: int, shared: bool) -> None:
    mode = file.flags & abi.O_ACCMODE
    if file.kind != stat.S_IFREG:
        raise Errno("ENODEV")
    if mode == abi.O_WRONLY or (shared and region.protection & WRITE and mode != abi.O_RDWR):
        raise Errno("EACCES")
    region.name = file.path
    size = region.end - region.start
    if shared:
        block = MappedFile(file.fd, offset, size, writable=mode == abi.O_RDWR)
        _map_shared(thread, region, block, block.skipped)
    else:
        present = max(min(size, thread.ask(os.fstat, file.fd).st_size - offset), 0)
        region.opened |= bool(present)  # the copy takes memory, even while it is protected
        thread.memory.map(region)
        thread.memory.write(region.start, thread.ask(os.pread, file.fd, present, offset), need=0)
        if region.protection & EXECUTE:
            note_library(thread, file, region.start, offset)


def shared_memory(thread: Thread, size: int) -> SharedBlock:
    if not thread.kernel.machine.physical.has_room_for(size):
        raise MemoryError
    return SharedBlock(anonymous(size))


def _map_shared(thread: Thread, region: Region, block: SharedBlock, skipped: int = 0) -> None:
    physical = thread.kernel.machine.physical
    physical.attach(block)
    region.shared, region.shared_base = block, region.start - skipped
    try:
        thread.memory.map(region)
    except MemoryError:
        physical.count_use(block, 0)
        raise


def sys_munmap(thread: Thread, address: Address, size: Size) -> int:
    if not size:
        raise Errno("EINVAL")
    thread.memory.unmap(*_page_range(address, size))
    return 0


def sys_mprotect(thread: Thread, address: Address, size: Size, protection: Protection) -> int:
    memory = thread.memory
    start, end = _mapped_range(memory, address, size)
    if protection & WRITE and any(
        region.shared and not region.shared.writable for region in memory.regions_in(start, end)
    ):
        raise Errno("EACCES")
    if size:
        memory.protect(start, end, protection & _ANY)
    return 0


def sys_mremap(thread: Thread, address: Address, old_size: Size, size: Size, flags: Int, target: Address) -> int:
    memory = thread.memory
    start, end = _page_range(address, old_size)
    size = page_up(size)
    if not size or not old_size or flags not in (0, _MREMAP_MAYMOVE, _MREMAP_MAYMOVE | _MREMAP_FIXED):
        raise Errno("EINVAL")
    region = memory.region_at(start)
    if region is None or region.end < end:
        raise Errno("EFAULT")
    growth = size - (end - start)
    if growth > TOTAL_MEMORY or (growth > 0 and not thread.kernel.machine.physical.has_room_for(growth)):
        raise MemoryError
    if region.shared and start + size - region.shared_base > region.shared.size:
        raise MemoryError
    kept_end = min(end, start + size)
    if flags & _MREMAP_FIXED:
        if target < end and start < target + size:
            raise Errno("EINVAL")
        target = choose_address(memory, target, size, MAP_FIXED)
    elif growth <= 0 or _is_free(memory, end, growth):
        target = start
    elif flags & _MREMAP_MAYMOVE:
        target = memory.find_room(size)
    else:
        raise MemoryError
    if region.name == STACK:  # it is not metered, and is found by its place
        raise Errno("EINVAL")
    added = region.moved(end, start + size, target - start)
    memory.unmap(kept_end, end)
    if target != start:
        memory.move(start, kept_end, target)
    if growth > 0:
        memory.map(added)
    return target


def sys_madvise(thread: Thread, address: Address, size: Size, advice: Int) -> int:
    memory = thread.memory
    start, end = _mapped_range(memory, address, size)
    if advice == _MADV_DONTNEED and size:
        for region in memory.regions_in(start, end):
            if not region.shared and region.name in ("", HEAP, SHADOW):
                memory.map(region)
    return 0


def sys_msync(thread: Thread, address: Address, size: Size, flags: Int) -> int:
    """A shared mapping is the host's own, so other readers of the file already see it."""
    _mapped_range(thread.memory, address, size)
    return 0


def sys_mincore(thread: Thread, address: Address, size: Size, pages: Address) -> int:
    start, end = _mapped_range(thread.memory, address, size)
    if thread.memory.accessible(pages, (end - start) // PAGE, WRITE) < (end - start) // PAGE:
        raise Errno("EFAULT")
    thread.memory.write(pages, b"\1" * ((end - start) // PAGE))
    return 0


def sys_mlock(thread: Thread, address: Address, size: Size) -> int:
    """No page is ever swapped out, as far as a program can tell."""
    _mapped_range(thread.memory, address & -PAGE, size + address % PAGE)
    return 0


def sys_mlockall(thread: Thread) -> int:
    return 0


sys_munlock = sys_mlock
sys_munlockall = sys_mlockall
