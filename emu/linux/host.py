"""The host's files and terminals, in Linux's numbers. Linux and macOS differ only here and in the other host_ modules.

The kernel calls nothing in these modules, or in `os` and `time`, directly. It goes through `kernel.ask`, as in
`ask(os.mkdir, path, mode)`, and what goes in and out is plain data. So a run can be recorded and played back by
replacing that one function.
"""

import errno
import os
import select
import stat
import sys
from functools import lru_cache, partial
lazy import fcntl
lazy import resource
lazy import shutil
lazy import struct
lazy import tempfile
lazy from collections.abc import Mapping

from . import abi


class Numbering:
    """Linux's numbers for some names, against those that a module of the host's Python gives the same names."""

    def __init__(self, module: object, linux: Mapping[str, int]) -> None:
        self.to_host: dict[int, int] = {n: getattr(module, name) for name, n in linux.items() if hasattr(module, name)}
        self.to_linux = {getattr(module, name): n for name, n in linux.items() if hasattr(module, name)}
        self.flags_to_host = lru_cache(128)(partial(_convert_flags, self.to_host))
        self.flags_to_linux = lru_cache(128)(partial(_convert_flags, self.to_linux))


def _convert_flags(table: dict[int, int], flags: int) -> int:
    result = 0
    for bits, converted in table.items():
        if bits and flags & bits == bits:
            result |= converted
    return result


def names_in_abi(names: str) -> dict[str, int]:
    return {name: getattr(abi, name) for name in names.split()}


_DESCRIPTORS_WANTED = 10_240  # macOS's OPEN_MAX
_FD_SETSIZE, _SELECT_SPELL = 1024, 0.01
ERROR_NUMBERS = abi.ERRORS | {"ENOTSUP": abi.ERRORS["EOPNOTSUPP"]}  # one error on Linux, two on macOS
OPEN_FLAGS = names_in_abi("O_WRONLY O_RDWR O_CREAT O_EXCL O_TRUNC O_APPEND O_NONBLOCK O_SYNC O_DIRECTORY")
errors = Numbering(errno, ERROR_NUMBERS)
open_flags = Numbering(os, OPEN_FLAGS)
poll_events = Numbering(select, names_in_abi("POLLIN POLLPRI POLLOUT POLLERR POLLHUP POLLNVAL"))


def error_number(error: OSError) -> int:
    return errors.to_linux.get(error.errno or 0, abi.ERRORS["EIO"])


def open_file(path: str, flags: int, mode: int, umask: int) -> int:
    """`path` has been resolved, so a link at its end is not followed. Opening a FIFO does not wait."""
    created = bool(flags & abi.O_CREAT and umask_differs(umask)) and not os.path.lexists(path)
    fd = os.open(path, open_flags.flags_to_host(flags) | os.O_NONBLOCK | os.O_NOCTTY | os.O_NOFOLLOW, mode & ~umask)
    os.set_blocking(fd, True)
    if created:
        os.fchmod(fd, mode & ~umask)
    return fd


_umask: list[int] = []


def umask() -> int:
    if not _umask:
        _umask.append(os.umask(0o022))  # it can only be read by setting it
        os.umask(_umask[0])
    return _umask[0]


def umask_differs(wanted: int) -> bool:
    """Whether the host's mask would take away permissions that the program's leaves."""
    return bool(umask() & ~wanted)


def descriptor_limit() -> int:
    return os.sysconf("SC_OPEN_MAX")


def allow_more_descriptors() -> None:
    """A program may have 1,024 for each process. macOS starts the emulator with 256 in all."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = _DESCRIPTORS_WANTED if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS_WANTED)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(most, descriptor_limit()), hard))


def identity(fd: int) -> tuple[int, int]:
    status = os.fstat(fd)
    return status.st_dev, status.st_ino


def describe(fd: int) -> tuple[int, int, bool]:
    """An open file's type, its flags, and whether it is a terminal."""
    flags = open_flags.flags_to_linux(fcntl.fcntl(fd, fcntl.F_GETFL))
    return stat.S_IFMT(os.fstat(fd).st_mode), flags, os.isatty(fd)


def set_append(fd: int, append: bool) -> None:
    fcntl.fcntl(fd, fcntl.F_SETFL, fcntl.fcntl(fd, fcntl.F_GETFL) & ~os.O_APPEND | (os.O_APPEND if append else 0))


def ready(interests: Mapping[int, int], timeout: float | None = 0) -> dict[int, int]:
    """Poll descriptors for events, for at most `timeout` seconds. Gives those that have any."""
    poller = select.poll()
    for fd, events in interests.items():
        poller.register(fd, poll_events.flags_to_host(events))
    found = {fd: poll_events.flags_to_linux(events) for fd, events in poller.poll(timeout and timeout * 1000)}
    if abi.POLLNVAL not in found.values():
        return found
    return _ready_with_devices(interests, {fd for fd, events in found.items() if events == abi.POLLNVAL}, timeout)


def _ready_with_devices(interests: Mapping[int, int], devices: set[int], timeout: float | None) -> dict[int, int]:
    """macOS cannot poll a terminal or other device. `select` can, but tells of no hang-up and takes no high fd."""
    wanted = [
        [fd for fd, events in interests.items() if events & event and fd < _FD_SETSIZE]
        for event in (abi.POLLIN, abi.POLLOUT)
    ]
    if max(interests) >= _FD_SETSIZE:
        timeout = _SELECT_SPELL if timeout is None else min(timeout, _SELECT_SPELL)
    readable, writable, _ = select.select(wanted[0], wanted[1], [], timeout)
    found = ready({fd: events for fd, events in interests.items() if fd not in devices})
    for fd in devices.intersection(readable + writable):
        found[fd] = abi.POLLIN * (fd in readable) | abi.POLLOUT * (fd in writable)
    return found


def read_if_ready(fd: int, size: int) -> bytes | None:
    return os.read(fd, size) if ready({fd: abi.POLLIN}) else None


def write_while_ready(fd: int, data: bytes, terminal: bool) -> int:
    """As much as a pipe takes without waiting. It may be shared with other programs, so it is left blocking."""
    done, piece = 0, 256 if terminal else select.PIPE_BUF  # what being ready promises room for
    while done < len(data) and ready({fd: abi.POLLOUT}):
        done += os.write(fd, data[done : done + piece])
    return done


def read_file(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def read_program(path: str) -> bytes:
    """All of an ELF file; only the start of any other, which may be large and is not ours to run."""
    with open(path, "rb") as file:
        start = file.read(256)
        return start + file.read() if start.startswith(b"\x7fELF") else start


def link_target(path: str) -> tuple[int, str]:
    """A file's type, or 0 if there is none; and where it points, if it is a symbolic link."""
    try:
        kind = stat.S_IFMT(os.lstat(path).st_mode)
    except FileNotFoundError:
        return 0, ""
    return kind, os.readlink(path) if kind == stat.S_IFLNK else ""


def list_folder(fd: int) -> list[tuple[str, int, int]]:
    """The name, inode and type of each entry. The type is 0 for a device, FIFO or socket."""
    own = os.fstat(fd).st_ino
    entries = [(".", own, stat.S_IFDIR), ("..", os.stat("..", dir_fd=fd).st_ino, stat.S_IFDIR)]
    with os.scandir(fd) as listing:
        for entry in listing:
            tests = (entry.is_symlink, stat.S_IFLNK), (entry.is_dir, stat.S_IFDIR), (entry.is_file, stat.S_IFREG)
            entries.append((entry.name, entry.inode(), next((kind for test, kind in tests if test()), 0)))
    return entries


def unlink(path: str) -> None:
    if stat.S_ISDIR(os.lstat(path).st_mode):  # macOS would say EPERM
        raise OSError(errno.EISDIR, path)
    os.unlink(path)


def hard_link(old: str, new: str) -> None:
    os.link(old, new, follow_symlinks=False)


def set_times(file: str | int, accessed: int, modified: int) -> None:
    os.utime(file, ns=(accessed, modified), follow_symlinks=isinstance(file, int))


def make_private_folder() -> str:
    return os.path.realpath(tempfile.mkdtemp(prefix="tcc-py-"))


def remove_private_folder(folder: str) -> None:
    for parent, folders, _ in os.walk(folder):  # the program may have taken away permissions
        for name in folders:
            if not os.path.islink(path := os.path.join(parent, name)):
                os.chmod(path, 0o700)
    shutil.rmtree(folder, ignore_errors=True)


def nameless_file(contents: bytes = b"", folder: str | None = None) -> int:
    fd, path = tempfile.mkstemp(dir=folder)
    os.unlink(path)
    os.pwrite(fd, contents, 0)
    return fd


def record_lock(fd: int, test_only: bool, kind: int, start: int, length: int) -> tuple[int, int, int, int]:
    """F_GETLK or F_SETLK. Kinds are 0 to read, 1 to write and 2 for none. Gives (kind, start, length, pid)."""
    kinds = fcntl.F_RDLCK, fcntl.F_WRLCK, fcntl.F_UNLCK
    fields = {"kind": kinds[kind], "whence": os.SEEK_SET, "start": start, "length": length, "pid": 0}
    layout, order = "hhqqi4x", list(fields)
    if sys.platform == "darwin":
        layout, order = "qqihh", ["start", "length", "pid", "kind", "whence"]
    request = struct.pack(layout, *[fields[name] for name in order])
    answer = fcntl.fcntl(fd, fcntl.F_GETLK if test_only else fcntl.F_SETLK, request)
    fields = dict(zip(order, struct.unpack(layout, answer), strict=True))
    return kinds.index(fields["kind"]), fields["start"], fields["length"], fields["pid"]


def whole_file_lock(fd: int, kind: int) -> None:
    """`flock`, without waiting. Kinds are as for `record_lock`."""
    fcntl.flock(fd, (fcntl.LOCK_SH, fcntl.LOCK_EX, fcntl.LOCK_UN)[kind] | fcntl.LOCK_NB)
