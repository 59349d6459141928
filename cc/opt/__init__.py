"""The optimizer: one table of passes, each of which takes a function in SSA form and leaves it so."""

from collections.abc import Callable

from ..ir.model import Function
from .conditional_moves import convert_branches
from .dead import remove_dead_values
from .hoist import hoist_invariants
from .jumps import clean_jumps
from .promote import promote_slots
from .simplify import simplify


def promote_and_simplify_again(function: Function) -> None:
    """Promoting a pointer can reveal that what it points to never escapes."""
    if function.slots and promote_slots(function):
        simplify(function)
        remove_dead_values(function)


PASSES: list[Callable[[Function], object]] = [
    promote_slots,
    simplify,
    remove_dead_values,
    promote_and_simplify_again,
    clean_jumps,
    convert_branches,
    hoist_invariants,
]
