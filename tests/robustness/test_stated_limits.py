"""Past each limit in docs/limits.md, input is refused by a message, in little memory and time."""

import resource
import sys

import pytest
from harness import tcc_py

MEMORY = 1 << 30
CPU_SECONDS = 60  # tells a refusal from a hang, even on a slow host
DEEP = 100_000


def doubling(first, step, count):
    return first + "".join(step.format(n=n + 1, before=n) for n in range(count))


def in_main(body):
    return f"int f(int); int x, *p; struct s {{ struct s *s; }} *s; int main(void) {{ {body}; }}"


CASES = {
    "parentheses.c": (in_main("(" * DEEP + "1" + ")" * DEEP), "nest"),
    "unary.c": (in_main("~" * DEEP + "x"), "nest"),
    "casts.c": (in_main("(int)" * DEEP + "x"), "nest"),
    "conditionals.c": (in_main("x ? x : " * DEEP + "x"), "nest"),
    "assignments.c": (in_main("x = " * DEEP + "1"), "nest"),
    "blocks.c": (in_main("{" * DEEP + "}" * DEEP), "nest"),
    "statements.c": (in_main("while (x) " * DEEP), "nest"),
    "members.c": (in_main("s" + "->s" * DEEP), "nest"),
    "pointers.c": ("int " + "*" * DEEP + "p;", "nest"),
    "arrays.c": ("int a" + "[1]" * DEEP + ";", "nest"),
    "structs.c": ("struct { " * DEEP, "nest"),
    "braces.c": ("int a = " + "{" * DEEP, "nest"),
    "directive.c": ("#if " + "(" * DEEP + "1" + ")" * DEEP + "\n#endif", "nest"),
    "macro_arguments.c": ("#define F(x) x\nint a = " + "F(" * DEEP + "1" + ")" * DEEP + ";", "macro"),
    "includes.c": ("#include __FILE__\n", "#include"),
    "many_includes.c": ("#if __INCLUDE_LEVEL__ < 18\n#include __FILE__\n#include __FILE__\n#endif\n", "#include"),
    "macro_growth.c": (doubling("#define M0 1\n", "#define M{n} M{before}+M{before}\n", 60) + "int a = M60;", "macro"),
    "pasting.c": ("#define P(x) x##x\n#define Q(x) P(x)\nint " + "Q(" * 60 + "a" + ")" * 60 + ";", "macro"),
    "quoting.c": ("#define P(x) #x\n#define Q(x) P(x)\nchar *s = " + "Q(" * 60 + '"\\"" ' + ")" * 60 + ";", "macro"),
    "embed.c": ('char a[] = {\n#embed "/dev/zero"\n};', "/dev/zero"),
    "device.c": ('#include "/dev/zero"\n', "/dev/zero"),
    "object.c": ("char a[1L << 40] = {1};", "MiB"),
    "designator.c": ("char a[] = {[0 ... 200000000] = 1};", "range"),
    "repeat.s": (".rept 1000000000\nnop\n.endr", "repeat"),
    "repeats.s": (".rept 1000\n" * 4 + ".endr\n" * 4, "repeat"),
    "recursion.s": (".macro m\nm\n.endm\nm", "deep"),
    "macro_growth.s": (".macro m x\nm \\x\\x\\x\\x\n.endm\nm a", "macro"),
    "includes.s": ('.include "includes.s"', "deep"),
    "device.s": ('.include "/dev/zero"', "/dev/zero"),
    "incbin.s": ('.incbin "/dev/zero"', "/dev/zero"),
    "expression.s": (".quad " + "(" * DEEP + "1" + ")" * DEEP, "nest"),
    "zero.s": (".zero 1 << 40", "MiB"),
    "fill.s": (".fill 1 << 30, 8, 1", "MiB"),
    "org.s": (".org 1 << 40", "MiB"),
    "align.s": (".p2align 40", "align"),
    "output.s": (".globl main\nmain: ret\n.bss\n.zero 1 << 50", "large"),
}


def confine():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


@pytest.mark.parametrize("name", CASES)
def test_refused(libc, folder, name):
    text, word = CASES[name]
    (folder / name).write_text(text)
    done = tcc_py("build", name, preexec_fn=confine)
    first = next(line for line in done.stderr.splitlines() if " error: " in line)
    assert done.returncode == 1 and first.startswith(name) and word in first.removeprefix(name), first
    assert [path.name for path in folder.iterdir()] == [name]
