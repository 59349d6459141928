"""Generates forms.txt: every mnemonic below is tried with every operand shape of its family.

Run `python -m tcc_py.asm.catalogue` on a host with Keystone after adding a mnemonic.
"""

from itertools import product

from .forms import TABLE_PATH, Form
from .probe import Prober

type Shapes = list[tuple[str, ...]]


def shapes(*patterns: str) -> Shapes:
    """Expands patterns such as `r32|m i8`, in which blanks part the operands and bars their alternatives."""
    return [*product(*(part.split("|") for part in pattern.split())) for pattern in patterns]


def spellings(*patterns: str) -> list[str]:
    """Expands patterns such as `add|sub,ps|pd`, in which commas part a name's pieces."""
    words = " ".join(patterns).split()
    return ["".join(pieces) for word in words for pieces in product(*(part.split("|") for part in word.split(",")))]


CONDITIONS = "o|no|b|c|nae|ae|nb|nc|e|z|ne|nz|be|na|a|nbe|s|ns|p|pe|np|po|l|nge|ge|nl|le|ng|g|nle"
REGISTER = "r8|r16|r32|r64"
PLACE = REGISTER + "|m"
ACCUMULATOR = "al|ax|eax|rax"
IMMEDIATE = "i8|i16|i32"

UNARY = shapes(PLACE)
BINARY = shapes(f"{REGISTER} {PLACE}", f"m {REGISTER}")
# Given a byte operand and a 32-bit immediate, Keystone writes all four bytes, so that is never asked of it.
WITH_IMMEDIATE = shapes(f"r16|r32|r64|m16|m32|m64 {IMMEDIATE}", "r8|m8 i8")
VECTOR = shapes(
    "xmm|mm xmm|mm|r32|r64|m",
    "r32|r64|m xmm|mm",
    "r32|r64 m",
    "xmm|mm i8",
    "xmm|mm xmm|mm|r32|r64|m i8",
    "r32|r64|m xmm|mm i8",
)
VEX_INTEGER = shapes("r32|r64 r32|r64|m", "r32|r64 r32|r64|m r32|r64|i8", "r32|r64 r32|r64 m")

FAMILIES: list[tuple[list[str], Shapes]] = [
    (
        spellings("add or adc sbb and sub xor cmp test"),
        BINARY + WITH_IMMEDIATE + shapes("al i8", "ax i16", "eax|rax i32"),
    ),
    (
        ["mov"],
        BINARY + WITH_IMMEDIATE + shapes("r64 i64", "r16|r32 sreg", "sreg r32", "sreg m16", "r64 cr|dr", "cr|dr r64"),
    ),
    (["movabs"], shapes("r64 i64", f"{ACCUMULATOR} far", f"far {ACCUMULATOR}")),
    (["xchg"], BINARY + shapes("ax r16", "r16 ax", "eax r32", "r32 eax", "rax r64", "r64 rax", "eax eax")),
    (
        spellings(
            f"cmov,{CONDITIONS} movzx movsx movsxd movbe xadd cmpxchg bsf bsr popcnt lzcnt tzcnt crc32 adcx adox"
        ),
        BINARY,
    ),
    (["lea"], shapes("r16|r32|r64 m")),
    (spellings("bt btc btr bts"), BINARY + shapes(f"{PLACE} i8")),
    (spellings(f"set,{CONDITIONS} inc dec neg not mul div idiv rdrand rdseed rd|wr,fs|gs,base"), UNARY),
    (["bswap"], shapes("r32|r64")),
    (["imul"], UNARY + BINARY + WITH_IMMEDIATE + shapes(f"{REGISTER} {PLACE} {IMMEDIATE}")),
    (spellings("rol ror rcl rcr shl sal shr sar"), UNARY + shapes(f"{PLACE} 1|i8|cl")),
    (spellings("shld shrd"), shapes(f"{PLACE} {REGISTER}", f"{PLACE} {REGISTER} i8|cl")),
    (["push"], shapes("r16|r64|m16|m64|i8|i32|fs|gs")),
    (["pop"], shapes("r16|r64|m16|m64|fs|gs")),
    (spellings("jmp call"), shapes("rel8|rel32|r64|m64")),
    (spellings(f"j,{CONDITIONS} jrcxz jecxz loop loop,e|ne"), shapes("rel8|rel32")),
    (spellings("ret retf retfq"), shapes("", "i16")),
    (["enter"], shapes("i16 i8")),
    (["int"], shapes("i8")),
    (["in"], shapes("al|ax|eax i8|dx")),
    (["out"], shapes("i8|dx al|ax|eax")),
    (
        spellings(
            "nop cbw cwde cdqe cwd cdq cqo clc stc cmc cld std cli sti lahf sahf leave hlt pause int3 ud2 xlatb",
            "syscall sysenter cpuid rdtsc rdtscp rdpmc rdmsr wrmsr swapgs clts invd wbinvd",
            "pushfq popfq iretd iretq l|s|m,fence emms monitor mwait xgetbv xsetbv xend xtest vzero,upper|all",
            "movs|cmps,b|w|q stos|lods|scas,b|w|d|q ins|outs,b|w|d",
        ),
        shapes(""),
    ),
    (spellings("cmpxchg,8b|16b ld|st,mxcsr"), shapes("m")),
    (spellings("sldt str smsw"), shapes("r16|r32|m16")),
    (spellings("lar lsl"), shapes("r16 r16", "r32 r32")),
    (spellings("lldt ltr lmsw verr verw"), shapes("r16|m16")),
    (["movnti"], shapes("m r32|r64")),
    (spellings("andn bextr blsi blsmsk blsr bzhi mulx pdep pext rorx sarx shlx shrx"), VEX_INTEGER),
    # x87
    (spellings("f,add|mul|sub|subr|div|divr"), shapes("m|st", "st0 st", "st st0")),
    (spellings("f,add|mul|sub|subr|div|divr,p"), shapes("", "st", "st st0")),
    (spellings("fld fst fstp ffree ffreep"), shapes("m|st")),
    (spellings("fxch f,com|ucom,|p"), shapes("", "m|st")),
    (spellings("f,com|ucom,i|ip"), shapes("", "st", "st0 st")),
    (spellings("fcmov,b|e|be|u|nb|ne|nbe|nu"), shapes("st0 st")),
    (
        spellings("fi,add|mul|sub|subr|div|divr|com|comp|ld|st|stp|sttp fbld fbstp fldcw f|fn,stcw"),
        shapes("m"),
    ),
    (spellings("f|fn,stsw"), shapes("", "ax|m")),
    (
        spellings(
            "f,2xm1|abs|chs|cos|sin|sincos|sqrt|ptan|patan|prem|prem1|rndint|scale|tst|xam|xtract|yl2x|yl2xp1|nop",
            "fld,1|z|pi|l2e|l2t|lg2|ln2 f,com|ucom,pp f,dec|inc,stp f|fn,init|clex fwait wait",
        ),
        shapes(""),
    ),
    # MMX, and SSE to 4.2
    (
        spellings(
            "add|sub|mul|div|min|max|sqrt|cmp|round,ps|pd|ss|sd rcp|rsqrt,ps|ss and|andn|or|xor,ps|pd",
            "cmp,eq|lt|le|unord|neq|nlt|nle|ord,ps|pd|ss|sd comi|ucomi,ss|sd",
            "shuf|unpckl|unpckh|addsub|hadd|hsub|blend|dp,ps|pd mov,a|u|l|h|nt|msk,ps|pd",
            "mov,d|q|ss|sd|dqa|dqu|hlps|lhps|ntq|ntdq|ntdqa|ddup|shdup|sldup|q2dq|dq2q maskmov,q|dqu lddqu",
            "cvt|cvtt,ps2dq|pd2dq|ps2pi|pd2pi|ss2si|sd2si cvt,dq2|pi2,ps|pd cvt,ps2pd|pd2ps|ss2sd|sd2ss|si2ss|si2sd",
            "padd|psub,b|w|d|q|sb|sw|usb|usw pmul,lw|hw|huw|udq|dq|ld|hrsw pmadd,wd|ubsw pavg,b|w psadbw mpsadbw",
            "pmin|pmax,s|u,b|w|d pand pandn por pxor ptest pcmp,eq|gt,b|w|d|q pcmp,e|i,str,i|m pabs|psign,b|w|d",
            "psll|psrl,w|d|q psra,w|d pack,ss|us,wb|dw punpckh,bw|wd|dq punpck,l|h,qdq pshuf,b|w|d|lw|hw palignr",
            "phadd|phsub,w|d|sw phminposuw pblendw pextr|pinsr,b|w|d|q extractps insertps pmovmskb",
            "pmov,sx|zx,bw|bd|bq|wd|wq|dq aes,enc|dec,|last aesimc aeskeygenassist pclmulqdq",
        ),
        VECTOR,
    ),
    (spellings("pslldq psrldq"), shapes("xmm i8")),
    (spellings("punpckl,bw|wd|dq"), shapes("xmm xmm|m", "mm mm")),
    (spellings("blendv,ps|pd pblendvb"), shapes("xmm xmm|m", "xmm xmm|m xmm0")),
]

# Their one operand is an address: no size is written for it, or any is.
ADDRESSED = spellings(
    "prefetch,t0|t1|t2|nta|w clflush clflushopt fx|x,save|rstor,|64 xsaveopt l|s,gdt|idt invlpg",
    "fldenv frstor f|fn,stenv|save",
)

# What Keystone 0.9.2 refuses, or encodes differently from Intel's manual (its long `nop` is a reserved hint).
BEYOND_KEYSTONE = """\
cmpsd - - a7
endbr32 - - f30f1efb
endbr64 - - f30f1efa
int 3 - cc
mov m16,sreg mr 8c00
mov r64,sreg mr 8cc0
mov sreg,r16 rm 8ec0
movsd - - a5
nop m16 m 660f1f00
nop m32 m 0f1f00
nop m64 m 480f1f00
nop r16 m 660f1fc0
nop r32 m 0f1fc0
nop r64 m 480f1fc0
popfw - - 669d
pushfw - - 669c
punpcklbw mm,m32 rm 0f6000
punpckldq mm,m32 rm 0f6200
punpcklwd mm,m32 rm 0f6100
sysretl - - 0f07
sysretq - - 480f07
ud1 r32,m32 rm 0fb900
ud1 r32,r32 rm 0fb9c0
xchg rax,rax -- 90
"""
HEADER = (
    "# Generated by `python -m tcc_py.asm.catalogue`. Columns: mnemonic, operands, their roles, template, suffix.\n"
)


def generate() -> str:
    prober = Prober()
    forms = [Form.parse(line) for line in BEYOND_KEYSTONE.splitlines()]
    for mnemonics, family in [*FAMILIES, (ADDRESSED, [])]:
        for mnemonic in mnemonics:
            found = prober.forms(mnemonic, family) if family else list(filter(None, [prober.form(mnemonic, ("m",))]))
            if not found:
                raise LookupError(f"Keystone knows no form of {mnemonic}")
            forms += found
    return HEADER + "".join(sorted(f"{form}\n" for form in forms))


if __name__ == "__main__":
    text = generate()
    with open(TABLE_PATH, "w", encoding="ascii", newline="\n") as table:
        table.write(text)
