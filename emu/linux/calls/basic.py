"""The calls that nearly every program makes: reading, writing, setting up its first thread, and exiting."""

import os
import stat
from functools import partial
from struct import Struct
lazy from collections.abc import Callable

from ...machine import registers as r
from ...machine.memory import END_OF_ADDRESSES, BadAddress
from ...machine.paging import READ, WRITE
from .. import abi, host, lifecycle, signals
from ..abi import Errno
from ..process import Blocked
lazy from ..abi import Address, Fd, Input, Int, Long, Output, Size
lazy from ..descriptors import OpenFile
lazy from ..process import Thread
lazy from .sockets import receive, send

type Buffers = list[tuple[int, int]]

_VECTOR = Struct("<QQ")
_IOV_MAX = 1024
_LARGEST_TRANSFER = 0x7FFF_F000
_PIECE = 1 << 20  # a transfer is copied in pieces: with `writev`, it can be far larger than the program's memory
_LARGEST_STREAM_WRITE = 1 << 18  # of one try; a pipe takes less than this


def read_vectors(thread: Thread, address: int, count: int) -> Buffers:
    if not 0 <= count <= _IOV_MAX:
        raise Errno("EINVAL")
    return list(_VECTOR.iter_unpack(thread.memory.read(address, count * _VECTOR.size)))


def usable_size(thread: Thread, buffers: Buffers, need: int) -> int:
    """A transfer is cut short at the first byte that is not there, and fails only if that is its very first."""
    total = 0
    for address, size in buffers:
        if size >> 63:
            raise Errno("EINVAL")
        good = thread.memory.accessible(address, size, need)
        total += good
        if good < size:
            if not total:
                raise BadAddress(address)
            break
    return min(total, _LARGEST_TRANSFER)


def gather(thread: Thread, buffers: Buffers, start: int, end: int) -> bytes:
    parts = []
    for address, size in buffers:
        if start < size and end > 0:
            parts.append(thread.memory.read(address + max(start, 0), min(end, size) - max(start, 0)))
        start, end = start - size, end - size
    return b"".join(parts)


def scatter(thread: Thread, buffers: Buffers, data: bytes, skip: int = 0) -> int:
    """Put the data `skip` bytes into the buffers."""
    for address, size in buffers:
        if -len(data) < skip < size:
            thread.memory.write(address + max(skip, 0), data[max(-skip, 0) : size - skip])
        skip -= size
    return len(data)


def wait_for(file: OpenFile, event: int) -> Exception:
    return Errno("EAGAIN") if file.flags & abi.O_NONBLOCK else Blocked({file.fd: event})


def opened_for(thread: Thread, fd: int, mode: int) -> OpenFile:
    file = thread.files.usable(fd)
    if file.flags & abi.O_ACCMODE not in (mode, abi.O_RDWR):
        raise Errno("EBADF")
    file.uses += 1
    return file


def charge_output(thread: Thread, size: int) -> int:
    """How much of `size` the limit on output allows. If that is not all, the run ends after this call."""
    kernel = thread.kernel
    limit = kernel.settings.max_output
    if limit is not None and kernel.output_size + size > limit:
        size = limit - kernel.output_size
        kernel.end_at_limit("output", f"the limit of {limit:,} bytes of output")
    kernel.output_size += size
    return size


def broken_pipe(thread: Thread) -> None:
    info = signals.SignalInfo(abi.SIGPIPE, signals.SI_USER, thread.process.pid)
    signals.send(thread.kernel, thread.process, info, thread)


def _read(thread: Thread, fd: int, buffers: Buffers, offset: int | None = None) -> int:
    file = opened_for(thread, fd, abi.O_RDONLY)
    if file.kind == stat.S_IFSOCK and not file.inherited:
        return receive(thread, file, buffers)[0]
    size = usable_size(thread, buffers, WRITE)
    if file.may_wait and size and offset is None:
        data = thread.ask(host.read_if_ready, file.fd, min(size, _PIECE))
        if data is None:
            raise wait_for(file, abi.POLLIN)
        return scatter(thread, buffers, data)

    def read_piece(start: int, end: int) -> int:
        if offset is None:
            return scatter(thread, buffers, thread.ask(os.read, file.fd, end - start), start)
        return scatter(thread, buffers, thread.ask(os.pread, file.fd, end - start, offset + start), start)

    return _in_pieces(size, read_piece)


def _in_pieces(size: int, transfer: Callable[[int, int], int]) -> int:
    """Until one comes up short. `transfer(start, end)` says how much it has moved."""
    for start in range(0, size or 1, _PIECE):
        end = min(start + _PIECE, size)
        if (done := start + transfer(start, end)) < end:
            return done
    return size


def _hole_before(thread: Thread, file: OpenFile, offset: int | None) -> int:
    """What a write would add to a file besides its data. The program could fill that through a mapping."""
    if file.kind != stat.S_IFREG or thread.kernel.settings.max_output is None:
        return 0
    position = thread.ask(os.lseek, file.fd, 0, os.SEEK_CUR) if offset is None else offset
    return max(position - thread.ask(os.fstat, file.fd).st_size, 0)


def _write(thread: Thread, fd: int, buffers: Buffers, offset: int | None = None) -> int:
    file = opened_for(thread, fd, abi.O_WRONLY)
    return _transmit(thread, file, usable_size(thread, buffers, READ), partial(gather, thread, buffers), offset)


def _transmit(thread: Thread, file: OpenFile, size: int, part: Callable[[int, int], bytes], offset: int | None) -> int:
    """`part(start, end)` gives the data."""
    call = thread.progress
    if file.path == "/dev/full":
        raise Errno("ENOSPC")
    if file.kind == stat.S_IFSOCK and not file.metered:
        return send(thread, file, size, part)
    if file.metered and call.tries == 1:
        hole = size and _hole_before(thread, file, offset)
        size = max(charge_output(thread, hole + size) - hole, 0)
    if offset is not None:
        return _in_pieces(size, lambda start, end: thread.ask(os.pwrite, file.fd, part(start, end), offset + start))
    if (file.terminal and file.inherited) or not file.may_wait:
        return _in_pieces(size, lambda start, end: thread.ask(os.write, file.fd, part(start, end)))
    while call.done < size:
        data = part(call.done, min(size, call.done + _LARGEST_STREAM_WRITE))
        try:
            written = thread.ask(host.write_while_ready, file.fd, data, file.terminal)
        except BrokenPipeError:
            broken_pipe(thread)
            raise
        call.done += written
        if written < len(data):
            if call.done and (file.flags & abi.O_NONBLOCK or signals.next_handler(thread)):
                break
            raise wait_for(file, abi.POLLOUT)
    return call.done


def sys_read(thread: Thread, fd: Fd, buffer: Output, size: Size) -> int:
    return _read(thread, fd, [(buffer, size)])


def sys_pread64(thread: Thread, fd: Fd, buffer: Output, size: Size, offset: Long) -> int:
    return _read(thread, fd, [(buffer, size)], offset)


def sys_readv(thread: Thread, fd: Fd, vectors: Address, count: Int) -> int:
    return _read(thread, fd, read_vectors(thread, vectors, count))


def sys_preadv(thread: Thread, fd: Fd, vectors: Address, count: Int, offset: Long) -> int:
    return _read(thread, fd, read_vectors(thread, vectors, count), offset)


def sys_write(thread: Thread, fd: Fd, buffer: Input, size: Size) -> int:
    return _write(thread, fd, [(buffer, size)])


def sys_pwrite64(thread: Thread, fd: Fd, buffer: Input, size: Size, offset: Long) -> int:
    return _write(thread, fd, [(buffer, size)], offset)


def sys_writev(thread: Thread, fd: Fd, vectors: Address, count: Int) -> int:
    return _write(thread, fd, read_vectors(thread, vectors, count))


def sys_pwritev(thread: Thread, fd: Fd, vectors: Address, count: Int, offset: Long) -> int:
    return _write(thread, fd, read_vectors(thread, vectors, count), offset)


def sys_sendfile(thread: Thread, fd: Fd, source: Fd, position: Address, size: Size) -> int:
    target, file, ask = opened_for(thread, fd, abi.O_WRONLY), opened_for(thread, source, abi.O_RDONLY), thread.ask
    if file.kind != stat.S_IFREG:
        raise Errno("EINVAL")
    at = thread.memory.read_number(position, signed=True) if position else ask(os.lseek, file.fd, 0, os.SEEK_CUR)
    size = max(min(size, ask(os.fstat, file.fd).st_size - at, _LARGEST_TRANSFER), 0)
    sent = _transmit(thread, target, size, lambda start, end: ask(os.pread, file.fd, end - start, at + start), None)
    if position:
        thread.memory.write_number(position, at + sent)
    else:
        ask(os.lseek, file.fd, sent, os.SEEK_CUR)
    return sent


def sys_arch_prctl(thread: Thread, request: Int, address: Address) -> int:
    machine = thread.kernel.machine
    setters, getters = {0x1001: r.GS_BASE, 0x1002: r.FS_BASE}, {0x1003: r.FS_BASE, 0x1004: r.GS_BASE}
    if request in getters:
        thread.memory.write_number(address, machine.get(getters[request]))
    elif request not in setters:
        raise Errno("EINVAL")
    elif address >= END_OF_ADDRESSES:
        raise Errno("EPERM")
    else:
        machine.set(setters[request], address)
    return 0


def sys_set_tid_address(thread: Thread, address: Address) -> int:
    thread.clear_on_exit = address
    return thread.tid


def sys_getpid(thread: Thread) -> int:
    return thread.process.pid


def sys_gettid(thread: Thread) -> int:
    return thread.tid


def sys_exit(thread: Thread, status: Int) -> None:
    if len(thread.process.threads) > 1:
        lifecycle.end_thread(thread)
    else:
        sys_exit_group(thread, status)


def sys_exit_group(thread: Thread, status: Int) -> None:
    lifecycle.end_process(thread.kernel, thread.process, (status & 0xFF) << 8)
