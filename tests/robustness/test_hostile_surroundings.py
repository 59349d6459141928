"""A closed pipe, a full disk or a home that cannot be written gives no traceback, and loses nothing."""

import os
import resource
import subprocess

import pytest
from harness import tcc_py

HELLO = '#include <stdio.h>\nint main(void) { return puts("hello") < 0; }\n'
PRINTERS = ["--help", "build -E a.c", "build --emit ir a.c", "objdump -d a", "emu a --trace --trace-file -"]


@pytest.fixture
def built(libc, command, folder):
    (folder / "a.c").write_text(HELLO)
    assert command("build", "a.c")[0] == 0
    return folder


def with_output_to(descriptor, line):
    return tcc_py(*line.split(), capture_output=False, stdout=descriptor, stderr=subprocess.PIPE)


@pytest.mark.parametrize("line", PRINTERS)
def test_a_closed_pipe(built, line):
    reader, writer = os.pipe()
    os.close(reader)
    done = with_output_to(writer, line)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this host has no /dev/full")
@pytest.mark.parametrize("line", PRINTERS)
def test_standard_output_on_a_full_disk(built, line):
    with open("/dev/full", "wb") as full:
        done = with_output_to(full, line)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "No space left" in done.stderr


@pytest.mark.parametrize("line", ["build a.c", "cc -c a.c -o a", "cc -S a.c -o a"])
def test_an_output_that_does_not_fit_leaves_the_old_one(built, line):
    old = (built / "a").read_bytes()
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = tcc_py(
        *line.split(), env=environment, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99))
    )
    assert done.returncode == 1 and "cannot write 'a'" in done.stderr
    assert (built / "a").read_bytes() == old and sorted(os.listdir(built)) == ["a", "a.c"]


@pytest.mark.parametrize("stream", [0, 1, 2])
def test_a_standard_stream_that_is_not_open(built, stream):
    (built / "a").unlink()
    assert tcc_py("build", "a.c", preexec_fn=lambda: os.close(stream)).returncode == 0
    assert tcc_py("emu", "a").stdout == "hello\n"


@pytest.mark.parametrize("line", ["run a.c", "emu a.c", "with cc a.c"])
def test_a_home_that_cannot_be_written(built, line):
    nowhere = str(built / "a.c")  # unlike permissions, a file in place of a folder stops root too
    done = tcc_py(*line.split(), env=os.environ | {"HOME": nowhere, "XDG_CACHE_HOME": nowhere})
    assert (done.returncode, done.stderr) == (0, "")
