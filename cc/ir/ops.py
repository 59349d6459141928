"""The IR's types and operations."""


class Type:
    """What a value can be. Narrower integers exist only in memory; pointers are I64."""

    __slots__ = ("bits", "is_float", "mask", "name", "sign", "size")

    def __init__(self, name: str, size: int) -> None:
        self.name = name
        self.size = size
        self.bits = 8 * size
        self.is_float = name[0] == "f"
        self.mask = (1 << self.bits) - 1
        self.sign = (self.mask + 1) >> 1
        TYPES[name] = self


TYPES: dict[str, Type] = {}
VOID = Type("void", 0)
I32 = Type("i32", 4)
I64 = Type("i64", 8)
F32 = Type("f32", 4)
F64 = Type("f64", 8)
F80 = Type("f80", 16)


class Op:
    """An operation. `arity` is -1 where it varies.

    A `constant` belongs to no block. A `pure` operation depends on its arguments alone, though one that `traps` must
    not run where the program would not have run it. One with an `effect` stays even when its result is unused.
    """

    __slots__ = ("arity", "commutative", "constant", "effect", "name", "pure", "traps")

    def __init__(self, name: str, arity: int, traits: str = "") -> None:
        self.name = name
        self.arity = arity
        self.constant = "constant" in traits
        self.pure = "pure" in traits
        self.commutative = "commutative" in traits
        self.traps = "traps" in traits
        self.effect = "effect" in traits
        OPS[name] = self


OPS: dict[str, Op] = {}

CONST = Op("const", 0, "constant")  # imm: a signed integer, or a float's bits
GLOBAL = Op("global", 0, "constant")  # the address of Symbol aux, plus imm
SLOT = Op("slot", 0, "constant")  # the address of Slot aux, plus imm
THREAD_LOCAL = Op("thread_local", 0, "pure")  # the address of this thread's Symbol aux
PARAM = Op("param", 0)  # parameter number imm; of an aggregate, its address
PHI = Op("phi", -1)  # one argument per predecessor, in their order

# Integers wrap around. A shift count is an I32, taken modulo the width.
ADD = Op("add", 2, "pure commutative")
SUB = Op("sub", 2, "pure")
MUL = Op("mul", 2, "pure commutative")
UMULH = Op("umulh", 2, "pure commutative")  # the upper half of an I64 product
SMULH = Op("smulh", 2, "pure commutative")
SDIV = Op("sdiv", 2, "pure traps")
UDIV = Op("udiv", 2, "pure traps")
SREM = Op("srem", 2, "pure traps")
UREM = Op("urem", 2, "pure traps")
AND = Op("and", 2, "pure commutative")
OR = Op("or", 2, "pure commutative")
XOR = Op("xor", 2, "pure commutative")
SHL = Op("shl", 2, "pure")
SHR = Op("shr", 2, "pure")
SAR = Op("sar", 2, "pure")
ROL = Op("rol", 2, "pure")
NEG = Op("neg", 1, "pure")
NOT = Op("not", 1, "pure")
CLZ = Op("clz", 1, "pure")  # like CTZ, undefined for 0
CTZ = Op("ctz", 1, "pure")
POPCOUNT = Op("popcount", 1, "pure")
BSWAP = Op("bswap", 1, "pure")

FADD = Op("fadd", 2, "pure commutative")
FSUB = Op("fsub", 2, "pure")
FMUL = Op("fmul", 2, "pure commutative")
FDIV = Op("fdiv", 2, "pure")
FMIN = Op("fmin", 2, "pure")  # a < b ? a : b, of an F32 or F64
FMAX = Op("fmax", 2, "pure")  # a > b ? a : b
FNEG = Op("fneg", 1, "pure")
FABS = Op("fabs", 1, "pure")
SQRT = Op("sqrt", 1, "pure")

# Comparisons give the I32 0 or 1.
EQ = Op("eq", 2, "pure commutative")
NE = Op("ne", 2, "pure commutative")
LT = Op("lt", 2, "pure")
LE = Op("le", 2, "pure")
GT = Op("gt", 2, "pure")
GE = Op("ge", 2, "pure")
ULT = Op("ult", 2, "pure")
ULE = Op("ule", 2, "pure")
UGT = Op("ugt", 2, "pure")
UGE = Op("uge", 2, "pure")
FEQ = Op("feq", 2, "pure commutative")
FNE = Op("fne", 2, "pure commutative")
FLT = Op("flt", 2, "pure")
FLE = Op("fle", 2, "pure")
SELECT = Op("select", 3, "pure")  # of two integers, the first if the condition is not zero

IS_CONSTANT = Op("is_constant", 1, "pure")  # 1 if folding finds its argument constant; `simplify` makes it 0 otherwise

SEXT8 = Op("sext8", 1, "pure")  # within an I32; the unsigned kind is an AND
SEXT16 = Op("sext16", 1, "pure")
SEXT = Op("sext", 1, "pure")  # I32 to I64
ZEXT = Op("zext", 1, "pure")
TRUNC = Op("trunc", 1, "pure")
INT_TO_FLOAT = Op("int_to_float", 1, "pure")  # signed, both ways
FLOAT_TO_INT = Op("float_to_int", 1, "pure")
FCONVERT = Op("fconvert", 1, "pure")
BITCAST = Op("bitcast", 1, "pure")

# Memory is reached at the first argument plus imm, as Access aux says.
LOAD = Op("load", 1)
STORE = Op("store", 2, "effect")
VOLATILE_LOAD = Op("volatile_load", 1, "effect")  # also serves as an atomic read
VOLATILE_STORE = Op("volatile_store", 2, "effect")
EXCHANGE = Op("exchange", 2, "effect")  # atomic; gives the old value, with any bits above the access undefined
COMPARE_EXCHANGE = Op("compare_exchange", 3, "effect")  # likewise: address, expected, desired
FENCE = Op("fence", 0, "effect")
COPY = Op("copy", 2, "effect")  # imm bytes, to the first address from the second; they are equal or do not overlap
ZERO = Op("zero", 1, "effect")  # imm bytes

# The callee, the slot for an aggregate result, then the arguments (aggregates by address), as Signature aux says.
CALL = Op("call", -1, "effect")
VA_START = Op("va_start", 1, "effect")
VA_ARG = Op("va_arg", 2, "effect")  # the list and a spare slot; gives the address of the next argument, of shape aux
ALLOCA = Op("alloca", 1, "effect")
STACK_SAVE = Op("stack_save", 0, "effect")
STACK_RESTORE = Op("stack_restore", 1, "effect")
FRAME_ADDRESS = Op("frame_address", 0)  # of the caller imm levels up
RETURN_ADDRESS = Op("return_address", 0)
ASM = Op("asm", -1, "effect")  # one argument per operand of InlineAsm aux

# The ways out of a block.
JUMP = Op("jump", 0, "effect")
BRANCH = Op("branch", 1, "effect")  # to the first successor unless zero; imm is 1 if that is expected, -1 if not
SWITCH = Op("switch", 1, "effect")  # aux: sorted, signed (lowest, highest, successor number); successor 0 otherwise
DISPATCH = Op("dispatch", 1, "effect")  # to the successor whose label has this address
RETURN = Op("return", -1, "effect")
TRAP = Op("trap", 0, "effect")  # also stands where control cannot arrive
EXITS = (JUMP, BRANCH, SWITCH, DISPATCH, RETURN, TRAP)

# `not a < b` is `a >= b`, and `a < b` is `b > a`. NaNs keep the ordered float comparisons out of both.
INVERSE = {EQ: NE, NE: EQ, LT: GE, GE: LT, LE: GT, GT: LE, ULT: UGE, UGE: ULT, ULE: UGT, UGT: ULE, FEQ: FNE, FNE: FEQ}
MIRROR = {EQ: EQ, NE: NE, LT: GT, GT: LT, LE: GE, GE: LE, ULT: UGT, UGT: ULT, ULE: UGE, UGE: ULE}
UNSIGNED = {LT: ULT, LE: ULE, GT: UGT, GE: UGE}
COMPARISONS = frozenset((*INVERSE, FLT, FLE))
