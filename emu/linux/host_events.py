"""What happens on the host unasked: time passes, signals arrive, and descriptors become ready."""

import _thread
import os
import signal
import time
lazy import fcntl
lazy from typing import Any

from . import abi, host
lazy from ..machine.processor import Machine

SIGNAL_NUMBERS = {name: number for number, name in abi.SIGNAL_NAMES.items()}
signals = host.Numbering(signal, SIGNAL_NUMBERS)

FROM_TERMINAL = abi.SIGINT, abi.SIGQUIT, abi.SIGTSTP, abi.SIGWINCH
_FORWARDED = *FROM_TERMINAL, abi.SIGHUP, abi.SIGTERM, abi.SIGUSR1, abi.SIGUSR2, abi.SIGALRM


class HostEvents:
    """Python runs no signal handler and no timer while Unicorn has the main thread, so a second thread ticks."""

    def __init__(self, machine: Machine, forward_signals: bool) -> None:
        self.period = 0.01
        self.tick_due = False
        self._machine: Machine | None = machine
        self._idle = _thread.allocate_lock()
        self._signal_pipe: tuple[int, int] | None = None
        self._old_handlers: dict[int, Any] = {}
        self.ignored = [n for n in _FORWARDED if signal.getsignal(signals.to_host[n]) == signal.SIG_IGN]
        if forward_signals:
            self._signal_pipe = os.pipe()
            os.set_blocking(self._signal_pipe[1], False)
            self._old_wakeup = signal.set_wakeup_fd(self._signal_pipe[1], warn_on_full_buffer=False)
            for number in _FORWARDED:
                self._old_handlers[signals.to_host[number]] = signal.signal(signals.to_host[number], lambda *_: None)
        _thread.start_new_thread(self._tick, ())

    def _tick(self) -> None:
        runs = -1
        while True:
            time.sleep(self.period)
            with self._idle:
                if self._machine is None:
                    return
                self.tick_due = True
                if self._machine.runs == runs:  # one that is starting and stopping will see the flag by itself
                    self._machine.interrupt()
                runs = self._machine.runs

    def wait(self, interests: dict[int, int], deadline: int | None) -> tuple[dict[int, int], list[int], int]:
        """Until a descriptor is ready, a signal comes, or the monotonic clock reaches the deadline. Gives all three."""
        pipe = self._signal_pipe[0] if self._signal_pipe else -1
        timeout = None if deadline is None else min(max(deadline - time.monotonic_ns(), 0) / abi.SECOND, 3600)
        with self._idle:
            ready = host.ready(interests | {pipe: abi.POLLIN} if pipe >= 0 else interests, timeout)
        self.tick_due = False
        arrived = os.read(pipe, 256) if ready.pop(pipe, 0) else b""
        return ready, [signals.to_linux[n] for n in arrived if n in self._old_handlers], time.monotonic_ns()

    def close(self) -> None:
        with self._idle:
            self._machine = None
        if self._signal_pipe:
            signal.set_wakeup_fd(self._old_wakeup)
            for number, handler in self._old_handlers.items():
                signal.signal(number, handler)
            for fd in self._signal_pipe:
                os.close(fd)


def suspend() -> None:
    """Stop the emulator itself, as Ctrl-Z would have. Returns when the shell continues it."""
    handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    os.kill(os.getpid(), signal.SIGTSTP)
    signal.signal(signal.SIGTSTP, handler)


def send_signal(pid: int, number: int) -> None:
    if number and number not in signals.to_host:
        raise abi.Errno("EINVAL")
    os.kill(pid, signals.to_host.get(number, 0))


def start_program(
    path: str,
    argv: list[bytes],
    environment: list[bytes],
    cwd: str,
    fds: dict[int, int],
    umask: int,
    ignored: list[int],
) -> int:
    """Start one of the host's own programs, with host descriptor `fds[n]` as its descriptor n. Gives its pid."""
    spare = max([*fds, 2]) + 1
    failure, report = os.pipe()
    pid = os.fork()
    if not pid:
        try:
            report = fcntl.fcntl(report, fcntl.F_DUPFD_CLOEXEC, spare)
            copies = {number: fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, spare) for number, fd in fds.items()}
            os.closerange(0, spare)
            for number, fd in copies.items():
                os.dup2(fd, number)
            for number, on_host in signals.to_host.items():
                if number not in (abi.SIGKILL, abi.SIGSTOP):
                    signal.signal(on_host, signal.SIG_IGN if number in ignored else signal.SIG_DFL)
            os.umask(umask)
            os.chdir(cwd)
            pairs = (entry.partition(b"=") for entry in environment)
            os.execve(path, argv or [os.fsencode(path)], {name: value for name, _, value in pairs if name})
        except OSError as error:
            os.write(report, bytes([error.errno or 0]))
        finally:
            os._exit(127)
    os.close(report)
    code = os.read(failure, 1)
    os.close(failure)
    if code:
        os.waitpid(pid, 0)
        raise OSError(code[0], path)
    return pid


def program_status(pid: int, block: bool = False) -> int | None:
    """The wait status of a host program that has ended."""
    ended, status = os.waitpid(pid, 0 if block else os.WNOHANG)
    if not ended:
        return None
    return (
        signals.to_linux.get(os.WTERMSIG(status), abi.SIGKILL)
        if os.WIFSIGNALED(status)
        else os.WEXITSTATUS(status) << 8
    )
