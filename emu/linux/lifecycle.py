"""How threads and processes end, and how their parents hear of it."""

import contextlib

from ..machine.memory import BadAddress
from . import abi, host_events, signals
lazy from .calls.ipc import undo_semaphores
lazy from .calls.locks import closing
lazy from .calls.threads import wake_futex
lazy from .kernel import Kernel
lazy from .process import Process, Thread


def close_descriptor(kernel: Kernel, process: Process, number: int) -> None:
    if kernel.locks:
        closing(kernel, process, number)
    else:
        process.files.close(number)


def end_thread(thread: Thread) -> None:
    thread.kernel.scheduler.remove(thread)
    thread.process.threads.remove(thread)
    if thread.clear_on_exit and (thread.process.threads or thread.memory.users > 1):
        with contextlib.suppress(BadAddress):  # this is how `pthread_join` learns of it
            thread.memory.write_number(thread.clear_on_exit, 0, 4)
            wake_futex(thread, thread.clear_on_exit, 1)


def give_up_memory(kernel: Kernel, process: Process) -> None:
    peak = kernel.machine.physical.peak + process.memory.stack_used()
    kernel.result.peak_memory = max(kernel.result.peak_memory, peak)
    process.memory.release()
    if kernel.machine.memory is process.memory and not process.memory.users:
        kernel.machine.memory = None
    if process.lender:
        kernel.scheduler.wake(process.lender)
        process.lender = None


def leave_machine(kernel: Kernel, process: Process) -> None:
    """Give up the threads, memory and descriptors."""
    for thread in list(process.threads):
        end_thread(thread)
    for number in list(process.files.files):
        with contextlib.suppress(OSError):
            close_descriptor(kernel, process, number)
    give_up_memory(kernel, process)


def end_process(kernel: Kernel, process: Process, status: int) -> None:
    process.status = status
    process.timers.clear()
    for observer in kernel.observers:
        observer.exited(process)
    if process.host_pid:  # the run is being ended
        kernel.ask(host_events.send_signal, process.host_pid, abi.SIGKILL)
        kernel.ask(host_events.program_status, process.host_pid, True)
    if process.threads:
        leave_machine(kernel, process)
    if kernel.resources:
        undo_semaphores(kernel, process)
    for child in process.children:
        child.parent = None
        if child.status is not None:
            del kernel.processes[child.pid]
    process.children.clear()
    parent = process.parent
    action = parent.actions.get(abi.SIGCHLD) if parent else None
    if parent is None or (action and (action.handler == signals.SIG_IGN or action.flags & signals.SA_NOCLDWAIT)):
        reap(kernel, process)
    signals.notify_parent(kernel, process, status)
    kernel.process_ended(process)


def reap(kernel: Kernel, process: Process) -> None:
    del kernel.processes[process.pid]
    if process.parent:
        process.parent.children.remove(process)
        process.parent.children_cpu_time += process.cpu_time + process.children_cpu_time
