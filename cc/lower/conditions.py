"""Expressions whose only use is to choose between two blocks. No 0 or 1 is ever made for these."""

from .. import tree
from ..ctype import BOOL, POINTER
from ..ir.model import Block, Value
from . import calls, pairs, scalars
from .context import Lowering
from .shapes import access_of


def truth(cx: Lowering, expression: tree.Expr) -> Value:
    """An integer that is zero just when the expression is."""
    value, type = cx.value(expression), expression.type
    if type.kind <= POINTER and type.size <= 8:
        return value
    return scalars.is_nonzero(cx, value) if access_of(type) else pairs.is_nonzero(cx, value, type)


def branch_on(cx: Lowering, condition: tree.Expr, yes: Block, no: Block, expected: int = 0) -> None:
    """`expected` is 1 if the programmer says that the condition usually holds, and -1 if it seldom does."""
    while cx.live:
        kind = type(condition)
        if type(condition) is tree.Compare and _is_zero(condition.right) and condition.operator in ("==", "!="):
            if condition.operator == "==":
                yes, no, expected = no, yes, -expected
            condition = condition.left
        elif type(condition) is tree.Not:
            condition, yes, no, expected = condition.operand, no, yes, -expected
        elif type(condition) is tree.Cast and _keeps_truth(condition):
            condition = condition.operand
        elif type(condition) is tree.Builtin and condition.name == "expect":
            condition, usual = condition.arguments
            if isinstance(usual, tree.IntConst):
                expected = 1 if usual.value else -1
            else:
                cx.value(usual)
        elif type(condition) is tree.Comma:
            cx.value(condition.left)
            condition = condition.right
        elif type(condition) is tree.Conditional:
            then, otherwise = Block(), Block()
            branch_on(cx, condition.condition, then, otherwise)
            cx.resume(then)
            branch_on(cx, condition.then, yes, no, expected)
            cx.resume(otherwise)
            condition = condition.otherwise
        elif kind is tree.Logical:
            _branch_on_chain(cx, condition, yes, no, expected)
        elif type(condition) is tree.Call and not expected and (callee := calls.callee_to_inline(cx, condition)):
            calls.inline(cx, condition, callee, (yes, no))
        else:
            cx.pos = condition.pos
            cx.branch(truth(cx, condition), yes, no, expected)


def choose_arm(cx: Lowering, node: tree.If | tree.Conditional, then: Block, otherwise: Block) -> None:
    """An arm that is only `__builtin_unreachable()` states an assumption, and the other is taken without a test.

    Trapping instead would be allowed, but real programs, such as GNU sed, make false assumptions and work under gcc.
    """
    for arm, other in ((node.then, otherwise), (node.otherwise, then)):
        if cx.live and _is_unreachable(arm) and not cx.unit.options.check:
            cx.value(node.condition)
            cx.jump(other)
    branch_on(cx, node.condition, then, otherwise)


def _is_unreachable(node: tree.Node | None) -> bool:
    while type(node) is tree.Block and len(node.statements) == 1:
        node = node.statements[0]
    return type(node) is tree.Builtin and node.name == "unreachable"


def _branch_on_chain(cx: Lowering, condition: tree.Expr, yes: Block, no: Block, expected: int) -> None:
    rights = []
    while type(condition) is tree.Logical:
        middle = Block()
        rights.append((middle, condition.right, yes, no, expected))
        # That `a && b` seldom holds says nothing of `a`.
        if condition.operator == "&&":
            yes, expected = middle, max(expected, 0)
        else:
            no, expected = middle, min(expected, 0)
        condition = condition.left
    branch_on(cx, condition, yes, no, expected)
    for middle, condition, yes, no, expected in reversed(rights):
        cx.resume(middle)
        branch_on(cx, condition, yes, no, expected)


def _is_zero(expression: tree.Expr) -> bool:
    return type(expression) is tree.IntConst and expression.value == 0


def _keeps_truth(cast: tree.Cast) -> bool:
    source, target = cast.operand.type, cast.type
    return target.kind == BOOL or (source.kind <= POINTER and target.kind <= POINTER and source.size <= target.size)
