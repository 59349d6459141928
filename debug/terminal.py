"""A terminal of the program's own, for when the debugger has the real one."""

import os
import termios
from collections import deque

_END_OF_INPUT = b"\x04"
_PIECE = 1000  # a terminal drops the end of a longer line; macOS's takes 1,024 bytes


class Terminal:
    """Being a real one, it makes the C library flush each line. What is written to it goes only to the journal."""

    def __init__(self) -> None:
        self._keyboard, self.fd = os.openpty()
        modes = termios.tcgetattr(self.fd)
        modes[3] &= ~(termios.ECHO | termios.ISIG)
        termios.tcsetattr(self.fd, termios.TCSANOW, modes)
        self.typed: deque[bytes] = deque()

    def type(self, data: bytes) -> None:
        """From any thread. Empty data ends the input, as Ctrl-D does."""
        for line in data.splitlines(keepends=True) or [b""]:
            for start in range(0, len(line) or 1, _PIECE):
                piece = line[start : start + _PIECE]
                self.typed.append(piece if piece.endswith(b"\n") else piece + _END_OF_INPUT)

    def feed(self) -> bool:
        """Pass on one line to a program that waits for it. False if none has been typed."""
        if not self.typed:
            return False
        os.write(self._keyboard, self.typed.popleft())
        return True

    def close(self) -> None:
        os.close(self._keyboard)
        os.close(self.fd)
