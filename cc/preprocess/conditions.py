"""The arithmetic of #if (C17 6.10.1), on tokens whose macros and `defined` operators have been replaced."""

from ..ctype import INTEGER_OPERATIONS, LONG, UNSIGNED_LONG, wrap
from ..literals import LiteralError, character_literal, integer_literal, is_floating
from ..options import Options
from ..source import Reporter
from .expand import MARKS
from .macros import is_name
from .outline import TokenList

type Value = tuple[int, bool]  # a number, and whether its type is uintmax_t rather than intmax_t

_LEVELS = [",", "?", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"]
_PRECEDENCE = {name: level for level, names in enumerate(_LEVELS, 1) for name in names.split()}
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


class _Malformed(Exception):
    """The arguments are a position and a message."""


def evaluate(tokens: TokenList, pos: int, options: Options, reporter: Reporter) -> int:
    """The value of the expression in the directive at `pos`, or 0 after an error."""
    try:
        return _Evaluator(tokens, pos, options, reporter).whole()
    except _Malformed as error:
        reporter.error(*error.args)
    except RecursionError:
        reporter.error(pos, "this condition is nested too deeply")
    return 0


def _wrap(number: int, unsigned: bool) -> Value:
    return wrap(number, UNSIGNED_LONG if unsigned else LONG), unsigned


class _Evaluator:
    """In every method, `live` is false within an operand that &&, || or ?: leaves unevaluated."""

    def __init__(self, tokens: TokenList, pos: int, options: Options, reporter: Reporter) -> None:
        self.texts = [text.strip(MARKS) for text in tokens[0]] + [""]
        self.positions = tokens[1] + (tokens[1][-1:] or [pos])
        self.index = 0
        self.options = options
        self.reporter = reporter

    def whole(self) -> int:
        value = self._binary(1, True)
        text = self.texts[self.index]
        if text == "=":
            raise self._error("'=' is not valid in #if; to compare, write '=='")
        if text:
            raise self._error("missing '(' in #if" if text == ")" else f"missing binary operator before '{text}'")
        return value[0]

    def _binary(self, lowest: int, live: bool) -> Value:
        left = self._unary(live)
        while (level := _PRECEDENCE.get(name := self.texts[self.index], 0)) >= lowest:
            pos = self.positions[self.index]
            self.index += 1
            if name == "?":
                if_true = self._binary(1, live and left[0] != 0)
                self._expect(":")
                if_false = self._binary(level, live and not left[0])
                left = _wrap((if_true if left[0] else if_false)[0], if_true[1] or if_false[1])
            elif name in ("&&", "||"):
                decided = bool(left[0]) == (name == "||")
                right = self._binary(level + 1, live and not decided)
                left = int(bool((left if decided else right)[0])), False
            else:
                left = self._apply(name, left, self._binary(level + 1, live), pos, live)
        return left

    def _apply(self, name: str, left: Value, right: Value, pos: int, live: bool) -> Value:
        if name == ",":
            return right
        if name in ("<<", ">>"):
            distance = right[0] if name == "<<" else -right[0]
            exact = left[0] << min(distance, 64) if distance >= 0 else left[0] >> min(-distance, 64)
            return _wrap(exact, left[1])
        unsigned = left[1] or right[1]
        first, second = _wrap(left[0], unsigned)[0], _wrap(right[0], unsigned)[0]
        if name in _COMPARISONS:
            return int(INTEGER_OPERATIONS[name](first, second)), False
        if name in "/%" and not second:
            if live:
                raise _Malformed(pos, "division by zero in #if")
            return 0, unsigned
        exact = INTEGER_OPERATIONS[name](first, second)
        result = _wrap(exact, unsigned)
        if live and not unsigned and result[0] != exact:
            self.reporter.warn("overflow", pos, "integer overflow in #if")
        return result

    def _unary(self, live: bool) -> Value:
        text = self.texts[self.index]
        if not text:
            raise self._error("expected an expression" + (f" after '{self.texts[-2]}'" if self.index else ""))
        pos = self.positions[self.index]
        self.index += 1
        if text == "(":
            value = self._binary(1, live)
            self._expect(")")
            return value
        if text in ("!", "-", "~", "+"):
            number, unsigned = self._unary(live)
            if text == "!":
                return int(not number), False
            return _wrap(-number if text == "-" else ~number if text == "~" else number, unsigned)
        if is_name(text):
            if self.texts[self.index] == "(":
                raise _Malformed(pos, f"'{text}' is not a macro, so #if cannot call it")
            if text in ("true", "false") and self.options.standard >= 2023:
                return int(text == "true"), False
            if live:
                self.reporter.warn("undef", pos, f"'{text}' is not defined, so it counts as 0")
            return 0, False
        try:
            return self._constant(text, pos)
        except LiteralError as error:
            raise _Malformed(pos, str(error)) from None

    def _constant(self, text: str, pos: int) -> Value:
        if text[-1] == "'" and len(text) > 1:
            number, prefix = character_literal(
                text, self.options.signed_char, lambda option, message: self.reporter.warn(option, pos, message)
            )
            return number, prefix in ("u", "U", "u8")
        if not "0" <= text.lstrip(".")[:1] <= "9":
            raise _Malformed(pos, f"'{text}' is not valid here in #if")
        if is_floating(text):
            raise _Malformed(pos, "floating constant in #if")
        number, unsigned, _, _ = integer_literal(text)
        if number >> 64:
            self.reporter.warn("", pos, "integer constant is too large for its type")
        return _wrap(number, unsigned or number >> 63 != 0)

    def _expect(self, text: str) -> None:
        if self.texts[self.index] != text:
            raise self._error(f"missing '{text}' in #if")
        self.index += 1

    def _error(self, message: str) -> _Malformed:
        return _Malformed(self.positions[self.index], message)
