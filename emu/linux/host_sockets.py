"""The host's sockets, in Linux's numbers. They never block: the kernel does the waiting."""

import os
import socket
from array import array
from contextlib import contextmanager
from struct import Struct
lazy from collections.abc import Iterator
lazy from typing import Any

from .abi import Errno
from .host import Numbering, error_number, errors

AF_UNIX, AF_INET, AF_INET6 = 1, 2, 10
SOL_SOCKET, SO_TYPE, SO_ERROR = 1, 3, 4
_INET = Struct("!H4s8x")
_INET6 = Struct("!HI16s")

FAMILIES = {"AF_UNIX": AF_UNIX, "AF_INET": AF_INET, "AF_INET6": AF_INET6}
SOCKET_OPTIONS = {"SO_REUSEADDR": 2, "SO_TYPE": 3, "SO_ERROR": 4, "SO_BROADCAST": 6, "SO_SNDBUF": 7, "SO_RCVBUF": 8}
SOCKET_OPTIONS |= {"SO_KEEPALIVE": 9, "SO_OOBINLINE": 10, "SO_LINGER": 13, "SO_REUSEPORT": 15, "SO_ACCEPTCONN": 30}
families = Numbering(socket, FAMILIES)
kinds = Numbering(socket, {"SOCK_STREAM": 1, "SOCK_DGRAM": 2, "SOCK_SEQPACKET": 5})
message_flags = Numbering(socket, {"MSG_OOB": 1, "MSG_PEEK": 2, "MSG_CTRUNC": 8, "MSG_TRUNC": 0x20, "MSG_EOR": 0x80})
# Linux's level -> the host's, and its options.
_LEVELS = {
    SOL_SOCKET: (socket.SOL_SOCKET, Numbering(socket, SOCKET_OPTIONS)),
    0: (socket.IPPROTO_IP, Numbering(socket, {"IP_TOS": 1, "IP_TTL": 2})),
    6: (socket.IPPROTO_TCP, Numbering(socket, {"TCP_NODELAY": 1, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 6})),
    41: (socket.IPPROTO_IPV6, Numbering(socket, {"IPV6_V6ONLY": 26})),
}
_SWITCHES = {(SOL_SOCKET, option) for option in (2, 6, 9, 10, 15, 30)} | {(6, 1), (41, 26)}  # on or off


@contextmanager
def _borrowed(fd: int) -> Iterator[socket.socket]:
    """Non-blocking only for the moment, as a host program may inherit it."""
    handle = socket.socket(fileno=fd)
    try:
        os.set_blocking(fd, False)
        yield handle
    finally:
        os.set_blocking(handle.detach(), True)


def _to_host(data: bytes) -> Any:
    family = int.from_bytes(data[:2], "little")
    if family == AF_UNIX:
        return data[2:] if data[2:3] == b"\0" else data[2:].partition(b"\0")[0]
    if family == AF_INET and len(data) >= 2 + _INET.size:
        port, address = _INET.unpack_from(data, 2)
        return socket.inet_ntop(socket.AF_INET, address), port
    if family == AF_INET6 and len(data) >= 2 + _INET6.size:
        port, flow, address = _INET6.unpack_from(data, 2)
        return socket.inet_ntop(socket.AF_INET6, address), port, flow, int.from_bytes(data[24:28], "little")
    raise Errno("EINVAL" if family in families.to_host else "EAFNOSUPPORT")


def _to_linux(address: Any) -> bytes:
    if address is None:
        return b""
    if not isinstance(address, tuple):
        return (
            AF_UNIX.to_bytes(2, "little")
            + os.fsencode(address)
            + (b"\0" if address and isinstance(address, str) else b"")
        )
    if len(address) == 2:
        return AF_INET.to_bytes(2, "little") + _INET.pack(address[1], socket.inet_pton(socket.AF_INET, address[0]))
    packed = _INET6.pack(address[1], address[2], socket.inet_pton(socket.AF_INET6, address[0].partition("%")[0]))
    return AF_INET6.to_bytes(2, "little") + packed + int(address[3]).to_bytes(4, "little")


def _address_for(handle: socket.socket, data: bytes) -> Any:
    address = _to_host(data)
    if families.to_linux.get(handle.family) != int.from_bytes(data[:2], "little"):
        raise Errno("EAFNOSUPPORT")
    return address


def create(family: int, kind: int, protocol: int, pair: bool) -> list[int]:
    if family not in families.to_host or kind not in kinds.to_host:
        raise Errno("EAFNOSUPPORT" if family not in families.to_host else "ESOCKTNOSUPPORT")
    arguments = families.to_host[family], kinds.to_host[kind], protocol
    return [handle.detach() for handle in (socket.socketpair(*arguments) if pair else [socket.socket(*arguments)])]


def bind(fd: int, address: bytes) -> None:
    with _borrowed(fd) as handle:
        handle.bind(_address_for(handle, address))


def connect(fd: int, address: bytes) -> int:
    """Linux's error number, or 0."""
    with _borrowed(fd) as handle:
        error = handle.connect_ex(_address_for(handle, address))
    return error and error_number(OSError(error, "connect"))


def listen(fd: int, backlog: int) -> None:
    with _borrowed(fd) as handle:
        handle.listen(backlog)


def accept(fd: int) -> tuple[int, bytes]:
    with _borrowed(fd) as handle:
        connection, address = handle.accept()
        connection.setblocking(True)
        return connection.detach(), _to_linux(address)


def shutdown(fd: int, how: int) -> None:
    with _borrowed(fd) as handle:
        handle.shutdown(how)


def name(fd: int, peer: bool) -> bytes:
    with _borrowed(fd) as handle:
        return _to_linux(handle.getpeername() if peer else handle.getsockname())


def send(fd: int, data: bytes, flags: int, address: bytes, passed: list[int]) -> int:
    control = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", passed))] if passed else []
    with _borrowed(fd) as handle:
        destination = _address_for(handle, address) if address else None
        return handle.sendmsg([data], control, message_flags.flags_to_host(flags), destination)


def receive(fd: int, size: int, flags: int, room: int) -> tuple[bytes, int, bytes, list[int]]:
    """The data, its flags, its sender, and at most `room` descriptors that came with it."""
    with _borrowed(fd) as handle:
        space = socket.CMSG_LEN(4 * room) if room else 0
        data, control, found, address = handle.recvmsg(size, space, message_flags.flags_to_host(flags))
    rights = b"".join(body for *kind, body in control if kind == [socket.SOL_SOCKET, socket.SCM_RIGHTS])
    passed = list(array("i", rights[: len(rights) & -4]))
    for new in passed:
        os.set_inheritable(new, False)
    return data, message_flags.flags_to_linux(found), _to_linux(address), passed


def _option(level: int, option: int) -> tuple[int, int]:
    if level not in _LEVELS or option not in _LEVELS[level][1].to_host:
        raise Errno("ENOPROTOOPT")
    return _LEVELS[level][0], _LEVELS[level][1].to_host[option]


def set_option(fd: int, level: int, option: int, value: bytes) -> None:
    with _borrowed(fd) as handle:
        handle.setsockopt(*_option(level, option), value)


def get_option(fd: int, level: int, option: int) -> bytes:
    with _borrowed(fd) as handle:
        value = handle.getsockopt(*_option(level, option), 8)
    if (level, option) in _SWITCHES:  # macOS gives the option's own bit
        return int(any(value)).to_bytes(4, "little")
    numbering = {SO_TYPE: kinds, SO_ERROR: errors}.get(option) if level == SOL_SOCKET else None
    return numbering.to_linux.get(int.from_bytes(value, "little"), 0).to_bytes(4, "little") if numbering else value
