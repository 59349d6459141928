"""Collects one function's instructions, remembering what the registers hold, and tidies them."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

from .coalescing import LABEL, Line, coalesce
from .memory import Layout
from .program import REGISTERS, WORDS, Operand

OPPOSITE = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}


class Cell(NamedTuple):
    """The word at an address, plus a constant."""

    address: int
    offset: int = 0


type Limb = Cell | int


class Emitter:
    def __init__(self, layout: Layout, prefix: str, routines: dict[str, None]) -> None:
        self.layout = layout
        self.routines = routines  # those of `runtime` that are used
        self.lines: list[Line] = []
        self.holds: dict[str, Cell] = {}
        self._rare: list[Line] = []
        self._prefix = prefix
        self._labels = 0
        self._own_cells: set[Operand] = set()

    def op(self, name: str, *operands: Operand) -> None:
        self.lines.append((name, *operands))
        if name[0] != "j" and name not in ("store", "putc", "exit"):
            self.holds.pop(str(operands[0]), None)

    def add(self, register: str, number: int) -> None:
        if number % WORDS:
            self.op("add" if number > 0 else "sub", register, abs(number) % WORDS)

    def get(self, register: str, limb: Limb) -> None:
        """This may change A, as every load goes there: ELVM's translator to Brainfuck takes no other."""
        if isinstance(limb, int):
            self.op("mov", register, limb)
            return
        if self.holds.get(register) != limb:
            source = self._holder(limb)
            if source is None:
                self.op("load", "A", limb.address)
                self.add("A", limb.offset)
                self.holds[source := "A"] = limb
            if source != register:
                self.op("mov", register, source)
            self.holds[register] = limb

    def _holder(self, limb: Limb) -> str | None:
        return next((name for name, held in self.holds.items() if held == limb), None)

    def operand(self, limb: Limb, register: str = "A") -> Operand:
        """A number as it is; anything else in the register."""
        if isinstance(limb, int):
            return limb
        self.get(register, limb)
        return register

    def pair(self, left: Limb, right: Limb, spare: str = "B") -> tuple[str, Operand]:
        """A register for `left` and an operand for `right`, out of A and `spare`."""
        if isinstance(right, int):
            register = spare if self.holds.get(spare) == left else "A"
            self.get(register, left)
            return register, right
        if self.holds.get(spare) == right or (self._holder(right) and isinstance(left, Cell) and left != right):
            self.get(spare, right)
            self.get("A", left)
            return "A", spare
        self.get(spare, left)
        self.get("A", right)
        return spare, "A"

    def new_cell(self) -> Cell:
        cell = Cell(self.layout.take_cells(1))
        self._own_cells.add(cell.address)
        return cell

    def put(self, register: str, cell: Cell | None = None) -> Cell:
        cell = cell or self.new_cell()
        self.op("store", register, cell.address)
        self.holds = {name: held for name, held in self.holds.items() if held.address != cell.address}
        self.holds[register] = cell
        return cell

    def move(self, cell: Cell, limb: Limb) -> None:
        register = self._holder(limb) or "A"
        self.get(register, limb)
        self.put(register, cell)

    def new_label(self) -> str:
        self._labels += 1
        return f"{self._prefix}{self._labels}"

    def label(self, name: str) -> None:
        self.lines.append((LABEL, name))
        self.holds = {}

    def routine(self, name: str) -> str:
        self.routines[name] = None
        return name

    def call(self, target: str, condition: str = "mp", *operands: Operand) -> None:
        """Go there, perhaps only if a comparison holds, with the way back in D."""
        back = self.new_label()
        self.op("mov", "D", back)
        self.op(f"j{condition}", target, *operands)
        self.label(back)

    @contextmanager
    def only_if(self, condition: str, register: str, operand: Operand) -> Iterator[None]:
        after, before = self.new_label(), dict(self.holds)
        self.op(f"j{OPPOSITE[condition]}", after, register, operand)
        yield
        kept = {name: held for name, held in self.holds.items() if before.get(name) == held}
        self.label(after)
        self.holds = kept

    @contextmanager
    def aside(self, condition: str, register: str, operand: Operand) -> Iterator[None]:
        """Code for a rare case, out of the way. It must end by jumping."""
        label = self.new_label()
        self.op(f"j{condition}", label, register, operand)
        lines, holds = self.lines, self.holds
        self.lines = self._rare
        self.label(label)
        yield
        self.lines, self.holds = lines, holds

    def finish(self, copies: list[tuple[int, int]]) -> list[str]:
        """`copies` are pairs of cells that should be one if they can."""
        lines = self._without_unread_cells(self.lines + self._rare)
        lines = _without_idle_copies(coalesce(lines, copies, self._prefix), self._prefix)
        lines = _tidy_jumps(_thread_jumps(lines), self._prefix)
        return [
            f"{operands[0]}:" if name == LABEL else f"\t{name} {', '.join(map(str, operands))}".rstrip()
            for name, *operands in lines
        ]

    def _without_unread_cells(self, lines: list[Line]) -> list[Line]:
        unread = self._own_cells - {line[2] for line in lines if line[0] == "load"}
        return [line for line in lines if line[0] != "store" or line[2] not in unread]


def _without_idle_copies(lines: list[Line], prefix: str) -> list[Line]:
    """Drop a store of what was just loaded from there, and a load that nothing reads.

    No code expects anything in A after an unconditional jump within the function.
    """
    kept: list[Line] = [lines[0]]
    for line in lines[1:]:
        last = kept[-1]
        if last[0] == "load" and isinstance(last[2], int):
            if line == ("store", *last[1:]):
                continue
            overwrites = line[0] in ("load", "mov") and line[1] == "A" and line[2] != "A"
            if overwrites or (line[0] == "jmp" and str(line[1]).startswith(prefix)):
                kept.pop()
        kept.append(line)
    return kept


def _thread_jumps(lines: list[Line]) -> list[Line]:
    """A jump to a jump goes straight on."""
    onward = {
        label[1]: line[1]
        for label, line in pairwise(lines)
        if label[0] == LABEL and line[0] == "jmp" and line[1] not in REGISTERS
    }
    return [(line[0], onward.get(line[1], line[1]), *line[2:]) if str(line[0])[0] == "j" else line for line in lines]


def _tidy_jumps(lines: list[Line], prefix: str) -> list[Line]:
    """Drop jumps to the next line, jumps over jumps, code that nothing leads to, and labels that nothing names."""
    named = {*line[1:] for line in lines if line[0] != LABEL}
    tidy: list[Line] = []
    for line in lines:
        last = tidy[-1] if tidy else ("",)
        if line[0] != LABEL:
            if last[0] not in ("jmp", "exit"):
                tidy.append(line)
        elif line[1] in named or not str(line[1]).startswith(prefix):
            if last == ("jmp", line[1]):
                tidy.pop()
            elif last[0] == "jmp" and last[1] not in REGISTERS and (opposite := _opposite_jump(tidy[-2], line[1])):
                tidy[-2:] = [(opposite, last[1], *tidy[-2][2:])]
            tidy.append(line)
    return tidy


def _opposite_jump(line: Line, target: Operand) -> str:
    name = str(line[0])
    return f"j{OPPOSITE[name[1:]]}" if name[0] == "j" and name != "jmp" and line[1] == target else ""
