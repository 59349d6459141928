"""Gathers the kept sections into output sections and segments, and gives each an address and a place in the file.

    0x400000  r--  ELF and program headers
              r-x  .init .text .fini
              r--  .rodata .eh_frame
              rw-  .tdata .init_array .got .data .bss

Segments never share a page of memory, yet the file holds no padding between them: a segment starts on a fresh page
at the same offset into that page as it has in the file, which is all that mmap asks.
"""

from itertools import pairwise

from tcc_py.diagnostics import BuildError
from tcc_py.elf import constants as c
from tcc_py.elf.builder import align_up
from tcc_py.elf.executable import Segment

from .program import Program
from .unwind import EH_FRAME, EH_FRAME_HEADER

MAX_FILE_SIZE = 1 << 30
_LOWEST_MAPPABLE = 0x10000  # Linux's usual vm.mmap_min_addr

# `.text` takes in `.text.main`, and so on.
_FAMILIES = {
    **{name: f".{name}" for name in ("text", "rodata", "data", "bss", "tdata", "tbss", "gcc_except_table")},
    **{name: f".{name}" for name in ("ldata", "lrodata", "lbss", "preinit_array", "init_array", "fini_array")},
    "ctors": ".init_array",
    "dtors": ".fini_array",
}
_ARRAY_KINDS = {".preinit_array": c.SHT_PREINIT_ARRAY, ".init_array": c.SHT_INIT_ARRAY, ".fini_array": c.SHT_FINI_ARRAY}
# Within a segment. Other sections have rank 0 and keep the order in which they were first seen.
_RANKS = {".tdata": -4, ".tbss": -3, ".init": -2, ".text": -1, ".rodata": -1, ".data": 1, ".bss": 2, ".lbss": 4}
_OTHER_ZEROS_RANK = 3
_SEGMENT_ORDER = (c.PF_R | c.PF_X, c.PF_R, c.PF_R | c.PF_W | c.PF_X, c.PF_R | c.PF_W)
_PLACING_FLAGS = c.SHF_ALLOC | c.SHF_WRITE | c.SHF_EXECINSTR | c.SHF_TLS


class OutputSection:
    __slots__ = ("address", "align", "flags", "kind", "members", "name", "offset", "size")

    def __init__(self, name: str, flags: int) -> None:
        self.name = name
        self.flags = flags
        self.kind = c.SHT_NOBITS
        self.members: list[int] = []
        self.align = 1
        self.address = self.offset = self.size = 0

    def permissions(self) -> int:
        writable = self.flags & (c.SHF_WRITE | c.SHF_TLS)
        return c.PF_R | (c.PF_W if writable else 0) | (c.PF_X if self.flags & c.SHF_EXECINSTR else 0)

    def is_thread_zeros(self) -> bool:
        """.tbss takes room in each thread's block, and none in the program itself."""
        return self.kind == c.SHT_NOBITS and bool(self.flags & c.SHF_TLS)


class Layout:
    def __init__(self, section_count: int) -> None:
        self.loaded: list[OutputSection] = []
        self.unloaded: list[OutputSection] = []
        self.segments: list[Segment] = []
        self.addresses = [0] * section_count  # for a section that is not loaded, its offset in its output section
        self.start_address = 0
        self.file_size = 0
        self.thread_block = Segment(c.PT_TLS, c.PF_R, 0, 0, 0, 0, 1)

    def named(self, name: str) -> OutputSection | None:
        return next((output for output in self.loaded if output.name == name), None)

    def thread_pointer(self) -> int:
        """Where %fs would point if a thread's block were the template itself: just past its end."""
        return self.thread_block.address + align_up(self.thread_block.memory_size, self.thread_block.align)


def lay_out(program: Program) -> Layout:
    layout = Layout(len(program.sections))
    for output in _gather(program):
        _measure(program, output, layout.addresses)
        (layout.loaded if output.flags & c.SHF_ALLOC else layout.unloaded).append(output)
    layout.loaded.sort(key=_order)
    _place_loaded(program, layout)
    for output in layout.loaded:
        for number in output.members:
            layout.addresses[number] += output.address
    for output in layout.unloaded:
        output.offset = align_up(layout.file_size, min(output.align, 16))
        layout.file_size = output.offset + (0 if output.kind == c.SHT_NOBITS else output.size)
    _check_extents(layout, is_paged=not program.options.flat_binary)
    return layout


def _gather(program: Program) -> list[OutputSection]:
    outputs: dict[tuple[str, int], OutputSection] = {}
    for number in program.kept_sections():
        section = program.sections[number]
        name, flags = section.name, section.flags & _PLACING_FLAGS
        if flags & c.SHF_TLS:
            name = ".tbss" if section.kind == c.SHT_NOBITS else ".tdata"
            flags = c.SHF_ALLOC | c.SHF_WRITE | c.SHF_TLS
        elif name.startswith("."):
            name = _FAMILIES.get(name[1:].partition(".")[0], name)
        # One writable `.text.x` must not make all code writable; but a table that is walked has to stay in one piece.
        is_table = name in _ARRAY_KINDS or name == EH_FRAME or not name.startswith(".")
        key = name, flags & c.SHF_ALLOC if is_table else flags
        output = outputs.get(key) or outputs.setdefault(key, OutputSection(name, flags))
        output.flags |= flags
        output.members.append(number)
    return list(outputs.values())


def _priority(name: str) -> int:
    """Of `.init_array.00101`. Sections without a number run last; `.ctors` counts the other way."""
    suffix = name.rpartition(".")[2]
    if not suffix.isdecimal() or len(suffix) > 9:
        return 1 << 16
    return 0xFFFF - int(suffix) if name.startswith((".ctors", ".dtors")) else int(suffix)


def _measure(program: Program, output: OutputSection, offsets: list[int]) -> None:
    sections = program.sections
    if output.name in _ARRAY_KINDS:
        output.members.sort(key=lambda number: _priority(sections[number].name))
    elif output.name == ".bss":
        # As with a shared C library, nothing of libc's follows the program's last variable.
        output.members.sort(key=lambda number: not program.owners[number].is_libc)
    size, kinds = 0, set()
    for number in output.members:
        section = sections[number]
        offsets[number] = size = align_up(size, section.align)
        size += section.size if section.kind == c.SHT_NOBITS else len(section.data)
        kinds.add(section.kind)
    output.size = size
    output.align = max(8 if output.name == EH_FRAME else 1, *(sections[number].align for number in output.members))
    # Linux fills only writable segments with zeros, so others carry theirs in the file.
    may_be_zeros = kinds == {c.SHT_NOBITS} and output.permissions() == c.PF_R | c.PF_W
    is_special = kinds in ({c.SHT_NOTE}, {c.SHT_RELA})
    output.kind = _ARRAY_KINDS.get(output.name, kinds.pop() if may_be_zeros or is_special else c.SHT_PROGBITS)


def _order(output: OutputSection) -> tuple[int, bool, int]:
    is_zeros = output.kind == c.SHT_NOBITS
    rank = _RANKS.get(output.name, _OTHER_ZEROS_RANK if is_zeros else 0)
    return _SEGMENT_ORDER.index(output.permissions()), is_zeros and not output.is_thread_zeros(), rank


def _split_into_segments(program: Program, outputs: list[OutputSection]) -> list[list[OutputSection]]:
    options = program.options
    runs: list[list[OutputSection]] = []
    for output in outputs:
        joins = runs and (
            options.single_segment or options.flat_binary or output.permissions() == runs[-1][0].permissions()
        )
        if joins and output.name not in options.section_addresses:
            runs[-1].append(output)
        else:
            runs.append([output])
    return runs


def _place_loaded(program: Program, layout: Layout) -> None:
    options = program.options
    runs = _split_into_segments(program, layout.loaded)
    thread_sections = [output for output in layout.loaded if output.flags & c.SHF_TLS]
    if thread_sections:
        thread_sections[0].align = max(output.align for output in thread_sections)
    frame_header = layout.named(EH_FRAME_HEADER)

    address = layout.start_address = options.base_address
    if not options.flat_binary:
        if (text_address := options.section_addresses.get(".text")) is not None:
            address = layout.start_address = max((text_address & -c.PAGE_SIZE) - c.PAGE_SIZE, 0)
        most_segments = 2 + len(runs) + bool(thread_sections) + bool(frame_header)
        size = layout.file_size = c.FILE_HEADER.size + most_segments * c.PROGRAM_HEADER.size
        if text_address is None or address >= _LOWEST_MAPPABLE:
            layout.segments.append(Segment(c.PT_LOAD, c.PF_R, 0, address, size, size, c.PAGE_SIZE))
        address += size

    fixed = dict(options.section_addresses)
    for run in runs:
        if not options.flat_binary:
            address = align_up(address, c.PAGE_SIZE) + layout.file_size % c.PAGE_SIZE
        segment = _place_segment(layout, run, fixed.pop(run[0].name, align_up(address, run[0].align)))
        if options.single_segment:
            segment.flags = c.PF_R | c.PF_W | c.PF_X
        if segment.memory_size:
            layout.segments.append(segment)
        address = segment.address + segment.memory_size
    layout.segments.sort(key=lambda segment: segment.address)
    if options.flat_binary and layout.segments:
        layout.start_address = layout.segments[0].address

    if thread_sections:
        layout.thread_block = _covering(c.PT_TLS, thread_sections)
        layout.segments.append(layout.thread_block)
    if frame_header:
        layout.segments.append(_covering(c.PT_GNU_EH_FRAME, [frame_header]))
    layout.segments.append(Segment(c.PT_GNU_STACK, _stack_permissions(program), 0, 0, 0, 0, 16))


def _place_segment(layout: Layout, run: list[OutputSection], start: int) -> Segment:
    offset = layout.file_size + (start - layout.file_size) % c.PAGE_SIZE
    segment = Segment(c.PT_LOAD, run[0].permissions(), offset, start, 0, 0, c.PAGE_SIZE)
    for output in run:
        output.address = start if output is run[0] else align_up(start + segment.memory_size, output.align)
        while output.address % output.align:  # placed by an option, at a less aligned address
            output.align //= 2
        output.offset = offset + output.address - start
        if not output.is_thread_zeros():
            segment.memory_size = output.address + output.size - start
        if output.kind != c.SHT_NOBITS:
            segment.file_size = segment.memory_size
    layout.file_size = offset + segment.file_size
    return segment


def _covering(kind: int, outputs: list[OutputSection]) -> Segment:
    first, last = outputs[0], outputs[-1]
    file_size = 0 if first.kind == c.SHT_NOBITS else first.size
    return Segment(
        kind, c.PF_R, first.offset, first.address, file_size, last.address + last.size - first.address, first.align
    )


def _stack_permissions(program: Program) -> int:
    """Executable only on request: gcc asks for it for the trampolines of nested functions."""
    executable = program.options.executable_stack
    if executable is None:
        executable = any(s.name == ".note.GNU-stack" and s.flags & c.SHF_EXECINSTR for s in program.sections)
    return c.PF_R | c.PF_W | (c.PF_X if executable else 0)


def _check_extents(layout: Layout, is_paged: bool) -> None:
    outputs = layout.loaded + layout.unloaded
    if layout.file_size > MAX_FILE_SIZE or any(max(o.address, o.offset) + o.size >= 1 << 64 for o in outputs):
        largest = max(outputs, key=lambda output: output.size + output.align)
        raise BuildError.at(
            None,
            f"the program is too large: a file may have {MAX_FILE_SIZE >> 30} GiB, and addresses 64 bits",
            f"the largest section is {largest.name}, of {largest.size:,} bytes aligned to {largest.align:,}",
        )
    loads = [segment for segment in layout.segments if segment.kind == c.PT_LOAD]
    for low, high in pairwise(loads):
        end = low.address + low.memory_size
        if end > (high.address & -c.PAGE_SIZE if is_paged else high.address):
            names = [
                next((o.name for o in layout.loaded if o.address == s.address), "the headers") for s in (low, high)
            ]
            relation = "overlaps" if end > high.address else "shares a page with"
            message = (
                f"{names[1]} at {high.address:#x} {relation} {names[0]}, which runs from {low.address:#x} to {end:#x}"
            )
            raise BuildError.at(None, message, "move it with -Ttext, -Tdata, -Tbss or --section-start")
