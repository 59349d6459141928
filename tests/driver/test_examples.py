"""The examples print what they should, through the real commands."""

from pathlib import Path

import pytest
from harness import ROOT, tcc_py

EXPECTED = Path(__file__).with_name("examples")


@pytest.mark.parametrize("source", sorted(ROOT.glob("examples/*.[cs]")), ids=lambda path: path.name)
@pytest.mark.parametrize("how", [("run", "-O2"), ("emu", "-O0"), ("run", "--check")], ids=" ".join)
def test_example(source, how, folder, libc):
    done = tcc_py(*how, "-Wall", "-Wextra", source)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == (EXPECTED / f"{source.stem}.out").read_text()
    assert list(folder.iterdir()) == []
