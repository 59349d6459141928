"""The typed tree to IR.

Every variable gets a stack slot, and SSA form comes later, from `opt.promote`. A value that fits no IR type (a struct,
a complex number, an `__int128`) is represented by its address. Calls are inlined here, by lowering the callee's tree in
place, so constant arguments fold as the body is emitted.
"""

from . import builtins, expressions, inline_asm  # noqa: F401  (these fill the tables of `context`)
from .statements import lower_function
from .unit import Unit

__all__ = ["Unit", "lower_function"]
