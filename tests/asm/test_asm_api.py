"""Pieces, line tables, included files and warnings."""

import io
import pickle
import random
import subprocess
import sys

import pytest
from elftools.elf.elffile import ELFFile
from tcc_py.asm import LineCache, Settings, assemble, assemble_piece, join_pieces
from tcc_py.diagnostics import BuildError
from tcc_py.elf.model import COMPILED
from tcc_py.elf.writer import write_object


def function(number, body=""):
    return f"""\
.section .text.f{number},"ax",@progbits
.p2align 4
.type f{number}, @function
f{number}:
.cfi_startproc
.loc 1 {10 * number + 1}
.L{number}_1:
\tpushq\t%rbx
.cfi_def_cfa_offset 16
\tmovl\t$.LC{(number + 1) % 4}, %edi
\tjne\t.L{number}_1
.loc 1 {10 * number + 2}
{body}
\tjmp\tf{(number + 1) % 4}
.L{number}_end:
.cfi_endproc
.size f{number}, .-f{number}
.section .rodata.str1.1,"aMS",@progbits,1
.LC{number}: .string "{number}"
.section .table,"a"
.byte {number}
.balign 8
.quad .L{number}_1
.uleb128 .L0_end - f0
.lcomm count{number}, 4
"""


def joined(texts, rng):
    batches = [texts[0]]
    for text in texts[1:]:
        if rng.random() < 0.5:
            batches.append("")
        batches[-1] += text
    cache = LineCache()
    pieces = [pickle.loads(pickle.dumps(assemble_piece(batch, "a.c", cache))) for batch in batches]
    alone = all(piece.unit for piece in pieces)
    return write_object(join_pieces(pieces, "a.c")), alone


TIES = {
    "nothing": ("", ""),
    "own numeric labels": ("1: jmp 1b", "1: jmp 1b"),
    "constant": (".set five, 5", "add $five, %ecx"),
    "macro": (".macro twice\nnop\nnop\n.endm", "twice"),
    "forward label": ("jmp 7f", "7:"),
    "backward label": ("7:", "jmp 7b"),
    "shared code": (".pushsection .text.hot\nhot: ret\n.popsection", ".pushsection .text.hot\njmp hot\n.popsection"),
    "weak elsewhere": ("again: jmp again", ".weak again"),
    "distance": ("a: nop\nb:", "add $b-a, %ecx"),
    "sticky is_stmt": (".loc 1 5 0 is_stmt 0", ""),
}


@pytest.mark.parametrize("tie", TIES)
def test_pieces_join_to_what_the_whole_text_gives(tie):
    first, second = TIES[tie]
    texts = ['.file "a.c"\n.file 1 "a.c"\n', function(0), function(1, first), function(2), function(3, second)]
    whole = write_object(assemble("".join(texts), "a.c", origin=COMPILED))
    for seed in range(8):
        result, alone = joined(texts, random.Random(seed))
        assert result == whole
        assert alone or tie not in ("nothing", "own numeric labels")


def test_joining_reports_a_piece_s_error_at_its_line_in_the_whole():
    pieces = [assemble_piece(text, "a.c") for text in (".text\nnop\n", ".text\nnope\n")]
    with pytest.raises(BuildError, match=r"a\.c:4:1: error: unknown instruction"):
        join_pieces(pieces, "a.c")


def rows(text, **settings):
    obj = assemble(text, "a.s", settings=Settings(**settings))
    dwarf = ELFFile(io.BytesIO(write_object(obj))).get_dwarf_info()
    program = dwarf.line_program_for_CU(next(dwarf.iter_CUs()))
    names = [""] * (program["version"] < 5) + [entry.name.decode() for entry in program["file_entry"]]
    states = [entry.state for entry in program.get_entries() if entry.state]
    return [
        (state.address, "end") if state.end_sequence else (state.address, names[state.file], state.line)
        for state in states
    ]


@pytest.mark.parametrize("version_5", ["", '.file 0 "/src" "a.c"\n'])
def test_loc_makes_a_line_table(version_5):
    text = '.file 1 "a.c"\n.file 2 "b.h"\n.loc 1 500 3\njz 1f\n.loc 2 7\n.skip 200\n1:\n.loc 1 501 1 prologue_end\nret'
    assert rows(version_5 + text, lines=True) == [(0, "a.c", 500), (6, "b.h", 7), (206, "a.c", 501), (207, "end")]


def test_own_lines_follow_line_markers_and_macro_calls():
    text = '.macro two\nnop\nnop\n.endm\nnop\n\ntwo\n# 40 "b.S"\n.data\n.byte 1\n.text\njmp .\nnop\n'
    assert rows(text, lines=True) == [(0, "a.s", 5), (1, "a.s", 7), (3, "b.S", 43), (5, "b.S", 44), (6, "end")]


def test_an_error_follows_line_markers():
    with pytest.raises(BuildError, match=r"b\.S:13:1: error"):
        assemble('# 12 "b.S"\nnop\nnope\n', "a.s")


def test_included_files(tmp_path):
    (tmp_path / "defs.inc").write_bytes(b"\xef\xbb\xbfanswer = 42 # caf\xe9\r\n")
    (tmp_path / "blob").write_bytes(b"0123456789")
    text = '.include "defs.inc"\n.byte answer, given\n.incbin "blob", 2, 3\n'
    settings = Settings(include_dirs=[str(tmp_path)], defsyms={"given": 1})
    assert assemble(text, "a.s", settings=settings).sections[0].data == b"*\x01234"


@pytest.mark.parametrize("directive", [".include", ".incbin"])
@pytest.mark.parametrize("name", ["answers", "absent"])
def test_may_read_confines_included_files(tmp_path, directive, name):
    (tmp_path / "answers").write_text("nop\n")
    with pytest.raises(BuildError, match="outside the folders that may be read"):
        assemble(f'{directive} "{tmp_path / name}"', "a.s", settings=Settings(may_read=lambda path: False))


def test_a_file_that_includes_itself_is_refused(tmp_path):
    path = tmp_path / "a.s"
    path.write_text('.include "a.s"\n')
    with pytest.raises(BuildError, match="nested more than"):
        assemble(path.read_text(), str(path))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ret\n.data\nmain: ret\nret", "a.s:3:7: warning: this code is in .data"),
        ("inc (%rax)", "a.s:1:1: warning: nothing gives the size of the memory operand of 'inc', so it is taken as 32"),
    ],
)
def test_warning(text, message):
    warnings = []
    assemble(text, "a.s", warnings=warnings)
    assert [str(warning)[: len(message)] for warning in warnings] == [message]


def test_a_repeated_line_does_not_flood_the_warnings():
    warnings = []
    assemble("n = 256\n.rept 5000\n.byte n\nn = n + 1\n.endr\n.byte 999", "a.s", warnings=warnings)
    assert [warning.location.line for warning in warnings] == [3] * 10 + [6]


def test_an_instruction_outside_the_table_is_put_to_keystone():
    pytest.importorskip("keystone", reason="Keystone has no wheel for this host")
    obj = assemble("vaddps 16(%r9), %ymm10, %ymm11\nvpshufd $3, %xmm1, %xmm2", "a.s")
    assert obj.sections[0].data.hex(" ") == "c4 41 2c 58 59 10 c5 f9 70 d1 03"


def test_a_line_remembered_from_another_file_follows_this_one_s_symbols():
    use, cache = ".intel_syntax noprefix\nmov edx, length\n", LineCache()
    assert assemble(use, "a.s", cache=cache).sections[0].data.hex() == "8b142500000000"
    text = "length = end - start\n" + use + "start: nop\nend:\n"
    assert assemble(text, "b.s", cache=cache).sections[0].data.hex() == "ba0100000090"


def test_the_table_serves_without_keystone():
    script = """import sys; sys.modules["keystone"] = None
from tcc_py.asm import assemble
print(assemble("addps %xmm1, %xmm2", "a.s").sections[0].data.hex())
assemble("vaddps %xmm1, %xmm2, %xmm3", "a.s")"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "0f58d1\n"
    assert "BuildError" in done.stderr and "no form of 'vaddps'" in done.stderr
