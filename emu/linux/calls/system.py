"""Calls that ask about the system and the user, and a process's own limits."""

import os
from struct import Struct

from ...machine.paging import WRITE
from .. import programs
from ..abi import SECOND, Errno
from .basic import usable_size
from .clocks import MONOTONIC, now
from .memory import TOTAL_MEMORY
lazy from ..abi import Address, Int, Output, Size
lazy from ..process import Thread

_NAMES = b"Linux", b"tcc-py", b"6.1.0", b"#1 SMP", b"x86_64", b"(none)"
_LIMIT = Struct("<QQ")
_SYSINFO = Struct("<q24xQQ32xH22xI4x")
_UNLIMITED = (1 << 64) - 1
_RLIMIT_CORE, _RLIMIT_NPROC, _RLIMIT_NOFILE, _RLIMIT_AS, _RLIMIT_COUNT = 4, 6, 7, 9, 16
_PR_SET_NAME, _PR_GET_NAME = 15, 16


def sys_uname(thread: Thread, buffer: Address) -> int:
    thread.memory.write(buffer, b"".join(name.ljust(65, b"\0") for name in _NAMES))
    return 0


def sys_sysinfo(thread: Thread, buffer: Address) -> int:
    free = max(TOTAL_MEMORY - thread.kernel.machine.physical.mapped_bytes, 0)
    uptime = now(thread, MONOTONIC) // SECOND
    thread.memory.write(buffer, _SYSINFO.pack(uptime, TOTAL_MEMORY, free, len(thread.kernel.processes) & 0xFFFF, 1))
    return 0


def sys_getrandom(thread: Thread, buffer: Output, size: Size, flags: Int) -> int:
    size = min(usable_size(thread, [(buffer, size)], WRITE), (1 << 25) - 1)
    thread.memory.write(buffer, thread.ask(os.urandom, size))
    return size


def sys_getuid(thread: Thread) -> int:
    return thread.ask(os.getuid)


def sys_getgid(thread: Thread) -> int:
    return thread.ask(os.getgid)


def _write_ids(thread: Thread, value: int, *addresses: int) -> int:
    for address in addresses:
        thread.memory.write_number(address, value, 4)
    return 0


def sys_getresuid(thread: Thread, real: Address, effective: Address, saved: Address) -> int:
    return _write_ids(thread, sys_getuid(thread), real, effective, saved)


def sys_getresgid(thread: Thread, real: Address, effective: Address, saved: Address) -> int:
    return _write_ids(thread, sys_getgid(thread), real, effective, saved)


def sys_getgroups(thread: Thread, size: Int, buffer: Address) -> int:
    groups = thread.ask(os.getgroups)
    if size and size < len(groups):
        raise Errno("EINVAL")
    for index, group in enumerate(groups if size else ()):
        _write_ids(thread, group, buffer + 4 * index)
    return len(groups)


def _keep_identity(own: int, *wanted: int) -> int:
    """A program cannot become another user."""
    if any(value not in (own, -1) for value in wanted):
        raise Errno("EPERM")
    return 0


def sys_setuid(thread: Thread, user: Int) -> int:
    return _keep_identity(sys_getuid(thread), user)


def sys_setgid(thread: Thread, group: Int) -> int:
    return _keep_identity(sys_getgid(thread), group)


def sys_setreuid(thread: Thread, real: Int, effective: Int) -> int:
    return _keep_identity(sys_getuid(thread), real, effective)


def sys_setregid(thread: Thread, real: Int, effective: Int) -> int:
    return _keep_identity(sys_getgid(thread), real, effective)


def sys_setresuid(thread: Thread, real: Int, effective: Int, saved: Int) -> int:
    return _keep_identity(sys_getuid(thread), real, effective, saved)


def sys_setresgid(thread: Thread, real: Int, effective: Int, saved: Int) -> int:
    return _keep_identity(sys_getgid(thread), real, effective, saved)


sys_geteuid = sys_getuid
sys_getegid = sys_getgid


def sys_prlimit64(thread: Thread, pid: Int, resource: Int, new: Address, old: Address) -> int:
    """All limits are remembered. Those that act are the one on descriptors and the stack's."""
    process, settings = thread.process, thread.kernel.settings
    if pid not in (0, process.pid) or resource not in range(_RLIMIT_COUNT):
        raise Errno("EINVAL" if pid in (0, process.pid) else "EPERM")
    defaults = {_RLIMIT_CORE: (0, _UNLIMITED), _RLIMIT_NOFILE: (1024, 1 << 20)}
    defaults[_RLIMIT_NPROC] = (settings.max_processes,) * 2
    defaults[_RLIMIT_AS] = (settings.max_memory or _UNLIMITED,) * 2
    before = process.limits.get(resource) or defaults.get(resource, (_UNLIMITED, _UNLIMITED))
    if new:
        soft, hard = thread.memory.unpack(_LIMIT, new)
        if soft > hard or hard > before[1]:
            raise Errno("EINVAL" if soft > hard else "EPERM")
        process.limits[resource] = soft, hard
        if resource == _RLIMIT_NOFILE:
            process.files.limit = soft
        elif resource == programs.RLIMIT_STACK:
            programs.enlarge_stack(thread.kernel, thread.memory, soft)
    if old:
        thread.memory.write(old, _LIMIT.pack(*before))
    return 0


def sys_getrlimit(thread: Thread, resource: Int, buffer: Address) -> int:
    return sys_prlimit64(thread, 0, resource, 0, buffer)


def sys_setrlimit(thread: Thread, resource: Int, limit: Address) -> int:
    return sys_prlimit64(thread, 0, resource, limit, 0)


def sys_prctl(thread: Thread, option: Int, argument: Address) -> int:
    if option == _PR_SET_NAME:
        thread.name = thread.memory.read_string(argument, 15)
    elif option == _PR_GET_NAME:
        thread.memory.write(argument, thread.name.ljust(16, b"\0"))
    else:
        raise Errno("EINVAL")
    return 0


def sys_chroot(thread: Thread) -> int:
    """This and its like are for the superuser, which an emulated program never is."""
    raise Errno("EPERM")


sys_clock_settime = sys_settimeofday = sys_setgroups = sys_sethostname = sys_chroot


def sys_set_robust_list(thread: Thread, head: Address, size: Size) -> int:
    """Refused, so that C libraries say robust mutexes are unsupported. glibc asks at every start."""
    raise Errno("ENOSYS")


# There is one processor, and every thread has the same priority on it.


def sys_sched_yield(thread: Thread) -> int:
    thread.kernel.scheduler.give_way()
    return 0


def sys_sched_getaffinity(thread: Thread, pid: Int, size: Size, buffer: Address) -> int:
    if size < 8:
        raise Errno("EINVAL")
    thread.memory.write_number(buffer, 1)
    return 8


def sys_sched_setaffinity(thread: Thread, pid: Int, size: Size, mask: Address) -> int:
    if not thread.memory.read_number(mask, 1) & 1:
        raise Errno("EINVAL")
    return 0


def sys_getcpu(thread: Thread, processor: Address, node: Address) -> int:
    return _write_ids(thread, 0, *filter(None, (processor, node)))


def sys_sched_getparam(thread: Thread, pid: Int, buffer: Address) -> int:
    return _write_ids(thread, 0, buffer)


def sys_sched_getscheduler(thread: Thread, pid: Int) -> int:
    return 0


def sys_sched_setscheduler(thread: Thread, pid: Int, policy: Int, parameters: Address) -> int:
    return _keep_identity(0, policy)


def sys_sched_get_priority_min(thread: Thread, policy: Int) -> int:
    return 1 if policy in (1, 2) else 0


def sys_sched_get_priority_max(thread: Thread, policy: Int) -> int:
    return 99 if policy in (1, 2) else 0


def sys_getpriority(thread: Thread, which: Int, who: Int) -> int:
    return 20 - thread.process.niceness


def sys_setpriority(thread: Thread, which: Int, who: Int, niceness: Int) -> int:
    if niceness < thread.process.niceness:
        raise Errno("EACCES")
    thread.process.niceness = min(niceness, 19)
    return 0
