"""The types of C's operators (C11 6.5). Each function checks its operands, converts them, and builds the node.

Integer constants are folded on the spot, unless the result is undefined: that stays for the run time and `--check`.
"""

from collections.abc import Callable

from .. import floats
from ..ctype import (
    ARRAY,
    COMPLEX,
    CONST,
    FLOAT,
    FUNCTION,
    INT,
    INTEGER,
    INTEGER_OPERATIONS,
    LONG,
    POINTER,
    STRUCT,
    UNION,
    UNSIGNED_LONG,
    VOID,
    VOID_POINTER,
    VOID_TYPE,
    CType,
    alike,
    composite,
    is_complete,
    pointer_to,
    qualified,
    quote,
    without_qualifiers,
    wrap,
)
from ..source import Note
from ..tree import (
    Assign,
    Binary,
    Cast,
    Comma,
    Compare,
    Complement,
    CompoundLiteral,
    Conditional,
    Deref,
    Expr,
    FloatConst,
    GlobalRef,
    IntConst,
    LocalRef,
    Logical,
    Member,
    Negate,
    Not,
    OldValue,
    PointerAdd,
    Update,
    UpdateOperand,
    entity_of,
)
from .conversions import (
    SINGLE_QUOTES_ADVICE,
    address,
    assigned,
    common_type,
    condition_of,
    convert,
    incomplete,
    is_null,
    is_string,
    truncated,
    value_of,
)
from .state import Abandon, Parser

type Builder = Callable[[Parser, int, str, Expr, Expr], Expr]


def _invalid(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Abandon:
    kinds = (left.type.kind, right.type.kind)
    notes = []
    if operator == "%" and FLOAT in kinds:
        notes.append("for the remainder of floating-point numbers, use 'fmod' from <math.h>")
    elif operator == "^" and FLOAT in kinds:
        notes.append("'^' is exclusive or; for a power, use 'pow' from <math.h>")
    elif operator in ("==", "!=") and kinds == (STRUCT, STRUCT):
        notes.append("structs are compared member by member")
    elif operator == "+" and kinds == (POINTER, POINTER) and left.type.base.size == 1:
        notes.append("to join strings, use 'strcat' or 'snprintf'")
    elif operator == "&" and is_string(left):
        notes.append("is a ',' missing before the '&'?")
    return p.fail(pos, f"invalid operands to '{operator}': {quote(left.type)} and {quote(right.type)}", *notes)


# Arithmetic.


def arithmetic(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Expr:
    """`+ - * / % & | ^`."""
    a = left.type
    b = right.type
    if not (a.rank and b.rank):
        return _pointer_arithmetic(p, pos, operator, value_of(p, left), value_of(p, right))
    result = a.promoted
    if result is not b.promoted:
        result = common_type(a, b)
    if result.kind != INTEGER:
        if operator not in "+-*/":
            raise _invalid(p, pos, operator, left, right)
        left = convert(left, result.base if result.kind == COMPLEX and a.kind != COMPLEX else result)
        right = convert(right, result.base if result.kind == COMPLEX and b.kind != COMPLEX else result)
        return Binary(result, pos, operator, left, right)
    if a.unqualified is not result:
        left = convert(left, result)
    if b.unqualified is not result:
        right = convert(right, result)
    if type(right) is IntConst:
        if not right.value and operator in "/%":
            if not p.quiet:
                p.warn("div-by-zero", pos, "division by zero")
        elif type(left) is IntConst:
            value = INTEGER_OPERATIONS[operator](left.value, right.value)
            if result.minimum <= value <= result.maximum:
                return IntConst(result, pos, value)
            if _may_wrap(p, pos, value, result):
                return IntConst(result, pos, wrap(value, result))
    node = Binary(result, pos, operator, left, right)
    return truncated(node) if result.precision else node


def _may_wrap(p: Parser, pos: int, value: int, type: CType) -> bool:
    """Whether a constant result beyond its type is well defined. Warns if it is not."""
    if not type.signed or p.options.wrapv:
        return True
    if not p.quiet:
        p.warn("overflow", pos, f"integer overflow: the result, {value}, does not fit in {quote(type)}")
    return False


def _pointer_arithmetic(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Expr:
    a, b = left.type, right.type
    if a.kind == POINTER and b.kind <= INTEGER and operator in "+-":
        return pointer_add(p, pos, left, right, 1 if operator == "+" else -1)
    if b.kind == POINTER and a.kind <= INTEGER and operator == "+":
        return pointer_add(p, pos, right, left, 1)
    if a.kind == b.kind == POINTER and operator == "-" and alike(a.base, b.base):
        if a.base.size < 0 and not a.base.size_variable:
            raise incomplete(p, pos, "cannot subtract pointers to", a.base)
        if a.base.size == 0:
            raise p.fail(pos, f"cannot subtract pointers to {quote(a.base)}, whose size is zero")
        left, right, size = convert(left, LONG), convert(right, LONG), convert(size_of(a.base, pos), LONG)
        if type(left) is IntConst and type(right) is IntConst and type(size) is IntConst:
            return IntConst(LONG, pos, wrap(left.value - right.value, LONG) // size.value)
        difference = Binary(LONG, pos, "-", left, right)
        return difference if a.base.size == 1 else Binary(LONG, pos, "exact/", difference, size)
    raise _invalid(p, pos, operator, left, right)


def pointer_add(p: Parser, pos: int, pointer: Expr, index: Expr, sign: int) -> Expr:
    result = pointer.type
    if result.qualifiers:
        result = result.unqualified
    scale = result.base.size
    if index.type.size != 8:
        index = convert(index, LONG)
    if scale < 0:
        if not result.base.size_variable:
            raise incomplete(p, pos, "cannot do arithmetic on a pointer to", result.base)
        index = Binary(LONG, pos, "*", convert(index, LONG), convert(size_of(result.base, pos), LONG))
        scale = 1
    if type(pointer) is IntConst and type(index) is IntConst:
        return IntConst(result, pos, wrap(pointer.value + index.value * scale * sign, result))
    return PointerAdd(result, pos, pointer, index, scale * sign)


def size_of(type: CType, pos: int) -> Expr:
    """The size of a complete type, constant or not."""
    if type.size_variable:
        return LocalRef(UNSIGNED_LONG, pos, type.size_variable)
    return IntConst(UNSIGNED_LONG, pos, type.size)


def shift(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Expr:
    if left.type.kind > INTEGER or right.type.kind > INTEGER:
        raise _invalid(p, pos, operator, value_of(p, left), value_of(p, right))
    result = left.type.promoted
    left = convert(left, result)
    right = convert(right, right.type.promoted)
    if type(right) is IntConst:
        count = right.value
        width = 8 * result.size
        if not 0 <= count < width:
            if not p.quiet:
                option = "shift-count-negative" if count < 0 else "shift-count-overflow"
                p.warn(option, pos, f"shift by {count}, but {quote(result)} can only be shifted by 0 to {width - 1}")
        elif type(left) is IntConst:
            value = INTEGER_OPERATIONS[operator](left.value, count)
            # GNU C defines `1 << 31` and `-1 << 1`: only the loss of bits is an overflow.
            if result.minimum <= value < 1 << width or _may_wrap(p, pos, value, result):
                return IntConst(result, pos, wrap(value, result))
    node = Binary(result, pos, operator, left, right)
    return truncated(node) if result.precision else node


def unary(p: Parser, pos: int, operator: str, operand: Expr) -> Expr:
    """`+ - ~`."""
    result = operand.type.promoted
    if not result.rank or (operator == "~" and result.kind == FLOAT):
        raise p.fail(pos, f"invalid operand to unary '{operator}': {quote(operand.type)}")
    if operator == "+" and type(operand) not in (IntConst, FloatConst):
        return Cast(result, pos, operand)
    operand = convert(operand, result)
    if operator == "+":
        return operand
    if type(operand) is IntConst:
        value = -operand.value if operator == "-" else ~operand.value
        if value <= result.maximum or _may_wrap(p, pos, value, result):
            return IntConst(result, pos, wrap(value, result))
    elif type(operand) is FloatConst:
        return FloatConst(result, pos, floats.negate(result.size, operand.bits))
    node = Negate(result, pos, operand) if operator == "-" else Complement(result, pos, operand)
    return truncated(node) if result.precision else node


# Truth.


def compare(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Expr:
    a = left.type
    b = right.type
    if type(left) is Compare and left is not p.parenthesized:
        _check_chain(p, pos, operator, left)
    if a.rank and b.rank:
        common = a.promoted
        if common is not b.promoted:
            common = common_type(a, b)
            if p.warns_of_signs and not common.signed:
                _check_signs(p, pos, operator, left, right, common)
        if common.kind == COMPLEX and operator not in ("==", "!="):
            raise _invalid(p, pos, operator, left, right)
        if a.unqualified is not common:
            left = convert(left, common)
        if b.unqualified is not common:
            right = convert(right, common)
    else:
        left, right = _comparable_pointers(p, pos, operator, value_of(p, left), value_of(p, right))
    if type(right) is IntConst and type(left) is IntConst:
        return IntConst(INT, pos, int(INTEGER_OPERATIONS[operator](left.value, right.value)))
    return Compare(INT, pos, operator, left, right)


def _check_chain(p: Parser, pos: int, operator: str, left: Compare) -> None:
    # Parentheses in the right operand would hide any around the left, so it must be one token.
    if {operator[0], left.operator[0]} <= {"<", ">"} and p.texts[p.at - 2] == operator and not p.quiet:
        message = f"this '{operator}' compares the 0 or 1 that the '{left.operator}' before it gives"
        p.warn("chained-comparison", pos, message, "to test for a range, write 'low < x && x < high'")


def _comparable_pointers(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> tuple[Expr, Expr]:
    a, b = left.type, right.type
    if a.kind > POINTER or b.kind > POINTER:
        raise _invalid(p, pos, operator, left, right)
    if a.kind == b.kind:
        if (is_string(left) and not is_null(right)) or (is_string(right) and not is_null(left)):
            p.warn("address", pos, f"'{operator}' compares where strings are, not what they say", "use 'strcmp'")
        if a.base is not b.base and a.base.kind != VOID and b.base.kind != VOID and not alike(a.base, b.base):
            p.warn(
                "compare-distinct-pointer-types", pos, f"comparison of distinct pointer types {quote(a)} and {quote(b)}"
            )
        return left, right
    integer = right if a.kind == POINTER else left
    if type(integer) is not IntConst or integer.value:
        notes = [SINGLE_QUOTES_ADVICE] if is_string(left) or is_string(right) else []
        p.warn("", pos, f"comparison between a pointer and an integer: {quote(a)} and {quote(b)}", *notes)
    return (left, convert(right, a.unqualified)) if a.kind == POINTER else (convert(left, b.unqualified), right)


def _check_signs(p: Parser, pos: int, operator: str, left: Expr, right: Expr, common: CType) -> None:
    signed, unsigned = (left, right) if left.type.promoted.signed else (right, left)
    if p.quiet or not _may_be_negative(signed):
        return
    if operator in ("==", "!=") and type(unsigned) is IntConst and unsigned.value <= common.maximum >> 1:
        return
    message = f"comparison of integers of different signedness: {quote(left.type)} and {quote(right.type)}"
    p.warn("sign-compare", pos, message, "a negative value becomes a huge positive one before it is compared")


def _may_be_negative(node: Expr) -> bool:
    while type(node) is Binary and node.operator in ("&", "|", "^", ">>", "/", "%"):
        if node.operator not in (">>", "%") and _may_be_negative(node.right) != (node.operator == "&"):
            return node.operator != "&"
        node = node.left
    if type(node) is IntConst:
        return node.value < 0
    if type(node) is Cast and node.operand.type.kind <= INTEGER and node.operand.type.size < node.type.size:
        return node.type.signed and _may_be_negative(node.operand)
    if type(node) is Conditional:
        return _may_be_negative(node.then) or _may_be_negative(node.otherwise)
    return node.type.signed and not isinstance(node, Compare | Logical | Not)


def logical(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Expr:
    """`&&` or `||`, whose left operand is a condition already."""
    right = condition_of(p, right)
    if type(left) is IntConst and type(right) is IntConst:
        holds = left.value and right.value if operator == "&&" else left.value or right.value
        return IntConst(INT, pos, int(holds != 0))
    return Logical(INT, pos, operator, left, right)


def logical_not(p: Parser, pos: int, operand: Expr) -> Expr:
    operand = condition_of(p, operand)
    return IntConst(INT, pos, int(not operand.value)) if type(operand) is IntConst else Not(INT, pos, operand)


def conditional(p: Parser, pos: int, condition: Expr, then: Expr, otherwise: Expr) -> Expr:
    then, otherwise = value_of(p, then), value_of(p, otherwise)
    result = _conditional_type(p, pos, then, otherwise)
    then, otherwise = convert(then, result), convert(otherwise, result)
    if type(condition) is IntConst and type(then) is IntConst and type(otherwise) is IntConst:
        return then if condition.value else otherwise
    return Conditional(result, pos, condition, then, otherwise)


def _conditional_type(p: Parser, pos: int, then: Expr, otherwise: Expr) -> CType:
    """C11 6.5.15p5."""
    a, b = then.type, otherwise.type
    if a.rank and b.rank:
        return common_type(a, b)
    if a.unqualified is b.unqualified:
        return a.unqualified
    if VOID in (a.kind, b.kind):
        return VOID_TYPE
    problem = f"the two results of '?:' have different types: {quote(a)} and {quote(b)}"
    if a.kind > POINTER or b.kind > POINTER:
        raise p.fail(pos, problem)
    if a.kind == POINTER and is_null(otherwise):
        return a.unqualified
    if b.kind == POINTER and is_null(then):
        return b.unqualified
    if a.kind != b.kind:
        p.warn("int-conversion", pos, problem)
        return (a if a.kind == POINTER else b).unqualified
    qualifiers = a.base.qualifiers | b.base.qualifiers
    if VOID in (a.base.kind, b.base.kind):
        return pointer_to(qualified(VOID_TYPE, qualifiers))
    if alike(a.base, b.base):
        return pointer_to(qualified(composite(a.base, b.base), qualifiers))
    p.warn("incompatible-pointer-types", pos, problem)
    return VOID_POINTER


def comma(p: Parser, pos: int, operator: str, left: Expr, right: Expr) -> Expr:
    right = value_of(p, right)
    return Comma(without_qualifiers(right.type), pos, ",", value_of(p, left), right)


def after(actions: list[Expr], result: Expr) -> Expr:
    """`result`, with some actions of the parser's own done first."""
    for action in reversed(actions):
        result = Comma(without_qualifiers(result.type), result.pos, ",", action, result)
    return result


# Objects.


def is_lvalue(node: Expr) -> bool:
    while type(node) is Member:
        node = node.operand
    return type(node) in (LocalRef, Deref, GlobalRef, CompoundLiteral)


def address_of(p: Parser, pos: int, operand: Expr) -> Expr:
    root = operand
    while type(root) is Member:
        root = root.operand
    if not is_lvalue(root):
        raise p.fail(pos, "cannot take the address of a value that is not stored anywhere (it is not an lvalue)")
    if type(operand) is Member and operand.field.bit_width >= 0:
        raise p.fail(pos, f"cannot take the address of bit-field '{operand.field.name}'")
    if type(root) is LocalRef and not root.local.addressable:
        p.error(pos, f"cannot take the address of register variable '{root.local.name}'")
    return address(operand, pointer_to(operand.type), pos)


def dereference(p: Parser, pos: int, operand: Expr) -> Expr:
    if operand.type.kind != POINTER:
        operand = value_of(p, operand)
        if operand.type.kind != POINTER:
            is_power = p.texts[p.at - 3 : p.at - 1] == ["*", "*"] and operand.type.rank > 0
            notes = ["C has no '**'; for a power, use 'pow' from <math.h>"] if is_power else []
            raise p.fail(pos, f"unary '*' needs a pointer, but this is {quote(operand.type)}", *notes)
    return Deref(operand.type.base, pos, operand)


def subscript(p: Parser, pos: int, pointer: Expr, index: Expr) -> Expr:
    if pointer.type.kind != POINTER:
        pointer = value_of(p, pointer)
        if pointer.type.kind != POINTER:
            if index.type.kind not in (POINTER, ARRAY):
                raise p.fail(pos, f"only an array or a pointer can be indexed, but this is {quote(pointer.type)}")
            pointer, index = value_of(p, index), pointer
    if index.type.kind > INTEGER:
        raise p.fail(index.pos, f"an array index must be an integer, but this is {quote(index.type)}")
    element = pointer.type.base
    if element.kind == FUNCTION:
        raise p.fail(pos, "a function cannot be indexed; call it with '(' and ')'")
    return Deref(element, pos, pointer_add(p, pos, pointer, index, 1))


def check_modifiable(p: Parser, pos: int, operator: str, target: Expr) -> None:
    """C11 6.3.2.1p1. Also notes that a variable changes."""
    root = target
    while type(root) is Member:
        root = root.operand
    if type(root) is LocalRef:
        root.local.modified = True
    elif type(root) is not Deref and not is_lvalue(root):
        notes = ["to compare two values, write '=='"] if operator == "=" and type(root) in (Binary, Logical) else []
        raise p.fail(
            pos, f"'{operator}' needs something to store into, but this is only a value (not an lvalue)", *notes
        )
    stored = target.type
    if stored.kind >= STRUCT:
        if stored.kind == ARRAY:
            advice = "to copy a string, use 'strcpy'" if stored.base.size == 1 else "to copy its elements, use 'memcpy'"
            raise p.fail(pos, f"'{operator}' cannot change a whole array", *([advice] if operator == "=" else []))
        if stored.kind > UNION:
            raise p.fail(pos, f"'{operator}' cannot change {'a function' if stored.kind == FUNCTION else 'void'}")
        if not is_complete(stored):
            raise incomplete(p, pos, "cannot assign to", stored)
        if stored.has_const_member:
            p.error(pos, f"'{operator}' cannot change {quote(stored)}, as it has a const member")
    if stored.qualifiers & CONST:
        _report_read_only(p, pos, operator, target)


def _report_read_only(p: Parser, pos: int, operator: str, target: Expr) -> None:
    named = entity_of(target)
    if named is None:
        p.error(pos, f"'{operator}' cannot change a read-only location of type {quote(target.type)}")
        return
    notes: list[Note] = [(named.pos, "it is declared const here")] if named.type.qualifiers & CONST else []
    p.error(pos, f"'{operator}' cannot change '{named.name}', which is read-only", *notes)


def assign(p: Parser, pos: int, target: Expr, value: Expr) -> Expr:
    check_modifiable(p, pos, "=", target)
    stored = target.type
    return Assign(
        stored.unqualified if stored.qualifiers else stored, pos, "=", target, assigned(p, value, stored, "assignment")
    )


def update(p: Parser, pos: int, spelling: str, target: Expr, operand: Expr, postfix: bool = False) -> Expr:
    """`+=` and its like, `++` and `--`."""
    check_modifiable(p, pos, spelling, target)
    stored = without_qualifiers(target.type)
    if stored.kind > COMPLEX:
        raise p.fail(pos, f"'{spelling}' needs a number or a pointer, but this is {quote(stored)}")
    stand_in = operand
    if type(operand) is not IntConst:
        operand = value_of(p, operand)
        stand_in = UpdateOperand(without_qualifiers(operand.type), pos)
    operator = spelling[:-1]
    result = (shift if operator in ("<<", ">>") else arithmetic)(p, pos, operator, OldValue(stored, pos), stand_in)
    return Update(stored, pos, target, operand, assigned(p, result, stored, "assignment"), postfix)
