"""The shape of what the linker writes, with pyelftools as the judge."""

import random
import shutil
import subprocess
from io import BytesIO
from itertools import pairwise

import pytest
from elftools.dwarf.callframe import FDE
from elftools.elf.elffile import ELFFile
from tcc_py.asm import assemble
from tcc_py.diagnostics import BuildError
from tcc_py.elf import constants as c
from tcc_py.elf.archive import read_input, write_archive
from tcc_py.elf.executable import read_executable
from tcc_py.elf.model import COMPILED, FOREIGN, HAND_WRITTEN
from tcc_py.elf.writer import write_object
from tcc_py.link import link, link_with_map
from tcc_py.link.flags import parse_flags, script_inputs


def function(name, line, body):
    return f"""
        .section .text.{name},"ax",@progbits
        .globl {name}
        .type {name}, @function
        {name}: .cfi_startproc
        .loc 1 {line}
        {body}
        .loc 1 {line + 1}
        ret
        .cfi_endproc
        .size {name}, . - {name}
    """


def obj(text, origin=COMPILED):
    return assemble(text, "test.s", origin=origin, warnings=[])


@pytest.fixture(scope="module")
def inputs():
    first = '.file 1 "src/first.c"\n' + function("dead", 10, "call gone") + function("_start", 20, "call helper")
    first += function("also_dead", 30, "nop") + function("last", 40, "movq pointers(%rip), %rax")
    first += ".section .rodata\nconstant: .long 1\n.data\npointers: .quad constant, zeros\n.bss\nzeros: .zero 1 << 20\n"
    return [obj(first), obj('.file 1 "second.c"\n' + function("helper", 5, "call last"), HAND_WRITTEN)]


def linked(inputs, *flags):
    return link(inputs, parse_flags(list(flags)).options, [])


def test_segments_have_pages_of_their_own_but_no_padding(inputs):
    image = linked(inputs, "-s")
    loads = [segment.header for segment in ELFFile(BytesIO(image)).iter_segments("PT_LOAD")]
    assert [load.p_flags for load in loads] == [c.PF_R, c.PF_R | c.PF_X, c.PF_R, c.PF_R | c.PF_W]
    assert all(load.p_vaddr % 4096 == load.p_offset % 4096 for load in loads)
    assert all((low.p_vaddr + low.p_memsz - 1) // 4096 < high.p_vaddr // 4096 for low, high in pairwise(loads))
    assert len(image) < 1400


@pytest.mark.parametrize(("flags", "executable"), [((), False), (("-z", "execstack"), True)])
def test_stack(inputs, flags, executable):
    (stack,) = ELFFile(BytesIO(linked(inputs, *flags))).iter_segments("PT_GNU_STACK")
    assert bool(stack["p_flags"] & c.PF_X) == executable


def test_frames_and_lines_cover_only_kept_code(inputs):
    image = linked(inputs)
    program = read_executable(image, "a.out")
    functions = [program.symbol_map.named(name) for name in ("_start", "last", "helper")]
    dwarf = ELFFile(BytesIO(image)).get_dwarf_info()
    frames = [(e["initial_location"], e["address_range"]) for e in dwarf.EH_CFI_entries() if isinstance(e, FDE)]
    assert frames == [(symbol.value, symbol.size) for symbol in functions]

    states = [entry.state for unit in dwarf.iter_CUs() for entry in dwarf.line_program_for_CU(unit).get_entries()]
    rows = [(state.address, state.line) for state in states if state and not state.end_sequence]
    assert [line for _, line in rows] == [20, 21, 40, 41, 5, 6]
    assert rows == [(row[0], row[2]) for row in program.lines.rows if row[2]]


def test_addresses_lead_to_symbols_lines_and_origins(inputs):
    program = read_executable(linked(inputs), "a.out")
    helper = program.symbol_map.named("helper")
    assert program.symbol_map.describe(program.entry + 5) == "_start+0x5"
    assert program.lines.at(program.entry + 4) == ("src/first.c", 20)
    assert program.lines.addresses("first.c", 21) == [program.entry + 5]
    assert program.lines.addresses("irst.c", 21) == []
    end = helper.value + helper.size
    assert (program.lines.at(end), program.symbol_map.at(end)) == (None, None)
    assert [program.origin_at(a) for a in (program.entry, helper.value, end)] == [COMPILED, HAND_WRITTEN, FOREIGN]


def test_frame_header_is_a_sorted_index(inputs):
    program = read_executable(linked(inputs, "--eh-frame-hdr"), "a.out")
    (segment,) = (segment for segment in program.segments if segment.kind == c.PT_GNU_EH_FRAME)
    words = memoryview(program.segment_data(segment)).cast("i")
    expected = [program.symbol_map.named(name).value for name in ("_start", "last", "helper")]
    assert (words[2], [segment.address + word for word in words[3::2]]) == (3, expected)


@pytest.mark.parametrize(("flag", "has_symbols"), [("-S", True), ("-s", False)])
def test_stripping(inputs, flag, has_symbols):
    program = read_executable(linked(inputs, flag), "a.out")
    assert (bool(program.symbols), program.lines.rows) == (has_symbols, [])


def test_inputs_are_left_as_they_were(inputs):
    before = list(map(write_object, inputs))
    assert linked(inputs) == linked(inputs) == linked([read_input(data, "x.o") for data in before])
    assert list(map(write_object, inputs)) == before


def test_flat_binary():
    boot = obj('.word message\n.data\nmessage: .ascii "hi"\n.bss\n.zero 99\n')
    assert linked([boot], "--oformat", "binary", "-Ttext", "7c00") == b"\x02\x7chi"


def test_sign_extended_addresses_reach_the_top_of_memory():
    kernel = obj("here: movq $here, %rax\n.quad here\n")
    image = linked([kernel], "--oformat=binary", "-Ttext=0xffffffff80000000")
    assert image.hex(" ") == "48 c7 c0 00 00 00 80 00 00 00 80 ff ff ff ff"


def test_map(inputs):
    library = read_input(write_archive([("second.o", write_object(inputs[1]))]), "libx.a")
    image, describe = link_with_map([inputs[0], library], parse_flags([]).options, [])
    lines = [line.split() for line in describe().splitlines()]
    assert ["libx.a(second.o)", "helper"] in lines
    assert [".text.dead", "0x6", "test.s"] in lines
    assert [f"{read_executable(image, '').entry:#018x}", "_start"] in lines


@pytest.mark.skipif(not shutil.which("readelf"), reason="needs GNU readelf as an oracle")
@pytest.mark.parametrize("flags", [(), ("-r",)])
def test_readelf_is_content(inputs, tmp_path, flags):
    (tmp_path / "out").write_bytes(linked(inputs, *flags))
    assert subprocess.run(["readelf", "-aw", tmp_path / "out"], capture_output=True, check=True).stderr == b""


def test_flags_in_every_spelling():
    words = "a.o -oout -export-dynamic --entry=go -lm --whole-archive -l x --no-whole-archive -L lib -rpath /lib b.o"
    command = parse_flags(words.split())
    assert (command.output, command.options.entry, command.library_dirs) == ("out", "go", ["lib"])
    requests = [(request.name, request.is_library, request.whole_archive) for request in command.inputs]
    assert requests == [("a.o", False, False), ("m", True, False), ("x", True, True), ("b.o", False, False)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-shared", "'-shared' is not supported"),
        ("-Tkernel.ld", "'-Tkernel.ld' is not supported"),
        ("-m elf_i386", "elf_i386 is not supported"),
        ("--gc-section", "unknown linker option"),
        ("-Ttext=low", "hexadecimal address"),
        ("--defsym a=b*2", "--defsym takes"),
        ("-o", "needs a value"),
    ],
)
def test_refused_flags(words, message):
    with pytest.raises(BuildError, match=message):
        parse_flags(words.split())


def test_script_that_lists_libraries():
    text = "/* GNU ld script */\nOUTPUT_FORMAT(elf64-x86-64)\nGROUP ( /lib/libm-2.a AS_NEEDED ( -lmvec ) )\n"
    assert [(r.name, r.is_library) for r in script_inputs(text, "libm.a")] == [("/lib/libm-2.a", False), ("mvec", True)]


def test_damaged_inputs_link_or_are_refused(inputs):
    generator = random.Random(1)
    files = [write_object(inputs[0]), write_archive([("second.o", write_object(inputs[1]))])]
    refused = 0
    for _ in range(1500):
        damaged = list(map(bytearray, files))
        for _ in range(3):
            victim = generator.choice(damaged)
            victim[generator.randrange(len(victim))] = generator.choice((0, 1, 4, 128, 255, generator.randrange(43)))
        try:
            linked([read_input(bytes(data), "x") for data in damaged])
        except BuildError:
            refused += 1
    assert 0 < refused < 1500
