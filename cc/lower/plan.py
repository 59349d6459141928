"""Decides, from the call graph alone, which calls to inline and which functions and objects to emit.

Nothing here depends on having lowered anything, so each function can then be compiled by itself, in any process.
Sizes are in tokens.
"""

from collections import Counter

from ..ir.graph import postorder
from ..options import Options
from ..tree import Function, Global, TranslationUnit
from .library import KNOWN_FUNCTIONS

_TINY = 60  # no more code than its call
_SMALL = 110
_SMALL_IF_DECLARED_INLINE = 600
_SMALL_IN_A_LOOP = 250
_SMALL_IF_CALLED_ONCE = 2500
_MOST_GROWTH = 12000  # of one caller

_RETURNS_TWICE = frozenset(("setjmp", "sigsetjmp", "savectx", "vfork", "getcontext"))
_KEEPS = ("used", "constructor", "destructor")


def calls_setjmp(function: Function) -> bool:
    return any(
        callee.name.lstrip("_") in _RETURNS_TWICE or "returns_twice" in callee.attributes for callee in function.calls
    )


class Plan:
    def __init__(self, unit: TranslationUnit, options: Options) -> None:
        self.enabled = bool(options.optimize) and options.inline
        self.knows_library = options.builtins and options.hosted
        self.inlined: dict[Global, set[Global]] = {}  # by the function in whose text the calls stand
        self.size: dict[Global, int] = {}  # with those calls inlined
        self.inlinable: set[Global] = set()
        # File-scope assembly may name anything.
        roots = [
            symbol
            for symbol in unit.globals
            if (symbol.defined or "alias" in symbol.attributes)
            and not symbol.inline_only
            and (symbol.external or unit.assembly or any(key in symbol.attributes for key in _KEEPS))
        ]
        order = postorder(None, lambda symbol: _mentioned_by(symbol) if symbol else roots)
        reachable = [symbol for symbol in order if symbol is not None]
        self._mentions = Counter(*_mentioned_by(symbol) for symbol in reachable)
        self.sole_user = {
            mentioned: symbol
            for symbol in reachable
            for mentioned in _mentioned_by(symbol)
            if self._mentions[mentioned] == 1
        }
        self._mentions.update(roots)
        for symbol in reachable:
            if symbol.function is not None:
                self._choose_callees(symbol.function)
        needed = set(roots).union(*map(self._needed_by, reachable))
        self.emitted = [symbol for symbol in unit.globals if symbol in needed and not symbol.inline_only]

    def is_library_function(self, symbol: Global) -> bool:
        """As for gcc, a program's own external definition of a reserved name changes nothing (C11 7.1.3)."""
        return self.knows_library and symbol.external and symbol.symbol in KNOWN_FUNCTIONS

    def worth_inlining_in_a_loop(self, callee: Global) -> bool:
        return self.enabled and callee in self.inlinable and self.size[callee] <= _SMALL_IN_A_LOOP

    def _choose_callees(self, function: Function) -> None:
        """Callees come first, so one that is not yet known to be inlinable closes a cycle, and stays a call."""
        symbol = function.symbol
        plain = not calls_setjmp(function)
        candidates = Counter(callee for callee in function.calls if callee in self.inlinable)
        chosen = self.inlined[symbol] = set()
        growth = 0
        for callee in sorted(candidates, key=self.size.__getitem__):
            cost = self.size[callee] * candidates[callee]
            worthwhile = self.enabled and plain and self.size[callee] <= self._size_limit(callee)
            affordable = growth + cost <= _MOST_GROWTH or self.size[callee] <= _TINY
            if (worthwhile and affordable) or "always_inline" in callee.attributes:
                chosen.add(callee)
                growth += cost
        self.size[symbol] = function.size + growth
        forbidden = function.needs_own_frame or symbol.type.variadic or (function.addressed_labels and function.statics)
        if (
            plain
            and not forbidden
            and not self.is_library_function(symbol)
            and symbol.attributes.keys().isdisjoint(("noinline", "weak", "section"))
        ):
            self.inlinable.add(symbol)

    def _size_limit(self, callee: Global) -> int:
        if "noreturn" in callee.attributes or "cold" in callee.attributes:
            return 0
        if self._mentions[callee] == 1 and not callee.inline_only:
            return _SMALL_IF_CALLED_ONCE
        if callee.inline:
            return _SMALL_IF_DECLARED_INLINE
        return _TINY if callee.external else _SMALL

    def _needed_by(self, symbol: Global) -> set[Global]:
        if symbol.function is None:
            return set(_mentioned_by(symbol))
        return (set(symbol.function.calls) - self.inlined[symbol]).union(symbol.function.references)


def _mentioned_by(symbol: Global) -> list[Global]:
    if symbol.function is not None:
        return symbol.function.calls + symbol.function.references
    targets = [address.target for address in symbol.addresses]
    aliased = symbol.attributes.get("alias")
    if isinstance(aliased, Global):
        targets.append(aliased)
    return [target if isinstance(target, Global) else target.function for target in targets]
