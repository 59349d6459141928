"""`asm` statements. Each output goes through a slot of its own, so the statement itself gives no value."""

from .. import tree
from ..ir import ops
from ..ir.model import BYTES, Access, InlineAsm
from .context import Lowering, lowers
from .places import address_of, bit_field_of, place_of, read, write
from .shapes import access_of


def _goes_in_memory(constraint: str, operand: tree.Expr) -> bool:
    """Only if the constraint leaves no other choice."""
    others = set(constraint) - set("=+&%moV<>,")
    return not others or ("m" in constraint and others <= set("ineZIJKLMNO") and type(operand) is not tree.IntConst)


def _register_access(cx: Lowering, operand: tree.Expr) -> Access:
    access = access_of(operand.type) or BYTES.get(operand.type.size)
    if access is None:
        raise cx.unsupported(operand.pos, f"an asm operand of {operand.type.size} bytes in a register")
    return access.untyped


def _pinned(constraint: str, operand: tree.Expr) -> str:
    """A variable declared with `asm("r10")` asks for that register, written here as `{r10}`."""
    constraint = constraint.replace("m", "")
    if isinstance(operand, tree.LocalRef) and operand.local.register and "r" in constraint:
        return constraint.replace("r", f"{{{operand.local.register.lstrip('%')}}}", 1)
    return constraint


@lowers(tree.Asm)
def _asm(cx: Lowering, node: tree.Asm) -> None:
    operands, args, results = [], [], []
    for number, (name, constraint, operand) in enumerate(node.outputs + node.inputs):
        if _goes_in_memory(constraint, operand):
            operands.append((name, "=m" if number < len(node.outputs) else "m", access_of(operand.type) or BYTES[8]))
            args.append(address_of(cx, operand))
            continue
        access, is_scalar = _register_access(cx, operand), access_of(operand.type) is not None
        operands.append((name, _pinned(constraint, operand), access))
        if number >= len(node.outputs):
            value = cx.value(operand)
            args.append(value if is_scalar else cx.load(access, value))
            continue
        place, slot = place_of(cx, operand), cx.temporary(operand.type)
        if "+" in constraint:
            old = read(cx, place, operand.type, bit_field_of(operand))
            write(cx, (slot, 0, True), operand.type.unqualified, None, old)
        args.append(slot)
        results.append((operand, place, slot))
    cx.pos = node.pos
    cx.emit(ops.ASM, ops.VOID, args, 0, InlineAsm(node.template, node.extended, operands, node.clobbers))
    for operand, place, slot in results:
        write(cx, place, operand.type, bit_field_of(operand), read(cx, (slot, 0, True), operand.type.unqualified))
