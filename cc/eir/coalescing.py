"""Gives a phi and its argument the same cell wherever their lives allow, so that the copy between them goes.

This works on the finished instructions, where values that share a cell need no special care. A jump to anything but
one of the function's own labels is a call, and comes back to the next line, or else never comes back.
"""

from .program import Operand

LABEL = ":"
type Line = tuple[Operand, ...]


def coalesce(lines: list[Line], copies: list[tuple[int, int]], prefix: str) -> list[Line]:
    """`copies` are the pairs of cells worth joining, best first. The function's own labels start with `prefix`."""
    bits: dict[Operand, int] = {}
    for cell in (*pair for pair in copies):
        bits.setdefault(cell, 1 << len(bits))
    clashes = _clashes(lines, bits, prefix)
    groups: dict[Operand, list[Operand]] = {cell: [cell] for cell in bits}
    for target, source in copies:
        one, other = groups[target][0], groups[source][0]
        if one != other and not (clashes[one] & bits[other] or clashes[other] & bits[one]):
            bits[one] |= bits[other]
            clashes[one] |= clashes[other]
            groups[one] += groups[other]
            groups.update(dict.fromkeys(groups[other], groups[one]))
    return [
        (*line[:2], groups[line[2]][0]) if line[0] in ("load", "store") and line[2] in groups else line
        for line in lines
    ]


def _clashes(lines: list[Line], bits: dict[Operand, int], prefix: str) -> dict[Operand, int]:
    """For each cell, those that are still needed when it is written."""
    clashes = dict.fromkeys(bits, 0)
    live_at: dict[Operand, int] = {}
    changed = True
    while changed:
        changed, live = False, 0
        for index in reversed(range(len(lines))):
            name, *operands = lines[index]
            if name == LABEL:
                changed |= live_at.get(operands[0], 0) != live
                live_at[operands[0]] = live
            elif name == "load":
                live |= bits.get(operands[1], 0)
            elif name == "store" and operands[1] in bits:
                live &= ~bits[operands[1]]
                before = lines[index - 1]
                copied = bits.get(before[2], 0) if before[:2] == ("load", operands[0]) else 0
                clashes[operands[1]] |= live & ~copied
            elif str(name).startswith("j") and str(operands[0]).startswith(prefix):
                live = live_at.get(operands[0], 0) | (0 if name == "jmp" else live)
            elif name == "jmp" and operands[0] == "D":
                live = 0
    return clashes
