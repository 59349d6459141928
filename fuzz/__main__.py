"""Feed tcc-py mutations of its own test inputs, and keep those that give a traceback or a hang in build/fuzz/."""

import argparse
import resource
import sys
import time
from collections import Counter

from . import Failure, attempt, quiet_folder
from .targets import ROOT, TARGETS

KEPT = ROOT / "build" / "fuzz"
_MEMORY = 4 << 30


def main() -> int:
    parser = argparse.ArgumentParser("python -m fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)} (default: all)")
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time, shared evenly (default: 60)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--case", type=int, metavar="N", help="try only this case of each target")
    arguments = parser.parse_args()
    if not set(arguments.targets) <= set(TARGETS):
        parser.error(f"the targets are {', '.join(TARGETS)}")
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))

    out, places, tried = sys.stdout, set[str](), Counter[str]()
    spent = dict.fromkeys(arguments.targets or TARGETS, 0.0)
    with quiet_folder():
        while sum(spent.values()) < arguments.seconds if arguments.case is None else len(tried) < len(spent):
            target, start = min(spent, key=spent.__getitem__), time.process_time()
            number = tried[target] if arguments.case is None else arguments.case
            failure = attempt(target, arguments.seed, number)
            spent[target] += time.process_time() - start
            tried[target] += 1
            if failure and failure.place not in places:
                places.add(failure.place)
                print(_keep(failure, target, arguments.seed, number), file=out, flush=True)
    print(", ".join(f"{target} {count:,}" for target, count in tried.items()), f"cases; {len(places)} failures")
    return 1 if places else 0


def _keep(failure: Failure, target: str, seed: int, number: int) -> str:
    folder, case = KEPT / f"{target}-{seed}-{number}", failure.case
    folder.mkdir(parents=True, exist_ok=True)
    (folder / case.name).write_bytes(case.data)
    (folder / "traceback").write_text(failure.traceback, errors="replace")
    again = f"python -m fuzz {target} --seed {seed} --case {number}"
    return f"{failure.place}\n    in {folder}: {case.description}\n    to try it again: {again}"


sys.exit(main())
