"""Instructions for integer arithmetic, comparisons and branches."""

from ..ir import ops
from ..ir.graph import pred_index
from ..ir.model import Value
from ..ir.ops import ADD, AND, CONST, EQ, LOAD, MIRROR, NE, UNSIGNED
from .floating import compare_floats
from .machine import Address, Compute, Effect, Immediate, JumpTo, Modify, Move, Operand, Register, SetFlag, Text, fixed
from .registers import FLOATS_DIFFER, FLOATS_EQUAL, OPPOSITE, RAX, RCX, RDX, SUFFIXES
from .select import Selector, fits_32_bits, immediate, is_scaled, selects

NAMES = {ADD: "add", ops.SUB: "sub", AND: "and", ops.OR: "or", ops.XOR: "xor", ops.MUL: "imul"}
NAMES |= {ops.SHL: "shl", ops.SHR: "shr", ops.SAR: "sar", ops.ROL: "rol"}
NAMES |= {ops.NEG: "neg", ops.NOT: "not", ops.BSWAP: "bswap"}
_CONDITIONS = {EQ: "e", NE: "ne", ops.LT: "l", ops.LE: "le", ops.GT: "g", ops.GE: "ge"}
_CONDITIONS |= {ops.ULT: "b", ops.ULE: "be", ops.UGT: "a", ops.UGE: "ae"}
_ZERO_EXTENSIONS = {0xFF: ("movzbl", 1), 0xFFFF: ("movzwl", 2), 0xFFFFFFFF: ("movl", 4)}


@selects(ops.SUB, ops.OR, ops.XOR)
def _binary(s: Selector, value: Value) -> None:
    left, right = value.args
    name = NAMES[value.op] + SUFFIXES[value.type.size]
    s.modify(name, value, left, right)


@selects(ADD)
def _add(s: Selector, value: Value) -> None:
    left, right = value.args
    three_terms = right.op is CONST and left.op is ADD and s.can_absorb(left) and left.args[1].op is not LOAD
    if three_terms or left.op is ops.SLOT or any(is_scaled(arg) and arg.uses == 1 for arg in value.args):
        _lea(s, s.sum(left, right), value)
    else:
        _binary(s, value)


def _lea(s: Selector, address: Address, value: Value) -> None:
    s.emit(Compute("lea" + SUFFIXES[value.type.size], address, 8, value.home, value.type.size))


@selects(ops.MUL)
def _multiply(s: Selector, value: Value) -> None:
    left, right = value.args
    if right.op is CONST and right.imm in (3, 5, 9):
        register = s.register(left)
        _lea(s, Address(register, 0, register, right.imm - 1), value)
    else:
        _binary(s, value)


@selects(AND)
def _and(s: Selector, value: Value) -> None:
    left, right = value.args
    if right.op is CONST and right.imm in _ZERO_EXTENSIONS:
        name, size = _ZERO_EXTENSIONS[right.imm]
        s.emit(Compute(name, _low_bytes(s, left, size), size, value.home, 4))
    else:
        _binary(s, value)


def _low_bytes(s: Selector, value: Value, size: int) -> Operand:
    if value.op is LOAD and value.aux.size >= size and s.can_absorb(value):
        return s.address(value)
    return s.register(value)


@selects(ops.SHL, ops.SHR, ops.SAR, ops.ROL)
def _shift(s: Selector, value: Value) -> None:
    left, count = value.args
    size = value.type.size
    right: Operand
    if count.op is CONST:
        right = Immediate(count.imm % (8 * size))
        source = s.overwritten(left)
    else:
        right = fixed(RCX)
        amount, source = s.register(count), s.overwritten(left)
        s.emit(Move([right], [amount]))
    shift = Modify(NAMES[value.op] + SUFFIXES[size], source, right, value.home, size)
    shift.right_size = 1
    s.emit(shift)


@selects(ops.NEG, ops.NOT, ops.BSWAP)
def _unary(s: Selector, value: Value) -> None:
    size = value.type.size
    s.emit(Modify(NAMES[value.op] + SUFFIXES[size], s.overwritten(value.args[0]), None, value.home, size))


@selects(ops.CLZ, ops.CTZ, ops.POPCOUNT)
def _count_bits(s: Selector, value: Value) -> None:
    size, dest = value.type.size, value.home
    name = {ops.CLZ: "bsr", ops.CTZ: "bsf", ops.POPCOUNT: "popcnt"}[value.op]
    s.emit(Compute(name + SUFFIXES[size], s.register_or_memory(value.args[0]), size, dest, size))
    if value.op is ops.CLZ:
        s.emit(Modify("xor" + SUFFIXES[size], dest, Immediate(8 * size - 1), dest, size))


@selects(ops.SDIV, ops.UDIV, ops.SREM, ops.UREM)
def _divide(s: Selector, value: Value) -> None:
    size, low, high = value.type.size, fixed(RAX), fixed(RDX)
    divisor = s.register(value.args[1])  # on AMD's Zen 3, dividing by memory is slower than loading first
    s.emit(Move([low], [s.source(value.args[0])]))
    signed = value.op is ops.SDIV or value.op is ops.SREM
    s.emit(Text("\tcltd" if size == 4 else "\tcqto", [low], [high]) if signed else Move([high], [Immediate(0)]))
    name = ("idiv" if signed else "div") + SUFFIXES[size]
    s.emit(Effect(name, None, divisor, size, reads=(low, high), writes=(low, high)))
    s.emit(Move([value.home], [low if value.op is ops.SDIV or value.op is ops.UDIV else high]))


@selects(ops.UMULH, ops.SMULH)
def _multiply_high(s: Selector, value: Value) -> None:
    low, high = fixed(RAX), fixed(RDX)
    factor = s.register_or_memory(value.args[0])
    s.emit(Move([low], [s.source(value.args[1])]))
    s.emit(Effect("mulq" if value.op is ops.UMULH else "imulq", None, factor, 8, reads=(low,), writes=(low, high)))
    s.emit(Move([value.home], [high]))


@selects(ops.SEXT8, ops.SEXT16, ops.SEXT, ops.ZEXT)
def _extend(s: Selector, value: Value) -> None:
    operand = value.args[0]
    if value.op is ops.ZEXT:
        s.emit(Compute("movl", s.register(operand), 4, value.home, 4))
        return
    size = {ops.SEXT8: 1, ops.SEXT16: 2, ops.SEXT: 4}[value.op]
    if operand.op is LOAD and operand.aux.signed and s.can_absorb(operand):
        size = min(size, operand.aux.size)
    name = f"movs{SUFFIXES[size]}{SUFFIXES[value.type.size]}"
    s.emit(Compute(name, _low_bytes(s, operand, size), size, value.home, value.type.size))


# Conditions.


def set_flags(s: Selector, condition: Value) -> str:
    """Emit a comparison, and give the condition code that then means "not zero". A comparison is always redone here."""
    if condition.op in MIRROR:
        return _compare(s, condition.op, condition.args[0], condition.args[1], sole_user=condition.uses == 1)
    if condition.op in ops.COMPARISONS:
        return compare_floats(s, condition)
    return _compare(s, NE, condition, s.function.const(condition.type, 0), sole_user=True)


def _compare(s: Selector, op: ops.Op, left: Value, right: Value, sole_user: bool) -> str:
    size = left.type.size
    if right.op is CONST and fits_32_bits(right.imm):
        number = right.imm
        if number == 0 and (op is EQ or op is NE) and left.op is AND and left.uses == 1 and sole_user:
            _test_bits(s, *left.args)
        elif left.op is LOAD and s.can_absorb(left) and _is_in_range(number, left):
            op = op if left.aux.signed or left.aux.size >= 4 else UNSIGNED.get(op, op)
            s.emit(
                Effect(
                    "cmp" + SUFFIXES[left.aux.size], immediate(number, left.aux.size), s.address(left), left.aux.size
                )
            )
        elif number == 0:
            register = s.register(left)
            s.emit(Effect("test" + SUFFIXES[size], register, register, size))
        else:
            s.emit(Effect("cmp" + SUFFIXES[size], Immediate(number), s.register(left), size))
        return _CONDITIONS[op]
    if left.op.constant or (left.op is LOAD and s.can_absorb(left) and right.op is not LOAD and not right.op.constant):
        op, left, right = MIRROR[op], right, left
    s.emit(Effect("cmp" + SUFFIXES[size], s.operand(right), s.register(left), size))
    return _CONDITIONS[op]


def _is_in_range(number: int, load: Value) -> bool:
    """Whether a narrow load could give this number."""
    span: int = 1 << 8 * load.aux.size
    return load.aux.size >= 4 or 0 <= number + (span // 2 if load.aux.signed else 0) < span


def _test_bits(s: Selector, left: Value, mask: Value) -> None:
    size = left.type.size
    if mask.op is CONST and left.op is LOAD and s.can_absorb(left) and 0 <= mask.imm < 1 << min(31, 8 * left.aux.size):
        size = min(4, left.aux.size)
        skipped = next((at for at in range(size) if mask.imm & ~(0xFF << 8 * at) == 0), None)
        if skipped is not None:
            s.emit(Effect("testb", Immediate(mask.imm >> 8 * skipped), s.address(left).moved(skipped), 1))
        else:
            s.emit(Effect("test" + SUFFIXES[size], immediate(mask.imm, size), s.address(left), size))
    else:
        s.emit(Effect("test" + SUFFIXES[size], s.register_or_immediate(mask), s.register(left), size))


@selects(*ops.COMPARISONS)
def _flag(s: Selector, value: Value) -> None:
    condition = set_flags(s, value)
    if condition not in (FLOATS_EQUAL, FLOATS_DIFFER):
        s.emit(SetFlag(condition, value.home))
        return
    equality, parity = condition.split(", ")
    other = Register(4, False)
    s.emit(SetFlag(equality, value.home))
    s.emit(SetFlag(parity, other))
    s.emit(Modify("andl" if condition == FLOATS_EQUAL else "orl", value.home, other, value.home, 4))


@selects(ops.SELECT)
def _select(s: Selector, value: Value) -> None:
    condition, then, otherwise = value.args
    # Making a constant may change the flags, so both come first.
    chosen, fallback = s.register(then), s.register(otherwise)
    if condition.op is ops.FEQ or condition.op is ops.FNE:
        s.emit(Effect("cmpl", Immediate(0), s.register(condition), 4))
        code = "ne"
    else:
        code = set_flags(s, condition)
    s.emit(Modify(f"cmov{code}", fallback, chosen, value.home, value.type.size, f"cmov{OPPOSITE[code]}"))


# Leaving a block.


@selects(ops.JUMP)
def _jump(s: Selector, value: Value) -> None:
    target = s.block.succs[0]
    if target.phis and s.machine.succs:
        index = pred_index(target, s.block)
        sources = [s.source(phi.args[index]) for phi in target.phis]
        s.emit(Move([s.register(phi) for phi in target.phis], sources))


@selects(ops.BRANCH)
def _branch(s: Selector, value: Value) -> None:
    s.machine.condition = set_flags(s, value.args[0])


@selects(ops.SWITCH)
def _jump_through_table(s: Selector, value: Value) -> None:
    label, index = s.frame.new_label(), s.register(value.args[0])
    s.frame.tables.append((label, [s.machine.succs[number] for number in value.aux]))
    target = Register(8, False)
    if s.absolute:
        s.emit(Compute("movq", Address(None, 0, index, 8, label), 8, target, 8))
    else:
        table = Register(8, False)
        s.emit(Compute("leaq", Address(None, 0, symbol=label), 8, table, 8))
        s.emit(Compute("movslq", Address(table, 0, index, 4), 4, target, 8))
        s.emit(Modify("addq", target, table, target, 8))
    _jump_to(s, target)


@selects(ops.DISPATCH)
def _dispatch(s: Selector, value: Value) -> None:
    _jump_to(s, s.register(value.args[0]))


def _jump_to(s: Selector, target: Register) -> None:
    s.emit(JumpTo(target))
    s.machine.leaves_itself = True


@selects(ops.TRAP)
def _trap(s: Selector, value: Value) -> None:
    s.emit(Text("\tud2"))
