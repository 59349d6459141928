"""Fixtures for the whole suite. harness.py has the functions that build and run programs."""

import os
import signal

import pytest
from harness import tcc_py

from tcc_py import cli
from tcc_py.interpreter import tuned_for_building

# Hundreds of tests start tcc-py afresh, and without cached bytecode each would spend most of its time compiling Python.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

# A shell's background job ignores these, and would pass that on to the programs that tests interrupt. A handler is not
# passed on.
for number in (signal.SIGINT, signal.SIGQUIT):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def libc():
    """The path of libc.a. In a checkout, asking for it builds it, on all cores and only if it is out of date."""
    done = tcc_py("cc", "-print-file-name=libc.a", timeout=None)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty current folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(folder, capfd):
    """`command("cc", "-c", "a.c")` runs tcc-py in this process, in `folder`, and gives (status, stdout, stderr)."""

    def run(*arguments):
        with tuned_for_building():
            status = cli.execute([str(argument) for argument in arguments])
        return status, *capfd.readouterr()

    return run
