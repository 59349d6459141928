"""Sorts a function's variables by how they are watched."""

from __future__ import annotations

from collections.abc import Iterator

from .. import tree
from ..ctype import ARRAY, STRUCT, UNION
from ..lower.context import STATEMENTS
from ..lower.shapes import access_of

# The attributes of each kind of node that may hold other nodes.
_PARTS = {
    kind: [
        name for base in kind.__mro__ for name in getattr(base, "__slots__", ()) if name not in ("parent", "children")
    ]
    for kind in STATEMENTS
}


class Variables:
    def __init__(self, function: tree.Function) -> None:
        variables = list(function.parameters)
        addressed: set[tree.Local] = set()
        assembly_operands: set[tree.Local] = set()
        may_lack_a_value: set[tree.Local] = set()
        for node in _nodes(function.body):
            if type(node) is tree.Block:
                variables += node.locals
            elif type(node) is tree.Declare and (node.items is None or node.local.type.size == 1):
                may_lack_a_value.add(node.local)  # a byte may be a copy of one that has none
            elif type(node) is tree.AddressOf and type(node.operand) is tree.LocalRef:
                addressed.add(node.operand.local)
            elif type(node) is tree.Asm:
                operands = [operand for _, _, operand in node.outputs + node.inputs]
                assembly_operands.update(operand.local for operand in operands if type(operand) is tree.LocalRef)
        # If main calls exit, what its variables point to is no leak, so they must be where the search will see them.
        if function.symbol.name == "main" and any(callee.name == "exit" for callee in function.calls):
            addressed.update(local for local in variables if local.type.size == 8 and local.modified)
            addressed.update(local for local in variables[len(function.parameters) :] if local.type.size == 8)

        self.in_memory: list[tree.Local] = []  # given out by the run-time library, and watched through their shadow
        self.flagged: list[tree.Local] = []  # ordinary variables, with a flag that is set while they have no value
        for local in dict.fromkeys(variables):
            if local.type.size < 0 or local.register:
                continue
            if local in addressed or local.type.kind in (ARRAY, STRUCT, UNION):
                self.in_memory.append(local)
            elif local.name and local in may_lack_a_value and local not in assembly_operands and access_of(local.type):
                self.flagged.append(local)


def _nodes(body: tree.Block) -> Iterator[tree.Node]:
    pending: list[object] = [body]
    while pending:
        item = pending.pop()
        if isinstance(item, tree.Node):
            yield item
            pending += [getattr(item, name, None) for name in _PARTS[type(item)]]
            if type(item) is tree.Declare:
                pending.append(item.local.cleanup)
        elif isinstance(item, list | tuple):
            pending += reversed(item)
