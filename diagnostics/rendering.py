"""Shows diagnostics as text, in gcc's shape so that editors can parse it, or as JSON."""

from collections.abc import Iterable
lazy import json
lazy from unicodedata import category, east_asian_width

from .model import Diagnostic, Location

_BOLD = "1"
_COLOURS = {"error": "1;31", "warning": "1;35", "note": "1;36"}
_TAB_STOP = 8
_CONTEXT = 100  # characters kept on each side of the caret in a very long line


def render(diagnostic: Diagnostic, colour: bool = False) -> str:
    """The diagnostic and its notes, each with its source line. There is no final newline."""
    lines = _render_one(diagnostic, str(diagnostic.location or "tcc-py"), colour)
    for note in diagnostic.notes:
        lines += _render_one(note, str(note.location or ""), colour)
    return "\n".join(lines)


def render_json(diagnostics: Iterable[Diagnostic]) -> str:
    """One array, laid out as gcc's -fdiagnostics-format=json."""
    return json.dumps([_as_json(diagnostic) for diagnostic in diagnostics])


def _render_one(diagnostic: Diagnostic, place: str, colour: bool) -> list[str]:
    def paint(text: str, style: str = _COLOURS.get(diagnostic.severity, _COLOURS["error"])) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour and text else text

    heading = paint(_printable(place) + ":", _BOLD) if place else "     "
    heading += f" {paint(diagnostic.severity + ':')} {_printable(diagnostic.message)}"
    if diagnostic.option:
        heading += f" [{paint(_flag(diagnostic))}]"
    location = diagnostic.location
    if location is None or not location.text.strip():
        return [heading]
    before, span, after = _excerpt(location)
    gutter = f"{location.line:5}"
    lines = [heading, f"{gutter} | {before}{paint(span)}{after}".rstrip()]
    if location.column:
        lines.append(f"{' ' * len(gutter)} | {' ' * _width(before)}{paint('^'.ljust(_width(span), '~'))}")
    return lines


def _flag(diagnostic: Diagnostic) -> str:
    return ("-Werror=" if diagnostic.severity == "error" else "-W") + diagnostic.option


def _excerpt(location: Location) -> tuple[str, str, str]:
    """The source line as it will be shown: what comes before the span, the span, and what comes after."""
    text = location.text.rstrip("\r\n")
    start = max(location.column - 1, 0)
    end = start + (min(location.length, _CONTEXT) if location.column else 0)
    before, after = text[:start].ljust(start), text[end:]
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "..."
    before = _lay_out(before, 0)
    span = _lay_out(text[start:end], _width(before))
    return before, span, _lay_out(after, _width(before + span))


def _lay_out(text: str, column: int) -> str:
    """Makes text printable and expands its tabs, given the column at which it starts."""
    first, *rest = map(_printable, text.split("\t"))
    for piece in rest:
        first += " " * (_TAB_STOP - (column + _width(first)) % _TAB_STOP) + piece
    return first


def _printable(text: str) -> str:
    """Spells out whatever could drive a terminal, reorder the line or fail to encode."""
    return text if text.isprintable() else "".join(map(_printable_character, text))


def _printable_character(character: str) -> str:
    code = ord(character)
    if character.isprintable() or character in "\u3000\u00a0":
        return character
    return f"<{code & 0xFF:02x}>" if 0xDC80 <= code <= 0xDCFF else f"<U+{code:04X}>"


def _width(text: str) -> int:
    """How many terminal cells the text takes."""
    if text.isascii():
        return len(text)
    return sum(0 if category(each) in ("Mn", "Me") else 2 if east_asian_width(each) in "WF" else 1 for each in text)


def _as_json(diagnostic: Diagnostic) -> dict[str, object]:
    result: dict[str, object] = {"kind": diagnostic.severity, "message": _printable(diagnostic.message)}
    if diagnostic.option:
        result["option"] = _flag(diagnostic)
    result["locations"] = []
    if location := diagnostic.location:
        caret = {"file": location.path, "line": location.line, "column": location.column}
        finish = caret | {"column": location.column + location.length - 1}
        result["locations"] = [{"caret": caret, "finish": finish}]
    result["children"] = [_as_json(note) for note in diagnostic.notes]
    return result
