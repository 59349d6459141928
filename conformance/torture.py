"""GCC's execution tests. Each program checks itself, and aborts if it was compiled wrongly."""

import re
from collections import Counter
from pathlib import Path

from outside import torture_tests

from .trial import LEVELS, PASSED, REFUSED, Trial, in_parallel, with_gcc, with_tcc_py

_REQUIRED = 1490
_SECONDS = 20
# Of the flags that a test asks for, those that change what its C means.
_MEANINGFUL = re.compile(r"-fwrapv|-fno-strict-(?:overflow|aliasing)|-fgnu89-inline|-std=\w+|-fno-builtin|-fcommon")
_ASKS = re.compile(r"dg-(?:additional-)?options .*")


def _try(path: Path) -> tuple[str, Trial, bool]:
    """The worst result of the two levels, and whether gcc passes wherever we do not."""
    flags = _MEANINGFUL.findall(" ".join(_ASKS.findall(path.read_text("latin-1"))))
    failures = []
    for level in LEVELS:
        arguments = [level, *flags, str(path)]
        trial = with_tcc_py(arguments, _SECONDS)
        if trial.verdict != PASSED:
            gcc_passes = with_gcc(arguments, _SECONDS).verdict == PASSED
            failures.append((path.name, Trial(trial.verdict, f"{level}: {trial.detail}"), gcc_passes))
    passed = (path.name, Trial(PASSED, ""), True)
    return max(failures, key=lambda failure: (failure[2], failure[1].verdict != REFUSED), default=passed)


def check(jobs: int, only: list[str]) -> bool:
    paths = [path for path in sorted(torture_tests().glob("*.c")) if not only or path.stem in only]
    tally: Counter[str] = Counter()
    for name, trial, gcc_passes in in_parallel(_try, paths, jobs):
        verdict = trial.verdict if gcc_passes else "failed with gcc too"
        tally[verdict] += 1
        if verdict != PASSED:
            print(f"{name}: {verdict}: {trial.detail}", flush=True)
    print(f"torture: of {len(paths)},", ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common()))
    return tally.keys() <= {PASSED, REFUSED, "failed with gcc too"} and (bool(only) or tally[PASSED] >= _REQUIRED)
