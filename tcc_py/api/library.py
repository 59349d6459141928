"""Calling single functions of a program that stays loaded."""

import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any

from ..diagnostics import nearest
from ..elf.constants import STB_LOCAL
from ..elf.executable import read_executable
from ..elf.model import LIBC, Symbol
from .arguments import Signature, Type
from .program import Program
from .results import decode, is_about_the_program
from .running import Streams
lazy from .resident import Resident

__tracebackhide__ = is_about_the_program

ENTRY = "__start_for_python"  # in libc/src/system/python.s
_FLUSH = Signature("fflush", Type("int", "i"), [Type("FILE *", "P")], False, 0)


class Library:
    """The functions of a program, from `load`: call `library.name(...)`, or `library["name"](...)`.

    Variables and the heap last from call to call. A function that does not return raises CallError, and the next
    call starts from a fresh program. Threads may share a library; their calls take turns.
    """

    def __init__(
        self, program: Program, signatures: dict[str, Signature], input: str | bytes, options: Mapping[str, object]
    ) -> None:
        self._signatures = signatures
        self._executable = read_executable(program.image, program.name)
        self._lock = threading.Lock()
        self.warnings = program.warnings

        self._resident: Resident = Resident(program, program.settings(options), Streams(input), self._executable)
        self._finalizer = weakref.finalize(self, self._resident.close)
        self._finalizer.atexit = False  # a daemon thread may still be in a call

    def __getitem__(self, name: str) -> Callable[..., Any]:
        signature = self._signatures.get(name)
        symbol = self._executable.symbol_map.named(signature.symbol if signature else name)
        if signature and symbol:
            for type in signature.result, *signature.parameters:
                if not type.code:
                    raise TypeError(f"{name}: Python cannot pass or receive {type.name}; call it from a C function")
            return _Function(self, name, symbol.value, signature)
        raise KeyError(self._why_missing(name, symbol))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def _why_missing(self, name: str, symbol: Symbol | None) -> str:
        if symbol and symbol.binding == STB_LOCAL:
            return f"'{name}' is private to its file: leave out 'static', or in assembly add '.globl {name}'"
        if symbol:
            return f"'{name}' has no prototype; to declare it, pass c=\"long {name}(long, ...);\" to load"
        executable = self._executable
        symbols = executable.symbol_map.by_address.values()
        near = nearest(name, [symbol.name for symbol in symbols if executable.origin_at(symbol.value) != LIBC])
        return f"no function '{name}' is defined, or it is static" + (f"; did you mean '{near}'?" if near else "")

    def _open(self) -> Resident:
        if not self._finalizer.alive:
            raise ValueError("this library is closed")
        return self._resident

    @property
    def instructions(self) -> int | None:
        """How many the last call ran."""
        return self._resident.instructions

    def output(self) -> str:
        """What the functions have written to standard output since this was last asked."""
        with self._lock:
            resident, count = self._open(), self.instructions
            if flush := self._executable.symbol_map.named(_FLUSH.symbol):
                resident.call(flush.name, flush.value, _FLUSH, (None,))
            resident.instructions = count
            return decode(resident.take_output())

    def read(self, address: int, size: int) -> bytes:
        """The memory at a pointer that a function has returned. Raises ValueError if it cannot be read."""
        with self._lock:
            return self._open().read(address, size)

    def close(self) -> None:
        """Free the emulator now. That also happens when the library is dropped."""
        with self._lock:
            self._finalizer()

    def __repr__(self) -> str:
        return f"<Library {self._executable.name}>"

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Function:
    def __init__(self, library: Library, name: str, address: int, signature: Signature) -> None:
        self._library, self.__name__, self._address, self._signature = library, name, address, signature

    def __repr__(self) -> str:  # pytest shows this when an assertion fails
        return self.__name__

    def __call__(self, *arguments: object) -> Any:
        with self._library._lock:
            return self._library._open().call(self.__name__, self._address, self._signature, arguments)
