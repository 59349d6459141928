"""GNU's `asm`, in functions and at file scope."""

from ..ctype import COMPLEX, pointer_to
from ..tree import Asm, Expr, IntConst
from . import expressions, literals, operators
from .constants import integer_value
from .conversions import address, value_of
from .state import Parser


# file-scope-asm: "asm" "(" string ")" ";"
def file_scope_asm(p: Parser) -> None:
    p.at += 1
    p.expect("(")
    p.unit.assembly.append(literals.string_text(p))
    p.expect(")")
    p.expect(";")


# asm: "asm" ("volatile" | "inline")* "(" string (":" operands (":" operands (":" strings)?)?)? ")" ";"
def asm_statement(p: Parser) -> Asm:
    pos = p.pos
    p.at += 1
    while p.keyword() in ("volatile", "inline"):
        p.at += 1
    if p.keyword() == "goto":
        raise p.unsupported(p.pos, "'asm goto'")
    p.expect("(")
    node = Asm(pos, literals.string_text(p), p.texts[p.at] == ":")
    if p.accept(":"):
        node.outputs = _operands(p, outputs=True)
    if p.accept(":"):
        node.inputs = _operands(p, outputs=False)
    if p.accept(":"):
        while p.texts[p.at] != ")" and (not node.clobbers or p.accept(",")):
            node.clobbers.append(literals.string_text(p))
    p.expect(")")
    p.expect(";")
    if ":" in node.template:  # a label, which a second copy would define again
        p.pin_frame()
    return node


# operands: (("[" name "]")? string "(" expression ")" ("," ...)*)?
def _operands(p: Parser, outputs: bool) -> list[tuple[str, str, Expr]]:
    operands: list[tuple[str, str, Expr]] = []
    while p.texts[p.at] not in (":", ")") and (not operands or p.accept(",")):
        name = ""
        if p.accept("["):
            name = p.name()
            p.expect("]")
        pos = p.pos
        constraint = literals.string_text(p)
        if outputs != ("=" in constraint or "+" in constraint):
            raise p.fail(pos, "the constraints of outputs, and only those, begin with '=' or '+'")
        p.expect("(")
        operands.append((name, constraint, _operand(p, pos, constraint, expressions.nested(p), outputs)))
        p.expect(")")
    return operands


def _operand(p: Parser, pos: int, constraint: str, node: Expr, is_output: bool) -> Expr:
    in_memory = not constraint.strip("=+&%,moV")
    if in_memory or (is_output and node.type.kind > COMPLEX):
        if not operators.is_lvalue(node):
            raise p.fail(node.pos, "an operand in memory must be an lvalue")
        address(node, pointer_to(node.type), pos)  # marks a variable as one whose address is taken
    elif is_output:
        operators.check_modifiable(p, pos, "asm", node)
    elif (value := integer_value(p, node)) is not None:
        return IntConst(node.type, node.pos, value)
    else:
        return value_of(p, node)
    return node
