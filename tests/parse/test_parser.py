"""The parser by itself: its tree, its limits, and its use from a debugger."""

import random
from pathlib import Path

import pytest
from tcc_py.cc import ctype, tree
from tcc_py.cc.options import Options
from tcc_py.cc.parse import Alias, file_scope, parse, parse_expression
from tcc_py.cc.parse.dump import dump
from tcc_py.cc.preprocess import HeaderCache, preprocess
from tcc_py.cc.source import Reporter
from tcc_py.diagnostics import BuildError

from tcc_py.interpreter import tuned_for_building

HERE = Path(__file__).parent


def tokens_of(text):
    options = Options()
    options.system_dirs = [str(HERE.parents[1] / "libc" / "include")]
    options.silent = True
    options.standard = 2023 if "-std=c23" in text else 2017
    reporter = Reporter(options)
    return preprocess("test.c", text.encode(), options, reporter, HeaderCache()), options, reporter


def unit_of(text):
    with tuned_for_building():
        return parse(*tokens_of(text))


def test_tree_as_text():
    assert dump(unit_of((HERE / "tree.c").read_text())) == (HERE / "tree.ast").read_text()


@pytest.mark.parametrize("name", ["types.c", "layout.c"])
def test_static_assertions_that_gcc_accepts(name):
    unit_of((HERE / name).read_text())


@pytest.mark.parametrize(
    "text",
    [
        "int f(int x) {" + "".join(f"if (x == {n}) return {n}; else " for n in range(5000)) + "return 0; }",
        "int f(int x) { return " + "+".join("x" * 20000) + "; }",
        "double sum = " + "+".join(["0.5"] * 5000) + ";",
        "int f(int x) { switch (x) {" + "".join(f"case {n}:" for n in range(5000)) + "return 1; } return 0; }",
        "int x = " + "(" * 1000 + "1" + ")" * 1000 + ";",
    ],
    ids=["else-if", "sum", "constant-sum", "cases", "parentheses"],
)
def test_generated_code(text):
    assert unit_of(text).globals[0].defined


@pytest.mark.parametrize(
    ("before", "opening", "closing"),
    [
        ("int x =", "(", ")"),
        ("int x =", "- ", ""),
        ("int x =", "sizeof(int[", "])"),
        ("int", "(", ")"),
        ("int", "*", ""),
        ("void f(void)", "{", "}"),
        ("void f(int x) {", "while (x)", ""),
        ("void f(int x) {", "x =", ""),
        ("struct s { struct s *n; } *p; void f(void) { p", "->n", ""),
        ("", "struct {", "};"),
        ("", "void f(", ")"),
        ("", "typeof(", ")"),
        ("int x =", "{", "}"),
    ],
)
def test_nesting_is_limited(before, opening, closing):
    with pytest.raises(BuildError, match="the limit is 1024 levels"):
        unit_of(before + opening * 2000 + " x " + closing * 2000)


def test_huge_initialized_object_is_refused():
    with pytest.raises(BuildError, match="limited to 256 MiB"):
        unit_of("char big[1L << 40] = {[1L << 39] = 1};")
    assert unit_of("char big[1L << 40] = {0};").globals[0].data is None


def test_expression_in_a_given_scope():
    scope = file_scope()
    place = tree.Deref(ctype.LONG, 0, tree.IntConst(ctype.pointer_to(ctype.LONG), 0, 0x1000))
    scope.declare("count", Alias(place))
    tokens, options, reporter = tokens_of("count * 2")
    node = parse_expression(tokens, scope, options, reporter)
    assert (node.type, node.left, node.right.value) == (ctype.LONG, place, 2)
    tokens, options, reporter = tokens_of("cuont")
    with pytest.raises(BuildError, match="did you mean 'count'"):
        parse_expression(tokens, scope, options, reporter)


@pytest.mark.parametrize("name", ["tree.c", "types.c", "layout.c"])
def test_damaged_programs_get_errors_rather_than_tracebacks(name):
    tokens, options, first = tokens_of((HERE / name).read_text())
    original = tokens.texts
    rng = random.Random(name)
    refused = 0
    for _ in range(100):
        tokens.texts = original[:]
        tokens.texts[rng.randrange(len(original) - 1)] = rng.choice(original[:-1])
        reporter = Reporter(options)
        reporter.sources = first.sources
        try:
            parse(tokens, options, reporter)
        except BuildError:
            refused += 1
            assert reporter.error_count
    assert refused > 50
