"""Register allocation, by priority.

1. The two sides of a phi's copy are merged wherever they are never live together, the busiest copies first. So
   are the result of a two-address instruction and the operand that it overwrites.
2. Short-lived values take the caller-saved registers. Few are ever live at once, and spilling one would gain nothing.
3. The rest choose in order of how often they are used. One that lives across calls takes the cheapest of a callee-saved
   register, a caller-saved one that is saved around each call, and memory.

A register's use is a byte per position, so asking whether it is free over a span is one `memchr`. Nothing is ever
evicted or split, and the code is never rewritten (see `machine`), which keeps the work linear.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from operator import attrgetter, itemgetter

from .frame import Frame
from .liveness import Liveness
from .machine import ENTRY_FREQUENCY, Instruction, MachineBlock, Register
from .registers import CALLEE_SAVED, CALLER_SAVED, FLOATING, RBP, Home

_SHORT = 24  # positions
_MOST_SHARED_SLOTS = 24
_PUSH_AND_POP = 3 * ENTRY_FREQUENCY // 2


def allocate_registers(blocks: list[MachineBlock], frame: Frame) -> Allocation:
    liveness = Liveness(blocks)
    for _, dest, source in sorted(liveness.copies, key=itemgetter(0), reverse=True):
        _merge(dest, source)
    for dest, source in reversed(liveness.ties):
        _merge(dest, source)
    allocation = Allocation(liveness, frame)
    allocation.place_all(
        [register for register in liveness.spans if not register.group or register.group[0] is register]
    )
    frame.lay_out()
    return allocation


def _merge(large: Register, small: Register) -> None:
    """Make one register of two, unless they are live together somewhere."""
    large, small = (large.group or large.registers)[0], (small.group or small.registers)[0]
    if large is small:
        return
    if len(large.spans) < len(small.spans):
        large, small = small, large
    bounds, added = large.spans, small.spans
    places = []
    for index in range(0, len(added), 2):
        place = bisect_right(bounds, added[index])
        if place % 2 or (place < len(bounds) and bounds[place] < added[index + 1]):
            return
        places.append(place)
    for index in reversed(range(len(places))):
        bounds[places[index] : places[index]] = added[2 * index : 2 * index + 2]
    large.weight += small.weight
    large.size = max(large.size, small.size)
    large.hints += small.hints
    large.writes += small.writes
    group = large.group = large.group or [large]
    for member in small.group or [small]:
        member.group = group
        group.append(member)


def _occupy(busy: bytearray, spans: list[int]) -> None:
    for at in range(0, len(spans), 2):
        busy[spans[at] : spans[at + 1]] = b"\1" * (spans[at + 1] - spans[at])


def _volatile(register: Register) -> list[Home]:
    return FLOATING if register.is_float else CALLER_SAVED


def _hinted(register: Register, homes: list[Home]) -> Iterable[Home]:
    return {hint.home: None for hint in register.hints if hint.home in homes}


class Allocation:
    def __init__(self, liveness: Liveness, frame: Frame) -> None:
        self.frame = frame
        self.busy: dict[Home, bytearray] = defaultdict(lambda: bytearray(liveness.length))
        self.calls = liveness.calls
        self.call_positions = [position for position, _, _ in self.calls]
        self.calls_before = list(accumulate((block.frequency for _, block, _ in self.calls), initial=0))
        self.callee_saved = [home for home in CALLEE_SAVED if home is not RBP or not frame.has_pointer]
        self.saved_after: dict[Instruction, list[tuple[Home, Home]]] = {}  # (slot, register)
        self.shared_slots: list[Home] = []  # handed out like registers
        self.spare_slots: list[Home] = []  # for the printer, once anything is in memory

    def place_all(self, registers: list[Register]) -> None:
        waiting = []
        for register in registers:
            if register.is_placed:
                _occupy(self.busy[register.home], register.spans)
            elif register.size == 16:
                self._spill(register)
            else:
                waiting.append(register)
        crossings = {register: self._calls_crossed(register) for register in waiting} if self.calls else {}
        # What arrives or leaves in a certain register is best left there.
        waiting = [r for r in waiting if not r.hints or crossings.get(r) or not self._try(r, _hinted(r, _volatile(r)))]
        lasting = []
        for register in waiting:
            is_short = register.spans[-1] - register.spans[0] <= _SHORT and not crossings.get(register)
            if not is_short or not self._try_class(register, _volatile(register)):
                lasting.append(register)
        for register in sorted(lasting, key=attrgetter("weight"), reverse=True):
            self._place(register, crossings.get(register, 0))
        self.frame.saved = [home for home in self.callee_saved if home in self.busy]

    def _place(self, register: Register, crossings: int) -> None:
        writes = sum(frequency for frequency, _ in register.writes) if crossings else 0
        cost_of_saving = crossings + min(crossings, writes)
        volatile = _volatile(register)
        pushed = [] if register.is_float else [home for home in self.callee_saved if home in self.busy]
        fresh = [] if register.is_float else [home for home in self.callee_saved if home not in self.busy][:1]
        # A value that seldom meets a call leaves the callee-saved registers to those that often do.
        choices = [(cost_of_saving, volatile), (min(register.weight // 16, _PUSH_AND_POP - 1) + 1, pushed)]
        choices.append((_PUSH_AND_POP + register.weight // 16, fresh))
        for cost, homes in sorted(choices, key=itemgetter(0)):
            if cost <= register.weight and self._try_class(register, homes):
                if homes is volatile and crossings:
                    self._save_around_calls(register, when_written=writes <= crossings)
                return
        self._spill(register)

    def _try_class(self, register: Register, homes: list[Home]) -> bool:
        if register.hints and self._try(register, _hinted(register, homes)):
            return True
        return self._try(register, homes)

    def _try(self, register: Register, homes: Iterable[Home]) -> bool:
        home = self._first_free(register.spans, homes)
        if home is not None:
            self._give(register, home)
        return home is not None

    def _first_free(self, spans: list[int], homes: Iterable[Home]) -> Home | None:
        """Also marks it as busy."""
        starts = range(0, len(spans), 2)
        for home in homes:
            busy = self.busy[home]
            for at in starts:
                if busy.find(1, spans[at], spans[at + 1]) >= 0:
                    break
            else:
                _occupy(busy, spans)
                return home
        return None

    def _give(self, register: Register, home: Home) -> None:
        for member in register.group or register.registers:
            member.home = home

    def _slot_for(self, register: Register) -> Home:
        if register.size == 16:
            return self.frame.new_spill(16)
        slot = self._first_free(register.spans, self.shared_slots)
        if slot is None:
            slot = self.frame.new_spill(8)
            if len(self.shared_slots) < _MOST_SHARED_SLOTS:
                self.shared_slots.append(slot)
                self._first_free(register.spans, [slot])
        return slot

    def _spill(self, register: Register) -> None:
        self._give(register, self._slot_for(register))
        if not self.spare_slots:
            self.spare_slots = [self.frame.new_spill(16), self.frame.new_spill(8)]

    def _crossed(self, register: Register) -> Iterable[tuple[int, int]]:
        """The ranges of `calls` that it is live across."""
        spans, positions = register.spans, self.call_positions
        for at in range(0, len(spans), 2):
            yield bisect_left(positions, spans[at]), bisect_left(positions, spans[at + 1] - 1)

    def _calls_crossed(self, register: Register) -> int:
        """How often it is live across a call."""
        if register.spans[-1] - register.spans[0] <= 2:
            return 0
        return sum(self.calls_before[last] - self.calls_before[first] for first, last in self._crossed(register))

    def _save_around_calls(self, register: Register, when_written: bool) -> None:
        slot = self._slot_for(register)
        for _, instruction in register.writes if when_written else ():
            self.saved_after.setdefault(instruction, []).append((slot, register.home))
        for first, last in self._crossed(register):
            for _, _, call in self.calls[first:last]:
                call.saved.append((register.home, slot, not when_written))
