"""`--target`, `run` on EIR, and what each refuses."""

import re

import pytest
from harness import tcc_py

pytestmark = pytest.mark.usefixtures("libc")

REFUSED = {
    "volatile double x;\nint main(void) {\n return x * 2; }": "a.c:3:.*EIR has no floating-point arithmetic",
    '#include <stdio.h>\nint main(void) {\n printf("%f", 1.5); }': "a.c:3:.*EIR has no floating-point conversions",
    'int main(void) {\n __asm__("nop"); }': "a.c:2:.*EIR has no inline assembly",
    '#include <stdio.h>\nint main(void) {\n fopen("f", "r"); }': "a.c:3:.*'fopen' cannot be used: .* no system calls",
    "#include <unistd.h>\nint main(void) {\n syscall(39); }": "a.c:3:.*'syscall' cannot be used: .* operating system",
    "#include <math.h>\ndouble x;\nint main(void) {\n x = exp(x); }": "a.c:4:.*'exp' cannot be used: .* floating-point",
    "int f(void);\nint main(void) {\n return f(); }": "a.c:3:.*undefined reference to 'f'",
    "int f(void) { return 0; }": "undefined reference to 'main'",
    "char big[1 << 24];\nint main(int n) { return big[n]; }": "does not fit in the 7 MiB",
}

BAD_EIR = {
    "main:\n  mul A, B": "a.eir:2:3: error: 'mul' is not an operation of EIR",
    "  mov 1, A": "a.eir:1:3: error: '1' is not a register",
    "  add A": "'add' takes 2 operands, not 1",
    "\n\n  jmp nowhere": "a.eir:3:3: error: 'nowhere' is neither a number nor a label",
    '.data\n.string "open': "a.eir:2:1: error: a string is not closed",
    '.data\n.string "\\q"': "expected a string",
    "mov A, 99\njmp A": "jumped to block 99",
}

# With CRLF, subsections, wrap-around, a jump through a register, and the end of the input.
HAND_WRITTEN = """\
.data 1
text: .string "a#\\x42\\n"  # a comment
.data 0
.long text
.text
print: load A, B
  jeq D, A, 0
  putc A
  add B, 1
  jmp print
main:
  load B, 0
  mov D, back
  jmp print
back:
  getc C
  sub C, 1
  eq C, -1
  add C, 48
  putc C
  exit
""".replace("\n", "\r\n")


@pytest.mark.parametrize("source", REFUSED)
def test_refused(source, command, folder):
    (folder / "a.c").write_text(source)
    status, _, errors = command("build", "a.c", "--target", "eir", "-w")
    assert status == 1
    assert re.search(REFUSED[source], errors), errors
    assert not (folder / "a.eir").exists()


@pytest.mark.parametrize("text", BAD_EIR)
def test_bad_eir(text, folder):
    (folder / "a.eir").write_text(text)
    done = tcc_py("run", "a.eir")
    assert done.returncode == 1
    assert BAD_EIR[text] in done.stderr


def test_hand_written_eir_runs_and_is_counted(folder):
    (folder / "a.eir").write_bytes(HAND_WRITTEN.encode())
    done = tcc_py("run", "a.eir", "--count-steps")
    assert (done.returncode, done.stdout, done.stderr) == (0, "a#B\n1", "32 steps\n")


@pytest.mark.parametrize(
    ("body", "status", "output"),
    [
        ("volatile int zero = 0; return 1 / zero;", 136, "division by zero\n"),
        ("volatile char room[4000]; room[n] = 1; return main(n) + room[n];", 139, "stack overflow\n"),
        ("void (*volatile nothing)(void) = 0; nothing();", 132, "illegal instruction\n"),
    ],
)
def test_faults(body, status, output, folder):
    (folder / "a.c").write_text(f"int main(int n) {{ {body} }}")
    done = tcc_py("run", "a.c", "--target", "eir", "-w")
    assert (done.returncode, done.stdout) == (status, output)


def test_only_what_is_reached_is_emitted(command, folder):
    (folder / "hello.c").write_text('#include <stdio.h>\nint main(void) { printf("Hello\\n"); }')
    assert command("build", "hello.c", "--target=eir")[0] == 0
    assert (folder / "hello.eir").stat().st_size < 16_000
    assert command("build", "hello.eir", "--target", "py")[0] == 0
    assert (folder / "hello.py").read_text().startswith("#!/usr/bin/env python3")


def test_wrong_usage(command, folder):
    (folder / "a.c").write_text("int main(void) {}")
    (folder / "b.c").write_text("int main(void) {}")
    (folder / "c.s").write_text("nop")
    assert "eir, py, js, tex" in command("build", "a.c", "--target", "wasm")[2]
    assert "C files alone" in command("build", "a.c", "c.s", "--target", "eir")[2]
    assert "multiple definition of 'main'" in command("build", "a.c", "b.c", "--target", "eir")[2]
    assert command("build", "-c", "a.c", "--target", "js")[0] == 2
    assert command("emu", "a.c", "--target", "eir")[0] == 2
