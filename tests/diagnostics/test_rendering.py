import json

import pytest
from tcc_py.cc.source.warning_table import WarningSettings
from tcc_py.diagnostics import Diagnostic, Location, nearest, render, render_json


def shown(text, word):
    location = Location("a.c", 3, text.index(word) + 1, len(word), text)
    return render(Diagnostic("error", "wrong", location)).split("\n")


def test_underline_follows_tabs_and_wide_characters():
    assert shown('\tf("日本",\t変数);', "変数") == [
        "a.c:3:10: error: wrong",
        '    3 |         f("日本",       変数);',
        "      |                         ^~~~",
    ]


def test_control_characters_and_foreign_bytes_are_spelt_out():
    assert shown('"\x1b[2J\u202e\udce9" x', "x")[1:] == [
        '    3 | "<U+001B>[2J<U+202E><e9>" x',
        "      |                           ^",
    ]
    assert render(Diagnostic("error", "a\x1bb", Location("new\nline.c"))) == "new<U+000A>line.c: error: a<U+001B>b"


def test_a_long_line_is_cut_around_the_span():
    _, line, underline = shown("a" * 5000 + "X" + "b" * 5000, "X")
    assert len(line) < 250
    assert line.index("X") == underline.index("^")


def test_notes_options_and_colour():
    warning = Diagnostic("warning", "odd", Location("a.c", 1), [Diagnostic("note", "why")], "format")
    assert render(warning) == "a.c:1: warning: odd [-Wformat]\n      note: why"
    assert "\x1b[1;35mwarning:\x1b[0m odd" in render(warning, True)


def test_json():
    error = Diagnostic("error", "odd", Location("a.c", 1, 5, 3), [Diagnostic("note", "why")], "format")
    caret = {"file": "a.c", "line": 1, "column": 5}
    assert json.loads(render_json([error])) == [
        {
            "kind": "error",
            "message": "odd",
            "option": "-Werror=format",
            "locations": [{"caret": caret, "finish": caret | {"column": 7}}],
            "children": [{"kind": "note", "message": "why", "locations": [], "children": []}],
        }
    ]


@pytest.mark.parametrize(
    ("name", "near"), [("pritnf", "printf"), ("Count", "count"), ("mian", "main"), ("x", None), ("total", None)]
)
def test_nearest(name, near):
    assert nearest(name, ["printf", "count", "main", "y", "_total"]) == near


@pytest.mark.parametrize(
    ("flags", "name", "severity"),
    [
        ("", "format", "warning"),
        ("", "unused-variable", "ignored"),
        ("all", "unused-variable", "warning"),
        ("all", "sign-compare", "ignored"),
        ("extra", "sign-compare", "warning"),
        ("no-unused-variable all", "unused-variable", "ignored"),
        ("no-unused all", "unused-variable", "ignored"),
        ("no-format", "format-extra-args", "ignored"),
        ("error", "format", "error"),
        ("error", "shadow", "ignored"),
        ("error=shadow", "shadow", "error"),
        ("no-error=format error", "format", "warning"),
    ],
)
def test_warning_flags(flags, name, severity):
    assert WarningSettings(flags.split()).severity(name) == severity


def test_near_names_among_very_many():
    names = [f"register_{number}_mask" for number in range(20_000)]
    assert nearest("regster_12345_mask", names) == "register_12345_mask"
    assert nearest("register_12345_maks", names) == "register_12345_mask"
    assert nearest("REGISTER_7_MASK", names) == "register_7_mask"
