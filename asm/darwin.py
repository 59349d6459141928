"""The habits of assembly written for macOS: Mach-O's sections, and alignments given as powers of two.

Its names are objects.py's business: a leading underscore is dropped, and a label that starts with `L` is temporary.
"""

from functools import partial

from . import data, sections, symbols
from .errors import AsmError
from .source import split_arguments, take_arguments
lazy from .assembler import Assembler, Directive

# The constants' directives, with the alignment that each implies.
CONSTANTS = {".const": 1, ".cstring": 1, ".static_const": 1, ".literal4": 4, ".literal8": 8, ".literal16": 16}
SECTIONS = {
    "__text": ".text",
    "__StaticInit": ".text",
    "__bss": ".bss",
    "__common": ".bss",
    "__mod_init_func": ".init_array",
    "__mod_term_func": ".fini_array",
}


def _constants(boundary: int, assembler: Assembler, text: str) -> None:
    sections.switch(assembler, (".rodata", "", 0))
    assembler.perform(data.align(assembler, str(boundary)))


def _section(assembler: Assembler, text: str) -> None:
    segment, name, *attributes = [*split_arguments(text), "", ""]
    if not segment.startswith("__"):
        sections.DIRECTIVES[".section"](assembler, text)
    elif name.startswith("__thread"):
        raise AsmError("macOS's thread-local variables are not supported", name)
    elif segment in ("__DWARF", "__LD", "__LLVM"):  # nothing on Linux would read these, so they are not loaded
        sections.switch(assembler, (f"{segment}.{name}", "", 0))
    elif name in SECTIONS or "pure_instructions" in "".join(attributes):
        sections.switch(assembler, (SECTIONS.get(name, ".text"), "", 0))
    elif segment == "__TEXT":
        _constants(CONSTANTS.get("." + name[2:], 1), assembler, "")
    else:
        sections.switch(assembler, (".data", "", 0))


def _zerofill(assembler: Assembler, text: str) -> None:
    _, _, *variable = take_arguments(text, 2, 5, ".zerofill segment, section[, name, size[, alignment]]")
    if variable[0]:
        symbols.common(assembler, ",".join(variable), local=True, exponent=True)


DIRECTIVES: dict[str, Directive] = {
    ".section": _section,
    **{name: partial(_constants, boundary) for name, boundary in CONSTANTS.items()},
    **dict.fromkeys((".const_data", ".static_data"), sections.DIRECTIVES[".data"]),
    ".align": partial(data.align, exponent=True),
    ".comm": partial(symbols.common, exponent=True),
    ".lcomm": partial(symbols.common, local=True, exponent=True),
    ".zerofill": _zerofill,
    ".private_extern": symbols.DIRECTIVES[".globl"],
    **dict.fromkeys((".weak_definition", ".weak_reference", ".weak_def_can_be_hidden"), symbols.DIRECTIVES[".weak"]),
    **dict.fromkeys((".subsections_via_symbols", ".build_version", ".macosx_version_min"), sections.ignore),
    **dict.fromkeys((".no_dead_strip", ".data_region", ".end_data_region", ".alt_entry"), sections.ignore),
}
