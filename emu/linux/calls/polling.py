"""Calls that wait on several descriptors."""

from struct import Struct

from .. import host
from ..abi import POLLERR, POLLHUP, POLLIN, POLLNVAL, POLLOUT, POLLPRI, Errno
from ..process import Blocked
from .clocks import MICROSECONDS, deadline_after, encode_time, has_passed, read_time, time_left
from .signals import wait_under_mask
lazy from ..abi import Address, Int, Size
lazy from ..process import Thread

_POLLFD = Struct("<ihh")
_POLLRDNORM, _POLLWRNORM = 0x40, 0x100
# For each of `select`'s three sets: what to ask for, and what counts as an answer.
_SETS = (POLLIN, POLLIN | POLLHUP | POLLERR), (POLLOUT, POLLOUT | POLLERR), (POLLPRI, POLLPRI)


def _events(thread: Thread, requests: list[tuple[int, int]], delay: int | None) -> list[int]:
    """What has happened to each (descriptor, events). Waits until that is something, or the delay is over."""
    files = thread.files.files
    interests: dict[int, int] = {}
    for fd, events in requests:
        if fd in files and files[fd].may_wait:
            plain = events & 7 | (POLLIN if events & _POLLRDNORM else 0) | (POLLOUT if events & _POLLWRNORM else 0)
            interests[files[fd].fd] = interests.get(files[fd].fd, 0) | plain
    ready = thread.ask(host.ready, interests)
    answers = []
    for fd, events in requests:
        if fd not in files:
            answers.append(POLLNVAL if fd >= 0 else 0)
            continue
        found = ready.get(files[fd].fd, 0) if files[fd].may_wait else POLLIN | POLLOUT
        found |= (_POLLRDNORM if found & POLLIN else 0) | (_POLLWRNORM if found & POLLOUT else 0)
        answers.append(found & (events | POLLERR | POLLHUP))
    deadline = deadline_after(thread, delay)
    if not any(answers) and not has_passed(thread, deadline):
        raise Blocked(interests, deadline, restartable=False)
    return answers


def _poll(thread: Thread, address: int, count: int, delay: int | None) -> int:
    if count > thread.files.limit:
        raise Errno("EINVAL")
    requests = [
        (fd, events) for fd, events, _ in _POLLFD.iter_unpack(thread.memory.read(address, count * _POLLFD.size))
    ]
    answers = _events(thread, requests, delay)
    thread.memory.write(address, b"".join(_POLLFD.pack(*pair, a) for pair, a in zip(requests, answers, strict=True)))
    return sum(map(bool, answers))


def sys_poll(thread: Thread, fds: Address, count: Size, milliseconds: Int) -> int:
    return _poll(thread, fds, count, milliseconds * 1_000_000 if milliseconds >= 0 else None)


def sys_ppoll(thread: Thread, fds: Address, count: Size, timeout: Address, mask: Address) -> int:
    wait_under_mask(thread, mask)
    return _poll(thread, fds, count, read_time(thread, timeout) if timeout else None)


def _select(thread: Thread, count: int, addresses: tuple[int, int, int], timeout: int, unit: int) -> int:
    if count < 0:
        raise Errno("EINVAL")
    memory, count = thread.memory, min(count, thread.files.limit)
    size = (count + 63) // 64 * 8
    sets = [memory.read_number(address, size) if address else 0 for address in addresses]
    asked = [(fd, which) for which, bits in enumerate(sets) for fd in range(count) if bits >> fd & 1]
    if any(fd not in thread.files.files for fd, _ in asked):
        raise Errno("EBADF")
    delay = read_time(thread, timeout, unit) if timeout else None
    answers = _events(thread, [(fd, _SETS[which][0]) for fd, which in asked], delay)
    found = [(fd, which) for (fd, which), answer in zip(asked, answers, strict=True) if answer & _SETS[which][1]]
    for index, address in enumerate(addresses):
        if address:
            memory.write_number(address, sum(1 << fd for fd, which in found if which == index), size)
    if thread.progress.deadline is not None:
        memory.write(timeout, encode_time(time_left(thread, thread.progress.deadline), unit))
    return len(found)


def sys_select(
    thread: Thread, count: Int, reading: Address, writing: Address, urgent: Address, timeout: Address
) -> int:
    return _select(thread, count, (reading, writing, urgent), timeout, MICROSECONDS)


def sys_pselect6(
    thread: Thread, count: Int, reading: Address, writing: Address, urgent: Address, timeout: Address, mask: Address
) -> int:
    wait_under_mask(thread, mask and thread.memory.read_number(mask))
    return _select(thread, count, (reading, writing, urgent), timeout, 1)
