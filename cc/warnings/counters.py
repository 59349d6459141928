"""Loops that count, and indexes that are out of bounds."""

from ..ctype import ATOMIC, INTEGER, VOLATILE
from ..source import Reporter
from ..tree import (
    Assign,
    Binary,
    Block,
    Cast,
    Comma,
    Compare,
    Declare,
    Expr,
    IntConst,
    Local,
    LocalRef,
    Loop,
    Node,
    OldValue,
    Update,
)
from .shapes import fixed_length, name_of, unwidened

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Counter:
    """The variable of a loop whose condition is `counter < bound`, or the like."""

    def __init__(self, local: Local, test: Compare, operator: str, bound: Expr, inputs: list[Local]) -> None:
        self.local = local
        self.test = test
        self.operator = operator  # with the counter on its left
        self.bound = bound
        self.inputs = inputs  # the variables in the bound
        self.step = 0  # 0 if unknown
        self.step_pos = 0
        self.first: int | None = None
        self.last: int | None = None  # the value in the last iteration, if there is any
        self.runs = False  # there is surely an iteration
        self.depth = 0  # of the loop's body
        self.accesses: list[tuple[Expr, int, int]] = []  # made in every iteration: array, position, index - counter

    def check(self, changes: int, has_other_exit: bool, reporter: Reporter) -> None:
        """Judges a loop whose bound does not change, and which writes the counter in `changes` places."""
        name, pos = self.local.name, self.test.pos
        if not changes and not has_other_exit:
            reporter.warn("loop-analysis", pos, f"nothing in this loop changes '{name}', so once entered it never ends")
        if changes != 1 or not self.step:
            return
        if (self.step > 0) != (self.operator[0] == "<"):
            if self.test.left.type.signed and self.local.type.signed:  # an unsigned counter may be meant to wrap
                direction = "up" if self.step > 0 else "down"
                message = f"'{name}' counts {direction}, away from the bound that would end the loop"
                reporter.warn("loop-analysis", pos, message, (self.step_pos, "reverse this step, or the comparison"))
        elif not has_other_exit:
            for array, access_pos, offset in self.accesses:
                for value, when in ((self.first, "first"), (self.last, "last")):
                    if value is not None and not 0 <= value + offset < fixed_length(array):
                        note = pos, f"'{name}' is {value} in the {when} iteration of this loop"
                        report_index(array, value + offset, access_pos, reporter, note)
                        break


def find_counter(loop: Loop, before: Node | None) -> Counter | None:
    """`before` is the statement that precedes the loop."""
    test = loop.condition
    if type(test) is not Compare or test.operator not in _MIRRORED or test.left.type.kind != INTEGER:
        return None
    left, right = unwidened(test.left), unwidened(test.right)
    last = loop.step or (loop.body.statements[-1] if type(loop.body) is Block and loop.body.statements else loop.body)
    operator = test.operator
    if type(right) is LocalRef and (type(left) is not LocalRef or _step(last, right.local)[0]):
        left, right, operator = right, left, _MIRRORED[operator]
    inputs: list[Local] = []
    if type(left) is not LocalRef or not _gather_inputs(left, []) or not _gather_inputs(right, inputs):
        return None
    counter = Counter(left.local, test, operator, right, inputs)
    counter.step, counter.step_pos = _step(last, left.local)
    if counter.step and (counter.step > 0) == (operator[0] == "<") and loop.tests_first:
        _find_range(counter, _initial_value(before, left.local))
    return counter


def _find_range(counter: Counter, first: int | None) -> None:
    if type(counter.bound) is not IntConst:
        return
    sign = 1 if counter.step > 0 else -1
    end = counter.bound.value + sign * (len(counter.operator) == 2)
    if not counter.local.type.minimum <= end <= counter.local.type.maximum:
        return
    if first is None:
        counter.last = end - sign if counter.step == sign else None
    elif values := range(first, end, counter.step):
        counter.first, counter.last, counter.runs = first, values[-1], True


def _gather_inputs(node: Expr, inputs: list[Local]) -> bool:
    """Whether an expression can change only through its local variables, which are added to `inputs`."""
    pending = [node]
    while pending:
        node = pending.pop()
        if type(node) is LocalRef and not node.type.qualifiers & (VOLATILE | ATOMIC):
            inputs.append(node.local)
        elif type(node) is Cast:
            pending.append(node.operand)
        elif type(node) is Binary:
            pending += node.left, node.right
        elif type(node) is not IntConst:
            return False
    return True


def _step(node: Node, local: Local) -> tuple[int, int]:
    """The constant that a statement adds to a variable, or 0, and where it does so."""
    while type(node) is Comma:
        if (found := _step(node.right, local))[0]:
            return found
        node = node.left
    if type(node) is Update:
        target, value = node.target, node.result
    elif type(node) is Assign:
        target, value = node.left, node.right
    else:
        return 0, 0
    if type(target) is not LocalRef or target.local is not local:
        return 0, 0
    base, offset = split_offset(value.operand if type(value) is Cast else value)
    is_same = type(base) is OldValue or (type(base) is LocalRef and base.local is local)
    return (offset if is_same else 0), node.pos


def split_offset(node: Expr) -> tuple[Expr, int]:
    """Sees `x + 1` as `x` and 1."""
    node = unwidened(node)
    if type(node) is Binary and node.operator in ("+", "-") and type(node.right) is IntConst:
        return unwidened(node.left), node.right.value * (1 if node.operator == "+" else -1)
    return node, 0


def _initial_value(node: Node | None, local: Local) -> int | None:
    value = None
    if type(node) is Declare and node.local is local and node.items:
        value = node.items[0][2]
    elif type(node) is Assign and type(node.left) is LocalRef and node.left.local is local:
        value = node.right
    return value.value if type(value) is IntConst else None


def report_index(array: Expr, index: int, pos: int, reporter: Reporter, *notes: tuple[int, str]) -> None:
    # A macro such as an inlined strcmp may hold accesses that its own tests rule out.
    if not reporter.sources.from_system_macro(pos):
        name = f"'{name_of(array)}'" if name_of(array) else "the array"
        message = f"index {index} is out of bounds: {name} has elements 0 to {array.type.length - 1}"
        reporter.warn("array-bounds", pos, message, *notes)
