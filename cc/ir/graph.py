"""The control-flow graph: editing its edges, ordering its blocks, and finding dominators and loops."""

from collections.abc import Callable, Iterable

from .model import Block, Function, Value
from .ops import JUMP, VOID

_DEEPEST_LOOP = 24  # deeper ones count as part of the loop around them, as each level lists all the blocks inside it


def set_exit(block: Block, exit: Value, successors: list[Block]) -> None:
    """End a block. The caller gives the successors' phis their new arguments."""
    block.exit = exit
    exit.block = block
    block.succs = successors
    for successor in successors:
        successor.preds.append(block)


def pred_index(block: Block, pred: Block) -> int:
    """Which of the block's predecessors `pred` is, without a search: thousands of edges may meet at one label.

    The edits below keep the answers up to date. After any other, the first wrong answer has them all made anew.
    """
    preds = block.preds
    index = block.pred_indexes.get(pred, -1) if block.pred_indexes else -1
    if not 0 <= index < len(preds) or preds[index] is not pred:
        block.pred_indexes = {each: at for at, each in enumerate(preds)}
        index = block.pred_indexes[pred]
    return index


def set_predecessor(block: Block, index: int, pred: Block) -> None:
    """Replace one, or add one just past the last."""
    block.preds[index : index + 1] = [pred]
    if block.pred_indexes:
        block.pred_indexes[pred] = index


def remove_predecessor(block: Block, pred: Block) -> None:
    """The last one takes its place."""
    index = pred_index(block, pred)
    set_predecessor(block, index, block.preds[-1])
    block.preds.pop()
    for phi in block.phis:
        phi.args[index] = phi.args[-1]
        phi.args.pop()


def keep_only_successor(block: Block, kept: Block) -> None:
    """Turn a block's exit into a jump."""
    for successor in block.succs:
        if successor is not kept:
            remove_predecessor(successor, block)
    block.succs = [kept]
    block.exit.op, block.exit.args, block.exit.imm, block.exit.aux = JUMP, [], 0, None


def split_edge(pred: Block, succ_index: int) -> Block:
    """Put a new, empty block on one of the edges out of `pred`."""
    block = pred.succs[succ_index]
    middle = Block()
    middle.exit = Value(JUMP, VOID, [])
    middle.exit.block = middle
    middle.preds, middle.succs = [pred], [block]
    pred.succs[succ_index] = middle
    set_predecessor(block, pred_index(block, pred), middle)
    return middle


def postorder[Node](start: Node, successors: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """All that `start` leads to, depth first. Reversed, it has the successor that was visited last come first."""
    reached = {start}
    order = []
    stack = [(start, iter(successors(start)))]
    while stack:
        for successor in stack[-1][1]:
            if successor not in reached:
                reached.add(successor)
                stack.append((successor, iter(successors(successor))))
                break
        else:
            order.append(stack.pop()[0])
    return order


def order_blocks(function: Function) -> None:
    """Restore reverse postorder, close to the order of the source, and drop what is no longer reached."""
    order = postorder(function.blocks[0], lambda block: reversed(block.succs))
    order.reverse()
    reached = set(order)
    for index, block in enumerate(order):
        block.index = index
        if not reached.issuperset(block.preds):
            for phi in block.phis:
                phi.args = [arg for arg, pred in zip(phi.args, block.preds, strict=True) if pred in reached]
            block.preds = [pred for pred in block.preds if pred in reached]
    function.blocks = order
    function.has_dominators = False


def find_dominators(function: Function) -> None:
    """Cooper, Harvey and Kennedy's algorithm. One round is exact unless some loop has two entries."""
    if function.has_dominators:
        return
    blocks = function.blocks
    blocks[0].dominator = blocks[0]
    backward: list[tuple[Block, Block]] = []
    first_round = True
    while first_round or not all(block.dominator.dominates(pred) for pred, block in backward):
        # The join for which each block was last passed, so that a long chain of `else if`s is climbed once.
        climbed_for = [blocks[0]] * len(blocks)
        for block in blocks[1:]:
            common = None
            for pred in block.preds:
                if first_round and pred.index >= block.index:
                    backward.append((pred, block))
                elif common is None:
                    common = pred
                else:
                    while pred is not common and climbed_for[pred.index] is not block:
                        if pred.index > common.index:
                            climbed_for[pred.index] = block
                            pred = pred.dominator
                        else:
                            common = common.dominator
            assert common is not None
            block.dominator = common
        _number_tree(blocks)
        first_round = False
    function.has_dominators = True


def _number_tree(blocks: list[Block]) -> None:
    sizes = [1] * len(blocks)
    for block in blocks[:0:-1]:
        sizes[block.dominator.index] += sizes[block.index]
    # Each block's `tree_end` grows as its children take their share of its range.
    blocks[0].tree_start, blocks[0].tree_end = 0, 1
    for block in blocks[1:]:
        parent = block.dominator
        start = block.tree_start = parent.tree_end
        block.tree_end = start + 1
        parent.tree_end = start + sizes[block.index]


class Loop:
    """A natural loop. `blocks` starts with the header, and includes those of inner loops."""

    __slots__ = ("blocks", "depth", "header", "innermost", "parent")

    def __init__(self, header: Block) -> None:
        self.header = header
        self.parent: Loop | None = None
        self.blocks: list[Block] = []
        self.depth = 1
        self.innermost = True

    def holds(self, block: Block) -> bool:
        loop = block.loop
        while loop is not None and loop is not self:
            loop = loop.parent
        return loop is self


def find_loops(function: Function) -> list[Loop]:
    """Set each block's innermost loop, and list the loops, inner before outer."""
    retreating = []
    for block in function.blocks:
        block.loop = None
        for pred in block.preds:
            if pred.index >= block.index:
                retreating.append(block)
                break
    if not retreating:
        return []
    find_dominators(function)
    loops = []
    for header in reversed(retreating):
        pending = [pred for pred in header.preds if header.dominates(pred)]
        if pending:
            loops.append(_claim_blocks(Loop(header), pending))
    stand_ins: dict[Loop | None, Loop] = {}
    for loop in reversed(loops):
        if loop.parent is not None:
            loop.depth = loop.parent.depth + 1
            if loop.depth > _DEEPEST_LOOP:
                stand_ins[loop] = stand_ins.get(loop.parent, loop.parent)
    for block in function.blocks:
        around = block.loop = stand_ins.get(block.loop, block.loop)
        while around is not None:
            around.blocks.append(block)
            around = around.parent
    return [loop for loop in loops if loop not in stand_ins]


def _claim_blocks(loop: Loop, pending: list[Block]) -> Loop:
    loop.header.loop = loop
    while pending:
        block = pending.pop()
        inner = block.loop
        if inner is None:
            block.loop = loop
            pending += block.preds
            continue
        while inner.parent is not None:
            inner = inner.parent
        if inner is not loop:
            inner.parent = loop
            loop.innermost = False
            pending += inner.header.preds
    return loop
