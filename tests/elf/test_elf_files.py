"""Objects and archives: what we write, pyelftools and our own reader read back."""

import zlib
from io import BytesIO

import pytest
from elftools.elf.elffile import ELFFile
from tcc_py.diagnostics import BuildError
from tcc_py.elf import constants as c
from tcc_py.elf.archive import Archive, write_archive
from tcc_py.elf.executable import read_executable
from tcc_py.elf.model import ABSOLUTE, COMMON, HAND_WRITTEN, UNDEFINED, ObjectFile, Section, Symbol
from tcc_py.elf.reader import read_object
from tcc_py.elf.writer import write_object


def sample(name="entry"):
    code = Section(".text.entry", c.SHT_PROGBITS, c.SHF_ALLOC | c.SHF_EXECINSTR, 16, b"\xe8\0\0\0\0\xc3")
    code.relocations.append((1, c.R_X86_64_PLT32, 1, -4))
    code.group = name
    zeros = Section(".bss", c.SHT_NOBITS, c.SHF_ALLOC | c.SHF_WRITE, 8)
    zeros.size = 1 << 33
    symbols = [
        Symbol(name, c.STB_GLOBAL, c.STT_FUNC, 0, 0, 6),
        Symbol("挨拶", c.STB_WEAK, c.STT_NOTYPE, UNDEFINED),
        Symbol("shared", c.STB_GLOBAL, c.STT_OBJECT, COMMON, 8, 24),
        Symbol("limit", c.STB_LOCAL, c.STT_NOTYPE, ABSOLUTE, 99),
    ]
    return write_object(ObjectFile("sample.o", [code, zeros], symbols, HAND_WRITTEN))


def test_pyelftools_reads_an_object():
    elf = ELFFile(BytesIO(sample()))
    table = elf.get_section_by_name(".symtab")
    assert [symbol["st_shndx"] for symbol in table.iter_symbols()] == [
        "SHN_UNDEF",
        "SHN_ABS",
        2,
        "SHN_UNDEF",
        "SHN_COMMON",
    ]
    assert table["sh_info"] == 2
    (relocation,) = elf.get_section_by_name(".rela.text.entry").iter_relocations()
    assert (relocation["r_offset"], relocation["r_info_sym"], relocation["r_addend"]) == (1, 3, -4)
    assert elf.get_section_by_name(".bss")["sh_size"] == 1 << 33
    assert [note["n_name"] for note in elf.get_section_by_name(".note.tcc-py").iter_notes()] == ["tcc-py"]


def test_reading_and_writing_again_changes_nothing():
    obj = read_object(sample(), "sample.o")
    assert (obj.origin, obj.sections[0].group) == (HAND_WRITTEN, "entry")
    assert obj.symbols[obj.sections[0].relocations[0][2]].name == "挨拶"
    assert write_object(obj) == sample()


def test_more_sections_than_16_bits_count():
    sections = [Section(".data", c.SHT_PROGBITS, c.SHF_ALLOC)] * 66000
    data = write_object(ObjectFile("", sections, [Symbol("far", c.STB_GLOBAL, c.STT_OBJECT, 65999)]))
    obj = read_object(data, "many.o")
    assert (len(obj.sections), obj.symbols[1].section) == (66000, 65999)
    assert ELFFile(BytesIO(data)).num_sections() == 66005


def test_compressed_section():
    data = c.COMPRESSION_HEADER.pack(c.ELFCOMPRESS_ZLIB, 0, 300, 1) + zlib.compress(b"abc" * 100)
    section = Section(".debug_str", c.SHT_PROGBITS, c.SHF_COMPRESSED, 8, data)
    (plain,) = read_object(write_object(ObjectFile("", [section], [])), "z.o").sections
    assert (plain.data, plain.flags, plain.align) == (b"abc" * 100, 0, 1)


def patched(offset, value):
    data = bytearray(sample())
    data[offset] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\xcf\xfa\xed\xfe" + bytes(60), "Mach-O"),
        (b"BC\xc0\xde", "LLVM bitcode"),
        (b"int main;\n", "a text file"),
        (b"", "an empty file"),
        (patched(18, 183), "for arm64"),
        (patched(18, 3), "for 32-bit x86"),
        (patched(4, 1), "32-bit"),
        (patched(16, c.ET_DYN), "shared library"),
        (patched(16, c.ET_EXEC), "an executable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_named(data, message):
    with pytest.raises(BuildError, match=f"x.o: error: .*{message}"):
        read_object(data, "x.o")


def test_an_object_is_not_run():
    with pytest.raises(BuildError, match="must be linked"):
        read_executable(sample(), "x.o")


def test_every_truncation_is_refused():
    data = sample()
    for size in range(4, len(data)):
        with pytest.raises(BuildError, match="truncated"):
            read_object(data[:size], "x.o")


def test_archive_round_trip():
    members = [("notes.txt", b"odd"), ("a name longer than sixteen.o", sample("one")), ("b.o", sample("two"))]
    archive = Archive(write_archive(members), "lib.a")
    assert archive.members() == members
    found = {symbol: archive.member(offset)[0] for symbol, offset in archive.index().items()}
    assert found == {"one": members[1][0], "shared": members[1][0], "two": "b.o"}
    assert archive.load(archive.index()["two"]).name == "lib.a(b.o)"


def test_bsd_archive_without_an_index():
    body = b"member.o\0\0\0\0" + sample()
    archive = Archive(c.ARCHIVE_MAGIC + b"%-48b%-10d`\n" % (b"#1/12", len(body)) + body, "lib.a")
    assert archive.member(archive.index()["entry"]) == ("member.o", sample())
