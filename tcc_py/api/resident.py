"""A program that stays in the emulator, in this process, and runs one function at a time.

It starts in libc/src/system/python.s, which sets up the C library and then makes a system call in place of `main`.
There the kernel is paused. To call a function, its arguments and address are put in registers, and the kernel goes on
until the same system call comes round again.

Each buffer is copied to the very end of some pages that have an inaccessible one after them, so that going past its
end is a crash, and not a pass by luck.
"""

import struct
import time
from collections.abc import Callable, Sequence
from typing import Any

from .. import emu
from ..diagnostics import Diagnostic
from ..emu.linux.kernel import Kernel
from ..emu.linux.lifecycle import end_process
from ..emu.machine import registers as r
from ..emu.machine.memory import BadAddress, Region, page_up
from ..emu.machine.paging import READ, WRITE
from ..emu.machine.physical import PAGE
from ..emulating import checks_for
from .arguments import INTEGER_REGISTERS, VECTOR_REGISTERS, Signature, from_word, to_buffer, to_word, type_by_value
from .results import CallError, Finding, is_about_the_program
lazy from ..elf.executable import Executable
lazy from ..emu.linux.dispatch import Call
lazy from ..emu.linux.process import Thread
lazy from ..emu.linux.signals import SignalInfo
lazy from ..emu.observers import findings
lazy from .program import Program
lazy from .running import Streams

__tracebackhide__ = is_about_the_program

_OWN_INSTRUCTIONS = 5  # those of python.s, in each call
_JUMP_SIZE = 2
_OWN_CALLERS = [f"called from {name}" for name in ("__python", "__libc_start_main", "__start_for_python")]
_LEAST_ROOM = 1 << 16
_LONGEST_STRING = 1 << 28


class _Buffer:
    __slots__ = ("address", "give_back", "position", "size", "value")

    def __init__(
        self, position: int, value: object, address: int, size: int, give_back: Callable[[bytes], None] | None
    ) -> None:
        self.position = position  # among the arguments, from 1
        self.value = value
        self.address = address
        self.size = size
        self.give_back = give_back


class Resident(emu.Observer):
    def __init__(self, program: Program, settings: emu.Settings, streams: Streams, executable: Executable) -> None:
        self._program = program
        self._streams = streams
        self._settings = settings
        # These two are for each call, and the kernel would count them from the start.
        self._max_instructions, settings.max_instructions = settings.max_instructions, None
        settings.count_instructions |= self._max_instructions is not None
        settings.stdio = streams.descriptors
        caller = executable.symbol_map.named("__python")
        assert caller
        self._landing = caller.value + caller.size - _JUMP_SIZE  # just after its system call
        self._kernel: Kernel | None = None
        self._buffers: list[_Buffer] = []  # those of the latest call
        self.instructions: int | None = None

    def close(self) -> None:
        self._discard()
        self._streams.close()

    def take_output(self) -> bytes:
        return self._streams.take(1, None)

    def read(self, address: int, size: int) -> bytes:
        try:
            return self._started().current.memory.read(address, size)
        except BadAddress:
            raise ValueError(f"cannot read {size} bytes at {address:#x}") from None

    def call(self, name: str, address: int, signature: Signature, arguments: Sequence[object]) -> Any:
        kernel = self._started()
        self._buffers = []
        integers, vectors, stack = self._place(name, signature, arguments)
        memory, rsp = kernel.current.memory, self._rsp - 8 * len(stack) & -16
        if stack:
            memory.write(rsp, struct.pack(f"<{len(stack)}Q", *stack))
        if vectors:
            words = [0] * (2 * VECTOR_REGISTERS)
            words[: 2 * len(vectors) : 2] = vectors
            self._vectors.write(*words)
        integers += [0] * (INTEGER_REGISTERS - len(integers))
        self._entry.write(*integers, len(vectors), address, rsp, r.INITIAL_FLAGS)
        self._run(name, self._max_instructions)
        for buffer in self._buffers:
            if buffer.give_back:
                buffer.give_back(self.read(buffer.address, buffer.size))
        result = signature.result
        word = self._results.read()[result.code in "fd"]
        if result.code == "P" and (result.element == "c" or not word):
            return self._string(name, word) if word else None
        return from_word(word, result)

    def _place(self, name: str, signature: Signature, arguments: Sequence[Any]) -> tuple[list[int], ...]:
        """The words for the integer registers, the vector registers and the stack."""
        types = signature.parameters
        if len(arguments) != len(types):
            if len(arguments) < len(types) or not signature.open_ended:
                wanted, plural = ", ".join(type.name for type in types), "s" * (len(types) != 1)
                raise TypeError(f"{name}({wanted}) takes {len(types)} argument{plural}, not {len(arguments)}")
            types = [*types, *map(type_by_value, arguments[len(types) :])]
        integers, vectors, stack = list[int](), list[int](), list[int]()
        for position, (value, type) in enumerate(zip(arguments, types, strict=True), 1):
            try:
                if type.code != "P" or isinstance(value, int):
                    word = to_word(value, type)
                else:
                    word = 0 if value is None else self._copy_in(position, value, *to_buffer(value, type))
            except (TypeError, OverflowError) as error:
                raise error.__class__(f"argument {position} of {name}: {error}") from None
            registers, count = (vectors, VECTOR_REGISTERS) if type.code in "fd" else (integers, INTEGER_REGISTERS)
            (registers if len(registers) < count else stack).append(word)
        return integers, vectors, stack

    def _copy_in(self, position: int, value: object, data: bytes, give_back: Callable[[bytes], None] | None) -> int:
        for buffer in self._buffers:
            if buffer.value is value and give_back:
                return buffer.address
        memory = self._started().current.memory
        start, end = self._rooms.get(position, (0, 0))
        if not end or end - start < len(data):
            if end:
                memory.unmap(start - PAGE, end + PAGE)
            size = max(page_up(len(data)), _LEAST_ROOM)
            start = memory.find_room(size + 2 * PAGE) + PAGE
            self._rooms.pop(position, None)
            memory.map(Region(start - PAGE, start + size + PAGE, 0))
            memory.protect(start, start + size, READ | WRITE)
            _, end = self._rooms[position] = start, start + size
        memory.write(end - len(data), data)
        self._buffers.append(_Buffer(position, value, end - len(data), len(data), give_back))
        return end - len(data)

    def _string(self, name: str, address: int) -> bytes:
        try:
            return self._started().current.memory.read_string(address, _LONGEST_STRING)
        except BadAddress:
            raise ValueError(f"{name} returned {address:#x}, which does not point to a string") from None

    def _started(self) -> Kernel:
        if self._kernel is None:
            self._findings: list[findings.Finding] = []
            self._rooms: dict[int, tuple[int, int]] = {}  # for buffers, by their position
            self._buffers = []
            self._fault_address = 0
            settings, image = self._settings, self._program.image
            settings.observers = [self, *(checks_for(image, self._findings) if settings.checked else ())]
            self._kernel = kernel = Kernel(settings)
            machine = kernel.machine
            self._entry = machine.group(r.RDI, r.RSI, r.RDX, r.RCX, r.R8, r.R9, r.RAX, r.R11, r.RSP, r.RFLAGS)
            self._vectors = machine.group(*r.XMM[:VECTOR_REGISTERS])
            self._results = machine.group(r.RDI, r.XMM[0])
            try:
                kernel.start(image, [self._program.name])
            except BaseException:
                self._discard()
                raise
            self._run("the program's start-up", None)
            self._rsp = machine.get(r.RSP) - PAGE
        return self._kernel

    def _run(self, name: str, max_instructions: int | None) -> None:
        kernel = self._kernel
        assert kernel
        machine, timeout = kernel.machine, self._settings.timeout
        kernel.scheduler.time_limit = None if timeout is None else time.monotonic_ns() + int(timeout * 1e9)
        kernel.output_size, self._returned, before = 0, False, machine.instructions
        try:
            kernel.run(None if max_instructions is None else max_instructions + _OWN_INSTRUCTIONS)
        except BaseException:  # such as Ctrl-C
            self._discard()
            raise
        if self._settings.count_instructions:
            self.instructions = max(machine.instructions - before - _OWN_INSTRUCTIONS, 0)
        if not self._returned:
            if not kernel.finished:
                kernel.end_at_limit("instructions", f"the limit of {max_instructions:,} instructions")
            raise self._failure(name, kernel.result)

    def _failure(self, name: str, ending: emu.Result) -> CallError:
        self._discard()
        ending.instructions = self.instructions
        for diagnostic in ending.diagnostics:
            diagnostic.notes = [note for note in diagnostic.notes if note.message not in _OWN_CALLERS]
        for buffer in self._buffers:
            if 0 <= self._fault_address - buffer.address - buffer.size < PAGE:
                note = f"that is past the end of argument {buffer.position}, which has {buffer.size:,} bytes"
                notes = ending.diagnostics[-1].notes if ending.diagnostics else ending.diagnostics
                notes.append(Diagnostic("note", note))
        findings = [Finding(**vars(finding)) for finding in self._findings]
        return CallError(name, self._streams.result(ending, findings, self._settings.max_output))

    def _discard(self) -> None:
        kernel, self._kernel = self._kernel, None
        if kernel:
            kernel.close()

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        if call.next_address == self._landing:
            kernel = thread.kernel
            if thread.tid == kernel.first_pid:
                self._returned = True
                kernel.pause()
            else:  # a forked process has returned from the function too
                end_process(kernel, thread.process, 0)

    def signalled(self, thread: Thread, info: SignalInfo) -> None:
        self._fault_address = info.source
