"""Writes libc/src/wctype/unicode_table.c from Python's Unicode database: `python libc/tools/unicode_tables.py`."""

import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

# As in libc/src/wctype/unicode.h.
UNASSIGNED, CONTROL, SPACE, SYMBOL, LETTER, LOWER, UPPER = range(7)
ZERO_WIDTH, WIDE = 8, 16


def mapped(character: str, convert: Callable[[str], str]) -> int:
    """How far the case conversion moves the character; 0 if it gives several characters."""
    result = convert(character)
    return ord(result) - ord(character) if len(result) == 1 else 0


def kind(character: str) -> int:
    category = unicodedata.category(character)
    if category in ("Cn", "Cs"):
        return UNASSIGNED
    if category in ("Cc", "Zl", "Zp"):
        return CONTROL
    if category == "Zs" and "noBreak" not in unicodedata.decomposition(character):
        return SPACE
    if mapped(character, str.lower) or mapped(character, str.upper):
        return LETTER
    if character.islower() or character.isupper():
        return LOWER if character.islower() else UPPER
    return LETTER if category[0] == "L" or category in ("Nl", "Nd", "Mc") else SYMBOL


def width(character: str) -> int:
    joining_jamo = "\u1160" <= character <= "\u11ff" or "\ud7b0" <= character <= "\ud7ff"
    if joining_jamo or (unicodedata.category(character) in ("Mn", "Me", "Cf") and character != "\xad"):
        return ZERO_WIDTH
    return WIDE if unicodedata.east_asian_width(character) in "WF" else 0


def property_runs() -> Iterator[str]:
    previous = None
    for code in range(sys.maxunicode + 1):
        properties = kind(chr(code)) and kind(chr(code)) | width(chr(code))
        if properties != previous:
            yield f"{code << 8 | properties:#x}"
        previous = properties


def case_runs(convert: Callable[[str], str]) -> list[str]:
    runs: list[list[int]] = []
    for code in range(sys.maxunicode + 1):
        if distance := mapped(chr(code), convert):
            first, last, stride, last_distance = runs[-1] if runs else (0, 0, 0, 0)
            if distance == last_distance and code - last in ((1, 2) if first == last else (stride,)):
                runs[-1][1:3] = code, code - last
            else:
                runs.append([code, code, 1, distance])
    return [f"{{{first:#x},{last - first},{stride},{distance}}}" for first, last, stride, distance in runs]


def array(declaration: str, items: list[str]) -> str:
    body = textwrap.fill(", ".join(items), 120, initial_indent="    ", subsequent_indent="    ")
    return f"const {declaration}[] = {{\n{body}\n}};\n"


def case_map(case: str, runs: list[str]) -> str:
    table = array(f"struct case_run {case}_runs", runs)
    return f"static {table}\nconst struct case_map __to_{case} = {{{case}_runs, {len(runs)}}};\n"


def main() -> None:
    runs = list(property_runs())
    parts = [
        f"/* Written by libc/tools/unicode_tables.py from the data of Unicode {unicodedata.unidata_version}. */",
        '#include "wctype/unicode.h"\n',
        array("unsigned __unicode_runs", runs),
        f"const int __unicode_run_count = {len(runs)};\n",
        case_map("lower", case_runs(str.lower)),
        case_map("upper", case_runs(str.upper)),
    ]
    (Path(__file__).parent.parent / "src" / "wctype" / "unicode_table.c").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
