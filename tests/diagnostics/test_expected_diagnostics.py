"""Each C file below this folder states, in comments, every error and warning that it must get.

    int x = y;      // error: 'y' undeclared
    int f() {}      // warning: control reaches // note: part of one of its notes
    // error@-1: for the line above, or with +1 for the line below
    // error@9: at column 9 of this line
    // flags: -Wall -Wno-unused -std=c23 -DNAME=1

The text must be part of the message, which for a warning ends in `[-Wname]`. Block comments do as well as line
comments. Notes are checked only where they are stated. Files in preprocess/ are not parsed.
"""

import re
from pathlib import Path

import pytest
from tcc_py.cc.options import Options
from tcc_py.cc.preprocess import HeaderCache, preprocess
from tcc_py.cc.source import Reporter
from tcc_py.diagnostics import BuildError, render

HERE = Path(__file__).parent
EXPECTATION = re.compile(r"/[/*] (error|warning|note)(?:@([-+]\d+)|@(\d+))?: (.*?) *(?=/[/*] (?:err|warn|note)|\*/|$)")
STANDARDS = {"89": 1989, "90": 1989, "99": 1999, "11": 2011, "17": 2017, "23": 2023}


def options_for(text):
    options = Options()
    options.libc_dir = str(HERE.parents[1] / "libc" / "include")
    options.system_dirs = [options.libc_dir]
    for flag in " ".join(re.findall(r"/[/*] flags: (.*?) *(?:\*/|$)", text, re.M)).split():
        if flag.startswith("-W"):
            options.warnings.append(flag[2:])
        elif flag.startswith("-D"):
            options.macros.append((flag[2:].partition("=")[0], flag.partition("=")[2] or "1"))
        elif flag == "-w":
            options.silent = True
        else:
            assert flag.startswith("-std="), f"unknown flag {flag}"
            options.gnu, options.standard = "gnu" in flag, STANDARDS[flag[-2:]]
    return options


def diagnose(path, options):
    reporter = Reporter(options)
    try:
        tokens = preprocess(str(path), path.read_bytes(), options, reporter, HeaderCache())
        if path.parent.name != "preprocess":
            from tcc_py.cc.parse import parse

            parse(tokens, options, reporter)
    except BuildError as error:
        return error.diagnostics
    return reporter.diagnostics


def matches(diagnostic, severity, line, column, text):
    location = diagnostic.location
    return (
        diagnostic.severity == severity
        and location.line == line
        and column in (None, location.column)
        and text in render(diagnostic).partition("\n")[0]
    )


@pytest.mark.parametrize("path", sorted(HERE.glob("*/**/*.c")), ids=lambda path: str(path.relative_to(HERE)))
def test_expected_diagnostics(path):
    text = path.read_text("utf-8", "surrogateescape")
    remaining = diagnose(path, options_for(text))
    missing = []
    latest = None
    for number, line in enumerate(text.split("\n"), 1):
        for severity, shift, column, wanted in EXPECTATION.findall(line):
            if severity == "note" and latest and any(wanted in note.message for note in latest.notes):
                continue
            place = number + int(shift or 0), int(column) if column else None
            latest = next(
                (each for each in remaining if each.location and matches(each, severity, *place, wanted)), None
            )
            if latest:
                remaining.remove(latest)
            else:
                missing.append(f"line {place[0]}: missing {severity}: {wanted}")
    problems = missing + [f"unexpected {render(diagnostic)}" for diagnostic in remaining]
    assert not problems, "\n".join(problems)
