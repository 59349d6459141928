"""Just enough decoding to walk a block: each instruction's length, opcode and memory operand.

Every block is looked at as it is translated, so this must cost less than loading a disassembler would.
"""

from . import registers as r
lazy from .processor import Machine

LONGEST = 15
_NUMBERS = tuple(r.GENERAL.values())
_PREFIXES = frozenset(b"\x26\x2e\x36\x3e\x64\x65\x66\x67\xf0\xf2\xf3")

# What follows each opcode, sixteen to a row. m: ModRM. b, w: an immediate of 1 or 2 bytes. z: one of 2 or 4, by the
# operand size. B, Z: ModRM and then b or z. e: 3 bytes. v: 2, 4 or 8. a: an address. t: ModRM, and more for `test`.
_ONE_BYTE = (
    "mmmmbz..mmmmbz.." "mmmmbz..mmmmbz.." "mmmmbz..mmmmbz.." "mmmmbz..mmmmbz.."
    "................" "................" "...m....zZbB...." "bbbbbbbbbbbbbbbb"
    "BZ.Bmmmmmmmmmmmm" "................" "aaaa....bz......" "bbbbbbbbvvvvvvvv"
    "BBw...BZe.w..b.." "mmmm....mmmmmmmm" "bbbbbbbbzz.b...." "......tt......mm"
)  # fmt: skip
_TWO_BYTES = (
    "mmmm.........m.B" "mmmmmmmmmmmmmmmm" "mmmm....mmmmmmmm" "................"
    "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "BBBBmmm.mm..mmmm"
    "zzzzzzzzzzzzzzzz" "mmmmmmmmmmmmmmmm" "...mBm.....mBmmm" "mmmmmmmmmmBmmmmm"
    "mmBmBBBm........" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm" "mmmmmmmmmmmmmmmm"
)  # fmt: skip


def _opcodes(escape: int, listed: str) -> list[int]:
    bounds = [item.split("-") for item in listed.split()]
    return [escape << 8 | code for pair in bounds for code in range(int(pair[0], 16), int(pair[-1], 16) + 1)]


# The SSE instructions whose memory operand must be at a multiple of 16, by their mandatory prefix (Intel's manual,
# volume 2, exception types 1, 2 and 4).
_ALIGNED = {
    0: frozenset(_opcodes(0x0F, "14 15 28 29 2B 51-59 5B-5F C2 C6")),
    0x66: frozenset(
        _opcodes(0x0F, "14 15 28 29 2B-2D 51 54-6D 6F 70 74-76 7C 7D 7F C2 C6 D0-D5 D8-EF F1-F6 F8-FE")
        + _opcodes(0x0F38, "00-0B 10 14 15 17 1C-1E 28-2B 37-41 DB-DF")
        + _opcodes(0x0F3A, "08 09 0C-0F 40-42 44 DF")
    ),
    0xF2: frozenset(_opcodes(0x0F, "70 7C 7D D0 E6")),
    0xF3: frozenset(_opcodes(0x0F, "12 16 5B 70")),
}
_BIT_MANIPULATION = frozenset([*_opcodes(0x0F38, "F2 F3 F5-F7"), 0x0F3AF0])


class Instruction:
    """The one that starts at `code[start]`, where `code[0]` is at `base`. Bytes past the end count as zeros."""

    def __init__(self, code: bytes, base: int, start: int = 0) -> None:
        code = code[start : start + LONGEST].ljust(2 * LONGEST, b"\0")
        self.address = base + start
        self.rex = at = 0
        while code[at] in _PREFIXES or code[at] & 0xF0 == 0x40:
            self.rex = 0 if code[at] in _PREFIXES else code[at]
            at += 1
        self.prefixes = code[:at]
        self.vex = code[at] in (0xC4, 0xC5)
        at = self._read_opcode(code, at)
        if self.opcode > 0xFFFF:
            form = "B" if self.opcode >> 8 == 0x0F3A else "m"
        else:
            form = (_TWO_BYTES if self.opcode > 0xFF else _ONE_BYTE)[self.opcode & 0xFF]
        self.modrm = code[at] if form in "mBZt" else -1
        self.base: int | None = None  # these are register numbers, as in registers.py
        self.index: int | None = None
        self.scale = self.displacement = 0
        if self.modrm >= 0:
            at = self._read_operand(code, at + 1) if self.modrm < 0xC0 else at + 1
        self.size = at + self._immediate_size(form)
        self.code = code[: self.size]

    def _read_opcode(self, code: bytes, at: int) -> int:
        if self.vex:
            long = code[at] == 0xC4
            escape = {2: 0x0F38, 3: 0x0F3A}.get(code[at + 1] & 31 if long else 1, 0x0F)
            self.opcode = escape << 8 | code[at + 2 + long]
            return at + 3 + long
        size = 1 if code[at] != 0x0F else 3 if code[at + 1] in (0x38, 0x3A) else 2
        self.opcode = int.from_bytes(code[at : at + size], "big")
        return at + size

    def _read_operand(self, code: bytes, at: int) -> int:
        mode, base = self.modrm >> 6, self.modrm & 7
        indexed = base == 4
        if indexed:
            index = code[at] >> 3 & 7 | (self.rex & 2) << 2
            self.index = None if index == 4 else _NUMBERS[index]
            self.scale, base = 1 << (code[at] >> 6), code[at] & 7
            at += 1
        size = (0, 1, 4)[mode]
        if mode == 0 and base == 5:
            self.base, size = None if indexed else r.RIP, 4
        else:
            self.base = _NUMBERS[base | (self.rex & 1) << 3]
        self.displacement = int.from_bytes(code[at : at + size], "little", signed=True)
        return at + size

    def _immediate_size(self, form: str) -> int:
        if form == "t":
            form = "." if self.extension > 1 else "b" if self.opcode == 0xF6 else "z"
        if form in "zZv":
            return (8 if form == "v" else 4) if self.rex & 8 else 2 if 0x66 in self.prefixes else 4
        return {"b": 1, "B": 1, "w": 2, "e": 3, "a": 4 if 0x67 in self.prefixes else 8}.get(form, 0)

    @property
    def end(self) -> int:
        return self.address + self.size

    @property
    def extension(self) -> int:
        """The digit of an opcode written as `0F AE /3`."""
        return self.modrm >> 3 & 7

    @property
    def uses_memory(self) -> bool:
        return 0 <= self.modrm < 0xC0

    @property
    def is_avx(self) -> bool:
        return (self.vex and self.opcode not in _BIT_MANIPULATION) or self.opcode == 0x62

    @property
    def needs_alignment(self) -> bool:
        prefix = next((p for p in reversed(self.prefixes) if p in (0xF2, 0xF3)), 0x66 if 0x66 in self.prefixes else 0)
        return self.uses_memory and not self.vex and self.opcode in _ALIGNED[prefix]

    def operand_address(self, machine: Machine) -> int:
        address = self.displacement
        if self.base is not None:
            address += self.end if self.base == r.RIP else machine.get(self.base)
        if self.index is not None:
            address += machine.get(self.index) * self.scale
        if 0x67 in self.prefixes:
            address &= 0xFFFF_FFFF
        for prefix, segment in (0x64, r.FS_BASE), (0x65, r.GS_BASE):
            if prefix in self.prefixes:
                address += machine.get(segment)
        return address & (1 << 64) - 1


def instruction_at(machine: Machine, address: int) -> Instruction:
    memory = machine.memory
    assert memory
    return Instruction(memory.read(address, memory.accessible(address, LONGEST, 0), 0), address)
