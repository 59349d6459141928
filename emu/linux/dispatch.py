"""From a system call's number to its function, and from what that does to the program's registers.

To add a call, write `sys_NAME` in one of the modules in calls/. It takes the thread and then the call's arguments,
annotated with the kinds at the end of abi.py. It returns the result, or None if it has set the registers itself. It
fails by raising Errno or letting the host's OSError through, and waits by raising Blocked.
"""

from functools import cache
from importlib import import_module
lazy from collections.abc import Callable

from ..machine import registers as r
from ..machine.memory import BadAddress
from . import abi, host
from .abi import Errno
from .paths import Refused
lazy from ..machine.processor import Machine
lazy from .process import Thread

# Imported in this order, as far as is needed to find a call.
FAMILIES = (
    "basic", "memory", "files", "terminals", "folders", "signals", "clocks", "system",
    "processes", "threads", "polling", "locks", "sockets", "epoll", "ipc",
)  # fmt: skip
OLD_SYSTEM_CALL = 0x80  # the exception that `int $0x80` raises
ENTRY_REGISTERS = r.RAX, r.RDI, r.RSI, r.RDX, r.R10, r.R8, r.R9, r.RIP, r.RFLAGS
_NARROW = "Int", "Fd", "DirFd", "Signal", "Mode", "OpenFlags", "Protection", "MapFlags"
# Those whose arguments mean the same in both: exit, fork, read, write, open, close, creat, unlink, getpid, brk ...
_OLD_NUMBERS = {1: 60, 2: 57, 3: 0, 4: 1, 5: 2, 6: 3, 8: 85, 10: 87, 20: 39, 45: 12, 37: 62, 41: 32, 63: 33, 252: 231}
_OLD_STYLE = 1 << 30

# C libraries look for these unasked, and do well without them.
_OPTIONAL_CALLS = "rseq", "clone3", "membarrier", "openat2", "copy_file_range"
_OPTIONAL_FILES = (
    "/etc/localtime", "/etc/ld.so.", "/etc/nsswitch.conf", "/proc/sys/", "/proc/stat", "/sys/devices/system/cpu/",
    "/usr/lib/locale/", "/usr/share/locale/", "/usr/share/zoneinfo/UTC", "/proc/self/task/",
)  # fmt: skip


class Definition:
    """`parameters` are (name, kind) pairs. A call that is not emulated has none, and no function."""

    def __init__(self, name: str, function: Callable[..., int | None] | None) -> None:
        self.name = name
        self.function = function
        annotations = list(function.__annotations__.items())[1:-1] if function else []
        self.parameters: list[tuple[str, str]] = [(name, kind.__name__) for name, kind in annotations]
        # A value is cut to its width and given its sign by `(value & mask ^ sign) - sign`.
        self.conversions = [
            ((1 << 32) - 1, 1 << 31) if kind in _NARROW else (-1, 1 << 63 if kind == "Long" else 0)
            for _, kind in self.parameters
        ]


@cache
def definition(number: int) -> Definition:
    name = abi.CALL_NAMES.get(number, "")
    for family in FAMILIES if name and name not in _OPTIONAL_CALLS else ():
        if function := getattr(import_module(f".calls.{family}", __package__), f"sys_{name}", None):
            return Definition(name, function)
    return Definition(name or (f"int80_{number - _OLD_STYLE}" if number >> 30 == 1 else f"syscall_{number}"), None)


class Call:
    """One system call. The class attributes are its progress, for a call that has had to wait."""

    tries = 0
    done = 0
    deadline: int | None = None
    futex: tuple[object, int] | None = None
    futex_bits = 0

    def __init__(self, registers: tuple[int, ...]) -> None:
        self.number = registers[0] & 0xFFFF_FFFF
        self.definition = definition(self.number)
        self.registers = registers[1:7]  # all six, as they were
        self.next_address = registers[7]
        self.rcx_and_r11 = registers[7:]  # as the `syscall` instruction leaves them
        self.arguments = [
            (value & mask ^ sign) - sign
            for value, (mask, sign) in zip(self.registers, self.definition.conversions, strict=False)
        ]


def old_style_call(machine: Machine) -> Call:
    """`int $0x80`, with the numbers and registers of 32-bit Linux. Tutorials still teach it, and it still works."""
    number, *arguments = (machine.get(n) & 0xFFFF_FFFF for n in (r.RAX, r.RBX, r.RCX, r.RDX, r.RSI, r.RDI, r.RBP))
    call = Call((_OLD_NUMBERS.get(number, _OLD_STYLE + number), *arguments, machine.get(r.RIP), 0))
    call.rcx_and_r11 = machine.get(r.RCX), machine.get(r.R11)
    return call


def attempt(thread: Thread, call: Call) -> int | None:
    """The call's result or -errno. Raises Blocked if it must wait."""
    function, name = call.definition.function, call.definition.name
    call.tries += 1
    if function is None:
        if name not in _OPTIONAL_CALLS:
            thread.kernel.warn_once(name, f"the system call {name} is not emulated; it fails with ENOSYS")
        return -abi.ERRORS["ENOSYS"]
    try:
        return function(thread, *call.arguments)
    except Refused as refusal:
        if refusal.read_only or not refusal.path.startswith(_OPTIONAL_FILES):
            explain_refusal(thread, refusal)
        return -refusal.number
    except Errno as error:
        if error.name == "ENOENT" and (hidden := thread.kernel.file_system.hidden_file()):
            explain_refusal(thread, Refused(hidden))
        return -error.number
    except OSError as error:
        return -host.error_number(error)
    except MemoryError:
        return -abi.ERRORS["ENOMEM"]
    except BadAddress:
        return -abi.ERRORS["EFAULT"]
    except OverflowError:  # too large for the host's own call
        return -abi.ERRORS["EINVAL"]


def explain_refusal(thread: Thread, refusal: Refused) -> None:
    if refusal.read_only:
        thread.kernel.warn_once("read-only", f"the program may not change {refusal.path!r}: it is read-only here")
    else:
        message = f"the program may not use {refusal.path!r}: it is confined to the current folder"
        thread.kernel.warn_once("files", message, "grant a folder with --dir FOLDER, or use 'tcc-py run'")
