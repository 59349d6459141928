"""Measure tcc-py beside gcc and TinyCC, in one run, and check that their programs' outputs agree."""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable, Collection
from pathlib import Path

from .api import api_table
from .assembler import assembler_table
from .chart import chart
from .checking import checking_table
from .debugger import debugger_table
from .emulation import emulation_tables
from .growth import DIMENSIONS, growth_table
from .measure import ROOT, TCC_PY, WORK, Failure, measure, say
from .programs import Comparison
from .startup import startup_table
from .workloads import BASELINE, COMPILERS, KERNELS, REAL_PROGRAMS, WORKLOADS

PARTS = ("build", "startup", "growth", "assembler", "emulation", "checking", "debugger", "api", "run")
GROUPS = {"real": REAL_PROGRAMS, "kernels": KERNELS}
PAGE = ROOT / "docs" / "performance.md"


def main() -> int:
    arguments = _parse_arguments()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed tcc-py is byte-compiled
    WORK.mkdir(parents=True, exist_ok=True)
    measure([TCC_PY, "cc", "-print-file-name=libc.a"])  # in a checkout this builds it, which must not be timed

    def chosen(names: Collection[str]) -> list[str]:
        return [name for name in names if not arguments.only or name in arguments.only]

    parts = arguments.parts or PARTS
    compilers = [name for name in COMPILERS if name == BASELINE or name in arguments.compilers]
    comparison = Comparison(chosen(WORKLOADS) if {"build", "run"} & set(parts) else [], compilers, arguments.repeat)
    makers: dict[str, Callable[[], str]] = {
        "build": comparison.build_table,
        "run": comparison.run_table,
        "startup": lambda: startup_table(arguments.repeat),
        "growth": lambda: growth_table(chosen(DIMENSIONS), arguments.repeat),
        "assembler": lambda: assembler_table(arguments.repeat),
        "emulation": lambda: emulation_tables(chosen(REAL_PROGRAMS), arguments.repeat),
        "debugger": debugger_table,
        "api": lambda: api_table(arguments.repeat),
        "checking": lambda: checking_table(chosen(REAL_PROGRAMS), arguments.repeat),
    }
    tables = {}
    for part in sorted(set(parts), key=PARTS.index):
        tables[part] = makers[part]()
        print(f"\n{tables[part]}", flush=True)
    if comparison.failures:
        raise Failure("\n".join(comparison.failures))
    if arguments.write:
        _write_page({"machine": _machine(), **tables})
        if {"build", "run"} <= set(parts):
            _write_chart(comparison)
    return 0


def _parse_arguments() -> argparse.Namespace:
    def names_among(known: Collection[str]) -> Callable[[str], list[str]]:
        def parse(text: str) -> list[str]:
            names = [*GROUPS.get(word, [word]) for word in text.split(",")]
            if unknown := set(names) - set(known):
                raise argparse.ArgumentTypeError(f"no {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
            return names

        return parse

    parser = argparse.ArgumentParser(
        "python -m bench",
        description=__doc__,
        epilog="Without 'build', 'run' reuses the peers' executables in build/bench/. TCC_PY names another tcc-py.",
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: all)")
    only = [*WORKLOADS, *DIMENSIONS]
    parser.add_argument("--only", type=names_among(only), metavar="A,B", help=f"of: {', '.join([*GROUPS, *only])}")
    parser.add_argument(
        "--compilers", type=names_among(COMPILERS), default=COMPILERS, metavar="A,B", help=f"of: {', '.join(COMPILERS)}"
    )
    parser.add_argument("--repeat", type=int, default=3, metavar="N", help="take the best of N runs (default: 3)")
    parser.add_argument("--write", action="store_true", help="put the results in docs/performance.md")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if arguments.write and (arguments.only or arguments.compilers is not COMPILERS):
        parser.error("--write needs every workload and compiler")
    return arguments


def _machine() -> str:
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    gcc = measure(["gcc", "-dumpfullversion"]).output.decode().strip()
    tinycc = measure(["tcc", "-v"]).output.decode().split()[2]
    cores = os.process_cpu_count()
    versions = f"Python {platform.python_version()}, gcc {gcc} and TinyCC {tinycc}"
    return f"Measured on {cores} cores of {processor}, with {versions}.\n"


def _write_page(sections: dict[str, str]) -> None:
    """Each section stands between the comments `<!-- NAME -->` and `<!-- end -->`."""
    page = PAGE.read_text()
    for name, text in sections.items():
        before, start, rest = page.partition(f"<!-- {name} -->\n")
        if not start:
            raise Failure(f"{PAGE} has no place for '{name}'")
        page = before + start + text + rest[rest.index("<!-- end -->") :]
    PAGE.write_text(page)


def _write_chart(comparison: Comparison) -> None:
    points = {
        compiler: (sum(comparison.builds[name, compiler].wall for name in REAL_PROGRAMS), ratio)
        for compiler, ratio in comparison.mean_ratios(REAL_PROGRAMS).items()
    }
    PAGE.with_suffix(".svg").write_text(chart(points))
    _write_page({"chart": "![Build time against run time, for each compiler](performance.svg)\n"})


try:
    sys.exit(main())
except Failure as failure:
    say(f"FAILED: {failure}")
    sys.exit(1)
