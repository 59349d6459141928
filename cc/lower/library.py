"""Calls of the C library that a few instructions, or a cheaper call, can replace."""

from .. import floats, tree
from ..ctype import FLOAT_TYPE, INT, LONG
from ..ir import ops
from ..ir.builder import Join
from ..ir.model import BYTES, Block, Signature, Value
from ..ir.ops import CONST, F32, F64, F80, I32, I64, Type
lazy from .context import Lowering

_LARGEST_EXPANDED = 128
_ROUNDINGS = ("floor", "ceil", "trunc", "round", "rint", "nearbyint")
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
    **{name: (F64, [F64]) for name in _ROUNDINGS},
}
# Which argument is the format. The "f" kinds begin with a stream, and the "v" kinds end with a va_list.
_FORMATS = {"printf": 0, "vprintf": 0, "fprintf": 1, "vfprintf": 1}
_FORMATS |= {f"__{name}_chk": index + 1 for name, index in _FORMATS.items()}
READING_FUNCTIONS = frozenset(("strlen", "strcmp", "strncmp", "strchr", "strrchr", "strstr", "memcmp", "memchr"))
KNOWN_FUNCTIONS = frozenset(_PROTOTYPES | _FORMATS)


def expand_library_call(
    cx: Lowering, call: tree.Call, name: str, callee: Value, signature: Signature, args: list[Value]
) -> Value | None:
    """The call's value, or None if it has to be made."""
    if name in _FORMATS and cx.optimize and call is cx.discarded and len(args) > _FORMATS[name]:
        return _print_plainly(cx, name, args)
    if _PROTOTYPES.get(name) != (signature.result, signature.parameters):
        return None
    first = args[0]
    if name.startswith("fabs"):
        return cx.unary(ops.FABS, first)
    if name.endswith("abs"):
        negative = cx.compare(ops.LT, first, cx.const(first.type, 0))
        return cx.emit(ops.SELECT, first.type, [negative, cx.unary(ops.NEG, first), first])
    if not cx.optimize:
        return None
    if name.startswith("mem"):
        return _memory(cx, name, *args)
    if name == "strlen":
        text = _string(first)
        return None if text is None else cx.const(I64, len(text))
    if name in _ROUNDINGS:
        return _round(cx, name, first)
    # Of a square root, only a negative argument needs the library, to set errno.
    invalid, valid, join = Block(), Block(), Join()
    cx.branch(cx.compare(ops.FLT, first, cx.const(first.type, 0)), invalid, valid, -1)
    cx.resume(invalid)
    cx.arrive(join, cx.emit(ops.CALL, first.type, [callee, first], 0, signature))
    cx.resume(valid)
    cx.arrive(join, cx.unary(ops.SQRT, first))
    return cx.meet(join, first.type)


def _round(cx: Lowering, name: str, operand: Value) -> Value | None:
    if operand.op is ops.FCONVERT and operand.args[0].type is F32:
        return cx.emit(ops.FCONVERT, F64, [cx.call_library(f"{name}f", FLOAT_TYPE, [(FLOAT_TYPE, operand.args[0])])])
    if (
        operand.op is CONST
        and name in ("floor", "ceil", "trunc")
        and (whole := floats.to_int(8, operand.imm)) is not None
    ):
        is_negative = operand.imm >= F64.sign
        if name == ("floor" if is_negative else "ceil") and floats.compare(8, floats.from_int(8, whole), operand.imm):
            whole += -1 if is_negative else 1
        return cx.const(F64, floats.from_int(8, whole) | operand.imm & F64.sign)
    return None


def _string(address: Value) -> bytes | None:
    contents: bytes | None = address.aux.contents if address.op is ops.GLOBAL and address.imm >= 0 else None
    end = contents.find(0, address.imm) if contents else -1
    return contents[address.imm : end] if contents and end >= 0 else None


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


def _print_plainly(cx: Lowering, name: str, args: list[Value]) -> Value | None:
    """A format with nothing to convert need not be interpreted, and then most of `printf` need not be linked."""
    stream = [(LONG, args[0])] if "fprintf" in name else []
    address, *rest = args[_FORMATS[name] :]
    text = _string(address)
    operand = rest[0] if len(rest) == 1 and "v" not in name else None
    if operand is not None and text == b"%c" and operand.type is I32:
        return cx.call_library("fputc" if stream else "putchar", INT, [(INT, operand), *stream])
    if operand is not None and text == (b"%s" if stream else b"%s\n") and operand.type is I64:
        return cx.call_library("fputs" if stream else "puts", INT, [(LONG, operand), *stream])
    if operand is not None and text == b"%s":
        address, text = operand, _string(operand)
    elif text is not None and b"%" in text:
        return None
    if not text:
        return None if text is None else cx.nothing
    if len(text) == 1:
        return cx.call_library("fputc" if stream else "putchar", INT, [(INT, cx.const(I32, text[0])), *stream])
    if stream:
        sizes = [(LONG, cx.const(I64, size)) for size in (1, len(text))]
        return cx.call_library("fwrite", LONG, [(LONG, address), *sizes, *stream])
    return cx.call_library("puts", INT, [(LONG, cx.new_string(text[:-1]))]) if text.endswith(b"\n") else None
