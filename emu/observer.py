"""The interface of whatever watches a run: a trace, a profile, a check or a debugger."""

lazy from tcc_py.diagnostics import Diagnostic

lazy from .linux.dispatch import Call
lazy from .linux.kernel import Kernel
lazy from .linux.process import Process, Thread
lazy from .linux.signals import SignalInfo
lazy from .settings import Result


class Observer:
    """Override what you need, and list the instance in `Settings.observers`.

    To see instructions, add hooks to `kernel.machine` in `start`. All threads and processes take turns on that one
    machine: `kernel.current` is the thread, and `thread.memory.image_at(address)` has symbols, lines and origins.
    No method here is called from inside a hook, so each may add or remove hooks, and change registers or memory.
    """

    def start(self, kernel: Kernel) -> None:
        """Before anything is loaded."""

    def loaded(self, thread: Thread) -> None:
        """The thread is at the first instruction of a new program: the first one, or that of an `execve`."""

    def forked(self, parent: Thread, child: Thread) -> None:
        """A new thread or process, which will return from the same system call."""

    def resuming(self, thread: Thread) -> None:
        """The machine is about to run. The kernel may have changed registers and memory since it last did."""

    def paused(self, thread: Thread, reason: int) -> None:
        """The machine has stopped, perhaps inside a block, for one of the reasons in machine/processor.py.

        The instruction at rip has not run. If it faulted, its hook has been called.
        """

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        """A call is over. The result is -errno for a failure, and None if the call does not return."""

    def handle_exception(self, thread: Thread, exception: int) -> bool:
        """Return True to keep an exception from the program, as a debugger does with its own `int3`."""
        return False

    def signalled(self, thread: Thread, info: SignalInfo) -> None:
        """A signal is about to take effect."""

    def message(self, diagnostic: Diagnostic) -> None:
        """The emulator has something to tell the user. It is also kept in the result."""

    def exited(self, process: Process) -> None:
        """A process has ended with `process.status`, in the form that `wait` gives. Its memory is still there."""

    def finish(self, result: Result) -> None:
        """The run is over, however it ended."""
