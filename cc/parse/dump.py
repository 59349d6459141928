"""The tree as indented text, for `--emit ast`."""

from .. import floats, tree
from ..ctype import Field, spell
from ..tree import Global, Label, Local, Node, TranslationUnit

_MAX_INDENT = 100  # operator chains nest without limit
type _Child = tuple[str, Node]  # with the role that it plays, where that is not plain

_ROLES = {"condition", "then", "otherwise", "step", "result"}
_CHILD_ORDER = [
    "condition",
    "then",
    "otherwise",
    "left",
    "right",
    "callee",
    "pointer",
    "index",
    "target",
    "operand",
    "result",
    "value",
    "address",
    "declaration",
    "block",
    "body",
    "step",
]


def dump(unit: TranslationUnit) -> str:
    lines: list[str] = []
    for symbol in unit.globals:
        if symbol.defined and not symbol.is_string:
            lines.append(_heading(symbol))
            if symbol.function:
                lines += [f"  parameter {_declared(local)}" for local in symbol.function.parameters]
                _walk(symbol.function.body, lines)
            for held in symbol.addresses:
                lines.append(f"  at {held.offset}: address of {_name(held.target)}{held.addend:+}".removesuffix("+0"))
    lines += [f"asm {text!r}" for text in unit.assembly]
    return "".join(line + "\n" for line in lines)


def _heading(symbol: Global) -> str:
    words = ["function" if symbol.function else "object", *["static"] * (not symbol.external)]
    words.append(spell(symbol.type, symbol.symbol))
    if symbol.data:
        words += ["=", symbol.data[:32].hex(" "), *["..."] * (len(symbol.data) > 32)]
    return " ".join(words)


def _declared(local: Local) -> str:
    return spell(local.type, _name(local))


def _name(named: Global | Local | Label | Field) -> str:
    if isinstance(named, Global) and named.is_string:
        return '"' + repr((named.data or b"")[: -named.type.base.size] + b"'\"")[2:-4].replace('"', '\\"') + '"'
    return named.symbol if isinstance(named, Global) else named.name or "<unnamed>"


def _walk(root: Node, lines: list[str]) -> None:
    labels: dict[Label, str] = {}
    stack: list[tuple[int, _Child]] = [(1, ("", root))]
    while stack:
        depth, (role, node) = stack.pop()
        words = [role and role + ":", type(node).__name__, _detail(node, labels)]
        if isinstance(node, tree.Expr):
            words.append(f"<{node.type}>")
        lines.append("  " * min(depth, _MAX_INDENT) + " ".join(filter(None, words)))
        stack += [(depth + 1, child) for child in reversed(_children(node))]


def _detail(node: Node, labels: dict[Label, str]) -> str:
    match node:
        case tree.IntConst():
            return str(node.value)
        case tree.FloatConst():
            double = floats.convert(node.type.size, 8, node.bits)
            return repr(memoryview(double.to_bytes(8, "little")).cast("d")[0])
        case tree.LocalRef():
            return _name(node.local)
        case tree.GlobalRef():
            return _name(node.symbol)
        case tree.Member():
            return _name(node.field)
        case tree.TwoOperands():
            return node.operator
        case tree.PointerAdd():
            return f"scale {node.scale}"
        case tree.Update():
            return "postfix" * node.postfix
        case tree.Builtin():
            return node.name
        case tree.Declare():
            return _declared(node.local)
        case tree.Asm():
            return repr(node.template)
        case tree.LabelStatement() | tree.LabelAddress():
            return labels.get(node.label, node.label.name)
        case tree.Loop():
            labels.update({node.break_label: "break", node.continue_label: "continue"})
            return "" if node.tests_first else "do"
        case tree.Switch():
            labels.update({label: f"case {low}" + f" ... {high}" * (low != high) for low, high, label in node.cases})
            labels.update({node.break_label: "break"} | ({node.default: "default"} if node.default else {}))
    return ""


def _children(node: Node) -> list[_Child]:
    parts = [(name, getattr(node, name, None)) for name in _CHILD_ORDER]
    children = [(name * (name in _ROLES), part) for name, part in parts if isinstance(part, Node)]
    match node:
        case tree.Block():
            children += [("", statement) for statement in node.statements]
        case tree.Call() | tree.Builtin():
            children += [("", argument) for argument in node.arguments]
        case tree.Declare():
            children += [(f"at {offset}", value) for offset, _, value in node.items or ()]
        case tree.Asm():
            children += [(repr(constraint), operand) for _, constraint, operand in node.outputs + node.inputs]
    return children
