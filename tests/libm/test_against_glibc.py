"""The programs in this folder print results for seeded random input; ours must agree with gcc's build on glibc.

TCC_PY_ROUNDS=20 makes the runs twenty times as long, and `pytest -s` shows each math function's worst error.
"""

import os
import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import build, run_native

HERE = Path(__file__).parent
SCALE = int(os.environ.get("TCC_PY_ROUNDS", "1"))
LEAST_EXPONENT = {24: -149, 53: -1074, 64: -16445}
NO_SIZE = ("0x0p+0", "inf")
HEX_FLOAT = re.compile(r"(-?)0x(\w)\.?(\w*)p(.*)")

pytestmark = pytest.mark.skipif(
    not shutil.which("gcc") or platform.machine() != "x86_64" or platform.libc_ver()[0] != "glibc",
    reason="compares with gcc and glibc on x86-64",
)


def both_outputs(name, rounds, tmp_path):
    """Pairs of lines, ours first."""
    source, arguments, folder = HERE / f"{name}.c", [str(rounds * SCALE)], tmp_path / "files"
    (folder / "d" / "e").mkdir(parents=True)
    for file in ("top.c", ".hidden", "d/a.c", "d/b.h"):
        (folder / file).touch()
    subprocess.run(["gcc", "-w", "-fno-builtin", source, "-lm", "-o", tmp_path / "theirs"], check=True)
    theirs = subprocess.run([tmp_path / "theirs", *arguments], cwd=folder, capture_output=True, check=True)
    ours = run_native(build("-w", "-fno-builtin", source), folder, arguments)
    assert ours.status == 0
    return zip(ours.stdout.decode().split("\n")[:-1], theirs.stdout.decode().split("\n")[:-1], strict=True)


@pytest.mark.parametrize("name", ["conversions", "calendar", "patterns"])
def test_same_output(name, tmp_path, libc):
    differences = [pair for pair in both_outputs(name, 3000, tmp_path) if pair[0] != pair[1]]
    assert differences[:10] == []


def parse(text):
    """A finite hexadecimal float as (integer, exponent), or None."""
    if match := HEX_FLOAT.fullmatch(text):
        sign, whole, fraction, exponent = match.groups()
        return int(sign + whole + fraction, 16), int(exponent) - 4 * len(fraction)
    return None


def error_in_ulps(result, reference, precision):
    (a, a_exponent), (b, b_exponent) = result, reference
    unit = max(b.bit_length() + b_exponent - precision if b else -20000, LEAST_EXPONENT[precision])
    low = min(a_exponent, b_exponent, unit)
    return min(abs((a << a_exponent - low) - (b << b_exponent - low)), 1 << unit - low + 60) / (1 << unit - low)


def judge(ours, theirs):
    """The error of one line in ulps: infinite if a special value or errno differs."""
    name, precision, x, y, _, result, errno, _ = ours.split()
    *their_input, _, their_result, their_errno, reference = theirs.split()
    assert their_input == [name, precision, x, y]
    if name.startswith("complex_") and ("nan" in x + y or "inf" in x + y) and their_result.lstrip("-") in NO_SIZE:
        result, their_result = result.lstrip("-"), their_result.lstrip("-")  # C17 G.6 leaves many such signs open
    if result.endswith("nan") and their_result.endswith("nan"):
        return 0 if errno == their_errno else float("inf")
    values = parse(result), parse(their_result)
    if None in values or name.startswith("exact_") or values[0][0] == values[1][0] == 0:
        return 0 if (result, errno) == (their_result, their_errno) else float("inf")
    return error_in_ulps(values[0], parse(reference), int(precision))


def test_math_functions(tmp_path, libc):
    worst = {}
    for ours, theirs in both_outputs("functions", 150, tmp_path):
        key = tuple(ours.split(" ", 2)[:2])
        worst[key] = max(worst.get(key, (0,)), (judge(ours, theirs), ours, theirs))
    for (name, precision), (error, *_) in worst.items():
        print(f"{name:18} {precision} bits: {error:.3f} ulp")
    # For long double the reference is no more precise than the result, so the distance includes glibc's own error.
    limits = {"24": 0.51, "53": 0.6, "64": 32}
    assert [case for (_, precision), case in worst.items() if case[0] > limits[precision]] == []
