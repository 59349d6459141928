"""Operands, the same for both syntaxes. Each is encoded as far as it can be without knowing its instruction."""

from tcc_py.elf.constants import R_X86_64_32, R_X86_64_32S, R_X86_64_PC32

from .errors import AsmError
from .unit import little_endian
lazy from .expressions import Value

REX, REX_R, REX_X, REX_B = 0x40, 0x44, 0x42, 0x41
NO_REX = 0x100  # ah, ch, dh and bh: with a REX prefix, their numbers mean other registers

SEGMENT_PREFIXES = {"es": b"\x26", "cs": b"\x2e", "ss": b"\x36", "ds": b"\x3e", "fs": b"\x64", "gs": b"\x65"}
SCALES = {1: 0x00, 2: 0x40, 4: 0x80, 8: 0xC0}
# Registers that some opcode implies.
SPECIAL_REGISTERS = frozenset(("al", "ax", "eax", "rax", "cl", "dx", "st0", "xmm0", "fs", "gs"))


class Operand:
    """`kind` is one of those in forms.py, or `i` for any immediate. `shape` is all that the choice of form needs."""

    __slots__ = ("address", "direct", "fixup", "kind", "modrm", "name", "prefix", "rex", "shape", "tail", "value")

    def __init__(self, kind: str, value: Value = 0) -> None:
        self.kind = self.shape = kind
        self.value = value  # a register's number, an immediate, or a displacement
        self.name = ""  # a register's, or that of the base of an address
        self.direct = False  # after a jump, this would be the target itself and not where to find it
        self.address = False  # memory with no register in it
        self.rex = 0  # what it needs when it is in the r/m field
        self.modrm = 0
        self.prefix = b""  # segment and address size
        self.tail = b""  # SIB byte and displacement
        self.fixup = 0  # the relocation for a displacement that is not known yet


def _register_names() -> dict[str, tuple[str, int]]:
    words = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"]
    classes = {
        "r64": [f"r{word}" for word in words] + [f"r{n}" for n in range(8, 16)],
        "r32": [f"e{word}" for word in words] + [f"r{n}d" for n in range(8, 16)],
        "r16": words + [f"r{n}w" for n in range(8, 16)],
        "r8": [f"{word.rstrip('x')}l" for word in words] + [f"r{n}b" for n in range(8, 16)],
        "sreg": list(SEGMENT_PREFIXES),
        "st": [f"st({n})" for n in range(8)],
        "mm": [f"mm{n}" for n in range(8)],
        **{kind: [f"{kind}{n}" for n in range(16)] for kind in ("xmm", "ymm", "cr", "dr")},
    }
    names = {name: (kind, number) for kind, group in classes.items() for number, name in enumerate(group)}
    names.update(ah=("r8", 4), ch=("r8", 5), dh=("r8", 6), bh=("r8", 7), st=("st", 0), rip=("rip", 0))
    return names


REGISTERS = _register_names()


def register(name: str) -> Operand:
    kind, number = REGISTERS[name]
    operand = Operand(kind, number)
    operand.name = name
    operand.modrm = number & 7
    if number >= 8:
        operand.rex = REX_B
    elif kind == "r8" and number >= 4:
        operand.rex = NO_REX if name[1] == "h" else REX
    special = "st0" if (kind, number) == ("st", 0) else name
    if special in SPECIAL_REGISTERS:
        operand.shape = special
    return operand


def immediate(value: Value) -> Operand:
    return Operand("i", value)


def memory(kind: str, segment: str, displacement: Value, base: str, index: str, scale: int) -> Operand:
    """`segment:displacement(base, index, scale)`, where a register that is left out is ""."""
    operand = Operand(kind, displacement)
    operand.name = base
    operand.address = not base and not index
    base_kind, base_number = REGISTERS[base] if base else ("", 5)
    index_kind, index_number = REGISTERS[index] if index else ("", 4)
    if (index or base_kind != "r64") and not operand.address:
        _check_address(base, base_kind, index, index_kind, scale)
    narrow = base_kind == "r32" or index_kind == "r32"
    if segment and segment != ("ss" if base and base_number in (4, 5) else "ds"):
        operand.prefix = SEGMENT_PREFIXES[segment]
    if narrow:
        operand.prefix += b"\x67"

    has_base = base_kind in ("r64", "r32")
    if not isinstance(displacement, int):
        operand.fixup = R_X86_64_PC32 if base == "rip" else R_X86_64_32 if narrow else R_X86_64_32S
        mod, tail = 0x80, bytes(4)
    elif has_base and displacement == 0 and base_number & 7 != 5:  # (%rbp) and (%r13) have no encoding without one
        mod, tail = 0x00, b""
    elif has_base and -128 <= displacement < 128:
        mod, tail = 0x40, displacement.to_bytes(1, "little", signed=True)
    elif operand.address and not -(1 << 31) <= displacement < 1 << 31:
        operand.shape = "far"
        mod, tail = 0x00, b""
    else:
        mod, tail = 0x80, little_endian(displacement, 4, signed=not narrow)

    if base == "rip":
        operand.modrm = 5
    elif has_base and not index and base_number & 7 != 4:
        operand.modrm = mod | base_number & 7
    else:
        operand.modrm = (mod if has_base else 0) | 4
        tail = bytes((SCALES[scale] | (index_number & 7) << 3 | base_number & 7,)) + tail
    operand.tail = tail
    operand.rex = (REX_B if base_number >= 8 else 0) | (REX_X if index_number >= 8 else 0)
    return operand


def _check_address(base: str, base_kind: str, index: str, index_kind: str, scale: int) -> None:
    if index and "rip" in (base, index):
        note = "load the address first with lea, then index from that register"
        raise AsmError("an address relative to rip cannot have an index register", index, note)
    for name, kind in ((base, base_kind), (index, index_kind)):
        if kind not in ("", "r64", "r32", "rip"):
            raise AsmError(f"{name} cannot hold an address", name, "addresses are in 64-bit registers such as rax")
    if base and index and base_kind != index_kind:
        note = "extend the 32-bit value first (movslq, or movsxd in Intel syntax) and use its 64-bit register"
        raise AsmError(f"{base} and {index} differ in size", index if index_kind == "r32" else base, note)
    if index in ("rsp", "esp"):
        raise AsmError(f"{index} cannot be an index register", index, "it can be the base register")
    if scale not in SCALES:
        raise AsmError(f"an index cannot be scaled by {scale}", str(scale), "the scale is 1, 2, 4 or 8")
