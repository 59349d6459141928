"""Fills a form's template with operands.

[wait] [segment] [address size] [form's prefixes] [REX] opcode ModRM [SIB] [displacement] [suffix] [immediate]
"""

from tcc_py.elf.constants import (
    R_X86_64_8,
    R_X86_64_16,
    R_X86_64_32,
    R_X86_64_32S,
    R_X86_64_64,
    R_X86_64_GOTPCRELX,
    R_X86_64_PC32,
    R_X86_64_REX_GOTPCRELX,
)

from .errors import AsmError
from .forms import CONSTANT_WIDTHS, REX_W, Form
from .operands import NO_REX, REX, REX_B, REX_R, Operand, immediate
from .unit import little_endian
lazy from .expressions import Value

# Bytes, and their fixups: offset, R_X86_64_* kind, value, addend.
type Code = tuple[bytes, list[tuple[int, int, Value, int]]]

ABSOLUTE_RELOCATIONS = {1: R_X86_64_8, 2: R_X86_64_16, 4: R_X86_64_32, 8: R_X86_64_64}
# Those that the linker may rewrite to do without the GOT.
RELAXABLE = frozenset(("mov", "call", "jmp", "test", "add", "or", "adc", "sbb", "and", "sub", "xor", "cmp"))
BITWISE = frozenset(("and", "or", "xor", "test"))


def _is_sign_extended(form: Form) -> bool:
    return form.width == 4 and (form.rex == REX_W or form.mnemonic == "push")


def narrowest(forms: list[Form], operands: list[Operand]) -> Form:
    """Chooses among forms that differ in their immediate, the last operand. All but the widest extend its sign."""
    widest, value = forms[-1], operands[-1].value
    if not isinstance(value, int):
        return next((form for form in forms if form.width == 4), widest)
    bits = 8 * widest.width
    if value >> bits - 1 == 1 and not _is_sign_extended(widest) and forms[0].width:
        value -= 1 << bits  # to a 32-bit instruction, 0xffffffff is -1
        operands[-1] = immediate(value)
    for form in forms:
        if form.width:
            half = 1 << 8 * form.width - 1
            if -half <= value < half:
                return form
        elif str(value) in form.kinds:
            return form
    return widest


def encode(form: Form, operands: list[Operand]) -> Code:
    rex, last, extra_register = form.rex, form.last, 0
    prefix = tail = constants = b""
    memory = None
    fixups: list[tuple[int, int, Value, int]] = []
    for role, kind, operand in zip(form.roles, form.kinds, operands, strict=True):
        if role == "i":
            prefix += operand.prefix
            constants += _constant(form, CONSTANT_WIDTHS[kind], operand.value, len(constants), fixups)
        elif role == "v":
            extra_register = operand.modrm | (operand.rex & 1) << 3
        elif role != "-":
            if role != "m":
                last |= operand.modrm << 3
                rex |= REX_R if operand.rex == REX_B else operand.rex
            if role != "r":
                last |= operand.modrm
                rex |= operand.rex
                prefix, tail, memory = operand.prefix, operand.tail, operand

    if form.is_vex:
        head = prefix + _vex(form.opcode, rex, extra_register) + bytes((last,)) + tail
    elif not rex & REX:
        head = b"%b%b%b%b%c%b" % (form.wait, prefix, form.prefix, form.opcode, last, tail)
    elif not rex & NO_REX:
        head = b"%b%b%b%c%b%c%b" % (form.wait, prefix, form.prefix, rex, form.opcode, last, tail)
    else:
        name = next(operand.name for operand in operands if operand.rex == NO_REX)
        note = "ah, bh, ch and dh cannot be combined with 64-bit operands, r8 to r15, or sil, dil, spl and bpl"
        raise AsmError(f"{name} cannot be used in this instruction", name, note)
    code = head + form.suffix + constants

    if fixups:
        start = len(code) - len(constants)
        fixups = [(start + offset, relocation, value, 0) for offset, relocation, value, _ in fixups]
    if memory and memory.fixup:
        offset, relocation, value, addend = len(head) - 4, memory.fixup, memory.value, 0
        if relocation == R_X86_64_PC32:
            addend = offset - len(code)  # rip is the address of the next instruction
            if isinstance(value, tuple) and value[2] == "GOTPCREL" and form.mnemonic in RELAXABLE and not constants:
                relocation = R_X86_64_REX_GOTPCRELX if rex & REX else R_X86_64_GOTPCRELX
        fixups.insert(0, (offset, relocation, value, addend))
    return code, fixups


def _constant(form: Form, width: int, value: Value, offset: int, fixups: list[tuple[int, int, Value, int]]) -> bytes:
    extended = _is_sign_extended(form)
    if not isinstance(value, int):
        fixups.append((offset, R_X86_64_32S if extended else ABSOLUTE_RELOCATIONS[width], value, 0))
        return bytes(width)
    if not extended and form.mnemonic in BITWISE and value >> 8 * width == -1:
        value += 1 << 8 * width  # a mask such as ~0x80
    if extended and not -(1 << 31) <= value < 1 << 31:
        raise AsmError(
            f"{value:#x} does not fit in this instruction, which takes 32 bits and extends their sign",
            "",
            "only a mov to a register takes 64 bits: load the number into a register first",
        )
    return little_endian(value, width)


def _vex(opcode: bytes, rex: int, extra_register: int) -> bytes:
    """A VEX prefix holds REX's bits, inverted. Its two-byte form has room for R alone."""
    if opcode[0] == 0xC5:
        if not rex & 3:
            return bytes((0xC5, opcode[1] ^ (rex & 4) << 5 ^ extra_register << 3)) + opcode[2:]
        opcode = bytes((0xC4, 0xE1, opcode[1] & 0x7F)) + opcode[2:]
    return bytes((0xC4, opcode[1] ^ (rex & 7) << 5, opcode[2] ^ extra_register << 3)) + opcode[3:]
