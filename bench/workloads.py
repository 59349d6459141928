"""The compilers that are compared, and the programs they are compared on."""

import bz2
import dataclasses
import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from outside import PROGRAMS, Program

from .measure import TCC_PY, WORK

HERE = Path(__file__).resolve().parent

BASELINE = "gcc-O2"
COMPILERS = {
    BASELINE: ["gcc", "-O2", "-w"],
    "tcc-py-O2": [TCC_PY, "cc", "-O2", "-w"],
    "gcc-O0": ["gcc", "-O0", "-w"],
    "tcc-py-O0": [TCC_PY, "cc", "-O0", "-w"],
    "tinycc": ["tcc", "-w"],
}


@dataclass(frozen=True)
class Run:
    name: str
    arguments: list[str]
    stdin: Path | None = None
    comparable: Callable[[bytes], object] = bytes  # the part of the output on which all builds must agree


@dataclass(frozen=True)
class Workload:
    program: Program
    runs: list[Run]  # none, if only its build is of interest


def _lua() -> Workload:
    return Workload(PROGRAMS["lua"](), [Run(path.stem, [str(path)]) for path in sorted(HERE.glob("lua/*.lua"))])


def _sqlite() -> Workload:
    def checksum(output: bytes) -> object:
        return re.findall(rb"Verification Hash: .*", output)[0]

    return Workload(
        PROGRAMS["speedtest1"](), [Run("speedtest1", ["--memdb", "--verify", "--size", "25"], None, checksum)]
    )


def _compressor(name: str, flags: list[str], compress: Callable[[bytes], bytes], copies: int) -> Workload:
    """Compresses SQLite's source, and expands some copies of it, which is quicker work."""
    text = Path(PROGRAMS["sqlite"]().sources[0])
    packed = WORK / f"{name}.input"
    if not packed.exists():
        packed.write_bytes(compress(text.read_bytes()) * copies)
    return Workload(PROGRAMS[name](), [Run("compress", flags, text), Run("expand", ["-d"], packed)])


def _sqlite_shell() -> Workload:
    program = PROGRAMS["sqlite"]()
    return Workload(
        dataclasses.replace(program, sources=program.sources[1:], flags=[*program.flags, "-c"], libraries=()), []
    )


def _kernel(path: Path) -> Callable[[], Workload]:
    return lambda: Workload(Program(path.parent, [str(path)], ["-fno-tree-vectorize"], ("-lm",)), [Run("", [])])


REAL_PROGRAMS: dict[str, Callable[[], Workload]] = {
    "lua": _lua,
    "sqlite": _sqlite,
    "zlib": lambda: _compressor("zlib", ["-6"], gzip.compress, 6),
    "bzip2": lambda: _compressor("bzip2", ["-9"], bz2.compress, 1),
}
LARGE_FILES: dict[str, Callable[[], Workload]] = {
    "shell.c": _sqlite_shell,
    "tcc.c": lambda: Workload(PROGRAMS["tinycc"](), []),
}
KERNELS = {path.stem: _kernel(path) for path in sorted(HERE.glob("kernels/*.c"))}
WORKLOADS = REAL_PROGRAMS | LARGE_FILES | KERNELS
