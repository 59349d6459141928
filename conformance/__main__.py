"""`python -m conformance [PART ...]`"""

from __future__ import annotations

import argparse
import sys

from tcc_py.workers import core_count

from . import csmith, mixed_tools, programs, torture


def main() -> int:
    parts = {
        "torture": lambda: torture.check(arguments.jobs, arguments.only),
        "csmith": lambda: csmith.check(arguments.jobs, arguments.count, arguments.seed),
        "programs": lambda: programs.check(arguments.jobs, arguments.only),
        "mixed-tools": lambda: mixed_tools.check(arguments.only),
    }
    parser = argparse.ArgumentParser(prog="python -m conformance", description="Check tcc-py on outside code.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; all by default")
    parser.add_argument("-j", "--jobs", type=int, default=core_count())
    parser.add_argument("--only", type=lambda text: text.split(","), default=[], help="names of tests or programs")
    parser.add_argument("--count", type=int, default=1000, help="how many Csmith programs")
    parser.add_argument("--seed", type=int, default=1, help="of the first Csmith program")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    return 0 if all([parts[part]() for part in arguments.parts or parts]) else 1  # noqa: C419 (run every part)


if __name__ == "__main__":
    sys.exit(main())
