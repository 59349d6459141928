"""A run as one HTML page. page.html is the player; this gathers what it plays, from the trace's stream of steps."""

import json
import os
import shlex
from collections.abc import Callable
from importlib.resources import files
from itertools import islice
from typing import Any

from tcc_py.emu.observers.code import Code
from tcc_py.emu.observers.instructions import RFLAGS, RSP, SYSTEM_CALL, Instruction
from tcc_py.emu.observers.steps import Event, Step, Tracer
from tcc_py.emu.observers.values import printable

from . import registers, views
from .frames import Frame
from .program import Programs

_MOST_FRAMES = 12
_RED_ZONE = 128
_MOST_OUTPUT = 1 << 20
_LONGEST_FUNCTION = 1 << 14  # bytes; of a longer one, only what ran is listed
_LONGEST_FILE, _CONTEXT = 2000, 15  # lines; of a longer one, only those near what ran are kept
_SHOWN = registers.IN_GDB_ORDER[:16]
_FLAGS_SHOWN = "ZF", "SF", "CF", "OF", "PF", "DF"


class _Table:
    """Each distinct item is written once, and is referred to by its number."""

    def __init__(self) -> None:
        self.numbers: dict[Any, int] = {}

    def __call__(self, item: Any) -> int:
        return self.numbers.setdefault(item, len(self.numbers))


class PageRecorder:
    """List `tracer` among a run's observers. `write` gets the page when the program ends, or at `limit` steps."""

    def __init__(self, argv: list[str], write: Callable[[str], None], limit: int, intel: bool | None = None) -> None:
        self.tracer = Tracer(self._record, None, intel)
        self.tracer.on_begin = self._begin
        self._title = shlex.join(argv)
        self._write = write
        self._limit = limit
        self._programs: Programs | None = None
        self._steps: list[list[Any]] = []
        self._open: dict[int, list[Any]] = {}  # by thread
        self._listing: dict[int, list[Any]] = {}  # by address
        self._lines: dict[str, set[int]] = {}
        self._sources: dict[str, list[str]] = {}
        self._output: list[tuple[bool, str]] = []
        self._output_size = 0
        self._events: list[str] = []
        self._values: dict[str, tuple[str, str]] = {}
        self._slots, self._frames, self._stacks = _Table(), _Table(), _Table()
        self._callers: dict[tuple[int, int], list[int]] = {}  # a frame and those outside it, by its rsp and rip
        self._meanings: dict[int, str] = {}  # these two last until memory changes
        self._drawn: dict[object, int] = {}
        self._vectors: set[int] = set()
        self._written = False

    def _begin(self, step: Step) -> None:
        if self._written:
            return
        if len(self._steps) >= self._limit:
            self.tracer.selection.last_step = step.number - 1
            self._finish(
                f"The page ends here, after its limit of {self._limit:,} steps. The program went on.", cut=True
            )
            return
        kernel, code = self.tracer.kernel, step.code
        self._programs = self._programs or Programs(kernel)
        state = registers.from_state(kernel.machine.save()) | {"rip": step.instruction.address}
        frame = Frame(self._programs, code.memory, state | {"rflags": step.before[RFLAGS]})
        self._list(code, frame, step.instruction)
        for word in {state[name] for name in _SHOWN} - self._meanings.keys():
            self._meanings[word] = views.meaning(code, word)
        values = {name: (f"{state[name]:#x}", self._meanings[state[name]]) for name in _SHOWN}
        self._vectors |= views.vectors_in([step.instruction])
        values |= {name: (text, "") for name, text in views.vector_registers(state, self._vectors)}
        values["flags"] = (
            " ".join(flag for flag in registers.flag_names(step.before[RFLAGS]) if flag in _FLAGS_SHOWN),
            "",
        )
        changes = {name: value for name, value in values.items() if self._values.get(name) != value}
        self._values = values
        stack = self._stack(code, frame)
        entry = [step.instruction.address, changes, self._stacks(stack), f"{state['rsp']:x}", len(self._output)]
        self._open[step.thread] = [*entry, "; ".join(self._events), views.outlook(code, frame)]
        self._steps.append(self._open[step.thread])
        self._events.clear()

    def _stack(self, code: Code, innermost: Frame) -> tuple[int, ...]:
        stack: list[int] = []
        key = None
        for frame in islice(innermost.and_callers(), _MOST_FRAMES):
            if frame.is_caller and not frame.inner:
                if known := self._callers.get((frame.registers["rsp"], frame.pc)):
                    stack += known
                    break
                key = key or (len(stack), (frame.registers["rsp"], frame.pc))
            stack.append(self._frame(code, frame))
        if key:
            self._callers[key[1]] = stack[key[0] : _MOST_FRAMES]
        return tuple(stack[:_MOST_FRAMES])

    def _forget_stale(self, step: Step) -> None:
        """A store on the stack matters to its own frame and those further in. Anything else may matter to all."""
        if step.call or step.store:
            self._meanings.clear()
            self._drawn.clear()
        if step.call or (step.store and step.store[0] < step.after[RSP] - _RED_ZONE):
            self._callers.clear()
        elif step.store:
            end = step.store[0] + len(step.store[1])
            self._callers = {key: frames for key, frames in self._callers.items() if key[0] >= end}

    def _frame(self, code: Code, frame: Frame) -> int:
        places = [(name, value.address, value.held) for name, _, value in frame.variables()]
        links = frame.layout and tuple(frame.layout.saved.items())
        key = frame.name, frame.registers["rsp"], frame.registers["rbp"], links, *places
        if key not in self._drawn:
            self._drawn[key] = self._draw(code, frame)
        return self._drawn[key]

    def _draw(self, code: Code, frame: Frame) -> int:
        slots = [] if frame.is_inlined or (not frame.line and frame.level) else views.slots(code, frame)
        numbers = tuple(
            self._slots((f"{slot.address:x}", slot.kind, slot.name, slot.text, views.offset_in(frame, slot.address)))
            for slot in slots
        )
        return self._frames((views.call_text(code, frame), numbers))

    def _list(self, code: Code, frame: Frame, instruction: Instruction) -> None:
        if instruction.address in self._listing:
            return
        function = frame.function
        is_short = function and function.end - function.start < _LONGEST_FUNCTION
        for each in [*(code.between(function.start, function.end) if function and is_short else ()), instruction]:
            path, line = each.line or ("", 0)
            label = printable(code.name(each.address))
            self._listing[each.address] = [
                each.address,
                label,
                views.instruction_text(code, each),
                printable(path),
                line,
            ]
            if path and frame.program:
                self._lines.setdefault(printable(path), set()).add(line)
                self._sources[printable(path)] = frame.program.source(path)

    def _record(self, item: Step | Event) -> None:
        if self._written:
            return
        if isinstance(item, Step):
            self._forget_stale(item)
            if (call := item.call) and item.thread in self._open:
                arguments = "..." if call.arguments is None else call.arguments
                kind = "system call " if item.instruction.flow == SYSTEM_CALL else ""
                self._open[item.thread][-1] = f"{kind}{call.name}({arguments})" + (
                    f" = {call.result}" if call.result else ""
                )
        elif item.kind == "output":
            if self._output_size <= _MOST_OUTPUT:
                self._output_size += len(item.data)
                cut = "\n[the rest of the output is left out]\n" if self._output_size > _MOST_OUTPUT else ""
                self._output.append((item.descriptor == 2, item.data[:_MOST_OUTPUT].decode("latin-1") + cut))
        elif item.kind == "exit" and item.thread == self.tracer.kernel.first_pid:
            reasons = [diagnostic.message for diagnostic in self.tracer.kernel.result.diagnostics[-1:]]
            self._finish(": ".join([item.text.capitalize()[0] + item.text[1:], *reasons]) + ".", cut=False)
        else:
            self._events.append(item.text)

    def _finish(self, ending: str, cut: bool) -> None:
        self._written = True
        data = {
            "version": 1,
            "title": printable(self._title),
            "ending": ending,
            "cut": cut,
            "buffered": not os.isatty(self.tracer.kernel.settings.stdio[1]),
            "sources": {path: self._excerpt(path) for path in self._sources},
            "listing": [self._listing[address] for address in sorted(self._listing)],
            "steps": self._steps,
            "output": self._output,
            "slots": list(self._slots.numbers),
            "frames": list(self._frames.numbers),
            "stacks": list(self._stacks.numbers),
        }
        text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")  # so that nothing can end the element
        self._write(files(__package__).joinpath("page.html").read_text("utf-8").replace("{{run}}", text))

    def _excerpt(self, path: str) -> list[tuple[int, str]]:
        lines = self._sources[path]
        near = {line + distance for line in self._lines[path] for distance in range(-_CONTEXT, _CONTEXT + 1)}
        kept = range(1, len(lines) + 1) if len(lines) <= _LONGEST_FILE else sorted(near & set(range(1, len(lines) + 1)))
        return [(number, printable(lines[number - 1].rstrip().expandtabs(4))) for number in kept]
