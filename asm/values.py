"""Evaluates the expressions that had to wait for labels' addresses."""

lazy from collections.abc import Callable

from .errors import AsmError
from .expressions import calculate
from .unit import HIDDEN, Unit
lazy from .expressions import Value

# symbol - symbol + number, with the word after `@`. A part that is missing is "" or 0.
type Sum = tuple[str, str, int, str]

COMPARISONS = ("==", "!=", "<>", "<", ">", "<=", ">=")


def spelled(name: str) -> str:
    """A symbol as the source wrote it."""
    return name.rpartition(" ")[2] if name.startswith(HIDDEN) else name


class Evaluator:
    def __init__(self, unit: Unit, address: Callable[[str], int]) -> None:
        self.homes = unit.homes
        self.equates = unit.equates
        self.address = address  # a label's offset in its section
        # Assigned symbols, so that none is worked out twice; None while one is being worked out.
        self.evaluated: dict[str, Sum | None] = {}

    def evaluate(self, value: Value) -> Sum:
        if isinstance(value, str):
            return self._equate(value) if value in self.equates else (value, "", 0, "")
        if isinstance(value, int):
            return "", "", value, ""
        symbol, left, right = value
        plus, minus, number, modifier = self.evaluate(left)
        if symbol == "@":
            return plus, minus, number, str(right)
        other_plus, other_minus, other_number, other_modifier = self.evaluate(right)
        if symbol in COMPARISONS and (plus or other_plus):
            return "", "", calculate(symbol, self.number(("-", left, right)), 0), ""
        if symbol == "-":
            other_plus, other_minus = other_minus, other_plus
        elif symbol != "+" and (name := plus or minus or other_plus or other_minus):
            raise self.not_a_number(name, f"'{symbol}' needs numbers")
        if (plus and other_plus) or (minus and other_minus):
            raise self.not_a_number(other_plus or other_minus, "two addresses cannot be added")
        plus, minus, number = plus or other_plus, minus or other_minus, calculate(symbol, number, other_number)
        modifier = modifier or other_modifier
        if not modifier and minus in self.homes and self.homes[minus] is self.homes.get(plus):
            return "", "", number + self.address(plus) - self.address(minus), ""
        return plus, minus, number, modifier

    def _equate(self, name: str) -> Sum:
        definition = self.equates[name][0]
        if isinstance(definition, int):
            return "", "", definition, ""
        if name not in self.evaluated:
            self.evaluated[name] = None
            try:
                result = self.evaluate(definition)
            finally:
                del self.evaluated[name]
            self.evaluated[name] = result
        known = self.evaluated[name]
        if known is None:
            raise AsmError(f"'{spelled(name)}' is defined in terms of itself", spelled(name))
        return known

    def number(self, value: Value) -> int:
        # Debugging sections hold little else than these two: a view's number, and a distance in finished code.
        if isinstance(value, str):
            if value in self.equates and isinstance(known := self.equates[value][0], int):
                return known
        elif isinstance(value, tuple) and value[0] == "-":
            _, end, start = value
            if isinstance(end, str) and isinstance(start, str):
                home = self.homes.get(end)
                if home and home.laid_out and start in home.labels:
                    return home.labels[end] - home.labels[start]
        plus, minus, number, _ = self.evaluate(value)
        if plus or minus:
            raise self.not_a_number(plus if plus and plus not in self.homes else minus or plus, "a number is needed")
        return number

    def not_a_number(self, name: str, reason: str) -> AsmError:
        what = "is an address, known only when linking" if name in self.homes else "is not defined in this file"
        return AsmError(f"{reason}, and '{spelled(name)}' {what}", spelled(name))
