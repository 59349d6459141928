"""Numbers, characters and strings as expressions."""

import re

from .. import ctype, floats
from ..ctype import CType, array_of, complex_of
from ..literals import LiteralError, Warn, character_literal, integer_literal, is_floating, string_literal
from ..tree import Builtin, Expr, FloatConst, GlobalRef, IntConst
from .conversions import convert
from .scope import Constant
from .state import Parser

# By how many `l`s a constant has: the types to try, in order (C11 6.4.4.1p5).
_INTEGER_TYPES = [
    (ctype.INT, ctype.UNSIGNED, ctype.LONG, ctype.UNSIGNED_LONG),
    (ctype.LONG, ctype.UNSIGNED_LONG),
    (ctype.LONG_LONG, ctype.UNSIGNED_LONG_LONG),
]
_FLOATING_TYPES = {
    "": ctype.DOUBLE,
    "d": ctype.DOUBLE,
    "f": ctype.FLOAT_TYPE,
    "l": ctype.LONG_DOUBLE,
    "w": ctype.LONG_DOUBLE,
    "f32": ctype.FLOAT32,
    "f64": ctype.FLOAT64,
    "f32x": ctype.FLOAT32X,
    "f64x": ctype.FLOAT64X,
}
_UNSUPPORTED_SUFFIXES = {"q": "_Float128", "f128": "_Float128", "f16": "_Float16"} | dict.fromkeys(
    ("df", "dd", "dl"), "decimal floating point"
)
_IMAGINARY = frozenset("ijIJ")
_FLOATING = r"(?a)(0x(?:[\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(.*)"
_WIDE_TYPES = {"L": ctype.INT, "u": ctype.UNSIGNED_SHORT, "U": ctype.UNSIGNED}


def _warner(p: Parser, pos: int) -> Warn:
    return lambda option, message: p.warn(option, pos, message)


def constant(p: Parser) -> Expr:
    """A number or character. Integers go into the table of names, so that each spelling is read once."""
    text, pos = p.texts[p.at], p.positions[p.at]
    p.at += 1
    try:
        if text[-1] == "'":
            value, prefix = character_literal(text, p.options.signed_char, _warner(p, pos))
            type = ctype.UNSIGNED_CHAR if prefix == "u8" else _WIDE_TYPES.get(prefix, ctype.INT)
        else:
            real = text if _IMAGINARY.isdisjoint(text) else re.sub("[ijIJ](?=[uUlLfFdD]*$)", "", text, count=1)
            node = _floating(p, real, pos) if is_floating(real) else _integer(p, real, pos)
            if real != text:
                zero = convert(IntConst(ctype.INT, pos, 0), node.type)
                return Builtin(complex_of(node.type), pos, "complex", [zero, node])
            if not isinstance(node, IntConst):
                return node
            type, value = node.type, node.value
    except LiteralError as error:
        raise p.fail(pos, str(error)) from None
    p.names[text] = Constant(type, value)
    return IntConst(type, pos, value)


def _integer(p: Parser, text: str, pos: int) -> Expr:
    value, unsigned, longs, decimal = integer_literal(text)
    if value >> 64:
        p.warn("", pos, "integer constant is too large for its type")
        value &= ctype.UNSIGNED_LONG.maximum
    for type in _INTEGER_TYPES[longs]:
        if value <= type.maximum and (not type.signed if unsigned else type.signed or not decimal):
            return IntConst(type, pos, value)
    p.warn("", pos, "integer constant is too large for 'long long'; end it with 'u' to make it unsigned")
    return IntConst(ctype.INT128 if p.options.standard >= 1999 else ctype.UNSIGNED_LONG, pos, value)


def _floating(p: Parser, text: str, pos: int) -> Expr:
    match = re.fullmatch(_FLOATING, text.lower().replace("'", ""))
    if match and match[2] in _UNSUPPORTED_SUFFIXES:
        raise p.unsupported(pos, _UNSUPPORTED_SUFFIXES[match[2]])
    if not match or match[2] not in _FLOATING_TYPES:
        raise LiteralError(f"'{text}' is not a valid floating constant")
    type = _FLOATING_TYPES[match[2]]
    bits = floats.parse(type.size, match[1])
    if floats.is_infinite(type.size, bits):
        p.warn("overflow", pos, f"floating constant is too large for '{type}', and becomes infinity")
    return FloatConst(type, pos, bits)


def _adjacent_strings(p: Parser) -> tuple[bytes, str]:
    start = end = p.at
    while p.texts[end].endswith('"') and p.texts[end][0] != "#":
        end += 1
    if end == start:
        raise p.unexpected("a string")
    p.at = end
    try:
        return string_literal(p.texts[start:end], _warner(p, p.positions[start]))
    except LiteralError as error:
        raise p.fail(p.positions[start], str(error)) from None


# string: string-literal+
def string(p: Parser) -> Expr:
    pos = p.pos
    data, prefix = _adjacent_strings(p)
    narrow = ctype.UNSIGNED_CHAR if prefix == "u8" and p.options.standard >= 2023 else p.char
    return string_of(p, pos, data, _WIDE_TYPES.get(prefix, narrow))


def string_text(p: Parser) -> str:
    """A string that is for the compiler itself, as in `asm` or an attribute."""
    return _adjacent_strings(p)[0].decode("utf-8", "surrogateescape")


def string_of(p: Parser, pos: int, data: bytes, element: CType) -> Expr:
    symbol = p.strings.get((element, data))
    if symbol is None:
        shape = element, len(data)
        if shape not in p.string_types:
            p.string_types[shape] = array_of(element, len(data) // element.size + 1)
        symbol = p.new_literal(p.string_types[shape], pos)
        symbol.is_string = symbol.read_only = True
        symbol.data = data + bytes(element.size)
        p.strings[element, data] = symbol
    p.references.append(symbol)
    return GlobalRef(symbol.type, pos, symbol)
