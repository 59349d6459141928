"""Python values as the arguments and results of C functions, by the System V calling convention."""

import operator
import struct
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..cc import ctype
from .results import encode
lazy from ..cc.tree import TranslationUnit

INTEGER_REGISTERS, VECTOR_REGISTERS = 6, 8
_WORD = (1 << 64) - 1
_SIGNED_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}
_FLOAT_CODES = {4: "f", 8: "d"}


class Type(NamedTuple):
    """As much of a C type as a call needs. It keeps no part of the compiler's tree alive."""

    name: str
    code: str  # the `struct` module's; "P" for a pointer, "x" for void, and empty if it cannot be passed
    element: str = ""  # the code of what a pointer points to; "c" for plain char


class Signature(NamedTuple):
    symbol: str
    result: Type
    parameters: list[Type]
    open_ended: bool  # variadic, or declared with `()`
    certainty: int  # where files disagree, the definition counts most, then a prototype


def signatures_in(unit: TranslationUnit) -> Iterator[tuple[str, Signature]]:
    for symbol in unit.globals:
        type = symbol.type
        if type.kind == ctype.FUNCTION and symbol.external:
            parameters = [each.type for each in symbol.function.parameters] if symbol.function else type.parameters
            open_ended = type.variadic or not (type.prototyped or symbol.function)
            certainty = 2 * symbol.defined + type.prototyped
            signature = Signature(symbol.symbol, _type(type.base), list(map(_type, parameters)), open_ended, certainty)
            yield symbol.name, signature


def _type(type: ctype.CType) -> Type:
    if type.kind != ctype.POINTER:
        return Type(str(type), _code(type))
    element = getattr(type, "base", type)
    while element.kind == ctype.ARRAY:
        element = element.base
    return Type(str(type), "P", "c" if element.name == "char" else _code(element))


def _code(type: ctype.CType) -> str:
    if type.kind == ctype.INTEGER:
        code = _SIGNED_CODES.get(type.size, "")
        return code if type.signed else code.upper()
    if type.kind == ctype.FLOAT:
        return _FLOAT_CODES.get(type.size, "")
    return {ctype.BOOL: "?", ctype.POINTER: "P", ctype.VOID: "x"}.get(type.kind, "")


def type_by_value(value: object) -> Type:
    """For an argument that has no parameter, such as those of `printf`."""
    if isinstance(value, float):
        return Type("double", "d")
    if isinstance(value, int):
        return Type("long", "q") if value < 0 else Type("unsigned long", "Q")
    return Type("void *", "P", "x")


def to_word(value: Any, type: Type) -> int:
    """A number, as a register holds it. It must fit, so that a test never runs on other values than it says."""
    try:
        if type.code in "fd":
            return int.from_bytes(struct.pack(type.code, value), "little")
        number = ord(value) if type.code in "bB" and isinstance(value, str | bytes) else operator.index(value)
    except TypeError, struct.error:
        raise TypeError(f"expected {type.name}, not {value.__class__.__name__}") from None
    try:
        struct.pack(type.code.replace("P", "Q"), number)
    except struct.error:
        raise OverflowError(f"{number} does not fit in {type.name}") from None
    # As gcc's callers do, this leaves the top half of an int's register clear, not extended.
    return number & (_WORD if type.code in "qQP" else 0xFFFF_FFFF)


def from_word(word: int, type: Type) -> Any:
    return None if type.code == "x" else struct.unpack_from(type.code, word.to_bytes(8, "little"))[0]


def to_buffer(value: Any, type: Type) -> tuple[bytes, Callable[[bytes], None] | None]:
    """What a pointer is to point at, and how to give the function's changes back, if `value` can take them."""
    element = type.element
    if isinstance(value, str) or (isinstance(value, bytes) and element == "c"):
        if element not in ("c", "b", "B", "x"):
            raise TypeError(f"expected {type.name}, not str")
        return encode(value) + b"\0", None
    if isinstance(value, list | tuple):
        return _from_sequence(value, type)
    try:
        view = memoryview(value)
    except TypeError:
        raise TypeError(f"expected a list or buffer for {type.name}, not {value.__class__.__name__}") from None
    if element not in ("", "x", "c", "b", "B") and not isinstance(value, bytes | bytearray):
        same_kind = (view.format[-1] in "fd") == (element in "fd")
        if view.itemsize != struct.calcsize(element) or not same_kind:
            raise TypeError(f"expected {type.name}, not a buffer of '{view.format}' items")
    if view.readonly or not view.nbytes:
        return view.tobytes(), None
    flat = view.cast("B")
    return flat.tobytes(), lambda data: flat.__setitem__(slice(None), data)


def _from_sequence(values: Sequence[Any], type: Type) -> tuple[bytes, Callable[[bytes], None] | None]:
    if type.element in ("", "x"):
        raise TypeError(f"a list cannot stand for {type.name}: pass a bytearray, an array or a ctypes object")
    layout = struct.Struct(f"{len(values)}{type.element.replace('c', 'b')}")
    try:
        packed = layout.pack(*values)
    except struct.error as error:
        raise TypeError(f"an item does not suit {type.name}: {error}") from None

    def give_back(data: bytes) -> None:
        if isinstance(values, list) and data != packed:
            values[:] = layout.unpack(data)

    return packed, give_back
