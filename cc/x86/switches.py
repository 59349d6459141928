"""Expands each `switch` into a binary search, whose dense stretches become jump tables.

What is left as a SWITCH is a bare table: its argument is an I64 within range, and `aux` lists a successor per entry.
"""

from ..ir import ops
from ..ir.builder import Builder
from ..ir.graph import order_blocks, remove_predecessor, set_exit, split_edge
from ..ir.model import Block, Function, Value
from ..ir.ops import SWITCH, VOID
from .layout import PROBABLY

type Case = tuple[int, int, Block]

_FEWEST_FOR_TABLE = 4
_ENTRIES_PER_CASE = 10


def expand_switches(function: Function) -> None:
    switches = [block for block in function.blocks if block.exit.op is SWITCH]
    for block in switches:
        # Without phis, a target can be given any number of new predecessors.
        targets = [split_edge(block, index) if succ.phis else succ for index, succ in enumerate(block.succs)]
        for target in targets:
            remove_predecessor(target, block)
        cases: list[Case] = []
        for low, high, number in block.exit.aux:
            if cases and cases[-1][1:] == (low - 1, targets[number]):
                cases[-1] = (cases[-1][0], high, targets[number])
            elif number:
                cases.append((low, high, targets[number]))
        _Expander(function, block, targets[0]).search(cases)
    if switches:
        order_blocks(function)


class _Expander(Builder):
    def __init__(self, function: Function, block: Block, default: Block) -> None:
        super().__init__(function)
        self.block, self.pos = block, block.exit.pos
        self.value = block.exit.args[0].resolved()
        self.default = default

    def search(self, cases: list[Case]) -> None:
        if len(cases) < _FEWEST_FOR_TABLE:
            for low, high, target in cases:
                self._branch(self._within(low, high), target)
            set_exit(self.block, Value(ops.JUMP, VOID, [], 0, None, self.pos), [self.default])
        elif cases[-1][1] - cases[0][0] < _ENTRIES_PER_CASE * len(cases):
            self._table(cases)
        else:
            # Cut at the widest gap near the middle, which tends to leave tables whole.
            quarter = len(cases) // 4
            middle = range(quarter, len(cases) - quarter + 1)
            cut = max(middle, key=lambda at: (cases[at][0] - cases[at - 1][1], -abs(2 * at - len(cases))))
            upper = Block()
            self._branch(self.compare(ops.GE, self.value, self.const(self.value.type, cases[cut][0])), upper)
            self.search(cases[:cut])
            self.block = upper
            self.search(cases[cut:])

    def _within(self, low: int, high: int) -> Value:
        type = self.value.type
        if low == high:
            return self.compare(ops.EQ, self.value, self.const(type, low))
        return self.compare(ops.ULE, self.offset(self.value, -low), self.const(type, high - low))

    def _branch(self, condition: Value, target: Block, expected: int = 0) -> None:
        following = Block()
        set_exit(self.block, Value(ops.BRANCH, VOID, [condition], expected, None, self.pos), [target, following])
        self.block = following

    def _table(self, cases: list[Case]) -> None:
        first, last = cases[0][0], cases[-1][1]
        first = 0 if 0 < first < 4 else first  # a few more entries, for one subtraction less
        index = self.offset(self.value, -first)
        self._branch(self.compare(ops.UGT, index, self.const(index.type, last - first)), self.default, -PROBABLY)
        entries = [self.default] * (last - first + 1)
        for low, high, target in cases:
            entries[low - first : high - first + 1] = [target] * (high - low + 1)
        numbers = {target: number for number, target in enumerate(dict.fromkeys(entries))}
        index = index if index.type is ops.I64 else self.emit(ops.ZEXT, ops.I64, [index])
        table = Value(SWITCH, VOID, [index], 0, [numbers[entry] for entry in entries], self.pos)
        set_exit(self.block, table, list(numbers))
