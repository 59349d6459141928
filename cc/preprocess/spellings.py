"""Turns preprocessing tokens into the parser's tokens, and reports those that cannot become one."""

import sys
from itertools import compress, count

from tcc_py.diagnostics import describe_character

from ..literals import SHIFT_JIS_ADVICE, has_shift_jis_backslash
from ..source import LINE_SHIFT, Reporter
from .expand import MARKS, PRAGMA

_DIGRAPHS = {"<:": "[", ":>": "]", "<%": "{", "%>": "}", "%:": "#", "%:%:": "##"}
_NOT_C = {"#", "##", "@", "`", "\\", '"', "'"}
# C17 Annex D allows these in names too, but on a page they only ever stand for ASCII punctuation.
_LOOKALIKE_RANGES = ((0xFF00, 0xFF20), (0xFF3B, 0xFF3E), (0xFF5B, 0xFF65))


class Spellings(dict[str, str]):
    """Works out each distinct spelling once."""

    def __init__(self) -> None:
        self.strays: dict[str, int] = {}  # a spelling, and where in it the first wrong character is

    def __missing__(self, spelling: str) -> str:
        text = spelling.strip(MARKS)
        text = self[spelling] = sys.intern(_DIGRAPHS.get(text, text))
        if text in _NOT_C:
            self.strays[text] = 0
        elif not (text.isascii() and text.isprintable()) and text[-1] not in "\"'" and not text.startswith(PRAGMA):
            wrong = [index for index, character in enumerate(text) if not _may_be_in_name(character)]
            if wrong:
                self.strays[text] = wrong[0]
        return text


def final_spellings(texts: list[str], positions: list[int], spellings: Spellings, reporter: Reporter) -> list[str]:
    result = list(map(spellings.__getitem__, texts))
    if spellings.strays:
        last_line = 0
        for index in compress(count(), map(spellings.strays.__contains__, result)):
            if positions[index] >> LINE_SHIFT != last_line:  # more on one line are seldom news
                last_line = positions[index] >> LINE_SHIFT
                _report_stray(result[index], spellings.strays[result[index]], positions[index], reporter)
    return result


def _may_be_in_name(character: str) -> bool:
    code = ord(character)
    if character.isascii():
        return character.isprintable()
    if any(low <= code <= high for low, high in _LOOKALIKE_RANGES):
        return False
    return ("_" + character).isidentifier() or code >= 0x10000 or 0x3040 <= code < 0xD800 or character in "²³¹"


def _report_stray(text: str, offset: int, pos: int, reporter: Reporter) -> None:
    if text in "\"'":
        notes = [SHIFT_JIS_ADVICE] if has_shift_jis_backslash(reporter.sources.written_line(pos)) else []
        reporter.error(pos, f"missing terminating {text} character", *notes, end=pos + (1 << LINE_SHIFT))
        return
    name, advice = describe_character(text[offset])
    if text == "#":
        advice = "a directive must be the first thing on its line"
    reporter.error_within(pos, offset, f"stray {name} in program", *filter(None, [advice]))
