"""The EIR for each operation that neither calls nor ends a block."""

from collections.abc import Callable

from ..ir import ops
from ..ir.fold import significant_bits
from ..ir.model import Function, Slot, Value
from ..ir.ops import CONST, GLOBAL, SLOT, Op
from . import arithmetic, operations
from .analysis import demanded_limbs
from .arithmetic import Number, Widths
from .emitter import Cell, Emitter, Limb
from .memory import CONTINUED, HEAP_END, SHADOW, STACK_TOP, STATUS, tag
from .operations import LIMB_BITS, LIMB_BYTES, WIDTHS, limbs_for
from .program import WORDS

_RELATIONS = {op: op.name.removeprefix("u") for op in ops.MIRROR}
_STACK_RESERVE = 1 << 16  # the heap stops this far short of the stack


class Selector:
    """What is known of a function's values while its code is written."""

    def __init__(self, function: Function, emitter: Emitter) -> None:
        self.e = emitter
        self.demand = demanded_limbs(function)
        self.limbs: dict[Value, list[Limb]] = {}
        self.slots: dict[Slot, Limb] = {}
        self.shaped: tuple[Limb, int] | None = None  # the address and size last accessed, until a call or a label

    def __getitem__(self, value: Value) -> list[Limb]:
        """All the limbs of a value. Those that nothing needs are given as 0."""
        widths = WIDTHS[value.type.size]
        if value.op is CONST:
            return arithmetic.constant(value.imm, widths)
        if value.op is GLOBAL:
            return arithmetic.constant(self.e.layout.address(value.aux) + value.imm, widths)
        limbs = [plus(self.slots[value.aux], value.imm)] if value.op is SLOT else self.limbs.get(value, [])
        return limbs + [0] * (len(widths) - len(limbs))

    def widths(self, value: Value) -> Widths:
        """Of the limbs that are needed, and may be other than zero."""
        count = self.demand.get(value, 0)
        if not value.type.is_float:
            count = min(count, limbs_for(significant_bits(value)))
        return WIDTHS[value.type.size][:count]

    def select(self, value: Value) -> None:
        widths = self.widths(value)
        if widths or value.op.effect:
            self.limbs[value] = list(_RULES[value.op](self, value, widths))[: len(widths)]

    def compare(self, comparison: Value, yes: str, no: str) -> None:
        left, right = comparison.args
        sign = 1 << (WIDTHS[left.type.size][-1] - 1) if comparison.op in ops.UNSIGNED else 0
        arithmetic.branch(self.e, _RELATIONS[comparison.op], self[left], self[right], sign, yes, no)

    def test(self, value: Value, yes: str, no: str) -> None:
        limbs = self[value]
        arithmetic.branch(self.e, "ne", limbs, [0] * len(limbs), 0, yes, no)

    def allocate(self, size: Limb) -> Cell:
        """Take room from the C stack."""
        e = self.e
        operand = e.operand(size, "B")
        e.get("C", Cell(HEAP_END))
        e.get("A", Cell(STACK_TOP))
        e.op("sub", "A", "C")
        e.op("jlt", e.routine("stack_overflow"), "A", operand)
        e.op("add", "A", "C")
        e.op("sub", "A", operand)
        e.put("A", Cell(STACK_TOP))
        return e.put("A")

    def shape(self, address: Limb, size: int) -> None:
        """Put an address in B, and see that memory there is one integer of this size; a byte is left in A."""
        e = self.e
        e.get("B", address)
        if size == 1 or self.shaped != (address, size):
            e.op("load", "A", "B")
            if size == 1:
                e.call(e.routine("unpack"), "ge", "A", CONTINUED)
            else:
                e.call(e.routine(f"pack_{size}"), "ne", "A", tag(size))
        self.shaped = address, size

    def load(self, address: Limb, size: int, count: int) -> list[Limb]:
        e = self.e
        self.shape(address, size)
        if size == 1:
            return [e.put("A")]
        limbs: list[Limb] = []
        for index in range(count):
            e.add("B", -LIMB_BYTES if index else SHADOW + LIMB_BYTES * (count - 1))
            e.op("load", "A", "B")
            limbs.insert(0, e.put("A"))
        return limbs

    def store(self, address: Limb, size: int, limbs: Number) -> None:
        e = self.e
        self.shape(address, size)
        for index, limb in enumerate(limbs):
            e.add("B", LIMB_BYTES if index else SHADOW * (size > 1))
            if not index or limb != limbs[index - 1]:
                e.get("A", limb)
            e.op("store", "A", "B")


def plus(limb: Limb, offset: int) -> Limb:
    return (limb + offset) % WORDS if isinstance(limb, int) else Cell(limb.address, limb.offset + offset)


type _Rule = Callable[[Selector, Value, Widths], Number]
_RULES: dict[Op, _Rule] = {}


def _selects(*selected: Op) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.update(dict.fromkeys(selected, rule))
        return rule

    return register


# Arithmetic.


@_selects(ops.ADD, ops.SUB)
def _add(s: Selector, value: Value, widths: Widths) -> Number:
    left, right = value.args
    adding, limbs = value.op is ops.ADD, s[right]
    if right.op is CONST and right.imm < 0:
        adding, limbs = not adding, arithmetic.constant(-right.imm, widths)
    return (arithmetic.add if adding else arithmetic.subtract)(s.e, s[left], limbs, widths)


@_selects(ops.NEG)
def _negate(s: Selector, value: Value, widths: Widths) -> Number:
    return arithmetic.subtract(s.e, [0] * len(widths), s[value.args[0]], widths)


@_selects(operations.OFFSET)
def _offset(s: Selector, value: Value, widths: Widths) -> Number:
    return [plus(s[value.args[0]][0], value.imm)]


@_selects(ops.MUL)
def _multiply_low(s: Selector, value: Value, widths: Widths) -> Number:
    return [arithmetic.multiply_low(s.e, s[value.args[0]][0], s[value.args[1]][0])]


@_selects(operations.WORD_PRODUCT, operations.WORD_QUOTIENT, operations.WORD_REMAINDER)
def _on_words(s: Selector, value: Value, widths: Widths) -> Number:
    e, left, right = s.e, s[value.args[0]][0], s[value.args[1]][0]
    if value.op is operations.WORD_PRODUCT and len(widths) == 1:
        return [arithmetic.multiply_low(e, left, right)]
    e.get("B", left)
    e.get("A", right)
    if value.op is not operations.WORD_PRODUCT:
        e.call(e.routine("divide"))
        return [e.put("C" if value.op is operations.WORD_QUOTIENT else "B")]
    e.call(e.routine("multiply"))
    return arithmetic.shift(e, [e.put("A"), e.put("C")], [LIMB_BITS] * 2, 0, widths)


@_selects(ops.NOT)
def _not(s: Selector, value: Value, widths: Widths) -> Number:
    return [arithmetic.complement(s.e, *pair) for pair in zip(s[value.args[0]], widths, strict=False)]


@_selects(ops.AND, ops.OR, ops.XOR)
def _bitwise(s: Selector, value: Value, widths: Widths) -> Number:
    triples = zip(s[value.args[0]], s[value.args[1]], widths, strict=False)
    if value.op is ops.AND:
        return [arithmetic.bitwise_and(s.e, *triple) for triple in triples]
    return [arithmetic.bitwise_or(s.e, *triple, exclusive=value.op is ops.XOR) for triple in triples]


@_selects(ops.SHL, ops.SHR, ops.SAR)
def _shift(s: Selector, value: Value, widths: Widths) -> Number:
    number, its_widths = s[value.args[0]], WIDTHS[value.type.size]
    count = value.args[1].imm % value.type.bits
    if value.op is ops.SAR:
        top, fill = arithmetic.sign_extend(s.e, number[-1], its_widths[-1], [LIMB_BITS] * 2)
        number = [*number[:-1], top, fill, fill, fill]
        its_widths = (LIMB_BITS,) * len(number)
    return arithmetic.shift(s.e, number, its_widths, -count if value.op is ops.SHL else count, widths)


@_selects(ops.ZEXT, ops.BITCAST)
def _same_limbs(s: Selector, value: Value, widths: Widths) -> Number:
    return s[value.args[0]]


@_selects(ops.TRUNC)
def _truncate(s: Selector, value: Value, widths: Widths) -> Number:
    return arithmetic.shift(s.e, s[value.args[0]], WIDTHS[8], 0, widths)


@_selects(ops.SEXT)
def _extend(s: Selector, value: Value, widths: Widths) -> Number:
    low, high = s[value.args[0]]
    return [low, *arithmetic.sign_extend(s.e, high, 8, widths[1:])] if widths[1:] else [low]


@_selects(ops.SEXT8, ops.SEXT16)
def _extend_narrow(s: Selector, value: Value, widths: Widths) -> Number:
    bits = 8 if value.op is ops.SEXT8 else 16
    return arithmetic.sign_extend(s.e, _low_bits(s, value.args[0], bits), bits, widths)


def _low_bits(s: Selector, value: Value, bits: int) -> Limb:
    return arithmetic.field(s.e, s[value][:1], [min(significant_bits(value), LIMB_BITS)], 0, bits)


@_selects(*_RELATIONS, ops.SELECT)
def _choose(s: Selector, value: Value, widths: Widths) -> Number:
    e = s.e
    yes, no, end = e.new_label(), e.new_label(), e.new_label()
    cells = [e.new_cell() for _ in widths]
    choices: list[Number] = [[1], [0]]
    if value.op is ops.SELECT:
        s.test(value.args[0], yes, no)
        choices = [s[value.args[1]], s[value.args[2]]]
    else:
        s.compare(value, yes, no)
    for label, limbs in zip((yes, no), choices, strict=True):
        e.label(label)
        for cell, limb in zip(cells, limbs, strict=False):
            e.move(cell, limb)
        e.op("jmp", end)
    e.label(end)
    return cells


# Memory. A long double is moved as two halves.


@_selects(ops.LOAD, operations.KEPT_LOAD)
def _load(s: Selector, value: Value, widths: Widths) -> Number:
    address, size = plus(s[value.args[0]][0], value.imm), value.aux.size
    if not widths:
        return []
    if size == 16:
        return s.load(address, 8, 3) + s.load(plus(address, 8), 8, 3)
    limbs = s.load(address, size, min(len(widths), len(WIDTHS[size])))
    return arithmetic.sign_extend(s.e, limbs[0], 8 * size, widths) if value.aux.signed else limbs


@_selects(ops.STORE)
def _store(s: Selector, value: Value, widths: Widths) -> Number:
    address, size, limbs = plus(s[value.args[0]][0], value.imm), value.aux.size, s[value.args[1]]
    if size == 16:
        s.store(plus(address, 8), 8, limbs[3:])
    s.store(address, min(size, 8), limbs[:3] if size >= 4 else [_low_bits(s, value.args[1], 8 * size)])
    return []


@_selects(ops.ALLOCA)
def _alloca(s: Selector, value: Value, widths: Widths) -> Number:
    low, *upper = s[value.args[0]]
    for limb in upper:
        s.e.get("A", limb)
        s.e.op("jne", s.e.routine("stack_overflow"), "A", 0)
    return [s.allocate(low)]


@_selects(ops.STACK_SAVE)
def _save_stack(s: Selector, value: Value, widths: Widths) -> Number:
    s.e.op("load", "A", STACK_TOP)
    return [s.e.put("A")]


@_selects(ops.STACK_RESTORE)
def _restore_stack(s: Selector, value: Value, widths: Widths) -> Number:
    s.e.move(Cell(STACK_TOP), s[value.args[0]][0])
    return []


# The machine.


@_selects(operations.PUTC)
def _putc(s: Selector, value: Value, widths: Widths) -> Number:
    s.e.op("putc", s.e.operand(s[value.args[0]][0]))
    return []


@_selects(operations.GETC)
def _getc(s: Selector, value: Value, widths: Widths) -> Number:
    s.e.op("getc", "A")
    return [s.e.put("A")]


@_selects(operations.EXIT)
def _exit(s: Selector, value: Value, widths: Widths) -> Number:
    s.e.move(Cell(STATUS), s[value.args[0]][0])
    s.e.op("exit")
    return []


@_selects(operations.PEEK)
def _peek(s: Selector, value: Value, widths: Widths) -> Number:
    s.e.op("load", "A", s.e.operand(s[value.args[0]][0]))
    return [s.e.put("A")]


@_selects(operations.MOVE_BREAK)
def _move_break(s: Selector, value: Value, widths: Widths) -> Number:
    e = s.e
    e.get("B", Cell(STACK_TOP))
    e.get("C", Cell(HEAP_END))
    e.get("A", s[value.args[0]][0])
    with e.only_if("gt", "B", _STACK_RESERVE):
        e.op("sub", "B", _STACK_RESERVE)
        with e.only_if("gt", "A", "C"), e.only_if("lt", "A", "B"):
            e.put("A", Cell(HEAP_END))
    e.op("load", "A", HEAP_END)
    return [e.put("A")]
