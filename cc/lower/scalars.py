"""Arithmetic, comparison and conversion of the values that fit a register.

An integer narrower than `int` is always held as an I32, extended as its type says.
"""

from .. import floats
from ..ctype import BOOL, FLOAT, CType
from ..ir import ops
from ..ir.builder import Join
from ..ir.fold import significant_bits
from ..ir.model import Block, Value
from ..ir.ops import I32, I64, Type
from .context import Lowering
from .shapes import scalar_access

_EITHER = {"+": ops.ADD, "-": ops.SUB, "*": ops.MUL, "&": ops.AND, "|": ops.OR, "^": ops.XOR, "<<": ops.SHL}
_EITHER |= {"==": ops.EQ, "!=": ops.NE}
SIGNED_OPS = _EITHER | {
    "/": ops.SDIV,
    "%": ops.SREM,
    ">>": ops.SAR,
    "<": ops.LT,
    "<=": ops.LE,
    ">": ops.GT,
    ">=": ops.GE,
}
UNSIGNED_OPS = _EITHER | {"/": ops.UDIV, "%": ops.UREM, ">>": ops.SHR}
UNSIGNED_OPS |= {"<": ops.ULT, "<=": ops.ULE, ">": ops.UGT, ">=": ops.UGE}
_FLOAT_OPS = {"+": ops.FADD, "-": ops.FSUB, "*": ops.FMUL, "/": ops.FDIV}
_FLOAT_OPS |= {"==": ops.FEQ, "!=": ops.FNE, "<": ops.FLT, "<=": ops.FLE, ">": ops.FLT, ">=": ops.FLE}


def arithmetic(cx: Lowering, operator: str, type: CType, left: Value, right: Value) -> Value:
    if type.kind == FLOAT:
        return cx.emit(_FLOAT_OPS[operator], left.type, [left, right])
    op = (SIGNED_OPS if type.signed else UNSIGNED_OPS).get(operator)
    if op is None:
        return _divide_exactly(cx, left, right)
    if right.type is I64 and operator in ("<<", ">>"):
        right = cx.emit(ops.TRUNC, I32, [right])
    result = cx.emit(op, left.type, [left, right])
    return result if type.size >= 4 else cx.narrow(result, type.size, type.signed)


def _divide_exactly(cx: Lowering, dividend: Value, divisor: Value) -> Value:
    """With no remainder, an odd divisor can be undone by multiplying with its inverse modulo 2**64."""
    if divisor.op is not ops.CONST or divisor.imm <= 0:
        return cx.binary(ops.SDIV, dividend, divisor)
    twos = (divisor.imm & -divisor.imm).bit_length() - 1
    return cx.with_const(ops.MUL, cx.shift(ops.SAR, dividend, twos), pow(divisor.imm >> twos, -1, 1 << 64))


def negate(cx: Lowering, type: CType, value: Value) -> Value:
    if type.kind == FLOAT:
        return cx.unary(ops.FNEG, value)
    return arithmetic(cx, "-", type, cx.const(value.type, 0), value)


def compare(cx: Lowering, operator: str, type: CType, left: Value, right: Value) -> Value:
    if type.kind != FLOAT:
        return cx.emit((SIGNED_OPS if type.signed else UNSIGNED_OPS)[operator], I32, [left, right])
    return cx.emit(_FLOAT_OPS[operator], I32, [right, left] if operator[0] == ">" else [left, right])


def is_nonzero(cx: Lowering, value: Value) -> Value:
    return cx.compare(ops.FNE if value.type.is_float else ops.NE, value, cx.const(value.type, 0))


def convert(cx: Lowering, value: Value, source: CType, target: CType) -> Value:
    if target.kind == BOOL:
        return value if source.kind == BOOL else is_nonzero(cx, value)
    if target.kind == FLOAT:
        type = scalar_access(target).type
        if source.kind != FLOAT:
            return _integer_to_float(cx, value, source, type)
        return value if value.type is type else cx.emit(ops.FCONVERT, type, [value])
    if source.kind == FLOAT:
        value = _float_to_integer(cx, value, target)
    if target.size == 8:
        return value if value.type is I64 else cx.emit(ops.SEXT if source.signed else ops.ZEXT, I64, [value])
    if value.type is I64:
        value = cx.emit(ops.TRUNC, I32, [value])
    if target.size == 4 or (source.size == target.size and source.signed == target.signed):
        return value
    return cx.narrow(value, target.size, target.signed)


def _integer_to_float(cx: Lowering, value: Value, source: CType, type: Type) -> Value:
    if source.size == 4 and not source.signed:
        value = cx.emit(ops.ZEXT, I64, [value])
    if source.signed or significant_bits(value) < 64:
        return cx.emit(ops.INT_TO_FLOAT, type, [value])
    small, large, join = Block(), Block(), Join()
    cx.branch(cx.compare(ops.GE, value, cx.const(I64, 0)), small, large, 1)
    cx.resume(small)
    cx.arrive(join, cx.emit(ops.INT_TO_FLOAT, type, [value]))
    cx.resume(large)
    if type is ops.F80:
        wrapped = cx.emit(ops.INT_TO_FLOAT, type, [value])
        cx.arrive(join, cx.with_const(ops.FADD, wrapped, floats.from_int(type.size, 1 << 64)))
    else:
        # Halve it, keeping the lowest bit so that it still rounds the same way.
        odd = cx.binary(ops.OR, cx.shift(ops.SHR, value, 1), cx.with_const(ops.AND, value, 1))
        half = cx.emit(ops.INT_TO_FLOAT, type, [odd])
        cx.arrive(join, cx.binary(ops.FADD, half, half))
    return cx.meet(join, type)


def _float_to_integer(cx: Lowering, value: Value, target: CType) -> Value:
    if target.signed or target.size < 8:
        wide = target.size == 8 or (target.size == 4 and not target.signed)
        return cx.emit(ops.FLOAT_TO_INT, I64 if wide else I32, [value])
    limit = cx.const(value.type, floats.from_int(value.type.size, 1 << 63))
    small, large, join = Block(), Block(), Join()
    cx.branch(cx.compare(ops.FLE, limit, value), large, small, -1)
    cx.resume(small)
    cx.arrive(join, cx.emit(ops.FLOAT_TO_INT, I64, [value]))
    cx.resume(large)
    excess = cx.emit(ops.FLOAT_TO_INT, I64, [cx.binary(ops.FSUB, value, limit)])
    cx.arrive(join, cx.with_const(ops.XOR, excess, 1 << 63))
    return cx.meet(join, I64)
