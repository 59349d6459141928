"""Whether a store can change what a load reads."""

from ..ir.model import Value
from ..ir.ops import ADD, CALL, GLOBAL, SLOT, VOID, Type


def only_reads(effect: Value) -> bool:
    """Whether it is a call that leaves all memory as it was."""
    if effect.op is not CALL or effect.args[0].op is not GLOBAL or effect.type is VOID:
        return False
    return bool(effect.args[0].aux.only_reads) and all(isinstance(shape, Type) for shape in effect.aux.parameters)


def may_overlap(first: Value, second: Value) -> bool:
    """Of two loads or stores."""
    one, other = first.args[0], second.args[0]
    if one is other:
        return bool(first.imm < second.imm + second.aux.size and second.imm < first.imm + first.aux.size)
    one, other = _origin(one), _origin(other)
    if one is other:
        return True  # whatever the types: programs pun through a cast pointer, and expect it to work
    if _is_whole_object(one) and _is_whole_object(other):
        return one.aux is other.aux
    family, other_family = first.aux.family, second.aux.family
    return not family or not other_family or family == other_family


def _origin(address: Value) -> Value:
    """The pointer that an address is indexed from."""
    for _ in range(4):
        if address.op is not ADD:
            break
        address = address.args[0]
    return address


def _is_whole_object(address: Value) -> bool:
    return address.op is SLOT or (address.op is GLOBAL and not address.aux.aliased)
