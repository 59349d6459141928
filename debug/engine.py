"""The debugger as one object, which its faces and Python programs use."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from tcc_py.cc import ctype
from tcc_py.diagnostics import Diagnostic, nearest
from tcc_py.emu import Result, Settings
from tcc_py.emu.linux import abi
from tcc_py.emu.linux.process import Thread
from tcc_py.emu.machine.memory import BadAddress
from tcc_py.emu.machine.paging import EXECUTE
from tcc_py.emu.observers.code import Code
from tcc_py.emu.observers.instructions import MASK, Instruction

from . import registers
from .errors import DebugError
from .expressions import Evaluation
from .frames import Frame
from .journal import Text
from .probes import Watch
from .program import Program, Programs
from .running import ARRIVED, BREAKPOINT, START, SYSTEM_CALL, WATCHPOINT, Breakpoint, Runner, Stop, Stopped
from .stepping import Stepper
from .terminal import Terminal
from .timeline import Timeline
from .values import Value

HISTORY_SIZE = 256 << 20
_LARGEST_WATCH = 1 << 20
_NEARBY_FRAMES = 64
_LINE = re.compile(r"(?:(.+):)?(\d+)")


class Debugger:
    """A program in the emulator, stopped before its first instruction. Close it, or use it in a `with`.

    With `terminal`, the program has a terminal of its own: `type` gives it input, and `output` has what it wrote.
    Otherwise it uses `settings.stdio`. Any method may raise DebugError. Only `interrupt` and `type` may be called while
    another thread is in a method.
    """

    def __init__(
        self,
        image: bytes,
        argv: Sequence[str] = ("program",),
        settings: Settings | None = None,
        *,
        terminal: bool = True,
        stdin: str | None = None,
        history_size: int = HISTORY_SIZE,
    ) -> None:
        self._image = image
        self._settings = settings or Settings()
        self._history_size = history_size
        self._wants_terminal = terminal
        self._terminal: Terminal | None = None
        self._stdin_fd: int | None = None
        self.argv = list(argv)
        self.stdin = stdin  # a file to read in place of the terminal
        self.breakpoints: dict[int, Breakpoint] = {}
        self.results: list[Value] = []  # $1, $2 ...
        self.variables: dict[str, Value] = {}  # $name
        self.on_output: Callable[[bytes], None] = lambda data: None  # as it is first written to the terminal
        self.on_message: Callable[[Diagnostic], None] = lambda diagnostic: None  # from the emulator
        self.on_waiting: Callable[[], bool] = lambda: False  # whether to wait for `type`, or stop for "input"
        self._numbered = 0
        self._intel: bool | None = None
        self._begin()

    def _begin(self) -> None:
        settings = Settings(**vars(self._settings))
        try:
            if self._wants_terminal:
                self._terminal = Terminal()
                settings.stdio = (self._terminal.fd,) * 3
            if self.stdin is not None:
                self._stdin_fd = os.open(self.stdin, os.O_RDONLY)
                settings.stdio = self._stdin_fd, *settings.stdio[1:]
            self.timeline = timeline = Timeline(self._image, self.argv, settings, self._history_size, self._terminal)
        except BaseException:
            self._close_streams()
            raise
        timeline.journal.on_output = lambda data: self.on_output(data)
        timeline.on_message = lambda diagnostic: self.on_message(diagnostic)
        timeline.on_waiting = lambda: self.on_waiting()
        self.programs = Programs(timeline.kernel, self._intel)
        self.program: Program = self.programs.of(timeline.image)
        self._closed = False
        self._moved()

    def restart(self) -> None:
        """Begin a new run with `argv` and `stdin`. Breakpoints stay, and so does input that has not been read."""
        if self.stdin is not None and not os.access(self.stdin, os.R_OK):
            raise DebugError(f"Cannot read '{self.stdin}'.")
        typed = self._terminal.typed if self._terminal else ()
        self.close()
        self._begin()
        if self._terminal:
            self._terminal.typed.extend(typed)
        for each in self.breakpoints.values():
            each.hits = 0

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self.timeline.close()
            self._close_streams()

    def _close_streams(self) -> None:
        if self._terminal:
            self._terminal.close()
        if self._stdin_fd is not None:
            os.close(self._stdin_fd)
        self._terminal = self._stdin_fd = None

    def __enter__(self) -> Debugger:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The run.

    @property
    def step_number(self) -> int:
        """How many instructions have run."""
        return self.timeline.step

    @property
    def result(self) -> Result | None:
        """How the program ended, if that is where the debugger is."""
        return self.timeline.kernel.result if self.timeline.kernel.finished else None

    @property
    def transcript(self) -> list[Text]:
        """What has been read and written on the standard streams up to this step: at most the last megabyte."""
        return [text for text in list(self.timeline.journal.transcript) if text.step <= self.step_number]

    @property
    def output(self) -> bytes:
        return b"".join(text.data for text in self.transcript if not text.is_input)

    def type(self, data: bytes) -> None:
        """Input for the program. Empty data is the end of the input."""
        if self._terminal is None or self.stdin is not None:
            raise DebugError("The program does not read from the debugger's terminal.")
        self._terminal.type(data)

    def interrupt(self) -> None:
        """Stop the move in hand, or else the next."""
        self.timeline.interrupted = True

    # Moving. Each of these says why it stopped.

    def resume(self, reverse: bool = False) -> Stop:
        return self._move(lambda runner: runner.backward() if reverse else runner.forward(), reverse)

    def step_instruction(self, reverse: bool = False, over: bool = False) -> Stop:
        motion = Stepper.instruction_back if reverse else Stepper.instruction
        return self._move(lambda runner: motion(Stepper(self, runner), over), reverse)

    def step(self, reverse: bool = False, over: bool = False) -> Stop:
        """By one line of source."""
        motion = Stepper.line_back if reverse else Stepper.line
        return self._move(lambda runner: motion(Stepper(self, runner), not over), reverse)

    def next(self, reverse: bool = False) -> Stop:
        return self.step(reverse, over=True)

    def finish(self, reverse: bool = False) -> Stop:
        """Out of the selected frame: to its return, or back to its call."""
        frame, motion = self.frame, Stepper.finish_back if reverse else Stepper.finish
        return self._move(lambda runner: motion(Stepper(self, runner), frame), reverse)

    def leave_loop(self) -> Stop:
        """To a later line of the innermost call, or out of that call."""
        frame = next(self.frames())
        return self._move(lambda runner: Stepper(self, runner).leave_loop(frame), False)

    def run_to(self, location: str, reverse: bool = False) -> Stop:
        addresses = self.resolve(location)
        return self._move(lambda runner: (runner.backward if reverse else runner.forward)(None, addresses), reverse)

    def go_to(self, step: int) -> Stop:
        """To a step's number, past any breakpoints."""
        timeline = self.timeline

        def motion(runner: Runner) -> None:
            last_recorded = max(timeline.latest - 1, timeline.earliest)
            if step < timeline.step or last_recorded > timeline.step:
                timeline.seek(min(step, last_recorded))
            if step > timeline.step or not (timeline.settled or self.result):
                runner.forward(step)

        return self._move(motion, step <= timeline.step, breakpoints=[])

    def last_write(self, expression: str) -> Stop:
        """Back to just before the instruction or system call that last wrote something."""
        if self.result:
            self.go_to(self.timeline.step - 1)
        watchpoint, step = self._watchpoint(expression, "write"), self.timeline.step
        watchpoint.owner = None
        stop = self._move(Runner.backward, True, [watchpoint])
        if stop.reason == START:
            earliest = self.timeline.earliest
            self.go_to(step)
            since = f"step {earliest:,}, where the history begins" if earliest else "the program was loaded"
            raise DebugError(f"Nothing has written {expression} since {since}.")
        return stop

    def _move(
        self, motion: Callable[[Runner], Stop | None], reverse: bool, breakpoints: list[Breakpoint] | None = None
    ) -> Stop:
        if self.result and not reverse:
            raise DebugError("The program has ended. Go backwards, or 'run' it again.")
        try:
            stop = motion(Runner(self, self.breakpoints.values() if breakpoints is None else breakpoints))
        except Stopped as stopped:
            stop = stopped.stop
        finally:
            self._moved()
        stop = stop or Stop(ARRIVED)
        if stop.breakpoint and stop.breakpoint.temporary:
            self.breakpoints.pop(stop.breakpoint.number, None)
        if stop.reason not in (ARRIVED, BREAKPOINT) and not self.result:  # in the C library, show the user's own call
            self._level = next((frame.level for frame in self.frames(_NEARBY_FRAMES) if frame.is_users), 0)
        return stop

    def _moved(self) -> None:
        self._thread: Thread | None = None
        self._level = 0
        self._stack: list[Frame] = []  # as far as it has been looked at

    # Breakpoints.

    def resolve(self, location: str) -> frozenset[int]:
        """A function, `LINE`, `FILE:LINE`, `FILE:FUNCTION` or `*ADDRESS`."""
        program = self.program
        if location.startswith("*") or re.fullmatch(r"0x[0-9a-fA-F]+", location):
            return frozenset([self._code_address(self.address_of(location.removeprefix("*")))])
        if found := _LINE.fullmatch(location):
            path = program.path_named(found[1]) if found[1] else self.default_path
            return frozenset(program.addresses_of(path, int(found[2])))
        path, _, name = location.rpartition(":")
        images = self.timeline.kernel.current.memory.images
        for each in map(self.programs.of, images):
            starts = each.functions_named(name.removesuffix("@plt"))
            if path:
                starts = [start for start in starts if (each.line_at(start) or ("",))[0] == program.path_named(path)]
            if starts:
                return frozenset(map(each.after_prologue, starts))
        near = nearest(name, [function.name for function in program.functions])
        raise DebugError(f'Function "{name}" not defined.' + (f' Did you mean "{near}"?' if near else ""))

    def _code_address(self, address: int) -> int:
        """A position-independent program's own addresses, as objdump prints them, are taken too."""
        if self.result:
            return address
        memory, image = self.thread.memory, self.timeline.image
        if not memory.region_at(address) and image.bias and address + image.bias < image.end:
            address += image.bias
        if not memory.accessible(address, 1, EXECUTE):
            raise DebugError(f"There is no code at {address:#x}.")
        return address

    @property
    def default_path(self) -> str:
        """The file that a bare line number is in."""
        line = None if self.result else self.frame.line
        line = line or self.program.line_at(self.program.main or self.timeline.image.entry)
        if line is None:
            raise DebugError("The program has no line numbers. Name a function, or an address as *0x401136.")
        return line[0]

    def break_at(self, location: str, condition: str = "", temporary: bool = False) -> Breakpoint:
        addresses = self.resolve(location)
        return self.add(Breakpoint(BREAKPOINT, location, 0, condition, temporary=temporary, addresses=addresses))

    def watch(self, expression: str, kind: str = "change", condition: str = "") -> Breakpoint:
        """Watch where an expression is now. `kind` is "change", "write", "read" or "access"."""
        watchpoint = self._watchpoint(expression, kind)
        watchpoint.condition = condition
        return self.add(watchpoint)

    def _watchpoint(self, expression: str, kind: str) -> Breakpoint:
        frame = self.frame
        value, view = Evaluation(self, frame).storage(expression)
        if value.address is None or not 0 < value.type.size <= _LARGEST_WATCH:
            raise DebugError(f"Only something in memory, of at most 1 MB, can be watched; '{expression}' is not.")
        watchpoint = self.watchpoint_at(value.address, value.type.size, kind)
        watchpoint.what, watchpoint.view = expression, view
        while frame.is_inlined and frame.caller:
            frame = frame.caller
        if frame.scopes and frame.layout and frame.registers["rsp"] - 128 <= value.address < frame.layout.cfa:
            watchpoint.owner = frame.layout.cfa, frame.name
        return watchpoint

    def watchpoint_at(self, address: int, size: int, kind: str) -> Breakpoint:
        """For `add`."""
        watch = Watch(self.thread.process.pid, address, size, kind in ("read", "access"), kind != "read")
        view = partial(Value, ctype.array_of(ctype.UNSIGNED_CHAR, size), self.thread.memory, None)
        return Breakpoint(WATCHPOINT, hex(address), watch=watch, view=view, changes_only=kind == "change")

    def catch_system_call(self, name: str = "") -> Breakpoint:
        """Stop after each call of this name, or of any."""
        if name and name not in abi.CALL_NAMES.values():
            raise DebugError(f"There is no system call named '{name}'.")
        return self.add(Breakpoint(SYSTEM_CALL, name))

    def add(self, breakpoint: Breakpoint) -> Breakpoint:
        self._numbered = breakpoint.number = self._numbered + 1
        self.breakpoints[breakpoint.number] = breakpoint
        return breakpoint

    def delete(self, breakpoint: Breakpoint) -> None:
        self.breakpoints.pop(breakpoint.number, None)

    # Threads and frames.

    @property
    def threads(self) -> list[Thread]:
        """Of all the program's processes."""
        return [*process.threads for process in self.timeline.kernel.processes.values()]

    @property
    def thread(self) -> Thread:
        """The one being looked at. Moving selects the one that runs next."""
        if self.result:
            raise DebugError("The program has ended. Go backwards to look at it, or 'run' it again.")
        current = self.timeline.kernel.current
        return self._thread or (current if current.alive else self.threads[0])

    def select_thread(self, thread: Thread) -> None:
        self._moved()
        self._thread = thread

    def fresh_frame(self, thread: Thread | None = None) -> Frame:
        """The innermost frame of a thread, by default the running one, even in the middle of a move."""
        kernel = self.timeline.kernel
        thread = thread or kernel.current
        state = kernel.machine.save() if thread is kernel.current else thread.state
        return Frame(self.programs, thread.memory, registers.from_state(state))

    def frames(self, limit: int | None = None) -> Iterator[Frame]:
        """Innermost first."""
        return islice(self._frames_to(0)[0].and_callers(), limit)

    def _frames_to(self, level: int) -> list[Frame]:
        """At least as far as a level, if there is one."""
        self._stack = stack = self._stack or [self.fresh_frame(self.thread)]
        stack += islice(stack[-1].and_callers(), 1, max(level + 2 - len(stack), 1))
        return stack

    @property
    def frame(self) -> Frame:
        """The selected one."""
        stack = self._frames_to(self._level)
        return stack[min(self._level, len(stack) - 1)]

    def select_frame(self, level: int) -> Frame:
        if level < 0 or len(self._frames_to(level)) <= level:
            raise DebugError(f"There is no frame at level {level}.")
        self._level = level
        return self.frame

    # Looking.

    @property
    def code(self) -> Code:
        return self.programs.code(self._thread or self.timeline.kernel.current)

    def choose_syntax(self, intel: bool) -> None:
        self._intel = intel
        self.programs.choose_syntax(intel)

    def instruction_before(self, address: int) -> Instruction | None:
        start = self.programs.code_start(self.code.memory, address - 1)
        last = self.code.between(start, address)[-1:]
        return last[0] if last and last[0].end == address else None

    def evaluate(self, expression: str) -> Value:
        """In C, as the selected frame sees it. `$rax` is a register, and `a@n` is n things from `a` on."""
        return Evaluation(self, self.frame).evaluate(expression)

    def address_of(self, expression: str) -> int:
        """The number that an expression gives; or where it is, if it is no number, or a symbol of unknown type."""
        if re.fullmatch(r"0x[0-9a-fA-F]+", expression):
            return int(expression, 16) & MASK
        value = self.evaluate(expression)
        is_number = value.type.kind <= ctype.POINTER and not value.is_untyped
        return (int(value) if is_number or value.address is None else value.address) & MASK

    def holds(self, condition: str) -> bool:
        """For a breakpoint, in the middle of a move."""
        self._moved()
        return bool(int(self.evaluate(f"!!({condition})")))

    @property
    def registers(self) -> dict[str, int]:
        """As the selected frame has them, where that is known, and otherwise as they are."""
        return next(self.frames()).registers | self.frame.registers

    def read(self, address: int, size: int) -> bytes:
        return Value(ctype.CHAR, self.thread.memory, address).read(size)

    # Changing. What came after this step is forgotten.

    def write(self, address: int, data: bytes) -> None:
        kernel, pid = self.timeline.kernel, self.thread.process.pid
        if (good := self.thread.memory.accessible(address, len(data), 0)) < len(data):
            raise DebugError(f"Cannot access memory at address {address + good:#x}")
        try:
            self.timeline.edit(lambda: kernel.processes[pid].memory.write(address, data, need=0))
        except BadAddress:
            raise DebugError(f"The memory at {address:#x} is a file that is open only for reading.") from None
        self._stack = []

    def write_register(self, name: str, data: bytes) -> None:
        """`data` replaces the first bytes of the register, or of a part such as `ah`."""
        machine = self.timeline.machine
        if self.thread is not self.timeline.kernel.current:
            raise DebugError("Only the registers of the thread that runs next can be changed.")
        whole, offset, size = registers.PARTS[name]
        number = registers.NUMBERS[registers.stored_as(whole, machine.get(registers.NUMBERS["fstat"]))]
        machine.collect_float_flags()
        contents = bytearray(machine.get(number).to_bytes(16, "little"))
        contents[offset : offset + len(data[:size])] = data[:size]
        value = int.from_bytes(contents, "little")
        self.timeline.edit(partial(registers.write, machine, number, value))
        self._stack = []
