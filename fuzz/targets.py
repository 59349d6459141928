"""What is fuzzed: for each parser, where its inputs come from and the command that reads them."""

import re
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from tcc_py.debug.packets import Connection
from tcc_py.debug.remote import Stub

import tcc_py
from tcc_py import cli
from tcc_py.console import UsageError

from .mutations import mutate_binary, mutate_text

ROOT = Path(__file__).resolve().parent.parent
_LARGEST_SAMPLE = 12_000

# Neither needs the C library, so a case spends its time on the mutated file.
_SMALL_C = """\
static const char *names[] = {"a", "b"};
_Thread_local int local = 2;
int common, table[9] = {1};
static int pick(int n) { switch (n) { case 0: return 5; case 1: return 3; case 2: n++; case 4: n--; } return n; }
int helper(int n) { return pick(n) + table[n] + *names[n & 1]; }
void _start(void) { for (int i = 0; i < 3; i++) common += helper(i); __builtin_trap(); }
"""
_PACKETS = b"""\
qSupported:xmlRegisters=i386 QStartNoAckMode qHostInfo qXfer:features:read:target.xml:0,100 qXfer:auxv:read::0,1000
vFile:open:61,0,1c0 vFile:pread:3,40,0 vFile:fstat:3 qfThreadInfo qC T3e8 Hg3e8 Hc-1 g p10 P0=0100000000000000 G0000
m401000,10 M401000,1:90 X401000,1:a qMemoryRegionInfo:400000 Z0,401004,1 z0,401004,1 Z2,402000,4 Z4,402000,8 vCont?
vCont;s:3e8;c vCont;C0b s c S05 bs bc ? qRcmd,7768656e D k""".split()


class Case(NamedTuple):
    name: str  # of the file that holds `data`, in the current folder
    data: bytes
    description: str
    run: Callable[[], None]


def _command(line: str) -> None:
    name, *arguments = line.split()
    with suppress(tcc_py.BuildError, UsageError):
        cli.run_command(name, arguments)


def _case(random: Random, name: str, data: bytes, *commands: str) -> Case:
    line = random.choice(commands).format(name)
    return Case(name, data, f"tcc-py {line}", partial(_command, line))


@cache
def _samples(*patterns: str) -> list[bytes]:
    """A file of many cases is cut at its blank lines."""
    samples: list[bytes] = []
    for path in sorted(*ROOT.glob(pattern) for pattern in patterns):
        data = path.read_bytes()
        samples += re.split(rb"\n\n+", data) if path.suffix == ".txt" else [data]
    return [sample for sample in samples if 0 < len(sample.strip()) <= _LARGEST_SAMPLE]


@cache
def _made(output: str, *commands: str) -> bytes:
    Path("small.c").write_text(_SMALL_C)
    for line in commands:
        _command(line)
    return Path(output).read_bytes()


def _mutated(random: Random, *patterns: str) -> bytes:
    return mutate_text(random, *random.choices(_samples(*patterns), k=2))


def preprocessor(random: Random) -> Case:
    text = _mutated(random, "tests/preprocess/cases/*.[cS]", "tests/diagnostics/preprocess/*.c")
    return _case(random, "a.c", text, "cc -E {}", "cc -E -std=c23 {}", "cc -E -x assembler-with-cpp {}")


def c(random: Random) -> Case:
    folders = "programs/language", "programs/codegen", "diagnostics/parse", "diagnostics/warnings", "debug/programs"
    text = _mutated(random, "examples/*.c", *(f"tests/{folder}/*.c" for folder in folders))
    flags = "-O0 -g", "-O2 -Wall -Wextra", "-O2 -g -std=gnu23", "-O2 --check"
    return _case(random, "a.c", text, *(f"cc -c -j1 {each} {{}}" for each in flags))


def assembly(random: Random) -> Case:
    text = _mutated(random, "examples/*.s", "tests/asm/cases/*.s", "tests/asm/errors.txt", "libc/src/*/*.s")
    return _case(random, "a.s", text, "as {}", "as -g {}", "cc -nostdlib -e main {}", "cc -c --darwin {}")


def objects(random: Random) -> Case:
    data = mutate_binary(random, _made("small.o", f"cc -c {random.choice(('-O2', '-g'))} small.c"))
    return _case(random, "a.o", data, "ld {}", "ld --gc-sections {}", "ld -r {}", "objdump -d -r -t -h -s {}")


def executables(random: Random) -> Case:
    data = mutate_binary(random, _made("small", "build -g -nostdlib small.c"))
    load = "{} --read-only --max-instructions 0"  # it is the loader that is tried, not random code
    return _case(random, "a", data, f"emu {load}", f"emu --trace-file trace {load}", "objdump -d -t -h {}")


def archives(random: Random) -> Case:
    steps = "cc -c small.c -o a_member_with_a_long_name.o", "ar rcs small.a a_member_with_a_long_name.o"
    data = mutate_binary(random, _made("small.a", *steps))
    return _case(random, "a.a", data, "ld -u _start {}", "ld --whole-archive {}", "ar tv {}", "ranlib {}")


def eir(random: Random) -> Case:
    text = b'.data\ns: .string "a\\n"\n.long s\n.long -1\n.text\nmain:\nmov A, s\nload B, A\n.L1:\nadd B, 1\nsub B, C\n'
    text += b"store B, SP\nputc B\ngetc D\nlt D, 9\njne .L1, D, 0\n.loc 1 2 3\ndump\njmp BP\nexit\n"
    data = mutate_text(random, text, text)
    return _case(random, "a.eir", data, *(f"build {{}} --target {target}" for target in ("py", "js", "tex")))


def gdb(random: Random) -> Case:
    packets = [mutate_text(random, each, b" ".join(_PACKETS)) for each in random.choices(_PACKETS, k=30)]
    packets += random.choices(_PACKETS[:-2], k=10)
    random.shuffle(packets)
    stream = b"".join(b"$%s#%02x" % (packet, sum(packet) & 255) for packet in packets if b"#" not in packet)
    stream = mutate_binary(random, stream) if random.random() < 0.2 else stream
    image = _made("small", "build -g -nostdlib small.c")
    return Case("packets", stream, "sent to tcc-py emu --gdb", partial(_converse, image, stream))


def _converse(image: bytes, stream: bytes) -> None:
    ours, theirs = socket.socketpair()
    with ours, tcc_py.Program(image).debug(read_only=True, max_instructions=1000) as debugger:
        ours.sendall(stream)
        ours.shutdown(socket.SHUT_RDWR)
        Stub(debugger).converse(Connection(theirs, lambda: None))


TARGETS: dict[str, Callable[[Random], Case]] = {
    each.__name__: each for each in (preprocessor, c, assembly, objects, executables, archives, eir, gdb)
}
