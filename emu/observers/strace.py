"""System calls, with their arguments decoded by the kinds that their definitions give."""

from struct import iter_unpack
lazy from collections.abc import Callable

from ..linux import abi
from ..linux.dispatch import ENTRY_REGISTERS, OLD_SYSTEM_CALL, Call, old_style_call
from ..machine.processor import SYSTEM_CALL
from ..observer import Observer
from . import values
lazy from ..linux.process import Process, Thread
lazy from ..linux.signals import SignalInfo
lazy from ..machine.memory import Memory

_LONGEST_PATH = 256
_MOST_ITEMS = 8


def _bits(prefix: str, **names: int) -> dict[int, str]:
    return {value: prefix + name for name, value in names.items()}


def _numbered(prefix: str, names: str) -> dict[int, str]:
    return {value: prefix + name for value, name in enumerate(names.split())}


_OPEN = {value: name for name, value in vars(abi).items() if name.startswith("O_") and value > abi.O_ACCMODE}
_AT = _bits("AT_", SYMLINK_NOFOLLOW=0x100, REMOVEDIR=0x200, SYMLINK_FOLLOW=0x400, NO_AUTOMOUNT=0x800, EMPTY_PATH=0x1000)
_CLOCKS = _numbered("CLOCK_", "REALTIME MONOTONIC PROCESS_CPUTIME_ID THREAD_CPUTIME_ID MONOTONIC_RAW")
_LIMITS = _numbered("RLIMIT_", "CPU FSIZE DATA STACK CORE RSS NPROC NOFILE MEMLOCK AS")
_FUTEX = _numbered("FUTEX_", "WAIT WAKE FD REQUEUE CMP_REQUEUE WAKE_OP LOCK_PI UNLOCK_PI TRYLOCK_PI WAIT_BITSET")
_CLONE = _bits("CLONE_", VM=0x100, FS=0x200, FILES=0x400, SIGHAND=0x800, VFORK=0x4000, THREAD=0x10000, SYSVSEM=0x40000)
_CLONE |= _bits("CLONE_", SETTLS=1 << 19, PARENT_SETTID=1 << 20, CHILD_CLEARTID=1 << 21, CHILD_SETTID=1 << 24)

# Keys are a kind, a parameter's name, or "call.parameter".
_FLAGS = {
    "Protection": _bits("PROT_", NONE=0, READ=1, WRITE=2, EXEC=4),
    "MapFlags": _bits(
        "MAP_", SHARED=1, PRIVATE=2, FIXED=16, ANONYMOUS=32, DENYWRITE=0x800, NORESERVE=0x4000, STACK=1 << 17
    ),
    "OpenFlags": _OPEN,
    "clone.flags": _CLONE | {abi.SIGCHLD: "SIGCHLD"},
    "wait4.options": _bits("W", NOHANG=1, UNTRACED=2, CONTINUED=8),
    "mremap.flags": _bits("MREMAP_", MAYMOVE=1, FIXED=2),
    **dict.fromkeys(("access.mode", "faccessat.mode", "faccessat2.mode"), _bits("", F_OK=0, R_OK=4, W_OK=2, X_OK=1)),
    **dict.fromkeys(("newfstatat.flags", "unlinkat.flags", "linkat.flags", "statx.flags", "utimensat.flags"), _AT),
}
_CONSTANTS = {
    "Signal": abi.SIGNAL_NAMES,
    "DirFd": {abi.AT_FDCWD: "AT_FDCWD"},
    "whence": _numbered("SEEK_", "SET CUR END"),
    "clock": _CLOCKS,
    "resource": _LIMITS,
    "family": _bits("AF_", UNIX=1, INET=2, INET6=10),
    "rt_sigprocmask.how": _numbered("SIG_", "BLOCK UNBLOCK SETMASK"),
    "arch_prctl.request": _bits("ARCH_", SET_GS=0x1001, SET_FS=0x1002, GET_FS=0x1003, GET_GS=0x1004),
    "fcntl.command": _numbered("F_", "DUPFD GETFD SETFD GETFL SETFL GETLK SETLK SETLKW") | {1030: "F_DUPFD_CLOEXEC"},
    "futex.operation": _FUTEX | {value | 128: f"{name}_PRIVATE" for value, name in _FUTEX.items()},
    "ioctl.request": _bits("", TCGETS=0x5401, TCSETS=0x5402, TCSETSW=0x5403, TIOCGWINSZ=0x5413, FIONREAD=0x541B),
}
_RETURN_ADDRESSES = "mmap", "mremap", "brk"
_OPENS = "open", "openat"


class SystemCallTracer(Observer):
    """`write` gets each line, as strace would print it."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._first_pid = 0
        self._begun: dict[Thread, str] = {}

    def loaded(self, thread: Thread) -> None:
        self._first_pid = thread.kernel.first_pid

    def paused(self, thread: Thread, reason: int) -> None:
        if call := doomed_call(thread, reason):
            self._begun[thread] = describe_call(thread.memory, call, None)

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        begun = self._begun.pop(thread, None)
        if begun and result is None:
            self._say(thread.tid, f"{begun} = ?")
        elif thread.alive:
            self._say(thread.tid, f"{describe_call(thread.memory, call, result)} = {describe_result(call, result)}")

    def signalled(self, thread: Thread, info: SignalInfo) -> None:
        self._say(thread.tid, f"--- {abi.signal_name(info.number)} ---")

    def exited(self, process: Process) -> None:
        for thread in [thread for thread in self._begun if thread.process is process]:
            self._say(thread.tid, f"{self._begun.pop(thread)} = ?")
        for thread in process.threads:
            if thread.call and thread.waiting:
                self._say(thread.tid, f"{describe_call(thread.memory, thread.call, None)} = ? (unfinished)")
        self._say(process.pid, f"+++ {describe_end(process)} +++")

    def _say(self, tid: int, text: str) -> None:
        self._write(f"{text}\n" if tid == self._first_pid else f"[pid {tid}] {text}\n")


def doomed_call(thread: Thread, reason: int) -> Call | None:
    """The system call that is about to be made, if its arguments may be gone by the time it is over."""
    machine = thread.kernel.machine
    if reason not in (SYSTEM_CALL, OLD_SYSTEM_CALL):
        return None
    call = Call(machine.group(*ENTRY_REGISTERS).read()) if reason == SYSTEM_CALL else old_style_call(machine)
    return call if call.definition.name in ("execve", "exit", "exit_group") else None


def describe_end(process: Process) -> str:
    status = process.status or 0
    return f"killed by {abi.signal_name(status & 0x7F)}" if status & 0x7F else f"exited with status {status >> 8}"


def describe_result(call: Call, result: int | None) -> str:
    if result is None:
        return "?"
    if -4096 < result < 0:
        return f"-1 {abi.ERROR_NAMES.get(-result, -result)}"
    name = call.definition.name
    return hex(result) if name in _RETURN_ADDRESSES else _octal(result) if name == "umask" else str(result)


def describe_call(memory: Memory, call: Call, result: int | None) -> str:
    definition = call.definition
    if definition.function is None:
        return f"{definition.name}({', '.join(map(hex, call.registers))})"
    words = [_argument(memory, call, index, result) for index in range(len(call.arguments))]
    if definition.name in _OPENS and not call.arguments[-2] & (abi.O_CREAT | abi.O_TMPFILE):
        words.pop()  # the mode is whatever the register held
    return f"{definition.name}({', '.join(words)})"


def _argument(memory: Memory, call: Call, index: int, result: int | None) -> str:
    name, kind = call.definition.parameters[index]
    value, function = call.arguments[index], call.definition.name
    for key in f"{function}.{name}", name, kind:
        if key in _CONSTANTS:
            return _CONSTANTS[key].get(value, str(value))
        if key == "OpenFlags" and function in _OPENS:
            mode = ("O_RDONLY", "O_WRONLY", "O_RDWR", "O_ACCMODE")[value & abi.O_ACCMODE]
            return f"{mode}|{_flags(value & ~abi.O_ACCMODE, _OPEN)}".removesuffix("|0")
        if key in _FLAGS:
            return _flags(value, _FLAGS[key])
    succeeded = result is not None and result >= 0
    if kind == "Text":
        return values.string(memory, value, _LONGEST_PATH)
    if kind == "Input" or (kind == "Output" and succeeded):
        return _buffer(memory, value, call.arguments[index + 1] if kind == "Input" else result or 0)
    if kind == "TextList" and name == "argv" and value:
        pointers = _words(memory, value, _MOST_ITEMS + 1)
        return _list([values.string(memory, each) for each in pointers[: [*pointers, 0].index(0)]])
    if name == "vectors" and "write" in function:
        return _list([_buffer(memory, *vector) for vector in _vectors(memory, value, call.arguments[index + 1])])
    if name == "ends" and succeeded:
        return f"[{memory.read_number(value, 4)}, {memory.read_number(value + 4, 4)}]"
    if name == "request" and len(time := _words(memory, value, 2)) == 2 and "sleep" in function:
        return f"{{tv_sec={time[0]}, tv_nsec={time[1]}}}"
    if kind == "Mode":
        return _octal(value)
    return values.pointer(value) if kind in ("Address", "Output", "TextList") else str(value)


def written(memory: Memory, call: Call, size: int) -> bytes:
    """What a `write` or `writev` wrote, given its result."""
    _, address, count = call.arguments
    parts = [(address, size)] if call.definition.name == "write" else _vectors(memory, address, count)
    return b"".join(values.peek(memory, start, min(length, size)) for start, length in parts)[:size]


def _vectors(memory: Memory, address: int, count: int) -> list[tuple[int, int]]:
    """The addresses and sizes in an array of `struct iovec`."""
    words = _words(memory, address, 2 * min(max(count, 0), 1024))
    return list(zip(words[::2], words[1::2], strict=False))


def _words(memory: Memory, address: int, count: int) -> list[int]:
    data = values.peek(memory, address, 8 * count)
    return [word for (word,) in iter_unpack("<Q", data[: len(data) & -8])]


def _buffer(memory: Memory, address: int, size: int) -> str:
    data = values.peek(memory, address, min(max(size, 0), values.SHOWN_BYTES + 1))
    return values.quote(data) if data or not size else values.pointer(address)


def _list(items: list[str]) -> str:
    return f"[{', '.join(items[:_MOST_ITEMS])}{', ...' if len(items) > _MOST_ITEMS else ''}]"


def _octal(value: int) -> str:
    return f"0{value:02o}"


def _flags(value: int, names: dict[int, str]) -> str:
    if not value:
        return names.get(0, "0")
    found = []
    for bits in sorted(names, key=int.bit_count, reverse=True):
        if bits and value & bits == bits:
            found.append(names[bits])
            value &= ~bits
    return "|".join([*found, hex(value)] if value else found)
