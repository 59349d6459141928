"""Sending signals, and acting on them. A signal takes effect when a thread that allows it next has its turn."""

lazy from os import getuid
lazy from struct import pack

from . import abi, host_events
from .abi import SIGCHLD, SIGCONT, SIGKILL, SIGSTOP
lazy from .kernel import Kernel
lazy from .lifecycle import end_process
lazy from .process import Process, Thread
lazy from .reports import report_death
lazy from .signal_frames import enter_handler

SIG_DFL, SIG_IGN = 0, 1
SA_NOCLDSTOP, SA_NOCLDWAIT, SA_ONSTACK, SA_RESTART, SA_NODEFER, SA_RESETHAND = 1, 2, 1 << 27, 1 << 28, 1 << 30, 1 << 31
SI_USER, SI_KERNEL, SI_TIMER, SI_TKILL = 0, 0x80, -2, -6
CONTINUED = 0xFFFF  # as a wait status

_STOPPING = SIGSTOP, abi.SIGTSTP, abi.SIGTTIN, abi.SIGTTOU
_IGNORED_BY_DEFAULT = SIGCHLD, SIGCONT, abi.SIGURG, abi.SIGWINCH
_MAX_QUEUED = 4096


def bit(number: int) -> int:
    return 1 << number - 1


BLOCKABLE = (1 << 64) - 1 & ~bit(SIGKILL) & ~bit(SIGSTOP)


class Action:
    def __init__(self, handler: int = SIG_DFL, flags: int = 0, restorer: int = 0, mask: int = 0) -> None:
        self.handler = handler
        self.flags = flags
        self.restorer = restorer
        self.mask = mask


DEFAULT = Action()


class SignalInfo:
    """`source` and `value` are the two words of `siginfo_t` that follow the code: an address, or a pid and a uid."""

    def __init__(self, number: int, code: int, source: int = 0, value: int = 0) -> None:
        self.number = number
        self.code = code
        self.source = source
        self.value = value
        self.exception: int | None = None  # the processor's, for a fault
        self.cause = ""  # of a fault, where the exception does not tell

    def encode(self) -> bytes:
        return pack("<iiiiQQ96x", self.number, 0, self.code, 0, self.source, self.value)


def is_ignored(process: Process, number: int) -> bool:
    handler = process.actions.get(number, DEFAULT).handler
    return handler == SIG_IGN or (handler == SIG_DFL and number in _IGNORED_BY_DEFAULT)


def discard(process: Process, *numbers: int) -> None:
    for queue in process.pending, *[thread.pending for thread in process.threads]:
        queue[:] = [info for info in queue if info.number not in numbers]


def send(kernel: Kernel, process: Process, info: SignalInfo, thread: Thread | None = None) -> None:
    """To a process, or to one of its threads."""
    number = info.number
    if process.host_pid:
        kernel.ask(host_events.send_signal, process.host_pid, number)
    if not number or not process.threads:
        return
    if number in _STOPPING:
        discard(process, SIGCONT)
    elif number in (SIGCONT, SIGKILL):
        discard(process, *_STOPPING)
        if process.stopped:
            process.stopped = False
            kernel.scheduler.wake(*process.threads)
            if number == SIGCONT:
                notify_parent(kernel, process, CONTINUED)
    if is_ignored(process, number) and not (thread or process.threads[0]).mask & bit(number):
        return
    queue = thread.pending if thread else process.pending
    if number >= abi.SIGRTMIN or all(queued.number != number for queued in queue):
        if len(queue) >= _MAX_QUEUED and number >= abi.SIGRTMIN:
            raise abi.Errno("EAGAIN")
        queue.append(info)
    kernel.scheduler.wake(*([thread] if thread else process.threads))


def force(thread: Thread, info: SignalInfo) -> None:
    """A fault cannot be blocked or ignored: a program that tries dies of it."""
    process = thread.process
    if thread.mask & bit(info.number) or is_ignored(process, info.number):
        process.actions.pop(info.number, None)
    _act(thread, info)


def child_info(kernel: Kernel, child: Process, status: int) -> SignalInfo:
    code, value = (1, status >> 8) if not status & 0x7F else (2, status & 0x7F)  # CLD_EXITED, CLD_KILLED
    if status & 0x7F == 0x7F:
        code, value = (6, SIGCONT) if status == CONTINUED else (5, status >> 8)  # CLD_CONTINUED, CLD_STOPPED
    return SignalInfo(SIGCHLD, code, child.pid | kernel.ask(getuid) << 32, value)


def notify_parent(kernel: Kernel, process: Process, status: int) -> None:
    parent, ended = process.parent, process.status is not None
    process.news = None if ended else status
    if parent:
        kernel.scheduler.wake(*parent.threads)
        if ended or not parent.actions.get(SIGCHLD, DEFAULT).flags & SA_NOCLDSTOP:
            info = child_info(kernel, process, status)
            info.number = process.exit_signal if ended else SIGCHLD
            send(kernel, parent, info)


def pending(thread: Thread, allowed: int) -> list[SignalInfo]:
    """Those in a set, in the order in which they would be taken."""
    queues = thread.pending, thread.process.pending
    return [info for q in queues for info in sorted(q, key=lambda info: info.number) if allowed & bit(info.number)]


def take(thread: Thread, info: SignalInfo) -> None:
    (thread.pending if info in thread.pending else thread.process.pending).remove(info)


def next_handler(thread: Thread) -> Action | None:
    """The handler that is waiting to interrupt the thread's system call."""
    actions = (thread.process.actions.get(info.number, DEFAULT) for info in pending(thread, ~thread.mask))
    return next((action for action in actions if action.handler > SIG_IGN), None)


def deliver(thread: Thread, handlers: bool = True) -> bool:
    """Act on one signal that the thread allows, if there is one."""
    for info in pending(thread, ~thread.mask):
        if handlers or thread.process.actions.get(info.number, DEFAULT).handler <= SIG_IGN:
            take(thread, info)
            _act(thread, info)
            return True
    return False


def _act(thread: Thread, info: SignalInfo) -> None:
    kernel, process = thread.kernel, thread.process
    if is_ignored(process, info.number):
        return
    for observer in kernel.observers:
        observer.signalled(thread, info)
    action = process.actions.get(info.number, DEFAULT)
    if action.handler != SIG_DFL:
        if enter_handler(thread, info, action):
            return
        if info.number != abi.SIGSEGV:
            info = SignalInfo(abi.SIGSEGV, SI_KERNEL)
            info.cause = "there is no room on the stack for a signal handler"
    elif info.number in _STOPPING:
        process.stopped = True
        notify_parent(kernel, process, info.number << 8 | 0x7F)
        return
    report_death(thread, info)
    end_process(kernel, process, info.number)
