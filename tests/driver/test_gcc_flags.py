"""Reading gcc's command line."""

import shlex

import pytest
from tcc_py.diagnostics import BuildError
from tcc_py.libc import INCLUDE_FOLDER

from tcc_py.console import UsageError
from tcc_py.gcc_flags import CommandLine


def read(line):
    return CommandLine(shlex.split(line))


@pytest.mark.parametrize(
    ("line", "attribute", "value"),
    [
        ("-O", "optimize", 1),
        ("-O2 -O0", "optimize", 0),
        ("-Os", "optimize", 2),
        ("-O9", "optimize", 3),
        ("-DA -D B=x=y -DC= -UA", "macros", [("A", "1"), ("B", "x=y"), ("C", ""), ("A", None)]),
        ("-Wp,-DA,-UB", "macros", [("A", "1"), ("B", None)]),
        ("-Ia -I b", "include_dirs", ["a", "b"]),
        ("-idirafter z -isystem a", "system_dirs", ["a", INCLUDE_FOLDER, "z"]),
        ("-nostdinc", "system_dirs", []),
        ("-std=gnu2x", "standard", 2023),
        ("--std=c11", "gnu", False),
        ("-ansi", "standard", 1989),
        ("-Wall -W -Wno-unused -pedantic", "warnings", ["all", "extra", "no-unused", "pedantic"]),
        ("-ffreestanding", "hosted", False),
        ("-fno-builtin-printf", "builtins", False),
        ("-fcommon -fno-common", "common", False),
        ("-funsigned-char", "signed_char", False),
        ("-fno-strict-overflow", "wrapv", True),
        ("-ggdb3", "debug", True),
        ("-g -g0", "lines", False),
        ("-masm=intel", "intel_syntax", True),
    ],
)
def test_option(line, attribute, value):
    assert getattr(read(line).request.options, attribute) == value


def test_files_and_linker_flags_keep_their_order():
    command = read("a.c -Wl,--whole-archive b.a -Xlinker --no-whole-archive -l m x.h -x assembler c -xnone d.o -e go")
    assert command.request.linker_words == shlex.split("a.c --whole-archive b.a --no-whole-archive -lm c d.o -e go")
    assert [source.language for source in command.request.sources] == ["c", "c-header", "assembler"]


def test_the_earliest_stop_wins():
    assert [read(line).stage for line in ("-c -S", "-E -c", "-c -MD", "-c -M")] == [
        "compile",
        "preprocess",
        "assemble",
        "dependencies",
    ]


def test_flags_that_change_nothing_are_accepted_in_silence():
    line = "-fPIC -pipe -static -rdynamic -march=native -m64 -mno-sse4 -fno-stack-protector --param a=1 -arch x86_64"
    command = read(f"{line} -fomit-frame-pointer -flto -Wa,--noexecstack -no-pie")
    assert (command.complaints, command.inputs) == ([], [])


def test_an_unknown_feature_is_named():
    assert "'-fwrapvv' is ignored" in read("-fwrapvv").complaints[0].message


@pytest.mark.parametrize(
    "line",
    ["-m32", "-shared", "-fshort-enums", "-fopenmp", "-std=c++17", "--frobnicate", "-Ox", "-o", "-mno-sse", "--trace"],
)
def test_refused_by_name(line):
    with pytest.raises(UsageError, match=line.replace("+", r"\+")):
        read(line)


def test_cpp_sources_are_told_what_they_are():
    with pytest.raises(BuildError, match=r"C\+\+"):
        read("main.cpp")


def test_response_files(folder):
    (folder / "outer").write_text("-O2 @inner\r\n'a b.c'")
    (folder / "inner").write_text('-DX="1 2"')
    command = read("@outer")
    assert (command.inputs, command.request.options.macros) == (["a b.c"], [("X", "1 2")])
    (folder / "inner").write_text("@outer")
    with pytest.raises(BuildError, match="without end"):
        read("@outer")
