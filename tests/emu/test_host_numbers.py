"""The translation to and from the host, given macOS's numbers (from its <errno.h>, <fcntl.h> and so on)."""

import os
import struct
from types import SimpleNamespace

from tcc_py.emu.linux import abi, host, host_events, host_sockets, host_terminal

MACOS = SimpleNamespace(
    ENOENT=2, EDEADLK=11, EAGAIN=35, ENOTSUP=45, ECONNREFUSED=61, ELOOP=62, ENOTEMPTY=66, EOPNOTSUPP=102,
    O_WRONLY=1, O_RDWR=2, O_NONBLOCK=4, O_APPEND=8, O_SYNC=0x80, O_CREAT=0x200, O_TRUNC=0x400, O_EXCL=0x800,
    SIGINT=2, SIGBUS=10, SIGSYS=12, SIGSTOP=17, SIGTSTP=18, SIGCONT=19, SIGCHLD=20, SIGUSR1=30,
    AF_UNIX=1, AF_INET=2, AF_INET6=30, SO_REUSEADDR=4, SO_ERROR=0x1007,
    ICRNL=0x100, IXON=0x200, OPOST=1, ONLCR=2, CS6=0x100, CS7=0x200, ECHO=8, ISIG=0x80, ICANON=0x100,
    VEOF=0, VEOL=1, VERASE=3, VINTR=8, VMIN=16, VTIME=17,
)  # fmt: skip


def test_errors(monkeypatch):
    monkeypatch.setattr(host, "errors", host.Numbering(MACOS, host.ERROR_NUMBERS))
    on_macos = 2, 11, 35, 45, 61, 62, 66, 102, 80  # the last, EAUTH, has no counterpart
    assert [host.error_number(OSError(number, "")) for number in on_macos] == [2, 35, 11, 95, 111, 40, 39, 95, 5]


def test_open_flags():
    flags = host.Numbering(MACOS, host.OPEN_FLAGS)
    assert flags.flags_to_host(abi.O_WRONLY | abi.O_CREAT | abi.O_TRUNC | abi.O_LARGEFILE) == 0x601
    assert flags.flags_to_host(abi.O_RDWR | abi.O_APPEND) == 0xA  # Linux's O_APPEND is macOS's O_TRUNC
    assert flags.flags_to_linux(0x10009) == abi.O_WRONLY | abi.O_APPEND


def test_signals():
    signals = host.Numbering(MACOS, host_events.SIGNAL_NUMBERS)
    assert [signals.to_linux[number] for number in (2, 10, 12, 17, 19, 20, 30)] == [2, 7, 31, 19, 18, 17, 10]
    assert abi.SIGRTMIN not in signals.to_host


def test_sockets():
    assert host.Numbering(MACOS, host_sockets.FAMILIES).to_host[10] == 30
    assert host.Numbering(MACOS, host_sockets.SOCKET_OPTIONS).to_host == {2: 4, 4: 0x1007}


def test_terminal_modes():
    modes, only_on_macos = host_terminal.Modes(MACOS), 0x200
    characters = [b"\x04", b"\xff", b"\xff", b"\x7f", *[b"\xff"] * 4, b"\x03", *[b"\xff"] * 7, b"\x01", b"\x00"]
    cooked = [0x300, 3, 0x300, 0x188 | only_on_macos, 9600, 9600, characters]
    *flags, _, control = struct.unpack("<4IB19s", modes.to_linux(cooked))
    assert flags == [0o2400, 5, 0o77, 0o13]
    assert (control[0], control[2], control[4], control[6], control[11]) == (3, 0x7F, 4, 1, 0)
    raw = modes.apply(cooked, struct.pack("<4IB19s", 0, 5, 0o77, 1, 0, control))
    assert raw[:4] == [0, 3, 0x300, 0x80 | only_on_macos]
    assert (raw[6][MACOS.VEOL], raw[6][MACOS.VTIME]) == (0xFF, 0)


def test_a_device_that_cannot_be_polled_is_selected(monkeypatch, tmp_path):
    class Refusing:
        """As macOS's `poll` treats a device."""

        def __init__(self):
            self.inner = poll()
            self.register = self.inner.register

        def poll(self, timeout):
            return [(fd, host.select.POLLNVAL if fd == file.fileno() else found) for fd, found in self.inner.poll(0)]

    poll, (reading, writing) = host.select.poll, os.pipe()
    os.close(writing)
    monkeypatch.setattr(host.select, "poll", Refusing)
    with open(tmp_path / "file", "w") as file:
        found = host.ready({file.fileno(): abi.POLLOUT, reading: abi.POLLIN})
        assert found[file.fileno()] == abi.POLLOUT and found[reading] & abi.POLLHUP
    os.close(reading)
