"""Mistakes that `--check` has found, whether by the emulator or by the program's own instrumentation."""

from ..observer import Observer
from . import values
lazy from ..linux.dispatch import Call
lazy from ..linux.process import Thread

# A checked program writes each finding to this descriptor, which no kernel has: the kind, file, line, function,
# message and notes, one to a line. Among the notes, each call in progress is its line, function and file, after tabs.
FINDINGS_DESCRIPTOR = -1996
_LONGEST_FINDING = 1 << 14
_MOST_FINDINGS = 1000

type Line = tuple[str, int]


class Finding:
    """`stack` has the function, file and line of each call in progress, innermost first."""

    def __init__(
        self,
        kind: str,
        message: str,
        line: Line | None,
        function: str,
        notes: list[str],
        stack: list[tuple[str, Line | None]],
    ) -> None:
        self.kind = kind
        self.message = message
        self.file = line[0] if line else None
        self.line = line[1] if line else None
        self.function = function
        self.notes = notes
        self.stack = [(name, *(place or (None, None))) for name, place in stack]

    def as_json(self) -> dict[str, object]:
        stack = [dict(zip(("function", "file", "line"), frame, strict=True)) for frame in self.stack]
        return vars(self) | {"stack": stack}

    def __repr__(self) -> str:
        return f"<{self.kind} at {self.file}:{self.line}: {self.message}>"


class FindingCollector(Observer):
    """Adds what a checked C program says of itself to `findings`."""

    def __init__(self, findings: list[Finding]) -> None:
        self._findings = findings

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        if call.definition.name != "write" or call.arguments[0] != FINDINGS_DESCRIPTOR:
            return
        data = values.peek(thread.memory, call.arguments[1], min(call.arguments[2], _LONGEST_FINDING))
        fields = data.decode("utf-8", "replace").rstrip("\n").split("\n")
        if len(fields) >= 5 and len(self._findings) < _MOST_FINDINGS:
            kind, path, line, function, message, *rest = fields
            notes = [text for text in rest if not text.startswith("\t")]
            calls = [text.split("\t", 3) for text in rest if text.startswith("\t") and text.count("\t") >= 3]
            stack = [(name, _line(file, number)) for _, number, name, file in calls]
            self._findings.append(Finding(kind, message, _line(path, line), function, notes, stack))


def _line(path: str, number: str) -> Line | None:
    return (path, int(number)) if path and number.isdecimal() and len(number) < 10 else None
