"""`python -m conformance [PART ...]`"""

import argparse
import sys
from collections.abc import Callable

from tcc_py.workers import core_count

from . import csmith, mixed_tools, programs, torture

PARTS: dict[str, Callable[[argparse.Namespace], bool]] = {
    "torture": lambda arguments: torture.check(arguments.jobs, arguments.only),
    "csmith": lambda arguments: csmith.check(arguments.jobs, arguments.count, arguments.seed),
    "programs": lambda arguments: programs.check(arguments.jobs, arguments.only),
    "mixed-tools": lambda arguments: mixed_tools.check(arguments.only),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance", description="Check tcc-py on outside code.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("-j", "--jobs", type=int, default=core_count())
    parser.add_argument("--only", type=lambda text: text.split(","), default=[], help="names of tests or programs")
    parser.add_argument("--count", type=int, default=1000, help="how many Csmith programs")
    parser.add_argument("--seed", type=int, default=1, help="of the first Csmith program")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    verdicts = [PARTS[part](arguments) for part in arguments.parts or PARTS]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
