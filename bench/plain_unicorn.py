"""The yardstick for the emulator: a static program on Unicorn as it is usually set up, without page tables.

usage: python plain_unicorn.py PROGRAM [ARGUMENTS]

It has only the system calls that the benchmark's programs need, and passes them to a Linux host.
"""

import os
import struct
import sys
from typing import Any

from tcc_py.elf.constants import PT_LOAD
from tcc_py.elf.executable import read_executable
from tcc_py.emu.linux.abi import CALL_NAMES, ERRORS
from unicorn import UC_ARCH_X86, UC_HOOK_INSN, UC_MODE_64, Uc  # type: ignore[attr-defined, unused-ignore]
from unicorn import x86_const as x86

_IMAGE_END, _MAPPINGS, _STACK_END = 1 << 28, 1 << 29, 1 << 32  # the heap grows from the first to the second
_ARGUMENTS = [getattr(x86, f"UC_X86_REG_{name}") for name in ("RDI", "RSI", "RDX", "R10", "R8", "R9")]


class System:
    """A method for each call, by its name."""

    def __init__(self, engine: Any) -> None:
        self._engine = engine
        self._heap_end = _IMAGE_END
        self._next_mapping = _MAPPINGS

    def __call__(self, *_: object) -> None:
        method = getattr(self, CALL_NAMES[self._engine.reg_read(x86.UC_X86_REG_RAX)], None)
        try:
            result = method(*map(self._engine.reg_read, _ARGUMENTS)) if method else -ERRORS["ENOSYS"]
        except OSError as error:
            result = -(error.errno or 0)
        self._engine.reg_write(x86.UC_X86_REG_RAX, result % (1 << 64))

    def read(self, fd: int, address: int, size: int, *_: int) -> int:
        data = os.read(fd, size)
        self._engine.mem_write(address, data)
        return len(data)

    def write(self, fd: int, address: int, size: int, *_: int) -> int:
        return os.write(fd, self._engine.mem_read(address, size)) if size else 0

    def writev(self, fd: int, address: int, count: int, *_: int) -> int:
        return sum(
            self.write(fd, *part) for part in struct.iter_unpack("<QQ", self._engine.mem_read(address, 16 * count))
        )

    def brk(self, address: int, *_: int) -> int:
        if _IMAGE_END <= address < _MAPPINGS:
            self._heap_end = address
        return self._heap_end

    def mmap(self, _address: int, size: int, *_: int) -> int:
        self._next_mapping += size + 4095 & -4096
        return self._next_mapping - (size + 4095 & -4096)

    def munmap(self, *_: int) -> int:
        return 0

    close = mprotect = rt_sigaction = munmap

    def arch_prctl(self, _request: int, address: int, *_: int) -> int:
        self._engine.reg_write(x86.UC_X86_REG_FS_BASE, address)
        return 0

    def exit_group(self, status: int, *_: int) -> int:
        os._exit(status & 0xFF)


def main(argv: list[str]) -> None:
    with open(argv[0], "rb") as file:
        program = read_executable(file.read(), argv[0])
    engine: Any = Uc(UC_ARCH_X86, UC_MODE_64)  # type: ignore[no-untyped-call, unused-ignore]
    engine.mem_map(0, _STACK_END)
    for segment in program.segments:
        if segment.kind == PT_LOAD:
            engine.mem_write(segment.address, program.segment_data(segment))
    strings = [_STACK_END - 4096 * (index + 1) for index in range(len(argv))]
    for address, text in zip(strings, argv, strict=True):
        engine.mem_write(address, os.fsencode(text))
    auxiliary = 3, program.program_header_address, 4, 56, 5, program.program_header_count, 6, 4096, 25, strings[0], 0, 0
    words = len(argv), *strings, 0, 0, *auxiliary
    engine.mem_write(strings[-1] - 4096, struct.pack(f"<{len(words)}Q", *words))
    for name, value in {"RSP": strings[-1] - 4096, "MXCSR": 0x1F80, "FPCW": 0x37F, "FPTAG": 0xFFFF}.items():
        engine.reg_write(getattr(x86, f"UC_X86_REG_{name}"), value)
    engine.hook_add(UC_HOOK_INSN, System(engine), None, 1, 0, x86.UC_X86_INS_SYSCALL)
    engine.emu_start(program.entry, 0)


if __name__ == "__main__":
    main(sys.argv[1:])
