"""C through EIR prints what it prints natively. The files in programs/ follow the rules of tests/programs/."""

import io
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from harness import ROOT, TIMEOUT, build, run_emulated
from tcc_py.cc.eir.interpreter import interpret
from tcc_py.cc.eir.languages import LANGUAGES
from tcc_py.cc.eir.program import read_program

from tcc_py.driver import Build
from tcc_py.gcc_flags import CommandLine
from tcc_py.translating import translate

pytestmark = pytest.mark.usefixtures("libc")

OWN = Path(__file__).parent / "programs"
# Those of the other tests that have no floats, need no system, and are short.
SHARED = [
    *(f"codegen/{name}" for name in ("assumptions", "frames", "switches")),
    *(f"language/{name}" for name in ("bit_fields", "c23", "initializers", "scopes_and_linkage", "variable_length")),
    *(f"libc/{name}" for name in ("exit_order", "own_names", "queues")),
]
PROGRAMS = [*sorted(OWN.glob("*.c")), *(ROOT / "tests/programs" / f"{name}.c" for name in SHARED)]


def directive(path, name):
    return " ".join(re.findall(rf"^// {name}:(.*)", path.read_text(errors="replace"), re.MULTILINE)).split()


def beside(path, suffix):
    return path.with_suffix(suffix).read_bytes() if path.with_suffix(suffix).exists() else b""


@cache
def eir_of(path):
    others = [str(path.parent / name) for name in directive(path, "with")]
    command = CommandLine([str(path), *others, *directive(path, "flags")])
    return translate(Build(command.request), command.inputs, "eir")


def write_in(language, path, folder):
    script = folder / f"program.{language}"
    script.write_text(LANGUAGES[language](read_program(eir_of(path), "program.eir")))
    return script


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_interpreted(path):
    output = io.BytesIO()
    outcome = interpret(read_program(eir_of(path), "program.eir"), io.BytesIO(beside(path, ".in")), output)
    assert output.getvalue().decode("latin-1") == beside(path, ".out").decode("latin-1")
    assert [outcome.status] == ([int(word) for word in directive(path, "status")] or [0])


@pytest.mark.parametrize(("name", "status"), [("echo", 0), ("calls", 3)])
@pytest.mark.parametrize(("language", "runner"), [("py", sys.executable), ("js", "node")], ids=["py", "js"])
def test_scripts(language, runner, name, status, tmp_path):
    if not shutil.which(runner):
        pytest.skip(f"{runner} is not installed")
    path = OWN / f"{name}.c"
    script = write_in(language, path, tmp_path)
    done = subprocess.run([runner, script], input=beside(path, ".in"), capture_output=True, timeout=TIMEOUT)
    assert (done.returncode, done.stdout, done.stderr) == (status, beside(path, ".out"), b"")


@pytest.mark.skipif(not shutil.which("tex"), reason="TeX is not installed")
@pytest.mark.parametrize("name", ["echo", "calls"])
def test_tex(name, tmp_path):
    path = OWN / f"{name}.c"
    script = write_in("tex", path, tmp_path)
    if given := beside(path, ".in"):
        (tmp_path / "program.in").write_bytes(given)
    subprocess.run(["tex", "-8bit", "-interaction=batchmode", script.name], cwd=tmp_path, timeout=TIMEOUT, check=True)
    assert (tmp_path / "program.out").read_bytes() == beside(path, ".out")


def test_example_compiler_in_python_agrees_with_its_native_build(tmp_path):
    compiler, source = ROOT / "examples/minic.c", (ROOT / "tests/standin/subset.c").read_bytes()
    script = write_in("py", compiler, tmp_path)
    done = subprocess.run([sys.executable, script], input=source, capture_output=True, timeout=TIMEOUT, check=True)
    assert b"main:" in done.stdout
    assert done.stdout == run_emulated(build(compiler), tmp_path, stdin=source).stdout


def test_text_keeps_to_what_elvm_takes():
    """Its Brainfuck translator loads only into A, and its reader has room for short names only."""
    text = eir_of(OWN / "calls.c")
    assert set(re.findall(r"\tload (\w+)", text)) == {"A"}
    assert max(map(len, re.findall(r"^(\S+):", text, re.MULTILINE))) <= 62
