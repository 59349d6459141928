"""The program's values, and how they are shown. The notation is gdb's, which users have met before."""

import math
import struct
from collections.abc import Callable
from itertools import groupby
from typing import Any

from tcc_py.cc import ctype
from tcc_py.cc.ctype import CType, Field
from tcc_py.emu.machine.memory import BadAddress, Memory
from tcc_py.emu.observers import values as words
lazy from tcc_py.cc import floats

from .errors import DebugError

_MOST_ELEMENTS = 200
_MOST_EXAMINED = 1 << 16  # bytes of one array
_REPEATS = 10
_DEEPEST = 20


class Value:
    """Something of a C type: in memory at `address`, or held as bytes, or neither if it was optimized out."""

    def __init__(
        self, type: CType, memory: Memory, address: int | None = None, held: bytes | None = None, register: str = ""
    ) -> None:
        self.type = type
        self.memory = memory
        self.address = address
        self.held = held
        self.register = register  # the one that holds it
        self.is_untyped = False  # a symbol without debug information, whose type is a guess

    @classmethod
    def of_number(cls, type: CType, memory: Memory, bits: int) -> Value:
        return cls(type, memory, None, (bits & (1 << 8 * type.size) - 1).to_bytes(type.size, "little"))

    def read(self, size: int) -> bytes:
        if self.held is not None:
            return self.held[:size]
        if self.address is None:
            raise DebugError("The value has been optimized out.")
        try:
            return self.memory.read(self.address, size)
        except BadAddress as error:
            raise DebugError(f"Cannot access memory at address {error.args[0]:#x}") from None

    @property
    def data(self) -> bytes:
        return self.read(max(self.type.size, 0))

    @property
    def is_readable(self) -> bool:
        return self.held is not None or bool(self.address and words.peek(self.memory, self.address, 1))

    def frozen(self) -> Value:
        """As it is now, whatever the program does next. A very large one stays live."""
        small = 0 <= self.type.size <= _MOST_EXAMINED and self.type.kind < ctype.FUNCTION and self.is_readable
        return Value(self.type, self.memory, self.address, self.data) if small else self

    def part(self, type: CType, offset: int) -> Value:
        address = None if self.address is None else self.address + offset
        held = None if self.held is None or type.size < 0 else self.held[offset : offset + type.size]
        return Value(type, self.memory, address, held)

    def member(self, field: Field) -> Value:
        if field.bit_width < 0:
            return self.part(field.type, field.offset)
        return self.bit_field(field, self.covering(field).data)

    def covering(self, field: Field) -> Value:
        """The bytes that a bit-field lies in."""
        return self.part(ctype.array_of(ctype.CHAR, field.bit_offset + field.bit_width + 7 >> 3), field.offset)

    def bit_field(self, field: Field, covering: bytes) -> Value:
        bits = int.from_bytes(covering, "little") >> field.bit_offset & (1 << field.bit_width) - 1
        sign = field.type.signed << max(field.bit_width - 1, 0)
        return Value.of_number(field.type, self.memory, (bits ^ sign) - sign)

    def __int__(self) -> int:
        """An array or function gives its address."""
        if self.type.kind in (ctype.ARRAY, ctype.FUNCTION) and self.address is not None:
            return self.address
        if self.type.kind == ctype.FLOAT and math.isfinite(float(self)):
            return int(float(self))
        if self.type.kind > ctype.POINTER:
            raise DebugError(f"This {self.type} is not a number or an address.")
        return int.from_bytes(self.data, "little", signed=self.type.signed)

    def __float__(self) -> float:
        if self.type.kind != ctype.FLOAT:
            return float(int(self))
        if self.type.size < 16:
            return float(struct.unpack("<f" if self.type.size == 4 else "<d", self.data)[0])
        return float(Value.of_number(ctype.DOUBLE, self.memory, floats.convert(16, 8, self.bits)))

    @property
    def bits(self) -> int:
        return int.from_bytes(self.data[: 10 if self.type.kind == ctype.FLOAT else None], "little")

    def to_python(self) -> Any:
        """Numbers as numbers, arrays as lists (of `char`: bytes), and structs and unions as dictionaries."""
        type = self.type
        if type.kind == ctype.ARRAY:
            elements = (self.part(type.base, index * type.base.size) for index in range(type.length))
            return self.data if _is_character(type.base) else [element.to_python() for element in elements]
        if type.kind in (ctype.STRUCT, ctype.UNION):
            members: dict[str, Any] = {}
            for field in type.members:
                inner = self.member(field).to_python()
                members.update({field.name: inner} if field.name else inner if isinstance(inner, dict) else {})
            return members
        if type.kind == ctype.COMPLEX:
            return complex(*(float(self.member(field)) for field in type.members))
        return float(self) if type.kind == ctype.FLOAT else None if type.kind == ctype.VOID else int(self)

    def __str__(self) -> str:
        return Printer().show(self)

    def __repr__(self) -> str:
        return f"<{self.type}: {self}>"


class Printer:
    """`letter` is one of gdb's formats. `name` gives the symbol at an address."""

    def __init__(self, name: Callable[[int], str] = lambda address: "", letter: str = "", limit: int = _MOST_ELEMENTS):
        self._name = name
        self._letter = letter
        self._limit = self._left = limit

    def show(self, value: Value, with_type: bool = False) -> str:
        """With `with_type`, a pointer has its type in front, unless its text makes that plain."""
        type, self._left = value.type, self._limit
        if value.address is None and value.held is None:
            return "<optimized out>"
        text = self._show(value, 0)
        if type.kind == ctype.FUNCTION and not self._letter:
            return f"{{{type}}} {text}"
        plain = type.kind != ctype.POINTER or self._letter or (type.base.unqualified is ctype.CHAR)
        return text if plain or not with_type else f"({type}) {text}"

    def brief(self, value: Value) -> str:
        """Never fails: for a list of many values."""
        try:
            return self.show(value)
        except DebugError as error:
            return f"<{str(error).rstrip('.')}>"

    def _show(self, value: Value, depth: int) -> str:
        type = value.type
        if type.kind == ctype.ARRAY:
            return self._array(value, depth)
        if type.kind in (ctype.STRUCT, ctype.UNION):
            if type.size < 0:
                return "<incomplete type>"
            if depth > _DEEPEST or self._left < -self._limit:
                return "{...}"
            fields = [field for field in type.members if field.name or field.bit_width < 0]
            shown = (
                (field.name and f"{field.name} = ") + self._show(value.member(field), depth + 1) for field in fields
            )
            return "{" + ", ".join(shown) + "}"
        if type.kind == ctype.COMPLEX:
            return "{} + {}i".format(*(self._show(value.member(field), depth) for field in type.members))
        self._left -= 1
        return "void" if type.kind == ctype.VOID else self._scalar(value)

    def _scalar(self, value: Value) -> str:
        type, letter = value.type, self._letter
        if type.kind == ctype.FLOAT and letter in ("", "f", "s"):
            return _floating(value)
        number = int(value)
        if letter and letter not in "sf":
            return self.number(number, 8 if type.kind == ctype.FUNCTION else type.size)
        if type.kind in (ctype.POINTER, ctype.FUNCTION):
            text = self.address(number)
            if type.kind == ctype.POINTER and number and _is_character(type.base):
                readable = words.peek(value.memory, number, 1)
                text += f" {words.string(value.memory, number, self._limit)}" if readable else " <unreadable>"
            return text
        if type.kind == ctype.BOOL and number < 2:
            return "true" if number else "false"
        if type.enumerators is not None:
            return next((name for name, known in type.enumerators if known == number), str(number))
        return _character(number) if _is_character(type) else str(number)

    def address(self, address: int) -> str:
        name = self._name(address)
        return f"{address:#x} <{name}>" if name else f"{address:#x}"

    def number(self, number: int, size: int) -> str:
        bits = number & (1 << 8 * size) - 1
        match self._letter:
            case "d":
                return str(words.signed(number, size))
            case "u":
                return str(bits)
            case "o":
                return f"0{bits:o}" if bits else "0"
            case "t":
                return f"{bits:b}"
            case "z":
                return f"0x{bits:0{2 * size}x}"
            case "c":
                return _character(words.signed(number, 1))
            case "a":
                return self.address(bits)
        return f"{bits:#x}"

    def _array(self, value: Value, depth: int) -> str:
        type, size = value.type.base, value.type.base.size
        if value.type.length < 0 or size <= 0:
            return self._scalar(Value.of_number(ctype.pointer_to(type), value.memory, value.address or 0))
        count = min(value.type.length, max(_MOST_EXAMINED // size, 1))
        data = value.read(count * size)
        if _is_character(type) and self._letter in ("", "s"):
            self._left -= 1
            return words.quote(data.rstrip(b"\0"), self._limit)
        shown, done = list[str](), 0
        for _, run in groupby(data[at : at + size] for at in range(0, len(data), size)):
            times = len(list(run))
            for _ in range(times if times < _REPEATS else 1):
                if self._left <= 0 and shown:
                    return "{" + ", ".join(shown) + "...}"
                text = self._show(value.part(type, done * size), depth + 1)
                shown.append(text if times < _REPEATS else f"{text} <repeats {times} times>")
            done += times
        return "{" + ", ".join(shown) + ("}" if count == value.type.length else "...}")


def _is_character(type: CType) -> bool:
    return type.kind == ctype.INTEGER and type.size == 1 and type.enumerators is None


def _character(number: int) -> str:
    text = words.quote(bytes([number & 255]))[1:-1]
    return f"{number} '{_IN_SINGLE_QUOTES.get(text, text)}'"


_IN_SINGLE_QUOTES = {"'": "\\'", '\\"': '"'}


def _floating(value: Value) -> str:
    """The fewest digits that name it exactly; a `long double` is shown to a `double`'s precision."""
    if value.type.size > 4:
        return words.floating(value.data[:10]).removesuffix(".0")
    number = float(value)
    for digits in range(6, 9):
        if abs(rounded := float(f"{number:.{digits}g}")) < 3.4e38 and struct.pack("<f", rounded) == value.data:
            return f"{number:.{digits}g}"
    return f"{number:.9g}"
