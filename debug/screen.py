"""The full-screen face, on Textual.

Keys stand for the interpreter's commands. These run on one other thread, which alone touches the debugger, and which
sends back a Picture after each; so the screen stays alive while the program runs, and Escape can stop it.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from .commands import Interpreter, Quit
from .engine import Debugger
from .errors import DebugError
from .picture import ACCENT, ALERT, FAINT, Painter, Picture, Rows

_COMMANDS = {
    **{"s": "step", "n": "next", "i": "stepi", "o": "nexti", "f": "finish", "c": "continue"},
    **{"S": "reverse-step", "N": "reverse-next", "I": "reverse-stepi", "O": "reverse-nexti"},
    **{"F": "reverse-finish", "C": "reverse-continue", "u": "up", "d": "down", "r": "start"},
    **{"right": "stepi", "left": "reverse-stepi"},
}
_PROMPTS = {"colon": "", "p": "print ", "w": "watch ", "W": "who-wrote ", "x": "x/"}
_HINTS = "s step", "n next", "i instr", "c continue", "⇧ backwards", "b break", ": command", "? help"
_HELP = """\
s  one line, into calls         S  the same, backwards
n  one line, over calls         N
i  one instruction (or →)       I  (or ←)
o  one instruction, over calls  O
f  out of this call             F  back to where it was made
c  to the next breakpoint       C  back to the last one
b  set or clear a breakpoint at the cursor; ↑ ↓ PgUp PgDn move it
u  look at the caller           d  and back down
p  print   w  watch   W  who last wrote ...?   x  examine memory
:  any of gdb's common commands; ':help' lists them
t  type a line for the program; Ctrl-D there ends its input
Tab  choose a pane   z  enlarge it   v  variables or stack, when narrow
Escape  stop the program, or leave the prompt   r  restart   q  quit"""
_WIDE = 120
_MOST_LINES = 5000
_SCROLLS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10, "home": -(1 << 30), "end": 1 << 30}


class Pane(Widget):
    """A title over rows. In the source and the instructions, the keys move a cursor; elsewhere they scroll."""

    can_focus = True

    def __init__(self, name: str, follows_end: bool = False) -> None:
        super().__init__(id=name)
        self.rows = Rows()
        self.cursor = 0
        self._follows_end = follows_end
        self._top = 0
        self._wanted: int | None = None  # a row to bring into view

    def show(self, rows: Rows, keep_cursor: bool = False) -> None:
        self.rows = rows
        if not keep_cursor or self.cursor >= rows.count:
            self.cursor = self._wanted = rows.centre or 0
        self.refresh()

    def move(self, distance: int) -> None:
        if self.rows.place:
            self.cursor = self._wanted = max(min(self.cursor + distance, self.rows.count - 1), 0)
        else:
            self._top += distance
        self.refresh()

    def heading(self, title: Text) -> Text:
        title.stylize_before(f"bold {ACCENT}" if self.has_focus else "bold")
        return Text.assemble(("─ ", FAINT), title, (" " + "─" * self.size.width, FAINT))

    def lines(self) -> list[Text]:
        rows, height = self.rows, self.size.height - 1
        if self._wanted is not None and height > 0:
            margin = 0 if self._follows_end else height // 4
            if self._follows_end or not self._top + margin <= self._wanted < self._top + height - margin:
                self._top = self._wanted - (height - 1 if self._follows_end else height // 2)
            self._wanted = None
        self._top = max(min(self._top, rows.count - height), 0)
        lines = [self.heading(Text(rows.title))]
        for index in range(self._top, min(self._top + height, rows.count)):
            lines.append(rows.row(index).copy())
            if rows.place and self.has_focus and index == self.cursor != rows.centre:
                lines[-1].style = "on #3a3f4a"
        return lines

    def render(self) -> Text:
        lines = self.lines()
        for index, line in enumerate(lines):
            line.truncate(self.size.width, overflow="ellipsis" if index else "crop", pad=True)
        return Text("\n", no_wrap=True).join(lines)

    def on_resize(self) -> None:
        self._wanted = self.cursor

    def on_mouse_scroll_down(self) -> None:
        self._top += 2
        self.refresh()

    def on_mouse_scroll_up(self) -> None:
        self._top -= 2
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        self.cursor = max(min(self._top + event.y - 1, self.rows.count - 1), 0)
        self.refresh()


class RegisterPane(Pane):
    picture: Picture | None = None

    def lines(self) -> list[Text]:
        """In one column if they fit, and otherwise in two."""
        listed = self.picture.registers or [] if self.picture else []
        columns = 1 if self.size.height > len(listed) else 2
        width, cells = self.size.width // columns, []
        for name, value, meaning in listed:
            cells.append(Text.assemble((f"{name:<3} ", FAINT), value))
            if len(cells[-1]) + min(len(meaning), 6) + 1 < width:
                cells[-1].append(f" {meaning}", FAINT)
            cells[-1].truncate(width - 1, overflow="ellipsis", pad=True)
        pairs = [*zip(cells[:8], cells[8:16], strict=True), *(cells[at : at + 2] for at in range(16, len(cells), 2))]
        self.rows = Rows.of("", cells if columns == 1 else [Text(" ").join(pair) for pair in pairs])
        return [
            self.heading(Text("Registers") + (self.picture.flags if self.picture else Text())),
            *super().lines()[1:],
        ]


class _Later(Message):
    """Something for the screen's thread to do."""

    def __init__(self, action: Callable[[], object]) -> None:
        super().__init__()
        self.action = action


class DebuggerApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = None
    CSS = """
    Screen { background: #0f1319; color: #e2e6ec; }
    #status, #bar { height: 1; background: #232a35; }
    #top { height: 5fr; }
    #middle { height: 4fr; min-height: 9; }
    #bottom { height: 2fr; min-height: 4; }
    Pane { width: 1fr; height: 100%; margin-right: 1; }
    #source { width: 1.35fr; }
    #registers { min-width: 39; width: 0.8fr; }
    #code, #registers, #program { margin-right: 0; }
    #label { width: auto; }
    Input, Input:focus { height: 1; width: 1fr; border: none; padding: 0; background: #232a35; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "escape", priority=True),
        Binding("ctrl+d", "end_input", priority=True),
    ]

    def __init__(self, debugger: Debugger, first_commands: Sequence[str] = ()) -> None:
        super().__init__()
        self._debugger = debugger
        self._first_commands = list(first_commands) or ["start"]
        self._thread = ThreadPoolExecutor(1)
        self._painter = Painter(debugger)
        self._said: list[Text] = []  # by the command in hand
        self._shell = Interpreter(debugger, lambda line: self._said.append(Text(line)))
        self._shell.shows_places = False
        self._answers: list[Text] = []
        self._typed: list[str] = []
        self._recalled = 0
        self._era = 0  # commands from before the last Escape are dropped
        self._for_program = self._is_waiting = self._prefers_variables = False
        self._zoomed: Pane | None = None
        self._picture = Picture("", 0, 0)
        self.unfinished = 0  # commands
        self._status, self._label = Static(id="status"), Static(id="label")
        self._prompt = Input(select_on_focus=False)
        self.panes = {name: Pane(name) for name in ("source", "code", "variables")}
        self.panes |= {name: Pane(name, follows_end=True) for name in ("stack", "console", "program")}
        self.panes["registers"] = self._registers = RegisterPane("registers")
        self._chosen = self.panes["source"]  # has the keys again when the prompt closes
        debugger.on_waiting = self._on_waiting
        debugger.on_message = lambda diagnostic: self._said.append(Text(diagnostic.message, ALERT))

    def compose(self) -> ComposeResult:
        panes = self.panes
        yield self._status
        yield Horizontal(panes["source"], panes["code"], id="top")
        yield Horizontal(panes["variables"], panes["stack"], panes["registers"], id="middle")
        yield Horizontal(panes["console"], panes["program"], id="bottom")
        yield Horizontal(self._label, self._prompt, id="bar")

    def on_mount(self) -> None:
        self._close_prompt()
        for line in self._first_commands:
            self._submit(partial(self._shell.execute, line))

    def on_unmount(self) -> None:
        self._era += 1
        self._debugger.on_waiting = lambda: False
        self._debugger.interrupt()
        self._thread.shutdown()

    # The debugger's thread.

    def _submit(self, action: Callable[[], object], echo: str = "") -> None:
        self.unfinished += 1
        self._thread.submit(self._carry_out, action, echo, self._era)
        self.set_timer(0.2, self._draw_status)

    def _carry_out(self, action: Callable[[], object], echo: str, era: int) -> None:
        self._said = [Text(f"> {echo}", FAINT)] if echo else []
        try:
            try:
                if era == self._era:
                    action()
            except DebugError as error:
                self._said.append(Text(str(error), ALERT))
            self.post_message(_Later(partial(self._finished, self._painter.paint(), self._said)))
        except Quit:
            self.post_message(_Later(self.exit))
        except Exception as error:
            self.post_message(_Later(partial(_raise, error)))

    def _on_waiting(self) -> bool:
        if not self._is_waiting:
            self._is_waiting = True
            self.post_message(_Later(partial(self._ask_for_input, self._painter.transcript())))
        return True

    def _toggle_breakpoint(self, place: str) -> None:
        addresses = self._debugger.resolve(place)
        is_set = any(each.addresses & addresses for each in self._debugger.breakpoints.values())
        self._shell.execute(f"{'clear' if is_set else 'break'} {place}")

    # Drawing.

    def on__later(self, message: _Later) -> None:
        message.action()

    def _finished(self, picture: Picture, said: list[Text]) -> None:
        self.unfinished -= 1
        has_moved = (picture.step, picture.status) != (self._picture.step, self._picture.status)
        self._picture, self._is_waiting = picture, False
        for name, rows in picture.panes.items():
            self.panes[name].show(rows, keep_cursor=not has_moved and name != "program")
        if picture.registers:
            self._registers.picture = picture
            self._registers.refresh()
        self._tell(said)
        if self._for_program and not self._prompt.value and not self.unfinished:
            self._close_prompt()

    def _tell(self, said: list[Text]) -> None:
        """An answer that does not fit gets the whole screen, until the next key that moves."""
        console = self.panes["console"]
        small_height, small_width = self.query_one("#bottom").size.height - 1, max(self.size.width // 2 - 1, 10)
        wrapped = [*line.wrap(self.console, small_width) for line in said[-_MOST_LINES:]]
        if len(wrapped) > max(small_height, 3) + 1 or self._zoomed is console:
            wrapped = [*line.wrap(self.console, self.size.width - 1) for line in said[-_MOST_LINES:]]
            self._zoomed = console
        self._answers = [*self._answers, *wrapped][-_MOST_LINES:]
        console.show(
            Rows.of("Debugger" + " (z to go back)" * (self._zoomed is console), self._answers, len(self._answers) - 1)
        )
        self._arrange()

    def on_resize(self) -> None:
        self.call_later(self._arrange)

    def _arrange(self) -> None:
        panes, hidden = self.panes, set()
        if not panes["source"].rows.count:
            hidden |= {"source", "variables"}
        elif self.size.width < _WIDE:
            hidden.add("stack" if self._prefers_variables else "variables")
        for name, pane in panes.items():
            pane.display = pane is self._zoomed if self._zoomed else name not in hidden
        for row in "#top", "#middle", "#bottom":
            self.query_one(row).display = any(pane.display for pane in self.query_one(row).children)
        if not self._prompt.display and not (isinstance(self.focused, Pane) and self.focused.display):
            shown = [pane for pane in (self._chosen, *panes.values()) if pane.display]
            self.screen.set_focus(shown[0] if self._picture.status else None)
        self._draw_status()

    def _draw_status(self) -> None:
        picture, width = self._picture, self.size.width
        doing = "waiting for input" if self._is_waiting else "running: Escape stops it" if self.unfinished else ""
        length = width // 6
        done = length * picture.step // max(picture.latest, 1)
        right = Text.assemble(
            f" step {picture.step:,} ", ("━" * done + "●", ACCENT), ("─" * (length - done) + " ", FAINT)
        )
        left = Text(f" {doing or picture.status}", "bold")
        left.truncate(max(width - len(right), 0), overflow="ellipsis", pad=True)
        self._status.update(left + right)

    # The prompt.

    def _open_prompt(self, text: str = "", for_program: bool = False) -> None:
        self._chosen = self.focused if isinstance(self.focused, Pane) and not self._zoomed else self._chosen
        self._for_program, self._recalled = for_program, len(self._typed)
        self._label.update(Text("program's input> " if for_program else "(tcc-py) ", f"bold {ACCENT}"))
        self._prompt.display, self._prompt.value, self._prompt.cursor_position = True, text, len(text)
        self.screen.set_focus(self._prompt)

    def _close_prompt(self) -> None:
        self._prompt.display = self._for_program = False
        hints = (Text.assemble((key, f"bold {ACCENT}"), f" {word}") for key, word in map(str.split, _HINTS))
        self._label.update(Text(" ") + Text("  ").join(hints))
        self.screen.set_focus(None)
        self._arrange()

    def _ask_for_input(self, transcript: Rows) -> None:
        self.panes["program"].show(transcript)
        if not self._prompt.display:
            self._open_prompt(for_program=True)
        self._draw_status()

    def _enter(self, line: str) -> None:
        if self._for_program:
            self._type(line.encode() + b"\n")
        elif line.strip():
            self._typed.append(line)
            self._zoomed = None
            self._submit(partial(self._shell.execute, line), line)
        self._close_prompt()

    def _type(self, data: bytes) -> None:
        try:
            self._debugger.type(data)
        except DebugError as error:
            self._tell([Text(str(error), ALERT)])
        self._is_waiting = False

    def action_end_input(self) -> None:
        if self._for_program:
            self._type(b"")
            self._close_prompt()

    def action_escape(self) -> None:
        if self.unfinished:
            self._era += 1
            self._debugger.interrupt()
        self._zoomed = None
        self._close_prompt()

    # Keys.

    async def on_event(self, event: events.Event) -> None:
        """Keys are taken here, in order: on their way through widgets, they could overtake a change of focus."""
        if not (isinstance(event, events.Key) and not event.is_forwarded and self._take(event)):
            await super().on_event(event)

    def _take(self, event: events.Key) -> bool:
        key, prompt = event.key, self._prompt
        if not prompt.display:
            return self._obey(key)
        if key in ("up", "down") and not self._for_program:
            self._recalled = max(min(self._recalled + _SCROLLS[key], len(self._typed)), 0)
            prompt.value = [*self._typed, ""][self._recalled]
            prompt.cursor_position = len(prompt.value)
        elif key == "enter":
            self._enter(prompt.value)
        elif key == "backspace":
            prompt.action_delete_left()
        elif event.is_printable and event.character:
            prompt.insert_text_at_cursor(event.character)
        else:
            return False
        return True

    def _obey(self, key: str) -> bool:
        pane = self.focused if isinstance(self.focused, Pane) else None
        if key in _COMMANDS:
            if self._zoomed is self.panes["console"]:
                self._zoomed = None
                self._close_prompt()
            self._submit(partial(self._shell.execute, _COMMANDS[key]))
        elif key in _PROMPTS or key == "t":
            self._open_prompt(_PROMPTS.get(key, ""), for_program=key == "t")
        elif key in _SCROLLS and pane:
            pane.move(_SCROLLS[key])
        elif key == "b" and pane and pane.rows.place:
            self._submit(partial(self._toggle_breakpoint, pane.rows.place(pane.cursor)))
        elif key == "z":
            self._zoomed = None if self._zoomed else pane
            self._tell([])
            if self._zoomed is None and pane is self.panes["console"]:
                self._close_prompt()
        elif key == "v":
            self._prefers_variables = not self._prefers_variables
            self._arrange()
        elif key == "question_mark":
            self._tell([Text(line) for line in _HELP.split("\n")])
        elif key == "q":
            self.exit()
        else:
            return False
        return True


def _raise(error: Exception) -> None:
    raise error
