"""The reports of `objdump`, in GNU objdump's layout. Each method yields lines."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise

from . import constants as c
from .dynamic import dynamic_symbols
from .executable import Executable
from .file import ElfFile, SectionHeader, corrupt
from .lines import LineTable
from .model import ABSOLUTE, COMMON, UNDEFINED, Relocation, Symbol
from .note import SECTION_NAME
from .reader import TABLE_KINDS, read_object
from .symbols import SymbolMap
from .unlinked import imagined_address, object_lines
lazy from .disassembly import Disassembler

_PSEUDO_SECTIONS = {UNDEFINED: "*UND*", ABSOLUTE: "*ABS*", COMMON: "*COM*"}
_SYMBOL_KINDS = {
    c.STT_FUNC: "  F",
    c.STT_OBJECT: "  O",
    c.STT_SECTION: " d ",
    c.STT_FILE: " df",
    c.STT_GNU_IFUNC: "i  ",
}
_VISIBILITIES = ("", ".internal ", ".hidden ", ".protected ")
_PRINTABLE = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))
_BYTES_PER_LINE = 7
_SOURCE_CONTEXT = 5  # lines shown before one that code comes from, unless they were shown already


class CodeStyle:
    def __init__(self) -> None:
        self.intel = False
        self.raw_bytes = True
        self.relocations = False
        self.line_numbers = False
        self.all_sections = False
        self.only_symbol = ""
        self.read_source: Callable[[str], list[str]] | None = None  # gives a file's lines, to show among the code


class Listing:
    def __init__(self, file: ElfFile, only_sections: list[str]) -> None:
        self.file = file
        self.is_object = file.kind == c.ET_REL
        listed = [
            (index, section)
            for index, section in enumerate(file.sections)
            if section.kind not in TABLE_KINDS or section.flags & c.SHF_ALLOC
        ]
        self.positions = {index: position for position, (index, _) in enumerate(listed)}
        self.sections = [entry for entry in listed if not only_sections or entry[1].name in only_sections]
        self.relocation_tables = {s.raw[7]: s for s in file.sections if s.kind == c.SHT_RELA and self.is_object}

    def file_header(self) -> Iterator[str]:
        file = self.file
        properties = {
            (0x1, "HAS_RELOC"): bool(self.relocation_tables),
            (0x2, "EXEC_P"): file.kind == c.ET_EXEC,
            (0x10, "HAS_SYMS"): bool(file.symbols),
            (0x40, "DYNAMIC"): file.kind == c.ET_DYN,
            (0x100, "D_PAGED"): not self.is_object,
        }
        present = [key for key, holds in properties.items() if holds]
        yield f"architecture: i386:x86-64, flags {sum(bit for bit, _ in present):#010x}:"
        yield ", ".join(name for _, name in present)
        yield f"start address {file.entry:#018x}"

    def section_headers(self) -> Iterator[str]:
        yield "Sections:"
        yield "Idx Name          Size      VMA               LMA               File off  Algn"
        for index, s in self.sections:
            placement = f"{s.size:08x}  {s.address:016x}  {s.address:016x}  {s.offset:08x}"
            yield f"{self.positions[index]:3} {s.name:<13} {placement}  2**{max(s.align.bit_length() - 1, 0)}"
            has_contents, is_allocated = s.kind != c.SHT_NOBITS, s.flags & c.SHF_ALLOC
            properties = {
                "CONTENTS": has_contents,
                "ALLOC": is_allocated,
                "LOAD": has_contents and is_allocated,
                "RELOC": index in self.relocation_tables,
                "READONLY": not s.flags & c.SHF_WRITE,
                "CODE": s.flags & c.SHF_EXECINSTR,
                "DATA": has_contents and is_allocated and not s.flags & c.SHF_EXECINSTR,
                "DEBUGGING, OCTETS": s.name.startswith(".debug"),
                "THREAD_LOCAL": s.flags & c.SHF_TLS,
            }
            yield " " * 18 + ", ".join(name for name, holds in properties.items() if holds)

    def _section_name(self, symbol: Symbol) -> str:
        return _PSEUDO_SECTIONS.get(symbol.section) or self.file.sections[symbol.section].name

    def symbol_table(self) -> Iterator[str]:
        yield "SYMBOL TABLE:"
        for symbol in self.file.symbols:
            scope = {c.STB_LOCAL: "l ", c.STB_WEAK: " w", c.STB_GNU_UNIQUE: "u "}.get(symbol.binding)
            scope = scope or ("  " if symbol.section in (UNDEFINED, COMMON) else "g ")
            value, size = (symbol.size, symbol.value) if symbol.section == COMMON else (symbol.value, symbol.size)
            section = self._section_name(symbol)
            name = _VISIBILITIES[symbol.visibility] + (section if symbol.kind == c.STT_SECTION else symbol.name)
            yield f"{value:016x} {scope}  {_SYMBOL_KINDS.get(symbol.kind, '   ')} {section}\t{size:016x} {name}"
        yield from ("", "") if self.file.symbols else ("no symbols", "", "")

    def _relocations(self, index: int) -> list[Relocation]:
        return self.file.relocations(self.relocation_tables[index]) if index in self.relocation_tables else []

    def _relocation_target(self, number: int, addend: int, digits: int) -> str:
        if number > len(self.file.symbols):
            raise corrupt(self.file.name, "a relocation has no symbol")
        symbol = self.file.symbols[number - 1] if number else None
        name = (symbol.name or self._section_name(symbol)) if symbol else "*ABS*"
        return f"{name}{addend:+#0{digits + 3}x}" if addend else name

    def relocation_records(self) -> Iterator[str]:
        for index, section in self.sections:
            if relocations := self._relocations(index):
                yield f"RELOCATION RECORDS FOR [{section.name}]:"
                yield "OFFSET           TYPE              VALUE"
                for offset, kind, symbol, addend in relocations:
                    yield f"{offset:016x} {c.relocation_name(kind):<16}  {self._relocation_target(symbol, addend, 16)}"
                yield from ("", "")

    def contents(self) -> Iterator[str]:
        for _, section in self.sections:
            if data := self.file.contents(section.raw):
                yield f"Contents of section {section.name}:"
                width = max(4, len(f"{section.address + len(data) - 1:x}"))
                for offset in range(0, len(data), 16):
                    row = data[offset : offset + 16]
                    text = row.translate(_PRINTABLE).decode("ascii")
                    yield f" {section.address + offset:0{width}x} {row.hex(' ', -4):<35}  {text:<16}"

    def disassembly(self, style: CodeStyle) -> Iterator[str]:
        disassembler = Disassembler(style.intel)
        source = _SourceLines(style)
        for index, section in self.sections:
            data = self.file.contents(section.raw)
            if not data or not (style.all_sections or section.flags & c.SHF_EXECINSTR):
                continue
            yield from ("", f"Disassembly of section {section.name}:")
            labels = self._labels(index)
            name_address = self._address_namer(index, labels)
            layout = _CodeLayout(section, data, style.raw_bytes)
            pending = sorted(self._relocations(index)) if style.relocations else []
            line_base = self._line_base(index) if style.line_numbers or style.read_source else None
            starts = [*({section.address: section.name} | labels).items(), (section.address + len(data), "")]
            for (start, name), (end, _) in pairwise(starts):
                if style.only_symbol not in ("", name):
                    continue
                yield from ("", f"{start:016x} <{name}>:")
                if style.line_numbers:
                    yield f"{name}():"
                code = data[start - section.address : end - section.address]
                for address, size, text in disassembler.instructions(code, start, name_address):
                    if line_base is not None:
                        yield from source.before(self._lines.at(line_base + address))
                    yield from layout.instruction(address, size, text)
                    if not pending:
                        continue
                    inside = pending[bisect_left(pending, (address,)) : bisect_left(pending, (address + size,))]
                    for offset, kind, symbol, addend in inside:
                        target = self._relocation_target(symbol, addend, 0)
                        yield f"\t\t\t{offset:x}: {c.relocation_name(kind)}\t{target}"

    @cached_property
    def _symbols_by_section(self) -> dict[int, list[Symbol]]:
        grouped: dict[int, list[Symbol]] = {}
        for symbol in dynamic_symbols(self.file) + self.file.symbols:
            grouped.setdefault(symbol.section, []).append(symbol)
        return grouped

    def _labels(self, index: int) -> dict[int, str]:
        """The names in a section, by ascending address."""
        section = self.file.sections[index]
        extents = {index: (section.address, section.address + section.size)}
        symbols = SymbolMap(self._symbols_by_section.get(index, []), extents)
        return {address: symbol.name for address, symbol in symbols.by_address.items()}

    @cached_property
    def _all_labels(self) -> dict[int, str]:
        """Of a linked program. A section's name stands in until its first symbol."""
        labels: dict[int, str] = {}
        for index, section in enumerate(self.file.sections):
            if section.flags & c.SHF_ALLOC and not section.flags & c.SHF_TLS:
                labels |= {section.address: section.name} | self._labels(index)
        return labels

    def _address_namer(self, index: int, own: dict[int, str]) -> Callable[[int], str]:
        labels = {0: self.file.sections[index].name} | own if self.is_object else self._all_labels
        addresses = sorted(labels)

        def name_address(address: int) -> str:
            position = bisect_right(addresses, address) - 1
            if position < 0 or not self._symbols_by_section:
                return f"{address:#x}"
            distance = address - addresses[position]
            return f"{address:x} <{labels[addresses[position]]}{f'+{distance:#x}' if distance else ''}>"

        return name_address

    @cached_property
    def _lines(self) -> LineTable:
        data, name = self.file.data, self.file.name
        return object_lines(read_object(data, name)) if self.is_object else Executable(data, name).lines

    @cached_property
    def _model_indices(self) -> dict[int, int]:
        kept = [index for index in self.positions if self.file.sections[index].name != SECTION_NAME]
        return {index: position for position, index in enumerate(kept)}

    def _line_base(self, index: int) -> int:
        """What to add to a section's addresses to look them up in `_lines`."""
        return imagined_address(self._model_indices.get(index, -1), 0) if self.is_object else 0


class _CodeLayout:
    def __init__(self, section: SectionHeader, data: bytes, raw_bytes: bool) -> None:
        self.start = section.address
        self.data = data
        self.raw_bytes = raw_bytes
        self.width = min(len(f"{section.address + len(data):x}") // 4 * 4 + 4, 16)

    def instruction(self, address: int, size: int, text: str) -> Iterator[str]:
        if not self.raw_bytes:
            yield f"{address:{self.width}x}:\t{text}"
            return
        code = self.data[address - self.start : address - self.start + size]
        yield f"{address:{self.width}x}:\t{code[:_BYTES_PER_LINE].hex(' '):<21}\t{text}"
        for offset in range(_BYTES_PER_LINE, size, _BYTES_PER_LINE):
            yield f"{address + offset:{self.width}x}:\t{code[offset : offset + _BYTES_PER_LINE].hex(' ')} "


class _SourceLines:
    """What -l and -S put before an instruction."""

    def __init__(self, style: CodeStyle) -> None:
        self.style = style
        self.previous: tuple[str, int] | None = None
        self.furthest: dict[str, int] = {}

    def before(self, place: tuple[str, int] | None) -> Iterator[str]:
        if place is None or place == self.previous:
            return
        path, line = self.previous = place
        if self.style.line_numbers:
            yield f"{path}:{line}"
        if self.style.read_source:
            furthest = self.furthest.get(path, 0)
            first = max(furthest, line - 1 - _SOURCE_CONTEXT) if line > furthest else line - 1
            self.furthest[path] = max(furthest, line)
            yield from self.style.read_source(path)[first:line]
