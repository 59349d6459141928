"""How far a build has come. The driver reports it; only the command line shows it."""

import os
import time
lazy import mmap

_QUIET_SECONDS = 0.7  # a build shorter than this shows nothing
_REDRAW_SECONDS = 0.1
_BAR_WIDTH = 24
_ERASE_LINE = b"\r\x1b[K"


class Progress:
    """Ignores what it is told."""

    def begin(self, names: list[str], weights: list[int]) -> None:
        """These files are about to be translated."""

    def reach(self, file: int, fraction: float) -> None:
        """Called by whichever process is working on that file."""

    def end(self) -> None:
        """The files are done, or have failed."""


class ProgressBar(Progress):
    """One line on the terminal, which every worker redraws from memory that they all share."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def begin(self, names: list[str], weights: list[int]) -> None:
        self._names = names
        self._weights = weights
        self._percents = mmap.mmap(-1, len(names) + 1)
        self._shown_from = self._next_draw = time.monotonic() + _QUIET_SECONDS

    def reach(self, file: int, fraction: float) -> None:
        self._percents[file] = max(self._percents[file], round(100 * fraction))
        if time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + _REDRAW_SECONDS
            self._draw(os.path.basename(self._names[file]))

    def end(self) -> None:
        if time.monotonic() >= self._shown_from:
            os.write(self._descriptor, _ERASE_LINE)

    def _draw(self, name: str) -> None:
        done = sum(weight * self._percents[file] for file, weight in enumerate(self._weights))
        percent = done // max(sum(self._weights), 1)
        bar = "#" * (percent * _BAR_WIDTH // 100)
        line = f"[{bar:{_BAR_WIDTH}}] {percent:3}%  {name if name.isprintable() else ''}"
        columns = os.get_terminal_size(self._descriptor).columns or 80
        os.write(self._descriptor, _ERASE_LINE + line.encode()[: columns - 1].decode(errors="ignore").encode())
