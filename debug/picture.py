"""What the full screen shows at one stop, as styled lines. It is made on the debugger's thread, and only read after."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from rich.style import Style
from rich.syntax import Syntax
from rich.text import Span, Text
from tcc_py.emu.observers.code import Code
from tcc_py.emu.observers.instructions import Instruction
from tcc_py.emu.observers.values import printable

from . import registers, views
from .engine import Debugger
from .frames import Frame
from .program import Line

FAINT, ACCENT, CHANGED, ALERT = "#8b93a1", "#6cb0ff", "bold #ffd75f", "#ff7b72"
_SAME_LINE, _NEXT = "on #1d2b3f", "bold on #24466f"
_COLOURED_AT_ONCE = 500  # lines
_AROUND = 600  # bytes of code before and after, in a long function
_MOST_FRAMES = 24
_TRANSCRIPT_SHOWN = 1 << 14


@dataclass
class Rows:
    """A pane's contents. Rows are made when they are seen, since a source file may be very long."""

    title: str = ""
    count: int = 0
    row: Callable[[int], Text] = lambda index: Text()
    centre: int | None = None  # the row to keep in view
    place: Callable[[int], str] | None = None  # where a breakpoint on a row would be

    @classmethod
    def of(cls, title: str, texts: list[Text], centre: int | None = None) -> Rows:
        return cls(title, len(texts), texts.__getitem__, centre)


@dataclass
class Picture:
    status: str
    step: int
    latest: int
    panes: dict[str, Rows] = field(default_factory=dict)
    registers: list[tuple[str, Text, str]] | None = None  # with what each may mean
    flags: Text = field(default_factory=Text)


@lru_cache(maxsize=16)
def _coloured(text: str, is_assembly: bool) -> list[Text]:
    lines = Syntax("", "gas" if is_assembly else "c", theme="github-dark").highlight(text).split(allow_blank=True)
    return [Text(line.plain, spans=[_without_background(span) for span in line.spans]) for line in lines]


def _without_background(span: Span) -> Span:
    return span._replace(style=Style(color=span.style.color) if isinstance(span.style, Style) else "")


def _marked(is_breakpoint: bool, is_next: bool, gutter: str, text: Text, style: str = "") -> Text:
    marks = ("●" if is_breakpoint else " ", ALERT), ("▶" if is_next else " ", ACCENT)
    return Text.assemble(*marks, (gutter, FAINT), text, style=_NEXT if is_next else style)


class Painter:
    """It remembers the last stop's values, to mark those that differ."""

    def __init__(self, debugger: Debugger) -> None:
        self._debugger = debugger
        self._step = -1
        self._before: dict[object, str] = {}
        self._now: dict[object, str] = {}

    def _value(self, key: object, text: str, style: str = "") -> Text:
        self._now[key] = text
        return Text(text, CHANGED if self._before.get(key, text) != text else style)

    def paint(self) -> Picture:
        debugger = self._debugger
        if debugger.step_number != self._step:
            self._before, self._now, self._step = self._now, {}, debugger.step_number
        picture = Picture("ended: capital letters go back, r restarts", debugger.step_number, debugger.timeline.latest)
        picture.panes["program"] = self.transcript()
        if debugger.result:
            return picture
        frame, code = debugger.frame, debugger.code
        picture.status = views.call_text(code, frame)
        addresses = {*each.addresses for each in debugger.breakpoints.values() if each.enabled}
        picture.panes["source"] = self._source(frame, {debugger.program.line_at(address) for address in addresses})
        instructions = self._nearby(code, frame)
        picture.panes["code"] = self._code(code, frame, instructions, addresses)
        picture.panes["stack"] = self._stack(code, frame)
        picture.panes["variables"] = self._variables(code, frame)
        values, vectors = debugger.registers, views.vectors_in(instructions)
        picture.registers = [
            (name, self._value(name, f"{values[name]:#x}"), views.meaning(code, values[name]))
            for name in registers.IN_GDB_ORDER[:16]
        ]
        picture.registers += [
            (name, self._value(name, text), "") for name, text in views.vector_registers(values, vectors)
        ]
        for flag in "ZF", "SF", "CF", "OF":
            bit = self._value(flag, f"{flag}={values['rflags'] >> registers.FLAGS[flag] & 1}")
            picture.flags.append(" ").append(bit)
        return picture

    def _source(self, frame: Frame, breakpoints: set[Line | None]) -> Rows:
        lines = frame.program.source(frame.line[0]) if frame.program and frame.line else []
        if not lines or not frame.line:
            return Rows()
        (path, current), width = frame.line, len(str(len(lines)))

        def row(index: int) -> Text:
            first = index - index % _COLOURED_AT_ONCE
            text = "\n".join(
                printable(line.rstrip().expandtabs(4)) for line in lines[first : first + _COLOURED_AT_ONCE]
            )
            coloured = _coloured(text, path.endswith((".s", ".S")))
            return _marked(
                (path, index + 1) in breakpoints, index + 1 == current, f"{index + 1:{width}} ", coloured[index - first]
            )

        return Rows(printable(path), len(lines), row, min(current, len(lines)) - 1, lambda index: f"{path}:{index + 1}")

    def _nearby(self, code: Code, frame: Frame) -> list[Instruction]:
        """A label in hand-written code does not end a function."""
        start = self._debugger.programs.code_start(code.memory, frame.place)
        end = frame.pc + code.memory.accessible(frame.pc, _AROUND, 0)
        if frame.program and frame.program.is_hand_written(frame.place):
            start, end = next(
                (span for span in code.hand_written_ranges if span[0] <= frame.place < span[1]), (start, end)
            )
        elif frame.function:
            end = frame.function.end
        before = [each for each in code.between(start, frame.pc) if frame.pc - _AROUND < each.end <= frame.pc]
        return [*before, *code.between(frame.pc, min(end, frame.pc + _AROUND))]

    def _code(self, code: Code, frame: Frame, instructions: list[Instruction], breakpoints: set[int]) -> Rows:
        if not instructions:
            return Rows.of("Instructions", [Text(f"There is no code at {frame.pc:#x}.", ALERT)])
        rows = []
        for each in instructions:
            mnemonic, _, rest = views.instruction_text(code, each).partition(" ")
            operands, _, comment = rest.partition("  # ")
            text = Text.assemble((mnemonic, ACCENT), " ", operands, (comment and f"  {comment}", FAINT))
            offset = code.name(each.address).partition("+")[2] or "0"
            gutter = f"{'+' + offset:>4} " if frame.function else f"{each.address & 0xFFFFFF:06x} "
            style = _SAME_LINE if frame.line and each.line == frame.line else ""
            rows.append(_marked(each.address in breakpoints, each.address == frame.pc, gutter, text, style))
        outlook = "" if frame.is_caller else views.outlook(code, frame)
        title = outlook if "(" in outlook else f"{printable(frame.name)} {frame.pc:#x}" + (outlook and f": {outlook}")
        centre = min(sum(each.address < frame.pc for each in instructions), len(rows) - 1)
        return Rows(title, len(rows), rows.__getitem__, centre, lambda index: f"*{instructions[index].address:#x}")

    def _stack(self, code: Code, selected: Frame) -> Rows:
        """High addresses at the top, as books draw it."""
        frames = list(self._debugger.frames(selected.level + _MOST_FRAMES))[-2 * _MOST_FRAMES :]
        rows, centre = [], 0
        for frame in reversed(frames):
            colour = ACCENT if frame is selected else FAINT
            where = f" line {frame.line[1]}" if frame.line else ""
            rows.append(Text.assemble((f"┌ {printable(frame.name)}", f"bold {colour}"), (where, FAINT)))
            slots = [] if frame.is_inlined else views.slots(code, frame)
            width = max((len(slot.name) for slot in slots if slot.kind == "variable"), default=0)
            for slot in slots:
                style = "" if slot.kind == "variable" else FAINT
                edge = "▶" if frame is selected and slot.address == frame.registers["rsp"] else "│"
                place = (f"{edge} ", colour), (f"{slot.address & 0xFFFF:04x} ", FAINT)
                offset = f"{views.offset_in(frame, slot.address):6} " if frame is selected else " " * 7
                name = (slot.name and f"{slot.name:{width}} ", style or "bold")
                rows.append(Text.assemble(*place, (offset, colour), name, self._value(slot.address, slot.text, style)))
            centre = len(rows) - 1 if frame is selected else centre
        return Rows.of("Stack", rows, centre)

    def _variables(self, code: Code, frame: Frame) -> Rows:
        rows, call = [], frame.layout and frame.layout.cfa
        for name, _, value in frame.variables():
            text = self._value((call, name), views.brief(code, value))
            rows.append(Text.assemble((name, "bold"), " = ", text))
            if pointee := views.pointee(code, value):
                rows.append(Text.assemble(("  → ", FAINT), self._value((call, name, "*"), pointee)))
        return Rows.of("Variables", rows, 0)

    def transcript(self) -> Rows:
        whole = Text()
        for _, is_input, data in self._debugger.transcript[-_TRANSCRIPT_SHOWN // 16 :]:
            lines = data[-_TRANSCRIPT_SHOWN:].decode("utf-8", "replace").replace("\r\n", "\n").expandtabs().split("\n")
            whole.append("\n".join(map(printable, lines)), f"bold {ACCENT}" if is_input else "")
        rows = list(whole.split())
        return Rows.of("Program's input and output", rows, len(rows) - 1)
