"""Calls of ISO C's functions that a few instructions can replace."""

from __future__ import annotations

from ..ir import ops
from ..ir.model import BYTES, Block, Signature, Value
from ..ir.ops import CONST, F32, F64, F80, I32, I64, Type
from .context import Join, Lowering

_LARGEST_EXPANDED = 128
_PROTOTYPES: dict[str, tuple[Type, list[Type]]] = {
    "memcpy": (I64, [I64, I64, I64]),
    "memmove": (I64, [I64, I64, I64]),
    "memset": (I64, [I64, I32, I64]),
    "strlen": (I64, [I64]),
    "abs": (I32, [I32]),
    "labs": (I64, [I64]),
    "llabs": (I64, [I64]),
    "fabs": (F64, [F64]),
    "fabsf": (F32, [F32]),
    "fabsl": (F80, [F80]),
    "sqrt": (F64, [F64]),
    "sqrtf": (F32, [F32]),
}


def expand_library_call(
    cx: Lowering, name: str, callee: Value, signature: Signature, args: list[Value]
) -> Value | None:
    """The call's value, or None if it has to be made."""
    if _PROTOTYPES.get(name) != (signature.result, signature.parameters):
        return None
    first = args[0]
    if name.startswith("mem"):
        return _memory(cx, name, *args)
    if name == "strlen":
        contents = first.aux.contents if first.op is ops.GLOBAL and first.imm >= 0 else None
        end = contents.find(0, first.imm) if contents else -1
        return cx.const(I64, end - first.imm) if end >= 0 else None
    if name.startswith("fabs"):
        return cx.unary(ops.FABS, first)
    if name.endswith("abs"):
        negative = cx.compare(ops.LT, first, cx.const(first.type, 0))
        return cx.emit(ops.SELECT, first.type, [negative, cx.unary(ops.NEG, first), first])
    # Only a negative argument needs the library, to set errno.
    invalid, valid, join = Block(), Block(), Join()
    cx.branch(cx.compare(ops.FLT, first, cx.const(first.type, 0)), invalid, valid, -1)
    cx.resume(invalid)
    cx.arrive(join, cx.emit(ops.CALL, first.type, [callee, first], 0, signature))
    cx.resume(valid)
    cx.arrive(join, cx.unary(ops.SQRT, first))
    return cx.meet(join, first.type)


def _memory(cx: Lowering, name: str, target: Value, source: Value, size: Value) -> Value | None:
    if size.op is not CONST or not 0 <= size.imm <= _LARGEST_EXPANDED:
        return None
    access = BYTES.get(size.imm)
    if name == "memset":
        if source.op is not CONST:
            return None
        if access is not None:
            cx.store(access, target, 0, cx.const(access.type, (source.imm & 0xFF) * 0x0101010101010101))
        elif source.imm == 0:
            cx.emit(ops.ZERO, ops.VOID, [target], size.imm)
        else:
            return None
    elif access is not None:
        cx.store(access, target, 0, cx.load(access, source))
    elif name == "memcpy":
        cx.emit(ops.COPY, ops.VOID, [target, source], size.imm)
    else:
        return None
    return target
