"""File locks.

To the host, all of a program's processes are one, and never conflict. So record locks are kept in a list here, and the
host is asked to hold their union, which keeps other programs out.
"""

import os
from struct import Struct

from .. import abi, host
from ..abi import Errno
from .files import retry_soon
lazy from ..abi import Fd, Int
lazy from ..descriptors import OpenFile
lazy from ..kernel import Kernel
lazy from ..process import Process, Thread

READING, WRITING, UNLOCKED = range(3)
_FLOCK = Struct("<hh4xqqi4x")
_TESTS, _WAITS, _BY_OPEN_FILE = (5, 36), (7, 38), (36, 37, 38)
_END = (1 << 63) - 1
_BUSY = abi.ERRORS["EAGAIN"], abi.ERRORS["EACCES"]


class Lock:
    def __init__(
        self, owner: object, pid: int, file: OpenFile, inode: tuple[int, int], kind: int, start: int, end: int
    ) -> None:
        self.owner = owner  # a process or an open file
        self.pid = pid
        self.file = file
        self.inode = inode
        self.kind = kind
        self.start = start
        self.end = end

    def overlaps(self, other: Lock) -> bool:
        return self.inode == other.inode and self.start < other.end and other.start < self.end

    def part(self, start: int, end: int) -> Lock:
        return Lock(self.owner, self.pid, self.file, self.inode, self.kind, max(start, self.start), min(end, self.end))

    @property
    def length(self) -> int:
        return 0 if self.end == _END else self.end - self.start

    def tell_host(self, kernel: Kernel, test_only: bool = False) -> tuple[int, int, int, int]:
        return kernel.ask(host.record_lock, self.file.fd, test_only, self.kind, self.start, self.length)


def _read_request(thread: Thread, file: OpenFile, command: int, address: int) -> Lock:
    kind, whence, start, length, _ = thread.memory.unpack(_FLOCK, address)
    if whence:
        position = thread.ask(os.lseek, file.fd, 0, os.SEEK_CUR)
        start += position if whence == os.SEEK_CUR else thread.ask(os.fstat, file.fd).st_size
    start, end = sorted((start, start + length)) if length else (start, _END)
    if kind not in range(3) or whence not in range(3) or start < 0 or end > _END:
        raise Errno("EINVAL")
    owner, pid = (file, -1) if command in _BY_OPEN_FILE else (thread.process, thread.process.pid)
    return Lock(owner, pid, file, thread.ask(host.identity, file.fd), kind, start, end)


def record_lock(thread: Thread, file: OpenFile, command: int, address: int) -> int:
    kernel = thread.kernel
    wanted = _read_request(thread, file, command, address)
    others = [lock for lock in kernel.locks if lock.owner is not wanted.owner and lock.overlaps(wanted)]
    rival = next((lock for lock in others if WRITING in (lock.kind, wanted.kind) and wanted.kind != UNLOCKED), None)
    if command in _TESTS:
        kind, *place = (rival.kind, rival.start, rival.length, rival.pid) if rival else wanted.tell_host(kernel, True)
        thread.memory.write(address, _FLOCK.pack(kind, os.SEEK_SET, *place)[: 2 if kind == UNLOCKED else None])
        return 0
    if rival or not _taken_on_host(kernel, wanted):
        raise retry_soon(thread) if command in _WAITS else Errno("EAGAIN")
    for lock in [lock for lock in kernel.locks if lock.owner is wanted.owner and lock.overlaps(wanted)]:
        kernel.locks.remove(lock)
        kernel.locks += [p for p in (lock.part(0, wanted.start), lock.part(wanted.end, _END)) if p.start < p.end]
    if wanted.kind != UNLOCKED:
        kernel.locks.append(wanted)
    for lock in others:
        lock.tell_host(kernel)
    return 0


def _taken_on_host(kernel: Kernel, lock: Lock) -> bool:
    try:
        lock.tell_host(kernel)
    except OSError as error:
        if host.error_number(error) in _BUSY:
            return False
        raise
    return True


def closing(kernel: Kernel, process: Process, number: int) -> None:
    """Close a descriptor while locks are held. A process loses all its locks on that file, and so does the host."""
    file = process.files[number]
    inode = kernel.ask(host.identity, file.fd) if file.fd >= 0 else None
    for lock in [lock for lock in kernel.locks if lock.inode == inode]:
        if lock.owner is process or (lock.file is file and file.references == 1):
            kernel.locks.remove(lock)
            lock.kind = UNLOCKED
            lock.tell_host(kernel)
    process.files.close(number)
    for lock in kernel.locks:
        if lock.inode == inode:
            _taken_on_host(kernel, lock)


def sys_flock(thread: Thread, fd: Fd, operation: Int) -> int:
    """These belong to the open file, so the host can keep them itself."""
    kinds, no_waiting = {1: READING, 2: WRITING, 8: UNLOCKED}, 4
    if operation & ~no_waiting not in kinds:
        raise Errno("EINVAL")
    try:
        thread.ask(host.whole_file_lock, thread.files.usable(fd).fd, kinds[operation & ~no_waiting])
    except BlockingIOError:
        raise Errno("EAGAIN") if operation & no_waiting else retry_soon(thread) from None
    return 0
