"""The places where a value can live, and the System V ABI's rules for them."""


class Home:
    """A machine register, or a spill slot. `names` is indexed by the operand's size in bytes."""

    __slots__ = ("in_memory", "is_float", "names", "number")

    def __init__(self, names: dict[int, str], number: int = -1) -> None:
        self.names = names
        self.number = number
        self.in_memory = number < 0
        self.is_float = number >= 16


def _general(number: int, stem: str) -> Home:
    if stem.isdigit():
        names = (f"r{stem}b", f"r{stem}w", f"r{stem}d", f"r{stem}")
    else:
        names = (f"{stem.rstrip('x')}l", stem, f"e{stem}", f"r{stem}")
    return Home({size: f"%{name}" for size, name in zip((1, 2, 4, 8), names, strict=True)}, number)


_STEMS = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *map(str, range(8, 16)))
GENERAL = [_general(number, stem) for number, stem in enumerate(_STEMS)]
RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 = GENERAL
XMM = [Home(dict.fromkeys((4, 8, 16), f"%xmm{number}"), 16 + number) for number in range(16)]

# Never allocated: they carry spilled values into and out of single instructions.
SCRATCH, FLOAT_SCRATCH = R11, XMM[15]

# In the order in which they are handed out.
CALLER_SAVED = [RAX, RDX, RCX, RSI, RDI, R8, R9, R10]
CALLEE_SAVED = [RBX, RBP, R12, R13, R14, R15]
FLOATING = XMM[:15]

ARGUMENTS = [RDI, RSI, RDX, RCX, R8, R9]
FLOAT_ARGUMENTS = XMM[:8]
RESULTS = [RAX, RDX]
FLOAT_RESULTS = XMM[:2]

SUFFIXES = {1: "b", 2: "w", 4: "l", 8: "q"}
FLOAT_SUFFIXES = {4: "ss", 8: "sd"}

# Condition codes. Equality of floats also has to look at the parity flag, which marks a NaN.
FLOATS_EQUAL, FLOATS_DIFFER = "e, np", "ne, p"
_OPPOSITES = [("e", "ne"), ("l", "ge"), ("le", "g"), ("b", "ae"), ("be", "a"), (FLOATS_EQUAL, FLOATS_DIFFER)]
OPPOSITE = dict(_OPPOSITES) | {second: first for first, second in _OPPOSITES}
