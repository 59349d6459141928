"""Copies the kept sections into the file's image, and fills in the addresses that they refer to."""

import struct
from collections.abc import Callable

from tcc_py.elf import constants as c
from tcc_py.elf.model import Relocation

from .layout import Layout, OutputSection
from .program import NOWHERE, Program, Unit
from .unwind import EH_FRAME, EH_FRAME_HEADER, encode_frame_header
lazy from .explain import error_at, overflow

# Every relocation that `relax` leaves stores symbol + addend - base. These are the bases.
_ZERO, _PLACE, _THREAD_POINTER, _THREAD_BLOCK, _GOT = range(5)
# kind -> (base, format of the field)
_KINDS = {
    c.R_X86_64_64: (_ZERO, "q"),
    c.R_X86_64_32: (_ZERO, "I"),
    c.R_X86_64_32S: (_ZERO, "i"),
    c.R_X86_64_16: (_ZERO, "H"),
    c.R_X86_64_8: (_ZERO, "B"),
    c.R_X86_64_PC64: (_PLACE, "q"),
    c.R_X86_64_PC32: (_PLACE, "i"),
    c.R_X86_64_PLT32: (_PLACE, "i"),
    c.R_X86_64_PC16: (_PLACE, "h"),
    c.R_X86_64_PC8: (_PLACE, "b"),
    c.R_X86_64_TPOFF32: (_THREAD_POINTER, "i"),
    c.R_X86_64_TPOFF64: (_THREAD_POINTER, "q"),
    c.R_X86_64_DTPOFF32: (_THREAD_BLOCK, "i"),
    c.R_X86_64_DTPOFF64: (_THREAD_BLOCK, "q"),
    c.R_X86_64_GOT32: (_GOT, "i"),
    c.R_X86_64_GOTOFF64: (_GOT, "q"),
    c.R_X86_64_PLTOFF64: (_GOT, "q"),
}
_NOP = b"\x90"
# In these lists a pair of zeros is the end, so dropped code is put at 1.
_ZERO_TERMINATED = (".debug_ranges", ".debug_loc")

type _Store = Callable[[memoryview, int, int], None]


def build_image(program: Program, layout: Layout) -> bytearray:
    image = bytearray(layout.file_size)
    relocator = _Relocator(program, layout)
    with memoryview(image) as view:
        for output in layout.loaded + layout.unloaded:
            if output.kind != c.SHT_NOBITS:
                relocator.fill(output, view[output.offset : output.offset + output.size])
    if (header := layout.named(EH_FRAME_HEADER)) and (frames := layout.named(EH_FRAME)):
        table = encode_frame_header(program, frames.members, layout.addresses, header.address)[: header.size]
        image[header.offset : header.offset + len(table)] = table
    return image


class _Relocator:
    def __init__(self, program: Program, layout: Layout) -> None:
        self.program = program
        self.addresses = layout.addresses
        got = layout.named(".got")
        bases = {
            _THREAD_POINTER: layout.thread_pointer(),
            _THREAD_BLOCK: layout.thread_block.address,
            _GOT: got.address if got else layout.start_address,
        }
        # kind -> (is relative to its place, what else to subtract, how to store it)
        self.kinds: dict[int, tuple[bool, int, _Store]] = {
            kind: (base == _PLACE, bases.get(base, 0), struct.Struct(f"<{field}").pack_into)
            for kind, (base, field) in _KINDS.items()
        }
        self.values: dict[Unit, list[int]] = {}

    def fill(self, output: OutputSection, view: memoryview) -> None:
        if output.flags & c.SHF_EXECINSTR:  # the pieces of .init run into each other
            view[:] = _NOP * len(view)
        for number in output.members:
            section = self.program.sections[number]
            start = self.addresses[number] - output.address
            data = bytes(section.size) if section.kind == c.SHT_NOBITS else section.data
            contents = view[start : start + len(data)]
            contents[:] = data
            if section.relocations:
                relocations = section.relocations if output.flags & c.SHF_ALLOC else self._without_dropped(number)
                self._apply(number, contents, relocations)

    def _symbol_values(self, unit: Unit) -> list[int]:
        if unit not in self.values:
            addresses = self.addresses
            values = [addresses[target] + symbol.value for target, symbol in zip(unit.targets, unit.bound, strict=True)]
            self.values[unit] = [*values, 0]  # symbol -1, for `_without_dropped`
        return self.values[unit]

    def _without_dropped(self, number: int) -> list[Relocation]:
        """A debug section's relocations, with those to dropped sections turned into a constant."""
        section, kept, targets = self.program.sections[number], self.program.kept, self.program.owners[number].targets
        tombstone = int(section.name in _ZERO_TERMINATED)
        return [
            relocation
            if kept[targets[relocation[2]]] or targets[relocation[2]] == NOWHERE
            else (relocation[0], _absolute_kind(relocation[1]), -1, tombstone)
            for relocation in section.relocations
        ]

    def _apply(self, number: int, contents: memoryview, relocations: list[Relocation]) -> None:
        values, address, kinds = self._symbol_values(self.program.owners[number]), self.addresses[number], self.kinds
        for offset, kind, symbol, addend in relocations:
            value = values[symbol] + addend
            try:
                is_relative, base, store = kinds[kind]
                value -= address + offset if is_relative else base
                store(contents, offset, value)
            except KeyError, struct.error:
                self._store_or_refuse(number, contents, (offset, kind, symbol, addend), value)

    def _store_or_refuse(self, number: int, contents: memoryview, relocation: Relocation, value: int) -> None:
        """Addresses wrap at 64 bits, and a byte or a word may be signed. Any other misfit is an error."""
        offset, kind, symbol, _ = relocation
        if kind == c.R_X86_64_NONE:
            return
        if kind not in _KINDS:
            raise error_at(self.program, number, offset, f"{c.relocation_name(kind)} cannot be used in a static link")
        field = _KINDS[kind][1]
        size = struct.calcsize(f"<{field}")
        if offset + size > len(contents):
            raise error_at(self.program, number, offset, "the file is corrupt: a relocation lies outside its section")
        value = (value + (1 << 63)) % (1 << 64) - (1 << 63)
        half = 1 << (8 * size - 1)
        lowest, highest = 0 if field == "I" else -half, (half if field.islower() else 2 * half) - 1
        if not lowest <= value <= highest:
            raise overflow(self.program, (number, offset, symbol), kind, value, (lowest, highest))
        contents[offset : offset + size] = (value % (2 * half)).to_bytes(size, "little")


def _absolute_kind(kind: int) -> int:
    field = _KINDS[kind][1] if kind in _KINDS else ""
    return {"q": c.R_X86_64_64, "i": c.R_X86_64_32}.get(field, kind)
