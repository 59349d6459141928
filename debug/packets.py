"""The framing of gdb's remote protocol: `$data#checksum`, acknowledgements, and Ctrl-C as a single byte."""

import contextlib
import queue
import re
import socket
import threading
from collections.abc import Callable

PACKET_SIZE = 0x10000
_PIECE = re.compile(rb"[+-]|\x03|\$([^#]*)#(..)", re.S)
_NEEDS_ESCAPE = re.compile(rb"[#$}*]")
_ESCAPED = re.compile(rb"}(.)", re.S)


def escape(data: bytes) -> bytes:
    return _NEEDS_ESCAPE.sub(lambda found: bytes((0x7D, found[0][0] ^ 0x20)), data)


def unescape(data: bytes) -> bytes:
    return _ESCAPED.sub(lambda found: bytes((found[1][0] ^ 0x20,)), data)


class Connection:
    """A thread of its own reads, so that Ctrl-C arrives while the program runs.

    Anything that is not the protocol ends the connection. So a web page cannot smuggle packets in an HTTP request.
    """

    def __init__(self, peer: socket.socket, on_interrupt: Callable[[], None]) -> None:
        self._peer = peer
        self._on_interrupt = on_interrupt
        self._packets: queue.Queue[tuple[bytes, bool] | None] = queue.Queue()
        self.acknowledges = True
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        buffer = b""
        with contextlib.suppress(OSError):
            while (
                buffer[:1] in (b"", b"$") and len(buffer) < 4 * PACKET_SIZE and (data := self._peer.recv(PACKET_SIZE))
            ):
                buffer += data
                while found := _PIECE.match(buffer):
                    buffer = buffer[found.end() :]
                    if found[0] == b"\x03":
                        self._on_interrupt()
                    elif found[1] is not None:
                        self._packets.put((found[1], found[2].lower() == b"%02x" % (sum(found[1]) & 255)))
        self._packets.put(None)
        self._on_interrupt()

    def receive(self) -> bytes | None:
        """None once the other end has gone."""
        while item := self._packets.get():
            packet, is_intact = item
            if self.acknowledges:
                self._write(b"+" if is_intact else b"-")
            if is_intact or not self.acknowledges:
                return packet
        return None

    def send(self, data: bytes) -> None:
        self._write(b"$%s#%02x" % (data, sum(data) & 255))

    def _write(self, data: bytes) -> None:
        with contextlib.suppress(OSError):  # the reader finds out too
            self._peer.sendall(data)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._peer.shutdown(socket.SHUT_RDWR)
        self._reader.join()
        self._peer.close()
