"""Divides by a constant without dividing, after Granlund and Montgomery.

x / d is x * m >> p, where m is 2**p / d rounded up, as long as the rounding error stays too small to reach the result.
"""

from ..ir.builder import Builder
from ..ir.model import Function, Value
from ..ir.ops import ADD, CONST, I32, I64, MUL, NEG, SAR, SDIV, SEXT, SHR, SMULH, SUB, TRUNC, UDIV, UMULH, ZEXT, Op


def expand_divisions(function: Function) -> None:
    builder = Builder(function)
    for block in function.blocks:
        if not any(value.op.traps for value in block.values):
            continue
        builder.block = block
        values, block.values = block.values, []
        for value in values:
            if value.op is SDIV or value.op is UDIV:
                builder.pos = value.pos
                value.forward = _quotient(builder, value.op, *map(Value.resolved, value.args))
            if value.forward is None:
                block.values.append(value)


def _quotient(b: Builder, op: Op, dividend: Value, divisor: Value) -> Value | None:
    if divisor.op is not CONST or divisor.imm == 0:
        return None
    if divisor.imm == 1:  # a pass after `simplify` found that out
        return dividend
    if op is UDIV:
        return _unsigned(b, dividend, divisor.imm & divisor.type.mask)
    quotient = dividend if divisor.imm == -1 else _signed(b, dividend, abs(divisor.imm))
    return quotient if divisor.imm > 0 else b.unary(NEG, quotient)


def _reciprocal(divisor: int, precision: int, power: int) -> tuple[int, int]:
    """The smallest (m, p), with p at least `power`, that is exact for dividends of `precision` bits."""
    while -(1 << power) % divisor > 1 << power - precision:
        power += 1
    return -(-(1 << power) // divisor), power


def _unsigned(b: Builder, dividend: Value, divisor: int) -> Value:
    if dividend.type is I32:
        wide = b.emit(ZEXT, I64, [dividend])
        factor, power = _reciprocal(divisor, 32, 32)
        if factor > I32.mask:
            return b.emit(TRUNC, I32, [b.with_const(UMULH, wide, _reciprocal(divisor, 32, 64)[0])])
        return b.emit(TRUNC, I32, [b.shift(SHR, b.with_const(MUL, wide, factor), power)])
    factor, power = _reciprocal(divisor, 64, 64)
    high = b.with_const(UMULH, dividend, factor)
    if factor <= I64.mask:
        return b.shift(SHR, high, power - 64)
    # The factor has a 65th bit: add the dividend once more, halving first so that the sum fits.
    return b.shift(SHR, b.binary(ADD, b.shift(SHR, b.binary(SUB, dividend, high), 1), high), power - 65)


def _signed(b: Builder, dividend: Value, divisor: int) -> Value:
    bits = dividend.type.bits
    minus_one_if_negative = b.shift(SAR, dividend, bits - 1)
    if divisor.bit_count() == 1:
        # A shift rounds down, so a negative dividend is first raised by `divisor - 1`.
        twos = divisor.bit_length() - 1
        bias = b.shift(SHR, dividend if twos == 1 else minus_one_if_negative, bits - twos)
        return b.shift(SAR, b.binary(ADD, dividend, bias), twos)
    factor, power = _reciprocal(divisor, bits - 1, bits)
    if bits == 32:
        floor = b.emit(TRUNC, I32, [b.shift(SAR, b.with_const(MUL, b.emit(SEXT, I64, [dividend]), factor), power)])
    else:
        high = b.with_const(SMULH, dividend, factor)
        floor = b.shift(SAR, b.binary(ADD, high, dividend) if factor >= I64.sign else high, power - 64)
    return b.binary(SUB, floor, minus_one_if_negative)
