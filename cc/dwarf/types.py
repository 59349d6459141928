"""Debugging entries for C's types."""

from .. import ctype
from ..ctype import ARRAY, BOOL, COMPLEX, FLOAT, FUNCTION, POINTER, UNION, VOID, CType
from ..tree import Local
from .entries import END_OF_CHILDREN, Expression, entry, operations, signed

_QUALIFIERS = {ctype.CONST: "const_type", ctype.VOLATILE: "volatile_type", ctype.RESTRICT: "restrict_type"}
_DW_OP_DEREF, _DW_OP_CONSTS, _DW_OP_DIV = 0x06, 0x11, 0x1B
_DW_ATE_BOOLEAN, _DW_ATE_COMPLEX_FLOAT, _DW_ATE_FLOAT = 2, 3, 4
_DW_ATE_SIGNED, _DW_ATE_SIGNED_CHAR, _DW_ATE_UNSIGNED, _DW_ATE_UNSIGNED_CHAR = 5, 6, 7, 8

# A type without its qualifiers and typedef name, then those two.
type Key = tuple[CType, int, str]


class Types:
    """Gives each type a label, and describes it once.

    A variable-length array's length is in some function's frame, so each function has a `Types` of its own for those,
    which knows the `places` of its variables and leaves all other types to the `shared` one.
    """

    def __init__(self, prefix: str, shared: Types | None = None, places: dict[Local, Expression] | None = None) -> None:
        self._prefix = prefix
        self._shared = shared
        self._places = places or {}
        self._labels: dict[Key, str] = {}
        self._keys: list[Key] = []

    def label(self, type: CType) -> str | None:
        """None for void."""
        if self._shared is not None and not type.variably_modified:
            return self._shared.label(type)
        qualifiers = 0 if type.kind == ARRAY else type.qualifiers & ~ctype.ATOMIC
        return self._label((type.unqualified, qualifiers, type.typedef_name))

    def _label(self, key: Key) -> str | None:
        if key[0].kind == VOID and key[1:] == (0, ""):
            return None
        if key not in self._labels:
            self._labels[key] = f"{self._prefix}type{len(self._keys)}"
            self._keys.append(key)
        return self._labels[key]

    def describe_all(self) -> list[str]:
        lines = []
        for key in self._keys:  # which grows as we go
            type, qualifiers, typedef_name = key
            lines.append(f"{self._labels[key]}:")
            if qualifiers:
                lowest = qualifiers & -qualifiers
                lines.append(entry(_QUALIFIERS[lowest], type=self._label((type, qualifiers - lowest, typedef_name))))
            elif typedef_name:
                lines.append(entry("typedef", name=typedef_name, type=self._label((type, 0, ""))))
            else:
                lines += self._describe(type)
        return lines

    def _describe(self, type: CType) -> list[str]:
        name = type.name or None
        size: dict[str, object] = {"byte_size": type.size} if type.size >= 0 else {"declaration": True}
        if type.enumerators is not None:
            base = self.label(type.base) if type.size >= 0 else None
            enumerators = [entry("enumerator", name=name, const_value=value) for name, value in type.enumerators]
            return [entry("enumeration_type", name=name, type=base, **size), *enumerators, END_OF_CHILDREN]
        if type.kind == POINTER:
            return [entry("pointer_type", byte_size=8, type=self.label(type.base))]
        if type.kind <= COMPLEX:
            return [entry("base_type", name=name, byte_size=type.size, encoding=_encoding(type))]
        if type.kind == ARRAY:
            return [entry("array_type", type=self.label(type.base)), self._bounds(type), END_OF_CHILDREN]
        if type.kind == FUNCTION:
            lines = [entry("subroutine_type", type=self.label(type.base), prototyped=type.prototyped)]
            if not type.variably_modified:
                lines += [entry("formal_parameter", type=self.label(parameter)) for parameter in type.parameters]
            return [*lines, *[entry("unspecified_parameters")] * type.variadic, END_OF_CHILDREN]
        lines = [entry("union_type" if type.kind == UNION else "structure_type", name=name, **size)]
        for field in type.members:
            if field.bit_width < 0:
                place = {"data_member_location": field.offset}
            elif field.name:
                place = {"data_bit_offset": 8 * field.offset + field.bit_offset, "bit_size": field.bit_width}
            else:
                continue
            lines.append(entry("member", name=field.name or None, type=self.label(field.type), **place))
        return [*lines, END_OF_CHILDREN]

    def _bounds(self, array: CType) -> str:
        whole, element = self._size(array), self._size(array.base)
        if array.length >= 0 or not whole or not element:
            return entry("subrange_type", count=array.length if array.length >= 0 else None)
        return entry("subrange_type", computed_count=whole + element + operations(_DW_OP_DIV))

    def _size(self, type: CType) -> Expression | None:
        if type.size > 0:
            return operations(_DW_OP_CONSTS) + signed(type.size)
        place = self._places.get(type.size_variable) if type.size_variable else None
        return place and place + operations(_DW_OP_DEREF)


def _encoding(type: CType) -> int:
    if type.kind in (BOOL, FLOAT, COMPLEX):
        return {BOOL: _DW_ATE_BOOLEAN, FLOAT: _DW_ATE_FLOAT, COMPLEX: _DW_ATE_COMPLEX_FLOAT}[type.kind]
    if type.size == 1:
        return _DW_ATE_SIGNED_CHAR if type.signed else _DW_ATE_UNSIGNED_CHAR
    return _DW_ATE_SIGNED if type.signed else _DW_ATE_UNSIGNED
