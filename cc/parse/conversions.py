"""The conversions that C applies without being asked (C11 6.3), made explicit, and casts."""

from .. import floats
from ..ctype import (
    ARRAY,
    BOOL,
    COMPLEX,
    COMPLEX_RANK,
    CONST,
    FLOAT,
    FUNCTION,
    INTEGER,
    LONG_LONG,
    NULLPTR,
    POINTER,
    STRUCT,
    UNION,
    UNSIGNED_LONG,
    UNSIGNED_LONG_LONG,
    VOID,
    VOID_TYPE,
    VOLATILE,
    CType,
    Field,
    alike,
    complex_of,
    pointer_to,
    quote,
    wrap,
)
from ..source import Note
from ..tree import (
    AddressOf,
    Assign,
    Binary,
    Call,
    Cast,
    CompoundLiteral,
    Declare,
    Deref,
    Expr,
    FloatConst,
    GlobalRef,
    IntConst,
    LocalRef,
    Member,
    addressed_symbol,
)
from .constants import converted_number
from .state import Abandon, Parser
lazy from .suggestions import report_incomplete

SINGLE_QUOTES_ADVICE = "double quotes make a string; a single character takes single quotes"


def value_of(p: Parser, node: Expr) -> Expr:
    """An expression used for its value: an array or function decays to a pointer."""
    type = node.type
    kind = type.kind
    if kind < STRUCT:
        return node
    if kind == ARRAY:
        return address(node, pointer_to(type.base), node.pos)
    if kind == FUNCTION:
        return AddressOf(pointer_to(type), node.pos, node)
    if type.size < 0:
        raise incomplete(p, node.pos, "cannot use a value of", type)
    return node


def address(node: Expr, pointer: CType, pos: int) -> Expr:
    """The address of an lvalue. That of a member of a constant address is constant, as in the old `offsetof`."""
    root = node
    offset = 0
    while type(root) is Member:
        offset += root.field.offset
        root = root.operand
    if type(root) is LocalRef:
        root.local.modified = True
    elif type(root) is Deref and type(root.operand) is IntConst:
        return IntConst(pointer, pos, wrap(root.operand.value + offset, pointer))
    return AddressOf(pointer, pos, node)


def incomplete(p: Parser, pos: int, action: str, type: CType) -> Abandon:
    """Reports that a type's size or members are needed, but unknown."""
    report_incomplete(p, pos, action, type)
    return Abandon()


def condition_of(p: Parser, node: Expr) -> Expr:
    """An expression used as true or false."""
    if node.type.kind > COMPLEX:
        node = value_of(p, node)
        if node.type.kind > COMPLEX:
            raise p.fail(node.pos, f"a condition must be a number or a pointer, but this is {quote(node.type)}")
    elif type(node) is Assign and node is not p.parenthesized:
        # Assigning a constant is next to never meant; other assignments are an old idiom.
        option = "constant-assignment" if type(node.right) in (IntConst, FloatConst) else "parentheses"
        advice = "write '==' to compare, or put the assignment in a second pair of parentheses"
        p.warn(option, node.pos, "this '=' assigns, and its result is used as a condition", advice)
    return node


def convert(node: Expr, target: CType) -> Expr:
    """Converts one scalar to another, unchecked. `target` has no qualifiers."""
    source = node.type
    if source.unqualified is target.unqualified:
        return node
    kind = target.kind
    if type(node) is IntConst:
        value = node.value
        if kind <= POINTER:
            if not target.minimum <= value <= target.maximum:
                value = 1 if kind == BOOL else wrap(value, target)
            return IntConst(target, node.pos, value)
        if kind == FLOAT:
            return FloatConst(target, node.pos, converted_number(value, source, target))
    elif type(node) is FloatConst and kind in (FLOAT, INTEGER):
        return (FloatConst if kind == FLOAT else IntConst)(
            target, node.pos, converted_number(node.bits, source, target)
        )
    return truncated(Cast(target, node.pos, node)) if target.precision else Cast(target, node.pos, node)


def truncated(node: Expr) -> Expr:
    """Cuts a result down to the precision of the wide bit-field in whose type it was computed."""
    type = node.type
    return node if type.signed else Binary(type, node.pos, "&", node, IntConst(type, node.pos, type.maximum))


def common_type(a: CType, b: CType) -> CType:
    """The usual arithmetic conversions (C11 6.3.1.8)."""
    a = a.promoted
    b = b.promoted
    if a is b:
        return a
    if a.rank < b.rank:
        a, b = b, a
    if a.rank > COMPLEX_RANK:
        return complex_of(common_type(a.base, b.base if b.kind == COMPLEX else b))
    return UNSIGNED_LONG_LONG if a is LONG_LONG and b is UNSIGNED_LONG else a


def is_null(node: Expr) -> bool:
    """Whether this is a null pointer constant."""
    if type(node) is not IntConst or node.value:
        return node.type.unqualified is NULLPTR
    return node.type.kind != POINTER or (node.type.base.kind == VOID and not node.type.base.qualifiers)


def is_string(node: Expr) -> bool:
    """Whether this is a string literal, decayed or not."""
    if type(node) is AddressOf:
        node = node.operand
    return type(node) is GlobalRef and node.symbol.is_string


def assigned(p: Parser, node: Expr, target: CType, action: str | tuple[Expr, int]) -> Expr:
    """Converts as if by assignment (C11 6.5.16.1). `action` is for messages: a noun, or a callee and an index."""
    source = node.type
    if source.kind >= STRUCT:
        node = value_of(p, node)
        source = node.type
    if source.unqualified is target.unqualified and source.kind != VOID:
        return node
    if target.qualifiers:
        target = target.unqualified
    if target.rank and source.rank:
        result = convert(node, target)
        if type(result) is IntConst and type(node) is IntConst and result.value != node.value:
            _check_fit(p, node, result)
        elif (
            type(node) is FloatConst
            and type(result) is IntConst
            and floats.to_int(source.size, node.bits) != result.value
        ):
            p.warn("overflow", node.pos, f"this number does not fit in {quote(target)}, and becomes {result.value}")
        return result
    if target.kind == POINTER:
        if source.kind == POINTER:
            if source.base is target.base:
                return node
            _check_pointers(p, node, target, action)
            return convert(node, target)
        if source.kind <= INTEGER:
            if type(node) is not IntConst or node.value:
                _mismatch(p, "int-conversion", node, target, action, "makes a pointer from an integer without a cast")
            return convert(node, target)
    elif source.kind == POINTER and target.kind <= INTEGER:
        if target.kind != BOOL:
            _mismatch(p, "int-conversion", node, target, action, "makes an integer from a pointer without a cast")
        return convert(node, target)
    elif target.kind == UNION and target.transparent and type(action) is tuple:
        for field in target.members:
            if _suits(node, field.type):
                return _union_of(p, target, field, convert(node, field.type.unqualified))
    _mismatch(p, None, node, target, action, "has incompatible types")
    raise Abandon


def _check_fit(p: Parser, node: IntConst, result: IntConst) -> None:
    """Warns of a constant that loses bits. As in gcc, one that merely changes its sign passes."""
    bits = 8 * result.type.size
    keeps_bits = -(1 << bits - 1) <= node.value < 1 << bits or wrap(result.value, node.type) == node.value
    if result.type.kind == INTEGER and not keeps_bits and not p.quiet:
        p.warn("overflow", node.pos, f"{node.value} does not fit in {quote(result.type)}, and becomes {result.value}")


def _check_pointers(p: Parser, node: Expr, target: CType, action: str | tuple[Expr, int]) -> None:
    have, want = node.type.base, target.base
    if have.kind == VOID or want.kind == VOID or alike(have, want):
        lost = have.qualifiers & ~want.qualifiers
        if lost & (CONST | VOLATILE) and want.kind != FUNCTION:
            word = "const" if lost & CONST else "volatile"
            _mismatch(p, "discarded-qualifiers", node, target, action, f"discards '{word}' from what is pointed to")
    elif have.kind == want.kind == INTEGER and have.size == want.size and have.rank >> 1 == want.rank >> 1:
        if p.reporter.enabled("pointer-sign"):
            _mismatch(p, "pointer-sign", node, target, action, "mixes pointers to signed and unsigned types")
    else:
        _mismatch(p, "incompatible-pointer-types", node, target, action, "has incompatible pointer types")


def _mismatch(
    p: Parser, option: str | None, node: Expr, target: CType, action: str | tuple[Expr, int], problem: str
) -> None:
    """Reports a conversion: as a warning with this option, or without one as an error."""
    source = node.type
    notes: list[Note] = []
    if source.kind == VOID:
        problem = "uses a function's result, but it returns nothing" if type(node) is Call else "has no value"
    elif target.kind == POINTER and alike(target.base, source):
        notes.append("to take its address, put '&' before it")
    elif is_string(node):
        if target.kind == INTEGER and target.size == 1:
            notes.append(SINGLE_QUOTES_ADVICE)
    elif source.kind == POINTER and source.base.kind == FUNCTION and target.kind != POINTER:
        notes.append("to call the function, put parentheses after its name")
    elif source.kind == POINTER and alike(source.base, target):
        notes.append(
            "remove the '&'"
            if type(node) is AddressOf and node.pos != node.operand.pos
            else "to get what it points to, put '*' before it"
        )
    if not isinstance(action, str):
        callee, index = action
        symbol = addressed_symbol(callee)
        action = f"argument {index + 1} of '{symbol.name}'" if symbol else f"argument {index + 1}"
        if symbol and symbol not in p.provisional:
            notes.append((symbol.pos, f"'{symbol.name}' is declared here"))
    message = f"{action} {problem}: expected {quote(target)}, but got {quote(source)}"
    if option is None:
        p.error(node.pos, message, *notes)
    else:
        p.warn(option, node.pos, message, *notes)


def _suits(node: Expr, member: CType) -> bool:
    """Whether an argument selects this member of a transparent union."""
    source = node.type
    if member.kind == POINTER and source.kind == POINTER:
        return VOID in (member.base.kind, source.base.kind) or alike(member.base, source.base)
    return alike(member, source) or (member.kind == POINTER and is_null(node))


def _union_of(p: Parser, union: CType, field: Field, node: Expr) -> Expr:
    items = [(0, field if field.bit_width >= 0 else None, node)]
    return CompoundLiteral(union, node.pos, Declare(node.pos, p.temporary(union, node.pos), items))


def cast(p: Parser, pos: int, target: CType, node: Expr) -> Expr:
    """`(target) node`."""
    source = node.type
    if source.kind >= STRUCT:
        node = value_of(p, node)
        source = node.type
    if target.qualifiers:
        target = target.unqualified
    kind = target.kind
    if kind == VOID:
        return Cast(VOID_TYPE, pos, node)
    if kind > COMPLEX or source.kind > COMPLEX:
        return _cast_aggregate(p, pos, target, node)
    if (kind == POINTER) != (source.kind == POINTER):
        other = source if kind == POINTER else target
        if other.kind > POINTER:
            raise p.fail(pos, f"cannot cast {quote(source)} to {quote(target)}")
        if other.size != 8 and other.kind != BOOL and other.enumerators is None and type(node) is not IntConst:
            option = "int-to-pointer-cast" if kind == POINTER else "pointer-to-int-cast"
            p.warn(option, pos, f"cast from {quote(source)} to {quote(target)}, which has a different size")
    if type(node) is IntConst:
        if source.unqualified is target.unqualified:
            return IntConst(target, pos, node.value)
        return convert(node, target)
    return convert(node, target) if type(node) is FloatConst else Cast(target, pos, node)


def _cast_aggregate(p: Parser, pos: int, target: CType, node: Expr) -> Expr:
    """GNU C can cast a struct to its own type, and a value to a union that has a member of its type."""
    if target.kind in (STRUCT, UNION) and target.size >= 0:
        if target.unqualified is node.type.unqualified:
            return node
        for field in target.members if target.kind == UNION else ():
            if alike(field.type, node.type):
                return _union_of(p, target, field, node)
    raise p.fail(pos, f"cannot cast {quote(node.type)} to {quote(target)}")
