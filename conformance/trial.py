"""Builds one small program and runs it."""

import gc
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from multiprocessing import Pool
from pathlib import Path
from typing import NamedTuple

from tcc_py.diagnostics import BuildError

from tcc_py.driver import Build
from tcc_py.gcc_flags import CommandLine
from tcc_py.libc_archive import libc_archive

LEVELS = ("-O0", "-O2")
PASSED, REFUSED, WRONG, CRASHED = "passed", "refused", "ran wrongly", "crashed the compiler"

_BUILD_SECONDS = 120


class Trial(NamedTuple):
    verdict: str
    detail: str  # the program's output if it passed, else the cause


def with_tcc_py(arguments: list[str], seconds: float, verify: bool = True) -> Trial:
    """In this process. `verify` checks the IR after every pass, which takes longer than the passes."""

    def give_up(*_: object) -> None:
        raise TimeoutError("the build did not end")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(_BUILD_SECONDS)
    try:
        request = CommandLine(["-w", *arguments]).request
        request.options.verify = verify
        image = Build(request).executable()
    except BuildError as error:
        return Trial(REFUSED, next(each.message for each in error.diagnostics if each.severity == "error"))
    except Exception as error:
        return Trial(CRASHED, " ".join([repr(error), *getattr(error, "__notes__", ())[:1]]))
    finally:
        signal.alarm(0)
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        program.write_bytes(image)
        program.chmod(0o755)
        return _run(program, seconds)


def with_gcc(arguments: list[str], seconds: float) -> Trial:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        built = subprocess.run(["gcc", "-w", *arguments, "-o", program, "-lm"], capture_output=True, check=False)
        return Trial(REFUSED, "") if built.returncode else _run(program, seconds)


def _run(program: Path, seconds: float) -> Trial:
    try:
        # The limit also ends a program that outlives an interrupted check.
        done = subprocess.run(
            ["prlimit", f"--cpu={int(seconds) + 1}", program],
            cwd=program.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return Trial(WRONG, "did not end")
    return (
        Trial(WRONG, f"status {done.returncode}") if done.returncode else Trial(PASSED, done.stdout.decode("latin-1"))
    )


def in_parallel[Case, Result](work: Callable[[Case], Result], cases: Iterable[Case], jobs: int) -> Iterator[Result]:
    """The results, in order."""
    libc_archive()
    gc.freeze()
    with Pool(jobs) as pool:
        yield from pool.imap(work, cases)
