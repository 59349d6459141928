"""Expressions, for their values."""

from .. import tree
from ..ctype import ATOMIC, FLOAT, INTEGER, STRUCT, VOID
from ..ir import ops
from ..ir.builder import Join
from ..ir.model import Block, Value
from ..ir.ops import ADD, CONST, I32, I64, MUL, Type
from . import atomics, pairs, scalars
from .conditions import branch_on, choose_arm, truth
from .context import Lowering, lowers
from .places import Place, address_of, bit_field_of, place_of, read, split_constant, write
from .shapes import access_of, scalar_access


@lowers(tree.IntConst)
def _integer(cx: Lowering, node: tree.IntConst) -> Value:
    size = node.type.size
    return cx.const(I32 if size < 8 else I64, node.value) if size <= 8 else pairs.constant(cx, node.type, node.value)


@lowers(tree.FloatConst)
def _float(cx: Lowering, node: tree.FloatConst) -> Value:
    return cx.const(scalar_access(node.type).type, node.bits)


@lowers(tree.LocalRef)
def _local(cx: Lowering, node: tree.LocalRef) -> Value:
    return cx.frame.bound.get(node.local) or read(cx, place_of(cx, node), node.type)


@lowers(tree.GlobalRef, tree.Deref, tree.CompoundLiteral)
def _lvalue(cx: Lowering, node: tree.Expr) -> Value:
    return read(cx, place_of(cx, node), node.type)


@lowers(tree.Member)
def _member(cx: Lowering, node: tree.Member) -> Value:
    return read(cx, place_of(cx, node), node.type, node.field if node.field.bit_width >= 0 else None)


@lowers(tree.AddressOf)
def _address(cx: Lowering, node: tree.AddressOf) -> Value:
    return address_of(cx, node.operand)


@lowers(tree.LabelAddress)
def _label_address(cx: Lowering, node: tree.LabelAddress) -> Value:
    return cx.function.address(cx.label_symbol(node.label))


@lowers(tree.Cast)
def _cast(cx: Lowering, node: tree.Cast) -> Value:
    value = cx.value(node.operand)
    source, target = node.operand.type, node.type
    if source.kind <= FLOAT and target.kind <= FLOAT and source.size <= 8 and target.size <= 8:
        return scalars.convert(cx, value, source, target)
    if target.kind >= STRUCT:
        return cx.nothing if target.kind == VOID else value
    return pairs.convert(cx, value, source, target)


@lowers(tree.Negate)
def _negate(cx: Lowering, node: tree.Negate) -> Value:
    value = cx.value(node.operand)
    return scalars.negate(cx, node.type, value) if access_of(node.type) else pairs.negate(cx, value, node.type)


@lowers(tree.Complement)
def _complement(cx: Lowering, node: tree.Complement) -> Value:
    value = cx.value(node.operand)
    return cx.unary(ops.NOT, value) if access_of(node.type) else pairs.complement(cx, value, node.type)


@lowers(tree.Not)
def _not(cx: Lowering, node: tree.Not) -> Value:
    tested = truth(cx, node.operand)
    return cx.compare(ops.EQ, tested, cx.const(tested.type, 0))


@lowers(tree.Binary)
def _binary(cx: Lowering, node: tree.Binary) -> Value:
    chain = [node]
    while type(node.left) is tree.Binary:
        node = node.left
        chain.append(node)
    left = cx.value(node.left)
    for node in reversed(chain):
        right, right_type = cx.value(node.right), node.right.type
        cx.pos = node.pos
        if node.type.kind > FLOAT or (node.type.size == 16 and node.type.kind == INTEGER):
            left = pairs.arithmetic(cx, node.operator, node.type, (node.left.type, left), (right_type, right))
            continue
        if right_type.size == 16 and right_type.kind == INTEGER:  # a shift count
            right = pairs.split(cx, right, right_type)[0]
        cx.before_arithmetic(node, left, right)
        left = scalars.arithmetic(cx, node.operator, node.type, left, right)
    return left


@lowers(tree.Compare)
def _compare(cx: Lowering, node: tree.Compare) -> Value:
    type = node.left.type
    compare = scalars.compare if access_of(type) else pairs.compare
    return compare(cx, node.operator, type, cx.value(node.left), cx.value(node.right))


@lowers(tree.PointerAdd)
def _pointer_add(cx: Lowering, node: tree.PointerAdd) -> Value:
    return add_index(cx, node, cx.value(node.pointer), cx.value(node.index))


def add_index(cx: Lowering, node: tree.PointerAdd, pointer: Value, index: Value) -> Value:
    """Constants move to the outside, where a load or store can absorb them."""
    if index.op is CONST:
        return cx.offset(pointer, index.imm * node.scale)
    pointer, offset = split_constant(pointer)
    index, extra = split_constant(index)
    if index.op is ops.SEXT and _cannot_wrap(cx, node.index):
        narrow, narrow_extra = split_constant(index.args[0])
        if narrow_extra not in (0, -I32.sign):  # `i - INT_MIN` is folded to an addition that does wrap
            index, extra = cx.emit(ops.SEXT, I64, [narrow]), extra + narrow_extra
    scaled = cx.with_const(MUL, index, abs(node.scale))
    return cx.offset(cx.binary(ADD if node.scale > 0 else ops.SUB, pointer, scaled), offset + extra * node.scale)


def _cannot_wrap(cx: Lowering, index: tree.Expr) -> bool:
    """Whether an index is `variable + constant` in `int`, where overflow is undefined."""
    if type(index) is not tree.Cast or type(index.operand) is not tree.Binary or cx.unit.options.wrapv:
        return False
    left = index.operand.left
    plain = type(left) in (tree.LocalRef, tree.Member) and getattr(left, "local", None) not in cx.frame.bound
    return plain and index.operand.operator in "+-" and type(index.operand.right) is tree.IntConst


@lowers(tree.Logical)
def _logical(cx: Lowering, node: tree.Logical) -> Value:
    rest, decided, join = Block(), Block(), Join()
    is_or = node.operator == "||"
    branch_on(cx, node.left, *((decided, rest) if is_or else (rest, decided)))
    cx.resume(rest)
    cx.arrive(join, scalars.is_nonzero(cx, truth(cx, node.right)))
    cx.resume(decided)
    cx.arrive(join, cx.const(I32, int(is_or)))
    return cx.meet(join, I32)


@lowers(tree.Conditional)
def _conditional(cx: Lowering, node: tree.Conditional) -> Value:
    shape = cx.unit.shapes.of(node.type)
    join = Join()
    # Choosing between two addresses would pin both aggregates to memory.
    result = None if isinstance(shape, Type) else cx.temporary(node.type)

    def arm(expression: tree.Expr) -> None:
        if cx.live:
            value = cx.value(expression)
            cx.arrive(join, write(cx, (result, 0, True), node.type.unqualified, None, value) if result else value)

    rest: tree.Expr = node
    while type(rest) is tree.Conditional:
        yes, no = Block(), Block()
        choose_arm(cx, rest, yes, no)
        cx.resume(yes)
        arm(rest.then)
        cx.resume(no)
        rest = rest.otherwise
    arm(rest)
    value = cx.meet(join, shape if isinstance(shape, Type) else ops.VOID)
    return result or value


@lowers(tree.Comma)
def _comma(cx: Lowering, node: tree.Comma) -> Value:
    chain = [node.right]
    while type(node.left) is tree.Comma:
        node = node.left
        chain.append(node.right)
    value = cx.value(node.left)
    for expression in reversed(chain):
        value = cx.value(expression)
    return value


@lowers(tree.Assign)
def _assign(cx: Lowering, node: tree.Assign) -> Value:
    left = node.left
    # C leaves the order open. In `a[n++] = f()`, where f looks at n, gcc finds the place first, and programs notice.
    if type(node.right) is tree.Call:
        place = place_of(cx, left)
        value = cx.value(node.right)
    else:
        value = cx.value(node.right)
        place = place_of(cx, left)
    cx.pos = node.pos
    return write(cx, place, left.type, bit_field_of(left), value)


@lowers(tree.Update)
def _update(cx: Lowering, node: tree.Update) -> Value:
    operand = cx.value(node.operand)
    return update_place(cx, node, place_of(cx, node.target), operand)


def update_place(cx: Lowering, node: tree.Update, place: Place, operand: Value) -> Value:
    type, field = node.target.type, bit_field_of(node.target)
    cx.pos = node.pos

    def compute(old: Value) -> Value:
        cx.old_value, cx.update_operand = old, operand
        return cx.value(node.result)

    if type.qualifiers & ATOMIC:
        old, new = atomics.update(cx, cx.offset(place[0], place[1]), type, compute)
    else:
        old = read(cx, place, type, field)
        new = write(cx, place, type, field, compute(old))
    return old if node.postfix else new


@lowers(tree.OldValue)
def _old_value(cx: Lowering, node: tree.OldValue) -> Value:
    return cx.old_value


@lowers(tree.UpdateOperand)
def _update_operand(cx: Lowering, node: tree.UpdateOperand) -> Value:
    return cx.update_operand
