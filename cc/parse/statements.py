"""Statements and blocks."""

from collections.abc import Callable
from itertools import pairwise

from ..ctype import (
    INT,
    INTEGER,
    POINTER,
    STRUCT,
    VOID,
    VOID_POINTER,
    VOID_TYPE,
    VOLATILE,
    quote,
    without_qualifiers,
    wrap,
)
from ..source import Note
from ..tree import (
    AddressOf,
    Binary,
    Block,
    Compare,
    ComputedGoto,
    Declare,
    Deref,
    Expr,
    GlobalRef,
    Goto,
    If,
    IntConst,
    Label,
    LocalRef,
    Loop,
    Member,
    Negate,
    Node,
    Not,
    Place,
    PointerAdd,
    Return,
    StatementExpr,
    Switch,
)
from . import attributes, declarations, expressions, pragmas, recovery
from .conversions import assigned, condition_of, convert, is_null, value_of
from .scope import BROKEN, Typedef, label_key
from .state import Abandon, Barrier, Body, Parser
lazy from .inline_asm import asm_statement
lazy from .slips import unclosed_brace
lazy from .suggestions import did_you_mean, report_misspelt_case


def _body(p: Parser) -> Body:
    assert p.body
    return p.body


# Blocks.


def _open_block(p: Parser) -> Block:
    block = p.block = Block(p.positions[p.at], p.block)
    p.scope.enter()
    return block


def _close_block(p: Parser, block: Block) -> Block:
    p.scope.leave()
    p.block = block.parent
    return block


# block: "{" (label | declaration | statement)* "}"
def _block(p: Parser) -> Block:
    p.nest()
    block = _open_block(p)
    p.at += 1
    block_items(p, block)
    p.depth -= 1
    return _close_block(p, block)


def block_items(p: Parser, block: Block) -> None:
    """Reads up to and including the `}`. After a mistake, it goes on with the next statement."""
    texts = p.texts
    body = _body(p)
    statements = block.statements
    barrier, depth, scopes = body.barrier, p.depth, len(p.scope.outer)
    targets = body.break_label, body.continue_label, body.switch, body.switch_barrier
    while (text := texts[p.at]) != "}":
        start = p.at
        declares = False
        try:
            if rule := _STATEMENTS.get(text):
                p.scope.enter()  # for a tag or enumerator that is declared in a condition (C11 6.8.4p3)
                statements.append(rule(p))
                p.scope.leave()
            elif text == ";":
                p.at += 1
            elif not text:
                if p.reporter.error_count:
                    break
                notes = unclosed_brace(p, body.start, p.at) or [(block.pos, "to match this '{'")]
                raise p.unexpected("'}'", *notes)
            elif text == "case" or texts[start + 1] == ":":
                statements.append(_label(p))
            elif declares := _at_declaration(p, text):
                declarations.declaration(p, statements)
            elif text == "__label__":
                _local_labels(p)
            elif text[0] == "#":
                pragmas.pragma(p)
            else:
                statements.append(_simple_statement(p, text))
        except Abandon:
            recovery.skip(p, start, depth, scopes, declares)
            p.block = block
            body.break_label, body.continue_label, body.switch, body.switch_barrier = targets
    block.end = p.positions[p.at]
    p.at += text == "}"
    body.barrier = barrier


def _at_declaration(p: Parser, text: str) -> bool:
    if text in p.declaration_words:
        return True
    meaning = p.names.get(text)
    if meaning is not None and meaning is not BROKEN:
        return type(meaning) is Typedef
    texts, at = p.texts, p.at
    if text == "__extension__" or (text == "[" and texts[at + 1] == "["):
        while texts[at] == "__extension__" or texts[at] == "[":
            at = (p.closing(at) if texts[at] == "[" else at) + 1
        return texts[at] in p.declaration_words or p.starts_type(texts[at])
    # An unknown name followed by a new one was meant as a type.
    name = texts[at + 2] if texts[at + 1] == "*" else texts[at + 1]
    return p.is_name(text) and (name == "*" or (p.is_name(name) and name not in p.names))


def statement_expression(p: Parser) -> Expr:
    pos = p.pos
    if not p.body:
        raise p.fail(pos, "a statement expression must be inside a function")
    body = p.body
    outer, body.barrier = body.barrier, Barrier("a statement expression", pos, body.barrier)
    pending, p.pending = p.pending, []
    block = _block(p)
    body.barrier, p.pending = outer, pending
    last = block.statements[-1] if block.statements else None
    return StatementExpr(without_qualifiers(last.type) if isinstance(last, Expr) else VOID_TYPE, pos, block)


# statement: label* (block | if | while | do | for | switch | jump | asm | expression? ";")
def statement(p: Parser) -> Node:
    text = p.texts[p.at]
    if text == "{":
        return _block(p)
    p.nest()
    p.scope.enter()
    if rule := _STATEMENTS.get(text):
        node = rule(p)
    elif text == "case" or p.texts[p.at + 1] == ":":
        node = _labeled(p)
    elif text[:1] == "#":
        pragmas.pragma(p)
        node = statement(p)
    elif text == "else" or not _at_declaration(p, text) or attributes.at_attribute(p):
        node = _simple_statement(p, text)
    else:
        raise p.fail(p.pos, "a declaration cannot stand alone here; put it in braces")
    p.scope.leave()
    p.depth -= 1
    return node


def _labeled(p: Parser) -> Node:
    """Labels and their statement, where there is room for one node only."""
    block = _open_block(p)
    while p.texts[p.at] == "case" or p.texts[p.at + 1] == ":":
        block.statements.append(_label(p))
    block.statements.append(statement(p))
    block.end = p.positions[p.at - 1]
    return _close_block(p, block)


def _simple_statement(p: Parser, text: str) -> Node:
    if text in _RARE_STARTS:
        if attributes.at_attribute(p):
            attributes.attributes(p, {})
            return statement(p)
        if text == ";":
            p.at += 1
            return Block(p.positions[p.at - 1], p.block)
        if text == "else":
            raise _lone_else(p)
        if p.keyword() == "asm":
            return asm_statement(p)
    node = expressions.expression(p)
    if p.texts[p.at] == ";":
        p.at += 1
    else:
        p.missing(";")
    if type(node) in _IDLE:
        _warn_of_unused_value(p, node)
    return node if node.type.kind < STRUCT else value_of(p, node)


def _lone_else(p: Parser) -> Abandon:
    assert p.block
    advice: Note = "if the 'if' has several statements, put them in braces; and see that no ';' follows its condition"
    if p.block.parent and p.reporter.sources.indentation(p.block.pos) >= p.reporter.sources.indentation(p.pos):
        advice = p.block.pos, "is this '{' still to be closed?"
    return p.fail(p.pos, "this 'else' has no 'if' just before it", advice)


def _warn_of_unused_value(p: Parser, node: Expr) -> None:
    ends_expression = p.texts[p.at : p.at + 2] == ["}", ")"]
    if not ends_expression and not node.type.qualifiers & VOLATILE and not p.reporter.sources.from_macro(node.pos):
        advice = ["to assign, write '='"] if isinstance(node, Compare) and node.operator == "==" else []
        p.warn("unused-value", node.pos, "this statement works out a value, but does not use it", *advice)


def _parenthesized(p: Parser, check: Callable[[Parser, Expr], Expr] = condition_of) -> Expr:
    """The `(expression)` after a keyword. A mistake in it does not hide those in the statement that follows."""
    start, depth, scopes, block = p.at + 1, p.depth, len(p.scope.outer), p.block
    p.at = start
    p.expect("(")
    try:
        node = check(p, expressions.expression(p))
        p.expect(")")
    except Abandon:
        end = p.closing(start)
        if not p.texts[end] or ";" in p.texts[start:end] or (scopes, block) != (len(p.scope.outer), p.block):
            raise
        p.at, p.depth, p.quiet = end + 1, depth, 0
        return IntConst(INT, p.positions[start], 0)
    return node


# Choices and loops.


# if: "if" "(" expression ")" statement ("else" statement)?
def _if(p: Parser) -> Node:
    first = last = _branch(p)
    while p.texts[p.at] == "else":
        p.at += 1
        if p.texts[p.at] != "if":
            last.otherwise = statement(p)
            break
        following = _branch(p)
        last.otherwise = following
        last = following
    return first


def _branch(p: Parser) -> If:
    pos = p.positions[p.at]
    condition = _parenthesized(p)
    if p.texts[p.at] == ";" and p.texts[p.at + 1] != "else":
        option = "stray-semicolon" if _precedes_a_body(p, pos) else "empty-body"
        p.warn(option, p.pos, "this ';' ends the 'if', so what follows it always runs")
    return If(pos, condition, statement(p), None)


def _precedes_a_body(p: Parser, keyword_pos: int) -> bool:
    """Whether a `;` ends the line of a heading, and what follows is laid out as that heading's body."""
    sources, following = p.reporter.sources, p.positions[p.at + 1]
    if p.starts_line(p.at) or any(map(sources.from_macro, (keyword_pos, p.pos, following))):
        return False
    return p.texts[p.at + 1] == "{" or sources.indentation(following) > sources.indentation(keyword_pos)


def _unnamed_label(p: Parser, pos: int) -> Label:
    assert p.block
    label = Label("", pos)
    label.scope = p.block
    return label


def _new_loop(p: Parser, pos: int, tests_first: bool) -> Loop:
    return Loop(pos, tests_first, _unnamed_label(p, pos), _unnamed_label(p, pos))


def _loop_body(p: Parser, loop: Loop) -> Loop:
    body = _body(p)
    if p.texts[p.at] == ";" and loop.tests_first and _precedes_a_body(p, loop.pos):
        p.warn("stray-semicolon", p.pos, "this ';' is the loop's whole body, so what follows it is not repeated")
    outer = body.break_label, body.continue_label
    body.break_label, body.continue_label = loop.break_label, loop.continue_label
    loop.body = statement(p)
    body.break_label, body.continue_label = outer
    return loop


# while: "while" "(" expression ")" statement
def _while(p: Parser) -> Node:
    loop = _new_loop(p, p.pos, True)
    loop.condition = _parenthesized(p)
    return _loop_body(p, loop)


# do: "do" statement "while" "(" expression ")" ";"
def _do(p: Parser) -> Node:
    loop = _new_loop(p, p.pos, False)
    p.at += 1
    _loop_body(p, loop)
    if p.texts[p.at] != "while":
        raise p.unexpected("'while'", (loop.pos, "to end this 'do'"))
    loop.condition = _parenthesized(p)
    p.expect(";")
    return loop


# for: "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
def _for(p: Parser) -> Node:
    pos = p.pos
    body = _body(p)
    barrier = body.barrier
    block = _open_block(p)
    p.at += 1
    p.expect("(")
    if _at_declaration(p, p.texts[p.at]):
        start = p.pos
        declarations.declaration(p, block.statements)
        variables = {node.local.name for node in block.statements if isinstance(node, Declare)}
        if any(name not in variables and name[0] != " " for name in p.scope.hidden):
            p.error(start, "a 'for' can declare only ordinary variables, not static or extern ones, types or functions")
    elif not p.accept(";"):
        block.statements.append(value_of(p, expressions.expression(p)))
        p.expect(";")
    loop = _new_loop(p, pos, True)
    if p.texts[p.at] != ";":
        loop.condition = condition_of(p, expressions.expression(p))
    p.expect(";")
    if p.texts[p.at] != ")":
        loop.step = value_of(p, expressions.expression(p))
    p.expect(")")
    block.statements.append(_loop_body(p, loop))
    block.end = p.positions[p.at - 1]
    body.barrier = barrier
    return _close_block(p, block)


def _switch_value(p: Parser, value: Expr) -> Expr:
    if value.type.kind > INTEGER:
        raise p.fail(value.pos, f"a 'switch' needs an integer, but this is {quote(value.type)}")
    return convert(value, value.type.promoted)


# switch: "switch" "(" expression ")" statement
def _switch(p: Parser) -> Node:
    pos = p.pos
    body = _body(p)
    switch = Switch(pos, _parenthesized(p, _switch_value), _unnamed_label(p, pos))
    outer = body.switch, body.switch_barrier, body.break_label
    body.switch, body.switch_barrier, body.break_label = switch, body.barrier, switch.break_label
    switch.body = statement(p)
    body.switch, body.switch_barrier, body.break_label = outer
    cases = switch.cases
    for before, after in pairwise(sorted(range(len(cases)), key=lambda index: cases[index][0])):
        if cases[after][0] <= cases[before][1]:
            first, second = cases[min(before, after)][2], cases[max(before, after)][2]
            p.error(second.pos, f"duplicate case value {cases[after][0]}", (first.pos, "it was first used here"))
    return switch


# Labels and jumps.


# label: (name | "case" constant-expression ("..." constant-expression)? | "default") ":"
def _label(p: Parser) -> Node:
    body = _body(p)
    text, pos = p.texts[p.at], p.pos
    if text in ("case", "default"):
        label = _case(p, body, text, pos)
    else:
        label = named_label(p)
        if label in body.placed:
            p.error(pos, f"duplicate label '{text}'", (label.pos, "it was first defined here"))
        assert p.block
        label.pos, label.scope = pos, p.block
        body.placed[label] = body.barrier
        if body.switch:
            body.labels_among_cases.append(label)
    p.expect(":")
    if label.name and p.keyword() == "__attribute__":
        attributes.attributes(p, {})
    return Place(pos, label)


def _case(p: Parser, body: Body, keyword: str, pos: int) -> Label:
    switch = body.switch
    if switch is None:
        raise p.fail(pos, f"'{keyword}' must be inside a 'switch'")
    p.at += 1
    label = _unnamed_label(p, pos)
    _check_entry(p, pos, body.switch_barrier, body.barrier)
    if keyword == "default":
        if switch.default:
            p.error(pos, "this 'switch' already has a 'default'", (switch.default.pos, "it is here"))
        switch.default = label
        return label
    type = switch.value.type
    if p.texts[p.at].endswith('"') and p.texts[p.at + 1] == ":":
        advice = "a character takes single quotes; strings are compared with 'strcmp', in a chain of 'if's"
        raise p.fail(p.pos, "a 'case' value must be an integer constant, but this is a string", advice)
    lowest = highest = wrap(expressions.integer_constant(p, "a 'case' value").value, type)
    if p.accept("..."):
        highest = wrap(expressions.integer_constant(p, "a 'case' value").value, type)
    if lowest <= highest:
        switch.cases.append((lowest, highest, label))
    else:
        p.warn("", pos, "this range of cases is empty")
    return label


def named_label(p: Parser) -> Label:
    """Reads a label's name, which may come before the label does."""
    body = _body(p)
    pos = p.pos
    name = p.name("a label's name")
    label = p.names.get(label_key(name)) or body.labels.get(name)
    if not isinstance(label, Label):
        label = body.labels[name] = Label(name, pos)
    return label


# local-labels: "__label__" name ("," name)* ";"
def _local_labels(p: Parser) -> None:
    p.at += 1
    while True:
        pos = p.pos
        name = p.name("a label's name")
        p.scope.declare(label_key(name), Label(name, pos))
        if not p.accept(","):
            break
    p.expect(";")


# goto: "goto" (name | "*" expression) ";"
def _goto(p: Parser) -> Node:
    pos = p.pos
    p.at += 1
    node: Node
    if p.accept("*"):
        address = value_of(p, expressions.expression(p))
        if address.type.kind != POINTER and not is_null(address):
            raise p.fail(pos, f"'goto *' needs a pointer, but this is {quote(address.type)}")
        p.pin_frame()
        node = ComputedGoto(pos, convert(address, VOID_POINTER))
    else:
        body = _body(p)
        node = Goto(pos, named_label(p))
        body.jumps.append((p.positions[p.at - 1], node.label, body.barrier))
    p.expect(";")
    return node


# leave: ("break" | "continue") ";"
def _leave(p: Parser) -> Node:
    body = _body(p)
    keyword, pos = p.texts[p.at], p.pos
    label = body.break_label if keyword == "break" else body.continue_label
    if label is None:
        raise p.fail(pos, f"'{keyword}' must be inside a loop" + " or a 'switch'" * (keyword == "break"))
    p.at += 1
    p.expect(";")
    return Goto(pos, label)


# return: "return" expression? ";"
def _return(p: Parser) -> Node:
    pos = p.positions[p.at]
    p.at += 1
    symbol = _body(p).function.symbol
    result = symbol.type.base
    value = None
    if p.texts[p.at] == ";":
        if result.kind != VOID and p.options.standard >= 1999:
            p.warn("return-type", pos, f"'{symbol.name}' returns {quote(result)}, but this 'return' has no value")
    elif result.kind != VOID:
        value = assigned(p, expressions.expression(p), result, "'return'")
    else:
        value = value_of(p, expressions.expression(p))
        if value.type.kind != VOID:
            p.warn("return-type", pos, f"'{symbol.name}' returns nothing, but this 'return' has a value")
            value = convert(value, VOID_TYPE)
    p.expect(";")
    return Return(pos, value)


def check_jumps(p: Parser, body: Body) -> None:
    """At a function's end, every label that was mentioned must exist, and be open to each `goto`."""
    mentions = [(pos, label) for pos, label, _ in body.jumps]
    mentions += [(label.pos, label) for label in body.function.addressed_labels]
    for pos, label in mentions:
        if label not in body.placed:
            suggestion = did_you_mean(label.name, [other.name for other in body.placed])
            p.error(pos, f"there is no label '{label.name}' in this function{suggestion}")
    for pos, label, barrier in body.jumps:
        _check_entry(p, pos, barrier, body.placed.get(label))
    mentioned = {label for _, label in mentions}
    for label in body.labels_among_cases:
        if label not in mentioned:
            report_misspelt_case(p, label)


def _check_entry(p: Parser, pos: int, source: Barrier | None, target: Barrier | None) -> None:
    while target and source and source is not target:
        source = source.outer
    if target and source is not target:
        note: Note = (target.pos, "it begins here")
        p.error(pos, f"cannot jump into {target.what}", note)


_STATEMENTS: dict[str, Callable[[Parser], Node]] = {
    "{": _block,
    "if": _if,
    "while": _while,
    "do": _do,
    "for": _for,
    "switch": _switch,
    "goto": _goto,
    "break": _leave,
    "continue": _leave,
    "return": _return,
}
_IDLE = frozenset((Binary, Compare, Negate, Not, PointerAdd, AddressOf, LocalRef, GlobalRef, Member, Deref))
_RARE_STARTS = frozenset((";", "else", "asm", "__asm", "__asm__", "[", "__attribute__", "__attribute"))
