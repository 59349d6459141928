"""GNU's `__builtin_` functions, made of ordinary nodes, the few `Builtin`s of the tree, and library calls."""

from collections.abc import Callable

from .. import ctype, floats
from ..ctype import (
    ARRAY,
    BOOL,
    COMPLEX,
    FLOAT,
    FUNCTION,
    INT,
    INTEGER,
    LONG,
    POINTER,
    UNSIGNED_LONG,
    VOID_POINTER,
    VOID_TYPE,
    VOLATILE,
    CType,
    alike,
    complex_of,
    default_promoted,
    integer_type,
    is_complete,
    pointer_to,
    quote,
    without_qualifiers,
)
from ..tree import Assign, Builtin, Cast, Complement, Deref, Expr, FloatConst, GlobalRef, IntConst, Update, plain_nodes
from . import atomics, calls, declarators, expressions, library, literals, operators
from .constants import integer_value
from .conversions import assigned, convert, incomplete, is_string, value_of
from .members import complex_part, member_path
from .predefined import VA_LIST_ELEMENT
from .state import Parser
from .templates import evaluated_once, expand, folded, read
from .use import Use

_FLOATING = {"": ctype.DOUBLE, "f": ctype.FLOAT_TYPE, "l": ctype.LONG_DOUBLE}
_SIGNED = {"": INT, "l": LONG, "ll": ctype.LONG_LONG}
_UNSIGNED = {"": ctype.UNSIGNED, "l": UNSIGNED_LONG, "ll": ctype.UNSIGNED_LONG_LONG}

type _Maker = Callable[[Use], Expr]
_MAKERS: dict[str, tuple[_Maker, str, CType]] = {}


def _makes(stems: str, sizes: dict[str, CType] | None = None) -> Callable[[_Maker], _Maker]:
    """Registers a function as the meaning of some builtins, each in the sizes that its suffixes name."""

    def register(maker: _Maker) -> _Maker:
        for stem in stems.split():
            for suffix, type in (sizes or {"": VOID_TYPE}).items():
                _MAKERS[f"__builtin_{stem}{suffix}"] = maker, stem, type
        return maker

    return register


def has_builtin(name: str) -> bool:
    is_library = name.startswith("__builtin_") and name.removeprefix("__builtin_") in library.FUNCTIONS
    return name in _MAKERS or name in _GRAMMAR or is_library or atomics.knows(name)


def builtin(p: Parser, name: str, pos: int) -> Expr | None:
    """A builtin with its arguments, or the library function that it names. None if the name is an ordinary one."""
    if p.texts[p.at] == "(" and (node := _inline_builtin(p, name, pos)):
        return node
    if not name.startswith("__builtin_"):
        return None
    plain = name.removeprefix("__builtin_")
    symbol = p.linked.get(plain)
    prototype = library.prototype(p, plain) or (symbol.type if symbol and symbol.type.kind == FUNCTION else None)
    if prototype is None:
        raise p.fail(pos, f"'{name}' must be called") if has_builtin(name) else p.unsupported(pos, f"'{name}'")
    return calls.library_function(p, plain, prototype, pos)


def _inline_builtin(p: Parser, name: str, pos: int) -> Expr | None:
    if name in _GRAMMAR:
        p.at += 1
        node = _GRAMMAR[name](p, pos)
        p.expect(")")
        return node
    if name in _MAKERS:
        maker, stem, type = _MAKERS[name]
        return maker(Use(p, pos, name, stem, type))
    return atomics.atomic(p, pos, name) if atomics.knows(name) else None


# Builtins with a grammar of their own.


# offsetof: type-name "," name ("." name | "[" expression "]")*
def _offsetof(p: Parser, pos: int) -> Expr:
    type = declarators.type_name(p)
    p.expect(",")
    offset: Expr = IntConst(UNSIGNED_LONG, pos, 0)
    step = "."
    while step in (".", "["):
        if step == ".":
            path = member_path(p, type)
            if path[-1].bit_width >= 0:
                raise p.fail(pos, f"bit-field '{path[-1].name}' has no offset in bytes")
            distance: Expr = IntConst(UNSIGNED_LONG, pos, sum(field.offset for field in path))
            type = path[-1].type
        else:
            if type.kind != ARRAY:
                raise p.fail(p.pos, f"{quote(type)} is not an array")
            type = type.base
            index = assigned(p, expressions.nested(p), LONG, "an index")
            distance = operators.arithmetic(p, pos, "*", convert(index, UNSIGNED_LONG), operators.size_of(type, pos))
            p.expect("]")
        offset = operators.arithmetic(p, pos, "+", offset, distance)
        step = p.texts[p.at]
        p.at += step in (".", "[")
    return offset


# types_compatible_p: type-name "," type-name
def _types_compatible(p: Parser, pos: int) -> Expr:
    pending = len(p.pending)
    first = declarators.type_name(p)
    p.expect(",")
    second = declarators.type_name(p)
    del p.pending[pending:]
    return IntConst(INT, pos, int(alike(first, second)))


# choose_expr: constant-expression "," assignment "," assignment
def _choose(p: Parser, pos: int) -> Expr:
    first = bool(expressions.integer_constant(p, "the condition of '__builtin_choose_expr'").value)
    choices = []
    for chosen in (first, not first):
        p.expect(",")
        choices.append((expressions.nested if chosen else expressions.unevaluated)(p, expressions.ASSIGNMENT))
    return choices[not first]


# va_arg: assignment "," type-name
def _va_arg(p: Parser, pos: int) -> Expr:
    arguments = _va_list(p, expressions.nested(p, expressions.ASSIGNMENT))
    p.expect(",")
    pending = len(p.pending)
    type = without_qualifiers(declarators.type_name(p))
    if not is_complete(type) or type.kind == ARRAY:
        raise incomplete(p, pos, "'va_arg' cannot fetch", type)
    passed = default_promoted(type)
    if passed.size != type.size:
        p.warn("varargs", pos, f"{quote(type)} is passed through '...' as {quote(passed)}; ask 'va_arg' for that")
    return operators.after(p.take_pending(pending), convert(Builtin(passed, pos, "va_arg", [arguments]), type))


def _constant_p(p: Parser, pos: int) -> Expr:
    operand = expressions.unevaluated(p, expressions.ASSIGNMENT)
    if is_string(operand) or folded(p, operand) is not None:
        return IntConst(INT, pos, 1)
    # Inlining and propagation may yet make a constant of arithmetic on local variables.
    nodes = plain_nodes(operand) if p.options.optimize and operand.type.kind <= FLOAT else None
    symbols = [node.symbol for node in nodes or () if isinstance(node, GlobalRef)]
    if nodes is None or any(isinstance(node, Assign | Update) or node.type.qualifiers & VOLATILE for node in nodes):
        return IntConst(INT, pos, 0)
    p.references += symbols
    return Builtin(INT, pos, "constant_p", [operand])


def _classify_type(p: Parser, pos: int) -> Expr:
    type = value_of(p, expressions.unevaluated(p, expressions.ASSIGNMENT)).type
    classes = {BOOL: 1, INTEGER: 1, POINTER: 5, FLOAT: 8, COMPLEX: 9, ctype.STRUCT: 12, ctype.UNION: 13}
    return IntConst(INT, pos, classes.get(type.kind, 0))


def _object_size(p: Parser, pos: int) -> Expr:
    """Always "unknown", which is the largest size or, when the least is asked for, zero."""
    expressions.unevaluated(p, expressions.ASSIGNMENT)
    p.expect(",")
    kind = expressions.integer_constant(p, "the kind of size").value
    return IntConst(UNSIGNED_LONG, pos, 0 if kind & 2 else UNSIGNED_LONG.maximum)


_GRAMMAR: dict[str, Callable[[Parser, int], Expr]] = {
    "__builtin_offsetof": _offsetof,
    "__builtin_types_compatible_p": _types_compatible,
    "__builtin_choose_expr": _choose,
    "__builtin_va_arg": _va_arg,
    "__builtin_constant_p": _constant_p,
    "__builtin_classify_type": _classify_type,
    "__builtin_object_size": _object_size,
    "__builtin_dynamic_object_size": _object_size,
}


# Variable arguments and the stack.


def _va_list(p: Parser, node: Expr) -> Expr:
    node = value_of(p, node)
    if node.type.kind != POINTER or node.type.base.unqualified is not VA_LIST_ELEMENT:
        raise p.fail(node.pos, f"expected a 'va_list', but this is {quote(node.type)}")
    return node


@_makes("va_start")
def _va_start(use: Use) -> Expr:
    p = use.p
    if not p.body or not p.body.function.symbol.type.variadic:
        raise p.fail(use.pos, "'va_start' must be in a function whose parameters end with '...'")
    p.pin_frame()
    return Builtin(VOID_TYPE, use.pos, "va_start", [_va_list(p, use.arguments(1, 2)[0])])


@_makes("va_end")
def _va_end(use: Use) -> Expr:
    return Cast(VOID_TYPE, use.pos, _va_list(use.p, use.arguments(1)[0]))


@_makes("va_copy")
def _va_copy(use: Use) -> Expr:
    target, source = (Deref(VA_LIST_ELEMENT, use.pos, _va_list(use.p, node)) for node in use.arguments(2))
    return Cast(VOID_TYPE, use.pos, Assign(VA_LIST_ELEMENT, use.pos, "=", target, source))


@_makes("alloca")
def _alloca(use: Use) -> Expr:
    return calls.stack_allocation(use.p, use.pos, use.arguments(1)[0])


@_makes("alloca_with_align")
def _aligned_alloca(use: Use) -> Expr:
    size, bits = use.converted(UNSIGNED_LONG, UNSIGNED_LONG)
    if not isinstance(bits, IntConst) or bits.value < 8 or bits.value & (bits.value - 1):
        raise use.p.fail(bits.pos, "the alignment must be a constant power of 2, in bits")
    template = "(void *)((unsigned long)__builtin_alloca(size + bits / 8) + bits / 8 - 1 & -(bits / 8))"
    return expand(use.p, use.pos, template, size=size, bits=bits)


@_makes("frame_address return_address")
def _frame(use: Use) -> Expr:
    level = integer_value(use.p, use.arguments(1)[0])
    if level is None or not 0 <= level < 1024:
        raise use.p.fail(use.pos, f"'{use.name}' needs a small constant that is not negative")
    use.p.pin_frame()
    return Builtin(VOID_POINTER, use.pos, use.stem, [IntConst(INT, use.pos, level)])


# Hints.


@_makes("expect expect_with_probability")
def _expect(use: Use) -> Expr:
    probability = [] if use.stem == "expect" else [ctype.DOUBLE]
    value, expected, *_ = use.converted(LONG, LONG, *probability)
    if isinstance(value, IntConst) and isinstance(expected, IntConst):
        return value
    if constant := folded(use.p, expected):
        return Builtin(LONG, use.pos, "expect", [value, constant])
    return expand(use.p, use.pos, "value + 0", value=value, expected=expected)


@_makes("assume_aligned extract_return_addr")
def _same_pointer(use: Use) -> Expr:
    pointer, *others = use.arguments(1, 3)
    if pointer.type.kind != POINTER:
        raise use.p.fail(pointer.pos, f"'{use.name}' needs a pointer, but this is {quote(pointer.type)}")
    effects = [other for other in others if not isinstance(other, IntConst)]
    return operators.after(effects, Cast(VOID_POINTER, use.pos, pointer))


@_makes("prefetch __clear_cache")
def _no_effect(use: Use) -> Expr:
    *others, last = use.arguments(1, 3)
    return operators.after(others, Cast(VOID_TYPE, use.pos, last))


@_makes("trap unreachable")
def _stop(use: Use) -> Expr:
    return Builtin(VOID_TYPE, use.pos, use.stem, use.arguments(0))


@_makes("ia32_pause")
def _pause(use: Use) -> Expr:
    use.arguments(0)
    return expand(use.p, use.pos, '({ __asm__ volatile("pause" ::: "memory"); })')


@_makes("LINE FILE FUNCTION")
def _place(use: Use) -> Expr:
    p, pos = use.p, use.pos
    use.arguments(0)
    file, line = p.reporter.sources.file_and_line(pos)
    if use.stem == "LINE":
        return IntConst(INT, pos, line)
    text = p.reporter.sources.paths[file] if use.stem == "FILE" else p.body.function.symbol.name if p.body else ""
    return value_of(p, literals.string_of(p, pos, text.encode("utf-8", "surrogateescape"), p.char))


# Integers.


@_makes("clz ctz popcount", _UNSIGNED)
def _count_bits(use: Use) -> Expr:
    node = Builtin(INT, use.pos, use.stem, use.converted(use.type))
    return folded(use.p, node) or node


@_makes("bswap", {"16": ctype.UNSIGNED_SHORT, "32": ctype.UNSIGNED, "64": UNSIGNED_LONG})
def _swap_bytes(use: Use) -> Expr:
    node = Builtin(use.type, use.pos, "bswap", use.converted(use.type))
    return folded(use.p, node) or node


@_makes("ffs clrsb parity", _SIGNED)
def _from_bit_counts(use: Use) -> Expr:
    suffix = "l" * (use.type.size == 8)
    template = {
        "ffs": f"x ? __builtin_ctz{suffix}(x) + 1 : 0",
        "clrsb": f"__builtin_clz{suffix}((U)(x ^ x >> {8 * use.type.size - 1}) << 1 | 1)",
        "parity": f"__builtin_popcount{suffix}(x) & 1",
    }[use.stem]
    return expand(use.p, use.pos, template, x=use.converted(use.type)[0], U=integer_type(use.type.size, False))


@_makes("abs", {"": INT})
@_makes("labs imaxabs", {"": LONG})
@_makes("llabs", {"": ctype.LONG_LONG})
def _absolute(use: Use) -> Expr:
    return expand(use.p, use.pos, "x < 0 ? -x : x", x=use.converted(use.type)[0])


# Whether the wrapped result `r` overflowed, for unsigned and for signed operands of its own type.
_OVERFLOW_TESTS = {
    "+": ("r < a", "((r ^ a) & (r ^ b)) < 0"),
    "-": ("a < b", "((a ^ b) & (a ^ r)) < 0"),
    "*": ("a && r / a != b", "a == -1 ? b && r == b : a && r / a != b"),
}


@_makes("add sub mul", {"_overflow": VOID_TYPE, "_overflow_p": VOID_TYPE})
@_makes("sadd ssub smul", {f"{suffix}_overflow": type for suffix, type in _SIGNED.items()})
@_makes("uadd usub umul", {f"{suffix}_overflow": type for suffix, type in _UNSIGNED.items()})
def _overflow(use: Use) -> Expr:
    """Compares the result with the true one in a wider type, or, where that type is slow or missing, tests its bits."""
    p, pos = use.p, use.pos
    operator = {"add": "+", "sub": "-", "mul": "*"}[use.stem[-3:]]
    typed = use.type is not VOID_TYPE
    a, b, result = use.converted(use.type, use.type, pointer_to(use.type)) if typed else use.arguments(3)
    stores = not use.name.endswith("_p")
    narrow = result.type.base if stores and result.type.kind == POINTER else result.type
    if max(a.type.kind, b.type.kind) > INTEGER or narrow.kind != INTEGER or stores != (result.type.kind == POINTER):
        raise p.fail(pos, f"'{use.name}' needs two integers and {'a pointer to ' * stores}a third")
    size = max(a.type.size, b.type.size, narrow.size, 4)
    actions: list[Expr] = []
    a, b = (evaluated_once(p, node, actions) for node in (a, b))
    if size == narrow.size >= (16 if operator == "*" else 8) and _fits(a, narrow) and _fits(b, narrow):
        a, b = convert(a, narrow.unqualified), convert(b, narrow.unqualified)
        unsigned = integer_type(size, False)
        exact = read(p, pos, f"(T)((U)a {operator} (U)b)", expressions.nested, a=a, b=b, T=narrow, U=unsigned)
        test = _OVERFLOW_TESTS[operator][narrow.signed]
    elif size == 16:
        raise p.unsupported(pos, f"'{use.name}' on 128-bit integers mixed with other types")
    else:
        wide = integer_type(2 * size, a.type.signed or b.type.signed or operator == "-")
        exact = operators.arithmetic(p, pos, operator, convert(a, wide), convert(b, wide))
        test = "(T)r != r"
    template = f"(_Bool)(*result = (T)r, {test})" if stores else f"(_Bool)({test})"
    r = evaluated_once(p, exact, actions)
    result = evaluated_once(p, result, actions)
    return operators.after(actions, read(p, pos, template, expressions.nested, a=a, b=b, r=r, result=result, T=narrow))


def _fits(node: Expr, type: CType) -> bool:
    if isinstance(node, IntConst):
        return type.minimum <= node.value <= type.maximum
    return type.minimum <= node.type.minimum and node.type.maximum <= type.maximum


# Floating point.


@_makes("inf huge_val", _FLOATING)
def _infinity(use: Use) -> Expr:
    use.arguments(0)
    return FloatConst(use.type, use.pos, floats.infinity(use.type.size))


@_makes("nan nans", _FLOATING)
def _nan(use: Use) -> Expr:
    use.arguments(1)
    text = use.written_arguments[0]
    if not isinstance(text, GlobalRef) or not text.symbol.is_string:
        raise use.p.unsupported(use.pos, f"'{use.name}' with anything but a string literal")
    digits = (text.symbol.data or b"").rstrip(b"\0").decode("latin-1") or "0"
    try:
        payload = int(digits, 8 if digits.isdigit() and digits[0] == "0" else 0)
    except ValueError:
        payload = 0
    return FloatConst(use.type, use.pos, floats.nan(use.type.size, payload, use.stem == "nan"))


@_makes("fabs sqrt", _FLOATING)
def _floating_instruction(use: Use) -> Expr:
    return Builtin(use.type, use.pos, use.stem, use.converted(use.type))


def _bits(node: Expr) -> Expr:
    return Builtin(integer_type(node.type.size, False), node.pos, "bit_cast", [node])


@_makes("copysign", _FLOATING)
def _copysign(use: Use) -> Expr:
    p, pos = use.p, use.pos
    x, y = use.converted(use.type, use.type)
    if use.type.size == 16:
        return expand(p, pos, "__builtin_signbit(y) ? -x : x", x=Builtin(use.type, pos, "fabs", [x]), y=y)
    sign = IntConst(_bits(x).type, pos, 1 << 8 * use.type.size - 1)
    bits = read(p, pos, "x & ~sign | y & sign", expressions.nested, x=_bits(x), y=_bits(y), sign=sign)
    return Builtin(use.type, pos, "bit_cast", [bits])


def _real_argument(use: Use, node: Expr) -> Expr:
    if use.name != f"__builtin_{use.stem}":
        return assigned(use.p, node, use.type, f"the argument of '{use.name}'")
    if node.type.kind != FLOAT:
        raise use.p.fail(node.pos, f"'{use.stem}' needs a floating-point number, but this is {quote(node.type)}")
    return node


@_makes("signbit", _FLOATING)
def _signbit(use: Use) -> Expr:
    p, pos = use.p, use.pos
    x = _real_argument(use, use.arguments(1)[0])
    size = x.type.size
    if isinstance(constant := folded(p, x), FloatConst):
        return IntConst(INT, pos, int(floats.is_negative(size, constant.bits)))
    if size == 16:
        template = "((union { long double whole; short words[5]; }){x}).words[4] < 0"
        return read(p, pos, template, expressions.nested, x=x)
    return read(p, pos, f"(int)(x >> {8 * size - 1})", expressions.nested, x=_bits(x))


# Only `==` and `!=` may meet a NaN without raising the invalid-operation flag.
_CLASSES = {
    "isnan": "x != x",
    "isinf": "x == inf",
    "isinf_sign": "(x == inf) - (x == -inf)",
    "isfinite": "x == x && x != inf",
    "finite": "x == x && x != inf",
    "isnormal": "x == x && x != inf && x >= tiny",
    "fpclassify": "x != x ? nan : x == inf ? infinite : x >= tiny ? normal : x == 0 ? zero : subnormal",
}


@_makes(" ".join(_CLASSES), _FLOATING)
def _classify(use: Use) -> Expr:
    pos = use.pos
    *classes, x = use.arguments(6 if use.stem == "fpclassify" else 1)
    x = _real_argument(use, x)
    type = x.type.unqualified
    return expand(
        use.p,
        pos,
        _CLASSES[use.stem],
        x=x if use.stem in ("isnan", "isinf_sign") else Builtin(type, pos, "fabs", [x]),
        inf=FloatConst(type, pos, floats.infinity(type.size)),
        tiny=FloatConst(type, pos, floats.smallest_normal(type.size)),
        **dict(zip(("nan", "infinite", "normal", "subnormal", "zero"), classes, strict=False)),
    )


_ORDERS = {"isgreater": ">", "isgreaterequal": ">=", "isless": "<", "islessequal": "<=", "islessgreater": "!="}


@_makes(" ".join(_ORDERS) + " isunordered")
def _order(use: Use) -> Expr:
    x, y = use.arguments(2)
    if FLOAT not in (x.type.kind, y.type.kind):
        _real_argument(use, x)
    template = f"x == x && y == y && x {_ORDERS[use.stem]} y" if use.stem in _ORDERS else "x != x || y != y"
    return expand(use.p, use.pos, template, x=x, y=y)


@_makes("complex")
def _complex(use: Use) -> Expr:
    real, imaginary = use.arguments(2)
    if real.type.kind != FLOAT or not alike(real.type, imaginary.type):
        raise use.p.fail(use.pos, "'__builtin_complex' needs two numbers of one floating type")
    return Builtin(complex_of(real.type.unqualified), use.pos, "complex", [real, imaginary])


@_makes("creal cimag conj", _FLOATING)
def _of_complex(use: Use) -> Expr:
    (operand,) = use.converted(complex_of(use.type))
    if use.stem == "conj":
        return Complement(complex_of(use.type), use.pos, operand)
    return Cast(use.type, use.pos, complex_part(use.p, use.pos, use.stem == "cimag", operand))
