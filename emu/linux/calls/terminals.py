"""`ioctl`, which is nearly always about a terminal."""

import os
import stat
from struct import pack

from .. import abi, host
from ..abi import Errno
from ..descriptors import OpenFile
lazy from .. import host_terminal
lazy from ..abi import Address, Fd, Int
lazy from ..host_terminal import new_pseudo_terminal, unread_size
lazy from ..process import Thread

TCGETS, TCSETS, TCSETSW, TCSETSF = range(0x5401, 0x5405)
TCSBRK, TCXONC, TCFLSH, TIOCSCTTY, TIOCGPGRP, TIOCSPGRP = 0x5409, 0x540A, 0x540B, 0x540E, 0x540F, 0x5410
TIOCGWINSZ, TIOCSWINSZ, FIONREAD, FIONBIO, TIOCGSID = 0x5413, 0x5414, 0x541B, 0x5421, 0x5429
FIONCLEX, FIOCLEX = 0x5450, 0x5451
TIOCGPTN, TIOCSPTLCK = 0x8004_5430 - (1 << 32), 0x4004_5431
_TERMIOS_SIZE = 36
_FIRST_TERMINAL = 5000  # apart from the host's own in /dev/pts


def open_pseudo_terminal(thread: Thread, path: str, flags: int) -> OpenFile | None:
    """A program has only those that it makes. None for any other path in /dev/pts."""
    terminals = thread.kernel.terminals
    own = {f"/dev/pts/{master.other_end}": host_path for host_path, master in terminals if master.references}
    if path == "/dev/ptmx":
        fd, host_path = thread.ask(new_pseudo_terminal)
        file = OpenFile(fd, stat.S_IFCHR, flags, path)
        file.other_end = _FIRST_TERMINAL + len(terminals)
        terminals.append((host_path, file))
    elif path in own:
        file = OpenFile(thread.ask(host.open_file, own[path], flags & abi.O_ACCMODE, 0, 0), stat.S_IFCHR, flags, path)
    else:
        return None
    file.terminal = True
    return file


def sys_ioctl(thread: Thread, fd: Fd, request: Int, argument: Address) -> int:
    file, memory = thread.files.usable(fd), thread.memory
    if request in (FIOCLEX, FIONCLEX):
        (thread.files.close_on_exec.add if request == FIOCLEX else thread.files.close_on_exec.discard)(fd)
    elif request == FIONBIO:
        file.flags = file.flags & ~abi.O_NONBLOCK | (abi.O_NONBLOCK if memory.read_number(argument, 4) else 0)
    elif request == FIONREAD:
        memory.write_number(argument, thread.ask(unread_size, file.fd), 4)
    elif file.terminal:
        _control_terminal(thread, file, request, argument)
    else:
        raise Errno("ENOTTY")
    return 0


def _control_terminal(thread: Thread, file: OpenFile, request: int, argument: int) -> None:
    """Job control stays inside the emulator: to the host's terminal it is all one job."""
    kernel, memory, ask = thread.kernel, thread.memory, thread.ask
    if request == TCGETS:
        memory.write(argument, ask(host_terminal.get_modes, file.fd))
    elif request in (TCSETS, TCSETSW, TCSETSF):
        ask(host_terminal.set_modes, file.fd, request - TCSETS, memory.read(argument, _TERMIOS_SIZE))
    elif request == TIOCGWINSZ:
        columns, rows = ask(os.get_terminal_size, file.fd)
        memory.write(argument, pack("<4H", rows, columns, 0, 0))
    elif request == TIOCSWINSZ:
        ask(host_terminal.set_size, file.fd, memory.read_number(argument, 2), memory.read_number(argument + 2, 2))
    elif request in (TIOCGPTN, TIOCSPTLCK) and file.other_end is not None:
        if request == TIOCGPTN:  # it is never locked
            memory.write_number(argument, file.other_end, 4)
    elif request == TCFLSH and argument < 3:
        ask(host_terminal.discard, file.fd, argument)
    elif request in (TIOCGPGRP, TIOCGSID):
        memory.write_number(argument, kernel.foreground_group if request == TIOCGPGRP else kernel.first_pid, 4)
    elif request == TIOCSPGRP:
        group = memory.read_number(argument, 4)
        if all(process.group != group for process in kernel.processes.values()):
            raise Errno("EPERM")
        kernel.foreground_group = group
    elif request not in (TCSBRK, TCXONC, TIOCSCTTY):  # output is written at once, so there is none to wait for or hold
        raise Errno("ENOTTY")
