"""Help with slips of the keyboard: near names, and characters that look like others."""

from collections.abc import Iterable
lazy import unicodedata
lazy from difflib import get_close_matches

_NEIGHBOURS = 300  # on each side
_LOOKALIKES = {
    **dict.fromkeys("\u201c\u201d\u201e\u2033", '"'),
    **dict.fromkeys("\u2018\u2019\u2032\u00b4`", "'"),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    "\u00d7": "*",
    "\u2217": "*",
    "\u00f7": "/",
    "\u2260": "!=",
    "\u2264": "<=",
    "\u2265": ">=",
    "\u2192": "->",
    "\u3001": ",",
    "\u3002": ".",
    "\u00a5": "\\",
}


def nearest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `name` is most likely a misspelling of, if any is close."""
    # Names that are reserved for the implementation are offered only for others of their kind.
    by_lower_case = {
        other.lower(): other
        for other in sorted(candidates)
        if other != name and (name.startswith("_") or not other.startswith("_"))
    }
    # A slip leaves the start or the end of a name as it was, so among very many names only those need be compared.
    wanted = name.lower()
    backwards = _neighbours(wanted[::-1], [other[::-1] for other in by_lower_case])
    likely = {*_neighbours(wanted, by_lower_case), *(other[::-1] for other in backwards)}
    matches = get_close_matches(wanted, likely, 1, 0.74)
    return by_lower_case[matches[0]] if matches else None


def _neighbours(name: str, others: Iterable[str]) -> list[str]:
    """Those around `name` in alphabetical order."""
    ordered = sorted([name, *others])
    at = ordered.index(name)
    return ordered[max(at - _NEIGHBOURS, 0) : at] + ordered[at + 1 : at + 1 + _NEIGHBOURS]


def describe_character(character: str) -> tuple[str, str | None]:
    """Names a character that has no place in a program, and gives advice if it is clear what was meant."""
    code = ord(character)
    if 0xDC80 <= code <= 0xDCFF:
        return f"byte 0x{code & 0xFF:02x}", "outside comments and strings, the file must be ASCII or UTF-8"
    if character.isascii():
        name = f"'{character}'" if character.isprintable() else f"control character 0x{code:02x}"
    elif character == "\u3000":
        name = "full-width space (U+3000)"
    elif character in "\u201c\u201d\u2018\u2019":
        name = f"curly quote {character} (U+{code:04X})"
    else:
        name = f"{unicodedata.name(character, 'character').lower()} (U+{code:04X})"
    meant = _LOOKALIKES.get(character) or unicodedata.normalize("NFKC", character)
    if meant == " ":
        return name, "replace it with an ordinary space"
    if meant != character and meant.isascii():
        return name, f"replace it with the ASCII {meant}"
    return name, "it is invisible; delete it" if unicodedata.category(character) == "Cf" else None
