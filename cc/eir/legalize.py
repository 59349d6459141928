"""Rewrites a function into the operations that `selection` knows, or refuses it.

Aggregates become addresses and copies, variable arguments a block of memory, atomics plain accesses, and arithmetic
too long to write in place becomes calls of libc/src/eir/arithmetic.c. Afterwards a call's arguments are all scalars.
"""

from collections.abc import Callable

from ..ir import ops
from ..ir.fold import significant_bits
from ..ir.model import BYTES, Aggregate, Block, Function, Shape, Symbol, Value
from ..ir.ops import CALL, CONST, GLOBAL, I32, I64, PARAM, VOID, Op, Type
from ..opt.dead import remove_dead_values
from . import operations
from .analysis import demanded_limbs
from .operations import LIMB_BITS, VARIABLE_ARGUMENTS

# Those that libc/src/eir/system.c answers, by how the library makes them.
_SYSTEM_CALLS = {
    "__syscall": {9, 11, 12, 16, 25},  # mmap, munmap, brk, ioctl, mremap
    "__syscall_or_fail": {0, 1, 3, 8},  # read, write, close, lseek
    "__syscall_waiting": {0, 1, 3},
}

# Each helper takes and gives 64 bits. For an I32, this is how its first operand is widened.
_HELPERS = {
    ops.MUL: ("multiply", ops.ZEXT),
    ops.UMULH: ("multiply_high", ops.ZEXT),
    ops.SMULH: ("multiply_high_signed", ops.SEXT),
    ops.UDIV: ("quotient", ops.ZEXT),
    ops.UREM: ("remainder", ops.ZEXT),
    ops.SDIV: ("quotient_signed", ops.SEXT),
    ops.SREM: ("remainder_signed", ops.SEXT),
    ops.SHL: ("shift_left", ops.ZEXT),
    ops.SHR: ("shift_right", ops.ZEXT),
    ops.SAR: ("shift_right_signed", ops.SEXT),
    ops.ROL: ("rotate", ops.ZEXT),
    ops.CLZ: ("leading_zeros", ops.ZEXT),
    ops.CTZ: ("trailing_zeros", ops.ZEXT),
    ops.POPCOUNT: ("count_ones", ops.ZEXT),
    ops.BSWAP: ("swap_bytes", ops.ZEXT),
}
_SHIFTS = (ops.SHL, ops.SHR, ops.SAR)
_TOLD_THE_WIDTH = (*_SHIFTS, ops.ROL, ops.CLZ, ops.BSWAP)
_ON_WORDS = {
    ops.MUL: operations.WORD_PRODUCT,
    ops.UDIV: operations.WORD_QUOTIENT,
    ops.SDIV: operations.WORD_QUOTIENT,
    ops.UREM: operations.WORD_REMAINDER,
    ops.SREM: operations.WORD_REMAINDER,
}
_PLAIN = {ops.VOLATILE_LOAD: operations.KEPT_LOAD, ops.VOLATILE_STORE: ops.STORE}
_ADDRESS = BYTES[8]
_NEXT_ARGUMENT = 8  # where a va_list has its first pointer, the only member used here
_REMAINDERS = {ops.SDIV: ops.SREM, ops.UDIV: ops.UREM}


class Unsupported(Exception):
    def __init__(self, what: str, pos: int) -> None:
        super().__init__(what)
        self.what = what
        self.pos = pos


def legalize(function: Function, fixed_parameters: Callable[[Symbol], int | None]) -> None:
    """`fixed_parameters` says how many come before a callee's `...`: -1 if it has none, None if that is unknown."""
    remove_dead_values(function)
    legalizer = _Legalizer(function, fixed_parameters)
    legalizer.rewrite(legalizer.simplify_memory_and_calls)
    legalizer.demand = demanded_limbs(function)
    legalizer.rewrite(legalizer.simplify_arithmetic)
    for block in function.blocks:
        _sink_condition(block)


def _sink_condition(block: Block) -> None:
    """Put a comparison next to the branch that is its only use, so that the two can become one."""
    if block.exit.op is ops.BRANCH and (test := block.exit.args[0]).op in ops.COMPARISONS and test in block.values:  # noqa: SIM102
        if test.uses == 1:
            block.values.remove(test)
            block.values.append(test)


def _room(shape: Shape) -> int:
    """What an argument takes in a block of variable arguments."""
    return -(-shape.size // 8) * 8


class _Legalizer:
    def __init__(self, function: Function, fixed_parameters: Callable[[Symbol], int | None]) -> None:
        self.function = function
        self.fixed_parameters = fixed_parameters
        self.demand: dict[Value, int] = {}
        self.values: list[Value] = []
        self.pos = 0
        self.parameters: list[Value] = []  # those added here
        # The address for an aggregate result is passed first.
        self.result_address = self._parameter(-1) if isinstance(function.signature.result, Aggregate) else None

    def rewrite(self, rule: Callable[[Value], Value | None]) -> None:
        """A rule emits what it needs, and returns the value's replacement, or None to keep it."""
        for block in self.function.blocks:
            self.values = []
            for value in (*block.values, block.exit):
                self.pos = value.pos
                value.args = [arg.resolved() for arg in value.args]
                value.forward = rule(value)
                if value.forward is None and value is not block.exit:
                    self.values.append(value)
            block.values = self.values
        # Parameters come first, as any call overwrites the cells in which they arrive.
        entry = self.function.blocks[0]
        entry.values = sorted(self.parameters + entry.values, key=lambda value: value.op is not operations.ARGUMENT)
        self.parameters = []
        remove_dead_values(self.function)

    def emit(self, op: Op, type: Type, args: list[Value], imm: int = 0, aux: object = None) -> Value:
        value = Value(op, type, args, imm, aux, self.pos)
        self.values.append(value)
        return value

    def call(self, name: str, type: Type, *args: Value) -> Value:
        return self.emit(CALL, type, [self.function.address(Symbol(f"__eir_{name}")), *args])

    def number(self, number: int) -> Value:
        return self.function.const(I64, number)

    def copy(self, target: Value, source: Value, size: int) -> Value:
        return self.call("copy", VOID, target, source, self.number(size))

    def _parameter(self, index: int, type: Type = I64) -> Value:
        """Parameter `index` of the source; -1 is the address for the result."""
        hidden = isinstance(self.function.signature.result, Aggregate)
        self.parameters.append(Value(operations.ARGUMENT, type, [], index + hidden))
        return self.parameters[-1]

    def simplify_memory_and_calls(self, value: Value) -> Value | None:
        op, args, signature = value.op, value.args, self.function.signature
        _check_supported(value)
        value.op = _PLAIN.get(op, op)
        match op:
            case _ if op is PARAM:
                shape, passed = signature.parameters[value.imm], self._parameter(value.imm, value.type)
                if isinstance(shape, Type):
                    return passed
                own = self.function.new_slot(shape.size, min(shape.align, 16)).address
                self.copy(own, passed, shape.size)
                return own
            case ops.RETURN if args and self.result_address is not None:
                self.copy(self.result_address, args.pop(), signature.result.size)
            case ops.CALL:
                return self._call(value)
            case ops.SUB:
                return self._remainder(*args)
            case ops.COPY:
                return self.copy(args[0], args[1], value.imm)
            case ops.ZERO:
                return self.call("zero", VOID, args[0], self.number(value.imm))
            case ops.THREAD_LOCAL:
                return self.function.address(value.aux)
            case ops.FENCE | ops.ASM | ops.IS_CONSTANT:
                return self.function.const(I32, 0)
            case ops.ALLOCA:
                padded = self.emit(ops.ADD, I64, [args[0], self.number(15)])
                value.args = [self.emit(ops.AND, I64, [padded, self.number(-16)])]
            case ops.VA_START:
                self.parameters.append(block := Value(operations.ARGUMENT, I64, [], VARIABLE_ARGUMENTS))
                first = self.emit(operations.OFFSET, I64, [block], sum(map(_room, signature.parameters)))
                return self.emit(ops.STORE, VOID, [args[0], first], _NEXT_ARGUMENT, _ADDRESS)
            case ops.VA_ARG:
                address = self.emit(ops.LOAD, I64, args[:1], _NEXT_ARGUMENT, _ADDRESS)
                following = self.emit(operations.OFFSET, I64, [address], _room(value.aux))
                self.emit(ops.STORE, VOID, [args[0], following], _NEXT_ARGUMENT, _ADDRESS)
                return address
            case ops.EXCHANGE | ops.COMPARE_EXCHANGE:
                return self._exchange(value)
        return None

    def _remainder(self, left: Value, product: Value) -> Value | None:
        """Folding turns `a % b` into `a - a / b * b`, which suits a machine that multiplies. This turns it back."""
        if product.op is not ops.MUL:
            return None
        quotient, divisor = product.args
        if quotient.op not in _REMAINDERS or quotient.args != [left, divisor]:
            return None
        return self.emit(_REMAINDERS[quotient.op], left.type, [left, divisor])

    def _exchange(self, value: Value) -> Value:
        address, *_, new = value.args
        access, type = BYTES[value.aux.size], value.type
        old = self.emit(ops.LOAD, type, [address], value.imm, access)
        if value.op is ops.COMPARE_EXCHANGE:
            expected = self.emit(ops.AND, type, [value.args[1], self.function.const(type, 256**access.size - 1)])
            new = self.emit(ops.SELECT, type, [self.emit(ops.EQ, I32, [old, expected]), new, old])
        self.emit(ops.STORE, VOID, [address, new], value.imm, access)
        return old

    def _call(self, call: Value) -> Value | None:
        """If the callee may be variadic, `imm` becomes 1, and a last argument is the address of all the others."""
        callee, shapes = call.args[0], call.aux.parameters
        name = callee.aux.name if callee.op is GLOBAL else ""
        if name in operations.INTRINSICS:
            return self.emit(operations.INTRINSICS[name], call.type, call.args[1:])
        if name in _SYSTEM_CALLS and (call.args[1].op is not CONST or call.args[1].imm not in _SYSTEM_CALLS[name]):
            raise Unsupported("system calls", call.pos)
        call.imm = 0
        fixed = self.fixed_parameters(callee.aux) if name else None
        if fixed == -1 or (fixed is None and not call.aux.variadic):
            return None
        first = len(call.args) - len(shapes)
        slot = self.function.new_slot(sum(map(_room, shapes)), 8)
        offset = 0
        for index, (shape, arg) in enumerate(zip(shapes, call.args[first:], strict=True)):
            if index >= (fixed or 0):
                if isinstance(shape, Aggregate):
                    self.copy(self.function.address(slot, offset), arg, shape.size)
                elif shape.is_float and name.endswith("printf"):
                    raise Unsupported("floating-point conversions", call.pos)
                else:
                    self.emit(ops.STORE, VOID, [slot.address, arg], offset, operations.WHOLE[shape])
            offset += _room(shape)
        call.args = [*call.args[: None if fixed is None else first + fixed], slot.address]
        call.imm = 1
        return None

    def simplify_arithmetic(self, value: Value) -> Value | None:
        op, args = value.op, value.args
        if op not in _HELPERS or (op in _SHIFTS and args[1].op is CONST):
            return None
        if op is ops.MUL and self.demand.get(value, 0) <= 1:
            return None
        if op in _ON_WORDS and all(significant_bits(arg) <= LIMB_BITS for arg in args):
            value.op = _ON_WORDS[op]
            return None
        if op is ops.ROL and args[1].op is CONST:
            counts = [self.function.const(I32, count % value.type.bits) for count in (args[1].imm, -args[1].imm)]
            halves = [self.emit(way, value.type, [args[0], n]) for way, n in zip(_SHIFTS, counts, strict=False)]
            return self.emit(ops.ADD, value.type, halves) if counts[0].imm else args[0]
        name, widen = _HELPERS[op]
        if op in (ops.MUL, ops.SDIV, ops.SREM) and value.type is I32:
            return self.call(f"{name}_32", I32, *args)
        wide = [arg if arg.type is I64 else self.emit(widen, I64, [arg]) for arg in args]
        result = self.call(name, I64, *wide, *[self.number(args[0].type.bits)] * (op in _TOLD_THE_WIDTH))
        return result if value.type is I64 else self.emit(ops.TRUNC, I32, [result])


def _check_supported(value: Value) -> None:
    """A float may be moved about as the bits that it is."""
    op = value.op
    if (
        op.pure
        and op not in (ops.BITCAST, ops.IS_CONSTANT)
        and any(each.type.is_float for each in (value, *value.args))
    ):
        raise Unsupported("floating-point arithmetic", value.pos)
    if op is ops.ASM and (value.aux.template.strip() or value.aux.operands):
        raise Unsupported("inline assembly", value.pos)
    if op in (ops.FRAME_ADDRESS, ops.RETURN_ADDRESS):
        raise Unsupported(f"__builtin_{op.name}", value.pos)
