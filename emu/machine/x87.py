"""The x87 instructions that Unicorn computes with only the 53 bits of a double, or gets wrong.

A number is an exact Fraction, or a Python float if it is zero, infinite or not a number. Remainders are exact. The
transcendental functions are worked out to 60 digits and rounded once; processors are within one unit of that in the
last place, and differ from each other by as much.
"""

import math
from decimal import Context, Decimal, localcontext
from fractions import Fraction

from . import registers as r
lazy from .processor import Machine

type Number = Fraction | float

_INVALID, _ZERO_DIVIDE, _OVERFLOW, _UNDERFLOW, _INEXACT = 1, 4, 8, 0x10, 0x20
_C0, _C1, _C2, _C3 = 0x100, 0x200, 0x400, 0x4000
_BIAS, _TOP_EXPONENT, _SIGN = 16383, 0x7FFF, 1 << 79
_INTEGER_BIT, _QUIET = 1 << 63, 1 << 62
_INDEFINITE = 0xFFFF << 64 | _INTEGER_BIT | _QUIET
_DIGITS = Context(prec=60, Emin=-20000, Emax=20000)
_PI = Fraction(Decimal("3.141592653589793238462643383279502884197169399375105820974944592"))
_PI_OF_66_BITS = Fraction(0xC90F_DAA2_2168_C234_C, 1 << 66)  # what the processor reduces angles by
_LN_2 = Fraction(_DIGITS.ln(2))


def _exponent(value: Fraction) -> int:
    """The floor of log2 of its size."""
    guess = abs(value.numerator).bit_length() - value.denominator.bit_length()
    return guess - (abs(value) < Fraction(2) ** guess)


def _is_negative(value: Number) -> bool:
    return math.copysign(1, value) < 0 if isinstance(value, float) else value < 0


def _sign(value: Number) -> int:
    return -1 if _is_negative(value) else 1


def _is_infinite(value: Number) -> bool:
    return isinstance(value, float) and math.isinf(value)


def _outline(value: Number) -> float:
    """A float that behaves like the number when it meets a zero or an infinity."""
    return value if isinstance(value, float) else float(_sign(value))


def decode(bits: int) -> Number:
    sign, exponent, significand = -1 if bits & _SIGN else 1, bits >> 64 & _TOP_EXPONENT, bits & (1 << 64) - 1
    if exponent == _TOP_EXPONENT or (exponent and not significand & _INTEGER_BIT):
        return sign * math.inf if (exponent, significand) == (_TOP_EXPONENT, _INTEGER_BIT) else math.nan
    return sign * significand * Fraction(2) ** (max(exponent, 1) - _BIAS - 63) if significand else sign * 0.0


def encode(value: Number, rounding: int) -> tuple[int, int]:
    """The bits, and the exceptions raised. The rounding modes are nearest, down, up and toward zero."""
    sign = _SIGN if _is_negative(value) else 0
    if isinstance(value, float) and math.isnan(value):
        return _INDEFINITE, _INVALID
    if isinstance(value, float) or not value:
        return sign | (_TOP_EXPONENT << 64 | _INTEGER_BIT if value else 0), 0
    exponent = max(_exponent(value) + _BIAS, 1)
    exact = abs(value) / Fraction(2) ** (exponent - _BIAS - 63)
    away = rounding == (1 if sign else 2)
    significand = round(exact) if not rounding else math.ceil(exact) if away else math.floor(exact)
    flags = 0 if significand == exact else _INEXACT | (_UNDERFLOW if exact < _INTEGER_BIT else 0)
    if significand >> 64:
        significand, exponent = significand >> 1, exponent + 1
    if exponent >= _TOP_EXPONENT:
        largest = (_TOP_EXPONENT << 64) - 1 if rounding and not away else _TOP_EXPONENT << 64 | _INTEGER_BIT
        return sign | largest, _OVERFLOW | _INEXACT
    return sign | (exponent if significand & _INTEGER_BIT else 0) << 64 | significand, flags


def _decimal(value: Fraction) -> Decimal:
    return _DIGITS.divide(Decimal(value.numerator), Decimal(value.denominator))


def _series(first: Fraction, ratio: Fraction, step: int, start: int) -> Fraction:
    """The sum of terms that are each the last times `ratio`, over the next `step` integers after `start`."""
    with localcontext(_DIGITS):
        total, term, factor = Decimal(0), _decimal(first), _decimal(ratio)
        while total + term != total:
            total += term
            term *= factor / math.prod(range(start + 1, start + step + 1))
            start += step
    return Fraction(total)


def _odd_series(x: Fraction, sign: int) -> Fraction:
    """atanh(x) for sign 1, atan(x) for -1. |x| is at most a half."""
    with localcontext(_DIGITS):
        total, power, factor, divisor = Decimal(0), _decimal(x), _decimal(sign * x * x), 1
        while total + power / divisor != total:
            total, power, divisor = total + power / divisor, power * factor, divisor + 2
    return Fraction(total)


def _sine_and_cosine(x: Number) -> tuple[Number, Number]:
    if isinstance(x, float):
        return (math.nan, math.nan) if x else (x, Fraction(1))
    quarter_turns = round(x / (_PI_OF_66_BITS / 2))
    x -= quarter_turns * _PI_OF_66_BITS / 2
    sine, cosine = _series(x, -x * x, 2, 1), _series(Fraction(1), -x * x, 2, 0)
    return ((sine, cosine), (cosine, -sine), (-sine, -cosine), (-cosine, sine))[quarter_turns % 4]


def _arctangent(y: Number, x: Number) -> Number:
    if isinstance(x, float) or isinstance(y, float):
        angle = math.atan2(_outline(y), _outline(x))
        return round(angle / (math.pi / 4)) * _PI / 4 if angle else angle
    ratio = min(abs(y / x), abs(x / y))
    angle_of = _odd_series(ratio, -1) if 2 * ratio <= 1 else _PI / 4 + _odd_series((ratio - 1) / (ratio + 1), -1)
    angle_of = _PI / 2 - angle_of if abs(y) > abs(x) else angle_of
    return _sign(y) * (_PI - angle_of if x < 0 else angle_of)


def _log2(x: Number) -> Number:
    if not x or _is_negative(x):
        return math.nan if x else -math.inf
    if isinstance(x, float) or x == 1:
        return 0.0 if x == 1 else x
    whole = _exponent(x * Fraction(4, 3))
    x /= Fraction(2) ** whole
    return whole + 2 * _odd_series((x - 1) / (x + 1), 1) / _LN_2


def _product(a: Number, b: Number) -> Number:
    return _outline(a) * _outline(b) if isinstance(a, float) or isinstance(b, float) else a * b


def _power_of_two_less_one(x: Number) -> Number:
    if isinstance(x, float):
        return Fraction(-1) if x == -math.inf else x
    if abs(x) >= 1:  # beyond 1 the result is undefined, and processors leave the operand
        return x if x != -1 else Fraction(-1, 2)
    return _series(x * _LN_2, x * _LN_2, 1, 1)


def _scale(x: Number, power: Number) -> Number:
    if _is_infinite(power):
        return _product(x, 0.0 if _is_negative(power) else math.inf)
    return _product(x, Fraction(2) ** max(min(int(power), 40000), -40000))


def _remainder(x: Number, y: Number, to_nearest: bool) -> tuple[Number, int]:
    """And the condition bits, which hold the low three bits of the quotient. The reduction is always complete."""
    if _is_infinite(x) or not y:
        return math.nan, 0
    if isinstance(x, float) or isinstance(y, float):
        return x, 0
    quotient = round(x / y) if to_nearest else int(x / y)
    conditions = sum(flag for bit, flag in ((1, _C1), (2, _C3), (4, _C0)) if abs(quotient) & bit)
    return x - quotient * y or _sign(x) * 0.0, conditions


def _results(operation: int, x: Number, y: Number) -> tuple[list[Number], int]:
    """What replaces the operands, from the top of the stack down, and bits for the status word."""
    if operation in (0xF2, 0xFB, 0xFE, 0xFF):  # fptan, fsincos, fsin, fcos
        if not isinstance(x, float) and abs(x) >= 1 << 63:
            return [x], _C2
        sine, cosine = _sine_and_cosine(x)
        if operation == 0xF2:
            return [math.nan if _is_infinite(x) else Fraction(1), sine if isinstance(sine, float) else sine / cosine], 0
        return {0xFB: [cosine, sine], 0xFE: [sine], 0xFF: [cosine]}[operation], 0
    if operation in (0xF5, 0xF8):  # fprem1, fprem
        remainder, conditions = _remainder(x, y, operation == 0xF5)
        return [remainder, y], conditions
    if operation == 0xF4:  # fxtract
        if isinstance(x, float):
            return [x, math.inf if x else -math.inf], 0 if x else _ZERO_DIVIDE
        return [x / Fraction(2) ** _exponent(x), Fraction(_exponent(x))], 0
    if operation == 0xF1:  # fyl2x
        return [_product(y, _log2(x))], _ZERO_DIVIDE if not x and not isinstance(y, float) else 0
    if operation == 0xF9:  # fyl2xp1
        return [_product(y, _log2(x + 1) if x else x)], 0
    if operation == 0xF3:  # fpatan
        return [_arctangent(y, x)], 0
    return [_power_of_two_less_one(x)] if operation == 0xF0 else [_scale(x, y), y], 0  # f2xm1, fscale


def compute(machine: Machine, operation: int) -> None:
    """Carry out the instruction whose bytes are D9 and `operation`."""
    status, tags, rounding = machine.get(r.FPSW), machine.get(r.FPTAG), machine.get(r.FPCW) >> 10 & 3
    top, taken = status >> 11 & 7, 2 if operation in (0xF1, 0xF3, 0xF5, 0xF8, 0xF9, 0xFD) else 1
    operands = [machine.get(r.X87[top + index & 7]) for index in range(taken)]
    values = [decode(bits) for bits in operands]
    not_numbers = [bits for bits, value in zip(operands, values, strict=True) if value != value]
    results, flags = _results(operation, *((Fraction(1), Fraction(1)) if not_numbers else (values[0], values[-1])))
    encoded = [encode(result, rounding) for result in results]
    if not_numbers:  # the one with the larger significand is passed on, made quiet
        passed = max(not_numbers, key=lambda bits: bits & (1 << 64) - 1) | _QUIET
        encoded, flags = [(passed, 0)] * len(results), 0 if all(bits & _QUIET for bits in not_numbers) else _INVALID
    if len(results) == taken == 2:
        encoded[1] = operands[1], 0
    for index in range(taken):
        tags |= 3 << 2 * (top + index & 7)
    top = top + taken - len(results) & 7
    for index, (bits, raised) in enumerate(encoded):
        machine.set(r.X87[top + index & 7], bits)
        tags &= ~(3 << 2 * (top + index & 7))
        flags |= raised
    machine.set(r.FPTAG, tags)
    machine.set(r.FPSW, status & ~(7 << 11 | _C0 | _C1 | _C2 | _C3) | top << 11 | flags)
