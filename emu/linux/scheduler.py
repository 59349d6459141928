"""Whose turn it is.

Threads go round in a queue. A turn ends when the thread waits, or at a tick. While instructions are counted, a tick
comes after a fixed number of them, so the same program interleaves the same way on every host. Otherwise ticks
follow the wall clock, which costs a running program nothing, until it creates a thread. From then on they come after
a number of blocks, so that a race is lost the same way on every run. That number starts small, for a short program's
threads to meet at all, and grows, for a long one not to spend its time on switching.

The host is asked for news only at ticks, or when no thread can run.
"""

import time
from collections import deque

from . import abi, host_events, signals
from .process import Blocked
lazy from .kernel import Kernel
lazy from .lifecycle import end_process
lazy from .process import Process, Thread
lazy from .reports import report_deadlock

TURN = 50_021  # instructions; a prime, so that a loop is not always cut at the same place
_SHORTEST_PACED_TURN, _LONGEST_PACED_TURN = 10_007, 400_009  # blocks
_COUNTED_TICKS_PER_TIDY = 64
_WAITERS_PER_TICK = 16  # a poll looks at each, so with many it is done less often
_HOST_PROGRAM_POLL = 2_000_000
_LONE_PERIOD, _SHARED_PERIOD = 0.01, 0.002


class Scheduler:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._machine = kernel.machine
        self.current: Thread | None = None
        self._turn_open = False
        self._ready: deque[Thread] = deque()
        self._waiting: dict[int, Thread] = {}
        self.turn_end = TURN
        self._paced_turn = _SHORTEST_PACED_TURN
        self._ticks = self._turn_began = 0
        self._charged_until = kernel.ask(time.thread_time_ns)
        self.time_limit: int | None = None
        self._suspension_asked = False

    def choose(self) -> Thread | None:
        """The thread to run next, on the machine. None if the kernel should first look at its own state again."""
        machine = self._machine
        by_count = machine.counting or machine.paced
        if machine.instructions >= self.turn_end if by_count else self._kernel.events.tick_due:
            self._tick()
            return None
        thread = self.current
        if thread and self._turn_open and thread.alive:
            if not thread.process.stopped:
                return thread
            self.block(thread, Blocked())
        if self._ready:
            self._begin_turn(self._ready.popleft())
        else:
            self._poll(wait=True)
        return None

    def add(self, thread: Thread) -> None:
        self._ready.append(thread)
        self._kernel.events.period = _SHARED_PERIOD if self.current else _LONE_PERIOD

    def pace_threads(self) -> None:
        """A thread is being created."""
        machine = self._machine
        if not machine.counting:
            if not machine.paced:
                machine.start_pacing()
            self._paced_turn = _SHORTEST_PACED_TURN
            self.turn_end = min(self.turn_end, machine.instructions + self._paced_turn)

    def remove(self, thread: Thread) -> None:
        thread.alive = False
        if self._waiting.pop(thread.tid, None) is None and thread in self._ready:
            self._ready.remove(thread)

    def block(self, thread: Thread, reason: Blocked) -> None:
        thread.waiting = reason
        self._waiting[thread.tid] = thread
        self._turn_open = False

    def wake(self, *threads: Thread) -> None:
        for thread in threads:
            if self._waiting.pop(thread.tid, None):
                thread.waiting = None
                self._ready.append(thread)

    def waiting_threads(self) -> list[Thread]:
        """Longest waiting first."""
        return list(self._waiting.values())

    def give_way(self) -> None:
        """End the current turn."""
        if self.current and self._turn_open and self.current.alive:
            self._ready.append(self.current)
            self._turn_open = False

    def switch_to(self, thread: Thread) -> None:
        """Put the thread on the machine."""
        if thread is not self.current:
            if self.current:
                self.charge_cpu_time()
                self.current.state = self._machine.save()
            self._machine.restore(thread.state)
            self.current = thread
        self._machine.use(thread.memory)

    def charge_cpu_time(self) -> None:
        now = self._kernel.ask(time.thread_time_ns)
        if self.current:
            self.current.cpu_time += now - self._charged_until
            self.current.process.cpu_time += now - self._charged_until
        self._charged_until = now

    def _begin_turn(self, thread: Thread) -> None:
        self.switch_to(thread)
        self._turn_open = True
        self._turn_began = self._ticks

    def _tick(self) -> None:
        self._ticks += 1
        machine = self._machine
        self._paced_turn = min(self._paced_turn * 33 // 32, _LONGEST_PACED_TURN)
        self.turn_end = machine.instructions + (self._paced_turn if machine.paced else TURN)
        by_count = machine.counting or machine.paced
        if not by_count or not self._ticks % _COUNTED_TICKS_PER_TIDY:
            machine.tidy()
        if not self._ticks % (1 + len(self._waiting) // _WAITERS_PER_TICK):
            self._poll(wait=False)
        # By the clock, a turn is at least several ticks, so that short-lived processes run in a steady order.
        if self._ready and (by_count or self._ticks - self._turn_began > 4):
            self.give_way()

    def _poll(self, wait: bool) -> None:
        kernel = self._kernel
        live = [process for process in kernel.processes.values() if process.status is None]
        first = kernel.processes.get(kernel.first_pid)
        if self._suspension_asked and first and first.stopped:  # Ctrl-Z has stopped the program, so follow it
            self._suspension_asked = False
            kernel.ask(host_events.suspend)
            self._forward(abi.SIGCONT, live)
        interests: dict[int, int] = {}
        deadlines = [self.time_limit]
        for thread in self._waiting.values():
            assert thread.waiting
            deadlines.append(thread.waiting.deadline)
            for fd, events in thread.waiting.interests.items():
                interests[fd] = interests.get(fd, 0) | events
        for process in live:
            deadlines += [timer.wall_deadline for timer in process.timers.values()]
            if process.host_pid:
                deadlines.append(kernel.ask(time.monotonic_ns) + _HOST_PROGRAM_POLL)
        if wait and not interests and not any(deadlines[1:]):
            self._nothing_can_happen(live)
        deadline = min(filter(None, deadlines), default=None) if wait and not self._ready else 0
        ready, arrived, now = kernel.ask(kernel.events.wait, interests, deadline)

        for thread in self.waiting_threads():
            assert thread.waiting
            due = thread.waiting.deadline is not None and thread.waiting.deadline <= now
            if due or any(ready.get(fd, 0) & (events | _FAILED) for fd, events in thread.waiting.interests.items()):
                self.wake(thread)
        for number in arrived:
            self._forward(number, live)
        for process in live:
            for timer in list(process.timers.values()):
                kernel.events.period = _SHARED_PERIOD
                timer.advance(kernel, process, now)
            if process.host_pid and (status := kernel.ask(host_events.program_status, process.host_pid)) is not None:
                process.host_pid = 0
                end_process(kernel, process, status)
        if self.time_limit is not None and now >= self.time_limit and not kernel.finished:
            kernel.end_at_limit("time", f"the time limit of {kernel.settings.timeout:g} s")

    def _forward(self, number: int, live: list[Process]) -> None:
        """A signal to the emulator is meant for the program: for its foreground job, if a terminal sent it."""
        kernel = self._kernel
        self._suspension_asked |= number == abi.SIGTSTP
        to_job = number in host_events.FROM_TERMINAL or number == abi.SIGCONT
        targets = [p for p in live if (p.group == kernel.foreground_group if to_job else p.pid == kernel.first_pid)]
        for process in targets or live:
            if not (process.host_pid and to_job):  # the terminal has told that one itself
                signals.send(kernel, process, signals.SignalInfo(number, signals.SI_KERNEL))

    def _nothing_can_happen(self, live: list[Process]) -> None:
        threads = self.waiting_threads()
        if threads and all(thread.call and thread.call.futex for thread in threads) and len(live) == 1:
            self._kernel.tell(report_deadlock(threads), "deadlock")


_FAILED = abi.POLLERR | abi.POLLHUP | abi.POLLNVAL
