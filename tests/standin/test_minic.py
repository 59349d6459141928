"""The example compiler compiles itself, emulated, with tcc-py as the only other tool."""

from pathlib import Path

import pytest
from harness import ROOT, build, run_emulated

MINIC = ROOT / "examples" / "minic.c"
OWN_SOURCE = b"".join(part.read_bytes() for part in sorted(ROOT.glob("examples/minic/*.c")))
SUBSET = Path(__file__).with_name("subset.c")


@pytest.fixture(scope="module")
def first(libc):
    return build(MINIC)


def compiled_by(compiler, source, folder):
    outcome = run_emulated(compiler, folder, stdin=source)
    assert outcome.status == 0, outcome.stdout[-200:]
    (folder / "output.s").write_bytes(outcome.stdout)
    return build(folder / "output.s")


def test_second_and_third_generations_are_identical(first, folder):
    second = compiled_by(first, OWN_SOURCE, folder)
    third = compiled_by(second, OWN_SOURCE, folder)
    assert second == third != first
    program = compiled_by(third, SUBSET.read_bytes(), folder)
    assert run_emulated(program, folder) == (0, SUBSET.with_suffix(".out").read_bytes(), b"")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("int f() {\n return x; }", "line 2: no such variable: x"),
        ("int f() { 1 = 2; }", "line 1: expected something that has an address"),
        ("int f() { break; }", "line 1: not in a loop: break"),
        ("int f() {", "line 1: expected an expression"),
        ("/* open", "line 1: unterminated comment"),
        ("#define N 1", "line 1: the only directive is #include"),
    ],
)
def test_mistake(first, folder, source, message):
    outcome = run_emulated(first, folder, stdin=source.encode())
    assert outcome.status == 1
    assert outcome.stdout.decode().endswith(f'\t.error "{message}"\n')
