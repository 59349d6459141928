"""Guesses how often each block runs, and puts the blocks in the order in which they will be printed.

The guesses are Ball and Larus's kind: loops repeat, errors are rare, two values are seldom equal. A likely successor
follows its block, so that it is reached without a jump, and blocks that hardly ever run go to the end.
"""

from ..ir import ops
from ..ir.graph import Loop, find_loops, order_blocks, postorder, split_edge
from ..ir.model import Block, Function
from ..ir.ops import BRANCH, CALL, CONST, GLOBAL, TRAP
from .machine import ENTRY_FREQUENCY, MachineBlock

PROBABLY = 2  # a weaker expectation for a BRANCH than the programmer's 1

_EXPECTED = {1: 0.98, -1: 0.02, PROBABLY: 0.8, -PROBABLY: 0.2}
_RARE = 0.02
_MOST_ROUNDS = 50
_LEAST_LOOP_ENTRIES = 0.1

type Place = tuple[bool, int, int]  # sorts the blocks: whether it is rare, then its order
type Odds = dict[Block, list[float]]  # of each successor


def lay_out_blocks(function: Function) -> dict[Block, MachineBlock]:
    """Also splits the edges that phis' copies need a block of their own on."""
    _split_edges(function)
    if not function.optimize or len(function.blocks) == 1:
        blocks = {block: MachineBlock(ENTRY_FREQUENCY) for block in function.blocks}
    else:
        loops = find_loops(function)
        odds = _guess_odds(function)
        frequencies = _estimate_frequencies(function, loops, odds)
        places = _order(function, odds)
        tops = {loop: _rotate(loop, places) for loop in loops}
        order = sorted(places, key=places.__getitem__)
        blocks = {block: MachineBlock(1 + int(ENTRY_FREQUENCY * frequencies[block])) for block in order}
        for loop, top in tops.items():
            blocks[top].aligned = loop.innermost and frequencies[top] > 1
    for block, machine in blocks.items():
        machine.preds = [blocks[pred] for pred in block.preds]
        machine.succs = [blocks[succ] for succ in block.succs]
    return blocks


def _split_edges(function: Function) -> None:
    changed = False
    for block in function.blocks:
        if len(block.succs) > 1:
            for index, succ in enumerate(block.succs):
                if succ.phis:
                    split_edge(block, index)
                    changed = True
    if changed:
        order_blocks(function)


def _guess_odds(function: Function) -> Odds:
    doomed: set[Block] = set()  # leads only to `abort` and its like
    calling: set[Block] = set()
    odds: Odds = {}
    for block in reversed(function.blocks):
        succs = block.succs
        for value in block.values:
            if value.op is CALL:
                calling.add(block)
                if value.args[0].op is GLOBAL and value.args[0].aux.cold:
                    doomed.add(block)
        if block.exit.op is TRAP or (succs and doomed.issuperset(succs)):
            doomed.add(block)
        if block.exit.op is BRANCH:
            chance = _chance_of_branching(block, doomed, calling)
            odds[block] = [chance, 1 - chance]
        else:
            odds[block] = [1 / len(succs)] * len(succs) if succs else []
    return odds


def _chance_of_branching(block: Block, doomed: set[Block], calling: set[Block]) -> float:
    yes, no = block.succs
    if (yes in doomed) != (no in doomed):
        return 0.001 if yes in doomed else 0.999
    if block.exit.imm:
        return _EXPECTED[block.exit.imm]
    loop = block.loop
    if loop is not None and loop.holds(yes) != loop.holds(no):
        stays = yes if loop.holds(yes) else no
        chance = 0.9 if stays is loop.header or block is loop.header or stays.succs == [loop.header] else 0.95
        return chance if stays is yes else 1 - chance
    condition = block.exit.args[0]
    op = condition.op
    if op is ops.EQ or op is ops.FEQ:
        ratio = 0.6
    elif op in (ops.LT, ops.LE, ops.GT, ops.GE) and condition.args[1].op is CONST and condition.args[1].imm == 0:
        ratio = 0.5 if op is ops.LT or op is ops.LE else 2
    else:
        ratio = 1 / 0.6 if op is ops.NE or op is ops.FNE or (op is not ops.AND and condition.type is ops.I64) else 1
    if _gives_up(yes) != _gives_up(no):
        ratio *= 0.4 if _gives_up(yes) else 2.5
    if yes in calling and len(yes.preds) == 1:
        ratio /= 2
    if no in calling and len(no.preds) == 1:
        ratio *= 2
    return ratio / (1 + ratio)


def _gives_up(block: Block) -> bool:
    """Whether it does nothing but return a constant, as after a failed check."""
    return block.exit.op is ops.RETURN and not block.values and all(arg.op is CONST for arg in block.exit.args)


def _estimate_frequencies(function: Function, loops: list[Loop], odds: Odds) -> dict[Block, float]:
    """Wu and Larus's method: a loop whose header is reached again with probability p makes 1 / (1 - p) rounds."""
    rounds: dict[Block, float] = {}

    def spread(blocks: list[Block], least_entries: float = 0) -> tuple[dict[Block, float], float]:
        flow = dict.fromkeys(blocks, 0.0)
        first = blocks[0]
        flow[first], returning = 1.0, 0.0
        for block in blocks:
            if block in rounds:
                flow[block] = max(flow[block], least_entries) * rounds[block]
            runs = flow[block]
            for succ, chance in zip(block.succs, odds[block], strict=True):
                if succ is first:
                    returning += runs * chance
                elif succ.index > block.index and succ in flow:
                    flow[succ] += runs * chance
        return flow, returning

    for loop in loops:
        if loop.depth <= 8:
            rounds[loop.header] = 1 / max(1 - spread(loop.blocks)[1], 1 / _MOST_ROUNDS)
    # However many tests stand before a loop, the time goes there if it is reached at all.
    return spread(function.blocks, _LEAST_LOOP_ENTRIES)[0]


def _order(function: Function, odds: Odds) -> dict[Block, Place]:
    def unlikely_first(block: Block) -> list[Block]:
        return block.succs if block.exit.op is BRANCH and odds[block][0] < 0.3 else block.succs[::-1]

    order = postorder(function.blocks[0], unlikely_first)
    order.reverse()
    usual = {order[0]}
    for block in order:
        if block in usual:
            if block.exit.op is BRANCH:
                usual.update(
                    succ for succ, chance in zip(block.succs, odds[block], strict=True) if chance > _RARE * 1.01
                )
            else:
                usual.update(block.succs)
    return {block: (block not in usual, number, 0) for number, block in enumerate(order)}


def _rotate(loop: Loop, places: dict[Block, Place]) -> Block:
    """Move a test at the top of a loop to its bottom, which saves a jump each round. Gives the new top."""
    header = loop.header
    is_rare = places[header][0]
    body = [succ for succ in header.succs if loop.holds(succ)]
    if header.exit.op is not BRANCH or len(body) != 1 or places[body[0]][0] != is_rare:
        return header
    last = max((block for block in loop.blocks if places[block][0] == is_rare), key=places.__getitem__)
    # An empty block there is only the edge from a test that is at the bottom already.
    if last.succs != [header] or (not last.values and len(last.preds) == 1):
        return header
    places[header] = (is_rare, places[last][1], places[last][2] + 1)
    return body[0]
