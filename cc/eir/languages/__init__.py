"""EIR to other languages. Each is a module here with `translate(program: Program) -> str`."""

from collections.abc import Callable

from ..program import Program
from . import javascript, python, tex

# By the name that --target takes, which is also the output's suffix.
LANGUAGES: dict[str, Callable[[Program], str]] = {
    "py": python.translate,
    "js": javascript.translate,
    "tex": tex.translate,
}
