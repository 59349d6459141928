"""Machine code to text, spelled as GNU objdump spells it, since that is what books and courses print.

Capstone decodes. Its text is LLVM's (`movq $-1, 8(%rax, %rbx)`), so the work here is to respell that
(`movq   $0xffffffffffffffff,0x8(%rax,%rbx,1)`) and to name the addresses in it. Importing this imports capstone.
"""

import re
from collections.abc import Callable, Iterator

import capstone  # type: ignore[import-untyped, unused-ignore]

MAX_INSTRUCTION_SIZE = 15

_BATCH = 4096  # bytes given to capstone at once
_MASK = (1 << 64) - 1
_PREFIXES = {"repe": "repz", "repne": "repnz"}
_BRANCH = re.compile(r"j\w+|call\w?|loop\w*|xbegin")
_NUMBER = re.compile(r"(?<![\w(])(?:0x[0-9a-f]+|\d+)\b")
_FROM_RIP = re.compile(r"(-?0x[0-9a-f]+)\(%rip\)|\[rip([-+]0x[0-9a-f]+)\]")
_SUFFIXED = re.compile(
    r"(mov|movabs|movbe|movnti|add|adc|sub|sbb|and|or|xor|cmp|test|lea|inc|dec|neg|not|i?mul|i?div|s[ah][lr]|r[oc][lr]"
    r"|sh[lr]d|bt[crs]?|bs[fr]|bswap|xchg|xadd|cmpxchg|popcnt|[lt]zcnt|cmov(?:n?[espo]|[ablg]e?)|v?cvtsi2s[sd]|nop|crc32"
    r"|in|out|stos|lods|scas|rdrand|rdseed|andn|bextr|bls(?:i|r|msk)|bzhi|mulx|pdep|pext|rorx|s[ah][lr]x)([bwlq])"
)
_ALWAYS_64_BIT = re.compile(r"(push|pop|pushf|popf|call|jmp|ret|leave|enter)q")
_SHIFT = re.compile(r"s[ah][lr]|r[oc][lr]")
_GENERAL_REGISTER = re.compile(r"(?:^|,)%?(r\d+[bwd]?|[re]?(?:[a-d]x|[sd]i|[sb]p)|[a-d][lh]|(?:[sd]i|[sb]p)l)(?=,|$)")
_STRING_OPERATION = re.compile(r"(movs|cmps|stos|lods|scas)[bwdlq]?")
_X87_BINARY = re.compile(r"f(add|mul|subr?|divr?|u?comi)p?")
_BITS = {"b": 8, "w": 16, "l": 32, "q": 64, "BYTE": 8, "WORD": 16, "DWORD": 32, "QWORD": 64}
_NAMES = {
    "pushfq": "pushf",
    "popfq": "popf",
    "sal": "shl",
    "wait": "fwait",
    "fcompi": "fcomip",
    "fucompi": "fucomip",
}


class Disassembler:
    def __init__(self, intel: bool = False) -> None:
        self._decoder = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
        self._decoder.syntax = capstone.CS_OPT_SYNTAX_INTEL if intel else capstone.CS_OPT_SYNTAX_ATT
        self._intel = intel
        self._spellings: dict[tuple[str, str], tuple[str, int | None]] = {}

    def instructions(
        self, code: bytes, address: int, name_address: Callable[[int], str]
    ) -> Iterator[tuple[int, int, str]]:
        """The address, size and text of each. `name_address` words a target, as in `401136 <main+0x10>`."""
        offset = 0
        while offset < len(code):
            start = offset
            batch = self._decoder.disasm_lite(code[offset : offset + _BATCH], (address + offset) & _MASK)
            for at, size, mnemonic, operands in batch:
                yield at, size, self._text(mnemonic, operands, at, size, name_address)
                offset += size
            if offset == start:
                yield address + offset, 1, "(bad)"
                offset += 1

    def _text(self, mnemonic: str, operands: str, address: int, size: int, name_address: Callable[[int], str]) -> str:
        if operands[:1].isdigit() and _BRANCH.fullmatch(mnemonic.rpartition(" ")[2]) and operands.isalnum():
            return f"{mnemonic.removesuffix('q'):<6} {name_address(int(operands, 0))}"
        if mnemonic.startswith("nop") and size > 1:
            mnemonic, operands = self._spell_out_padding(mnemonic, operands, size)
        if (mnemonic, operands) not in self._spellings:
            self._spellings[mnemonic, operands] = self._spell(mnemonic, operands)
        text, distance = self._spellings[mnemonic, operands]
        return text if distance is None else f"{text}        # {name_address((address + size + distance) & _MASK)}"

    def _spell_out_padding(self, mnemonic: str, operands: str, size: int) -> tuple[str, str]:
        """Long no-ops differ only in what capstone leaves unsaid."""
        if not operands:
            return ("xchg", "ax, ax" if self._intel else "%ax, %ax") if size == 2 else (mnemonic, operands)
        if "cs:" in operands:
            mnemonic, operands = f"cs {mnemonic}", re.sub("%?cs:", "", operands)
        if size > 3:
            operands = re.sub(r"^\(", "0(", operands).replace("rax]", "rax + 0]")
        return mnemonic, operands

    def _spell(self, mnemonic: str, operands: str) -> tuple[str, int | None]:
        """The text, and the displacement from %rip if there is one."""
        *prefixes, mnemonic = mnemonic.split()
        operands = _NUMBER.sub(lambda number: hex(int(number[0], 0)), operands.replace(", ", ","))
        mnemonic = _NAMES.get(mnemonic, mnemonic)
        if mnemonic.startswith("f") and "st(" in operands:
            operands = _with_stack_top(mnemonic, operands, self._intel)
        mnemonic, operands = (_respell_intel if self._intel else _respell_att)(mnemonic, operands)
        mnemonic = " ".join([*(_PREFIXES.get(prefix, prefix) for prefix in prefixes), mnemonic])
        relative = _FROM_RIP.search(operands)
        text = f"{mnemonic:<6} {operands}" if operands else mnemonic
        return text, int(relative[1] or relative[2], 16) if relative else None


def _unsigned(text: str, bits: int) -> str:
    return hex(int(text, 16) % (1 << bits))


def _with_stack_top(mnemonic: str, operands: str, intel: bool) -> str:
    """x87 arithmetic has the top of the stack as an operand, which objdump always shows, as plain `st`."""
    top = "st" if intel else "%st"
    if "," in operands:
        return operands.replace("st(0)", "st", 1)
    if not _X87_BINARY.fullmatch(mnemonic):
        return operands
    top_is_source = mnemonic.endswith("p") and "com" not in mnemonic
    return f"{operands},{top}" if top_is_source == intel else f"{top},{operands}"


def _respell_att(mnemonic: str, operands: str) -> tuple[str, str]:
    operands = re.sub(r",0x([248])\)", r",\1)", operands)
    operands = re.sub(r"(,%\w+)\)", r"\1,1)", operands)
    # These forms cannot be encoded without a displacement, and objdump shows it.
    operands = re.sub(r"(?<![\w)])\((?=%rip|%rbp|%r13|,)", "0x0(", operands)
    bits = 64
    if whole := _ALWAYS_64_BIT.fullmatch(mnemonic):
        mnemonic = whole[1]
    elif (suffixed := _SUFFIXED.fullmatch(mnemonic)) and not (mnemonic == "movq" and "mm" in operands):
        stem, bits = suffixed[1], _BITS[suffixed[2]]
        # The suffix stays only where no register gives the size.
        sizing = operands.removeprefix("%cl") if _SHIFT.fullmatch(stem) else operands
        sizing = operands.rpartition(",")[0] if stem == "crc32" else sizing
        mnemonic = stem if _GENERAL_REGISTER.search(re.sub(r"\(.*?\)", "", sizing)) else mnemonic
    if _STRING_OPERATION.fullmatch(mnemonic) and "%xmm" not in operands:
        operands = re.sub(r"(?<![:\w])\(%rdi\)", "%es:(%rdi)", re.sub(r"(?<![:\w])\(%rsi\)", "%ds:(%rsi)", operands))
    return mnemonic, re.sub(r"(?<=\$)-0x\w+", lambda number: _unsigned(number[0], bits), operands)


def _respell_intel(mnemonic: str, operands: str) -> tuple[str, str]:
    operands = re.sub(r"\w+ ptr", lambda size: size[0].upper().replace("XWORD", "TBYTE"), operands)
    operands = operands.replace(" + ", "+").replace(" - ", "-").replace("*0x", "*")
    operands = re.sub(r"(\[[re]\w+\+[re]\w+)(?=[-+\]])", r"\1*1", operands)
    operands = re.sub(r"(\[(?:(?:rip|rbp|r13)(?:\+\w+\*\d)?|\w+\*\d))\]", r"\1+0x0]", operands)
    operands = re.sub(r"(\ws:)?\[(0x\w+)\]", lambda absolute: (absolute[1] or "ds:") + absolute[2], operands)
    if (string := _STRING_OPERATION.fullmatch(mnemonic)) and "xmm" not in operands:
        mnemonic, operands = string[1], operands.replace(" [rdi]", " es:[rdi]").replace(" [rsi]", " ds:[rsi]")
    bits = _intel_operand_bits(operands.partition(",")[0])
    operands = re.sub(r"(?:^|(?<=,))-0x\w+", lambda number: _unsigned(number[0], bits), operands)
    return mnemonic, operands


def _intel_operand_bits(operand: str) -> int:
    if " PTR " in operand:
        return _BITS.get(operand.partition(" ")[0], 64)
    for bits, pattern in ((32, r"e..|r\d+d"), (8, r"\w+[lh]|r\d+b"), (16, r"[a-ds].|r\d+w")):
        if re.fullmatch(pattern, operand):
            return bits
    return 64
