"""Errors about unknown names, with a guess at what was meant."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from tcc_py.diagnostics import nearest

from ..ctype import ARRAY, FUNCTION, VOID, CType, quote, tag_keyword
from ..source import Note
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
    "string": "C has no string type; a string is an array of 'char'",
    "null": "the null pointer is written 'NULL'",
    "nullptr": "'nullptr' needs -std=c23; or write 'NULL'",
    "constexpr": "'constexpr' needs -std=c23",
} | dict.fromkeys(("class", "namespace", "using", "template", "cout", "cin", "std"), "this looks like C++, not C")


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
    declaration = r"^# *define NAME\b|^(?:extern|typedef|\}) [^;(]*\bNAME[;,[]|^\w[^;(\n]*\bNAME\("
    header = _header_declaring(p, name, r"\b(?:struct|union) NAME \{" if is_tag else declaration)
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
    else:
        keywords = [word for word in p.keywords if word[0] != "_"]
        suggestion = "" if notes else did_you_mean(name, _names(p, types=True) + keywords)
    p.error(pos, f"unknown type name '{name}'{suggestion}", *notes)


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
        notes.append("the array's length is not known")
    elif type.kind not in (VOID, FUNCTION):
        if type.unqualified in p.defined_tags:
            notes.append((type.pos, "it is incomplete until its closing '}'; a struct can only point to its own type"))
        else:
            notes = _header_notes(p, type.name, is_tag=True) or [
                (type.pos, "it is declared here, but without its members")
            ]
    p.error(pos, f"{action} {'incomplete ' * (type.kind not in (VOID, FUNCTION))}type {quote(type)}", *notes)
