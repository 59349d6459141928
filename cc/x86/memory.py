"""Instructions that read and write memory, and move the stack pointer."""

from ..ir import ops
from ..ir.model import BYTES, Access, Slot, Value
from ..ir.ops import CONST, F80, LOAD
from .directives import quoted
from .floating import move_name, pop_x87, push_x87
from .integers import NAMES
from .machine import Address, Allocate, Compute, Effect, Immediate, Modify, Move, Operand, Register, Text, fixed
from .registers import FLOAT_SCRATCH, RAX, RCX, RDI, RDX, RSI, SUFFIXES
from .select import Selector, fits_32_bits, immediate, selects

_LONGEST_UNROLLED = 256  # bytes
_UPDATES_IN_PLACE = (ops.ADD, ops.SUB, ops.AND, ops.OR, ops.XOR)


def load(s: Selector, access: Access, address: Address, dest: Register) -> None:
    size = access.size
    name = move_name(access.type) if size >= 4 else f"mov{'s' if access.signed else 'z'}{SUFFIXES[size]}l"
    s.emit(Compute(name, address, size, dest, access.type.size))


@selects(LOAD, ops.VOLATILE_LOAD)
def _load(s: Selector, value: Value) -> None:
    if value.type is F80:
        s.emit(Effect("fldt", None, s.address(value), 16))
        pop_x87(s, value)
    else:
        load(s, value.aux, s.address(value), s.register(value))


def store(s: Selector, value: Value, address: Address, size: int) -> None:
    if value.type is F80:
        push_x87(s, value)
        s.emit(Effect("fstpt", None, address, 16))
    elif value.type.is_float and not (value.op is CONST and fits_32_bits(value.imm)):
        s.emit(Effect(move_name(value.type), s.register(value), address, size))
    else:
        s.emit(Effect("mov" + SUFFIXES[size], _stored(s, value, size), address, size))


def _stored(s: Selector, value: Value, size: int) -> Operand:
    if value.op is CONST and (size < 4 or value.type.is_float):
        return immediate(value.imm, size)
    return s.register_or_immediate(value)


@selects(ops.STORE, ops.VOLATILE_STORE)
def _store(s: Selector, value: Value) -> None:
    pointer, stored = value.args
    size = value.aux.size
    if stored.op in _UPDATES_IN_PLACE and s.can_absorb(stored):
        for old, change in (stored.args, stored.args[::-1]) if stored.op.commutative else (stored.args,):
            same_place = old.op is LOAD and old.args[0] is pointer and old.imm == value.imm and old.aux.size == size
            if same_place and s.can_absorb(old):
                s.emit(Effect(NAMES[stored.op] + SUFFIXES[size], _stored(s, change, size), s.address(value), size))
                return
    store(s, stored, s.address(value), size)


def _moves(size: int, widest: int = 16) -> list[tuple[int, int]]:
    """(offset, width) of the fewest moves that cover `size` bytes. The last may overlap the one before it."""
    width = min(widest, 1 << max(size.bit_length() - 1, 0))
    moves = [(offset, width) for offset in range(0, size - width + 1, width)]
    if size % width:
        last = 1 << (size % width - 1).bit_length()
        moves.append((size - last, last))
    return moves


def _store_bytes(s: Selector, source: Operand, address: Address, width: int) -> None:
    s.emit(Effect("movups" if width == 16 else "mov" + SUFFIXES[width], source, address, width))


def _repeat(s: Selector, instruction: str, target: Address, second: Register, size: int) -> int:
    """A string instruction for most of `size` bytes. Returns how many it has done."""
    destination, count = fixed(RDI), fixed(RCX)
    pointer = Register(8, False)
    s.emit(Compute("leaq", target, 8, pointer, 8))
    bound = fixed(RSI if instruction == "movsq" else RAX)
    s.emit(Move([destination, bound, count], [pointer, second, Immediate(size // 8)]))
    s.emit(Text(f"\trep {instruction}", [destination, bound, count], [destination, bound, count]))
    return size - size % 8


def copy(s: Selector, target: Address, source: Address, size: int) -> None:
    done = 0
    if size > _LONGEST_UNROLLED:
        pointer = Register(8, False)
        s.emit(Compute("leaq", source, 8, pointer, 8))
        done = _repeat(s, "movsq", target, pointer, size)
    # A small local has often just been written member by member, and a wider load would have to wait for all of those.
    is_fresh = isinstance(source.base, Slot) and size <= 32
    for offset, width in _moves(size - done, 8 if is_fresh else 16):
        carrier = fixed(FLOAT_SCRATCH) if width == 16 else Register(8, False)
        if width == 16:
            s.emit(Compute("movups", source.moved(done + offset), 16, carrier, 16))
        else:
            load(s, BYTES[width], source.moved(done + offset), carrier)
        _store_bytes(s, carrier, target.moved(done + offset), width)


@selects(ops.COPY)
def _copy(s: Selector, value: Value) -> None:
    copy(s, s.address_at(value.args[0]), s.address_at(value.args[1]), value.imm)


@selects(ops.ZERO)
def _zero(s: Selector, value: Value) -> None:
    target, size, done = s.address_at(value.args[0]), value.imm, 0
    if size > _LONGEST_UNROLLED:
        done = _repeat(s, "stosq", target, s.register(s.function.const(ops.I64, 0)), size)
    zeros = fixed(FLOAT_SCRATCH)
    if size - done >= 16:
        s.emit(Move([zeros], [Immediate(0)]))
    for offset, width in _moves(size - done):
        _store_bytes(s, zeros if width == 16 else Immediate(0), target.moved(done + offset), width)


@selects(ops.EXCHANGE, ops.COMPARE_EXCHANGE)
def _exchange(s: Selector, value: Value) -> None:
    size, old = value.aux.size, fixed(RAX)
    bound = [old] if value.op is ops.EXCHANGE else [old, fixed(RDX)]
    address = s.address(value)
    s.emit(Move(bound, [s.source(arg) for arg in value.args[1:]]))
    name = ("xchg" if value.op is ops.EXCHANGE else "lock cmpxchg") + SUFFIXES[size]
    s.emit(Effect(name, bound[-1], address, size, reads=(old,), writes=(old,)))
    s.emit(Move([s.register(value)], [old]))


@selects(ops.FENCE)
def _fence(s: Selector, value: Value) -> None:
    s.emit(Text("\tmfence"))


@selects(ops.THREAD_LOCAL)
def _thread_local(s: Selector, value: Value) -> None:
    name, dest = quoted(value.aux.name), value.home
    thread = fixed(RAX)
    s.emit(Text("\tmovq\t%fs:0, %rax", (), [thread]))
    if s.absolute or value.aux.defined:
        s.emit(Compute("leaq", Address(thread, 0, symbol=f"{name}@tpoff"), 8, dest, 8))
    else:
        s.emit(Modify("addq", thread, Address(None, 0, symbol=f"{name}@gottpoff"), dest, 8))


@selects(ops.ALLOCA, ops.STACK_SAVE, ops.STACK_RESTORE)
def _move_stack(s: Selector, value: Value) -> None:
    s.frame.has_pointer = s.frame.is_dynamic = True
    rax = fixed(RAX)
    if value.args:
        s.emit(Move([rax], [s.source(value.args[0])]))
    if value.op is ops.STACK_RESTORE:
        s.emit(Text("\tmovq\t%rax, %rsp", [rax]))
        return
    if value.op is ops.ALLOCA:
        s.emit(Allocate(rax))
    else:
        s.emit(Text("\tmovq\t%rsp, %rax", (), [rax]))
    s.emit(Move([s.register(value)], [rax]))


@selects(ops.FRAME_ADDRESS, ops.RETURN_ADDRESS)
def _walk_frames(s: Selector, value: Value) -> None:
    s.frame.has_pointer = True
    rax = fixed(RAX)
    steps = ["\tmovq\t%rbp, %rax", *["\tmovq\t(%rax), %rax"] * min(value.imm, 1000)]
    if value.op is ops.RETURN_ADDRESS:
        steps.append("\tmovq\t8(%rax), %rax")
    s.emit(Text("\n".join(steps), (), [rax]))
    s.emit(Move([value.home], [rax]))
