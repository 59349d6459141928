"""Signed overflow, bad shifts and division by zero."""

from .. import tree
from ..ctype import INTEGER, CType
from ..ir import ops
from ..ir.model import Value
from ..ir.ops import CONST, I32, I64
from ..lower import scalars
from ..lower.context import VALUES
from .sites import spell
lazy from .context import CheckedLowering

_OPS = {"+": ops.ADD, "-": ops.SUB, "*": ops.MUL}


def _is_checked(type: CType) -> bool:
    return type.kind == INTEGER and type.size in (4, 8) and not type.precision


def check_operands(cx: CheckedLowering, node: tree.Binary, left: Value, right: Value) -> None:
    type, operator = node.type, node.operator
    if not _is_checked(type):
        return
    may_overflow = type.signed and not cx.wraps

    def fail_if(condition: Value, name: str) -> None:
        operands = cx.widened(left, type.signed), cx.widened(right, node.right.type.signed)
        cx.fail_if(condition, site, name, *operands, ord(operator[0]), 8 * type.size, int(type.signed))

    def site() -> Value:
        return cx.site(node.pos, spell(node.right), str(type.unqualified))

    if operator in _OPS and may_overflow:
        fail_if(_overflows(cx, operator, left, right), "overflowed")
    elif operator in ("/", "%"):
        fail_if(_equals(cx, right, 0), "divided_by_zero")
        if type.signed:
            fail_if(cx.binary(ops.AND, _equals(cx, right, -1), _equals(cx, left, type.minimum)), "overflowed")
    elif operator in ("<<", ">>"):
        fail_if(cx.compare(ops.UGE, right, cx.const(right.type, left.type.bits)), "shifted_too_far")
        if operator == "<<" and may_overflow:
            fail_if(_loses_bits(cx, left, right), "overflowed")


def _equals(cx: CheckedLowering, value: Value, number: int) -> Value:
    return cx.compare(ops.EQ, value, cx.const(value.type, number))


def _overflows(cx: CheckedLowering, operator: str, left: Value, right: Value) -> Value:
    type, op = left.type, _OPS[operator]
    if right.op is CONST and op is not ops.MUL:
        step = right.imm if op is ops.ADD else -right.imm
        if step > 0:
            return cx.compare(ops.GT, left, cx.const(type, type.sign - 1 - step))
        return cx.compare(ops.LT, left, cx.const(type, -type.sign - step))
    result = cx.binary(op, left, right)
    if type is I32:
        return cx.compare(ops.NE, cx.binary(op, cx.widened(left), cx.widened(right)), cx.widened(result))
    if op is ops.MUL:
        return cx.compare(ops.NE, cx.binary(ops.SMULH, left, right), cx.shift(ops.SAR, result, 63))
    # Adding a negative number must give less, and any other must not.
    moved_down = cx.compare(ops.LT if op is ops.ADD else ops.GT, result, left)
    return cx.compare(ops.NE, moved_down, cx.compare(ops.LT, right, cx.const(I64, 0)))


def _loses_bits(cx: CheckedLowering, value: Value, count: Value) -> Value:
    """`1 << 31` and `-1 << 4` are undefined too, but every compiler gives what their authors mean."""
    count = count if count.type is I32 else cx.emit(ops.TRUNC, I32, [count])
    restored = cx.binary(ops.SHR, cx.binary(ops.SHL, value, count), count)
    is_positive = cx.compare(ops.GT, value, cx.const(value.type, 0))
    return cx.binary(ops.AND, is_positive, cx.compare(ops.NE, restored, value))


def negate(cx: CheckedLowering, node: tree.Negate) -> Value:
    type = node.type
    if not _is_checked(type) or not type.signed or cx.wraps:
        return VALUES[tree.Negate](cx, node)
    value = cx.value(node.operand)
    arguments = 0, type.minimum, ord("-"), 8 * type.size, 1
    cx.fail_if(_equals(cx, value, type.minimum), lambda: cx.site(node.pos, "", str(type)), "overflowed", *arguments)
    return scalars.negate(cx, type, value)
