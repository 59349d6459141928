"""What `run` and `emu` have in common: from a command line to a program in memory."""

import os
lazy from collections.abc import Sequence

from ..console import UsageError
from ..diagnostics import BuildError, Location
from ..files import read_input
from ..interpreter import resume_collecting
lazy from ..checked import warnings_if_unchecked
lazy from ..elf.file import foreign_format
lazy from ..emu import Observer, Result, Settings
lazy from .building import Session
lazy from .emulation import run_on_console

_ELF_EXECUTABLE_KINDS = (b"\2\0", b"\3\0")


def split_arguments(arguments: list[str]) -> tuple[list[str], list[str]]:
    """Ours, and the program's."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return arguments[:end], arguments[end + 1 :]


def make_program(session: Session) -> tuple[bytes, str]:
    """The executable that was named or is built, and its argv[0]."""
    command = session.command
    if command.target or command.count_steps:
        raise UsageError("--target and --count-steps are for EIR", "use 'tcc-py run --target eir'")
    if command.stage != "link" or command.output:
        raise UsageError("this command runs the program and writes no file", "use 'tcc-py build' for -o, -c, -S or -E")
    sources = {source.path for source in command.request.sources}
    others = [path for path in command.inputs if path not in sources]
    for path in others:
        if not os.path.exists(path) and len(command.inputs) > 1:
            hint = "arguments for the program go after '--'"
            raise BuildError.at(None, f"cannot read '{path}': No such file or directory", hint)
    if others and others[0] == command.inputs[0] and _is_executable(image := read_input(others[0])):
        if len(command.inputs) > 1:
            raise UsageError(f"'{others[0]}' is already a whole program", "arguments for the program go after '--'")
        _check_machine(image, others[0])
        if command.ignore_leaks:
            raise UsageError(f"'{others[0]}' is already a whole program", "give --ignore-leaks when it is linked")
        if command.check:
            session.build.warnings += warnings_if_unchecked(image)
        return image, others[0]
    return session.build.executable(), f"./{command.program_name}"


def emulate_unconfined(
    image: bytes, argv: list[str], path: str, path_map: dict[str, str] | None = None, observers: Sequence[Observer] = ()
) -> Result:
    """Stand in for a native run. `path` is the executable's file, if it has one."""
    resume_collecting()
    settings = Settings(confined=False, executable_path=path and os.path.abspath(path), path_map=path_map or {})
    settings.observers = observers
    return run_on_console(image, argv, settings)


def _is_executable(data: bytes) -> bool:
    return data.startswith(b"\x7fELF") and data[16:18] in _ELF_EXECUTABLE_KINDS


def _check_machine(image: bytes, path: str) -> None:
    if kind := foreign_format(image):
        raise BuildError.at(Location(path), f"this is {kind}, not an x86-64 Linux program")
