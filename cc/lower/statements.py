"""Statements, and whole functions."""

from .. import tree
from ..ctype import INT, LONG, VOID
from ..ir import ops
from ..ir.builder import Join
from ..ir.graph import order_blocks
from ..ir.model import Block, Function, Signature, Value
from ..ir.ops import CONST, I64, Type
from .calls import arrived, bind_parameter, passed_by_value
from .conditions import branch_on, choose_arm, truth
from .context import Lowering, lowers
from .places import POINTER_ACCESS, copy, initialize, local_address, local_slot, snapshot
from .plan import calls_setjmp
from .shapes import access_of
from .unit import Unit

_LARGEST_REPEATED_TEST = 24  # nodes


def lower_function(unit: Unit, source: tree.Function, lowering: type[Lowering] = Lowering) -> Function:
    type, shape_of = source.symbol.type, unit.shapes.of
    shapes = [shape_of(parameter.type) for parameter in source.parameters]
    signature = Signature(shape_of(type.base), shapes, type.variadic)
    function = Function(unit.symbol(source.symbol), signature, source.body.pos)
    # After a longjmp, variables must be where setjmp left them: in memory.
    function.optimize = bool(unit.options.optimize) and not calls_setjmp(source)
    cx = lowering(unit, source, function)
    values = [cx.emit(ops.PARAM, s if isinstance(s, Type) else I64, [], index) for index, s in enumerate(shapes)]
    for parameter, value in zip(source.parameters, values, strict=True):
        bind_parameter(cx, parameter, arrived(cx, value, parameter.type))
    cx.statement(source.body)
    cx.pos = source.body.end
    result = signature.result
    cx.end(ops.RETURN, [cx.const(result, 0)] if isinstance(result, Type) and result is not ops.VOID else [], [])
    _dispatch(cx, source)
    order_blocks(function)
    return function


# Scopes.


def _open(cx: Lowering, block: tree.Block) -> tuple[tree.Block, int]:
    frame = cx.frame
    outside = frame.block, len(frame.undo)
    frame.block = block
    if block.locals:
        cx.open_scope(block)
        for local in block.locals:
            local_slot(cx, local)
    return outside


def _close(cx: Lowering, block: tree.Block, outside: tuple[tree.Block, int]) -> None:
    frame = cx.frame
    frame.block, kept = outside
    if len(frame.undo) > kept:
        cx.pos = block.end
        _undo(cx, kept)
        del frame.undo[kept:]
    if block.locals:
        cx.close_scope()


def _undo(cx: Lowering, kept: int) -> None:
    """Run the cleanups, and free the variable-length arrays, of all but the oldest `kept` entries."""
    for _, action in reversed(cx.frame.undo[kept:]):
        if isinstance(action, tree.Expr):
            cx.statement(action)
        elif action not in cx.frame.never_undone:
            cx.emit(ops.STACK_RESTORE, ops.VOID, [cx.load(POINTER_ACCESS, action)])


@lowers(tree.Block)
def _block(cx: Lowering, block: tree.Block) -> None:
    outside = _open(cx, block)
    for statement in block.statements:
        cx.statement(statement)
    _close(cx, block, outside)


@lowers(tree.StatementExpr)
def _statement_expression(cx: Lowering, node: tree.StatementExpr) -> Value:
    block = node.block
    if node.type.kind == VOID:
        _block(cx, block)
        return cx.nothing
    result = None if access_of(node.type) else cx.temporary(node.type)
    outside = _open(cx, block)
    *statements, last = block.statements
    for statement in statements:
        cx.statement(statement)
    assert isinstance(last, tree.Expr)
    value = cx.value(last)
    if result is not None:
        copy(cx, result, value, node.type)
    _close(cx, block, outside)
    return result or value


@lowers(tree.Declare)
def _declare(cx: Lowering, node: tree.Declare) -> None:
    local, frame = node.local, cx.frame
    size_variable = local.type.size_variable
    if size_variable is not None:
        saved = cx.allocate(8, 8)
        cx.store(POINTER_ACCESS, saved, 0, cx.emit(ops.STACK_SAVE, I64, []))
        frame.undo.append((frame.block, saved))
        size = cx.load(POINTER_ACCESS, local_address(cx, size_variable))
        align = max(local.type.align, local.align, 16)
        address = cx.aligned(cx.emit(ops.ALLOCA, I64, [cx.offset(size, align - 16)]), align)
        cx.store(POINTER_ACCESS, local_slot(cx, local), 0, address)
        if node.items is not None:
            cx.call_library("memset", LONG, [(LONG, address), (INT, cx.nothing), (LONG, size)])
    elif node.items is not None and cx.live:
        initialize(cx, local_address(cx, local), local.type, node.items)
    if local.cleanup is not None:
        frame.undo.append((frame.block, local.cleanup))


# Choices and loops.


@lowers(tree.If)
def _if(cx: Lowering, node: tree.If) -> None:
    done = Block()
    rest: tree.Node | None = node
    while type(rest) is tree.If:
        then, otherwise = Block(), done if rest.otherwise is None else Block()
        choose_arm(cx, rest, then, otherwise)
        cx.resume(then)
        cx.statement(rest.then)
        if otherwise is not done:
            cx.jump(done)
            cx.resume(otherwise)
        rest = rest.otherwise
    if rest is not None:
        cx.statement(rest)
    cx.resume(done)


@lowers(tree.Loop)
def _loop(cx: Lowering, node: tree.Loop) -> None:
    """The test stands at the bottom, so a round takes one jump. A small test is repeated before the loop."""
    labels, condition = cx.frame.labels, node.condition
    body, test = Block(), None
    done, again = labels[node.break_label], labels[node.continue_label] = Block(), Block()
    if type(condition) is tree.IntConst and condition.value == 0 and not node.tests_first:
        cx.statement(node.body)  # `do { ... } while (0)` is no loop
        cx.resume(again)
        cx.resume(done)
        return
    if condition is not None and node.tests_first:
        if cx.optimize and (nodes := tree.plain_nodes(condition)) and len(nodes) <= _LARGEST_REPEATED_TEST:
            branch_on(cx, condition, body, done)
        else:
            test = Block()
            cx.jump(test)
    cx.enter(body)
    cx.loop_depth += 1
    cx.statement(node.body)
    cx.resume(again)
    if node.step is not None:
        cx.statement(node.step)
    if test is not None:
        cx.enter(test)
    if condition is None:
        cx.pos = node.pos
        cx.jump(body)
    else:
        branch_on(cx, condition, body, done)
    cx.loop_depth -= 1
    cx.resume(done)


@lowers(tree.Switch)
def _switch(cx: Lowering, node: tree.Switch) -> None:
    if node.value.type.size > 8:
        raise cx.unsupported(node.pos, "a switch on an __int128")
    value = cx.value(node.value)
    done = cx.frame.labels[node.break_label] = Block()
    if isinstance(node.body, tree.Block):
        _share_adjacent_labels(cx, node.body)
    successors = {done if node.default is None else cx.label_block(node.default): 0}
    cases = []
    sign = value.type.sign
    for low, high, label in node.cases:
        number = successors.setdefault(cx.label_block(label), len(successors))
        # The IR's numbers are signed, which cuts an unsigned range in two where it crosses the middle.
        if low < sign:
            cases.append((low, min(high, sign - 1), number))
        if high >= sign:
            cases.append((max(low, sign) - 2 * sign, high - 2 * sign, number))
    targets = list(successors)
    if value.op is CONST or len(targets) == 1:
        cx.jump(targets[next((number for low, high, number in cases if low <= value.imm <= high), 0)])
    cx.pos = node.pos
    cx.end(ops.SWITCH, [value], targets, 0, sorted(cases))
    cx.statement(node.body)
    cx.resume(done)


def _share_adjacent_labels(cx: Lowering, body: tree.Block) -> None:
    previous = None
    for statement in body.statements:
        if type(statement) is not tree.Place:
            previous = None
        elif previous is None:
            previous = cx.label_block(statement.label)
        else:
            previous = cx.frame.labels.setdefault(statement.label, previous)


# Jumps.


@lowers(tree.Place)
def _place(cx: Lowering, node: tree.Place) -> None:
    block = cx.label_block(node.label)
    if block is not cx.block:
        cx.enter(block)
    cx.frame.undo_at_label[node.label] = len(cx.frame.undo)


@lowers(tree.Goto)
def _goto(cx: Lowering, node: tree.Goto) -> None:
    frame = cx.frame
    if frame.undo:
        around = set()
        scope: tree.Block | None = node.label.scope
        while scope is not None:
            around.add(scope)
            scope = scope.parent
        kept = sum(block in around for block, _ in frame.undo)
        _undo(cx, min(kept, frame.undo_at_label.get(node.label, kept)))
    cx.jump(cx.label_block(node.label))


@lowers(tree.ComputedGoto)
def _computed_goto(cx: Lowering, node: tree.ComputedGoto) -> None:
    cx.dispatch = cx.dispatch or Join()
    cx.arrive(cx.dispatch, cx.value(node.address))


def _dispatch(cx: Lowering, source: tree.Function) -> None:
    """All computed gotos share one block, or each would need an edge to every label."""
    landings = {label: Block() for label in source.addressed_labels}
    for label, landing in landings.items():
        landing.label = cx.unit.label_symbol(label)
        cx.function.labels.append(landing.label)
    if cx.dispatch is not None:
        cx.pos = 0
        # A label inside an expression that never runs was never placed.
        landings = {label: landing for label, landing in landings.items() if label in cx.frame.undo_at_label}
        cx.end(ops.DISPATCH, [cx.meet(cx.dispatch, I64)], list(landings.values()))
        for label, landing in landings.items():
            cx.resume(landing)
            cx.jump(cx.label_block(label))


@lowers(tree.Return)
def _return(cx: Lowering, node: tree.Return) -> None:
    if not cx.live:
        return
    frame, expression = cx.frame, node.value
    type = frame.function.symbol.type.base
    shape = cx.unit.shapes.of(type)
    if frame.outcomes is not None:
        if expression is None:
            _undo(cx, 0)
            cx.jump(frame.outcomes[1])
        elif frame.undo:
            tested = truth(cx, expression)
            _undo(cx, 0)
            cx.branch(tested, *frame.outcomes)
        else:
            branch_on(cx, expression, *frame.outcomes)
        return
    if expression is not None:
        value = cx.value(expression)
    else:
        value = cx.const(shape, 0) if isinstance(shape, Type) else cx.temporary(type)
    if frame.result is not None:
        copy(cx, frame.result, value, type)
    elif not isinstance(shape, Type):
        value = snapshot(cx, value, type) if frame.undo else passed_by_value(cx, value, type)
    _undo(cx, 0)
    cx.pos = node.pos
    if frame.join is not None:
        cx.arrive(frame.join, value)
    else:
        cx.end(ops.RETURN, [] if shape is ops.VOID else [value], [])
