"""Processes and threads, as plain data. All of them live in the emulator's own process and share one machine."""

import os

lazy from tcc_py.elf.executable import Executable

from . import abi
from .abi import Errno
lazy from ..machine.memory import Memory
lazy from .descriptors import Descriptors
lazy from .dispatch import Call
lazy from .kernel import Kernel
lazy from .signals import Action, SignalInfo
lazy from .timers import Timer


class Blocked(Exception):
    """A system call must wait. It is tried again from its start when the thread is woken, perhaps for no reason.

    A descriptor or the deadline (on the monotonic clock) wakes it; so does any signal, and `scheduler.wake`. If a
    handler runs instead, the call fails with EINTR, or starts over if it is `restartable` and the handler allows.
    """

    def __init__(
        self, interests: dict[int, int] | None = None, deadline: int | None = None, restartable: bool = True
    ) -> None:
        self.interests = interests or {}
        self.deadline = deadline
        self.restartable = restartable


class Process:
    def __init__(self, pid: int, parent: Process | None, memory: Memory, files: Descriptors) -> None:
        self.pid = pid
        self.parent = parent
        self.children: list[Process] = []
        self.threads: list[Thread] = []
        self.memory = memory
        self.files = files
        self.group: int = parent.group if parent else pid
        self.session: int = parent.session if parent else pid
        self.cwd: str = parent.cwd if parent else "/"
        self.umask: int = parent.umask if parent else 0
        self.limits: dict[int, tuple[int, int]] = dict(parent.limits) if parent else {}
        self.actions: dict[int, Action] = dict(parent.actions) if parent else {}
        self.program: Executable | None = parent.program if parent else None
        self.program_path: str = parent.program_path if parent else ""
        self.argv: list[bytes] = parent.argv if parent else []
        self.niceness: int = parent.niceness if parent else 0
        self.pending: list[SignalInfo] = []
        self.timers: dict[int, Timer] = {}
        self.cpu_time = 0
        self.children_cpu_time = 0
        self.stopped = False
        self.news: int | None = None  # a stop or continuation that `wait` has yet to report
        self.status: int | None = None  # once it has ended, in the form that `wait` gives
        self.exit_signal = abi.SIGCHLD
        self.lender: Thread | None = None  # waits in `vfork` until this execs or ends
        self.host_pid = 0  # it has become one of the host's programs


class Thread:
    def __init__(self, kernel: Kernel, tid: int, process: Process, state: tuple[int, ...]) -> None:
        self.kernel = kernel
        self.ask = kernel.ask
        self.tid = tid
        self.process = process
        self.state = state  # its registers, while another thread has the machine
        self.alive = True
        self.name = b""
        self.cpu_time = 0
        self.call: Call | None = None  # unfinished
        self.waiting: Blocked | None = None
        self.mask = 0
        self.mask_to_restore: int | None = None  # when a call that waits under another mask is over
        self.pending: list[SignalInfo] = []
        self.signal_stack = 0, 0  # start and size
        self.clear_on_exit = 0  # the address of a futex

    @property
    def memory(self) -> Memory:
        return self.process.memory

    @property
    def files(self) -> Descriptors:
        return self.process.files

    @property
    def progress(self) -> Call:
        """The call in hand, which keeps what earlier tries of it have done."""
        assert self.call
        return self.call

    def text(self, address: int) -> str:
        data = self.memory.read_string(address, abi.PATH_MAX)
        if len(data) == abi.PATH_MAX:
            raise Errno("ENAMETOOLONG")
        return os.fsdecode(data)
