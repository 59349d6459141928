"""Building, running and tracing whole programs from Python."""

import gc
import itertools
import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tcc_py

PROBE = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    if (!strcmp(argv[1], "spin")) for (;;);
    if (!strcmp(argv[1], "sleep")) pause();
    if (!strcmp(argv[1], "flood")) for (;;) puts("more");
    if (!strcmp(argv[1], "crash")) return *(volatile int *)0;
    if (!strcmp(argv[1], "open")) return !fopen(argv[2], "r");
    if (!strcmp(argv[1], "env")) return puts(getenv("NAME")) < 0;
    if (!strcmp(argv[1], "allocate")) return !malloc(100 << 20);
    for (int c; (c = getchar()) != EOF;) putchar(c);
    fputs(argv[1], stderr);
    return 3;
}
"""


@pytest.fixture(scope="module")
def probe(libc):
    return tcc_py.build(c=PROBE)


@pytest.fixture(params=["run", "emulate"])
def start(request, probe):
    return getattr(probe, request.param)


def test_streams_and_status(start, capfd):
    data = bytes(range(256)) * 400
    result = start("日本 語", input=data)
    assert (result.status, result.outcome, result.stdout_bytes, result.stderr) == (3, "exited", data, "日本 語")
    assert pickle.loads(pickle.dumps(result)) == result
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("how", ["spin", "sleep"])
def test_timeout(start, how):
    result = start(how, timeout=0.2)
    assert (result.status, result.outcome, result.limit) == (124, "limit", "time")


def test_endless_output(start):
    result = start("flood", max_output=1000)
    assert (result.status, result.limit, result.stdout) == (124, "output", "more\n" * 200)


def test_crash(start):
    result = start("crash")
    assert (result.status, result.outcome, result.signal) == (139, "signal", 11)


def test_environment_and_folder(start, tmp_path):
    assert start("env", environment={"NAME": "x y"}).stdout == "x y\n"
    (tmp_path / "here").touch()
    assert start("open", "here", cwd=tmp_path).status == 0


def test_a_crash_quotes_a_source_that_was_a_string(probe):
    assert "return *(volatile int *)0;" in probe.emulate("crash").explanation


def test_emulation_is_confined(probe, folder, tmp_path_factory):
    secret = tmp_path_factory.mktemp("other") / "secret"
    secret.touch()
    assert probe.emulate("open", secret).status == 1
    assert probe.emulate("open", secret, folders=[secret.parent]).status == 0
    assert probe.run("open", secret).status == 0


def test_so_is_the_build(libc, folder, tmp_path_factory):
    secret = tmp_path_factory.mktemp("other") / "answer.h"
    secret.write_text("int main(void) { return 0; }")
    with pytest.raises(tcc_py.BuildError):
        tcc_py.build(c=f'#include "{secret}"')
    assert tcc_py.build(c=f'#include "{secret}"', confined=False).run().status == 0


def test_memory_limit(probe):
    assert probe.emulate("allocate", max_memory=10e6).status == 1


def test_wrong_options(probe):
    with pytest.raises(TypeError, match="max_instructions"):
        probe.run("spin", max_instructions=5)
    with pytest.raises(ValueError, match="max_memory"):
        probe.emulate("spin", max_memory="64M")
    with pytest.raises(ValueError, match="stack_size"):
        probe.emulate("spin", stack_size=None)
    with pytest.raises(NotADirectoryError):
        probe.emulate("spin", cwd="no such folder")


def test_files_save_and_open(libc, folder):
    (folder / "-main.c").write_text("int seven(void);\nint main(void) { int unused; return seven(); }")
    program = tcc_py.build("-main.c", asm=".globl seven\nseven: movl $7, %eax\nret", flags=["-Wall"])
    assert [warning.option for warning in program.warnings] == ["unused-variable"]
    with pytest.raises(tcc_py.BuildError, match="also an input"):
        program.save("-main.c")
    pickle.loads(pickle.dumps(program)).save(folder / "seven")
    assert tcc_py.Program.open("seven").run().status == 7
    with pytest.raises(tcc_py.BuildError):
        tcc_py.Program.open("-main.c")


def test_assembly_findings(libc):
    result = tcc_py.build(asm=".globl main\nmain: movl $0, %ebx\nincq %r12\nret", flags="--check").run()
    assert (result.status, [finding.function for finding in result.findings]) == (1, ["main"])


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"c": "int main(void) { return 1 }"}, "<c>:1:25: error: expected ';'"),
        ({"asm": "movv %eax, %ebx"}, "<asm>:1:1: error"),
        ({"c": "int x;", "flags": "--nonsense"}, "unrecognized"),
        ({"c": "int x;", "flags": "-c"}, "for the command line"),
        ({"c": "int x;"}, "main"),
    ],
)
def test_errors_carry_diagnostics(libc, keywords, message):
    with pytest.raises(tcc_py.BuildError, match=message) as caught:
        tcc_py.build(**keywords)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_text_given_as_a_path():
    with pytest.raises(TypeError, match="c="):
        tcc_py.build("int main(void) { return 0; }")


def test_assemble():
    assert tcc_py.assemble("") == b""
    assert tcc_py.assemble("a: jmp a") == b"\xeb\xfe"
    assert tcc_py.assemble("a: movl $a, %eax", address=0x1234) == b"\xb8\x34\x12\0\0"
    assert tcc_py.assemble('leaq s(%rip), %rax\n.data\ns: .ascii "hi"') == b"\x48\x8d\x05\0\0\0\0hi"
    with pytest.raises(tcc_py.BuildError, match="nowhere"):
        tcc_py.assemble("call nowhere")


def test_an_endless_program_can_be_traced(probe):
    with probe.trace("spin") as trace:
        steps = list(itertools.islice(trace, 100))
    assert [step.call for step in steps if step.call] == ["strcmp"]
    assert (steps[-1].function, steps[-1].line, steps[-1].text[:3]) == ("main", 7, "jmp")
    assert pickle.loads(pickle.dumps(steps)) == steps
    with pytest.raises(ValueError, match="closed"):
        trace.finish()


def test_tracing_an_unknown_function(probe):
    with pytest.raises(tcc_py.BuildError, match="mian"):
        list(probe.trace("x", functions=["mian"]))


def test_threads_and_process_state(libc):
    def state():
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGALRM)]
        return gc.isenabled(), sys.getrecursionlimit(), handlers, dict(os.environ), sorted(os.listdir("/dev/fd"))

    def work(n):
        source = f"int main(void) {{ return {n}; }}"
        program = tcc_py.build(c=source, flags="-O2")
        return program.run().status, program.emulate().status, tcc_py.load(c=source).main()

    gc.collect()
    before = state()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [(n, n, n) for n in range(4)]
    assert state() == before


def test_builds_leave_no_garbage_behind(libc):
    def objects_after_builds():
        for _ in range(3):
            tcc_py.load(c=PROBE + "int one(void) { return 1; }", flags="-O2").one()
        gc.collect()
        return len(gc.get_objects())

    first = objects_after_builds()
    assert objects_after_builds() - first < 100


def test_the_command_line_does_not_import_the_api():
    code = "import sys, tcc_py.cli; sys.exit('tcc_py.api' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0


def test_a_python_built_for_an_old_glibc_runs_programs(probe, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert probe.run("echo", input="text").stdout == "text"


def test_arguments_may_be_numbers_but_not_lists(start):
    assert start(12).stderr == "12"
    with pytest.raises(TypeError, match="one by one"):
        start(["a", "b"])
    with pytest.raises(TypeError, match="one by one"):
        tcc_py.build(["a.c"])
