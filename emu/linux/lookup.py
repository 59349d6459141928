"""From a system call's path argument to a file, and the few paths that stand for the process itself."""

import os
import stat

from . import abi, host
from .abi import Errno
from .descriptors import OpenFile
lazy from .calls.terminals import open_pseudo_terminal
lazy from .paths import Place
lazy from .process import Thread

_STANDARD = {"/dev/stdin": "fd/0", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}


def absolute(thread: Thread, folder: int, address: int) -> str:
    path = thread.text(address)
    if not path:
        raise Errno("ENOENT")
    if path.startswith("/"):
        return path
    if folder == abi.AT_FDCWD:
        return f"{thread.process.cwd}/{path}"
    if thread.files[folder].kind != stat.S_IFDIR:
        raise Errno("ENOTDIR")
    return f"{thread.files[folder].path}/{path}"


def locate(thread: Thread, folder: int, address: int, follow: bool = True) -> Place:
    return thread.kernel.file_system.resolve(absolute(thread, folder, address), follow)


def existing(thread: Thread, folder: int, address: int, follow: bool = True) -> Place:
    place = locate(thread, folder, address, follow)
    if not place.kind:
        raise Errno("ENOENT")
    return place


def own_entry(thread: Thread, path: str) -> str:
    """What follows /proc/self/ in a path that means the same; otherwise empty."""
    for prefix in "/proc/self/", "/proc/thread-self/", f"/proc/{thread.process.pid}/":
        if path.startswith(prefix):
            return path[len(prefix) :]
    return path[len("/dev/") :] if path.startswith("/dev/fd/") else _STANDARD.get(path, "")


def own_descriptor(thread: Thread, path: str) -> OpenFile | None:
    folder, _, number = own_entry(thread, path).partition("/")
    if folder != "fd" or not (number.isascii() and number.isdigit()):
        return None
    if int(number) not in thread.files.files:
        raise Errno("ENOENT")
    return thread.files[int(number)]


def own_link(thread: Thread, path: str) -> str:
    if file := own_descriptor(thread, path):
        return file.path or (thread.ask(os.ttyname, file.fd) if file.terminal else f"pipe:[{file.fd}]")
    return {"exe": thread.process.program_path, "cwd": thread.process.cwd}.get(own_entry(thread, path), "")


def open_special(thread: Thread, path: str, flags: int) -> OpenFile | None:
    if file := own_descriptor(thread, path):
        return file
    if path == "/dev/ptmx" or path.startswith("/dev/pts/"):
        return open_pseudo_terminal(thread, path, flags)
    process, entry = thread.process, own_entry(thread, path)
    if entry == "exe" and process.program:
        contents = process.program.data
    elif entry == "cmdline":
        contents = b"".join(argument + b"\0" for argument in process.argv)
    elif entry == "maps":
        contents = os.fsencode(_describe_regions(thread))
    else:
        return None
    if flags & abi.O_ACCMODE:
        raise Errno("EACCES")
    return OpenFile(thread.ask(host.nameless_file, contents), stat.S_IFREG, flags, path)


def _describe_regions(thread: Thread) -> str:
    lines = []
    for region in thread.memory.regions:
        fields = f"{region.start:08x}-{region.end:08x} {region.rights}{'s' if region.shared else 'p'} 00000000 00:00 0"
        lines.append(f"{fields:73}{region.name}".rstrip() + "\n")
    return "".join(lines)
