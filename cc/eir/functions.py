"""A function's frame, calls and control flow.

Every value has cells of its own, at fixed addresses, since EIR reaches those in one step and a stack in three. So do
small local arrays and structs. Only a function that can be entered again while it waits for a call needs more: it
keeps its live cells on the control stack during such a call, and its slots on the C stack.

Arguments and results travel in cells that all functions share, and the return address in D.
"""

from collections.abc import Sequence

from ..ir import ops
from ..ir.graph import pred_index
from ..ir.model import Block, Value
from . import arithmetic, operations
from .analysis import live_across_calls
from .emitter import Cell, Emitter, Limb
from .linker import Definition
from .memory import CONTROL_LIMIT, STACK_TOP
from .operations import MOST_LIMBS, VARIABLE_ARGUMENTS, WIDTHS
from .program import LARGEST, WORDS
from .selection import Selector, plus

_LARGEST_FIXED_FRAME = 1024
_MOST_CASES_IN_A_ROW = 3

type _Case = tuple[int, int, str]  # lowest, highest, label


class FunctionWriter:
    def __init__(self, definition: Definition, emitter: Emitter, arguments: int, recursive_calls: set[Value]) -> None:
        """`arguments` is the address of the shared cells."""
        assert definition.function is not None
        self.definition = definition
        self.function = definition.function
        self.e = emitter
        self.program = emitter.layout.program
        self.s = Selector(self.function, emitter)
        self.arguments = arguments
        self.labels = {block: emitter.new_label() for block in self.function.blocks}
        self.return_address = emitter.new_cell()
        self.copies: list[tuple[int, int]] = []  # to the cells of phis
        self.frame: Cell | None = None  # on the C stack
        self.frame_size = 0
        self.control_size = 0
        self.saves: dict[Value, tuple[int, set[Value]]] = {}  # by call: where in the control frame, and what
        if recursive_calls:
            self._plan_saves(recursive_calls)

    def write(self) -> list[str]:
        self.e.label(self.definition.label)
        self._enter()
        for block in self.function.blocks:
            for phi in block.phis:
                self.s.limbs[phi] = [self.e.new_cell() for _ in self.s.widths(phi)]
        for block in self.function.blocks:
            self._block(block)
        # Jumps through a label's address, or from longjmp, cannot be seen in the instructions.
        plain = self.function.optimize and not self.function.labels
        return self.e.finish(self.copies[::-1] if plain else [])

    # The frame.

    def _plan_saves(self, recursive_calls: set[Value]) -> None:
        """Word 0 is the return address. Calls share the rest, but a setjmp may return at any time, and has its own."""
        across = live_across_calls(self.function)
        sizes = {call: 1 + sum(len(self.s.widths(value)) for value in live) for call, live in across.items()}
        self.control_size = 1 + max(sizes[call] for call in recursive_calls)
        for call, live in across.items():
            callee = self.program.callee(call)
            if callee is not None and callee.name == "setjmp":
                self.saves[call] = self.control_size, live
                self.control_size += sizes[call]
            elif call in recursive_calls:
                self.saves[call] = 1, live

    def _enter(self) -> None:
        e = self.e
        if self.control_size:
            e.op("jlt", e.routine("stack_overflow"), "SP", CONTROL_LIMIT + self.control_size)
            e.op("sub", "SP", self.control_size)
            e.op("store", "D", "SP")
        else:
            e.put("D", self.return_address)
        values = [*(*block.phis, *block.values, block.exit) for block in self.function.blocks]
        offsets = {arg.aux: 0 for value in values for arg in value.args if arg.op is ops.SLOT}
        size = 0
        for slot in offsets:
            offsets[slot] = size = size + -size % max(slot.align, 1)
            size += max(slot.size, 1)
        self.frame_size = size = min(size + -size % 16, LARGEST)
        base: Limb
        if size > (0 if self.control_size else _LARGEST_FIXED_FRAME) or any(v.op is ops.ALLOCA for v in values):
            base = self.frame = self.s.allocate(size)
        else:
            base = e.layout.take_zeroed(size, 16)
        self.s.slots = {slot: plus(base, offset) for slot, offset in offsets.items()}

    def _leave(self, results: Sequence[Value]) -> None:
        e = self.e
        self._pass(results)
        if self.frame is not None:
            e.move(Cell(STACK_TOP), plus(self.frame, self.frame_size))
        if self.control_size:
            e.op("load", "A", "SP")
            e.op("mov", "D", "A")
            e.op("add", "SP", self.control_size)
        else:
            e.get("D", self.return_address)
        e.op("jmp", "D")

    # Calls.

    def _shared_cell(self, argument: int, limb: int) -> Cell:
        return Cell(self.arguments + (argument - VARIABLE_ARGUMENTS) * MOST_LIMBS + limb)

    def _pass(self, values: Sequence[Value], first: int = 0) -> None:
        for number, value in enumerate(values, first):
            limbs = self.s[value]
            for index, limb in enumerate(limbs):
                if index and limb == limbs[index - 1] and isinstance(limb, int):
                    self.e.put("A", self._shared_cell(number, index))
                else:
                    self.e.move(self._shared_cell(number, index), limb)

    def _receive(self, value: Value, number: int) -> None:
        cells: list[Limb] = [self.e.new_cell() for _ in self.s.widths(value)]
        for index, cell in reversed(list(enumerate(cells))):
            assert isinstance(cell, Cell)
            self.e.move(cell, self._shared_cell(number, index))
        self.s.limbs[value] = cells

    def _call(self, call: Value) -> None:
        e = self.e
        offset, live = self.saves.get(call, (0, set()))
        limbs = [*self.s[value] for value in live] + [self.frame or 0] * (call in self.saves)
        kept = sorted({limb.address for limb in limbs if isinstance(limb, Cell)})
        self._exchange_with_control_frame(kept, offset, saving=True)
        target, *arguments = call.args
        if call.imm:
            self.e.move(self._shared_cell(VARIABLE_ARGUMENTS, 0), self.s[arguments.pop()][0])
        self._pass(arguments)
        callee = self.program.callee(call)
        if callee is None:
            self._find_code(target)
        e.call(callee.label if callee else "A")
        self.s.shaped = None
        self._exchange_with_control_frame(kept, offset, saving=False)
        self._receive(call, 0)

    def _find_code(self, pointer: Value) -> None:
        self.e.op("load", "A", self.e.operand(self.s[pointer][0]))
        self.e.op("jeq", self.e.routine("trap"), "A", 0)

    def _exchange_with_control_frame(self, cells: list[int], offset: int, *, saving: bool) -> None:
        e = self.e
        if cells:
            e.op("mov", "B", "SP")
        for index, address in enumerate(cells):
            e.add("B", 1 if index else offset)
            e.op("load", "A", address if saving else "B")
            e.op("store", "A", "B" if saving else address)

    def _context(self, value: Value) -> None:
        """For setjmp, which calls nothing: where it will return to and SP, or the top of the C stack."""
        if value.args[0].imm:
            self.e.op("load", "A", STACK_TOP)
            self.s.limbs[value] = [self.e.put("A")]
        else:
            self.e.op("mov", "A", "SP")
            self.s.limbs[value] = [self.return_address, self.e.put("A")]

    def _resume(self, value: Value) -> None:
        control, stack, result = value.args
        self._pass([result])
        self.e.move(Cell(STACK_TOP), self.s[stack][0])
        self.e.get("SP", self.s[control][1])
        self.e.get("D", self.s[control][0])
        self.e.op("jmp", "D")

    # Control flow.

    def _block(self, block: Block) -> None:
        e, s = self.e, self.s
        e.label(self.labels[block])
        if block.label is not None and (entry := self.program.label_of(self.definition, block.label)):
            e.label(entry)
        s.shaped = None
        values, exit = block.values, block.exit
        fused = exit.op is ops.BRANCH and values[-1:] == exit.args and values[-1].op in ops.MIRROR
        fused = fused and values[-1].uses == 1
        for value in values[:-1] if fused else values:
            if value.op is ops.CALL:
                self._call(value)
            elif value.op is operations.ARGUMENT:
                self._receive(value, value.imm)
            elif value.op is operations.CONTEXT:
                self._context(value)
            elif value.op is operations.RESUME:
                self._resume(value)
            else:
                s.select(value)
        if exit.op is ops.JUMP:
            self._cross(block, block.succs[0])
            return
        targets = [e.new_label() if each.phis else self.labels[each] for each in block.succs]
        if exit.op is ops.BRANCH:
            (s.compare if fused else s.test)(exit.args[0], *targets)
        elif exit.op is ops.SWITCH:
            self._switch(exit.args[0], [(low, high, targets[index]) for low, high, index in exit.aux], targets[0])
        elif exit.op is ops.DISPATCH:
            for successor in block.succs:
                self._set_phis(block, successor)
            self._find_code(exit.args[0])
            e.op("jmp", "A")
        elif exit.op is ops.RETURN:
            self._leave(exit.args)
        else:
            e.op("jmp", e.routine("trap"))
        # An edge that goes back is the likely one, and comes first, to be fallen into.
        for successor, label in sorted(zip(block.succs, targets, strict=True), key=lambda edge: edge[0].index):
            if successor.phis:
                e.label(label)
                self._cross(block, successor)

    def _cross(self, block: Block, successor: Block) -> None:
        self._set_phis(block, successor)
        self.e.op("jmp", self.labels[successor])

    def _set_phis(self, block: Block, successor: Block) -> None:
        """All at once: a cell is written only when no other move has still to read it."""
        index = pred_index(successor, block)
        pairs = [*zip(self.s.limbs[phi], self.s[phi.args[index]], strict=False) for phi in successor.phis]
        moves = {cell: limb for cell, limb in pairs if isinstance(cell, Cell) and cell != limb}
        self.copies += [(cell.address, limb.address) for cell, limb in moves.items() if isinstance(limb, Cell)]
        while moves:
            read = {limb.address for limb in moves.values() if isinstance(limb, Cell)}
            free = [cell for cell in moves if cell.address not in read]
            for cell in free:
                self.e.move(cell, moves.pop(cell))
            if not free:
                cell = next(
                    cell for cell, limb in moves.items() if isinstance(limb, Cell) and Cell(limb.address) in moves
                )
                self.e.get("A", moves[cell])
                moves[cell] = self.e.put("A")

    def _switch(self, value: Value, cases: list[_Case], default: str) -> None:
        """A binary search on the low limb for the cases that fit in it, after a row of tests for any others."""
        e, limbs, widths = self.e, self.s[value], WIDTHS[value.type.size]
        small = [case for case in cases if case[0] >= 0 and case[1] < WORDS]
        for low, high, label in (case for case in cases if case[0] < 0 or case[1] >= WORDS):
            above, other, sign = e.new_label(), e.new_label(), 1 << (widths[-1] - 1)
            if low == high:
                arithmetic.branch(e, "eq", limbs, arithmetic.constant(low, widths), sign, label, other)
            else:
                arithmetic.branch(e, "ge", limbs, arithmetic.constant(low, widths), sign, above, other)
                e.label(above)
                arithmetic.branch(e, "le", limbs, arithmetic.constant(high, widths), sign, label, other)
            e.label(other)
        for limb in limbs[1:]:
            if limb != 0:
                e.get("A", limb)
                e.op("jne", default, "A", 0)
        e.get("A", limbs[0])
        self._search(small, default)

    def _search(self, cases: list[_Case], default: str) -> None:
        e = self.e
        if len(cases) > _MOST_CASES_IN_A_ROW:
            middle, upper = len(cases) // 2, e.new_label()
            e.op("jge", upper, "A", cases[middle][0])
            self._search(cases[:middle], default)
            e.label(upper)
            self._search(cases[middle:], default)
            return
        for low, high, label in cases:
            if low < high:
                e.op("jlt", default, "A", low)
            e.op("jle" if low < high else "jeq", label, "A", high)
        e.op("jmp", default)
