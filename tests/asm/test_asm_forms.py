"""The table of forms: that it is what Keystone gives, and that each form, filled in at random, is what it says."""

import random
import re
import subprocess
from itertools import chain

import pytest
from gnu_as import needs_gnu_as
from tcc_py.asm import assemble
from tcc_py.asm.forms import all_forms, table
from tcc_py.asm.mnemonics import SIZES, STACK_MNEMONICS, memory_kind, operand_size, suffixes_of
from tcc_py.asm.operands import REGISTERS, SPECIAL_REGISTERS
from tcc_py.elf.writer import write_object

POINTERS = {8: "byte", 16: "word", 32: "dword", 64: "qword", 80: "tbyte", 128: "xmmword"}
EXISTING = {"cr": ["cr0", "cr2", "cr3", "cr4", "cr8"], "dr": ["dr0", "dr3", "dr7"], "sreg": ["ds", "es", "fs", "gs"]}
SIGNED_IMMEDIATES = ("add", "or", "adc", "sbb", "and", "sub", "xor", "cmp", "test", "mov", "imul", "push")
HIGH_BYTES = ("ah", "bh", "ch", "dh")


def pick_register(rng, kind):
    names = [name for name, (its_kind, _) in REGISTERS.items() if its_kind == kind and name not in HIGH_BYTES]
    return rng.choice(EXISTING.get(kind, names))


def pick_number(rng, bits):
    edges = [0, 1, -1, 127, -128, 128, -129, (1 << bits - 1) - 1, -1 << bits - 1]
    number = rng.choice([rng.choice(edges), rng.randrange(-1 << bits - 1, 1 << bits - 1)])
    return number if -1 << bits - 1 <= number < 1 << bits - 1 else 5


def pick_address(rng):
    """In Intel syntax and in AT&T."""
    width = rng.choice(["r64"] * 7 + ["r32"])
    base, index = (rng.choice([pick_register(rng, width)] * 3 + [""]) for _ in range(2))
    if index in ("rsp", "esp") or rng.random() < 0.4:
        index = ""
    if not index and rng.random() < 0.1:
        base = "rip"
    scale, offset = rng.choice([1, 2, 4, 8]), pick_number(rng, rng.choice([8, 32]))
    segment = rng.choice(["", "", "", "", "fs:", "gs:"])
    intel = "+".join(filter(None, [base, index and f"{index}*{scale}", str(offset)]))
    registers = (base and f"%{base}") + (index and f",%{index},{scale}")
    return f"{segment or ('' if registers else 'ds:')}[{intel}]", f"{segment and '%' + segment}{offset}" + (
        registers and f"({registers})"
    )


def pick_operand(rng, kind, form):
    if kind == "far":
        return "[0x1122334455667788]", "0x1122334455667788"
    if kind.startswith("rel"):
        return (".+20",) * 2 if kind == "rel8" else (".+2000",) * 2
    if kind[0] == "i" or kind.isdigit():
        number = kind if kind.isdigit() else pick_number(rng, int(kind[1:]))
        if kind[0] == "i" and form.mnemonic not in SIGNED_IMMEDIATES:
            number %= 1 << int(kind[1:])
        elif kind[0] == "i" and form.mnemonic != "push" and rng.random() < 0.3:
            number %= 1 << operand_size(form)  # 0xfffffff0 for -16
        return str(number), f"${number}"
    if re.fullmatch(r"m\d*", kind):
        intel, att = pick_address(rng)
        return (f"{POINTERS[SIZES[kind]]} ptr {intel}" if kind in SIZES else intel), att
    name = "st(0)" if kind == "st0" else kind if kind in SPECIAL_REGISTERS else pick_register(rng, kind)
    return name, f"%{name}"


def att_mnemonic(form):
    """With a suffix where there is no other way to tell the size of memory."""
    memory = [SIZES[kind] for kind in form.kinds if kind[0] == "m" and kind in SIZES]
    rivals = [other for other in FORMS[form.mnemonic] if len(other.kinds) == len(form.kinds)]
    differs_in_memory = any(
        memory_kind(other) != memory_kind(form)
        and all(
            a == b or a[0] == b[0] == "i" or (a[0] == b[0] == "m" and a in SIZES and b in SIZES)
            for a, b in zip(form.kinds, other.kinds, strict=True)
        )
        for other in rivals
    )
    if form.mnemonic in ("insd", "outsd", "lodsd", "stosd", "scasd", "iretd"):
        return form.mnemonic[:-1] + "l"
    if not memory or not (differs_in_memory or (form.mnemonic in STACK_MNEMONICS)):
        return form.mnemonic
    letters = {bits: suffix for suffix, bits in suffixes_of(form.mnemonic).items()}
    if form.mnemonic in ("movzx", "movsx"):
        return form.mnemonic[:4] + letters[memory[0]] + letters[operand_size(form)]
    return form.mnemonic + letters[memory[0]]


FORMS = {}
for each in all_forms():
    FORMS.setdefault(each.mnemonic, []).append(each)


def random_instructions(seed, repeats):
    """Each form, `repeats` times: the form, its Intel text and its AT&T text."""
    rng = random.Random(seed)
    for form in chain.from_iterable(FORMS.values()):
        star = "*" if form.mnemonic in ("call", "jmp") and not form.kinds[0].startswith("rel") else ""
        for _ in range(repeats if form.kinds else 1):
            operands = [pick_operand(rng, kind, form) for kind in form.kinds]
            att = [text for _, text in (operands if form.mnemonic == "enter" else reversed(operands))]
            yield (
                form,
                f"{form.mnemonic} {', '.join(text for text, _ in operands)}",
                f"{att_mnemonic(form)} {star}{', '.join(att)}",
            )


def disassembly(path):
    listing = subprocess.run(["objdump", "-d", "--no-show-raw-insn", path], capture_output=True, text=True).stdout
    lines = [line.split("\t", 1)[1] for line in listing.splitlines() if ":\t" in line]
    return [re.sub(r"\s+[0-9a-fx]+ <.*\+0x[0-9a-f]+>$| *#.*", "", line) for line in lines]


def test_table_is_what_keystone_gives():
    pytest.importorskip("keystone", reason="Keystone has no wheel for this host")
    from tcc_py.asm.catalogue import generate

    assert generate() == table(), "run `python -m tcc_py.asm.catalogue`"


def test_capstone_reads_each_form_as_one_instruction():
    import capstone

    disassembler = capstone.Cs(capstone.CS_ARCH_X86, capstone.CS_MODE_64)
    cases = [(form, text) for form, text, _ in random_instructions(1, 1) if not form.wait and form.mnemonic != "ud1"]
    obj = assemble(".intel_syntax noprefix\n" + "\n".join(text for _, text in cases), "forms.s")
    decoded = list(disassembler.disasm_lite(obj.sections[0].data, 0))
    for (form, text), (_, _, _, operands) in zip(cases, decoded, strict=True):
        if form.mnemonic not in ("xchg", "mov", "nop"):
            written = set(re.findall(r"\b(?:xmm\d+|r\d+|r[a-d]x|r[sd]i)\b", text.partition("[")[2]))
            assert written <= set(re.findall(r"\w+", operands)), text


@needs_gnu_as
@pytest.mark.parametrize("syntax", ["intel", "att"])
def test_each_form_disassembles_as_gnu_as_has_it(syntax, tmp_path, repeats=3):
    cases = [
        intel if syntax == "intel" else att
        for _, intel, att in random_instructions(2, repeats)
        if syntax == "att" or "sysretl" not in intel
    ]
    text = (".intel_syntax noprefix\n" if syntax == "intel" else "\n") + "\n".join(cases) + "\n"
    (tmp_path / "forms.s").write_text(text)
    result = subprocess.run(["as", "-o", "gnu.o", "forms.s"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    (tmp_path / "ours.o").write_bytes(write_object(assemble(text, "forms.s")))
    ours, theirs = disassembly(tmp_path / "ours.o"), disassembly(tmp_path / "gnu.o")
    assert len(ours) == len(theirs) >= len(cases) - 2  # a lone wait is shown as part of what follows
    assert [(a, b) for a, b in zip(ours, theirs, strict=True) if a != b] == []
