"""Each call of the Python API, on a usual input and on one ten times as large."""

import resource
import time
from collections.abc import Callable
from functools import partial

import tcc_py

from .measure import table

type Action = Callable[[], object]

_FUNCTION = "int f{0}(int *a, int n) {{ int t = {0}; for (int i = 0; i < n; i++) t += a[i] * i; return t; }}\n"
_COPY = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }"
_LOOP = "#include <stdlib.h>\nint main(int argc, char **argv) { for (int n = atoi(argv[1]); n; n--); }"
_STEPS_PER_ROUND = 3


def _source(functions: int) -> str:
    return "".join(map(_FUNCTION.format, range(functions))) + "int main(void) { return 0; }"


def _calls(count: int, *arguments: object) -> Action:
    library = tcc_py.load(c="int f0(int a, int b) { return a + b; }" if arguments[0] == 1 else _source(1))
    return lambda: [library.f0(*arguments) for _ in range(count)]


def _debug(steps: int) -> Action:
    program = tcc_py.build(c=_LOOP, flags="-g")

    def step_through() -> None:
        with program.debug("1000000") as debugger:
            debugger.run_to("main")
            for _ in range(steps):
                debugger.step_instruction()

    return step_through


def _trace(steps: int) -> Action:
    program = tcc_py.build(c=_LOOP)
    return lambda: program.trace(str(steps // _STEPS_PER_ROUND)).finish()


# What is timed, its usual size, and how to get ready for a size.
_CASES: list[tuple[str, int, Callable[[int], Action]]] = [
    ("`build`, functions", 20, lambda n: partial(tcc_py.build, c=_source(n))),
    ("`build` at `-O2`, functions", 20, lambda n: partial(tcc_py.build, c=_source(n), flags="-O2")),
    ("`to_assembly`, functions", 20, lambda n: partial(tcc_py.to_assembly, c=_source(n))),
    (
        "`assemble`, instructions",
        100,
        lambda n: partial(tcc_py.assemble, "".join(f"addq ${i}, %rax\n" for i in range(n))),
    ),
    ("`load` and one call, functions", 20, lambda n: lambda: tcc_py.load(c=_source(n)).f0([1], 1)),
    ("calls with integers", 1000, lambda n: _calls(n, 1, 2)),
    ("calls with a list of 10", 1000, lambda n: _calls(n, [1] * 10, 10)),
    ("one call, with a list of", 100_000, lambda n: _calls(1, [1] * n, n)),
    ("`run`, bytes copied", 10_000, lambda n: partial(tcc_py.build(c=_COPY).run, input=bytes(n))),
    ("`emulate`, bytes copied", 10_000, lambda n: partial(tcc_py.build(c=_COPY).emulate, input=bytes(n))),
    ("`trace`, steps", 10_000, _trace),
    ("`debug`, single steps", 100, _debug),
]


def _cpu_time() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def _cost(action: Action) -> float:
    start = _cpu_time()
    action()
    return _cpu_time() - start


def api_table(repeat: int) -> str:
    rows = []
    for label, size, prepare in _CASES:
        small, large = (min(map(_cost, [prepare(n)] * (repeat + 1))) for n in (size, 10 * size))
        rows.append([label, f"{size:,}", f"{small * 1000:.1f}", f"{large * 1000:.1f}", f"{large / small:.1f}"])
    return table(["call, and what N counts", "N", "CPU ms for N", "for 10 N", "ratio"], rows)
