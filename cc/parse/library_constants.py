"""Library calls in the initializers of static objects. gcc works out `4 * atan(1.0)`, and programs rely on that.

The arithmetic is decimal, with digits to spare, so the result is correctly rounded and the same on every host.
"""

from collections.abc import Callable
from decimal import Context, Decimal, DecimalException, DivisionByZero, InvalidOperation, Overflow, localcontext

from .. import floats
from ..ctype import FLOAT, INTEGER, wrap
from ..tree import Builtin, Call, Global, addressed_symbol
from .constants import Address, Evaluator, NotConstant

_DIGITS = 120
_LARGEST_ANGLE = 10**40


def _series(term: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    total, count = Decimal(0), 0
    while total + term != total:
        total += term
        count += 1
        term *= ratio(count)
    return total


def _atan(x: Decimal) -> Decimal:
    if 8 * abs(x) > 1:
        return 2 * _atan(x / (1 + (1 + x * x).sqrt()))
    return _series(x, lambda n: -x * x * (2 * n - 1) / (2 * n + 1))


def _right_angle() -> Decimal:
    return 2 * _atan(Decimal(1))


def _sin(x: Decimal) -> Decimal:
    if abs(x) > _LARGEST_ANGLE:
        raise InvalidOperation
    x = x.remainder_near(4 * _right_angle())
    return _series(x, lambda n: -x * x / (2 * n * (2 * n + 1)))


def _asin(x: Decimal) -> Decimal:
    return 2 * _atan(x / (1 + (1 - x * x).sqrt()))


_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "fabs": Decimal.copy_abs,
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "log": Decimal.ln,
    "log10": Decimal.log10,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "pow": lambda x, y: x**y,
    "sin": _sin,
    "cos": lambda x: _sin(x + _right_angle()),
    "tan": lambda x: _sin(x) / _sin(x + _right_angle()),
    "asin": _asin,
    "acos": lambda x: _right_angle() - _asin(x) if x != 1 else Decimal(0),
    "atan": _atan,
}


def call_value(evaluator: Evaluator, call: Call) -> int:
    symbol = addressed_symbol(call.callee)
    if not symbol or symbol.defined or not symbol.external or not evaluator.p.options.builtins or not call.arguments:
        raise NotConstant(call)
    if call.type.kind == INTEGER and symbol.name == "strlen":
        return _string_length(evaluator, call)
    if call.type.kind == INTEGER and symbol.name in ("abs", "labs", "llabs"):
        return wrap(abs(evaluator.number(call.arguments[0])), call.type)
    name = symbol.name.removesuffix({4: "f", 16: "l"}.get(call.type.size, ""))
    all_floating = all(node.type.kind == FLOAT for node in (call, *call.arguments))
    if name not in _FUNCTIONS or not all_floating or len(call.arguments) != 1 + (name == "pow"):
        raise NotConstant(call)
    return mathematical_value(evaluator, name, call)


def _string_length(evaluator: Evaluator, call: Call) -> int:
    string = evaluator.value(call.arguments[0])
    if not isinstance(string, Address) or not isinstance(string.target, Global) or not string.target.is_string:
        raise NotConstant(call)
    data = string.target.data or b""
    if not 0 <= string.addend < len(data):
        raise NotConstant(call)
    return data.index(0, string.addend) - string.addend


def mathematical_value(evaluator: Evaluator, name: str, call: Call | Builtin) -> int:
    """A result that would set `errno` is not constant."""
    size = call.type.size
    with localcontext(Context(_DIGITS, traps=[DivisionByZero, InvalidOperation, Overflow])):
        try:
            result = _FUNCTIONS[name](*(_decimal(node.type.size, evaluator.number(node)) for node in call.arguments))
        except DecimalException:
            raise NotConstant(call) from None
    bits = floats.parse(size, f"{result.copy_abs():e}") if result.is_finite() else floats.infinity(size)
    if floats.is_infinite(size, bits):
        raise NotConstant(call)
    return floats.negate(size, bits) if result.is_signed() else bits


def _decimal(size: int, bits: int) -> Decimal:
    if floats.to_int(size, bits) is None:
        raise InvalidOperation
    significand, exponent = floats.split(size, bits)
    magnitude = significand * Decimal(2) ** exponent
    return magnitude.copy_negate() if floats.is_negative(size, bits) else magnitude
