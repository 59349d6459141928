"""Objects and archives to a static executable. `link_with_map` is the outline; docs/linker.md is the manual."""

from collections.abc import Callable, Sequence

from tcc_py.diagnostics import Diagnostic
from tcc_py.elf.archive import Archive
from tcc_py.elf.model import ObjectFile

from .checks import check_references
from .debug import keep_debug_sections
from .layout import lay_out
from .options import LinkOptions
from .output import encode_executable, encode_flat_binary
from .provided import place_provided_symbols, provide_symbols
from .reach import keep_reached_sections
from .relocate import build_image
from .resolve import allocate_commons, bind_symbols, load_inputs
lazy from . import relax
lazy from .mapfile import format_map
lazy from .partial import combine

__all__ = ["LinkOptions", "link", "link_with_map"]


def link(inputs: Sequence[ObjectFile | Archive], options: LinkOptions, warnings: list[Diagnostic]) -> bytes:
    """The inputs are left as they were, so they may be linked again."""
    return link_with_map(inputs, options, warnings)[0]


def link_with_map(
    inputs: Sequence[ObjectFile | Archive], options: LinkOptions, warnings: list[Diagnostic]
) -> tuple[bytes, Callable[[], str]]:
    """The output, and a function that makes the text for -Map."""
    program = load_inputs(inputs, options, warnings)
    if options.relocatable:
        return combine(program), lambda: ""

    allocate_commons(program)
    provided = provide_symbols(program)
    bind_symbols(program)
    keep_reached_sections(program)
    if indirect := check_references(program):
        relax.relax(program, indirect)
    keep_debug_sections(program)
    layout = lay_out(program)
    place_provided_symbols(provided, layout)
    image = build_image(program, layout)
    encode = encode_flat_binary if options.flat_binary else encode_executable
    return encode(program, layout, image), lambda: format_map(program, layout)
