"""`--check` on assembly: the planted mistakes in assembly_mistakes.txt, and correct code that must stay silent."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import NATIVE, build, run_emulated
from tcc_py.emu.observers.convention import ConventionChecker

_, *PARTS = re.split(r"^=== (.*)\n", Path(__file__).with_name("assembly_mistakes.txt").read_text(), flags=re.M)
CASES = dict(zip(PARTS[::2], PARTS[1::2], strict=True))
MISTAKES = [name for name, text in CASES.items() if "# error:" in text]


def write_case(name, keep):
    """Writes the program with its lines marked `keep`, and returns its files and its lines."""
    assembly, _, c = CASES[name].partition("--- C\n")
    lines = ["" if line[:1] in set("+-") - {keep} else line.removeprefix(keep) for line in assembly.splitlines()]
    Path("case.s").write_text("\n".join(lines) + "\n.globl main\n")
    Path("other.c").write_text(c)
    return ["case.s", *(["other.c"] if c else [])], lines


def check(folder, *files):
    findings = []
    outcome = run_emulated(build(*files), folder, observers=[ConventionChecker(findings)])
    return outcome, findings


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake_is_found_on_its_line(name, folder, libc):
    files, lines = write_case(name, "-")
    outcome, (finding,) = check(folder, *files)
    assert outcome.status == 1
    kind, text = lines[finding.line - 1].partition("# error: ")[2].split(": ", 1)
    assert (finding.file, finding.kind) == ("case.s", kind)
    assert text in "\n".join([finding.message, *finding.notes])
    assert finding.stack[0] == (finding.function, "case.s", finding.line)
    for number, line in enumerate(lines, 1):
        if note := line.partition("# note: ")[2]:
            assert any(each.startswith(f"case.s:{number}: ") and note in each for each in finding.notes), finding.notes


@pytest.mark.parametrize("name", CASES)
def test_correct_twin_is_silent(name, folder, libc):
    outcome, findings = check(folder, *write_case(name, "+")[0])
    assert (outcome.status, findings) == (0, [])


@pytest.mark.skipif(not (NATIVE and shutil.which("gcc")), reason="needs gcc for x86-64")
@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os"])
def test_gcc_assembly_is_silent(level, folder, libc):
    source = Path(__file__).with_name("many_calls.c")
    subprocess.run(["gcc", level, "-S", source, "-o", "gcc.s"], check=True)
    outcome, findings = check(folder, "gcc.s")
    assert (outcome.status, outcome.stdout, findings) == (0, source.with_suffix(".out").read_bytes(), [])


def test_our_assembly_is_silent(folder, libc, command):
    command("build", "-O2", "-S", Path(__file__).with_name("many_calls.c"), "-o", "ours.s")
    outcome, findings = check(folder, "ours.s")
    assert (outcome.status, findings) == (0, [])


def test_start_has_nowhere_to_return(folder):
    Path("start.s").write_text(".globl _start\n_start:\n    ret\n")
    _, (finding,) = check(folder, "start.s", "-nostdlib")
    assert (finding.line, finding.message) == (3, "_start returns, but nothing has called it")


def test_finding_is_shown_and_reported(folder, libc, command):
    files, _ = write_case("called from C", "-")
    status, _, shown = command("emu", "--check", "--report", "report.json", *files)
    assert status == 1
    assert "case.s:6:5: error: sum returns without restoring r15" in shown
    assert "called from main (other.c:2)" in shown
    (finding,) = json.loads(Path("report.json").read_text())["findings"]
    assert (finding["kind"], finding["file"], finding["line"]) == ("callee-saved-register", "case.s", 6)
    assert finding["stack"][1] == {"function": "main", "file": "other.c", "line": 2}


def test_run_checks_assembly_in_the_emulator(folder, libc, command):
    status, _, shown = command("run", "--check", *write_case("push without pop", "-")[0])
    assert status == 1
    assert "error: main returns with rsp 8 bytes too low" in shown
