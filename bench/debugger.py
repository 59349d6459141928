"""The debugger on Lua: running with history on, beside gdb's `record full`, and going back from far into a run."""

import random
import re
import time
from collections.abc import Callable

from tcc_py.debug import Debugger
from tcc_py.emu import Settings

from outside import PROGRAMS

from .measure import TCC_PY, WORK, Failure, measure, table

_LUA = WORK / "lua-g"
# The breakpoint is in os.getenv, on each side of the work. gdb cannot record through a reading of the clock.
_SCRIPT = """
local function fib(n) return n < 2 and n or fib(n - 1) + fib(n - 2) end
local kept = {}
os.getenv("A")
for i = 1, %d do kept[i %% 20000] = {fib(6), ("x"):rep(i %% 40) .. i} end
os.getenv("A")
"""
_ROUNDS, _GDB_ROUNDS = 30_000, 30
_SEEKS = 30


def _timed(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def _gdb_rate() -> float:
    """Instructions a CPU second, net of gdb's start-up."""

    def session(*commands: str) -> tuple[float, bytes]:
        words = [*("-ex", line) for line in ("break os_getenv", "run", *commands)]
        done = measure(["gdb", "-nx", "-batch", *words, "--args", _LUA, "-e", _SCRIPT % _GDB_ROUNDS])
        return done.cpu, done.output

    seconds, output = session("set record full insn-number-max unlimited", "record full", "continue", "info record")
    found = re.search(rb"Breakpoint 1, .*Breakpoint 1, .*Log contains (\d+) instructions", output, re.S)
    if found is None:
        raise Failure(f"gdb did not record as far as the breakpoint:\n{output.decode()}")
    return int(found[1]) / (seconds - session("continue")[0])


def debugger_table() -> str:
    measure([TCC_PY, "cc", "-O2", "-g", "-w", *PROGRAMS["lua"]().arguments(str(_LUA))])
    with Debugger(_LUA.read_bytes(), ["lua", "-e", _SCRIPT % _ROUNDS], Settings(cwd=str(WORK))) as debugger:
        debugger.break_at("os_getenv")
        debugger.resume()
        first = debugger.step_number
        seconds = _timed(debugger.resume)
        last, size = debugger.step_number, debugger.timeline.history.size
        if debugger.frame.name != "os_getenv" or last < 100_000_000:
            raise Failure(f"the debugger stopped in {debugger.frame.name}, at step {last}")
        one_back = _timed(lambda: debugger.step_instruction(reverse=True))
        another = _timed(lambda: debugger.step_instruction(reverse=True))
        line_back = _timed(lambda: debugger.next(reverse=True))
        chance, elsewhere = random.Random(0), []
        for _ in range(_SEEKS):
            debugger.go_to(chance.randrange(first, last))
            elsewhere.append(_timed(lambda: debugger.step_instruction(reverse=True)))
    ours, gdbs = (last - first) / seconds, _gdb_rate()
    rows = [
        ["running to a breakpoint with history on, instructions a second", f"{ours:,.0f}"],
        ["gdb's `record full`, instructions a second", f"{gdbs:,.0f}"],
        ["ratio", f"{ours / gdbs:,.0f}"],
        [f"history after {last / 1e6:.0f} million instructions, MB", f"{size / (1 << 20):.0f}"],
        ["a step back from there, ms", f"{one_back * 1000:.0f}"],
        ["another, ms", f"{another * 1000:.0f}"],
        ["a line back, ms", f"{line_back * 1000:.0f}"],
        [f"a step back at {_SEEKS} random moments, the slowest, ms", f"{max(elsewhere) * 1000:.0f}"],
    ]
    return table(["the debugger on Lua", "by CPU time"], rows)
