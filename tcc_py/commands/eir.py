"""What `build` and `run` do for `--target`, and for a file of EIR."""

import sys

from ..cc.eir.interpreter import interpret
from ..cc.eir.program import read_program
from ..console import UsageError
from ..driver import Build
from ..files import Output
from ..gcc_flags import CommandLine
from ..interpreter import resume_collecting
from ..translating import TARGETS, eir_text, translate
from .building import Session


def translated(command: CommandLine, build: Build) -> Output:
    _check_flags(command)
    text = translate(build, command.inputs, command.target)
    path = command.output or f"{command.program_name.removesuffix('.out')}.{command.target}"
    return path, text.encode("latin-1"), text.startswith("#!")


def run(command: CommandLine, program_arguments: list[str]) -> int:
    _check_flags(command)
    if command.target not in ("", "eir") or command.stage != "link" or command.output:
        raise UsageError("this command runs the program and writes no file", "use 'tcc-py build'")
    if program_arguments:
        raise UsageError("a program in EIR takes no arguments")
    with Session(command) as session:
        program = read_program(eir_text(session.build, command.inputs), command.inputs[0])
    if session.errors:
        return 1
    resume_collecting()
    with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
        outcome = interpret(program, sys.stdin.buffer, stdout, count_steps=command.count_steps)
    if command.count_steps:
        print(f"{outcome.steps:,} steps", file=sys.stderr)
    return outcome.status


def _check_flags(command: CommandLine) -> None:
    if command.target not in ("", *TARGETS):
        known = f"tcc-py builds for x86_64-linux-gnu, and for {', '.join(TARGETS)}"
        raise UsageError(f"target '{command.target}' is not supported", known)
    if command.check:
        raise UsageError("--check is for x86-64 only")
    if command.stage in ("compile", "assemble"):
        raise UsageError(f"-c and -S do not go with --target {command.target}", "name all the C files at once")
