"""The stream of blocks: which instructions ran, and nothing else about them, at a tenth of the cost of steps.

The hook only notes each straight run of code as it starts. The notes are handed on in bulk at each pause, when it is
also known how much of the last block ran.
"""

from ..machine import registers as r
from ..machine.processor import PAGE_FAULT, PAUSED
from .watching import ENDLESS, Selection, Watcher
lazy from ..linux.process import Thread
lazy from .instructions import Instruction

type Block = tuple[int, int]  # address and size
_LONGEST_BLOCK = 4096  # a block may start outside the selected code, and run into it


class BlockWatcher(Watcher):
    needs_effects = False

    def __init__(self, selection: Selection | None = None, intel: bool | None = None) -> None:
        super().__init__(selection, intel)
        self._blocks: list[Block] = []
        self._counts_before: list[int] = []  # of the instructions before each; kept only for a range of steps

    def ran(self, blocks: list[Block]) -> None:
        """The next blocks of `self.thread`."""
        raise NotImplementedError

    def instructions(self, block: Block) -> list[Instruction]:
        """Those that are selected."""
        watched = self.watched
        start, end = block[0], block[0] + block[1]
        if start not in watched and end - 1 not in watched:
            return []
        return [each for each in watched.code.between(start, end) if each.address in watched]

    def add_hook(self, start: int, end: int) -> int:
        machine, note_block, note_count = self.kernel.machine, self._blocks.append, self._counts_before.append

        def hook(address: int, size: int) -> None:
            note_block((address, size))

        def counting_hook(address: int, size: int) -> None:
            note_block((address, size))
            note_count(machine.instructions_begun)

        is_whole_run = self.selection.first_step <= 1 and self.selection.last_step == ENDLESS
        return machine.on_block(hook if is_whole_run else counting_hook, max(start - _LONGEST_BLOCK, 0), end)

    def paused(self, thread: Thread, reason: int) -> None:
        blocks, counts = self._blocks, self._counts_before
        if counts:
            first, last = self.selection.first_step, min(self.selection.last_step, self.kernel.machine.instructions)
            pairs = zip(blocks, counts, strict=True)
            blocks[:] = [self._part(block, first - 1 - count, last - count) for block, count in pairs if count < last]
        elif blocks:
            blocks[-1] = self._so_far(blocks[-1], reason)
        self.ran(blocks)
        blocks.clear()
        counts.clear()

    def _so_far(self, block: Block, reason: int) -> Block:
        """What has run of the last block. An instruction that faults counts as run, unless it is about to run again."""
        kernel, (address, size) = self.kernel, block
        rip = kernel.machine.get(r.RIP)
        if not address <= rip < address + size:
            return block
        if reason == PAGE_FAULT and self.thread.memory.is_absent(kernel.machine.get(r.CR2)):
            return address, rip - address
        if reason != PAUSED:
            return address, rip - address + 1
        # Short of a count that is due, the machine may have paused to translate the block that this one loops to.
        is_due = kernel.machine.spent_budget
        if not is_due and rip > address and self.watched.code.between(address, address + size)[-1].target == rip:
            return block
        return address, rip - address

    def _part(self, block: Block, start: int, end: int) -> Block:
        """Its instructions from one index up to another."""
        address, size = block
        if start <= 0 and size <= end:
            return block
        part = self.watched.code.between(address, address + size)[max(start, 0) : end] if start < size else []
        return (part[0].address, part[-1].end - part[0].address) if part else (address, 0)
