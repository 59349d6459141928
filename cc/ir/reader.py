"""Reads the text that `printer` writes, so that a test can state a pass's input by hand."""

import re
from ast import literal_eval

from . import ops
from .graph import set_exit
from .model import ACCESSES, Aggregate, Block, Function, InlineAsm, Shape, Signature, Slot, Symbol, Value

_INSTRUCTION = re.compile(
    r"(?:(?P<name>%\w+) = )?(?P<op>\w+)(?: (?P<type>[a-z][\w.]*)(?= |$))?"
    r"(?: (?P<args>[^\[+-].*?))??(?: (?P<imm>[+-]\d+))?(?: \[(?P<aux>.*)\])?(?: -> (?P<succs>[\w, ]+))?"
)
_ADDRESS = re.compile(r"([$@][^+-]+)([+-]\d+)?")
_SHAPE = re.compile(r"\{[^}]*\}|\w+")
_ACCESSING = (ops.LOAD, ops.STORE, ops.VOLATILE_LOAD, ops.VOLATILE_STORE, ops.EXCHANGE, ops.COMPARE_EXCHANGE)


def read_function(text: str) -> Function:
    """Raises ValueError on a line that it cannot read."""
    header, *lines = (line.strip() for line in text.strip().splitlines())
    _, name, signature = header.split(" ", 2)
    reader = _Reader(Function(Symbol(name[1:]), _signature(signature)))
    for line in lines:
        try:
            reader.read(line)
        except (KeyError, IndexError, TypeError) as error:
            raise ValueError(f"cannot read IR: {line}") from error
    return reader.finish()


class _Reader:
    def __init__(self, function: Function) -> None:
        self.function = function
        function.optimize = True
        function.blocks = []
        self.blocks: dict[str, Block] = {}
        self.values: dict[str, Value] = {}
        self.places: dict[str, Slot | Symbol] = {}
        self.arguments: list[tuple[Value, list[str]]] = []  # resolved last, as a loop refers to what follows

    def read(self, line: str) -> None:
        words = line.split()
        if words[0] == "slot":
            self.places[words[1]] = self.function.new_slot(int(words[2]), int(words[3]))
        elif words[0].endswith(":"):
            block = self.blocks.setdefault(words[0][:-1], Block())
            block.index = len(self.function.blocks)
            block.label = self._symbol(words[1]) if words[1:] else None
            self.function.blocks.append(block)
        else:
            self._instruction(line)

    def _instruction(self, line: str) -> None:
        parts = _INSTRUCTION.fullmatch(line)
        if parts is None:
            raise ValueError(f"cannot read IR: {line}")
        op, block = ops.OPS[parts["op"]], self.function.blocks[-1]
        aux = ACCESSES[parts["type"]] if op in _ACCESSING else self._detail(op, parts["aux"])
        type = (
            (ACCESSES[parts["type"]].type if op in _ACCESSING else ops.TYPES[parts["type"]]) if parts["name"] else None
        )
        value = self.values[parts["name"]] = Value(op, type or ops.VOID, [], int(parts["imm"] or 0), aux)
        value.block = block
        self.arguments.append((value, parts["args"].split(", ") if parts["args"] else []))
        if op in ops.EXITS:
            names = parts["succs"].split(", ") if parts["succs"] else []
            set_exit(block, value, [self.blocks.setdefault(name, Block()) for name in names])
        else:
            (block.phis if op is ops.PHI else block.values).append(value)

    def _detail(self, op: ops.Op, text: str | None) -> object:
        if text is None:
            return None
        if op is ops.ASM:
            template, extended, operands, clobbers = literal_eval(text)
            return InlineAsm(
                template, extended, [(name, rule, ACCESSES[how]) for name, rule, how in operands], clobbers
            )
        readers = {ops.CALL: _signature, ops.VA_ARG: _shape, ops.THREAD_LOCAL: self._symbol, ops.SWITCH: literal_eval}
        return readers[op](text)

    def _symbol(self, name: str) -> Symbol:
        symbol = self.places.setdefault(name, Symbol(name[1:]))
        assert isinstance(symbol, Symbol)
        return symbol

    def _operand(self, text: str) -> Value:
        if address := _ADDRESS.fullmatch(text):
            place = self.places[address[1]] if text[0] == "$" else self._symbol(address[1])
            return self.function.address(place, int(address[2] or 0))
        type, _, number = text.partition(":")
        return self.function.const(ops.TYPES[type], int(number, 0)) if number else self.values[text]

    def finish(self) -> Function:
        for value, texts in self.arguments:
            if value.op is ops.PHI:
                by_block = {self.blocks[text.split()[0]]: text.split()[1] for text in texts}
                texts = [by_block[pred] for pred in value.block.preds]
            value.args = [self._operand(text) for text in texts]
        return self.function


def _shape(text: str) -> Shape:
    if not text.startswith("{"):
        return ops.TYPES[text]
    kind, size, align, *scalars = text[1:-1].split()
    pairs = [scalar.split(":") for scalar in scalars]
    return Aggregate(int(size), int(align), [(int(at), ACCESSES[name]) for at, name in pairs], kind == "complex")


def _signature(text: str) -> Signature:
    *parameters, result = map(_shape, _SHAPE.findall(text))
    return Signature(result, parameters, "..." in text)
