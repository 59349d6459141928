"""Whole programs under --check: correct ones are silent, and the command line and limits work as described."""

import json
import shlex
from pathlib import Path

import pytest
from harness import NATIVE, build, run_emulated, run_native, tcc_py

RUNNERS = [run_emulated, run_native] if NATIVE else [run_emulated]
CORRECT = Path(__file__).with_name("programs") / "no_false_alarms.c"


@pytest.fixture
def folder(tmp_path, monkeypatch, libc):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(line):
    return tcc_py(*shlex.split(line))


@pytest.mark.parametrize("flags", ["-O2", "-g"])
def test_correct_code_is_silent(flags, folder):
    image = build("--check", flags, CORRECT)
    for run in RUNNERS:
        assert run(image, folder) == (0, b"", b"")


def test_checked_and_unchecked_objects_link_without_the_flag(folder):
    Path("plain.c").write_text("void fill(int *a) { a[0] = 1; a[1] = 0xc1; }")
    Path("main.c").write_text("void fill(int *);\nint main(void) { int a[9]; fill(a);\nreturn a[0] + a[1]\n+ a[8]; }")
    assert command("cc -c plain.c").returncode == command("cc -c --check main.c").returncode == 0
    assert run_emulated(build("plain.o", "main.o"), folder).stderr.startswith(b"main.c:4:4: error: 'a[8]' is used")


def test_own_functions_with_the_library_s_names_are_left_alone(folder):
    Path("mine.c").write_text(
        "static _Alignas(16) char pool[99];\nvoid *malloc(unsigned long n) { return pool; }\nvoid free(void *p) {}\n"
        "int read(int a, int b, int c) { return a + b + c; }"
    )
    Path("main.c").write_text(
        "#include <stdlib.h>\nint read(int, int, int);\n"
        "int main(void) { return malloc(1) == malloc(1) ? read(1, 2, 3) : 0; }"
    )
    assert run_emulated(build("--check", "-w", "main.c", "mine.c"), folder) == (6, b"", b"")


def test_a_program_with_its_own_start_still_runs(folder):
    Path("start.s").write_text(".globl _start\n_start: call answer\nmov %eax, %edi\nmov $60, %eax\nsyscall\n")
    Path("answer.c").write_text("int answer(void) { int a[1] = {42}; return a[0]; }")
    assert run_emulated(build("--check", "start.s", "answer.c"), folder) == (42, b"", b"")


def test_inline_definitions_link_as_they_do_without_it(folder):
    Path("a.c").write_text("inline int twice(int n) { return 2 * n; }\nint main(void) { return twice(2); }")
    assert run_emulated(build("--check", "-O2", "a.c"), folder) == (4, b"", b"")


def test_plain_programs_hold_none_of_it(folder):
    Path("a.c").write_text("#include <stdlib.h>\nint main(void) { free(malloc(1)); }")
    assert b"__check_frame" not in build("a.c")


def test_wrapv_allows_overflow(folder):
    Path("a.c").write_text("int main(int n, char **v) { return n + 2147483647 > 0; }")
    assert run_emulated(build("--check", "-fwrapv", "a.c"), folder) == (0, b"", b"")


def test_report_and_memory_limit(folder):
    Path("a.c").write_text(
        "#include <stdlib.h>\nstatic int first(int *a) {\n    return a[0];\n}\nint main(void) {\n"
        "    for (int i = 0; i < 100; i++)\n        *(volatile char *)malloc(1) = 0, free(malloc(1 << 20));\n"
        "    void *fits = malloc(4 << 20);\n    return fits ? first(malloc(16 << 20)) : 9;\n}"
    )
    assert command("emu --check a.c --max-memory 8M --report r.json").returncode == 1
    report = json.loads(Path("r.json").read_text())
    [finding] = report["findings"]
    assert (finding["kind"], finding["file"], finding["line"]) == ("null-dereference", "a.c", 3)
    assert [(frame["function"], frame["line"]) for frame in finding["stack"]] == [("first", 3), ("main", 9)]
    assert report["peak_memory"] <= 8 << 20


def test_shadow_memory_is_no_way_around_the_limit(folder):
    Path("a.c").write_text("int main(void) {}")
    outcome = run_emulated(build("--check", "a.c"), folder, max_memory=8 << 20)
    assert outcome.status == 1 and b"give --check" in outcome.stderr


def test_ignoring_leaks_keeps_the_other_checks(folder):
    (folder / "a.c").write_text("#include <stdlib.h>\nint main(int n, char **v) { ((char *)malloc(2))[n] = 0; }")
    assert "never freed" in command("run --check a.c").stderr
    assert command("run --check --ignore-leaks a.c").returncode == 0
    assert "past the end" in command("run --check --ignore-leaks a.c -- more").stderr


@pytest.mark.parametrize("line", ["run --check a.o", "emu --check a", "cc --check a.o"])
def test_a_check_that_has_nothing_to_check_says_so(line, folder):
    (folder / "a.c").write_text("int main(void) { return 0; }")
    for flags, is_warned in ("", True), ("--check", False):
        assert command(f"cc {flags} -c a.c").returncode == command("cc a.o -o a").returncode == 0
        done = command(line)
        assert (done.returncode, "compiled without --check" in done.stderr) == (0, is_warned)
