"""A file cut into directives and the runs of text between them.

An outline depends on nothing but the file, so every inclusion shares it, along with whatever has been worked out
about its items. Each branch of a conditional knows the next, so a skipped group is never looked at, and a header
whose guard is defined costs two steps.
"""

import re
from sys import intern

from ..source import LINE_SHIFT
from ..source.text import SourceFile
from .macros import Macro

TEXT = "text run"  # an item's name, which no directive can have
OPENERS = ("if", "ifdef", "ifndef")
BRANCHES = ("elif", "elifdef", "elifndef", "else")
_NOT_ASSEMBLY = {*OPENERS, *BRANCHES, "endif", "define", "undef", "include", "include_next", "error", "warning"}
_NOT_ASSEMBLY |= {"line", "pragma", "embed"}
_split_at_directives = re.compile(r"\n *+(?:#(?!#)|%:) *([A-Za-z_]\w*|)(.*)").split

type TokenList = tuple[list[str], list[int]]  # spellings, and their positions
type _Rows = tuple[list[str], list[tuple[int, int]]]  # spellings, and the range of positions on each line that has any


class Item:
    """A directive, whose `text` is what follows its name, or a run of lines."""

    __slots__ = ("_rows", "line", "macro", "name", "next_branch", "text")

    def __init__(self, name: str, text: str, line: int) -> None:
        self.name = name
        self.text = text
        self.line = line
        self.next_branch = 0  # in a conditional, the index of the next #elif, #else or #endif
        self.macro: Macro | None = None  # what a #define defines, once it has been run
        self._rows: _Rows | None = None

    def tokens(self, file: SourceFile, base: int) -> TokenList:
        """The tokens of `text`, in the inclusion whose line 0 is at `base`. The spellings must not be changed."""
        if self._rows is None:
            self._rows = self._tokenize(file)
        texts, spans = self._rows
        positions: list[int] = []
        for start, end in spans:
            positions += range(base + start, base + end)
        return texts, positions

    def _tokenize(self, file: SourceFile) -> _Rows:
        start = self.line << LINE_SHIFT
        if self.name is not TEXT:
            start += 2 if self.name else 1  # after the `#` and the name
        texts: list[str] = []
        spans = []
        for row in map(file.tokenize, self.text.replace("\n", "\n ").split("\n")):
            if row:
                texts += map(intern, row)  # a table of a million numbers may have only a few hundred spellings
                spans.append((start, start + len(row)))
            start += 1 << LINE_SHIFT
        return texts, spans


class Outline:
    def __init__(self, file: SourceFile, assembly: bool) -> None:
        self.file = file
        self.items: list[Item] = []
        pieces = _split_at_directives("\n" + file.code())
        line = 0
        for index in range(0, len(pieces), 3):
            if text := pieces[index]:
                if not text.isspace() or not text.isascii():
                    self.items.append(Item(TEXT, text, line))
                line += text.count("\n")
            if index + 1 < len(pieces):
                line += 1
                name, text = pieces[index + 1], pieces[index + 2]
                if assembly and name not in _NOT_ASSEMBLY:  # the assembler's kind of comment
                    name, text = TEXT, f" # {name}{text}"
                self.items.append(Item(name, text, line))
        self.line_count = line
        self.mistake = self._link_branches()  # the first in the nesting of conditionals: its line and a message

    def _link_branches(self) -> tuple[int, str] | None:
        open_branches: list[Item] = []
        for index, item in enumerate(self.items):
            name = item.name
            if name in OPENERS:
                open_branches.append(item)
            elif name == "endif" or name in BRANCHES:
                if not open_branches:
                    return item.line, f"#{name} without #if"
                previous = open_branches.pop()
                previous.next_branch = index
                if name != "endif":
                    if previous.name == "else":
                        return item.line, f"#{name} after #else"
                    open_branches.append(item)
        if open_branches:
            return open_branches[-1].line, f"unterminated #{open_branches[-1].name}: its #endif is missing"
        return None
