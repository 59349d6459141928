"""What every stage reports: plain, picklable values that know nothing of how they are shown."""


class Location:
    """A span within one line. Lines and columns count from 1, in characters; 0 means unknown."""

    __slots__ = ("column", "length", "line", "path", "text")

    def __init__(self, path: str, line: int = 0, column: int = 0, length: int = 1, text: str = "") -> None:
        self.path = path
        self.line = line
        self.column = column
        self.length = length
        self.text = text  # the whole source line

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.path, self.line, self.column) if part)


class Diagnostic:
    """One error, warning or note. `option` is the name that follows `-W`."""

    __slots__ = ("location", "message", "notes", "option", "severity")

    def __init__(
        self,
        severity: str,
        message: str,
        location: Location | None = None,
        notes: list[Diagnostic] | None = None,
        option: str = "",
    ) -> None:
        self.severity = severity
        self.message = message
        self.location = location
        self.notes = notes or []
        self.option = option

    def __str__(self) -> str:
        return f"{self.location or 'tcc-py'}: {self.severity}: {self.message}"

    def __repr__(self) -> str:
        return f"<{self}>"


class BuildError(Exception):
    """A stage refused its input. Carries everything it had to say, warnings included."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics

    @classmethod
    def at(cls, location: Location | None, message: str, *notes: str) -> BuildError:
        return cls([Diagnostic("error", message, location, [Diagnostic("note", note) for note in notes])])

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))
