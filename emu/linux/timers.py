"""Timers that send signals: those of `alarm`, `setitimer` and `timer_create`."""

import contextlib
import time

from . import signals
from .abi import Errno
lazy from .kernel import Kernel
lazy from .process import Process, Thread
lazy from .signals import SignalInfo


class Timer:
    def __init__(self, info: SignalInfo, on_cpu_time: bool, thread: Thread | None = None, clock: int = 0) -> None:
        self.info = info
        self.on_cpu_time = on_cpu_time
        self.thread = thread
        self.clock = clock  # what an absolute time is measured by
        self.deadline: int | None = None
        self.interval = 0
        self.overruns = 0

    @property
    def wall_deadline(self) -> int | None:
        return None if self.on_cpu_time else self.deadline

    def remaining(self, kernel: Kernel, process: Process) -> int:
        return 0 if self.deadline is None else max(self.deadline - self._now(kernel, process), 1000)

    def set(self, kernel: Kernel, process: Process, delay: int, interval: int) -> None:
        self.deadline = self._now(kernel, process) + delay if delay else None
        self.interval = interval

    def advance(self, kernel: Kernel, process: Process, wall_time: int) -> None:
        now = self._now(kernel, process) if self.on_cpu_time else wall_time
        if self.deadline is None or now < self.deadline:
            return
        self.overruns = (now - self.deadline) // self.interval if self.interval else 0
        self.deadline = self.deadline + (self.overruns + 1) * self.interval if self.interval else None
        if self.info not in (self.thread or process).pending:
            with contextlib.suppress(Errno):  # a full queue loses it
                signals.send(kernel, process, self.info, self.thread)

    def _now(self, kernel: Kernel, process: Process) -> int:
        if not self.on_cpu_time:
            return kernel.ask(time.monotonic_ns)
        kernel.scheduler.charge_cpu_time()
        return process.cpu_time
