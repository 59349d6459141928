"""Whole programs, unmodified, built by their own build systems under `tcc-py with`.

recipes/PACKAGE.sh builds and checks the Debian source package of that name. It runs in a copy of the source, with

    $LEVEL    the optimization flag
    $INPUTS   the folder of our scripts for the programs to run
    $RESULT   a file for output that the program cannot judge by itself

and must succeed. If it writes to $RESULT, it is run again with the host's gcc and must write the same there.
"""

import os
import shutil
import subprocess
from pathlib import Path

from outside import source
from tcc_py import host

from .trial import LEVELS, PASSED, in_parallel

_HERE = Path(__file__).resolve().parent
_WORK = _HERE.parent / "build" / "conformance"
_AT_BOTH_LEVELS = ("bzip2", "sqlite3", "tcc", "zlib")
_SECONDS = 1800


def _follow_recipe(package: str, level: str, compiler: str, prefix: list[str]) -> tuple[bool, Path]:
    """Whether it succeeded, and the folder that is left with the build, `log` and `result`."""
    folder = _WORK / f"{package}-{compiler}{level}"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(source(package), folder / "source", symlinks=True)
    (folder / "result").touch()
    variables = {"LEVEL": level, "INPUTS": str(_HERE / "inputs"), "RESULT": str(folder / "result"), "LC_ALL": "C"}
    recipe = str(_HERE / "recipes" / f"{package}.sh")
    # `timeout` ends the whole process group.
    command = ["timeout", str(_SECONDS), *prefix, "bash", "-exo", "pipefail", recipe]
    with open(folder / "log", "wb") as log:
        done = subprocess.run(
            command,
            cwd=folder / "source",
            env=os.environ | variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            check=False,
        )
    return done.returncode == 0, folder


def _try(package: str) -> dict[str, str]:
    """The verdict at each level."""
    verdicts = {}
    results = {}
    for level in LEVELS if package in _AT_BOTH_LEVELS else LEVELS[-1:]:
        succeeded, folder = _follow_recipe(package, level, "tcc-py", host.own_command("with"))
        verdicts[level] = PASSED if succeeded else f"failed, see {folder / 'log'}"
        if succeeded and (folder / "result").stat().st_size:
            results[level] = folder / "result"
    if results:
        succeeded, folder = _follow_recipe(package, "-O0", "gcc", [])
        for level, result in results.items():
            if not succeeded:
                verdicts[level] = f"gcc's build failed, see {folder / 'log'}"
            elif result.read_bytes() != (folder / "result").read_bytes():
                verdicts[level] = f"{result} differs from {folder / 'result'}"
    return verdicts


def check(jobs: int, only: list[str]) -> bool:
    packages = [path.stem for path in sorted(_HERE.glob("recipes/*.sh")) if not only or path.stem in only]
    passed = 0
    for package, verdicts in zip(packages, in_parallel(_try, packages, jobs), strict=True):
        for level, verdict in verdicts.items():
            print(f"{package}: {level}: {verdict}", flush=True)
        passed += set(verdicts.values()) == {PASSED}
    print(f"programs: {passed} of {len(packages)} passed")
    return 0 < passed == len(packages)
