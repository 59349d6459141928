"""What our objects need, to be linked by other tools. `python -m conformance mixed-tools` tries that for real."""

from pathlib import Path

from harness import build, run_emulated
from tcc_py.elf.archive import Archive
from tcc_py.elf.reader import read_object

MACROS = """
#include <ctype.h>
#include <setjmp.h>
int main(int argc, char **argv) {
    sigjmp_buf buffer;
    return sigsetjmp(buffer, 0) + !!isalpha(argv[1][0]) + 2 * !!isdigit(argv[1][1]) + 4 * !!isspace(-argc);
}
"""


def test_an_object_imports_only_names_that_glibc_has(command, folder, libc):
    (folder / "a.c").write_text(MACROS)
    assert command("cc", "-c", "a.c") == (0, "", "")
    names = {symbol.name for symbol in read_object((folder / "a.o").read_bytes(), "a.o").symbols}
    assert {name for name in names if "ctype" in name or "setjmp" in name} == {"__ctype_b_loc", "__sigsetjmp"}
    assert run_emulated(build("a.o"), folder, ["x1"]).status == 3


def test_no_member_of_libc_asks_gnu_ld_for_an_executable_stack(libc):
    archive = Archive(Path(libc).read_bytes(), libc)
    members = map(archive.member, archive.offsets())
    assert [name for name, data in members if b".note.GNU-stack" not in data] == []
