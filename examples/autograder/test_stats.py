"""Grade one submission: `SUBMISSION=path/to/stats.c pytest examples/autograder`."""

import os
from pathlib import Path

import pytest

import tcc_py

SUBMISSION = os.environ.get("SUBMISSION", Path(__file__).with_name("stats.c"))


@pytest.fixture(scope="module")
def stats():
    return tcc_py.load(SUBMISSION, flags="--check", max_instructions=1_000_000, read_only=True)


@pytest.mark.parametrize("numbers", [[], [1], [3, 1, 2], [5, -5, 5, 0]])
def test_sort(stats, numbers):
    array = list(numbers)
    stats.sort(array, len(array))
    assert array == sorted(numbers)


def test_median(stats):
    assert stats.median([4, 1, 3, 2], 4) == 2.5


def test_whole_program(tmp_path):
    program = tcc_py.build(SUBMISSION, flags="-Wall -Werror --check")
    result = program.emulate(input="9 2 7", cwd=tmp_path, timeout=60, max_memory=64 << 20)
    assert (result.status, result.stdout) == (0, "7\n"), result.explanation
