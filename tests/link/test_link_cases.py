"""Runs the cases in programs.txt and errors.txt through `tcc-py ld`.

A case is `=== title`, then `key: value` lines, then its files: `--- NAME.s`, or `--- ARCHIVE MEMBER.s`. Members of
libc.a count as our own libc's. Every link ends with a `_start` that exits with what `main` returns.
"""

import platform
import re
import subprocess
import sys
from pathlib import Path

import pytest
from tcc_py.asm import assemble
from tcc_py.elf.archive import write_archive
from tcc_py.elf.executable import read_executable
from tcc_py.elf.model import HAND_WRITTEN, LIBC
from tcc_py.elf.writer import write_object

from tcc_py.cli import execute

START = ".globl _start\n_start: call main\nmovl %eax, %edi\nmovl $60, %eax\nsyscall\n"
IS_NATIVE = sys.platform == "linux" and platform.machine() == "x86_64"


class Case:
    def __init__(self, text):
        header, *files = re.split(r"^--- ", text, flags=re.MULTILINE)
        self.title, *lines = header.splitlines()
        self.settings = [line.split(": ", 1) for line in lines]
        self.files = [file.split("\n", 1) for file in files] + [["libc.a start.s", START]]

    def values(self, key):
        return [value for name, value in self.settings if name == key]

    def words(self, key):
        return " ".join(self.values(key)).split()

    def write_inputs(self):
        objects, archives = {}, {}
        for names, text in self.files:
            archive, _, source = names.rpartition(" ")
            origin = LIBC if archive == "libc.a" else HAND_WRITTEN
            data = write_object(assemble(text, source, origin=origin, warnings=[]))
            name = source.replace(".s", ".o")
            if archive:
                archives.setdefault(archive, []).append((name, data))
            objects[archive or name] = write_archive(archives[archive]) if archive else data
        for name, data in objects.items():
            Path(name).write_bytes(data)
        return list(objects)


def cases(name):
    texts = re.split(r"^=== ", Path(__file__).with_name(name).read_text(), flags=re.MULTILINE)[1:]
    return pytest.mark.parametrize("case", list(map(Case, texts)), ids=lambda case: case.title)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def status_of_output():
    command = ["./a.out"] if IS_NATIVE else [sys.executable, "-m", "tcc_py", "emu", "a.out"]
    return subprocess.run(command, timeout=60).returncode


@cases("programs.txt")
def test_program(case, capsys):
    assert execute(["ld", *case.words("flags"), *case.write_inputs()]) == 0
    said = capsys.readouterr().err
    assert [text for text in case.values("says") if text not in said] == []
    assert bool(said) == bool(case.values("says")), said
    assert [str(status_of_output())] == case.values("status")

    sizes = {symbol.name: symbol.size for symbol in read_executable(Path("a.out").read_bytes(), "a.out").symbols}
    assert set(case.words("has")) <= sizes.keys()
    assert not set(case.words("lacks")) & sizes.keys()
    for name, size in map(str.split, case.values("size")):
        assert sizes[name] == int(size)


@cases("programs.txt")
def test_program_after_a_partial_link(case):
    inputs = case.write_inputs()
    objects = [name for name in inputs if name.endswith(".o")]
    assert execute(["ld", "-r", "-o", "all.o", *objects]) == 0
    assert execute(["ld", *case.words("flags"), "all.o", *(name for name in inputs if name not in objects)]) == 0
    assert [str(status_of_output())] == case.values("status")


@cases("errors.txt")
def test_error(case, capsys):
    assert execute(["ld", *case.words("flags"), *case.write_inputs()]) == 1
    said = capsys.readouterr().err
    assert [text for text in case.values("says") if text not in said] == [], said
    assert not Path("a.out").exists()
