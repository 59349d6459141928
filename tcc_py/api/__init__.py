"""The Python interface: the same `Build` and emulator as the commands use, with values in place of a terminal.

building    build, load, assemble, to_assembly
program     a whole program, run by native or by ..child
library     single functions, called in this process; arguments has the calling convention
running     the options and streams that all runs share; results has what they give back
"""

from ..diagnostics import BuildError, Diagnostic
from .building import assemble, build, load, to_assembly
from .library import Library
from .program import Program, Trace
from .results import CallError, Finding, Result, Step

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
