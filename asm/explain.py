"""Says what is wrong with a statement, and what would be right. Loaded only when something is."""

import re
from functools import cache

from tcc_py.diagnostics import describe_character, nearest

from .errors import AsmError, LimitError
from .forms import Form, all_forms, forms_of
from .mnemonics import (
    SIZES,
    SUFFIXES,
    SYNONYMS,
    fitting,
    forms_for,
    is_beyond_table,
    operand_size,
    readings,
    suffixes_of,
)
from .operands import REGISTERS, Operand
from .source import Source
lazy from . import darwin, frames, lines
lazy from .assembler import Assembler

INTEL_SIZES = {8: "BYTE", 16: "WORD", 32: "DWORD", 64: "QWORD", 80: "TBYTE", 128: "XMMWORD", 256: "YMMWORD"}
ONLY_32_BIT = ("pusha", "pushad", "pushal", "popa", "popad", "popal", "aaa", "aad", "aam", "aas", "daa", "das", "into")

# Lines that give away another language, with what to say of them.
OTHER_LANGUAGES = [
    (
        r"(?i)\s*(?:(?:section|segment)\s+\.\w|(?:global|extern)\s+\w+\s*(?:;|$)|\[?bits\s+(?:16|32|64)|default\s+rel"
        r"|%(?:define|macro|include)\b|(?:\w+:?\s+)?(?:d[bwdq]|res[bwdq]|equ)\s+[\w'\"$])",
        "this looks like NASM source, and this assembler reads GNU syntax",
        "start with `.intel_syntax noprefix`, and the instructions can stay nearly as they are",
        "section .text is .text; global is .globl; db, dw, dd and dq are .byte, .short, .long and .quad; resb is .zero",
        "`qword [x]` is `QWORD PTR [x]`; an address is `OFFSET x`; `len equ $-x` is `len = .-x`; comments start with #",
    ),
    (
        r"\s*(?:stp|ldp|adrp|ldr|str|mov|add|sub)\s+(?:[xw]\d+|sp),\s*(?:[xw]\d+|sp|#|\[sp)",
        "this looks like arm64 assembly, and this assembler reads x86-64",
        "on Apple Silicon, clang writes x86-64 when given `-target x86_64-linux-gnu`",
    ),
]


def other_language(source: Source) -> LimitError | None:
    for telltale, message, *notes in OTHER_LANGUAGES:
        matches = re.compile(telltale).match
        for place, line in enumerate(source.texts[:2000]):
            if matches(line):
                return LimitError(message, "", *notes, place=place)
    if any("\0" in line for line in source.texts[:2]):
        return LimitError(
            "this is not assembly text: it holds zero bytes",
            "",
            "it is a binary file, or UTF-16: save text as UTF-8",
            place=0,
        )
    return None


def stray_text(statement: str) -> AsmError:
    name, advice = describe_character(statement[0])
    return AsmError(f"a statement cannot start with {name}", statement[0], *filter(None, [advice]))


def unknown_directive(word: str, assembler: Assembler) -> AsmError:
    if word in darwin.DIRECTIVES:
        note = "--darwin takes assembly written for macOS"
    elif guess := nearest(word, [*assembler.directives, *frames.DIRECTIVES, *lines.DIRECTIVES]):
        note = f"did you mean {guess}?"
    else:
        note = f"a label ends with a colon: {word}:"
    return AsmError(f"unknown directive {word}", word, note)


def improve(error: AsmError, mnemonic: str, operands: list[str], assembler: Assembler) -> AsmError:
    """Looks for the mistake behind an instruction's error: often it is in the other syntax."""
    text = ", ".join(operands if assembler.intel else reversed(operands))
    line = assembler.source.texts[assembler.place]
    bare = [operand.strip() for operand in operands if operand.strip().lower() in REGISTERS]
    if not mnemonic.isascii() or not text.isascii():
        character = next(character for character in mnemonic + text if not character.isascii())
        name, advice = describe_character(character)
        if advice:
            return AsmError(f"unexpected {name}", character, advice)
    if not readings(mnemonic.lower()) and not is_beyond_table(mnemonic.lower()):
        error = _unknown_instruction(mnemonic, has_operands=bool(operands))
    elif assembler.intel:
        if re.search(r"\$\d|\(\s*%", text):
            error.notes = ("this looks like AT&T syntax: .att_syntax switches back to it",)
    elif bare or "[" in text:
        error.notes = ("this looks like Intel syntax: write `.intel_syntax noprefix` at the top of the file",)
        if bare and "[" not in text:
            error.notes += (f"in AT&T syntax, the register is written %{bare[0]}",)
    if f"; {mnemonic}" in line.replace(";", "; ").replace(";  ", "; ") and not readings(mnemonic.lower()):
        error.notes = ("a semicolon starts another statement; a comment starts with #",)
    if not error.culprit:
        constants = [operand.strip() for operand in operands if re.fullmatch(r"\s*(\$.*|[-+~\s]*\d\w*\s*)", operand)]
        error.culprit = constants[0] if constants and "fit" in error.message else ""
    return error


@cache
def _spellings() -> set[str]:
    forms = all_forms()
    known = {form.mnemonic for form in forms} | set(SYNONYMS)
    suffixed = {
        form.mnemonic + suffix
        for form in forms
        for suffix, bits in suffixes_of(form.mnemonic).items()
        if operand_size(form) == bits and not {"mm", "xmm"} & set(form.kinds)
    }
    extensions = {f"mov{how}{sizes}" for how in "sz" for sizes in ("bw", "bl", "bq", "wl", "wq")} | {"movslq"}
    return known | suffixed | extensions


def _unknown_instruction(written: str, *, has_operands: bool) -> AsmError:
    mnemonic, notes = written.lower(), []
    if mnemonic in ONLY_32_BIT:
        return AsmError(f"'{written}' does not exist in 64-bit code", written)
    if "." + mnemonic in (".text", ".data", ".globl", ".global", ".section", ".byte", ".long", ".quad", ".string"):
        notes.append(f"a directive starts with a dot: .{mnemonic}")
    elif guess := _transposition(mnemonic, _spellings()) or nearest(mnemonic[:30], _spellings()):
        notes.append(f"did you mean {guess}?")
    if not has_operands:
        notes.append(f"a label ends with a colon: {written}:")
    return AsmError(f"unknown instruction '{written}'", written, *notes)


def _transposition(word: str, known: set[str]) -> str | None:
    swaps = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(min(len(word), 20) - 1))
    return next((swapped for swapped in swaps if swapped in known), None)


def _describe(kinds: tuple[str, ...], intel: bool) -> str:
    names = [
        re.sub(
            r"^(?:i(\d*)|r(\d+)|m(\d*))$",
            lambda kind: {"i": "imm", "r": "reg", "m": "mem"}[kind[0][0]] + kind[0][1:],
            kind,
        )
        for kind in kinds
    ]
    names = [
        "label" if name.startswith("rel") else name if intel or name not in REGISTERS else "%" + name for name in names
    ]
    return ", ".join(names if intel else reversed(names)) or "no operands"


def _valid_operands(forms: list[Form], intel: bool) -> str:
    """Lists the forms, leaving out sizes when there are many."""
    descriptions = list(dict.fromkeys(_describe(form.kinds, intel) for form in forms))
    if len(descriptions) > 8:
        descriptions = list(dict.fromkeys(re.sub(r"(imm|reg|mem)\d+", r"\1", text) for text in descriptions))
    if len(descriptions) > 4:
        general = [text for text in descriptions if not re.search(r"\b(?:[er]?ax|al|[cd]r|sreg|1)\b", text)]
        descriptions = general or descriptions
    return "  |  ".join(descriptions)


def no_such_form(mnemonic: str, operands: list[Operand], intel: bool) -> AsmError:
    if not readings(mnemonic):
        note = "AVX and SHA instructions are encoded by Keystone, which is installed on x86-64 hosts only"
        return AsmError(f"no form of '{mnemonic}' with these operands is known", mnemonic, note)
    forms = [*forms_for(reading) for reading in readings(mnemonic)]
    unsuffixed = [*forms_of(reading[0]) for reading in readings(mnemonic)]
    shapes, kinds = tuple(operand.shape for operand in operands), tuple(operand.kind for operand in operands)
    registers = [operand for operand in operands if operand.kind in ("r8", "r16", "r32", "r64")]
    sigil = "" if intel else "%"
    valid = f"'{mnemonic}' takes: {_valid_operands(forms or unsuffixed, intel)}"

    if "far" in shapes:
        return AsmError("this address does not fit in 32 bits", "", "load it into a register first")
    if unsuffixed[0].mnemonic in ("push", "pop", "call", "jmp") and (
        (registers and registers[0].kind != "r64") or "m32" in kinds or mnemonic in ("pushl", "popl")
    ):
        note = f"use a 64-bit register, such as {sigil}rax; code for 32-bit x86 has to be converted"
        return AsmError(f"in 64-bit code, '{unsuffixed[0].mnemonic}' takes a 64-bit operand", "", note)
    if fits := fitting(unsuffixed, shapes):
        letters = [suffix for suffix, bits in SUFFIXES.items() if bits == operand_size(fits[0])]
        if registers and letters and not mnemonic.startswith(("movs", "movz")):
            culprit = next((r for r in registers if SIZES[r.kind] == operand_size(fits[0])), registers[0])
            message = (
                f"the suffix of '{mnemonic}' does not match {sigil}{culprit.name}, which has {SIZES[culprit.kind]} bits"
            )
            return AsmError(
                message,
                sigil + culprit.name,
                f"write {fits[0].mnemonic}{letters[0]}, or use a register of the other size",
            )
    counts = sorted({len(form.kinds) for form in unsuffixed})
    if len(operands) not in counts:
        expected = " or ".join(map(str, counts)) + (" operand" if counts == [1] else " operands")
        return AsmError(f"'{mnemonic}' takes {expected}, not {len(operands)}", mnemonic, valid)
    if sum(kind[0] == "m" and kind != "mm" for kind in kinds) > 1:
        notes = ["load one of them into a register first"]
        if any(operand.address and isinstance(operand.value, int) for operand in operands) and not intel:
            notes = ["a number without $ is an address; a constant is written $5"]
        return AsmError("an instruction cannot have two memory operands", "", *notes)
    if len(operands) > 1 and kinds[0] == "i":
        order = "first" if intel else "last"
        return AsmError(
            f"the {order} operand of '{mnemonic}' cannot be a constant",
            "",
            f"in this syntax, the destination is {order}",
            valid,
        )
    sizes = [SIZES[kind] for kind in kinds if kind in SIZES]
    if len(set(sizes)) > 1 and fitting(unsuffixed, ("r32",) * len(operands)):
        widen = "movsx, movsxd or movzx" if intel else "movsbl, movslq, movzbl and the like"
        written = " and ".join(map(str, sizes if intel else reversed(sizes)))
        return AsmError(f"the operands of '{mnemonic}' differ in size: {written} bits", "", f"{widen} widen a value")
    return AsmError(f"'{mnemonic}' cannot take {_describe(kinds, intel)}", "", valid)


def assumed_size(assembler: Assembler, mnemonic: str, kinds: list[str]) -> str:
    """When nothing gives a memory operand's size, GNU as refuses Intel syntax, and guesses for AT&T."""
    message = f"nothing gives the size of the memory operand of '{mnemonic}'"
    if assembler.intel:
        choices = ", ".join(f"{INTEL_SIZES[SIZES[kind]]} PTR" for kind in kinds)
        raise AsmError(message, mnemonic, f"write one of these before it: {choices}")
    suffixes = {bits: suffix for suffix, bits in suffixes_of(mnemonic).items()}
    choices = ", ".join(mnemonic + suffixes[SIZES[kind]] for kind in kinds if SIZES[kind] in suffixes)
    kind = "m32" if "m32" in kinds and not mnemonic.startswith("fi") else kinds[0]
    assembler.warn(AsmError(f"{message}, so it is taken as {SIZES[kind]} bits", mnemonic, f"write one of {choices}"))
    return kind
