"""Macros whose replacement is computed, such as `__LINE__`, and operators that are built the same way."""

import os
import time
from collections.abc import Callable
from functools import partial
from itertools import count

from .expand import MARKS, quote, spell
from .macros import Macro, is_name
from .predefined import BUILT_IN
lazy from ..parse import has_attribute, has_builtin
lazy from .directives import Preprocessor
lazy from .embed import has_embed

_STANDARD_ATTRIBUTES = {
    "deprecated": 201904,
    "fallthrough": 201910,
    "maybe_unused": 202106,
    "nodiscard": 202003,
    "noreturn": 202202,
    "_Noreturn": 202202,
    "reproducible": 202207,
    "unsequenced": 202207,
}
_LAST_SECOND = 253402300799  # of the year 9999


class Operators:
    def __init__(self, preprocessor: Preprocessor) -> None:
        self._preprocessor = preprocessor
        self._reporter = preprocessor.reporter
        self._expander = preprocessor.expander
        self._now: time.struct_time | None = None
        self.defined = _operator("defined", self._defined)  # in the table only during #if

    def macros(self, main_path: str) -> list[Macro]:
        sources = self._reporter.sources
        counter = count()
        values: dict[str, Callable[[int], str]] = {
            "__LINE__": lambda pos: str(sources.exact_line(pos)),
            "__FILE__": lambda pos: quote(sources.paths[sources.file_and_line(pos)[0]]),
            "__FILE_NAME__": lambda pos: quote(os.path.basename(sources.paths[sources.file_and_line(pos)[0]])),
            "__BASE_FILE__": lambda pos: quote(main_path),
            "__INCLUDE_LEVEL__": lambda pos: str(self._preprocessor.depth),
            "__COUNTER__": lambda pos: str(next(counter)),
            # asctime's form is "Sun Sep  6 01:03:52 1973" in every locale.
            "__TIMESTAMP__": lambda pos: quote(self._time(pos)),
            "__DATE__": lambda pos: quote(self._time(pos)[4:11] + self._time(pos)[20:]),
            "__TIME__": lambda pos: quote(self._time(pos)[11:19]),
        }
        return [
            *(_variable(name, value) for name, value in values.items()),
            _operator("_Pragma", self._pragma),
            _operator("__has_include", partial(self._has_include, following=False)),
            _operator("__has_include_next", partial(self._has_include, following=True)),
            _operator("__has_embed", self._has_embed),
            _operator("__has_attribute", partial(self._has_attribute, bare_gnu=True)),
            _operator("__has_c_attribute", partial(self._has_attribute, bare_gnu=False)),
            _operator("__has_builtin", self._has_builtin),
        ]

    def _time(self, pos: int) -> str:
        if self._now is None:
            epoch = os.environ.get("SOURCE_DATE_EPOCH")
            if epoch and not (epoch.isdecimal() and len(epoch) < 20 and int(epoch) <= _LAST_SECOND):
                raise self._reporter.fatal(pos, f"SOURCE_DATE_EPOCH must be a number from 0 to {_LAST_SECOND}")
            self._now = time.gmtime(int(epoch)) if epoch else time.localtime()
        return time.asctime(self._now)

    def _defined(self, texts: list[str], positions: list[int], pos: int) -> list[str]:
        name = spell(texts)
        if not is_name(name):
            self._reporter.error(pos, "'defined' must be followed by one macro name")
        return ["1" if name in self._expander.macros and name != "defined" else "0"]

    def _pragma(self, texts: list[str], positions: list[int], pos: int) -> list[str]:
        texts = self._expander.expand_all(texts, positions)[0]
        body = spell(texts).partition('"')[2]
        if len(texts) != 1 or not body:
            self._reporter.error(pos, "_Pragma takes a string literal in parentheses")
            return []
        text = "\\".join(piece.replace('\\"', '"') for piece in body[:-1].split("\\\\"))
        return self._preprocessor.pragmas.run(BUILT_IN.tokenize(text.replace("\t", " ")), pos)

    def _has_include(self, texts: list[str], positions: list[int], pos: int, following: bool) -> list[str]:
        name, angled, _ = self._preprocessor.header_name((texts, positions), pos)
        return ["1" if self._preprocessor.search.find(name, angled, self._preprocessor.header, following) else "0"]

    def _has_embed(self, texts: list[str], positions: list[int], pos: int) -> list[str]:
        return [str(has_embed(self._preprocessor, (texts, positions), pos))]

    def _has_attribute(self, texts: list[str], positions: list[int], pos: int, bare_gnu: bool) -> list[str]:
        vendor, _, name = self._name(texts, positions, pos).rpartition("::")
        if name.startswith("__") and name.endswith("__"):
            name = name[2:-2]
        if not vendor and name in _STANDARD_ATTRIBUTES:
            return [str(_STANDARD_ATTRIBUTES[name])]
        is_gnu = vendor in ("gnu", "__gnu__") if vendor else bare_gnu
        return [str(int(is_gnu and has_attribute(name)))]

    def _has_builtin(self, texts: list[str], positions: list[int], pos: int) -> list[str]:
        return [str(int(has_builtin(self._name(texts, positions, pos))))]

    def _name(self, texts: list[str], positions: list[int], pos: int) -> str:
        words = [text.strip(MARKS) for text in self._expander.expand_all(texts, positions)[0]]
        if not words or not is_name(words[-1]):
            self._reporter.error(pos, "expected a name in the parentheses")
        return "".join(words)


def _variable(name: str, value: Callable[[int], str]) -> Macro:
    macro = Macro(name, BUILT_IN, 0, "")
    macro.compute = lambda texts, positions, pos: [value(pos)]
    return macro


def _operator(name: str, compute: Callable[[list[str], list[int], int], list[str]]) -> Macro:
    macro = Macro(name, BUILT_IN, 0, "", ["__VA_ARGS__"])
    macro.variadic = True
    macro.compute = compute
    return macro
