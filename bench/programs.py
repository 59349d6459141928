"""Builds each workload with each compiler, and runs the results."""

import os
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean

from .measure import WORK, Failure, Measurement, best, measure, say, table
from .workloads import BASELINE, COMPILERS, KERNELS, REAL_PROGRAMS, WORKLOADS, Run

# CPU seconds by compiler.
type Times = dict[str, float]


class Comparison:
    def __init__(self, workloads: list[str], compilers: list[str], repeat: int) -> None:
        self.workloads = {name: WORKLOADS[name]() for name in workloads}
        self.compilers = compilers
        self.repeat = repeat
        self.builds: dict[tuple[str, str], Measurement] = {}  # by workload and compiler
        self.run_times: dict[str, Times] = {}  # by workload
        self.failures: list[str] = []

    def build_table(self) -> str:
        rows = []
        for name in self.workloads:
            if name in KERNELS:
                continue
            built = {compiler: self.builds[name, compiler] for compiler in self._build(name, reuse_peers=False)}
            for compiler, build in built.items():
                peer = built.get("gcc-O0" if compiler.endswith("-O0") else BASELINE)
                ratios = ["", ""]
                if peer and compiler.startswith("tcc-py"):
                    ratios = [f"{build.wall / peer.wall:.2f}", f"{build.cpu / peer.cpu:.2f}"]
                rows.append([name, compiler, f"{build.wall:.2f}", f"{build.cpu:.2f}", f"{build.peak:.0f}", *ratios])
        return table(["build", "compiler", "wall s", "CPU s", "peak MB", "wall / gcc's", "CPU / gcc's"], rows)

    def run_table(self) -> str:
        rows = []
        for name, workload in self.workloads.items():
            if not workload.runs:
                continue
            compilers = self._build(name, reuse_peers=True)
            parts = {run.name: self._run(name, run, compilers) for run in workload.runs}
            self.run_times[name] = {
                compiler: sum(times[compiler] for times in parts.values())
                for compiler in compilers
                if all(compiler in times for times in parts.values())
            }
            rows.append(self._row(name, self.run_times[name]))
            if len(parts) > 1:
                rows += [self._row(f"- {part}", times) for part, times in parts.items()]
        for label, group in (("real programs", REAL_PROGRAMS), ("kernels", KERNELS)):
            if means := self.mean_ratios(group):
                cells = [f"{means[compiler]:.2f}" if compiler in means else "" for compiler in self.compilers[1:]]
                rows.append([f"geometric mean, {label}", "", *cells])
        return table([f"run time / {BASELINE}'s", f"{BASELINE}, CPU s", *self.compilers[1:]], rows)

    def mean_ratios(self, group: Iterable[str]) -> Times:
        """Run time relative to the baseline's, for each compiler that ran all of the group's chosen workloads."""
        runs = [self.run_times[name] for name in group if name in self.run_times]
        return {
            compiler: geometric_mean(times[compiler] / times[BASELINE] for times in runs)
            for compiler in self.compilers
            if runs and all(compiler in times for times in runs)
        }

    def _row(self, label: str, times: Times) -> list[str]:
        cells = [f"{times[name] / times[BASELINE]:.2f}" if name in times else "failed" for name in self.compilers[1:]]
        return [label, f"{times[BASELINE]:.2f}", *cells]

    def _build(self, name: str, *, reuse_peers: bool) -> list[str]:
        """Returns the compilers that succeeded."""
        program = self.workloads[name].program
        newest_source = max(map(os.path.getmtime, program.sources))
        succeeded = []
        for compiler in self.compilers:
            output = executable(name, compiler)
            is_fresh = output.exists() and output.stat().st_mtime > newest_source
            if (name, compiler) not in self.builds and not (reuse_peers and is_fresh and "tcc-py" not in compiler):
                say(f"building {name} with {compiler}")
                output.parent.mkdir(exist_ok=True)
                try:
                    self.builds[name, compiler] = measure([*COMPILERS[compiler], *program.arguments(output)])
                except Failure as failure:
                    self._fail(compiler, failure)
                    continue
            succeeded.append(compiler)
        return succeeded

    def _run(self, name: str, run: Run, compilers: list[str]) -> Times:
        """The compilers take turns, so that a change in the machine's load falls on them alike."""
        say(f"running {name} {run.name}")
        results: dict[str, list[Measurement]] = {compiler: [] for compiler in compilers}
        for _ in range(self.repeat):
            for compiler in list(results):
                try:
                    results[compiler].append(measure([executable(name, compiler), *run.arguments], run.stdin, WORK))
                    if run.comparable(results[compiler][-1].output) != run.comparable(results[BASELINE][0].output):
                        raise Failure(f"{name} {run.name}: the output differs from {BASELINE}'s")
                except Failure as failure:
                    self._fail(compiler, failure)
                    del results[compiler]
        return {compiler: best(measurements).cpu for compiler, measurements in results.items()}

    def _fail(self, compiler: str, failure: Failure) -> None:
        if compiler == BASELINE:
            raise failure
        self.failures.append(f"{compiler}: {failure}")


def executable(workload: str, compiler: str) -> Path:
    return WORK / compiler / workload.removesuffix(".c")
