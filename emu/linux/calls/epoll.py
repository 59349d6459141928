"""`epoll`, on top of the host's `poll`, which macOS has too."""

import os
from struct import Struct

from .. import abi, host
from ..abi import POLLERR, POLLHUP, POLLIN, POLLOUT, POLLPRI, Errno
from ..descriptors import OpenFile
from ..process import Blocked
from .clocks import deadline_after, has_passed
from .signals import wait_under_mask
lazy from ..abi import Address, Fd, Int, OpenFlags
lazy from ..process import Thread

_ADD, _DELETE, _MODIFY = 1, 2, 3
_ONE_SHOT, _EDGE_TRIGGERED = 1 << 30, 1 << 31
_EVENT = Struct("<IQ")


class Watch:
    """An edge-triggered one repeats an event only after the program has used the file again."""

    def __init__(self, fd: int, file: OpenFile, events: int, data: int) -> None:
        self.fd = fd
        self.file = file
        self.events = events
        self.data = data
        self.armed = True
        self.reported = 0
        self.uses = file.uses

    def wanted(self) -> int:
        if self.uses != self.file.uses or not self.events & _EDGE_TRIGGERED:
            self.uses, self.reported = self.file.uses, 0
        over = not self.armed or self.reported & (POLLERR | POLLHUP)
        return 0 if over else (self.events & (POLLIN | POLLPRI | POLLOUT) | POLLERR | POLLHUP) & ~self.reported


class Epoll(OpenFile):
    def __init__(self, placeholder: int) -> None:
        super().__init__(placeholder, 0, abi.O_RDWR)
        self.changeable = False
        self.watches: list[Watch] = []


def _watches(thread: Thread, fd: int) -> list[Watch]:
    epoll = thread.files[fd]
    if not isinstance(epoll, Epoll):
        raise Errno("EINVAL")
    epoll.watches[:] = [watch for watch in epoll.watches if watch.file.references]
    return epoll.watches


def sys_epoll_create1(thread: Thread, flags: OpenFlags) -> int:
    if flags & ~abi.O_CLOEXEC:
        raise Errno("EINVAL")
    return thread.files.add(Epoll(thread.ask(os.open, os.devnull, os.O_RDONLY)), flags)


def sys_epoll_create(thread: Thread, size: Int) -> int:
    return sys_epoll_create1(thread, 0 if size > 0 else -1)


def sys_epoll_ctl(thread: Thread, epoll: Fd, operation: Int, fd: Fd, event: Address) -> int:
    watches, file = _watches(thread, epoll), thread.files.usable(fd)
    if not file.may_wait or operation not in (_ADD, _DELETE, _MODIFY):
        raise Errno("EINVAL" if file.may_wait else "EPERM")
    old = next((watch for watch in watches if watch.fd == fd and watch.file is file), None)
    if (old is None) != (operation == _ADD):
        raise Errno("EEXIST" if old else "ENOENT")
    if operation != _DELETE:
        watches.append(Watch(fd, file, *thread.memory.unpack(_EVENT, event)))
    if old:
        watches.remove(old)
    thread.kernel.scheduler.wake(*thread.process.threads)  # one of them may be waiting on this set
    return 0


def sys_epoll_wait(thread: Thread, epoll: Fd, events: Address, count: Int, milliseconds: Int) -> int:
    watches = _watches(thread, epoll)
    if count <= 0:
        raise Errno("EINVAL")
    interests: dict[int, int] = {}
    for watch in watches:
        if wanted := watch.wanted():
            interests[watch.file.fd] = interests.get(watch.file.fd, 0) | wanted
    ready = thread.ask(host.ready, interests)
    found = [(watch, happened) for watch in watches if (happened := ready.get(watch.file.fd, 0) & watch.wanted())][
        :count
    ]
    deadline = deadline_after(thread, milliseconds * 1_000_000 if milliseconds >= 0 else None)
    if not found and not has_passed(thread, deadline):
        raise Blocked(interests, deadline, restartable=False)
    thread.memory.write(events, b"".join(_EVENT.pack(happened, watch.data) for watch, happened in found))
    for watch, happened in found:
        watch.reported |= happened
        watch.armed = not watch.events & _ONE_SHOT
        watches.append(watches.pop(watches.index(watch)))  # so that the others come first next time
    return len(found)


def sys_epoll_pwait(thread: Thread, epoll: Fd, events: Address, count: Int, milliseconds: Int, mask: Address) -> int:
    wait_under_mask(thread, mask)
    return sys_epoll_wait(thread, epoll, events, count, milliseconds)
