"""Source lines: where each came from, and how one divides into statements and arguments.

A *place* is a plain int, the index of a line among all that were read, included files too.
"""

import re
from bisect import bisect_right, insort
from functools import cache
from itertools import chain
lazy from collections.abc import Iterator

from tcc_py.diagnostics import Location

from .errors import AsmError

BATCH_CHARACTERS = 1 << 15
STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
CHARACTER = r"'(?:\\(?:[0-7]{1,3}|x[0-9a-fA-F]+|.)|[^\\])'?"

# Compiled on first use: a plain file needs few of these, and each costs as much as assembling fifty lines.
pattern = cache(re.compile)


class Source:
    def __init__(self) -> None:
        self.line_count = 0
        self._texts: list[str] = []
        self._undivided: list[str] = []  # the files whose lines are not in `_texts` yet
        self.spans: list[tuple[int, str, int]] = []  # from this place on, lines are this file's, from this number on

    def add_file(self, path: str, text: str) -> enumerate[str]:
        if "\r" in text:
            text = text.replace("\r\n" if "\n" in text else "\r", "\n")
        first = self.line_count
        self.line_count += text.count("\n") + 1
        self._undivided.append(text)
        self.spans.append((first, path, 1))
        return enumerate(chain.from_iterable(_lines_in_batches(text)), first)

    @property
    def texts(self) -> list[str]:
        """Every line, by place. Only a message needs them."""
        while self._undivided:
            self._texts += self._undivided.pop(0).split("\n")
        return self._texts

    def follow_line_marker(self, place: int, comment: str) -> None:
        """Takes note of the preprocessor's `# 12 "file"`, which numbers the line after it."""
        marker = pattern(rf"#\s*(?:line\s+)?([0-9]{{1,9}})\s+({STRING})").match(comment)
        if marker and place + 1 < self.line_count:
            insort(self.spans, (place + 1, string_text(marker[2]), int(marker[1])))

    def file_and_line(self, place: int) -> tuple[str, int]:
        first, path, line = self.spans[bisect_right(self.spans, (place + 1,)) - 1]
        return path, line + place - first

    def locate(self, place: int, culprit: str) -> Location:
        """The line, pointing at `culprit` where it is written there, else at the whole statement."""
        path, line = self.file_and_line(place)
        text = self.texts[place]
        if not culprit or culprit not in text:
            culprit = text.partition("#")[0].strip()
        as_word = re.search(rf"(?<![\w.]){re.escape(culprit[:200])}(?![\w.])", text)
        column = as_word.start() if as_word else text.find(culprit)
        return Location(path, line, column + 1, max(len(culprit), 1), text)


def _lines_in_batches(text: str) -> Iterator[list[str]]:
    """A batch stays in the processor's cache while it is read, and millions of lines never exist at once."""
    start = 0
    while (end := text.find("\n", start + BATCH_CHARACTERS)) >= 0:
        yield text[start:end].split("\n")
        start = end + 1
    yield text[start:].split("\n")


def split_statements(line: str) -> tuple[list[str], str]:
    """The statements of a line, and the comment that ends it, which may be a `/*` still open."""
    scan = pattern(rf"""(?:[^#;"'/]++|{STRING}|{CHARACTER}|/(?![*/]))*+""").match
    statements, current, at = [], "", 0
    if line.lstrip().startswith("/") and not line.lstrip().startswith("/*"):
        return [], line
    while True:
        code = scan(line, at)
        assert code
        current, at = current + code[0], code.end()
        stop = line[at : at + 1]
        if stop == ";":
            statements.append(current)
            current, at = "", at + 1
        elif stop in ('"', "'"):
            raise AsmError(f"missing closing {stop}", line[at:])
        elif line.startswith("/*", at) and (close := line.find("*/", at + 2)) >= 0:
            current, at = current + " ", close + 2
        else:
            return [*statements, current], line[at:]


def split_arguments(text: str) -> list[str]:
    """Splits at the commas outside quotes and parentheses."""
    if '"' not in text and "'" not in text and "(" not in text:
        return [part.strip() for part in text.split(",")] if text.strip() else []
    arguments, depth, start = [], 0, 0
    for token in pattern(rf"{STRING}|{CHARACTER}|[(),]").finditer(text):
        depth += (token[0] == "(") - (token[0] == ")")
        if token[0] == "," and depth <= 0:
            arguments.append(text[start : token.start()].strip())
            start = token.end()
    return [*arguments, text[start:].strip()]


def take_arguments(text: str, least: int, most: int, usage: str) -> list[str]:
    """Exactly `most` arguments, those left out being empty."""
    arguments = split_arguments(text)
    if not least <= len(arguments) <= most or not all(arguments[:least]):
        raise AsmError(f"expected `{usage}`", text)
    return arguments + [""] * (most - len(arguments))


def unescape(text: str) -> bytes:
    data = text.encode("utf-8", "surrogateescape")
    if "\\" not in text:
        return data
    # Python reads most escapes as GNU as does. The others are first rewritten.
    if pattern(rb'\\[^0-3bfnrtv"]').search(data.replace(b"\\\\", b"")):
        data = pattern(rb"(?s)\\(?:([0-7]{1,3})|[xX]([0-9a-fA-F]+)|(.))").sub(_python_escape, data)
    return data.decode("unicode_escape").encode("latin-1")


def _python_escape(escape: re.Match[bytes]) -> bytes:
    octal, hexadecimal, letter = escape.groups()
    if letter and letter in b'abfnrtv"\\':
        return escape[0]
    value = ord(letter) if letter else int(octal, 8) if octal else int(hexadecimal, 16)
    # printf's "\\x%x" gives a negative char 32 bits, and the extra ones say nothing.
    if value > 0xFF and value >> 7 != 0xFFFFFFFF >> 7:
        spelling = escape[0].decode()
        raise AsmError(f"the escape {spelling} does not fit in a byte", spelling, "write a byte as three octal digits")
    return b"\\x%02x" % (value & 0xFF)


def string_bytes(text: str) -> bytes:
    """The bytes of one quoted string, or of several side by side."""
    parts = pattern(f"({STRING})").split(text)
    if len(parts) == 1 or "".join(parts[::2]).strip():
        raise AsmError("expected a string in double quotes", text)
    return b"".join([unescape(string[1:-1]) for string in parts[1::2]])


def string_text(text: str) -> str:
    return string_bytes(text).decode("utf-8", "surrogateescape")
