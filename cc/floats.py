"""Floating-point arithmetic on bit patterns, exact and the same on every host.

A format is named by its size: 4 is `float`, 8 is `double`, and 16 is the x87's 80-bit `long double`. A finite value is
taken apart into integers, operated on without error, and rounded once, to nearest with ties to even. NaNs come out as
an x86 processor makes them.
"""


class _Format:
    __slots__ = ("fraction_bits", "infinity", "lowest_exponent", "precision", "quiet", "sign")

    def __init__(self, precision: int, exponent_bits: int, stores_leading_bit: bool) -> None:
        self.precision = precision
        self.fraction_bits = precision if stores_leading_bit else precision - 1
        self.sign = 1 << (self.fraction_bits + exponent_bits)
        self.quiet = 1 << (precision - 2)
        self.infinity = ((1 << exponent_bits) - 1) << self.fraction_bits | stores_leading_bit << (precision - 1)
        self.lowest_exponent = 3 - (1 << (exponent_bits - 1)) - precision  # of the smallest subnormal


_FORMATS = {4: _Format(24, 8, False), 8: _Format(53, 11, False), 16: _Format(64, 15, True)}
# No format has a finite, nonzero value beyond ten to the power of plus or minus this.
_DECIMAL_RANGE = 5000
# A value halfway between two `long double`s has fewer significant digits than this.
_DECIDING_DIGITS = 12000


def infinity(size: int) -> int:
    return _FORMATS[size].infinity


def nan(size: int, payload: int = 0, quiet: bool = True) -> int:
    """A positive NaN."""
    form = _FORMATS[size]
    payload &= form.quiet - 1
    return form.infinity | (form.quiet | payload if quiet else payload or form.quiet >> 1)


def smallest_normal(size: int) -> int:
    form = _FORMATS[size]
    return 1 << form.fraction_bits | 1 << (form.precision - 1)


def is_negative(size: int, a: int) -> bool:
    return a >= _FORMATS[size].sign


def absolute(size: int, a: int) -> int:
    return a & (_FORMATS[size].sign - 1)


def is_nan(size: int, a: int) -> bool:
    return absolute(size, a) > _FORMATS[size].infinity


def is_infinite(size: int, a: int) -> bool:
    return absolute(size, a) == _FORMATS[size].infinity


def negate(size: int, a: int) -> int:
    return a ^ _FORMATS[size].sign


def split(size: int, a: int) -> tuple[int, int]:
    """The magnitude of a finite value, as (significand, exponent of two)."""
    form = _FORMATS[size]
    biased = (a & (form.sign - 1)) >> form.fraction_bits
    significand = a & ((1 << form.fraction_bits) - 1)
    if not biased:
        return significand, form.lowest_exponent
    return significand | 1 << (form.precision - 1), form.lowest_exponent + biased - 1


def _round(form: _Format, negative: bool, significand: int, exponent: int) -> int:
    """The value nearest to significand * 2 ** exponent."""
    sign = form.sign if negative else 0
    length = significand.bit_length()
    excess = max(length - form.precision, form.lowest_exponent - exponent)
    if not significand or excess > length:
        return sign
    if excess <= 0:
        significand <<= -excess
    else:
        half = 1 << (excess - 1)
        dropped = significand & (2 * half - 1)
        significand >>= excess
        if dropped > half or (dropped == half and significand & 1):
            significand += 1
            if significand >> form.precision:
                significand >>= 1
                excess += 1
    if not significand >> (form.precision - 1):
        return sign | significand
    biased = exponent + excess - form.lowest_exponent + 1
    return sign | min(biased << form.fraction_bits | significand & ((1 << form.fraction_bits) - 1), form.infinity)


def _round_quotient(form: _Format, negative: bool, numerator: int, denominator: int, exponent: int) -> int:
    # Two bits beyond the precision, and a last one that says whether anything remained, decide the rounding.
    shift = max(0, form.precision + 2 + denominator.bit_length() - numerator.bit_length())
    quotient, remainder = divmod(numerator << shift, denominator)
    return _round(form, negative, quotient << 1 | (remainder != 0), exponent - shift - 1)


def _propagate_nan(size: int, a: int, b: int) -> int:
    """SSE gives its first NaN; the x87 gives the one with the larger significand, or else the positive one."""
    nans = [operand for operand in (a, b) if is_nan(size, operand)]
    chosen = max(nans, key=lambda bits: (absolute(size, bits), -bits)) if size == 16 else nans[0]
    return chosen | _FORMATS[size].quiet


def arithmetic(operator: str, size: int, a: int, b: int) -> int:
    """`a + b`, `a - b`, `a * b` or `a / b`."""
    if is_nan(size, a) or is_nan(size, b):
        return _propagate_nan(size, a, b)
    form = _FORMATS[size]
    invalid = form.sign | nan(size)
    if operator == "-":
        b ^= form.sign
    a_infinite, b_infinite = is_infinite(size, a), is_infinite(size, b)
    (x, x_exponent), (y, y_exponent) = split(size, a), split(size, b)
    sign = (a ^ b) & form.sign
    if operator == "*":
        if a_infinite or b_infinite:
            return sign | form.infinity if x and y else invalid
        return _round(form, sign != 0, x * y, x_exponent + y_exponent)
    if operator == "/":
        if (a_infinite and b_infinite) or not (x or y):
            return invalid
        if a_infinite or not y:
            return sign | form.infinity
        return sign if b_infinite else _round_quotient(form, sign != 0, x, y, x_exponent - y_exponent)
    if a_infinite or b_infinite:
        return invalid if a_infinite and b_infinite and sign else a if a_infinite else b
    exponent = min(x_exponent, y_exponent)
    x <<= x_exponent - exponent
    y <<= y_exponent - exponent
    total = (-x if a & form.sign else x) + (-y if b & form.sign else y)
    return _round(form, total < 0, abs(total), exponent) if total else a & b & form.sign


def compare(size: int, a: int, b: int) -> int | None:
    """-1, 0 or 1 as `a` is less than, equal to or greater than `b`; None if they are unordered."""
    if is_nan(size, a) or is_nan(size, b):
        return None
    x, y = (-absolute(size, bits) if is_negative(size, bits) else bits for bits in (a, b))
    return (x > y) - (x < y)


def convert(from_size: int, to_size: int, a: int) -> int:
    if from_size == to_size:
        return a
    source, target = _FORMATS[from_size], _FORMATS[to_size]
    sign = target.sign if a & source.sign else 0
    if is_nan(from_size, a):
        return sign | nan(to_size, (a & (source.quiet - 1)) << target.precision >> source.precision)
    if is_infinite(from_size, a):
        return sign | target.infinity
    return _round(target, sign != 0, *split(from_size, a))


def from_int(size: int, n: int) -> int:
    return _round(_FORMATS[size], n < 0, abs(n), 0)


def to_int(size: int, a: int) -> int | None:
    """`a` without its fraction; None for an infinity or NaN."""
    form = _FORMATS[size]
    if absolute(size, a) >= form.infinity:
        return None
    significand, exponent = split(size, a)
    magnitude = significand << exponent if exponent >= 0 else significand >> -exponent
    return -magnitude if a & form.sign else magnitude


def _decimal(digits: str) -> int:
    """`int(digits)`, which Python refuses for long strings."""
    value = 0
    for start in range(0, len(digits), 600):
        chunk = digits[start : start + 600]
        value = value * 10 ** len(chunk) + int(chunk)
    return value


def parse(size: int, spelling: str) -> int:
    """The value of a well-formed decimal or hexadecimal floating constant without its suffix."""
    form = _FORMATS[size]
    spelling = spelling.lower()
    hexadecimal = spelling.startswith("0x")
    mantissa, _, power = spelling[2:].partition("p") if hexadecimal else spelling.partition("e")
    whole, _, fraction = mantissa.partition(".")
    exponent = int(power.lstrip("+-0")[:18] or "0") * (-1 if power.startswith("-") else 1)
    if hexadecimal:
        return _round(form, False, int(whole + fraction, 16), exponent - 4 * len(fraction))
    digits = (whole + fraction).lstrip("0")
    exponent += len(digits) - len(fraction)  # the value is now 0.DIGITS * 10 ** exponent
    digits = digits.rstrip("0")
    if not digits or exponent < -_DECIMAL_RANGE:
        return 0
    if exponent > _DECIMAL_RANGE:
        return form.infinity
    if len(digits) > _DECIDING_DIGITS:
        digits = digits[:_DECIDING_DIGITS] + "1"
    exponent -= len(digits)
    return _round_quotient(form, False, _decimal(digits) * 5 ** max(exponent, 0), 5 ** max(-exponent, 0), exponent)
