"""Calling single functions of a program that stays loaded."""

import threading
import weakref
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from ..diagnostics import nearest
from ..elf.executable import read_executable
from ..elf.model import LIBC
from .arguments import Signature, Type
from .program import Program
from .results import decode
from .running import Streams
lazy from .resident import Resident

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
            return partial(self._call, name, symbol.value, signature)
        raise KeyError(self._why_missing(name, symbol is not None))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self[name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def _why_missing(self, name: str, has_symbol: bool) -> str:
        if has_symbol:
            return f"'{name}' has no prototype, or is static; to declare it, pass c=\"long {name}(long, ...);\" to load"
        executable = self._executable
        symbols = executable.symbol_map.by_address.values()
        near = nearest(name, [symbol.name for symbol in symbols if executable.origin_at(symbol.value) != LIBC])
        return f"no function '{name}' is defined, or it is static" + (f"; did you mean '{near}'?" if near else "")

    def _call(self, name: str, address: int, signature: Signature, *arguments: object) -> Any:
        with self._lock:
            return self._open().call(name, address, signature, arguments)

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

    def __enter__(self) -> Library:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
