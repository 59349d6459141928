"""Programs built with --check, against Valgrind's memcheck on gcc -O0's builds. A finding fails the benchmark."""

from .measure import TCC_PY, WORK, Failure, best, measure, say, table
from .workloads import COMPILERS, REAL_PROGRAMS

_PROGRAMS = ("lua", "bzip2")
_VALGRIND = ["valgrind", "--quiet", "--leak-check=full"]
_BUILDS = {
    "gcc-O0": COMPILERS["gcc-O0"],
    "tcc-py-check": [TCC_PY, "cc", "--check", "-w"],
}


def checking_table(names: list[str], repeat: int) -> str:
    rows = []
    for name in (name for name in names if name in _PROGRAMS):
        workload = REAL_PROGRAMS[name]()
        plain, checked = (WORK / f"{name}-{build}" for build in _BUILDS)
        for compiler, output in zip(_BUILDS.values(), (plain, checked), strict=True):
            say(f"building {output.name}")
            measure([*compiler, *workload.program.arguments(output)])
        for run in workload.runs:
            say(f"checking {name} {run.name}")
            native = best(measure([plain, *run.arguments], run.stdin) for _ in range(repeat))
            ours = best(measure([checked, *run.arguments], run.stdin) for _ in range(repeat))
            theirs = measure([*_VALGRIND, plain, *run.arguments], run.stdin)  # too slow to repeat
            if run.comparable(ours.output) != run.comparable(native.output):
                raise Failure(f"{name} {run.name} gives another output under --check")
            seconds = [f"{each.cpu:.2f}" for each in (native, ours, theirs)]
            rows.append([f"{name} {run.name}", *seconds, f"{theirs.cpu / ours.cpu:.1f}"])
    return table(["CPU seconds", "gcc -O0", "--check", "Valgrind", "Valgrind / --check"], rows)
