"""Who called whom, read off the stack of a program that has no unwind tables or frame pointers.

Where a function's start is known, following its pushes and subtractions up to the current instruction says where its
return address is. Otherwise the stack is searched. It holds stale return addresses among the live ones, so a word
counts only if it follows a call that could have led here: an indirect one, or a direct one to this function or to one
that ends by jumping to it.
"""

import re

from tcc_py.elf.constants import STB_LOCAL

from .instructions import Instruction
from .memory import Memory
from .paging import EXECUTE, READ

_SEARCHED, _UNSIZED = 256 << 10, 64 << 10
_PUSHES = *range(0x50, 0x58), 0x68, 0x6A, 0x9C
_POPS = *range(0x58, 0x60), 0x8F, 0x9D
_JUMPS = frozenset([*range(0x70, 0x80), *range(0x0F80, 0x0F90), 0xE9, 0xEB])
_ADJUSTMENTS = {b"\x48\x83\xec": 1, b"\x48\x81\xec": 1, b"\x48\x83\xc4": -1, b"\x48\x81\xc4": -1}  # sub, add $n, %rsp
_INDIRECT_CALL = re.compile(
    rb"\xff([\x10-\x13\x16\x17\xd0-\xd7]|[\x14\x50-\x57].|\x54..|[\x15\x90-\x97]....|[\x14\x94].....)\Z", re.S
)
_JUMP = re.compile(rb"(?=(?:\xe9|\x0f[\x80-\x8f])(....)|[\xeb\x70-\x7f](.)|\xff[\x20-\x27\x60-\x67\xe0-\xe7])", re.S)


class _Layout:
    """A frame at one instruction. Each is a distance below the return address, or 0 if there is no such thing."""

    def __init__(self, rsp: int = 0, rbp: int = 0, saved_rbp: int = 0) -> None:
        self.rsp = rsp
        self.rbp = rbp
        self.saved_rbp = saved_rbp

    def after(self, instruction: Instruction) -> _Layout:
        code, opcode = instruction.code, instruction.opcode
        rsp, rbp, saved = self.rsp, self.rbp, self.saved_rbp
        if code == b"\xc9" or (code == b"\x5d" and rsp == saved):  # leave; pop %rbp
            return _Layout((rbp if code == b"\xc9" else rsp) - 8)
        if opcode in _PUSHES or (opcode == 0xFF and instruction.extension == 6):
            return _Layout(rsp + 8, rbp, saved or (rsp + 8 if code == b"\x55" else 0))
        if opcode in _POPS:
            rsp -= 8
        elif code[:3] in _ADJUSTMENTS:
            rsp += _ADJUSTMENTS[code[:3]] * int.from_bytes(code[3:], "little", signed=True)
        elif code == b"\x48\x89\xe5" and rsp == saved:  # mov %rsp, %rbp
            rbp = rsp
        elif rbp and code[:3] in (b"\x48\x89\xec", b"\x48\x8d\x65", b"\x48\x8d\xa5"):  # mov, or lea, from %rbp to %rsp
            rsp = rbp - instruction.displacement
        return _Layout(rsp, rbp, saved)


def _layout_at(code: bytes, goal: int) -> _Layout | None:
    """Follow a function's jumps from its start to the instruction that covers `goal`."""
    work, seen, after_switch = [(0, _Layout())], set(), None
    dead_ends: list[int] = []
    while work or (after_switch and dead_ends):
        at, layout = work.pop() if work else (dead_ends.pop(), after_switch or _Layout())
        while 0 <= at < len(code) and at not in seen:
            seen.add(at)
            instruction = Instruction(code, 0, at)
            if at <= goal < instruction.end:
                return layout
            layout, at, opcode = layout.after(instruction), instruction.end, instruction.opcode
            if opcode in _JUMPS:
                distance = instruction.code[-4 if opcode == 0xE9 or opcode > 0xFF else -1 :]
                work.append((at + int.from_bytes(distance, "little", signed=True), layout))
            indirect = opcode == 0xFF and instruction.extension == 4
            if indirect and (after_switch is None or layout.rsp > after_switch.rsp):
                after_switch = layout  # what no direct jump reaches is taken to be one of its cases
            if indirect or opcode in (0xC3, 0xE9, 0xEB):
                dead_ends.append(at)
                break
    return None


def return_addresses(memory: Memory, rip: int, rsp: int, limit: int, rbp: int = 0) -> list[int]:
    """Innermost first, ending at `main`."""
    found: list[int] = []
    layouts: dict[int, _Layout | None] = {}
    while len(found) < limit:
        function = _function_at(memory, rip)
        if function and function[0] in ("main", "_start"):
            break
        slot, saved_rbp = find_links(memory, rip, rsp, rbp, layouts)
        if not slot:
            break
        found.append(_word(memory, slot))
        rip, rsp, rbp = found[-1] - 1, slot + 8, _word(memory, saved_rbp) if saved_rbp else rbp
    return found


def find_links(memory: Memory, rip: int, rsp: int, rbp: int, layouts: dict[int, _Layout | None]) -> tuple[int, int]:
    """Where one frame keeps its return address and its caller's rbp; 0 for what is not known. `layouts` is a cache."""
    if rip not in layouts:
        layouts[rip] = _layout_of(memory, rip)
    layout = layouts[rip]
    slot = (rbp + layout.rbp if layout.rbp else rsp + layout.rsp) if layout else 0
    if layout and _follows_call(memory, _word(memory, slot), None):
        return slot, layout.saved_rbp and slot - layout.saved_rbp
    function = _function_at(memory, rip)
    return _search(memory, rsp, function[1] if function else None), 0


def _layout_of(memory: Memory, rip: int) -> _Layout | None:
    image = memory.image_at(rip)
    symbol = image.executable.symbol_map.at(rip - image.bias) if image else None
    if image is None or symbol is None or not (symbol.size or symbol.binding != STB_LOCAL):
        return None  # a local label may be anywhere within its function
    start = symbol.value + image.bias
    return _layout_at(memory.read(start, memory.accessible(start, symbol.size or _UNSIZED, EXECUTE)), rip - start)


def _word(memory: Memory, address: int) -> int:
    return memory.read_number(address) if memory.accessible(address, 8, READ) == 8 else 0


def _search(memory: Memory, rsp: int, callee: int | None) -> int:
    """The first place on the stack that holds what may be the callee's return address, or 0."""
    stack = memory.region_at(rsp) or next((region for region in memory.regions if region.start > rsp), None)
    start = max(rsp & -8, stack.start if stack else 0)
    words = memoryview(memory.read(start, memory.accessible(start, _SEARCHED, READ))).cast("Q")
    return next((start + 8 * index for index, word in enumerate(words) if _follows_call(memory, word, callee)), 0)


def _function_at(memory: Memory, address: int) -> tuple[str, int] | None:
    image = memory.image_at(address)
    return image.function_at(address) if image else None


def _follows_call(memory: Memory, return_address: int, callee: int | None) -> bool:
    if memory.accessible(return_address - 7, 7, EXECUTE) < 7:
        return False
    before = memory.read(return_address - 7, 7)
    if before[2] != 0xE8:
        return bool(_INDIRECT_CALL.search(before))
    target = return_address + int.from_bytes(before[3:], "little", signed=True)
    return bool(memory.accessible(target, 1, EXECUTE)) and (callee is None or _leads_to(memory, target, callee, 3))


def _leads_to(memory: Memory, address: int, callee: int, depth: int) -> bool:
    """Whether `address` is in `callee`, or may reach it without a call: by tail calls, or past a bare label."""
    image = memory.image_at(address)
    if image is None:
        return False
    symbol = image.executable.symbol_map.at(address - image.bias)
    if symbol is None or not symbol.size:
        return symbol is None or 0 <= callee - symbol.value - image.bias < 4096  # a PLT entry, or assembly
    start = symbol.value + image.bias
    if start == callee or not depth or address != start:
        return start == callee
    short = symbol.size < 256  # in a long function an indirect jump is a switch, and a short one stays inside
    for jump in _JUMP.finditer(memory.read(start, memory.accessible(start, symbol.size, EXECUTE))):
        if jump.lastindex is None:
            if short:
                return True
        elif short or jump.lastindex == 1:
            target = start + jump.end(jump.lastindex) + int.from_bytes(jump[jump.lastindex], "little", signed=True)
            leaves = not 0 <= target - start < symbol.size and _function_at(memory, target)
            if leaves and _leads_to(memory, target, callee, depth - 1):
                return True
    return False
