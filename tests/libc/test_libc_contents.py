"""What the headers promise, and what a program pays for."""

import re
from pathlib import Path

from harness import ROOT, build
from tcc_py.elf.archive import Archive
from tcc_py.elf.executable import read_executable

INCLUDE = ROOT / "libc" / "include"
HEADERS = [path.relative_to(INCLUDE).as_posix() for path in sorted(INCLUDE.rglob("*.h")) if path.parent.name != "bits"]


def test_every_declared_function_exists(libc, command, folder):
    includes = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}>\n" for name in HEADERS)
    (folder / "headers.c").write_text(includes)
    _, text, _ = command("cc", "-E", "-P", "headers.c")
    functions = set(re.findall(r"^ *(?!typedef|static|return)\w[\w *]*?[ *](\w+) ?\((?!\*)", text, re.MULTILINE))
    functions -= {"__attribute__"}
    assert len(functions) > 900
    table = f"void *volatile all[] = {{{', '.join(sorted(functions))}}};\n"
    (folder / "all.c").write_text(includes + table + "int main(void) { return !all[0]; }\n")
    build("all.c")


def test_every_public_symbol_is_declared(libc):
    """A configure script links a name to see whether it exists, and the program then expects it in a header."""
    words = {word for header in INCLUDE.rglob("*.h") for word in re.findall(r"\w+", header.read_text())}
    defined = {name for name in Archive(Path(libc).read_bytes(), libc).index() if not name.startswith("_")}
    assert len(defined) > 900
    assert defined - words == set()


def test_each_header_stands_alone_in_strict_c(command, folder):
    sources = [f"{number}.c" for number in range(len(HEADERS))]
    for source, header in zip(sources, HEADERS, strict=True):
        (folder / source).write_text(f"#include <{header}>\n#include <{header}>\nint unit;\n")
    assert command("cc", "-std=c11", "-Wall", "-fsyntax-only", "-j1", *sources) == (0, "", "")


def test_printf_hello_is_small(libc, folder):
    (folder / "hello.c").write_text('#include <stdio.h>\nint main(int argc) { printf("hello %d\\n", argc); }\n')
    assert len(build("-w", "-s", "hello.c")) < 26_000
    symbols = {symbol.name for symbol in read_executable(build("-w", "hello.c"), "hello").symbols}
    assert "printf" in symbols
    assert not symbols & {"malloc", "fopen", "pthread_create", "__scan"}
