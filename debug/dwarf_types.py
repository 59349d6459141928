"""From DWARF's types to the compiler's own, so that its parser can check expressions against them."""

from collections.abc import Callable

from tcc_py.cc import ctype
from tcc_py.cc.ctype import CType, Field, new_tagged

from .dwarf import PARAMETER, DebugInfo, Die, attribute, holder, if_readable, name_of

_BOOLEAN, _COMPLEX, _FLOAT, _SIGNED, _SIGNED_CHAR = 2, 3, 4, 5, 6  # DW_ATE_*
_FLOATING = {4: ctype.FLOAT_TYPE, 8: ctype.DOUBLE, 16: ctype.LONG_DOUBLE}
_QUALIFIERS = {
    "DW_TAG_const_type": ctype.CONST,
    "DW_TAG_volatile_type": ctype.VOLATILE,
    "DW_TAG_restrict_type": ctype.RESTRICT,
    "DW_TAG_atomic_type": ctype.ATOMIC,
}
_KEYWORDS = {"DW_TAG_structure_type": "struct", "DW_TAG_class_type": "struct", "DW_TAG_union_type": "union"}

type Bound = Callable[[Die, str], int | None]  # works out an attribute that is known only at run time


class Types:
    def __init__(self, info: DebugInfo) -> None:
        self._info = info
        self._known: dict[Die, CType] = {}
        self._unfilled: list[tuple[CType, Die]] = []  # members wait here, so that a chain of structs is no recursion
        self._bounds_computed = 0
        self._opaque: list[CType] = []

    def of(self, die: Die, bound: Bound | None = None) -> CType:
        """The type that an entry is; or that it has, if it is a variable."""
        is_variable = die.tag in ("DW_TAG_variable", PARAMETER)
        type = if_readable(self._referred if is_variable else self._convert)(die, bound)
        self._fill_records()
        return type or new_tagged("struct", "<unreadable>", 0)

    def complete_opaque(self) -> bool:
        """Look in every unit for the structs that were only declared. That is slow, so it waits for a need."""
        completed = False
        opaque, self._opaque = self._opaque, []
        for type in opaque:
            if die := self._info.find(" " + type.name, 0):
                type.size, completed = attribute(die, "DW_AT_byte_size", 0), True
                self._unfilled.append((type, die))
                ctype.complete_variants(type)
        self._fill_records()
        return completed

    def _fill_records(self) -> None:
        while self._unfilled:
            if_readable(self._add_members)(*self._unfilled.pop())

    def _referred(self, die: Die, bound: Bound | None = None) -> CType:
        found = holder(die, "DW_AT_type")
        return ctype.VOID_TYPE if found is None else self._convert(found.get_DIE_from_attribute("DW_AT_type"), bound)

    def _convert(self, die: Die, bound: Bound | None) -> CType:
        if die in self._known:
            return self._known[die]
        tag, size = die.tag, attribute(die, "DW_AT_byte_size", -1)
        if tag == "DW_TAG_base_type":
            type = _base_type(name_of(die), attribute(die, "DW_AT_encoding"), size)
        elif tag in _KEYWORDS:
            type = new_tagged(_KEYWORDS[tag], name_of(die), 0)
            type.size, type.align = size, min(size & -size, 8) or 1
            self._opaque.append(type) if size < 0 else self._unfilled.append((type, die))
        elif tag == "DW_TAG_enumeration_type":
            type = self._enumeration(die, size)
        elif tag in ("DW_TAG_subroutine_type", "DW_TAG_subprogram"):
            parameters = [self._referred(child) for child in die.iter_children() if child.tag == PARAMETER]
            variadic = any(child.tag == "DW_TAG_unspecified_parameters" for child in die.iter_children())
            prototyped = bool(attribute(die, "DW_AT_prototyped") or parameters)
            type = ctype.function_of(self._referred(die), parameters, prototyped, variadic and prototyped)
        else:
            bounds_before = self._bounds_computed
            type = self._derived(die, self._referred(die, bound), bound)
            if self._bounds_computed != bounds_before:  # its length may differ from one call to the next
                return type
        self._known[die] = type
        return type

    def _derived(self, die: Die, base: CType, bound: Bound | None) -> CType:
        if die.tag in _QUALIFIERS:
            return ctype.qualified(base, _QUALIFIERS[die.tag])
        if die.tag == "DW_TAG_typedef":
            type = ctype.variant(base)
            type.typedef_name = name_of(die)
            return type
        if die.tag != "DW_TAG_array_type":
            return ctype.pointer_to(base)
        for dimension in reversed(list(die.iter_children())):
            length = -1
            for name, more in ("DW_AT_count", 0), ("DW_AT_upper_bound", 1):
                if found := dimension.attributes.get(name):
                    is_constant = "data" in found.form or found.form == "DW_FORM_implicit_const"
                    self._bounds_computed += not is_constant
                    value = found.value if is_constant else bound and bound(dimension, name)
                    length = value + more if value is not None and value < 1 << 40 else -1
            base = ctype.array_of(base, length)
        return base

    def _enumeration(self, die: Die, size: int) -> CType:
        enumerators = [(name_of(child), attribute(child, "DW_AT_const_value")) for child in die.iter_children()]
        base = self._referred(die).unqualified
        if base.kind != ctype.INTEGER:
            base = ctype.integer_type(size if size > 0 else 4, any(value < 0 for _, value in enumerators))
        type = ctype.variant(base)
        type.unqualified, type.base, type.name = type, base, name_of(die)
        type.enumerators = [(name, ctype.wrap(value, base)) for name, value in enumerators]
        return type

    def _add_members(self, record: CType, die: Die) -> None:
        for member in die.iter_children():
            if member.tag != "DW_TAG_member":
                continue
            field = Field(name_of(member), self._referred(member), 0)
            offset = attribute(member, "DW_AT_data_member_location", 0)
            field.offset = offset if isinstance(offset, int) else self._info.parse(offset)[0].args[0]
            if (width := attribute(member, "DW_AT_bit_size")) is not None:
                first = attribute(member, "DW_AT_data_bit_offset")
                if first is None:  # counted from the most significant bit of its unit, before DWARF 5
                    unit = attribute(member, "DW_AT_byte_size", field.type.size)
                    first = 8 * (field.offset + unit) - attribute(member, "DW_AT_bit_offset") - width
                field.offset, field.bit_offset = divmod(first, 8)
                field.bit_width, field.type = width, ctype.bit_field_type(field.type, width)
            record.members.append(field)
            if not field.name and field.type.kind in (ctype.STRUCT, ctype.UNION):
                self._fill_now(field.type.unqualified)
                record.fields.update(dict.fromkeys(field.type.fields, field))
            else:
                record.fields[field.name] = field

    def _fill_now(self, record: CType) -> None:
        for entry in [entry for entry in self._unfilled if entry[0] is record]:
            self._unfilled.remove(entry)
            self._add_members(*entry)


def _base_type(name: str, encoding: int, size: int) -> CType:
    if encoding == _BOOLEAN:
        return ctype.BOOL_TYPE
    if encoding == _COMPLEX:
        return ctype.complex_of(_FLOATING[size // 2])
    if encoding == _FLOAT:
        is_x87_or_sse = size in _FLOATING and "128" not in name
        return _FLOATING[size] if is_x87_or_sse else ctype.array_of(ctype.UNSIGNED_CHAR, size)
    signed = encoding in (_SIGNED, _SIGNED_CHAR)
    if name == "char":
        return ctype.CHAR if signed else ctype.CHAR_WITHOUT_SIGN
    if name.count("long") == 2:
        return ctype.LONG_LONG if signed else ctype.UNSIGNED_LONG_LONG
    return ctype.integer_type(size, signed)
