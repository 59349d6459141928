"""A file as people really save or name it works like a clean one, or the message names the cause."""

import struct

import pytest

import tcc_py

C = """\
/* COMMENT */
#include <stdio.h>
#define TWICE(x) \\
    ((x) * 2)
int main(void)
{
    // COMMENT
    printf("%d TEXT %d\\n", TWICE(21), __LINE__);
}
"""
ASSEMBLY = """\
# COMMENT
    .macro say text
    leaq \\text(%rip), %rdi
    call puts
    .endm
    .globl main
main:
    pushq %rbp  /* COMMENT */
    say message
    xorl %eax, %eax  # COMMENT
    popq %rbp
    ret
message: .asciz "42 TEXT 8"
"""
SOURCES = {".c": C, ".s": ASSEMBLY, ".S": ASSEMBLY.replace("# COMMENT", "// COMMENT")}
each_language = pytest.mark.parametrize("suffix", SOURCES)

FORMS = {
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "no final newline": lambda data: data.rstrip(),
    "tabs": lambda data: data.replace(b"    ", b"\t"),
    "form feeds": lambda data: data.replace(b"\n    ", b"\n\f\v") + b"\f\n",
}


@each_language
@pytest.mark.parametrize("form", FORMS)
def test_line_ends_and_blanks(libc, folder, suffix, form):
    (path := folder / f"a{suffix}").write_bytes(FORMS[form](SOURCES[suffix].encode()))
    program = tcc_py.build(path)
    assert (program.run().stdout, program.warnings) == ("42 TEXT 8\n", [])


@each_language
@pytest.mark.parametrize(
    ("encoding", "comment", "text"),
    [("shift_jis", "結果の表", "日本語"), ("euc_jp", "結果の表", "日本語"), ("latin-1", "café\x85\xa0", "naïve\x85")],
)
def test_bytes_pass_through(libc, folder, suffix, encoding, comment, text):
    source = SOURCES[suffix].replace("COMMENT", comment).replace("TEXT", text)
    (path := folder / f"a{suffix}").write_bytes(source.encode(encoding))
    assert tcc_py.build(path).run().stdout_bytes == f"42 {text} 8\n".encode(encoding)


@pytest.mark.parametrize("name", ["two words", 'it\'s "so"', "課題 一", "back\\slash $x;#%s", "new\nline"])
@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".c", "int main(void) {\nreturn *(volatile int *)0; }"),
        (".s", ".globl main\nmain: movl 0, %eax"),
        (".S", ".globl main\nmain: movl 0, %eax"),
    ],
    ids=["c", "s", "S"],
)
def test_paths(libc, folder, name, suffix, text):
    (folder / name).mkdir()
    (folder / (path := f"{name}/{name}{suffix}")).write_text(text)
    location = tcc_py.build(path, flags="-g").emulate().diagnostics[0].location
    assert (location.path.removeprefix(f"{folder}/"), location.line, location.text) == (path, 2, text.split("\n")[1])


ARM64_OBJECT = b"\x7fELF\2\1\1".ljust(16, b"\0") + struct.pack("<HHI", 1, 183, 1).ljust(48, b"\0")
MACH_O = struct.pack("<IIII", 0xFEEDFACF, 0x0100000C, 0, 1).ljust(64, b"\0")
ARM64_ASSEMBLY = b".globl _main\n_main:\n\tstp x29, x30, [sp, #-16]!\n\tmov w0, #0\n\tldp x29, x30, [sp], #16\n\tret\n"


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *((f"a{suffix}", text.encode("utf-16"), "UTF-16") for suffix, text in SOURCES.items()),
        *((f"a{suffix}", text.encode("utf-16-be"), "UTF-16") for suffix, text in SOURCES.items()),
        ("a.cpp", b"int main() {}", "C++"),
        ("a.c", b"#include <iostream>\nint main() { std::cout << 1; }", "C++"),
        ("a.c", b"using namespace std;\nint main() {}", "C++"),
        ("a.c", b"class A { public: int x; };\nint main() {}", "C++"),
        ("a.o", MACH_O, "Mach-O"),
        ("a.out", MACH_O, "Mach-O"),
        ("a.o", ARM64_OBJECT, "arm64"),
        ("a.s", ARM64_ASSEMBLY, "arm64"),
        ("a.c", ARM64_OBJECT, "binary"),
        ("a.s", MACH_O, "binary"),
        ("a.c", None, "folder"),
        ("project", None, "folder"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("verb", ["build", "emu"])
def test_the_message_names_the_cause(libc, command, folder, verb, name, data, cause):
    (folder / name).mkdir() if data is None else (folder / name).write_bytes(data)
    status, _, messages = command(verb, name)
    assert status == 1 and cause in messages
