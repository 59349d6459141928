"""What Linux puts on the stack to run a signal handler, and takes off again at `rt_sigreturn`.

From low addresses to high: the return address, `ucontext_t`, `siginfo_t`, and the floating-point state in the form
that `fxsave` writes. Handlers read and change these, so the layout is Linux's own.
"""

from struct import Struct

from ..machine import registers as r
from ..machine.memory import END_OF_ADDRESSES, BadAddress
from . import signals
lazy from ..machine.processor import Machine
lazy from .process import Thread
lazy from .signals import Action, SignalInfo

SS_ONSTACK, SS_DISABLE = 1, 2
_RED_ZONE = 128
_SAVED = *range(r.R8, r.R15 + 1), r.RDI, r.RSI, r.RBP, r.RBX, r.RDX, r.RAX, r.RCX, r.RSP, r.RIP, r.RFLAGS
_SELECTORS = 0x2B << 48 | 0x33
# flags, link, stack (3); registers (18); selectors, error, trap, old mask, cr2, floating state; reserved; mask
_CONTEXT = Struct("<5Q18Q6Q64xQ")
_FLOAT_HEADER = Struct("<HHB19xII")  # control, status, which registers are in use, mxcsr, its valid bits
_FLOAT_REGISTERS = Struct("<48Q")  # 8 of the x87 and 16 of SSE, in two words each
_INFO_SIZE, _FLOAT_SIZE = 128, 512


def signal_stack_flags(thread: Thread, rsp: int) -> int:
    start, size = thread.signal_stack
    return SS_DISABLE if not size else SS_ONSTACK if start < rsp <= start + size else 0


def enter_handler(thread: Thread, info: SignalInfo, action: Action) -> bool:
    """False if the stack has no room."""
    machine = thread.kernel.machine
    rsp = machine.get(r.RSP)
    stack_flags = signal_stack_flags(thread, rsp)
    top = sum(thread.signal_stack) if action.flags & signals.SA_ONSTACK and not stack_flags else rsp - _RED_ZONE
    floats = top - _FLOAT_SIZE & -64
    frame = (floats - _INFO_SIZE - _CONTEXT.size & -16) - 8
    if frame < 0:
        return False
    mask = thread.mask if thread.mask_to_restore is None else thread.mask_to_restore
    stack = thread.signal_stack[0], stack_flags, thread.signal_stack[1]
    fault = _SELECTORS, 0, info.exception or 0, mask, info.source if info.exception else 0
    context = _CONTEXT.pack(0, 0, *stack, *machine.group(*_SAVED).read(), *fault, floats, mask)
    try:
        thread.memory.write(floats, _encode_floats(machine))
        thread.memory.write(frame, action.restorer.to_bytes(8, "little") + context + info.encode())
    except BadAddress:
        return False
    entry = {r.RIP: action.handler, r.RSP: frame, r.RAX: 0, r.RDI: info.number, r.RSI: frame + 8 + _CONTEXT.size}
    entry |= {r.RDX: frame + 8, r.RFLAGS: machine.get(r.RFLAGS) & ~(r.TRAP_FLAG | r.DIRECTION_FLAG)}
    entry |= r.INITIAL_FLOAT_STATE
    machine.group(*entry).write(*entry.values())
    machine.apply_float_modes()
    thread.mask_to_restore = None
    thread.mask |= action.mask | (0 if action.flags & signals.SA_NODEFER else signals.bit(info.number))
    thread.mask &= signals.BLOCKABLE
    if action.flags & signals.SA_RESETHAND:
        del thread.process.actions[info.number]
    return True


def leave_handler(thread: Thread) -> None:
    machine = thread.kernel.machine
    fields = thread.memory.unpack(_CONTEXT, machine.get(r.RSP))
    registers = dict(zip(_SAVED, fields[5:], strict=False))
    registers[r.RFLAGS] = registers[r.RFLAGS] & r.USER_FLAGS | r.INITIAL_FLAGS
    floats, mask = fields[-2:]
    machine.collect_float_flags()
    if 0 < floats < END_OF_ADDRESSES:
        _restore_floats(machine, thread.memory.read(floats, _FLOAT_SIZE))
    machine.group(*registers).write(*registers.values())
    machine.apply_float_modes()
    thread.mask = mask & signals.BLOCKABLE


def _stack_order(status: int) -> list[int]:
    return [r.X87[(status >> 11) + index & 7] for index in range(8)]


def _encode_floats(machine: Machine) -> bytes:
    machine.collect_float_flags()
    status, tags = machine.get(r.FPSW), machine.get(r.FPTAG)
    in_use = sum(1 << index for index in range(8) if tags >> 2 * index & 3 != 3)
    header = _FLOAT_HEADER.pack(machine.get(r.FPCW), status, in_use, machine.get(r.MXCSR), 0xFFFF)
    values = _FLOAT_REGISTERS.pack(*machine.group(*_stack_order(status), *r.XMM).read())
    return (header + values).ljust(_FLOAT_SIZE, b"\0")


def _restore_floats(machine: Machine, data: bytes) -> None:
    control, status, in_use, mxcsr, _ = _FLOAT_HEADER.unpack_from(data)
    tags = sum(3 << 2 * index for index in range(8) if not in_use >> index & 1)
    machine.group(*_stack_order(status), *r.XMM).write(*_FLOAT_REGISTERS.unpack_from(data, _FLOAT_HEADER.size))
    machine.group(r.FPCW, r.FPSW, r.FPTAG, r.MXCSR).write(control, status, tags, mxcsr & 0xFFFF)
