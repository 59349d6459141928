"""Each planted mistake is reported on its line, and its corrected twin is silent."""

import pytest
from harness import NATIVE, build, run_emulated, run_native
from planted import CASES, INPUT
from tcc_py.emu.observers.findings import FindingCollector

from tcc_py.commands.observing import assembly_checks


def cases(wanted):
    return pytest.mark.parametrize("case", [pytest.param(c, id=f"{c.group}: {c.name}") for c in CASES if wanted(c)])


def checked(case, text, folder):
    (folder / case.file).write_text(text)
    return build("--check", "-w", folder / case.file)


def emulated(image, folder):
    findings = []
    observers = [*assembly_checks(image, findings), FindingCollector(findings)]
    return run_emulated(image, folder, stdin=INPUT, observers=observers), findings


@cases(lambda case: case.group != "missed")
def test_mistake_is_found(case, tmp_path, libc):
    image = checked(case, case.wrong, tmp_path)
    outcome, findings = emulated(image, tmp_path)
    assert [(finding.kind, finding.line) for finding in findings] == [(case.kind, case.line)], outcome.stderr.decode()
    assert case.words in findings[0].message + "\n".join(findings[0].notes)
    assert outcome.status == 1
    if NATIVE and case.group != "assembly":
        native = run_native(image, tmp_path, stdin=INPUT)
        assert (native.status, native.stderr.splitlines()[0]) == (1, outcome.stderr.splitlines()[0])


@cases(lambda case: True)
def test_twin_is_silent(case, tmp_path, libc):
    image = checked(case, case.right, tmp_path)
    if NATIVE and case.group != "assembly":
        outcome = run_native(image, tmp_path, stdin=INPUT)
    else:
        outcome, findings = emulated(image, tmp_path)
        assert not findings
    assert (outcome.status, outcome.stderr.decode()) == (0, "")
