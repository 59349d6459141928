"""The preprocessor: from the bytes of a file to the parser's tokens, or to the text of -E.

outline      cuts a file into directives and runs of text, once however often it is included
directives   walks outlines, with the help of headers, conditions, pragmas and embed
expand       replaces macros, as defined by macros, predefined and operators
spellings    finishes the tokens for the parser; printer writes them as text instead
"""

from tcc_py.diagnostics import Diagnostic

from ..options import Options
from ..source import LINE_SHIFT, Reporter
from .directives import Dependency, Preprocessor
from .headers import HeaderCache
from .spellings import final_spellings
lazy from .printer import print_macros, print_tokens

__all__ = ["Dependency", "HeaderCache", "Tokens", "preprocess", "preprocess_to_text"]


class Tokens:
    """Parallel lists of spellings and positions. The last spelling is empty, and has the last token's position."""

    __slots__ = ("dependencies", "positions", "texts")

    def __init__(self, texts: list[str], positions: list[int], dependencies: list[Dependency]) -> None:
        self.texts = texts
        self.positions = positions
        self.dependencies = dependencies  # the file itself comes first


def preprocess(path: str, data: bytes, options: Options, reporter: Reporter, cache: HeaderCache) -> Tokens:
    """Raises BuildError after any error, as parsing what was left would only add confusing ones."""
    preprocessor = Preprocessor(options, reporter, cache)
    texts, positions = preprocessor.run(path, data)
    texts = final_spellings(texts, positions, cache.spellings, reporter)
    reporter.check()
    texts.append("")
    positions.append(positions[-1] if positions else 1 << LINE_SHIFT)
    reporter.set_token_order(positions)
    return Tokens(texts, positions, list(preprocessor.dependencies.items()))


def preprocess_to_text(
    path: str,
    data: bytes,
    options: Options,
    warnings: list[Diagnostic],
    cache: HeaderCache,
    *,
    line_markers: bool = True,
    assembly: bool = False,
    dump_macros: bool = False,
) -> tuple[str, list[Dependency]]:
    """The output of -E. Bytes that are not UTF-8 come back as surrogate escapes."""
    reporter = Reporter(options, warnings)
    preprocessor = Preprocessor(options, reporter, cache, as_text=True, assembly=assembly)
    texts, positions = preprocessor.run(path, data)
    reporter.check()
    text = print_macros(preprocessor) if dump_macros else print_tokens(preprocessor, texts, positions, line_markers)
    return text, list(preprocessor.dependencies.items())
