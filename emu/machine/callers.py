"""Who called whom, read off the stack of a program that has no unwind tables or frame pointers.

A stack holds stale return addresses among the live ones. So a word counts only if it follows a call instruction that
could have led to the frame found before it: an indirect call, or a direct one to that function, or to a function that
ends by jumping there.
"""

from __future__ import annotations

import re

from .memory import Memory
from .paging import EXECUTE, READ

_SEARCHED = 256 << 10
_INDIRECT_CALL = re.compile(
    rb"\xff([\x10-\x13\x16\x17\xd0-\xd7]|[\x14\x50-\x57].|\x54..|[\x15\x90-\x97]....|[\x14\x94].....)\Z", re.S
)
_JUMP = re.compile(rb"(?=(?:\xe9|\x0f[\x80-\x8f])(....)|\xff[\x20-\x27\xe0-\xe7])", re.S)


def return_addresses(memory: Memory, rip: int, rsp: int, limit: int) -> list[int]:
    """Innermost first, ending at `main`."""
    stack = memory.region_at(rsp) or next((region for region in memory.regions if region.start > rsp), None)
    if stack is None:
        return []
    start = max(rsp & -8, stack.start)
    found: list[int] = []
    callee = _function_at(memory, rip)
    for word in memoryview(memory.read(start, memory.accessible(start, _SEARCHED, READ))).cast("Q"):
        if len(found) == limit or (callee and callee[0] == "main"):
            break
        if memory.accessible(word - 7, 8, EXECUTE) == 8 and _may_call(memory, word, callee[1] if callee else None):
            found.append(word)
            callee = _function_at(memory, word - 1)
    return found


def _function_at(memory: Memory, address: int) -> tuple[str, int] | None:
    image = memory.image_at(address)
    return image.function_at(address) if image else None


def _may_call(memory: Memory, return_address: int, callee: int | None) -> bool:
    before = memory.read(return_address - 7, 7)
    if before[2] != 0xE8:
        return bool(_INDIRECT_CALL.search(before))
    target = return_address + int.from_bytes(before[3:], "little", signed=True)
    return bool(memory.accessible(target, 1, EXECUTE)) and (callee is None or _leads_to(memory, target, callee, 3))


def _leads_to(memory: Memory, function: int, callee: int, depth: int) -> bool:
    """Whether `function` is `callee`, or may reach it without a call: by tail calls, or by falling through a label."""
    image = memory.image_at(function)
    if function == callee or image is None:
        return function == callee
    symbol = image.executable.symbol_map.at(function - image.bias)
    if symbol is None or not symbol.size:
        return symbol is None or 0 < callee - function < 4096  # a PLT entry, or assembly with bare labels
    if not depth or symbol.value != function - image.bias:
        return False
    for jump in _JUMP.finditer(memory.read(function, memory.accessible(function, symbol.size, EXECUTE))):
        if jump[1] is None:
            if symbol.size < 128:  # in a long function, an indirect jump is a switch
                return True
        else:
            target = function + jump.end(1) + int.from_bytes(jump[1], "little", signed=True)
            if not 0 <= target - function < symbol.size and _leads_to(memory, target, callee, depth - 1):
                return True
    return False
