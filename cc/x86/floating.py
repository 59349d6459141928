"""Instructions for floating point: SSE for `float` and `double`, the x87 for `long double`.

A long double lives in memory. An expression is worked out on the x87's stack, which is empty again after each one.
"""

from ..ir import ops
from ..ir.model import Value
from ..ir.ops import F80, FCONVERT, INT_TO_FLOAT, LOAD
from .machine import Address, Compute, ComputeFloat, Effect, Modify, StoreX87, Text
from .registers import FLOAT_SUFFIXES, FLOATS_DIFFER, FLOATS_EQUAL, SUFFIXES
from .select import Selector, selects

_NAMES = {ops.FADD: "add", ops.FSUB: "sub", ops.FMUL: "mul", ops.FDIV: "div", ops.FMIN: "min", ops.FMAX: "max"}
# In AT&T syntax, "fsubrp" is the one that subtracts the top of the stack from the entry below it.
_X87_BINARY = {ops.FADD: "faddp", ops.FSUB: "fsubrp", ops.FMUL: "fmulp", ops.FDIV: "fdivrp"}
_X87_UNARY = {ops.FNEG: "fchs", ops.FABS: "fabs", ops.SQRT: "fsqrt"}
_X87_FLOAT_SUFFIXES = {4: "s", 8: "l", 16: "t"}
_X87_INTEGER_SUFFIXES = {4: "l", 8: "ll"}
_X87_DEEPEST = 5  # of its 8 registers; a comparison takes one more
_CONDITIONS = {ops.FEQ: FLOATS_EQUAL, ops.FNE: FLOATS_DIFFER, ops.FLT: "a", ops.FLE: "ae"}


def move_name(value_type: ops.Type) -> str:
    return "mov" + (FLOAT_SUFFIXES if value_type.is_float else SUFFIXES)[value_type.size]


@selects(*_NAMES, *_X87_UNARY)
def _arithmetic(s: Selector, value: Value) -> None:
    op, size, dest = value.op, value.type.size, value.home
    if value.type is F80:
        _compute_on_x87(s, value, 0)
        pop_x87(s, value)
    elif op in _NAMES:
        s.modify(_NAMES[op] + FLOAT_SUFFIXES[size], value, *value.args)
    elif op is ops.SQRT:
        s.emit(ComputeFloat("sqrt" + FLOAT_SUFFIXES[size], s.register_or_memory(value.args[0]), size, dest, size))
    else:
        name, mask = ("xorps", value.type.sign) if op is ops.FNEG else ("andps", value.type.sign - 1)
        s.emit(Modify(name, s.overwritten(value.args[0]), s.constant(16, mask), dest, size))


@selects(INT_TO_FLOAT, FCONVERT, ops.FLOAT_TO_INT)
def _convert(s: Selector, value: Value) -> None:
    operand = value.args[0]
    source, size = operand.type.size, value.type.size
    if value.type is F80:
        _compute_on_x87(s, value, 0)
        pop_x87(s, value)
    elif operand.type is F80:
        push_x87(s, operand)
        pop_x87(s, value)
    elif value.op is ops.FLOAT_TO_INT:
        s.emit(Compute(f"cvtt{FLOAT_SUFFIXES[source]}2si", s.register_or_memory(operand), source, value.home, size))
    else:
        to = FLOAT_SUFFIXES[size]
        name = f"cvtsi2{to}{SUFFIXES[source]}" if value.op is INT_TO_FLOAT else f"cvt{FLOAT_SUFFIXES[source]}2{to}"
        s.emit(ComputeFloat(name, s.register_or_memory(operand), source, value.home, size))


@selects(ops.BITCAST)
def _reinterpret(s: Selector, value: Value) -> None:
    size = value.type.size
    s.emit(Compute("movd" if size == 4 else "movq", s.register(value.args[0]), size, value.home, size))


def compare_floats(s: Selector, comparison: Value) -> str:
    """`a < b` is asked as `b > a`, whose condition code is false for a NaN."""
    left, right = comparison.args
    quiet = "u" if comparison.op.commutative else ""
    if left.type is F80:
        push_x87(s, left)
        push_x87(s, right, 1)
        s.emit(Text(f"\tf{quiet}comip\t%st(1), %st\n\tfstp\t%st(0)"))
    else:
        if quiet:
            left, right = right, left
        name = f"{quiet}comi{FLOAT_SUFFIXES[left.type.size]}"
        s.emit(Effect(name, s.register_or_memory(left), s.register(right), left.type.size, in_register=True))
    return _CONDITIONS[comparison.op]


def push_x87(s: Selector, value: Value, depth: int = 0) -> None:
    """Put any number on the x87's stack. `depth` bounds both that stack and this recursion."""
    type = value.type
    if type is F80 and value.op.pure and depth < _X87_DEEPEST and s.can_absorb(value):
        _compute_on_x87(s, value, depth + 1)
        return
    name = f"fld{_X87_FLOAT_SUFFIXES[type.size]}" if type.is_float else f"fild{_X87_INTEGER_SUFFIXES[type.size]}"
    if type is F80 or (value.op is LOAD and value.aux.size == type.size and s.can_absorb(value)):
        s.emit(Effect(name, None, s.register_or_memory(value), type.size))
    else:
        passage = Address(s.frame.passage(), 0)
        s.emit(Effect(move_name(type), s.register(value), passage, type.size))
        s.emit(Effect(name, None, passage, type.size))


def _compute_on_x87(s: Selector, value: Value, depth: int) -> None:
    push_x87(s, value.args[0], depth)
    if value.op in _X87_BINARY:
        push_x87(s, value.args[1], depth + 1)
        s.emit(Text(f"\t{_X87_BINARY[value.op]}\t%st, %st(1)"))
    elif value.op in _X87_UNARY:
        s.emit(Text(f"\t{_X87_UNARY[value.op]}"))


def pop_x87(s: Selector, value: Value) -> None:
    """Take the top of the x87's stack as `value`, converting it to that type."""
    type = value.type
    if value.home is None:
        s.emit(Text("\tfstp\t%st(0)"))
    elif type is F80:
        s.emit(StoreX87(value.home))
    else:
        name = f"fstp{_X87_FLOAT_SUFFIXES[type.size]}" if type.is_float else f"fisttp{_X87_INTEGER_SUFFIXES[type.size]}"
        passage = Address(s.frame.passage(), 0)
        s.emit(Effect(name, None, passage, type.size))
        s.emit(Compute(move_name(type), passage, type.size, value.home, type.size))
