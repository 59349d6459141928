"""Dominators, loops and edge edits, on random graphs."""

from random import Random

import pytest
from tcc_py.cc.ir import graph, ops
from tcc_py.cc.ir.model import Block, Function, Signature, Symbol, Value


def function_of(successors):
    function = Function(Symbol("f"), Signature(ops.VOID, []))
    blocks = function.blocks = [Block() for _ in successors]
    for block, numbers in zip(blocks, successors, strict=True):
        graph.set_exit(block, Value(ops.SWITCH, ops.VOID, []), [blocks[number] for number in numbers])
    graph.order_blocks(function)
    return function


def reached_without(function, avoided):
    return graph.postorder(function.blocks[0], lambda block: [] if block is avoided else block.succs)


@pytest.mark.parametrize("seed", range(4))
def test_a_block_dominates_what_cannot_be_reached_without_it(seed):
    random = Random(seed)
    for _ in range(100):
        size = random.randint(4, 20)
        function = function_of([random.sample(range(1, size), random.randint(1, 3)) for _ in range(size)])
        graph.find_dominators(function)
        for block in function.blocks:
            cut_off = set(function.blocks) - set(reached_without(function, block))
            assert {other for other in function.blocks if block.dominates(other)} == cut_off | {block}


def test_very_deep_loops_count_as_part_of_the_one_around_them():
    depth = 100
    headers = [[number + 1] for number in range(depth + 1)]
    latches = [[depth - number, depth + number + 2] for number in range(depth)]
    function = function_of([*headers, *latches, []])
    loops = graph.find_loops(function)
    assert 8 < len(loops) < depth
    assert [len(loop.blocks) for loop in reversed(loops)] == [2 * (depth - level) for level in range(len(loops))]
    assert function.blocks[depth].loop is loops[0]


def test_phis_follow_their_edges():
    function = function_of([range(1, 21), *[[21]] * 20, []])
    join = function.blocks[-1]
    join.phis = [Value(ops.PHI, ops.I32, [function.const(ops.I32, pred.index) for pred in join.preds])]
    random = Random(0)
    for _ in range(10):
        graph.remove_predecessor(join, random.choice(join.preds))
        middle = graph.split_edge(last := join.preds[-1], 0)
        middle.index = last.index
        assert all(join.phis[0].args[graph.pred_index(join, each)].imm == each.index for each in join.preds)
    assert len(join.preds) == 10
