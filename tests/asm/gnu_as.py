"""GNU as as an oracle, and a description of an object that leaves out what two assemblers may choose differently."""

import shutil
import subprocess

import pytest
from tcc_py.elf import constants as elf
from tcc_py.elf.reader import read_object


def _has_x86_binutils():
    if not all(map(shutil.which, ("as", "objdump", "readelf"))):
        return False
    return "x86_64-linux" in subprocess.run(["as", "--version"], capture_output=True, text=True).stdout


needs_gnu_as = pytest.mark.skipif(not _has_x86_binutils(), reason="GNU binutils for x86-64 are not installed")

# GNU as makes these in its own way, or makes them unasked.
GENERATED = (".debug_line", ".debug_line_str", ".comment", ".note.gnu.property")


def gnu_object(source, output):
    result = subprocess.run(["as", "-o", output, source], capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stderr
    return read_object(output.read_bytes(), str(output))


def describe(obj):
    def target(index, addend):
        symbol = obj.symbols[index]
        if symbol.binding != elf.STB_LOCAL:
            return symbol.name, addend
        return obj.sections[symbol.section].name if symbol.section >= 0 else "", symbol.value + addend

    description = {}
    for section in obj.sections:
        if section.size and section.name not in GENERATED:
            name = f"{section.name} {section.group}"
            description[name, "header"] = section.kind, section.flags, section.size, section.align, section.entry_size
            description[name, "data"] = bytes(section.data)
            description[name, "relocations"] = sorted((r[0], r[1], *target(*r[2:])) for r in section.relocations)
    description["symbols", ""] = sorted(
        (
            s.name,
            s.binding,
            s.kind,
            s.visibility,
            s.value,
            s.size,
            obj.sections[s.section].name if s.section >= 0 else "",
        )
        for s in obj.symbols
        if s.name and s.kind != elf.STT_SECTION and not s.name.startswith((".L", "_GLOBAL_OFFSET_TABLE_"))
    )
    return description
