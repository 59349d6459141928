"""Finds where each virtual register is live.

Instruction number n reads at position 2n and writes at 2n + 1, so a result can share a register with an operand that
dies there. A register's spans are half-open, and have holes wherever the block order leaves its part of the graph.
"""

from __future__ import annotations

from .machine import Call, MachineBlock, Modify, Move, Register


class Liveness:
    def __init__(self, blocks: list[MachineBlock]) -> None:
        self.spans: dict[Register, list[list[int]]] = {}  # in order of first mention
        self.copies: list[tuple[int, Register, Register]] = []  # between virtual registers, with their frequency
        self.ties: list[tuple[Register, Register]] = []  # a result, and a recent value that it could overwrite
        self.calls: list[tuple[int, MachineBlock, Call]] = []  # with their position
        self.length = 0
        self._live_in: dict[Register, list[MachineBlock]] = {}
        for block in blocks:
            self._scan(block)
        for register, pending in self._live_in.items():
            self._extend_backwards(register, pending)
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
                    self._live_in.setdefault(register, []).append(block)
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

    def _extend_backwards(self, register: Register, pending: list[MachineBlock]) -> None:
        """From each block that needs it on entry, back to the blocks that write it."""
        spans = self.spans[register]
        live_out = set()
        for block in pending:  # which grows as we go
            for pred in block.preds:
                if pred not in live_out:
                    live_out.add(pred)
                    span = pred.latest.get(register)
                    if span is not None:
                        span[1] = pred.end
                    else:
                        pending.append(pred)
                        if pred.code:
                            spans.append([pred.start, pred.end])


def _flatten(spans: list[list[int]]) -> list[int]:
    spans.sort()
    bounds = spans[0]
    for start, end in spans[1:]:
        if start == bounds[-1]:
            bounds[-1] = end
        else:
            bounds += start, end
    return bounds
