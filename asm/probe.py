"""Asks Keystone how an instruction form is encoded.

A form is a mnemonic with operand kinds, such as `add r32,m32`. It is assembled once with sample operands, then again
with each operand changed in turn. The bit that flips shows which field holds that operand, and what is left once the
fields are cleared is the form's template.

Keystone never sees a user's text: on bad input it truncates, hangs or exits the process. It gets only a checked
mnemonic and the samples below, with every number in hex, as it misreads decimal.
"""

import keystone  # type: ignore[import-untyped]

from .forms import CONSTANT_WIDTHS, Form

MEMORY_SIZES = {
    "m8": "byte",
    "m16": "word",
    "m32": "dword",
    "m64": "qword",
    "m80": "xword",
    "m128": "xmmword",
    "m256": "ymmword",
}

# Each kind's sample and its variation. The registers are numbers 3 and 2, which differ in the lowest bit alone.
SAMPLES = {
    "r8": ("bl", "dl"),
    "r16": ("bx", "dx"),
    "r32": ("ebx", "edx"),
    "r64": ("rbx", "rdx"),
    "mm": ("mm3", "mm2"),
    "xmm": ("xmm3", "xmm2"),
    "ymm": ("ymm3", "ymm2"),
    "st": ("st(3)", "st(2)"),
    "sreg": ("ds", "ss"),
    "cr": ("cr3", "cr2"),
    "dr": ("dr3", "dr2"),
    "m": ("[rbx]", "[rdx]"),
    **{kind: (f"{size} ptr [rbx]", f"{size} ptr [rdx]") for kind, size in MEMORY_SIZES.items()},
    "i8": ("0x13", "0x12"),
    "i16": ("0x1213", "0x1212"),
    "i32": ("0x12121213", "0x12121212"),
    "i64": ("0x1212121212121213", "0x1212121212121212"),
    "far": ("[0x1212121212121213]", "[0x1212121212121212]"),
    "rel8": ("0x13", "0x12"),
    "rel32": ("0x1213", "0x1212"),
}
FIXED_SPELLINGS = {"st0": "st(0)", "1": "0x1"}
EVEX, XOP = 0x62, 0x8F  # prefixes with fields of their own, which encode.py does not fill
ROLE_OF_FLIPPED_BITS = {0x01: "m", 0x08: "r", 0x09: "b"}


class Prober:
    """One Keystone engine, which threads cannot share."""

    def __init__(self) -> None:
        self.engine = keystone.Ks(keystone.KS_ARCH_X86, keystone.KS_MODE_64)

    def assemble(self, mnemonic: str, operands: list[str]) -> bytes:
        try:
            return bytes(self.engine.asm(f"{mnemonic} {', '.join(operands)}")[0] or b"")
        except keystone.KsError:
            return b""

    def form(self, mnemonic: str, kinds: tuple[str, ...]) -> Form | None:
        """The template, or None if there is no such instruction or its fields are not where x86 puts them."""
        samples = [SAMPLES[kind][0] if kind in SAMPLES else FIXED_SPELLINGS.get(kind, kind) for kind in kinds]
        code = self.assemble(mnemonic, samples)
        if not code or code[0] == EVEX or (code[0] == XOP and mnemonic != "pop"):
            return None
        template = bytearray(code[: len(code) - sum(CONSTANT_WIDTHS.get(kind, 0) for kind in kinds)])
        constant_at = split = len(template)
        vex_register_at = {0xC5: 1, 0xC4: 2}.get(code[0])
        roles = ""
        for index, kind in enumerate(kinds):
            if kind not in SAMPLES:
                roles += "-"
                continue
            varied = self.assemble(mnemonic, [*samples[:index], SAMPLES[kind][1], *samples[index + 1 :]])
            changes = [(at, old ^ new) for at, (old, new) in enumerate(zip(code, varied, strict=False)) if old != new]
            if len(varied) != len(code) or len(changes) != 1:
                return None
            at, flipped = changes[0]
            if kind in CONSTANT_WIDTHS:
                if at != constant_at:  # Keystone truncated the sample, or chose another width
                    return None
                constant_at += CONSTANT_WIDTHS[kind]
                roles += "i"
            elif at == vex_register_at and flipped == 0x08:
                template[at] |= 0x78  # this field is stored inverted
                roles += "v"
            elif flipped in ROLE_OF_FLIPPED_BITS and at < len(template):
                template[at] &= ~(flipped * 7)
                roles += ROLE_OF_FLIPPED_BITS[flipped]
                split = at + 1
            else:
                return None
        return Form(mnemonic, kinds, roles, bytes(template[:split]), bytes(template[split:]))

    def forms(self, mnemonic: str, shapes: list[tuple[str, ...]]) -> list[Form]:
        """The forms among `shapes` that exist, where `m` stands for memory of each size."""
        found = []
        for shape in shapes:
            forms = [self.form(mnemonic, shape)]
            if "m" in shape:
                sized = [tuple(size if kind == "m" else kind for kind in shape) for size in MEMORY_SIZES]
                sized_forms = [self.form(mnemonic, kinds) for kinds in sized]
                if any(sized_forms) and not all(sized_forms):  # otherwise the size is of no account, as for `lea`
                    forms = sized_forms
            found += [form for form in forms if form]
        return found
