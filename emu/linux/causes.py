"""Why a fault happened, in plain words."""

from __future__ import annotations

from tcc_py.elf.model import COMPILED, HAND_WRITTEN

from ..machine import processor as p
from ..machine import registers as r
from ..machine.instructions import instruction_at
from ..machine.memory import STACK
from ..machine.paging import EXECUTE, WRITE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .process import Thread
    from .signals import SignalInfo

_NULL_AREA = 0x10000
_NEAR_STACK_POINTER = 1 << 16
_UD2 = 0x0F0B
_PRIVILEGED = *range(0x6C, 0x70), 0xCD, *range(0xE4, 0xE8), *range(0xEC, 0xF0), 0xF4, 0xFA, 0xFB, *range(0x0F20, 0x0F24)
_TRY_CHECK = "run it with --check to find the mistake that led here"


def explain(thread: Thread, info: SignalInfo) -> tuple[str, list[str]]:
    """The cause, and notes on it."""
    if info.cause:
        return info.cause, []
    if info.exception == p.PAGE_FAULT:
        cause, notes = _page_fault(thread, info.source)
    elif info.exception == p.DIVIDE_ERROR:
        cause, notes = "integer division by zero, or a quotient too large for its type", []
    elif info.exception in (p.BREAKPOINT, p.SINGLE_STEP):
        return "the program ran 'int3', or set the trap flag", []
    elif info.exception == p.INVALID_OPCODE:
        cause, notes = _invalid_opcode(thread)
    else:
        cause, notes = _protection_fault(thread)
    ours = any(origin in (COMPILED, HAND_WRITTEN) for *_, origin in thread.memory.images[0].executable.origins)
    return cause, notes or ([_TRY_CHECK] if ours else [])


def _page_fault(thread: Thread, address: int) -> tuple[str, list[str]]:
    machine, memory = thread.kernel.machine, thread.memory
    rip, rsp = machine.get(r.RIP), machine.get(r.RSP)
    region = memory.region_at(address)
    if address == rip:
        if address < _NULL_AREA:
            return (
                "call through a null pointer" if not address else f"jump to {address:#x}, where there is no code"
            ), []
        if region is None:
            return f"jump to {address:#x}, where there is no code", []
        image = memory.image_at(address)
        notes = ["if it is meant to be code, put '.text' before it"] if image and image.function_at(address) else []
        return f"jump to {address:#x}, which is data, not code", notes
    stack = next((other for other in memory.regions if other.start > address and other.protection & WRITE), None)
    if stack and rsp - _NEAR_STACK_POINTER <= address and rsp < stack.start + _NEAR_STACK_POINTER > _NULL_AREA < rsp:
        size = f"its {(stack.end - stack.start) / (1 << 20):g} MB" if stack.name == STACK else "this thread's stack"
        advice = "look for recursion that never ends, or a large local array that could be static or from malloc"
        return f"stack overflow: the program has used up {size}", [advice]
    if address < _NULL_AREA:
        return f"access through a null pointer, at address {address:#x}", []
    if region is None:
        return f"access to {address:#x}, where nothing is mapped", []
    if not region.protection:
        return f"access to {address:#x}, which is protected", []
    what = "code" if region.protection & EXECUTE else "read-only data, such as a string literal"
    return f"write to {address:#x}, which is {what}", []


def _invalid_opcode(thread: Thread) -> tuple[str, list[str]]:
    machine = thread.kernel.machine
    instruction = instruction_at(machine, machine.get(r.RIP))
    if instruction.is_avx:
        return "this is AVX, which the emulated processor lacks", ["build it without -mavx or -march=native"]
    if instruction.opcode == _UD2:
        return "the program reached a trap ('ud2')", []
    return f"the bytes {instruction.code.hex(' ')} are not an instruction", []


def _protection_fault(thread: Thread) -> tuple[str, list[str]]:
    machine = thread.kernel.machine
    rip = machine.get(r.RIP)
    if thread.memory.region_at(rip) is None:
        return f"jump to {rip:#x}, which is not an address", []
    instruction = instruction_at(machine, rip)
    address = instruction.operand_address(machine)
    if instruction.needs_alignment and address % 16:
        advice = "at every 'call', rsp must be a multiple of 16; an odd number of pushes breaks that"
        notes = [advice] if instruction.base in (r.RSP, r.RBP) else ["align the data, or use movups or movdqu"]
        return f"this SSE instruction needs an address that is a multiple of 16, and got {address:#x}", notes
    if instruction.opcode in _PRIVILEGED:
        return "only the kernel may run this instruction", []
    if instruction.uses_memory and address >> 47:
        return f"access to {address:#x}, which is not an address", []
    return "the processor refused the instruction or its address", []
