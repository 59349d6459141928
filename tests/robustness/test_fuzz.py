"""A few of the fuzzer's cases for each parser. `python -m fuzz` tries many more."""

import sys

import pytest
from harness import ROOT

import tcc_py

sys.path.append(str(ROOT))

import fuzz


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_no_traceback_or_hang(target):
    with fuzz.quiet_folder():
        failures = [failure for number in range(15) if (failure := fuzz.attempt(target, 1, number))]
    assert not failures, failures[0].traceback


@pytest.mark.parametrize(
    "source",
    ["__int128 _Complex f(double x) { return x; }", "int f(_Complex int a, __int128 b) { return a * b == 1; }"],
)
def test_found_by_the_fuzzer(source):
    with pytest.raises(tcc_py.BuildError, match="complex numbers made of __int128"):
        tcc_py.to_assembly(c=source)
