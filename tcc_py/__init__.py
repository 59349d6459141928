"""A C toolchain for x86-64 Linux in pure Python, with an emulator.

program = tcc_py.build("sort.c", flags="-O2")
assert program.emulate(input="3 1 2").stdout == "1 2 3\\n"

library = tcc_py.load(c="int twice(int n) { return 2 * n; }")
assert library.twice(21) == 42
"""

lazy from .api import (
    BuildError,
    CallError,
    Diagnostic,
    Finding,
    Library,
    Program,
    Result,
    Step,
    Trace,
    assemble,
    build,
    load,
    to_assembly,
)

__version__ = "0.1.0"
__all__ = [
    "BuildError",
    "CallError",
    "Diagnostic",
    "Finding",
    "Library",
    "Program",
    "Result",
    "Step",
    "Trace",
    "assemble",
    "build",
    "load",
    "to_assembly",
]
