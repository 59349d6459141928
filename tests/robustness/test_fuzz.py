"""A few of the fuzzer's cases for each parser. `python -m fuzz` tries many more."""

import sys

import pytest
from harness import ROOT

sys.path.append(str(ROOT))

import fuzz


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_no_traceback_or_hang(target):
    with fuzz.quiet_folder():
        failures = [failure for number in range(15) if (failure := fuzz.attempt(target, 1, number))]
    assert not failures, failures[0].traceback
