"""Breakpoints, watchpoints and catchpoints."""

import re

from ..errors import DebugError
from ..running import BREAKPOINT, Breakpoint
from .interpreter import Interpreter, command

_CONDITION = re.compile(r"(.*?)(?:(?:^|\s+)if\b\s*(.+))?")


def _split(text: str) -> tuple[str, str]:
    found = _CONDITION.fullmatch(text)
    assert found
    return found[1], found[2] or ""


def _place(shell: Interpreter, point: Breakpoint) -> str:
    if point.kind != BREAKPOINT:
        return point.what or "any system call"
    address, program = min(point.addresses), shell.debugger.program
    function, line = program.function_at(address), program.line_at(address)
    others = f" ({len(point.addresses)} locations)" if len(point.addresses) > 1 else ""
    return (
        f"{address:#x}"
        + (f" in {function.name}" if function else "")
        + (f" at {line[0]}:{line[1]}" if line else "")
        + others
    )


def _set(shell: Interpreter, text: str, temporary: bool) -> None:
    location, condition = _split(text)
    point = shell.debugger.break_at(location or f"*{shell.debugger.frame.pc:#x}", condition, temporary)
    shell.say(f"{'Temporary breakpoint' if temporary else 'Breakpoint'} {point.number} at {_place(shell, point)}")


@command("break", "b", "br", "hbreak")
def set_breakpoint(shell: Interpreter, text: str) -> None:
    """[PLACE] [if CONDITION]: stop at a FUNCTION, LINE, FILE:LINE or *ADDRESS"""
    _set(shell, text, temporary=False)


@command("tbreak", "tb")
def set_temporary(shell: Interpreter, text: str) -> None:
    """[PLACE] [if CONDITION]: stop there once"""
    _set(shell, text, temporary=True)


def _watch(shell: Interpreter, text: str, kind: str) -> None:
    expression, condition = _split(re.sub(r"^-l(ocation)?\s+", "", text))
    point = shell.debugger.watch(expression, kind, condition)
    shell.say(f"Watchpoint {point.number}: {point.what}")


@command("watch", "wa")
def watch(shell: Interpreter, text: str) -> None:
    """EXPRESSION [if CONDITION]: stop when the memory that it names changes"""
    _watch(shell, text, "change")


@command("rwatch")
def watch_reads(shell: Interpreter, text: str) -> None:
    """EXPRESSION [if CONDITION]: stop when it is read"""
    _watch(shell, text, "read")


@command("awatch")
def watch_accesses(shell: Interpreter, text: str) -> None:
    """EXPRESSION [if CONDITION]: stop when it is read or written"""
    _watch(shell, text, "access")


@command("catch")
def catch(shell: Interpreter, text: str) -> None:
    """syscall [NAME...]: stop after these system calls, or after any"""
    if text.split()[:1] != ["syscall"]:
        raise DebugError("Only system calls can be caught: 'catch syscall write'. A signal always stops the program.")
    for name in text.split()[1:] or [""]:
        point = shell.debugger.catch_system_call(name)
        shell.say(f"Catchpoint {point.number}: {_place(shell, point)}")


def _numbered(shell: Interpreter, text: str) -> list[Breakpoint]:
    """All of them, if the text is empty."""
    points = {str(number): point for number, point in shell.debugger.breakpoints.items()}
    for word in text.split():
        if word not in points:
            raise DebugError(f"No breakpoint number {word}.")
    return [points[word] for word in text.split() or points]


def _one(shell: Interpreter, text: str) -> tuple[Breakpoint, str]:
    """The latest, if the text is empty."""
    number, _, rest = text.partition(" ")
    if not (points := _numbered(shell, number)):
        raise DebugError("There are no breakpoints.")
    return points[-1], rest.strip()


@command("delete", "d")
def delete(shell: Interpreter, numbers: str) -> None:
    """[N...]: remove these breakpoints, or all"""
    for point in _numbered(shell, numbers):
        shell.debugger.delete(point)


@command("clear")
def clear(shell: Interpreter, location: str) -> None:
    """[PLACE]: remove the breakpoints at a place"""
    debugger = shell.debugger
    addresses = debugger.resolve(location) if location else {debugger.frame.pc}
    if not (points := [point for point in debugger.breakpoints.values() if point.addresses & addresses]):
        raise DebugError(f"No breakpoint at {location or 'this place'}.")
    for point in points:
        debugger.delete(point)
        shell.say(f"Deleted breakpoint {point.number}")


@command("disable", "dis")
def disable(shell: Interpreter, numbers: str) -> None:
    """[N...]: turn breakpoints off"""
    for point in _numbered(shell, numbers):
        point.enabled = False


@command("enable")
def enable(shell: Interpreter, numbers: str) -> None:
    """[N...]: turn them on again"""
    for point in _numbered(shell, numbers):
        point.enabled = True


@command("condition")
def condition(shell: Interpreter, text: str) -> None:
    """N [CONDITION]: give a breakpoint a condition, or take it away"""
    point, expression = _one(shell, text)
    point.condition = expression


@command("ignore")
def ignore(shell: Interpreter, text: str) -> None:
    """N COUNT: pass a breakpoint so many times"""
    point, count = _one(shell, text)
    point.ignore = shell.number(count)


@command("commands")
def commands(shell: Interpreter, number: str) -> None:
    """[N]: the lines up to 'end' run whenever the breakpoint stops the program"""
    point, _ = _one(shell, number)
    shell.recording = point.commands = []


@command("info breakpoints", "info b", "info watchpoints")
def list_breakpoints(shell: Interpreter, _: str) -> None:
    """: list them"""
    for point in shell.debugger.breakpoints.values():
        remarks = [
            point.condition and f"if {point.condition}",
            "once" * point.temporary,
            "disabled" * (not point.enabled),
        ]
        remarks.append(f"hit {point.hits} time{'s' * (point.hits > 1)}" if point.hits else "")
        shell.say(", ".join([f"{point.number:<3} {point.kind:<11} {_place(shell, point)}", *filter(None, remarks)]))
    if not shell.debugger.breakpoints:
        shell.say("No breakpoints or watchpoints.")
