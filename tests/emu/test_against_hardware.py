"""The emulated processor against a real one, and its instruction decoder against capstone."""

import capstone
import pytest
import random_instructions
from emulating import build_text, built
from harness import needs_native, run_emulated, run_native
from tcc_py.elf.executable import read_executable
from tcc_py.emu.machine.instructions import Instruction

# How many cases, and how many instructions in each at most.
TABLES = {"INTEGER": (1200, 6), "VECTOR": (600, 4), "FLOAT": (800, 1), "X87": (200, 1)}


@needs_native
@pytest.mark.parametrize("table", TABLES)
def test_random_instructions(table, folder):
    cases = random_instructions.make_cases(2027, getattr(random_instructions, table), *TABLES[table])
    image = build_text(folder, "cases.s", random_instructions.program(cases), "-nostdlib")
    expected = run_native(image, folder).stdout
    for counted in False, True:
        actual = run_emulated(image, folder, count_instructions=counted).stdout
        assert random_instructions.differences(cases, expected, actual, floats=table == "FLOAT")[:5] == []


def test_instruction_lengths(libc, folder):
    tables = [form for table in TABLES for form in getattr(random_instructions, table)]
    cases = random_instructions.make_cases(1, tables, 500, 6)
    for image in built("probe.c"), build_text(folder, "cases.s", random_instructions.program(cases), "-nostdlib"):
        code = read_executable(image, "program").section_data(".text")
        expected = list(capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64).disasm_lite(code, 0))
        assert len(expected) > 1000
        assert [
            (name, operands) for at, size, name, operands in expected if Instruction(code, 0, at).size != size
        ] == []
