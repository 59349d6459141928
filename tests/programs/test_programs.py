"""Builds each program in the folders beside this file at -O0 and -O2, and runs it natively and emulated.

A test is TOPIC/NAME.c, .s or .S. NAME.out holds what it must print (nothing, if there is no such file), and NAME.in
what it reads. It runs in an empty folder. Comments at the start of a line, with // or #, say the rest:

    // status: 3                 its exit status, or 128 + N for signal N
    // flags: -std=c23 -fwrapv   more for the compiler
    // with: support/other.c     more files to build with it; files in subfolders are not tests
    // arguments: one "and two"
    // native-only               or emulated-only
"""

import re
import shlex
from pathlib import Path

import pytest
from harness import NATIVE, build, run_emulated, run_native

HERE = Path(__file__).parent
DIRECTIVE = re.compile(r"^(?://|#) *(?:(status|flags|with|arguments):(.*)|((?:native|emulated)-only)\b)", re.MULTILINE)

CASES = [
    pytest.param(path, level, id=f"{path.relative_to(HERE)}{level}")
    for path in sorted(HERE.glob("*/*.[csS]"))
    for level in (("-O0", "-O2") if path.suffix == ".c" else ("-O0",))
]


def read_directives(path):
    directives = {}
    for name, words, switch in DIRECTIVE.findall(path.read_text(errors="replace")):
        directives.setdefault(name or switch, []).extend(shlex.split(words))
    return directives


def beside(path, suffix):
    other = path.with_suffix(suffix)
    return other.read_bytes() if other.exists() else b""


@pytest.mark.parametrize(("path", "level"), CASES)
def test_program(path, level, tmp_path, libc):
    directives = read_directives(path)
    runners = [run_native] if NATIVE and "emulated-only" not in directives else []
    if "native-only" not in directives:
        runners.append(run_emulated)
    if not runners:
        pytest.skip("this host cannot run x86-64 Linux programs")

    others = [path.parent / name for name in directives.get("with", [])]
    image = build(level, path, *others, *directives.get("flags", []))

    for run in runners:
        folder = tmp_path / run.__name__
        folder.mkdir()
        status, stdout, stderr = run(image, folder, directives.get("arguments", []), beside(path, ".in"))
        context = f"{run.__name__}: status {status}\n{stderr.decode(errors='replace')}"
        assert stdout.decode("latin-1") == beside(path, ".out").decode("latin-1"), context
        assert status == int(directives.get("status", [0])[0]), context
