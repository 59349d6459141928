"""The error that every part of the assembler raises. The caller knows which line was being read, and adds it."""


class AsmError(Exception):
    def __init__(self, message: str, culprit: str = "", *notes: str, place: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.culprit = culprit.strip()  # the text that the caret goes under
        self.notes = notes
        self.place = place  # set when the fault is not in the line being read


class LimitError(AsmError):
    """Input past a stated limit. Nothing more is read."""
