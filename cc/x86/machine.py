"""Machine code over virtual registers.

The register allocator looks only at each instruction's `uses` and `defs`, and never rewrites one: it gives each virtual
register a home, which may be in memory. The few shapes of instruction here then print themselves, and go through a
scratch register wherever x86 does not take the operands they ended up with.
"""

from collections.abc import Sequence

from ..ir.model import Slot
from .registers import RSP, Home
lazy from .printer import Printer

_MEMORY = Home({})
_NOWHERE = Home({}, 0)


class Operand:
    __slots__ = ()

    home: Home
    registers: tuple[Register, ...]

    def text(self, size: int, out: Printer) -> str:
        raise NotImplementedError


class Register(Operand):
    """A virtual register. One made with a home is bound to that machine register for its short life."""

    __slots__ = ("group", "hints", "home", "is_float", "registers", "size", "spans", "weight", "widened", "writes")

    def __init__(self, size: int, is_float: bool, home: Home = _NOWHERE) -> None:
        self.size = size  # 16 for a long double, which always lives in memory
        self.is_float = is_float
        self.home = home
        self.registers = (self,)
        self.widened = False  # something reads 8 bytes of it, and counts on the upper 4 being zero
        self.spans: list[int] = []  # start, end, start, end ... of where it is live
        self.weight = 0  # how often it is read and written
        self.writes: list[tuple[int, Instruction]] = []  # with their frequency
        self.hints: list[Register] = []  # sharing a home with one of these saves a move
        self.group: list[Register] | None = None  # those merged with it; the first speaks for all

    @property
    def is_placed(self) -> bool:
        return self.home is not _NOWHERE

    def text(self, size: int, out: Printer) -> str:
        return self.home.names[size]


def fixed(home: Home) -> Register:
    return Register(8, home.is_float, home)


class Immediate(Operand):
    """A number, or a symbol's address."""

    __slots__ = ("value",)

    home = _NOWHERE
    registers = ()

    def __init__(self, value: int | str) -> None:
        self.value = value

    def text(self, size: int, out: Printer) -> str:
        return f"${self.value}"


class Address(Operand):
    """Memory at `symbol + offset + base + index * scale`, where a slot of the frame can be the base."""

    __slots__ = ("base", "index", "offset", "registers", "scale", "symbol")

    home = _MEMORY

    def __init__(
        self, base: Register | Slot | None, offset: int, index: Register | None = None, scale: int = 1, symbol: str = ""
    ) -> None:
        self.base = base
        self.offset = offset
        self.index = index
        self.scale = scale
        self.symbol = symbol
        registers = base.registers if type(base) is Register and base.home is not RSP else ()
        self.registers = registers if index is None else (*registers, index)

    def moved(self, distance: int) -> Address:
        return Address(self.base, self.offset + distance, self.index, self.scale, self.symbol)

    def text(self, size: int, out: Printer) -> str:
        base, offset = self.base, self.offset
        if base is None:
            inner = "" if self.index else "%rip"
        elif isinstance(base, Slot):
            inner = out.frame.base
            offset += base.offset
        else:
            inner = (out.in_register(base) if base.home.in_memory else base.home).names[8]
        if self.index is not None:
            inner = f"{inner},{out.in_register(self.index).names[8]},{self.scale}"
        if self.symbol:
            return f"{self.symbol}{offset:+}({inner})" if offset else f"{self.symbol}({inner})"
        return f"{offset}({inner})" if offset else f"({inner})"


class AddressItself(Operand):
    """Where a slot or symbol is, rather than what is there. Only a `Move` takes it."""

    __slots__ = ("address",)

    home = _NOWHERE
    registers = ()

    def __init__(self, address: Address) -> None:
        self.address = address


class Instruction:
    __slots__ = ("defs", "pos", "uses")

    uses: Sequence[Register]
    defs: Sequence[Register]
    pos: int

    def print(self, out: Printer) -> None:
        raise NotImplementedError


class Compute(Instruction):
    """`dest = name source`, where x86 wants `dest` in a register: loads, extensions, `lea`, conversions."""

    __slots__ = ("dest", "name", "size", "source", "source_size")

    def __init__(self, name: str, source: Operand, source_size: int, dest: Register, size: int) -> None:
        self.name = name
        self.source = source
        self.source_size = source_size
        self.dest = dest
        self.size = size
        self.uses = source.registers
        self.defs = dest.registers

    def print(self, out: Printer) -> None:
        source = self.source.text(self.source_size, out)
        home = self.dest.home
        work = out.first_scratch(self.dest.is_float) if home.in_memory else home
        self.print_into(out, source, work)
        if work is not home:
            out.copy(home, work, 8)

    def print_into(self, out: Printer, source: str, work: Home) -> None:
        out.write(f"\t{self.name}\t{source}, {work.names[self.size]}")


class ComputeFloat(Compute):
    """One that keeps the upper lanes of its destination, and so would wait for whatever last wrote them."""

    __slots__ = ()

    def print_into(self, out: Printer, source: str, work: Home) -> None:
        name = work.names[8]
        if source != name:
            out.write(f"\txorps\t{name}, {name}")
        super().print_into(out, source, work)


class SetFlag(Compute):
    """`dest` = 1 if the condition `name` holds, else 0."""

    __slots__ = ()

    def __init__(self, condition: str, dest: Register) -> None:
        super().__init__(condition, Immediate(0), 1, dest, 4)

    def print_into(self, out: Printer, source: str, work: Home) -> None:
        out.write(f"\tset{self.name}\t{work.names[1]}\n\tmovzbl\t{work.names[1]}, {work.names[4]}")


class Modify(Instruction):
    """`dest = left name right`, which x86 does by overwriting `left`.

    `swapped` names the instruction that takes the operands the other way round, if there is one.
    """

    __slots__ = ("dest", "left", "name", "right", "right_size", "size", "swapped")

    def __init__(
        self, name: str, left: Operand, right: Operand | None, dest: Register, size: int, swapped: str = ""
    ) -> None:
        self.name = name
        self.left = left
        self.right = right
        self.dest = dest
        self.size = self.right_size = size
        self.swapped = swapped
        self.uses = left.registers if right is None else left.registers + right.registers
        self.defs = dest.registers

    def print(self, out: Printer) -> None:
        name, left, right, size = self.name, self.left, self.right, self.size
        home = work = self.dest.home
        if left.home is not home and right is not None and any(used.home is home for used in right.registers):
            if self.swapped and type(left) is Register:
                name, left, right = self.swapped, right, left
            elif name in ("subl", "subq") and type(left) is Register and right.home is home and not home.in_memory:
                out.write(f"\tneg{name[3]}\t{home.names[size]}")
                name, left, right = f"add{name[3]}", right, left
            else:
                work = out.scratch(self.dest.is_float)
        if work.in_memory and not (left.home is home and self._works_in_memory(right)):
            work = out.scratch(self.dest.is_float)
        if left.home is not work and name in ("addl", "addq") and (sum := _as_address(left, right)):
            out.write(f"\tlea{name[3]}\t{sum}, {work.names[size]}")
        elif left.home is not work and name.startswith("imul") and type(right) is Immediate and type(left) is Register:
            out.write(f"\t{name}\t${right.value}, {left.home.names[size]}, {work.names[size]}")
        else:
            if left.home is not work:
                out.load(work, left, size)
            source = "" if right is None else f"{right.text(self.right_size, out)}, "
            out.write(f"\t{name}\t{source}{work.names[size]}")
        if work is not home:
            out.copy(home, work, 8)

    def _works_in_memory(self, right: Operand | None) -> bool:
        if self.dest.is_float or self.dest.widened or self.name.startswith(("imul", "cmov", "bswap")):
            return False
        return right is None or not right.home.in_memory


def _as_address(left: Operand, right: Operand | None) -> str:
    """A sum as `lea` takes it, if it can."""
    if type(left) is not Register or left.home.in_memory or right is None or right.home.in_memory:
        return ""
    if type(right) is Immediate:
        return f"{right.value}({left.home.names[8]})"
    return f"({left.home.names[8]},{right.home.names[8]})"


class Effect(Instruction):
    """`name source, target`, which writes neither of them as a register: stores, comparisons, x87 and division.

    With `in_register`, the target of a comparison cannot be in memory. Registers that it reads or writes without naming
    them are given as `reads` and `writes`.
    """

    __slots__ = ("in_register", "name", "size", "source", "target")

    def __init__(
        self,
        name: str,
        source: Operand | None,
        target: Operand,
        size: int,
        in_register: bool = False,
        reads: tuple[Register, ...] = (),
        writes: tuple[Register, ...] = (),
    ) -> None:
        self.name = name
        self.source = source
        self.target = target
        self.size = size
        self.in_register = in_register
        self.uses = target.registers + reads if source is None else source.registers + target.registers + reads
        self.defs = writes

    def print(self, out: Printer) -> None:
        source, target, size = self.source, self.target, self.size
        if source is None:
            out.write(f"\t{self.name}\t{target.text(size, out)}")
            return
        if target.home.in_memory:
            if self.in_register or (source is target or type(source) is Address):
                assert isinstance(target, Register)
                name = out.in_register(target).names[size]
                out.write(f"\t{self.name}\t{name if source is target else source.text(size, out)}, {name}")
                return
            if source.home.in_memory:
                assert isinstance(source, Register)
                out.write(f"\t{self.name}\t{out.in_register(source).names[size]}, {target.text(size, out)}")
                return
        out.write(f"\t{self.name}\t{source.text(size, out)}, {target.text(size, out)}")


class Move(Instruction):
    """Copies that all happen at once. A source that is not a register depends on none."""

    __slots__ = ("sources",)

    def __init__(self, dests: Sequence[Register], sources: Sequence[Operand]) -> None:
        self.defs = dests
        self.sources = sources
        self.uses = [source for source in sources if type(source) is Register]

    def print(self, out: Printer) -> None:
        out.move_all(self.defs, self.sources)


class Text(Instruction):
    """Finished lines, in which every register is a fixed one."""

    __slots__ = ("text",)

    def __init__(self, text: str, uses: Sequence[Register] = (), defs: Sequence[Register] = ()) -> None:
        self.text = text
        self.uses = uses
        self.defs = defs

    def print(self, out: Printer) -> None:
        if self.text:
            out.write(self.text)


class StoreX87(Text):
    """Pops the x87's stack into a long double's home."""

    __slots__ = ()

    def __init__(self, dest: Register) -> None:
        super().__init__("", (), dest.registers)

    def print(self, out: Printer) -> None:
        out.write(f"\tfstpt\t{self.defs[0].home.names[16]}")


class Allocate(Text):
    """Takes %rax bytes of stack, and leaves their address in %rax. The arguments of calls stay below them."""

    __slots__ = ()

    def __init__(self, rax: Register) -> None:
        super().__init__("\taddq\t$15, %rax\n\tandq\t$-16, %rax\n\tsubq\t%rax, %rsp", [rax], [rax])

    def print(self, out: Printer) -> None:
        out.write(f"{self.text}\n\tleaq\t{out.frame.outgoing}(%rsp), %rax")


class Call(Instruction):
    """Destroys every caller-saved register. Those that hold something are saved around it."""

    __slots__ = ("saved", "target")

    def __init__(self, target: str | Operand, uses: Sequence[Register], defs: Sequence[Register]) -> None:
        self.target = target
        self.uses = uses if isinstance(target, str) else [*uses, *target.registers]
        self.defs = defs
        self.saved: list[tuple[Home, Home, bool]] = []  # (register, slot, whether the slot has yet to be written)

    def print(self, out: Printer) -> None:
        for home, slot, stale in self.saved:
            if stale:
                out.copy(slot, home, 8)
        target = self.target if isinstance(self.target, str) else f"*{self.target.text(8, out)}"
        out.write(f"\tcall\t{target}")
        for home, slot, _ in self.saved:
            out.copy(home, slot, 8)


class JumpTo(Instruction):
    """Jumps to the address that a register holds."""

    __slots__ = ()

    def __init__(self, target: Register) -> None:
        self.uses = target.registers
        self.defs = ()

    def print(self, out: Printer) -> None:
        out.write(f"\tjmp\t*{self.uses[0].home.names[8]}")


class Leave(Text):
    """Takes the frame down, then returns or jumps to another function."""

    __slots__ = ()

    def print(self, out: Printer) -> None:
        out.leave(self.text)


class MachineBlock:
    """With a `condition`, it goes to its first successor if that holds, else to its second.

    Otherwise it jumps to its one successor, unless it `leaves_itself`: then its last instruction decides.
    """

    __slots__ = (
        "aligned",
        "code",
        "condition",
        "end",
        "exit_pos",
        "frequency",
        "label",
        "latest",
        "leaves_itself",
        "lines",
        "number",
        "preds",
        "start",
        "succs",
    )

    # The allocator's: its place in the order, its positions, and the last span of each register that it mentions.
    number: int
    start: int
    end: int
    latest: dict[Register, list[int]]

    def __init__(self, frequency: int) -> None:
        self.frequency = frequency  # estimated runs per ENTRY_FREQUENCY calls of the function
        self.code: list[Instruction] = []
        self.preds: list[MachineBlock] = []
        self.succs: list[MachineBlock] = []
        self.condition = ""
        self.leaves_itself = False
        self.exit_pos = 0
        self.aligned = False
        self.label = ""
        self.lines: list[str] = []


ENTRY_FREQUENCY = 1 << 14
