"""The IR as text: the cases of passes.txt, the reader against the printer, and the verifier."""

from pathlib import Path

import pytest
from harness import ROOT
from tcc_py.cc import opt
from tcc_py.cc.ir.printer import print_function
from tcc_py.cc.ir.reader import read_function
from tcc_py.cc.ir.verify import MalformedIR, verify

from tcc_py.driver import Build
from tcc_py.gcc_flags import CommandLine

CASES = [case.split("\n", 2) for case in Path(__file__).with_name("passes.txt").read_text().split("=== ")[1:]]


@pytest.mark.parametrize(("passes", "text"), [pytest.param(*rest, id=title) for title, *rest in CASES])
def test_pass(passes, text):
    before, after = text.split("---\n")
    function = read_function(before)
    verify(function)
    for name in passes.split()[1:]:
        getattr(opt, name)(function)
        verify(function)
    assert print_function(function).strip() == after.strip()


@pytest.mark.parametrize("name", ["switches", "inline_assembly", "frames", "floats_across_calls"])
def test_printed_ir_reads_back(name):
    request = CommandLine(["-O2", str(ROOT / f"tests/programs/codegen/{name}.c")]).request
    [dump] = Build(request).dumps("ir").values()
    for text in dump.split("\n\n"):
        once = print_function(read_function(text))
        assert once.count("\n") == text.strip().count("\n") + 1
        verify(function := read_function(once))
        assert print_function(function) == once


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("%a = neg i32 %b\n %b = neg i32 i32:1\n return %a", "does not dominate"),
        ("%a = add i32 i32:1, i64:1\n return %a", "types of add"),
        ("branch i32:1 -> b1, b1\n b1:\n return", "edges"),
        ("return\n b1:\n return", "out of order"),
    ],
)
def test_verifier_refuses(body, complaint):
    with pytest.raises(MalformedIR, match=complaint):
        verify(read_function(f"function @f () -> i32\nb0:\n{body}"))
