"""GNU's `__atomic_` and `__sync_` builtins. Every operation is sequentially consistent, whatever order is asked for."""

from ..ctype import (
    ATOMIC,
    BOOL_TYPE,
    FUNCTION,
    INT,
    POINTER,
    UNSIGNED_LONG,
    VOID_POINTER,
    VOID_TYPE,
    VOLATILE,
    CType,
    integer_type,
    pointer_to,
    qualified,
    quote,
    variant,
)
from ..tree import Assign, Builtin, Cast, Deref, Expr, IntConst, OldValue, Update, UpdateOperand
from . import calls, expressions, library, operators
from .conversions import convert
from .state import Parser
from .templates import evaluated_once, expand, read
from .use import Use

_OPERATIONS = {"add": "a + b", "sub": "a - b", "and": "a & b", "or": "a | b", "xor": "a ^ b", "nand": "~(a & b)"}
_SIZES = (1, 2, 4, 8)

# How many arguments each takes before its memory orders, and how many of those.
_SHAPES = {
    "__atomic_load_n": (1, 1),
    "__atomic_store_n": (2, 1),
    "__atomic_exchange_n": (2, 1),
    "__atomic_compare_exchange_n": (3, 3),
    "__atomic_load": (2, 1),
    "__atomic_store": (2, 1),
    "__atomic_exchange": (3, 1),
    "__atomic_compare_exchange": (3, 3),
    "__atomic_test_and_set": (1, 1),
    "__atomic_clear": (1, 1),
    "__atomic_thread_fence": (0, 1),
    "__atomic_signal_fence": (0, 1),
    "__atomic_always_lock_free": (2, 0),
    "__atomic_is_lock_free": (2, 0),
    "__sync_bool_compare_and_swap": (3, 0),
    "__sync_val_compare_and_swap": (3, 0),
    "__sync_lock_test_and_set": (2, 0),
    "__sync_lock_release": (1, 0),
    "__sync_synchronize": (0, 0),
} | {
    pattern.format(operation): (2, int("atomic" in pattern))
    for operation in _OPERATIONS
    for pattern in ("__atomic_fetch_{}", "__atomic_{}_fetch", "__sync_fetch_and_{}", "__sync_{}_and_fetch")
}


def knows(name: str) -> bool:
    return name in _SHAPES


def atomic(p: Parser, pos: int, name: str) -> Expr:
    use = Use(p, pos, name, name.split("_", 3)[3])
    count, orders = _SHAPES[name]
    arguments = use.arguments(count + orders)
    effects = [order for order in arguments[count:] if not isinstance(order, IntConst)]
    return operators.after(effects, _operation(use, arguments[:count]))


def _operation(use: Use, arguments: list[Expr]) -> Expr:
    p, pos, stem = use.p, use.pos, use.stem
    if not arguments:
        return Builtin(VOID_TYPE, pos, "fence", [])
    if stem.endswith("lock_free"):
        template = "(_Bool)(size == 1 || size == 2 || size == 4 || size == 8)"
        return expand(p, pos, template, size=use.convert(0, UNSIGNED_LONG))
    pointer = arguments[0]
    if pointer.type.kind != POINTER:
        raise p.fail(pointer.pos, f"'{use.name}' needs a pointer, but this is {quote(pointer.type)}")
    if stem in ("load", "store", "exchange", "compare_exchange"):
        return _through_pointers(use, arguments)
    type = integer_type(1, False) if stem in ("test_and_set", "clear") else pointer.type.base.unqualified
    if type.kind > POINTER:
        raise p.fail(pointer.pos, f"'{use.name}' works on integers and pointers, not on {quote(type)}")
    if type.size not in _SIZES:
        raise p.unsupported(pos, f"'{use.name}' on 128-bit integers")
    if stem == "load_n":
        return Cast(type, pos, _object(pointer, type))
    if stem in ("store_n", "clear", "lock_release"):
        value = use.convert(1, type) if stem == "store_n" else IntConst(type, pos, 0)
        return _store(_object(pointer, type), value)
    if stem == "test_and_set":
        return Cast(BOOL_TYPE, pos, _exchange(pointer, IntConst(type, pos, 1)))
    if stem in ("exchange_n", "lock_test_and_set"):
        return _exchange(pointer, use.convert(1, type))
    if stem == "compare_exchange_n":
        return _compare_exchange(use, pointer, _as_pointer(use, arguments[1], type), use.convert(2, type))
    if stem.endswith("compare_and_swap"):
        actions: list[Expr] = []
        expected = evaluated_once(p, use.convert(1, type), actions)
        old = Builtin(type, pos, "atomic_compare_exchange", [pointer, expected, use.convert(2, type)])
        if stem.startswith("val"):
            return operators.after(actions, old)
        return operators.after(actions, Cast(BOOL_TYPE, pos, operators.compare(p, pos, "==", old, expected)))
    return _read_modify_write(use, pointer, arguments[1], type)


def _aliasing(type: CType, qualifiers: int) -> CType:
    seen = variant(qualified(type, qualifiers))
    seen.may_alias = True
    return seen


def _object(pointer: Expr, type: CType, qualifiers: int = ATOMIC | VOLATILE) -> Expr:
    """What `pointer` points to, seen as `type` whatever it was declared as."""
    seen = _aliasing(type, qualifiers)
    return Deref(seen, pointer.pos, Cast(pointer_to(seen), pointer.pos, pointer))


def _as_pointer(use: Use, node: Expr, type: CType) -> Expr:
    if node.type.kind != POINTER:
        raise use.p.fail(node.pos, f"'{use.name}' needs a pointer here, but this is {quote(node.type)}")
    return Cast(pointer_to(_aliasing(type, 0)), node.pos, node)


def _store(target: Expr, value: Expr) -> Expr:
    return Cast(VOID_TYPE, target.pos, Assign(target.type.unqualified, target.pos, "=", target, value))


def _exchange(pointer: Expr, value: Expr) -> Expr:
    return Builtin(value.type.unqualified, pointer.pos, "atomic_exchange", [pointer, value])


def _compare_exchange(use: Use, pointer: Expr, expected: Expr, desired: Expr) -> Expr:
    """Stores `desired` if the object equals `*expected`, and otherwise copies the object there."""
    p, pos = use.p, use.pos
    type = desired.type.unqualified
    actions: list[Expr] = []
    expected = evaluated_once(p, expected, actions)
    wanted = evaluated_once(p, Deref(expected.type.base, pos, expected), actions)
    old = evaluated_once(p, Builtin(type, pos, "atomic_compare_exchange", [pointer, wanted, desired]), actions)
    template = "(_Bool)(old == wanted || (*expected = old, 0))"
    return operators.after(
        actions, read(p, pos, template, expressions.nested, old=old, wanted=wanted, expected=expected)
    )


def _read_modify_write(use: Use, pointer: Expr, operand: Expr, type: CType) -> Expr:
    """The arithmetic is unsigned, so it wraps; and it is in bytes even for a pointer, as in gcc."""
    p, pos = use.p, use.pos
    if type is BOOL_TYPE:
        raise p.fail(pos, f"'{use.name}' cannot do arithmetic on '_Bool'")
    if operand.type.kind > POINTER:
        operand = use.convert(1, type)
    bits = integer_type(type.size, False)
    words = use.stem.split("_")
    fetches_first = words[0] == "fetch"
    template = _OPERATIONS[words[-1] if fetches_first else words[0]]
    result = read(p, pos, template, expressions.nested, a=OldValue(bits, pos), b=UpdateOperand(bits, pos))
    update = Update(bits, pos, _object(pointer, bits), convert(operand, bits), convert(result, bits), fetches_first)
    return convert(update, type)


def _through_pointers(use: Use, pointers: list[Expr]) -> Expr:
    """The forms for any type, whose values come and go through pointers. Odd sizes are left to the library."""
    p, pos, stem = use.p, use.pos, use.stem
    type = pointers[0].type.base
    if type.kind >= FUNCTION or type.size <= 0:
        raise p.fail(pos, f"'{use.name}' cannot work on {quote(type)}")
    if type.size not in _SIZES:
        orders = 2 if stem == "compare_exchange" else 1
        signature = f"{'_Bool' if orders == 2 else 'void'} (size_t{', void *' * len(pointers)}{', int' * orders})"
        callee = calls.library_function(p, use.name, library.signature_type(p, signature), pos)
        addresses = [convert(_as_pointer(use, pointer, VOID_TYPE), VOID_POINTER) for pointer in pointers]
        sequential = [IntConst(INT, pos, 5)] * orders
        return calls.call_with(p, callee, [IntConst(UNSIGNED_LONG, pos, type.size), *addresses, *sequential])
    bits = integer_type(type.size, False)
    pointer, *others = (_as_pointer(use, pointer, bits) for pointer in pointers)
    values = [_object(other, bits, 0) for other in others]
    if stem == "load":
        return _store(values[0], _object(pointer, bits))
    if stem == "store":
        return _store(_object(pointer, bits), values[0])
    if stem == "exchange":
        return _store(values[1], _exchange(pointer, values[0]))
    return _compare_exchange(use, pointer, others[0], values[1])
