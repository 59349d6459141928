"""Sockets. A confined program may have only the connected pairs that it makes itself."""

import os
import stat
from functools import partial
from struct import Struct
lazy from collections.abc import Callable, Sequence

from ...machine.paging import READ, WRITE
from .. import abi, host, host_sockets, signals
from ..abi import O_CLOEXEC, O_NONBLOCK, O_RDWR, POLLIN, POLLOUT, Errno
from ..descriptors import OpenFile
from ..host_sockets import AF_UNIX, SO_ERROR, SOL_SOCKET
from ..process import Blocked
from .basic import Buffers, broken_pipe, charge_output, gather, read_vectors, scatter, usable_size
from .clocks import MICROSECONDS, deadline_after, encode_time, has_passed, read_time
from .files import add_pair
lazy from ..abi import Address, Fd, Input, Int, Output, Size
lazy from ..process import Thread

_MSG_PEEK, _MSG_DONTWAIT, _MSG_WAITALL, _MSG_NOSIGNAL = 2, 0x40, 0x100, 0x4000
_TIMEOUTS = {20: POLLIN, 21: POLLOUT}  # SO_RCVTIMEO, SO_SNDTIMEO
_MESSAGE = Struct("<QI4x4Q")  # name, its size, vectors, their count, control data, its size
_CONTROL = Struct("<Qii")  # size, level, kind
_SCM_RIGHTS, _MAX_PASSED, _MSG_CMSG_CLOEXEC = 1, 253, 1 << 30
_SOCK_STREAM = 1
_LONGEST_ADDRESS = 128
_LARGEST_MESSAGE = 1 << 20  # more of a stream goes in pieces


def _needs_network(thread: Thread, quietly: bool = False) -> None:
    if thread.kernel.settings.confined:
        if not quietly:
            thread.kernel.warn_once(
                "network", "the program may not use the network: it is confined", "'tcc-py run' allows it"
            )
        raise Errno("EACCES")


def _socket(thread: Thread, fd: int) -> OpenFile:
    if thread.files[fd].kind != stat.S_IFSOCK:
        raise Errno("ENOTSOCK")
    thread.files[fd].uses += 1
    return thread.files[fd]


def _new(fd: int, flags: int) -> OpenFile:
    return OpenFile(fd, stat.S_IFSOCK, O_RDWR | flags & O_NONBLOCK)


def _wait(thread: Thread, file: OpenFile, event: int, flags: int = 0) -> Exception:
    deadline = deadline_after(thread, file.timeouts.get(event) or None)
    if file.flags & O_NONBLOCK or flags & _MSG_DONTWAIT or has_passed(thread, deadline):
        return Errno("EAGAIN")
    return Blocked({file.fd: event}, deadline, restartable=deadline is None)


def _read_address(thread: Thread, address: int, size: int) -> bytes:
    if not address:
        return b""
    _needs_network(thread)
    if not 2 <= size <= _LONGEST_ADDRESS:
        raise Errno("EINVAL")
    data = thread.memory.read(address, size)
    path = data[2:].partition(b"\0")[0]
    if int.from_bytes(data[:2], "little") == AF_UNIX and path and not path.startswith(b"/"):
        return data[:2] + os.fsencode(thread.ask(os.path.relpath, os.path.join(thread.process.cwd, os.fsdecode(path))))
    return data


def _write_sized(thread: Thread, address: int, size_address: int, data: bytes) -> int:
    if address:
        thread.memory.write(address, data[: thread.memory.read_number(size_address, 4)])
        thread.memory.write_number(size_address, len(data), 4)
    return 0


def sys_socket(thread: Thread, family: Int, kind: Int, protocol: Int) -> int:
    _needs_network(thread, quietly=family == AF_UNIX and bool(kind & O_NONBLOCK))  # glibc looking for its cache daemon
    (fd,) = thread.ask(host_sockets.create, family, kind & 0xF, protocol, False)
    return thread.files.add(_new(fd, kind), kind & O_CLOEXEC)


def sys_socketpair(thread: Thread, family: Int, kind: Int, protocol: Int, ends: Address) -> int:
    if family != AF_UNIX:
        raise Errno("EOPNOTSUPP")
    first, second = thread.ask(host_sockets.create, family, kind & 0xF, protocol, True)
    return add_pair(thread, ends, _new(first, kind), _new(second, kind), kind)


def sys_bind(thread: Thread, fd: Fd, address: Address, size: Int) -> int:
    thread.ask(host_sockets.bind, _socket(thread, fd).fd, _read_address(thread, address, size))
    return 0


def sys_listen(thread: Thread, fd: Fd, backlog: Int) -> int:
    _needs_network(thread)
    thread.ask(host_sockets.listen, _socket(thread, fd).fd, backlog)
    return 0


def sys_connect(thread: Thread, fd: Fd, address: Address, size: Int) -> int:
    file = _socket(thread, fd)
    if thread.progress.tries > 1 and (error := thread.ask(host_sockets.get_option, file.fd, SOL_SOCKET, SO_ERROR)[0]):
        return -error
    error = thread.ask(host_sockets.connect, file.fd, _read_address(thread, address, size))
    name = abi.ERROR_NAMES.get(error)
    if name in ("EINPROGRESS", "EALREADY", "EAGAIN") and not file.flags & O_NONBLOCK:
        raise _wait(thread, file, POLLOUT)
    return 0 if name == "EISCONN" and thread.progress.tries > 1 else -error


def sys_accept4(thread: Thread, fd: Fd, address: Address, size: Address, flags: Int) -> int:
    file = _socket(thread, fd)
    try:
        connection, peer = thread.ask(host_sockets.accept, file.fd)
    except BlockingIOError:
        raise _wait(thread, file, POLLIN) from None
    number = thread.files.add(_new(connection, flags), flags & O_CLOEXEC)
    _write_sized(thread, address, size, peer)
    return number


def sys_accept(thread: Thread, fd: Fd, address: Address, size: Address) -> int:
    return sys_accept4(thread, fd, address, size, 0)


def sys_shutdown(thread: Thread, fd: Fd, how: Int) -> int:
    thread.ask(host_sockets.shutdown, _socket(thread, fd).fd, how)
    return 0


def sys_getsockname(thread: Thread, fd: Fd, address: Address, size: Address) -> int:
    return _write_sized(thread, address, size, thread.ask(host_sockets.name, _socket(thread, fd).fd, False))


def sys_getpeername(thread: Thread, fd: Fd, address: Address, size: Address) -> int:
    return _write_sized(thread, address, size, thread.ask(host_sockets.name, _socket(thread, fd).fd, True))


def sys_setsockopt(thread: Thread, fd: Fd, level: Int, option: Int, value: Address, size: Int) -> int:
    file = _socket(thread, fd)
    if level == SOL_SOCKET and option in _TIMEOUTS:
        file.timeouts[_TIMEOUTS[option]] = read_time(thread, value, MICROSECONDS)
    else:
        thread.ask(host_sockets.set_option, file.fd, level, option, thread.memory.read(value, min(size, 8)))
    return 0


def sys_getsockopt(thread: Thread, fd: Fd, level: Int, option: Int, value: Address, size: Address) -> int:
    file = _socket(thread, fd)
    if level == SOL_SOCKET and option in _TIMEOUTS:
        return _write_sized(thread, value, size, encode_time(file.timeouts.get(_TIMEOUTS[option], 0), MICROSECONDS))
    return _write_sized(thread, value, size, thread.ask(host_sockets.get_option, file.fd, level, option))


def send(
    thread: Thread,
    file: OpenFile,
    size: int,
    part: Callable[[int, int], bytes],
    flags: int = 0,
    address: bytes = b"",
    passed: Sequence[int] = (),
) -> int:
    """`part(start, end)` gives the data."""
    call = thread.progress
    try:
        while True:
            data = part(call.done, min(size, call.done + _LARGEST_MESSAGE))
            call.done += thread.ask(host_sockets.send, file.fd, data, flags, address, [] if call.done else [*passed])
            if call.done == size:
                return call.done
    except BlockingIOError:
        reason = _wait(thread, file, POLLOUT, flags)
        if call.done and (isinstance(reason, Errno) or signals.next_handler(thread)):
            return call.done
        raise reason from None
    except BrokenPipeError:
        if not flags & _MSG_NOSIGNAL:
            broken_pipe(thread)
        raise


def _send(
    thread: Thread, fd: int, buffers: Buffers, flags: int, address: int, address_size: int, passed: Sequence[int] = ()
) -> int:
    file, size = _socket(thread, fd), usable_size(thread, buffers, READ)
    if file.metered and thread.progress.tries == 1:
        size = charge_output(thread, size)
    destination = _read_address(thread, address, address_size)
    return send(thread, file, size, partial(gather, thread, buffers), flags, destination, passed)


def receive(
    thread: Thread, file: OpenFile, buffers: Buffers, flags: int = 0, room: int = 0
) -> tuple[int, int, bytes, list[int]]:
    """How much came, its flags, its sender, and the host's descriptors that came with it."""
    call, size = thread.progress, usable_size(thread, buffers, WRITE)
    whole = flags & _MSG_WAITALL and not flags & _MSG_PEEK
    whole = whole and thread.ask(host_sockets.get_option, file.fd, SOL_SOCKET, host_sockets.SO_TYPE)[0] == _SOCK_STREAM
    while True:
        try:
            data, found, sender, passed = thread.ask(
                host_sockets.receive, file.fd, min(size - call.done, _LARGEST_MESSAGE), flags, room
            )
        except BlockingIOError:
            reason = _wait(thread, file, POLLIN, flags)
            if call.done and (isinstance(reason, Errno) or signals.next_handler(thread)):
                return call.done, 0, b"", []
            raise reason from None
        call.done += scatter(thread, buffers, data, call.done)
        if passed or not (whole and data and call.done < size):
            return call.done, found, sender, passed


def sys_sendto(thread: Thread, fd: Fd, buffer: Input, size: Size, flags: Int, to: Address, to_size: Int) -> int:
    return _send(thread, fd, [(buffer, size)], flags, to, to_size)


def sys_recvfrom(thread: Thread, fd: Fd, buffer: Output, size: Size, flags: Int, sender: Address, room: Address) -> int:
    received, _, address, _ = receive(thread, _socket(thread, fd), [(buffer, size)], flags)
    _write_sized(thread, sender, room, address)
    return received


def _files_to_pass(thread: Thread, address: int, size: int) -> list[int]:
    files: list[OpenFile] = []
    end = address + size
    while address + _CONTROL.size <= end:
        length, *kind = thread.memory.unpack(_CONTROL, address)
        count = (length - _CONTROL.size) // 4
        if kind != [SOL_SOCKET, _SCM_RIGHTS] or not 0 <= count <= _MAX_PASSED or address + length > end:
            raise Errno("EINVAL")
        files += map(thread.files.usable, thread.memory.unpack(Struct(f"<{count}i"), address + _CONTROL.size))
        address += length + 7 & -8
    thread.kernel.passed_files.update({thread.ask(host.identity, file.fd): file for file in files})
    return [file.fd for file in files]


def _adopt(thread: Thread, fd: int, flags: int) -> int:
    """A passed descriptor. If the program sent it itself, it keeps its path and what confinement allows with it."""
    file = OpenFile.inherit(thread.ask, fd)
    file.inherited = False
    if sent := thread.kernel.passed_files.get(thread.ask(host.identity, fd)):
        file.path, file.changeable, file.metered = sent.path, sent.changeable, sent.metered
    return thread.files.add(file, flags & _MSG_CMSG_CLOEXEC)


def sys_sendmsg(thread: Thread, fd: Fd, message: Address, flags: Int) -> int:
    name, name_size, vectors, count, *control = thread.memory.unpack(_MESSAGE, message)
    buffers = read_vectors(thread, vectors, count)
    return _send(thread, fd, buffers, flags, name, name_size, _files_to_pass(thread, *control))


def sys_recvmsg(thread: Thread, fd: Fd, message: Address, flags: Int) -> int:
    memory = thread.memory
    name, _, vectors, count, control, control_size = memory.unpack(_MESSAGE, message)
    buffers, room = read_vectors(thread, vectors, count), max(min((control_size - _CONTROL.size) // 4, _MAX_PASSED), 0)
    received, found, address, passed = receive(thread, _socket(thread, fd), buffers, flags, room)
    numbers = b"".join(_adopt(thread, new, flags).to_bytes(4, "little") for new in passed)
    rights = _CONTROL.pack(_CONTROL.size + len(numbers), SOL_SOCKET, _SCM_RIGHTS) + numbers if numbers else b""
    memory.write(control, rights)
    _write_sized(thread, name, message + 8, address)
    memory.write_number(message + 40, min(len(rights) + 7 & -8, control_size))
    memory.write_number(message + 48, found, 4)
    return received
