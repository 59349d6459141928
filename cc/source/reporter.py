"""Turns positions and messages into diagnostics."""

from bisect import bisect_right

from tcc_py.diagnostics import BuildError, Diagnostic, Location

from ..options import Options
from .positions import SourceMap
from .warning_table import ERROR, IGNORED, WarningSettings, with_members

type Note = str | tuple[int | Location, str]

MAX_ERRORS = 20
_MAX_MACRO_NOTES = 4


class Reporter:
    """Collects what is said about one translation unit, in the list that the caller passes."""

    def __init__(self, options: Options, diagnostics: list[Diagnostic] | None = None) -> None:
        self.sources = SourceMap()
        self.diagnostics = [] if diagnostics is None else diagnostics
        self.error_count = 0
        self._first = len(self.diagnostics)
        self._silent = options.silent
        self._settings = WarningSettings(options.warnings)
        self._said: set[tuple[int, str]] = set()
        # `#pragma GCC diagnostic`: from each of these tokens of the output on, these severities hold.
        self._pragma_starts = [0]
        self._pragma_states: list[dict[str, str]] = [{}]
        self._pushed_states: list[dict[str, str]] = []
        self._named_by_pragmas: set[str] = set()
        self._token_positions: list[int] = []
        self._token_indexes: dict[int, int] = {}

    def error(self, pos: int, message: str, *notes: Note, end: int = 0) -> None:
        """Records an error and returns, unless there have been too many."""
        self._record(ERROR, "", pos, end, message, notes)

    def fatal(self, pos: int, message: str, *notes: Note, end: int = 0) -> BuildError:
        """Records an error after which nothing can go on, and returns the exception to raise."""
        self.error(pos, message, *notes, end=end)
        return self._failure()

    def fatal_at(self, location: Location, message: str) -> BuildError:
        """Like `fatal`, for a place where there is no token."""
        self.diagnostics.append(Diagnostic(ERROR, message, location))
        return self._failure()

    def error_within(self, pos: int, offset: int, message: str, *notes: Note) -> None:
        """Like `error`, for one character of a token."""
        self._record(ERROR, "", pos, 0, message, notes, offset)

    def remark(self, pos: int, message: str) -> None:
        """Records a note that stands alone."""
        self._record("note", "", pos, 0, message, ())

    def warn(self, option: str, pos: int, message: str, *notes: Note, end: int = 0) -> None:
        """Records a warning if it is wanted at `pos`. `option` follows -W; it is empty if there is no such switch."""
        if not self.enabled(option):
            return
        if option != "cpp" and self.sources.in_system_header(pos) and not self.enabled("system-headers"):
            return
        severity = self._settings.severity(option)
        if option in self._named_by_pragmas:
            severity = self._pragma_state(pos).get(option, severity)
        if severity != IGNORED:
            self._record(severity, option, pos, end, message, notes)

    def enabled(self, option: str) -> bool:
        """Whether a warning could be given anywhere, and so is worth looking for."""
        return not self._silent and (option in self._named_by_pragmas or self._settings.severity(option) != IGNORED)

    def check(self) -> None:
        """Raises BuildError if any error was recorded."""
        if self.error_count:
            raise self._failure()

    def sort_since(self, first: int) -> None:
        """Puts the diagnostics from index `first` on, which are about one function, in the order of its lines."""
        self.diagnostics[first:] = sorted(
            self.diagnostics[first:], key=lambda each: each.location.line if each.location else 0
        )

    def diagnostic_pragma(self, token_index: int, action: str, option: str) -> None:
        """Notes a `#pragma GCC diagnostic` that stands before the given token of the preprocessor's output."""
        state = self._pragma_states[-1]
        if action == "push":
            self._pushed_states.append(state)
        elif action == "pop":
            state = self._pushed_states.pop() if self._pushed_states else {}
        else:
            names = with_members(option)
            self._named_by_pragmas.update(names)
            state = state | dict.fromkeys(names, action)
        self._pragma_starts.append(token_index)
        self._pragma_states.append(state)

    def set_token_order(self, positions: list[int]) -> None:
        """Takes the preprocessor's output, which tells what pragmas come before a position."""
        if self._named_by_pragmas:
            self._token_positions = positions

    def _pragma_state(self, pos: int) -> dict[str, str]:
        if not self._token_indexes:
            self._token_indexes = {position: index for index, position in enumerate(self._token_positions)}
        if pos not in self._token_indexes:  # still preprocessing, so every pragma seen comes before it
            return self._pragma_states[-1]
        return self._pragma_states[bisect_right(self._pragma_starts, self._token_indexes[pos]) - 1]

    def _failure(self) -> BuildError:
        return BuildError(self.diagnostics[self._first :])

    def _record(
        self, severity: str, option: str, pos: int, end: int, message: str, notes: tuple[Note, ...], offset: int = -1
    ) -> None:
        if (pos, message) in self._said:
            return
        self._said.add((pos, message))
        all_notes = self._macro_notes(pos) + [self._note(note) for note in notes] + self._include_notes(pos)
        location = self._locate(pos, end)
        if location and 0 <= offset < location.length and not self.sources.from_macro(pos):
            location.column += offset
            location.length = 1
        self.diagnostics.append(Diagnostic(severity, message, location, all_notes, option))
        if severity == ERROR:
            self.error_count += 1
            if self.error_count >= MAX_ERRORS:
                self.diagnostics.append(Diagnostic("note", f"stopping after {MAX_ERRORS} errors"))
                raise self._failure()

    def _locate(self, pos: int, end: int = 0) -> Location | None:
        return self.sources.locate(pos, end) if pos else None

    def _note(self, note: Note) -> Diagnostic:
        if isinstance(note, str):
            return Diagnostic("note", note)
        place, message = note
        return Diagnostic("note", message, place if isinstance(place, Location) else self._locate(place))

    def _macro_notes(self, pos: int) -> list[Diagnostic]:
        chain = self.sources.macro_chain(pos)
        del chain[_MAX_MACRO_NOTES // 2 : -_MAX_MACRO_NOTES // 2]
        return [
            Diagnostic("note", f"in expansion of macro '{macro.name}'", macro.locate(index, index))
            for macro, index in chain
            if macro.line
        ]

    def _include_notes(self, pos: int) -> list[Diagnostic]:
        notes = []
        for include in dict.fromkeys(map(self.sources.file_and_line, self.sources.include_chain(pos) if pos else ())):
            location = Location(self.sources.paths[include[0]], include[1])
            notes.append(Diagnostic("note", "in the file included from here", location))
        return notes
