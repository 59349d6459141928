"""The walk over one function, in the order in which it runs."""

from collections.abc import Callable
lazy from typing import Any

from .. import tree
from ..ctype import ARRAY, POINTER, STRUCT, VOID
from ..source import Reporter
from ..tree import AddressOf, Builtin, Deref, Expr, IntConst, Local, LocalRef, Logical, Member, Node, PointerAdd
from .counters import Counter, find_counter, report_index, split_offset
from .flow import Flow
from .formats import check_format, format_parameters
from .shapes import called_function, fixed_length, local_behind, unwidened

# Kept among a function's attributes when no path through its body returns.
_NEVER_RETURNS = "found not to return"


class Walk:
    def __init__(self, function: tree.Function, reporter: Reporter) -> None:
        self.function = function
        self.reporter = reporter
        self.flow = Flow()
        self.writes: dict[Local, int] = {}  # how many places so far write each variable
        self.escaped: set[Local] = set()  # those whose address has been taken
        self.pointer_values: dict[Local, Expr] = {}  # of pointers that keep their initial value
        self.counters: dict[Local, Counter] = {}  # of the enclosing loops
        self.previous: Node | None = None  # the statement before the current one
        self.exits = 0  # returns, and calls that do not return
        self.returns = False
        self.has_assembly = False

    def run(self) -> None:
        function = self.function
        for parameter in function.parameters:
            if not parameter.used and parameter.name:
                self.reporter.warn("unused-parameter", parameter.pos, f"unused parameter '{parameter.name}'")
        self.block(function.body)
        self.flow.report(self.reporter)
        if self.flow.state:
            self._check_end()
        elif not self.returns:
            function.symbol.attributes[_NEVER_RETURNS] = True

    def _check_end(self) -> None:
        symbol, body = self.function.symbol, self.function.body
        if symbol.type.base.kind == VOID or symbol.name == "main" or self.has_assembly:
            return
        # A last call such as `fatal("...")`, to a function that we cannot see into, may well not return.
        last = called_function(body.statements[-1]) if body.statements else None
        is_opaque = last and last.function is None and last is not symbol and last.type.base.kind == VOID
        if last and is_opaque and not self.reporter.sources.in_system_header(last.pos):
            return
        message = f"control reaches the end of non-void function '{symbol.name}' without returning a value"
        self.reporter.warn("return-type", body.end, message)

    def visit(self, node: Node) -> None:
        _VISITORS[type(node)](self, node)

    def nothing(self, node: Node) -> None:
        pass

    # Statements.

    def block(self, node: tree.Block) -> None:
        for local in node.locals:
            if not local.used and local.name and local not in self.function.parameters:
                self.reporter.warn("unused-variable", local.pos, f"unused variable '{local.name}'")
        outer_count = len(self.flow.bits)
        self.previous = None
        for statement in node.statements:
            _VISITORS[type(statement)](self, statement)
            self.previous = statement
        self.flow.end_scope(outer_count)

    def declare(self, node: tree.Declare) -> None:
        if node.items is None:
            self.flow.declare(node.local)
            return
        for _, _, value in node.items:
            _VISITORS[type(value)](self, value)
            if node.local.type.kind == POINTER and not node.local.modified:
                self.pointer_values[node.local] = value

    def choice(self, node: tree.If | tree.Conditional) -> None:
        flow = self.flow
        depth = flow.depth
        joined = 0
        some_path_left = False
        rest: Node | None = node
        while type(rest) is tree.If or type(rest) is tree.Conditional:
            flow.state, if_false = self.branch(rest.condition)
            flow.depth = depth + 1
            self.previous = None
            _VISITORS[type(rest.then)](self, rest.then)
            joined |= flow.state
            some_path_left |= not flow.state
            flow.state = if_false
            rest = rest.otherwise
        if rest:
            self.previous = None
            _VISITORS[type(rest)](self, rest)
        flow.depth = depth
        # A test often stands for the very condition under which a variable was set, if it then sends a path away,
        # as in `if (!found) return;`, or fills the variable in.
        tested = if_false if some_path_left or not flow.state else if_false & ~(joined >> 1)
        flow.state = flow.trust(flow.state | joined, tested)

    def branch(self, node: Expr) -> tuple[int, int]:
        """Evaluates a condition, and returns the states in which it is true and false."""
        flow = self.flow
        if type(node) is Logical:
            chain = []
            while type(node) is Logical:
                chain.append(node)
                node = node.left
            if_true, if_false = self.branch(node)
            flow.depth += 1
            for link in reversed(chain):
                if link.operator == "&&":
                    flow.state = if_true
                    if_true, also_false = self.branch(link.right)
                    if_false |= also_false
                else:
                    flow.state = if_false
                    also_true, if_false = self.branch(link.right)
                    if_true |= also_true
            flow.depth -= 1
            return if_true, if_false
        if type(node) is tree.Not:
            if_false, if_true = self.branch(node.operand)
            return if_true, if_false
        if type(node) is IntConst:
            return (flow.state, 0) if node.value else (0, flow.state)
        if type(node) is AddressOf:  # as in `assert(!"unreachable")`
            self.address(node)
            is_literal = type(node.operand) is tree.GlobalRef and node.operand.symbol.is_string
            return flow.state, 0 if is_literal else flow.state
        if type(node) is Builtin and node.name == "expect":
            return self.branch(unwidened(node.arguments[0]))
        _VISITORS[type(node)](self, node)
        return flow.state, flow.state

    def loop(self, node: tree.Loop) -> None:
        flow = self.flow
        counter = find_counter(node, self.previous)
        self.previous = None
        watched = [counter.local, *counter.inputs] if counter else []
        writes = [self.writes.get(local, 0) for local in watched]
        exits, jumps, depth = self.exits, len(flow.jumps), flow.depth

        entry = flow.enter_loop()
        leaving = 0
        if node.condition and node.tests_first:
            flow.state, leaving = self.branch(node.condition)
            if leaving and not (counter and counter.runs):
                flow.depth += 1
                entry = *entry[:2], flow.depth, entry[3]
        if counter:
            counter.depth = flow.depth
            self.counters[counter.local] = counter
        self.visit(node.body)
        flow.arrive(node.continue_label)
        if node.step:
            self.visit(node.step)
        if node.condition and not node.tests_first:
            flow.state, leaving = self.branch(node.condition)
        flow.depth = depth
        flow.repeat_loop(entry, leaving)
        flow.arrive(node.break_label)

        if counter:
            self.counters.pop(counter.local, None)
            changes = [self.writes.get(local, 0) - before for local, before in zip(watched, writes, strict=True)]
            if not any(changes[1:]) and self.escaped.isdisjoint(watched):
                counter.check(changes[0], self.exits > exits or len(flow.jumps) > jumps, self.reporter)

    def switch(self, node: tree.Switch) -> None:
        flow = self.flow
        self.visit(node.value)
        entry = flow.state
        chosen = node.value.value if type(node.value) is IntConst else None
        unmatched = entry
        for low, high, label in node.cases:
            flow.expect(label, entry if chosen is None or low <= chosen <= high else 0)
            if chosen is not None and low <= chosen <= high:
                unmatched = 0
        if node.default:
            flow.expect(node.default, unmatched)
        flow.state = 0
        flow.depth += 1
        self.visit(node.body)
        flow.depth -= 1
        flow.arrive(node.break_label)
        if not node.default and not _covers_enumeration(node):
            flow.state |= unmatched

    def place(self, node: tree.Place) -> None:
        self.flow.pass_label(node.label)

    def goto(self, node: tree.Goto) -> None:
        self.flow.jump(node.label)

    def computed_goto(self, node: tree.ComputedGoto) -> None:
        self.visit(node.address)
        self.exits += 1
        self.flow.jump_anywhere()

    def leave(self, node: tree.Return) -> None:
        if node.value:
            _VISITORS[type(node.value)](self, node.value)
            if node.value.type.kind == POINTER and (local := local_behind(node.value, self.pointer_values)):
                self._report_dangling(local, node)
        self.returns = True
        self.exits += 1
        self.flow.state = 0

    def _report_dangling(self, local: Local, node: tree.Return) -> None:
        what = f"local variable '{local.name}'" if local.name else "a compound literal"
        message = f"function returns the address of {what}, which ends when the function does"
        note = local.pos, "make it static, allocate it with malloc, or let the caller pass in the storage"
        self.reporter.warn("return-local-addr", node.pos, message, note)

    def assembly(self, node: tree.Asm) -> None:
        self.has_assembly = True
        self.exits += 1
        for _, _, operand in node.inputs + node.outputs:
            self._change(self._root(operand, True), len(self.flow.suspects))

    # Variables, and their members and elements.

    def variable(self, node: LocalRef) -> None:
        if node.local in self.flow.bits and node.type.kind < STRUCT:
            self.flow.read(node.local, node.pos)

    def part(self, node: Member | Deref) -> None:
        root = self._root(node, False)
        if root and node.type.kind < STRUCT and root.local in self.flow.bits:
            self.flow.read(root.local, root.pos)

    def address(self, node: AddressOf) -> None:
        if root := self._root(node.operand, True):
            self.escaped.add(root.local)
            self._change(root, len(self.flow.suspects))

    def assign(self, node: tree.Assign) -> None:
        suspects = len(self.flow.suspects)
        _VISITORS[type(node.right)](self, node.right)
        self._change(self._root(node.left, False), suspects)

    def update(self, node: tree.Update) -> None:
        suspects = len(self.flow.suspects)
        _VISITORS[type(node.operand)](self, node.operand)
        root = self._root(node.target, False)
        if root and root.local in self.flow.bits:
            self.flow.read(root.local, root.pos)
        self._change(root, suspects)

    def _change(self, root: LocalRef | None, suspects_before: int) -> None:
        if root:
            local = root.local
            self.writes[local] = self.writes.get(local, 0) + 1
            if local in self.flow.bits:
                self.flow.write(local, suspects_before)

    def _root(self, node: Expr, for_address: bool) -> LocalRef | None:
        """Evaluates what locates an lvalue, and returns the variable that holds it, if that is a local."""
        while type(node) is not LocalRef:
            if type(node) is Member:
                node = node.operand
                continue
            if type(node) is Deref:
                node = node.operand
                if type(node) is PointerAdd and type(decay := node.pointer) is AddressOf:
                    array = decay.operand
                    if array.type.kind == ARRAY and node.scale == array.type.base.size:
                        self._index(array, node, for_address)
                        node = array
                        continue
            _VISITORS[type(node)](self, node)
            return None
        return node

    def _index(self, array: Expr, node: PointerAdd, for_address: bool) -> None:
        index = node.index
        if type(index) is IntConst:
            length = fixed_length(array)
            if length >= 0 and not 0 <= index.value < length + for_address and self.flow.state:
                report_index(array, index.value, node.pos, self.reporter)
            return
        _VISITORS[type(index)](self, index)
        if self.counters and not for_address:
            base, offset = split_offset(index)
            counter = self.counters.get(base.local) if type(base) is LocalRef else None
            if counter and counter.depth == self.flow.depth and self.flow.state and fixed_length(array) >= 0:
                counter.accesses.append((array, node.pos, offset))

    # Other expressions.

    def operand(self, node: tree.OneOperand) -> None:
        _VISITORS[type(node.operand)](self, node.operand)

    def cast(self, node: tree.Cast) -> None:
        if node.type.kind != VOID or type(node.operand) is not LocalRef:  # `(void)x` reads nothing
            _VISITORS[type(node.operand)](self, node.operand)

    def operands(self, node: tree.TwoOperands) -> None:
        pending = [node.right]
        left = node.left
        while type(left) is tree.Binary or type(left) is tree.Comma or type(left) is tree.Compare:
            pending.append(left.right)
            left = left.left
        _VISITORS[type(left)](self, left)
        for right in reversed(pending):
            _VISITORS[type(right)](self, right)

    def pointer_add(self, node: PointerAdd) -> None:
        pointer: Expr = node
        while type(pointer) is PointerAdd:
            _VISITORS[type(pointer.index)](self, pointer.index)
            pointer = pointer.pointer
        _VISITORS[type(pointer)](self, pointer)

    def logical(self, node: Logical) -> None:
        if_true, if_false = self.branch(node)
        self.flow.state = self.flow.trust(if_true | if_false, if_true | if_false)

    def call(self, node: tree.Call) -> None:
        symbol = called_function(node)
        if symbol is None:
            self.visit(node.callee)
        for argument in node.arguments:
            _VISITORS[type(argument)](self, argument)
        if symbol:
            if node.callee.type.base.variadic and self.flow.state and (parameters := format_parameters(symbol)):
                check_format(node, symbol.name, parameters, self.reporter)
            if "noreturn" in symbol.attributes or _NEVER_RETURNS in symbol.attributes:
                self.exits += 1
                self.flow.state = 0

    def builtin(self, node: Builtin) -> None:
        for argument in node.arguments if node.name != "constant_p" else ():
            self.visit(argument)
        if node.name in ("trap", "unreachable"):
            self.exits += 1
            self.flow.state = 0

    def statement_expression(self, node: tree.StatementExpr) -> None:
        self.block(node.block)

    def compound_literal(self, node: tree.CompoundLiteral) -> None:
        self.declare(node.declaration)


def _covers_enumeration(node: tree.Switch) -> bool:
    enumerators = unwidened(node.value).type.enumerators or node.value.type.enumerators
    values = {low for low, _, _ in node.cases}
    return enumerators is not None and all(value in values for _, value in enumerators)


_VISITORS: dict[type[Node], Callable[[Walk, Any], None]] = {
    **dict.fromkeys((IntConst, tree.FloatConst, tree.GlobalRef, tree.LabelAddress), Walk.nothing),
    **dict.fromkeys((tree.Negate, tree.Complement, tree.Not), Walk.operand),
    **dict.fromkeys((tree.Binary, tree.Compare, tree.Comma), Walk.operands),
    LocalRef: Walk.variable,
    Member: Walk.part,
    Deref: Walk.part,
    AddressOf: Walk.address,
    PointerAdd: Walk.pointer_add,
    Logical: Walk.logical,
    Builtin: Walk.builtin,
    tree.Cast: Walk.cast,
    tree.Assign: Walk.assign,
    tree.Update: Walk.update,
    tree.Conditional: Walk.choice,
    tree.Call: Walk.call,
    tree.StatementExpr: Walk.statement_expression,
    tree.CompoundLiteral: Walk.compound_literal,
    tree.Block: Walk.block,
    tree.Declare: Walk.declare,
    tree.If: Walk.choice,
    tree.Loop: Walk.loop,
    tree.Switch: Walk.switch,
    tree.Place: Walk.place,
    tree.Goto: Walk.goto,
    tree.ComputedGoto: Walk.computed_goto,
    tree.Return: Walk.leave,
    tree.Asm: Walk.assembly,
}
