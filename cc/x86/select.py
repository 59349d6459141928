"""Instruction selection: the walk, and the ways a value can become an operand.

The walk goes backwards, so a value's users come before it. A user that can absorb an argument (a constant, a load, an
address computation, a comparison) simply never asks for its register, and a value whose register nobody asked for is
not emitted. A load may move down to its user only within an *epoch*: a stretch of one block with no effect in it.

The rules themselves are in `integers`, `floating`, `memory` and `calls`.
"""

from collections import Counter
from collections.abc import Callable

from ..ir import ops
from ..ir.model import Block, Function, Symbol, Value
from ..ir.ops import ADD, CONST, F80, GLOBAL, I64, LOAD, SHL, SLOT, STORE, TRUNC, ZEXT, Op
from ..options import Options
from ..source import Reporter
from .abi import Convention
from .directives import quoted
from .frame import Frame
from .machine import Address, AddressItself, Immediate, Instruction, MachineBlock, Modify, Move, Operand, Register
lazy from .calls import find_tail_calls, receive_parameters

type Rule = Callable[[Selector, Value], None]
RULES: dict[Op, Rule] = {}

# Each of these writes a 32-bit register when its type is I32, which clears the upper half.
_CLEARS_UPPER_HALF = frozenset(
    op for op in ops.OPS.values() if op is LOAD or (op.pure and op not in (TRUNC, ops.BITCAST, ops.FLOAT_TO_INT))
)


def selects(*operations: Op) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(operations, rule))
        return rule

    return register


def fits_32_bits(number: int) -> bool:
    return -0x80000000 <= number <= 0x7FFFFFFF


def immediate(number: int, size: int) -> Immediate:
    """The low `size` bytes of a number."""
    half = 1 << 8 * size - 1
    return Immediate((number + half) % (2 * half) - half)


def is_scaled(value: Value) -> bool:
    """Whether it is a multiplication that an address can do."""
    return value.op is SHL and value.args[1].op is CONST and 0 <= value.args[1].imm <= 3


class Selector:
    block: Block
    machine: MachineBlock

    def __init__(self, function: Function, number: int, options: Options, reporter: Reporter) -> None:
        self.function = function
        self.reporter = reporter
        self.absolute = not options.position_independent  # symbols' addresses fit 32-bit fields
        self.intel_syntax = options.intel_syntax
        self.frame = Frame(function, number)
        self.convention = Convention(function.signature)
        self.result_pointer = Register(8, False) if self.convention.hidden_pointer else None
        self.register_save_area = function.new_slot(176, 16) if function.signature.variadic else None
        self.tail_calls: set[Value] = set()
        self._uses_as_address: Counter[Value] = Counter()
        self.epoch = 0
        self.code: list[Instruction] = []  # of the value at hand, in order
        self.emit = self.code.append

    def select(self, blocks: dict[Block, MachineBlock]) -> Frame:
        self._survey()
        find_tail_calls(self, blocks)
        code = self.code
        for block in reversed(self.function.blocks):
            self.block, self.machine = block, blocks[block]
            backwards, self.machine.exit_pos = self.machine.code, block.exit.pos
            for value in (block.exit, *reversed(block.values)):
                if value.home is not None or value.op.effect:
                    self.epoch = value.epoch
                    RULES[value.op](self, value)
                    while code:
                        instruction = code.pop()
                        instruction.pos = value.pos
                        backwards.append(instruction)
            backwards.reverse()
            if block.label is not None:
                self.machine.label = block.label.name
        receive_parameters(self)
        for instruction in code:
            instruction.pos = self.function.pos
        self.machine.code[:0] = code
        return self.frame

    def _survey(self) -> None:
        """Number the epochs, and see which sums serve as addresses."""
        epoch = 0
        for block in self.function.blocks:
            epoch += 1
            for value in block.values:
                value.epoch = epoch
                op = value.op
                if op.effect:
                    epoch += 1
                if (op is LOAD or op is STORE) and value.args[0].op is ADD:
                    self._uses_as_address[value.args[0]] += 1
            block.exit.epoch = epoch

    # Operands.

    def register(self, value: Value) -> Register:
        register: Register | None = value.home
        if register is not None:
            return register
        op, type = value.op, value.type
        if op is TRUNC:
            return self.register(value.args[0])
        if op is ZEXT and value.args[0].op in _CLEARS_UPPER_HALF:
            register = self.register(value.args[0])
            register.widened = True
            return register
        register = Register(type.size, type.is_float)
        if op.constant:
            self.emit(Move([register], [self.source(value)]))
        else:
            value.home = register
        return register

    def source(self, value: Value) -> Operand:
        """What a `Move` can take."""
        if not value.op.constant:
            return self.register(value)
        if value.op is CONST:
            if not value.type.is_float or (value.imm == 0 and value.type is not F80):
                return Immediate(value.imm)
            return self.constant(value.type.size, value.imm)
        if value.op is SLOT:
            return AddressItself(Address(value.aux, value.imm))
        name = quoted(value.aux.name)
        if self._is_immediate(value):
            return Immediate(f"{name}{value.imm:+}" if value.imm else name)
        if not self._needs_table(value.aux):
            return AddressItself(Address(None, value.imm, symbol=name))
        entry = Address(None, 0, symbol=f"{name}@GOTPCREL")
        if not value.imm:
            return entry
        register = Register(8, False)
        self.emit(Modify("addq", entry, Immediate(value.imm), register, 8))
        return register

    def _is_immediate(self, value: Value) -> bool:
        """Whether it is an address that is sure to fit 32 bits. One before its symbol may be negative."""
        return value.op is GLOBAL and self.absolute and value.imm >= 0

    def _needs_table(self, symbol: Symbol) -> bool:
        """Whether only the global offset table can give its address."""
        return not self.absolute and not symbol.defined and (symbol.is_function or symbol.weak)

    def constant(self, size: int, bits: int) -> Address:
        return Address(None, 0, symbol=self.frame.constant(size, bits))

    def register_or_immediate(self, value: Value) -> Operand:
        if value.op is CONST and not value.type.is_float and fits_32_bits(value.imm):
            return Immediate(value.imm)
        return self.source(value) if self._is_immediate(value) else self.register(value)

    def register_or_memory(self, value: Value) -> Operand:
        if value.op is LOAD and value.aux.size >= 4 and self.can_absorb(value):
            return self.address(value)
        if value.op is CONST and value.type.is_float:
            return self.constant(value.type.size, value.imm)
        return self.register(value)

    def operand(self, value: Value) -> Operand:
        if value.op.constant and not value.type.is_float:
            return self.register_or_immediate(value)
        return self.register_or_memory(value)

    def can_absorb(self, value: Value) -> bool:
        """Whether the instruction at hand is the only user of `value`, and may do its work."""
        return value.uses == 1 and value.epoch == self.epoch

    def overwritten(self, value: Value) -> Operand:
        """The left operand of a `Modify`."""
        return self.source(value) if value.op is CONST else self.register(value)

    def modify(self, name: str, value: Value, left: Value, right: Value) -> None:
        """`value = left name right`."""
        commutes = value.op.commutative
        if commutes and not right.op.constant and (left.op is GLOBAL or (left.op is LOAD and self.can_absorb(left))):
            left, right = right, left
        source = self.operand(right)
        self.emit(Modify(name, self.overwritten(left), source, value.home, value.type.size, name if commutes else ""))

    # Addresses.

    def address(self, access: Value) -> Address:
        return self.address_at(access.args[0], access.imm)

    def address_at(self, pointer: Value, offset: int = 0) -> Address:
        if pointer.op is SLOT:
            return Address(pointer.aux, offset + pointer.imm)
        if pointer.op is ADD and (pointer.args[0].op.constant or self._is_only_an_address(pointer)):
            return self.sum(pointer.args[0], pointer.args[1], offset)
        return self._based(pointer, offset)

    def _is_only_an_address(self, sum: Value) -> bool:
        """Whether it is better made anew by each of its few users than kept in a register."""
        return sum.uses <= min(3, max(1, self._uses_as_address[sum])) and sum.block.loop is self.block.loop

    def sum(self, base: Value, index: Value, offset: int = 0) -> Address:
        if index.op is CONST and fits_32_bits(offset + index.imm):
            if base.op is ADD and base.uses == 1 and base.block is self.block:
                return self.sum(base.args[0], base.args[1], offset + index.imm)
            return self._based(base, offset + index.imm)
        if index.op.constant or (is_scaled(base) and not is_scaled(index)):
            base, index = index, base
        if is_scaled(index):
            return self._based(base, offset, self.register(index.args[0]), 1 << index.args[1].imm)
        return self._based(base, offset, self.register(index))

    def _based(self, base: Value, offset: int, index: Register | None = None, scale: int = 1) -> Address:
        if not -(1 << 30) < offset < 1 << 30 and base.type is I64:
            moved = Register(8, False)
            self.emit(Modify("addq", Immediate(offset), self.register(base), moved, 8))
            return Address(moved, 0, index, scale)
        if base.op is SLOT:
            return Address(base.aux, offset + base.imm, index, scale)
        if base.op is GLOBAL and (self.absolute or index is None) and not self._needs_table(base.aux):
            offset += base.imm
            if index is not None and scale == 1:
                return Address(index, offset, symbol=quoted(base.aux.name))
            return Address(None, offset, index, scale, quoted(base.aux.name))
        if index is None and is_scaled(base) and base.uses == 1:
            return Address(None, offset, self.register(base.args[0]), 1 << base.args[1].imm)
        return Address(self.register(base), offset, index, scale)
