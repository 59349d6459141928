"""Floating-point constants, rounded once and exactly, whatever the host."""

from .errors import AsmError
from .source import pattern

# By width in bytes: bits of precision, bits of exponent. x87's format stores the leading 1 that the others imply.
FORMATS = {4: (24, 8), 8: (53, 11), 10: (64, 15)}
NUMBER = (
    r"(?:0[defr](?=[-+.\din]))?([-+]?)\s*"
    r"(?:(inf|infinity|nan)|(0x)(?=\.?[\da-f])([\da-f]*)\.?([\da-f]*)(?:p([-+]?\d{1,5}))?"
    r"|(?=\.?\d)(\d{0,2000})\.?(\d{0,2000})(?:e([-+]?\d{1,5}))?)"
)


def encode_float(text: str, width: int) -> bytes:
    parts = pattern(NUMBER).fullmatch(text.lower())
    if not parts:
        raise AsmError("expected a floating-point number", text)
    sign, special, is_hex, hex_whole, hex_fraction, hex_power, whole, fraction, power = parts.groups("")
    precision, exponent_bits = FORMATS[width]
    leading_one, infinite = 1 << precision - 1, (1 << exponent_bits) - 1
    if special:
        exponent, significand = infinite, 2 * leading_one - 1 if special == "nan" else leading_one
    else:
        if is_hex:
            digits, radix, scale = int(hex_whole + hex_fraction, 16), 2, int(hex_power or 0) - 4 * len(hex_fraction)
        else:
            digits, radix, scale = int(whole + fraction), 10, int(power or 0) - len(fraction)
        numerator, denominator = digits * radix ** max(scale, 0), radix ** max(-scale, 0)
        exponent, significand = _round(numerator, denominator, precision, infinite // 2)
        if exponent >= infinite:
            raise AsmError(f"{text} is too large for a floating-point number of {width} bytes", text)
    stored = precision if width == 10 else precision - 1
    bits = ((sign == "-") << exponent_bits | exponent) << stored | significand & (1 << stored) - 1
    return bits.to_bytes(width, "little")


def _round(numerator: int, denominator: int, precision: int, bias: int) -> tuple[int, int]:
    """The biased exponent and the significand nearest to a fraction, ties going to the even one."""
    power = numerator.bit_length() - denominator.bit_length()
    if numerator << max(-power, 0) < denominator << max(power, 0):
        power -= 1
    power = max(power, 1 - bias)
    shift = precision - 1 - power
    divisor = denominator << max(-shift, 0)
    significand, remainder = divmod(numerator << max(shift, 0), divisor)
    if 2 * remainder + (significand & 1) > divisor:
        significand += 1
    if significand >> precision:
        significand, power = significand >> 1, power + 1
    return (power + bias if significand >> precision - 1 else 0), significand
