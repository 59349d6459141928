"""Going on after a mistake, without reporting its consequences as further mistakes."""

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
    # Outside functions, a rule that has stopped at a `}` has taken all before it for one mistake.
    at = p.at if texts[p.at] == "}" and not depth and not scopes and _is_balanced(texts[start : p.at]) else start
    start = at
    while (text := texts[at]) and (text != "}" or at == start):
        if text == "{":
            is_body = _opens_body(p.texts, start, at)
            if declares and "enum" in texts[max(start, at - 2) : at]:
                _mark_broken(p, at, p.closing(at))
            at = p.closing(at)
            if not texts[at]:
                break
            if is_body and texts[at + 1] != "else":
                at += 1
                break
        elif text == "(" and texts[end := p.closing(at)] and (texts[at - 1] == "for" or "{" not in texts[at:end]):
            if declares:
                _mark_broken(p, at, end)
            at = end
        elif declares:
            _mark_broken(p, at, at + 1)
        at += 1
        if text == "}" or (text == ";" and at >= p.at and texts[at] != "else"):
            break
    p.at = p.resumed_at = at


def _is_balanced(texts: list[str]) -> bool:
    return texts.count("{") == texts.count("}")


def _opens_body(texts: list[str], start: int, brace: int) -> bool:
    """Whether a brace belongs to a statement or function, rather than to a struct or an initializer."""
    before = texts[brace - 1]
    if brace == start or before in ("else", ";"):
        return True
    if texts[start] in ("if", "for", "while", "switch"):
        return before != "="
    return before == ")" and not {"=", "return"} & set(texts[start:brace])


def _mark_broken(p: Parser, start: int, end: int) -> None:
    for text in p.texts[start:end]:
        if p.is_name(text) and text not in p.names:
            p.scope.declare(text, BROKEN)
