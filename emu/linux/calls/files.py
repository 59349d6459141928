"""Calls that open files, and that work on descriptors."""

import os
import stat
from struct import Struct
lazy import time

from ...machine.paging import WRITE
from .. import abi, host, lookup
from ..abi import AT_FDCWD, O_ACCMODE, O_APPEND, O_CLOEXEC, O_CREAT, O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY, Errno
from ..descriptors import OpenFile
from ..lifecycle import close_descriptor
from ..process import Blocked
from .basic import charge_output, opened_for
lazy from ..abi import Address, DirFd, Fd, Int, Long, Mode, OpenFlags, Text
lazy from ..paths import Place
lazy from ..process import Thread
lazy from .locks import record_lock

F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC, F_GETPIPE_SZ = 0, 1, 2, 3, 4, 1030, 1032
_LOCK_COMMANDS = 5, 6, 7, 36, 37, 38
_SEEK_DATA, _SEEK_HOLE = 3, 4
_PAIR = Struct("<ii")
_RETRY = 2_000_000


def retry_soon(thread: Thread) -> Blocked:
    """For what the host cannot be polled about."""
    return Blocked(deadline=thread.ask(time.monotonic_ns) + _RETRY)


def sys_openat(thread: Thread, folder: DirFd, path: Text, flags: OpenFlags, mode: Mode) -> int:
    name = lookup.absolute(thread, folder, path)
    file = lookup.open_special(thread, name, flags)
    if file is None:
        exclusive = flags & O_CREAT and flags & abi.O_EXCL
        place = thread.kernel.file_system.resolve(name, follow=not (flags & abi.O_NOFOLLOW or exclusive))
        if not place.kind and name.endswith("/") and flags & O_CREAT:
            raise Errno("EISDIR")
        file = _open(thread, place, flags, mode & 0o1777 if thread.kernel.settings.confined else mode & 0o7777)
    return thread.files.add(file, flags & O_CLOEXEC)


def _open(thread: Thread, place: Place, flags: int, mode: int) -> OpenFile:
    ask, kind = thread.ask, place.kind
    if thread.kernel.file_system.is_device(place):
        host_path = "/dev/zero" if place.path == "/dev/full" else place.host_path  # macOS has no /dev/full
        kind, flags = stat.S_IFCHR, flags & ~(O_CREAT | abi.O_TRUNC) if not flags & abi.O_EXCL else flags
    elif not kind and not flags & O_CREAT:
        raise Errno("ENOENT")
    elif flags & abi.O_PATH:
        if flags & abi.O_DIRECTORY and kind != stat.S_IFDIR:
            raise Errno("ENOTDIR")
        return OpenFile(-1, kind, flags, place.path)
    elif flags & (O_ACCMODE | abi.O_TRUNC) or not kind:
        host_path = place.for_writing()
    else:
        host_path = place.for_reading()
    if flags & abi.O_TMPFILE:
        if not flags & O_ACCMODE:
            raise Errno("EINVAL")
        return OpenFile(ask(host.nameless_file, b"", host_path), stat.S_IFREG, flags)
    try:
        fd = ask(host.open_file, host_path, flags, mode, thread.process.umask)
    except OSError as error:
        if kind == stat.S_IFIFO and host.error_number(error) == abi.ERRORS["ENXIO"] and not flags & O_NONBLOCK:
            raise retry_soon(thread) from None  # until it has a reader
        raise
    if kind and flags & abi.O_TRUNC:
        _note_truncation(thread)
    file = OpenFile(fd, kind or stat.S_IFREG, flags, place.path)
    file.terminal = kind == stat.S_IFCHR and ask(os.isatty, fd)
    file.metered |= file.terminal
    file.changeable = bool(place.mount and place.mount.writable)
    return file


def sys_open(thread: Thread, path: Text, flags: OpenFlags, mode: Mode) -> int:
    return sys_openat(thread, AT_FDCWD, path, flags, mode)


def sys_creat(thread: Thread, path: Text, mode: Mode) -> int:
    return sys_openat(thread, AT_FDCWD, path, O_CREAT | O_WRONLY | abi.O_TRUNC, mode)


def sys_memfd_create(thread: Thread, name: Text, flags: Int) -> int:
    return thread.files.add(OpenFile(thread.ask(host.nameless_file), stat.S_IFREG, O_RDWR), flags & 1)


def sys_close(thread: Thread, fd: Fd) -> int:
    close_descriptor(thread.kernel, thread.process, fd)
    return 0


def sys_close_range(thread: Thread, first: Fd, last: Fd, flags: Int) -> int:
    for fd in [fd for fd in thread.files.files if first <= fd <= last & 0xFFFF_FFFF]:
        if flags & 4:  # CLOSE_RANGE_CLOEXEC
            thread.files.close_on_exec.add(fd)
        else:
            sys_close(thread, fd)
    return 0


def sys_lseek(thread: Thread, fd: Fd, offset: Long, whence: Int) -> int:
    file = thread.files[fd]
    if file.kind == stat.S_IFDIR:
        file.position = max(offset + (file.position if whence == os.SEEK_CUR else 0), 0)
        file.entries = file.entries if file.position else None
        return file.position
    if whence in (_SEEK_DATA, _SEEK_HOLE):  # a file may always claim to have no holes
        size = thread.ask(os.fstat, file.fd).st_size
        if not 0 <= offset < size:
            raise Errno("ENXIO")
        offset, whence = offset if whence == _SEEK_DATA else size, os.SEEK_SET
    if file.may_wait:
        raise Errno("ESPIPE")
    return thread.ask(os.lseek, file.fd, offset, whence)


def sys_dup(thread: Thread, fd: Fd) -> int:
    return thread.files.add(thread.files[fd])


def sys_dup2(thread: Thread, fd: Fd, new: Fd) -> int:
    file = thread.files[fd]
    if not 0 <= new < thread.files.limit:
        raise Errno("EBADF")
    if new != fd:
        if new in thread.files.files:
            sys_close(thread, new)
        thread.files.put(new, file)
    return new


def sys_dup3(thread: Thread, fd: Fd, new: Fd, flags: OpenFlags) -> int:
    if fd == new or flags & ~O_CLOEXEC:
        raise Errno("EINVAL")
    sys_dup2(thread, fd, new)
    if flags:
        thread.files.close_on_exec.add(new)
    return new


def add_pair(thread: Thread, address: int, first: OpenFile, second: OpenFile, flags: int) -> int:
    """Two new descriptors, or neither."""
    files = thread.files
    is_full = len(files.files) + 2 > files.limit or not files.host_has_room(second)
    if is_full or thread.memory.accessible(address, _PAIR.size, WRITE) < _PAIR.size:
        for file in first, second:
            thread.ask(os.close, file.fd)
        raise Errno("EMFILE" if is_full else "EFAULT")
    thread.memory.write(address, _PAIR.pack(files.add(first, flags & O_CLOEXEC), files.add(second, flags & O_CLOEXEC)))
    return 0


def sys_pipe2(thread: Thread, ends: Address, flags: OpenFlags) -> int:
    if flags & ~(O_CLOEXEC | O_NONBLOCK):
        raise Errno("EINVAL")
    reading, writing = thread.ask(os.pipe)
    pair = OpenFile(reading, stat.S_IFIFO, flags | O_RDONLY), OpenFile(writing, stat.S_IFIFO, flags | O_WRONLY)
    return add_pair(thread, ends, *pair, flags)


def sys_pipe(thread: Thread, ends: Address) -> int:
    return sys_pipe2(thread, ends, 0)


def sys_fcntl(thread: Thread, fd: Fd, command: Int, argument: Address) -> int:
    files = thread.files
    file = files[fd]
    if command in (F_DUPFD, F_DUPFD_CLOEXEC) and argument & 0xFFFF_FFFF < files.limit:
        return files.add(file, command == F_DUPFD_CLOEXEC, argument & 0xFFFF_FFFF)
    if command == F_GETFD:
        return int(fd in files.close_on_exec)
    if command == F_SETFD:
        (files.close_on_exec.add if argument & 1 else files.close_on_exec.discard)(fd)
        return 0
    if command == F_GETFL:
        return file.flags | (abi.O_LARGEFILE if file.path else 0)
    if command == F_SETFL:
        if (argument ^ file.flags) & O_APPEND:
            thread.ask(host.set_append, files.usable(fd).fd, bool(argument & O_APPEND))
        file.flags = file.flags & ~(O_APPEND | O_NONBLOCK) | argument & (O_APPEND | O_NONBLOCK)
        return 0
    if command == F_GETPIPE_SZ and file.kind == stat.S_IFIFO:
        return 1 << 16
    if command in _LOCK_COMMANDS:
        return record_lock(thread, files.usable(fd), command, argument)
    raise Errno("EINVAL")


def _note_truncation(thread: Thread) -> None:
    for process in thread.kernel.processes.values():
        process.memory.files_have_shrunk()


def resize(thread: Thread, file: int | str, size: int) -> int:
    growth = max(size - thread.ask(os.stat, file).st_size, 0)
    if charge_output(thread, growth) == growth:
        thread.ask(os.truncate, file, size)
        _note_truncation(thread)
    return 0


def sys_ftruncate(thread: Thread, fd: Fd, size: Long) -> int:
    if thread.files[fd].flags & O_ACCMODE == O_RDONLY:
        raise Errno("EINVAL")
    return resize(thread, thread.files[fd].fd, size)


def sys_fallocate(thread: Thread, fd: Fd, mode: Int, offset: Long, size: Long) -> int:
    file = opened_for(thread, fd, O_WRONLY)
    if mode or offset < 0 or size <= 0:
        raise Errno("EOPNOTSUPP" if mode else "EINVAL")
    return resize(thread, file.fd, max(offset + size, thread.ask(os.fstat, file.fd).st_size))


def sys_fsync(thread: Thread, fd: Fd) -> int:
    thread.ask(os.fsync, thread.files.usable(fd).fd)
    return 0


sys_fdatasync = sys_fsync


def sys_fadvise64(thread: Thread, fd: Fd, offset: Long, size: Long, advice: Int) -> int:
    if thread.files[fd].may_wait:
        raise Errno("ESPIPE")
    return 0


def sys_sync(thread: Thread) -> int:
    """Linux promises only to begin writing, which the host does by itself."""
    return 0
