"""Moving by instructions, lines and calls, in either direction, for one thread.

A line is not stepped through one instruction at a time, since it may hold a loop of millions. Its code is decoded,
and the program runs at full speed to the places where control can leave it, or backwards, to where it can have
entered. A call is passed by running to the other end of it, which is known by the stack pointer. In a
recursion, every inner call comes to that same address. After a few of those, the place of the return address is
watched instead, which is slower to set up but is touched only by the call and its return.
"""

from contextlib import suppress
from itertools import count

from tcc_py.emu.machine import registers as r
from tcc_py.emu.observers.instructions import BRANCH, CALL, JUMP, RETURN, Instruction
from tcc_py.emu.observers.values import peek

from .errors import DebugError
from .frames import Frame
from .probes import Watch
from .program import Line, Program
from .running import ARRIVED, Runner, Stop
lazy from .calling import returned_value
lazy from .engine import Debugger

_LONG_JUMPS = "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"
_LONGEST_JUMP = 1000  # instructions
_JUMPS = BRANCH, JUMP
_MOST_INNER_CALLS = 32


class _Recursion(Exception):
    """A search by address has met too many inner calls."""


class _LineCode:
    """All of one function's instructions that come from the line at an address."""

    def __init__(self, program: Program, instructions: list[Instruction], address: int) -> None:
        line = program.line_at(address)
        lines = {each.address: program.line_at(each.address) for each in instructions}
        self.inside = inside = {at for at, its in lines.items() if its == line}
        self.exits: set[int] = set()  # where control is once it has left, or is about to go somewhere unknown
        self.entrances: set[int] = set()  # the instructions that may lead in, and where calls come back to
        for each in instructions:
            onward = [] if each.flow in (JUMP, RETURN) else [each.end]
            following = onward + ([each.target] if each.flow in _JUMPS and each.target is not None else [])
            is_computed = each.flow == JUMP and each.target is None
            if each.address in inside:
                self.exits.update(at for at in following if at not in inside and at in lines)
                if each.flow in (CALL, RETURN) or is_computed or not all(at in lines for at in following):
                    self.exits.add(each.address)
                if each.flow == CALL and each.end in inside:
                    self.entrances.add(each.end)
            elif is_computed or inside.intersection(following):
                self.entrances.add(each.end if each.flow == CALL else each.address)
        self.entrances |= inside & {instructions[0].address}


class Stepper:
    def __init__(self, debugger: Debugger, runner: Runner) -> None:
        self._debugger = debugger
        self._runner = runner
        self._timeline = runner.timeline
        self._thread = (self._timeline.kernel.current if debugger.result else debugger.thread).tid

    @property
    def _pc(self) -> int:
        return self._timeline.pc

    @property
    def _rsp(self) -> int:
        return self._timeline.machine.get(r.RSP)

    def _is_ours(self) -> bool:
        return self._timeline.kernel.current.tid == self._thread

    def _here(self) -> Instruction:
        return self._debugger.code.at(self._pc)

    def _program(self) -> Program | None:
        return self._debugger.programs.at(self._timeline.kernel.current.memory, self._pc)

    def _line(self) -> Line | None:
        program = self._program()
        return program.line_at(self._pc) if program else None

    def _in_users_code(self) -> bool:
        program = self._program()
        return program is not None and program.is_users(self._pc)

    def _users_frame(self) -> Frame | None:
        return next((frame for frame in self._debugger.fresh_frame().and_callers() if frame.is_users), None)

    def _line_code(self) -> _LineCode | None:
        """None for assembly, which has a line for each instruction, and may have data among them."""
        program = self._program()
        function = program and program.function_at(self._pc)
        if (
            not (program and function and self._line())
            or program.is_hand_written(self._pc)
            or not self._timeline.takes_traps
        ):
            return None
        return _LineCode(program, self._debugger.code.between(function.start, function.end), self._pc)

    # Forwards.

    def instruction(self, over: bool) -> None:
        self._wait_for_turn()
        timeline, rsp = self._timeline, self._rsp
        here = self._here() if timeline.settled else None
        if here and over and (here.flow == CALL or here.repeats) and timeline.takes_traps:
            self._run_to_return(here.end, rsp)
            return
        self._runner.forward(timeline.step + timeline.settled)
        self._wait_for_turn()

    def _wait_for_turn(self) -> None:
        if not self._is_ours() and any(thread.tid == self._thread for thread in self._debugger.threads):
            self._runner.forward(thread=self._thread)

    def _run_to_return(self, address: int, rsp: int) -> None:
        """Or until a `longjmp` has gone past it."""
        programs = map(self._debugger.programs.of, self._timeline.kernel.current.memory.images)
        symbols = ((program.executable.symbol_map.named(name), program) for program in programs for name in _LONG_JUMPS)
        jumps = {symbol.value + program.bias for symbol, program in symbols if symbol}
        inner_calls = 0
        while True:
            if inner_calls > _MOST_INNER_CALLS and self._holds_return_address(rsp - 8, address):
                with self._runner.aiming_at(self._watch_word(rsp - 8, reads=True)):
                    self._runner.forward(None, jumps, self._is_ours)
                inner_calls = 0  # a signal or another thread may come between the return and its address
                if not self._is_ours():
                    continue
            else:
                inner_calls += 1
                self._runner.forward(None, {address, *jumps}, self._is_ours)
            jumped = self._pc in jumps
            for _ in range(_LONGEST_JUMP if jumped else 0):
                if self._in_users_code():
                    break
                self.instruction(over=False)
            if self._rsp >= rsp and (jumped or self._pc == address):
                return

    def _holds_return_address(self, slot: int, address: int) -> bool:
        return peek(self._timeline.kernel.current.memory, slot, 8) == address.to_bytes(8, "little")

    def _watch_word(self, address: int, reads: bool) -> Watch:
        return Watch(self._timeline.kernel.current.process.pid, address, 8, reads, not reads)

    def line(self, into: bool) -> None:
        """To the start of another line. Where there is no source, to the next that has some."""
        self._wait_for_turn()
        line = self._line()
        if not self._timeline.settled:
            self.instruction(over=False)
        if self._line() is None:
            if self._in_users_code() or not self._return_to_source():
                self.instruction(over=not into)
                if not self._in_users_code():
                    self._return_to_source()
            return
        first_line = self._debugger.fresh_frame().line
        while True:
            code = self._line_code()
            if code and self._pc not in code.exits:
                self._runner.forward(None, code.exits, self._is_ours)
            if not code or self._pc in code.inside:
                here, rsp = self._here(), self._rsp
                self.instruction(over=not into)
                if into and here.flow == CALL and self._line() is None and self._pc != here.end:
                    self._run_to_return(here.end, rsp)
                elif here.flow != RETURN and self._is_at_entry():
                    if into or here.flow != JUMP or not code:
                        self._pass_prologue()
                        return
                    self._run_to_return(self._timeline.kernel.current.memory.read_number(self._rsp), self._rsp + 8)
                if here.flow == RETURN:
                    line = None
            if self._line() is None and not self._return_to_source():
                self._runner.forward()  # as when `main` has returned: no code with source waits on the stack
            program = self._program()
            starting = program and program.line_starting_at(self._pc)
            if starting and starting != line and (into or not self._is_inlined_at(first_line)):
                return
            line = line if self._line() is None else self._line()

    def _is_inlined_at(self, line: Line | None) -> bool:
        frame = self._debugger.fresh_frame()
        while frame.is_inlined and frame.caller:
            frame = frame.caller
            if frame.line == line:
                return True
        return False

    def _is_at_entry(self) -> bool:
        program = self._program()
        function = program and program.function_at(self._pc)
        return bool(function and function.start == self._pc and self._line() and ".cold" not in function.name)

    def _pass_prologue(self) -> None:
        program = self._program()
        if program and (body := program.after_prologue(self._pc)) != self._pc:
            self._runner.forward(None, [body], self._is_ours)

    def _return_to_source(self) -> bool:
        if frame := self._users_frame():
            self._run_to_return(frame.pc, frame.registers["rsp"])
        return frame is not None

    def finish(self, frame: Frame) -> Stop:
        if frame.is_inlined:
            depth = self._inline_depth() - len(_inlined_within(frame))
            while self._inline_depth() >= depth:
                self.instruction(over=True)
            return Stop(ARRIVED)
        caller = frame.caller
        if caller is None:
            raise DebugError("This is the outermost frame: it has no caller to return to.")
        self._run_to_return(caller.pc, caller.registers["rsp"])
        if not (frame.program and frame.scopes and self._pc == caller.pc):
            return Stop(ARRIVED)
        return Stop(
            ARRIVED, new=returned_value(self._debugger.fresh_frame(), frame.program.types.of(frame.scopes[0]).base)
        )

    def leave_loop(self, frame: Frame) -> None:
        program, function, line, layout = frame.program, frame.function, frame.line, frame.layout
        if not (program and function and layout):
            self.line(into=False)
            return
        if line and not program.is_hand_written(frame.pc):
            rows = program.rows_in(function)
            later = {row[0] + program.bias for row in rows if row[4] and row[1] == line[0] and row[2] > line[1]}
        else:  # past the jump at which it stands
            later = {self._here().end} | (
                {self._here().target or 0} if (self._here().target or 0) > frame.pc else set()
            )
        while frame.is_inlined and frame.caller:
            frame = frame.caller

        def is_same_call() -> bool:
            now = self._debugger.fresh_frame().layout
            return self._is_ours() and (now is None or now.cfa >= layout.cfa)

        self._runner.forward(None, later | ({frame.caller.pc} if frame.caller else set()), is_same_call)

    def _inline_depth(self) -> int:
        frame, depth = self._debugger.fresh_frame(), 0
        while frame.is_inlined and frame.caller:
            frame, depth = frame.caller, depth + 1
        return depth

    # Backwards.

    def instruction_back(self, over: bool, past_library: bool = False) -> None:
        """With `over`, a whole call is one instruction; with `past_library`, only one that has no source."""
        timeline = self._timeline
        address, rsp, was_ours = self._pc, self._rsp, timeline.settled and self._is_ours()
        step = timeline.last_step_of(self._thread)
        self._runner.backward(timeline.step - 1 if step is None else step)
        here = self._here()
        if was_ours and here.flow == RETURN and (over or (past_library and not self._in_users_code())):
            self._back_to_call(address, rsp - here.popped)
        elif over and here.repeats:
            self._back_past_repeats(here)

    def _back_past_repeats(self, instruction: Instruction) -> None:
        if before := self._debugger.instruction_before(instruction.address):
            self._runner.backward(None, [before.address], self._is_ours)
            self._timeline.seek(self._timeline.step + 1)

    def _back_to_call(self, return_address: int, rsp: int) -> None:
        call = self._debugger.instruction_before(return_address)
        if not call or call.flow != CALL:
            return
        timeline, inner_calls = self._timeline, count()
        origin, may_start_over = timeline.step, timeline.settled
        watch = self._watch_word(rsp - 8, reads=False)

        def is_the_call() -> bool:
            return self._is_ours() and self._pc == call.address and self._rsp >= rsp

        def accept() -> bool:
            if may_start_over and next(inner_calls) > _MOST_INNER_CALLS:
                raise _Recursion
            return is_the_call()

        with suppress(_Recursion):
            self._runner.backward(None, [call.address], accept)
            return
        timeline.seek(origin)
        with self._runner.aiming_at(watch):
            self._runner.backward()
            while not is_the_call():
                self._runner.backward()

    def finish_back(self, frame: Frame) -> None:
        """To the call that made a frame."""
        while frame.is_inlined and frame.caller:
            frame = frame.caller
        if frame.caller is None:
            raise DebugError("This is the outermost frame: nothing called it.")
        self._back_to_call(frame.caller.pc, frame.caller.registers["rsp"])

    def line_back(self, into: bool) -> None:
        """To the start of this line, or if already there, of the one that ran before it."""
        is_users = self._in_users_code()
        self.instruction_back(over=is_users and not into, past_library=is_users)
        if not self._in_users_code():
            self._back_to_source()
        has_left_a_call = False  # leave only one: a recursive function of one line is entered from that same line
        while code := self._line_code():
            if self._pc not in code.entrances:
                self._runner.backward(None, code.entrances, self._is_ours)
                if self._pc not in code.inside:
                    self._forward_quietly()
                    return
            step, is_entry = self._timeline.step, self._is_at_entry()
            if is_entry and (has_left_a_call or self._pc == self._debugger.program.main):
                self._pass_prologue_quietly()
                return
            has_left_a_call |= is_entry
            self.instruction_back(over=not into, past_library=True)
            if not self._in_users_code():  # this was a callback or a signal handler
                self._back_to_source()
            came_from_callee = into and self._here().flow == RETURN
            if self._pc not in code.inside and not is_entry and not came_from_callee:
                self._timeline.seek(step)
                return

    def _back_to_source(self) -> None:
        """Out of the C library: to the call that led into it, or else to the end of `main`."""
        debugger = self._debugger
        frame = self._users_frame()
        main = debugger.program.main and debugger.program.function_at(debugger.program.main)
        if frame:
            self._back_to_call(frame.pc, frame.registers["rsp"])
        elif main:
            returns = [each.address for each in debugger.code.between(main.start, main.end) if each.flow == RETURN]
            self._runner.backward(None, returns)

    def _forward_quietly(self) -> None:
        Stepper(self._debugger, self._runner.without_breakpoints()).instruction(over=False)

    def _pass_prologue_quietly(self) -> None:
        Stepper(self._debugger, self._runner.without_breakpoints())._pass_prologue()


def _inlined_within(frame: Frame) -> list[Frame]:
    return [frame.inner, *_inlined_within(frame.inner)] if frame.inner else []
