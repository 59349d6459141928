"""Checks what every pass may assume of a function. Tests run it after each one; users never do."""

from collections import Counter

from . import ops
from .graph import find_dominators
from .model import Block, Function, Value
from .ops import COMPARISONS, EXITS, I32, I64, PHI

_SUCCESSORS = {ops.JUMP: 1, ops.BRANCH: 2, ops.RETURN: 0, ops.TRAP: 0}
_SHIFTS = (ops.SHL, ops.SHR, ops.SAR, ops.ROL)
_LOADS = (ops.LOAD, ops.VOLATILE_LOAD)
_STORES = (ops.STORE, ops.VOLATILE_STORE)


class MalformedIR(Exception):
    pass


def verify(function: Function) -> None:
    def require(holds: object, block: Block, what: str) -> None:
        if not holds:
            raise MalformedIR(f"{function.symbol.name}, b{block.index}: {what}")

    blocks = function.blocks
    edges = Counter((block, succ) for block in blocks for succ in block.succs)
    reverse_edges = Counter((pred, block) for block in blocks for pred in block.preds)
    require(edges == reverse_edges and set(edges.values()) <= {1}, blocks[0], "the edges are inconsistent")
    for index, block in enumerate(blocks):
        require(block.index == index, block, "is misnumbered")
        require(any(pred.index < index for pred in block.preds) if index else not block.preds, block, "is out of order")
        require(block.exit.op in EXITS, block, "does not end in an exit")
        require(len(block.succs) == _SUCCESSORS.get(block.exit.op, len(block.succs)), block, "has the wrong successors")
    find_dominators(function)

    places = {value: at for block in blocks for at, value in enumerate((*block.phis, *block.values, block.exit))}
    slots = set(function.slots)
    for value, at in places.items():
        block, name = value.block, value.op.name
        args = [arg.resolved() for arg in value.args]
        require(value.forward is None, block, f"a replaced {name} is still there")
        require((value.op is PHI) == (at < len(block.phis)), block, f"{name} is misplaced")
        arity = len(block.preds) if value.op is PHI else value.op.arity
        require(arity in (-1, len(args)), block, f"{name} has {len(args)} arguments")
        require(_types_agree(value, args), block, f"the types of {name} disagree")
        for index, arg in enumerate(args):
            if arg.op.constant:
                require(arg.op is not ops.SLOT or arg.aux in slots, block, f"{name} uses a slot that is gone")
                continue
            require(arg in places, block, f"{name} uses a {arg.op.name} that is in no block")
            if value.op is PHI:
                available = arg.block.dominates(block.preds[index])
            else:
                available = places[arg] < at if arg.block is block else arg.block.dominates(block)
            require(available, block, f"{name} uses a {arg.op.name} that does not dominate it")


def _types_agree(value: Value, args: list[Value]) -> bool:
    op, types = value.op, [arg.type for arg in args]
    if op in COMPARISONS:
        return value.type is I32 and types[0] is types[1]
    if op in _SHIFTS:
        return types == [value.type, I32]
    if op in _LOADS:
        return types == [I64] and value.type is value.aux.type
    if op in _STORES:
        return types == [I64, value.aux.type]
    if op is ops.SELECT:
        return types[1] is types[2] is value.type
    if op in (ops.SEXT, ops.ZEXT, ops.TRUNC):
        return (types[0], value.type) == ((I64, I32) if op is ops.TRUNC else (I32, I64))
    return all(type is value.type for type in types) if op is PHI or (op.pure and op.arity == 2) else True
