"""Expressions, with GNU as's operators and precedence.

A value is an int if it is known when read. Otherwise it is a symbol's name or a tree `(operator, left, right)`, which
layout.py evaluates once labels have addresses. `name@PLT` is the tree `("@", "name", "PLT")`.
"""

import operator
lazy from collections.abc import Callable

from .errors import AsmError
from .source import CHARACTER, STRING, pattern, string_text, unescape
lazy from .unit import Unit

type Value = int | str | tuple[str, Value, Value]

NAME = r"[^\0-#%-\-/:-@\[-^`{-\x7f]+"  # letters, digits, `_`, `.`, `$`, and all that is not ASCII
TOKEN = rf"{NAME}|<<|>>|<>|[<>=!]=|&&|\|\||{STRING}|{CHARACTER}|\S"
MAX_NESTING = 200
MAX_FORMULAS = 100
SIGN_BIT = 1 << 63

is_word = pattern(NAME).fullmatch
# Nearly all that compilers write: `x`, `-8`, `x+8`, `a-b`.
match_simple = pattern(r"(?=.)([\w.$]*+)(?:([-+])([\w.$]++))?").fullmatch


def _divide(left: int, right: int) -> int:
    if not right:
        raise AsmError("division by zero")
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


# Precedence and meaning. A comparison that holds gives -1.
OPERATORS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "*": (6, operator.mul),
    "/": (6, _divide),
    "%": (6, lambda left, right: left - right * _divide(left, right)),
    "<<": (6, lambda left, right: left << right if 0 <= right < 64 else 0),
    ">>": (6, lambda left, right: left % (1 << 64) >> right if right >= 0 else 0),
    "|": (5, operator.or_),
    "&": (5, operator.and_),
    "^": (5, operator.xor),
    "!": (5, lambda left, right: left | ~right),
    "+": (4, operator.add),
    "-": (4, operator.sub),
    "==": (3, lambda left, right: -(left == right)),
    "!=": (3, lambda left, right: -(left != right)),
    "<>": (3, lambda left, right: -(left != right)),
    "<": (3, lambda left, right: -(left < right)),
    ">": (3, lambda left, right: -(left > right)),
    "<=": (3, lambda left, right: -(left <= right)),
    ">=": (3, lambda left, right: -(left >= right)),
    "&&": (2, lambda left, right: int(bool(left and right))),
    "||": (1, lambda left, right: int(bool(left or right))),
}


def calculate(symbol: str, left: int, right: int) -> int:
    """Arithmetic is on signed 64-bit numbers."""
    return (OPERATORS[symbol][1](left, right) + SIGN_BIT) % (1 << 64) - SIGN_BIT


def integer(text: str) -> int:
    """A literal of any size: decimal, 0x hexadecimal, 0b binary, or octal with a leading 0."""
    digits = text.rstrip("uUlL")
    try:
        return int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
    except ValueError:
        notes = []
        if text[-1] in "hH":
            notes.append(f"hexadecimal is written 0x{text[:-1]}")
        elif "." in text:
            notes.append("a floating-point constant belongs in memory, written with .double or .float")
        elif text[0] == "0" and text.isdigit():
            notes.append("a leading 0 makes a number octal")
        raise AsmError(f"'{text}' is not a valid integer", text, *notes) from None


class Expressions:
    """Reads expressions, and holds what their meaning depends on: assigned symbols, numeric labels and `.`."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.assigned = unit.last_values  # what a name stands for from here on
        self.formulas: dict[str, str] = {}  # of .eqv, whose text is read again at each use
        self.formulas_left: int | None = None  # how many more one use may lead to
        self.numeric_labels: dict[int, int] = {}  # how often each has been defined
        self.volatile = False  # whether something was read that could mean another thing on another line

    def parse(self, text: str) -> Value:
        if simple := match_simple(text):
            left, symbol, right = simple.groups()
            if not symbol:
                return self._word(left)
            return self.combine(symbol, self._word(left) if left else 0, self._word(right))
        tokens = pattern(TOKEN).findall(text)
        tokens.append("")
        tokens.reverse()
        value = self._binary(tokens, 1, 0)
        if _depth(value) > MAX_NESTING:
            raise AsmError(f"an expression can have at most {MAX_NESTING} symbols")
        if tokens[-1]:
            raise AsmError(f"unexpected '{tokens[-1]}' after an expression", tokens[-1])
        return value

    def constant(self, text: str) -> int:
        value = self.parse(text)
        if not isinstance(value, int):
            value = self._settle(value)
        if not isinstance(value, int):
            raise AsmError(f"'{text.strip()}' must be a number that is known at this point", text)
        return value

    def _settle(self, value: Value, depth: int = 0) -> Value:
        """Follows symbols that were assigned before the values they need."""
        if depth > MAX_NESTING or isinstance(value, int):
            return value
        if isinstance(value, tuple):
            return self.combine(value[0], self._settle(value[1], depth + 1), self._settle(value[2], depth + 1))
        if value in self.unit.equates:
            definition, place = self.unit.equates.pop(value)  # out of the table meanwhile, so that a cycle ends
            settled = self._settle(definition, depth + 1)
            self.unit.equates[value] = (settled if isinstance(settled, int) else definition), place
            if isinstance(settled, int):
                return settled
        return value

    # binary := unary (operator binary)*
    def _binary(self, tokens: list[str], lowest: int, depth: int) -> Value:
        left = self._unary(tokens, depth)
        while (known := OPERATORS.get(tokens[-1])) and known[0] >= lowest:
            symbol = tokens.pop()
            left = self.combine(symbol, left, self._binary(tokens, known[0] + 1, depth))
        return left

    # unary := word ("@" word)? | character | string | "(" binary ")" | ("-" | "+" | "~" | "!") unary
    def _unary(self, tokens: list[str], depth: int) -> Value:
        token = tokens.pop()
        if is_word(token) or (token[:1] == '"' and len(token) > 1):
            value = string_text(token) if token[0] == '"' else self._word(token)
            if tokens[-1] != "@":
                return value
            tokens.pop()
            if not is_word(tokens[-1]):
                raise AsmError("expected a relocation name such as PLT after '@'", "@")
            return "@", value, tokens.pop().upper()
        if depth > MAX_NESTING:
            raise AsmError(f"expression is nested more than {MAX_NESTING} deep")
        if token == "(":
            value = self._binary(tokens, 1, depth + 1)
            if tokens.pop() != ")":
                raise AsmError("missing ')' in expression", "(")
            return value
        if token == "+":
            return self._unary(tokens, depth + 1)
        if token == "-":
            return self.combine("-", 0, self._unary(tokens, depth + 1))
        if token == "~":
            return self.combine("^", -1, self._unary(tokens, depth + 1))
        if token == "!":
            return self.combine("-", 0, self.combine("==", 0, self._unary(tokens, depth + 1)))
        if token[:1] == "'" and len(token) > 1:
            closed = len(token) > 2 and token[-1] == "'" and token != "'\\'"
            character = unescape(token[1:-1] if closed else token[1:])
            if len(character) > 1:
                raise AsmError(f"{token} is more than one byte", token)
            return character[0]
        raise AsmError(f"expected a number or a symbol, not '{token}'" if token else "missing expression", token)

    def _word(self, word: str) -> Value:
        if word[0] in "0123456789":
            if word[-1] in "fb" and word[:-1].isdecimal():
                return self.numeric_label(word[:-1], word[-1])
            value = integer(word)
            if value >> 64:
                raise AsmError(f"{word} does not fit in 64 bits", word)
            return value if value < SIGN_BIT else value - (1 << 64)
        if word == ".":
            self.volatile = True
            return self.unit.label_here()
        return self._formula(word) if word in self.formulas else self.assigned.get(word, word)

    def _formula(self, name: str) -> Value:
        outermost = self.formulas_left is None
        self.formulas_left = MAX_FORMULAS if self.formulas_left is None else self.formulas_left - 1
        try:
            if not self.formulas_left:
                raise AsmError(f"'{name}' is defined in terms of itself, or of more than {MAX_FORMULAS} symbols", name)
            return self.parse(self.formulas[name])
        finally:
            if outermost:
                self.formulas_left = None

    def numeric_label(self, digits: str, use: str) -> str:
        """The hidden name behind `1:`, `1f` or `1b`, as `use` is ":", "f" or "b"."""
        self.volatile = True
        number = integer(digits.lstrip("0") or "0")
        count = self.numeric_labels.get(number, 0)
        if use == ":":
            self.numeric_labels[number] = count + 1
        elif use == "b" and not count:
            raise AsmError(f"there is no label '{number}:' before this line", f"{digits}b")
        return self.unit.hidden_name(f"{count + (use != 'b')} {number}f")

    def combine(self, symbol: str, left: Value, right: Value) -> Value:
        if isinstance(right, int):
            if isinstance(left, int):
                return calculate(symbol, left, right)
            if symbol in ("+", "-"):  # gather constants, so that a long sum stays a shallow tree
                left, offset = split_offset(left)
                offset = calculate(symbol, offset, right)
                return ("+", left, offset) if offset else left
        elif symbol == "-" and not isinstance(left, int):
            self.volatile = True
            if isinstance(left, str) and isinstance(right, str):
                distance = self.unit.distance(right, left)
                if distance is not None:
                    return distance
        elif symbol == "+" and isinstance(left, int):
            return self.combine("+", right, left)
        return symbol, left, right

    def is_difference(self, value: Value) -> bool:
        """Whether a value is the distance between two symbols, and so a number and not an address."""
        value = split_offset(value)[0]
        if isinstance(value, str) and value in self.unit.equates:
            self.volatile = True
            value = split_offset(self.unit.equates[value][0])[0]
        return isinstance(value, tuple) and value[0] not in ("+", "@")


def split_offset(value: Value) -> tuple[Value, int]:
    if isinstance(value, tuple) and value[0] == "+" and isinstance(value[2], int):
        return value[1], value[2]
    return value, 0


def _depth(value: Value) -> int:
    """Down the left side, which is the one that grows with a chain of operators."""
    depth = 0
    while isinstance(value, tuple):
        value, depth = value[1], depth + 1
    return depth
