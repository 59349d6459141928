"""How values are divided into limbs, and the operations that this back end adds to the IR."""

from ..ir.model import ACCESSES
from ..ir.ops import F32, F64, F80, I32, I64, Op

LIMB_BITS = 24
LIMB_BYTES = 3

# The width of each limb, lowest first, by the value's size in bytes. The bits of a limb above its width are zero.
WIDTHS = {0: (), 1: (8,), 2: (16,), 4: (24, 8), 8: (24, 24, 16), 16: (24, 24, 16) * 2}
MOST_LIMBS = len(WIDTHS[16])

WHOLE = {type: ACCESSES[type.name] for type in (I32, I64, F32, F64, F80)}

ARGUMENT = Op("argument", 0)  # number imm, as the caller left it
VARIABLE_ARGUMENTS = -1  # the number of the one that points to them
KEPT_LOAD = Op("kept_load", 1, "effect")
OFFSET = Op("offset", 1)  # an address plus imm, in one limb

# Of operands that are one limb each.
WORD_PRODUCT = Op("word_product", 2)
WORD_QUOTIENT = Op("word_quotient", 2)
WORD_REMAINDER = Op("word_remainder", 2)

# libc/src/eir/machine.h declares and explains these.
PUTC, GETC, EXIT, PEEK, MOVE_BREAK, CONTEXT, RESUME = (
    Op(f"__eir_{name}", -1, "effect") for name in ("putc", "getc", "exit", "peek", "move_break", "context", "resume")
)
INTRINSICS = {op.name: op for op in (PUTC, GETC, EXIT, PEEK, MOVE_BREAK, CONTEXT, RESUME)}


def limbs_for(bits: int) -> int:
    return -(-bits // LIMB_BITS)
