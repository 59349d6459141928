"""The registers, by Unicorn's numbers for them, and groups of them that move in one call."""

import ctypes
from struct import Struct

from .unicorn import library

RAX, RBP, RBX, RCX, RDI, RDX, RIP, RSI, RSP = 35, 36, 37, 38, 39, 40, 41, 43, 44
R8, R9, R10, R11, R12, R13, R14, R15 = range(106, 114)
CR0, CR2, CR3, CR4 = 50, 52, 53, 54
FPSW, FPCW, FPTAG, MSR, MXCSR, FS_BASE, GS_BASE, RFLAGS = 31, 246, 247, 248, 249, 250, 251, 253
XMM = range(122, 138)
X87 = range(82, 90)  # physical registers: st(i) is X87[(top + i) % 8]

# In the order of their encodings, then the two that have none.
GENERAL = {
    "rax": RAX, "rcx": RCX, "rdx": RDX, "rbx": RBX, "rsp": RSP, "rbp": RBP, "rsi": RSI, "rdi": RDI,
    "r8": R8, "r9": R9, "r10": R10, "r11": R11, "r12": R12, "r13": R13, "r14": R14, "r15": R15,
    "rip": RIP, "rflags": RFLAGS,
}  # fmt: skip
EVERY = (*GENERAL.values(), FS_BASE, GS_BASE, MXCSR, FPCW, FPSW, FPTAG, *X87, *XMM)

TRAP_FLAG, DIRECTION_FLAG = 0x100, 0x400
USER_FLAGS = 0x240DD5  # those that a program may set
INITIAL_FLAGS = 0x202
INITIAL_FLOAT_STATE = {MXCSR: 0x1F80, FPCW: 0x37F, FPSW: 0, FPTAG: 0xFFFF}


class RegisterGroup:
    """Some registers of one engine. Each takes one 64-bit word, or two if it is an x87 or SSE register."""

    def __init__(self, engine: ctypes.c_void_p, numbers: tuple[int, ...]) -> None:
        offsets = [0]
        for number in numbers:
            offsets.append(offsets[-1] + (16 if number in XMM or number in X87 else 8))
        size = offsets.pop()
        self._buffer = ctypes.create_string_buffer(size)
        self._words = Struct(f"<{size // 8}Q")
        pointers = (ctypes.c_void_p * len(numbers))(*[ctypes.addressof(self._buffer) + at for at in offsets])
        self._arguments = engine, (ctypes.c_int * len(numbers))(*numbers), pointers, len(numbers)

    def read(self) -> tuple[int, ...]:
        library.uc_reg_read_batch(*self._arguments)
        return self._words.unpack_from(self._buffer)

    def write(self, *words: int) -> None:
        self._words.pack_into(self._buffer, 0, *words)
        library.uc_reg_write_batch(*self._arguments)
