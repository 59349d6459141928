"""`-masm=intel`: rewrites the instructions that `printer` wrote in Intel syntax. Directives are the same in both."""

import re

from .registers import GENERAL

ENTER_INTEL = "\t.intel_syntax noprefix\n"
# Around the text of an asm statement, which is already in the syntax that was asked for.
BEGIN_VERBATIM, END_VERBATIM = "#APP", "#NO_APP"

_SIZES = {"b": "BYTE", "w": "WORD", "l": "DWORD", "q": "QWORD"}
_X87_SIZES = {"s": "DWORD", "l": "QWORD", "t": "TBYTE"}
_RENAMED = {"cltd": "cdq", "cqto": "cqo", "movabsq": "movabs", "movslq": "movsxd"}
# The two syntaxes disagree about which of these is the reversed one.
_RENAMED |= {"fsubrp": "fsubp", "fdivrp": "fdivp"}
_SUFFIXED = re.compile(
    r"(mov|lea|add|sub|and|or|xor|i?mul|i?div|neg|not|shl|shr|sar|rol|cmp|test|push|pop|bs[fr]|bswap|popcnt|xchg|"
    r"lock cmpxchg|cvtsi2s[sd])([bwlq])"
)
_OPERAND = re.compile(r'(?:"(?:\\.|[^"])*"|\([^)]*\)|[^,])+')
_MEMORY = re.compile(r"(.*)\((%\w+)?(?:,(%\w+)(?:,(\d))?)?\)")
_REGISTERS = "|".join(name[1:] for home in GENERAL for name in home.names.values())
# Names that Intel syntax would not take for a symbol's.
_RESERVED = re.compile(
    rf'"|(?<![%\w.@])({_REGISTERS}|[abcd]h|[c-gs]s|[re]?ip|st|[xyz]?mm\d+|[cd]r\d+|k\d|(?:[dfqot]|[xyz]?mm)?word|t?byte|'
    r"ptr|offset|flat|short|near|far|and|or|xor|not|mod|sh[lr]|eq|ne|[lg][te])(?![\w.$])",
    re.IGNORECASE,
)


def to_intel(text: str) -> str:
    lines = []
    verbatim = False
    for line in text.split("\n"):
        verbatim = line == BEGIN_VERBATIM or (verbatim and line != END_VERBATIM)
        mnemonic, _, operands = line[1:].partition("\t")
        if verbatim or not line.startswith("\t") or mnemonic.startswith((".string", ".ascii", ".section", ".file")):
            lines.append(line)
        elif _RESERVED.search(operands):
            lines.append(f"\t.att_syntax\n{line}\n{ENTER_INTEL[:-1]}")
        else:
            lines.append(line if mnemonic.startswith(".") else _instruction(mnemonic, operands))
    return ENTER_INTEL + "\n".join(lines)


def _instruction(mnemonic: str, text: str) -> str:
    operands = [operand.strip() for operand in _OPERAND.findall(text)]
    name, size = _name_and_size(mnemonic)
    if mnemonic in ("movq", "movd") and "%xmm" in text:
        name, size = mnemonic, "QWORD" if mnemonic == "movq" else "DWORD"
    if name == "call" or name.startswith("j"):
        return f"\t{name}\t{operand_in_intel(operands[0][1:], 'QWORD') if operands[0][0] == '*' else operands[0]}"
    return f"\t{name}\t{', '.join(operand_in_intel(operand, size) for operand in reversed(operands))}".rstrip()


def _name_and_size(mnemonic: str) -> tuple[str, str]:
    """The size is that of a memory operand."""
    if mnemonic in _RENAMED:
        return _RENAMED[mnemonic], "DWORD"
    if parts := _SUFFIXED.fullmatch(mnemonic):
        return parts[1], "" if parts[1] == "lea" else _SIZES[parts[2]]
    if parts := re.fullmatch(r"(mov[sz])([bw])[lq]", mnemonic):
        return f"{parts[1]}x", _SIZES[parts[2]]
    if parts := re.fullmatch(r"(fld|fstp)([slt])", mnemonic):
        return parts[1], _X87_SIZES[parts[2]]
    if parts := re.fullmatch(r"(fild|fisttp)(ll?)", mnemonic):
        return parts[1], "DWORD" if parts[2] == "l" else "QWORD"
    source = re.search(r"s[sd](?=2)|(?<!2)s[sd]$|ps$", mnemonic)
    return mnemonic, {"ss": "DWORD", "sd": "QWORD", "ps": "XMMWORD"}[source[0]] if source else ""


def operand_in_intel(operand: str, size: str = "") -> str:
    if operand.startswith("$"):
        return operand[1:] if operand[1:].lstrip("-").isdigit() else f"OFFSET {operand[1:]}"
    if operand.startswith("%") and ":" not in operand:
        return operand[1:]
    pointer = f"{size} PTR " if size else ""
    parts = _MEMORY.fullmatch(operand)
    if parts is None:
        return pointer + operand.lstrip("%")
    displacement, base, index, scale = parts.groups()
    terms = [base and base[1:], index and index[1:] + (f"*{scale}" if scale not in (None, "1") else ""), displacement]
    return f"{pointer}[{'+'.join(filter(None, terms)).replace('+-', '-')}]"
