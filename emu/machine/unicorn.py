"""Unicorn's C library, through bare ctypes.

The package's own binding takes 40 ms to import and 9 µs for each hook, so only its shared library is used.

Three things that the emulator needs have no call in Unicorn's API, and are reached in `struct uc_struct` itself:

- `emu_counter`, the number of instructions run so far in a counted slice;
- `count_hook`, the hook that does that counting. Its C function is hooked to blocks instead, to count those;
- `no_exit_request`. Unicorn normally calls a helper after every load and store to ask whether it should stop. That
  is most of its run time, and a stop taken there falls in the middle of an instruction, so it cannot be resumed.
  With the flag set it asks only between blocks.

The floating-point exception flags likewise never reach the registers, and are read from a saved context.

`Internals` and `Context` look for these fields by their values and check their neighbours, so another layout is an
error, never a stray write. The dependency is pinned to the release whose source this follows.
"""

import ctypes
import os
import sys
from ctypes import CFUNCTYPE, c_bool, c_int, c_int64, c_size_t, c_uint32, c_uint64, c_void_p
from importlib.machinery import PathFinder

from tcc_py.diagnostics import BuildError

ARCH_X86, MODE_64, PROT_ALL = 4, 8, 7
ERR_INSN_INVALID = 10
HOOK_INTR, HOOK_INSN, HOOK_CODE, HOOK_BLOCK = 1, 2, 4, 8
HOOK_MEM_READ, HOOK_MEM_WRITE, HOOK_EDGE_GENERATED = 1024, 2048, 32768
INS_IN, INS_OUT, INS_SYSCALL = 218, 500, 699


def _write_control(kind: int, argument_count: int) -> int:
    return kind | argument_count << 26 | 1 << 30


USE_EXITS = _write_control(4, 1)
TRANSLATE_BLOCK = _write_control(8, 2) | 2 << 30
FORGET_BLOCKS = _write_control(9, 2)
FLUSH_BLOCKS = _write_control(10, 0)
FLUSH_TLB = _write_control(11, 0)
BUFFER_SIZE = _write_control(13, 1)


class Block(ctypes.Structure):
    _fields_ = (("address", c_uint64), ("instructions", ctypes.c_uint16), ("size", ctypes.c_uint16))


SystemCallHook = CFUNCTYPE(None, c_void_p, c_void_p)
PortHook = CFUNCTYPE(c_uint32)  # its arguments are of no use
InterruptHook = CFUNCTYPE(None, c_void_p, c_uint32, c_void_p)
CodeHook = CFUNCTYPE(None, c_void_p, c_uint64, c_uint32, c_void_p)
MemoryHook = CFUNCTYPE(None, c_void_p, c_int, c_uint64, c_int, c_int64, c_void_p)
TranslationHook = CFUNCTYPE(None, c_void_p, ctypes.POINTER(Block), c_void_p, c_void_p)


def _library_path() -> str:
    package = PathFinder.find_spec("unicorn")
    if package is None or package.origin is None:
        raise BuildError.at(None, "the emulator needs the Python package 'unicorn', which is not installed")
    name = "libunicorn.2.dylib" if sys.platform == "darwin" else "libunicorn.so.2"
    return os.path.join(os.path.dirname(package.origin), "lib", name)


# ctypes would bind all of the library's symbols at once, for its ten architectures, and that takes 4 ms.
_path = _library_path()
_dlopen = ctypes.CDLL(None).dlopen
_dlopen.restype = c_void_p
_handle = _dlopen(os.fsencode(_path), os.RTLD_LAZY | os.RTLD_LOCAL)

# Quick calls keep Python's lock. A run releases it, so that another thread can interrupt.
library = ctypes.PyDLL(_path, handle=_handle)
start = ctypes.CDLL(_path, handle=_handle).uc_emu_start
start.argtypes = c_void_p, c_uint64, c_uint64, c_uint64, c_size_t
library.uc_strerror.restype = ctypes.c_char_p
library.uc_context_size.restype = c_size_t
library.uc_mem_map_ptr.argtypes = c_void_p, c_uint64, c_uint64, c_uint32, c_void_p
library.uc_mem_unmap.argtypes = c_void_p, c_uint64, c_uint64
# These two are variadic. Apple's arm64 passes such arguments differently, so the fixed ones must be declared.
library.uc_hook_add.argtypes = c_void_p, c_void_p, c_int, c_void_p, c_void_p, c_uint64, c_uint64
library.uc_ctl.argtypes = c_void_p, c_int


def check(error: int) -> None:
    if error:
        raise RuntimeError(f"Unicorn: {library.uc_strerror(error).decode()}")


class Internals(ctypes.Structure):
    """A run of fields in `struct uc_struct` (include/uc_priv.h), under their own names."""

    _fields_ = (
        ("count_hook", c_size_t),
        ("emu_counter", c_size_t),
        ("emu_count", c_size_t),
        ("size_recur_mem", c_int),
        ("_state", c_bool * 5),
        ("_timer", c_uint64 * 3),
        ("invalid_error", c_int),
        ("use_exits", c_int),
        ("_exits", c_uint64 * 65),
        ("_blocks", c_uint64 * 4),
        ("target_page_size", c_uint32),
        ("target_page_align", c_uint32),
        ("_host_pages", c_uint64 * 2),
        ("_sizes", c_int * 3),
        ("next_pc", c_uint64),
        ("hook_insert", c_bool),
        ("first_tb", c_bool),
        ("no_exit_request", c_bool),
        ("init_done", c_bool),
    )
    MARK = 0x7CC_0123_4567_89AB

    @classmethod
    def find(cls, engine: int) -> Internals:
        """The engine's last run must have had MARK as its count."""
        offset = ctypes.string_at(engine, 4096).find(cls.MARK.to_bytes(8, sys.byteorder))
        found = cls.from_address(engine + max(offset - cls.emu_count.offset, 0))
        flags = found.hook_insert, found.first_tb, found.no_exit_request, found.init_done
        if (found.emu_count, found.use_exits, found.target_page_align, *flags) != (cls.MARK, 1, 4095, 0, 1, 0, 1):
            raise _unknown_release()
        return found

    def counting_function(self) -> c_void_p:
        """The engine's last run must have been counted."""
        hook = _Hook.from_address(self.count_hook)
        if (hook.type, hook.begin, hook.end) != (HOOK_CODE, 1, 0):
            raise _unknown_release()
        return c_void_p(hook.callback)


class _Hook(ctypes.Structure):
    """The start of `struct hook` (include/uc_priv.h)."""

    _fields_ = (("type", c_int), ("_rest", c_int * 5), ("begin", c_uint64), ("end", c_uint64), ("callback", c_void_p))


class Context:
    """A copy of `struct CPUX86State` (qemu/target/i386/cpu.h), for the few fields that are not registers."""

    MARK = 0x7CC0_A5C3

    def __init__(self, engine: c_void_p) -> None:
        """Rax and MXCSR must hold MARK."""
        self._engine = engine
        self._handle = c_void_p()
        check(library.uc_context_alloc(engine, ctypes.byref(self._handle)))
        self.save()
        self.bytes = (ctypes.c_uint8 * library.uc_context_size(engine)).from_address(self._handle.value or 0)
        mark = self.MARK.to_bytes(4, sys.byteorder)
        rax, mxcsr = bytes(self.bytes).find(mark), bytes(self.bytes).rfind(mark)
        self.cc_src = c_uint64.from_buffer(self.bytes, rax + 19 * 8)
        self.x87 = FloatStatus.from_buffer(self.bytes, max(mxcsr - 40, 0))
        self.sse = FloatStatus.from_buffer(self.bytes, max(mxcsr - 8, 0))
        if not 0 <= rax < mxcsr or self.x87.floatx80_rounding_precision != 80:
            raise _unknown_release()

    def save(self) -> None:
        library.uc_context_save(self._engine, self._handle)

    def restore(self) -> None:
        library.uc_context_restore(self._engine, self._handle)

    def free(self) -> None:
        library.uc_context_free(self._handle)


class FloatStatus(ctypes.Structure):
    _fields_ = (
        ("_modes", ctypes.c_uint8 * 2),
        ("float_exception_flags", ctypes.c_uint8),  # the x86's own bits, and some more
        ("floatx80_rounding_precision", ctypes.c_uint8),
        ("flush_to_zero", c_bool),
    )


def _unknown_release() -> BuildError:
    return BuildError.at(None, "the emulator cannot use this release of Unicorn", "install unicorn==2.1.4")
