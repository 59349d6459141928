"""One run of a program, which can be moved through in both directions.

A moment is named by its *step*: the number of instructions run so far, by all threads. The state at a step is the
one in which the next instruction is about to run, with system calls finished and signal handlers entered. The kernel
announces just that to its observers, by `resuming`; so that is where snapshots are taken and where a run is halted,
by an exception that leaves the kernel's loop with nothing half done. Only a signal or an unfinished wait halts it
elsewhere, and then the timeline is not *settled*.

To go back is to restore an earlier snapshot and run forwards with the journal's answers.
"""

import contextlib
import copy
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import cast

from tcc_py.diagnostics import Diagnostic
from tcc_py.emu import Observer, Settings
from tcc_py.emu.linux import abi, signals
from tcc_py.emu.linux.calls.memory import MAP_SHARED
from tcc_py.emu.linux.dispatch import Call
from tcc_py.emu.linux.kernel import Kernel
from tcc_py.emu.linux.process import Thread
from tcc_py.emu.machine import processor
from tcc_py.emu.machine import registers as r
from tcc_py.emu.machine.instructions import instruction_at
from tcc_py.emu.machine.paging import EXECUTE
lazy from tcc_py.emu.linux.asking import Ask

from .errors import DebugError
from .journal import Journal
from .probes import Traps, Watch, Watches
from .snapshots import History, maps_shared_file
from .terminal import Terminal

# Why `advance` returned. After HALTED, the caller looks at the step, the address, `accesses` and `call`.
HALTED, SIGNALLED, ENDED, INTERRUPTED, NEEDS_INPUT = "halted", "signal", "exited", "interrupted", "input"

_SNAPSHOT_EVERY = 1_000_000
_NEAR = 4_000  # a long way back leaves a snapshot this close, as more steps back are likely
_FOREVER = 1 << 62
_QUIET_SIGNALS = abi.SIGALRM, abi.SIGCHLD, abi.SIGURG, abi.SIGWINCH, abi.SIGPROF, abi.SIGVTALRM, abi.SIGCONT
_COUNTED_STRING_OPERATIONS = 0xA4, 0xA5, 0xAA, 0xAB  # movs and stos


@dataclass(frozen=True)
class Goal:
    """What halts a run."""

    addresses: frozenset[int] = frozenset()
    accesses: bool = False
    calls: Collection[str] = ()  # the names of system calls; "" stands for all
    signals: bool = False
    thread: int | None = None  # as soon as this one is about to run


class _Halt(Exception):
    pass


class Timeline(Observer):
    def __init__(
        self, image: bytes, argv: list[str], settings: Settings, history_size: int, terminal: Terminal | None
    ) -> None:
        settings = copy.copy(settings)
        settings.observers, settings.count_instructions = [self], True
        settings.timeout, settings.forward_signals = None, False
        self.journal = Journal(settings.stdio, terminal)
        self.kernel = Kernel(settings, cast("Ask", self.journal.ask))
        self.machine = self.kernel.machine
        self.history = History(self.kernel, history_size * 3 // 4)
        self._journal_limit = history_size // 4
        self.journal.clock, self.journal.gives_up = lambda: self.step, self._gives_up
        self.watches = Watches(self.machine)

        self.settled = False
        self.latest = 0  # the furthest step reached
        self.interrupted = False  # any thread may set this
        self.on_waiting: Callable[[], bool] = lambda: False  # whether to go on waiting for the terminal's input
        self.on_message: Callable[[Diagnostic], None] = lambda diagnostic: None
        self.accesses: list[tuple[Watch, bool, bytes]] = []  # by the last instruction: whether written, the old value
        self.call: tuple[Call, int | None] | None = None
        self.signal: signals.SignalInfo | None = None
        self.own_trap = False  # the last instruction was the program's own int3

        self._goal = Goal()
        self._end = self._snapshot_due = self._resumed_at = self._left_at = 0
        self._leaving: int | None = None  # the address whose trap is being stepped over
        self._reason = HALTED
        self._announced: tuple[int, int] | None = None
        self._said: set[tuple[int, str]] = set()
        self._edits: dict[int, list[Callable[[], None]]] = {}
        self._turns: list[tuple[int, int]] = []  # (first step, thread)
        try:
            self.kernel.start(image, argv)
        except BaseException:
            self.kernel.close()
            raise
        self.image = self.kernel.current.memory.images[0]
        self._traps = Traps(self.machine, self.image)
        self.advance(0)

    def close(self) -> None:
        """The host's files are as they were at the latest step, so the kernel must be there to close them."""
        self.on_waiting = lambda: False
        try:
            if not self.journal.live:
                self.seek(self.latest, patient=False)
        except DebugError:
            self.journal.aside = True
        self.journal.aside |= not self.journal.live
        self._goal = Goal()
        self.kernel.close()

    @property
    def step(self) -> int:
        return self.machine.instructions

    @property
    def earliest(self) -> int:
        return self.history.snapshots[0].step if self.history.snapshots else self.step

    @property
    def pc(self) -> int:
        return self.machine.get(r.RIP)

    @property
    def takes_traps(self) -> bool:
        return self._traps.apply_to(self.kernel.current.memory)

    def arrived_at(self, addresses: frozenset[int]) -> bool:
        return self.settled and self.pc in addresses and self.pc != self._leaving and self.takes_traps

    # Moving.

    def advance(self, end: int | None, goal: Goal = Goal()) -> str:
        """Run until step `end` or the goal. An address of the goal counts only once the present step is over."""
        kernel = self.kernel
        self._goal, self._end, self._reason = goal, _FOREVER if end is None else end, ENDED
        self._leaving = self.pc if self.settled and self.pc in goal.addresses else None
        self._resumed_at = -1
        self.accesses, self.call, self.signal, self.own_trap = [], None, None, False
        if goal.accesses and not kernel.finished:
            self.watches.begin(kernel)
        self._left_at = self.step
        try:
            while not kernel.finished and self._reason == ENDED:
                stop = min([self._end, *(step for step in self._edits if step > self.step)])
                kernel.run(max(min(stop - self.step, _FOREVER if self._leaving is None else self._stride()), 1))
            self.settled = False
        except _Halt:
            pass
        self.latest = max(self.latest, self.step)
        return self._reason

    def _repeats(self, address: int) -> bool:
        """Each round of a `rep` instruction is a step, but only the first is an arrival."""
        if self.pc != address or not self.kernel.current.alive:
            return False
        instruction = instruction_at(self.machine, address)
        return 0xA4 <= instruction.opcode <= 0xAF and bool(instruction.prefixes)

    def _stride(self) -> int:
        instruction = instruction_at(self.machine, self.pc)
        repeated = instruction.opcode in _COUNTED_STRING_OPERATIONS and 0xF3 in instruction.prefixes
        return self.machine.get(r.RCX) if repeated else 1

    def seek(self, step: int, patient: bool = True) -> str:
        """Go to a step, past anything on the way. Where the run is recorded, this cannot be interrupted."""
        snapshot = self.history.before(step)
        behind = step < self.step or (step == self.step and self.kernel.finished)
        if behind and snapshot is None:
            raise DebugError(f"Step {step:,} is no longer in the history, which begins at step {self.earliest:,}.")
        if snapshot and (behind or snapshot.step > self.step):
            self.history.restore(snapshot)
            self.journal.position = snapshot.journal_position
            self.settled = False
            self._snapshot_due, self._announced = snapshot.step + _SNAPSHOT_EVERY, None
        interrupted, self.interrupted = self.interrupted, False
        if behind and step - self.step > 10 * _NEAR:
            self.advance(step - _NEAR)
            self._snapshot()
        while (reason := self.advance(step)) == INTERRUPTED and self.step < min(step, self.latest):
            interrupted, self.interrupted = True, not patient
        self.interrupted |= interrupted
        self._leaving = None
        return reason

    def last_step_of(self, thread: int) -> int | None:
        """When a thread's latest instruction was about to run."""
        end = self.step
        for index in reversed(range(bisect_left(self._turns, (end, 0)))):
            start, runner = self._turns[index]
            if runner == thread and start < end:
                return end - 1 if end > self.earliest else None
            end = start
        return None

    # Changing the run.

    def edit(self, change: Callable[[], None]) -> None:
        """Change registers or memory, now and whenever this step comes again. What came after it is forgotten."""
        if not self.settled:
            raise DebugError("Nothing can be changed in the middle of a system call or signal. Step once first.")
        if not self.journal.aside:
            self.journal.drop_future()
            self.history.drop_after(self.step)
            del self._turns[bisect_left(self._turns, (self.step + 1, 0)) :]
            self._edits = {step: changes for step, changes in self._edits.items() if step <= self.step}
            self.latest, self._announced = self.step, None
        change()
        if not self.journal.aside:
            self._edits.setdefault(self.step, []).append(change)

    @contextlib.contextmanager
    def aside(self) -> Iterator[None]:
        """Whatever is run within this is undone."""
        if not self.history.snapshots or self.kernel.finished or self.kernel.current.call:
            raise DebugError("A function cannot be called at this point of the run.")
        kept = self.settled, self.latest, self._announced, self._edits, self._leaving, self.accesses, self.call
        snapshot = self.history.take(self.journal.position)
        self.journal.aside, self._edits, self.settled = True, {}, True
        try:
            yield
        finally:
            self.history.restore(snapshot)
            self.journal.aside = False
            self.settled, self.latest, self._announced, self._edits, self._leaving, self.accesses, self.call = kept

    def _snapshot(self) -> None:
        history, journal = self.history, self.journal
        self._snapshot_due = self.step + _SNAPSHOT_EVERY
        if not maps_shared_file(self.kernel):
            history.take(journal.position)
        while journal.size > self._journal_limit and history.drop_oldest():
            journal.drop_before(history.snapshots[0].journal_position)
        journal.drop_before(history.snapshots[0].journal_position if history.snapshots else journal.position)
        del self._turns[: max(bisect_left(self._turns, (self.earliest, 0)) - 1, 0)]

    def _gives_up(self, for_input: bool) -> bool:
        if self.interrupted or (for_input and not self.on_waiting()):
            self._reason = INTERRUPTED if self.interrupted else NEEDS_INPUT
            self.interrupted = False
            self.kernel.pause()
        return self._reason != ENDED

    # What the kernel tells its observer.

    def resuming(self, thread: Thread) -> None:
        step, goal = self.step, self._goal
        self.settled = True
        for change in self._edits.get(step, ()):
            change()
        if not self.journal.aside:
            if not self._turns or (self._turns[-1][1] != thread.tid and step >= self._turns[-1][0]):
                self._turns.append((step, thread.tid))
            if step >= self._snapshot_due:
                nearest = self.history.before(step)
                self._snapshot_due = nearest.step + _SNAPSHOT_EVERY if nearest else step
                if step >= self._snapshot_due:
                    self._snapshot()
        if self._leaving is not None and step > self._left_at and not self._repeats(self._leaving):
            self._leaving = None
        arrived = goal.addresses and self.arrived_at(goal.addresses)
        if arrived or step >= self._end or self.accesses or self.call or self.own_trap or thread.tid == goal.thread:
            self._reason = HALTED
            raise _Halt
        if self.interrupted:
            self._reason, self.interrupted = INTERRUPTED, False
            raise _Halt
        self._resumed_at = step
        self.watches.arm(thread, goal.accesses)
        self._traps.insert(thread.memory, goal.addresses if self._leaving is None else goal.addresses - {self._leaving})

    def paused(self, thread: Thread, reason: int) -> None:
        self._traps.remove()
        self.accesses += self.watches.take_accesses()

    def handle_exception(self, thread: Thread, exception: int) -> bool:
        machine = self.machine
        if exception == processor.BREAKPOINT:
            if self.pc - 1 in self._traps.inserted:
                machine.set(r.RIP, self.pc - 1)
                machine.instructions -= 1
                return True
            handled = thread.process.actions.get(abi.SIGTRAP, signals.DEFAULT).handler > signals.SIG_IGN
            self.own_trap = self._goal.signals and not handled
            return not handled
        if exception == processor.PAGE_FAULT and not thread.memory.accessible(self.pc, 1, EXECUTE):
            # A jump to nowhere faults along with the jump. Make the fault a step of its own, like any other.
            if self.step > self._resumed_at:
                return True
            machine.instructions += 1
        return False

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        name, goal = call.definition.name, self._goal
        if goal.calls and (name in goal.calls or "" in goal.calls):
            self.call = call, result
        if goal.accesses:
            self.accesses += self.watches.changed_by_kernel(thread)
        if (
            name == "mmap"
            and call.arguments[3] & MAP_SHARED
            and not self.journal.aside
            and maps_shared_file(self.kernel)
        ):
            self.history.clear()

    def signalled(self, thread: Thread, info: signals.SignalInfo) -> None:
        """Halt with the signal still to come: a fault's instruction will run again, and any other is put back."""
        handled = thread.process.actions.get(info.number, signals.DEFAULT).handler != signals.SIG_DFL
        if not self._goal.signals or (handled and (info.number in _QUIET_SIGNALS or info.number >= abi.SIGRTMIN)):
            return
        is_fault = info.exception is not None
        occasion = self.step - is_fault, info.number
        if occasion == self._announced or info.exception in (processor.BREAKPOINT, processor.SINGLE_STEP):
            return
        self.machine.instructions -= is_fault
        if not is_fault:
            thread.pending.insert(0, info)
        self._announced, self._reason, self.signal, self.settled = occasion, SIGNALLED, info, is_fault
        raise _Halt

    def message(self, diagnostic: Diagnostic) -> None:
        if (self.step, diagnostic.message) not in self._said and not self.journal.aside:
            self._said.add((self.step, diagnostic.message))
            self.on_message(diagnostic)
