"""Turns a Unit into an object: each fixup is filled in, or becomes a relocation, and the symbol table is made."""

from operator import itemgetter
lazy from collections.abc import Callable

from tcc_py.diagnostics import nearest
from tcc_py.elf import constants as elf
from tcc_py.elf.model import ABSOLUTE, COMMON, UNDEFINED, ObjectFile, Section, Symbol

from .errors import AsmError
from .layout import Layout
from .unit import HIDDEN, Fragment, Unit, little_endian
from .values import spelled
lazy from .expressions import Value
lazy from .frames import add_frame_table
lazy from .lines import add_line_table

GOT_LOADS = (elf.R_X86_64_GOTPCRELX, elf.R_X86_64_REX_GOTPCRELX)
WIDTHS = {
    **{elf.R_X86_64_8: 1, elf.R_X86_64_16: 2, elf.R_X86_64_32: 4, elf.R_X86_64_32S: 4, elf.R_X86_64_64: 8},
    **{elf.R_X86_64_PC8: 1, elf.R_X86_64_PC16: 2, elf.R_X86_64_PC32: 4, elf.R_X86_64_PC64: 8, elf.R_X86_64_PLT32: 4},
    **dict.fromkeys(GOT_LOADS, 4),
}
RELATIVE_BY_WIDTH = {1: elf.R_X86_64_PC8, 2: elf.R_X86_64_PC16, 4: elf.R_X86_64_PC32, 8: elf.R_X86_64_PC64}
RELATIVE = frozenset((*RELATIVE_BY_WIDTH.values(), elf.R_X86_64_PLT32, *GOT_LOADS))
# The relocations for `symbol@WORD` in a field of 4 and of 8 bytes, and whether the first is relative to the field.
MODIFIERS = {
    "PLT": (elf.R_X86_64_PLT32, 0, True),
    "GOTPCREL": (elf.R_X86_64_GOTPCREL, elf.R_X86_64_GOTPCREL64, True),
    "GOTTPOFF": (elf.R_X86_64_GOTTPOFF, 0, True),
    "TLSGD": (elf.R_X86_64_TLSGD, 0, True),
    "TLSLD": (elf.R_X86_64_TLSLD, 0, True),
    "TPOFF": (elf.R_X86_64_TPOFF32, elf.R_X86_64_TPOFF64, False),
    "DTPOFF": (elf.R_X86_64_DTPOFF32, elf.R_X86_64_DTPOFF64, False),
    "GOT": (elf.R_X86_64_GOT32, elf.R_X86_64_GOT64, False),
    "GOTOFF": (0, elf.R_X86_64_GOTOFF64, False),
    "GOTPLT": (0, elf.R_X86_64_GOTPLT64, False),
    "PLTOFF": (0, elf.R_X86_64_PLTOFF64, False),
    "SIZE": (elf.R_X86_64_SIZE32, elf.R_X86_64_SIZE64, False),
}
THREAD_LOCAL_MODIFIERS = ("GOTTPOFF", "TLSGD", "TLSLD", "TPOFF", "DTPOFF")


class ObjectBuilder:
    def __init__(self, unit: Unit, report: Callable[[AsmError], None], *, darwin: bool = False) -> None:
        self.unit = unit
        self.report = report
        self.darwin = darwin
        self.temporary = (".L", "L") if darwin else (".L",)  # labels that stay out of the symbol table
        self.layout = Layout(unit)
        self.values = self.layout.values
        self.numbers: dict[Fragment, int] = {}
        self.symbols: list[Symbol] = []
        self.indices: dict[str | Fragment | int, int] = {}  # of a name, a section or an absolute address in `symbols`

    def build(self, path: str, origin: int) -> ObjectFile:
        unit = self.unit
        unit.merge_subsections()
        text = unit.fragments[".text", "", 0]
        if not text.data and not text.labels:
            del unit.fragments[".text", "", 0]
        for fragment in unit.fragments.values():  # a section's name stands for its start
            if fragment.name not in unit.homes and fragment.name not in unit.equates and fragment.name[0] == ".":
                unit.equates[fragment.name] = unit.start_of(fragment), fragment.place
        # Code comes first, as debugging sections are sized by its addresses and views.
        for fragment in sorted(unit.fragments.values(), key=lambda fragment: not fragment.flags & elf.SHF_EXECINSTR):
            self.layout.lay_out(fragment)
        self._add_tables()
        self.numbers = {fragment: number for number, fragment in enumerate(unit.fragments.values())}
        self._define_symbols()
        sections = [self._section(fragment) for fragment in unit.fragments.values()]
        for name, binding in unit.bindings.items():
            if binding == elf.STB_GLOBAL and name not in unit.equates:
                self._symbol(name)
        return ObjectFile(path, sections, self.symbols, origin)

    def _add_tables(self) -> None:
        if self.unit.files or any(fragment.line_program for fragment in self.unit.fragments.values()):
            add_line_table(self.unit)
        if self.unit.frames:
            add_frame_table(self.unit)

    def _is_listed(self, name: str) -> bool:
        return not name.startswith(self.temporary) or name in self.unit.bindings

    def _define_symbols(self) -> None:
        unit = self.unit
        self.symbols += [Symbol(name, elf.STB_LOCAL, elf.STT_FILE, ABSOLUTE) for name in unit.source_names[:1]]
        section_names = {fragment.name for fragment in self.numbers}
        for name, (_, place) in list(unit.equates.items()):
            if self._is_listed(name) and name not in section_names:
                self._at(place, self._define_equate, name)
        for fragment in self.numbers:
            for name in [name for name in fragment.labels if not name.startswith(self.temporary)]:
                self._symbol(name)
        for name in unit.commons:
            self._symbol(name)
        for name in unit.weak_references:
            if name not in unit.homes:
                unit.bindings.setdefault(name, elf.STB_WEAK)

    def _at(self, place: int, step: Callable[[str], None], name: str) -> None:
        try:
            step(name)
        except AsmError as error:
            error.place = place
            self.report(error)

    def _define_equate(self, name: str) -> None:
        """One that stands for a place in a section becomes a label like any other."""
        unit = self.unit
        plus, minus, number, modifier = self.values.evaluate(name)
        if not plus and not minus:
            last = unit.last_values.get(name)
            self.symbols[self._symbol(name)].value = (last if isinstance(last, int) else number) % (1 << 64)
        elif plus in unit.homes and not minus and not modifier:
            del unit.equates[name]
            self.values.evaluated.clear()
            unit.homes[name] = unit.homes[plus]
            unit.homes[name].labels[name] = self.layout.address(plus) + number
            if plus in unit.kinds:
                unit.kinds.setdefault(name, unit.kinds[plus])
            if plus in unit.sizes:
                unit.sizes.setdefault(name, unit.sizes[plus])
        elif unit.bindings.get(name):
            raise self.values.not_a_number(plus or minus, f"'{name}' is global, so it needs a value here")

    def _symbol(self, name: str) -> int:
        if name in self.indices:
            return self.indices[name]
        unit = self.unit
        written = f".Ltmp{len(self.symbols)}" if name.startswith(HIDDEN) else name
        if self.darwin:
            written = written.removeprefix("_")
        symbol = Symbol(written, unit.bindings.get(name, elf.STB_LOCAL), unit.kinds.get(name, 0), ABSOLUTE)
        symbol.visibility = unit.visibilities.get(name, 0)
        if name in unit.homes:
            fragment = unit.homes[name]
            symbol.section, symbol.value = self.numbers[fragment], fragment.labels[name] % (1 << 64)
            if fragment.flags & elf.SHF_TLS:
                symbol.kind = elf.STT_TLS
        elif name in unit.commons:
            symbol.section, symbol.binding = COMMON, elf.STB_GLOBAL
            symbol.size, symbol.value = unit.commons[name]
        elif name not in unit.equates:
            symbol.section, symbol.binding = UNDEFINED, symbol.binding or elf.STB_GLOBAL
        self.indices[name] = len(self.symbols)
        self.symbols.append(symbol)
        if name in unit.sizes:
            self._at(unit.sizes[name][1], self._set_size, name)
        return self.indices[name]

    def _set_size(self, name: str) -> None:
        self.symbols[self.indices[name]].size = self.values.number(self.unit.sizes[name][0]) % (1 << 64)

    def _nameless_symbol(self, key: Fragment | int) -> int:
        """The symbol for a section's start, or for an absolute address."""
        if key not in self.indices:
            self.indices[key] = len(self.symbols)
            if isinstance(key, int):
                self.symbols.append(Symbol("", elf.STB_LOCAL, elf.STT_NOTYPE, ABSOLUTE, key % (1 << 64)))
            else:
                self.symbols.append(Symbol("", elf.STB_LOCAL, elf.STT_SECTION, self.numbers[key]))
        return self.indices[key]

    def _section(self, fragment: Fragment) -> Section:
        section = Section(fragment.name, fragment.kind, fragment.flags, fragment.align)
        fragment.fixups.sort(key=itemgetter(0))
        for offset, kind, value, addend, place in fragment.fixups:
            try:
                if relocation := self._resolve(fragment, offset, kind, value, addend):
                    section.relocations.append(relocation)
            except AsmError as error:
                error.place = place
                self.report(error)
        section.data, section.size = bytes(fragment.data), fragment.size
        section.entry_size, section.group = fragment.entry_size, fragment.group
        return section

    def _resolve(
        self, fragment: Fragment, offset: int, kind: int, value: Value, addend: int
    ) -> tuple[int, int, int, int] | None:
        unit, width = self.unit, WIDTHS[kind]
        name, minus, number, modifier = self.values.evaluate(value)
        if minus:  # symbol - label is the symbol's distance from this field, plus that of the field from the label
            if unit.homes.get(minus) is not fragment or kind in RELATIVE or not name:
                self._check_defined(name)
                raise self.values.not_a_number(minus, "only a label of this section can be subtracted here")
            kind, number = RELATIVE_BY_WIDTH[width], number + offset - fragment.labels[minus]
        if not name:
            if kind in (elf.R_X86_64_PLT32, elf.R_X86_64_PC8):
                return offset, RELATIVE_BY_WIDTH[width], self._nameless_symbol(number), addend
            signed = kind == elf.R_X86_64_32S or kind in RELATIVE
            fragment.data[offset : offset + width] = little_endian(number, width, signed=signed and width < 8)
            return None

        home = unit.homes.get(name)
        if home is None:
            self._check_defined(name)
        is_local = home is not None and not unit.bindings.get(name) and unit.kinds.get(name) != elf.STT_GNU_IFUNC
        if modifier and not (modifier == "PLT" and is_local and kind in RELATIVE):
            index = self._symbol(name)
            if modifier in THREAD_LOCAL_MODIFIERS:
                self.symbols[index].kind = elf.STT_TLS
            return offset, _modified(kind, modifier, name), index, number + addend
        if home is fragment and kind in RELATIVE and (is_local or width == 1):
            distance = fragment.labels[name] + number + addend - offset
            if width == 1 and not -128 <= distance < 128:
                raise AsmError(f"the target is {abs(distance)} bytes away, and this reaches only 127", spelled(name))
            fragment.data[offset : offset + width] = little_endian(distance, width, signed=True)
            return None
        if home is None or not is_local or (home.flags & elf.SHF_MERGE and (number or kind in RELATIVE)):
            if name == "_GLOBAL_OFFSET_TABLE_" and kind in (elf.R_X86_64_PC32, elf.R_X86_64_PC64):
                kind = elf.R_X86_64_GOTPC32 if width == 4 else elf.R_X86_64_GOTPC64
            return offset, kind, self._symbol(name), number + addend
        if kind == elf.R_X86_64_PLT32:
            kind = elf.R_X86_64_PC32
        return offset, kind, self._nameless_symbol(home), home.labels[name] + number + addend

    def _check_defined(self, name: str) -> None:
        """No other file can supply a temporary label."""
        if name in self.unit.homes or name in self.unit.commons or name in self.unit.bindings:
            return
        if name.startswith(HIDDEN):
            raise AsmError(f"there is no label '{spelled(name)[:-1]}:' after this line", spelled(name))
        if name.startswith(self.temporary):
            guess = nearest(name, self.unit.homes) if len(self.unit.homes) < 5000 else None
            raise AsmError(f"the label '{name}' is not defined", name, *([f"did you mean '{guess}'?"] if guess else []))


def _modified(kind: int, modifier: str, name: str) -> int:
    if modifier not in MODIFIERS:
        raise AsmError(f"@{modifier} is not supported", name, f"the valid ones are @{', @'.join(MODIFIERS)}")
    narrow, wide, relative = MODIFIERS[modifier]
    if kind in GOT_LOADS:
        return kind
    modified = {4: narrow, 8: wide}.get(WIDTHS[kind])
    if not modified:
        raise AsmError(f"@{modifier} does not fit in {8 * WIDTHS[kind]} bits", name)
    if (kind in RELATIVE and not relative) or (kind == elf.R_X86_64_32S and relative):
        raise AsmError(f"@{modifier} {'must' if relative else 'cannot'} be relative to rip", name)
    return modified
