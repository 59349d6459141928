"""From a written mnemonic and its operands' shapes to the forms that could encode it.

One spelling may have several *readings*: `movq` is the SSE instruction and also `mov` with the suffix `q`. GNU as takes
suffixes in Intel syntax too, so both syntaxes share all of this but the x87 quirk in `_undo_att_reversal`.
"""

from functools import cache

from .forms import CONSTANT_WIDTHS, Form, forms_of

# The table's mnemonic, then the operand size and the source's size that the spelling asks for, or 0.
type Reading = tuple[str, int, int]

SUFFIXES = {"b": 8, "w": 16, "l": 32, "q": 64}
FLOAT_SUFFIXES = {"s": 32, "l": 64, "t": 80}
X87_INTEGER_SUFFIXES = {"s": 16, "l": 32, "ll": 64, "q": 64}
SIZES = {
    **{"r8": 8, "r16": 16, "r32": 32, "r64": 64, "al": 8, "ax": 16, "eax": 32, "rax": 64},
    **{f"m{bits}": bits for bits in (8, 16, 32, 64, 80, 128, 256)},
}
GENERAL_KINDS = {
    **{"al": "r8", "cl": "r8", "ax": "r16", "dx": "r16", "eax": "r32", "rax": "r64"},
    **{"st0": "st", "xmm0": "xmm", "fs": "sreg", "gs": "sreg"},
}
SYNONYMS = {
    **{"cbtw": "cbw", "cwtl": "cwde", "cltq": "cdqe", "cwtd": "cwd", "cltd": "cdq", "cqto": "cqo", "xlat": "xlatb"},
    **{f"{stem}q": f"{stem}64" for stem in ("fxsave", "fxrstor", "xsave", "xrstor")},
    **{f"{stem}q": stem for stem in ("lgdt", "lidt", "sgdt", "sidt")},
    **{"loopz": "loope", "loopnz": "loopne", "fcompi": "fcomip", "fucompi": "fucomip", "ud2a": "ud2"},
    **{"fcmovnae": "fcmovb", "fcmovna": "fcmovbe", "fcmovae": "fcmovnb", "fcmova": "fcmovnbe"},
    **{
        "pushf": "pushfq",
        "popf": "popfq",
        "lret": "retf",
        "lretq": "retfq",
        "iret": "iretd",
        "iretl": "iretd",
        "sysret": "sysretl",
    },
    **{f"{stem}l": f"{stem}d" for stem in ("movs", "cmps", "stos", "lods", "scas", "ins", "outs")},
}
STACK_MNEMONICS = ("push", "pop", "call", "jmp", "ret", "leave", "enter")  # 64-bit unless told otherwise


def suffixes_of(mnemonic: str) -> dict[str, int]:
    return SUFFIXES if mnemonic[:1] != "f" else X87_INTEGER_SUFFIXES if mnemonic[:2] == "fi" else FLOAT_SUFFIXES


@cache
def readings(mnemonic: str) -> list[Reading]:
    found = [(SYNONYMS.get(mnemonic, mnemonic), 0, 0)]
    suffixes = suffixes_of(mnemonic)
    found += [
        (mnemonic.removesuffix(suffix), bits, 0) for suffix, bits in suffixes.items() if mnemonic.endswith(suffix)
    ]
    if mnemonic.startswith(("movs", "movz")):  # movsbl, movzb, movzxw
        letters = mnemonic[4:].removeprefix("x")
        if len(letters) <= 2 and all(letter in SUFFIXES for letter in letters) and mnemonic[4:]:
            source, destination, *_ = [SUFFIXES[letter] for letter in letters] + [0, 0]
            found[1:] = [(mnemonic[:4] + "x", destination, source), (mnemonic[:4] + "xd", destination, source)]
    elif mnemonic == "movd":
        found.append(("movq", 64, 0))  # with a 64-bit register
    return [reading for reading in found if forms_of(reading[0])]


def is_beyond_table(mnemonic: str) -> bool:
    return mnemonic.startswith(("v", "sha")) and mnemonic.isascii() and mnemonic.isalnum() and 4 < len(mnemonic) < 20


def operand_size(form: Form) -> int:
    """The size that a suffix names: that of the first operand in a general register or in memory."""
    is_vector = ("xmm" in form.kinds or "mm" in form.kinds) and not form.mnemonic.startswith("cvt")
    for kind in form.kinds[form.mnemonic == "crc32" :]:
        if kind in SIZES and not (is_vector and kind[0] == "m"):
            return SIZES[kind]
    return 64 if form.mnemonic in STACK_MNEMONICS else 0


def _fits(shape: str, kind: str) -> bool:
    if shape == kind or GENERAL_KINDS.get(shape) == kind:
        return True
    if shape == "i":
        return kind[0] == "i" or kind.isdigit()
    is_memory = kind == "m" or (kind[0] == "m" and kind in SIZES)
    return is_memory and (shape == "m" or (kind == "m" and shape[0] == "m" and shape in SIZES))


def fitting(forms: list[Form], shapes: tuple[str, ...]) -> list[Form]:
    return [
        form for form in forms if len(form.kinds) == len(shapes) and all(map(_fits, shapes, form.kinds, strict=True))
    ]


def forms_for(reading: Reading) -> list[Form]:
    mnemonic, size, source = reading
    return [
        form
        for form in forms_of(mnemonic)
        if (not size or operand_size(form) == size or (mnemonic == "mov" and "sreg" in form.kinds))
        and (not source or SIZES[form.kinds[1]] == source)
    ]


def _undo_att_reversal(mnemonic: str, shapes: tuple[str, ...]) -> str:
    """AT&T syntax swaps fsub with fsubr, and fdiv with fdivr, when the result goes to a register below the top."""
    stem, rest = mnemonic[:4], mnemonic[4:]
    if stem in ("fsub", "fdiv") and (rest in ("p", "rp") or (rest in ("", "r") and shapes == ("st", "st0"))):
        return stem + (rest[1:] if rest.startswith("r") else "r" + rest)
    return mnemonic


def candidates(mnemonic: str, shapes: tuple[str, ...], intel: bool) -> list[Form]:
    if not shapes and mnemonic in ("fadd", "fmul", "fsub", "fsubr", "fdiv", "fdivr"):
        mnemonic += "p"
    if not intel:
        mnemonic = _undo_att_reversal(mnemonic, shapes)
    if mnemonic == "movd" and "r64" not in shapes and "rax" not in shapes:
        return fitting(forms_of("movd"), shapes)
    if "far" in shapes and mnemonic in ("mov", "movb", "movw", "movl", "movq"):
        mnemonic = "movabs" + mnemonic[3:]
    for reading in readings(mnemonic):
        if forms := fitting(forms_for(reading), shapes):
            return forms
    return []


def memory_kind(form: Form) -> str:
    return next((kind for kind in form.kinds if kind[0] == "m" and kind in SIZES), "")


def by_preference(forms: list[Form]) -> list[Form]:
    """One form for each width of immediate, narrowest first. A form made for one register beats the general one."""
    best: dict[int, Form] = {}
    for form in sorted(forms, key=lambda form: (form.width, -form.roles.count("-"), form.roles)):
        best.setdefault(form.width, form)
    return list(best.values())


@cache
def branch_forms(mnemonic: str) -> dict[int, Form]:
    """The forms that take a target, by the width of their distance."""
    forms = [*forms_for(reading) for reading in readings(mnemonic)]
    return {CONSTANT_WIDTHS[form.kinds[0]]: form for form in forms if form.kinds and form.kinds[0].startswith("rel")}
