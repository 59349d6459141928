"""Each source in cases/ has its `-E -P` output beside it. The other tests need bytes or sizes that a file hides."""

import random
from pathlib import Path

import pytest
from tcc_py.cc.options import Options
from tcc_py.cc.preprocess import HeaderCache, preprocess, preprocess_to_text
from tcc_py.cc.source import Reporter
from tcc_py.diagnostics import BuildError, render

CASES = Path(__file__).parent / "cases"
SOURCES = sorted(CASES.glob("*.[cS]"))


def make_options(**settings):
    options = Options()
    options.include_dirs = ["first", "second"]
    vars(options).update(settings)
    return options


def text_of(data, path="t.c", cache=None, line_markers=False, dump_macros=False, **settings):
    flags = {"line_markers": line_markers, "dump_macros": dump_macros, "assembly": path.endswith(".S")}
    return preprocess_to_text(path, data, make_options(**settings), [], cache or HeaderCache(), **flags)[0]


def tokens_of(data, **settings):
    options = make_options(**settings)
    reporter = Reporter(options)
    return preprocess("t.c", data, options, reporter, HeaderCache()), reporter.sources


@pytest.fixture(autouse=True)
def in_cases(monkeypatch):
    monkeypatch.chdir(CASES)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.name)
def test_case(path):
    cache = HeaderCache()
    expected = path.with_suffix(".out").read_text()
    data = path.read_bytes()
    assert text_of(data, path.name, cache) == expected
    assert text_of(b"\xef\xbb\xbf" + data.rstrip().replace(b"\n", b"\r\n"), path.name, cache) == expected


def test_line_markers_lead_back_to_the_same_places():
    data = b"a\n\n#include <same.h>\nb /*\n*/ c" + b"\n" * 20 + b'd\n#line 5 "x.y"\n_Pragma("pack(1)") e\n'

    def places(source):
        tokens, sources = tokens_of(source)
        return [
            (text, (at := sources.locate(pos)).path, at.line)
            for text, pos in zip(tokens.texts, tokens.positions, strict=True)
        ]

    text = text_of(data, line_markers=True)
    assert text.startswith('# 1 "t.c"\na\n\n# 1 "first/same.h" 1\nfirst 1\n')
    assert places(text.encode()) == places(data)


def test_tokens_for_the_parser():
    tokens, _ = tokens_of(b'#define a a\n<: a %> caf\\u00e9\f"\t"\n#pragma pack(2)\n#pragma other\n#include <once.h>')
    assert tokens.texts == ["[", "a", "}", "café", '"\t"', "#pragma pack(2)", "once", ""]
    assert tokens.dependencies == [("t.c", False), ("first/once.h", False)]


def test_a_token_knows_its_macros():
    tokens, sources = tokens_of(b"#define INNER(x) x \\\n  + 1\n#define OUTER INNER(2)\n\tf(  OUTER)")
    pos = tokens.positions[tokens.texts.index("+")]
    assert str(sources.locate(pos)) == "t.c:4:6"
    assert [str(macro.locate(index, index)) for macro, index in sources.macro_chain(pos)] == ["t.c:3:15", "t.c:2:3"]


@pytest.mark.parametrize("encoding", ["shift_jis", "euc_jp", "utf-8"])
def test_other_encodings_pass_through(encoding):
    literal = '"日本語"'.encode(encoding)
    tokens, _ = tokens_of(b"/* %s */ %s // %s\n" % (literal, literal, literal))
    assert [text.encode("utf-8", "surrogateescape") for text in tokens.texts] == [literal, b""]


def test_shift_jis_characters_that_end_in_a_backslash():
    assert tokens_of("a // 可能\r\nb // 表\nc".encode("shift_jis"))[0].texts == ["a", "b", "c", ""]
    assert tokens_of("a // 表\\\nb".encode())[0].texts == ["a", ""]
    with pytest.raises(BuildError) as failure:
        tokens_of('puts("可能");'.encode("shift_jis"))
    assert "Shift-JIS" in render(failure.value.diagnostics[0])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named(encoding):
    with pytest.raises(BuildError, match="UTF-16"):
        tokens_of("int main() {}".encode(encoding))


def test_trigraphs_need_a_strict_standard():
    assert text_of(b'"??!" ??(') == '"??!" ??(\n'
    assert text_of(b'??=define A ??/\n"??!"\nA ??(', gnu=False) == '"|" [\n'


def test_command_line_macros():
    macros = [("A", "1"), ("F(x)", "x // \\"), ("B", "2"), ("A", None), ("linux", None)]
    assert text_of(b"A F(B) linux", macros=macros, forced_includes=["once.h"]) == "once\nA 2 linux\n"


def test_dump_of_macros():
    lines = text_of(b"#define F(a, b...) a  +b\n#define V(...)", dump_macros=True, optimize=2).splitlines()
    wanted = ["F(a,b...) a +b", "V(...) ", "__OPTIMIZE__ 1", "__INT_MAX__ 0x7fffffff", "__UINT64_C(c) c ## UL"]
    assert {f"#define {line}" for line in wanted} <= set(lines)


def test_source_date_epoch(monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86461")
    assert text_of(b"__DATE__ __TIME__") == '"Jan  2 1970" "00:01:01"\n'


@pytest.mark.parametrize("directive", [b"#include", b"#embed"])
def test_confinement(directive):
    with pytest.raises(BuildError, match="No such file"):
        text_of(directive + b' "first/three.txt"', may_read=lambda path: False)
    assert text_of(b"__has_include(<once.h>)", may_read=lambda path: False) == "0\n"


@pytest.mark.parametrize("body", ["x x x x", "x ## x", "#x #x"])
def test_runaway_growth_is_refused(body):
    source = f"#define G(x) {body}\n#define F(x) G(x)\n" + "F(" * 40 + "a" + ")" * 40
    with pytest.raises(BuildError, match="too large"):
        tokens_of(source.encode())


def test_mutated_cases_never_crash():
    generator = random.Random(1)
    samples = [path.read_bytes() for path in SOURCES]
    for _ in range(400):
        data = bytearray(generator.choice(samples))
        for _ in range(generator.randint(1, 6)):
            start, other = generator.randrange(len(data)), generator.randrange(len(data))
            data[start : start + generator.randrange(4)] = data[other : other + generator.randrange(8)]
        for run in (tokens_of, text_of):
            try:
                run(bytes(data))
            except BuildError as error:
                assert all(map(render, error.diagnostics))
