"""A function's stack frame, and what else it owns besides its code.

arguments passed on the stack       <- `incoming`, 16-byte aligned
return address
saved registers, %rbp first if it is the frame pointer
slots, where those of disjoint scopes share space
spilled registers
arguments of calls                  <- %rsp
"""

from ..ir.model import Function, Scope, Slot
from .machine import MachineBlock
from .registers import RBP, Home

_RED_ZONE = 128  # bytes below %rsp that signal handlers leave alone


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


class Frame:
    def __init__(self, function: Function, number: int) -> None:
        self.function = function
        self.prefix = f".L{number}_"
        self.has_pointer = not function.optimize
        self.is_dynamic = False  # %rsp moves
        self.is_leaf = True
        self.incoming = Slot(0, 16, function.scopes[0])
        self.outgoing = 0  # bytes
        self.saved: list[Home] = []
        self.constants: dict[tuple[int, int], str] = {}  # (size, bits) to label
        self.tables: list[tuple[str, list[MachineBlock]]] = []
        self.base = ""
        self.adjustment = 0  # what the prologue subtracts from %rsp
        self._spills: list[tuple[Home, Slot]] = []
        self._labels = 0
        self._passage: Slot | None = None

    def new_label(self) -> str:
        self._labels += 1
        return f"{self.prefix}{self._labels}"

    def constant(self, size: int, bits: int) -> str:
        return self.constants.get((size, bits)) or self.constants.setdefault((size, bits), self.new_label())

    def passage(self) -> Slot:
        """Eight bytes through which numbers go to and from the x87."""
        self._passage = self._passage or self.function.new_slot(8, 8)
        return self._passage

    def new_spill(self, size: int) -> Home:
        """Its names are filled in by `lay_out`."""
        home = Home({})
        self._spills.append((home, Slot(size, size, self.function.scopes[0])))
        return home

    def lay_out(self) -> None:
        """Give each slot its offset from `base`."""
        pushed = 8 + 8 * len(self.pushes())
        slots = self.function.slots
        by_scope: dict[Scope, list[Slot]] = {}
        for slot in slots:
            by_scope.setdefault(slot.scope, []).append(slot)
        depth = pushed
        depths: dict[Scope | None, int] = {None: pushed}
        for scope in self.function.scopes if slots else ():
            start = depths[scope.parent] if self.function.optimize else depth
            depths[scope] = _stack(by_scope.get(scope, []), start)
            depth = max(depth, depths[scope])
        spills = [slot for _, slot in self._spills]
        depth = _stack(spills, depth)

        fits_red_zone = self.is_leaf and self.function.optimize and depth - pushed <= _RED_ZONE
        total = pushed if fits_red_zone and not self.is_dynamic else round_up(depth + self.outgoing, 16)
        self.adjustment = total - pushed
        self.base, top = ("%rbp", 16) if self.has_pointer else ("%rsp", total)
        for slot in (*slots, *spills, self.incoming):
            slot.offset += top
        for home, slot in self._spills:
            home.names = dict.fromkeys((1, 2, 4, 8, 16), f"{slot.offset}({self.base})")

    def pushes(self) -> list[Home]:
        return [RBP, *self.saved] if self.has_pointer else self.saved


def _stack(slots: list[Slot], depth: int) -> int:
    for slot in slots:
        depth = round_up(depth + slot.size, slot.align)
        slot.offset = -depth
    return depth
