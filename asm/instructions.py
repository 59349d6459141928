"""An instruction's text to its bytes: prefixes, operands, the choice of form, and branches."""

from functools import cache

from tcc_py.elf.constants import R_X86_64_PC8, R_X86_64_PLT32

from .encode import encode, narrowest
from .errors import AsmError, TooWideError
from .expressions import is_word
from .forms import Form
from .mnemonics import STACK_MNEMONICS, branch_forms, by_preference, candidates, is_beyond_table, memory_kind, readings
from .operands import SEGMENT_PREFIXES, Operand, immediate
from .source import pattern, split_arguments
from .unit import BRANCH
lazy from .assembler import Action, Assembler
lazy from .encode import Code
lazy from .explain import assumed_size, improve, no_such_form
lazy from .expressions import Value
lazy from .probe import Prober

PREFIXES = {
    **{"lock": b"\xf0", "rep": b"\xf3", "repe": b"\xf3", "repz": b"\xf3", "repne": b"\xf2", "repnz": b"\xf2"},
    **{"notrack": b"\x3e", "bnd": b"\xf2", "data16": b"\x66", "addr32": b"\x67", "rex64": b"\x48"},
    **{"xacquire": b"\xf2", "xrelease": b"\xf3", **SEGMENT_PREFIXES},
}
LOCKABLE = ("add", "adc", "and", "btc", "btr", "bts", "cmpxchg", "dec", "inc", "neg", "not", "or", "sbb", "sub", "x")
# The operands that string instructions imply, in Intel order: `a` is the accumulator, `d` the port in dx.
STRING_OPERANDS = {
    **{"movs": ("rdi", "rsi"), "cmps": ("rsi", "rdi"), "stos": ("rdi", "a"), "lods": ("a", "rsi")},
    **{"scas": ("a", "rdi"), "ins": ("rdi", "d"), "outs": ("d", "rsi")},
}
STRING_MNEMONICS = {stem + size: stem for stem in STRING_OPERANDS for size in ("", "b", "w", "l", "d", "q")}
STRING_SUFFIXES = {"al": "b", "ax": "w", "eax": "l", "rax": "q", "m8": "b", "m16": "w", "m32": "l", "m64": "q"}

split_at_commas = pattern(r",(?![^(]*\))").split


def emit_code(assembler: Assembler, code: Code) -> None:
    fragment = assembler.unit.current
    start = len(fragment.data)
    fragment.data += code[0]
    for offset, kind, value, addend in code[1]:
        fragment.fixups.append((start + offset, kind, value, addend, assembler.place))


def emit_branch(assembler: Assembler, branch: tuple[tuple[bytes, bytes], Value]) -> None:
    (short, long), target = branch
    fragment = assembler.unit.current
    fragment.stretches.append((len(fragment.data), BRANCH, target, long, 0, assembler.place))
    fragment.data += short


def instruction(assembler: Assembler, written: str, text: str) -> Action:
    mnemonic, prefix = written.lower(), b""
    # Half of a compiler's distinct instructions are jumps to its own labels, which need no operand made of them.
    if text.startswith(".L") and (opcodes := _jump_opcodes(mnemonic)) and is_word(text):
        return emit_branch, (opcodes, assembler.expressions.assigned.get(text, text))
    while mnemonic in PREFIXES:
        prefix += PREFIXES[mnemonic]
        if not text.strip():
            return prefix
        written, text, *_ = *text.split(None, 1), ""
        mnemonic = written.lower()

    if "'" in text or '"' in text:
        texts = split_arguments(text)
    else:
        texts = split_at_commas(text) if "(" in text else text.split(",") if text else []
    if not assembler.intel and mnemonic not in ("enter", "enterq"):
        texts.reverse()
    try:
        known = assembler.memory.operands
        operands = [known.get(operand) or _parse_operand(assembler, operand) for operand in texts]
        if len(operands) == 1 and operands[0].direct and (branches := branch_forms(mnemonic)):
            if not prefix and (opcodes := _jump_opcodes(mnemonic)):
                return emit_branch, (opcodes, operands[0].value)
            code, fixups = _fixed_branch(branches[max(branches)], operands[0].value)
        else:
            if mnemonic in STRING_MNEMONICS and operands:
                mnemonic, operands = _drop_implied_operands(mnemonic, operands)
            key = (mnemonic, *[operand.shape for operand in operands])
            forms = assembler.memory.forms.get(key) or _choose_forms(assembler, mnemonic, operands)
            try:
                code, fixups = encode(forms[0] if len(forms) == 1 else narrowest(forms, operands), operands)
            except TooWideError as error:
                if operands[-1].value != error.value:
                    raise
                operands[-1] = immediate(error.low_bits)
                code, fixups = encode(forms[0] if len(forms) == 1 else narrowest(forms, operands), operands)
                assembler.warn(error.as_warning(texts[-1]))
    except AsmError as error:
        raise improve(error, written, texts, assembler) from None

    if prefix:
        if b"\xf0" in prefix and not (mnemonic.startswith(LOCKABLE) and _writes_memory(mnemonic, operands)):
            raise AsmError("'lock' needs an instruction that reads, changes and writes memory", "lock")
        # As GNU as does, put the prefix after those for segment and size.
        at = 0 if b"\x48" in prefix else len(code) - len(code.lstrip(b"\x64\x65\x66\x67"))
        code = code[:at] + prefix + code[at:]
        fixups = [(offset + len(prefix), kind, value, addend) for offset, kind, value, addend in fixups]
    return (emit_code, (code, fixups)) if fixups else code


def _parse_operand(assembler: Assembler, text: str) -> Operand:
    stripped = text.strip()
    if not stripped:
        raise AsmError("missing operand", ",")
    operand = assembler.parse_operand(stripped, assembler.expressions)
    if not assembler.expressions.volatile:
        assembler.memory.operands[text] = operand
    elif assembler.expressions.is_difference(operand.value):
        assembler.needs_context = True  # with the labels in sight, the encoding might have been shorter
    return operand


@cache
def _jump_opcodes(mnemonic: str) -> tuple[bytes, bytes] | None:
    """For a jump that has both: its short form with a distance of 0, and its long form's opcode."""
    forms = branch_forms(mnemonic)
    return (forms[1].template + b"\0", forms[4].template) if len(forms) == 2 else None


def _fixed_branch(form: Form, target: Value) -> Code:
    kind = R_X86_64_PC8 if form.width == 1 else R_X86_64_PLT32
    return form.template + bytes(form.width), [(len(form.template), kind, target, -form.width)]


def _writes_memory(mnemonic: str, operands: list[Operand]) -> bool:
    return any(operand.kind[0] == "m" for operand in operands[: 2 if mnemonic.startswith("xchg") else 1])


def _drop_implied_operands(mnemonic: str, operands: list[Operand]) -> tuple[str, list[Operand]]:
    """Turns `stos %al, %es:(%rdi)` into `stosb`. Operands that are not the implied ones are left alone."""
    stem = STRING_MNEMONICS[mnemonic]
    implied = STRING_OPERANDS[stem]
    roles = tuple(_string_role(operand) for operand in operands)
    if roles not in (implied, tuple(role for role in implied if role != "a")):
        return mnemonic, operands
    sizes = [STRING_SUFFIXES[operand.shape] for operand in operands if operand.shape in STRING_SUFFIXES]
    if mnemonic != stem:
        sizes.append(mnemonic[-1].replace("d", "l"))
    return (stem + sizes[0], []) if len(set(sizes)) == 1 else (mnemonic, operands)


def _string_role(operand: Operand) -> str:
    if operand.kind[0] != "m":
        return "a" if operand.shape in STRING_SUFFIXES else "d" if operand.shape == "dx" else ""
    plain = not operand.tail and operand.prefix in (b"", SEGMENT_PREFIXES["es"] * (operand.name == "rdi"))
    return operand.name if plain else ""


def _choose_forms(assembler: Assembler, mnemonic: str, operands: list[Operand]) -> list[Form]:
    shapes = tuple(operand.shape for operand in operands)
    forms = candidates(mnemonic, shapes, assembler.intel)
    reusable = True
    if not forms and mnemonic.startswith("movabs"):
        forms = candidates(mnemonic, tuple("far" if o.address else o.shape for o in operands), assembler.intel)
        reusable = False
    if not forms:
        forms = _ask_keystone(mnemonic, operands)
    if not forms:
        raise no_such_form(mnemonic, operands, assembler.intel)

    sizes = sorted({memory_kind(form) for form in forms}, key=lambda kind: int(kind[1:] or 0))
    if len(sizes) > 1:
        if forms[0].mnemonic in STACK_MNEMONICS:
            size = "m64"
        else:
            size, reusable = assumed_size(assembler, mnemonic, sizes), False
        forms = [form for form in forms if memory_kind(form) == size]
    forms = by_preference(forms)
    if reusable:
        assembler.memory.forms[mnemonic, *shapes] = forms
    return forms


def _ask_keystone(mnemonic: str, operands: list[Operand]) -> list[Form]:
    """For AVX and SHA, which the table leaves out. Other words are not safe: `movs` alone makes Keystone crash."""
    kinds = tuple("i8" if operand.kind == "i" else operand.kind for operand in operands)
    if readings(mnemonic) or not is_beyond_table(mnemonic) or not {"xmm", "ymm"} & set(kinds):
        return []
    if len(kinds) > 4 or not all(kind[0] == "m" or kind in ("xmm", "ymm", "r32", "r64", "i8") for kind in kinds):
        return []
    try:
        return Prober().forms(mnemonic, [kinds])
    except ImportError:  # Keystone has no build for this host
        return []
