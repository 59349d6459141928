"""Reads, writes and copies, and the lives of variables.

Using a scalar that has no value is a mistake. Copying it is not, nor is copying a partly set struct: the copy just has
no value either. Real programs also do sums on such memory and never look at the result, as zlib does with its hash
chains. So a statement that only moves integers about keeps a *doubt*, the site of a read that found no value, and
passes it to its target. If that is ever used, the report names the read.
"""

from .. import tree
from ..ctype import ARRAY, ATOMIC, UNION, VOID
from ..ir import ops
from ..ir.model import BYTES, Value
from ..ir.ops import I32, I64
from ..lower.context import STATEMENTS, VALUES
from ..lower.expressions import add_index, update_place
from ..lower.places import Place, bit_field_of, place_of, read, write
from ..lower.shapes import access_of
from .context import UNSET, CheckedLowering, checks
from .sites import decayed_array, spell
from .variables import LVALUES, root_of

_SHADOW_BIT = 1 << 46  # as in check.h


class _Lvalue:
    """An lvalue that is about to be accessed. Making one evaluates its address, and checks its subscripts."""

    def __init__(self, cx: CheckedLowering, node: tree.Expr) -> None:
        self.cx, self.node = cx, node
        _mark_subscripts(cx, node)
        self.place: Place = place_of(cx, node)
        self.field = field = bit_field_of(node)
        self.size = (field.bit_offset + field.bit_width + 7) // 8 if field else node.type.size
        self.has_shadow = cx.variables.has_shadow(node)

    @property
    def address(self) -> Value:
        return self.cx.offset(self.place[0], self.place[1])

    @property
    def site(self) -> Value:
        root = root_of(self.node)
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

    def check_read(self, is_passed_on: bool = False) -> None:
        cx, node = self.cx, self.node
        if type(node) is tree.LocalRef and node.local in cx.flags:
            local, flag = node.local, cx.load(BYTES[8], cx.flags[node.local])
            declared = cx.site(local.pos, local.name, str(local.type))
            is_unset = cx.compare(ops.EQ, flag, cx.const(I64, UNSET))
            cx.fail_if(is_unset, lambda: cx.site(node.pos), "unset_variable", declared)
            if is_passed_on:
                cx.add_doubt(flag)
        elif is_passed_on and self.has_shadow:
            cx.reach(self.site)
            with cx.seldom(self.shadow()):
                cx.add_doubt(cx.run_time("doubt", self.address, self.size, result=I64))
        else:
            self.check("read" if access_of(node.type) else "touch")

    def wrote(self, doubt: Value | None) -> None:
        cx, node = self.cx, self.node
        if type(node) is tree.LocalRef and node.local in cx.flags:
            cx.store(BYTES[8], cx.flags[node.local], 0, doubt or cx.const(I64, 0))
        elif doubt is not None:
            with cx.seldom(doubt):
                cx.run_time("pass_doubt", self.address, self.size, doubt)

    def read(self) -> Value:
        return read(self.cx, self.place, self.node.type, self.field)

    def write(self, value: Value) -> Value:
        return write(self.cx, self.place, self.node.type, self.field, value)


# Subscripts of arrays whose length is known. These catch what the shadow cannot: a step into the next row or member,
# or right over a gap.


def _mark_subscripts(cx: CheckedLowering, node: tree.Expr) -> None:
    while type(root := root_of(node)) is tree.Deref:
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


@checks(*LVALUES)
def _read(cx: CheckedLowering, node: tree.Expr) -> Value:
    if type(node) is tree.LocalRef and node.local in cx.frame.bound:
        return cx.frame.bound[node.local]
    source = _Lvalue(cx, node)
    source.check_read(node in cx.variables.passed and cx.doubt is not None)
    return source.read()


@checks(tree.Cast)
def _cast(cx: CheckedLowering, node: tree.Cast) -> Value:
    if node.type.kind == VOID and type(node.operand) is tree.LocalRef:
        return cx.nothing  # `(void)unused;`
    return VALUES[tree.Cast](cx, node)


@checks(tree.Assign)
def _assign(cx: CheckedLowering, node: tree.Assign) -> Value:
    left, right = node.left, node.right
    # A scalar that is copied is read after the left side is evaluated, so that must call nothing.
    may_copy = access_of(left.type) is None or (node in cx.variables.statements and tree.plain_nodes(left))
    if may_copy and _are_both_in_memory(cx, left, right):
        return _copy(cx, left, right)
    with cx.doubting(node) as doubt:
        if type(right) is tree.Call:  # in the order of the plain rule
            target, value = _Lvalue(cx, left), cx.value(right)
        else:
            value, target = cx.value(right), _Lvalue(cx, left)
    cx.pos = node.pos
    target.check("write")
    value = target.write(value)
    target.wrote(doubt())
    return value


def _are_both_in_memory(cx: CheckedLowering, left: tree.Expr, right: tree.Expr) -> bool:
    return all(
        cx.variables.has_shadow(side) and not bit_field_of(side) and not side.type.qualifiers & ATOMIC
        for side in (left, right)
    )


def _copy(cx: CheckedLowering, left: tree.Expr, right: tree.Expr) -> Value:
    """Each byte takes its shadow along."""
    source, target = _Lvalue(cx, right), _Lvalue(cx, left)
    cx.reach(target.site)
    with cx.seldom(cx.binary(ops.OR, source.shadow(), target.shadow())):
        cx.run_time("assign", target.address, source.address, target.size, source.site)
    return target.write(source.read())


@checks(tree.Update)
def _update(cx: CheckedLowering, node: tree.Update) -> Value:
    wrapped, is_passing = cx.wraps, node in cx.variables.passing
    with cx.doubting(node) as doubt:
        operand, target = cx.value(node.operand), _Lvalue(cx, node.target)
        target.check_read(is_passing)
        cx.wraps |= bool(node.target.type.qualifiers & ATOMIC)  # C11 7.17.7.5p3
        value = update_place(cx, node, target.place, operand)
    cx.wraps = wrapped
    target.wrote(doubt())
    return value


# Declarations and scopes.


@checks(tree.Declare)
def _declare(cx: CheckedLowering, node: tree.Declare) -> None:
    local, items = node.local, node.items
    variable = tree.LocalRef(local.type, local.pos, local)
    is_in_memory, is_scalar = local in cx.variables.in_memory, access_of(local.type) is not None
    if local in cx.flags:
        cx.store(BYTES[8], cx.flags[local], 0, cx.const(I64, UNSET))
    elif is_in_memory and (cx.loop_depth or cx.blocks_with_labels):  # else it is still as good as new
        cx.run_time("uninitialized", cx.frame.slots[local], local.type.size)
    if items and len(items) == 1 and cx.live and local.type.kind != ARRAY:
        _, field, item = items[0]
        if not field and item.type.unqualified is local.type.unqualified and _are_both_in_memory(cx, variable, item):
            _copy(cx, variable, item)
            node, items = tree.Declare(node.pos, local, None), None
    if items is not None and is_in_memory:
        cx.run_time("initialized", cx.frame.slots[local], local.type.size)
    cx.declaring = local if local.type.size < 0 else None
    with cx.doubting(node) as doubt:
        STATEMENTS[tree.Declare](cx, node)
    cx.declaring = None
    if items is not None and is_scalar:
        _Lvalue(cx, variable).wrote(doubt())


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
            if local.name and local in cx.variables.in_memory:
                cx.run_time("out_of_scope", cx.frame.slots[local], local.type.size)


@checks(tree.Builtin)
def _builtin(cx: CheckedLowering, node: tree.Builtin) -> Value:
    if node.name == "unreachable":
        cx.fail_if(cx.const(I32, 1), lambda: cx.site(node.pos), "reached_unreachable")
    return VALUES[tree.Builtin](cx, node)
