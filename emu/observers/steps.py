"""The stream of steps: each selected instruction that ran, with what it changed.

A hook comes before its instruction, so a step stays open until the next hook, or a pause, shows its effects. A call
to code that is not selected stays open until it returns, and so becomes one step. If selected code runs first, as
when `qsort` calls back, the step is closed without a result, and an Event tells of the return later.
"""

from collections.abc import Callable, Iterator

from ..linux import abi
from ..linux.kernel import Kernel
from ..linux.reports import call_stack
from ..machine import registers as r
from ..machine.memory import BadAddress
from ..settings import Result, Settings
from . import library_calls, strace, values
from .instructions import (
    BRANCH,
    CALL,
    JUMP,
    MASK,
    NAMES,
    PARTS,
    RDI,
    RETURN,
    RFLAGS,
    RIP,
    RSP,
    SYSTEM_CALL,
    Instruction,
    State,
)
from .watching import Selection, Watcher
lazy from ..linux.dispatch import Call
lazy from ..linux.process import Process, Thread
lazy from ..linux.signals import SignalInfo
lazy from .code import Code

FLAGS = {"ZF": 0x40, "SF": 0x80, "CF": 1, "OF": 0x800, "PF": 4, "AF": 0x10, "DF": 0x400}
_MOST_STORED = 1 << 16  # bytes kept of what one `rep` instruction stores
_MOST_SUSPENDED = 1000  # calls that `longjmp` has left never return
_CALLBACK_DEPTH = 1 << 14  # bytes of stack
_STEPS_AT_ONCE = 4096
_TRANSFERS = CALL, RETURN, JUMP


class LibraryCall:
    """A call or tail call to code that is not traced, or a system call."""

    __slots__ = ("arguments", "instructions", "name", "result", "return_address", "returned", "rsp")

    def __init__(self, name: str, arguments: str | None) -> None:
        self.name = name
        self.arguments = arguments  # in words; None if the function is not a well-known one
        self.result: str | None = None  # in words; empty if it is void
        self.returned = False
        self.instructions = 0
        self.return_address = self.rsp = 0


class Step:
    """`before` and `after` are the general registers, rip and rflags, in the order of `instructions.NAMES`."""

    __slots__ = ("after", "before", "call", "code", "faulted", "instruction", "number", "store", "thread", "vector")

    def __init__(self, number: int, thread: int, code: Code, instruction: Instruction, before: State) -> None:
        self.number = number
        self.thread = thread
        self.code = code  # has names for addresses, and source lines
        self.instruction = instruction
        self.before = self.after = before
        self.store: tuple[int, bytes] | None = None  # the address, and what it now holds
        self.vector: tuple[str, bytes] | None = None  # the xmm register that it wrote, or st0
        self.call: LibraryCall | None = None
        self.faulted = False

    @property
    def registers(self) -> dict[str, int]:
        """The general registers that it wrote or changed, with their new values."""
        named = PARTS.get(self.instruction.destination, (None,))[0] if not self.faulted else None
        before, after = self.before, self.after
        return {NAMES[i]: after[i] for i in range(RIP) if before[i] != after[i] or i == named}

    @property
    def flags(self) -> dict[str, int]:
        """The flags that it changed, with their new values."""
        after = self.after[RFLAGS]
        changed = self.before[RFLAGS] ^ after
        return {name: int(after & bit != 0) for name, bit in FLAGS.items() if changed & bit} if changed else {}

    def __repr__(self) -> str:
        return f"<step {self.number} {self.instruction.place}: {self.instruction.text}>"


class Event:
    """What happens between steps. `kind` is "enter", "return", "output", "signal", "exec" or "exit"."""

    __slots__ = ("data", "descriptor", "kind", "number", "text", "thread")

    def __init__(self, kind: str, number: int, thread: int, text: str) -> None:
        self.kind = kind
        self.number = number  # of the last instruction run
        self.thread = thread
        self.text = text
        self.descriptor, self.data = 0, b""  # for output, which comes before the step of the call that wrote it

    def __repr__(self) -> str:
        return f"<{self.kind} after step {self.number}: {self.text}>"


def trace(
    image: bytes, argv: list[str], settings: Settings | None = None, selection: Selection | None = None
) -> Iterator[Step | Event | Result]:
    """Run a program only as far as its steps are asked for. The last item is the Result."""
    items: list[Step | Event] = []
    settings = Settings(**vars(settings or Settings()))
    settings.observers = [*settings.observers, Tracer(items.append, selection)]
    with Kernel(settings) as kernel:
        kernel.start(image, argv)
        while not kernel.finished:
            kernel.run(_STEPS_AT_ONCE)
            yield from items
            items.clear()
    yield from items
    yield kernel.result


class Tracer(Watcher):
    """Hands each Step and Event to `emit`, in order."""

    def __init__(
        self, emit: Callable[[Step | Event], None], selection: Selection | None = None, intel: bool | None = None
    ) -> None:
        super().__init__(selection, intel)
        self._emit = emit
        self.on_begin: Callable[[Step], None] | None = None  # while memory is as the step finds it
        self._open: Step | None = None  # the running thread's
        self._parked: dict[int, Step] = {}  # the others', by thread
        self._suspended: dict[tuple[int, int], LibraryCall] = {}  # by return address and rsp
        self._faulted: Step | None = None
        self._away: set[int] = set()  # threads that are outside the selected code

    def start(self, kernel: Kernel) -> None:
        super().start(kernel)
        self._machine = kernel.machine
        self._read = kernel.machine.general.read
        self._floats = kernel.machine.group(*r.XMM[: library_calls.FLOAT_REGISTERS])

    def add_hook(self, start: int, end: int) -> int:
        return self._machine.on_instruction(self._on_instruction, start, end + 1)  # code may run off its end

    def loaded(self, thread: Thread) -> None:
        super().loaded(thread)
        if self._machine.instructions:
            self._abandon(thread.tid)
            self._suspended.clear()
            self._event("exec", f"execve starts {self.watched.code.program.executable.name}")
        if self._machine.get(r.RIP) not in self.watched:
            self._away.add(thread.tid)

    def resuming(self, thread: Thread) -> None:
        super().resuming(thread)
        self._open, self._faulted = self._parked.pop(thread.tid, None), None
        if self._open and self._machine.instructions >= self.selection.last_step:
            self._close(None, 0)

    def _on_instruction(self, address: int, _size: int) -> None:
        step, watched = self._open, self.watched
        if address not in watched:
            if step and not step.call:
                self._close(self._read(), 0)
                self._away.add(step.thread)
            return
        state, number = self._read(), self._machine.instructions_begun
        if step:
            if step.instruction.repeats and step.instruction.address == address:
                return
            self._close(state, number)
        if not self.selection.first_step <= number <= self.selection.last_step:
            self._away.discard(self.thread.tid)
            return
        instruction = watched.code.at(address)
        if self._away and self.thread.tid in self._away:
            self._come_back(instruction, state, number)
        self._open = step = Step(number, self.thread.tid, watched.code, instruction, state)
        if self.on_begin:
            self.on_begin(step)
        if instruction.flow in _TRANSFERS:
            self._follow(step)

    def _follow(self, step: Step) -> None:
        """If control is about to leave the selected code, no hook will show the registers just after."""
        instruction, state, memory = step.instruction, step.before, self.thread.memory
        try:
            if instruction.target is not None:
                target = instruction.target
            elif instruction.flow == RETURN:
                target = memory.read_number(state[RSP])
            elif instruction.memory:
                target = memory.read_number(instruction.memory.address(state, self._machine.get))
            else:
                target = state[PARTS[instruction.source][0]]
            if target in self.watched:
                return
            is_call = instruction.flow == CALL
            return_address = instruction.end if is_call else memory.read_number(state[RSP])
        except BadAddress, KeyError:
            return  # it is about to fault
        rsp = state[RSP] + (8 + instruction.popped if instruction.flow == RETURN else -8 * is_call) & MASK
        step.after = (*state[:RSP], rsp, *state[RSP + 1 : RIP], target, state[RFLAGS])
        if instruction.flow != RETURN:
            name = step.code.name(target)
            words = library_calls.arguments(name, step.after, self._floats.read()[::2], memory, step.code.pointer_name)
            step.call = call = LibraryCall(name or hex(target), None if words is None else ", ".join(words))
            call.return_address, call.rsp = return_address, rsp + 8
        if instruction.flow == RETURN or return_address not in self.watched:
            self._open = None
            self._away.add(step.thread)
            self._emit(step)

    def _close(self, state: State | None, number: int) -> None:
        """`state` is that before instruction `number`, if that is known."""
        step, self._open = self._open, None
        assert step
        instruction = step.instruction
        if step.call:
            self._close_call(step, step.call, state, number)
        elif instruction.flow == BRANCH and number > step.number + 1:  # it left the selected code
            step.after = (*step.before[:RIP], instruction.target or 0, step.before[RFLAGS])
            self._away.add(step.thread)
        elif state:
            step.after = state
            if instruction.store:
                self._read_store(step)
            if instruction.float_size == 10 or instruction.destination.startswith("xmm"):
                self._read_vector(step)
        self._emit(step)

    def _close_call(self, step: Step, call: LibraryCall, state: State | None, number: int) -> None:
        if state and (state[RIP], state[RSP]) == (call.return_address, call.rsp):
            step.after = state
            call.instructions = number - step.number - 1
            self._note_return(call, state)
        else:
            if len(self._suspended) >= _MOST_SUSPENDED:
                del self._suspended[next(iter(self._suspended))]
            self._suspended[call.return_address, call.rsp] = LibraryCall(call.name, call.arguments)
            self._away.add(step.thread)

    def _note_return(self, call: LibraryCall, state: State) -> None:
        code = self.watched.code
        call.returned = True
        call.result = library_calls.result(call.name, state, self._floats.read()[0], code.memory, code.pointer_name)

    def _come_back(self, instruction: Instruction, state: State, number: int) -> None:
        self._away.remove(self.thread.tid)
        if call := self._suspended.pop((instruction.address, state[RSP]), None):
            self._note_return(call, state)
            self._event("return", f"{call.name} returns {call.result or ''}".rstrip(), number - 1)
        elif not instruction.offset and instruction.function:
            top = int.from_bytes(values.peek(self.thread.memory, state[RSP], 8), "little")
            caller = self.watched.code.name(top - 1).partition("+")[0]
            for (_, rsp), call in reversed(self._suspended.items()):
                if 0 < rsp - state[RSP] < _CALLBACK_DEPTH:  # the user knows this name better than its helper's
                    caller = call.name
                    break
            self._event("enter", f"{instruction.function} is called" + (caller and f" by {caller}"), number - 1)

    def _read_store(self, step: Step) -> None:
        operand = step.instruction.store
        assert operand
        address, size = operand.address(step.before, self._machine.get), operand.size
        if step.instruction.repeats:
            first, last = step.before[RDI], step.after[RDI]
            address, size = min(first, last + size), min(abs(last - first), _MOST_STORED)
        if data := values.peek(self.thread.memory, address, size):
            step.store = address, data

    def _read_vector(self, step: Step) -> None:
        name, get = step.instruction.destination, self._machine.get
        if name.startswith("xmm"):
            step.vector = name, get(r.XMM[int(name[3:])]).to_bytes(16, "little")
        elif get(r.FPTAG) >> 2 * (top := get(r.FPSW) >> 11 & 7) & 3 != 3:
            step.vector = "st0", get(r.X87[top]).to_bytes(16, "little")[:10]

    def paused(self, thread: Thread, reason: int) -> None:
        step = self._open
        if step is None:
            return
        state, instruction = self._read(), step.instruction
        still_there = state[RIP] == instruction.address
        if reason >= 0 and still_there:  # it runs again, unless a signal follows
            self._open, self._faulted = None, step
            step.faulted, step.call, step.after = True, None, step.before
        elif instruction.flow == SYSTEM_CALL and not still_there:
            if call := strace.doomed_call(thread, reason):
                step.call = _system_call(thread, call, None)
        elif not step.call and not (instruction.repeats and still_there):
            self._close(state, self._machine.instructions + 1)
        if self._open:
            self._parked[thread.tid], self._open = self._open, None

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        super().system_call(thread, call, result)
        if result and result > 0 and call.definition.name in ("write", "writev") and call.arguments[0] in (1, 2):
            self._output(thread, call, result)
        step = self._parked.get(thread.tid)
        if step and step.instruction.flow == SYSTEM_CALL:
            del self._parked[thread.tid]
            if thread.alive and (result is not None or step.call is None):
                step.call, step.after = _system_call(thread, call, result), self._read()
            self._emit(step)

    def _output(self, thread: Thread, call: Call, size: int) -> None:
        event = Event("output", self._machine.instructions, thread.tid, "")
        event.descriptor, event.data = call.arguments[0], strace.written(thread.memory, call, size)
        if self.selection.first_step <= event.number <= self.selection.last_step:
            self._emit(event)

    def signalled(self, thread: Thread, info: SignalInfo) -> None:
        self.thread = thread
        if self._faulted:
            self._emit(self._faulted)
            self._faulted = None
        self._abandon(thread.tid)
        function = call_stack(thread)[0].function
        self._event("signal", abi.signal_name(info.number) + (function and f" in {function}"))

    def exited(self, process: Process) -> None:
        super().exited(process)
        if not self._machine.instructions:  # it could not be started
            return
        for tid in [process.pid, *(thread.tid for thread in process.threads)]:
            self._abandon(tid)
        name = "the program" if process.pid == self.kernel.first_pid else f"process {process.pid}"
        ending = "was stopped" if self.kernel.finished else strace.describe_end(process).replace("killed", "was killed")
        self._emit(Event("exit", self._machine.instructions, process.pid, f"{name} {ending}"))

    def _abandon(self, tid: int) -> None:
        """Whatever the thread was in the middle of, it is not what comes next."""
        if step := self._parked.pop(tid, None):
            if step.call and step.instruction.flow != SYSTEM_CALL:
                self._close_call(step, step.call, None, 0)
            self._emit(step)

    def _event(self, kind: str, text: str, number: int | None = None) -> None:
        number = self._machine.instructions if number is None else number
        if self.selection.first_step - 1 <= number <= self.selection.last_step:
            self._emit(Event(kind, number, self.thread.tid, text))


def _system_call(thread: Thread, call: Call, result: int | None) -> LibraryCall:
    name, _, arguments = strace.describe_call(thread.memory, call, result).partition("(")
    described = LibraryCall(name, arguments[:-1])
    if result is not None:
        described.returned, described.result = True, strace.describe_result(call, result)
    return described
