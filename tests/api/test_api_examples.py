"""The manual's examples and the example autograder really work."""

import doctest
import os
import subprocess
import sys

import pytest
from harness import ROOT


@pytest.mark.parametrize("page", ["docs/api.md", "README.md"])
def test_examples_in(page, libc, folder):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert tried and not failed


def grade(folder, source):
    (folder / "stats.c").write_text(source)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", ROOT / "examples" / "autograder"]
    return subprocess.run(command, env=os.environ | {"SUBMISSION": "stats.c"}, capture_output=True, text=True)


def test_autograder(libc, folder):
    answer = (ROOT / "examples" / "autograder" / "stats.c").read_text()
    assert "6 passed" in grade(folder, answer).stdout
    wrong = grade(folder, answer.replace("i < count", "i <= count"))
    assert wrong.returncode == 1 and "past the end of argument 1" in wrong.stdout
