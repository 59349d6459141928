"""Writes an assembly program that runs random instruction sequences, and prints the state that each leaves."""

import random
import re
import struct
from typing import NamedTuple

CF, PF, AF, ZF, SF, OF = 1, 4, 0x10, 0x40, 0x80, 0x800
ALL = CF | PF | AF | ZF | SF | OF
REGISTERS = ["rax", "rcx", "rdx", "rbx", "rbp", "rsi", "rdi", "r8", "r9", "r13"]
NARROW = {
    "b": ["al", "cl", "dl", "bl", "bpl", "sil", "dil", "r8b", "r9b", "r13b"],
    "w": ["ax", "cx", "dx", "bx", "bp", "si", "di", "r8w", "r9w", "r13w"],
    "l": ["eax", "ecx", "edx", "ebx", "ebp", "esi", "edi", "r8d", "r9d", "r13d"],
    "q": REGISTERS,
}
BITS = {"b": 8, "w": 16, "l": 32, "q": 64}
CONDITIONS = {"o": OF, "b": CF, "e": ZF, "be": CF | ZF, "s": SF, "p": PF, "l": SF | OF, "le": ZF | SF | OF}
VECTORS = [0, 1, 2, 9]
MEMORY = 64
# The registers, the flags, the signal, its code, where it came, MXCSR, the vectors and the memory.
STATE = struct.Struct(f"<{len(REGISTERS)}QQqqqQ8x{16 * len(VECTORS)}s{MEMORY}s")
FIELDS = [*REGISTERS, "flags", "signal", "code", "offset", "mxcsr", "vectors", "memory"]


class Form(NamedTuple):
    """In `text`: R a register, M a register or memory, A memory, I an immediate, N a shift count, B a byte, X a vector,
    V a vector or memory, ? the size suffix, @ a condition. R, M and I may have a size of their own after them."""

    text: str
    sizes: str = "q"
    defines: int = 0
    undefines: int = 0
    reads: int = 0


def forms(names, operands, *details, **more):
    return [Form(f"{name} {each}", *details, **more) for name in names.split() for each in operands.split(";")]


INTEGER = [
    *forms("add? sub? cmp?", "R,M;M,R;I,M", "bwlq", ALL),
    *forms("adc? sbb?", "R,M;M,R;I,M", "bwlq", ALL, reads=CF),
    *forms("and? or? xor? test?", "R,M;I,M", "bwlq", ALL, AF),
    *forms("inc? dec?", "M", "bwlq", ALL & ~CF),
    *forms("neg?", "M", "bwlq", ALL),
    *forms("not?", "M", "bwlq"),
    *forms("mov?", "R,M;M,R;I,M", "bwlq"),
    *forms("xchg?", "R,M", "bwlq"),
    *forms("xadd?", "R,M", "bwlq", ALL),
    *forms("cmpxchg?", "R,A", "bwlq", ALL),
    *forms("mul? imul?", "M", "bwlq", ALL, PF | AF | ZF | SF),
    *forms("imul?", "M,R;I,M,R", "wlq", ALL, PF | AF | ZF | SF),
    *forms("div? idiv?", "M", "bwlq", ALL, ALL),
    *forms("shl? shr? sar?", "$1,M", "bwlq", ALL, AF),
    *forms("shl? shr? sar?", "N,M", "bwlq", ALL, AF | OF),
    *forms("shl? shr? sar?", "%cl,M", "lq", 0, AF | OF),
    *forms("shl? shr? sar?", "%cl,M", "bw", 0, AF | OF | CF),
    *forms("rol? ror?", "N,M;%cl,M", "bwlq", 0, OF),
    *forms("rcl? rcr?", "N,M;%cl,M", "bwlq", 0, OF, CF),
    *forms("shld? shrd?", "N,R,M;%cl,R,M", "lq", 0, AF | OF),
    *forms("bt? bts? btr? btc?", "R,R;B,M", "wlq", CF, PF | AF | SF | OF),
    *forms("bsf? bsr?", "M,R", "wq", ZF, ALL & ~ZF),
    *forms("popcnt?", "M,R", "wlq", ALL),
    *forms("lzcnt? tzcnt?", "M,R", "wlq", CF | ZF, PF | AF | SF | OF),
    *forms("movzb? movsb?", "Mb,R", "wlq"),
    *forms("movzw? movsw?", "Mw,R", "lq"),
    *forms("movslq", "Ml,Rq"),
    *forms("lea?", "-7(Rq,Rq,4),R", "wlq"),
    *forms("bswap", "R", "lq"),
    *forms("cmov@", "M,R", "wlq"),
    *forms("set@", "Mb"),
    *forms("cbtw cwtl cltq cwtd cltd cqto", ""),
    *forms("stc clc", "", "q", CF),
    *forms("cmc", "", "q", CF, reads=CF),
    *forms("lahf", "", reads=ALL & ~OF),
    *forms("sahf", "", "q", ALL & ~OF),
    *forms("crc32?", "M,Rl", "bwl"),
    *forms("movq", "Rq,8;Rq,1(%r14);1(%r14),Rq"),  # faults
]
FLOAT = [
    *[
        Form(f"{name}{kind} V,X")
        for name in ("add", "sub", "mul", "div", "min", "max", "sqrt")
        for kind in ("ss", "sd", "ps", "pd")
    ],
    *forms("andps andnpd orps xorpd unpcklps unpckhpd movddup movsldup movshdup haddps hsubpd addsubps", "V,X"),
    *forms("cmpltsd cmpeqps cmpunordss cmpnlepd", "V,X"),
    *forms("ucomiss ucomisd comiss comisd", "V,X", "q", ALL),
    *forms("cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps cvtdq2ps cvtdq2pd cvtps2dq cvttps2dq cvtpd2dq cvttpd2dq", "V,X"),
    *forms("cvtsi2sd? cvtsi2ss?", "M,X", "lq"),
    *forms("cvttsd2si cvttss2si cvtsd2si cvtss2si", "V,R", "lq"),
    *forms("roundsd roundss roundps roundpd", "$0,V,X;$1,V,X;$2,V,X;$3,V,X"),
]
VECTOR = [
    *forms("movaps movups movdqa movdqu movss movsd", "V,X;X,V"),
    *forms("movhps movlps", "A,X;X,A"),
    *forms("movd", "Ml,X;X,Ml"),
    *forms("movq", "Mq,X;X,Mq;X,X"),
    *forms("movhlps movlhps", "X,X"),
    *forms("paddb paddw paddd paddq psubb psubd psubq paddsb paddusw psubsw psubusb pand pandn por pxor", "V,X"),
    *forms("pmullw pmulhw pmulhuw pmuludq pmuldq pmulld pmaddwd pmaddubsw pmulhrsw psadbw pavgb pavgw", "V,X"),
    *forms("pminub pmaxsw pminsd pmaxud pcmpeqb pcmpeqd pcmpeqq pcmpgtb pcmpgtd pcmpgtq pabsb pabsd psignw", "V,X"),
    *forms("punpcklbw punpckhwd punpckldq punpckhqdq packsswb packssdw packuswb packusdw pshufb", "V,X"),
    *forms("phaddw phaddd phaddsw phsubw phsubd phsubsw pmovzxbw pmovsxbd pmovzxwq pmovsxdq phminposuw", "V,X"),
    *forms("psllw pslld psllq psrlw psrld psrlq psraw psrad", "N,X;V,X"),
    *forms("pslldq psrldq", "N,X"),
    *forms("pshufd pshuflw pshufhw shufps shufpd palignr pblendw blendps insertps mpsadbw", "B,V,X"),
    *forms("pblendvb blendvpd", "%xmm0,V,X"),
    *forms("pmovmskb movmskps movmskpd", "X,Rl"),
    *forms("pextrb pextrw pextrd extractps", "B,X,Rl"),
    *forms("pinsrb pinsrw pinsrd", "B,Rl,X"),
    *forms("ptest", "V,X", "q", ALL),
    *forms("pcmpistri pcmpistrm", "$0x0c,V,X;$0x1a,V,X;$0x02,V,X;$0x44,V,X;$0x3a,V,X", "q", ALL),
]
X87 = [
    Form(f"fld{kind} A; fld{kind} A; {operation}; fstp{kind} A; fninit")
    for kind in "sl"
    for operation in ("faddp", "fsubp", "fmulp", "fdivp", "fsqrt", "frndint", "fchs", "fxch", "fscale", "fxtract")
] + [
    *[Form(f"fldl A; {store} A") for store in ("fistpl", "fistpll", "fstps", "fstpt")],
    *[Form(f"{load} A; fstpt A") for load in ("filds", "fildl", "fildll", "flds", "fldl")],
    *[Form(f"fldl A; fldl A; {compare} %st(1),%st; fninit", "q", ALL, OF | SF | AF) for compare in ("fucomi", "fcomi")],
]  # fmt: skip

DOUBLES = [0.0, -0.0, 1.0, -1.5, 2.5, 0.1, 1e10, -3e18, 1e30, 2.0**31, 2.0**63, float("inf"), float("-inf")]


class Case(NamedTuple):
    instructions: list[str]
    defined_flags: int
    initial: bytes


def _word(rng):
    bits = rng.choice([8, 16, 32, 64])
    edge = (1 << bits - rng.randrange(2)) - rng.randrange(3)
    return (
        rng.choice([0, rng.randrange(70), edge, -rng.randrange(9), rng.getrandbits(bits), rng.getrandbits(64)]) % 2**64
    )


def _data(rng, size):
    def eight():
        kind = rng.randrange(4)
        if kind == 0:
            return struct.pack("<d", rng.choice(DOUBLES))
        return struct.pack("<2f", *rng.choices(DOUBLES, k=2)) if kind == 1 else struct.pack("<Q", _word(rng))

    return b"".join(eight() for _ in range(size // 8))


def _fill_in(rng, form, condition):
    size = rng.choice(form.sizes)

    def operand(match):
        kind, own = match[1], match[2] or size
        memory = f"{rng.choice([0, 16, 32, 48, 0, 16, 8, 3])}(%r15)"
        if kind in "RM":
            return memory if kind == "M" and rng.random() < 0.3 else "%" + rng.choice(NARROW[own])
        if kind in "XV":
            return memory if kind == "V" and rng.random() < 0.3 else f"%xmm{rng.choice(VECTORS)}"
        limit = 1 << min(BITS[own], 32) - 1
        immediate = rng.choice([rng.randrange(-limit, limit), rng.randrange(-3, 4)])
        return {
            "A": memory,
            "I": f"${immediate}",
            "N": f"${rng.randrange(1, BITS[own])}",
            "B": f"${rng.randrange(256)}",
        }[kind]

    return re.sub(r"([RMAINBXV])([bwlq])?", operand, form.text).replace("?", size).replace("@", condition)


def make_case(rng, table, longest):
    instructions, defined = [], ALL
    for _ in range(rng.randint(1, longest)):
        form, condition = rng.choice(table), rng.choice(list(CONDITIONS))
        if (form.reads | (CONDITIONS[condition] if "@" in form.text else 0)) & ~defined:
            continue
        instructions.append(_fill_in(rng, form, rng.choice(["", "n"]) + condition))
        defined = (defined | form.defines) & ~form.undefines
    words = [_word(rng) for _ in REGISTERS]
    initial = STATE.pack(
        *words, rng.getrandbits(12) & ALL, 0, 0, 0, 0x1F80, _data(rng, 16 * len(VECTORS)), _data(rng, MEMORY)
    )
    return Case(instructions, defined, initial)


def make_cases(seed, table, count, longest):
    rng = random.Random(seed)
    return [make_case(rng, table, longest) for _ in range(count)]


def program(cases):
    """r12 points at a case's state, r15 at its memory and r14 at nothing. A fault goes on at the case's end, r11."""
    flags = 8 * len(REGISTERS)
    vectors = flags + 48
    moves = [(f"%{name}", f"{8 * index}(%r12)", "movq") for index, name in enumerate(REGISTERS)]
    moves += [(f"%xmm{number}", f"{vectors + 16 * index}(%r12)", "movups") for index, number in enumerate(VECTORS)]
    lines = [".text", ".globl _start", "_start:"]
    for signal in 4, 7, 8, 11:
        lines += [f"movl $13,%eax; movl ${signal},%edi; movl $action,%esi; xorl %edx,%edx; movl $8,%r10d; syscall"]
    lines += ["movl $states,%r12d; xorl %r14d,%r14d"]
    for case in cases:
        lines += ["movl $1f,%r10d; movl $2f,%r11d; call load", "1:", *case.instructions, "2: call store"]
    lines += [
        f"movl $1,%eax; movl $1,%edi; movl $states,%esi; movl ${STATE.size * len(cases)},%edx; syscall",
        "movl $60,%eax; xorl %edi,%edi; syscall",
        f"load: leaq {vectors + 16 * len(VECTORS)}(%r12),%r15; fninit; ldmxcsr {flags + 32}(%r12)",
        *[f"{move} {place},{register}" for register, place, move in moves],
        f"pushq {flags}(%r12); popfq; ret",
        f"store: pushfq; popq {flags}(%r12); stmxcsr {flags + 32}(%r12)",
        *[f"{move} {register},{place}" for register, place, move in moves],
        f"addq ${STATE.size},%r12; ret",
        f"handler: movq %rdi,{flags + 8}(%r12); movslq 8(%rsi),%rax; movq %rax,{flags + 16}(%r12)",
        f"movq 168(%rdx),%rax; subq %r10,%rax; movq %rax,{flags + 24}(%r12); movq %r11,168(%rdx); ret",
        "restorer: movl $15,%eax; syscall",
        ".data",
        "action: .quad handler, 0x04000004, restorer, 0",
        ".balign 16",
        "states:",
        *[".quad " + ",".join(map(str, struct.unpack(f"<{STATE.size // 8}Q", case.initial))) for case in cases],
    ]
    return "\n".join(lines) + "\n"


def _without_payloads(vectors):
    """Of two NaNs, processors pass on the first, and Unicorn the larger."""
    lanes = struct.unpack(f"<{len(vectors) // 4}I", vectors)
    lanes = [0x7FF8_0000 if lane & 0x7FC0_0000 == 0x7FC0_0000 else lane for lane in lanes]
    for index in range(1, len(lanes), 2):
        lanes[index - 1] *= lanes[index] != 0x7FF8_0000
    return struct.pack(f"<{len(lanes)}I", *lanes)


def differences(cases, expected, actual, floats=False):
    """A line for each case whose defined state differs between two runs' outputs."""
    assert len(expected) == len(actual) == STATE.size * len(cases)
    found = []
    for case, *states in zip(cases, STATE.iter_unpack(expected), STATE.iter_unpack(actual), strict=True):
        wanted, got = (dict(zip(FIELDS, state, strict=True)) for state in states)
        for state in wanted, got:
            state["flags"] &= 0 if state["signal"] else case.defined_flags
            state["mxcsr"] &= ~2  # the denormal-operand flag, which C cannot ask for, is not emulated
            state["vectors"] = _without_payloads(state["vectors"]) if floats else state["vectors"]
        show = lambda value: value.hex(" ", 8) if isinstance(value, bytes) else hex(value)  # noqa: E731
        if wrong := [
            f"{name} is {show(got[name])}, not {show(wanted[name])}" for name in FIELDS if got[name] != wanted[name]
        ]:
            found.append(f"{'; '.join(case.instructions)}: {'; '.join(wrong)}")
    return found
