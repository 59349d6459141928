"""Builds programs in this process and runs them. Tests anywhere in the tree may import this."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

from tcc_py import host
from tcc_py.driver import Build
from tcc_py.gcc_flags import CommandLine

ROOT = Path(__file__).resolve().parent.parent
TIMEOUT = 300  # for hangs only: a slow host that is itself emulated must still pass

NATIVE = host.runs_our_programs()
needs_native = pytest.mark.skipif(not NATIVE, reason="this host cannot run x86-64 Linux programs")


class Outcome(NamedTuple):
    status: int  # as a shell gives it
    stdout: bytes
    stderr: bytes


def build(*arguments) -> bytes:
    """The executable that `tcc-py build ARGUMENTS` would write, with the IR verified after every pass."""
    request = CommandLine([str(argument) for argument in arguments], lines=True).request
    request.options.verify = True
    return Build(request).executable()


def run_native(image: bytes, folder: Path, arguments=(), stdin=b"") -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "program")
        program.write_bytes(image)
        program.chmod(0o755)
        argv = ["program", *arguments]
        with _Streams(stdin) as streams:
            done = subprocess.run(argv, executable=program, cwd=folder, timeout=TIMEOUT, **streams.files)
            return streams.outcome(done.returncode if done.returncode >= 0 else 128 - done.returncode)


def run_emulated(image: bytes, folder: Path, arguments=(), stdin=b"", **settings) -> Outcome:
    """With the same access as a native run, unless `settings` say otherwise."""
    from tcc_py.emu import Settings, emulate

    with _Streams(stdin) as streams:
        stdio = tuple(file.fileno() for file in streams.files.values())
        settings = {"confined": False, "cwd": str(folder), "stdio": stdio, "timeout": TIMEOUT, **settings}
        return streams.outcome(emulate(image, ["program", *arguments], Settings(**settings)).exit_status)


def tcc_py(*arguments, **keywords) -> subprocess.CompletedProcess:
    """Run the real command in a process of its own."""
    keywords = {"capture_output": True, "text": True, "timeout": TIMEOUT, **keywords}
    if "input" not in keywords:
        keywords.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(host.own_command(*map(os.fspath, arguments)), **keywords)


class _Streams:
    """Standard streams that are plain files, so that both kinds of run see the same."""

    def __init__(self, stdin: bytes):
        self.files = {name: tempfile.TemporaryFile() for name in ("stdin", "stdout", "stderr")}  # noqa: SIM115
        self.files["stdin"].write(stdin)
        self.files["stdin"].seek(0)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for file in self.files.values():
            file.close()

    def outcome(self, status: int) -> Outcome:
        for file in self.files.values():
            file.seek(0)
        return Outcome(status, self.files["stdout"].read(), self.files["stderr"].read())
