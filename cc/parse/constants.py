"""Constant expressions (C11 6.6).

Arithmetic on integer constants is folded as the tree is built, so most constants arrive here as one node. The
evaluator is for the rest: floating and complex arithmetic, addresses, short circuits, and signed overflow. Like gcc,
it accepts whatever it can work out, which is more than the standard asks for.
"""

from .. import floats
from ..ctype import BOOL, COMPLEX, FLOAT, INTEGER, INTEGER_OPERATIONS, POINTER, CType, wrap
from ..tree import (
    AddressOf,
    Binary,
    Builtin,
    Call,
    Cast,
    Compare,
    Complement,
    CompoundLiteral,
    Conditional,
    Deref,
    Expr,
    FloatConst,
    Global,
    GlobalRef,
    IntConst,
    Label,
    LabelAddress,
    LocalRef,
    Logical,
    Member,
    Negate,
    Not,
    PointerAdd,
    TwoOperands,
)
from .state import Parser
lazy from . import library_constants


class NotConstant(Exception):
    def __init__(self, node: Expr) -> None:
        self.node = node  # the part that is to blame


class Address:
    """`target + addend - minus`: a constant that only the assembler or linker can work out."""

    __slots__ = ("addend", "minus", "target")

    def __init__(self, target: Global | Label, addend: int = 0, minus: Label | None = None) -> None:
        self.target = target
        self.addend = addend
        self.minus = minus


# An integer, or the bits of a floating value; the two parts of a complex one; an address.
type Value = int | tuple[int, int] | Address


def integer_value(p: Parser, node: Expr) -> int | None:
    """The value of an integer expression, if it is constant."""
    if node.type.kind > INTEGER:
        return None
    if type(node) is IntConst:
        return node.value
    try:
        value = Evaluator(p, in_initializer=False).value(node)
    except NotConstant:
        return None
    return value if isinstance(value, int) else None


class Evaluator:
    def __init__(self, p: Parser, in_initializer: bool) -> None:
        self.p = p
        self.in_initializer = in_initializer  # where gcc also reads const objects and works out library calls

    def value(self, node: Expr) -> Value:
        chain = []
        while isinstance(node, TwoOperands):
            chain.append(node)
            node = node.left
        value = self._operand(node)
        for link in reversed(chain):
            value = self._operation(link, value)
        return value

    def number(self, node: Expr) -> int:
        value = self.value(node)
        if not isinstance(value, int):
            raise NotConstant(node)
        return value

    def location(self, node: Expr) -> Value:
        """The address of an lvalue."""
        match node:
            case GlobalRef() if not node.symbol.thread_local:
                return Address(node.symbol)
            case Deref():
                return self.value(node.operand)
            case Member():
                return _displaced(node, self.location(node.operand), node.field.offset)
        raise NotConstant(node)

    def may_read(self, symbol: Global) -> bool:
        if symbol in self.p.constexprs:
            return True
        settled = symbol.defined and not symbol.tentative and "weak" not in symbol.attributes
        return self.in_initializer and settled and (symbol.read_only or symbol in self.p.literals)

    def _operand(self, node: Expr) -> Value:
        kind = node.type.kind
        match node:
            case IntConst():
                return node.value
            case FloatConst():
                return node.bits
            case AddressOf():
                return self.location(node.operand)
            case Cast() if kind <= COMPLEX:
                return _converted(node, self.value(node.operand), node.operand.type, node.type)
            case PointerAdd():
                return _displaced(node, self.value(node.pointer), self.number(node.index) * node.scale)
            case LabelAddress():
                return Address(node.label)
            case Not():
                return int(not _truth(node, self.value(node.operand), node.operand.type))
            case Conditional():
                holds = _truth(node, self.value(node.condition), node.condition.type)
                return self.value(node.then if holds else node.otherwise)
            case Negate() | Complement():
                return self._unary(node)
            case Call() | Builtin(name="sqrt") if self.in_initializer:
                if isinstance(node, Call):
                    return library_constants.call_value(self, node)
                return library_constants.mathematical_value(self, "sqrt", node)
            case Builtin():
                return self._builtin(node)
            case Member() if node.operand.type.kind == COMPLEX:
                return _parts(node, self.value(node.operand))[node.field.offset != 0]
            case CompoundLiteral() if kind <= COMPLEX and node.declaration.items and self.in_initializer:
                return self.value(node.declaration.items[-1][2])
            case LocalRef() if node.local in self.p.known_locals:
                if self.in_initializer or node.local in self.p.constexprs:
                    return self.value(self.p.known_locals[node.local])
            case GlobalRef() | Member() | Deref() if kind <= COMPLEX:
                return self._read(node)
        raise NotConstant(node)

    def _read(self, node: Expr) -> Value:
        place = self.location(node)
        if not isinstance(place, Address) or not isinstance(place.target, Global) or not self.may_read(place.target):
            raise NotConstant(node)
        symbol, offset, type = place.target, place.addend, node.type
        if not 0 <= offset <= symbol.type.size - type.size or (isinstance(node, Member) and node.field.bit_width >= 0):
            raise NotConstant(node)
        for held in symbol.addresses_within(offset, offset + type.size):
            if held.offset != offset or held.size != type.size or type.kind > POINTER:
                raise NotConstant(node)
            return Address(held.target, held.addend, held.minus)
        bits = int.from_bytes((symbol.data or b"")[offset : offset + type.size], "little")
        if type.kind == COMPLEX:
            imaginary, real = divmod(bits, 1 << 8 * type.base.size)
            return (real, imaginary) if type.base.kind == FLOAT else (wrap(real, type.base), wrap(imaginary, type.base))
        return bits if type.kind == FLOAT else wrap(bits, type)

    def _unary(self, node: Negate | Complement) -> Value:
        type = node.type
        if type.kind == COMPLEX:
            real, imaginary = _parts(node, self.value(node.operand))
            return _negated(real, type.base) if isinstance(node, Negate) else real, _negated(imaginary, type.base)
        value = self.number(node.operand)
        return _negated(value, type) if isinstance(node, Negate) else wrap(~value, type)

    def _builtin(self, node: Builtin) -> Value:
        if node.name == "constant_p":  # where a constant is required, it cannot wait for the optimizer
            return 0
        if node.name == "complex":
            return self.number(node.arguments[0]), self.number(node.arguments[1])
        if node.name not in ("expect", "fabs", "bit_cast", "clz", "ctz", "popcount", "bswap"):
            raise NotConstant(node)
        size = node.arguments[0].type.size
        bits = self.number(node.arguments[0]) & ((1 << 8 * size) - 1)
        if node.name == "fabs":
            return floats.absolute(size, bits)
        if node.name == "popcount":
            return bits.bit_count()
        if node.name == "clz":
            return 8 * size - bits.bit_length()
        if node.name == "ctz":
            return (bits & -bits).bit_length() - 1 if bits else 8 * size
        if node.name == "bswap":
            bits = int.from_bytes(bits.to_bytes(size, "little"), "big")
        return bits if node.type.kind == FLOAT else wrap(bits, node.type)

    def _operation(self, node: TwoOperands, left: Value) -> Value:
        if isinstance(node, Logical):
            holds = _truth(node, left, node.left.type)
            if holds == (node.operator == "&&"):
                holds = _truth(node, self.value(node.right), node.right.type)
            return int(holds)
        if not isinstance(node, Binary | Compare):
            raise NotConstant(node)
        right = self.value(node.right)
        if isinstance(left, Address) or isinstance(right, Address):
            return _address_operation(node, left, right)
        if isinstance(left, tuple) or isinstance(right, tuple):
            return _complex_operation(node, left, right)
        if isinstance(node, Compare):
            return _compared(node.operator, left, right, node.left.type)
        return _arithmetic(node, node.operator, left, right, node.type)


def _parts(node: Expr, value: Value) -> tuple[int, int]:
    if isinstance(value, Address):
        raise NotConstant(node)
    return (value, 0) if isinstance(value, int) else value


def _displaced(node: Expr, base: Value, offset: int) -> Value:
    if isinstance(base, Address):
        return Address(base.target, base.addend + offset, base.minus)
    number = _parts(node, base)[0] + offset
    return wrap(number, node.type) if node.type.kind == POINTER else number


def _negated(value: int, type: CType) -> int:
    return floats.negate(type.size, value) if type.kind == FLOAT else wrap(-value, type)


def _truth(node: Expr, value: Value, type: CType) -> bool:
    if isinstance(value, Address):
        if value.minus or (isinstance(value.target, Global) and "weak" in value.target.attributes):
            raise NotConstant(node)
        return True
    if isinstance(value, tuple):
        return any(_truth(node, part, type.base) for part in value)
    return (floats.absolute(type.size, value) if type.kind == FLOAT else value) != 0


def _converted(node: Expr, value: Value, source: CType, target: CType) -> Value:
    if target.kind == BOOL:
        return int(_truth(node, value, source))
    if isinstance(value, Address):
        if target.kind > POINTER or target.size > 8 or (target.size < 8 and not value.minus):
            raise NotConstant(node)
        return value
    real, imaginary = _parts(node, value)
    source = source.base if source.kind == COMPLEX else source
    if target.kind == COMPLEX:
        return converted_number(real, source, target.base), converted_number(imaginary, source, target.base)
    return converted_number(real, source, target)


def converted_number(value: int, source: CType, target: CType) -> int:
    """Between real types other than `_Bool`."""
    if source.kind != FLOAT:
        return floats.from_int(target.size, value) if target.kind == FLOAT else wrap(value, target)
    if target.kind == FLOAT:
        return floats.convert(source.size, target.size, value)
    # Out of range, the result is undefined; gcc gives the nearest value, and 0 for a NaN.
    whole = floats.to_int(source.size, value)
    if whole is None:
        negative = floats.is_negative(source.size, value)
        return 0 if floats.is_nan(source.size, value) else target.minimum if negative else target.maximum
    return min(max(whole, target.minimum), target.maximum)


def _compared(symbol: str, a: int, b: int, type: CType) -> int:
    if type.kind != FLOAT:
        return int(INTEGER_OPERATIONS[symbol](a, b))
    order = floats.compare(type.size, a, b)
    return int(symbol == "!=" if order is None else INTEGER_OPERATIONS[symbol](order, 0))


def _arithmetic(node: Expr, symbol: str, a: int, b: int, type: CType) -> int:
    size = type.size
    if type.kind == FLOAT:
        result = floats.arithmetic(symbol, size, a, b)
        # `0.0 / 0.0` is how portable code writes NAN, and gcc makes that one positive.
        is_new_nan = floats.is_nan(size, result) and not floats.is_nan(size, a) and not floats.is_nan(size, b)
        return floats.nan(size) if is_new_nan else result
    if symbol in ("<<", ">>"):
        if b < 0:
            raise NotConstant(node)
        b = min(b, 8 * size)
    elif not b and symbol in ("/", "%", "exact/"):
        raise NotConstant(node)
    return wrap(INTEGER_OPERATIONS[symbol](a, b), type)


def _complex_operation(node: Binary | Compare, left: Value, right: Value) -> Value:
    (a, b), (c, d) = _parts(node, left), _parts(node, right)
    symbol = node.operator
    if isinstance(node, Compare):
        part = node.left.type.base
        return int((_compared("==", a, c, part) and _compared("==", b, d, part)) == (symbol == "=="))
    part = node.type.base

    def do(x: int, symbol: str, y: int) -> int:
        return _arithmetic(node, symbol, x, y, part)

    # A real operand has no imaginary part at all, rather than a zero that could meet an infinity (C11 G.5).
    if isinstance(right, int):
        return do(a, symbol, c), b if symbol in "+-" else do(b, symbol, c)
    if isinstance(left, int) and symbol != "/":
        return do(a, symbol, c), d if symbol == "+" else _negated(d, part) if symbol == "-" else do(a, "*", d)
    if symbol in "+-":
        return do(a, symbol, c), do(b, symbol, d)
    if symbol == "/":
        d = _negated(d, part)
    real, imaginary = do(do(a, "*", c), "-", do(b, "*", d)), do(do(a, "*", d), "+", do(b, "*", c))
    if symbol == "*":
        return real, imaginary
    norm = do(do(c, "*", c), "+", do(d, "*", d))
    return do(real, "/", norm), do(imaginary, "/", norm)


def _is_distinct(address: Address) -> bool:
    """Whether no other symbol can turn out to have this address."""
    target = address.target
    return isinstance(target, Global) and target.defined and target.type.size > 0 and "weak" not in target.attributes


def _address_operation(node: Binary | Compare, left: Value, right: Value) -> Value:
    symbol = node.operator
    if isinstance(left, int) and symbol in ("+", "==", "!="):
        left, right = right, left
    if isinstance(left, Address) and isinstance(right, int):
        if symbol in ("+", "-"):
            return _displaced(node, left, right if symbol == "+" else -right)
        if symbol in ("==", "!=") and right == 0 and _truth(node, left, node.left.type):
            return int(symbol == "!=")
        if symbol == "exact/" and right == 1:
            return left
    elif isinstance(left, Address) and isinstance(right, Address) and not left.minus and not right.minus:
        if left.target is right.target and (symbol == "-" or isinstance(node, Compare)):
            return wrap(INTEGER_OPERATIONS[symbol](left.addend, right.addend), node.type)
        if (
            symbol in ("==", "!=")
            and not left.addend
            and not right.addend
            and _is_distinct(left)
            and _is_distinct(right)
        ):
            return int(symbol == "!=")
        if symbol == "-" and isinstance(left.target, Label) and isinstance(right.target, Label):
            return Address(left.target, left.addend - right.addend, right.target)
    raise NotConstant(node)
