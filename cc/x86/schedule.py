"""Computes `x + constant` as late as it can, so that the result may take the register of x.

    %next = add %p, 1                           %c = load %p
    %c = load %p                       ==>      %next = add %p, 1

Otherwise every `*p++` would keep both pointers alive, and cost a register and a move.
"""

from ..ir.model import Block, Function, Value
from ..ir.ops import ADD, CONST


def postpone_increments(function: Function) -> None:
    """Needs counted uses, and the edges into phis split."""
    # An increment that only a phi uses belongs on that phi's edge.
    for block in function.blocks:
        for phi in block.phis:
            for arg, edge in zip(phi.args, block.preds, strict=True):
                if arg.uses == 1 and _is_increment(arg) and edge.preds == [arg.block] and _is_worth_a_jump(arg, edge):
                    arg.block.values.remove(arg)
                    edge.values.append(arg)
                    arg.block = edge
    for block in function.blocks:
        if len(block.values) > 1:
            _postpone_within(block)


def _is_increment(value: Value) -> bool:
    return value.op is ADD and value.args[1].op is CONST and value.args[0].uses > 1


def _is_worth_a_jump(increment: Value, edge: Block) -> bool:
    """As in `while (n--)`, where the branch still needs the old value."""
    tested = increment.block.exit.args
    old = increment.args[0]
    return bool(edge.values) or old in tested or any(old in condition.args for condition in tested)


def _postpone_within(block: Block) -> None:
    waiting: dict[Value, None] = {}
    values: list[Value] = []
    for value in block.values:
        if waiting:
            for arg in value.args:
                if arg in waiting:
                    del waiting[arg]
                    values.append(arg)
        if value.op is ADD and _is_increment(value):
            waiting[value] = None
        elif value.op.arity < 0 and waiting:  # a call: one of the two has to survive it, never both
            values += [*waiting, value]
            waiting.clear()
        else:
            values.append(value)
    block.values = [*values, *waiting]
