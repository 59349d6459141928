"""Functions, scopes and variables, from DWARF 4 or 5. pyelftools parses; a unit is read when it is first needed.

Addresses here are the file's own. Debug information that cannot be read counts as absent.
"""

import io
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import Any

from elftools.dwarf.callframe import FDE
from elftools.dwarf.dwarf_expr import DWARFExprParser
from elftools.dwarf.locationlists import LocationParser
from elftools.elf.elffile import ELFFile

from .errors import DebugError

type Die = Any  # pyelftools' debugging information entry
type Operations = list[Any]  # a parsed DWARF expression

INLINED = "DW_TAG_inlined_subroutine"
PARAMETER = "DW_TAG_formal_parameter"
_SCOPES = "DW_TAG_lexical_block", INLINED
_TAGGED = "DW_TAG_structure_type", "DW_TAG_union_type", "DW_TAG_enumeration_type"
_ORIGINS = "DW_AT_abstract_origin", "DW_AT_specification"
_INDEXED = {"DW_OP_addrx": "DW_OP_addr", "DW_OP_constx": "DW_OP_constu"}
_LONGEST_CHAIN = 8


def if_readable[**Parameters, Result](function: Callable[Parameters, Result]) -> Callable[Parameters, Result | None]:
    """Given damaged data, pyelftools may raise any kind of exception."""

    @wraps(function)
    def guarded(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result | None:
        try:
            return function(*arguments, **keywords)
        except DebugError:
            raise
        except Exception:
            return None

    return guarded


def holder(die: Die, attribute: str) -> Die:
    """The entry that has an attribute: this one, or the declaration or inline function that it stands for."""
    for _ in range(_LONGEST_CHAIN):
        if attribute in die.attributes:
            return die
        link = next((name for name in _ORIGINS if name in die.attributes), None)
        if link is None:
            break
        die = die.get_DIE_from_attribute(link)
    return None


def attribute(die: Die, name: str, default: Any = None) -> Any:
    found = holder(die, name)
    return default if found is None else found.attributes[name].value


def name_of(die: Die) -> str:
    return bytes(attribute(die, "DW_AT_name", b"")).decode("utf-8", "replace")


def names_in(scope: Die) -> dict[str, Die]:
    """What a scope declares. A tag has a space before it, as in the parser's table."""
    names: dict[str, Die] = {}
    for die in scope.iter_children():
        if die.tag == "DW_TAG_enumeration_type":
            names.update((name_of(enumerator), enumerator) for enumerator in die.iter_children())
        if die.tag not in (*_SCOPES, "DW_TAG_base_type", "DW_TAG_label", "DW_TAG_call_site", "DW_TAG_GNU_call_site"):
            name = (" " if die.tag in _TAGGED else "") + name_of(die)
            if name.strip() and "DW_AT_declaration" not in die.attributes:
                names[name] = die
    return names


class Unit:
    def __init__(self, info: DebugInfo, unit: Any) -> None:
        self._info = info
        self.top = unit.get_top_DIE()

    @cached_property
    def names(self) -> dict[str, Die]:
        return if_readable(names_in)(self.top) or {}

    @cached_property
    def functions(self) -> list[tuple[int, int, Die]]:
        functions = (die for die in self.top.iter_children() if die.tag == "DW_TAG_subprogram")
        spans = [(start, end, die) for die in functions for start, end in self._info.ranges(die)]
        return sorted(spans, key=lambda span: span[0])


class DebugInfo:
    def __init__(self, data: bytes) -> None:
        self._dwarf: Any = if_readable(lambda: ELFFile(io.BytesIO(data)).get_dwarf_info(follow_links=False))()
        self._scopes: dict[int, list[Die]] = {}
        self._names: dict[Die, dict[str, Die]] = {}
        self._children: dict[Die, list[tuple[int, int, Die]]] = {}
        self._lists: dict[tuple[Die, str], list[tuple[int, int, Operations]]] = {}

    @cached_property
    def units(self) -> list[Unit]:
        return if_readable(lambda: [Unit(self, unit) for unit in self._dwarf.iter_CUs()])() or []

    @cached_property
    def _unit_spans(self) -> list[tuple[int, int, Unit]]:
        spans = [(*span, unit) for unit in self.units for span in if_readable(self.ranges)(unit.top) or ()]
        return sorted(spans, key=lambda span: span[0])

    def unit_at(self, address: int) -> Unit | None:
        return _covering(self._unit_spans, address)

    def scopes_at(self, address: int) -> list[Die]:
        """The function, and then the blocks and inlined calls within it, outermost first."""
        if address not in self._scopes:
            self._scopes[address] = if_readable(lambda: list(self._find_scopes(address)))() or []
        return self._scopes[address]

    def _find_scopes(self, address: int) -> Iterator[Die]:
        unit = self.unit_at(address)
        scope: Die = _covering(unit.functions, address) if unit else None
        while scope is not None:
            yield scope
            if scope not in self._children:
                inner = (die for die in scope.iter_children() if die.tag in _SCOPES)
                self._children[scope] = [(*span, die) for die in inner for span in self.ranges(die)]
            scope = next((die for start, end, die in self._children[scope] if start <= address < end), None)

    def names(self, scope: Die) -> dict[str, Die]:
        if scope not in self._names:
            self._names[scope] = if_readable(names_in)(scope) or {}
        return self._names[scope]

    def find(self, name: str, near: int) -> Die:
        """A name of file scope: that of the unit at an address, or else of any other."""
        units = filter(None, [self.unit_at(near), *self.units])
        return next((unit.names[name] for unit in units if name in unit.names), None)

    def ranges(self, die: Die) -> list[tuple[int, int]]:
        attributes = die.attributes
        if "DW_AT_ranges" in attributes:
            entries = self._range_lists.get_range_list_at_offset(attributes["DW_AT_ranges"].value, cu=die.cu)
            return [(start, end) for start, end, _ in _absolute(entries, die) if start]
        if "DW_AT_high_pc" not in attributes:
            return []
        start, high = attributes["DW_AT_low_pc"].value, attributes["DW_AT_high_pc"]
        return [(start, high.value + (0 if high.form.startswith("DW_FORM_addr") else start))] if start else []

    @cached_property
    def _range_lists(self) -> Any:
        return self._dwarf.range_lists()

    def expression(self, die: Die, name: str, address: int) -> Operations:
        """What a location attribute says at an address. Empty if it says nothing."""
        if (die, name) not in self._lists:
            self._lists[die, name] = if_readable(self._location_list)(die, name) or []
        return next((operations for start, end, operations in self._lists[die, name] if start <= address < end), [])

    def _location_list(self, die: Die, name: str) -> list[tuple[int, int, Operations]]:
        parser = LocationParser(self._dwarf.location_lists())
        found: Any = parser.parse_from_attribute(die.attributes[name], die.cu["version"], die)
        if not isinstance(found, list):
            return [(0, 1 << 64, self.parse(found.loc_expr, die.cu))]
        parse = if_readable(self.parse)
        return [(start, end, parse(entry.loc_expr, die.cu) or []) for start, end, entry in _absolute(found, die)]

    def parse(self, code: list[int], unit: Any = None) -> Operations:
        """An address that is given by its index in the unit's table is looked up."""
        operations = self._parser.parse_expr(code)
        for index, each in enumerate(operations):
            if each.op_name in _INDEXED:
                address = self._dwarf.get_addr(unit, each.args[0])
                operations[index] = each._replace(op_name=_INDEXED[each.op_name], args=[address])
        return operations

    @cached_property
    def _parser(self) -> DWARFExprParser:
        return DWARFExprParser(self._dwarf.structs)

    @if_readable
    def call_site(self, inlined: Die) -> tuple[str, int]:
        program = self._dwarf.line_program_for_CU(inlined.cu)
        file = program["file_entry"][attribute(inlined, "DW_AT_call_file") - (program["version"] < 5)]
        folder = program["include_directory"][file.dir_index - (program["version"] < 5)] if file.dir_index else b""
        path = file.name if file.name.startswith(b"/") or not folder else folder + b"/" + file.name
        return path.decode("utf-8", "surrogateescape"), attribute(inlined, "DW_AT_call_line")

    @if_readable
    def build_folder(self, address: int) -> str:
        unit = self.unit_at(address)
        return bytes(attribute(unit.top, "DW_AT_comp_dir")).decode("utf-8", "surrogateescape") if unit else ""

    # Call frames.

    @cached_property
    def frame_descriptions(self) -> list[tuple[int, int, Any]]:
        readers = (lambda: self._dwarf.EH_CFI_entries()), (lambda: self._dwarf.CFI_entries())
        entries = [entry for read in readers for entry in if_readable(read)() or () if isinstance(entry, FDE)]
        spans = [(fde["initial_location"], fde["initial_location"] + fde["address_range"], fde) for fde in entries]
        return sorted(spans, key=lambda span: span[0])

    def frame_description(self, address: int) -> Any:
        return _covering(self.frame_descriptions, address)

    @if_readable
    def unwinding_rules(self, address: int) -> dict[Any, Any] | None:
        """By DWARF's register numbers, and "cfa"."""
        description = self.frame_description(address)
        if description is None:
            return None
        rows: list[dict[Any, Any]] = description.get_decoded().table
        return [row for row in rows if row["pc"] <= address][-1]


def _covering[Result](spans: list[tuple[int, int, Result]], address: int) -> Result | None:
    index = bisect_right(spans, address, key=lambda span: span[0]) - 1
    return spans[index][2] if index >= 0 and address < spans[index][1] else None


def _absolute(entries: list[Any], die: Die) -> Iterator[tuple[int, int, Any]]:
    """The entries of a range or location list, whose bounds may be relative to a base address."""
    base = attribute(die.cu.get_top_DIE(), "DW_AT_low_pc", 0)
    for entry in entries:
        if hasattr(entry, "base_address"):
            base = entry.base_address
        elif hasattr(entry, "begin_offset"):
            offset = 0 if entry.is_absolute else base
            yield entry.begin_offset + offset, entry.end_offset + offset, entry
