import pytest
from emulating import build_text, run

pytestmark = pytest.mark.usefixtures("libc")

C_PROGRAM = """\
#include <stdlib.h>
#include <string.h>
char *volatile null, *volatile literal = "text", *volatile wild = (char *)0x4141414141414141;
void (*volatile nothing)(void);
volatile int zero;
int deeper(int n) { return deeper(n + 1) + 1; }
int main(int argc, char **argv) {
    switch (atoi(argv[1])) {
    case 0: return null[8];
    case 1: return *literal = 0;
    case 2: return *wild;
    case 3: return 1 / zero;
    case 4: return deeper(0);
    case 5: return strlen(null) + 1;
    case 6: nothing(); return 1;
    case 7: abort();
    case 8: __builtin_trap();
    }
}
"""
C_FAULTS = [
    (139, 9, "segmentation fault: access through a null pointer, at address 0x8"),
    (139, 10, "which is read-only data"),
    (139, 11, "access to 0x4141414141414141, which is not an address"),
    (136, 12, "integer division by zero"),
    (139, 6, "stack overflow: the program has used up its 8 MB"),
    (139, 14, "null pointer"),
    (139, 15, "call through a null pointer"),
    (134, 16, "aborted"),
    (132, 17, "illegal instruction"),
]


@pytest.fixture(scope="module")
def faulty(tmp_path_factory, libc):
    return build_text(tmp_path_factory.mktemp("faults"), "faulty.c", C_PROGRAM)


@pytest.mark.parametrize("case", range(len(C_FAULTS)))
def test_c(faulty, case):
    status, line, message = C_FAULTS[case]
    result = run(faulty, case).result
    (report,) = result.diagnostics
    assert (result.outcome, result.signal, result.exit_status) == ("signal", status - 128, status)
    assert (report.location.line, message in report.message) == (line, True), report.message


def test_a_report_has_the_function_its_callers_and_advice(faulty):
    where, caller, advice = (note.message for note in run(faulty, 5).result.diagnostics[0].notes)
    assert where.endswith(" in strlen")
    assert caller.startswith("called from main (") and caller.endswith("faulty.c:14)")
    assert "--check" in advice


def test_the_advice_fits_how_the_program_was_given(faulty):
    assert run(faulty, 0, executable_path="faulty").result.diagnostics[0].notes[-1].message.startswith("build it")
    assert "--check" not in run(faulty, 0, checked=True).result.diagnostics[0].notes[-1].message


@pytest.mark.parametrize(
    ("code", "flags", "advice"),
    [
        ("main: mov $42, %eax", (), "end of main (a.s:2): a 'ret' is missing"),
        ("main: push %rax\ncall getpid", (), "end of main (a.s:3): a 'ret' is missing"),
        ("_start: mov $39, %eax\nsyscall", ("-nostdlib",), "end of _start (a.s:3): end the program with the exit"),
        ("main: mov 0, %eax\ncall exit", (), "--check"),
        ("main: mov 0, %eax\nret\n.byte 0x50", (), "--check"),
        ("main: mov $7, %edx\nmov $2, %r9d\nidiv %r9d\nret", (), "extend eax into edx with 'cdq'"),
        ("main: mov $7, %edx\npush $2\ndivq (%rsp)\nret", (), "rdx:rax, so clear rdx first"),
    ],
)
def test_advice_on_assembly(folder, code, flags, advice):
    image = build_text(folder, "a.s", f".globl {code.partition(':')[0]}\n{code}\n", *flags)
    assert advice in run(image).result.diagnostics[0].notes[-1].message.replace(f"{folder}/", "")


def test_source_is_quoted_only_from_folders_that_may_be_read(faulty, folder):
    location = run(faulty, 0).result.diagnostics[0].location
    assert location.text == ""
    quoted = run(faulty, 0, source_folders=[location.path.rpartition("/")[0]]).result.diagnostics[0].location
    assert quoted.text == "    case 0: return null[8];"


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("movaps %xmm0, -16(%rsp)", 139, "needs an address that is a multiple of 16"),
        ("addps main+1(%rip), %xmm0", 139, "needs an address that is a multiple of 16"),
        (
            "movl $5000, %ecx; 1: cmpl $2, %ecx; sbbq %rax, %rax; pxor 8(%rsp,%rax,8), %xmm0; loop 1b",
            139,
            "multiple of 16",
        ),
        (".byte 0xc5, 0xf1, 0xfc, 0xd0", 132, "AVX"),
        (".byte 0xc5, 0xf5, 0xfc, 0xd0", 132, "AVX"),
        ("hlt", 139, "only the kernel"),
        (".byte 0xec", 139, "only the kernel"),
        ("int $5", 139, "only the kernel"),
        ("int3", 133, "int3"),
        ("pushq $0; ldmxcsr (%rsp)", 137, "cannot trap floating-point exceptions"),
    ],
)
@pytest.mark.parametrize("counted", [False, True], ids=["free", "counted"])
def test_assembly(folder, code, status, message, counted):
    image = build_text(folder, "main.s", f".text\n.globl main\nmain:\n{code}\nxorl %eax, %eax\nret\n")
    done = run(image, count_instructions=counted)
    assert (done.result.exit_status, done.result.diagnostics[0].location.line) == (status, 4)
    assert message in done.messages[0]


def test_code_in_the_data_section(folder):
    (report,) = run(
        build_text(folder, "main.s", ".globl main\nmain: jmp misplaced\n.data\nmisplaced: ret\n", "-w")
    ).result.diagnostics
    assert "which is data, not code" in report.message
    assert "'.text'" in report.notes[-1].message
