"""`tcc-py with`, and the launchers that it makes."""

import os
import shutil
import signal
import subprocess

import pytest
from harness import ROOT, needs_native, tcc_py

pytestmark = pytest.mark.usefixtures("libc")

MACH_O = b"\xcf\xfa\xed\xfe" + bytes(60)


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache with spaces")))


def shell(script, *flags):
    return tcc_py("with", *flags, "/bin/sh", "-ec", script)


@pytest.mark.parametrize("flags", [pytest.param([], marks=needs_native), ["--emulate"]], ids=["native", "emulated"])
@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_a_books_makefile(folder, flags):
    shutil.copytree(ROOT / "examples/book", folder, dirs_exist_ok=True)
    done = tcc_py("with", *flags, "make", "test")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "5+6*7 => 47\n(r+1)*2 => 16\n1/0 => 136\nOK\n" in done.stdout
    assert (folder / "tmp").read_bytes().startswith(b"#!" if flags else b"\x7fELF")


def test_the_tools_are_ours_and_the_status_is_the_commands(folder):
    done = shell("for tool in cc gcc clang cpp as ld ar ranlib objdump; do $tool --version; done; exit 7")
    assert done.returncode == 7, done.stderr
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["tcc-py"] * 9


def test_a_missing_command(folder):
    done = tcc_py("with", "no-such-command")
    assert (done.returncode, "command not found: no-such-command" in done.stderr) == (127, True)


@pytest.mark.parametrize(
    ("words", "script", "mode", "status", "hint"),
    [
        (["test.sh"], b"#!/bin/sh\n", 0o755, 127, "is written ./test.sh"),
        (["./test.sh"], b"#!/bin/sh\n", 0o644, 126, "chmod +x ./test.sh"),
        (["./test.sh"], b"#!/bin/sh\r\n", 0o755, 127, "CRLF"),
        (["./test.sh"], b"#!/no/such/shell\n", 0o755, 127, "its #! line"),
        (["CC=gcc", "./test.sh"], b"", 0o755, 127, "variables go in front"),
        (["make test"], b"", 0o755, 127, "without quotes"),
    ],
)
def test_a_command_that_cannot_start_says_why(words, script, mode, status, hint, folder):
    (folder / "test.sh").write_bytes(script)
    (folder / "test.sh").chmod(mode)
    done = tcc_py("with", *words)
    assert done.returncode == status and hint in done.stderr


def test_make_without_with(command):
    assert "try 'tcc-py with make'" in command("make", "test")[2]


def test_a_cache_folder_that_cannot_be_made(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "file"))
    monkeypatch.setenv("TMPDIR", str(folder))
    assert shell("command -v cc").stdout.startswith(str(folder))


def test_a_launcher_is_an_ordinary_program(folder):
    (folder / "a.c").write_text(r"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <unistd.h>
        int main(int argc, char **argv) {
            if (argc == 1)
                return execlp(argv[0], argv[0], "again", (char *)0);
            printf("%s %d %d\n", argv[1], access("/usr/include/stdio.h", R_OK),
                   access("/usr/lib/gcc/x86_64-linux-gnu/12/crtbegin.o", R_OK));
            fflush(stdout);
            if (system("echo from the shell; cc -dumpmachine") == 0)
                abort();
        }
    """)
    assert shell("cc a.c && objdump -t a.out", "--emulate").returncode == 0
    (folder / "a.out").rename("moved")
    done = tcc_py("with", "--emulate", "./moved")
    assert (done.returncode, done.stdout) == (-signal.SIGABRT, "again 0 0\nfrom the shell\nx86_64-linux-gnu\n")
    assert subprocess.run(["./moved", "alone"], capture_output=True).stdout.startswith(b"alone 0 0\n")


def test_ld_takes_the_command_line_of_a_compiler_that_expects_glibc(folder):
    (folder / "a.c").write_text('int puts(const char *); int main(void) { puts("linked"); }')
    libraries, gcc = "/usr/lib/x86_64-linux-gnu", "/usr/lib/gcc/x86_64-linux-gnu/12"
    link = (
        f"ld -o a -m elf_x86_64 {libraries}/crt1.o {libraries}/crti.o {gcc}/crtbegin.o -L{gcc} -L{libraries} -L/lib "
        f"-dynamic-linker /lib64/ld-linux-x86-64.so.2 a.o -lc -lgcc --as-needed -lgcc_s "
        f"{gcc}/crtend.o {libraries}/crtn.o"
    )
    done = shell(f"cc -c a.c; {link}; ./a", "--emulate")
    assert (done.stdout, done.stderr) == ("linked\n", "")


def test_darwin(folder):
    (folder / "a.s").write_text(".globl _main\n_main:\n jmp Lend\nLend: movl $-5, %edi\n jmp _abs\n")
    assert "--darwin" in shell("gcc a.s").stderr
    assert shell("gcc a.s -o a; ./a", "--darwin").returncode == 5


@pytest.mark.parametrize("arguments", ["main.o", "libstd.rlib -pie", "-arch arm64 a.c", "a.cpp"])
def test_work_for_the_host_is_passed_on(folder, monkeypatch, arguments):
    (folder / "main.o").write_bytes(MACH_O)
    (tools := folder / "host").mkdir()
    (tools / "cc").write_text('#!/bin/sh\necho "host cc $* with PATH=$PATH"\n')
    (tools / "cc").chmod(0o755)
    monkeypatch.setenv("PATH", os.fspath(tools))
    assert shell(f"cc {arguments}").stdout == f"host cc {arguments} with PATH={tools}\n"
