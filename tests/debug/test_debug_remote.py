"""Real gdb and lldb on our programs: natively, and through the stub."""

import random
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from harness import TIMEOUT, build, needs_native
from tcc_py.debug import Debugger
from tcc_py.debug.remote import Stub

from tcc_py import host

PROGRAMS = Path(__file__).parent / "programs"
GDB = shutil.which("gdb-multiarch") or (host.runs_our_programs() and shutil.which("gdb"))
needs_gdb = pytest.mark.skipif(not GDB, reason="there is no gdb for x86-64")
needs_lldb = pytest.mark.skipif(not shutil.which("lldb"), reason="lldb is not installed")

LOOKING = {
    "break factorial if n == 2": "Breakpoint 1 at",
    "continue": "Breakpoint 1, factorial (n=2)",
    "backtrace": "in factorial (n=4)",
    "next": "int below = factorial(n - 1);",
    "step": "factorial (n=1)",
    "finish": "Value returned is $1 = 1",
    "print square.corners": "{{x = 0, y = 0.100000001}, {x = 2, y = 2}}",
    "print square": "colour = BLUE",
    "print grid": "{{1, 2, 3}, {4, 5, 6}}",
    "watch grid[1][2]": "Hardware watchpoint 2",
    "cont": "Old value = 6\nNew value = 24",
}


def gdb(*commands, program=()):
    words = [word for command in commands for word in ("-ex", command)]
    arguments = [GDB, "-nx", "-batch", "-iex", "set debuginfod enabled off", *words, *program]
    return subprocess.run(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=TIMEOUT
    ).stdout


def lldb(*commands):
    arguments = ["lldb", "--no-lldbinit", "--batch", "shapes", *(word for line in commands for word in ("-o", line))]
    return subprocess.run(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=TIMEOUT
    ).stdout


def assert_in_order(expected, text):
    at = 0
    for piece in expected:
        at = text.find(piece, at)
        assert at >= 0, f"{piece!r} is missing from:\n{text}"


@pytest.fixture
def shapes(libc, folder):
    Path("shapes").write_bytes(build(PROGRAMS / "shapes.c", "-g"))
    Path("shapes").chmod(0o755)


@contextmanager
def stub(program, stdin=""):
    command = host.own_command("emu", str(program), "--gdb", "0")
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, text=True) as process:
        try:
            process.stdin.write(stdin)
            process.stdin.close()
            process.address = re.search(r"127.0.0.1:\d+", process.stderr.readline())[0]
            yield process
            process.output = process.stdout.read()
            process.wait(TIMEOUT)
            assert process.stderr.read() == ""
        finally:
            process.kill()


@needs_gdb
@needs_native
def test_gdb_natively(shapes):
    text = gdb("starti", *LOOKING, "delete", "record", "next", "reverse-continue", program=["shapes"])
    if "ptrace" in text or "Could not trace" in text:
        pytest.skip("this host does not allow ptrace")
    assert_in_order([*LOOKING.values(), "No more reverse-execution history"], text)


@needs_gdb
def test_gdb_through_the_stub_needs_no_file_and_goes_backwards(libc, folder):
    backwards = {
        "reverse-continue": "Old value = 24\nNew value = 6",
        "reverse-cont": "Breakpoint 1, factorial (n=2)",
        "reverse-finish": "in factorial (n=3)",
        "print centre(&square)": "{x = 1, y = 1.04999995}",
        "print $xmm0.v4_float[0]": "= 1",
        "set var n = 5": "",
        "monitor print calls": "= 42",
        "delete": "",
        "c": "exited normally",
    }
    with stub(PROGRAMS / "shapes.c") as process:
        text = gdb(f"target remote {process.address}", *LOOKING, *backwards)
    assert_in_order([*LOOKING.values(), *backwards.values()], text)
    assert (process.returncode, process.output) == (0, "1 40 0.25\n")


@needs_gdb
def test_gdb_goes_back_from_a_crash_to_its_cause(libc, folder):
    commands = (
        "continue",
        "frame function greet",
        "watch -l user->greeting",
        "reverse-continue",
        "backtrace",
        "kill",
    )
    with stub(PROGRAMS / "crash.c", "Bartholomew\n") as process:
        text = gdb(f"target remote {process.address}", *commands)
    assert_in_order(["SIGSEGV", "strlen(user->greeting)", "Old value", "in main () at", "crash.c:16", "killed"], text)
    assert process.returncode == 137


@needs_gdb
def test_gdb_sees_threads_and_a_detached_program_runs_on(libc, folder):
    commands = "tbreak 28", "continue", "break work if step == (void *)2", "continue", "next", "info threads", "detach"
    with stub(PROGRAMS / "family.c", "x") as process:
        text = gdb(f"target remote {process.address}", *commands)
    assert_in_order(["Breakpoint 2, work (step=0x2)", "total += (long)step;", "Target Id", "* ", "detached"], text)
    assert process.output.endswith(" child x 7\n")


LLDB_COMMANDS = (
    "bt",
    "next",
    "frame variable n",
    "target variable grid",
    "watchpoint set variable grid[1][2]",
    "continue",
)
LLDB_ANSWERS = "factorial(n=2)", "factorial(n=4)", "(int) n = 2", "[2] = 6", "old value: 6", "new value: 24"


@needs_lldb
def test_lldb_through_the_stub(shapes):
    with stub("./shapes") as process:
        text = lldb(f"gdb-remote {process.address}", "br s -l 35 -f shapes.c -i 2", "c", *LLDB_COMMANDS, "kill")
    assert_in_order(LLDB_ANSWERS, text)


@needs_lldb
@needs_native
def test_lldb_natively(shapes):
    text = lldb("settings set target.disable-aslr false", "br s -l 35 -f shapes.c -i 2", "run", *LLDB_COMMANDS, "kill")
    if "launched" not in text:
        pytest.skip("lldb cannot start a program on this host")
    assert_in_order(LLDB_ANSWERS, text)


def test_what_is_not_the_protocol_is_not_obeyed_and_ctrl_c_stops_a_loop(libc, folder):
    Path("loop.c").write_text("int main(void) { for (;;); }")
    with stub("loop.c") as process:
        address = "127.0.0.1", int(process.address.partition(":")[2])
        with socket.create_connection(address, TIMEOUT) as browser:
            browser.sendall(b"POST / HTTP/1.1\r\n\r\n$k#6b")
            assert browser.recv(100) == b""
        with socket.create_connection(address, TIMEOUT) as client, client.makefile("rb") as replies:
            client.sendall(b"$c#00$c#63")
            assert replies.read(2) == b"-+"
            client.sendall(b"\x03")
            assert replies.read(4) == b"$T02"
    assert process.returncode == 137


def test_mutated_packets_get_answers(libc, folder):
    packets = (
        "g",
        "p10",
        "P0=0100000000000000",
        "m401000,8",
        "M7fffffffe000,2:0102",
        "X7fffffffe000,1:}]",
        "Hg3e8",
        "T3e8",
    )
    packets += "Z0,401000,1", "z0,401000,1", "Z2,7fffffffe000,8", "Z4,400000,4", "s", "bs", "vCont;s:3e8", "?", "G00"
    packets += "qXfer:auxv:read::0,100", "vFile:open:2f,0,0", "vFile:pread:3,10,0", "qMemoryRegionInfo:0"
    chance = random.Random(1)
    with Debugger(build(PROGRAMS / "sum.s")) as debugger:
        answer = Stub(debugger).answer
        assert answer(b"vFile:open:" + str(PROGRAMS / "sum.s").encode().hex().encode() + b",0,0").startswith(b"F-1")
        for _ in range(1500):
            packet = bytearray(chance.choice(packets).encode())
            for _ in range(chance.randrange(3)):
                at = chance.randrange(len(packet) + 1)
                packet[at : at + chance.randrange(3)] = chance.choice([b"", b"-1", b"f" * 12, b",", b"0", b"\xff"])
            assert b"#" not in answer(bytes(packet))
