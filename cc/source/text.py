"""Translation phases 1 to 3: from the bytes of a file to tokens.

A token is a plain string, which starts with one space if white space came before it. Nothing here records columns:
a token is known by its line and its index within that line, and `SourceFile.locate` works the rest out when a
message needs it. So splices and comments are removed in a way that keeps every line's number.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, islice, repeat

from tcc_py.diagnostics import Location

# Written as complements, so that they take in all non-ASCII characters; those are judged after preprocessing.
_NO_NAME_START = r"\0-#%-@\[-^`{-\x7f"
_NAME_TAIL = r"[^\0-#%-/:-@\[-^`{-\x7f]*+"
NAME = f"[^{_NO_NAME_START}]{_NAME_TAIL}"
# The look-behinds, here and below, keep a failed match from being tried again further along the same line.
_STRING = r'"(?<!\\")[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_CHARACTER_TAIL = r"(?<!\\')[^'\\\n]*+(?:\\.[^'\\\n]*+)*+'"
TOKEN = (
    r"[(),;{}\[\]~?]"
    rf"|[^{_NO_NAME_START}uUL]{_NAME_TAIL}"  # u, U and L may also be prefixes, so such names come after the literals
    r"|\.?[0-9](?:[eEpP][-+]|'?[\w$]|\.)*+"
    r"|->|\+\+|--|&&|\|\||<<=?|>>=?|[-+*/%&|^<>=!]=|\#\#|\.\.\.|<[:%]|[:%]>|%:(?:%:)?"
    rf"|(?:u8|[uUL])?(?:{_STRING}|'{_CHARACTER_TAIL})"
    rf"|[uUL]{_NAME_TAIL}|[^ \n]"
)
_SPARE_SPACES = r"(?<! )(?: (?= ))*+"
tokenize: Callable[[str], list[str]] = re.compile(rf"{_SPARE_SPACES}( ?(?:{TOKEN}))").findall

# A quote between hexadecimal digits is a digit separator, unless it opens a constant as in `case'a'`.
_split_at_comments_and_literals = re.compile(
    rf"(/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?|//.*|{_STRING}|'(?!(?<=[0-9a-fA-F]')[0-9a-fA-F](?!')){_CHARACTER_TAIL})"
).split
_SPLICE = r"\\[ \t]*\n"  # as in gcc, blanks after the backslash are forgiven
_UNIVERSAL_NAME = r"\\(?:u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5})"
_BLANKS = "\t\f\v\0"
_TRIGRAPHS = dict(zip("=/'()!<>-", "#\\^[]|{}~", strict=True))


class SourceFile:
    """The text of one file. It may be shared by many translation units."""

    def __init__(
        self, path: str, data: bytes, *, is_system: bool = False, trigraphs: bool = False, assembly: bool = False
    ) -> None:
        self.path = path
        self.is_system = is_system
        # In assembly, `$NAME` is a dollar sign and a name.
        self.tokenize = re.compile(rf"{_SPARE_SPACES}( ?(?:\$|{TOKEN}))").findall if assembly else tokenize
        text = data.decode("utf-8-sig", "surrogateescape")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if trigraphs and "??" in text:
            text = re.sub(r"\?\?([=/'()!<>-])", lambda match: _TRIGRAPHS[match[1]], text)
        if not text.isascii():
            # In Shift-JIS, some characters end in a backslash. At the end of a comment, it must not take the next line.
            text = re.sub(r"\\(?<=[^\0-\x7f]\\)(?=[ \t]*\n)", _drop_if_in_foreign_comment, text)
        self.text = text
        # These two are filled in by `code`.
        self.open_comment: Location | None = None  # the start of a comment that never ends
        self.spliced_lines: set[int] = set()  # those that end in a backslash

    def code(self) -> str:
        """The text without splices and comments. Outside literals, the only blank is the space."""
        ending = "" if self.text.endswith("\\") else "\n"  # a backslash with no newline after it is stray, not a splice
        text = _join_spliced_lines(self.text + ending, self.spliced_lines) + "\n"
        pieces = _split_at_comments_and_literals(text)
        for blank in _BLANKS:
            if blank in text:
                pieces[::2] = map(str.replace, pieces[::2], repeat(blank), repeat(" "))
        if "\\" in "".join(pieces[::2]):
            pieces[::2] = [re.sub(_UNIVERSAL_NAME, _universal_character, piece) for piece in pieces[::2]]
        if not pieces[-1]:  # only an open comment can swallow the last newline
            line = text.count("\n") - pieces[-2].count("\n") + 1
            column = self.lines[line - 1].rfind(pieces[-2].partition("\n")[0]) + 1
            self.open_comment = Location(self.path, line, column, 2, self.lines[line - 1])
        _remove_comments(pieces)
        return "".join(pieces)

    def locate(self, line: int, first: int, last: int) -> Location:
        """The span from token `first` to token `last` of a line, cut off at the end of the physical line."""
        line, column, length, text = self._columns.find(line, first, last)
        return Location(self.path, line, column, length, text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _columns(self) -> _Columns:
        return _Columns(self.text, self.lines)


def _drop_if_in_foreign_comment(backslash: re.Match[str]) -> str:
    text, end = backslash.string, backslash.start()
    comment = text[text.rfind("\n", 0, end) + 1 : end].partition("//")[2]
    return "" if any("\udc80" <= character <= "\udcff" for character in comment) else backslash[0]


def _universal_character(match: re.Match[str]) -> str:
    code = int(match[0][2:], 16)
    return chr(code) if code >= 0xA0 and not 0xD800 <= code < 0xE000 else match[0]


def _join_spliced_lines(text: str, spliced_lines: set[int]) -> str:
    """Joins each line that ends in a backslash to the next, and puts the lost newlines after the joined line."""
    pieces = re.split(_SPLICE, text)
    spliced_lines.update(accumulate(piece.count("\n") + 1 for piece in pieces[:-1]))
    owed = 0
    for index in range(1, len(pieces)):
        owed += 1
        if "\n" in pieces[index]:
            pieces[index] = pieces[index].replace("\n", "\n" * (owed + 1), 1)
            owed = 0
    return "".join(pieces)


def _remove_comments(pieces: list[str]) -> None:
    """Turns each comment among the odd pieces into a space and its newlines.

    A directive goes on after a comment of several lines, so there the newlines wait for the directive's end.
    """
    line_start = ""  # the first two characters of the current line, blanks aside
    owed = 0
    for index in range(1, len(pieces), 2):
        before = pieces[index - 1]
        newline = before.rfind("\n")
        if newline >= 0:
            line_start = before[newline + 1 :]
            if owed:
                pieces[index - 1] = before.replace("\n", "\n" * (owed + 1), 1)
                owed = 0
        elif len(line_start) < 200:
            line_start += before
        piece = pieces[index]
        if piece[0] != "/":
            continue
        if "\n" not in piece:
            pieces[index] = " "
        elif line_start.lstrip().startswith(("#", "%:")):
            pieces[index] = " "
            owed += piece.count("\n")
        else:
            pieces[index] = "\n" * piece.count("\n") + " "
    pieces[-1] = pieces[-1].replace("\n", "\n" * (owed + 1), 1)


class _Columns:
    """Finds tokens again in the text as it was written."""

    def __init__(self, text: str, lines: list[str]) -> None:
        self.lines = lines
        self.line_starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))
        # Where each splice ends, in the written text and in the joined one.
        self.written_ends = [0]
        self.joined_ends = [0]
        for splice in re.finditer(_SPLICE, text):
            self.joined_ends.append(self.joined_ends[-1] + splice.start() - self.written_ends[-1])
            self.written_ends.append(splice.end())
        pieces = _split_at_comments_and_literals(re.sub(_SPLICE, "", text))
        pieces[1::2] = [" " * len(piece) if piece[0] == "/" else piece for piece in pieces[1::2]]
        self.code = re.sub(_UNIVERSAL_NAME, lambda match: "_" * len(match[0]), "".join(pieces))
        for blank in _BLANKS:
            self.code = self.code.replace(blank, " ")
        # The tokens of the latest line are kept, as one generated line may get thousands of warnings.
        self._start = -1
        self._found: list[re.Match[str]] = []
        self._unread: Iterator[re.Match[str]] = iter(())

    def find(self, line: int, first: int, last: int) -> tuple[int, int, int, str]:
        line = min(line, len(self.lines))
        start = self.line_starts[line - 1]
        splice = bisect_right(self.written_ends, start) - 1
        start += self.joined_ends[splice] - self.written_ends[splice]
        if start != self._start:
            self._start, self._found, self._unread = start, [], re.compile(TOKEN).finditer(self.code, start)
        self._found += islice(self._unread, max(last + 1 - len(self._found), 0))
        tokens = self._found[first : last + 1]
        if not tokens:
            return line, len(self.lines[line - 1]) + 1, 1, self.lines[line - 1]
        begin = self._written(tokens[0].start(), bisect_right(self.joined_ends, tokens[0].start()) - 1)
        end = self._written(tokens[-1].end(), bisect_left(self.joined_ends, tokens[-1].end()) - 1)
        line = bisect_right(self.line_starts, begin)
        text = self.lines[line - 1]
        column = begin - self.line_starts[line - 1]
        return line, column + 1, max(1, min(end - begin, len(text.rstrip()) - column)), text

    def _written(self, offset: int, splice: int) -> int:
        return offset + self.written_ends[splice] - self.joined_ends[splice]
