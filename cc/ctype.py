"""C's types, with the sizes and alignments of the x86-64 System V ABI."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .tree import Local

# Kinds, ordered so that `kind <= POINTER` asks for a scalar that is not floating.
BOOL, INTEGER, POINTER, FLOAT, COMPLEX, STRUCT, UNION, ARRAY, FUNCTION, VOID = range(10)

CONST, VOLATILE, RESTRICT, ATOMIC = 1, 2, 4, 8


class CType:
    """Any C type. An enumeration is an INTEGER, and `nullptr_t` a POINTER."""

    __slots__ = (
        "align",
        "base",
        "enumerators",
        "kind",
        "length",
        "may_alias",
        "members",
        "name",
        "parameters",
        "prototyped",
        "qualifiers",
        "signed",
        "size",
        "size_variable",
        "typedef_name",
        "unqualified",
        "variadic",
    )

    base: CType  # what a pointer points to, an array holds, a function returns, or a complex number is made of
    length: int  # of an array; -1 if unknown or variable
    members: list[Field]  # of a complete struct or union
    parameters: list[CType]
    prototyped: bool
    variadic: bool

    def __init__(self, kind: int, size: int, align: int, name: str = "", signed: bool = False) -> None:
        self.kind = kind
        self.size = size  # -1 while incomplete, and for a variable-length array
        self.align = align
        self.name = name  # "unsigned long", or a tag
        self.signed = signed
        self.qualifiers = 0
        self.unqualified = self  # one object per struct, union or arithmetic type, without typedef name
        self.typedef_name = ""
        self.may_alias = False
        self.enumerators: list[tuple[str, int]] | None = None
        self.size_variable: Local | None = None  # holds the size in bytes of a variable-length array


class Field:
    """A member of a struct or union. An anonymous member or unnamed bit-field has the name ""."""

    __slots__ = ("bit_offset", "bit_width", "name", "offset", "pos", "type")

    def __init__(self, name: str, type: CType, pos: int) -> None:
        self.name = name
        self.type = type
        self.pos = pos
        self.offset = 0  # of a bit-field: of the byte that holds its lowest bit
        self.bit_offset = 0  # 0 to 7
        self.bit_width = -1  # -1 unless it is a bit-field


VOID_TYPE = CType(VOID, 1, 1, "void")
BOOL_TYPE = CType(BOOL, 1, 1, "_Bool")
CHAR = CType(INTEGER, 1, 1, "char", True)
INT = CType(INTEGER, 4, 4, "int", True)
UNSIGNED = CType(INTEGER, 4, 4, "unsigned int")
LONG = CType(INTEGER, 8, 8, "long", True)
UNSIGNED_LONG = CType(INTEGER, 8, 8, "unsigned long")
FLOAT_TYPE = CType(FLOAT, 4, 4, "float", True)
DOUBLE = CType(FLOAT, 8, 8, "double", True)
LONG_DOUBLE = CType(FLOAT, 16, 16, "long double", True)
