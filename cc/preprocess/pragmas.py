"""#pragma and _Pragma."""

import os

from .expand import MARKS, PRAGMA, spell
from .macros import Macro
lazy from .directives import Preprocessor

_FOR_THE_PARSER = ("pack", "weak")
_WITHOUT_EFFECT = ("STDC", "GCC", "region", "endregion")


class Pragmas:
    def __init__(self, preprocessor: Preprocessor) -> None:
        self._preprocessor = preprocessor
        self._reporter = preprocessor.reporter
        self._keep_all = preprocessor.as_text
        self._once: set[str] = set()
        self._real_paths: dict[str, str] = {}
        self._pushed: dict[str, list[Macro | None]] = {}

    def was_included_once(self, path: str) -> bool:
        return bool(self._once) and self._real_path(path) in self._once

    def run(self, texts: list[str], pos: int) -> list[str]:
        """Carries out a pragma, and returns the token, if any, that it leaves in the output."""
        words = [text.strip(MARKS) for text in texts]
        match words:
            case ["once"]:
                self._once.add(self._real_path(self._preprocessor.header.path))
                return []
            case ["push_macro", "(", name, ")"]:
                name = name.strip('"')
                self._pushed.setdefault(name, []).append(self._preprocessor.expander.macros.get(name))
                return []
            case ["pop_macro", "(", name, ")"]:
                self._pop_macro(name.strip('"'))
                return []
            case ["GCC", "system_header"]:
                self._preprocessor.become_system_header(pos)
                return []
            case ["GCC", "error", message]:
                self._reporter.error(pos, message.strip('"'))
            case ["GCC", "warning", message]:
                self._reporter.warn("cpp", pos, message.strip('"'))
                return []
            case ["GCC", "diagnostic", *rest]:
                self._diagnostic(rest, pos)
            case ["scalar_storage_order", "big", *_] | ["redefine_extname", *_] if not self._keep_all:
                self._reporter.error(pos, f"tcc-py does not support '#pragma {spell(texts)}'")
            case ["message", *_] if not self._keep_all:
                pieces = self._preprocessor.expander.expand_all(texts[1:], [pos] * len(texts[1:]))[0]
                text = "".join(word.strip(MARKS)[1:-1] for word in pieces if word.endswith('"'))
                self._reporter.remark(pos, f"#pragma message: {text}")
            case [name, *_] if name not in _FOR_THE_PARSER + _WITHOUT_EFFECT and not self._keep_all:
                self._reporter.warn("unknown-pragmas", pos, f"ignoring '#pragma {name}'")
        if self._keep_all or (words and words[0] in _FOR_THE_PARSER) or words[:2] == ["GCC", "optimize"]:
            return [PRAGMA + spell(texts)]
        return []

    def _pop_macro(self, name: str) -> None:
        if self._pushed.get(name):
            if macro := self._pushed[name].pop():
                self._preprocessor.expander.define(macro)
            else:
                self._preprocessor.expander.undefine(name)

    def _diagnostic(self, words: list[str], pos: int) -> None:
        token_index = len(self._preprocessor.output.texts)
        match words:
            case ["push" | "pop" as action]:
                self._reporter.diagnostic_pragma(token_index, action, "")
            case ["ignored" | "warning" | "error" as action, option] if option.startswith('"-W'):
                self._reporter.diagnostic_pragma(token_index, action, option[3:-1].partition("=")[0])
            case _:
                expected = 'push, pop, or one of ignored, warning and error with "-Wname"'
                self._reporter.warn("pragmas", pos, f"'#pragma GCC diagnostic' takes {expected}")

    def _real_path(self, path: str) -> str:
        if path not in self._real_paths:
            self._real_paths[path] = os.path.realpath(path)
        return self._real_paths[path]
