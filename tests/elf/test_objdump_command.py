"""`tcc-py objdump`. The expected texts in objdump/ are GNU objdump 2.40's, for the same object."""

import platform
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from tcc_py.elf import constants as c
from tcc_py.elf.model import COMMON, UNDEFINED, ObjectFile, Section, Symbol
from tcc_py.elf.writer import write_object

from tcc_py.cli import execute

CODE = bytes.fromhex(
    "55 4889e5 4883e4f0 48c745f8ffffffff 488d3d00000000 e800000000 8b0418 488b04c500000000 0fb606 d320 7402 f348ab"
    "66480f6ec0 dec1 d8c9 64488b042528000000 ff5008 f00fb10a 0f1f4000 6690 c9 c3 06"
)


def write_sample(path):
    text = Section(".text", c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_EXECINSTR, 16, CODE)
    text.relocations += [(0x13, c.R_X86_64_PC32, 1, -4), (0x18, c.R_X86_64_PLT32, 2, -4)]
    strings = Section(".rodata", c.SHT_PROGBITS, c.SHF_ALLOC, 1, b"Hello, wide world!\n\0")
    symbols = [
        Symbol("main", c.STB_GLOBAL, c.STT_FUNC, 0, 0, len(CODE)),
        Symbol("", c.STB_LOCAL, c.STT_SECTION, 1),
        Symbol("puts", c.STB_GLOBAL, c.STT_NOTYPE, UNDEFINED),
        Symbol("again", c.STB_LOCAL, c.STT_NOTYPE, 0, 0x2E),
        Symbol("buffer", c.STB_GLOBAL, c.STT_OBJECT, COMMON, 8, 64),
    ]
    Path(path).write_bytes(write_object(ObjectFile("", [text, strings], symbols)))


@pytest.mark.parametrize(("flags", "name"), [("-dr", "att"), ("-d -M intel", "intel"), ("-fhtrs", "tables")])
def test_output(flags, name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_sample("sample.o")
    assert execute(["objdump", *flags.split(), "sample.o"]) == 0
    expected = (Path(__file__).parent / "objdump" / f"{name}.txt").read_text()
    assert [line.rstrip() for line in capsys.readouterr().out.splitlines()] == expected.splitlines()


@pytest.mark.skipif(
    not shutil.which("gcc") or (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="needs gcc to make a dynamically linked program",
)
@pytest.mark.parametrize("flags", ["-no-pie", "-fcf-protection -Wl,-z,ibtplt"])
def test_calls_to_shared_libraries_are_named(flags, tmp_path, capsys):
    source, program = '#include <stdio.h>\nint main(void) { puts("?"); return getchar(); }', str(tmp_path / "program")
    subprocess.run(["gcc", "-s", *flags.split(), "-xc", "-", "-o", program], input=source, text=True, check=True)
    assert execute(["objdump", "-d", program]) == 0
    assert re.search(r"call +\w+ <puts@plt>\n.*call +\w+ <getchar@plt>", capsys.readouterr().out)


def test_nothing_asked_for(capsys):
    assert execute(["objdump", "a.out"]) == 1
    assert "say what to show" in capsys.readouterr().err
