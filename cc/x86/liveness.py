"""Finds where each virtual register is live.

Instruction number n reads at position 2n and writes at 2n + 1, so a result can share a register with an operand that
dies there. A register's spans are half-open, and have holes wherever the block order leaves its part of the graph.
"""

from collections import defaultdict
from heapq import heappop, heappush
from operator import attrgetter

from .machine import Call, MachineBlock, Modify, Move, Register

# How many registers share a bit mask. One mask for all would take memory by registers times blocks.
_BATCH = 1024


class Liveness:
    def __init__(self, blocks: list[MachineBlock]) -> None:
        self.spans: dict[Register, list[list[int]]] = {}  # in order of first mention
        self.copies: list[tuple[int, Register, Register]] = []  # between virtual registers, with their frequency
        self.ties: list[tuple[Register, Register]] = []  # a result, and a recent value that it could overwrite
        self.calls: list[tuple[int, MachineBlock, Call]] = []  # with their position
        self.length = 0
        self._needed_on_entry: dict[Register, list[MachineBlock]] = {}
        for number, block in enumerate(blocks):
            block.number = number
            self._scan(block)
        crossing = list(self._needed_on_entry)
        for at in range(0, len(crossing), _BATCH):
            self._extend(crossing[at : at + _BATCH])
        for register, spans in self.spans.items():
            register.spans = spans[0] if len(spans) == 1 else _flatten(spans)

    def _scan(self, block: MachineBlock) -> None:
        all_spans, frequency = self.spans, block.frequency
        last_call = position = block.start = self.length
        latest: dict[Register, list[int]] = {}
        for instruction in block.code:
            for register in instruction.uses:
                register.weight += frequency
                span = latest.get(register)
                if span is not None:
                    span[1] = position + 1
                else:
                    span = latest[register] = [block.start, position + 1]
                    all_spans.setdefault(register, []).append(span)
                    self._needed_on_entry.setdefault(register, []).append(block)
            for register in instruction.defs:
                register.weight += frequency
                register.writes.append((frequency, instruction))
                span = latest.get(register)
                if span is not None and span[1] == position + 1:
                    span[1] = position + 2
                else:
                    span = latest[register] = [position + 1, position + 2]
                    all_spans.setdefault(register, []).append(span)
            if type(instruction) is Move:
                for dest, source in zip(instruction.defs, instruction.sources, strict=True):
                    if type(source) is Register:
                        dest.hints.append(source)
                        source.hints.append(dest)
                        if not dest.is_placed and not source.is_placed:
                            self.copies.append((frequency, dest, source))
            elif type(instruction) is Modify:
                dest = instruction.dest
                for operand in (instruction.right, instruction.left) if instruction.swapped else (instruction.left,):
                    if type(operand) is Register and operand is not dest:
                        dest.hints.append(operand)
                        operand.hints.append(dest)
                        if latest[operand][0] > last_call and not operand.is_placed:
                            self.ties.append((dest, operand))
            elif type(instruction) is Call:
                self.calls.append((position, block, instruction))
                last_call = position
            position += 2
        block.latest = latest
        block.end = self.length = position

    def _find_live_out(self, bits: dict[Register, int]) -> dict[MachineBlock, tuple[int, int]]:
        """From each block that needs one of these registers on entry, walk back to the blocks that mention it.

        Gives, for each block on the way, the registers that are live at its end, and those that it mentions.
        """
        live_in: defaultdict[MachineBlock, int] = defaultdict(int)
        for register, bit in bits.items():
            for block in self._needed_on_entry[register]:
                live_in[block] |= bit
        found: dict[MachineBlock, tuple[int, int]] = {}
        # Later blocks first, so that most are visited once.
        waiting = {-block.number: block for block in live_in}
        queue = sorted(waiting)
        while queue:
            block = waiting.pop(heappop(queue))
            needed = live_in[block]
            for pred in block.preds:
                live_out, mentioned = found.get(pred) or (0, sum(filter(None, map(bits.get, pred.latest))))
                if added := needed & ~live_out:
                    found[pred] = live_out | added, mentioned
                    if added := added & ~mentioned:
                        live_in[pred] |= added
                        if -pred.number not in waiting:
                            waiting[-pred.number] = pred
                            heappush(queue, -pred.number)
        return found

    def _extend(self, registers: list[Register]) -> None:
        """Work is done only where the set of live registers changes, not for each register in each block."""
        bits = {register: 1 << index for index, register in enumerate(registers)}
        found = self._find_live_out(bits)
        starts = [0] * len(registers)
        passing = end = 0  # the registers that pass unmentioned through the block before, and where it ends

        def change_to(new: int, position: int) -> int:
            for index in _bits_of(passing ^ new):
                if new >> index & 1:
                    starts[index] = position
                elif starts[index] < position:
                    self.spans[registers[index]].append([starts[index], position])
            return new

        for block in sorted(found, key=attrgetter("number")):
            live_out, mentioned = found[block]
            for index in _bits_of(live_out & mentioned):
                block.latest[registers[index]][1] = block.end
            if block.start != end:
                passing = change_to(0, end)
            if live_out & ~mentioned != passing:
                passing = change_to(live_out & ~mentioned, block.start)
            end = block.end
        change_to(0, end)


def _bits_of(mask: int) -> list[int]:
    indexes = []
    while mask:
        indexes.append(mask.bit_length() - 1)
        mask ^= 1 << indexes[-1]
    return indexes


def _flatten(spans: list[list[int]]) -> list[int]:
    spans.sort()
    bounds = spans[0]
    for start, end in spans[1:]:
        if start == bounds[-1]:
            bounds[-1] = end
        else:
            bounds += start, end
    return bounds
