"""A mutation fuzzer for everything that tcc-py parses. Any input may be refused; none may crash it or hang it.

A case is made from its target, seed and number alone, so the same checkout always makes the same cases.
"""

import gc
import os
import signal
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from random import Random
from typing import NamedTuple

from tcc_py.interpreter import tuned_for_building

from .targets import TARGETS, Case

HANG_SECONDS = 20  # of CPU time


class Failure(NamedTuple):
    place: str  # the exception and where it arose, which tells one bug from another
    case: Case
    traceback: str


class _Hang(BaseException):
    pass


def attempt(target: str, seed: int, number: int) -> Failure | None:
    """Make and try one case. Call this inside `quiet_folder`."""
    case = TARGETS[target](Random(f"{target} {seed} {number}"))
    Path(case.name).write_bytes(case.data)
    try:
        with _cpu_limit(), tuned_for_building():
            case.run()
    except (Exception, _Hang) as error:
        frame = traceback.extract_tb(error.__traceback__)[-1 - isinstance(error, _Hang)]
        place = f"{type(error).__name__} at {os.path.basename(frame.filename)}:{frame.lineno}"
        return Failure(place, case, "".join(traceback.format_exception(error, limit=-12)))
    finally:
        gc.collect(0)  # a closed emulator holds address space until then, which counts toward the cap on memory
    return None


@contextmanager
def quiet_folder() -> Iterator[None]:
    """An empty current folder, and nowhere for the commands' messages to go."""
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        open(os.devnull, "w", errors="surrogateescape") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        yield


@contextmanager
def _cpu_limit() -> Iterator[None]:
    def give_up(*_: object) -> None:
        raise _Hang

    handler = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
