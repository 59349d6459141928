"""Errors about unknown names, with a guess at what was meant."""

import os
import re
from collections.abc import Iterable

from tcc_py.diagnostics import nearest

from ..ctype import ARRAY, FUNCTION, VOID, CType, quote, tag_keyword
from ..source import Note
from ..tree import Label
from .predefined import UNSUPPORTED_TYPES
from .scope import BROKEN, Typedef, tag_key
from .state import Parser

_MOST_GUESSES = 20  # for warnings, which have no limit; each guess looks at every name
# Searched in this order, so that a name in several headers is credited to its usual one.
_HEADERS = [
    "stdio",
    "stdlib",
    "string",
    "math",
    "ctype",
    "stdbool",
    "stddef",
    "stdint",
    "inttypes",
    "limits",
    "float",
    "stdarg",
    "assert",
    "errno",
    "time",
    "signal",
    "setjmp",
    "locale",
    "strings",
    "unistd",
    "fcntl",
    "sys/types",
    "sys/stat",
    "sys/wait",
    "sys/time",
    "sys/mman",
    "dirent",
    "pthread",
    "wchar",
    "wctype",
    "complex",
    "fenv",
    "stdatomic",
    "stdalign",
    "getopt",
    "poll",
    "termios",
    "sys/socket",
    "netinet/in",
    "arpa/inet",
    "regex",
    "glob",
    "libgen",
    "err",
]
# Names that the headers declare indirectly, where a search would not find them.
_SHARED_NAMES = {
    "stddef": r"NULL|size_t",
    "stdint": r"u?int(_least|_fast)?(\d+|ptr|max)_t|U?INT\d+_M(AX|IN)|SIZE_MAX",
    "stdio": r"FILE|SEEK_(SET|CUR|END)",
    "stdarg": r"va_list",
    "time": r"time_t|clock_t|timespec",
    "sys/types": r"(ssize|off|pid|mode|uid|gid)_t",
    "pthread": r"pthread_\w*t",
}
_FROM_OTHER_LANGUAGES = {
    name: advice
    for names, advice in {
        "string String": "C has no string type; a string is an array of 'char'",
        "boolean Boolean": "the type is 'bool', from <stdbool.h>",
        "True False TRUE FALSE": "<stdbool.h> has 'true' and 'false'",
        "null None nil": "the null pointer is written 'NULL'",
        "nullptr": "'nullptr' needs -std=c23; or write 'NULL'",
        "constexpr": "'constexpr' needs -std=c23",
        "not": "C writes 'not' as '!'",
        "new delete": "C has no 'new' or 'delete'; use 'malloc' and 'free' from <stdlib.h>",
        "class namespace using template cout cin std": "this looks like C++, not C",
        "System public import": "this looks like Java or Python, not C",
        "def function func fn": "a C function begins with the type of its result, as in 'int f(int x) {'",
    }.items()
    for name in names.split()
}
_ELSE_IFS = ("elif", "elsif", "elseif")


def did_you_mean(name: str, candidates: Iterable[str]) -> str:
    near = nearest(name, candidates)
    return f"; did you mean '{near}'?" if near else ""


def _header_declaring(p: Parser, name: str, pattern: str) -> str | None:
    for header, names in _SHARED_NAMES.items():
        if re.fullmatch(names, name):
            return header
    for header in _HEADERS if p.options.libc_dir else ():
        with open(os.path.join(p.options.libc_dir, header + ".h"), encoding="utf-8") as file:
            text = file.read()
        if name in text and re.search(pattern.replace("NAME", re.escape(name)), text, re.MULTILINE):
            return header
    return None


def _header_notes(p: Parser, name: str, is_tag: bool = False) -> list[Note]:
    if name == "gets":
        return ["C11 removed 'gets', which cannot know the array's size; use 'fgets(line, sizeof line, stdin)'"]
    declaration = r"^# *define NAME\b|^(?:extern|typedef|\}) [^;(]*\bNAME[;,[]|^\w[^;(\n]*\bNAME\("
    header = _header_declaring(p, name, r"\b(?:struct|union) NAME \{" if is_tag else declaration)
    if header and os.path.join(p.options.libc_dir, f"{header}.h") in p.reporter.sources.paths:
        return [f"<{header}.h> declares '{name}', but is included too late, or needs '#define _GNU_SOURCE' before it"]
    if header:
        return [f"'{name}' is declared in <{header}.h>; add '#include <{header}.h>'"]
    return [_FROM_OTHER_LANGUAGES[name]] if name in _FROM_OTHER_LANGUAGES else []


def _names(p: Parser, types: bool) -> list[str]:
    return [
        name
        for name, meaning in p.names.items()
        if p.is_name(name) and meaning is not BROKEN and isinstance(meaning, Typedef) == types
    ]


def report_undeclared(p: Parser, name: str, pos: int) -> None:
    notes = _header_notes(p, name)
    suggestion = "" if notes else did_you_mean(name, [*_names(p, types=False), "return", "break", "continue", "sizeof"])
    p.error(pos, f"'{name}' is not declared{suggestion}", *notes)
    # Once for each function is enough.
    scope = p.scope
    (scope.outer[1] if len(scope.outer) > 1 else scope.hidden).setdefault(name, None)
    scope.names[name] = BROKEN


def report_unknown_type(p: Parser, name: str, pos: int) -> None:
    tagged = p.names.get(tag_key(name))
    notes = _header_notes(p, name)
    if isinstance(tagged, CType):
        suggestion, notes = f"; did you mean '{tag_keyword(tagged)} {name}'?", []
    elif name in p.names:
        suggestion, notes = "", [(p.names[name].pos, f"'{name}' is declared here, but not as a type")]
    elif p.texts[p.at - 1] == "," and p.texts[p.at + 1] in (",", ")") and not notes:
        suggestion, notes = "", [f"if '{name}' is a parameter's name, it needs a type of its own before it"]
    elif not p.block and _is_defined_below(p, name):
        suggestion, notes = (
            "",
            [f"a typedef's name counts only after it; until then, give the struct a tag and write 'struct {name}'"],
        )
    else:
        keywords = [word for word in p.keywords if word[0] != "_"]
        suggestion = "" if notes else did_you_mean(name, _names(p, types=True) + keywords)
    p.error(pos, f"unknown type name '{name}'{suggestion}", *notes)


def _is_defined_below(p: Parser, name: str) -> bool:
    """Whether the next `}` ends a struct that is being given this name."""
    brace = next((at for at in range(p.at, len(p.texts)) if p.texts[at] in ("{", "}")), 0)
    return p.texts[brace : brace + 2] == ["}", name]


def check_misspelt_keyword(p: Parser, name: str, pos: int) -> None:
    """An unknown name with parentheses and then a statement, as in `If (x) {`, is no call."""
    after = p.closing(p.at) + 1
    if p.texts[after] == "{" or (p.texts[after].isidentifier() and not p.starts_line(after)):
        meant = "else if" if name.lower() in _ELSE_IFS else nearest(name, ("if", "for", "while", "switch"))
        if meant:
            raise p.fail(pos, f"'{name}' is not a keyword of C; did you mean '{meant}'?")


def report_misspelt_case(p: Parser, label: Label) -> None:
    """Takes a label in a `switch` to which nothing jumps."""
    meant = re.sub(r"^case(?=\d+$)", "case ", label.name)
    if meant != label.name or (meant := nearest(label.name, ["default"]) or ""):
        p.warn("misspelt-case", label.pos, f"'{label.name}' is a label that nothing jumps to; did you mean '{meant}'?")


def report_implicit_declaration(p: Parser, name: str, pos: int) -> None:
    option = "implicit-function-declaration"
    if p.reporter.enabled(option):
        notes: list[Note] = []
        suggestion = ""
        p.guesses += 1
        if p.guesses <= _MOST_GUESSES and not (notes := _header_notes(p, name)):
            functions = [other for other, symbol in p.linked.items() if symbol.type.kind == FUNCTION]
            suggestion = did_you_mean(name, functions)
        if not notes and not suggestion:
            notes = ["define it before this call, or declare it there with a prototype"]
        p.warn(option, pos, f"implicit declaration of function '{name}'{suggestion}", *notes)


def report_incomplete(p: Parser, pos: int, action: str, type: CType) -> None:
    """`action` ends where the type is to be named, as in "cannot assign to"."""
    notes: list[Note] = []
    if type.unqualified in p.damaged:
        return
    if type.name in UNSUPPORTED_TYPES:
        p.unsupported(pos, type.name)
        return
    if type.kind == ARRAY:
        notes.append("the array's length is not known; only the first can be left to an initializer or a caller")
    elif type.kind not in (VOID, FUNCTION):
        if type.unqualified in p.defined_tags:
            notes.append((type.pos, "it is incomplete until its closing '}'; a struct can only point to its own type"))
        else:
            notes = _header_notes(p, type.name, is_tag=True) or [
                (type.pos, "it is declared here, but without its members")
            ]
    p.error(pos, f"{action} {'incomplete ' * (type.kind not in (VOID, FUNCTION))}type {quote(type)}", *notes)
