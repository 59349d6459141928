"""The processor: one Unicorn engine in ring 3, which runs until something needs attention.

Nothing is handled inside a hook. A system call or fault only stops the engine, and `run` says why, so that its caller
is ordinary Python that may raise, block, or switch to another thread. Every stop can be resumed.

The machine runs in one of three ways. Free-running, it is at its fastest, and only `interrupt` or the program stops it.
Counting, it runs at most a given number of instructions, knows exactly how many it ran, and may be stopped by a hook.
Paced, it counts only blocks: that is several times quicker, and still stops at the same places on every run.
"""

import ctypes
import time
from ctypes import byref, c_uint64, c_void_p
lazy from collections.abc import Callable
lazy from typing import Any

from . import registers as r
from . import unicorn
from .fidelity import Fidelity, is_trapped
from .physical import CHUNK, Physical
from .registers import RegisterGroup
from .unicorn import check, library
lazy from .instructions import instruction_at
lazy from .memory import Memory
lazy from .substitutes import carry_out

# Why a run ended: one of these, or the number of an exception.
PAUSED, SYSTEM_CALL = -1, -2
DIVIDE_ERROR, SINGLE_STEP, BREAKPOINT, INVALID_OPCODE, GENERAL_PROTECTION, PAGE_FAULT = 0, 1, 3, 6, 13, 14
X87_ERROR = 16
UNMASKED_EXCEPTIONS = 256  # no exception of the processor's: the program asks for SSE traps, which Unicorn lacks

_EFER, _STAR = 0xC000_0080, 0xC000_0081
_TRANSLATION_BUFFER = 256 << 20
_ARITHMETIC_FLAGS = 0x8D5
_REMEMBERED_EXCEPTIONS = frozenset((DIVIDE_ERROR, *range(8, PAGE_FAULT + 1)))  # two in a row are a double fault
_LONGEST_OVERRUN = 13
_SEE_TRAP_FLAG = 0x9C, 0x9D, 0xCF, 0xF1, 0x0F05  # pushf, popf, iret, int1, syscall
_FLOAT_EXCEPTIONS, _FLUSHED, _FLUSH_TO_ZERO = 0x3D, 0x80, 0x8000


class Machine:
    def __init__(self) -> None:
        self._engine = c_void_p()
        check(library.uc_open(unicorn.ARCH_X86, unicorn.MODE_64, byref(self._engine)))
        self._control(unicorn.BUFFER_SIZE, _TRANSLATION_BUFFER)
        self._control(unicorn.USE_EXITS, 1)
        self.physical = Physical(self._engine, self.forget_exception)
        self.memory: Memory | None = None
        self.counting = self.paced = False
        self.instructions = 0  # run while counting; a paced machine adds its blocks
        self.spent_budget = False  # that is what ended the last run
        self._overrun = 0
        self.runs = 0
        self._callbacks: dict[int, object] = {}
        self._reason = PAUSED
        self._hook_error: BaseException | None = None
        self._groups: dict[tuple[int, ...], RegisterGroup] = {}
        self._rip = self.group(r.RIP)
        self._every = self.group(*r.EVERY)
        self.general = self.group(*r.GENERAL.values())
        self._add_hook(unicorn.HOOK_INSN, unicorn.SystemCallHook(self._on_system_call), unicorn.INS_SYSCALL)
        self._add_hook(unicorn.HOOK_INTR, unicorn.InterruptHook(self._on_exception))
        for instruction in unicorn.INS_IN, unicorn.INS_OUT:
            self._add_hook(unicorn.HOOK_INSN, unicorn.PortHook(self._on_port), instruction)
        self._at_port: tuple[int, ...] | None = None
        self._enter_user_mode()
        self.set(r.RAX, unicorn.Context.MARK)
        self.set(r.MXCSR, unicorn.Context.MARK)
        self._context = unicorn.Context(self._engine)
        self._untroubled = bytes(self._context.bytes)
        self.set(r.RAX, 0)
        self.set(r.MXCSR, r.INITIAL_FLOAT_STATE[r.MXCSR])
        self.apply_float_modes()
        self.initial_state = self.save()
        self.clock: Callable[[], int] = time.monotonic_ns  # for rdtsc
        self._fidelity = Fidelity(self)
        self._watcher: Any = None
        self._retiring = False
        self._add_hook(unicorn.HOOK_EDGE_GENERATED, unicorn.TranslationHook(self._on_translation))

    def _enter_user_mode(self) -> None:
        """Unicorn starts in ring 0, where `hlt` and `cli` would work. The way out is a real `sysretq`."""
        self.physical.tables.view[:5] = b"\x48\x0f\x07\x0f\x05"  # sysretq; syscall
        for number, value in (_EFER, 0xD01), (_STAR, 0x23 << 48):  # SCE, LME, LMA, NXE; Linux's selectors
            check(library.uc_reg_write(self._engine, r.MSR, (c_uint64 * 2)(number, value)))
        self.set(r.RCX, 3)
        self.set(r.R11, r.INITIAL_FLAGS)
        check(unicorn.start(self._engine, 0, 0, 0, unicorn.Internals.MARK))
        self._internals = unicorn.Internals.find(self._engine.value or 0)
        self._counting_function = self._internals.counting_function()
        check(unicorn.start(self._engine, 3, 0, 0, 0))  # stops the counting
        self._internals.no_exit_request = True
        self.set(r.CR4, 0x10620)  # PAE, OSFXSR, OSXMMEXCPT, FSGSBASE
        self.set(r.CR0, 0x8001_0033)  # PG, WP, NE, ET, MP, PE
        for number, value in ({r.RCX: 0, r.R11: 0} | r.INITIAL_FLOAT_STATE).items():
            self.set(number, value)

    def close(self) -> None:
        self._context.free()
        library.uc_close(self._engine)
        self._engine.value = None
        self._callbacks.clear()
        self.physical.close()

    # Registers.

    def group(self, *numbers: int) -> RegisterGroup:
        if numbers not in self._groups:
            self._groups[numbers] = RegisterGroup(self._engine, numbers)
        return self._groups[numbers]

    def get(self, number: int) -> int:
        words = self.group(number).read()
        return words[0] if len(words) == 1 else words[0] | words[1] << 64

    def set(self, number: int, value: int) -> None:
        low, high = value & (1 << 64) - 1, value >> 64
        self.group(number).write(*((low, high) if number in r.XMM or number in r.X87 else (low,)))

    def save(self) -> tuple[int, ...]:
        """All that a thread owns of the processor, as plain numbers. The general registers come first."""
        self.collect_float_flags()
        return self._every.read()

    def restore(self, state: tuple[int, ...]) -> None:
        self.collect_float_flags()
        self._every.write(*state)
        self.apply_float_modes()

    def collect_float_flags(self) -> None:
        """Move the exceptions that arithmetic has raised into MXCSR and the x87 status word, where they belong."""
        context = self._context
        context.save()
        raised = {r.MXCSR: context.sse.float_exception_flags, r.FPSW: context.x87.float_exception_flags}
        if any(raised.values()):
            context.sse.float_exception_flags = context.x87.float_exception_flags = 0
            context.restore()
            for number, flags in raised.items():
                underflow = 0x30 if flags & _FLUSHED else 0
                self.set(number, self.get(number) | flags & _FLOAT_EXCEPTIONS | underflow)

    def apply_float_modes(self) -> None:
        """After a write to MXCSR, whose flush-to-zero bit Unicorn gives to the x87 instead."""
        context = self._context
        context.save()
        context.sse.flush_to_zero, context.x87.flush_to_zero = bool(self.get(r.MXCSR) & _FLUSH_TO_ZERO), False
        context.restore()

    # Address spaces.

    def use(self, memory: Memory) -> None:
        if memory is not self.memory:
            self.memory = memory
            self.set(r.CR3, memory.tables.root)

    def flush_tlb(self) -> None:
        self._control(unicorn.FLUSH_TLB)

    def forget_code(self, memory: Memory, start: int, end: int) -> None:
        """Drop the translations of a range that is executable now, and that does not leave its chunk."""
        assert start // CHUNK == (end - 1) // CHUNK
        current = self.memory or memory
        self.use(memory)
        self._control(unicorn.FORGET_BLOCKS, start, end)
        self.use(current)

    def translate(self, address: int) -> None:
        self._control(unicorn.TRANSLATE_BLOCK, address, 0)

    # Running.

    def start_counting(self) -> None:
        if self.paced:
            self.unwatch(self._internals.count_hook)
            self.paced, self._internals.count_hook = False, 0
        if not self.counting:
            self.counting = True
            self._internals.no_exit_request = False
            self._control(unicorn.FLUSH_BLOCKS)

    def start_pacing(self) -> None:
        """For a free-running machine. Unicorn takes this hook for the one that it would add to count instructions."""
        self.paced = True
        self._internals.count_hook = self._add_hook(unicorn.HOOK_BLOCK, self._counting_function)
        self._control(unicorn.FLUSH_BLOCKS)

    def run(self, budget: int = 0) -> int:
        """Run from rip, and say why that ended. Unless it runs free, `budget` is the most that it may count."""
        reason = self._run(budget)
        return self._step_into_block() if self.paced and reason == PAUSED and self.spent_budget else reason

    def _step_into_block(self) -> int:
        """Go on for a few instructions. Stopping only between blocks would hide the race in `count++`."""
        self._overrun = (self._overrun + 5) % _LONGEST_OVERRUN
        for _ in range(self._overrun):
            flags = self.get(r.RFLAGS)
            if flags & r.TRAP_FLAG or instruction_at(self, self.get(r.RIP)).opcode in _SEE_TRAP_FLAG:
                break
            self.set(r.RFLAGS, flags | r.TRAP_FLAG)
            reason = self._run(1)
            self.set(r.RFLAGS, self.get(r.RFLAGS) & ~r.TRAP_FLAG)
            if reason != SINGLE_STEP:
                return reason
        return PAUSED

    def _run(self, budget: int) -> int:
        self._reason = PAUSED
        self.runs += 1
        has_budget = self.counting or self.paced
        error = unicorn.start(self._engine, self._rip.read()[0], 0, 0, budget if has_budget else 0)
        if has_budget:
            self.spent_budget = self._internals.emu_counter > self._internals.emu_count
            self.instructions += min(self._internals.emu_counter, self._internals.emu_count)
            self._internals.emu_counter = 0
        if self._hook_error:
            raised, self._hook_error = self._hook_error, None
            raise raised
        if self._at_port:
            self.general.write(*self._at_port)
            self._at_port, self._reason, error = None, GENERAL_PROTECTION, 0
        if error == unicorn.ERR_INSN_INVALID:
            return self._substitute()
        check(error)
        reason, fidelity = self._reason, self._fidelity
        if self.counting and reason in (SYSTEM_CALL, DIVIDE_ERROR, PAGE_FAULT):
            self._repair_flags(reason)
        if reason in _REMEMBERED_EXCEPTIONS:
            self.forget_exception()
        if reason != SYSTEM_CALL:
            fidelity.after_run()
            if fidelity.misaligned:
                fidelity.misaligned, reason = False, GENERAL_PROTECTION if reason == PAGE_FAULT else reason
        if self._retiring:
            self._retiring = False
            fidelity.retire(everything=False)
        return reason

    def _substitute(self) -> int:
        instruction = instruction_at(self, self.get(r.RIP))
        return carry_out(self, instruction) if is_trapped(instruction) else INVALID_OPCODE

    def _repair_flags(self, reason: int) -> None:
        """Counting works out the flags before each instruction, but leaving one midway reads them the old way."""
        if reason != PAGE_FAULT or not 0 <= self.get(r.CR2) - self.get(r.RIP) < 16:  # else none had begun
            self._context.save()
            flags = self._context.cc_src.value & _ARITHMETIC_FLAGS
            self.set(r.RFLAGS, self.get(r.RFLAGS) & ~_ARITHMETIC_FLAGS | flags)

    def tidy(self) -> None:
        """To be called now and then during a long run, to keep it fast."""
        self.flush_tlb()  # only a flush lets Unicorn's small TLB grow to fit the program
        self._fidelity.retire(everything=self.counting)

    @property
    def instructions_begun(self) -> int:
        """The count as a hook sees it: an instruction's own hook finds it included, a block's hook does not."""
        return self.instructions + int(self._internals.emu_counter)

    def stop(self) -> None:
        """For a hook. The instruction or block that it announces does not run, and is announced again later."""
        library.uc_emu_stop(self._engine)

    def stop_after_instruction(self) -> None:
        """For a hook on an access, where `stop` could not be resumed: this instruction is the run's last."""
        self._internals.emu_count = self._internals.emu_counter

    def interrupt(self) -> None:
        """For another thread: end a free run at the next block. A counted run ends by itself soon enough."""
        if not (self.counting or self.paced) and self._engine:
            self.stop()

    def stop_soon(self) -> None:
        """For fidelity.py's hook, when it has done its time."""
        self._retiring = True
        if self.counting:
            self.stop_after_instruction()
        else:
            self.stop()

    def _on_translation(self, _engine: int, block: Any, _previous: int, _data: int) -> None:
        try:
            self._fidelity.translated(block[0].address, block[0].size)
        except BaseException as error:
            self._fail(error)

    def _on_system_call(self, _engine: int, _data: int) -> None:
        self._reason = SYSTEM_CALL
        library.uc_emu_stop(self._engine)

    def _on_port(self) -> int:
        """Unicorn lets a program use I/O ports. A free run goes on to the end of the block, so keep the registers."""
        self._at_port = self._at_port or self.general.read()
        self.stop()
        return 0

    def _on_exception(self, _engine: int, number: int, _data: int) -> None:
        self._reason = number
        library.uc_emu_stop(self._engine)

    def forget_exception(self) -> None:
        """Unicorn remembers an exception for ever, and would make a double fault of the next.

        That includes those it causes itself, by looking for stale code at addresses that are not executable.
        """
        state, address, root = self.save(), self.get(r.CR2), self.get(r.CR3)
        ctypes.memmove(self._context.bytes, self._untroubled, len(self._untroubled))
        self._context.restore()
        self.restore(state)
        self.set(r.CR2, address)
        self.set(r.CR3, root)

    # Hooks. Each returns a handle for `remove_hook`. What a callback raises comes out of `run`.

    def on_block(self, callback: Callable[[int, int], None], start: int = 1, end: int = 1) -> int:
        """Call with (address, size) before each straight run of instructions, or each that starts in a range."""
        return self._observe(unicorn.HOOK_BLOCK, self._code_hook(callback), start, end)

    def on_instruction(self, callback: Callable[[int, int], None], start: int = 1, end: int = 1) -> int:
        """Call with (address, size) before each instruction, or each in a range."""
        return self._observe(unicorn.HOOK_CODE, self._code_hook(callback), start, end)

    def on_access(self, callback: Callable[[int, int, int], None], *, write: bool, start: int = 1, end: int = 1) -> int:
        """Call with (address, size, value if written) before each load or store, or each that starts in a range.

        The range is of physical addresses. This hook slows everything.
        """

        def hook(_engine: int, _kind: int, physical: int, size: int, value: int, _data: int) -> None:
            try:
                assert self.memory
                callback(self.memory.virtual_address(physical), size, value & (1 << 8 * size) - 1)
            except BaseException as error:
                self._fail(error)

        self.flush_tlb()
        kind = unicorn.HOOK_MEM_WRITE if write else unicorn.HOOK_MEM_READ
        return self._observe(kind, unicorn.MemoryHook(hook), start, end)

    def remove_hook(self, handle: int) -> None:
        """Not from within a hook."""
        self.unwatch(handle)
        self._control(unicorn.FLUSH_BLOCKS)

    def watch(self, address: int, callback: Callable[[int, int], None]) -> int:
        """A hook on one instruction that does not make the machine count. All such hooks share one callback."""
        self._watcher = self._watcher or self._code_hook(callback)  # translated code may outlive its hook
        return self._add_hook(unicorn.HOOK_CODE, self._watcher, 0, address, address)

    def unwatch(self, handle: int) -> None:
        check(library.uc_hook_del(self._engine, c_void_p(handle)))
        self.forget_exception()
        del self._callbacks[handle]

    def _observe(self, kind: int, hook: Any, start: int, end: int) -> int:
        self.start_counting()
        self._control(unicorn.FLUSH_BLOCKS)  # code that is already translated would not call it
        return self._add_hook(kind, hook, 0, start, end - 1)

    def _code_hook(self, callback: Callable[[int, int], None]) -> Any:
        def hook(_engine: int, address: int, size: int, _data: int) -> None:
            try:
                callback(address, size)
            except BaseException as error:
                self._fail(error)

        return unicorn.CodeHook(hook)

    def _fail(self, error: BaseException) -> None:
        self._hook_error = self._hook_error or error
        self.stop()

    def _add_hook(self, kind: int, hook: Any, instruction: int = 0, first: int = 1, last: int = 0) -> int:
        handle = c_void_p()
        check(
            library.uc_hook_add(self._engine, byref(handle), kind, hook, None, first, last, ctypes.c_int(instruction))
        )
        assert handle.value
        self._callbacks[handle.value] = hook
        return handle.value

    def _control(self, request: int, *arguments: int) -> None:
        check(library.uc_ctl(self._engine, request, *map(c_uint64, arguments)))
