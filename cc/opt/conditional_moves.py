"""Replaces a branch around a little arithmetic by a selection, which cannot be mispredicted.

b1: branch %c, b2, b3                       b1: %n = neg %x
b2: %n = neg %x; jump b3           ==>          %r = select %c, %n, %x
b3: %r = phi %x, %n
"""

from ..ir.builder import Builder
from ..ir.graph import keep_only_successor, order_blocks, pred_index, remove_predecessor
from ..ir.model import Block, Function, Value
from ..ir.ops import BRANCH, F80, FEQ, FLT, FMAX, FMIN, FNE, JUMP, SELECT, Op
from .jumps import absorb_successor, join_straight_lines
from .simplify import forward_if_trivial

_MOST_SPECULATED = 3
_MOST_SELECTED = 2


def convert_branches(function: Function) -> None:
    builder = Builder(function)
    changed = False
    # Inner conditions first, so that their selections count as arithmetic for outer ones.
    for block in reversed(function.blocks):
        if block.exit.op is BRANCH and not block.exit.imm:
            changed |= _convert(builder, block)
    if changed:
        order_blocks(function)
        join_straight_lines(function)


def _leads_to(side: Block) -> Block:
    """The block after `side` if `side` is cheap and harmless to run always; else `side` itself."""
    if side.exit.op is not JUMP or len(side.preds) > 1 or side.phis or len(side.values) > _MOST_SPECULATED:
        return side
    for value in side.values:
        if not value.op.pure or value.op.traps or (value.args and value.args[0].type.is_float) or value.type.is_float:
            return side
    return side.succs[0]


def _extreme(condition: Value, choices: list[Value]) -> Op | None:
    """Floats can be selected only where they are the very ones compared."""
    compared = [arg.resolved() for arg in condition.args]
    if condition.op is not FLT or compared[0].type is F80:
        return None
    return FMIN if choices == compared else FMAX if choices == compared[::-1] else None


def _convert(builder: Builder, block: Block) -> bool:
    then, otherwise = block.succs
    join = _leads_to(then)
    if join is not _leads_to(otherwise) or join is block or block.exit.args[0].op in (FEQ, FNE):
        return False
    sides = [side for side in block.succs if side is not join]
    if_true, if_false = (pred_index(join, block if side is join else side) for side in block.succs)
    chosen = [phi for phi in join.phis if phi.args[if_true] is not phi.args[if_false]]
    condition = block.exit.args[0].resolved()
    choices = [(phi, [phi.args[if_true].resolved(), phi.args[if_false].resolved()]) for phi in chosen]
    if len(chosen) > _MOST_SELECTED or any(phi.type.is_float and not _extreme(condition, two) for phi, two in choices):
        return False
    if sum(len(side.values) for side in sides) > _MOST_SPECULATED:
        return False

    builder.block, builder.pos = block, block.exit.pos
    for side in sides:
        for value in side.values:
            builder.append(value)
        side.values = []
    for phi, two in choices:
        op = _extreme(condition, two)
        selected = builder.binary(op, *two) if op else builder.emit(SELECT, phi.type, [condition, *two])
        phi.args[if_true] = phi.args[if_false] = selected
    keep_only_successor(block, sides[0])
    if len(sides) == 2:
        remove_predecessor(join, sides[1])
    absorb_successor(block)
    if len(join.preds) == 1 and len(join.values) <= _MOST_SPECULATED:
        absorb_successor(block)
    else:
        join.phis = [phi for phi in join.phis if not forward_if_trivial(phi)]
    return True
