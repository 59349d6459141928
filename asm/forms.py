"""Instruction forms, and the generated table that holds them.

A form's operands are in Intel order, destination first. Their kinds are

    r8 r16 r32 r64 mm xmm ymm st sreg cr dr     any register of that class
    al ax eax rax cl dx st0 xmm0 fs gs, 1 3     that one register or number, implied by the opcode
    m8 ... m256, m                              memory of that many bits, or of any size
    i8 i16 i32 i64, rel8 rel32, far             an immediate, a branch distance, a 64-bit address

and each has a role, which says where it goes in the template:

    r   the `reg` field of the template's last byte       v   the extra register of a VEX prefix
    m   the low three bits of that byte (`r/m`)           i   after everything else
    b   both of those                                     -   nowhere
"""

import os
from functools import cache

TABLE_PATH = os.path.join(os.path.dirname(__file__), "forms.txt")
CONSTANT_WIDTHS = {"i8": 1, "i16": 2, "i32": 4, "i64": 8, "rel8": 1, "rel32": 4, "far": 8}
REX_W = 0x48


class Form:
    __slots__ = (
        "is_vex",
        "kinds",
        "last",
        "mnemonic",
        "opcode",
        "prefix",
        "rex",
        "roles",
        "suffix",
        "template",
        "wait",
        "width",
    )

    def __init__(self, mnemonic: str, kinds: tuple[str, ...], roles: str, template: bytes, suffix: bytes) -> None:
        self.mnemonic = mnemonic
        self.kinds = kinds
        self.roles = roles
        self.template = template
        self.suffix = suffix  # fixed bytes after the operands, such as the predicate of `cmpltsd`
        self.width = next((CONSTANT_WIDTHS[kind] for kind in kinds if kind in CONSTANT_WIDTHS), 0)

        # The template in the parts between which an operand's own prefixes and REX bits go.
        head, self.last = template[:-1], template[-1]
        self.wait = b"\x9b" if head.startswith(b"\x9b") else b""
        self.opcode = head.lstrip(b"\x9b\x66\x67\xf2\xf3")
        self.prefix = head[len(self.wait) : len(head) - len(self.opcode)]
        self.is_vex = head.startswith((b"\xc4", b"\xc5"))
        self.rex = 0
        if self.opcode and self.opcode[0] == REX_W:
            self.rex, self.opcode = REX_W, self.opcode[1:]

    @classmethod
    def parse(cls, line: str) -> Form:
        mnemonic, kinds, roles, template, *suffix = line.split()
        if kinds == "-":
            return cls(mnemonic, (), "", bytes.fromhex(template), b"")
        return cls(mnemonic, tuple(kinds.split(",")), roles, bytes.fromhex(template), bytes.fromhex("".join(suffix)))

    def __str__(self) -> str:
        columns = self.mnemonic, ",".join(self.kinds) or "-", self.roles or "-", self.template.hex(), self.suffix.hex()
        return " ".join(columns).rstrip()


@cache
def table() -> str:
    with open(TABLE_PATH, "rb") as file:
        return file.read().decode()


@cache
def forms_of(mnemonic: str) -> list[Form]:
    """Only the lines of the mnemonics in use are ever parsed, which keeps a small build quick."""
    text, key = table(), f"\n{mnemonic} "
    first = text.find(key)
    if first < 0:
        return []
    end = text.index("\n", text.rfind(key) + 1)
    return [Form.parse(line) for line in text[first + 1 : end].split("\n")]


def all_forms() -> list[Form]:
    return [Form.parse(line) for line in table().splitlines()[1:]]
