"""What one instruction is, and what it will touch.

A hook on stores would tell which memory changed, but slows the whole program, traced or not. So the address is worked
out beforehand, from the decoded operand and the registers.
"""

import re
from collections.abc import Callable, Iterator

import capstone  # type: ignore[import-untyped, unused-ignore]
from tcc_py.elf.disassembly import Disassembler

from ..machine import registers as r

NAMES = tuple(r.GENERAL)
RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI = range(8)  # indexes into a state, as `machine.general.read()` gives it
RIP, RFLAGS = 16, 17
MASK = (1 << 64) - 1
type State = tuple[int, ...]

# How control leaves an instruction.
ONWARD, CALL, RETURN, JUMP, BRANCH, SYSTEM_CALL = range(6)

_FLOWS = {"call": CALL, "ret": RETURN, "jmp": JUMP, "syscall": SYSTEM_CALL}
_KEEPS_FIRST_OPERAND = re.compile(
    r"cmp(s[bwdq]|)|test|bt|push.*|call|j.*|i?div|mul|nop|prefetch.*|cl(flush.*|wb)|ldmxcsr|u?comis.|ptest|scas.|out.*"
    r"|pcmp.str.|f(?!n?st|ist|bstp|n?save|xsave).*"
)
_USE_ACCUMULATOR = "div", "idiv", "mul", "imul", "cmpxchg"
_STORE_SIZES = {"fxsave": 512, "fxsave64": 512, "fnsave": 108, "fnstenv": 28, "fnstsw": 2}  # capstone has these wrong
_STRING_OPERATION = re.compile(r"(movs|stos|lods|scas|cmps)[bwdq]")
_NUMBER = re.compile(r"-?0x[0-9a-f]+")
_FROM_RIP = re.compile(r"-?0x[0-9a-f]+(?=\(%rip\))|(?<=\[rip)[-+]0x[0-9a-f]+")
_DECIMAL_BELOW = 1 << 16


def _register_parts() -> dict[str, tuple[int, int, int]]:
    parts: dict[str, tuple[int, int, int]] = {}
    for index, name in enumerate(NAMES[:16]):
        word = name[1:]
        names = (f"e{word}", word, word.removesuffix("x") + "l") if index < 8 else (f"{name}d", f"{name}w", f"{name}b")
        parts |= {part: (index, size, 0) for part, size in zip((name, *names), (8, 4, 2, 1), strict=True)}
    return parts | {f"{letter}h": (index, 1, 8) for index, letter in enumerate("acdb")}


PARTS = _register_parts()  # "ah" -> (index of rax, size in bytes, shift)


class Operand:
    """A memory operand."""

    __slots__ = ("base", "displacement", "index", "mask", "scale", "segment", "size")

    def __init__(self, base: int | None, displacement: int, size: int) -> None:
        self.base = base
        self.displacement = displacement
        self.size = size
        self.index: int | None = None
        self.scale = 1
        self.mask = MASK
        self.segment = 0  # FS_BASE or GS_BASE

    def address(self, state: State, get_register: Callable[[int], int]) -> int:
        address = self.displacement
        if self.base is not None:
            address += state[self.base]
        if self.index is not None:
            address += state[self.index] * self.scale
        address &= self.mask
        return address + get_register(self.segment) & MASK if self.segment else address


class Instruction:
    """One place in a program. All its executions share the object, so it serves as a key."""

    def __init__(self, address: int, size: int, text: str) -> None:
        self.address = address
        self.size = size
        self.end = address + size
        self.text = text  # with symbols for addresses
        self.target: int | None = None  # of a direct call or jump
        # Its effects, if they were asked for.
        self.mnemonic = ""  # Intel's, without prefixes
        self.flow = ONWARD
        self.source = ""  # the last operand, if it is a register
        self.destination = ""  # the register that it names and writes
        self.narrow: dict[int, str] = {}  # by index: other registers of which it writes 32 bits, as `div` does
        self.memory: Operand | None = None
        self.store: Operand | None = None  # the stack's top, for a push or call
        self.repeats = False  # has a `rep` prefix
        self.popped = 0  # by `ret $N`, besides the return address
        self.float_size = 0  # of its result: 4, 8 or 10 if that is one floating-point number
        # Filled in by code.py.
        self.function = ""
        self.offset = 0
        self.line: tuple[str, int] | None = None
        self.hand_written = False

    @property
    def place(self) -> str:
        """As in `main+12`."""
        return f"{self.function}+{self.offset}" if self.offset else self.function

    def __repr__(self) -> str:
        return f"<{self.address:#x} {self.place}: {self.text}>"


class Decoder:
    """`name_address` gives a symbol for an address, or the empty string. Without `effects`, it is far quicker."""

    def __init__(self, name_address: Callable[[int], str], effects: bool) -> None:
        self._name_address = name_address
        self._disassemblers = Disassembler(), Disassembler(intel=True)
        self._rewordings: dict[str, str] = {}
        self._details = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64) if effects else None
        if self._details:
            self._details.detail = True

    def decode(self, code: bytes, start: int, intel: bool) -> Iterator[Instruction]:
        for address, size, text in self._disassemblers[intel].instructions(code, start, "<{}>".format):
            instruction = Instruction(address, size, self._rewordings.get(text, ""))
            if not instruction.text:
                self._reword(text, instruction)
            if self._details:
                for details in self._details.disasm(code[address - start :][:size], address):
                    _add_effects(instruction, details)
            yield instruction

    def _reword(self, text: str, instruction: Instruction) -> None:
        """From objdump's spelling to a programmer's: symbols in their operands, and small numbers in decimal."""
        head, _, address = text.removesuffix(">").partition("<")
        name = address and (self._name_address(int(address)) or hex(int(address)))
        if text.startswith("int "):  # nobody knows it as `int $128`
            instruction.text = text
        elif not address:
            instruction.text = self._rewordings[text] = _NUMBER.sub(self._number, text)
        elif head.endswith("# "):
            before, after = (_NUMBER.sub(self._number, part) for part in _FROM_RIP.split(head.rstrip("# ")))
            instruction.text = before + "+" * before.endswith("rip") + name + after
        else:
            instruction.text, instruction.target = head + name, int(address)

    def _number(self, match: re.Match[str]) -> str:
        value = int(match[0], 16)
        for bits in 64, 32:
            if 0 < (1 << bits) - value <= 4096:
                return str(value - (1 << bits))
        return str(value) if abs(value) < _DECIMAL_BELOW else self._name_address(value) or match[0]


def _add_effects(instruction: Instruction, details: capstone.CsInsn) -> None:
    *prefixes, mnemonic = details.mnemonic.split()
    operands = details.operands
    instruction.mnemonic = mnemonic
    instruction.flow = _FLOWS.get(mnemonic, BRANCH if mnemonic.startswith(("j", "loop")) else ONWARD)
    registers = [details.reg_name(each.reg) if each.type == capstone.CS_OP_REG else "" for each in operands]
    in_memory = [each for each in operands if each.type == capstone.CS_OP_MEM]
    if in_memory:
        instruction.memory = _memory_operand(details, in_memory[0], _STORE_SIZES.get(mnemonic, in_memory[0].size))
    if operands and operands[0].type == capstone.CS_OP_IMM:
        if instruction.flow == RETURN:
            instruction.popped = operands[0].imm
        elif (mnemonic, operands[0].imm) == ("int", 0x80):
            instruction.flow = SYSTEM_CALL
    is_string = bool(_STRING_OPERATION.fullmatch(mnemonic)) and "xmm" not in details.op_str
    instruction.repeats = is_string and any(prefix.startswith("rep") for prefix in prefixes)
    instruction.source = registers[-1] if operands else ""
    if mnemonic in ("cdq", "cwde", "cpuid", "rdtsc") or (mnemonic in _USE_ACCUMULATOR and operands[0].size == 4):
        instruction.narrow = {RAX: "eax", RCX: "ecx", RDX: "edx", RBX: "ebx"}
    elif mnemonic in ("xchg", "xadd") and operands[0].size == 4:
        instruction.narrow = {PARTS[name][0]: name for name in registers if name}
    if mnemonic.startswith("push") or mnemonic in ("call", "enter"):
        size = 2 if mnemonic == "pushf" or (operands and operands[0].size == 2 and mnemonic == "push") else 8
        instruction.store = Operand(RSP, -size, size)
    elif operands and not _KEEPS_FIRST_OPERAND.fullmatch(mnemonic) and (mnemonic, len(operands)) != ("imul", 1):
        instruction.destination = registers[0]
        if operands[0].type == capstone.CS_OP_MEM or mnemonic == "xchg":
            instruction.store = instruction.memory
        if mnemonic == "pop" and instruction.store and instruction.store.base == RSP:
            instruction.store.displacement += 8  # the address is worked out after the pop
    if mnemonic.startswith("f") and mnemonic not in _STORE_SIZES and not mnemonic.startswith(("fist", "fnst", "fbst")):
        instruction.float_size = instruction.store.size if instruction.store else 10
    elif "xmm" in details.op_str and not mnemonic.startswith("p"):
        instruction.float_size = {"ss": 4, "sd": 8}.get(mnemonic[-2:], 0)


def _memory_operand(details: capstone.CsInsn, operand: capstone.x86.X86Op, size: int) -> Operand:
    base, index, segment = (details.reg_name(n, "") for n in (operand.mem.base, operand.mem.index, operand.mem.segment))
    displacement = operand.mem.disp + (details.address + details.size if base in ("rip", "eip") else 0)
    result = Operand(PARTS[base][0] if base in PARTS else None, displacement, size)
    if index in PARTS:
        result.index, result.scale = PARTS[index][0], operand.mem.scale
    if details.addr_size == 4:
        result.mask = (1 << 32) - 1
    result.segment = {"fs": r.FS_BASE, "gs": r.GS_BASE}.get(segment, 0)
    return result
