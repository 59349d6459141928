"""Shortens paths: skips empty blocks, skips tests whose answer a phi already holds, and joins straight lines.

    b1: jump b3                                 b1: jump b4
    b2: jump b3                        ==>      b2: branch %x, b4, b5
    b3: %c = phi 1, %x; branch %c, b4, b5

Needs counted uses, and leaves them no lower than they are.
"""

from ..ir.fold import holds
from ..ir.graph import order_blocks, pred_index, remove_predecessor, set_predecessor
from ..ir.model import Block, Function, Value
from ..ir.ops import BRANCH, CONST, JUMP, MIRROR
from .simplify import forward_if_trivial


def clean_jumps(function: Function) -> None:
    edges = _Edges()
    for block in function.blocks:
        if block.phis and block.exit.op is BRANCH:
            _skip_known_test(block, edges)
    for block in function.blocks[:0:-1]:
        if block.exit.op is JUMP and not block.values and not block.phis and block.label is None:
            _skip_empty(block, edges)
    order_blocks(function)
    join_straight_lines(function)


class _Edges:
    def __init__(self) -> None:
        self._succ_indexes: dict[Block, dict[Block, int]] = {}  # a switch has too many successors to search

    def redirect(self, pred: Block, through: Block, target: Block, arguments: list[Value]) -> bool:
        """Send `pred` straight to `target`, whose phis take these arguments, unless it has an edge there already."""
        indexes = self._succ_indexes.get(pred)
        if indexes is None:
            indexes = self._succ_indexes[pred] = {succ: index for index, succ in enumerate(pred.succs)}
        if target in indexes:
            return False
        index = indexes[target] = indexes.pop(through)
        pred.succs[index] = target
        set_predecessor(target, len(target.preds), pred)
        for phi, argument in zip(target.phis, arguments, strict=True):
            phi.args.append(argument)
            argument.uses += 1
        return True


def _skip_empty(block: Block, edges: _Edges) -> None:
    target = block.succs[0]
    if target is block:
        return
    arguments = []
    if target.phis:
        # One edge is enough to carry the phis' copies; several would each repeat them.
        if len(block.preds) > 1:
            return
        index = pred_index(target, block)
        arguments = [phi.args[index] for phi in target.phis]
    block.preds = [pred for pred in block.preds if not edges.redirect(pred, block, target, arguments)]


def _skip_known_test(block: Block, edges: _Edges) -> None:
    """Where a block does nothing but test a phi, predecessors that bring a constant need not pass through it."""
    condition = tested = block.exit.args[0]
    if block.values:
        if block.values != [condition] or condition.op not in MIRROR or condition.args[1].op is not CONST:
            return
        tested = condition.args[0]
    if tested not in block.phis or (condition is not tested and condition.uses > 1) or block in block.succs:
        return
    if not any(arg.op is CONST for arg in tested.args):
        return
    # The block will no longer dominate its successors, so its phis may be used only by their phis.
    passed_on = [[phi.args[pred_index(target, block)] for phi in target.phis] for target in block.succs]
    if any(phi.uses != (phi is tested) + passed_on[0].count(phi) + passed_on[1].count(phi) for phi in block.phis):
        return
    for index in reversed(range(len(block.preds))):
        pred, known = block.preds[index], tested.args[index]
        if known.op is not CONST:
            continue
        side = 0 if (known.imm if condition is tested else holds(condition.op, known, condition.args[1])) else 1
        arguments = [arg.args[index] if arg in block.phis else arg for arg in passed_on[side]]
        if edges.redirect(pred, block, block.succs[side], arguments):
            remove_predecessor(block, pred)


def join_straight_lines(function: Function) -> None:
    kept: list[Block] = []
    for block in function.blocks:
        if block.index < 0:
            continue
        block.index = len(kept)
        kept.append(block)
        while block.exit.op is JUMP and len(block.succs[0].preds) == 1:
            absorb_successor(block)
    function.blocks = kept
    function.has_dominators = False


def absorb_successor(block: Block) -> None:
    """Append to `block` its only successor, of which it is the only predecessor."""
    following = block.succs[0]
    for phi in following.phis:
        forward_if_trivial(phi)
    for value in following.values:
        value.block = block
    block.values += following.values
    block.exit, block.succs = following.exit, following.succs
    block.exit.block = block
    for successor in block.succs:
        set_predecessor(successor, pred_index(successor, following), block)
    following.index = -1
