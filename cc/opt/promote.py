"""Turns stack slots into SSA values.

    store $x, 1                                 b1: ...
    b1: ... store $x, 2             ==>         b2: %x = phi 1, 2
    b2: %v = load $x; return %v                     return %x

A slot qualifies when its address is only ever loaded from and stored to. Each place in it that is accessed is a *cell*,
so a struct falls apart into its members. Within a block, a load takes the value last stored. What remains are loads at
the top of blocks, and these look for the nearest dominator that stores to the cell or joins two of its values. Phis are
made only when a look-up ends at such a join, so none is dead, and a look-up is a binary search, so the work does not
grow with variables times blocks.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from operator import attrgetter

from ..ir.builder import Builder
from ..ir.graph import find_dominators
from ..ir.model import Access, Block, Function, Slot, Value
from ..ir.ops import LOAD, PHI, SLOT, STORE


class Cell:
    __slots__ = ("access", "exposed", "is_read", "latest", "size")

    def __init__(self, access: Access) -> None:
        self.access = access  # its values have the form in which this reads them
        self.size = access.size
        self.is_read = False
        self.latest: dict[Block, Value] = {}  # what each block that stores to it leaves there
        self.exposed: list[Value] = []  # loads that no store in their block precedes


def promote_slots(function: Function) -> bool:
    """Returns whether any slot was promoted."""
    cells = _find_cells(function)
    promoted = any(cells.values())
    function.slots = [slot for slot in function.slots if slot.address not in cells]
    if not promoted:
        return False
    _forward_within_blocks(function, cells)
    find_dominators(function)
    frontiers = _dominance_frontiers(function)
    for slot_cells in cells.values():
        for cell in slot_cells.values():
            if cell.exposed:
                _forward_between_blocks(function, cell, frontiers)
    return True


def _find_cells(function: Function) -> dict[Value, dict[int, Cell]]:
    """The cells of each promotable slot, by its address and their offset."""
    cells: dict[Value, dict[int, Cell]] = {slot.address: {} for slot in function.slots}
    pinned: list[Slot] = []
    for block in function.blocks:
        for value in (*block.phis, *block.values, block.exit):
            args = value.args
            op = value.op
            if op is LOAD or op is STORE:
                if args[0].op is SLOT:
                    slot_cells = cells[args[0]]
                    cell = slot_cells.get(value.imm)
                    if cell is None:
                        cell = slot_cells[value.imm] = Cell(value.aux)
                    elif cell.size != value.aux.size:
                        pinned.append(args[0].aux)
                    if op is LOAD and not cell.is_read:
                        cell.access, cell.is_read = value.aux, True
                if op is STORE and args[1].op is SLOT:
                    pinned.append(args[1].aux)
            else:
                for arg in args:
                    if arg.op is SLOT:
                        pinned.append(arg.aux)
    for address, slot_cells in cells.items():
        if len(slot_cells) > 1 and any(low + slot_cells[low].size > high for low, high in pairwise(sorted(slot_cells))):
            pinned.append(address.aux)
    for slot in pinned:
        cells.pop(slot.address, None)
    return cells


def _forward_within_blocks(function: Function, cells: dict[Value, dict[int, Cell]]) -> None:
    builder = Builder(function)
    for block in function.blocks:
        builder.block, values = block, block.values
        kept = block.values = []
        for value in values:
            op = value.op
            if (op is not LOAD and op is not STORE) or value.args[0] not in cells:
                kept.append(value)
                continue
            cell = cells[value.args[0]][value.imm]
            access = cell.access
            if op is STORE:
                stored = value.args[1]
                if access.size < 4 or stored.type is not access.type:
                    builder.pos = value.pos
                    stored = builder.reload(stored, access)
                cell.latest[block] = stored
                continue
            known = cell.latest.get(block)
            if value.aux is access:
                value.forward = known
                if known is None:
                    cell.exposed.append(value)
                continue
            if known is None:
                known = Value(LOAD, access.type, value.args, value.imm, access)
                known.block = block
                cell.exposed.append(known)
            builder.pos = value.pos
            value.forward = builder.reload(known, value.aux)


def _dominance_frontiers(function: Function) -> list[list[Block]]:
    """For each block, the joins where its dominance ends."""
    frontiers: list[list[Block]] = [[] for _ in function.blocks]
    for join in function.blocks:
        if len(join.preds) > 1:
            for block in join.preds:
                while block is not join.dominator:
                    frontier = frontiers[block.index]
                    if frontier and frontier[-1] is join:
                        break
                    frontier.append(join)
                    block = block.dominator
    return frontiers


def _forward_between_blocks(function: Function, cell: Cell, frontiers: list[list[Block]]) -> None:
    latest = cell.latest
    if len(latest) == 1:
        [(home, stored)] = latest.items()
        if all(home.tree_start < load.block.tree_start < home.tree_end for load in cell.exposed):
            for load in cell.exposed:
                load.forward = stored
            return

    joins: dict[Block, Value | None] = {}  # with its phi, once one is needed
    pending = list(latest)
    while pending:
        for join in frontiers[pending.pop().index]:
            if join not in joins:
                joins[join] = None
                pending.append(join)
    starts, owners = _partition_tree({**latest, **joins}.keys(), function.blocks[0])
    undefined = function.const(cell.access.type, 0)
    unfilled: list[Value] = []

    def phi_at(join: Block) -> Value:
        phi = joins[join]
        if phi is None:
            phi = joins[join] = Value(PHI, undefined.type, [])
            phi.block = join
            join.phis.append(phi)
            unfilled.append(phi)
        return phi

    def at_end_of(block: Block) -> Value:
        owner = owners[bisect_right(starts, block.tree_start) - 1]
        return latest.get(owner) or (phi_at(owner) if owner in joins else undefined)

    for load in cell.exposed:
        block = load.block
        load.forward = phi_at(block) if block in joins else at_end_of(block.dominator) if block.preds else undefined
    while unfilled:
        phi = unfilled.pop()
        phi.args = [at_end_of(pred) for pred in phi.block.preds]


def _partition_tree(sites: Iterable[Block], root: Block) -> tuple[list[int], list[Block]]:
    """Cut the dominator tree's numbering into runs that have the same nearest dominator among `sites`."""
    starts, owners, around = [0], [root], [root]
    for site in (*sorted(sites, key=attrgetter("tree_start")), None):
        position = root.tree_end if site is None else site.tree_start
        while len(around) > 1 and around[-1].tree_end <= position:
            starts.append(around.pop().tree_end)
            owners.append(around[-1])
        if site is not None:
            starts.append(position)
            owners.append(site)
            around.append(site)
    return starts, owners
