"""Prints a function whose registers have been allocated, in AT&T syntax."""

from collections import Counter
from collections.abc import Sequence

from ..options import Options
from ..source import LINE_SHIFT, SourceMap
from .allocate import Allocation
from .directives import begin_symbol, constants_section, end_symbol, print_data, section_for
from .frame import Frame
from .machine import AddressItself, Immediate, Instruction, MachineBlock, Operand, Register, Text
from .registers import CALLER_SAVED, FLOAT_SCRATCH, FLOATS_EQUAL, OPPOSITE, SCRATCH, Home

_LONGEST_REPEATED_DISPATCH = 12  # lines


class Listing:
    """A function's assembly, and what its debugging information needs to know about it."""

    def __init__(self, text: str, frame_address: int, marks: list[tuple[str, int]]) -> None:
        self.text = text
        self.frame_address = frame_address  # of the arguments on the stack, as slots' offsets count
        self.marks = marks  # a label wherever the source line changes, with that line


class Printer:
    instruction: Instruction

    def __init__(self, frame: Frame, allocation: Allocation, options: Options, sources: SourceMap) -> None:
        self.frame = frame
        self.allocation = allocation
        self.options = options
        self.sources = sources
        self.lines: list[str] = []
        self.write = self.lines.append
        self._locations: dict[str, int] = {}  # each `.loc` directive's line in the source map
        self._scratch_taken_by: Instruction | None = None
        self._borrowed: list[tuple[Home, Home]] = []

    def print(self, blocks: list[MachineBlock]) -> Listing:
        frame, function = self.frame, self.frame.function
        for block in blocks:
            self._print_block(block)
        symbol = function.symbol
        lines = self.lines = []
        self.write = lines.append
        lines += begin_symbol(symbol, section_for(symbol, ".text"), max(symbol.align, 16 if function.optimize else 1))
        self._debug_label("start")
        self._unwind(".cfi_startproc")
        if self.options.lines:
            lines.append(self._location(function.pos))
        self._enter()
        self._join_blocks(blocks)
        marks = self._tidy_locations() if self.options.lines else []
        self._unwind(".cfi_endproc")
        self._debug_label("end")
        lines.append(end_symbol(symbol))
        self._print_constants()
        text = "\n".join(lines) + "\n"
        text += "".join(print_data(data, self.options.position_independent) for data in function.data)
        return Listing(text, frame.incoming.offset, marks)

    def _print_block(self, block: MachineBlock) -> None:
        lines = self.lines = block.lines
        self.write = lines.append
        shown, prologue = -1, self.frame.function.pos
        with_lines, saved_after = self.options.lines, self.allocation.saved_after
        for instruction in block.code:
            self.instruction = instruction
            before = len(lines)
            instruction.print(self)
            while self._borrowed:
                self.copy(*self._borrowed.pop(), 8)
            if instruction in saved_after:
                for slot, home in saved_after[instruction]:
                    self.copy(slot, home, 8)
            pos = instruction.pos
            if with_lines and pos >> LINE_SHIFT != shown and pos and pos != prologue and len(lines) > before:
                shown = pos >> LINE_SHIFT
                lines.insert(before, self._location(pos))

    def _location(self, pos: int) -> str:
        file, line = self.sources.file_and_line(pos)
        directive = f"\t.loc\t{file + 1} {line}"
        self._locations[directive] = pos >> LINE_SHIFT
        return directive

    def _tidy_locations(self) -> list[tuple[str, int]]:
        """Drop each `.loc` that repeats the one before, but for the second: there debuggers take the body to begin."""
        marks = []
        shown: list[str] = []
        lines = self.lines
        for index in [index for index, line in enumerate(lines) if line in self._locations]:
            directive = lines[index]
            if len(shown) > 1 and directive == shown[-1]:
                lines[index] = ""
                continue
            shown.append(directive)
            if self.options.debug:
                marks.append((self.frame.new_label(), self._locations[directive]))
                lines[index] = f"{marks[-1][0]}:\n{directive}{' prologue_end' if len(shown) == 2 else ''}"
        lines[:] = filter(None, lines)
        return marks

    # Jumps.

    def _join_blocks(self, blocks: list[MachineBlock]) -> None:
        """Print the blocks that turned out to hold anything, with the jumps that their order leaves necessary."""
        destinations = _skip_empty_blocks(blocks)
        kept = [block for block in blocks if destinations[block] is block and (block.preds or block is blocks[0])]

        def label(block: MachineBlock) -> str:
            block = destinations[block]
            block.label = block.label or self.frame.new_label()
            return block.label

        for block, following in zip(kept, [*kept[1:], None], strict=True):
            if block.leaves_itself or not block.succs:
                continue
            last = destinations[block.succs[-1]]
            if last is block and not block.lines and block.exit_pos and self.options.lines:  # `for (;;);`
                block.lines.append(self._location(block.exit_pos))
            if block.condition:
                first, condition = destinations[block.succs[0]], block.condition
                if first is following or (last is not following and last.frequency > first.frequency):
                    first, last, condition = last, first, OPPOSITE[condition]
                if condition == FLOATS_EQUAL:
                    block.lines += f"\tjp\t{label(last)}", f"\tje\t{label(first)}"
                else:
                    block.lines += [f"\tj{code}\t{label(first)}" for code in condition.split(", ")]
            if last is not following:
                # An indirect jump of its own for each handler of an interpreter is predicted far better.
                repeatable = last.leaves_itself and len(last.lines) <= _LONGEST_REPEATED_DISPATCH and len(last.code) < 8
                repeatable = (
                    repeatable and self.frame.function.optimize and not any(type(each) is Text for each in last.code)
                )
                block.lines += last.lines if repeatable else [f"\tjmp\t{label(last)}"]
        self.tables = [(name, [label(entry) for entry in entries]) for name, entries in self.frame.tables]

        defined = {block.label for block in kept}
        for block in kept:
            if block.aligned:
                self.write("\t.p2align\t4,,10")
            if block.label:
                self.write(f"{block.label}:")
            self.lines += block.lines
        self.lines += [f"{symbol.name}:" for symbol in self.frame.function.labels if symbol.name not in defined]

    def _print_constants(self) -> None:
        frame = self.frame
        if frame.constants or self.tables:
            self.write(constants_section(frame.function.symbol))
        for (size, bits), label in sorted(frame.constants.items(), reverse=True):
            words = ", ".join(f"{bits >> shift & 0xFFFFFFFF:#x}" for shift in range(0, 8 * size, 32))
            self.write(f"\t.balign\t{size}\n{label}:\n\t.long\t{words}")
        for label, entries in self.tables:
            self.write(f"\t.balign\t8\n{label}:")
            relative = self.options.position_independent
            self.lines += [f"\t.long\t{entry}-{label}" if relative else f"\t.quad\t{entry}" for entry in entries]

    # The frame.

    def _debug_label(self, name: str) -> None:
        if self.options.debug:
            self.write(f"{self.frame.prefix}{name}:")

    def _unwind(self, directive: str) -> None:
        if self.options.debug or self.options.unwind_tables:
            self.write(f"\t{directive}")

    def _enter(self) -> None:
        frame = self.frame
        depth = 8
        for home in frame.pushes():
            depth += 8
            self.write(f"\tpushq\t{home.names[8]}")
            if depth == 16 or not frame.has_pointer:
                self._unwind(f".cfi_def_cfa_offset {depth}")
            self._unwind(f".cfi_offset {home.names[8]}, {-depth}")
            if depth == 16 and frame.has_pointer:
                self.write("\tmovq\t%rsp, %rbp")
                self._unwind(".cfi_def_cfa_register %rbp")
        if frame.adjustment:
            self.write(f"\tsubq\t${frame.adjustment}, %rsp")
            if not frame.has_pointer:
                self._unwind(f".cfi_def_cfa_offset {depth + frame.adjustment}")

    def leave(self, last: str) -> None:
        frame = self.frame
        self._unwind(".cfi_remember_state")
        if frame.has_pointer:
            for index, home in enumerate(frame.saved, 1):
                self.write(f"\tmovq\t{-8 * index}(%rbp), {home.names[8]}")
            self.write("\tleave")
            self._unwind(".cfi_def_cfa %rsp, 8")
        else:
            if frame.adjustment:
                self.write(f"\taddq\t${frame.adjustment}, %rsp")
                self._unwind(f".cfi_adjust_cfa_offset {-frame.adjustment}")
            for home in reversed(frame.saved):
                self.write(f"\tpopq\t{home.names[8]}")
                self._unwind(".cfi_adjust_cfa_offset -8")
        self.write(last)
        self._unwind(".cfi_restore_state")

    # Scratch registers.

    def first_scratch(self, is_float: bool) -> Home:
        """For a result: whatever it carried for this instruction has been read by then."""
        return FLOAT_SCRATCH if is_float else SCRATCH

    def scratch(self, is_float: bool) -> Home:
        """A register for the length of this instruction. Past the reserved one, another is borrowed and put back."""
        if is_float:
            return FLOAT_SCRATCH
        instruction = self.instruction
        if self._scratch_taken_by is not instruction:
            self._scratch_taken_by = instruction
            return SCRATCH
        taken = [register.home for register in (*instruction.uses, *instruction.defs)]
        home = next(
            home for home in CALLER_SAVED if home not in taken and all(home is not h for h, _ in self._borrowed)
        )
        slot = self.allocation.spare_slots[len(self._borrowed)]
        self.copy(slot, home, 8)
        self._borrowed.append((home, slot))
        return home

    def in_register(self, register: Register) -> Home:
        if not register.home.in_memory:
            return register.home
        home = self.scratch(register.is_float)
        self.copy(home, register.home, register.size)
        return home

    # Moves. None of them changes the flags, but for the zeroing in `move_all`.

    def copy(self, dest: Home, source: Home, size: int) -> None:
        if dest is SCRATCH and self.lines and self.lines[-1] == f"\tmovq\t%r11, {source.names[8]}":
            return  # it is still there
        if size == 16:
            self.write(f"\tfldt\t{source.names[16]}\n\tfstpt\t{dest.names[16]}")
        elif dest.in_memory and source.in_memory:
            self.write(f"\tmovq\t{source.names[8]}, %r11\n\tmovq\t%r11, {dest.names[8]}")
        elif dest.is_float and source.is_float:
            self.write(f"\tmovaps\t{source.names[8]}, {dest.names[8]}")
        elif size == 4 and not (dest.in_memory or dest.is_float or source.is_float):
            self.write(f"\tmovl\t{source.names[4]}, {dest.names[4]}")
        else:
            self.write(f"\tmovq\t{source.names[8]}, {dest.names[8]}")

    def load(self, dest: Home, source: Operand, size: int) -> None:
        if type(source) is Register:
            self.copy(dest, source.home, size)
        elif size == 16:
            self.write(f"\tfldt\t{source.text(16, self)}\n\tfstpt\t{dest.names[16]}")
        elif type(source) is Immediate and dest.is_float:
            self.write(f"\txorps\t{dest.names[8]}, {dest.names[8]}")
        elif dest.in_memory and not (type(source) is Immediate and _fits_32_bits(source.value)):
            self.load(SCRATCH, source, size)
            self.copy(dest, SCRATCH, 8)
        elif type(source) is AddressItself:
            self.write(f"\tleaq\t{source.address.text(8, self)}, {dest.names[8]}")
        elif type(source) is Immediate:
            self._load_immediate(dest, source.value, size)
        else:
            name = ("movss" if size == 4 else "movsd") if dest.is_float else "movl" if size == 4 else "movq"
            self.write(f"\t{name}\t{source.text(size, self)}, {dest.names[size]}")

    def _load_immediate(self, dest: Home, value: int | str, size: int) -> None:
        if not dest.in_memory and (size == 4 or isinstance(value, str) or 0 <= value <= 0xFFFFFFFF):
            self.write(f"\tmovl\t${value}, {dest.names[4]}")
        else:
            self.write(f"\t{'movq' if _fits_32_bits(value) else 'movabsq'}\t${value}, {dest.names[8]}")

    def move_all(self, dests: Sequence[Register], sources: Sequence[Operand]) -> None:
        pending: dict[Home, tuple[Home, int]] = {}
        constants = []
        for dest, source in zip(dests, sources, strict=True):
            if type(source) is not Register:
                constants.append((dest, source))
            elif source.home is not dest.home:
                pending[dest.home] = source.home, min(dest.size, source.size)
        if len(pending) == 1:
            [(home, (source_home, size))] = pending.items()
            self.copy(home, source_home, size)
        elif pending:
            self._permute(pending)
        for dest, source in constants:
            home = dest.home
            if type(source) is Immediate and source.value == 0 and not home.in_memory and not home.is_float:
                self.write(f"\txorl\t{home.names[4]}, {home.names[4]}")
            else:
                self.load(home, source, dest.size)

    def _permute(self, pending: dict[Home, tuple[Home, int]]) -> None:
        """Write each destination once nothing has yet to read it. What remains are cycles."""
        readers = Counter(source for source, _ in pending.values())
        ready = [dest for dest in pending if not readers[dest]]
        for dest in ready:  # which grows as we go
            source, size = pending.pop(dest)
            self.copy(dest, source, size)
            readers[source] -= 1
            if not readers[source] and source in pending:
                ready.append(source)
        for first in list(pending):
            if first in pending:
                spares = self.allocation.spare_slots
                spare = spares[0] if spares else self.first_scratch(first.is_float)
                self.copy(spare, first, 16 if pending[first][1] == 16 else 8)
                dest = first
                while dest in pending:
                    source, size = pending.pop(dest)
                    self.copy(dest, spare if source is first else source, size)
                    dest = source


def _fits_32_bits(value: int | str) -> bool:
    return isinstance(value, str) or -0x80000000 <= value <= 0x7FFFFFFF


def _skip_empty_blocks(blocks: list[MachineBlock]) -> dict[MachineBlock, MachineBlock]:
    """Where a jump to each block may go instead."""
    destinations = {blocks[0]: blocks[0]}
    for block in blocks:
        path: dict[MachineBlock, None] = {}
        while (
            block not in destinations
            and block not in path
            and not (block.lines or block.label or len(block.succs) != 1)
        ):
            path[block] = None
            block = block.succs[0]
        destinations.update(dict.fromkeys(path, destinations.setdefault(block, block)))
    return destinations
