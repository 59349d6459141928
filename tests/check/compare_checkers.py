"""Runs the planted mistakes under --check, gcc's sanitizers and Valgrind, and prints the table in docs/checking.md.

    python tests/check/compare_checkers.py

A tool finds a mistake if it reports anything at all, on whatever line. What each misses goes to standard error.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from planted import CASES, INPUT

from tcc_py.host import own_command

GCC = ["gcc", "-g", "-O0", "-w", "-o", "case"]
VALGRIND = ["valgrind", "-q", "--leak-check=full", "--errors-for-leak-kinds=definite,indirect"]
# How each builds (the file comes last), how it runs, and what a report looks like.
TOOLS = {
    "`--check`": (None, own_command("run", "--check", "-w"), rb": error: "),
    "gcc's sanitizers": (
        [*GCC, "-fsanitize=address,undefined"],
        ["env", "ASAN_OPTIONS=detect_stack_use_after_return=1", "./case"],
        rb"ERROR: \w+Sanitizer|runtime error",
    ),
    "Valgrind": (GCC, [*VALGRIND, "./case"], rb"(?m)^==\d+== "),
}
ROWS = {
    "out of bounds on the heap": "heap-buffer-overflow",
    "out of bounds on the stack or in a global": "stack-buffer-overflow global-buffer-overflow index-out-of-bounds",
    "use after free": "use-after-free",
    "use after return or scope": "use-after-return use-after-scope",
    "double or invalid free": "double-free invalid-free",
    "leak": "memory-leak",
    "uninitialized value": "uninitialized-value",
    "null or wild pointer": "null-dereference invalid-address read-only-write",
    "arithmetic": "signed-overflow bad-shift division-by-zero",
    "stack overflow, overlapping copy": "stack-overflow overlapping-copy",
}
GROUP_ROWS = {"assembly": "calling convention, in assembly", "missed": "chosen because `--check` misses them"}


def finds(tool, case, folder):
    build, run, report = TOOLS[tool]
    Path(folder, case.file).write_text(case.wrong)
    if build:
        subprocess.run([*build, case.file], cwd=folder, check=True)
    command = run if build else [*run, case.file]
    return bool(re.search(report, subprocess.run(command, cwd=folder, input=INPUT, capture_output=True).stderr))


def main():
    counts = {row: Counter() for row in (*ROWS, *GROUP_ROWS.values(), "all")}
    with tempfile.TemporaryDirectory() as folder:
        for case in CASES:
            row = GROUP_ROWS.get(case.group) or next(row for row, kinds in ROWS.items() if case.kind in kinds.split())
            finders = [tool for tool in TOOLS if finds(tool, case, folder)]
            for each in row, "all":
                counts[each].update(["planted", *finders])
            if len(finders) < len(TOOLS):
                print(f"{case.name}: missed by {', '.join(t for t in TOOLS if t not in finders)}", file=sys.stderr)
    columns = ["planted", *TOOLS]
    print(f"| mistake | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for row, count in counts.items():
        print(f"| {row} | {' | '.join(str(count[column]) for column in columns)} |")


if __name__ == "__main__":
    main()
