"""Going on after a mistake, without reporting its consequences as further mistakes."""

from __future__ import annotations

from .scope import BROKEN
from .state import Parser


def unwind(p: Parser, depth: int, scopes: int) -> None:
    """Leaves what the abandoned rules had entered."""
    p.depth = depth
    p.quiet = 0
    p.pending.clear()
    while len(p.scope.outer) > scopes:
        p.scope.leave()


def skip(p: Parser, start: int, depth: int, scopes: int, declares: bool) -> None:
    """Skips the abandoned statement or declaration that began at token `start`, within so many levels and scopes.

    If it `declares` names, those that it did not get to are marked as broken.
    """
    unwind(p, depth, scopes)
    texts = p.texts
    at = start
    while (text := texts[at]) and (text != "}" or at == start):
        if text == "{":
            is_body = (
                at == start or texts[at - 1] in ("else", ";") or (texts[at - 1] == ")" and _is_heading(p, start, at))
            )
            if declares and "enum" in texts[max(start, at - 2) : at]:
                _mark_broken(p, at, p.closing(at))
            at = p.closing(at)
            if not texts[at]:
                break
            if is_body and texts[at + 1] != "else":
                at += 1
                break
        elif text == "(" and texts[at - 1] == "for" and texts[p.closing(at)]:
            at = p.closing(at)
        elif declares:
            _mark_broken(p, at, at + 1)
        at += 1
        if text == "}" or (text == ";" and at > p.at - 1 and texts[at] != "else"):
            break
    p.at = p.resumed_at = at


def _is_heading(p: Parser, start: int, brace: int) -> bool:
    """Whether the parentheses before a brace belong to a statement or function, rather than to a compound literal."""
    return p.texts[start] in ("if", "for", "while", "switch") or not {"=", "return"} & set(p.texts[start:brace])


def _mark_broken(p: Parser, start: int, end: int) -> None:
    for text in p.texts[start:end]:
        if p.is_name(text) and text not in p.names:
            p.scope.declare(text, BROKEN)
