"""The IR as text, which `reader` reads back.

    function @twice (i32) -> i32
        slot $x 4 4
    b0:
        %1 = param i32 +0
        store i32.int $x, %1
        %2 = add i32 %1, i32:1
        branch %2 -> b1, b2

A value is its operation, its type or access, its arguments, then `+imm` and `[aux]` where they say something.
"""

from . import ops
from .model import Access, Aggregate, Block, Function, InlineAsm, Shape, Signature, Slot, Symbol, Value


def print_function(function: Function) -> str:
    slots: dict[Slot, str] = {}
    taken: set[str] = set()
    for number, slot in enumerate(function.slots):
        name = slot.variable.name if slot.variable else ""
        slots[slot] = f"${name}.{number}" if not name or name in taken else f"${name}"
        taken.add(name)
    values = [value for block in function.blocks for value in block.phis + block.values if value.type is not ops.VOID]
    numbers = {value: number for number, value in enumerate(values, 1)}

    def operand(value: Value) -> str:
        value = value.resolved()
        if value.op is ops.CONST:
            return f"{value.type.name}:{value.imm:{'#x' if value.type.is_float else 'd'}}"
        if value.op.constant:
            name = slots[value.aux] if value.op is ops.SLOT else f"@{value.aux.name}"
            return f"{name}{value.imm:+}" if value.imm else name
        return f"%{numbers[value]}"

    def instruction(value: Value, block: Block) -> str:
        words = [f"%{numbers[value]} = {value.op.name}" if value in numbers else value.op.name]
        if isinstance(value.aux, Access) or value in numbers:
            words.append(value.aux.name if isinstance(value.aux, Access) else value.type.name)
        operands = [operand(arg) for arg in value.args]
        if value.op is ops.PHI:
            operands = [f"b{pred.index} {text}" for pred, text in zip(block.preds, operands, strict=True)]
        words.append(", ".join(operands))
        words.append(f"{value.imm:+}" if value.imm or value.op is ops.PARAM else "")
        words.append("" if value.aux is None or isinstance(value.aux, Access) else f"[{_detail(value.aux)}]")
        if value is block.exit and block.succs:
            words.append("-> " + ", ".join(f"b{succ.index}" for succ in block.succs))
        return "    " + " ".join(filter(None, words))

    lines = [f"function @{function.symbol.name} {_detail(function.signature)}"]
    lines += [f"    slot {name} {slot.size} {slot.align}" for slot, name in slots.items()]
    for block in function.blocks:
        lines.append(f"b{block.index}:" + (f" @{block.label.name}" if block.label else ""))
        lines += [instruction(value, block) for value in (*block.phis, *block.values, block.exit)]
    return "\n".join(lines) + "\n"


def _detail(aux: Shape | Signature | Symbol | InlineAsm | list[tuple[int, int, int]]) -> str:
    match aux:
        case Signature():
            parameters = [*map(_detail, aux.parameters), *["..."] * aux.variadic]
            return f"({', '.join(parameters)}) -> {_detail(aux.result)}"
        case Aggregate():
            scalars = "".join(f" {offset}:{access.name}" for offset, access in aux.scalars)
            return f"{{{'complex' if aux.is_complex else 'struct'} {aux.size} {aux.align}{scalars}}}"
        case Symbol():
            return f"@{aux.name}"
        case InlineAsm():
            operands = [(name, constraint, access.name) for name, constraint, access in aux.operands]
            return repr((aux.template, aux.extended, operands, aux.clobbers))
        case list():
            return repr(aux)
    return aux.name
