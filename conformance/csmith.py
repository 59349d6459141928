"""Csmith's random programs, which are free of undefined behaviour and print a checksum of their state."""

import subprocess
import tempfile
from pathlib import Path

from outside.debian import cached, unpack_package

from .trial import LEVELS, PASSED, in_parallel, with_gcc, with_tcc_py

_ORACLE_SECONDS = 0.5  # some of the programs never end
_SECONDS = 20


def _install(folder: Path) -> None:
    for package in ("csmith", "libcsmith0", "libcsmith-dev"):
        unpack_package(package, folder)


def _try(seed: int) -> list[str] | None:
    """What went wrong, or None if the program has no checksum to compare."""
    root = cached("csmith", _install)
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "random.c")
        libraries = {"LD_LIBRARY_PATH": f"{root}/usr/lib:{root}/usr/lib/x86_64-linux-gnu"}
        command = [str(root / "usr/bin/csmith"), "--seed", str(seed), "--output", str(source)]
        subprocess.run(command, cwd=folder, env=libraries, check=True)
        arguments = [f"-I{root}/usr/include/csmith", str(source)]
        expected = with_gcc(arguments, _ORACLE_SECONDS)
        if expected.verdict != PASSED:
            return None
        trials = {level: with_tcc_py([level, *arguments], _SECONDS, verify=False) for level in LEVELS}
    return [f"seed {seed}: {level}: {' '.join(trial).strip()}" for level, trial in trials.items() if trial != expected]


def check(jobs: int, programs: int, first_seed: int) -> bool:
    cached("csmith", _install)
    compared = failed = 0
    for failures in in_parallel(_try, range(first_seed, first_seed + 2 * programs), jobs):
        if failures is not None:
            compared += 1
            failed += bool(failures)
            for failure in failures:
                print(failure, flush=True)
            if compared % 100 == 0:
                print(f"csmith: {compared} compared", flush=True)
        if compared == programs:
            break
    print(f"csmith: {compared - failed} of {compared} print gcc's checksum at both levels")
    return not failed
