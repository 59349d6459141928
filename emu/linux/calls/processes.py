"""Calls that make processes and threads, replace their programs, and wait for them."""

import os
import stat
lazy from collections.abc import Callable

from tcc_py.diagnostics import BuildError
from tcc_py.elf.executable import Executable, read_executable

from ...machine import registers as r
from ...machine.memory import BadAddress
from .. import abi, host, host_events, lifecycle, lookup, programs, signals
from ..abi import Errno
from ..paths import Refused
from ..process import Blocked, Process, Thread
from .clocks import encode_usage
lazy from ..abi import Address, DirFd, Int, Text, TextList

CLONE_VM, CLONE_FILES, CLONE_VFORK, CLONE_THREAD, CLONE_SETTLS = 0x100, 0x400, 0x4000, 0x10000, 0x80000
CLONE_PARENT_SETTID, CLONE_CHILD_CLEARTID, CLONE_CHILD_SETTID = 0x100000, 0x200000, 0x1000000
_NEW_NAMESPACES = 0x7E02_0000
_WNOHANG, _WSTOPPED, _WEXITED, _WCONTINUED, _WNOWAIT = 1, 2, 4, 8, 0x1000000
_LONGEST_ARGUMENT, _ALL_ARGUMENTS = 128 << 10, 2 << 20
_SCRIPT_DEPTH = 4


def sys_clone(
    thread: Thread, flags: Address, stack: Address, parent_tid: Address, child_tid: Address, tls: Address
) -> int:
    call = thread.progress
    if not call.done:
        if flags & _NEW_NAMESPACES or (flags & CLONE_FILES and not flags & CLONE_THREAD) or flags & 0xFF > abi.SIGRTMAX:
            raise Errno("EINVAL")
        child = _create(thread, flags, stack, tls)
        call.done = child.tid
        if flags & CLONE_CHILD_CLEARTID:
            child.clear_on_exit = child_tid
        for flag, memory, address in (
            (CLONE_PARENT_SETTID, thread.memory, parent_tid),
            (CLONE_CHILD_SETTID, child.memory, child_tid),
        ):
            if flags & flag and memory.accessible(address, 4, 2) == 4:
                memory.write_number(address, child.tid, 4)
        for observer in thread.kernel.observers:
            observer.forked(thread, child)
    if any(process.lender is thread for process in thread.process.children):
        raise Blocked
    return call.done


def _create(thread: Thread, flags: int, stack: int, tls: int) -> Thread:
    kernel, process, call = thread.kernel, thread.process, thread.progress
    tid = kernel.new_id()
    if flags & CLONE_THREAD:
        kernel.scheduler.pace_threads()
    else:
        memory = process.memory if flags & CLONE_VM else process.memory.fork()
        memory.users += bool(flags & CLONE_VM)
        process = kernel.processes[tid] = Process(tid, process, memory, process.files.copy())
        process.exit_signal = flags & 0xFF
        process.lender = thread if flags & CLONE_VFORK else None
        thread.process.children.append(process)
    changes = {r.RAX: 0, r.RCX: call.rcx_and_r11[0], r.R11: call.rcx_and_r11[1]}
    changes |= ({r.RSP: stack} if stack else {}) | ({r.FS_BASE: tls} if flags & CLONE_SETTLS else {})
    state = list(kernel.machine.save())
    for number, value in changes.items():
        state[r.EVERY.index(number)] = value
    child = Thread(kernel, tid, process, tuple(state))
    child.mask, child.name = thread.mask, thread.name
    child.signal_stack = (0, 0) if flags & CLONE_THREAD else thread.signal_stack
    process.threads.append(child)
    kernel.scheduler.add(child)
    return child


def sys_fork(thread: Thread) -> int:
    return sys_clone(thread, abi.SIGCHLD, 0, 0, 0, 0)


def sys_vfork(thread: Thread) -> int:
    return sys_clone(thread, CLONE_VM | CLONE_VFORK | abi.SIGCHLD, 0, 0, 0, 0)


def _read_strings(thread: Thread, address: int) -> list[bytes]:
    strings: list[bytes] = []
    total = 0
    while address and (pointer := thread.memory.read_number(address + 8 * len(strings))):
        strings.append(thread.memory.read_string(pointer, _LONGEST_ARGUMENT))
        total += len(strings[-1]) + 9
        if len(strings[-1]) == _LONGEST_ARGUMENT or total > _ALL_ARGUMENTS:
            raise Errno("E2BIG")
    return strings


def sys_execve(thread: Thread, path: Text, argv: TextList, environment: TextList) -> None:
    sys_execveat(thread, abi.AT_FDCWD, path, argv, environment, 0)


def sys_execveat(thread: Thread, folder: DirFd, path: Text, argv: TextList, environment: TextList, flags: Int) -> None:
    name = thread.text(path)
    whole = (
        thread.files[folder].path if flags & abi.AT_EMPTY_PATH and not name else lookup.absolute(thread, folder, path)
    )
    arguments, variables = _read_strings(thread, argv), _read_strings(thread, environment)
    try:
        _execute(thread, name if folder == abi.AT_FDCWD else whole, whole, arguments, variables)
    except Refused as refusal:
        message = f"the program may not start {refusal.path!r}: it is confined"
        thread.kernel.warn_once("programs", message, "'tcc-py run' lets it start the host's programs")
        raise Errno("EACCES") from None


def _execute(thread: Thread, name: str, path: str, argv: list[bytes], environment: list[bytes], depth: int = 0) -> None:
    """An x86-64 program is emulated, unless it is one of the host's own; only the host can start anything else."""
    kernel, process, ask = thread.kernel, thread.process, thread.ask
    if lookup.own_entry(thread, path) == "exe" and process.program:
        return _replace_program(thread, process.program, process.program_path, argv, environment)
    place = kernel.file_system.resolve(path)
    if place.kind != stat.S_IFREG or not ask(os.access, place.for_reading(), os.X_OK):
        raise Errno("EACCES" if place.kind else "ENOENT")
    data = ask(host.read_program, place.host_path)
    try:
        program = read_executable(data, name)
    except BuildError:
        program = None
    unconfined = not kernel.settings.confined
    if program and not (unconfined and program.interpreter and ask(os.path.exists, program.interpreter)):
        return _replace_program(thread, program, place.path, argv, environment)
    if unconfined:
        direct = place.mount and place.mount.target == place.mount.point  # then a script's $0 is the name it was given
        return _become_host_program(thread, name if direct else place.host_path, argv, environment)
    words = data[2:256].partition(b"\n")[0].strip().split(None, 1) if data.startswith(b"#!") else []
    if not words or depth == _SCRIPT_DEPTH:
        raise Errno("ELOOP" if words else "ENOEXEC")
    name, argv = os.fsdecode(words[0]), [*words, os.fsencode(name), *argv[1:]]
    return _execute(thread, name, os.path.join(process.cwd, name), argv, environment, depth + 1)


def _replace_program(
    thread: Thread, program: Executable, path: str, argv: list[bytes], environment: list[bytes]
) -> None:
    kernel, process = thread.kernel, thread.process
    argv = argv or [b""]
    try:
        memory, entry, stack = programs.load(
            kernel, program, argv, environment, process.limits[programs.RLIMIT_STACK][0]
        )
    except BadAddress:
        raise Errno("E2BIG") from None
    except BuildError as error:
        kernel.tell(error.diagnostics[0], path)
        raise Errno("ENOEXEC") from None
    for other in [other for other in process.threads if other is not thread]:
        lifecycle.end_thread(other)
    for fd in sorted(process.files.close_on_exec):
        lifecycle.close_descriptor(kernel, process, fd)
    lifecycle.give_up_memory(kernel, process)
    process.memory = memory
    process.actions = {n: action for n, action in process.actions.items() if action.handler == signals.SIG_IGN}
    process.timers = {key: timer for key, timer in process.timers.items() if key < 0}
    thread.tid, thread.signal_stack, thread.clear_on_exit = process.pid, (0, 0), 0
    programs.begin(thread, program, path, argv, entry, stack)


def _become_host_program(thread: Thread, path: str, argv: list[bytes], environment: list[bytes]) -> None:
    """The process stays behind as a stand-in, which passes signals on and ends as the host's program does."""
    process, files = thread.process, thread.files
    fds = {fd: file.fd for fd, file in files.files.items() if fd not in files.close_on_exec and file.fd >= 0}
    ignored = [number for number, action in process.actions.items() if action.handler == signals.SIG_IGN]
    cwd = thread.kernel.file_system.resolve(process.cwd).host_path
    process.host_pid = thread.ask(host_events.start_program, path, argv, environment, cwd, fds, process.umask, ignored)
    lifecycle.leave_machine(thread.kernel, process)


def _wait(thread: Thread, chosen: Callable[[Process], bool], options: int, usage: int) -> tuple[Process, int] | None:
    children = [child for child in thread.process.children if chosen(child)]
    if not children:
        raise Errno("ECHILD")
    for child in children:
        status = child.news if child.status is None else child.status
        wanted = _WEXITED if child.status is not None else _WCONTINUED if status == signals.CONTINUED else _WSTOPPED
        if status is not None and options & wanted:
            if usage:
                thread.memory.write(usage, encode_usage(thread, child.cpu_time + child.children_cpu_time))
            if not options & _WNOWAIT:
                child.news = None
                if child.status is not None:
                    lifecycle.reap(thread.kernel, child)
            return child, status
    if not options & _WNOHANG:
        raise Blocked
    thread.kernel.scheduler.give_way()  # a parent that polls is waiting all the same
    return None


def sys_wait4(thread: Thread, pid: Int, status: Address, options: Int, usage: Address) -> int:
    group = -pid or thread.process.group
    found = _wait(
        thread, lambda c: c.pid == pid if pid > 0 else pid == -1 or c.group == group, options | _WEXITED, usage
    )
    if found and status:
        thread.memory.write_number(status, found[1], 4)
    return found[0].pid if found else 0


def sys_waitid(thread: Thread, kind: Int, which: Int, info: Address, options: Int, usage: Address) -> int:
    if kind not in range(3) or not options & (_WEXITED | _WSTOPPED | _WCONTINUED):
        raise Errno("EINVAL")
    found = _wait(
        thread, lambda c: (True, c.pid == which, c.group == (which or thread.process.group))[kind], options, usage
    )
    if info:
        thread.memory.write(info, signals.child_info(thread.kernel, *found).encode() if found else bytes(128))
    return 0


def _process(thread: Thread, pid: int) -> Process:
    if pid and pid not in thread.kernel.processes:
        raise Errno("ESRCH")
    return thread.kernel.processes[pid] if pid else thread.process


def sys_getppid(thread: Thread) -> int:
    kernel, process = thread.kernel, thread.process
    if process.pid == kernel.first_pid:
        return kernel.first_pid - 1 if kernel.settings.confined else thread.ask(os.getppid)
    return process.parent.pid if process.parent else 1


def sys_getpgid(thread: Thread, pid: Int) -> int:
    return _process(thread, pid).group


def sys_getpgrp(thread: Thread) -> int:
    return thread.process.group


def sys_setpgid(thread: Thread, pid: Int, group: Int) -> int:
    process = _process(thread, pid)
    if thread.process not in (process, process.parent):
        raise Errno("ESRCH")
    if group not in (0, process.pid) and all(other.group != group for other in thread.kernel.processes.values()):
        raise Errno("EINVAL" if group < 0 else "EPERM")
    process.group = group or process.pid
    return 0


def sys_getsid(thread: Thread, pid: Int) -> int:
    return _process(thread, pid).session


def sys_setsid(thread: Thread) -> int:
    process = thread.process
    if process.group == process.pid != thread.kernel.first_pid:
        raise Errno("EPERM")
    process.group = process.session = process.pid
    return process.pid
