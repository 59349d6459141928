"""`tcc-py emu` in a process of its own: its flags, Ctrl-C, a terminal, and other toolchains' executables."""

import contextlib
import os
import shutil
import signal
import subprocess
import termios

import pytest
from emulating import HERE, built
from harness import NATIVE, TIMEOUT, tcc_py

from tcc_py.host import own_command

pytestmark = pytest.mark.usefixtures("libc")
needs_gcc = pytest.mark.skipif(
    not (NATIVE and shutil.which("gcc")), reason="needs gcc for x86-64, to make its binaries"
)

IMPORTER = r"""
#include <ctype.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <unistd.h>
extern char **environ;
__thread int own = 7;
int (*say)(const char *) = puts;
__attribute__((constructor)) static void first(void) { say("first"); }
__attribute__((destructor)) static void last(void) { say("last"); }
int main(int argc, char **argv) {
    int number = 0;
    if (getopt(argc, argv, "n:") != 'n')
        return puts(gnu_get_libc_release());
    sscanf(optarg, "%d", &number);
    fprintf(stdout, "%d %d %d %d\n", number + own, !!isdigit(*optarg), say == puts, environ == argv + argc + 1);
    return optind;
}
"""


@pytest.fixture
def probe(folder):
    (folder / "probe").write_bytes(built("probe.c"))
    return "probe"


def test_flags(probe, monkeypatch):
    monkeypatch.setenv("PASSED", "on")
    flags = ["--env", "PASSED", "--env", "SET=a=b", "--max-memory", "8M", "--read-only", "--max-instructions", "1M"]
    done = tcc_py("emu", probe, *flags, "--", *["env", "PASSED", "env", "SET", "allocate", "8", "write", "x", "spin"])
    assert done.stdout.splitlines() == ["on", "ok", "a=b", "ok", "Cannot allocate memory", "EROFS"]
    assert (done.returncode, "stopped at the limit of 1,000,000 instructions" in done.stderr) == (124, True)


@pytest.mark.parametrize("flags", ["--max-memory lots", "--timeout=-1", "--timeout nan", "--dir missing"])
def test_wrong_flags(probe, command, flags):
    status, output, errors = command("emu", probe, *flags.split())
    assert (status, output, "error" in errors) == (2, "", True)


@contextlib.contextmanager
def in_foreground(*arguments):
    """A job of its own, with the default signals even if the tests run in the background, where Ctrl-C is ignored."""

    def prepare():
        os.setpgid(0, 0)
        for number in signal.SIGINT, signal.SIGTSTP:
            signal.signal(number, signal.SIG_DFL)

    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = own_command("emu", "--timeout", str(TIMEOUT), *arguments)
    with subprocess.Popen(command, text=True, preexec_fn=prepare, **streams) as emulator:
        try:
            yield emulator
        finally:
            emulator.kill()


@pytest.mark.parametrize("step", ["spin", "input"])
def test_ctrl_c(probe, step):
    with in_foreground(probe, "--", "fork", step) as emulator:
        assert emulator.stdout.readline() == "ok\n"
        emulator.send_signal(signal.SIGINT)
        assert emulator.wait() in (130, -signal.SIGINT)
        assert "interrupted" in emulator.stderr.read()


def test_ctrl_z(probe):
    with in_foreground(probe, "--", "fork", "input") as emulator:
        assert emulator.stdout.readline() == "ok\n"
        emulator.send_signal(signal.SIGTSTP)
        assert os.WIFSTOPPED(os.waitpid(emulator.pid, os.WUNTRACED)[1])
        emulator.send_signal(signal.SIGCONT)
        assert emulator.communicate("k")[0] == "kok\n"


def test_a_terminal(probe):
    keyboard, terminal = os.openpty()
    command = own_command("emu", probe, "--", "raw", "input")
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, text=True) as emulator:
        assert emulator.stdout.readline() == "ok\n"
        assert not termios.tcgetattr(terminal)[3] & (termios.ICANON | termios.ECHO)
        os.write(keyboard, b"k")
        assert emulator.communicate(timeout=TIMEOUT)[0] == "kok\n"
    os.close(keyboard)
    os.close(terminal)


def gcc(*arguments, text=None):
    subprocess.run(["gcc", "-w", "-o", "foreign", *arguments], input=text, text=True, check=True)


@needs_gcc
@pytest.mark.parametrize(
    ("kind", "flags"),
    [("-static", ""), ("-static-pie", ""), ("-pie", ""), ("-no-pie -fno-pie -s", ""), ("-pie", "--sysroot /")],
)
def test_other_toolchains_executables(folder, kind, flags):
    gcc("-O2", *kind.split(), "-xc", "-", text=IMPORTER)
    done = tcc_py("emu", "foreign", *flags.split(), "--", "-n", "35")
    assert (done.stdout, done.stderr, done.returncode) == ("first\n42 1 1 1\nlast\n", "", 3)


@needs_gcc
def test_an_import_that_we_lack_is_named_when_it_is_called(folder):
    gcc("-xc", "-", text=IMPORTER)
    done = tcc_py("emu", "foreign")
    assert (done.returncode, "calls 'gnu_get_libc_release', which tcc-py's C library lacks" in done.stderr) == (
        127,
        True,
    )


@needs_gcc
@pytest.mark.parametrize("name", ["threads", "processes"])
def test_with_glibc(folder, name):
    gcc("-static", HERE / "programs" / f"{name}.c")
    assert tcc_py("emu", "foreign").stdout == (HERE / "programs" / f"{name}.out").read_text()
