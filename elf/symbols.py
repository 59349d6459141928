"""From an address to the symbol that covers it, and from a name to its symbol."""

from bisect import bisect_right

from . import constants as c
from .model import Symbol

_NAMING_KINDS = (c.STT_FUNC, c.STT_GNU_IFUNC, c.STT_OBJECT, c.STT_NOTYPE)


def _preference(symbol: Symbol) -> tuple[int, bool, bool, int, bool]:
    """By address; among aliases the best name comes last: sized, typed, without underscores, global."""
    underscores = len(symbol.name) - len(symbol.name.lstrip("_"))
    return symbol.value, symbol.size > 0, symbol.kind != c.STT_NOTYPE, -underscores, symbol.binding != c.STB_LOCAL


class SymbolMap:
    """A symbol with a size covers that much. A bare label covers all up to the next symbol or its section's end."""

    def __init__(self, symbols: list[Symbol], extents: dict[int, tuple[int, int]]) -> None:
        """`extents` gives the start and end of each section whose symbols count."""
        named = [s for s in symbols if s.name and s.kind in _NAMING_KINDS and s.section in extents]
        self._by_name = {s.name: s for s in sorted(named, key=lambda s: s.binding != c.STB_LOCAL)}
        inside = [s for s in named if extents[s.section][0] <= s.value < extents[s.section][1]]
        self._extents = extents
        self.by_address = {symbol.value: symbol for symbol in sorted(inside, key=_preference)}  # ascending
        self._starts = list(self.by_address)
        self._outer_starts: list[int] = []  # without the labels inside sized symbols
        end = 0
        for symbol in self.by_address.values():
            if symbol.size or symbol.value >= end:
                self._outer_starts.append(symbol.value)
                end = symbol.value + symbol.size

    def named(self, name: str) -> Symbol | None:
        """A global symbol hides a local one."""
        return self._by_name.get(name)

    def at(self, address: int) -> Symbol | None:
        """The function or variable that holds `address`; failing that, the label before it."""
        index = bisect_right(self._outer_starts, address) - 1
        if index < 0:
            return None
        symbol = self.by_address[self._outer_starts[index]]
        end = symbol.value + symbol.size if symbol.size else self._extents[symbol.section][1]
        return symbol if address < end else None

    def nearest(self, address: int) -> Symbol | None:
        """The last symbol or label at or before `address` in its section, whatever its size, as objdump names it."""
        index = bisect_right(self._starts, address) - 1
        symbol = self.by_address[self._starts[index]] if index >= 0 else None
        return symbol if symbol and address < self._extents[symbol.section][1] else None

    def describe(self, address: int) -> str:
        """`main`, `main+0x1c`, or the empty string."""
        symbol = self.by_address.get(address) or self.at(address)
        if symbol is None:
            return ""
        return symbol.name if address == symbol.value else f"{symbol.name}+{address - symbol.value:#x}"
