"""Open files, and a process's table of descriptors for them."""

import os
import stat

from . import abi, host
from .abi import Errno
lazy from .asking import Ask

_SPARE_ON_HOST = 16


class OpenFile:
    """What `dup` and `fork` share. It has one descriptor on the host, which blocks whatever `flags` says."""

    def __init__(self, fd: int, kind: int, flags: int, path: str = "") -> None:
        self.fd = fd  # -1 if it was opened with O_PATH
        self.kind = kind  # S_IF*
        self.flags = flags & (abi.O_ACCMODE | abi.O_APPEND | abi.O_NONBLOCK | abi.O_SYNC | abi.O_PATH)
        self.path = path
        self.references = 0
        self.uses = 0  # by calls that may change what it is ready for
        self.inherited = False  # the host's descriptor is not ours to close
        self.terminal = False
        self.other_end: int | None = None  # the number in /dev/pts, if this is a pseudo-terminal's master
        self.changeable = True  # its mode, owner and times
        self.metered = kind == stat.S_IFREG  # what is written counts as output
        self.entries: list[tuple[str, int, int]] | None = None  # a folder's, from the first read
        self.position = 0  # in `entries`
        self.timeouts: dict[int, int] = {}  # a socket's, by the event waited for

    @classmethod
    def inherit(cls, ask: Ask, fd: int) -> OpenFile:
        kind, flags, terminal = ask(host.describe, fd)
        file = cls(fd, kind, flags & ~abi.O_NONBLOCK)
        file.inherited = file.metered = True
        file.terminal = terminal
        file.changeable = False
        return file

    @property
    def may_wait(self) -> bool:
        return self.terminal or self.kind in (stat.S_IFIFO, stat.S_IFSOCK)


class Descriptors:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self.files: dict[int, OpenFile] = {}
        self.close_on_exec: set[int] = set()
        self.limit = 1024

    def __getitem__(self, number: int) -> OpenFile:
        if number not in self.files:
            raise Errno("EBADF")
        return self.files[number]

    def usable(self, number: int) -> OpenFile:
        """Not one that only names a path."""
        if self[number].fd < 0:
            raise Errno("EBADF")
        return self.files[number]

    def add(self, file: OpenFile, close_on_exec: int = 0, lowest: int = 0) -> int:
        number = lowest
        while number in self.files:
            number += 1
        if number >= self.limit or not self.host_has_room(file):
            self._discard(file)
            raise Errno("EMFILE")
        self.put(number, file, close_on_exec)
        return number

    def host_has_room(self, file: OpenFile) -> bool:
        """The emulator needs a few of the host's descriptors for itself, if only to import a module."""
        return bool(file.references) or file.fd < self._ask(host.descriptor_limit) - _SPARE_ON_HOST

    def put(self, number: int, file: OpenFile, close_on_exec: int = 0) -> None:
        file.references += 1
        if number in self.files:
            self.close(number)
        self.files[number] = file
        if close_on_exec:
            self.close_on_exec.add(number)

    def close(self, number: int) -> None:
        file = self[number]
        del self.files[number]
        self.close_on_exec.discard(number)
        file.references -= 1
        self._discard(file)

    def _discard(self, file: OpenFile) -> None:
        if not file.references and not file.inherited and file.fd >= 0:
            self._ask(os.close, file.fd)

    def copy(self) -> Descriptors:
        copy = Descriptors(self._ask)
        copy.limit = self.limit
        for number, file in self.files.items():
            copy.put(number, file, number in self.close_on_exec)
        return copy
