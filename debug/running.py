"""Running either way until something that the user has asked about happens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from tcc_py.emu.linux import abi
from tcc_py.emu.linux.causes import explain
from tcc_py.emu.observers import strace

from .errors import DebugError
from .probes import Watch
from .timeline import ENDED, HALTED, INTERRUPTED, SIGNALLED, Goal
from .values import Value
lazy from .engine import Debugger

# Besides the timeline's reasons.
ARRIVED, BREAKPOINT, WATCHPOINT, SYSTEM_CALL, START = "arrived", "breakpoint", "watchpoint", "syscall", "start"
_FIRST_WINDOW, _WINDOW_GROWTH = 100, 10


@dataclass(eq=False)
class Breakpoint:
    """`kind` is BREAKPOINT, WATCHPOINT or SYSTEM_CALL, and `what` is its place, expression or call's name."""

    kind: str
    what: str
    number: int = 0
    condition: str = ""
    enabled: bool = True
    temporary: bool = False
    hits: int = 0
    ignore: int = 0  # this many more hits
    addresses: frozenset[int] = frozenset()
    watch: Watch | None = None
    view: Callable[[bytes], Value] | None = None  # from the watched bytes to the expression's value
    changes_only: bool = False
    owner: tuple[int, str] | None = None  # the frame address and function of a watched local
    commands: list[str] = field(default_factory=list)


@dataclass
class Stop:
    """Why the program stopped: "arrived" where it was sent, at a "breakpoint", "watchpoint", "syscall" or "signal",
    or at the "start" of the history; or it has "exited", was "interrupted", or waits for "input".
    """

    reason: str
    breakpoint: Breakpoint | None = None
    old: Value | None = None  # what was watched, before and after the write, whichever way the program ran
    new: Value | None = None  # or the value that was read, or that a function returned
    signal: int = 0
    text: str = ""  # the system call, or the cause of a signal


class Stopped(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


def _always() -> bool:
    return True


class Runner:
    """Each method returns if it gets where it was sent, and raises Stopped if anything else comes first."""

    def __init__(self, debugger: Debugger, breakpoints: Iterable[Breakpoint]) -> None:
        self._debugger = debugger
        self.timeline = debugger.timeline
        self._breakpoints = [each for each in breakpoints if each.enabled]
        self._addresses = frozenset(*each.addresses for each in self._breakpoints)
        self._calls = {each.what for each in self._breakpoints if each.kind == SYSTEM_CALL}
        self.timeline.watches.wanted = [each.watch for each in self._breakpoints if each.watch]
        self._aim: Watch | None = None

    @contextmanager
    def aiming_at(self, watch: Watch) -> Iterator[None]:
        """Within this, a move also gets where it was sent at an access: just after it, or going back, just before."""
        self._aim = watch
        self.timeline.watches.wanted.append(watch)
        try:
            yield
        finally:
            self._aim = None
            self.timeline.watches.wanted.remove(watch)

    def _hit_aim(self) -> bool:
        return any(watch is self._aim for watch, _, _ in self.timeline.accesses)

    def without_breakpoints(self) -> Runner:
        watches = self.timeline.watches
        wanted, runner = watches.wanted, Runner(self._debugger, [])
        watches.wanted = wanted  # their hooks are dear to take out and put back
        return runner

    def forward(
        self,
        end: int | None = None,
        addresses: Iterable[int] = (),
        accept: Callable[[], bool] = _always,
        thread: int | None = None,
    ) -> None:
        """To a step; or an address, if `accept` agrees; or a thread's next turn."""
        timeline, addresses = self.timeline, frozenset(addresses)
        goal = Goal(addresses | self._addresses, True, self._calls, True, thread)
        while True:
            reason = timeline.advance(end, goal)
            if reason != HALTED:
                raise Stopped(self._explain(reason))
            for stop in *self._events(), *self._arrivals():
                assert stop.breakpoint
                stop.breakpoint.hits += 1
                if stop.breakpoint.ignore <= 0:
                    raise Stopped(stop)
                stop.breakpoint.ignore -= 1
            if timeline.own_trap:
                raise Stopped(Stop(SIGNALLED, signal=abi.SIGTRAP, text="the program ran 'int3'"))
            if timeline.step == end or timeline.kernel.current.tid == thread:
                return
            if self._hit_aim() or self._is_at(addresses, accept):
                return

    def backward(
        self, floor: int | None = None, addresses: Iterable[int] = (), accept: Callable[[], bool] = _always
    ) -> None:
        """To a step, or the last time at an address when `accept` agrees.

        The only way to look is to run forwards. That is done in ever longer windows, each ending where the last began.
        """
        timeline, addresses = self.timeline, frozenset(addresses)
        # The last instruction before an unsettled state is not run again: its system call is not over.
        end, at_end_too = (timeline.step, False) if timeline.settled else (timeline.step - 1, True)
        window = _FIRST_WINDOW
        while end + at_end_too > (lowest := max(timeline.earliest, floor or 0)):
            snapshot = timeline.history.before(end - 1)
            start = max(end - window, lowest, snapshot.step if snapshot else end)
            if found := self._last_in(start, end, at_end_too, addresses, accept):
                timeline.seek(found[0])
                if found[1].reason == ARRIVED:
                    return
                raise Stopped(found[1])
            end, at_end_too, window = start, False, window * _WINDOW_GROWTH
        if floor is None or floor < timeline.earliest:
            timeline.seek(timeline.earliest)
            raise Stopped(Stop(START))
        timeline.seek(floor)

    def _last_in(
        self, start: int, end: int, at_end_too: bool, addresses: frozenset[int], accept: Callable[[], bool]
    ) -> tuple[int, Stop] | None:
        timeline, found = self.timeline, None
        goal = Goal(addresses | self._addresses, True, self._calls)
        timeline.seek(start)
        while timeline.step < end + at_end_too:
            if arrivals := self._arrivals():
                found = timeline.step, arrivals[0]
            elif self._is_at(addresses, accept):
                found = timeline.step, Stop(ARRIVED)
            if timeline.step == end:
                break
            while (reason := timeline.advance(end, goal)) not in (HALTED, INTERRUPTED, ENDED):
                pass
            if reason != HALTED:
                return end, Stop(INTERRUPTED)
            if events := self._events():
                found = timeline.step - 1, events[0]
            elif self._hit_aim():
                found = timeline.step - 1, Stop(ARRIVED)
        return found

    def _is_at(self, addresses: frozenset[int], accept: Callable[[], bool]) -> bool:
        return self.timeline.arrived_at(addresses) and accept()

    def _arrivals(self) -> list[Stop]:
        here = [each for each in self._breakpoints if each.addresses and self.timeline.arrived_at(each.addresses)]
        return self._whose_conditions_hold([Stop(BREAKPOINT, each) for each in here])

    def _events(self) -> list[Stop]:
        """What the last instruction did."""
        timeline, stops = self.timeline, []
        memory = timeline.kernel.current.memory
        for each in self._breakpoints:
            if each.kind == SYSTEM_CALL and timeline.call and each.what in ("", timeline.call[0].definition.name):
                text = f"{strace.describe_call(memory, *timeline.call)} = {strace.describe_result(*timeline.call)}"
                stops.append(Stop(SYSTEM_CALL, each, text=text))
            for watch, written, before in timeline.accesses:
                if watch is each.watch and each.view and self._is_live(each):
                    process = timeline.kernel.processes[watch.pid]
                    old, new = (
                        each.view(data.ljust(watch.size, b"\0")) for data in (before, watch.read(process.memory))
                    )
                    if not each.changes_only or old.data != new.data:
                        stops.append(Stop(WATCHPOINT, each, old if written else None, new))
        return self._whose_conditions_hold(stops)

    def _is_live(self, watchpoint: Breakpoint) -> bool:
        """Once a function has returned, its variables' slots are other functions'."""
        if watchpoint.owner is None:
            return True
        for frame in self._debugger.fresh_frame().and_callers():
            if frame.layout and frame.layout.cfa >= watchpoint.owner[0] and not frame.is_inlined:
                return (frame.layout.cfa, frame.name) == watchpoint.owner
        return False

    def _whose_conditions_hold(self, stops: list[Stop]) -> list[Stop]:
        held = []
        for stop in stops:
            assert stop.breakpoint
            try:
                if not stop.breakpoint.condition or self._debugger.holds(stop.breakpoint.condition):
                    held.append(stop)
            except DebugError as error:
                stop.text = f"The condition '{stop.breakpoint.condition}' could not be tested: {error}"
                held.append(stop)
        return held

    def _explain(self, reason: str) -> Stop:
        info, kernel = self.timeline.signal, self.timeline.kernel
        if reason == ENDED:
            return Stop(reason, signal=kernel.result.signal or 0)
        if info is None:
            return Stop(reason)
        cause = explain(kernel.current, info)[0] if info.exception is not None or info.cause else ""
        return Stop(reason, signal=info.number, text=cause)
