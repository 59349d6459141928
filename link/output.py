"""Finishes the image: headers, the origin note and the symbol table; or, for a flat binary, none of them."""

from tcc_py.diagnostics import BuildError
from tcc_py.elf import constants as c
from tcc_py.elf import note
from tcc_py.elf.builder import ElfBuilder, uses_gnu_extensions
from tcc_py.elf.model import ABSOLUTE, FOREIGN, Symbol

from .layout import MAX_FILE_SIZE, Layout
from .program import NOWHERE, Program

_ENTRY_SIZES = {c.SHT_INIT_ARRAY: 8, c.SHT_FINI_ARRAY: 8, c.SHT_PREINIT_ARRAY: 8, c.SHT_RELA: c.RELOCATION.size}


def encode_executable(program: Program, layout: Layout, image: bytearray) -> bytes:
    headers = b"".join(segment.encode() for segment in layout.segments)
    image[c.FILE_HEADER.size : c.FILE_HEADER.size + len(headers)] = headers
    builder = ElfBuilder(image)
    indices: dict[int, int] = {}  # input section number -> index of its output section
    for output in layout.loaded + layout.unloaded:
        if output.size:
            placement = output.address, output.offset, output.size, output.align
            index = builder.describe(
                output.name, output.kind, output.flags, *placement, _ENTRY_SIZES.get(output.kind, 0)
            )
            indices |= dict.fromkeys(output.members, index)
    if origins := _origin_ranges(program, layout):
        builder.add_table(note.SECTION_NAME, c.SHT_NOTE, note.encode_ranges(origins), 4, 0, 0)
    symbols = [] if program.options.strip_all else _symbol_table(program, layout, indices)
    if symbols:
        builder.add_symbols(symbols, first_section=0)
    return builder.finish(c.ET_EXEC, _entry_point(program, layout), len(layout.segments), uses_gnu_extensions(symbols))


def encode_flat_binary(program: Program, layout: Layout, image: bytearray) -> bytes:
    """Memory as it is loaded, from the lowest address to the last initialized byte."""
    flat = bytearray()
    loads = [segment for segment in layout.segments if segment.kind == c.PT_LOAD and segment.file_size]
    for segment in loads:
        position = segment.address - loads[0].address
        if position > MAX_FILE_SIZE:
            raise BuildError.at(
                None, f"sections at {loads[0].address:#x} and {segment.address:#x} are too far apart for a flat binary"
            )
        flat += bytes(position - len(flat)) + image[segment.offset : segment.offset + segment.file_size]
    return bytes(flat)


def _entry_point(program: Program, layout: Layout) -> int:
    if definition := program.definitions.get(program.options.entry):
        return (layout.addresses[definition[0]] + definition[1].value) % (1 << 64)
    if (address := program.entry_address()) is not None:
        return address
    text = layout.named(".text")
    return text.address if text else 0


def _origin_ranges(program: Program, layout: Layout) -> list[note.OriginRange]:
    ranges: list[note.OriginRange] = []
    for output in sorted(layout.loaded, key=lambda output: output.address):
        previous = FOREIGN
        for number in output.members if output.flags & c.SHF_EXECINSTR else ():
            start, size = layout.addresses[number], program.sections[number].size
            origin = program.owners[number].obj.origin
            if size:
                if origin != FOREIGN:
                    ranges.append((ranges.pop()[0] if origin == previous else start, start + size, origin))
                previous = origin
    return ranges


def _symbol_table(program: Program, layout: Layout, indices: dict[int, int]) -> list[Symbol]:
    def placed(number: int, symbol: Symbol, binding: int) -> Symbol:
        value = layout.addresses[number] + symbol.value
        if symbol.kind == c.STT_TLS:
            value -= layout.thread_block.address
        return Symbol(symbol.name, binding, symbol.kind, indices.get(number, ABSOLUTE), value, symbol.size)

    symbols = []
    for unit in program.units:
        own = [
            placed(number, symbol, c.STB_LOCAL)
            for symbol, number in zip(unit.obj.symbols, unit.targets, strict=False)
            if symbol.binding == c.STB_LOCAL
            and (number in indices or symbol.section == ABSOLUTE)
            and symbol.kind not in (c.STT_SECTION, c.STT_FILE)
            and symbol.name
            and not symbol.name.startswith(".L")
        ]
        if own:
            symbols += [
                s
                for s in unit.obj.symbols
                if s.kind == c.STT_FILE and s.section == ABSOLUTE and s.binding == c.STB_LOCAL
            ][:1]
            symbols += own
    # What libc still uses of the definitions that the program replaced.
    for name, (number, symbol, _) in program.libc_definitions.items():
        if number in indices and program.definitions[name][1] is not symbol:
            symbols.append(placed(number, symbol, c.STB_LOCAL))
    for number, symbol, _ in program.definitions.values():
        if number == NOWHERE or program.kept[number]:
            symbols.append(placed(number, symbol, symbol.binding))
    return symbols
