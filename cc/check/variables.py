"""Sorts a function's variables by how they are watched, and finds the statements that only move values about."""

from collections import Counter
from collections.abc import Iterator

from .. import tree
from ..ctype import ATOMIC, FUNCTION, INTEGER, STRUCT, UNION, VOID, VOLATILE
from ..lower.context import STATEMENTS
from ..lower.places import bit_field_of
from ..lower.shapes import access_of

LVALUES = (tree.LocalRef, tree.GlobalRef, tree.Deref, tree.Member)

# The attributes of each kind of node that may hold other nodes.
_PARTS = {
    kind: [
        name for base in kind.__mro__ for name in getattr(base, "__slots__", ()) if name not in ("parent", "children")
    ]
    for kind in STATEMENTS
}


class Variables:
    def __init__(self, function: tree.Function) -> None:
        nodes = list(_nodes(function.body))
        locals = [*node.locals for node in nodes if type(node) is tree.Block]
        variables = [local for local in dict.fromkeys(function.parameters + locals) if local.type.size >= 0]
        addressed = {local for node in nodes if type(node) is tree.AddressOf and (local := _owner(node.operand))}
        # If main calls exit, what its variables point to is no leak, so they must be where the search will see them.
        if function.symbol.name == "main" and any(callee.name == "exit" for callee in function.calls):
            changing = locals + [parameter for parameter in function.parameters if parameter.modified]
            addressed.update(local for local in changing if local.type.size == 8)
        may_be_unset = {node.local for node in nodes if type(node) is tree.Declare and _may_leave_unset(node)}
        statements = [node for node in nodes if type(node) is tree.Asm]
        in_assembly = {_owner(operand) for node in statements for _, _, operand in node.outputs + node.inputs}

        # These are given out by the run-time library, and watched through their shadow.
        self.in_memory = dict.fromkeys(
            local
            for local in variables
            if local in addressed or (local in may_be_unset and local.type.kind in (STRUCT, UNION))
        )
        scalars = [
            local
            for local in variables
            if local.name and access_of(local.type) and local not in self.in_memory and local not in in_assembly
        ]
        # The assignments whose own value is not used.
        self.statements = set(_assignments(nodes))
        # Those among them that pass on a lack of value, and the reads that they take it from.
        self.passing: set[tree.Node] = set()
        self.passed: set[tree.Expr] = set()
        carriers = self._find_passing(nodes, set(scalars) - set(function.parameters))
        # These have a flag: 0 with a value, 1 before the first, and otherwise the site of the read that had none.
        self.flagged = [local for local in scalars if local in may_be_unset or local in carriers]

    def has_shadow(self, node: tree.Expr) -> bool:
        """Whether an expression is an lvalue whose shadow may be anything but zero."""
        if node.type.kind in (VOID, FUNCTION) or node.type.size <= 0:
            return False
        root = root_of(node)
        if type(root) is tree.LocalRef:
            return root.local in self.in_memory
        if type(root) is tree.GlobalRef:
            return not root.symbol.read_only and access_of(root.type) is None
        return type(root) is tree.Deref

    def _find_passing(self, nodes: list[tree.Node], candidates: set[tree.Local]) -> set[tree.Local]:
        """A result may lack a value if it goes to memory, or to a *carrier*: a variable that is itself only passed on.

        Returns the carriers. Any other variable is sure to be used, so it is better to speak at once.
        """
        mentions = Counter(node.local for node in nodes if type(node) is tree.LocalRef)
        moves: dict[tree.Local | None, list[tuple[tree.Node, list[tree.Expr]]]] = {}  # by target; None is memory
        for node in self.statements:
            target, source = target_and_source(node)
            local = target.local if type(target) is tree.LocalRef and target.local in candidates else None
            if _is_plain_integer(target) and (local or self.has_shadow(target)):
                reads = list(_operands(source))
                moves.setdefault(local, []).append((node, reads))
                mentions.subtract(read.local for read in reads if type(read) is tree.LocalRef)
                if local and type(node) is not tree.Declare:
                    mentions[local] -= 1
        used = [local for local in moves if local and mentions[local]]
        for local in used:  # which grows as we go
            for _, reads in moves.pop(local, []):
                used += [read.local for read in reads if type(read) is tree.LocalRef]
        for statement, reads in (*each for each in moves.values()):
            self.passing.add(statement)
            self.passed.update(reads)
        return {local for local in moves if local}


def root_of(lvalue: tree.Expr) -> tree.Expr:
    """`s`, for `s.a.b`."""
    while type(lvalue) is tree.Member:
        lvalue = lvalue.operand
    return lvalue


def target_and_source(node: tree.Assign | tree.Update | tree.Declare) -> tuple[tree.Expr, tree.Expr]:
    if isinstance(node, tree.Declare):
        assert node.items
        return tree.LocalRef(node.local.type, node.pos, node.local), node.items[-1][2]
    return (node.left, node.right) if isinstance(node, tree.Assign) else (node.target, node.operand)


def _owner(lvalue: tree.Expr) -> tree.Local | None:
    root = root_of(lvalue)
    if type(root) is tree.CompoundLiteral:
        return root.declaration.local
    return root.local if type(root) is tree.LocalRef else None


def _may_leave_unset(declaration: tree.Declare) -> bool:
    """Without an initializer, or with one that copies a struct."""
    items = declaration.items
    return items is None or any(item.type.kind in (STRUCT, UNION) and type(item) in LVALUES for _, _, item in items)


def _is_plain_integer(node: tree.Expr) -> bool:
    type = node.type
    return (
        type.kind == INTEGER and type.size <= 8 and not type.qualifiers & (ATOMIC | VOLATILE) and not bit_field_of(node)
    )


def _operands(expression: tree.Expr) -> Iterator[tree.Expr]:
    """The lvalues whose values do nothing in an expression but go into its result."""
    pending = [expression]
    while pending:
        node = pending.pop()
        if not _is_plain_integer(node):
            continue
        if isinstance(node, LVALUES):
            yield node
        elif isinstance(node, tree.Cast | tree.Negate | tree.Complement | tree.Not):
            pending.append(node.operand)
        elif isinstance(node, tree.Binary | tree.Compare):
            pending += node.left, node.right
        elif isinstance(node, tree.Conditional) and _is_calculation(node.then) and _is_calculation(node.otherwise):
            pending += node.condition, node.then, node.otherwise


def _is_calculation(expression: tree.Expr) -> bool:
    nodes = tree.plain_nodes(expression)
    return nodes is not None and not any(isinstance(node, tree.Assign | tree.Update | tree.Deref) for node in nodes)


def _assignments(nodes: list[tree.Node]) -> Iterator[tree.Assign | tree.Update | tree.Declare]:
    results = {
        node.block.statements[-1] for node in nodes if type(node) is tree.StatementExpr and node.block.statements
    }
    pending: list[tree.Node | None] = []
    for node in nodes:
        if type(node) is tree.Block:
            pending += node.statements
        elif type(node) is tree.If:
            pending += node.then, node.otherwise
        elif type(node) is tree.Loop:
            pending += node.body, node.step
    for each in pending:  # which grows as we go
        if each in results:
            continue
        if type(each) is tree.Comma:
            pending += each.left, each.right
        elif isinstance(each, tree.Assign | tree.Update) or (
            isinstance(each, tree.Declare) and each.items and access_of(each.local.type)
        ):
            yield each


def _nodes(body: tree.Block) -> Iterator[tree.Node]:
    pending: list[object] = [body]
    while pending:
        item = pending.pop()
        if isinstance(item, tree.Node):
            yield item
            pending += [getattr(item, name, None) for name in _PARTS[type(item)]]
            if type(item) is tree.Declare:
                pending.append(item.local.cleanup)
        elif isinstance(item, list | tuple):
            pending += reversed(item)
