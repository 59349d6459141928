"""Removes the values that no effect depends on. It leaves no argument forwarded, and every value's uses counted."""

from ..ir.model import Function, Value


def remove_dead_values(function: Function) -> None:
    live: list[Value] = []
    for block in function.blocks:
        for phi in block.phis:
            phi.uses = 0
        for value in block.values:
            value.uses = 0
            if value.op.effect:
                live.append(value)
        live.append(block.exit)
    for value in live:  # which grows as we go
        for arg in value.args:
            if arg.forward is not None:
                arg = arg.resolved()
                value.args[:] = map(Value.resolved, value.args)
            if not arg.uses and not arg.op.effect:
                live.append(arg)
            arg.uses += 1
    for block in function.blocks:
        if block.phis:
            block.phis = [phi for phi in block.phis if phi.uses]
        block.values = [value for value in block.values if value.uses or value.op.effect]
