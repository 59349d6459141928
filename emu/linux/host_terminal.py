"""The host's terminal modes, as Linux's `struct termios`."""

import ctypes
import fcntl
import os
import termios
from struct import Struct, unpack
lazy from typing import Any

from .host import Numbering

_TERMIOS = Struct("<4IB19s")
_B38400 = 0o17
# In the order of Linux's bits.
_INPUT = "IGNBRK BRKINT IGNPAR PARMRK INPCK ISTRIP INLCR IGNCR ICRNL IUCLC IXON IXANY IXOFF IMAXBEL"
_OUTPUT = "OPOST OLCUC ONLCR OCRNL ONOCR ONLRET OFILL OFDEL"
_CONTROL = "- - - - CS6 CS7 CSTOPB CREAD PARENB PARODD HUPCL CLOCAL"
_LOCAL = "ISIG ICANON XCASE ECHO ECHOE ECHOK ECHONL NOFLSH TOSTOP ECHOCTL ECHOPRT ECHOKE FLUSHO - PENDIN IEXTEN"
_CHARACTERS = (
    "VINTR VQUIT VERASE VKILL VEOF VTIME VMIN - VSTART VSTOP VSUSP VEOL VREPRINT VDISCARD VWERASE VLNEXT VEOL2"
)


def _bits(names: str) -> dict[str, int]:
    return {name: 1 << index for index, name in enumerate(names.split())}


class Modes:
    """Takes the `termios` module, or another host's numbers in its place."""

    def __init__(self, module: Any) -> None:
        self._flags = [Numbering(module, _bits(names)) for names in (_INPUT, _OUTPUT, _CONTROL, _LOCAL)]
        self._characters = Numbering(module, {name: index for index, name in enumerate(_CHARACTERS.split())}).to_host
        self._counts = module.VTIME, module.VMIN
        self._disabled = 0 if module.VINTR == 0 else 0xFF  # _POSIX_VDISABLE, on Linux and on the BSDs

    def to_linux(self, modes: list[Any]) -> bytes:
        flags = [numbering.flags_to_linux(value) for numbering, value in zip(self._flags, modes, strict=False)]
        flags[2] |= _B38400
        characters = bytearray(19)
        for index, on_host in self._characters.items():
            value = modes[6][on_host]
            value = value if isinstance(value, int) else value[0]
            characters[index] = 0 if value == self._disabled and on_host not in self._counts else value
        return _TERMIOS.pack(*flags, 0, characters)

    def apply(self, modes: list[Any], data: bytes) -> list[Any]:
        """What Linux has no name for stays as it is."""
        *flags, _, characters = _TERMIOS.unpack(data)
        for index, numbering in enumerate(self._flags):
            modes[index] = modes[index] & ~numbering.flags_to_host(-1) | numbering.flags_to_host(flags[index])
        for index, on_host in self._characters.items():
            modes[6][on_host] = characters[index] or (0 if on_host in self._counts else self._disabled)
        return modes


_modes = Modes(termios)


def _checked(function: Any, *arguments: object) -> Any:
    try:
        return function(*arguments)
    except termios.error as error:
        raise OSError(*error.args) from None


def get_modes(fd: int) -> bytes:
    return _modes.to_linux(_checked(termios.tcgetattr, fd))


def set_modes(fd: int, when: int, data: bytes) -> None:
    moment = (termios.TCSANOW, termios.TCSADRAIN, termios.TCSAFLUSH)[when]
    _checked(termios.tcsetattr, fd, moment, _modes.apply(_checked(termios.tcgetattr, fd), data))


def set_size(fd: int, rows: int, columns: int) -> None:
    _checked(termios.tcsetwinsize, fd, (rows, columns))


def discard(fd: int, which: int) -> None:
    _checked(termios.tcflush, fd, (termios.TCIFLUSH, termios.TCOFLUSH, termios.TCIOFLUSH)[which])


def new_pseudo_terminal() -> tuple[int, str]:
    """The master, and the path of the other end. That is left unopened, or the master would read as hung up."""
    libc = ctypes.CDLL(None)
    libc.ptsname.restype = ctypes.c_char_p
    master = os.open("/dev/ptmx", os.O_RDWR | os.O_NOCTTY)
    libc.grantpt(master)
    libc.unlockpt(master)
    return master, os.fsdecode(libc.ptsname(master))


def unread_size(fd: int) -> int:
    size: int = unpack("i", fcntl.ioctl(fd, termios.FIONREAD, bytes(4)))[0]
    return size
