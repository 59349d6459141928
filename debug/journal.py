"""Everything that the emulated kernel has asked of the host, with the answers.

The kernel reaches the host through one function, `ask`. The first time through a stretch of the run it is passed on
and written down. Every later time the answer comes from here, so nothing is read twice and nothing is printed again.
"""

import copy
import errno
import os
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from tcc_py.emu.linux import abi, host

from .errors import DebugError
from .terminal import Terminal

_READS = os.read.__name__, host.read_if_ready.__name__
_WRITES = os.write.__name__, host.write_while_ready.__name__
_WAIT = "wait"  # HostEvents.wait
# Questions that leave the host as it was.
_HARMLESS = frozenset(
    "wait ready monotonic_ns time_ns thread_time_ns urandom stat lstat fstat statvfs access isatty get_modes "  # noqa: SIM905
    "get_terminal_size getuid getgid getgroups getpid getppid link_target realpath isdir ttyname pread "
    "unread_size descriptor_limit identity".split()
)
_ENTRY_SIZE = 300  # roughly, in bytes, apart from data that was read
_TRANSCRIPT_SIZE = 1 << 20
_PATIENCE = abi.SECOND // 20


class Text(NamedTuple):
    """Something that the program read or wrote on a standard stream."""

    step: int
    is_input: bool
    data: bytes


class _Entry(NamedTuple):
    name: str
    on_stdio: bool
    answer: Any
    failed: bool

    @property
    def size(self) -> int:
        return _ENTRY_SIZE + (len(self.answer) if isinstance(self.answer, bytes) else 0)


class Journal:
    def __init__(self, stdio: tuple[int, int, int], terminal: Terminal | None) -> None:
        self._stdio = stdio
        self._terminal = terminal
        self._entries: list[_Entry] = []
        self._first = 0  # the position of the first entry that is kept
        self._unread = b""  # input that was read in a future that has been given up
        self.position = 0
        self.size = 0
        self.transcript: deque[Text] = deque()
        self._transcript_size = 0
        self.aside = False  # what happens now will be undone, so it is not recorded and may change nothing
        self.clock: Callable[[], int] = int
        self.on_output: Callable[[bytes], None] = lambda data: None
        self.gives_up: Callable[[bool], bool] = lambda for_input: False  # asked now and then during a wait

    @property
    def live(self) -> bool:
        return self.position == self._first + len(self._entries)

    def ask(self, function: Callable[..., Any], /, *arguments: Any) -> Any:
        name = function.__name__
        if self.aside:
            return self._ask_aside(name, function, arguments)
        if self.live:
            on_stdio = name in (*_READS, *_WRITES, "lseek") and arguments[0] in self._stdio
            try:
                entry = _Entry(name, on_stdio, self._ask_host(name, on_stdio, function, arguments), False)
            except (OSError, abi.Errno, OverflowError, ValueError) as error:
                entry = _Entry(name, on_stdio, error, True)
            self._entries.append(entry)
            self.size += entry.size
        else:
            entry = self._entries[self.position - self._first]
            if entry.name != name:
                raise DebugError("The program has not repeated its recorded run. Use 'run' to start it again.")
        self.position += 1
        if entry.failed:
            raise entry.answer.with_traceback(None)
        return copy.copy(entry.answer) if isinstance(entry.answer, list | dict) else entry.answer

    def _ask_host(self, name: str, on_stdio: bool, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if name == time.thread_time_ns.__name__:  # the debugger's own work is not the program's
            return self.clock()
        if name == _WAIT and arguments[1] != 0:
            return self._wait(function, *arguments)
        if on_stdio and name in _WRITES:
            count = self._write(function, *arguments)
            self._transcribe(False, arguments[1][:count])
            return count
        if on_stdio and name in _READS:
            data, self._unread = self._unread[: arguments[1]], self._unread[arguments[1] :]
            data = data or function(*arguments)
            self._transcribe(True, data or b"")
            return data
        return function(*arguments)

    def _ask_aside(self, name: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if name in _WRITES and arguments[0] in self._stdio:
            return self._write(function, *arguments)
        if name not in _HARMLESS:
            raise OSError(errno.EPERM, name)
        return self._ask_host(name, False, function, arguments)

    def _write(self, function: Callable[..., int], fd: int, data: bytes, *more: object) -> int:
        if self._terminal and fd == self._terminal.fd:
            self.on_output(data)
            return len(data)
        return function(fd, data, *more)

    def _wait(self, function: Callable[..., Any], interests: dict[int, int], deadline: int | None) -> Any:
        """In short spells, so that the user can get a word in. To the kernel, giving up is waking for no reason."""
        terminal, spell = self._terminal, 0
        while True:
            soon = time.monotonic_ns() + spell
            answer = ready, arrived, now = function(interests, min(deadline or soon, soon))
            if ready or arrived or (deadline is not None and now >= deadline):
                return answer
            for_input = bool(terminal and interests.get(terminal.fd, 0) & abi.POLLIN)
            if not (terminal and for_input and terminal.feed()) and self.gives_up(for_input and deadline is None):
                return answer
            spell = _PATIENCE

    def _transcribe(self, is_input: bool, data: bytes) -> None:
        self.transcript.append(Text(self.clock(), is_input, data[-_TRANSCRIPT_SIZE // 2 :]))
        self._transcript_size += len(self.transcript[-1].data) + _ENTRY_SIZE
        while self._transcript_size > _TRANSCRIPT_SIZE:
            self._transcript_size -= len(self.transcript.popleft().data) + _ENTRY_SIZE

    def drop_before(self, position: int) -> None:
        self.size -= sum(entry.size for entry in self._entries[: position - self._first])
        del self._entries[: position - self._first]
        self._first = position

    def drop_future(self) -> None:
        """The run will go another way from here. Input that it had read is read again."""
        future = self._entries[self.position - self._first :]
        if any(entry.name not in _HARMLESS and not entry.on_stdio for entry in future):
            raise DebugError(
                "The past cannot be changed here: the program has used files since, and that cannot be undone. "
                "Use 'run' to come to this place afresh."
            )
        read = [entry.answer or b"" for entry in future if entry.name in _READS and not entry.failed]
        self._unread = b"".join(read) + self._unread
        self.size -= sum(entry.size for entry in future)
        del self._entries[self.position - self._first :]
        while self.transcript and self.transcript[-1].step > self.clock():
            self._transcript_size -= len(self.transcript.pop().data) + _ENTRY_SIZE
