"""`tcc-py emu`: build and run in the emulator, confined. emulation.py has the emulator's own flags."""

import argparse
import os
lazy from typing import NoReturn

from ..console import UsageError
from ..gcc_flags import CommandLine
from ..interpreter import resume_collecting
from . import debugging, emulation, observing
from .building import Session
from .queries import COMMON_FLAGS, answer_query
from .running import make_program, split_arguments
lazy from ..emu import Settings

DESCRIPTION = """\
Build a program and run it in the emulator, on any host, with access to the current folder only.
FILEs are any mix of .c, .s, .S, .o and .a, or one executable; '-' reads C from standard input.

The exit status is the program's own, 128 + N if signal N killed it, 124 at a limit, or 1 if the build failed."""

EXAMPLES = """
examples:
  tcc-py emu hello.c --trace
  tcc-py emu ./student --timeout 5 --max-memory 64M --read-only -- input.txt
"""


class Parser(argparse.ArgumentParser):
    """For a command that builds a program and emulates it."""

    def __init__(self, name: str, description: str, examples: str) -> None:
        super().__init__(
            prog=f"tcc-py {name}",
            usage=f"tcc-py {name} FILE... [FLAGS] [-- ARGUMENTS]",
            description=description,
            epilog=COMMON_FLAGS + examples,
            formatter_class=lambda prog: argparse.RawDescriptionHelpFormatter(prog, max_help_position=32, width=110),
            add_help=False,
            allow_abbrev=False,
        )

    def read(self, arguments: list[str], debug: bool = False) -> tuple[argparse.Namespace, CommandLine]:
        """The emulator's flags, and what is left for the build."""
        flags, rest = self.parse_known_args(arguments)
        implied = ["-g"] if debug or debugging.is_wanted(flags) else []
        return flags, CommandLine([*implied, *rest], lines=True, other_flags=self._option_string_actions)

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def settings_for(flags: argparse.Namespace, command: CommandLine, name: str, readable: list[str]) -> Settings:
    settings = emulation.settings_from(flags)
    settings.source_folders, settings.checked = readable, command.check
    settings.executable_path = os.path.abspath(name) if name in command.inputs else ""
    return settings


def main(arguments: list[str]) -> int:
    ours, theirs = split_arguments(arguments)
    parser = Parser("emu", DESCRIPTION, EXAMPLES)
    for module in observing, debugging, emulation:
        module.add_arguments(parser)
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
    settings = settings_for(flags, command, name, readable)
    if debugging.is_wanted(flags):
        return debugging.run(image, [name, *theirs], settings, flags, observation)
    return observation.run(image, [name, *theirs], settings).exit_status
