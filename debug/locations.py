"""DWARF's stack machine, which says where a variable or a saved register is (DWARF 5, sections 2.5 and 2.6)."""

import operator
from collections.abc import Callable
from typing import NamedTuple, Protocol

from tcc_py.cc.ctype import INTEGER_OPERATIONS
from tcc_py.emu.machine.memory import BadAddress, Memory
from tcc_py.emu.observers.instructions import MASK
from tcc_py.emu.observers.values import signed

from .dwarf import Operations
from .registers import IN_DWARF_ORDER

_SYMBOLS = {"plus": "+", "minus": "-", "mul": "*", "div": "/", "and": "&", "or": "|", "xor": "^"}
_SYMBOLS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_BINARY: dict[str, Callable[[int, int], int]] = {name: INTEGER_OPERATIONS[symbol] for name, symbol in _SYMBOLS.items()}
_BINARY |= {
    "mod": lambda a, b: (a & MASK) % (b & MASK),
    "shl": lambda a, b: a << min(b & MASK, 64),
    "shr": lambda a, b: (a & MASK) >> min(b & MASK, 64),
    "shra": lambda a, b: a >> min(b & MASK, 64),
}
_UNARY: dict[str, Callable[[int], int]] = {"neg": operator.neg, "not": operator.invert, "abs": abs}
_MOST_OPERATIONS = 1000


class Unavailable(Exception):
    """The value is gone, or was never kept."""


class Place(NamedTuple):
    """In memory, or else given by its bytes, which may be those of a register."""

    address: int | None = None
    data: bytes = b""
    register: str = ""


class Context(Protocol):
    memory: Memory
    registers: dict[str, int]

    @property
    def bias(self) -> int: ...

    def base_address(self, kind: str) -> int:
        """Of the "frame", the "cfa" or the "thread"'s variables."""


def locate(operations: Operations, context: Context, *stack: int) -> Place:
    try:
        return _run(operations, context, list(stack))
    except LookupError, ZeroDivisionError, BadAddress:
        raise Unavailable from None


def compute(operations: Operations, context: Context, *stack: int) -> int:
    """The address that an expression gives, or the contents of the register that it names."""
    place = locate(operations, context, *stack)
    return int.from_bytes(place.data[:8], "little") if place.address is None else place.address


def _run(operations: Operations, context: Context, stack: list[int]) -> Place:
    place: Place | None = None
    pieces: list[bytes] = []
    index = 0
    for _ in range(_MOST_OPERATIONS):
        if index == len(operations):
            return Place(None, b"".join(pieces)) if pieces else place or Place(stack[-1] & MASK)
        name, arguments = operations[index].op_name.removeprefix("DW_OP_"), operations[index].args
        index += 1
        if name.startswith("reg") and name != "regval_type":
            register = IN_DWARF_ORDER[arguments[0] if name == "regx" else int(name[3:])]
            place = Place(None, context.registers[register].to_bytes(16, "little"), register)
        elif name == "stack_value":
            place = Place(None, (stack[-1] & MASK).to_bytes(16, "little"))
        elif name == "implicit_value":
            place = Place(None, bytes(arguments[0]))
        elif name == "piece":
            pieces.append(place.data[: arguments[0]] if place else context.memory.read(stack.pop(), arguments[0]))
            place = None
        elif name in ("skip", "bra"):
            if name == "skip" or stack.pop():
                target = operations[index - 1].offset + 3 + arguments[0]
                index = sum(operation.offset < target for operation in operations)
        else:
            _calculate(name, arguments, context, stack)
    raise Unavailable


def _calculate(name: str, arguments: list[int], context: Context, stack: list[int]) -> None:
    if name in _BINARY:
        right, left = signed(stack.pop(), 8), signed(stack.pop(), 8)
        stack.append(_BINARY[name](left, right))
    elif name in _UNARY:
        stack.append(_UNARY[name](signed(stack.pop(), 8)))
    elif name.startswith("lit"):
        stack.append(int(name[3:]))
    elif name.startswith("const") and name != "const_type":
        stack.append(arguments[0])
    elif name.startswith("breg"):
        stack.append(
            context.registers[IN_DWARF_ORDER[arguments[0] if name == "bregx" else int(name[4:])]] + arguments[-1]
        )
    elif name == "addr" and arguments[0]:
        stack.append(arguments[0] + context.bias)
    elif name == "fbreg":
        stack.append(context.base_address("frame") + arguments[0])
    elif name == "call_frame_cfa":
        stack.append(context.base_address("cfa"))
    elif name in ("form_tls_address", "GNU_push_tls_address"):
        stack.append(stack.pop() + context.base_address("thread"))
    elif name == "plus_uconst":
        stack.append(stack.pop() + arguments[0])
    elif name in ("deref", "deref_size"):
        stack.append(context.memory.read_number(stack.pop() & MASK, arguments[0] if arguments else 8))
    elif name in ("dup", "over", "pick"):
        stack.append(stack[-1 - (arguments[0] if arguments else name == "over")])
    elif name in ("swap", "rot"):
        stack.insert(len(stack) - (2 if name == "swap" else 3), stack.pop())
    elif name == "drop":
        stack.pop()
    elif name != "nop":
        raise Unavailable
