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
    ("source", "message"),
    [
        ("__int128 _Complex f(double x) { return x; }", "complex numbers made of __int128"),
        ("int f(_Complex int a, __int128 b) { return a * b == 1; }", "complex numbers made of __int128"),
        ('char f(void) { char c; asm("" : "=x"(c)); return c; }', "does not suit the register %xmm"),
        ('char f(void) { char c; asm("" : "=t"(c)); return c; }', "does not suit the x87"),
        ('void f(long double x) { asm("" : : "a"(x)); }', "does not suit the register %rax"),
    ],
)
def test_found_by_the_fuzzer(source, message):
    with pytest.raises(tcc_py.BuildError, match=message):
        tcc_py.to_assembly(c=source)
