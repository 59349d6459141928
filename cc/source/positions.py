"""Positions: one integer for each token, from which its file, line, column and macro origin can be recovered.

    position = line << LINE_SHIFT | index

The lines of all files are numbered in one sequence, in which each inclusion of a file takes its own stretch. For a
token written in the text (a macro's argument too), the index counts tokens from the start of the line. A token from a
macro's body has the line on which the outermost macro was used, and an index of FROM_MACRO plus a serial number: each
expansion takes as many serial numbers as the macro's definition has tokens. So neighbours have consecutive positions,
and the preprocessor makes them with `range`. Position 0 is nowhere.
"""

from bisect import bisect_right

from tcc_py.diagnostics import Location

from .text import SourceFile

LINE_SHIFT = 30
FROM_MACRO = 1 << (LINE_SHIFT - 1)
INDEX_MASK = (1 << LINE_SHIFT) - 1
_END_OF_LINE = 1000  # more tokens than an underline can usefully span


class Definition:
    """Where a macro was defined."""

    __slots__ = ("file", "line", "name")

    def __init__(self, name: str, file: SourceFile, line: int) -> None:
        self.name = name
        self.file = file
        self.line = line

    def locate(self, first: int = 2, last: int = 2) -> Location:
        """Tokens are counted from the `#` of `#define`, so the default is the macro's name."""
        return self.file.locate(self.line, first, last)


class _Stretch:
    """Lines of one inclusion of a file, up to the next #line."""

    __slots__ = ("base", "file", "included_at", "is_system", "path_index", "shown_base")

    def __init__(self, file: SourceFile, base: int, included_at: int, path_index: int) -> None:
        self.file = file
        self.base = base  # the number, in the one sequence, of the file's line 0
        self.shown_base = base  # the same, as #line would have it
        self.included_at = included_at
        self.path_index = path_index
        self.is_system = file.is_system


class SourceMap:
    """Gives meaning to the positions of one translation unit."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        # Each macro expansion: its first index, the position of the macro's name, and the macro.
        self.expansions: list[tuple[int, int, Definition]] = []
        self._path_indexes: dict[str, int] = {}
        self._starts: list[int] = []
        self._stretches: list[_Stretch] = []
        self._next_line = 0

    def add_file(self, file: SourceFile, line_count: int, included_at: int) -> int:
        """Numbers the lines of one inclusion, and returns the position of its line 0."""
        base = self._next_line
        self._next_line += line_count + 2
        self._starts.append(base)
        self._stretches.append(_Stretch(file, base, included_at, self._path_index(file.path)))
        return base << LINE_SHIFT

    def renumber(self, pos: int, line: int, path: str | None = None, is_system: bool | None = None) -> None:
        """Carries out #line: the line of `pos` is shown as `line` of `path`."""
        start = pos >> LINE_SHIFT
        index = bisect_right(self._starts, start)
        old = self._stretches[index - 1]
        new = _Stretch(old.file, old.base, old.included_at, old.path_index if path is None else self._path_index(path))
        new.shown_base = start - line
        new.is_system = old.is_system if is_system is None else is_system
        self._starts.insert(index, start)
        self._stretches.insert(index, new)

    def file_and_line(self, pos: int) -> tuple[int, int]:
        """An index into `paths` and a line number, both as #line left them."""
        line = pos >> LINE_SHIFT
        stretch = self._stretches[bisect_right(self._starts, line) - 1]
        return stretch.path_index, line - stretch.shown_base

    def locate(self, pos: int, end: int = 0) -> Location:
        """The span from the token at `pos` to the one at `end`, in the text that the user wrote."""
        pos = self.outermost(pos)
        end = max(pos, self.outermost(end))
        stretch = self._stretch(pos)
        first = pos & INDEX_MASK
        last = end & INDEX_MASK if end >> LINE_SHIFT == pos >> LINE_SHIFT else first + _END_OF_LINE
        location = stretch.file.locate((pos >> LINE_SHIFT) - stretch.base, first, last)
        location.path = self.paths[stretch.path_index]
        location.line += stretch.base - stretch.shown_base
        return location

    def exact_line(self, pos: int) -> int:
        """The line as in `file_and_line`, which counts spliced lines as their first, but told apart."""
        stretch = self._stretch(pos)
        if (pos >> LINE_SHIFT) - stretch.base in stretch.file.spliced_lines:
            return self.locate(pos).line
        return (pos >> LINE_SHIFT) - stretch.shown_base

    def written_line(self, pos: int) -> str:
        stretch = self._stretch(pos)
        return stretch.file.lines[(pos >> LINE_SHIFT) - stretch.base - 1]

    def indentation(self, pos: int) -> int:
        """Of the line on which a token was written, in columns."""
        line = self.written_line(pos)
        return len(line[: len(line) - len(line.lstrip())].expandtabs())

    def from_macro(self, pos: int) -> bool:
        """Whether the token comes from a macro's body."""
        return bool(pos & FROM_MACRO)

    def in_system_header(self, pos: int) -> bool:
        """Whether the token, or the use of the macro that made it, is in a system header."""
        return bool(pos) and self._stretch(pos).is_system

    def from_system_macro(self, pos: int) -> bool:
        """Whether the token comes from the body of a macro that a system header defines."""
        return bool(pos & FROM_MACRO) and self._expansion(pos)[2].file.is_system

    def outermost(self, pos: int) -> int:
        """The token in the text from which the one at `pos` came."""
        while pos & FROM_MACRO:
            pos = self._expansion(pos)[1]
        return pos

    def macro_chain(self, pos: int) -> list[tuple[Definition, int]]:
        """The macros that made a token, outermost first, each with the index of the token within its #define."""
        chain = []
        while pos & FROM_MACRO:
            first, use, macro = self._expansion(pos)
            chain.append((macro, (pos & INDEX_MASK) - first))
            pos = use
        return chain[::-1]

    def include_chain(self, pos: int) -> list[int]:
        """The positions of the #include lines that led to `pos`, innermost first."""
        chain = []
        while pos := self._stretch(pos).included_at:
            chain.append(pos)
        return chain

    def _stretch(self, pos: int) -> _Stretch:
        return self._stretches[bisect_right(self._starts, pos >> LINE_SHIFT) - 1]

    def _expansion(self, pos: int) -> tuple[int, int, Definition]:
        return self.expansions[bisect_right(self.expansions, pos & INDEX_MASK, key=lambda entry: entry[0]) - 1]

    def _path_index(self, path: str) -> int:
        if path not in self._path_indexes:
            self._path_indexes[path] = len(self.paths)
            self.paths.append(path)
        return self._path_indexes[path]
