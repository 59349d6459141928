"""Calls that send, catch, block and wait for signals."""

import os
from struct import Struct

from ...machine import registers as r
from ...machine.memory import BadAddress
from .. import abi, host_events, signals
from ..abi import Errno
from ..process import Blocked
from ..signals import BLOCKABLE, Action, SignalInfo
lazy from ..abi import Address, Int, Signal
lazy from ..process import Thread
lazy from ..signal_frames import SS_DISABLE, SS_ONSTACK, leave_handler, signal_stack_flags
lazy from .clocks import deadline_after, has_passed, read_time

_ACTION = Struct("<4Q")
_STACK = Struct("<Qi4xQ")
_QUEUED = Struct("<8xi4xQQ")
_SIG_BLOCK, _SIG_UNBLOCK, _SIG_SETMASK = range(3)
_MINSIGSTKSZ = 2048


def _check(number: int, lowest: int = 0) -> None:
    if not lowest <= number <= abi.SIGRTMAX:
        raise Errno("EINVAL")


def sys_rt_sigaction(thread: Thread, number: Signal, new: Address, old: Address) -> int:
    process = thread.process
    _check(number, 1)
    before = process.actions.get(number, signals.DEFAULT)
    if new:
        if not signals.bit(number) & BLOCKABLE:
            raise Errno("EINVAL")
        process.actions[number] = Action(*thread.memory.unpack(_ACTION, new))
        if signals.is_ignored(process, number):
            signals.discard(process, number)
    if old:
        thread.memory.write(old, _ACTION.pack(before.handler, before.flags, before.restorer, before.mask))
    return 0


def sys_rt_sigprocmask(thread: Thread, how: Int, new: Address, old: Address) -> int:
    before = thread.mask
    if new:
        given = thread.memory.read_number(new)
        masks = {_SIG_BLOCK: before | given, _SIG_UNBLOCK: before & ~given, _SIG_SETMASK: given}
        if how not in masks:
            raise Errno("EINVAL")
        thread.mask = masks[how] & BLOCKABLE
    if old:
        thread.memory.write_number(old, before)
    return 0


def sys_rt_sigpending(thread: Thread, buffer: Address) -> int:
    thread.memory.write_number(buffer, sum({signals.bit(info.number) for info in signals.pending(thread, thread.mask)}))
    return 0


def sys_rt_sigreturn(thread: Thread) -> None:
    try:
        leave_handler(thread)
    except BadAddress:
        info = SignalInfo(abi.SIGSEGV, signals.SI_KERNEL)
        info.cause = "a signal handler returned with a damaged stack"
        signals.force(thread, info)


def sys_sigaltstack(thread: Thread, new: Address, old: Address) -> int:
    state = signal_stack_flags(thread, thread.kernel.machine.get(r.RSP))
    before = _STACK.pack(thread.signal_stack[0], state, thread.signal_stack[1])
    if new:
        start, flags, size = thread.memory.unpack(_STACK, new)
        if state == SS_ONSTACK:
            raise Errno("EPERM")
        if size < _MINSIGSTKSZ and not flags & SS_DISABLE:
            raise Errno("ENOMEM")
        thread.signal_stack = (0, 0) if flags & SS_DISABLE else (start, size)
    if old:
        thread.memory.write(old, before)
    return 0


def wait_under_mask(thread: Thread, address: int) -> None:
    """The thread's own mask comes back when the call is over, or else when the handler that ends it returns."""
    if address and thread.mask_to_restore is None:
        thread.mask_to_restore, thread.mask = thread.mask, thread.memory.read_number(address) & BLOCKABLE


def sys_pause(thread: Thread) -> int:
    raise Blocked(restartable=False)


def sys_rt_sigsuspend(thread: Thread, mask: Address) -> int:
    wait_under_mask(thread, mask)
    raise Blocked(restartable=False)


def sys_rt_sigtimedwait(thread: Thread, wanted: Address, buffer: Address, timeout: Address) -> int:
    for info in signals.pending(thread, thread.memory.read_number(wanted) & BLOCKABLE):
        signals.take(thread, info)
        if buffer:
            thread.memory.write(buffer, info.encode())
        return info.number
    deadline = deadline_after(thread, read_time(thread, timeout) if timeout else None)
    if has_passed(thread, deadline):
        raise Errno("EAGAIN")
    raise Blocked(deadline=deadline, restartable=False)


def _from(thread: Thread, number: int, code: int) -> SignalInfo:
    _check(number)
    return SignalInfo(number, code, thread.process.pid | thread.ask(os.getuid) << 32)


def _queued(thread: Thread, number: int, address: int) -> SignalInfo:
    _check(number)
    return SignalInfo(number, *thread.memory.unpack(_QUEUED, address))


def _send(thread: Thread, pid: int, info: SignalInfo) -> int:
    kernel, own = thread.kernel, thread.process
    if pid == -1:
        targets = [process for process in kernel.processes.values() if process is not own]
    elif pid > 0:
        targets = [kernel.processes[pid]] if pid in kernel.processes else []
    else:
        targets = [process for process in kernel.processes.values() if process.group == (-pid or own.group)]
    for process in targets:
        signals.send(kernel, process, SignalInfo(info.number, info.code, info.source, info.value))
    if targets:
        return 0
    if pid != -1 and not kernel.settings.confined:
        thread.ask(host_events.send_signal, pid, info.number)
        return 0
    if pid > 0 and info.number and not kernel.gave_out(pid):
        kernel.warn_once("signals", f"the program may not signal process {pid}, which is not one of its own")
    raise Errno("ESRCH")


def _send_to_thread(thread: Thread, pid: int | None, tid: int, info: SignalInfo) -> int:
    for process in thread.kernel.processes.values():
        for target in process.threads:
            if target.tid == tid and pid in (None, process.pid):
                signals.send(thread.kernel, process, info, target)
                return 0
    raise Errno("ESRCH" if tid > 0 else "EINVAL")


def sys_kill(thread: Thread, pid: Int, number: Signal) -> int:
    return _send(thread, pid, _from(thread, number, signals.SI_USER))


def sys_tkill(thread: Thread, tid: Int, number: Signal) -> int:
    return _send_to_thread(thread, None, tid, _from(thread, number, signals.SI_TKILL))


def sys_tgkill(thread: Thread, pid: Int, tid: Int, number: Signal) -> int:
    return _send_to_thread(thread, pid, tid, _from(thread, number, signals.SI_TKILL))


def sys_rt_sigqueueinfo(thread: Thread, pid: Int, number: Signal, info: Address) -> int:
    if pid <= 0:
        raise Errno("ESRCH")
    return _send(thread, pid, _queued(thread, number, info))


def sys_rt_tgsigqueueinfo(thread: Thread, pid: Int, tid: Int, number: Signal, info: Address) -> int:
    return _send_to_thread(thread, pid, tid, _queued(thread, number, info))
