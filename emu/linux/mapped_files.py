"""Files that a program maps into its memory."""

import ctypes
import mmap
import os

from tcc_py.diagnostics import BuildError
from tcc_py.elf import constants as c
from tcc_py.elf.executable import read_executable

from ..machine.loader import Image
from ..machine.memory import page_up
from ..machine.physical import PAGE, SharedBlock
from . import host
lazy from .descriptors import OpenFile
lazy from .process import Thread

# Python's own `mmap` refuses to reach past the end of a file, which programs do before they extend it.
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_int64
_libc.mmap.restype = ctypes.c_ssize_t
_libc.munmap.argtypes = ctypes.c_void_p, ctypes.c_size_t


class MappedFile(SharedBlock):
    """A shared mapping by the host. The host's pages may be larger, so it starts `skipped` bytes early."""

    def __init__(self, fd: int, offset: int, size: int, writable: bool) -> None:
        self.skipped = offset % mmap.PAGESIZE
        protection = mmap.PROT_READ | (mmap.PROT_WRITE if writable else 0)
        address = _libc.mmap(None, size + self.skipped, protection, mmap.MAP_SHARED, fd, offset - self.skipped)
        if address == -1:
            raise OSError(ctypes.get_errno(), "mmap")
        super().__init__(None, address, size + self.skipped)
        self.writable = writable
        self._fd = os.dup(fd)
        self.offset = offset - self.skipped
        self._inode = host.identity(fd)

    @property
    def identity(self) -> object:
        return self._inode

    def backed_size(self) -> int:
        return page_up(os.fstat(self._fd).st_size) - self.offset

    def release(self) -> None:
        os.close(self._fd)
        _libc.munmap(self.address, self.size)


def note_library(thread: Thread, file: OpenFile, address: int, offset: int) -> None:
    """Code has been mapped from a file. If that is a shared library, its symbols can now name addresses."""
    if thread.ask(os.pread, file.fd, 4, 0) != b"\x7fELF":
        return
    data = thread.ask(os.pread, file.fd, thread.ask(os.fstat, file.fd).st_size, 0)
    try:
        library = read_executable(data, file.path)
        for segment in library.segments:
            if segment.kind == c.PT_LOAD and segment.offset & -PAGE == offset:
                image = Image(library, address - (segment.address & -PAGE))
                images = thread.memory.images
                images[1:] = [*[old for old in images[1:] if old.end <= image.start or image.end <= old.start], image]
                return
    except BuildError:
        return
