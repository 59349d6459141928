"""Calls on names in the file system: looking at them, listing them, and changing them."""

import os
import stat
import time
from struct import Struct

from .. import abi, host, lookup
from ..abi import AT_EMPTY_PATH, AT_FDCWD, AT_SYMLINK_NOFOLLOW, SECOND, Errno
from ..lookup import existing, locate
from ..paths import Refused, inside
from .files import resize
lazy from ..abi import Address, DirFd, Fd, Int, Long, Mode, Output, Size, Text
lazy from ..paths import Place
lazy from ..process import Thread

_STAT = Struct("<3Q3I4xQ3q6q24x")
_STATX = Struct("<IIQ3IH2x4Q" + "qI4x" * 4 + "4I112x")
_STATFS = Struct("<7Q8x3Q32x")
_ENTRY = Struct("<QqHB")
_TWO_TIMES = Struct("<4q")
_STATX_BASIC_STATS = 0x7FF
_UTIME_NOW, _UTIME_OMIT = (1 << 30) - 1, (1 << 30) - 2
_RENAME_NOREPLACE = 1
_BLOCK_SIZE = 4096  # C libraries size their buffers by it, so it must not depend on the host
_WORD = (1 << 64) - 1


def _subject(thread: Thread, folder: int, path: int, flags: int, changing: bool = False) -> int | str:
    """The host's descriptor, or its path with no link left to follow."""
    if flags & AT_EMPTY_PATH and not (path and thread.text(path)):
        file = None if folder == AT_FDCWD else thread.files[folder]
        name = file.path if file else thread.process.cwd
    else:
        name = lookup.absolute(thread, folder, path)
        file = lookup.own_descriptor(thread, name)
    if file and file.fd >= 0:
        if changing and not file.changeable and thread.kernel.settings.confined:
            raise Refused(file.path or "a standard stream", read_only=True)
        return file.fd
    if lookup.own_entry(thread, name) == "exe":
        name = thread.process.program_path
    follow = not flags & AT_SYMLINK_NOFOLLOW and not (file and file.kind == stat.S_IFLNK)
    place = thread.kernel.file_system.resolve(name, follow)
    return place.for_writing() if changing else place.host_path


def _status(thread: Thread, folder: int, path: int, flags: int) -> os.stat_result:
    subject = _subject(thread, folder, path, flags)
    return thread.ask(os.fstat, subject) if isinstance(subject, int) else thread.ask(os.lstat, subject)


def _times(status: os.stat_result) -> list[tuple[int, int]]:
    return [divmod(moment, SECOND) for moment in (status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns)]


def sys_newfstatat(thread: Thread, folder: DirFd, path: Text, buffer: Address, flags: Int) -> int:
    s = _status(thread, folder, path, flags)
    identity = s.st_dev & _WORD, s.st_ino, s.st_nlink, s.st_mode, s.st_uid, s.st_gid, s.st_rdev & _WORD
    times = [*moment for moment in _times(s)]
    thread.memory.write(buffer, _STAT.pack(*identity, s.st_size, _BLOCK_SIZE, s.st_blocks, *times))
    return 0


def sys_stat(thread: Thread, path: Text, buffer: Address) -> int:
    return sys_newfstatat(thread, AT_FDCWD, path, buffer, 0)


def sys_lstat(thread: Thread, path: Text, buffer: Address) -> int:
    return sys_newfstatat(thread, AT_FDCWD, path, buffer, AT_SYMLINK_NOFOLLOW)


def _descriptor(fd: int) -> int:
    """Where AT_FDCWD has no meaning."""
    return max(fd, -1)


def sys_fstat(thread: Thread, fd: Fd, buffer: Address) -> int:
    return sys_newfstatat(thread, _descriptor(fd), 0, buffer, AT_EMPTY_PATH)


def _major_and_minor(device: int) -> tuple[int, int]:
    """As Linux splits the number that `stat` gives. The host's own way may differ."""
    return device >> 8 & 0xFFF | device >> 32 & 0xFFFF_F000, device & 0xFF | device >> 12 & 0xFFFF_FF00


def sys_statx(thread: Thread, folder: DirFd, path: Text, flags: Int, wanted: Int, buffer: Address) -> int:
    s = _status(thread, folder, path, flags)
    accessed, modified, changed = _times(s)
    basic = s.st_nlink, s.st_uid, s.st_gid, s.st_mode, s.st_ino, s.st_size, s.st_blocks, 0
    devices = *_major_and_minor(s.st_rdev), *_major_and_minor(s.st_dev)
    record = _STATX.pack(_STATX_BASIC_STATS, _BLOCK_SIZE, 0, *basic, *accessed, 0, 0, *changed, *modified, *devices)
    thread.memory.write(buffer, record)
    return 0


def _write_statfs(thread: Thread, subject: int | str, buffer: int) -> int:
    s = thread.ask(os.statvfs, subject)
    counts = s.f_blocks, s.f_bfree, s.f_bavail, s.f_files, s.f_ffree
    thread.memory.write(buffer, _STATFS.pack(0xEF53, s.f_frsize, *counts, s.f_namemax, s.f_frsize, 0))  # ext4's mark
    return 0


def sys_statfs(thread: Thread, path: Text, buffer: Address) -> int:
    return _write_statfs(thread, existing(thread, AT_FDCWD, path).host_path, buffer)


def sys_fstatfs(thread: Thread, fd: Fd, buffer: Address) -> int:
    return _write_statfs(thread, _subject(thread, _descriptor(fd), 0, AT_EMPTY_PATH), buffer)


def sys_faccessat2(thread: Thread, folder: DirFd, path: Text, mode: Int, flags: Int) -> int:
    if mode & ~7:
        raise Errno("EINVAL")
    if lookup.own_link(thread, lookup.absolute(thread, folder, path)):
        return 0
    place = existing(thread, folder, path, not flags & AT_SYMLINK_NOFOLLOW)
    writing = mode & os.W_OK and not thread.kernel.file_system.is_device(place)
    host_path = place.for_writing() if writing else place.host_path
    if mode and place.kind != stat.S_IFLNK and not thread.ask(os.access, host_path, mode):
        raise Errno("EACCES")
    return 0


def sys_faccessat(thread: Thread, folder: DirFd, path: Text, mode: Int) -> int:
    return sys_faccessat2(thread, folder, path, mode, 0)


def sys_access(thread: Thread, path: Text, mode: Int) -> int:
    return sys_faccessat2(thread, AT_FDCWD, path, mode, 0)


def sys_getxattr(thread: Thread, path: Text, name: Text) -> int:
    """No file system here has extended attributes."""
    raise Errno("EOPNOTSUPP")


sys_lgetxattr = sys_getxattr


def sys_readlinkat(thread: Thread, folder: DirFd, path: Text, buffer: Output, size: Int) -> int:
    target = lookup.own_link(thread, lookup.absolute(thread, folder, path))
    if not target:
        place = existing(thread, folder, path, follow=False)
        if place.kind != stat.S_IFLNK:
            raise Errno("EINVAL")
        target = thread.ask(host.link_target, place.host_path)[1]
    if size <= 0:
        raise Errno("EINVAL")
    data = os.fsencode(target)[:size]
    thread.memory.write(buffer, data)
    return len(data)


def sys_readlink(thread: Thread, path: Text, buffer: Output, size: Int) -> int:
    return sys_readlinkat(thread, AT_FDCWD, path, buffer, size)


def sys_getdents64(thread: Thread, fd: Fd, buffer: Address, size: Int) -> int:
    file = thread.files.usable(fd)
    if file.kind != stat.S_IFDIR:
        raise Errno("ENOTDIR")
    if file.entries is None:
        file.entries = thread.ask(host.list_folder, file.fd)
    records = bytearray()
    while file.position < len(file.entries):
        name, inode, kind = file.entries[file.position]
        encoded = os.fsencode(name)
        length = _ENTRY.size + len(encoded) + 8 & -8
        if len(records) + length > size:
            if not records:
                raise Errno("EINVAL")
            break
        file.position += 1
        records += (_ENTRY.pack(inode, file.position, length, kind >> 12) + encoded).ljust(length, b"\0")
    thread.memory.write(buffer, bytes(records))
    return len(records)


def sys_getcwd(thread: Thread, buffer: Output, size: Size) -> int:
    data = os.fsencode(thread.process.cwd) + b"\0"
    if len(data) > size:
        raise Errno("ERANGE")
    thread.memory.write(buffer, data)
    return len(data)


def _enter(thread: Thread, place: Place) -> int:
    if place.kind != stat.S_IFDIR:
        raise Errno("ENOTDIR" if place.kind else "ENOENT")
    if place.mount and place.mount.writable and not thread.ask(os.access, place.host_path, os.X_OK):
        raise Errno("EACCES")
    thread.process.cwd = place.path
    return 0


def sys_chdir(thread: Thread, path: Text) -> int:
    return _enter(thread, locate(thread, AT_FDCWD, path))


def sys_fchdir(thread: Thread, fd: Fd) -> int:
    if thread.files[fd].kind != stat.S_IFDIR:
        raise Errno("ENOTDIR")
    return _enter(thread, thread.kernel.file_system.resolve(thread.files[fd].path))


def sys_umask(thread: Thread, mask: Mode) -> int:
    old, thread.process.umask = thread.process.umask, mask & 0o777
    return old


def _new_name(thread: Thread, folder: int, path: int) -> str:
    place = locate(thread, folder, path, follow=False)
    if place.kind:
        raise Errno("EEXIST")
    return place.for_relinking()


def _old_name(thread: Thread, folder: int, path: int) -> Place:
    if thread.text(path).rstrip("/").rpartition("/")[2] in (".", ".."):
        raise Errno("EINVAL")
    return existing(thread, folder, path, follow=False)


def _apply_umask(thread: Thread, host_path: str, mode: int) -> int:
    if thread.ask(host.umask_differs, thread.process.umask):
        thread.ask(os.chmod, host_path, mode)
    return 0


def sys_mkdirat(thread: Thread, folder: DirFd, path: Text, mode: Mode) -> int:
    host_path, mode = _new_name(thread, folder, path), mode & 0o1777 & ~thread.process.umask
    thread.ask(os.mkdir, host_path, mode)
    return _apply_umask(thread, host_path, mode)


def sys_mkdir(thread: Thread, path: Text, mode: Mode) -> int:
    return sys_mkdirat(thread, AT_FDCWD, path, mode)


def sys_mknodat(thread: Thread, folder: DirFd, path: Text, mode: Mode) -> int:
    host_path = _new_name(thread, folder, path)
    if not stat.S_ISFIFO(mode & 0xFFFF):
        raise Errno("EPERM")
    mode &= 0o777 & ~thread.process.umask
    thread.ask(os.mkfifo, host_path, mode)
    return _apply_umask(thread, host_path, mode)


def sys_mknod(thread: Thread, path: Text, mode: Mode) -> int:
    return sys_mknodat(thread, AT_FDCWD, path, mode)


def sys_symlinkat(thread: Thread, target: Text, folder: DirFd, path: Text) -> int:
    thread.ask(os.symlink, thread.text(target), _new_name(thread, folder, path))
    return 0


def sys_symlink(thread: Thread, target: Text, path: Text) -> int:
    return sys_symlinkat(thread, target, AT_FDCWD, path)


def sys_linkat(thread: Thread, old_folder: DirFd, old: Text, folder: DirFd, new: Text, flags: Int) -> int:
    """The old name must be writable too, or the new one would be a way to change a read-only file."""
    source = existing(thread, old_folder, old, follow=bool(flags & abi.AT_SYMLINK_FOLLOW))
    thread.ask(host.hard_link, source.for_writing(), _new_name(thread, folder, new))
    return 0


def sys_link(thread: Thread, old: Text, new: Text) -> int:
    return sys_linkat(thread, AT_FDCWD, old, AT_FDCWD, new, 0)


def sys_unlinkat(thread: Thread, folder: DirFd, path: Text, flags: Int) -> int:
    thread.ask(os.rmdir if flags & abi.AT_REMOVEDIR else host.unlink, _old_name(thread, folder, path).for_relinking())
    return 0


def sys_unlink(thread: Thread, path: Text) -> int:
    return sys_unlinkat(thread, AT_FDCWD, path, 0)


def sys_rmdir(thread: Thread, path: Text) -> int:
    return sys_unlinkat(thread, AT_FDCWD, path, abi.AT_REMOVEDIR)


def sys_renameat2(thread: Thread, old_folder: DirFd, old: Text, folder: DirFd, new: Text, flags: Int) -> int:
    source, target = _old_name(thread, old_folder, old), locate(thread, folder, new, follow=False)
    if flags & ~_RENAME_NOREPLACE or (flags and target.kind):
        raise Errno("EINVAL" if flags & ~_RENAME_NOREPLACE else "EEXIST")
    thread.ask(os.rename, source.for_relinking(), target.for_relinking())

    def renamed(path: str) -> str:
        return target.path + path[len(source.path) :] if inside(path, source.path) else path

    for process in thread.kernel.processes.values():
        process.cwd = renamed(process.cwd)
        for file in process.files.files.values():
            file.path = renamed(file.path)
    return 0


def sys_renameat(thread: Thread, old_folder: DirFd, old: Text, folder: DirFd, new: Text) -> int:
    return sys_renameat2(thread, old_folder, old, folder, new, 0)


def sys_rename(thread: Thread, old: Text, new: Text) -> int:
    return sys_renameat2(thread, AT_FDCWD, old, AT_FDCWD, new, 0)


def sys_truncate(thread: Thread, path: Text, size: Long) -> int:
    return resize(thread, existing(thread, AT_FDCWD, path).for_writing(), size)


def _change_mode(thread: Thread, subject: int | str, mode: int) -> int:
    """A confined program may not leave a set-user-ID file behind."""
    thread.ask(os.chmod, subject, mode & (0o1777 if thread.kernel.settings.confined else 0o7777))
    return 0


def sys_fchmodat(thread: Thread, folder: DirFd, path: Text, mode: Mode) -> int:
    subject = _subject(thread, folder, path, 0, changing=True)
    if isinstance(subject, str) and thread.ask(os.path.islink, subject):
        raise Errno("EOPNOTSUPP")
    return _change_mode(thread, subject, mode)


def sys_chmod(thread: Thread, path: Text, mode: Mode) -> int:
    return sys_fchmodat(thread, AT_FDCWD, path, mode)


def sys_fchmod(thread: Thread, fd: Fd, mode: Mode) -> int:
    thread.files.usable(fd)
    return _change_mode(thread, _subject(thread, fd, 0, AT_EMPTY_PATH, changing=True), mode)


def sys_fchownat(thread: Thread, folder: DirFd, path: Text, user: Int, group: Int, flags: Int) -> int:
    subject = _subject(thread, folder, path, flags, changing=True)
    if isinstance(subject, int):
        thread.ask(os.fchown, subject, user, group)
    else:
        thread.ask(os.lchown, subject, user, group)
    return 0


def sys_chown(thread: Thread, path: Text, user: Int, group: Int) -> int:
    return sys_fchownat(thread, AT_FDCWD, path, user, group, 0)


def sys_lchown(thread: Thread, path: Text, user: Int, group: Int) -> int:
    return sys_fchownat(thread, AT_FDCWD, path, user, group, AT_SYMLINK_NOFOLLOW)


def sys_fchown(thread: Thread, fd: Fd, user: Int, group: Int) -> int:
    return sys_fchownat(thread, _descriptor(fd), 0, user, group, AT_EMPTY_PATH)


def _set_times(thread: Thread, folder: int, path: int, flags: int, fields: tuple[int, ...] | None) -> int:
    """`fields` are seconds and nanoseconds, of the last access and of the last change."""
    flags |= 0 if path else AT_EMPTY_PATH
    subject, now = _subject(thread, folder, path, flags, changing=True), thread.ask(time.time_ns)
    status = _status(thread, folder, path, flags)
    fields = fields or (0, _UTIME_NOW, 0, _UTIME_NOW)
    moments = []
    for seconds, nanoseconds, old in (*fields[:2], status.st_atime_ns), (*fields[2:], status.st_mtime_ns):
        if not (0 <= nanoseconds < SECOND or nanoseconds in (_UTIME_NOW, _UTIME_OMIT)):
            raise Errno("EINVAL")
        moments.append({_UTIME_NOW: now, _UTIME_OMIT: old}.get(nanoseconds, seconds * SECOND + nanoseconds))
    thread.ask(host.set_times, subject, moments[0], moments[1])
    return 0


def sys_utimensat(thread: Thread, folder: DirFd, path: Text, times: Address, flags: Int) -> int:
    return _set_times(thread, folder, path, flags, thread.memory.unpack(_TWO_TIMES, times) if times else None)


def sys_futimesat(thread: Thread, folder: DirFd, path: Text, times: Address) -> int:
    t = thread.memory.unpack(_TWO_TIMES, times) if times else None
    return _set_times(thread, folder, path, 0, t and (t[0], t[1] * 1000, t[2], t[3] * 1000))


def sys_utimes(thread: Thread, path: Text, times: Address) -> int:
    return sys_futimesat(thread, AT_FDCWD, path, times)


def sys_utime(thread: Thread, path: Text, times: Address) -> int:
    read = thread.memory.read_number
    return _set_times(
        thread, AT_FDCWD, path, 0, (read(times, 8, True), 0, read(times + 8, 8, True), 0) if times else None
    )
