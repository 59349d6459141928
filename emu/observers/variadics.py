"""How many xmm registers a call to a variadic function passes, which is what al must be at least.

For the `printf` family the format says. For the user's own functions it is inferred, and only where that is safe:
the callee must start as variadic functions do, and the caller must have just loaded registers that it never reads.
"""

import re
from itertools import count, takewhile

from . import library_calls
lazy from .code import Code
lazy from .instructions import Instruction, State

_XMM = re.compile(r"xmm\d+")
_PROLOGUE_SIZE = 160
_FROM_R9_TO_XMM7 = 8 + 7 * 16  # in a register save area


def loaded_floats(instructions: list[Instruction]) -> int:
    """How many of xmm0, xmm1 ... a straight run of code leaves holding a number that it has not used."""
    unused: set[str] = set()
    for instruction in instructions:
        unused -= set(_XMM.findall(instruction.text))
        if instruction.float_size or instruction.mnemonic in ("movq", "movapd", "movaps"):
            unused.add(instruction.destination)
    return len(list(takewhile(unused.__contains__, map("xmm{}".format, count()))))


def floats_passed(code: Code, state: State, target: int, loaded: int) -> int:
    """`state` is that at `target`, the function's start. `loaded` is what `loaded_floats` says of the caller."""
    if (known := library_calls.vector_count(code.name(target), state, code.memory)) is not None:
        return known
    return min(loaded, library_calls.FLOAT_REGISTERS) if loaded and _starts_as_variadic(code, target) else 0


def _starts_as_variadic(code: Code, start: int) -> bool:
    """Whether it fills a register save area. Named parameters would lie closer together."""
    prologue = takewhile(lambda each: each.mnemonic not in ("ret", "call"), code.between(start, start + _PROLOGUE_SIZE))
    places = {each.source: each.store.displacement for each in prologue if each.store}
    return "xmm7" in places and places.get("r9") == places["xmm7"] - _FROM_R9_TO_XMM7
