"""Constant folding and algebra: one rule per operation.

A rule returns a simpler value that means the same, or None to keep the instruction, whose arguments it may have put in
their usual order: constants go to the right. Nothing that would trap is folded, and floats are folded exactly.
"""

import operator
from collections.abc import Callable

from .. import floats
from . import ops
from .model import Value
from .ops import (
    ADD,
    AND,
    COMPARISONS,
    CONST,
    EQ,
    GLOBAL,
    I32,
    I64,
    INVERSE,
    LOAD,
    MIRROR,
    MUL,
    NE,
    NEG,
    OR,
    ROL,
    SAR,
    SEXT,
    SEXT8,
    SEXT16,
    SHL,
    SHR,
    SLOT,
    SUB,
    TRUNC,
    UNSIGNED,
    XOR,
    ZEXT,
    Op,
)
lazy from .builder import Builder

type Rule = Callable[[Builder, Value], Value | None]

RULES: dict[Op, Rule] = {}
_NEAR = 1 << 24  # offsets from an address stay small enough for any machine to encode


def _rule(*operations: Op) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(operations, rule))
        return rule

    return register


def significant_bits(value: Value, depth: int = 3) -> int:
    """How many low bits of an integer can be set."""
    op, width = value.op, value.type.bits
    if op is LOAD:
        return width if value.aux.signed else 8 * int(value.aux.size)
    if op is CONST:
        return value.imm.bit_length() if value.imm >= 0 else width
    if op in COMPARISONS:
        return 1
    if depth and (op is ops.PHI or op is ops.SELECT) and 0 < len(value.args) <= 4:
        return max(significant_bits(arg.resolved(), depth - 1) for arg in value.args[op is ops.SELECT :])
    if not depth or not op.pure or not value.args:
        return width
    first, last = value.args[0], value.args[-1]
    if op is AND:
        return min(significant_bits(first, depth - 1), significant_bits(last, depth - 1))
    if op is ZEXT or op is TRUNC or op is ops.UDIV:
        return min(width, significant_bits(first, depth - 1))
    if op is OR or op is XOR or op is ADD:
        return min(width, max(significant_bits(first, depth - 1), significant_bits(last, depth - 1)) + (op is ADD))
    if last.op is CONST and op is SHR:
        return max(0, significant_bits(first, depth - 1) - last.imm)
    if last.op is CONST and op is SHL:
        return min(width, significant_bits(first, depth - 1) + last.imm)
    return width


def _non_negative(value: Value) -> bool:
    return significant_bits(value) < value.type.bits


def _ordered(value: Value) -> list[Value]:
    """The arguments of a commutative operation, with any number on the right."""
    if value.args[0].op is CONST:
        value.args.reverse()
    return value.args


def _with_const(value: Value, op: Op) -> bool:
    return value.op is op and value.args[1].op is CONST


@_rule(ADD)
def _add(b: Builder, value: Value) -> Value | None:
    left, right = _ordered(value)
    if right.op is not CONST:
        return b.binary(SUB, left, right.args[0]) if right.op is NEG else None
    if right.imm == 0:
        return left
    if left.op is CONST:
        return b.const(value.type, left.imm + right.imm)
    if left.op.constant and -_NEAR < left.imm + right.imm < _NEAR:
        return b.function.address(left.aux, left.imm + right.imm)
    if _with_const(left, ADD):
        return b.with_const(ADD, left.args[0], left.args[1].imm + right.imm)
    return None


@_rule(SUB)
def _subtract(b: Builder, value: Value) -> Value | None:
    left, right = value.args
    if right.op is CONST:
        return b.with_const(ADD, left, -right.imm)
    if left is right or (left.op.constant and left.op is right.op and left.aux is right.aux):
        return b.const(value.type, left.imm - right.imm)
    if left.op is CONST and left.imm == 0:
        return b.unary(NEG, right)
    if left.op is ADD and left.args[0] is right:
        return left.args[1]
    return None


@_rule(MUL)
def _multiply(b: Builder, value: Value) -> Value | None:
    left, right = _ordered(value)
    if right.op is not CONST:
        return None
    factor = right.imm & value.type.mask
    if left.op is CONST or factor == 0:
        return b.const(value.type, left.imm * factor)
    if right.imm == -1:
        return b.unary(NEG, left)
    if factor.bit_count() == 1:
        return b.shift(SHL, left, factor.bit_length() - 1)
    if _with_const(left, MUL):
        return b.with_const(MUL, left.args[0], left.args[1].imm * factor)
    return None


@_rule(ops.UMULH)
def _multiply_high(b: Builder, value: Value) -> Value | None:
    left, right = _ordered(value)
    return b.const(I64, (left.imm & I64.mask) * (right.imm & I64.mask) >> 64) if left.op is CONST else None


@_rule(ops.SDIV, ops.UDIV)
def _divide(b: Builder, value: Value) -> Value | None:
    left, right = value.args
    if right.op is not CONST or right.imm == 0:
        return None
    type = value.type
    if value.op is ops.UDIV or (right.imm > 0 and _non_negative(left)):
        value.op = ops.UDIV
        divisor = right.imm & type.mask
        if left.op is CONST:
            return b.const(type, (left.imm & type.mask) // divisor)
        return b.shift(SHR, left, divisor.bit_length() - 1) if divisor.bit_count() == 1 else None
    if left.op is CONST:
        quotient = abs(left.imm) // abs(right.imm)
        return b.const(type, quotient if (left.imm < 0) == (right.imm < 0) else -quotient)
    return b.binary(MUL, left, right) if abs(right.imm) == 1 else None


@_rule(ops.SREM, ops.UREM)
def _remainder(b: Builder, value: Value) -> Value | None:
    left, right = value.args
    if right.op is not CONST or right.imm == 0:
        return None
    if right.imm > 0 and right.imm.bit_count() == 1 and (value.op is ops.UREM or _non_negative(left)):
        return b.with_const(AND, left, right.imm - 1)
    if not b.function.optimize and left.op is not CONST:
        return None
    quotient = b.binary(ops.SDIV if value.op is ops.SREM else ops.UDIV, left, right)
    return b.binary(SUB, left, b.binary(MUL, quotient, right))


@_rule(AND)
def _and(b: Builder, value: Value) -> Value | None:
    left, right = _ordered(value)
    if right.op is not CONST:
        return left if left is right else None
    mask = right.imm
    possible = (1 << significant_bits(left)) - 1
    if left.op is CONST or mask & possible == 0:
        return b.const(value.type, left.imm & mask if left.op is CONST else 0)
    if mask & possible == possible:
        return left
    if _with_const(left, AND):
        return b.with_const(AND, left.args[0], left.args[1].imm & mask)
    if (left.op is SEXT8 and 0 <= mask <= 0xFF) or (left.op is SEXT16 and 0 <= mask <= 0xFFFF):
        return b.binary(AND, left.args[0], right)
    if _with_const(left, SAR) and 0 <= mask <= value.type.mask >> left.args[1].imm:
        return b.binary(AND, b.binary(SHR, *left.args), right)
    return None


@_rule(OR, XOR)
def _or(b: Builder, value: Value) -> Value | None:
    left, right = _ordered(value)
    combine = operator.or_ if value.op is OR else operator.xor
    if right.op is not CONST:
        if left is right:
            return left if value.op is OR else b.const(value.type, 0)
        return _rotation(b, value.op, left, right) or _rotation(b, value.op, right, left)
    if left.op is CONST:
        return b.const(value.type, combine(left.imm, right.imm))
    if right.imm == 0:
        return left
    if right.imm == -1:
        return right if value.op is OR else b.unary(ops.NOT, left)
    if _with_const(left, value.op):
        return b.with_const(value.op, left.args[0], combine(left.args[1].imm, right.imm))
    return None


def _rotation(b: Builder, op: Op, up: Value, down: Value) -> Value | None:
    """`x << n | x >> (width - n)`."""
    if up.op is not SHL or down.op is not SHR or up.args[0] is not down.args[0]:
        return None
    width, left, right = up.type.bits, up.args[1], down.args[1]
    if left.op is CONST and right.op is CONST:
        opposite = left.imm + right.imm == width
    else:
        opposite = op is OR and (_negates(left, right, width) or _negates(right, left, width))
    return b.binary(ROL, *up.args) if opposite else None


def _negates(count: Value, other: Value, width: int) -> bool:
    if count.op is SUB:
        return count.args[0].op is CONST and count.args[0].imm == width and count.args[1] is other
    return count.op is NEG and count.args[0] is other


@_rule(SHL, SHR, SAR)
def _shift(b: Builder, value: Value) -> Value | None:
    left, right = value.args
    type = value.type
    if left.op is CONST and (left.imm == 0 or (left.imm == -1 and value.op is SAR)):
        return left
    if right.op is not CONST:
        if _with_const(right, AND) and right.args[1].imm == type.bits - 1:
            value.args[1] = right.args[0]
        return None
    count = right.imm % type.bits
    if count == 0:
        return left
    if value.op is SAR and _non_negative(left):
        value.op = SHR
    op = value.op
    if left.op is CONST:
        number = left.imm & type.mask if op is SHR else left.imm
        return b.const(type, number << count if op is SHL else number >> count)
    if _with_const(left, op) and count + left.args[1].imm < type.bits:
        return b.shift(op, left.args[0], count + left.args[1].imm)
    value.args[1] = b.const(I32, count)
    return None


_UNARY: dict[Op, Callable[[int, int], int]] = {
    NEG: lambda number, bits: -number,
    ops.NOT: lambda number, bits: ~number,
    ops.CLZ: lambda number, bits: bits - number.bit_length(),
    ops.CTZ: lambda number, bits: (number & -number).bit_length() - 1 if number else bits,
    ops.POPCOUNT: lambda number, bits: number.bit_count(),
    ops.BSWAP: lambda number, bits: int.from_bytes(number.to_bytes(bits // 8, "little"), "big"),
}


@_rule(*_UNARY)
def _unary(b: Builder, value: Value) -> Value | None:
    operand, op, type = value.args[0], value.op, value.type
    if operand.op is CONST:
        return b.const(type, _UNARY[op](operand.imm & type.mask, type.bits))
    return operand.args[0] if operand.op is op and op in (NEG, ops.NOT, ops.BSWAP) else None


@_rule(SEXT8, SEXT16)
def _extend_narrow(b: Builder, value: Value) -> Value | None:
    operand = value.args[0]
    bits = 8 if value.op is SEXT8 else 16
    if operand.op is CONST:
        sign = 1 << bits - 1
        return b.const(I32, (operand.imm + sign) % (1 << bits) - sign)
    if operand.op is LOAD and operand.aux.signed and 8 * operand.aux.size <= bits:
        return operand
    return operand if operand.op in (SEXT8, value.op) or significant_bits(operand) < bits else None


@_rule(SEXT, ZEXT)
def _extend(b: Builder, value: Value) -> Value | None:
    operand = value.args[0]
    if operand.op is CONST:
        return b.const(I64, operand.imm if value.op is SEXT else operand.imm & I32.mask)
    if value.op is SEXT and _non_negative(operand):
        value.op = ZEXT
    return None


@_rule(TRUNC)
def _truncate(b: Builder, value: Value) -> Value | None:
    operand = value.args[0]
    if operand.op is CONST:
        return b.const(I32, operand.imm)
    return operand.args[0] if operand.op is SEXT or operand.op is ZEXT else None


_HOLDS = {EQ: operator.eq, NE: operator.ne, ops.ULT: operator.lt, ops.ULE: operator.le}
_HOLDS |= {ops.UGT: operator.gt, ops.UGE: operator.ge}


def holds(op: Op, left: Value, right: Value) -> bool:
    """An integer comparison of two constants, or of a value with itself."""
    mask = -1 if op in UNSIGNED else left.type.mask
    return bool(_HOLDS[UNSIGNED.get(op, op)](left.imm & mask, right.imm & mask))


@_rule(*MIRROR)
def _compare(b: Builder, value: Value) -> Value | None:
    if value.args[0].op is CONST:
        value.args.reverse()
        value.op = MIRROR[value.op]
    left, right = value.args
    op = value.op
    if left is right:
        return b.const(I32, int(holds(op, left, right)))
    if right.op is not CONST:
        if left.op is right.op and (left.op is SEXT or left.op is ZEXT):
            return b.compare(op if left.op is SEXT else UNSIGNED.get(op, op), left.args[0], right.args[0])
        return None
    number = right.imm
    if left.op is CONST:
        return b.const(I32, int(holds(op, left, right)))
    if number == 0:
        if op is ops.ULT or op is ops.UGE:
            return b.const(I32, int(op is ops.UGE))
        if op is ops.UGT or op is ops.ULE:
            op = value.op = NE if op is ops.UGT else EQ
        if op is EQ or op is NE:
            return _compare_with_zero(b, op, left)
    if left.op is SEXT and -I32.sign <= number < I32.sign:
        return b.compare(op, left.args[0], b.const(I32, number))
    if left.op is ZEXT and 0 <= number <= I32.mask:
        return b.compare(UNSIGNED.get(op, op), left.args[0], b.const(I32, number))
    return None


def _compare_with_zero(b: Builder, op: Op, operand: Value) -> Value | None:
    inner = operand.op
    if inner in COMPARISONS:
        if op is NE:
            return operand
        return b.compare(INVERSE[inner], *operand.args) if inner in INVERSE else None
    if inner is SEXT or inner is ZEXT:
        return b.compare(op, operand.args[0], b.const(I32, 0))
    if op is NE and inner is ops.PHI and operand.type is I32 and significant_bits(operand) <= 1:
        return operand
    if inner is SLOT or (inner is GLOBAL and not operand.aux.weak):
        return b.const(I32, int(op is NE))
    if inner is SUB and _with_const(operand.args[1], SHL):
        # `x % 8 == 0` needs no division, whatever the sign of x.
        quotient, count = operand.args[1].args
        if _with_const(quotient, ops.SDIV) and quotient.args == [
            operand.args[0],
            b.const(operand.type, 1 << count.imm),
        ]:
            return b.compare(op, b.with_const(AND, operand.args[0], (1 << count.imm) - 1), b.const(operand.type, 0))
    return None


@_rule(ops.SELECT)
def _select(b: Builder, value: Value) -> Value | None:
    condition, then, otherwise = value.args
    if condition.op is CONST or then is otherwise:
        return then if condition.imm else otherwise
    if then.op is CONST and otherwise.op is CONST and abs(then.imm - otherwise.imm) == 1:
        flag = b.compare(NE if then.imm > otherwise.imm else EQ, condition, b.const(condition.type, 0))
        flag = flag if value.type is I32 else b.emit(ZEXT, I64, [flag])
        return b.with_const(ADD, flag, min(then.imm, otherwise.imm))
    return None


_FLOAT_OPERATORS = {ops.FADD: "+", ops.FSUB: "-", ops.FMUL: "*", ops.FDIV: "/"}
_FLOAT_ORDERS = {ops.FEQ: (0,), ops.FNE: (-1, 1, None), ops.FLT: (-1,), ops.FLE: (-1, 0)}
_MANTISSA_BITS = {4: 23, 8: 52, 16: 63}


def _is_ordinary(size: int, bits: int) -> bool:
    """Neither infinite nor NaN. Making one of those raises an exception flag, so it is left to run time."""
    return floats.to_int(size, bits) is not None


@_rule(*_FLOAT_OPERATORS)
def _float_arithmetic(b: Builder, value: Value) -> Value | None:
    left, right = _ordered(value) if value.op.commutative else value.args
    if right.op is not CONST:
        return None
    type = value.type
    if left.op is CONST:
        bits = floats.arithmetic(_FLOAT_OPERATORS[value.op], type.size, left.imm, right.imm)
        return b.const(type, bits) if _is_ordinary(type.size, bits) else None
    if value.op is ops.FDIV and right.imm % (1 << _MANTISSA_BITS[type.size]) == 0:
        # Dividing by a power of two is exactly multiplying by its reciprocal.
        reciprocal = floats.arithmetic("/", type.size, floats.from_int(type.size, 1), right.imm)
        if _is_ordinary(type.size, reciprocal) and _is_ordinary(type.size, right.imm):
            return b.with_const(ops.FMUL, left, reciprocal)
    return None


@_rule(*_FLOAT_ORDERS)
def _float_compare(b: Builder, value: Value) -> Value | None:
    left, right = value.args
    if left.op is CONST and right.op is CONST:
        return b.const(I32, int(floats.compare(left.type.size, left.imm, right.imm) in _FLOAT_ORDERS[value.op]))
    return None


@_rule(ops.FNEG, ops.FABS, ops.INT_TO_FLOAT, ops.FLOAT_TO_INT, ops.FCONVERT, ops.BITCAST)
def _float_unary(b: Builder, value: Value) -> Value | None:
    operand, op, type = value.args[0], value.op, value.type
    if operand.op is not CONST:
        return operand.args[0] if operand.op is op and op in (ops.FNEG, ops.BITCAST) else None
    size, bits = operand.type.size, operand.imm
    if op is ops.FNEG:
        return b.const(type, floats.negate(size, bits))
    if op is ops.FABS:
        return b.const(type, min(bits, floats.negate(size, bits)))
    if op is ops.INT_TO_FLOAT:
        return b.const(type, floats.from_int(type.size, bits))
    if op is ops.FCONVERT:
        return b.const(type, floats.convert(size, type.size, bits))
    if op is ops.BITCAST:
        return b.const(type, bits & type.mask)
    whole = floats.to_int(size, bits)
    if whole is None:
        return None
    return b.const(type, max(-type.sign, min(whole, type.sign - 1)))  # out of range is undefined; gcc saturates


@_rule(ops.IS_CONSTANT)
def _is_constant(b: Builder, value: Value) -> Value | None:
    return b.const(I32, 1) if value.args[0].op is CONST else None


@_rule(ops.VOLATILE_LOAD, ops.VOLATILE_STORE)
def _move_offset_into_access(b: Builder, value: Value) -> None:
    address = value.args[0]
    if _with_const(address, ADD) and -_NEAR < value.imm + address.args[1].imm < _NEAR:
        value.args[0] = address.args[0]
        value.imm += address.args[1].imm
    elif address.imm and (address.op is SLOT or address.op is GLOBAL):
        value.args[0] = b.function.address(address.aux)
        value.imm += address.imm


@_rule(LOAD)
def _load(b: Builder, value: Value) -> Value | None:
    _move_offset_into_access(b, value)
    address, access = value.args[0], value.aux
    if address.op is GLOBAL and b.function.optimize:
        contents = address.aux.contents
        if contents is not None and 0 <= value.imm <= len(contents) - access.size:
            read = contents[value.imm : value.imm + access.size]
            return b.const(value.type, int.from_bytes(read, "little", signed=access.signed))
    return None


@_rule(ops.STORE)
def _store(b: Builder, value: Value) -> None:
    _move_offset_into_access(b, value)
    size, stored = value.aux.size, value.args[1]
    if size < 4:
        mask = (1 << 8 * size) - 1
        masked = _with_const(stored, AND) and stored.args[1].imm & mask == mask
        if masked or stored.op is SEXT16 or (stored.op is SEXT8 and size == 1):
            value.args[1] = stored.args[0]
