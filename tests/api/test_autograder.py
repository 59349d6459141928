"""The example autograder fails each kind of bad submission, and says why. docs/grading.md runs it on a good one."""

import os
import subprocess
import sys

import pytest
from harness import ROOT, TIMEOUT

AUTOGRADER = ROOT / "examples" / "autograder"


@pytest.mark.parametrize(
    ("right", "wrong", "explanation"),
    [
        ("i < count", "i <= count", "past the end of argument 1"),
        ("at--", "", "stopped at the limit of 1,000,000 instructions"),
        ("if (count == 0)", 'while (printf("%999d", count));', "stopped at the limit of 10,000 bytes of output"),
        ("at = i;", "at = i", "expected ';'"),
    ],
    ids=["overflow", "loop", "flood", "syntax"],
)
def test_a_bad_submission(right, wrong, explanation, libc, folder):
    answer = (AUTOGRADER / "stats.c").read_text()
    (folder / "stats.c").write_text(answer.replace(right, wrong))
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", AUTOGRADER]
    environment = os.environ | {"SUBMISSION": "stats.c"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=TIMEOUT)
    assert done.returncode == 1 and explanation in done.stdout
    assert "driver.py" not in done.stdout and "resident.py" not in done.stdout
