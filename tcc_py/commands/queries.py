"""Flags that ask about the compiler and build nothing. Build systems send many, and expect gcc's answers."""

import sys

from .. import __version__
from ..console import UsageError
from ..gcc_flags import CommandLine
from ..libc_archive import libc_archive
lazy from . import ld

_TARGET = "x86_64-linux-gnu"

COMMON_FLAGS = """\
compiler flags, before or after the files:
  -O0  -O2              don't optimize (the default), or do
  -g                    add debug information
  --check               stop at the first mistake with memory, arithmetic or calls, and explain it
  --ignore-leaks        with --check, allow memory that is never freed
  -I DIR                look for headers in DIR
  -D NAME[=VALUE]       define a macro; -U NAME undefines one
  -Wall  -Wextra        more warnings; -Wno-NAME drops one, -w all; -Werror makes them errors
  -std=c23              c89, c99, c11, c17, c23, or gnu89 to gnu23 (the default is gnu17)
  -l NAME  -L DIR       link with libNAME.a, looking in DIR; -lm and -lpthread are never needed
  -j N                  use at most N processes (the default is one for each core)
  gcc's other flags work too: see 'tcc-py cc --help'
"""


def answer_query(command: CommandLine, help_text: str) -> bool:
    """Answer --help, --version, -v and their kin. Returns whether that was all there was to do."""
    if command.verbose:
        sys.stderr.write(f"Target: {_TARGET}\nThread model: posix\ntcc-py version {__version__}\n")
    flag, _, name = command.query.lstrip("-").partition("=")
    match flag:
        case "" if "--version" in command.request.linker_words:
            ld.main(["--version"])
        case "":
            return command.verbose and not command.inputs
        case "help" | "h":
            print(help_text, end="")
        case "version":
            print(f"tcc-py {__version__}")
        case "dumpversion" | "dumpfullversion":
            print(__version__)
        case "dumpmachine" | "print-multiarch" | "print-target-triple":
            print(_TARGET)
        case "print-file-name" if name == "include":
            print(command.request.options.system_dirs[-1])
        case "print-file-name" if name in ("libc.a", "libm.a", "libgcc.a"):
            print(libc_archive())
        case "print-libgcc-file-name":
            print(libc_archive())
        case "print-file-name" | "print-prog-name":
            print(name)  # gcc's answer when it has no such file of its own
        case "print-multi-os-directory" | "print-multi-directory":
            print(".")
        case "print-search-dirs":
            print("install: \nprograms: =\nlibraries: =")
        case "print-sysroot":
            print()
        case _:
            raise UsageError(f"unrecognized command-line option '{command.query}'")
    return True
