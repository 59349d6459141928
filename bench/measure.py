"""Timing commands, and the tables that report it."""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "build" / "bench"  # what is built stays here, ready for a profiler

# The installed command, since its start-up is part of what is measured.
TCC_PY = os.environ.get("TCC_PY") or str(Path(sys.executable).with_name("tcc-py"))


class Failure(Exception):
    """A command failed, or its output was wrong."""


@dataclass(frozen=True)
class Measurement:
    wall: float  # seconds
    cpu: float  # seconds, user and system, with its child processes
    peak: float  # MB resident in its largest process
    output: bytes


def measure(
    command: Sequence[str | Path], stdin: Path | None = None, cwd: Path | None = None, weigh: bool = True
) -> Measurement:
    """GNU time weighs the command, at the cost of a millisecond: a child of ours starts with our own peak memory."""
    with (
        open(stdin or os.devnull, "rb") as source,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
        tempfile.NamedTemporaryFile() as kilobytes,
    ):
        scale = ["time", "-f", "%M", "-o", kilobytes.name] if weigh else []
        start = time.perf_counter()
        process = subprocess.Popen([*scale, *command], stdin=source, stdout=out, stderr=err, cwd=cwd)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode:
            line = shlex.join(map(str, command))
            raise Failure(f"status {process.returncode} from {line}\n{err.read()[-2000:].decode(errors='replace')}")
        return Measurement(wall, usage.ru_utime + usage.ru_stime, int(kilobytes.read() or 0) / 1024, out.read())


def best(measurements: Iterable[Measurement]) -> Measurement:
    """Noise only ever adds, so take the least of each figure."""
    runs = list(measurements)
    return Measurement(
        min(run.wall for run in runs), min(run.cpu for run in runs), min(run.peak for run in runs), runs[0].output
    )


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown that is also aligned as plain text."""
    lines = [header, *rows]
    widths = [max(3, *(len(line[column]) for line in lines)) for column in range(len(header))]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return "".join(
        "| " + " | ".join([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:], strict=True)]) + " |\n"
        for line in lines
    )


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
