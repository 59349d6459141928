"""The error that every part of the assembler raises. The caller knows which line was being read, and adds it."""


class AsmError(Exception):
    def __init__(self, message: str, culprit: str = "", *notes: str, place: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.culprit = culprit.strip()  # the text that the caret goes under
        self.notes = notes
        self.place = place  # set when the fault is not in the line being read


class TooWideError(AsmError):
    """A number that does not fit. As an immediate or as data it only gets a warning, as it does from GNU as."""

    def __init__(self, value: int, width: int, culprit: str, *, signed: bool) -> None:
        half = 1 << 8 * width - 1
        valid = f"valid values are {-half} to {(half if signed else 2 * half) - 1}"
        super().__init__(f"{value} does not fit in {8 * width} {'signed ' * signed}bits", culprit, valid)
        self.value = value
        self.low_bits = value % (2 * half)

    def as_warning(self, culprit: str) -> AsmError:
        return AsmError(f"{self.message}, so it is cut down to {self.low_bits}", culprit, *self.notes)


class LimitError(AsmError):
    """Input past a stated limit. Nothing more is read."""
