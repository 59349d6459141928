"""Small builds, which are nearly all start-up."""

from .measure import ROOT, TCC_PY, WORK, best, measure, table

_ROUNDS_PER_REPEAT = 7

# What a book's reader's compiler prints for `a = 3; b = 5 * 6 - 8; return a + b / 2;`.
_BOOK_PROGRAM = """\
.intel_syntax noprefix; .globl main; main:; push rbp; mov rbp, rsp; sub rsp, 208; push 3; pop rax; mov [rbp-8], rax
push 5; push 6; pop rdi; pop rax; imul rax, rdi; push rax; push 8; pop rdi; pop rax; sub rax, rdi; mov [rbp-16], rax
push 2; pop rdi; cqo; idiv rdi; add rax, [rbp-8]; cmp rax, 0; sete dil; mov rsp, rbp; pop rbp; ret
""".replace("; ", "\n")


def startup_table(repeat: int) -> str:
    (WORK / "tmp.s").write_text(_BOOK_PROGRAM)
    hello = str(ROOT / "examples" / "hello.c")
    cases = {
        "`build hello.c`": ([TCC_PY, "build", hello], ["gcc", hello, "-o", "hello"]),
        "`build -O2 hello.c`": ([TCC_PY, "build", "-O2", hello], ["gcc", "-O2", hello, "-o", "hello"]),
        "`cc -o tmp tmp.s`, 30 lines": ([TCC_PY, "cc", "-o", "tmp", "tmp.s"], ["gcc", "-o", "tmp", "tmp.s"]),
    }
    rows = []
    for label, commands in cases.items():
        rounds = [
            [measure(command, cwd=WORK, weigh=False) for command in commands]
            for _ in range(repeat * _ROUNDS_PER_REPEAT)
        ]
        ours, gcc = map(best, zip(*rounds, strict=True))
        ratios = f"{ours.wall / gcc.wall:.2f}", f"{ours.cpu / gcc.cpu:.2f}"
        rows.append([label, f"{ours.wall * 1000:.0f}", f"{gcc.wall * 1000:.0f}", *ratios])
    return table(["small build", "tcc-py, wall ms", "gcc, wall ms", "wall / gcc's", "CPU / gcc's"], rows)
