"""The grammar of expressions.

C's fifteen levels of precedence are a table rather than fifteen functions, so that reading `x` takes one call. An
expression is an operand, found by its first token, and then any operators that bind at least as tightly as the caller
allows. What the operators mean is in `operators`.
"""

from collections.abc import Callable
lazy from typing import Any

from ..ctype import (
    BOOL_TYPE,
    FUNCTION,
    INT,
    NULLPTR,
    UNSIGNED_LONG,
    VOID,
    VOID_POINTER,
    CType,
    compatible,
    is_complete,
    quote,
    without_qualifiers,
)
from ..tree import Assign, Comma, Expr, Global, GlobalRef, IntConst, LabelAddress, Local, LocalRef, Member
from . import calls, declarators, initializers, literals, operators, statements
from .constants import integer_value
from .conversions import cast, condition_of, incomplete, value_of
from .members import complex_part, member_access
from .scope import BROKEN, Alias, Constant, Typedef
from .state import MAX_NESTING, Abandon, Parser
lazy from .builtins import builtin
lazy from .suggestions import report_undeclared

COMMA, ASSIGNMENT, CONDITIONAL, OR, AND = range(1, 6)
BIT_OR, BIT_XOR, BIT_AND, EQUALITY, RELATION, SHIFT, SUM, PRODUCT, UNARY, POSTFIX = range(6, 16)

_BUILTIN_PREFIXES = ("__builtin_", "__sync_", "__atomic_")


# expression: operand (postfix | binary-operator expression)*
def expression(p: Parser, floor: int = COMMA) -> Expr:
    """Reads as far as the first operator whose precedence is below `floor`."""
    texts = p.texts
    at = p.at
    meaning = p.names.get(texts[at])
    left: Expr
    if type(meaning) is Local:
        meaning.used = True
        left = LocalRef(meaning.type, p.positions[at], meaning)
        p.at = at + 1
    elif type(meaning) is Constant:
        left = IntConst(meaning.type, p.positions[at], meaning.value)
        p.at = at + 1
    elif type(meaning) is Global:
        left = reference(p, meaning, p.positions[at])
        p.at = at + 1
    else:
        left = _OPERANDS.get(texts[at], _other_operand)(p)
    postfixes = 0
    while True:
        at = p.at
        text = texts[at]
        precedence, build, rule = _OPERATORS.get(text, _NO_OPERATOR)
        if precedence < floor:
            return left
        if build:
            p.at = at + 1
            left = build(p, p.positions[at], text, left, expression(p, precedence + 1))
        else:
            left = rule(p, left, text)
            if precedence == POSTFIX:
                postfixes += 1
                if postfixes > MAX_NESTING:
                    raise p.too_deep()


def nested(p: Parser, floor: int = COMMA) -> Expr:
    """An expression within another, which counts toward the limit on nesting."""
    p.depth += 1
    if p.depth > MAX_NESTING:
        raise p.too_deep()
    node = expression(p, floor)
    p.depth -= 1
    return node


def unevaluated(p: Parser, floor: int) -> Expr:
    """An expression that is there only for its type, and so calls and refers to nothing."""
    calls_before, references_before = len(p.calls), len(p.references)
    p.quiet += 1
    node = nested(p, floor)
    p.quiet -= 1
    if node.type.size_variable is None:
        del p.calls[calls_before:], p.references[references_before:]
    return node


# constant-expression: conditional-expression
def integer_constant(p: Parser, what: str) -> IntConst:
    pos = p.pos
    node = nested(p, CONDITIONAL)
    value = integer_value(p, node)
    if value is None:
        raise p.fail(pos, f"{what} must be an integer constant", end=p.positions[p.at - 1])
    return IntConst(node.type, pos, value)


def reference(p: Parser, symbol: Global, pos: int) -> Expr:
    symbol.used = True
    p.references.append(symbol)
    if "deprecated" in symbol.attributes:
        reason = symbol.attributes["deprecated"]
        message = f"'{symbol.name}' is deprecated" + (f": {reason}" if reason else "")
        p.warn("deprecated-declarations", pos, message, (symbol.pos, "it is declared here"))
    return GlobalRef(symbol.type, pos, symbol)


# Operands.


# operand: constant | string | name | keyword ...
def _other_operand(p: Parser) -> Expr:
    text = p.texts[p.at]
    if text[-1:] == '"':
        return literals.string(p)
    if text in p.keywords:
        rule = _KEYWORD_OPERANDS.get(p.keywords[text])
        if rule:
            return rule(p)
    elif p.is_name(text):
        return _other_name(p, text)
    elif text[-1:] == "'" or text.removeprefix(".")[:1].isdigit():
        return literals.constant(p)
    raise p.unexpected("an expression")


def _other_name(p: Parser, name: str) -> Expr:
    """A name that is no variable, function or enumerator."""
    meaning = p.names.get(name)
    pos = p.pos
    if type(meaning) is Typedef:
        raise p.fail(pos, f"expected an expression, but '{name}' is a type")
    p.at += 1
    if type(meaning) is Alias:
        return meaning.expression
    if name.startswith(_BUILTIN_PREFIXES) and (node := builtin(p, name, pos)):
        return node
    if p.texts[p.at] == "(" and meaning is None:
        return reference(p, calls.implicit_declaration(p, name, pos), pos)
    if meaning is not BROKEN:
        report_undeclared(p, name, pos)
    raise Abandon


# operand: "(" expression ")" | "(" block ")" | "(" type-name ")" (unary | braced-initializer)
def _parenthesized(p: Parser) -> Expr:
    at = p.at = p.at + 1
    text = p.texts[at]
    if text in p.type_words or type(p.names.get(text)) is Typedef:
        pos = p.positions[at - 1]
        pending = len(p.pending)
        target = declarators.type_name(p)
        p.expect(")")
        if p.texts[p.at] == "{":
            return initializers.compound_literal(p, pos, target, pending)
        if len(p.pending) > pending:
            return operators.after(p.take_pending(pending), cast(p, pos, target, nested(p, UNARY)))
        return cast(p, pos, target, nested(p, UNARY))
    node = statements.statement_expression(p) if text == "{" else nested(p)
    if p.texts[p.at] != ")":
        p.missing(")")
    p.at += 1
    p.parenthesized = node
    return node


# unary: ("+" | "-" | "~" | "!" | "*" | "&" | "++" | "--") unary
def _prefixed(p: Parser) -> Expr:
    at = p.at
    operator = p.texts[at]
    pos = p.positions[at]
    p.at = at + 1
    operand = nested(p, UNARY)
    if operator == "*":
        return operators.dereference(p, pos, operand)
    if operator == "&":
        return operators.address_of(p, pos, operand)
    if operator == "!":
        return operators.logical_not(p, pos, operand)
    if len(operator) == 2:
        return operators.update(p, pos, operator, operand, IntConst(INT, pos, 1))
    return operators.unary(p, pos, operator, operand)


# unary: "&&" label
def _label_address(p: Parser) -> Expr:
    pos = p.pos
    if not p.body or not p.is_name(p.texts[p.at + 1]):
        raise p.unexpected("an expression")
    p.at += 1
    label = statements.named_label(p)
    function = p.body.function
    if not hasattr(label, "function"):
        label.function = function.symbol
        function.addressed_labels.append(label)
    return LabelAddress(VOID_POINTER, pos, label)


# type-or-operand: "(" type-name ")" | unary
def _type_or_operand(p: Parser) -> tuple[CType, Expr | None]:
    keyword, pos = p.texts[p.at], p.pos
    at = p.at = p.at + 1
    if p.texts[at] == "(" and p.starts_type(p.texts[at + 1]) and p.texts[p.closing(at) + 1] != "{":
        p.at += 1
        measured, operand = declarators.type_name(p), None
        p.expect(")")
    else:
        operand = unevaluated(p, UNARY)
        measured = operand.type
        if type(operand) is Member and operand.field.bit_width >= 0:
            raise p.fail(pos, f"'{keyword}' cannot be applied to bit-field '{operand.field.name}'")
    if measured.size < 0 and not is_complete(measured) and (keyword == "sizeof" or operand is None):
        raise incomplete(p, pos, f"'{keyword}' cannot be applied to", measured)
    return measured, operand


# unary: "sizeof" type-or-operand
def _sizeof(p: Parser) -> Expr:
    pos = p.pos
    pending = len(p.pending)
    measured, operand = _type_or_operand(p)
    if measured.kind in (FUNCTION, VOID):
        p.warn("pointer-arith", pos, f"'sizeof' applied to {quote(measured)}")
    elif type(operand) is LocalRef and operand.local.declared_as_array:
        message = f"'{operand.local.name}' is a parameter, so 'sizeof' gives the size of a pointer, not of the array"
        p.warn("sizeof-array-argument", pos, message, (operand.local.pos, "it is declared here"))
    actions = p.take_pending(pending)
    if not measured.size_variable:
        return IntConst(UNSIGNED_LONG, pos, measured.size)
    if operand and type(operand) is not LocalRef:
        actions.append(value_of(p, operand))
    return operators.after(actions, operators.size_of(measured, pos))


# unary: "_Alignof" type-or-operand
def _alignof(p: Parser) -> Expr:
    pos = p.pos
    pending = len(p.pending)
    measured, operand = _type_or_operand(p)
    del p.pending[pending:]
    align = measured.align
    if type(operand) is Member:
        align = operand.field.align
    elif type(operand) is LocalRef:
        align = max(align, operand.local.align)
    elif type(operand) is GlobalRef:
        align = max(align, operand.symbol.align)
    return IntConst(UNSIGNED_LONG, pos, align)


# operand: "_Generic" "(" assignment ("," (type-name | "default") ":" assignment)+ ")"
def _generic(p: Parser) -> Expr:
    pos = p.pos
    p.at += 1
    p.expect("(")
    control = without_qualifiers(value_of(p, unevaluated(p, ASSIGNMENT)).type)
    seen: list[CType] = []
    chosen = default = None
    while p.accept(","):
        start = p.pos
        candidate = None if p.accept("default") else declarators.type_name(p)
        p.expect(":")
        if candidate is None:
            if default is not None:
                p.error(start, "'_Generic' has two defaults")
            default = p.at
        else:
            if any(compatible(candidate, other) for other in seen):
                p.error(start, f"'_Generic' has two choices for {quote(candidate)}")
            seen.append(candidate)
        if candidate and compatible(candidate, control):
            chosen = nested(p, ASSIGNMENT)
        elif candidate or chosen:
            unevaluated(p, ASSIGNMENT)
        else:
            fallback = nested(p, ASSIGNMENT)
    p.expect(")")
    if chosen is None and default is None:
        raise p.fail(pos, f"'_Generic' has no choice for {quote(control)}")
    return chosen or fallback


# unary: ("__extension__" | "__real__" | "__imag__") unary
def _gnu_prefixed(p: Parser) -> Expr:
    keyword, pos = p.keyword(), p.pos
    p.at += 1
    operand = nested(p, UNARY)
    return operand if keyword == "__extension__" else complex_part(p, pos, keyword == "__imag__", operand)


# operand: "true" | "false" | "nullptr" | "__func__"
def _predefined(p: Parser) -> Expr:
    keyword, pos = p.keyword(), p.pos
    p.at += 1
    if keyword == "__func__":
        return literals.string_of(p, pos, p.body.function.symbol.name.encode() if p.body else b"", p.char)
    return IntConst(NULLPTR if keyword == "nullptr" else BOOL_TYPE, pos, int(keyword == "true"))


# Operators that are more than a sign between two operands.


# postfix: operand "[" expression "]"
def _subscript(p: Parser, left: Expr, _: str) -> Expr:
    pos = p.positions[p.at]
    p.at += 1
    index = nested(p)
    if type(index) is Comma and type(index.left) in (IntConst, LocalRef) and index is not p.parenthesized:
        advice = "each index takes brackets of its own, as in 'a[i][j]'"
        p.warn("comma-subscript", index.pos, "this ',' throws away the index before it", advice)
    p.expect("]")
    return operators.subscript(p, pos, left, index)


# postfix: operand ("++" | "--")
def _postfix_update(p: Parser, left: Expr, operator: str) -> Expr:
    pos = p.positions[p.at]
    p.at += 1
    return operators.update(p, pos, operator, left, IntConst(INT, pos, 1), postfix=True)


# assignment: unary ("=" | "+=" | "-=" ...) assignment
def _assignment(p: Parser, left: Expr, operator: str) -> Expr:
    pos = p.positions[p.at]
    p.at += 1
    if operator == "=":
        return operators.assign(p, pos, left, nested(p, ASSIGNMENT))
    return operators.update(p, pos, operator, left, nested(p, ASSIGNMENT))


def _branch(p: Parser, floor: int, condition: Expr, taken_if: bool) -> Expr:
    """An operand that is evaluated only if `condition` comes out as `taken_if`."""
    if type(condition) is not IntConst or bool(condition.value) == taken_if:
        return nested(p, floor)
    p.quiet += 1
    node = nested(p, floor)
    p.quiet -= 1
    return node


# logical: expression ("&&" | "||") expression
def _logical(p: Parser, left: Expr, operator: str) -> Expr:
    pos = p.positions[p.at]
    p.at += 1
    left = condition_of(p, left)
    right = _branch(p, BIT_OR, left, True) if operator == "&&" else _branch(p, AND, left, False)
    return operators.logical(p, pos, operator, left, right)


# conditional: expression "?" expression? ":" conditional
def _conditional(p: Parser, left: Expr, _: str) -> Expr:
    pos = p.pos
    p.at += 1
    condition = then = condition_of(p, left)
    if p.texts[p.at] != ":":
        then = _branch(p, COMMA, condition, True)
    elif type(condition) is not IntConst and p.block:
        saved = without_qualifiers(condition.type)
        then = p.temporary_reference(saved, pos)
        condition = Assign(saved, pos, "=", then, condition)
    p.expect(":")
    return operators.conditional(p, pos, condition, then, _branch(p, CONDITIONAL, condition, False))


# postfix: operand arguments
def _call(p: Parser, callee: Expr, _: str) -> Expr:
    return calls.call_with(p, callee, calls.arguments(p))


_OPERANDS: dict[str, Callable[[Parser], Expr]] = {
    "(": _parenthesized,
    "&&": _label_address,
    **dict.fromkeys(("+", "-", "~", "!", "*", "&", "++", "--"), _prefixed),
}
_KEYWORD_OPERANDS: dict[str, Callable[[Parser], Expr]] = {
    "sizeof": _sizeof,
    "_Alignof": _alignof,
    "_Generic": _generic,
    **dict.fromkeys(("__extension__", "__real__", "__imag__"), _gnu_prefixed),
    **dict.fromkeys(("true", "false", "nullptr", "__func__"), _predefined),
}

# An operator has a precedence, and either a builder for its two operands or a rule that reads the rest of it.
type _Operator = tuple[int, operators.Builder | None, Any]
_NO_OPERATOR: _Operator = (0, None, None)
_LEVELS: dict[str, _Operator] = {
    ",": (COMMA, operators.comma, None),
    "= += -= *= /= %= &= |= ^= <<= >>=": (ASSIGNMENT, None, _assignment),
    "?": (CONDITIONAL, None, _conditional),
    "||": (OR, None, _logical),
    "&&": (AND, None, _logical),
    "|": (BIT_OR, operators.arithmetic, None),
    "^": (BIT_XOR, operators.arithmetic, None),
    "&": (BIT_AND, operators.arithmetic, None),
    "== !=": (EQUALITY, operators.compare, None),
    "< <= > >=": (RELATION, operators.compare, None),
    "<< >>": (SHIFT, operators.shift, None),
    "+ -": (SUM, operators.arithmetic, None),
    "* / %": (PRODUCT, operators.arithmetic, None),
    "(": (POSTFIX, None, _call),
    "[": (POSTFIX, None, _subscript),
    ". ->": (POSTFIX, None, member_access),
    "++ --": (POSTFIX, None, _postfix_update),
}
_OPERATORS = {text: entry for texts, entry in _LEVELS.items() for text in texts.split()}
