"""Moves what a loop computes anew each time, with the same result, to just before the loop.

    b1: ...                                     b1: %n = load @limit
    b2: %n = load @limit               ==>      b2: branch (lt %i, %n), b2, b3
        branch (lt %i, %n), b2, b3

Each hoisted value needs a register for the whole loop, so only small loops take part, and none that calls a function
which might write.
"""

from ..ir.graph import Loop, find_loops, order_blocks, split_edge
from ..ir.model import Function, Value
from ..ir.ops import CALL, COMPARISONS, GLOBAL, LOAD, SLOT, STORE
from .aliases import may_overlap, only_reads

_LARGEST_LOOP = 250  # in values, and in blocks
_MOST_HOISTED = 16


def hoist_invariants(function: Function) -> None:
    changed = False
    for loop in find_loops(function):
        changed |= _hoist(loop)
    if changed:
        order_blocks(function)


def _hoist(loop: Loop) -> bool:
    if len(loop.blocks) > _LARGEST_LOOP or sum(len(block.values) for block in loop.blocks) > _LARGEST_LOOP:
        return False
    header = loop.header
    inside = set(loop.blocks)
    entries = [pred for pred in header.preds if pred not in inside]
    if len(entries) != 1:
        return False
    stores = [value for block in loop.blocks for value in block.values if value.op.effect and not only_reads(value)]
    if any(store.op is not STORE for store in stores):
        return False
    for store in stores:
        store.args[0] = store.args[0].resolved()
    latches = [pred for pred in header.preds if pred in inside]

    hoisted: dict[Value, None] = {}
    for block in loop.blocks:
        if block.loop is not loop or not all(block.dominates(latch) for latch in latches):
            continue
        for value in block.values:
            args = value.args = [arg.resolved() for arg in value.args]
            invariant = all(arg.op.constant or arg in hoisted or arg.block not in inside for arg in args)
            # Only the header is sure to run once the loop is entered.
            if invariant and len(hoisted) < _MOST_HOISTED and _can_move(value, stores, always_runs=block is header):
                hoisted[value] = None
    if not hoisted:
        return False

    before = entries[0]
    if len(before.succs) > 1:
        before = split_edge(before, before.succs.index(header))
        before.tree_start, before.tree_end = header.tree_start, header.tree_end
        before.loop = around = loop.parent
        while around is not None and len(around.blocks) <= _LARGEST_LOOP:
            around.blocks.insert(around.blocks.index(header), before)
            around = around.parent
    for block in loop.blocks:
        block.values = [value for value in block.values if value not in hoisted]
    for value in hoisted:
        value.block = before
        before.values.append(value)
    return True


def _can_move(value: Value, stores: list[Value], always_runs: bool) -> bool:
    if value.op is CALL:  # as in `i < strlen(s)`
        return always_runs and not stores
    if value.op is not LOAD:
        may_trap = value.op.traps or value.type.is_float
        return value.op.pure and value.op not in COMPARISONS and (always_runs or not may_trap)
    address = value.args[0]
    exists = address.op is SLOT or (address.op is GLOBAL and not address.aux.weak and 0 <= value.imm < 8)
    return (always_runs or exists) and not any(may_overlap(store, value) for store in stores)
