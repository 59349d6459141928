"""The pragmas that the preprocessor passes on, each as one token."""

import re
lazy from copy import copy

from .state import Parser

_REFUSED_FLAGS = ("trapv", "pack-struct", "short-enums", "single-precision-constant")


def pragma(p: Parser) -> None:
    pos = p.pos
    words = re.findall(r"[\w$]+", p.texts[p.at])
    if words[:1] != ["pragma"]:
        raise p.unexpected("a declaration or statement")
    p.at += 1
    match words[1:]:
        case ["pack", *arguments]:
            _pack(p, pos, arguments)
        case ["weak", name, *target]:
            p.weak_names.append(name)
            if target:
                p.aliases.append((pos, name, target[0]))
        case ["GCC", "optimize", *_]:
            optimize(p, pos, p.texts[p.at - 1])
        case _:
            p.warn("pragmas", pos, "this pragma is malformed, and is ignored")


def optimize(p: Parser, pos: int, flags: str) -> None:
    """Heeds the flags of `#pragma GCC optimize` or of the `optimize` attribute. Most only tune gcc's passes.

    Those that give a meaning to what was undefined are turned on for the whole unit, which harms no other function.
    """
    options = p.options = p.unit.options = copy(p.options)  # other units share the original
    for word in re.findall(r"[\w-]+", flags):
        flag = word.removeprefix("-f")
        if flag in ("wrapv", "no-strict-overflow"):
            options.wrapv = True
        elif flag == "no-strict-aliasing":
            options.strict_aliasing = False
        elif flag in _REFUSED_FLAGS:
            p.unsupported(pos, f"-f{flag}")


# pack: "(" (("push" | "pop") ("," name)?)? ","? alignment? ")"
def _pack(p: Parser, pos: int, arguments: list[str]) -> None:
    name = next((argument for argument in arguments[1:] if not argument[0].isdigit()), "")
    if arguments[:1] == ["pop"]:
        _pop_pack(p, pos, name)
        return
    if arguments[:1] == ["push"]:
        p.pack_stack.append((name, p.pack))
        arguments = [argument for argument in arguments if argument[0].isdigit()]
        if not arguments:
            return
    if arguments in ([], ["0"], ["1"], ["2"], ["4"], ["8"], ["16"]):
        p.pack = int(arguments[0]) if arguments else 0
    else:
        p.warn("pragmas", pos, "'#pragma pack' takes 1, 2, 4, 8 or 16; this one is ignored")


def _pop_pack(p: Parser, pos: int, name: str) -> None:
    """With a name, pops all down to the push that gave it."""
    stack = p.pack_stack
    if name and name in dict(stack):
        while stack[-1][0] != name:
            stack.pop()
    elif name or not stack:
        p.warn("pragmas", pos, "this '#pragma pack(pop)' matches no 'push' before it")
    if stack:
        p.pack = stack.pop()[1]
