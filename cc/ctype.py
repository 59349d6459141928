"""C's types, with the sizes and alignments of the x86-64 System V ABI.

A qualified or typedef'd type is a *variant*: a copy whose `unqualified` points back to the original. So any type
answers for its size, members or base directly, and two types are the same when their `unqualified` is one object.
"""

import operator
from collections.abc import Callable

lazy from .tree import Local

# Kinds, ordered so that `kind <= POINTER` asks for a scalar that is not floating.
BOOL, INTEGER, POINTER, FLOAT, COMPLEX, STRUCT, UNION, ARRAY, FUNCTION, VOID = range(10)

CONST, VOLATILE, RESTRICT, ATOMIC = 1, 2, 4, 8
_QUALIFIER_WORDS = {CONST: "const", VOLATILE: "volatile", RESTRICT: "restrict", ATOMIC: "_Atomic"}


class CType:
    """Any C type. An enum is an INTEGER (until its body is seen, an incomplete STRUCT), and `nullptr_t` a POINTER."""

    __slots__ = (
        "align",
        "base",
        "enumerators",
        "fields",
        "has_const_member",
        "kind",
        "length",
        "maximum",
        "may_alias",
        "members",
        "minimum",
        "name",
        "parameters",
        "pointer",
        "pos",
        "precision",
        "promoted",
        "prototyped",
        "qualifiers",
        "rank",
        "signed",
        "size",
        "size_variable",
        "transparent",
        "typedef_name",
        "unqualified",
        "variably_modified",
        "variadic",
        "variants",
    )

    # What a pointer points to, an array holds, a function returns, or a complex number or enum is made of.
    base: CType
    length: int  # of an array; -1 if unknown or variable
    members: list[Field]  # of a complete struct or union
    fields: dict[str, Field]  # by name: the member itself, or the anonymous member that holds it
    has_const_member: bool
    transparent: bool  # a union that, as a parameter, takes any of its members' types
    pos: int  # where a struct, union or enum was declared
    parameters: list[CType]
    prototyped: bool
    variadic: bool
    minimum: int  # the range of an integer or pointer
    maximum: int

    def __init__(self, kind: int, size: int, align: int, name: str = "", signed: bool = False) -> None:
        self.kind = kind
        self.size = size  # -1 while incomplete, and for a variable-length array
        self.align = align
        self.name = name  # "unsigned long", or a tag
        self.signed = signed
        self.qualifiers = 0  # an array has those of its elements
        self.unqualified = self  # one object per struct, union or arithmetic type, without typedef name
        self.typedef_name = ""
        self.may_alias = False
        self.enumerators: list[tuple[str, int]] | None = None
        self.size_variable: Local | None = None  # holds the size in bytes of a variable-length array
        self.variably_modified = False  # is, or is derived from, a variable-length array
        self.rank = 0  # of two arithmetic types, the one with the higher rank is the common type; 0 for the others
        self.promoted = self  # after the integer promotions
        self.precision = 0  # set only for the type in which gcc computes with a bit-field wider than int
        self.pointer: CType | None = None  # remembers `pointer_to`
        self.variants: dict[int, CType] | None = None  # remembers `qualified`; other variants have negative keys

    def __str__(self) -> str:
        return spell(self)


class Field:
    """A member of a struct or union. An anonymous member or unnamed bit-field has the name ""."""

    __slots__ = ("align", "bit_offset", "bit_width", "index", "name", "offset", "pos", "type")

    def __init__(self, name: str, type: CType, pos: int) -> None:
        self.name = name
        self.type = type
        self.pos = pos
        self.offset = 0  # of a bit-field: of the byte that holds its lowest bit
        self.bit_offset = 0  # 0 to 7
        self.bit_width = -1  # -1 unless it is a bit-field
        self.index = 0  # among its record's members
        self.align = type.align  # after packing and _Alignas


# The arithmetic types.

_FLOATING_RANK = 1000
COMPLEX_RANK = 2000


def _integer(name: str, bits: int, signed: bool, promoted: CType | None = None) -> CType:
    size = 8 if 32 < bits < 64 else bits // 8
    type = CType(INTEGER, size, size, name, signed)
    type.minimum = -(1 << bits - 1) if signed else 0
    type.maximum = type.minimum + (1 << bits) - 1
    type.rank = 4 * bits + 2 * name.endswith("long long") + (not signed)
    type.promoted = promoted or type
    return type


def _floating(name: str, size: int, order: int) -> CType:
    type = CType(FLOAT, size, size, name, True)
    type.rank = _FLOATING_RANK + 4 * size + order
    return type


VOID_TYPE = CType(VOID, 1, 1, "void")
INT = _integer("int", 32, True)
UNSIGNED = _integer("unsigned int", 32, False)
BOOL_TYPE = CType(BOOL, 1, 1, "_Bool")
BOOL_TYPE.minimum, BOOL_TYPE.maximum, BOOL_TYPE.rank, BOOL_TYPE.promoted = 0, 1, 1, INT
CHAR = _integer("char", 8, True, INT)
CHAR_WITHOUT_SIGN = _integer("char", 8, False, INT)  # under -funsigned-char
SIGNED_CHAR = _integer("signed char", 8, True, INT)
UNSIGNED_CHAR = _integer("unsigned char", 8, False, INT)
SHORT = _integer("short", 16, True, INT)
UNSIGNED_SHORT = _integer("unsigned short", 16, False, INT)
LONG = _integer("long", 64, True)
UNSIGNED_LONG = _integer("unsigned long", 64, False)
LONG_LONG = _integer("long long", 64, True)
UNSIGNED_LONG_LONG = _integer("unsigned long long", 64, False)
INT128 = _integer("__int128", 128, True)
UNSIGNED_INT128 = _integer("unsigned __int128", 128, False)
FLOAT_TYPE = _floating("float", 4, 1)
DOUBLE = _floating("double", 8, 1)
LONG_DOUBLE = _floating("long double", 16, 1)
FLOAT32 = _floating("_Float32", 4, 2)
FLOAT64 = _floating("_Float64", 8, 2)
FLOAT32X = _floating("_Float32x", 8, 0)
FLOAT64X = _floating("_Float64x", 16, 0)

_INTEGERS = {
    (type.size, type.signed): type
    for pair in zip(
        (SIGNED_CHAR, SHORT, INT, LONG, INT128),
        (UNSIGNED_CHAR, UNSIGNED_SHORT, UNSIGNED, UNSIGNED_LONG, UNSIGNED_INT128),
        strict=True,
    )
    for type in pair
}
_WIDE_BIT_FIELDS: dict[tuple[int, bool], CType] = {}
_COMPLEX: dict[CType, CType] = {}


def integer_type(size: int, signed: bool) -> CType:
    return _INTEGERS[size, signed]


def wrap(value: int, type: CType) -> int:
    """The value of an integer or pointer type that is congruent to `value`."""
    return ((value - type.minimum) & (type.maximum - type.minimum)) + type.minimum


def _divide(a: int, b: int) -> int:
    quotient = abs(a) // abs(b)
    return quotient if (a < 0) == (b < 0) else -quotient


# What C's operators make of numbers, before `wrap`.
INTEGER_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "exact/": _divide,
    "%": lambda a, b: a - b * _divide(a, b),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def complex_of(part: CType) -> CType:
    if part not in _COMPLEX:
        type = CType(COMPLEX, 2 * part.size, part.align, f"_Complex {part.name}", part.signed)
        type.base = part
        type.rank = COMPLEX_RANK + part.rank
        type.members = [Field("__real__", part, 0), Field("__imag__", part, 0)]
        type.members[1].offset = part.size
        _COMPLEX.setdefault(part, type)
    return _COMPLEX[part]


def bit_field_type(declared: CType, width: int) -> CType:
    """The variant of `declared` that is promoted as gcc promotes a bit-field: by its width, not its type."""
    type = variant(declared)
    if width <= 32:
        type.promoted = INT if width < 32 or declared.signed else UNSIGNED
    elif width < 64:
        wide = _integer(f"{integer_type(8, declared.signed).name}:{width}", width, declared.signed)
        wide.precision = width
        type.promoted = _WIDE_BIT_FIELDS.setdefault((width, declared.signed), wide)
    return type


# Derived types.


def pointer_to(base: CType) -> CType:
    type = base.pointer
    if type is None:
        type = CType(POINTER, 8, 8)
        type.base = base
        type.variably_modified = base.variably_modified
        type.minimum = 0
        type.maximum = 0xFFFF_FFFF_FFFF_FFFF
        base.pointer = type
    return type


def array_of(base: CType, length: int) -> CType:
    type = CType(ARRAY, base.size * length if length >= 0 and base.size >= 0 else -1, base.align)
    type.base = base
    type.length = length
    type.variably_modified = base.variably_modified
    type.qualifiers = base.qualifiers
    return type


def function_of(result: CType, parameters: list[CType], prototyped: bool = True, variadic: bool = False) -> CType:
    type = CType(FUNCTION, 1, 1)
    type.base = result
    type.variably_modified = result.variably_modified
    type.parameters = parameters
    type.prototyped = prototyped
    type.variadic = variadic
    return type


def new_tagged(keyword: str, tag: str, pos: int) -> CType:
    """An incomplete struct, union or enum."""
    type = CType(UNION if keyword == "union" else STRUCT, -1, 1, tag)
    type.pos = pos
    type.members = []
    type.fields = {}
    type.has_const_member = type.transparent = False
    if keyword == "enum":
        type.enumerators = []
    return type


def _copy(source: CType, target: CType) -> None:
    for name in CType.__slots__:
        if name not in ("pointer", "variants") and hasattr(source, name):
            setattr(target, name, getattr(source, name))


def variant(type: CType) -> CType:
    """A fresh copy, for the caller to change. That of an incomplete struct is completed along with it."""
    copy = CType(type.kind, type.size, type.align)
    _copy(type, copy)
    if type.size < 0 and type.kind != ARRAY:
        original = type.unqualified
        original.variants = original.variants or {}
        original.variants[-1 - len(original.variants)] = copy
    return copy


def complete_variants(type: CType) -> None:
    """Passes on the body of a struct, union or enum to the variants that were made before it had one."""
    for copy in (type.variants or {}).values():
        own = copy.qualifiers, copy.typedef_name, copy.may_alias or type.may_alias, max(copy.align, type.align)
        _copy(type, copy)
        copy.qualifiers, copy.typedef_name, copy.may_alias, copy.align = own


def qualified(type: CType, qualifiers: int) -> CType:
    """`type` with these qualifiers besides its own."""
    qualifiers |= type.qualifiers
    if qualifiers == type.qualifiers or type.kind == FUNCTION:
        return type
    if type.variants and qualifiers in type.variants:
        return type.variants[qualifiers]
    copy = variant(type)
    copy.qualifiers = qualifiers
    if type.kind == ARRAY:
        copy.base = qualified(type.base, qualifiers)
        copy.unqualified = copy
        copy.typedef_name = ""
    elif qualifiers & ATOMIC and type.size in (2, 4, 8, 16):
        copy.align = max(type.size, type.align)
    type.variants = type.variants or {}
    type.variants[qualifiers] = copy
    return copy


def without_qualifiers(type: CType) -> CType:
    """The type of the value that an lvalue holds. It keeps its typedef name where it can."""
    return type.unqualified if type.qualifiers else type


VOID_POINTER = pointer_to(VOID_TYPE)
NULLPTR = CType(POINTER, 8, 8, "nullptr_t")
NULLPTR.base, NULLPTR.minimum, NULLPTR.maximum = VOID_TYPE, 0, VOID_POINTER.maximum


# Questions about types.


def is_complete(type: CType) -> bool:
    """Whether there can be objects of this type."""
    return type.kind < FUNCTION and (type.size >= 0 or type.size_variable is not None)


def default_promoted(type: CType) -> CType:
    """The type in which an argument is passed where no prototype speaks for it."""
    if type.unqualified is FLOAT_TYPE:
        return DOUBLE
    return type.promoted if type.rank else type.unqualified


def compatible(a: CType, b: CType) -> bool:
    """C11 6.2.7."""
    return a.qualifiers == b.qualifiers and alike(a, b)


def alike(a: CType, b: CType) -> bool:
    """Whether two types are compatible but for their own qualifiers."""
    a = a.unqualified
    b = b.unqualified
    if a is b:
        return True
    kind = a.kind
    if kind != b.kind:
        return False
    if kind == POINTER:
        return a.name == b.name and compatible(a.base, b.base)
    if kind == ARRAY:
        return (a.length == b.length or a.length < 0 or b.length < 0) and alike(a.base, b.base)
    if kind == FUNCTION:
        return alike(a.base, b.base) and _parameters_agree(a, b)
    if kind <= INTEGER:
        return (a.enumerators is not None and a.base is b) or (b.enumerators is not None and b.base is a)
    return False


def _parameters_agree(a: CType, b: CType) -> bool:
    if a.prototyped and b.prototyped:
        same_shape = len(a.parameters) == len(b.parameters) and a.variadic == b.variadic
        return same_shape and all(map(_parameter_agrees, a.parameters, b.parameters, strict=True))
    known = a if a.prototyped else b
    return not known.variadic and all(alike(type, default_promoted(type)) for type in known.parameters)


def _parameter_agrees(a: CType, b: CType) -> bool:
    return alike(a, b) or any(
        union.kind == UNION and union.transparent and any(alike(field.type, other) for field in union.members)
        for union, other in ((a, b), (b, a))
    )


def composite(a: CType, b: CType) -> CType:
    """Of two compatible types, one with all that either knows (C11 6.2.7p3)."""
    if a.unqualified is b.unqualified or a.kind not in (POINTER, ARRAY, FUNCTION):
        return a
    base = composite(a.base, b.base)
    if a.kind == POINTER:
        return a if base is a.base else qualified(pointer_to(base), a.qualifiers)
    if a.kind == ARRAY:
        known = a if a.length >= 0 or (b.length < 0 and a.size_variable) else b
        return known if base is known.base or known.size_variable else array_of(base, known.length)
    if a.prototyped and b.prototyped:
        pairs = zip(a.parameters, b.parameters, strict=True)
        return function_of(base, [composite(x, y) if x.kind == y.kind else x for x, y in pairs], True, a.variadic)
    known = a if a.prototyped else b
    return function_of(base, known.parameters, known.prototyped, known.variadic)


# Types in words.


def spell(type: CType, declarator: str = "", typedefs: bool = True) -> str:
    """The type as C would declare `declarator`; with `typedefs`, by the names that the program gave."""
    while True:
        words = [word for bit, word in _QUALIFIER_WORDS.items() if type.qualifiers & bit]
        if typedefs and type.typedef_name:
            name = type.typedef_name
        elif type.enumerators is not None or type.kind in (STRUCT, UNION):
            name = f"{tag_keyword(type)} {type.name or '<anonymous>'}"
        else:
            name = type.name
        if name:
            return " ".join([*words, name, declarator]).replace(" [", "[").strip()
        if type.kind == POINTER:
            declarator = "*" + " ".join([*words, declarator]).strip()
            if type.base.kind in (ARRAY, FUNCTION) and not (typedefs and type.base.typedef_name):
                declarator = f"({declarator})"
        elif type.kind == ARRAY:
            declarator += f"[{type.length if type.length >= 0 else '*' if type.size_variable else ''}]"
        else:
            parameters = [spell(parameter, "", typedefs) for parameter in type.parameters] + ["..."] * type.variadic
            declarator += f"({', '.join(parameters) or 'void' * type.prototyped})"
        type = type.base


def tag_keyword(type: CType) -> str:
    return "enum" if type.enumerators is not None else "union" if type.kind == UNION else "struct"


def quote(type: CType) -> str:
    """The type for a message: `'size_t' (aka 'unsigned long')`."""
    written, plain = spell(type), spell(type, typedefs=False)
    return f"'{written}'" if written == plain or "<anonymous>" in plain else f"'{written}' (aka '{plain}')"
