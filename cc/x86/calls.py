"""Instructions for both sides of a call: arguments, parameters, results and variable argument lists."""

from ..ir import ops
from ..ir.graph import pred_index
from ..ir.model import BYTES, Aggregate, Block, Slot, Value
from ..ir.ops import CALL, F80, GLOBAL, JUMP, PARAM, RETURN, SLOT, VOID
from .abi import INTEGER, PADDING, SSE, Convention, Part, classify, stack_alignment
from .directives import quoted
from .floating import pop_x87, push_x87
from .frame import round_up
from .machine import (
    Address,
    AddressItself,
    Call,
    Compute,
    Effect,
    Immediate,
    Leave,
    MachineBlock,
    Move,
    Operand,
    Register,
    Text,
    fixed,
)
from .memory import copy, load, store
from .registers import ARGUMENTS, FLOAT_ARGUMENTS, FLOAT_SUFFIXES, R10, RAX, RCX, RDI, RSI, RSP
from .select import Selector, selects
lazy from .inline_asm import InlineAsmSelector

_INTEGER_SAVE_AREA = 8 * len(ARGUMENTS)
_WHOLE_SAVE_AREA = _INTEGER_SAVE_AREA + 16 * len(FLOAT_ARGUMENTS)


def _padded_slot(s: Selector, size: int) -> Slot:
    return s.function.new_slot(round_up(size, 8), 16 if size > 8 else 8)


def _load_parts(s: Selector, pointer: Value, shape: Aggregate, parts: list[Part]) -> list[Operand]:
    address = s.address_at(pointer)
    if parts and parts[-1][2] not in BYTES:
        # Three bytes, say, cannot be read at once without reading past the end.
        padded = Address(_padded_slot(s, shape.size), 0)
        copy(s, padded, address, shape.size)
        address = padded
    registers: list[Operand] = []
    for home, offset, size in parts:
        size = size if size in BYTES else 8
        register = Register(8, home.is_float)
        if home.is_float:
            s.emit(Compute("mov" + FLOAT_SUFFIXES[size], address.moved(offset), size, register, size))
        else:
            load(s, BYTES[size], address.moved(offset), register)
        registers.append(register)
    return registers


def _store_parts(s: Selector, address: Address, parts: list[Part], registers: list[Register]) -> None:
    """Into a slot whose size is a multiple of 8."""
    for (home, offset, _), register in zip(parts, registers, strict=True):
        s.emit(Effect("movsd" if home.is_float else "movq", register, address.moved(offset), 8))


# The caller's side.


def find_tail_calls(s: Selector, blocks: dict[Block, MachineBlock]) -> None:
    """A call whose result is returned at once can be a jump, if nothing could be pointing into the frame."""
    function = s.function
    result = function.signature.result
    if not function.optimize or function.slots or isinstance(result, Aggregate) or result is F80:
        return
    if any(value.op in (ops.ALLOCA, ops.FRAME_ADDRESS) for block in function.blocks for value in block.values):
        return
    bypassed: dict[MachineBlock, None] = {}
    for block in function.blocks:
        if not block.values or (call := block.values[-1]).op is not CALL:
            continue
        ending = block.succs[0] if block.exit.op is JUMP and not block.succs[0].values else block
        if ending.exit.op is not RETURN or (result is VOID and call.aux.result is F80):
            continue
        returned = ending.exit.args[0] if ending.exit.args else call
        if returned in ending.phis and ending is not block:
            returned = returned.args[pred_index(ending, block)]
        if returned is call and not Convention(call.aux).stack_size:
            s.tail_calls.add(call)
            if blocks[block].succs:
                bypassed[blocks[block].succs.pop()] = None
    for machine in bypassed:
        machine.preds = [pred for pred in machine.preds if pred.succs]


@selects(CALL)
def _call(s: Selector, value: Value) -> None:
    signature = value.aux
    convention = Convention(signature)
    callee, *arguments = value.args
    result_slot = arguments.pop(0) if isinstance(signature.result, Aggregate) else None
    if convention.stack_size and (alignment := max(map(stack_alignment, signature.parameters))) > 16:
        # Only the epilogue undoes this: aligning %rsp again, in a loop, does not move it further.
        s.frame.has_pointer = s.frame.is_dynamic = True
        s.emit(Text(f"\tandq\t${-alignment}, %rsp"))
    homes, sources = [], []
    for shape, place, argument in zip(signature.parameters, convention.parameters, arguments, strict=True):
        if isinstance(place, int):
            address = Address(fixed(RSP), place)
            if isinstance(shape, Aggregate):
                copy(s, address, s.address_at(argument), shape.size)
            else:
                store(s, argument, address, shape.size)
        elif isinstance(shape, Aggregate):
            homes += [home for home, _, _ in place]
            sources += _load_parts(s, argument, shape, place)
        else:
            homes.append(place[0][0])
            sources.append(s.source(argument))
    if convention.hidden_pointer and result_slot is not None:
        homes.append(RDI)
        sources.append(s.source(result_slot))
    if signature.variadic:
        homes.append(RAX)
        sources.append(Immediate(convention.floats_used))

    is_tail_call = value in s.tail_calls
    target: str | Register
    if callee.op is GLOBAL and not callee.imm:
        target = quoted(callee.aux.name)
    elif is_tail_call:
        target = "*%r10"
        homes.append(R10)
        sources.append(s.source(callee))
    else:
        target = s.register(callee)
    passed = [fixed(home) for home in homes]
    s.emit(Move(passed, sources))
    if is_tail_call:
        s.emit(Leave(f"\tjmp\t{target}", passed))
        return
    s.frame.is_leaf = False
    s.frame.outgoing = max(s.frame.outgoing, round_up(convention.stack_size, 16))
    wanted = result_slot is not None or value.home is not None
    results = [fixed(home) for home, _, _ in convention.result] if wanted else []
    s.emit(Call(target, passed, results))
    if result_slot is not None:
        _receive_aggregate(s, result_slot, convention, results)
    elif convention.x87_results:
        pop_x87(s, value)
    elif results:
        s.emit(Move([value.home], results))


def _receive_aggregate(s: Selector, slot: Value, convention: Convention, results: list[Register]) -> None:
    address = s.address_at(slot)
    for index in range(convention.x87_results):
        s.emit(Effect("fstpt", None, address.moved(16 * index), 16))
    if results:
        assert slot.op is SLOT
        slot.aux.size = round_up(slot.aux.size, 8)
        _store_parts(s, address, convention.result, results)


# The callee's side.


def receive_parameters(s: Selector) -> None:
    convention, shapes = s.convention, s.function.signature.parameters
    wanted = [value for value in s.function.blocks[0].values if value.op is PARAM and value.home is not None]
    arrived: list[Register] = []
    s.emit(Text("", (), arrived))
    dests: list[Register] = []
    sources: list[Operand] = []
    if s.result_pointer is not None:
        arrived.append(fixed(RDI))
        dests.append(s.result_pointer)
        sources.append(arrived[0])
    if s.register_save_area is not None:
        _save_registers(s, s.register_save_area, arrived)
    for value in wanted:
        shape, place = shapes[value.imm], convention.parameters[value.imm]
        dests.append(value.home)
        if isinstance(place, int):
            address = Address(s.frame.incoming, place)
            sources.append(AddressItself(address) if isinstance(shape, Aggregate) else address)
            continue
        registers = [fixed(home) for home, _, _ in place]
        arrived += registers
        if isinstance(shape, Aggregate):
            address = Address(_padded_slot(s, shape.size), 0)
            _store_parts(s, address, place, registers)
            sources.append(AddressItself(address))
        else:
            sources.append(registers[0])
    s.emit(Move(dests, sources))


@selects(PARAM)
def _parameter(s: Selector, value: Value) -> None:
    """They all arrive together, in `receive_parameters`."""


@selects(RETURN)
def _return(s: Selector, value: Value) -> None:
    if s.block.values and s.block.values[-1] in s.tail_calls:
        return
    convention, shape = s.convention, s.function.signature.result
    homes = [home for home, _, _ in convention.result] if value.args else []
    sources: list[Operand] = []
    if s.result_pointer is not None:
        if value.args:
            copy(s, Address(s.result_pointer, 0), s.address_at(value.args[0]), shape.size)
        homes, sources = [RAX], [s.result_pointer]
    elif not value.args:
        for _ in range(convention.x87_results):
            s.emit(Text("\tfldz"))
    elif isinstance(shape, Aggregate):
        for index in reversed(range(convention.x87_results)):
            s.emit(Effect("fldt", None, s.address_at(value.args[0], 16 * index), 16))
        sources = _load_parts(s, value.args[0], shape, convention.result)
    elif shape is F80:
        push_x87(s, value.args[0])
    else:
        sources = [s.source(value.args[0])]
    results = [fixed(home) for home in homes]
    s.emit(Move(results, sources))
    s.emit(Leave("\tret", results))


# Variable arguments. A va_list is: offset of the next integer, offset of the next float, next on the stack, save area.


def _save_registers(s: Selector, area: Slot, arrived: list[Register]) -> None:
    """All of them, whatever %al says: a learner's first assembly seldom sets it."""
    for index in range(s.convention.integers_used, len(ARGUMENTS)):
        arrived.append(fixed(ARGUMENTS[index]))
        s.emit(Effect("movq", arrived[-1], Address(area, 8 * index), 8))
    for index in range(s.convention.floats_used, len(FLOAT_ARGUMENTS)):
        arrived.append(fixed(FLOAT_ARGUMENTS[index]))
        s.emit(Effect("movsd", arrived[-1], Address(area, _INTEGER_SAVE_AREA + 16 * index), 8))


@selects(ops.VA_START)
def _va_start(s: Selector, value: Value) -> None:
    convention, address = s.convention, s.address_at(value.args[0])
    s.emit(Effect("movl", Immediate(8 * convention.integers_used), address, 4))
    s.emit(Effect("movl", Immediate(_INTEGER_SAVE_AREA + 16 * convention.floats_used), address.moved(4), 4))
    for offset, area in ((8, Address(s.frame.incoming, convention.stack_size)), (16, Address(s.register_save_area, 0))):
        pointer = Register(8, False)
        s.emit(Compute("leaq", area, 8, pointer, 8))
        s.emit(Effect("movq", pointer, address.moved(offset), 8))


@selects(ops.VA_ARG)
def _va_arg(s: Selector, value: Value) -> None:
    """With the list in %rsi. An argument that came in two registers is gathered in the spare slot at %rdi."""
    shape = value.aux
    classes = classify(shape)
    on_stack, done = s.frame.new_label(), s.frame.new_label()
    lines = []
    if classes is not None:
        for kind, field, end, step in ((INTEGER, 0, _INTEGER_SAVE_AREA, 8), (SSE, 4, _WHOLE_SAVE_AREA, 16)):
            if kind in classes:
                lines += [f"cmpl\t${end - step * classes.count(kind)}, {field}(%rsi)", f"ja\t{on_stack}"]
        for index, kind in enumerate(classes):
            if kind != PADDING:
                field, step = (0, 8) if kind == INTEGER else (4, 16)
                lines += [f"movl\t{field}(%rsi), %eax", "addq\t16(%rsi), %rax", f"addl\t${step}, {field}(%rsi)"]
                if len(classes) > 1:
                    lines += ["movq\t(%rax), %rax", f"movq\t%rax, {8 * index}(%rdi)"]
        if len(classes) != 1 or classes == [PADDING]:
            lines.append("movq\t%rdi, %rax")
        lines.append(f"jmp\t{done}\n{on_stack}:")
    lines.append("movq\t8(%rsi), %rax")
    if (alignment := stack_alignment(shape)) > 8:
        lines += [f"addq\t${alignment - 1}, %rax", f"andq\t${-alignment}, %rax"]
    lines += [f"leaq\t{round_up(shape.size, 8)}(%rax), %rcx", f"movq\t%rcx, 8(%rsi)\n{done}:"]
    inputs, result = [fixed(RSI), fixed(RDI)], fixed(RAX)
    s.emit(Move(inputs, [s.source(arg) for arg in value.args]))
    s.emit(Text("\t" + "\n\t".join(lines), inputs, [result, fixed(RCX)]))
    s.emit(Move([s.register(value)], [result]))


@selects(ops.ASM)
def _asm(s: Selector, value: Value) -> None:
    InlineAsmSelector(s, value).select()
