"""Lets the parser say in C what a builtin does, rather than build the tree by hand."""

import re
from collections.abc import Callable

from ..ctype import FLOAT, POINTER, CType
from ..tree import Assign, Expr, FloatConst, IntConst
from . import expressions, operators
from .constants import Evaluator, NotConstant
from .scope import Alias, Typedef
from .state import Parser

_TOKEN = r'"[^"]*"|\w+|\.\.\.|[=!<>]=|&&|\|\||<<|>>|\S'


def read[Result](p: Parser, pos: int, text: str, rule: Callable[[Parser], Result], **names: CType | Expr) -> Result:
    """Applies a grammar rule to `text`, in which each of `names` stands for a type or an expression."""
    saved = p.texts, p.positions, p.at, p.quiet
    p.texts = [*re.findall(_TOKEN, text), "", "", ""]
    p.positions = [pos] * len(p.texts)
    p.at = 0
    p.quiet += 1
    p.scope.enter()
    for name, meaning in names.items():
        p.scope.declare(name, Typedef(meaning) if isinstance(meaning, CType) else Alias(meaning))
    try:
        result = rule(p)
    finally:
        p.texts, p.positions, p.at, p.quiet = saved
    p.scope.leave()
    return result


def expand(p: Parser, pos: int, template: str, **names: CType | Expr) -> Expr:
    """The expression `template`. Each of its arguments is evaluated once, however often it is named."""
    actions: list[Expr] = []
    for name, meaning in names.items():
        if isinstance(meaning, Expr):
            names[name] = evaluated_once(p, meaning, actions)
    return operators.after(actions, read(p, pos, template, expressions.nested, **names))


def evaluated_once(p: Parser, node: Expr, actions: list[Expr]) -> Expr:
    """Something that can be read many times for the value of `node`, after `actions` are done."""
    if constant := folded(p, node):
        return constant
    saved = p.temporary_reference(node.type.unqualified, node.pos)
    actions.append(Assign(saved.type, node.pos, "=", saved, node))
    return saved


def folded(p: Parser, node: Expr) -> IntConst | FloatConst | None:
    try:
        value = Evaluator(p, in_initializer=False).number(node)
    except NotConstant:
        return None
    if node.type.kind == FLOAT:
        return FloatConst(node.type, node.pos, value)
    return IntConst(node.type, node.pos, value) if node.type.kind <= POINTER else None
