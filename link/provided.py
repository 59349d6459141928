"""Symbols that the linker defines when a program asks for them and no object does: `_end`, `__start_NAME` and so on.

Their values are known only after layout, so each gets a stand-in section whose address is filled in then.
"""

from tcc_py.elf import constants as c
from tcc_py.elf.model import ABSOLUTE, Section, Symbol

from .layout import Layout
from .program import Program

# name -> (an output section or a region of the program, 0 for its start or 1 for its end)
_BOUNDARIES = {
    "_GLOBAL_OFFSET_TABLE_": (".got", 0),
    "_TLS_MODULE_BASE_": ("<thread>", 1),  # `relax` turns offsets from this into offsets from the thread pointer
    "__bss_start": ("<initialized>", 1),
    **dict.fromkeys(("__ehdr_start", "__executable_start"), ("<all>", 0)),
    **dict.fromkeys(("etext", "_etext", "__etext"), ("<code>", 1)),
    **dict.fromkeys(("edata", "_edata"), ("<initialized>", 1)),
    **dict.fromkeys(("end", "_end"), ("<all>", 1)),
    **{
        f"__{table.replace('.', '_')}_{side}": (f".{table}", end)
        for table in ("preinit_array", "init_array", "fini_array", "rela.iplt")
        for end, side in enumerate(("start", "end"))
    },
}

# stand-in section number -> its boundary
type Provided = dict[int, tuple[str, int]]


def provide_symbols(program: Program) -> Provided:
    provided: Provided = {}
    section_names = {section.name for section in program.sections}
    for name in program.unresolved:
        if name in program.definitions:
            continue
        if boundary := _BOUNDARIES.get(name) or _section_boundary(name, section_names):
            flags = c.SHF_ALLOC | (c.SHF_TLS if boundary[0] == "<thread>" else 0)
            number = program.add_section(Section("", c.SHT_NULL, flags), program.linker)
            program.definitions[name] = number, Symbol(name, c.STB_GLOBAL, c.STT_NOTYPE, ABSOLUTE), program.linker
            provided[number] = boundary
    return provided


def _section_boundary(name: str, section_names: set[str]) -> tuple[str, int] | None:
    for end, prefix in enumerate(("__start_", "__stop_")):
        wanted = name.removeprefix(prefix)
        if wanted != name and wanted.isidentifier() and wanted in section_names:
            return wanted, end
    return None


def place_provided_symbols(provided: Provided, layout: Layout) -> None:
    extents = {output.name: (output.address, output.address + output.size) for output in layout.loaded}
    ends = [(output, output.address + output.size) for output in layout.loaded if not output.is_thread_zeros()]
    start = layout.start_address
    extents["<all>"] = start, max((end for _, end in ends), default=start)
    extents["<code>"] = start, max((end for output, end in ends if output.flags & c.SHF_EXECINSTR), default=start)
    extents["<initialized>"] = start, max((end for output, end in ends if output.kind != c.SHT_NOBITS), default=start)
    extents["<thread>"] = layout.thread_block.address, layout.thread_pointer()
    for number, (region, end) in provided.items():
        layout.addresses[number] = extents.get(region, (start, start))[end]
