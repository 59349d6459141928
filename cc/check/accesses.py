"""Reads, writes and copies, and the lives of variables.

Using a scalar that has no value is a mistake. Copying one from memory to memory is not, nor is copying a struct: the
copy just has no value either.
"""

from __future__ import annotations

from .. import tree
from ..ctype import ARRAY, ATOMIC, FUNCTION, UNION, VOID
from ..ir import ops
from ..ir.model import BYTES, Value
from ..ir.ops import I32
from ..lower.context import STATEMENTS, VALUES
from ..lower.expressions import add_index, update_place
from ..lower.places import Place, bit_field_of, place_of, read, write
from ..lower.shapes import access_of
from .context import CheckedLowering, checks
from .sites import decayed_array, spell

_SHADOW_BIT = 1 << 46  # as in check.h
_LVALUES = (tree.LocalRef, tree.GlobalRef, tree.Deref, tree.Member)


class _Lvalue:
    """An lvalue that is about to be accessed. Making one evaluates its address, and checks its subscripts."""

    def __init__(self, cx: CheckedLowering, node: tree.Expr) -> None:
        self.cx, self.node = cx, node
        _mark_subscripts(cx, node)
        self.place: Place = place_of(cx, node)
        self.field = field = bit_field_of(node)
        self.size = (field.bit_offset + field.bit_width + 7) // 8 if field else node.type.size
        self.has_shadow = _has_shadow(cx, node)

    @property
    def address(self) -> Value:
        return self.cx.offset(self.place[0], self.place[1])

    @property
    def site(self) -> Value:
        root = _root(self.node)
        pointer = root.operand if type(root) is tree.Deref else None
        while type(pointer) is tree.PointerAdd:
            pointer = pointer.pointer
        return self.cx.site(self.node.pos, spell(self.node), spell(pointer) if pointer else "")

    def shadow(self) -> Value:
        """Zero if all is well. That of a large object is left to the run-time library."""
        cx = self.cx
        shadow = cx.with_const(ops.XOR, self.address, _SHADOW_BIT)
        if self.size == 16:
            return cx.binary(ops.OR, cx.load(BYTES[8], shadow), cx.load(BYTES[8], shadow, 8))
        return cx.load(BYTES[self.size], shadow) if self.size in BYTES else cx.const(I32, 1)

    def check(self, routine: str) -> None:
        if self.has_shadow:
            self.cx.reach(self.site)
            with self.cx.seldom(self.shadow()):
                # Six bytes of a long double are padding.
                is_padded = routine == "read" and self.size == 16
                self.cx.run_time(routine, self.address, 10 if is_padded else self.size)

    def check_read(self) -> None:
        node = self.node
        if type(node) is tree.LocalRef and node.local in self.cx.flags:
            _check_flag(self.cx, node)
        self.check("read" if access_of(node.type) else "touch")

    def check_write(self) -> None:
        self.check("write")
        if type(self.node) is tree.LocalRef and self.node.local in self.cx.flags:
            self.cx.set_flag(self.node.local, self.cx.const(I32, 0))

    def read(self) -> Value:
        return read(self.cx, self.place, self.node.type, self.field)

    def write(self, value: Value) -> Value:
        return write(self.cx, self.place, self.node.type, self.field, value)


def _root(node: tree.Expr) -> tree.Expr:
    while type(node) is tree.Member:
        node = node.operand
    return node


def _has_shadow(cx: CheckedLowering, node: tree.Expr) -> bool:
    """Whether an expression is an lvalue whose shadow may be anything but zero."""
    if node.type.kind in (VOID, FUNCTION) or node.type.size <= 0:
        return False
    root = _root(node)
    if type(root) is tree.LocalRef:
        return root.local in cx.in_memory
    if type(root) is tree.GlobalRef:
        return not root.symbol.read_only and access_of(root.type) is None
    return type(root) is tree.Deref


def _check_flag(cx: CheckedLowering, node: tree.LocalRef) -> None:
    local = node.local
    declared = cx.site(local.pos, local.name, str(local.type))
    cx.fail_if(cx.flag(local), lambda: cx.site(node.pos), "unset_variable", declared, int(local in cx.byte_carriers))


# Subscripts of arrays whose length is known. These catch what the shadow cannot: a step into the next row or member,
# or right over a gap.


def _mark_subscripts(cx: CheckedLowering, node: tree.Expr) -> None:
    while type(root := _root(node)) is tree.Deref:
        element = root.operand
        array = decayed_array(element.pointer if type(element) is tree.PointerAdd else element)
        if array is None:
            return
        if type(element) is tree.PointerAdd and 0 < element.scale == array.type.base.size and _has_firm_length(array):
            cx.subscripts.add(element)
        node = array


def _has_firm_length(array: tree.Expr) -> bool:
    """An array that ends a struct is often given more room than it declares."""
    if array.type.length <= 0:
        return False
    node = array
    while type(node) is tree.Member:
        owner = node.operand.type
        if owner.kind != UNION and node.field.index < len(owner.unqualified.members) - 1:
            return True
        node = node.operand
    if type(node) is tree.GlobalRef:
        return node is array and "weak" not in node.symbol.attributes
    return node is array or type(node) is tree.LocalRef


@checks(tree.PointerAdd)
def _pointer_add(cx: CheckedLowering, node: tree.PointerAdd) -> Value:
    pointer, index = cx.value(node.pointer), cx.value(node.index)
    array = decayed_array(node.pointer)
    if array is not None and node in cx.subscripts:
        length = array.type.length
        outside = cx.compare(ops.UGE, index, cx.const(index.type, length))
        cx.fail_if(
            outside, lambda: cx.site(node.pos, spell(array), spell(node.index)), "bad_index", index, length, pointer
        )
    return add_index(cx, node, pointer, index)


# Reading and writing.


@checks(*_LVALUES)
def _read(cx: CheckedLowering, node: tree.Expr) -> Value:
    if type(node) is tree.LocalRef and node.local in cx.frame.bound:
        return cx.frame.bound[node.local]
    source = _Lvalue(cx, node)
    source.check_read()
    return source.read()


@checks(tree.Cast)
def _cast(cx: CheckedLowering, node: tree.Cast) -> Value:
    if node.type.kind == VOID and type(node.operand) is tree.LocalRef:
        return cx.nothing  # `(void)unused;`
    return VALUES[tree.Cast](cx, node)


@checks(tree.Assign)
def _assign(cx: CheckedLowering, node: tree.Assign) -> Value:
    left, right = node.left, node.right
    is_aggregate = access_of(left.type) is None
    # A scalar that is only copied is read after the left side is evaluated, so that must call nothing.
    if is_aggregate or (node is cx.discarded and tree.plain_nodes(left)):
        result = _copy(cx, left, right)
        if result is not None:
            return result
    if type(right) is tree.Call:  # in the order of the plain rule
        target, value = _Lvalue(cx, left), cx.value(right)
    else:
        value, target = cx.value(right), _Lvalue(cx, left)
    cx.pos = node.pos
    target.check_write()
    return target.write(value)


def _copy(cx: CheckedLowering, left: tree.Expr, right: tree.Expr) -> Value | None:
    """Assign without asking that `right` has a value, if `left` can remember that it has none."""
    if bit_field_of(left) or bit_field_of(right) or (left.type.qualifiers | right.type.qualifiers) & ATOMIC:
        return None
    if _has_shadow(cx, left) and _has_shadow(cx, right):
        source, target = _Lvalue(cx, right), _Lvalue(cx, left)
        cx.reach(target.site)
        with cx.seldom(cx.binary(ops.OR, source.shadow(), target.shadow())):
            cx.run_time("assign", target.address, source.address, target.size, source.site)
    # Code that moves any object byte by byte may hold one of those bytes in a variable.
    elif left.type.size == 1 and type(left) is tree.LocalRef and left.local in cx.flags and _has_shadow(cx, right):
        source, target = _Lvalue(cx, right), _Lvalue(cx, left)
        cx.byte_carriers.add(left.local)
        cx.reach(source.site)
        cx.set_flag(left.local, cx.const(I32, 0))
        with cx.seldom(source.shadow()):
            cx.set_flag(left.local, cx.run_time("lacks_value", source.address, result=I32))
    elif type(right) is tree.LocalRef and right.local in cx.byte_carriers and _has_shadow(cx, left):
        source, target = _Lvalue(cx, right), _Lvalue(cx, left)
        target.check_write()
        with cx.seldom(cx.flag(right.local)):
            cx.run_time("uninitialized", target.address, 1)
    else:
        return None
    return target.write(source.read())


@checks(tree.Update)
def _update(cx: CheckedLowering, node: tree.Update) -> Value:
    operand, target = cx.value(node.operand), _Lvalue(cx, node.target)
    target.check_read()
    wrapped = cx.wraps
    cx.wraps |= bool(node.target.type.qualifiers & ATOMIC)  # C11 7.17.7.5p3
    value = update_place(cx, node, target.place, operand)
    cx.wraps = wrapped
    return value


# Declarations and scopes.


@checks(tree.Declare)
def _declare(cx: CheckedLowering, node: tree.Declare) -> None:
    local, items = node.local, node.items
    variable = tree.LocalRef(local.type, local.pos, local)
    if local in cx.flags:
        cx.set_flag(local, cx.const(I32, 1))
    elif local in cx.in_memory and (cx.loop_depth or cx.blocks_with_labels):  # else it is still as good as new
        cx.run_time("uninitialized", cx.frame.slots[local], local.type.size)
    if items and len(items) == 1 and cx.live and local.type.kind != ARRAY:
        _, field, item = items[0]
        if field is None and item.type.unqualified is local.type.unqualified and _copy(cx, variable, item):
            node, items = tree.Declare(node.pos, local, None), None
    cx.declaring = local if local.type.size < 0 else None
    is_scalar = access_of(local.type) is not None
    if items is not None and not is_scalar and local in cx.in_memory:
        cx.run_time("initialized", cx.frame.slots[local], local.type.size)
    STATEMENTS[tree.Declare](cx, node)
    cx.declaring = None
    if items is not None and is_scalar:
        _Lvalue(cx, variable).check_write()


@checks(tree.Place)
def _label(cx: CheckedLowering, node: tree.Place) -> None:
    block: tree.Block | None = cx.frame.block
    while block is not None and block not in cx.blocks_with_labels:
        cx.blocks_with_labels.add(block)
        block = block.parent
    STATEMENTS[tree.Place](cx, node)


@checks(tree.Block)
def _block(cx: CheckedLowering, block: tree.Block) -> None:
    """A block with a label may be entered past its declarations, so its variables are left alive."""
    STATEMENTS[tree.Block](cx, block)
    if block is not cx.source.body and block not in cx.blocks_with_labels:
        for local in block.locals:
            if local.name and local in cx.in_memory:
                cx.run_time("out_of_scope", cx.frame.slots[local], local.type.size)
