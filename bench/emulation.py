"""The emulator and its observers, beside qemu, stock Unicorn and gdb. The runs are small, as some peers are slow."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

from outside import PROGRAMS

from .measure import ROOT, TCC_PY, WORK, Failure, Measurement, best, measure, say, table
from .programs import executable
from .workloads import COMPILERS, HERE, WORKLOADS, Run

type Command = Sequence[str | Path]

_COMPILER = "tcc-py-O2"
_EMULATE = TCC_PY, "emu"
_LOG = WORK / "trace.log"
_LUA = """
local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end
local sum = 0
for round = 1, %d do
    local words = {}
    for i = 1, 20 do words[i] = string.format("%%x", i * round * 7919 %% 1009) end
    table.sort(words)
    sum = sum + fib(10) + #table.concat(words):gsub("%%d", "")
end
print(sum)
"""  # about 125,000 instructions a round


def emulation_tables(programs: list[str], repeat: int) -> str:
    for name in dict.fromkeys([*programs, "lua"]):
        _build(name)
    return _speed_table(programs, repeat) + "\n" + _observers_table(repeat)


def _build(name: str) -> None:
    """With debug information, which costs a run nothing, and whose lines a trace shows."""
    say(f"building {name} with {_COMPILER}")
    output = executable(name, _COMPILER)
    output.parent.mkdir(exist_ok=True)
    measure([*COMPILERS[_COMPILER], "-g", *WORKLOADS[name]().program.arguments(output)])


def _lua(rounds: int) -> list[str]:
    return ["-e", _LUA % rounds]


def _small_run(name: str) -> Run:
    if name == "lua":
        return Run(name, _lua(8000))
    if name == "sqlite":
        return Run(name, ["--memdb", "--verify", "--size", "5"], None, WORKLOADS[name]().runs[0].comparable)
    text = WORK / f"{name}.small"
    text.write_bytes(Path(PROGRAMS["sqlite"]().sources[0]).read_bytes()[: 4_000_000 if name == "zlib" else 2_000_000])
    return Run(name, ["-6" if name == "zlib" else "-9"], text)


def _take_turns(commands: Sequence[Command], repeat: int, stdin: Path | None = None) -> list[Measurement]:
    rounds = [[measure(command, stdin, WORK) for command in commands] for _ in range(repeat)]
    _LOG.unlink(missing_ok=True)
    return [best(measurements) for measurements in zip(*rounds, strict=True)]


def _speed_table(programs: list[str], repeat: int) -> str:
    rows, ratios = [], []
    for name in programs:
        say(f"emulating {name}")
        program, run = executable(name, _COMPILER), _small_run(name)
        starts: list[Command] = [
            [program],
            [*_EMULATE, program, "--"],
            ["qemu-x86_64", program],
            [sys.executable, "-P", HERE / "plain_unicorn.py", program],
        ]
        results = _take_turns([[*start, *run.arguments] for start in starts], repeat, run.stdin)
        if any(run.comparable(result.output) != run.comparable(results[0].output) for result in results):
            raise Failure(f"{name}: an emulator's output differs from the native run's")
        _, ours, qemu, unicorn = times = [result.cpu for result in results]
        ratios.append((ours / qemu, unicorn / ours))
        rows.append([name, *(f"{figure:.2f}" for figure in (*times, *ratios[-1]))])
    if rows:
        means = [f"{geometric_mean(column):.2f}" for column in zip(*ratios, strict=True)]
        rows += ["geometric mean", *[""] * 4, *means], ["target", *[""] * 4, "at most 2.2", "at least 3"]
    return table(["CPU s", "native", "tcc-py emu", "qemu", "stock Unicorn", "ours / qemu's", "Unicorn's / ours"], rows)


def _recording_rate(lua: Path) -> float:
    """gdb's, in millions of instructions a second, net of its start-up."""

    def debug(*commands: str) -> Measurement:
        script = "break luaV_execute", "run", "delete", "break lua_close", *commands, "kill"
        flags = [*("-ex", command) for command in script]
        return measure(["gdb", "-batch", "-nx", *flags, "--args", lua, *_lua(1)], cwd=WORK)

    recorded = debug("set record full insn-number-max unlimited", "record full", "continue", "info record")
    count = re.search(rb"(?s)Breakpoint 2, .*Log contains (\d+) instructions", recorded.output)
    if not count:
        raise Failure("gdb did not record as far as the breakpoint")
    return int(count[1]) / (recorded.cpu - debug("continue").cpu) / 1e6


def _observers_table(repeat: int) -> str:
    say("tracing and counting")
    lua, hello = executable("lua", _COMPILER), ROOT / "examples" / "hello.c"
    report = WORK / "report.json"

    def ours(rounds: int, *flags: str | Path) -> Command:
        return [*_EMULATE, lua, *flags, "--", *_lua(rounds)]

    def rate(rounds: int, command: Command) -> tuple[float, Measurement]:
        """In millions of instructions a second, start-up included."""
        measure(ours(rounds, "--report", report), cwd=WORK)
        (result,) = _take_turns([command], repeat)
        return json.loads(report.read_text())["instructions"] / result.cpu / 1e6, result

    def trace(rounds: int, trace_format: str) -> tuple[float, Measurement]:
        return rate(rounds, ours(rounds, "--trace-all", "--trace-format", trace_format, "--trace-file", _LOG))

    built, gcc = _take_turns([[*_EMULATE, hello], ["gcc", hello, "-o", "hello"]], 7 * repeat)
    (_, short), (brief, long) = trace(15, "brief"), trace(150, "brief")
    qemu, _ = rate(10, ["qemu-x86_64", "-singlestep", "-d", "exec,nochain", "-D", _LOG, lua, *_lua(10)])
    full, _ = trace(3, "full")
    gdb = _recording_rate(lua)
    counted, _ = rate(2000, ours(2000, "--report", report))
    limited, _ = rate(2000, ours(2000, "--max-instructions", "100G"))
    profiled, _ = rate(100, ours(100, "--profile", "--trace-file", _LOG))

    def speed(millions: float) -> str:
        return f"{millions:.3g} M/s"

    rows = [
        ["`emu hello.c`, against gcc's build", f"{built.cpu * 1000:.0f} ms", f"{gcc.cpu * 1000:.0f} ms",
         f"{built.cpu / gcc.cpu:.1f}", "at most 5"],
        ["brief trace, against qemu's single-step log", speed(brief), speed(qemu), f"{brief / qemu:.1f}", "at least 5"],
        ["its memory, against a tenth of the run", f"{long.peak:.0f} MB", f"{short.peak:.0f} MB",
         f"{long.peak / short.peak:.1f}", "1"],
        ["full trace, against gdb's `record full`", speed(full), speed(gdb), f"{full / gdb:.1f}", "at least 4"],
        ["exact count", speed(counted), "", "", "at least 50 M/s"],
        ["instruction limit", speed(limited), "", "", "at least 50 M/s"],
        ["profile", speed(profiled), "", "", ""],
    ]  # fmt: skip
    return table(["CPU time, or instructions a CPU second", "tcc-py", "peer", "ratio", "target"], rows)
