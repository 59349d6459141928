"""The `tcc-py` command: finds the subcommand, and turns whatever it raises into a message and an exit status."""

import os
import sys
lazy import signal
lazy import traceback
lazy from typing import NoReturn

from . import __version__, console
from .console import UsageError
from .diagnostics import BuildError, Diagnostic
from .interpreter import tuned_for_building
lazy from .diagnostics import nearest

# Name -> module in commands/.
COMMANDS = {
    "build": "build",
    "run": "run",
    "emu": "emu",
    "debug": "debug",
    "with": "with_tools",
    "cc": "cc",
    "cpp": "cpp",
    "as": "assembler",
    "ld": "ld",
    "ar": "ar",
    "ranlib": "ranlib",
    "objdump": "objdump",
    "stand-in": "stand_in",
}

# These follow the GNU tools in exiting with 1 after wrong usage.
GNU_TOOLS = ("cc", "cpp", "as", "ld", "ar", "ranlib", "objdump", "stand-in")

# Words that people try as commands.
_LIKELY_MEANT = {
    "check": "run --check FILE",
    "trace": "emu --trace FILE",
    "gdb": "debug FILE",
    "make": "with make",
    "nm": "objdump -t FILE",
}

HELP = """\
usage: tcc-py COMMAND [ARGUMENTS]

A C toolchain for x86-64 Linux in pure Python, with an emulator.

commands:
  build foo.c            write the standalone executable foo
  run foo.c [-- ARGS]    build and run: natively on x86-64 Linux, emulated elsewhere
  emu foo.c [--trace]    build and run in the emulator, confined to the current folder
  debug foo.c            step through it, forwards and backwards
  with make test         run a command with cc, gcc, as, ld, ar ... on PATH standing for tcc-py

stand-ins for the GNU tools, with their flags:
  cc  cpp  as  ld  ar  ranlib  objdump

'tcc-py COMMAND --help' says more. 'tcc-py --version' prints the version.
"""

BUILD_FAILED, WRONG_USAGE, INTERNAL_ERROR, CLOSED_PIPE = 1, 2, 4, 141


def main() -> NoReturn:
    """Run the command line, then leave without freeing the compiler's objects one by one."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:  # it was closed, as by `>&-`
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    try:
        with tuned_for_building():
            os._exit(execute(sys.argv[1:]))
    except KeyboardInterrupt:
        console.die_of(signal.SIGINT)


def execute(arguments: list[str]) -> int:
    """Run one command and return its exit status."""
    try:
        status = _dispatch(arguments)
        sys.stdout.flush()
        return status
    except BuildError as error:
        console.report(error.diagnostics)
        return BUILD_FAILED
    except UsageError as error:
        console.report([Diagnostic("error", error.message, notes=[Diagnostic("note", note) for note in error.notes])])
        return BUILD_FAILED if arguments[0] in GNU_TOOLS else WRONG_USAGE
    except SystemExit as request:  # from argparse
        sys.stdout.flush()
        return int(request.code or 0)
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        console.report([Diagnostic("error", f"{subject}{error.strerror or error}")])
        return BUILD_FAILED
    except MemoryError:
        console.report([Diagnostic("error", "out of memory")])
        return BUILD_FAILED
    except Exception as error:
        _report_internal_error(error)
        return INTERNAL_ERROR


def _dispatch(arguments: list[str]) -> int:
    if not arguments:
        sys.stderr.write(HELP)
        return WRONG_USAGE
    name, *rest = arguments
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        sys.stdout.write(HELP)
        return 0
    if name in ("-v", "-V", "--version"):
        print(f"tcc-py {__version__}")
        return 0
    return run_command(name, rest)


def run_command(name: str, arguments: list[str]) -> int:
    if name not in COMMANDS:
        raise _unknown_command(name)
    command = __import__(f"tcc_py.commands.{COMMANDS[name]}", fromlist=["main"])
    status: int = command.main(arguments)
    return status


def _unknown_command(name: str) -> UsageError:
    if "." in name or name.startswith("-") or name in ("gcc", "clang"):
        hint = "'tcc-py build FILE' builds, 'tcc-py run FILE' also runs, and 'tcc-py cc' takes gcc's flags"
    elif name in _LIKELY_MEANT:
        hint = f"try 'tcc-py {_LIKELY_MEANT[name]}'"
    elif near := nearest(name, COMMANDS):
        hint = f"did you mean '{near}'?"
    else:
        hint = "'tcc-py --help' lists the commands"
    return UsageError(f"unknown command '{name}'", hint)


def _report_internal_error(error: Exception) -> None:
    """A stage says where in the user's source it was by adding a note to the exception."""
    if os.environ.get("TCC_PY_TRACEBACK"):
        sys.stderr.write(getattr(error, "worker_traceback", "".join(traceback.format_exception(error))))
        return
    notes = [
        *getattr(error, "__notes__", ()),
        "this is a bug in tcc-py, not in your program; set TCC_PY_TRACEBACK=1 to see what to report",
    ]
    message = f"internal error: {type(error).__name__}: {error}"
    console.report([Diagnostic("error", message, notes=[Diagnostic("note", note) for note in notes])])
