"""The pragmas that the preprocessor passes on, each as one token."""

from __future__ import annotations

import re

from .state import Parser


def pragma(p: Parser) -> None:
    pos = p.pos
    words = re.findall(r"[\w$]+", p.texts[p.at])
    if words[:1] != ["pragma"]:
        raise p.fail(pos, f"stray '{p.texts[p.at]}': a directive must begin its line")
    p.at += 1
    match words[1:]:
        case ["pack", *arguments]:
            _pack(p, pos, arguments)
        case ["weak", name, *target]:
            p.weak_names.append(name)
            if target:
                p.aliases.append((pos, name, target[0]))
        case _:
            p.warn("pragmas", pos, "this pragma is malformed, and is ignored")


# pack: "(" ("push" | "pop")? ","? alignment? ")"
def _pack(p: Parser, pos: int, arguments: list[str]) -> None:
    if arguments[:1] == ["pop"]:
        if not p.pack_stack:
            p.warn("pragmas", pos, "'#pragma pack(pop)' has no 'push' before it")
        p.pack = p.pack_stack.pop() if p.pack_stack else 0
        return
    if arguments[:1] == ["push"]:
        p.pack_stack.append(p.pack)
        arguments = [argument for argument in arguments if argument[0].isdigit()]
        if not arguments:
            return
    if arguments in ([], ["0"], ["1"], ["2"], ["4"], ["8"], ["16"]):
        p.pack = int(arguments[0]) if arguments else 0
    else:
        p.warn("pragmas", pos, "'#pragma pack' takes 1, 2, 4, 8 or 16; this one is ignored")
