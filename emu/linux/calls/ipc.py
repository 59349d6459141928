"""System V shared memory and semaphores. They belong to one run: its processes share them, and the host sees none."""

import os
from struct import Struct, pack
lazy from collections.abc import Callable

from ...machine.memory import Region, page_up
from ...machine.paging import READ, WRITE
from ..abi import Errno
from ..process import Blocked
from .clocks import deadline_after, has_passed, read_time
from .memory import MAP_FIXED_NOREPLACE, TOTAL_MEMORY, choose_address, shared_memory
lazy from ..abi import Address, Int, Size
lazy from ..kernel import Kernel
lazy from ..process import Process, Thread

_CREATE, _EXCLUSIVE, _NO_WAIT, _READ_ONLY, _UNDO = 0o1000, 0o2000, 0o4000, 0o10000, 0x1000
_REMOVE, _STATUS, _GET_PID, _GET_VALUE, _GET_ALL, _SET_VALUE, _SET_ALL = 0, 2, 11, 12, 13, 16, 17
_PERMISSIONS = Struct("<i5I24x")
_OPERATION = Struct("<Hhh")
_MAX_RESOURCES, _MAX_SEMAPHORES, _MAX_OPERATIONS, _MAX_VALUE = 4096, 32000, 500, 32767
_NAME = "/SYSV"


class Resource:
    key = mode = size = 0
    removed = False

    def permissions(self, thread: Thread) -> bytes:
        return _PERMISSIONS.pack(self.key, *(thread.ask(os.getuid), thread.ask(os.getgid)) * 2, self.mode)


class Segment(Resource):
    """It counts toward the limit on memory, and keeps its block alive, until it is removed."""

    def __init__(self, thread: Thread, size: int) -> None:
        physical = thread.kernel.machine.physical
        if not 0 < size <= TOTAL_MEMORY:
            raise Errno("ENOMEM" if size else "EINVAL")
        self.block = shared_memory(thread, page_up(size))
        physical.attach(self.block)
        physical.count_use(self.block, 1)


class Semaphores(Resource):
    def __init__(self, thread: Thread, count: int) -> None:
        if not 0 < count <= _MAX_SEMAPHORES:
            raise Errno("EINVAL")
        self.values = [0] * count
        self.last_users = [0] * count
        self.undo: list[tuple[int, int, int]] = []  # (pid, index, what to add when that process ends)


def _get[Kind: Resource](
    thread: Thread, kind: type[Kind], create: Callable[[Thread, int], Kind], key: int, size: int, flags: int
) -> int:
    resources = thread.kernel.resources
    for number, old in enumerate(resources):
        if key and old.key == key and isinstance(old, kind) and not old.removed:
            if (flags & _CREATE and flags & _EXCLUSIVE) or size > old.size:
                raise Errno("EINVAL" if size > old.size else "EEXIST")
            return number
    if (key and not flags & _CREATE) or sum(not old.removed for old in resources) >= _MAX_RESOURCES:
        raise Errno("ENOSPC" if flags & _CREATE or not key else "ENOENT")
    new = create(thread, size)
    new.key, new.size, new.mode = key, size, flags & 0o777
    resources.append(new)
    return len(resources) - 1


def _find[Kind: Resource](thread: Thread, kind: type[Kind], number: int) -> Kind:
    resources = thread.kernel.resources
    found = resources[number] if 0 <= number < len(resources) else None
    if not isinstance(found, kind) or (found.removed and not (isinstance(found, Segment) and found.block.mapped_bytes)):
        raise Errno("EIDRM" if thread.progress.tries > 1 else "EINVAL")
    return found


def _wake_all(kernel: Kernel) -> None:
    kernel.scheduler.wake(*kernel.scheduler.waiting_threads())


def sys_shmget(thread: Thread, key: Int, size: Size, flags: Int) -> int:
    return _get(thread, Segment, Segment, key, size, flags)


def sys_shmat(thread: Thread, segment: Int, address: Address, flags: Int) -> int:
    block = _find(thread, Segment, segment).block
    start = choose_address(thread.memory, address, block.size, MAP_FIXED_NOREPLACE if address else 0)
    protection = READ if flags & _READ_ONLY else READ | WRITE
    thread.memory.map(Region(start, start + block.size, protection, _NAME, block, start))
    return start


def sys_shmdt(thread: Thread, address: Address) -> int:
    region = thread.memory.region_at(address)
    if not (region and region.shared and region.name == _NAME and region.shared_base == address):
        raise Errno("EINVAL")
    thread.memory.unmap(address, address + region.shared.size)
    return 0


def sys_shmctl(thread: Thread, segment: Int, command: Int, buffer: Address) -> int:
    found, physical = _find(thread, Segment, segment), thread.kernel.machine.physical
    if command == _STATUS:
        attached = found.block.mapped_bytes // found.block.size
        thread.memory.write(buffer, found.permissions(thread) + pack("<Q32xQ16x", found.size, attached))
    elif command != _REMOVE:
        raise Errno("EINVAL")
    elif not found.removed:
        found.removed = True
        physical.count_use(found.block, -1)
    return 0


def sys_semget(thread: Thread, key: Int, count: Int, flags: Int) -> int:
    return _get(thread, Semaphores, Semaphores, key, count, flags)


def sys_semtimedop(thread: Thread, semaphores: Int, operations: Address, count: Size, timeout: Address) -> int:
    """All of the operations happen at once, or none does."""
    found, pid = _find(thread, Semaphores, semaphores), thread.process.pid
    if not 0 < count <= _MAX_OPERATIONS:
        raise Errno("E2BIG" if count else "EINVAL")
    steps = list(_OPERATION.iter_unpack(thread.memory.read(operations, count * _OPERATION.size)))
    values = list(found.values)
    for index, change, flags in steps:
        if index >= len(values) or values[index] + change > _MAX_VALUE:
            raise Errno("EFBIG" if index >= len(values) else "ERANGE")
        if values[index] + change < 0 or (values[index] and not change):
            deadline = deadline_after(thread, read_time(thread, timeout) if timeout else None)
            raise (
                Errno("EAGAIN") if flags & _NO_WAIT or has_passed(thread, deadline) else Blocked(None, deadline, False)
            )
        values[index] += change
    found.values = values
    for index, change, flags in steps:
        found.last_users[index] = pid
        if flags & _UNDO:
            owed = sum(amount for *owner, amount in found.undo if owner == [pid, index]) - change
            found.undo = [entry for entry in found.undo if entry[:2] != (pid, index)] + [(pid, index, owed)]
    _wake_all(thread.kernel)
    return 0


def sys_semop(thread: Thread, semaphores: Int, operations: Address, count: Size) -> int:
    return sys_semtimedop(thread, semaphores, operations, count, 0)


def sys_semctl(thread: Thread, semaphores: Int, index: Int, command: Int, argument: Address) -> int:
    found, memory = _find(thread, Semaphores, semaphores), thread.memory
    if command in (_GET_PID, _GET_VALUE, _SET_VALUE) and index not in range(found.size):
        raise Errno("EINVAL")
    everything = Struct(f"<{found.size}H")
    if command in (_GET_PID, _GET_VALUE):
        return found.values[index] if command == _GET_VALUE else found.last_users[index]
    if command == _GET_ALL:
        memory.write(argument, everything.pack(*found.values))
    elif command == _STATUS:
        memory.write(argument, found.permissions(thread) + pack("<32xQ16x", found.size))
    elif command in (_SET_VALUE, _SET_ALL):
        new = (
            {index: argument & 0xFFFF_FFFF}
            if command == _SET_VALUE
            else dict(enumerate(memory.unpack(everything, argument)))
        )
        if max(new.values()) > _MAX_VALUE:
            raise Errno("ERANGE")
        found.values = [new.get(place, value) for place, value in enumerate(found.values)]
        found.undo = [entry for entry in found.undo if entry[1] not in new]
    elif command == _REMOVE:
        found.removed = True
    else:
        raise Errno("EINVAL")
    _wake_all(thread.kernel)
    return 0


def undo_semaphores(kernel: Kernel, process: Process) -> None:
    for found in kernel.resources:
        if isinstance(found, Semaphores):
            for pid, index, amount in found.undo:
                if pid == process.pid:
                    found.values[index] = max(min(found.values[index] + amount, _MAX_VALUE), 0)
    _wake_all(kernel)
