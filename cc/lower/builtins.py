"""The operations that C cannot spell (see `tree.Builtin`)."""

from .. import tree
from ..ir import ops
from ..ir.model import Value
from ..ir.ops import I32, I64
from . import atomics, pairs
from .calls import arrived
from .context import Lowering, lowers
from .places import read, snapshot
from .shapes import access_of, scalar_access

_COUNTS = {"clz": ops.CLZ, "ctz": ops.CTZ, "popcount": ops.POPCOUNT}


@lowers(tree.Builtin)
def _builtin(cx: Lowering, node: tree.Builtin) -> Value:
    args = [cx.value(argument) for argument in node.arguments]
    cx.pos, type = node.pos, node.type
    match node.name:
        case "expect":
            return args[0]
        case "constant_p":
            return cx.emit(ops.IS_CONSTANT, I32, args) if cx.optimize else cx.const(I32, 0)
        case "va_start":
            return cx.emit(ops.VA_START, ops.VOID, args[:1])
        case "va_arg":
            address = cx.emit(ops.VA_ARG, I64, [args[0], cx.allocate(16, 16)], 0, cx.unit.shapes.of(type))
            if access_of(type) is None:
                return snapshot(cx, address, type)
            return arrived(cx, read(cx, (address, 0, True), type.unqualified), type)
        case "alloca":
            cx.frame.never_undone.update(action for _, action in cx.frame.undo if isinstance(action, Value))
            return cx.emit(ops.ALLOCA, I64, args)
        case "frame_address":
            return cx.emit(ops.FRAME_ADDRESS, I64, [], args[0].imm)
        case "return_address":
            return cx.emit(ops.RETURN_ADDRESS, I64, [], args[0].imm)
        case "trap" | "unreachable":
            cx.end(ops.TRAP, [], [])
            return cx.nothing
        case "clz" | "ctz" | "popcount":
            count = cx.unary(_COUNTS[node.name], args[0])
            return count if count.type is I32 else cx.emit(ops.TRUNC, I32, [count])
        case "bswap":
            swapped = cx.unary(ops.BSWAP, args[0])
            return cx.shift(ops.SHR, swapped, 16) if type.size == 2 else swapped
        case "fabs":
            return cx.unary(ops.FABS, args[0])
        case "sqrt":
            return cx.unary(ops.SQRT, args[0])
        case "bit_cast":
            return cx.reload(args[0], scalar_access(type))
        case "complex":
            return pairs.join(cx, type, *args)
        case "atomic_exchange":
            return atomics.swap(cx, ops.EXCHANGE, args[0], scalar_access(type), args[1])
        case "atomic_compare_exchange":
            return atomics.swap(cx, ops.COMPARE_EXCHANGE, args[0], scalar_access(type), *args[1:])
        case "fence":
            return cx.emit(ops.FENCE, ops.VOID, [])
    raise cx.unsupported(node.pos, f"__builtin_{node.name}")
