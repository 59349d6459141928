"""The preprocessor's output as text, laid out as gcc -E lays it out."""

from functools import lru_cache

from ..source import LINE_SHIFT
from ..source.text import tokenize
from .directives import ENTER, Preprocessor
from .expand import MARKS, PAINT, PRAGMA, quote

_MAX_BLANK_LINES = 8  # more are replaced by a line marker


def print_macros(preprocessor: Preprocessor) -> str:
    macros = preprocessor.expander.macros
    return "".join(
        f"#define {macro.signature()}\n" for name, macro in macros.items() if name == macro.name and not macro.compute
    )


def print_tokens(preprocessor: Preprocessor, texts: list[str], positions: list[int], line_markers: bool) -> str:
    printer = _Printer(preprocessor, line_markers)
    printer.mark(1 << LINE_SHIFT)
    done = 0
    for index, pos, flag in preprocessor.file_changes:
        printer.tokens(texts[done:index], positions[done:index])
        done = index
        printer.change_file(pos, flag)
    printer.tokens(texts[done:], positions[done:])
    printer.end_line()
    return "".join(printer.pieces)


class _Printer:
    def __init__(self, preprocessor: Preprocessor, line_markers: bool) -> None:
        self.pieces: list[str] = []
        self._sources = preprocessor.reporter.sources
        self._joined_lines = preprocessor.expander.joined_lines or {}
        self._line_markers = line_markers
        self._place = (0, 0)  # the file and line that a reader would take the output to be at
        self._line_is_open = False

    def tokens(self, texts: list[str], positions: list[int]) -> None:
        pieces = self.pieces
        line = previous = -1
        for text, pos in zip(texts, positions, strict=True):
            if text.startswith((PRAGMA, " " + PRAGMA)):
                self.end_line()
                self._go_to(pos)
                pieces.append(text.lstrip(" "))
                self._line_is_open = True
                line = -1
                continue
            if (
                pos >> LINE_SHIFT != line
                and (new := self._joined_lines.get(pos >> LINE_SHIFT, pos >> LINE_SHIFT)) != line
            ):
                line = new
                self._start_line(line << LINE_SHIFT, text.strip(MARKS))
            elif text[0] != " " and pos != previous + 1 and _would_merge(pieces[-1], text):
                pieces.append(" " + text.rstrip(PAINT))
            else:
                pieces.append(text.rstrip(PAINT))
            previous = pos

    def change_file(self, pos: int, flag: int) -> None:
        self.end_line()
        if flag == ENTER:  # readers take the #include to stand on the line of the marker
            self._go_to(self._sources.include_chain(pos)[0])
        self.mark(pos, f" {flag}")

    def mark(self, pos: int, flag: str = "") -> None:
        self._place = path, line = self._sources.file_and_line(pos)
        if self._line_markers:
            system = " 3" if self._sources.in_system_header(pos) else ""
            self.pieces.append(f"# {line} {quote(self._sources.paths[path])}{flag}{system}\n")

    def end_line(self) -> None:
        if self._line_is_open:
            self.pieces.append("\n")
            self._place = self._place[0], self._place[1] + 1
            self._line_is_open = False

    def _start_line(self, pos: int, text: str) -> None:
        self.end_line()
        self._go_to(pos)
        written = self._sources.written_line(pos)
        indent = len(written) - len(written.lstrip(" \t"))
        # A `#` in the first column would be read back as a directive.
        self.pieces += [" " * max(indent, text == "#"), text]
        self._line_is_open = True

    def _go_to(self, pos: int) -> None:
        path, line = self._sources.file_and_line(pos)
        if path != self._place[0] or not 0 <= line - self._place[1] <= _MAX_BLANK_LINES:
            self.mark(pos)
        elif self._line_markers:
            self.pieces.append("\n" * (line - self._place[1]))
        self._place = path, line


@lru_cache(maxsize=4096)
def _would_merge(left: str, right: str) -> bool:
    """Whether two tokens that expansion brought together would be read back as something else."""
    left, right = left.strip(MARKS), right.strip(MARKS)
    if left == "$":  # it marks an immediate operand in assembly, where it cannot start a name
        return False
    return left[-1] + right[0] in ("//", "/*", "..") or tokenize(left + right) != [left, right]
