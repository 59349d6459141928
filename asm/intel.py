"""Intel operands, as GNU as reads them: `QWORD PTR fs:table[rbx+rcx*8]`, `OFFSET FLAT:name`, `5`.

Brackets only add. So once the keywords are taken out, an operand is an ordinary expression in which registers are
symbols, and the address is read off its tree.
"""

import re

from .errors import AsmError
from .expressions import Expressions
from .operands import REGISTERS, Operand, immediate, memory, register
from .source import pattern
lazy from .expressions import Value

SIZES = {
    "byte": "m8",
    "word": "m16",
    "dword": "m32",
    "qword": "m64",
    "mmword": "m64",
    "tbyte": "m80",
    "xword": "m80",
    "oword": "m128",
    "xmmword": "m128",
    "ymmword": "m256",
}
# After OFFSET, GNU as ignores any name that stands where FLAT does, so a misspelt one goes unnoticed.
KEYWORD = re.compile(
    r"(?i)(?<![\w.$])(?:(\w+)\s+ptr\b|(offset|short)\s+(?:\w{3,}\s*:|(?=[^-+\s]|-\w))|%?([c-gs]s|flat)\s*:)"
)
SYMBOLS = {"$": ".", "shl": "<<", "shr": ">>", "mod": "%", "and": "&", "or": "|", "xor": "^", "not": "~"}
# These words are operators only before another operand, so a symbol may still be called `mod`.
SPELLED_OUT = r"(?i)(?<![\w.$])(?:\$(?![\w.$])|(?:shl|shr|mod|and|or|xor|not)(?=\s+[\w(]))"
PERCENT_REGISTER = r"(?<![\w)\s])\s*%(?=[a-zA-Z])"


def parse_operand(text: str, expressions: Expressions) -> Operand:
    name = text.lower().replace(" ", "").removeprefix("%")
    if name in REGISTERS:
        return register(name)
    kind, segment, is_offset = "m", "", False
    for size, word, prefix in KEYWORD.findall(text):
        if size and size.lower() not in (*SIZES, "near"):
            raise AsmError(f"'{size}' is not a size", size, "the sizes are BYTE, WORD, DWORD, QWORD, TBYTE and XMMWORD")
        kind = SIZES.get(size.lower(), kind)
        is_offset |= word.lower() == "offset"
        if prefix and prefix.lower() != "flat":
            segment = prefix.lower()
    rest = KEYWORD.sub("", text).strip()
    if ("$" in rest or " " in rest) and "'" not in rest and '"' not in rest:
        rest = pattern(SPELLED_OUT).sub(lambda word: SYMBOLS[word[0].lower()], rest)
    bracketed = "[" in rest and "'" not in rest[: rest.index("[")]
    if bracketed:
        if rest.count("[") != rest.count("]"):
            raise AsmError("missing ']'", text)
        if (size := rest.partition("[")[0].strip()).lower() in SIZES:
            raise AsmError(f"expected PTR after '{size}'", size, f"write {size} PTR {rest[len(size) :].strip()}")
        rest = rest.replace("[", "+(").replace("]", ")")
        if "%" in rest:
            rest = pattern(PERCENT_REGISTER).sub("", rest)

    terms: list[tuple[str, int | None]] = []
    value = _take_registers(expressions.parse(rest), terms, expressions)
    if terms and not bracketed:
        raise AsmError("an address is written in brackets", text, f"write [{rest}]")
    if not terms and not segment and (is_offset or (not bracketed and isinstance(value, int))):
        operand = immediate(value)
        operand.direct = True
        return operand
    operand = memory(kind, segment, value, *_base_and_index(terms, text))
    operand.direct = kind == "m" and not bracketed and not segment
    if operand.direct and expressions.is_difference(value):
        return immediate(value)
    return operand


def _register_in(value: Value) -> str:
    if isinstance(value, tuple):
        return _register_in(value[1]) or _register_in(value[2])
    return value.lower() if isinstance(value, str) and value.lower() in REGISTERS else ""


def _take_registers(value: Value, terms: list[tuple[str, int | None]], expressions: Expressions) -> Value:
    """Moves each register of a sum into `terms` with its scale, and returns what remains."""
    name = _register_in(value)
    if not name:
        return value
    if not isinstance(value, tuple):
        terms.append((name, None))
        return 0
    symbol, left, right = value
    if symbol == "*":
        factor, scaled = (left, right) if isinstance(left, int) else (right, left)
        if isinstance(factor, int) and isinstance(scaled, str):
            terms.append((name, factor))
            return 0
    elif symbol == "+" or (symbol == "-" and not _register_in(right)):
        left = _take_registers(left, terms, expressions)
        return expressions.combine(symbol, left, _take_registers(right, terms, expressions))
    note = "an address is [base + index*scale + displacement]"
    raise AsmError(f"a register cannot be used with '{symbol}' in this way", _register_in(right) or name, note)


def _base_and_index(terms: list[tuple[str, int | None]], text: str) -> tuple[str, str, int]:
    if len(terms) > 2 or sum(scale is not None for _, scale in terms) > 1:
        raise AsmError("an address has at most one base register and one scaled index", text)
    terms.sort(key=lambda term: (term[1] is not None, term[0] not in ("rsp", "esp")))
    base = terms.pop(0)[0] if terms and terms[0][1] is None else ""
    index, scale = terms[0] if terms else ("", None)
    return base, index, 1 if scale is None else scale
