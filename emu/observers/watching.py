"""Choosing what to watch, and keeping a hook on just that much, so that the rest of the program runs quickly."""

from bisect import bisect_right
from collections.abc import Sequence

from tcc_py.diagnostics import BuildError, nearest

from ..linux.scheduler import TURN
from ..machine.memory import END_OF_ADDRESSES
from ..observer import Observer
from .code import Code, Range
lazy from ..linux.dispatch import Call
lazy from ..linux.kernel import Kernel
lazy from ..linux.process import Process, Thread

ENDLESS = 1 << 63
MAY_REPLACE_CODE = "mprotect", "mmap", "munmap", "mremap"


class Selection:
    """By default, the user's own code throughout. A step's number counts every instruction run, from 1."""

    def __init__(
        self, everything: bool = False, functions: Sequence[str] = (), first_step: int = 1, last_step: int = ENDLESS
    ) -> None:
        self.everything = everything
        self.functions = functions
        self.first_step = first_step
        self.last_step = last_step


class Watched:
    """The selected code of one address space. `address in watched` asks whether it is selected."""

    def __init__(self, code: Code, ranges: list[Range]) -> None:
        self.code = code
        self._bounds: list[int] = []  # starts and ends by turns
        for start, end in sorted(ranges):
            if self._bounds and start <= self._bounds[-1]:
                self._bounds[-1] = max(end, self._bounds[-1])
            else:
                self._bounds += start, end
        self.extent = (self._bounds[0], self._bounds[-1]) if ranges else None

    def __contains__(self, address: int) -> bool:
        return bool(bisect_right(self._bounds, address) & 1)


class Watcher(Observer):
    """Keeps `watched` up to date, and the hook of `add_hook` in place while selected steps may come."""

    needs_effects = True  # of each instruction, besides its text
    kernel: Kernel
    thread: Thread
    watched: Watched

    def __init__(self, selection: Selection | None = None, intel: bool | None = None) -> None:
        self.selection = selection or Selection()
        self._intel = intel
        self._by_process: dict[Process, Watched] = {}
        self._hook: int | None = None
        self._hooked: Range | None = None

    def add_hook(self, start: int, end: int) -> int:
        raise NotImplementedError

    def choose(self, code: Code) -> list[Range]:
        if self.selection.functions:
            return [*code.function_range(name) for name in self.selection.functions]
        return [(0, END_OF_ADDRESSES)] if self.selection.everything else code.users_ranges

    def forget_code(self) -> None:
        """The program's code may have changed."""
        self.watched.code.known.clear()
        self.watched.code.known_regions.clear()

    def start(self, kernel: Kernel) -> None:
        self.kernel = kernel
        kernel.machine.start_counting()

    def loaded(self, thread: Thread) -> None:
        code = Code(thread, self._intel, self.needs_effects)
        if not self.kernel.machine.instructions:
            _check_names(self.selection.functions, code)
        self.thread = thread
        self.watched = self._by_process[thread.process] = Watched(code, self.choose(code))

    def forked(self, parent: Thread, child: Thread) -> None:
        if child.process is not parent.process:
            code = Code(child, self._intel, self.needs_effects)
            code.known.update(self.watched.code.known)
            code.known_regions.update(self.watched.code.known_regions)
            self._by_process[child.process] = Watched(code, self.choose(code))

    def exited(self, process: Process) -> None:
        self._by_process.pop(process, None)

    def resuming(self, thread: Thread) -> None:
        self.thread = thread
        self.watched = self._by_process[thread.process]
        done = self.kernel.machine.instructions
        wanted = self.watched.extent
        if wanted and self._hooked:  # it only grows, as every change has all the code translated again
            wanted = min(wanted[0], self._hooked[0]), max(wanted[1], self._hooked[1])
        wanted = wanted or self._hooked
        if not self.selection.first_step - TURN <= done + 1 or done >= self.selection.last_step:
            wanted = None
        if wanted != self._hooked:
            if self._hook is not None:
                self.kernel.machine.remove_hook(self._hook)
            self._hooked, self._hook = wanted, self.add_hook(*wanted) if wanted else None

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        if call.definition.name in MAY_REPLACE_CODE and thread.process in self._by_process:
            self.watched = self._by_process[thread.process]
            address, size = call.registers[:2]
            if address and any(
                start < address + size and address < end for start, end in self.watched.code.known_regions
            ):
                self.forget_code()


def _check_names(functions: Sequence[str], code: Code) -> None:
    for name in functions:
        if not code.function_range(name):
            near = nearest(name, [symbol.name for symbol in code.program.executable.symbols])
            hint = f"did you mean '{near}'?" if near else "one that is never called, or is always inlined, is left out"
            raise BuildError.at(None, f"the program has no function '{name}'", hint)
