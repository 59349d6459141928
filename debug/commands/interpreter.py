"""From a line of text to a command, and the words in which a place or a stop is told."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tcc_py.cc import ctype
from tcc_py.diagnostics import nearest
from tcc_py.emu.linux import abi
from tcc_py.emu.observers.instructions import Instruction
from tcc_py.emu.observers.values import printable

from .. import running, timeline, views
from ..engine import Debugger
from ..errors import DebugError
from ..frames import Frame
from ..running import Stop
from ..values import Printer, Value
lazy from .examining import formatted

type Action = Callable[[Interpreter, str], None]
_WORD = re.compile(r"\s*([\w-]*)\s*(.*?)\s*", re.S)


class Command(NamedTuple):
    name: str
    aliases: list[str]
    action: Action
    repeats: bool

    @property
    def usage(self) -> str:
        """The docstring is "ARGUMENTS: what it does"."""
        return f"{self.name} {(self.action.__doc__ or '').partition(': ')[0]}".strip()

    @property
    def summary(self) -> str:
        return " ".join((self.action.__doc__ or "").partition(": ")[2].split())


COMMANDS: dict[str, Command] = {}


def command(name: str, *aliases: str, repeats: bool = False) -> Callable[[Action], Action]:
    """`repeats`: an empty line runs it again."""

    def enter(action: Action) -> Action:
        COMMANDS[name] = Command(name, list(aliases), action, repeats)
        return action

    return enter


def find_command(line: str, prefix: str = "") -> tuple[Command, str]:
    """A command may be cut short, as long as it stays unique. Gives the rest of the line too."""
    found = _WORD.fullmatch(line)
    assert found
    word, rest = prefix + found[1], found[2]
    if word in ("i", "inf", "info") and rest:
        return find_command(rest, "info ")
    names = [name for name, each in COMMANDS.items() if word == name or word in each.aliases]
    names = names or [name for name in COMMANDS if name.startswith(word) and found[1] and (prefix or " " not in name)]
    if len(names) > 1:
        raise DebugError(f'Ambiguous command "{word}": {", ".join(names)}.')
    if not names:
        near = nearest(word, COMMANDS)
        hint = f'Did you mean "{near}"?' if near else 'Try "help".'
        raise DebugError(f'Undefined command: "{word if found[1] else line.strip()}". {hint}')
    return COMMANDS[names[0]], rest


class Quit(Exception):
    pass


class Interpreter:
    """`say` gets each line of the answers."""

    def __init__(self, debugger: Debugger, say: Callable[[str], None]) -> None:
        self.debugger = debugger
        self._say = say
        self.has_moved = False
        self.shows_places = True  # a face that draws the source has no need of it again
        self.displays: dict[int, str] = {}
        self.next_examined: tuple[int, str, int] = 0, "x", 4  # for `x`: its address, format and size
        self.next_listed: tuple[str, int] | None = None
        self.recording: list[str] | None = None  # a breakpoint's commands, until "end"
        self.pending: list[str] = []
        self._repeatable = ""
        self._last_call: object = None

    def say(self, text: str) -> None:
        for line in text.split("\n"):
            self._say(printable(line.expandtabs()))

    def execute(self, line: str) -> None:
        """Raises DebugError, or Quit."""
        line = line.strip()
        if self.recording is not None:
            self.recording.append(line) if line != "end" else setattr(self, "recording", None)
            return
        self.debugger.timeline.interrupted = False
        self.pending = [line or self._repeatable]
        while self.pending:  # a stop may add its breakpoint's commands
            text = self.pending.pop(0)
            if text and not text.startswith("#"):
                found, arguments = find_command(text)
                if text is line:
                    self._repeatable = "" if not found.repeats else found.name if found.name in ("x", "list") else line
                found.action(self, arguments)

    def number(self, text: str, default: int = 1) -> int:
        if not text:
            return default
        value = self.debugger.evaluate(text.replace(",", "")) if not re.fullmatch(r"\d{1,18}", text, re.A) else None
        if value and value.type.kind > ctype.INTEGER:
            raise DebugError(f"Expected a number, not '{text}'.")
        return int(value or text)

    def show(self, value: Value, letter: str = "") -> str:
        return Printer(self.debugger.code.name, letter).show(value, with_type=True)

    def remember(self, value: Value, letter: str = "") -> str:
        text = self.show(value, letter)
        self.debugger.results.append(value.frozen())
        return f"${len(self.debugger.results)} = {text}"

    # Places.

    def frame_text(self, frame: Frame) -> str:
        starts_line = frame.program and not frame.is_caller and frame.program.line_starting_at(frame.pc)
        text = views.call_text(self.debugger.code, frame)
        if frame.line:
            text += f" at {frame.line[0]}:{frame.line[1]}"
        return text if starts_line or frame.inner or frame.is_signal_return else f"{frame.pc:#x} in {text}"

    def source_text(self, frame: Frame) -> str:
        if frame.program is None or frame.line is None:
            return ""
        lines, number = frame.program.source(frame.line[0]), frame.line[1]
        return f"{number}\t{lines[number - 1].rstrip()}" if number <= len(lines) else f"{number}\tin {frame.line[0]}"

    def instruction_line(self, instruction: Instruction) -> str:
        debugger, code = self.debugger, self.debugger.code
        is_next = instruction.address == debugger.frame.pc
        outlook = views.outlook(code, debugger.frame) if is_next and not debugger.frame.is_caller else ""
        text = views.instruction_text(code, instruction) + (outlook and f"  # {outlook}")
        return f"{'=>' if is_next else '  '} {Printer(code.name).address(instruction.address)}:  {text}"

    def tell_place(self, heading: str = "", by_instruction: bool = False) -> None:
        frame = self.debugger.frame
        call = frame.name, frame.layout and frame.layout.cfa, self.debugger.thread
        if heading or (call != self._last_call and self.shows_places):
            self.say(heading + (self.frame_text(frame) if self.shows_places else printable(frame.name)))
        self._last_call, self.next_listed = call, None
        if self.shows_places:
            if source := self.source_text(frame):
                self.say(source)
            if (by_instruction or not source) and self.debugger.thread.memory.region_at(frame.pc):
                self.say(self.instruction_line(self.debugger.code.at(frame.pc)))

    # Stops.

    def report(self, stop: Stop, by_instruction: bool = False) -> None:
        debugger, point = self.debugger, stop.breakpoint
        self.has_moved = True
        if debugger.result:
            self.say(self._ending())
            return
        heading = ""
        if point and stop.reason == running.BREAKPOINT:
            heading = f"{'Temporary breakpoint' if point.temporary else 'Breakpoint'} {point.number}, "
        if news := self._news(stop):
            self.say(news)
            self._last_call = None
        if debugger.frame.level:
            self.say(f"#0  {self.frame_text(next(debugger.frames()))}")
            heading = f"#{debugger.frame.level:<2} "
        if not (point and point.commands[:1] == ["silent"]):
            self.tell_place(heading, by_instruction)
            for number in self.displays:
                self.display(number)
        if stop.reason == running.ARRIVED and stop.new and stop.new.type.size and str(stop.new) != "void":
            self.say(f"Value returned is {self.remember(stop.new)}")
        if point and point.commands:
            self.pending[:] = [line for line in point.commands if line != "silent"]

    def display(self, number: int) -> None:
        """Nothing is said of an expression that has no meaning here."""
        try:
            self.say(f"{number}: {formatted(self, self.displays[number])}")
        except DebugError:
            return

    def _news(self, stop: Stop) -> str:
        point = stop.breakpoint
        if point and stop.reason == running.WATCHPOINT and stop.new:
            title = (
                f"Watchpoint {point.number}: {point.what}"
                if point.number
                else f"The last write to {point.what} is next."
            )
            old = f"Old value = {self.show(stop.old)}\nNew value" if stop.old else "Value"
            return f"{title}\n{old} = {self.show(stop.new)}" + (stop.text and f"\n{stop.text}")
        if point and stop.reason == running.SYSTEM_CALL:
            return f"Catchpoint {point.number}: {stop.text}"
        if stop.reason == timeline.SIGNALLED:
            return f"Program received signal {abi.signal_name(stop.signal)}{stop.text and ': ' + stop.text}."
        return {
            running.START: "No more reverse-execution history.",
            timeline.INTERRUPTED: "Interrupted.",
            timeline.NEEDS_INPUT: "The program waits for input. Give it a line with 'input TEXT', or 'eof', and go on.",
        }.get(stop.reason, stop.text)

    def _ending(self) -> str:
        result = self.debugger.result
        assert result
        if result.limit:
            return f"[The program was stopped at its limit on {result.limit}]"
        if result.signal:
            return f"[The program was killed by {abi.signal_name(result.signal)}]"
        return f"[The program exited {f'with code {result.exit_status}' if result.exit_status else 'normally'}]"
