"""What a function can do without: the limbs that nothing reads, and the cells that no call can disturb."""

from collections.abc import Hashable, Mapping, Sequence

from ..ir import ops
from ..ir.graph import postorder
from ..ir.model import Block, Function, Value
from . import operations
from .operations import MOST_LIMBS, WIDTHS, limbs_for

# The low limbs of their results depend on the low limbs of their operands alone.
_UPWARD = {ops.ADD, ops.SUB, ops.MUL, ops.OR, ops.XOR, ops.NEG, ops.NOT, ops.SEXT, ops.ZEXT, ops.TRUNC, ops.PHI}
_READ_ONE_LIMB = {
    *(ops.LOAD, ops.SEXT8, ops.SEXT16, ops.DISPATCH, ops.STACK_RESTORE),
    *(operations.KEPT_LOAD, operations.OFFSET, operations.PUTC, operations.EXIT, operations.PEEK),
    *(operations.WORD_PRODUCT, operations.WORD_QUOTIENT, operations.WORD_REMAINDER),
}


def demanded_limbs(function: Function) -> dict[Value, int]:
    """How many low limbs of each value matter. An address has one, so most index arithmetic is done in a word."""
    demand: dict[Value, int] = {}
    pending = [value for block in function.blocks for value in (*block.values, block.exit) if value.op.effect]
    while pending:
        value = pending.pop()
        for index, arg in enumerate(value.args):
            wanted = min(_wanted(value, index, demand.get(value, 0)), len(WIDTHS[arg.type.size]))
            if wanted > demand.get(arg, 0):
                demand[arg] = wanted
                pending.append(arg)
    return demand


def _wanted(value: Value, index: int, demand: int) -> int:
    op = value.op
    if op in _UPWARD or (op is ops.SELECT and index):
        return demand
    if op is ops.SHL and value.args[1].op is ops.CONST:
        return demand
    if op is ops.AND:
        mask = value.args[1 - index]
        return min(demand, limbs_for(mask.imm.bit_length())) if mask.op is ops.CONST and mask.imm > 0 else demand
    if op is ops.STORE:
        return len(WIDTHS[value.aux.size]) if index else 1
    return 1 if op in _READ_ONE_LIMB or (op is ops.CALL and not index) else MOST_LIMBS


def live_out(function: Function) -> dict[Block, set[Value]]:
    """The values that are still needed when each block ends, the arguments of its successors' phis among them."""
    home = {value: block for block in function.blocks for value in (*block.phis, *block.values)}
    result: dict[Block, set[Value]] = {block: set() for block in function.blocks}
    for block in function.blocks:
        pending = [(arg, pred) for phi in block.phis for arg, pred in zip(phi.args, block.preds, strict=True)]
        used = {arg for value in (*block.values, block.exit) for arg in value.args if home.get(arg, block) is not block}
        pending += [(value, pred) for value in used for pred in block.preds]
        while pending:
            value, at = pending.pop()
            if value in home and value not in result[at]:
                result[at].add(value)
                if home[value] is not at:
                    pending += [(value, pred) for pred in at.preds]
    return result


def live_across_calls(function: Function) -> dict[Value, set[Value]]:
    across = {}
    for block, live in live_out(function).items():
        for value in reversed((*block.values, block.exit)):
            live.discard(value)
            if value.op is ops.CALL:
                across[value] = set(live)
            live.update(arg for arg in value.args if not arg.op.constant)
    return across


def components[Node: Hashable](successors: Mapping[Node, Sequence[Node]]) -> dict[Node, Node]:
    """For each node, one that stands for all those that lie on a cycle with it (Kosaraju's algorithm)."""
    predecessors: dict[Node, list[Node]] = {node: [] for node in successors}
    for node, targets in successors.items():
        for target in targets:
            predecessors[target].append(node)
    leaders: dict[Node, Node] = {}
    order: list[Node | None] = postorder(None, lambda node: list(successors) if node is None else successors[node])
    for leader in reversed(order):
        if leader is not None and leader not in leaders:
            members = postorder(leader, lambda node: [each for each in predecessors[node] if each not in leaders])
            leaders.update(dict.fromkeys(members, leader))
    return leaders
