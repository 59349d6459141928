"""The numbers that come in two halves: `__int128` and the complex types.

Like a struct, each is represented by its address. An operation loads the halves and stores its result in a new slot,
and the optimizer later removes the slots.
"""

from ..ctype import BOOL, COMPLEX, FLOAT, INT, LONG, UNSIGNED_LONG, CType
from ..ir import ops
from ..ir.model import BYTES, Access, Value
from ..ir.ops import ADD, AND, I32, I64, MUL, OR, SAR, SHL, SHR, SUB, ULT, ZEXT
from . import scalars
from .context import Lowering
from .shapes import access_of, scalar_access

type Halves = tuple[Value, Value]

_MODES = {4: "s", 8: "d", 16: "x"}  # libgcc's letter for each floating format


def _half(cx: Lowering, type: CType) -> Access:
    if type.kind == COMPLEX and not access_of(type.base):
        raise cx.unsupported(cx.pos, "complex numbers made of __int128")
    return scalar_access(type.base).untyped if type.kind == COMPLEX else BYTES[8]


def split(cx: Lowering, address: Value, type: CType) -> Halves:
    access = _half(cx, type)
    return cx.load(access, address), cx.load(access, address, access.size)


def join(cx: Lowering, type: CType, first: Value, second: Value) -> Value:
    access, address = _half(cx, type), cx.temporary(type)
    cx.store(access, address, 0, first)
    cx.store(access, address, access.size, second)
    return address


def constant(cx: Lowering, type: CType, number: int) -> Value:
    return join(cx, type, cx.const(I64, number), cx.const(I64, number >> 64))


def is_nonzero(cx: Lowering, address: Value, type: CType) -> Value:
    return cx.binary(OR, *(scalars.is_nonzero(cx, half) for half in split(cx, address, type)))


def convert(cx: Lowering, value: Value, source: CType, target: CType) -> Value:
    """Between any two arithmetic types."""
    if access_of(source) and access_of(target):
        return scalars.convert(cx, value, source, target)
    if target.kind == BOOL:
        return is_nonzero(cx, value, source)
    if source.kind == COMPLEX:
        real, imaginary = split(cx, value, source)
        if target.kind != COMPLEX:
            return convert(cx, real, source.base, target)
        return join(cx, target, *(convert(cx, part, source.base, target.base) for part in (real, imaginary)))
    if target.kind == COMPLEX:
        real = convert(cx, value, source, target.base)
        return join(cx, target, real, cx.const(real.type, 0))
    if target.kind == FLOAT:
        name = f"__float{'' if source.signed else 'un'}ti{_MODES[target.size]}f"
        return cx.call_library(name, target, [(source, value)])
    if source.kind == FLOAT:
        name = f"__fix{'' if target.signed else 'uns'}{_MODES[source.size]}fti"
        return cx.call_library(name, target, [(source, value)])
    if source.size == 16:
        return value if target.size == 16 else scalars.convert(cx, cx.load(BYTES[8], value), LONG, target)
    low = scalars.convert(cx, value, source, LONG)
    return join(cx, target, low, cx.shift(SAR, low, 63) if source.signed else cx.const(I64, 0))


def negate(cx: Lowering, address: Value, type: CType) -> Value:
    if type.kind == COMPLEX:
        return join(cx, type, *(scalars.negate(cx, type.base, part) for part in split(cx, address, type)))
    return arithmetic(cx, "-", type, (type, constant(cx, type, 0)), (type, address))


def complement(cx: Lowering, address: Value, type: CType) -> Value:
    first, second = split(cx, address, type)
    if type.kind == COMPLEX:
        return join(cx, type, first, scalars.negate(cx, type.base, second))
    return join(cx, type, cx.unary(ops.NOT, first), cx.unary(ops.NOT, second))


def compare(cx: Lowering, operator: str, type: CType, left: Value, right: Value) -> Value:
    (left_low, left_high), (right_low, right_high) = split(cx, left, type), split(cx, right, type)
    part = type.base if type.kind == COMPLEX else UNSIGNED_LONG
    low = scalars.compare(cx, operator, part, left_low, right_low)
    if operator in ("==", "!="):
        high = scalars.compare(cx, operator, part, left_high, right_high)
        return cx.binary(AND if operator == "==" else OR, low, high)
    high = scalars.compare(cx, operator, LONG if type.signed else part, left_high, right_high)
    return cx.emit(ops.SELECT, I32, [cx.compare(ops.EQ, left_high, right_high), low, high])


def arithmetic(
    cx: Lowering, operator: str, type: CType, left: tuple[CType, Value], right: tuple[CType, Value]
) -> Value:
    if type.kind == COMPLEX:
        return _complex_arithmetic(cx, operator, type, left, right)
    if operator in ("/", "%"):
        name = f"__{'' if type.signed else 'u'}{'div' if operator == '/' else 'mod'}ti3"
        return cx.call_library(name, type, [left, right])
    if operator in ("<<", ">>"):
        count = convert(cx, right[1], right[0], INT)
        op = SHL if operator == "<<" else SAR if type.signed else SHR
        if count.op is ops.CONST:
            return join(cx, type, *_shift(cx, op, split(cx, left[1], type), count.imm % 128))
        name = {SHL: "__ashlti3", SAR: "__ashrti3", SHR: "__lshrti3"}[op]
        return cx.call_library(name, type, [left, (INT, count)])
    (left_low, left_high), (right_low, right_high) = split(cx, left[1], type), split(cx, right[1], type)
    op = scalars.UNSIGNED_OPS[operator]
    low = cx.binary(op, left_low, right_low)
    if op is MUL:
        crossed = cx.binary(ADD, cx.binary(MUL, left_low, right_high), cx.binary(MUL, left_high, right_low))
        return join(cx, type, low, cx.binary(ADD, cx.binary(ops.UMULH, left_low, right_low), crossed))
    high = cx.binary(op, left_high, right_high)
    if op is ADD or op is SUB:
        carry = cx.compare(ULT, low, left_low) if op is ADD else cx.compare(ULT, left_low, right_low)
        high = cx.binary(op, high, cx.emit(ZEXT, I64, [carry]))
    return join(cx, type, low, high)


def _shift(cx: Lowering, op: ops.Op, halves: Halves, count: int) -> Halves:
    low, high = halves
    if count == 0:
        return halves
    if op is SHL:
        if count >= 64:
            return cx.const(I64, 0), cx.shift(SHL, low, count - 64)
        return cx.shift(SHL, low, count), cx.binary(OR, cx.shift(SHL, high, count), cx.shift(SHR, low, 64 - count))
    if count >= 64:
        return cx.shift(op, high, count - 64), cx.shift(SAR, high, 63) if op is SAR else cx.const(I64, 0)
    return cx.binary(OR, cx.shift(SHR, low, count), cx.shift(SHL, high, 64 - count)), cx.shift(op, high, count)


def _complex_arithmetic(
    cx: Lowering, operator: str, type: CType, left: tuple[CType, Value], right: tuple[CType, Value]
) -> Value:
    """(a + bi) op (c + di). A real operand has no imaginary part at all, which matters to infinities and zeros."""
    part = type.base

    def compute(operator: str, first: Value, second: Value) -> Value:
        return scalars.arithmetic(cx, operator, part, first, second)

    a, b = split(cx, left[1], type) if left[0].kind == COMPLEX else (left[1], None)
    c, d = split(cx, right[1], type) if right[0].kind == COMPLEX else (right[1], None)
    if d is None:
        assert b is not None
        return join(cx, type, compute(operator, a, c), b if operator in "+-" else compute(operator, b, c))
    if b is None and operator != "/":
        imaginary = d if operator == "+" else scalars.negate(cx, part, d) if operator == "-" else compute("*", a, d)
        return join(cx, type, compute(operator, a, c), imaginary)
    b = b or cx.const(a.type, 0)
    if operator in "+-":
        return join(cx, type, compute(operator, a, c), compute(operator, b, d))
    if part.kind == FLOAT:
        name = f"__{'mul' if operator == '*' else 'div'}{_MODES[part.size]}c3"
        return cx.call_library(name, type, [(part, value) for value in (a, b, c, d)])
    ac, bd, ad, bc = compute("*", a, c), compute("*", b, d), compute("*", a, d), compute("*", b, c)
    if operator == "*":
        return join(cx, type, compute("-", ac, bd), compute("+", ad, bc))
    norm = compute("+", compute("*", c, c), compute("*", d, d))
    return join(cx, type, compute("/", compute("+", ac, bd), norm), compute("/", compute("-", bc, ad), norm))
