"""The values of integer constants, character constants and string literals, for both #if and the parser."""

import re
from collections.abc import Callable

type Warn = Callable[[str, str], None]  # takes the warning's option and its message

# Starts the one token that stands for most of the numbers of a large #embed. They follow in hexadecimal.
EMBEDDED = "#embed "
ELEMENT_SIZE = {"": 1, "u8": 1, "u": 2, "U": 4, "L": 4}  # by prefix
SHIFT_JIS_ADVICE = "a Shift-JIS character here ends in a backslash byte, which starts an escape; save the file as UTF-8"
_ENCODINGS = {1: "utf-8", 2: "utf-16-le", 4: "utf-32-le"}
_SIMPLE_ESCAPES = dict(zip("abefnrtvE\\'\"?", "\a\b\x1b\f\n\r\t\v\x1b\\'\"?", strict=True))
_ESCAPE = r"(?s)\\([0-7]{1,3}|x[0-9a-fA-F]*|u[0-9a-fA-F]{0,4}|U[0-9a-fA-F]{0,8}|.)"
_BASES = {"0x": 16, "0X": 16, "0b": 2, "0B": 2}
_DIGITS = {2: "01'", 8: "0123456789'", 10: "0123456789'", 16: "0123456789abcdefABCDEF'"}
_SUFFIXES = {
    suffix: (bool(unsigned), len(longs))
    for unsigned in ("", "u", "U")
    for longs in ("", "l", "L", "ll", "LL")
    for suffix in (unsigned + longs, longs + unsigned)
}


class LiteralError(Exception):
    """A literal is malformed. The only argument is the message."""


def has_shift_jis_backslash(text: str) -> bool:
    """Whether a backslash follows a byte that can start a Shift-JIS character, and is no letter in Latin-1."""
    return re.search(r"[\x81-\x9f\udc81-\udc9f]\\", text) is not None


def is_floating(text: str) -> bool:
    """Whether a preprocessing number is to be read as a floating constant."""
    return "." in text or ("p" if text[:2] in ("0x", "0X") else "e") in text.lower()


def integer_literal(text: str) -> tuple[int, bool, int, bool]:
    """Returns the value (which may need over 64 bits), whether it is marked unsigned, how many `l`s it has, and
    whether it is decimal."""
    base = _BASES.get(text[:2], 8) if text[0] == "0" else 10
    body = text[2:] if base in (2, 16) else text
    suffix = body.lstrip(_DIGITS[base])
    digits = body[: len(body) - len(suffix)]
    if not digits or digits[0] == "'":
        raise LiteralError(f"invalid suffix '{text[1:]}' on integer constant")
    if suffix not in _SUFFIXES or digits[-1] == "'":
        advice = " (a name cannot begin with a digit, and a product needs its '*')" if suffix.isidentifier() else ""
        raise LiteralError(f"invalid suffix '{suffix}' on integer constant{advice}")
    if base == 8 and (wrong := digits.lstrip("01234567'")):
        raise LiteralError(f"invalid digit '{wrong[0]}' in octal constant (a leading 0 makes a number octal)")
    if len(digits) > 1000:
        raise LiteralError("integer constant is too large for any type")
    unsigned, longs = _SUFFIXES[suffix]
    return int(digits.replace("'", ""), base), unsigned, longs, base == 10


def character_literal(text: str, signed_char: bool, warn: Warn) -> tuple[int, str]:
    """Returns the value and the prefix, which gives the type."""
    prefix, _, body = text[:-1].partition("'")
    size = ELEMENT_SIZE[prefix]
    data = _encode([body], size, warn)
    if not data:
        raise LiteralError("empty character constant")
    if len(data) == size:
        return int.from_bytes(data, "little", signed=prefix == "L" or (not prefix and signed_char)), prefix
    if prefix == "u8":
        raise LiteralError("character constant too long for its type")
    if prefix:
        warn("", "character constant too long for its type")
        return int.from_bytes(data[-size:], "little", signed=prefix == "L"), prefix
    if len(data) > 4:
        warn("", "character constant too long for its type (a string takes double quotes)")
    else:
        warn("multichar", "multi-character character constant")
    return int.from_bytes(data[-4:].rjust(4, b"\0"), "big", signed=True), prefix


def string_literal(texts: list[str], warn: Warn) -> tuple[bytes, str]:
    """Joins adjacent literals. Returns their elements, little-endian and without a terminator, and the prefix."""
    parts = [text[:-1].partition('"') for text in texts]
    prefixes = {part[0] for part in parts if part[0]}
    if len(prefixes) > 1:
        raise LiteralError("cannot join string literals with different prefixes")
    prefix = prefixes.pop() if prefixes else ""
    return _encode([part[2] for part in parts], ELEMENT_SIZE[prefix], warn), prefix


def _encode(bodies: list[str], size: int, warn: Warn) -> bytes:
    """The elements for what stands between the quotes of some literals."""
    data = bytearray()
    escapes: dict[str, bytes] = {}  # a file that was turned into a string has millions, but few that differ
    for body in bodies:
        done = 0
        if "\\" in body:
            if not body.isascii() and has_shift_jis_backslash(body):
                warn("", SHIFT_JIS_ADVICE)
            for match in re.finditer(_ESCAPE, body):
                if match.start() > done:
                    data += _encode_characters(body[done : match.start()], size)
                escape, done = match[1], match.end()
                if escape not in escapes:
                    escapes[escape] = _escape(escape, size, warn)
                data += escapes[escape]
        data += _encode_characters(body[done:], size)
    return bytes(data)


def _encode_characters(text: str, size: int) -> bytes:
    try:
        return text.encode(_ENCODINGS[size], "surrogateescape" if size == 1 else "strict")
    except UnicodeEncodeError:
        raise LiteralError("a wide literal must be valid UTF-8; save the file as UTF-8") from None


def _escape(escape: str, size: int, warn: Warn) -> bytes:
    """The bytes for what follows a backslash."""
    kind = escape[0]
    if kind in _SIMPLE_ESCAPES:
        return _encode_characters(_SIMPLE_ESCAPES[kind], size)
    if kind in "uU":
        if len(escape) != (5 if kind == "u" else 9):
            raise LiteralError(f"incomplete universal character name \\{escape}")
        code = int(escape[1:], 16)
        if code > 0x10FFFF or 0xD800 <= code < 0xE000 or (code < 0xA0 and chr(code) not in "$@`"):
            raise LiteralError(f"\\{escape} is not a valid universal character")
        return _encode_characters(chr(code), size)
    if kind not in "x01234567":
        if kind not in "([{%":  # gcc takes these quietly
            warn("", f"unknown escape sequence '\\{kind}'")
        return _encode_characters(kind, size)
    if escape == "x":
        raise LiteralError("\\x used with no following hex digits")
    value = int(escape[1:], 16) if kind == "x" else int(escape, 8)
    if value >> 8 * size:
        warn("", f"{'hex' if kind == 'x' else 'octal'} escape sequence out of range")
    return (value % (1 << 8 * size)).to_bytes(size, "little")
