"""`tcc-py debug`: build a program, and step through it in a terminal or by a script of gdb's commands."""

import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from .. import console
from ..console import UsageError
from ..debug import DebugError, Debugger
from ..debug.commands import Interpreter, Quit
from ..debug.engine import HISTORY_SIZE
from ..emulating import bind_to_libc
from ..interpreter import resume_collecting
from . import emulation
from .building import Session
from .emu import Parser, settings_for
from .queries import answer_query
from .running import make_program, split_arguments
lazy from ..debug.screen import DebuggerApp

DESCRIPTION = """\
Build a program with -g and step through it in the emulator, forwards and backwards.
FILEs are any mix of .c, .s, .S, .o and .a, or one executable.

In a terminal this opens a full screen, where '?' lists the keys. Otherwise gdb's commands are read from standard
input, one a line; the exit status is then 1 if any of them failed."""

EXAMPLES = """
examples:
  tcc-py debug list.c
  printf 'run\\nbacktrace\\nwho-wrote p->next\\n' | tcc-py debug list.c --stdin input.txt
"""


def main(arguments: list[str]) -> int:
    ours, theirs = split_arguments(arguments)
    parser = Parser("debug", DESCRIPTION, EXAMPLES)
    group = parser.add_argument_group("debugging")
    group.add_argument("-ex", action="append", default=[], metavar="COMMAND", help="run this command first")
    group.add_argument("--plain", action="store_true", help="in a terminal, give only a prompt, as gdb does")
    group.add_argument("--stdin", metavar="FILE", help="the program's standard input")
    group.add_argument(
        "--history",
        type=emulation.size,
        default=HISTORY_SIZE,
        metavar="SIZE",
        help="memory for going back (default: 256M)",
    )
    emulation.add_arguments(parser)
    flags, command = parser.read(ours, debug=True)
    if answer_query(command, parser.format_help() if command.query else ""):
        return 0
    if "-" in command.inputs:
        raise UsageError("the debugger reads its commands from standard input, so the program must be in a file")
    if flags.timeout is not None:
        raise UsageError("--timeout would count the time spent looking", "--max-instructions limits the run itself")
    readable = command.request.confine_reads([".", *flags.dir])
    with Session(command) as session:
        image, name = make_program(session)
    if session.errors:
        return 1
    resume_collecting()
    settings = settings_for(flags, command, name, readable)
    settings.bind = bind_to_libc
    with Debugger(image, [name, *theirs], settings, stdin=flags.stdin, history_size=flags.history) as debugger:
        if not sys.stdin.isatty():
            script = (line.decode("utf-8-sig", "surrogateescape") for line in sys.stdin.buffer)
            return _converse(debugger, flags.ex, filter(str.strip, script))
        if flags.plain or not console.is_terminal(sys.stdout):
            _converse(debugger, flags.ex, _prompted(), asks_for_input=True)
            return 0
        app = DebuggerApp(debugger, flags.ex)
        app.run()
        return app.return_code or 0


def _prompted() -> Iterator[str]:
    import readline  # noqa: F401 - gives `input` its editing keys

    while True:
        try:
            yield input("(tcc-py) ")
        except KeyboardInterrupt:
            print()
        except EOFError:
            print()
            return


def _converse(debugger: Debugger, first: list[str], lines: Iterable[str], asks_for_input: bool = False) -> int:
    out, in_mid_line, failed = sys.stdout.buffer, False, False

    def write(data: bytes) -> None:
        nonlocal in_mid_line
        in_mid_line = not data.endswith(b"\n")
        out.write(data)
        out.flush()

    def read_for_program() -> bool:
        debugger.type(sys.stdin.readline().encode("utf-8", "surrogateescape"))
        return True

    shell = Interpreter(debugger, lambda line: write(b"\n" * in_mid_line + line.encode() + b"\n"))
    debugger.on_output, debugger.on_message = write, lambda diagnostic: console.report([diagnostic])
    if asks_for_input:
        debugger.on_waiting = read_for_program
    for source in first, lines:
        for line in source:
            try:
                with _interrupting(debugger):
                    shell.execute(line)
            except DebugError as error:
                failed = True
                print(error, file=sys.stderr, flush=True)
            except Quit:
                return int(failed)
    return int(failed)


@contextmanager
def _interrupting(debugger: Debugger) -> Iterator[None]:
    """Ctrl-C stops the program, not the debugger."""
    handler = signal.signal(signal.SIGINT, lambda *_: debugger.interrupt())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
