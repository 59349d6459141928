"""`tcc-py run`: build and run with the user's own access, natively where the host can."""

import sys
lazy import shlex
lazy import signal

from .. import host
from ..gcc_flags import CommandLine
from .building import Session
from .queries import COMMON_FLAGS, answer_query
from .running import emulate_unconfined, make_program, split_arguments
lazy from ..emulating import assembly_checks
lazy from . import eir

HELP = f"""\
usage: tcc-py run FILE... [FLAGS] [-- ARGUMENTS]

Build a program and run it, leaving no file behind: natively on x86-64 Linux, in the emulator elsewhere.
Either way it has your own access to files; 'tcc-py emu' confines it, and can trace it.
FILEs are any mix of .c, .s, .S, .o and .a, or one executable; '-' reads C from standard input.

A FILE.eir is interpreted, and so is C with '--target eir'; --count-steps then prints how many steps it took.

The exit status is the program's own, 128 + N if signal N killed it, or 1 if the build failed.

{COMMON_FLAGS}
example:
  tcc-py run -O2 queens.c -- 10
"""


def main(arguments: list[str]) -> int:
    ours, theirs = split_arguments(arguments)
    command = CommandLine(ours, lines=True)
    if answer_query(command, HELP):
        return 0
    if command.target or any(path.endswith(".eir") for path in command.inputs):
        return eir.run(command, theirs)
    with Session(command) as session:
        image, name = make_program(session)
    if session.errors:
        return 1
    checks = []
    if command.check:
        checks = assembly_checks(image, [])
    if checks or not host.runs_our_programs():
        path = name if name in command.inputs else ""
        return emulate_unconfined(image, [name, *theirs], path, observers=checks).exit_status
    status = host.run_natively(image, [name, *theirs])
    if status < 0:
        _explain_signal(-status, name, arguments)
    return status if status >= 0 else 128 - status


def _explain_signal(number: int, name: str, arguments: list[str]) -> None:
    if number not in (signal.SIGINT, signal.SIGPIPE):  # shells are silent about these too
        print(f"tcc-py: {name} was killed by signal {number}: {signal.strsignal(number)}", file=sys.stderr)
    if number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL):
        print(f"tcc-py: note: to see where, run: tcc-py emu {shlex.join(arguments)}", file=sys.stderr)
