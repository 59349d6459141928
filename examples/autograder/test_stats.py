"""Grade one submission: `SUBMISSION=path/to/stats.c pytest examples/autograder`."""

import os
from pathlib import Path

import pytest

import tcc_py

SUBMISSION = os.environ.get("SUBMISSION", Path(__file__).with_name("stats.c"))
# Unlike a time-out, these stop an endless loop at once, and at the same place on every machine.
LIMITS = {"max_instructions": 1_000_000, "max_output": 10_000, "max_memory": 64 << 20}


@pytest.fixture(scope="module")
def stats(tmp_path_factory):
    return tcc_py.load(SUBMISSION, flags="--check", cwd=tmp_path_factory.mktemp("run"), **LIMITS)


@pytest.mark.parametrize("numbers", [[], [1], [3, 1, 2], [5, -5, 5, 0]])
def test_sort(stats, numbers):
    array = list(numbers)
    stats.sort(array, len(array))
    assert array == sorted(numbers)


def test_median(stats):
    assert stats.median([4, 1, 3, 2], 4) == 2.5


def test_whole_program(tmp_path):
    program = tcc_py.build(SUBMISSION, flags="-Wall -Werror --check")
    result = program.emulate(input="9 2 7", cwd=tmp_path, **LIMITS)
    assert (result.status, result.stdout) == (0, "7\n"), result.explanation
