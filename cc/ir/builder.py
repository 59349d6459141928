"""Appends instructions to a block, folding each as it comes."""

lazy from typing import Any

from .fold import RULES
from .model import Access, Block, Function, Value
from .ops import ADD, AND, BITCAST, GLOBAL, I32, LOAD, SEXT8, SEXT16, STORE, VOID, Op, Type


class Join:
    """A block where several paths meet, each with a value."""

    __slots__ = ("block", "values")

    def __init__(self) -> None:
        self.block = Block()
        self.values: list[Value] = []


class Builder:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.const = function.const
        self.block: Block = function.blocks[0]
        self.pos = function.pos

    def append(self, value: Value) -> Value:
        value.block = block = self.block
        block.values.append(value)
        return value

    def emit(self, op: Op, type: Type, args: list[Value], imm: int = 0, aux: Any = None) -> Value:
        """An instruction, or something simpler that means the same."""
        value = Value(op, type, args, imm, aux, self.pos)
        rule = RULES.get(op)
        return (rule and rule(self, value)) or self.append(value)

    def unary(self, op: Op, operand: Value) -> Value:
        return self.emit(op, operand.type, [operand])

    def binary(self, op: Op, left: Value, right: Value) -> Value:
        return self.emit(op, left.type, [left, right])

    def with_const(self, op: Op, left: Value, number: int) -> Value:
        return self.emit(op, left.type, [left, self.const(left.type, number)])

    def shift(self, op: Op, left: Value, count: int) -> Value:
        return self.emit(op, left.type, [left, self.const(I32, count)])

    def compare(self, op: Op, left: Value, right: Value) -> Value:
        return self.emit(op, I32, [left, right])

    def offset(self, address: Value, offset: int) -> Value:
        return self.with_const(ADD, address, offset) if offset else address

    def load(self, access: Access, address: Value, offset: int = 0) -> Value:
        if address.imm or address.op is ADD or address.op is GLOBAL:
            return self.emit(LOAD, access.type, [address], offset, access)
        return self.append(Value(LOAD, access.type, [address], offset, access, self.pos))

    def store(self, access: Access, address: Value, offset: int, value: Value) -> None:
        self.emit(STORE, VOID, [address, value], offset, access)

    def narrow(self, value: Value, size: int, signed: bool) -> Value:
        """The low one or two bytes of an I32, extended again."""
        if signed:
            return self.unary(SEXT8 if size == 1 else SEXT16, value)
        return self.with_const(AND, value, (1 << 8 * size) - 1)

    def reload(self, stored: Value, access: Access) -> Value:
        """What `access` reads where `stored` was written, by an access of the same size."""
        if access.size < 4:
            return self.narrow(stored, access.size, access.signed)
        return stored if stored.type is access.type else self.emit(BITCAST, access.type, [stored])
