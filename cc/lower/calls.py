"""Calls: real ones, and those replaced by the callee's body."""

from .. import tree
from ..ctype import COMPLEX, VOLATILE, CType
from ..ir import ops
from ..ir.builder import Join
from ..ir.model import Block, Signature, Value
from ..ir.ops import SLOT, Type
from . import pairs
from .context import Frame, Lowering, lowers
from .library import expand_library_call
from .places import copy, local_address, read, snapshot, write
from .shapes import access_of

_MOST_INLINED_IN_LOOPS = 3000  # tokens, in one function, besides half its own size
_DEEPEST_OPTIONAL_INLINING = 2


def _direct_callee(call: tree.Call) -> tree.Global | None:
    callee = call.callee
    if type(callee) is tree.AddressOf and type(callee.operand) is tree.GlobalRef:
        return callee.operand.symbol
    return None


def _arguments(cx: Lowering, call: tree.Call) -> list[Value]:
    """Evaluated from right to left. C leaves that open, but it is gcc's order, and programs come to depend on it."""
    values = [cx.value(argument) for argument in reversed(call.arguments)]
    values.reverse()
    return values


@lowers(tree.Call)
def _call(cx: Lowering, call: tree.Call) -> Value:
    body = callee_to_inline(cx, call)
    if body is not None:
        return inline(cx, call, body)
    callee = cx.value(call.callee)
    values = _arguments(cx, call)
    shape_of = cx.unit.shapes.of
    shapes = [shape_of(argument.type) for argument in call.arguments]
    for index, shape in enumerate(shapes):
        if not isinstance(shape, Type):
            values[index] = passed_by_value(cx, values[index], call.arguments[index].type)
    function_type = call.callee.type.base
    signature = Signature(shape_of(call.type), shapes, function_type.variadic or not function_type.prototyped)
    cx.pos = call.pos
    direct = _direct_callee(call)
    if direct is not None and cx.unit.plan.is_library_function(direct):
        result = expand_library_call(cx, call, direct.symbol, callee, signature, values)
        if result is not None:
            return result
    result = cx.call(callee, signature, call.type, values)
    if direct is not None and "noreturn" in direct.attributes:
        cx.end(ops.TRAP, [], [])
    return arrived(cx, result, call.type)


def arrived(cx: Lowering, value: Value, type: CType) -> Value:
    """A parameter or result. The ABI promises nothing about the bits above a narrow one."""
    access = access_of(type) if type.size < 4 else None
    return value if access is None else cx.reload(value, access)


def passed_by_value(cx: Lowering, address: Value, type: CType) -> Value:
    """An argument or result is taken from memory. Offering a copy lets a small variable stay out of memory itself."""
    if cx.optimize and address.op is SLOT and address.aux.variable is not None and type.size <= 16:
        return snapshot(cx, address, type)
    return address


def callee_to_inline(cx: Lowering, call: tree.Call) -> tree.Function | None:
    callee = _direct_callee(call)
    if callee is None or callee.function is None:
        return None
    plan, frame = cx.unit.plan, cx.frame
    if callee in plan.inlined[frame.function.symbol]:
        return callee.function
    # Recursion is a loop too.
    repeats = cx.loop_depth or callee is frame.function.symbol
    budget = _MOST_INLINED_IN_LOOPS + plan.size[cx.source.symbol] // 2
    affordable = frame.unplanned < _DEEPEST_OPTIONAL_INLINING and cx.inlined_in_loops < budget
    if cx.optimize and repeats and affordable and plan.worth_inlining_in_a_loop(callee):
        return callee.function
    return None


def inline(cx: Lowering, call: tree.Call, callee: tree.Function, outcomes: tuple[Block, Block] | None = None) -> Value:
    """With `outcomes`, the call is a condition, and each `return` branches straight to one of them."""
    values = _arguments(cx, call)
    is_unplanned = callee.symbol not in cx.unit.plan.inlined[cx.frame.function.symbol]
    if is_unplanned:
        cx.inlined_in_loops += cx.unit.plan.size[callee.symbol]
    shape = cx.unit.shapes.of(call.type)
    caller, frame, join = cx.frame, Frame(callee, cx.frame.depth + 1), Join()
    frame.join, frame.outcomes, frame.unplanned = join, outcomes, caller.unplanned + is_unplanned
    frame.result = None if isinstance(shape, Type) else cx.temporary(call.type)
    cx.frame = frame
    cx.open_scope(callee.body)
    for parameter, argument, value in zip(callee.parameters, call.arguments, values, strict=False):
        # Without a prototype, the two types need not agree.
        given, wanted = argument.type.unqualified, parameter.type.unqualified
        if given.kind <= COMPLEX and wanted.kind <= COMPLEX:
            bind_parameter(cx, parameter, value if given is wanted else pairs.convert(cx, value, given, wanted))
        elif given is wanted:
            bind_parameter(cx, parameter, value)
        else:
            place = cx.allocate(max(given.size, wanted.size), 16), 0, True
            write(cx, place, given, None, value)
            bind_parameter(cx, parameter, read(cx, place, wanted))
    cx.statement(callee.body)
    if outcomes is not None:
        cx.jump(outcomes[1])
    cx.arrive(join, cx.const(shape, 0) if isinstance(shape, Type) else cx.nothing)
    cx.close_scope()
    cx.frame, cx.pos = caller, call.pos
    value = cx.meet(join, shape if isinstance(shape, Type) else ops.VOID)
    return frame.result or value


def bind_parameter(cx: Lowering, parameter: tree.Local, value: Value) -> None:
    type = parameter.type
    if access_of(type) is None:
        copy(cx, local_address(cx, parameter), value, type)
    elif cx.optimize and not parameter.modified and not type.qualifiers & VOLATILE:
        cx.frame.bound[parameter] = value
    else:
        write(cx, (local_address(cx, parameter), 0, False), type, None, value)
