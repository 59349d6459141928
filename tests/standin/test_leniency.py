"""Slips in learners' assembly that GNU as lets pass. Each gives the same bytes as its correct spelling."""

import pytest
from tcc_py.asm import assemble
from tcc_py.elf.writer import write_object

INTEL = ".intel_syntax noprefix\n"


@pytest.mark.parametrize(
    ("slip", "correct", "warning"),
    [
        ("movb $300, %al", "movb $44, %al", "1:6: warning: 300 does not fit in 8 bits, so it is cut down to 44"),
        ("movb $-129, (%rax)", "movb $127, (%rax)", "1:6: warning: -129 does not fit in 8 bits"),
        ("addl $0x100000001, %ecx", "addl $1, %ecx", "1:6: warning: 4294967297 does not fit in 32 bits"),
        ("cmpl $0x1ffffffff, %ecx", "cmpl $-1, %ecx", "1:6: warning: 8589934591 does not fit in 32 bits"),
        (INTEL + "mov ax, 65537", INTEL + "mov ax, 1", "2:9: warning: 65537 does not fit in 16 bits"),
        (".byte 1, 256, 2", ".byte 1, 0, 2", "1:10: warning: 256 does not fit in 8 bits"),
        ('.string "a\n\nb"\nret', '.string "a\\n\\nb"\nret', "1:9: warning: this string runs on past the end"),
        ('.string "\\xffffffe3"', '.string "\\343"', ""),
        (INTEL + "x: mov rax, OFFSET FLAG:x", INTEL + "x: mov rax, OFFSET FLAT:x", ""),
    ],
)
def test_slip(slip, correct, warning):
    warnings = []
    twice = assemble(f"{slip}\n{slip.replace('x:', 'y:')}", "a.s", warnings=warnings)
    assert write_object(twice) == write_object(assemble(f"{correct}\n{correct.replace('x:', 'y:')}", "a.s"))
    assert len(warnings) == (2 if warning else 0)
    assert not warning or str(warnings[0]).startswith(f"a.s:{warning}")
