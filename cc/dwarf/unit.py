"""Debugging entries for a file, its functions and their variables.

One compile unit is written in stretches: its head and types first, then each function beside its code, then its tail.
"""

import os
from bisect import bisect_left, bisect_right
from itertools import groupby

from ..ir.model import Function
from ..lower import Unit
from ..source import LINE_SHIFT
from ..tree import Block, Global, Local
from ..tree import Function as FunctionTree
from ..x86.directives import quoted
from ..x86.printer import Listing
from .entries import END_OF_CHILDREN, UNIT_START, Expression, abbreviation_table, entry, operations, signed
from .types import Types

_DW_LANG_C99 = 0x0C
_DW_OP_ADDR, _DW_OP_DEREF, _DW_OP_CONST8U, _DW_OP_CONSTS, _DW_OP_AND = 0x03, 0x06, 0x0E, 0x11, 0x1A
_DW_OP_FBREG, _DW_OP_FORM_TLS_ADDRESS, _DW_OP_CALL_FRAME_CFA = 0x91, 0x9B, 0x9C
_END_OF_RANGES = "\t.quad\t0, 0"


def _section(name: str) -> str:
    return f'\t.section\t.debug_{name},"",@progbits'


class DebugInfo:
    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.sources = unit.reporter.sources
        self.functions = [symbol.function for symbol in unit.plan.emitted if symbol.function is not None]
        self.types = Types(".L")
        # Every type gets its label now, before the functions go their separate ways.
        for function in self.functions:
            self.types.label(function.symbol.type.base)
            variables: list[Local | Global] = [*function.parameters, *function.statics, *_all_locals(function.body)]
            for variable in variables:
                type = variable.type
                while type.variably_modified:
                    type = type.base
                self.types.label(type)
        statics = {*source.function.statics for source in unit.tree.globals if source.function}
        named = [symbol for symbol in unit.plan.emitted if symbol.defined and not symbol.symbol.startswith(".L")]
        self.variables = [self.static(symbol) for symbol in named if not symbol.function and symbol not in statics]
        self.type_entries = self.types.describe_all()

    def head(self) -> str:
        unit = entry(
            "compile_unit",
            producer="tcc-py",
            language=_DW_LANG_C99,
            name=self.sources.paths[0],
            comp_dir=os.getcwd(),
            low_pc=0,
            ranges=".Ldebug_ranges",
            stmt_list=".Ldebug_line",
        )
        header = (
            f"{UNIT_START}:\n\t.long\t.Ldebug_info_end-{UNIT_START}-4\n\t.short\t4\n\t.long\t.Ldebug_abbrev\n\t.byte\t8"
        )
        lines = [_section("line"), ".Ldebug_line:", _section("abbrev"), ".Ldebug_abbrev:", abbreviation_table()]
        return "\n".join([*lines, _section("info"), header, unit, *self.type_entries, *self.variables, ""])

    def tail(self) -> str:
        prefixes = [f".L{self.unit.numbers[function.symbol]}_" for function in self.functions]
        ranges = [f"\t.quad\t{prefix}start, {prefix}end" for prefix in prefixes]
        lines = [_section("info"), END_OF_CHILDREN, ".Ldebug_info_end:"]
        return "\n".join([*lines, _section("ranges"), ".Ldebug_ranges:", *ranges, _END_OF_RANGES, ""])

    def describe(self, source: FunctionTree, function: Function, listing: Listing) -> str:
        return _FunctionInfo(self, source, function, listing).text()

    def declared(self, variable: Global | Local) -> dict[str, object]:
        file, line = self.sources.file_and_line(variable.pos)
        return {"name": variable.name, "decl_file": file + 1, "decl_line": line}

    def static(self, symbol: Global) -> str:
        name = quoted(symbol.symbol)
        place = [*operations(_DW_OP_ADDR), (8, f"\t.quad\t{name}")]
        if symbol.thread_local:
            place = [*operations(_DW_OP_CONST8U), (8, f"\t.quad\t{name}@dtpoff"), *operations(_DW_OP_FORM_TLS_ADDRESS)]
        type = None if symbol.type.variably_modified else self.types.label(symbol.type)
        return entry("variable", **self.declared(symbol), type=type, external=symbol.external, location=place)


def _all_locals(block: Block) -> list[Local]:
    blocks = [block]
    for each in blocks:  # which grows as we go
        blocks += each.children
    return [*each.locals for each in blocks]


class _FunctionInfo:
    def __init__(self, info: DebugInfo, source: FunctionTree, function: Function, listing: Listing) -> None:
        self.info = info
        self.source = source
        self.listing = listing
        self.prefix = f".L{info.unit.numbers[source.symbol]}_"
        self.places: dict[Local, Expression] = {}
        for slot in reversed(function.slots):  # the first slot counts, if the function was inlined into itself
            if slot.variable is not None:
                self.places[slot.variable] = _place(slot.variable, slot.offset - listing.frame_address)
        self.types = Types(self.prefix, info.types, self.places)
        self.by_line = sorted((line, number) for number, (_, line) in enumerate(listing.marks))
        self.ranges: list[str] = []
        self.parameters = set(source.parameters)

    def text(self) -> str:
        info, source, prefix = self.info, self.source, self.prefix
        symbol = source.symbol
        lines = [
            _section("info"),
            entry(
                "subprogram",
                **info.declared(symbol),
                type=self.types.label(symbol.type.base),
                external=symbol.external,
                prototyped=symbol.type.prototyped,
                low_pc=f"{prefix}start",
                high_pc=f"{prefix}end-{prefix}start",
                frame_base=operations(_DW_OP_CALL_FRAME_CFA),
            ),
        ]
        for parameter in source.parameters:
            type, place = self.types.label(parameter.type), self.places.get(parameter)
            lines.append(entry("formal_parameter", name=parameter.name or None, type=type, location=place))
        lines += [entry("unspecified_parameters")] * symbol.type.variadic
        lines += [info.static(static) for static in source.statics if static in info.unit.numbers]
        lines += [*self._contents(source.body), *self.types.describe_all(), END_OF_CHILDREN]
        return "\n".join([*lines, _section("ranges"), *self.ranges, ""])

    def _contents(self, block: Block) -> list[str]:
        lines = [
            entry("variable", **self.info.declared(v), type=self.types.label(v.type), location=self.places.get(v))
            for v in block.locals
            if v.name and v not in self.parameters
        ]
        for child in block.children:
            inner = self._contents(child)
            ranges = self._ranges_of(child) if any(local.name for local in child.locals) else None
            lines += [entry("lexical_block", ranges=ranges), *inner, END_OF_CHILDREN] if ranges else inner
        return lines

    def _ranges_of(self, block: Block) -> str | None:
        """The label of a list of the code that comes from a block's lines."""
        first = bisect_left(self.by_line, (block.pos >> LINE_SHIFT, 0))
        last = bisect_right(self.by_line, (block.end >> LINE_SHIFT, len(self.by_line)))
        if first >= last:
            return None
        marks, label = self.listing.marks, f"{self.prefix}ranges{len(self.ranges)}"
        self.ranges.append(f"{label}:")
        numbers = sorted(number for _, number in self.by_line[first:last])
        for _, neighbours in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            run = [number for _, number in neighbours]
            end = marks[run[-1] + 1][0] if run[-1] + 1 < len(marks) else f"{self.prefix}end"
            self.ranges.append(f"\t.quad\t{marks[run[0]][0]}, {end}")
        self.ranges.append(_END_OF_RANGES)
        return label


def _place(variable: Local, offset: int) -> Expression:
    """Mirrors `lower.places.local_address`."""
    align = max(variable.type.align, variable.align)
    if variable.type.size < 0:
        return operations(_DW_OP_FBREG) + signed(offset) + operations(_DW_OP_DEREF)
    if align > 16:
        rounded = operations(_DW_OP_CONSTS) + signed(-align) + operations(_DW_OP_AND)
        return operations(_DW_OP_FBREG) + signed(offset + align - 16) + rounded
    return operations(_DW_OP_FBREG) + signed(offset)
