"""What the commands say to the user, and how they end. Only the command line uses this: the library prints nothing."""

import os
import sys
lazy import resource
lazy import signal
lazy from typing import NoReturn, TextIO

from .diagnostics import Diagnostic
lazy from .diagnostics import render, render_json


class UsageError(Exception):
    """The command line makes no sense."""

    def __init__(self, message: str, *notes: str) -> None:
        super().__init__(message)
        self.message = message
        self.notes = notes


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_terminal(stream) and not os.environ.get("NO_COLOR")


def report(diagnostics: list[Diagnostic], *, colour: bool | None = None, as_json: bool = False) -> None:
    """Show errors and warnings on standard error. Bytes of the user's files that are not UTF-8 pass through."""
    if not diagnostics and not as_json:
        return
    if colour is None:
        colour = wants_colour(sys.stderr)
    texts = [render_json(diagnostics)] if as_json else [render(diagnostic, colour) for diagnostic in diagnostics]
    sys.stderr.flush()
    sys.stderr.buffer.write("".join(text.rstrip("\n") + "\n" for text in texts).encode("utf-8", "surrogateescape"))
    sys.stderr.buffer.flush()


def die_of(number: int) -> NoReturn:
    """End this process by a signal, so that the shell or make that started it sees the true cause."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file of Python helps nobody
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    os._exit(128 + number)
