"""The program's values, in words."""

import math
from struct import unpack

from ..machine.memory import BadAddress
from ..machine.paging import READ
lazy from ..machine.memory import Memory

SHOWN_BYTES = 32
_DECIMAL_BELOW = 1 << 22  # where programs are loaded
_ESCAPES = {ord(raw): f"\\{letter}" for raw, letter in zip('\0\t\n\r"\\', '0tnr"\\', strict=True)}


def peek(memory: Memory, address: int, size: int) -> bytes:
    """As much of it as can be read."""
    try:
        return memory.read(address, size)
    except BadAddress:
        return memory.read(address, memory.accessible(address, size, READ))


def quote(data: bytes, limit: int = SHOWN_BYTES) -> str:
    """As a C string, safe for a terminal."""
    characters = (
        _ESCAPES.get(ord(each))
        or (each if each.isprintable() else "".join(f"\\x{b:02x}" for b in each.encode("utf-8", "surrogateescape")))
        for each in data[:limit].decode("utf-8", "surrogateescape")
    )
    return f'"{"".join(characters)}"{"..." if len(data) > limit else ""}'


def printable(text: str) -> str:
    """Source text or a name, which must not drive the terminal."""
    return text if text.isprintable() else "".join(each if each.isprintable() else "?" for each in text)


def string(memory: Memory, address: int, limit: int = SHOWN_BYTES) -> str:
    data = peek(memory, address, limit + 1)
    return quote(data.partition(b"\0")[0], limit) if data else pointer(address)


def pointer(address: int) -> str:
    return hex(address) if address else "NULL"


def signed(value: int, size: int) -> int:
    sign = 1 << 8 * size - 1
    return (value & 2 * sign - 1 ^ sign) - sign


def number(value: int, size: int = 8) -> str:
    """Decimal, unless it looks more like an address or a pattern of bits."""
    small = signed(value, size) if size > 1 else value
    return str(small) if abs(small) < (1 << 31 if size <= 4 else _DECIMAL_BELOW) else hex(value)


def floating(data: bytes) -> str:
    """From the 4, 8 or 10 bytes of a float, double or long double."""
    if len(data) == 4:
        return repr(float(f"{unpack('<f', data)[0]:.7g}"))
    if len(data) == 8:
        return repr(unpack("<d", data)[0])
    significand, top = unpack("<QH", data[:10])
    exponent, sign = top & 0x7FFF, "-" if top >> 15 else ""
    if exponent == 0x7FFF:
        return "nan" if significand << 1 & (1 << 64) - 1 else f"{sign}inf"
    if significand and abs(exponent - 16383) > 1020:
        return f"{sign}{significand:#x}p{exponent - 16446}"
    return sign + repr(math.ldexp(significand, exponent - 16446))
