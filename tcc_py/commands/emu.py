"""`tcc-py emu`: build and run in the emulator, confined. emulation.py has the emulator's own flags."""

from __future__ import annotations

import argparse
import os

from ..console import UsageError
from ..gcc_flags import CommandLine
from ..interpreter import resume_collecting
from . import emulation, observing
from .building import COMMON_FLAGS, Session, answer_query
from .running import make_program, split_arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

DESCRIPTION = """\
Build a program and run it in the emulator, on any host, with access to the current folder only.
FILEs are any mix of .c, .s, .S, .o and .a, or one executable; '-' reads C from standard input.

The exit status is the program's own, 128 + N if signal N killed it, 124 at a limit, or 1 if the build failed."""

EXAMPLES = """
examples:
  tcc-py emu hello.c --trace
  tcc-py emu ./student --timeout 5 --max-memory 64M --read-only -- input.txt
"""


class _Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            prog="tcc-py emu",
            usage="tcc-py emu FILE... [FLAGS] [-- ARGUMENTS]",
            description=DESCRIPTION,
            epilog=COMMON_FLAGS + EXAMPLES,
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, max_help_position=32, width=110),
            add_help=False,
            allow_abbrev=False,
        )
        observing.add_arguments(self)
        emulation.add_arguments(self)

    def read(self, arguments: list[str]) -> tuple[argparse.Namespace, CommandLine]:
        """The emulator's flags, and what is left for the build."""
        flags, rest = self.parse_known_args(arguments)
        return flags, CommandLine(rest, lines=True, other_flags=self._option_string_actions)

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def main(arguments: list[str]) -> int:
    ours, theirs = split_arguments(arguments)
    parser = _Parser()
    flags, command = parser.read(ours)
    if answer_query(command, parser.format_help() if command.query else ""):
        return 0
    readable = command.request.confine_reads([".", *flags.dir])
    observation = observing.Observation(flags, command.inputs, check=command.check)
    with Session(command) as session:
        image, name = make_program(session)
    if session.errors:
        observation.build_failed(session.errors)
        return 1
    resume_collecting()
    path = os.path.abspath(name) if name in command.inputs else ""
    settings = emulation.settings_from(flags)
    settings.source_folders, settings.executable_path = readable, path
    return observation.run(image, [name, *theirs], settings).exit_status
