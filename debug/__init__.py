"""A debugger that runs programs in the emulator, forwards and backwards.

going back and forth   timeline, on snapshots, journal, probes and terminal
stopping               running (breakpoints and watchpoints), stepping (lines and calls)
understanding          program, dwarf, dwarf_types, locations, frames, registers
values                 expressions, calling, values
all of that as one     engine
its faces              commands/ (gdb's commands), screen (Textual), remote (gdb's protocol), page (HTML); views
"""

from .engine import Debugger
from .errors import DebugError
from .frames import Frame
from .running import Breakpoint, Stop
from .values import Value

__all__ = ["Breakpoint", "DebugError", "Debugger", "Frame", "Stop", "Value"]
