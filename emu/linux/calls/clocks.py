"""Calls that read clocks, sleep, and set timers."""

import time
from struct import Struct

from .. import abi, signals
from ..abi import SECOND, Errno
from ..process import Blocked
from ..signals import SignalInfo
from ..timers import Timer
lazy from ..abi import Address, Int
lazy from ..process import Thread

REALTIME, MONOTONIC, PROCESS_TIME, THREAD_TIME = range(4)
_CLOCKS = {0: REALTIME, 1: MONOTONIC, 2: PROCESS_TIME, 3: THREAD_TIME, 4: MONOTONIC, 5: REALTIME, 6: MONOTONIC}
_CLOCKS |= {7: MONOTONIC, 11: REALTIME}
MICROSECONDS = 1000  # the unit of a `timeval`; that of a `timespec` is 1
_TIME = Struct("<qq")
_EVENT = Struct("<Qiii")
_TIMER_ABSTIME = 1
_SIGEV_NONE, _SIGEV_THREAD_ID = 1, 4
_INTERVAL_SIGNALS = abi.SIGALRM, abi.SIGVTALRM, abi.SIGPROF
_TICKS_PER_SECOND = 100
_MAX_TIMERS = 4096


def read_time(thread: Thread, address: int, unit: int = 1) -> int:
    seconds, fraction = thread.memory.unpack(_TIME, address)
    if seconds < 0 or not 0 <= fraction * unit < SECOND:
        raise Errno("EINVAL")
    return int(seconds * SECOND + fraction * unit)


def encode_time(nanoseconds: int, unit: int = 1) -> bytes:
    return _TIME.pack(min(nanoseconds // SECOND, (1 << 63) - 1), nanoseconds % SECOND // unit)


def now(thread: Thread, clock: int) -> int:
    if clock < 0:  # from clock_getcpuclockid or pthread_getcpuclockid
        clock = THREAD_TIME if clock & 4 else PROCESS_TIME
    if clock not in _CLOCKS:
        raise Errno("EINVAL")
    if _CLOCKS[clock] in (REALTIME, MONOTONIC):
        return thread.ask(time.time_ns if _CLOCKS[clock] == REALTIME else time.monotonic_ns)
    thread.kernel.scheduler.charge_cpu_time()
    return thread.cpu_time if clock == THREAD_TIME else thread.process.cpu_time


def deadline_after(thread: Thread, delay: int | None) -> int | None:
    """Counted from the call's first try."""
    call = thread.progress
    if call.deadline is None and delay is not None:
        call.deadline = now(thread, MONOTONIC) + max(delay, 0)
    return call.deadline


def time_left(thread: Thread, deadline: int) -> int:
    return max(deadline - now(thread, MONOTONIC), 0)


def has_passed(thread: Thread, deadline: int | None) -> bool:
    return deadline is not None and not time_left(thread, deadline)


def sys_clock_gettime(thread: Thread, clock: Int, buffer: Address) -> int:
    thread.memory.write(buffer, encode_time(now(thread, clock)))
    return 0


def sys_clock_getres(thread: Thread, clock: Int, buffer: Address) -> int:
    now(thread, clock)
    if buffer:
        thread.memory.write(buffer, encode_time(1))
    return 0


def sys_gettimeofday(thread: Thread, buffer: Address, zone: Address) -> int:
    if buffer:
        thread.memory.write(buffer, encode_time(now(thread, REALTIME), MICROSECONDS))
    if zone:
        thread.memory.write_number(zone, 0)
    return 0


def sys_time(thread: Thread, buffer: Address) -> int:
    seconds = now(thread, REALTIME) // SECOND
    if buffer:
        thread.memory.write_number(buffer, seconds)
    return seconds


def sys_times(thread: Thread, buffer: Address) -> int:
    tick = SECOND // _TICKS_PER_SECOND
    if buffer:
        own, children = now(thread, PROCESS_TIME) // tick, thread.process.children_cpu_time // tick
        thread.memory.write(buffer, _TIME.pack(own, 0) + _TIME.pack(children, 0))
    return now(thread, MONOTONIC) // tick


def encode_usage(thread: Thread, cpu_time: int) -> bytes:
    peak = thread.kernel.machine.physical.peak // 1024
    return (encode_time(cpu_time, MICROSECONDS) + encode_time(0) + peak.to_bytes(8, "little")).ljust(144, b"\0")


def sys_getrusage(thread: Thread, who: Int, buffer: Address) -> int:
    if who not in (-1, 0, 1):
        raise Errno("EINVAL")
    used = thread.process.children_cpu_time if who < 0 else now(thread, THREAD_TIME if who else PROCESS_TIME)
    thread.memory.write(buffer, encode_usage(thread, used))
    return 0


def sys_clock_nanosleep(thread: Thread, clock: Int, flags: Int, request: Address, remaining: Address) -> int:
    start = now(thread, clock)
    deadline = deadline_after(thread, read_time(thread, request) - (start if flags & _TIMER_ABSTIME else 0))
    assert deadline is not None
    left = time_left(thread, deadline)
    if not left:
        thread.kernel.scheduler.give_way()
        return 0
    if remaining and not flags & _TIMER_ABSTIME and signals.next_handler(thread):
        thread.memory.write(remaining, encode_time(left))
    raise Blocked(deadline=deadline, restartable=False)


def sys_nanosleep(thread: Thread, request: Address, remaining: Address) -> int:
    return sys_clock_nanosleep(thread, MONOTONIC, 0, request, remaining)


def _interval_timer(thread: Thread, which: int) -> Timer:
    """These have negative keys, apart from those of `timer_create`."""
    if which not in range(3):
        raise Errno("EINVAL")
    timer = Timer(SignalInfo(_INTERVAL_SIGNALS[which], signals.SI_KERNEL), on_cpu_time=which > 0)
    return thread.process.timers.setdefault(-1 - which, timer)


def _exchange(thread: Thread, timer: Timer, new: int, old: int, unit: int, absolute: bool = False) -> int:
    kernel, process = thread.kernel, thread.process
    before = encode_time(timer.interval, unit) + encode_time(timer.remaining(kernel, process), unit)
    if new:
        interval, delay = read_time(thread, new, unit), read_time(thread, new + _TIME.size, unit)
        timer.set(kernel, process, max(delay - now(thread, timer.clock), 1) if absolute and delay else delay, interval)
    if old:
        thread.memory.write(old, before)
    return 0


def sys_setitimer(thread: Thread, which: Int, new: Address, old: Address) -> int:
    return _exchange(thread, _interval_timer(thread, which), new, old, MICROSECONDS)


def sys_getitimer(thread: Thread, which: Int, buffer: Address) -> int:
    return sys_setitimer(thread, which, 0, buffer)


def sys_alarm(thread: Thread, seconds: Int) -> int:
    timer = _interval_timer(thread, 0)
    left = timer.remaining(thread.kernel, thread.process)
    timer.set(thread.kernel, thread.process, (seconds & 0xFFFF_FFFF) * SECOND, 0)
    return max((left + SECOND // 2) // SECOND, 1) if left else 0


def sys_timer_create(thread: Thread, clock: Int, event: Address, buffer: Address) -> int:
    timers = thread.process.timers
    now(thread, clock)
    if len(timers) > _MAX_TIMERS:
        raise Errno("EAGAIN")
    key = max([-1, *timers]) + 1
    value, number, method, tid = thread.memory.unpack(_EVENT, event) if event else (key, abi.SIGALRM, 0, 0)
    target = next((t for t in thread.process.threads if t.tid == tid), None) if method == _SIGEV_THREAD_ID else None
    if (method != _SIGEV_NONE and not 0 < number <= abi.SIGRTMAX) or (method == _SIGEV_THREAD_ID and not target):
        raise Errno("EINVAL")
    info = SignalInfo(0 if method == _SIGEV_NONE else number, signals.SI_TIMER, key, value)
    thread.memory.write_number(buffer, key, 4)
    timers[key] = Timer(info, clock < 0 or clock in (PROCESS_TIME, THREAD_TIME), target, clock)
    return 0


def _created_timer(thread: Thread, key: int) -> Timer:
    if key < 0 or key not in thread.process.timers:
        raise Errno("EINVAL")
    return thread.process.timers[key]


def sys_timer_settime(thread: Thread, timer: Int, flags: Int, new: Address, old: Address) -> int:
    return _exchange(thread, _created_timer(thread, timer), new, old, 1, bool(flags & _TIMER_ABSTIME))


def sys_timer_gettime(thread: Thread, timer: Int, buffer: Address) -> int:
    return sys_timer_settime(thread, timer, 0, 0, buffer)


def sys_timer_getoverrun(thread: Thread, timer: Int) -> int:
    return _created_timer(thread, timer).overruns


def sys_timer_delete(thread: Thread, timer: Int) -> int:
    _created_timer(thread, timer)
    del thread.process.timers[timer]
    return 0
