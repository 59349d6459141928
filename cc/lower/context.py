"""The state of lowering one function, and the tables that send each kind of node to its rule."""

from collections.abc import Callable
lazy from typing import Any

from .. import tree
from ..ctype import CType
from ..ir.builder import Builder, Join
from ..ir.graph import set_exit
from ..ir.model import Block, Data, Function, Scope, Signature, Symbol, Value
from ..ir.ops import AND, BRANCH, CALL, CONST, I32, JUMP, PHI, VOID, Op, Type
from .unit import Unit, local_label

VALUES: dict[type, Callable[[Lowering, Any], Value]] = {}
STATEMENTS: dict[type, Callable[[Lowering, Any], object]] = {}


def lowers[Rule: Callable[..., Any]](*node_types: type) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        for node_type in node_types:
            STATEMENTS[node_type] = rule
            if issubclass(node_type, tree.Expr):
                VALUES[node_type] = rule
        return rule

    return register


class Frame:
    """One activation: of the function itself, or of a call inlined into it."""

    def __init__(self, function: tree.Function, depth: int) -> None:
        self.function = function
        self.depth = depth
        self.unplanned = 0  # how many of the calls that led here were inlined only for being in a loop
        self.slots: dict[tree.Local, Value] = {}  # of a variable-length array, the slot holds its address
        self.bound: dict[tree.Local, Value] = {}  # parameters that never change
        self.labels: dict[tree.Label, Block] = {}
        self.label_symbols: dict[tree.Label, Symbol] = {}
        # What leaving a block has to undo, oldest first: a cleanup to call, or the slot of a saved stack pointer.
        self.undo: list[tuple[tree.Block, tree.Expr | Value]] = []
        self.never_undone: set[Value] = set()  # saved before an `alloca`, whose memory lasts until the return
        self.undo_at_label: dict[tree.Label, int] = {}
        self.block = function.body
        # Where an inlined `return` goes: to a join, or, if the call is a condition, to one of two blocks.
        self.join: Join | None = None
        self.outcomes: tuple[Block, Block] | None = None
        self.result: Value | None = None  # the slot for an aggregate


class Lowering(Builder):
    # What the placeholders of an Update stand for.
    old_value: Value
    update_operand: Value
    discarded: tree.Node  # the statement at hand; if it is an expression, nothing uses its value

    def __init__(self, unit: Unit, source: tree.Function, function: Function) -> None:
        super().__init__(function)
        self.unit = unit
        self.number = unit.numbers[source.symbol]
        self.optimize = function.optimize
        self.typed_aliasing = unit.options.strict_aliasing
        self.source = source
        self.frame = Frame(source, 0)
        self.scope: Scope = function.scopes[0]
        self.live = True  # whether control can be here
        self.loop_depth = 0
        self.inlined_in_loops = 0  # tokens
        self.dispatch: Join | None = None  # where all computed gotos meet
        self.nothing = self.const(I32, 0)  # the value of a void expression

    def value(self, expression: tree.Expr) -> Value:
        return VALUES[type(expression)](self, expression)

    def statement(self, node: tree.Node) -> None:
        if self.live or not isinstance(node, tree.Expr):
            self.pos = node.pos
            self.discarded = node
            STATEMENTS[type(node)](self, node)

    def before_arithmetic(self, node: tree.Binary, left: Value, right: Value) -> None:
        """Where `--check` looks at the operands."""

    def unsupported(self, pos: int, what: str) -> Exception:
        return self.unit.reporter.fatal(pos, f"{what} is not supported")

    # Memory.

    def open_scope(self, block: tree.Block) -> None:
        self.scope = Scope(self.scope, block.pos, block.end)
        self.function.scopes.append(self.scope)

    def close_scope(self) -> None:
        assert self.scope.parent is not None
        self.scope = self.scope.parent

    def allocate(self, size: int, align: int, variable: tree.Local | None = None) -> Value:
        """A slot in the current scope. One aligned beyond the stack's 16 bytes has room for `aligned` to move it."""
        return self.function.new_slot(size + max(align - 16, 0), min(align, 16), self.scope, variable).address

    def aligned(self, address: Value, align: int) -> Value:
        return address if align <= 16 else self.with_const(AND, self.offset(address, align - 16), -align)

    def temporary(self, type: CType) -> Value:
        return self.aligned(self.allocate(type.size, type.align), type.align)

    def new_string(self, text: bytes) -> Value:
        """A string that the source does not hold."""
        symbol = local_label(self.number, len(self.function.data), "string")
        symbol.read_only, symbol.align = True, 1
        data = Data(symbol, len(text) + 1, text + b"\0")
        data.is_string, data.owner = True, self.function.symbol
        self.function.data.append(data)
        return self.function.address(symbol)

    def call_library(self, name: str, result: CType, arguments: list[tuple[CType, Value]]) -> Value:
        shapes = self.unit.shapes
        signature = Signature(shapes.of(result), [shapes.of(type) for type, _ in arguments])
        callee = Symbol(name)
        callee.is_function = True
        return self.call(self.function.address(callee), signature, result, [value for _, value in arguments])

    def call(self, callee: Value, signature: Signature, result: CType, arguments: list[Value]) -> Value:
        if isinstance(signature.result, Type):
            return self.emit(CALL, signature.result, [callee, *arguments], 0, signature)
        slot = self.temporary(result.unqualified)
        self.emit(CALL, VOID, [callee, slot, *arguments], 0, signature)
        return slot

    # Control flow.

    def end(self, op: Op, args: list[Value], successors: list[Block], imm: int = 0, aux: object = None) -> None:
        if self.live:
            set_exit(self.block, Value(op, VOID, args, imm, aux, self.pos), successors)
            self.live = False
            self.block = Block()

    def jump(self, target: Block) -> None:
        self.end(JUMP, [], [target])

    def branch(self, condition: Value, yes: Block, no: Block, expected: int = 0) -> None:
        if condition.op is CONST or yes is no:
            self.jump(yes if condition.imm else no)
        else:
            self.end(BRANCH, [condition], [yes, no], expected)

    def enter(self, block: Block) -> None:
        """Fall into a block that later code may jump to."""
        self.jump(block)
        self.block, self.live = block, True

    def resume(self, block: Block) -> None:
        """Fall into a block whose other predecessors are all known."""
        if self.live:
            if not block.preds:
                return
            self.jump(block)
        preds = block.preds
        self.live = bool(preds)
        self.block = preds[0] if len(preds) == 1 and preds[0].exit.op is JUMP else block

    def arrive(self, join: Join, value: Value) -> None:
        if self.live:
            join.values.append(value)
            self.jump(join.block)

    def meet(self, join: Join, type: Type) -> Value:
        self.resume(join.block)
        if type is VOID or not join.values:
            return self.const(type, 0)
        if len(join.values) == 1:
            return join.values[0]
        phi = Value(PHI, type, join.values, 0, None, self.pos)
        phi.block = join.block
        join.block.phis.append(phi)
        return phi

    def label_symbol(self, label: tree.Label) -> Symbol:
        """An inlined function has no computed goto, so the addresses of its labels need only be its own."""
        if not self.frame.depth:
            return self.unit.label_symbol(label)
        if label not in self.frame.label_symbols:
            symbol = self.frame.label_symbols[label] = local_label(self.number, len(self.function.labels), "inlined")
            self.function.labels.append(symbol)
        return self.frame.label_symbols[label]

    def label_block(self, label: tree.Label) -> Block:
        labels = self.frame.labels
        return labels.get(label) or labels.setdefault(label, Block())
