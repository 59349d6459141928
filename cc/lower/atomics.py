"""Reads, writes and updates of `_Atomic` objects, all sequentially consistent.

An object that fits no register goes through the library, by address.
"""

from collections.abc import Callable

from ..ctype import BOOL_TYPE, LONG, VOID_TYPE, CType
from ..ir import ops
from ..ir.model import BYTES, Access, Block, Value
from .context import Lowering
from .shapes import access_of

_SEQUENTIALLY_CONSISTENT = 5


def _in_register(type: CType) -> Access | None:
    return access_of(type) if type.size in BYTES else None


def _in_memory(cx: Lowering, type: CType, value: Value) -> Value:
    access = access_of(type)
    if access is None:
        return value
    address = cx.temporary(type)
    cx.store(access.untyped, address, 0, value)
    return address


def _from_memory(cx: Lowering, type: CType, address: Value) -> Value:
    access = access_of(type)
    return address if access is None else cx.load(access.untyped, address)


def _library(cx: Lowering, name: str, result: CType, type: CType, *addresses: Value) -> Value:
    order = cx.const(ops.I64, _SEQUENTIALLY_CONSISTENT)
    arguments = [cx.const(ops.I64, type.size), *addresses, *[order] * (len(addresses) - 1)]
    return cx.call_library(f"__atomic_{name}", result, [(LONG, argument) for argument in arguments])


def swap(cx: Lowering, op: ops.Op, address: Value, access: Access, *values: Value) -> Value:
    """An exchange or compare-and-exchange of a scalar, giving the old value."""
    raw = BYTES[access.size]
    integers = [cx.reload(value, raw) if value.type.is_float else value for value in values]
    return cx.reload(cx.emit(op, raw.type, [address, *integers], 0, raw), access)


def load(cx: Lowering, address: Value, type: CType) -> Value:
    access = _in_register(type)
    if access is not None:
        return cx.emit(ops.VOLATILE_LOAD, access.type, [address], 0, access)
    result = cx.temporary(type)
    _library(cx, "load", VOID_TYPE, type, address, result)
    return _from_memory(cx, type, result)


def store(cx: Lowering, address: Value, type: CType, value: Value) -> None:
    access = _in_register(type)
    if access is not None:
        swap(cx, ops.EXCHANGE, address, access, value)
    else:
        _library(cx, "store", VOID_TYPE, type, address, _in_memory(cx, type, value))


def update(cx: Lowering, address: Value, type: CType, compute: Callable[[Value], Value]) -> tuple[Value, Value]:
    """Replace the object by `compute(old)`, trying again whenever another thread came between. Gives (old, new)."""
    again, done = Block(), Block()
    cx.enter(again)
    access = _in_register(type)
    if access is not None:
        old = load(cx, address, type)
        new = compute(old)
        found = swap(cx, ops.COMPARE_EXCHANGE, address, access, old, new)
        raw = BYTES[access.size]
        succeeded = cx.compare(ops.EQ, cx.reload(found, raw), cx.reload(old, raw))
    else:
        expected = cx.temporary(type)
        _library(cx, "load", VOID_TYPE, type, address, expected)
        old = _from_memory(cx, type, expected)
        new = compute(old)
        stored = _library(cx, "compare_exchange", BOOL_TYPE, type, address, expected, _in_memory(cx, type, new))
        succeeded = cx.narrow(stored, 1, False)
    cx.branch(succeeded, done, again, 1)
    cx.resume(done)
    return old, new
