"""Why a fault happened, in plain words."""

import re
lazy from collections.abc import Iterator

from tcc_py.elf.model import COMPILED, HAND_WRITTEN, LIBC

from ..machine import processor as p
from ..machine import registers as r
from ..machine.instructions import instruction_at
from ..machine.memory import STACK
from ..machine.paging import EXECUTE, WRITE
from .reports import source_line
lazy from ..machine.instructions import Instruction
lazy from ..machine.loader import Image
lazy from .process import Thread
lazy from .signals import SignalInfo

_NULL_AREA = 0x10000
_NEAR_STACK_POINTER = 1 << 16
_UD2 = 0x0F0B
_PRIVILEGED = *range(0x6C, 0x70), 0xCD, *range(0xE4, 0xE8), *range(0xEC, 0xF0), 0xF4, 0xFA, 0xFB, *range(0x0F20, 0x0F24)
_CALL = 0xE8
_MAY_END_CODE = 0xC2, 0xC3, 0xE9, 0xEB, 0xFF, 0xCC, 0xCD, 0xF4, 0x0F05, _UD2, 0x90  # ret, jmp, int, hlt, syscall, nop
_NEVER_RETURNS = re.compile("exit|Exit|abort|fail|longjmp|^err|start_main")
_DIRECTIVE = re.compile(r"(\s*[\w.$]+:)*\s*\.\w+(\s|$)")
_PADDING = 16
_DIVIDENDS = {2: ("dx", "ax", "cwd"), 4: ("edx", "eax", "cdq"), 8: ("rdx", "rax", "cqo")}


def explain(thread: Thread, info: SignalInfo) -> tuple[str, list[str]]:
    """The cause, and notes on it."""
    if info.cause:
        return info.cause, []
    if info.exception == p.PAGE_FAULT:
        cause, notes = _page_fault(thread, info.source)
    elif info.exception == p.DIVIDE_ERROR:
        cause, notes = _divide_error(thread)
    elif info.exception in (p.BREAKPOINT, p.SINGLE_STEP):
        return "the program ran 'int3', or set the trap flag", []
    elif info.exception == p.INVALID_OPCODE:
        cause, notes = _invalid_opcode(thread)
    else:
        cause, notes = _protection_fault(thread)
    return cause, [*_missing_returns(thread), *notes] or _advise_check(thread)


def _advise_check(thread: Thread) -> list[str]:
    settings, origins = thread.kernel.settings, thread.memory.images[0].executable.origins
    if settings.checked or not any(origin in (COMPILED, HAND_WRITTEN) for *_, origin in origins):
        return []
    return [f"{'build' if settings.executable_path else 'run'} it with --check to find the mistake that led here"]


def _missing_returns(thread: Thread) -> Iterator[str]:
    """Assembly that lacks its last `ret` runs on into other code, and crashes far away."""
    machine, image = thread.kernel.machine, thread.memory.images[0]
    rip, rows = machine.get(r.RIP), image.executable.lines.rows
    for start, end, origin in image.executable.origins:
        own_rows = [row for row in rows if start <= row[0] < end and row[2]] if origin == HAND_WRITTEN else []
        if not own_rows:
            continue
        address, path, line = own_rows[-1][:3]
        last = instruction_at(machine, address + image.bias)
        if last.end != end + image.bias or _DIRECTIVE.match(source_line(thread.kernel, path, line)):
            continue
        is_just_past = 0 <= rip - last.end < _PADDING and image.origin_at(rip) not in (COMPILED, HAND_WRITTEN, LIBC)
        if is_just_past or _goes_on(image, last):
            name = (image.function_at(last.address) or ("the code",))[0]
            fix = "end the program with the exit system call" if name == "_start" else "a 'ret' is missing"
            yield f"nothing stops the processor at the end of {name} ({path}:{line}): {fix}"


def _goes_on(image: Image, last: Instruction) -> bool:
    """Whether control surely passes to what follows. A system call may be an exit."""
    if last.opcode == _CALL:
        callee = image.function_at(last.end + int.from_bytes(last.code[-4:], "little", signed=True))
        return callee is not None and image.origin_at(callee[1]) == LIBC and not _NEVER_RETURNS.search(callee[0])
    return last.opcode not in _MAY_END_CODE


def _divide_error(thread: Thread) -> tuple[str, list[str]]:
    machine, memory = thread.kernel.machine, thread.memory
    instruction = instruction_at(machine, machine.get(r.RIP))
    size = 1 if instruction.opcode != 0xF7 else 8 if instruction.rex & 8 else 2 if 0x66 in instruction.prefixes else 4
    if size == 1:
        return "integer division by zero, or a quotient too large for a byte", []
    if instruction.uses_memory:
        divisor = memory.read_number(instruction.operand_address(machine), size)
    else:
        divisor = machine.general.read()[instruction.modrm & 7 | (instruction.rex & 1) << 3] % (1 << 8 * size)
    if not divisor:
        return "integer division by zero", []
    image, notes = memory.image_at(instruction.address), []
    if image and image.origin_at(instruction.address) == HAND_WRITTEN:
        high, low, extend = _DIVIDENDS[size]
        fix = f"extend {low} into {high} with '{extend}'" if instruction.extension == 7 else f"clear {high}"
        notes = [f"the dividend is {high}:{low}, so {fix} first"]
    return "the quotient of this integer division is too large for its type", notes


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
