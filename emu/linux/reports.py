"""Telling the user what happened to a program, and where in its source."""

import os

from tcc_py.diagnostics import Diagnostic, Location
from tcc_py.elf.model import COMPILED, HAND_WRITTEN, LIBC

from ..machine import registers as r
from ..machine.callers import return_addresses
from . import abi, host
from .paths import inside
lazy from ..machine.memory import Memory
lazy from .causes import explain
lazy from .kernel import Kernel
lazy from .process import Thread
lazy from .signals import SignalInfo

_CALLERS_SEARCHED, _CALLERS_SHOWN = 64, 8
_RIP, _RSP, _RBP = map(list(r.GENERAL).index, ("rip", "rsp", "rbp"))
_DEATHS = {
    abi.SIGSEGV: "segmentation fault",
    abi.SIGBUS: "bus error",
    abi.SIGILL: "illegal instruction",
    abi.SIGFPE: "arithmetic exception",
    abi.SIGTRAP: "breakpoint trap",
    abi.SIGABRT: "aborted",
    abi.SIGINT: "interrupted",
}


class Frame:
    """One place in the code. That of a caller is inside its call instruction."""

    def __init__(self, memory: Memory, address: int) -> None:
        self.address = address
        image = memory.image_at(address)
        function = image.function_at(address) if image else None
        self.function = function[0] if function else ""
        self.line = image.line_at(address) if image else None
        self.origin = image.origin_at(address) if image else None
        self.is_users = self.origin != LIBC and (self.line is not None or self.origin in (COMPILED, HAND_WRITTEN))

    def __str__(self) -> str:
        name = self.function or f"{self.address:#x}"
        return f"{name} ({self.line[0]}:{self.line[1]})" if self.line and self.is_users else name


def source_lines(kernel: Kernel, path: str) -> list[str]:
    """Empty if they cannot be had. An executable may name any file as its source, so confinement holds here too."""
    settings = kernel.settings
    if path in settings.source_texts:
        return settings.source_texts[path].split("\n")
    real = os.path.realpath(path)
    folders = kernel.file_system.cwd, *settings.folders, *settings.source_folders
    if not os.path.isfile(real) or (settings.confined and not any(inside(real, os.path.realpath(f)) for f in folders)):
        return []
    try:
        return host.read_file(real).decode("utf-8-sig", "surrogateescape").split("\n")
    except OSError:
        return []


def source_line(kernel: Kernel, path: str, line: int) -> str:
    lines = source_lines(kernel, path)
    return lines[line - 1].rstrip() if 0 < line <= len(lines) else ""


def call_stack(thread: Thread, before_rip: bool = False) -> list[Frame]:
    """Innermost first. `before_rip` is for an instruction that has already run, such as a system call."""
    kernel = thread.kernel
    state = kernel.machine.general.read() if thread is kernel.current else thread.state
    rip = state[_RIP] - (before_rip or thread.call is not None)
    callers = return_addresses(thread.memory, rip, state[_RSP], _CALLERS_SEARCHED, state[_RBP])
    return [Frame(thread.memory, address) for address in (rip, *[address - 1 for address in callers])]


def report_at(thread: Thread, message: str, *notes: str, before_rip: bool = False) -> Diagnostic:
    """An error at the innermost line of the user's own code, with the calls that led there."""
    if not thread.alive:
        return Diagnostic("error", message)
    frames = call_stack(thread, before_rip)
    depth = next((index for index, frame in enumerate(frames) if frame.is_users), 0)
    place, location = frames[depth], None
    if place.line:
        text = source_line(thread.kernel, *place.line)
        indent = len(text) - len(text.lstrip())
        location = Location(*place.line, indent + 1 if text else 0, len(text) - indent, text)
    where = f"at {frames[0].address:#x}" + (f" in {frames[0].function}" if frames[0].function else "")
    if thread.tid != thread.kernel.first_pid:
        where += f", in {'process' if thread.tid == thread.process.pid else 'thread'} {thread.tid}"
    lines = [where, *describe_callers(frames[1:]), *notes]
    return Diagnostic("error", message, location, [Diagnostic("note", line) for line in lines])


def describe_callers(frames: list[Frame]) -> list[str]:
    lines: list[str] = []
    for frame in frames:
        line = f"called from {frame}"
        if lines and lines[-1] in (line, f"{line}, again and again"):
            lines[-1] = f"{line}, again and again"
        else:
            lines.append(line)
    return lines[:_CALLERS_SHOWN]


def report_death(thread: Thread, info: SignalInfo) -> None:
    """Say nothing of a signal that one process merely sends another, as a shell would not."""
    kernel = thread.kernel
    is_first = thread.process.pid == kernel.first_pid
    message = _DEATHS.get(info.number, f"killed by {abi.signal_name(info.number)}")
    notes: list[str] = []
    if info.exception is not None or info.cause:
        cause, notes = explain(thread, info)
        message = cause if cause.startswith(("stack overflow", "the emulator")) else f"{message}: {cause}"
    elif not is_first or info.number == abi.SIGPIPE:
        return
    diagnostic = report_at(thread, message, *notes, before_rip=info.number in (abi.SIGABRT, abi.SIGTRAP))
    kernel.tell(diagnostic, None if is_first else (info.number, kernel.machine.get(r.RIP)))


def report_deadlock(threads: list[Thread]) -> Diagnostic:
    notes = []
    for thread in sorted(threads, key=lambda thread: thread.tid):
        frames = call_stack(thread)
        depth = next((index for index, frame in enumerate(frames) if frame.is_users), 0)
        inner = f"{frames[depth - 1]}, called from " if depth else ""
        notes.append(Diagnostic("note", f"thread {thread.tid} waits in {inner}{frames[depth]}"))
    return Diagnostic("warning", "deadlock: every thread is waiting for another", notes=notes[:_CALLERS_SHOWN])
