"""The kernel's main loop: choose a thread, let it run, and deal with why it stopped.

A program's processes and threads all live here, in one host thread, and take turns on one machine. That is why limits
hold across `fork`, why a run can be repeated exactly, and why a confined program can name no process but its own.

The kernel's state is plain data: a system call that waits keeps no Python frame, but is tried again. All that it
learns from outside comes through `ask`. With the machine's registers and the written pages, that is a snapshot.
"""

import operator
import os
import time

from tcc_py.diagnostics import Diagnostic

from ..machine import registers as r
from ..machine.paging import RATION
from ..machine.processor import PAUSED, SYSTEM_CALL, Machine
from ..settings import LIMIT, LIMIT_STATUS, SIGNAL, Result, Settings
from . import abi, dispatch, host_events, programs, signals
from .dispatch import Call
from .paths import FileSystem
from .process import Blocked, Process, Thread
from .scheduler import Scheduler
lazy from .asking import Ask
lazy from .calls.ipc import Resource
lazy from .calls.locks import Lock
lazy from .descriptors import OpenFile
lazy from .faults import raise_fault
lazy from .lifecycle import end_process
lazy from .reports import report_at

_FIRST_PID = 1000
_NEVER = 1 << 63
_HOST_PID_END = 1 << 22


def _allowance(settings: Settings) -> int | None:
    """For what the limit on memory does not count: every process's stack, and all that --check keeps."""
    if settings.max_memory is None:
        return None
    stack = settings.stack_size + 2 * RATION
    if settings.checked:  # variables may take eight stacks' worth (libc/src/check/locals.c), and all has a shadow
        return 3 * settings.max_memory + 20 * stack + (16 << 20)
    return settings.max_memory + stack


class Kernel:
    def __init__(self, settings: Settings, ask: Ask = operator.call) -> None:
        self.settings = settings
        self.ask = ask
        self.observers = list(settings.observers)
        self.result = Result()
        self.finished = False
        self.file_system = FileSystem(settings, ask)
        self.machine = Machine()
        self.machine.clock = lambda: ask(time.monotonic_ns)
        self.machine.physical.limit, self.machine.physical.allowance = settings.max_memory, _allowance(settings)
        if settings.count_instructions or settings.max_instructions is not None:
            self.machine.start_counting()
        self.events = host_events.HostEvents(self.machine, settings.forward_signals)
        self.scheduler = Scheduler(self)
        self.processes: dict[int, Process] = {}  # until they are waited for
        self.first_pid = self.foreground_group = _FIRST_PID if settings.confined else ask(os.getpid)
        # Beside the host's own processes, ours take numbers that no host gives out, and that other runs do not.
        self._last_id = _FIRST_PID if settings.confined else _HOST_PID_END + self.first_pid * 256
        self.locks: list[Lock] = []
        self.resources: list[Resource] = []  # of System V, by their numbers
        self.terminals: list[tuple[str, OpenFile]] = []  # /dev/pts: each one's path on the host, and its master
        self.passed_files: dict[tuple[int, int], OpenFile] = {}  # sent over sockets, by device and inode
        self.output_size = 0
        self._said: set[object] = set()
        self._counted_from_start = False
        self._pause_requested = False
        self._entry_registers = self.machine.group(*dispatch.ENTRY_REGISTERS)
        self._exit_registers = self.machine.group(r.RAX, r.RCX, r.R11)

    def __enter__(self) -> Kernel:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self, image: bytes, argv: list[str]) -> None:
        """Load the first program, and leave its thread at its first instruction."""
        for observer in self.observers:
            observer.start(self)
        if self.settings.timeout is not None:
            self.scheduler.time_limit = self.ask(time.monotonic_ns) + int(self.settings.timeout * abi.SECOND)
        programs.start_first(self, image, argv)
        self._counted_from_start = self.machine.counting

    @property
    def current(self) -> Thread:
        """The thread whose registers the machine holds."""
        assert self.scheduler.current
        return self.scheduler.current

    def run(self, steps: int | None = None) -> None:
        """Until the run is finished, or `pause` is called, or exactly `steps` more instructions have run.

        How a run is cut into such pieces makes no difference to it.
        """
        machine, scheduler = self.machine, self.scheduler
        if steps is not None:
            machine.start_counting()
        end = _NEVER if steps is None else machine.instructions + steps
        limit = _NEVER if self.settings.max_instructions is None else self.settings.max_instructions
        self._pause_requested = False
        while not (self.finished or self._pause_requested or machine.instructions == end):
            thread = scheduler.choose()
            if thread is None:
                continue
            if thread.call:
                self._attempt(thread, thread.call)
            elif (thread.pending or thread.process.pending) and signals.deliver(thread):
                pass
            elif machine.instructions == limit:
                self.end_at_limit("instructions", f"the limit of {limit:,} instructions")
            else:
                self._execute(thread, min(scheduler.turn_end, end, limit) - machine.instructions)

    def pause(self) -> None:
        """For an observer, or one of its hooks: make `run` return."""
        self._pause_requested = True
        self.machine.stop()

    def _execute(self, thread: Thread, budget: int) -> None:
        for observer in self.observers:
            observer.resuming(thread)
        reason = self.machine.run(budget)
        for observer in self.observers:
            observer.paused(thread, reason)
        if reason in (SYSTEM_CALL, dispatch.OLD_SYSTEM_CALL):
            new_style = reason == SYSTEM_CALL
            thread.call = Call(self._entry_registers.read()) if new_style else dispatch.old_style_call(self.machine)
            self._attempt(thread, thread.call)
        elif reason != PAUSED and not any(observer.handle_exception(thread, reason) for observer in self.observers):
            raise_fault(thread, reason)

    def _attempt(self, thread: Thread, call: Call) -> None:
        if call.tries and signals.deliver(thread, handlers=False):
            return
        try:
            result = dispatch.attempt(thread, call)
        except Blocked as blocked:
            if signals.deliver(thread, handlers=False):
                return
            action = signals.next_handler(thread)
            if action is None or any(child.lender is thread for child in thread.process.children):
                self.scheduler.block(thread, blocked.with_traceback(None))
                return
            if blocked.restartable and action.flags & signals.SA_RESTART:
                self._finish_call(thread, call, None)
                self.machine.set(r.RIP, call.next_address - 2)
                return
            result = -abi.ERRORS["EINTR"]
        self._finish_call(thread, call, result)

    def _finish_call(self, thread: Thread, call: Call, result: int | None) -> None:
        thread.call = None
        if result is not None and thread.alive:
            self._exit_registers.write(result & (1 << 64) - 1, *call.rcx_and_r11)
        if thread.mask_to_restore is not None and result != -abi.ERRORS["EINTR"]:
            thread.mask, thread.mask_to_restore = thread.mask_to_restore, None
        for observer in self.observers:
            observer.system_call(thread, call, result)

    def new_id(self) -> int:
        """For a new process or thread, if the limit allows one."""
        if sum(len(process.threads) or 1 for process in self.processes.values()) >= self.settings.max_processes:
            self.warn_once(
                "processes", f"the program is at its limit of {self.settings.max_processes} processes and threads"
            )
            raise abi.Errno("EAGAIN")
        self._last_id += 1
        return self._last_id

    def gave_out(self, pid: int) -> bool:
        return self.first_pid <= pid <= self._last_id

    # Telling the user.

    def tell(self, diagnostic: Diagnostic, once_for: object = None) -> None:
        if once_for is None or once_for not in self._said:
            self._said.add(once_for)
            self.result.diagnostics.append(diagnostic)
            for observer in self.observers:
                observer.message(diagnostic)

    def warn_once(self, topic: str, message: str, *notes: str) -> None:
        self.tell(Diagnostic("warning", message, notes=[Diagnostic("note", note) for note in notes]), topic)

    # Ending.

    def process_ended(self, process: Process) -> None:
        assert process.status is not None
        if process.pid == self.first_pid and not self.finished:
            number = process.status & 0x7F
            self.result.exit_status = 128 + number if number else process.status >> 8
            if number:
                self.result.outcome, self.result.signal = SIGNAL, number
        if all(other.status is not None for other in self.processes.values()):
            self.finished = True

    def end_at_limit(self, limit: str, description: str) -> None:
        self.tell(report_at(self.current, f"stopped at {description}"))
        self.result.outcome, self.result.limit = LIMIT, limit
        self.result.exit_status, self.result.signal = LIMIT_STATUS, None
        self.finished = True

    def close(self) -> None:
        """End whatever still runs, complete the result, and free the machine."""
        try:
            self.finished = True
            for process in list(self.processes.values()):
                if process.status is None:
                    end_process(self, process, abi.SIGKILL)
            self.result.instructions = self.machine.instructions if self._counted_from_start else None
            for observer in self.observers:
                observer.finish(self.result)
        finally:
            self.events.close()
            self.machine.close()
            self.file_system.close()
