"""Reads the planted mistakes in mistakes/*.txt.

A case begins with `=== its name`. In it, `«wrong¦right»` gives the mistake and its corrected twin, and a comment marks
the line that must be reported, with the finding's kind and perhaps a part of its message. C cases get the usual
headers, and "1234567890" as their input. Those in missed.txt are the mistakes that the manual says go unnoticed.
"""

import re
from pathlib import Path
from typing import NamedTuple

INPUT = b"1234567890\n"
_HEADERS = "".join(f"#include <{name}.h>\n" for name in ("limits", "stdio", "stdlib", "string"))
_CHOICE = re.compile("«(.*?)¦(.*?)»")
_MARK = re.compile(r" (?://|#) ([a-z-]+)(?:: (.*))?$", re.MULTILINE)


class Case(NamedTuple):
    group: str
    name: str
    file: str
    wrong: str
    right: str
    line: int
    kind: str
    words: str


def _case(group, name, text):
    is_assembly = group == "assembly"
    text = ('.section .note.GNU-stack, ""\n.text\n.globl main\n' if is_assembly else _HEADERS) + text
    [mark] = _MARK.finditer(text)
    line = text.count("\n", 0, mark.start()) + 1
    wrong, right = _CHOICE.sub(r"\1", text), _CHOICE.sub(r"\2", text)
    return Case(group, name, "case.s" if is_assembly else "case.c", wrong, right, line, mark[1], mark[2] or "")


CASES = [
    _case(path.stem, *text.split("\n", 1))
    for path in sorted(Path(__file__).parent.glob("mistakes/*.txt"))
    for text in re.split("^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
]
