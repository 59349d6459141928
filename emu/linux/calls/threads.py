"""Futexes, from which C libraries build all that threads wait for."""

import operator

from ..abi import Errno
from ..process import Blocked
from .clocks import MONOTONIC, REALTIME, deadline_after, has_passed, now, read_time
lazy from ..abi import Address, Int
lazy from ..process import Thread

_WAIT, _WAKE, _REQUEUE, _CMP_REQUEUE, _WAKE_OP, _WAIT_BITSET, _WAKE_BITSET = 0, 1, 3, 4, 5, 9, 10
_PRIVATE, _CLOCK_REALTIME = 128, 256
_CHANGES = (lambda _, new: new), operator.add, operator.or_, (lambda old, bits: old & ~bits), operator.xor
_COMPARISONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge


def _key(thread: Thread, address: int) -> tuple[object, int]:
    region = thread.memory.region_at(address)
    if region and region.shared:
        return region.shared.identity, address - region.shared_base + region.shared.offset
    return thread.memory, address


def _waiters(thread: Thread, address: int, bits: int) -> list[Thread]:
    """Longest waiting first. One that a signal has woken is still a waiter until it tries its call again."""
    key, kernel = _key(thread, address), thread.kernel
    woken = [other for process in kernel.processes.values() for other in process.threads if not other.waiting]
    threads = kernel.scheduler.waiting_threads() + woken
    return [other for other in threads if other.call and other.call.futex == key and other.call.futex_bits & bits]


def wake_futex(thread: Thread, address: int, count: int, bits: int = -1) -> int:
    chosen = _waiters(thread, address, bits)[: max(count, 1)]
    for waiter in chosen:
        waiter.progress.futex = None
    thread.kernel.scheduler.wake(*chosen)
    return len(chosen)


def _expect(thread: Thread, address: int, value: int) -> None:
    if thread.memory.read_number(address, 4, signed=True) != value:
        raise Errno("EAGAIN")


def _wait(thread: Thread, address: int, value: int, bits: int, timeout: int, clock: int | None) -> int:
    """The timeout is a moment on `clock`, or a delay if there is none."""
    call = thread.progress
    if call.tries == 1:
        if timeout:
            deadline_after(thread, read_time(thread, timeout) - (0 if clock is None else now(thread, clock)))
        _expect(thread, address, value)
        call.futex, call.futex_bits = _key(thread, address), bits
    if call.futex is None:
        return 0
    if has_passed(thread, call.deadline):
        raise Errno("ETIMEDOUT")
    raise Blocked(deadline=call.deadline, restartable=not timeout)


def sys_futex(
    thread: Thread, address: Address, operation: Int, value: Int, timeout: Address, other: Address, third: Int
) -> int:
    """The calls that wake on two addresses pass a second count in place of the timeout."""
    command, second_count = operation & ~(_PRIVATE | _CLOCK_REALTIME), timeout & 0x7FFF_FFFF
    if address % 4 or (command in (_WAIT_BITSET, _WAKE_BITSET) and not third):
        raise Errno("EINVAL")
    if command == _WAIT:
        return _wait(thread, address, value, -1, timeout, None)
    if command == _WAIT_BITSET:
        return _wait(thread, address, value, third, timeout, REALTIME if operation & _CLOCK_REALTIME else MONOTONIC)
    if command in (_WAKE, _WAKE_BITSET):
        return wake_futex(thread, address, value, third if command == _WAKE_BITSET else -1)
    if command in (_REQUEUE, _CMP_REQUEUE):
        if command == _CMP_REQUEUE:
            _expect(thread, address, third)
        woken = wake_futex(thread, address, value) if value else 0
        moved = _waiters(thread, address, -1)[:second_count]
        for waiter in moved:
            waiter.progress.futex = _key(thread, other)
        return woken + len(moved)
    if command == _WAKE_OP and third >> 28 & 7 < len(_CHANGES) and third >> 24 & 15 < len(_COMPARISONS):
        operand, bound = ((third >> shift & 0xFFF ^ 0x800) - 0x800 for shift in (12, 0))
        old = thread.memory.read_number(other, 4, signed=True)
        thread.memory.write_number(
            other, _CHANGES[third >> 28 & 7](old, 1 << (operand & 31) if third < 0 else operand), 4
        )
        woken = wake_futex(thread, address, value)
        return woken + (wake_futex(thread, other, second_count) if _COMPARISONS[third >> 24 & 15](old, bound) else 0)
    raise Errno("ENOSYS")
