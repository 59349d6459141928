"""`tcc-py with COMMAND`: run a command with our tools on PATH under the usual names.

The tools are small shell scripts that call `tcc-py stand-in`. Their folder keeps its path from one run to the next,
because CMake and configure remember where they found the compiler.
"""

import os
import shlex
import shutil
import zlib
lazy import errno

from .. import console, host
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
        _complain(f"cannot run '{program}': {error.strerror}", _why_it_cannot_start(command[0], error))
        return _NOT_FOUND if isinstance(error, FileNotFoundError) else _NOT_EXECUTABLE
    _complain(f"command not found: {command[0]}", _why_it_is_not_found(command[0]))
    return _NOT_FOUND


def _complain(message: str, hint: str | None) -> None:
    console.report(BuildError.at(None, message, *filter(None, [hint])).diagnostics)


def _why_it_cannot_start(path: str, error: OSError) -> str | None:
    if not os.path.isfile(path):
        return None
    if isinstance(error, PermissionError):
        return f"make it executable: chmod +x {shlex.quote(path)}"
    with open(path, "rb") as script:
        line = script.readline(256)
    if not line.startswith(b"#!"):
        return None
    if line.endswith(b"\r\n"):
        return "it has Windows line ends (CRLF), which a script cannot have: save it with LF"
    return "its #! line names a program that is not there"


def _why_it_is_not_found(name: str) -> str | None:
    if os.path.isfile(name):
        return f"a script in this folder is written ./{name}"
    if "=" in name:
        return "variables go in front: NAME=VALUE tcc-py with COMMAND"
    if " " in name:
        return "give the command without quotes around it"
    if name == "make":
        return "make is not part of tcc-py: install it, or run the Makefile's commands yourself"
    return None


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
