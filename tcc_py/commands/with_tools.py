"""`tcc-py with COMMAND`: run a command with our tools on PATH under the usual names.

The tools are small shell scripts that call `tcc-py stand-in`. Their folder keeps its path from one run to the next,
because CMake and configure remember where they found the compiler.
"""

from __future__ import annotations

import os
import shlex
import shutil
import sys
import zlib

from .. import host
from ..console import UsageError
from ..diagnostics import BuildError
from ..elf.model import ObjectFile
from ..elf.writer import write_object
from ..files import write_output
from .stand_in import START_FILES, TOOLS, TOOLS_FOLDER_NAME, host_path, own_folder

HELP = """\
usage: tcc-py with [--darwin] [--emulate] COMMAND [ARGUMENTS]

Run COMMAND with cc, gcc, clang, cpp, as, ld, ar, ranlib and objdump standing for tcc-py. Nothing is installed.

On a machine that is not x86-64 Linux, the programs that they link still start as ./program, through the emulator.
What is meant for the host, such as a Rust or C++ program, is passed on to the host's own tools.

  --darwin    take assembly written for macOS (_main, L labels, .literal8 ...)
  --emulate   start linked programs through the emulator even on x86-64 Linux

examples:
  tcc-py with make test
  tcc-py with ./test.sh
  tcc-py with $SHELL          a whole shell, until you leave it
"""

# Compilers for the host that would otherwise find our as, ld or gcc on PATH.
_HOST_COMPILERS = ("c++", "g++", "clang++", "gfortran", "ocamlopt", "ocamlc", "ghc", "swiftc")
_NOT_FOUND, _NOT_EXECUTABLE = 127, 126


def main(arguments: list[str]) -> int:
    flags, command = _split(arguments)
    if "--help" in flags or "-h" in flags:
        print(HELP, end="")
        return 0
    if not command:
        raise UsageError("no command to run", "for example: tcc-py with make test")
    if not host.runs_our_programs():
        flags.add("--emulate")
    path = f"{_tools_folder(sorted(flags))}{os.pathsep}{host_path()}"
    if "--emulate" in flags:
        _make_start_files()

    program = command[0] if os.sep in command[0] else shutil.which(command[0], path=path)
    try:
        if program:
            _run(program, command, {**os.environ, "PATH": path})
    except OSError as error:
        hint = f" (to run a script without its x bit: tcc-py with sh {program})" if error.errno == 13 else ""
        print(f"tcc-py: error: cannot run '{program}': {error.strerror}{hint}", file=sys.stderr)
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
    print(f"tcc-py: error: command not found: {command[0]}", file=sys.stderr)
    return _NOT_FOUND


def _split(arguments: list[str]) -> tuple[set[str], list[str]]:
    flags: set[str] = set()
    for index, word in enumerate(arguments):
        if word == "--" or not word.startswith("-"):
            return flags, arguments[index + (word == "--") :]
        if word not in ("--darwin", "--emulate", "--help", "-h"):
            raise UsageError(f"unrecognized option '{word}'", "'tcc-py with --help' lists the options")
        flags.add(word)
    return flags, []


def _run(program: str, command: list[str], environment: dict[str, str]) -> None:
    import errno

    try:
        host.become(program, command, environment)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        host.become("/bin/sh", ["sh", program, *command[1:]], environment)  # a script with no #! line, as shells do


def _tools_folder(flags: list[str]) -> str:
    scripts = {name: host.own_command("stand-in", *flags, name) for name in TOOLS}
    for name in _HOST_COMPILERS:
        if shutil.which(name, path=host_path()):
            scripts[name] = host.own_command("stand-in", name)
    variety = zlib.crc32(os.fsencode(repr(scripts)))
    folder = os.path.join(own_folder(), f"{variety:08x}", TOOLS_FOLDER_NAME)
    if os.pathsep in folder:
        raise BuildError.at(None, f"'{folder}' cannot go on PATH", "set XDG_CACHE_HOME to a folder with no ':' in it")
    for name, line in scripts.items():
        _create(os.path.join(folder, name), os.fsencode(f'#!/bin/sh\nexec {shlex.join(line)} "$@"\n'), executable=True)
    return folder


def _make_start_files() -> None:
    """An emulated compiler looks for these, and names them to ld. Our libc.a holds all that they would."""
    for path in START_FILES:
        _create(os.path.join(own_folder(), "root") + path, write_object(ObjectFile(path, [], [])))


def _create(path: str, data: bytes, *, executable: bool = False) -> None:
    if not os.path.exists(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        write_output(path, data, executable=executable)
