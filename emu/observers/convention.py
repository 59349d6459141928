"""Holds hand-written assembly to the System V calling convention.

Each call into such code gets a Frame, which remembers what the function must leave as it found it. A hook at the
start of every block sees the registers just after the jump, call or return that ended the block before, and checks
that. The blocks that a frame ran are kept too, so that convention_reports.py can point at the instruction to blame.

Some correct code returns from another frame than the innermost. `longjmp`, or a call whose address is popped as data,
leaves frames behind: a `ret` that suits an outer frame of its own function is accepted. A function that loads rsp
from elsewhere is switching stacks, and may return wherever it likes.
"""

from bisect import bisect_right
from operator import itemgetter

from ..machine import registers as r
from ..machine.paging import EXECUTE
from ..machine.physical import CHUNK, CHUNK_SHIFT
from . import variadics
from .code import Code, Range
from .findings import Finding
from .instructions import BRANCH, CALL, JUMP, RAX, RBP, RBX, RETURN, RFLAGS, RIP, RSP, Instruction, State
from .watching import Watched, Watcher
lazy from ..linux.kernel import Kernel
lazy from ..linux.process import Process, Thread
lazy from ..linux.signals import SignalInfo
lazy from . import convention_reports as reports
lazy from .convention_reports import Mistake

CALLEE_SAVED = RBX, RBP, 12, 13, 14, 15
_callee_saved = itemgetter(*CALLEE_SAVED)
_FOUND_STATUS = 1
_MOST_SET_ASIDE = 4096
_DEEPEST = 50_000  # deeper calls go unchecked, so that endless recursion does not fill the host's memory
_JUMP_BY_RET = ["push", "ret"]


class Block:
    """A straight run of code. Only hand-written ones are decoded."""

    __slots__ = ("address", "end", "floats", "instructions", "last")

    def __init__(self, address: int, end: int, instructions: list[Instruction]) -> None:
        self.address = address
        self.end = end
        self.instructions = instructions
        self.last = instructions[-1] if instructions else None
        self.floats = variadics.loaded_floats(instructions) if self.last and self.last.flow != RETURN else 0


class Frame:
    """A call in progress. `slot` is where its return address lies, and `state` the registers at its start."""

    __slots__ = ("blocks", "depth", "entry", "overwriter", "parent", "return_address", "slot", "state", "window")

    def __init__(self, entry: int, state: State, window: memoryview, parent: Frame | None) -> None:
        self.entry = entry
        self.state = state
        self.slot = state[RSP]
        self.window = window  # onto the slot
        self.return_address: int = window[0]
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 0
        self.blocks: dict[Block, None] = {}  # in the order that they first ran
        self.overwriter: Block | None = None  # after which the slot held something else

    @property
    def instructions(self) -> list[Instruction]:
        return list(dict.fromkeys(*block.instructions for block in self.blocks))


_ELSEWHERE = Block(0, 0, [])  # before a thread's first block, or a signal handler's


class ConventionChecker(Watcher):
    """Ends the run at the first mistake, which it reports and adds to `findings`."""

    def __init__(self, findings: list[Finding]) -> None:
        super().__init__()
        self._findings = findings
        self._mistake: Mistake | None = None
        self._blocks_of: dict[Watched, dict[tuple[int, int], Block]] = {}
        self._entries: list[int] = []  # ascending: where hand-written code has been called
        self._known_entries: set[int] = set()
        self._set_aside: dict[int, Frame] = {}  # by slot: frames on other stacks
        self._by_thread: dict[int, tuple[Block, Frame | None]] = {}
        # The running thread's.
        self._blocks: dict[tuple[int, int], Block] = {}
        self._previous = _ELSEWHERE
        self._count_before = 0
        self._frame: Frame | None = None

    def choose(self, code: Code) -> list[Range]:
        return code.hand_written_ranges

    def start(self, kernel: Kernel) -> None:
        super().start(kernel)
        self._machine = kernel.machine

    def add_hook(self, start: int, end: int) -> int:
        return self._machine.on_block(self._on_block)  # everywhere: a call's target is checked as it starts

    def forget_code(self) -> None:
        super().forget_code()
        self._blocks_of.pop(self.watched, None)

    def loaded(self, thread: Thread) -> None:
        super().loaded(thread)
        start = self._machine.get(r.RIP)
        self._by_thread[thread.tid] = self._rest_of(start), None  # nothing has called it

    def forked(self, parent: Thread, child: Thread) -> None:
        super().forked(parent, child)
        previous, frame = self._by_thread[parent.tid]
        frames = []
        while frame and child.process is not parent.process:
            frames.append(frame)
            frame = frame.parent
        copy = None
        for frame in reversed(frames):
            if window := _window(child, frame.slot):
                copy = Frame(frame.entry, frame.state, window, copy)
                copy.blocks = dict(frame.blocks)
        self._by_thread[child.tid] = previous, copy

    def exited(self, process: Process) -> None:
        self._blocks_of.pop(self._by_process.get(process, self.watched), None)
        super().exited(process)

    def resuming(self, thread: Thread) -> None:
        super().resuming(thread)
        self._blocks = self._blocks_of.setdefault(self.watched, {})
        self._previous, self._frame = self._by_thread[thread.tid]

    def paused(self, thread: Thread, reason: int) -> None:
        previous, rip = self._previous, self._machine.get(r.RIP)
        if (last := previous.last) and not self._mistake:
            ran = self._machine.instructions - self._count_before
            if ran < len(previous.instructions) or (reason >= 0 and rip == last.address):
                previous = self._rest_of(rip)
            elif last.flow in (CALL, RETURN, JUMP, BRANCH):  # the next block has not started, and may not
                self._on_transfer(previous, last, rip, rip in self.watched)
                previous = self._rest_of(rip)
        self._by_thread[thread.tid] = previous, self._frame
        if self._mistake:
            self._report(self._mistake)

    def handle_exception(self, thread: Thread, exception: int) -> bool:
        return self._mistake is not None

    def signalled(self, thread: Thread, info: SignalInfo) -> None:
        action = thread.process.actions.get(info.number)
        if action and action.handler in self.watched:
            self._by_thread[thread.tid] = _ELSEWHERE, self._by_thread[thread.tid][1]

    def _rest_of(self, address: int) -> Block:
        """Stands before a block that merely carries on where the machine paused."""
        block = Block(address, address, [])
        block.last = Instruction(address, 0, "") if address in self.watched else None
        return block

    def _on_block(self, address: int, size: int) -> None:
        block = self._blocks.get((address, size))
        if block is None:
            instructions = self.watched.code.between(address, address + size) if address in self.watched else []
            block = self._blocks[address, size] = Block(address, address + size, instructions)
        previous, self._previous = self._previous, block
        last = previous.last
        if last:
            if last.flow in (CALL, RETURN) or not block.last:
                self._on_transfer(previous, last, address, block.last is not None)
        elif block.last:
            self._on_entry(previous, address)
        if block.last:
            self._count_before = self._machine.instructions_begun
            if frame := self._frame:
                frame.blocks[block] = None
                if frame.window[0] != frame.return_address and not frame.overwriter:
                    frame.overwriter = previous if last and last.flow != RETURN else Block(address, address, [])

    def _on_entry(self, previous: Block, address: int) -> None:
        """Control comes from compiled code: by a call or tail call, or by a return or `longjmp`."""
        code, state = self.watched.code, self._machine.general.read()
        if not self._was_left_at(address):
            while self._frame and state[RSP] - CHUNK < self._frame.slot < state[RSP]:
                self._frame = self._frame.parent  # it was jumped out of
        if previous is not _ELSEWHERE and not previous.instructions:
            previous.instructions = code.between(previous.address, previous.end)[-1:]
        flow = previous.instructions[-1].flow if previous.instructions else CALL if previous is _ELSEWHERE else None
        if flow == CALL or (flow in (JUMP, BRANCH) and not code.at(address).offset and not self._was_left_at(address)):
            self._push(address, state)

    def _was_left_at(self, address: int) -> bool:
        """Whether a call returns there, as `setjmp` does again after `longjmp`."""
        return bool(self._frame and any(block.end == address for block in self._frame.blocks))

    def _push(self, entry: int, state: State) -> None:
        parent = self._frame
        while parent and state[RSP] - CHUNK < parent.slot <= state[RSP]:
            parent = parent.parent  # its return address is gone
        if (not parent or parent.depth < _DEEPEST) and (window := _window(self.thread, state[RSP])):
            self._frame = Frame(entry, state, window, parent)
            if entry not in self._known_entries:
                self._known_entries.add(entry)
                self._entries = sorted(self._known_entries)

    def _on_transfer(self, block: Block, last: Instruction, target: int, stays: bool) -> None:
        """Hand-written code has just called, returned or jumped to `target`, which may be hand-written too."""
        if last.flow == CALL:
            if target == last.end and stays and self.watched.code.at(target).mnemonic == "pop":
                return  # this only asks for its own address
            state = self._machine.general.read()
            if state[RFLAGS] & r.DIRECTION_FLAG:
                self._found("direction_flag", last, state)
            elif stays:
                if block.floats > state[RAX] & 0xFF:
                    self._check_vector_count(block, last, state)
                self._push(target, state)
            else:
                self._check_departure(block, last, state)
        elif last.flow == RETURN:
            self._on_return(block, last, target, self._machine.general.read())
        elif not stays and last.flow in (JUMP, BRANCH):
            state, frame = self._machine.general.read(), self._frame
            if frame and frame.slot == state[RSP] and self._check_restored(frame, last, state):  # a tail call
                self._check_departure(block, last, state)
                self._frame = frame.parent

    def _check_departure(self, block: Block, last: Instruction, state: State) -> None:
        if not self.watched.code.is_fixed(state[RIP]):
            return  # it will fault, or is code that the program made
        if state[RSP] % 16 != 8:
            self._found("misaligned_stack", last, state)
        else:
            self._check_vector_count(block, last, state)

    def _check_vector_count(self, block: Block, last: Instruction, state: State) -> None:
        passed = variadics.floats_passed(self.watched.code, state, state[RIP], block.floats)
        if state[RAX] & 0xFF < passed:
            self._found("vector_count", last, state, passed)

    def _on_return(self, block: Block, last: Instruction, target: int, state: State) -> None:
        frame, slot = self._frame, state[RSP] - 8 - last.popped
        if frame and frame.depth == _DEEPEST and slot < frame.slot:
            return
        if frame is None or frame.slot != slot:
            frame = self._outer_frame(last, slot, target)
            if frame is None:
                self._on_stray_return(block, last, slot, target, state)
                return
        if target != frame.return_address:
            frame.overwriter = frame.overwriter or block
            self._frame = frame
            self._found("return_address", last, state)
        elif self._check_restored(frame, last, state):
            self._frame = frame.parent

    def _outer_frame(self, last: Instruction, slot: int, target: int) -> Frame | None:
        frame = self._frame
        while frame and frame.slot != slot:
            frame = frame.parent
        function = self._entries[bisect_right(self._entries, last.address) - 1] if self._entries else 0
        return frame if frame and (frame.entry, frame.return_address) == (function, target) else None

    def _on_stray_return(self, block: Block, last: Instruction, slot: int, target: int, state: State) -> None:
        frame = self._frame
        if frame and any(map(_loads_stack_pointer, frame.instructions)):
            if len(self._set_aside) < _MOST_SET_ASIDE:
                self._set_aside[frame.slot] = frame
            resumed = self._set_aside.pop(slot, None)
            self._frame = resumed.parent if resumed and resumed.return_address == target else None
        elif self.watched.code.is_fixed(target) and [each.mnemonic for each in block.instructions[-2:]] == _JUMP_BY_RET:
            pass
        elif frame:
            self._found("stack_pointer", last, state)
        elif not self.thread.memory.accessible(target, 1, EXECUTE):
            self._found("nowhere_to_return", last, state)

    def _check_restored(self, frame: Frame, last: Instruction, state: State) -> bool:
        if _callee_saved(state) != _callee_saved(frame.state):
            self._frame = frame
            self._found("callee_saved", last, state)
        elif state[RFLAGS] & r.DIRECTION_FLAG:
            self._found("direction_flag", last, state)
        return self._mistake is None

    def _found(self, explainer: str, last: Instruction, state: State, *details: int) -> None:
        """`explainer` names a function in convention_reports.py."""
        if self._mistake is None:
            scene = reports.Scene(self.thread, self.watched.code, last, state, self._frame)
            self._mistake = getattr(reports, explainer)(scene, *details)
            self._machine.stop()

    def _report(self, mistake: Mistake) -> None:
        self._findings.append(mistake.finding)
        self.kernel.tell(mistake.diagnostic)
        self.kernel.result.exit_status = _FOUND_STATUS
        self.kernel.finished = True


def _window(thread: Thread, address: int) -> memoryview | None:
    """A live view of one word of private memory, which is far quicker to look through than `Memory.read`."""
    chunk, region = thread.memory.tables.chunks.get(address >> CHUNK_SHIFT), thread.memory.region_at(address)
    offset = address % CHUNK
    return chunk.view[offset : offset + 8].cast("Q") if chunk and region and not region.shared else None


def _loads_stack_pointer(instruction: Instruction) -> bool:
    if instruction.mnemonic == "xchg":
        return "rsp" in (instruction.source, instruction.destination)
    from_frame = instruction.source == "rbp" or (instruction.mnemonic == "lea" and "bp" in instruction.text)
    from_itself = instruction.mnemonic == "lea" and instruction.memory is not None and instruction.memory.base == RSP
    loads = instruction.destination == "rsp" and instruction.mnemonic in ("mov", "lea", "pop")
    return loads and not from_frame and not from_itself
