"""One walk over the function that folds, numbers values, forwards loads and decides branches.

    %a = load %p; store %q, 1                   %a = load %p; store %q, 1
    %b = load %q                       ==>      %c = add %a, 1
    %c = add %a, %b; %d = add %a, 1             return 0
    return sub %c, %d

Blocks come in reverse postorder, so every argument but a loop's has been simplified before its user.
"""

from ..ir.builder import Builder
from ..ir.fold import RULES
from ..ir.graph import find_dominators, keep_only_successor, order_blocks, remove_predecessor
from ..ir.model import Block, Function, Value
from ..ir.ops import BRANCH, CONST, EQ, GLOBAL, INVERSE, IS_CONSTANT, LOAD, NE, SLOT, STORE, SWITCH
from .aliases import may_overlap, only_reads

# The latest load or store of each (address, offset, size) that is known to be still valid.
type Memory = dict[tuple[Value, int, int], Value]
_MEMORY_LIMIT = 24


def simplify(function: Function) -> None:
    find_dominators(function)
    _Simplifier(function).run()


class _Simplifier(Builder):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.numbered: dict[tuple[object, ...], Value] = {}
        self.memory: Memory = {}
        self.memory_after: dict[Block, Memory] = {}
        # A question that a branch asked, with the blocks that only its yes and its no lead to.
        self.answers: dict[tuple[object, ...], tuple[Block | None, Block | None]] = {}
        self.graph_changed = False

    def run(self) -> None:
        for block in self.function.blocks:
            if self.graph_changed and block.index and all(block.dominates(pred) for pred in block.preds):
                for successor in block.succs:
                    remove_predecessor(successor, block)
                block.succs = []
                continue
            self.block = block
            self.memory = self.memory_after[block] = self._memory_entering(block)
            if block.phis:
                block.phis = [phi for phi in block.phis if not forward_if_trivial(phi)]
            self._simplify_values(block)
            if block.exit.args:
                self._simplify_exit(block)
        if self.graph_changed:
            order_blocks(self.function)

    def _memory_entering(self, block: Block) -> Memory:
        memory: Memory | None = None
        for pred in block.preds:
            other = self.memory_after.get(pred)
            if not other:
                return {}
            memory = other.copy() if memory is None else {k: v for k, v in memory.items() if other.get(k) is v}
        return memory or {}

    def _simplify_values(self, block: Block) -> None:
        values, block.values = block.values, []
        append = self.append
        for value in values:
            self.pos = value.pos
            for arg in value.args:
                if arg.forward is not None:
                    value.args = [arg.resolved() if arg.forward else arg for arg in value.args]
                    break
            rule = RULES.get(value.op)
            result = (rule and rule(self, value)) or append(value)
            if result is not value:
                value.forward = result

    def append(self, value: Value) -> Value:
        op, block = value.op, self.block
        if op is IS_CONSTANT:
            return self.const(value.type, 0)
        if op.pure:
            key = (op, value.type, value.aux, *value.args)
            earlier = self.numbered.get(key)
            if earlier is not None and earlier.block.tree_start <= block.tree_start < earlier.block.tree_end:
                return earlier
            self.numbered[key] = value
        elif op is LOAD:
            place = (value.args[0], value.imm, value.aux.size)
            earlier = self.memory.get(place)
            if earlier is not None:
                return self.reload(earlier if earlier.op is LOAD else earlier.args[1], value.aux)
            self._remember(place, value)
        elif op is STORE:
            memory = self.memory
            if memory:
                for stale in [place for place, earlier in memory.items() if may_overlap(earlier, value)]:
                    del memory[stale]
            self._remember((value.args[0], value.imm, value.aux.size), value)
        elif op.effect and self.memory and not only_reads(value):
            self.memory.clear()
        value.block = block
        block.values.append(value)
        return value

    def _remember(self, place: tuple[Value, int, int], access: Value) -> None:
        memory = self.memory
        if len(memory) == _MEMORY_LIMIT:
            del memory[next(iter(memory))]
        memory[place] = access

    def _simplify_exit(self, block: Block) -> None:
        exit = block.exit
        tested = exit.args[0] = exit.args[0].resolved()
        taken = None
        if exit.op is BRANCH:
            taken = self._decide_branch(block)
        elif exit.op is SWITCH and tested.op is CONST:
            taken = block.succs[next((number for low, high, number in exit.aux if low <= tested.imm <= high), 0)]
        if taken is not None:
            keep_only_successor(block, taken)
            self.graph_changed = True

    def _decide_branch(self, block: Block) -> Block | None:
        """The successor that a branch is sure to take. Otherwise, notes what its successors have learnt."""
        condition = block.exit.args[0]
        yes, no = block.succs
        op = condition.op
        if op is CONST:
            return yes if condition.imm else no
        if op is SLOT or (op is GLOBAL and not condition.aux.weak):
            return yes
        if op not in INVERSE:
            op, args = NE, [condition, self.const(condition.type, 0)]
        else:
            args = condition.args
        # Of a comparison and its inverse, only one is ever asked.
        if op is not EQ and (op is NE or op.name > INVERSE[op].name):
            op, yes, no = INVERSE[op], no, yes
        question = (op, *args)
        if_yes, if_no = self.answers.get(question, (None, None))
        if if_yes is not None and if_yes.dominates(block):
            return yes
        if if_no is not None and if_no.dominates(block):
            return no
        self.answers[question] = (yes if len(yes.preds) == 1 else None, no if len(no.preds) == 1 else None)
        return None


def forward_if_trivial(phi: Value) -> bool:
    """Replace a phi that chooses between one value and itself."""
    only = None
    for arg in phi.args:
        if arg.forward is not None:
            arg = arg.resolved()
        if arg is not phi and arg is not only:
            if only is not None:
                return False
            only = arg
    phi.forward = only
    return only is not None
