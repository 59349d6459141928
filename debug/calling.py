"""The System V calling convention, for calls from an expression and for what `finish` shows."""

from collections.abc import Iterator

from tcc_py.cc import ctype
from tcc_py.cc.ctype import CType
from tcc_py.emu.linux import abi
from tcc_py.emu.machine import registers as r

from . import registers
from .errors import DebugError
from .frames import Frame
from .timeline import HALTED, Goal
from .values import Value
lazy from .engine import Debugger

_RED_ZONE = 128
_MOST_STEPS = 1_000_000_000


def call(debugger: Debugger, function: int, arguments: list[Value], result: CType) -> Value:
    """Run a function and then undo all that it did, so that the run and its history stay as they were."""
    timeline = debugger.timeline
    machine, thread, landing = timeline.machine, timeline.kernel.current, timeline.image.entry
    if result.kind != ctype.VOID and result.size > 16:
        raise DebugError(f"The debugger cannot call a function that returns {result}.")
    with timeline.aside():
        rsp = machine.get(r.RSP) - _RED_ZONE
        integers, vectors = [r.GENERAL[name] for name in registers.ARGUMENTS], list(r.XMM[:8])
        for argument in arguments:
            type, number = argument.type, argument.bits
            if type.kind == ctype.ARRAY:  # a string literal
                number = rsp = rsp - type.size
                debugger.write(rsp, argument.data)
            elif type.kind > ctype.FLOAT or type.size > 8:
                raise DebugError(f"The debugger cannot pass {type} to a function.")
            elif type.kind != ctype.FLOAT:
                number = int(argument) & (1 << 64) - 1
            free = vectors if type.kind == ctype.FLOAT else integers
            if not free:
                raise DebugError("The debugger passes at most six integers or pointers, and eight floating values.")
            machine.set(free.pop(0), number)
        rsp = (rsp & -16) - 8
        debugger.write(rsp, landing.to_bytes(8, "little"))
        for register, number in (r.RSP, rsp), (r.RAX, 8 - len(vectors)), (r.RIP, function):
            machine.set(register, number)
        reason = timeline.advance(timeline.step + _MOST_STEPS, Goal(frozenset([landing]), signals=True))
        if reason != HALTED or timeline.pc != landing or timeline.kernel.current is not thread:
            ending = f"got {abi.signal_name(timeline.signal.number)}" if timeline.signal else "did not return"
            raise DebugError(f"The function {ending}. The program is as it was before the call.")
        frame = Frame(debugger.programs, thread.memory, registers.from_state(machine.save()))
        return returned_value(frame, result).frozen()


def returned_value(frame: Frame, type: CType) -> Value:
    """`frame` has the registers just after the return."""
    state, scalars = frame.registers, list(_scalars(type, 0)) if type.size <= 16 else []
    if type.kind == ctype.VOID:
        return Value(type, frame.memory, None, b"")
    if type.kind == ctype.COMPLEX and type.size == 32:
        return Value.of_number(type, frame.memory, state["st0"] | state["st1"] << 128)
    if not scalars:
        return Value(type, frame.memory, state["rax"])
    if all(scalar.kind == ctype.FLOAT and scalar.size == 16 for _, scalar in scalars):
        return Value.of_number(type, frame.memory, state["st0"])
    integers, vectors, bits = ["rax", "rdx"], ["xmm0", "xmm1"], 0
    for start in range(0, type.size, 8):
        kinds = {scalar.kind for offset, scalar in scalars if offset < start + 8 and start < offset + scalar.size}
        bits |= (state[(vectors if kinds == {ctype.FLOAT} else integers).pop(0)] & (1 << 64) - 1) << 8 * start
    return Value.of_number(type, frame.memory, bits)


def _scalars(type: CType, offset: int) -> Iterator[tuple[int, CType]]:
    if type.kind == ctype.ARRAY:
        for index in range(type.length):
            yield from _scalars(type.base, offset + index * type.base.size)
    elif ctype.COMPLEX <= type.kind <= ctype.UNION:
        for field in type.members:
            yield from _scalars(field.type, offset + field.offset)
    else:
        yield offset, type
