"""However the assembly is asked for, it is the same program."""

import io
import subprocess
from shutil import which

import pytest
from elftools.elf.elffile import ELFFile
from harness import ROOT, build, needs_native, run_emulated, run_native

PROGRAMS = ROOT / "tests/programs"
VARIED = ["codegen/addresses", "codegen/frames", "codegen/switches", "language/complex_numbers", "language/atomics"]


@pytest.mark.parametrize("name", VARIED)
def test_intel_syntax_is_the_same_code(name, libc):
    source = PROGRAMS / f"{name}.c"
    assert build("-O2", source) == build("-O2", "-masm=intel", source)


def test_intel_syntax_with_inline_assembly_and_names_of_registers(tmp_path, libc):
    (tmp_path / "a.c").write_text(r"""
        int rax = 30, offset = 5;
        int main(void) {
            int x = rax + offset;
            asm("add %0, %1\n\tinc %2\n\t{nonsense|add %0, 4}" : "+r"(x) : "i"(2), "m"(x));
            return x;
        }""")
    assert run_emulated(build("-masm=intel", tmp_path / "a.c"), tmp_path).status == 41


@needs_native
@pytest.mark.skipif(not which("gcc"), reason="gcc is the oracle")
@pytest.mark.parametrize("flags", [["-O0"], ["-O2", "-g"], ["-O2", "-masm=intel"]])
@pytest.mark.parametrize("name", VARIED)
def test_gnu_tools_make_a_pie_of_our_assembly(name, flags, folder, command):
    assert command("cc", "-w", "-S", *flags, PROGRAMS / f"{name}.c", "-o", "a.s")[0] == 0
    subprocess.run(["gcc", "-pie", "-Wl,--fatal-warnings", "a.s", "-lm", "-latomic"], check=True)
    outcome = run_native((folder / "a.out").read_bytes(), folder)
    assert outcome.stdout == (PROGRAMS / f"{name}.out").read_bytes()


def test_debugging_information_has_scopes_and_types(tmp_path, libc):
    (tmp_path / "a.c").write_text("""
        typedef struct node { const struct node *next; unsigned flag : 3; } Node;
        int main(int argc, char **argv) {
            Node node = {0};
            for (int i = 0; i < argc; i++) {
                int row[argc];
            }
        }""")
    [unit] = ELFFile(io.BytesIO(build("-g", tmp_path / "a.c"))).get_dwarf_info().iter_CUs()
    named = {
        (die.tag, die.attributes["DW_AT_name"].value): die for die in unit.iter_DIEs() if "DW_AT_name" in die.attributes
    }
    node, i, row = (named["DW_TAG_variable", name] for name in (b"node", b"i", b"row"))
    assert node.get_DIE_from_attribute("DW_AT_type") == named["DW_TAG_typedef", b"Node"]
    assert named["DW_TAG_member", b"flag"].attributes["DW_AT_data_bit_offset"].value == 64
    assert row.get_parent().get_parent() == i.get_parent()
    assert i.get_parent().get_parent() == node.get_parent() == named["DW_TAG_subprogram", b"main"]
    assert row.get_DIE_from_attribute("DW_AT_type").tag == "DW_TAG_array_type"
