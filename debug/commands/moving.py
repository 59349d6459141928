"""Running the program, forwards and backwards."""

import shlex
from collections.abc import Callable
from functools import partial

from ..engine import Debugger
from ..errors import DebugError
from ..running import ARRIVED, Stop
from .interpreter import Interpreter, command


def set_arguments(debugger: Debugger, text: str) -> None:
    lexer = shlex.shlex(text, posix=True, punctuation_chars="<")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise DebugError(f"{error}.") from None
    debugger.stdin = None
    if "<" in words[:-1]:
        at = words.index("<")
        debugger.stdin = words[at + 1]
        del words[at : at + 2]
    debugger.argv[1:] = words


def _restart(shell: Interpreter, arguments: str) -> None:
    debugger = shell.debugger
    if arguments:
        set_arguments(debugger, arguments)
    if debugger.timeline.latest or arguments or shell.has_moved:
        debugger.restart()


@command("run", "r")
def run(shell: Interpreter, arguments: str) -> None:
    """[ARGUMENTS] [< FILE]: start the program afresh, and run until it stops"""
    _restart(shell, arguments)
    debugger = shell.debugger
    at_entry = next((each for each in debugger.breakpoints.values() if debugger.frame.pc in each.addresses), None)
    shell.report(Stop("breakpoint", at_entry) if at_entry and at_entry.enabled else debugger.resume())


@command("start")
def start(shell: Interpreter, arguments: str) -> None:
    """[ARGUMENTS] [< FILE]: start afresh, and stop in main"""
    _restart(shell, arguments)
    shell.report(shell.debugger.run_to("main") if shell.debugger.program.main else Stop(ARRIVED))


@command("starti")
def start_at_entry(shell: Interpreter, arguments: str) -> None:
    """[ARGUMENTS] [< FILE]: start afresh, and stop at the first instruction"""
    _restart(shell, arguments)
    shell.report(Stop(ARRIVED), by_instruction=True)


def _repeat(shell: Interpreter, count: str, move: Callable[[], Stop], by_instruction: bool = False) -> None:
    stop = Stop(ARRIVED)
    for _ in range(shell.number(count)):
        if (stop := move()).reason != ARRIVED:
            break
    shell.report(stop, by_instruction)


def _go_on(shell: Interpreter, count: str, reverse: bool) -> None:
    stop = shell.debugger.resume(reverse)
    for _ in range(shell.number(count) - 1):
        stop = shell.debugger.resume(reverse) if stop.breakpoint else stop
    shell.report(stop)


def _by_line(shell: Interpreter, count: str, over: bool) -> None:
    debugger = shell.debugger
    if not debugger.step_number and debugger.program.main and not debugger.frame.line:
        shell.report(debugger.run_to("main"))
    else:
        _repeat(shell, count, partial(debugger.step, over=over))


@command("continue", "c", "cont", "fg", repeats=True)
def resume(shell: Interpreter, count: str) -> None:
    """[N]: run until something stops the program, or until the Nth breakpoint"""
    _go_on(shell, count, reverse=False)


@command("step", "s", repeats=True)
def step(shell: Interpreter, count: str) -> None:
    """[N]: go to the next line, into calls"""
    _by_line(shell, count, over=False)


@command("next", "n", repeats=True)
def next_line(shell: Interpreter, count: str) -> None:
    """[N]: go to the next line, over calls"""
    _by_line(shell, count, over=True)


@command("stepi", "si", repeats=True)
def step_instruction(shell: Interpreter, count: str) -> None:
    """[N]: run one instruction"""
    _repeat(shell, count, shell.debugger.step_instruction, by_instruction=True)


@command("nexti", "ni", repeats=True)
def next_instruction(shell: Interpreter, count: str) -> None:
    """[N]: run one instruction, or a whole call"""
    _repeat(shell, count, partial(shell.debugger.step_instruction, over=True), by_instruction=True)


@command("finish", "fin", repeats=True)
def finish(shell: Interpreter, _: str) -> None:
    """: run until the selected frame returns, and show its result"""
    frame = shell.debugger.frame
    stop = shell.debugger.finish()
    shell.report(stop)
    if stop.reason == ARRIVED and not frame.scopes:
        shell.say(f"Returned with rax = {shell.debugger.registers['rax']:#x}")


@command("until", "u", "advance", repeats=True)
def until(shell: Interpreter, location: str) -> None:
    """[PLACE]: run to a place; without one, to a later line, which leaves a loop"""
    shell.report(shell.debugger.run_to(location) if location else shell.debugger.leave_loop())


@command("reverse-continue", "rc", repeats=True)
def reverse_resume(shell: Interpreter, count: str) -> None:
    """[N]: run backwards until something stops the program"""
    _go_on(shell, count, reverse=True)


@command("reverse-step", "rs", repeats=True)
def reverse_step(shell: Interpreter, count: str) -> None:
    """[N]: go back a line, into calls"""
    _repeat(shell, count, partial(shell.debugger.step, reverse=True))


@command("reverse-next", "rn", repeats=True)
def reverse_next(shell: Interpreter, count: str) -> None:
    """[N]: go back a line, over calls"""
    _repeat(shell, count, partial(shell.debugger.next, reverse=True))


@command("reverse-stepi", "rsi", repeats=True)
def reverse_step_instruction(shell: Interpreter, count: str) -> None:
    """[N]: undo one instruction"""
    _repeat(shell, count, partial(shell.debugger.step_instruction, reverse=True), by_instruction=True)


@command("reverse-nexti", "rni", repeats=True)
def reverse_next_instruction(shell: Interpreter, count: str) -> None:
    """[N]: undo one instruction, or a whole call"""
    _repeat(shell, count, partial(shell.debugger.step_instruction, reverse=True, over=True), by_instruction=True)


@command("reverse-finish", "rf", repeats=True)
def reverse_finish(shell: Interpreter, _: str) -> None:
    """: go back to the call that made the selected frame"""
    shell.report(shell.debugger.finish(reverse=True))


@command("who-wrote", "who", repeats=True)
def who_wrote(shell: Interpreter, expression: str) -> None:
    """EXPRESSION: go back to the instruction or system call that last wrote it"""
    shell.report(shell.debugger.last_write(expression), by_instruction=True)


@command("goto")
def go_to(shell: Interpreter, step: str) -> None:
    """STEP|start|end: go to the moment when that many instructions had run"""
    timeline = shell.debugger.timeline
    known = {"start": timeline.earliest, "begin": timeline.earliest, "end": timeline.latest}
    shell.report(shell.debugger.go_to(known[step] if step in known else shell.number(step, timeline.step)))


@command("info history", "info record", "when")
def history(shell: Interpreter, _: str) -> None:
    """: the present step's number, and how far back the history goes"""
    timeline = shell.debugger.timeline
    size = (timeline.history.size + timeline.journal.size) / (1 << 20)
    span = f"{timeline.earliest:,} to {timeline.latest:,}"
    shell.say(f"At step {timeline.step:,}. The history has steps {span}, in {size:.1f} MB.")


@command("record")
def record(shell: Interpreter, _: str) -> None:
    """: does nothing, since every run is recorded"""


@command("input")
def give_input(shell: Interpreter, text: str) -> None:
    """TEXT: type a line for the program to read"""
    shell.debugger.type(text.encode("utf-8", "surrogateescape") + b"\n")


@command("eof")
def end_input(shell: Interpreter, _: str) -> None:
    """: end the program's input, as Ctrl-D does"""
    shell.debugger.type(b"")
