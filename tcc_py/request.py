"""What a build is asked to do, in terms that owe nothing to any one command's flags."""

import os

from .cc.options import Options
from .diagnostics import BuildError, Location
from .libc import INCLUDE_FOLDER

# Languages, by the names that -x gives them.
C, HEADER, ASSEMBLY, ASSEMBLY_WITH_CPP = "c", "c-header", "assembler", "assembler-with-cpp"

_LANGUAGES = {
    ".c": C,
    ".i": C,
    ".h": HEADER,
    ".s": ASSEMBLY,
    ".asm": ASSEMBLY,
    ".S": ASSEMBLY_WITH_CPP,
    ".sx": ASSEMBLY_WITH_CPP,
}
OTHER_LANGUAGES = {
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".c++", ".C", ".hpp"), "C++"),
    **dict.fromkeys((".m", ".mm"), "Objective-C"),
}


def language_of(path: str) -> str | None:
    """None means a file for the linker."""
    suffix = os.path.splitext(path)[1]
    if suffix in OTHER_LANGUAGES:
        raise BuildError.at(
            Location(path),
            f"'{suffix}' names a {OTHER_LANGUAGES[suffix]} file, and tcc-py compiles only C",
            "if it holds C, rename it to end in '.c', or put '-x c' before it",
        )
    return C if path == "-" else _LANGUAGES.get(suffix)


class Source:
    """A file to translate. It is read from `path` unless `data` is given."""

    __slots__ = ("data", "language", "path")

    def __init__(self, path: str, language: str, data: bytes | None = None) -> None:
        self.path = path
        self.language = language
        self.data = data

    @property
    def name(self) -> str:
        """What messages call it."""
        return "<stdin>" if self.path == "-" else self.path


class Request:
    def __init__(self) -> None:
        self.sources: list[Source] = []
        self.options = Options()
        self.library_code = False  # mark the objects as part of libc

        # Preprocessing only.
        self.line_markers = True  # not -P
        self.dump_macros = False  # -dM

        # Assembling.
        self.assembler_dirs: list[str] = []  # for .include and .incbin
        self.assembler_symbols: dict[str, int] = {}  # --defsym
        self.assembler_intel = False  # -msyntax=intel
        self.darwin = False  # hand-written assembly has macOS's habits

        # Linking: ld's command line, in which a source's name stands for its object.
        self.linker_words: list[str] = []
        self.link_libc = True

    def add_input(self, path: str, language: str | None = None, data: bytes | None = None) -> None:
        """Add a source, an object or an archive. Without `language`, the file's name decides which."""
        language = language or language_of(path)
        if language is None:
            self.linker_words.append(path)
            return
        self.sources.append(source := Source(path, language, data))
        if language != HEADER:
            self.linker_words.append(source.name)

    def use_libc_headers(self) -> None:
        self.options.system_dirs.append(INCLUDE_FOLDER)
        self.options.libc_dir = INCLUDE_FOLDER

    def confine_reads(self, folders: list[str]) -> list[str]:
        """Hold #include, #embed and .incbin to `folders`, the sources' folders and the search paths. Returns them."""
        options = self.options
        roots = [*folders, *(os.path.dirname(source.path) or "." for source in self.sources), *options.forced_includes]
        roots += [*options.quote_dirs, *options.include_dirs, *options.system_dirs, *self.assembler_dirs]
        prefixes = tuple(os.path.join(os.path.realpath(root), "") for root in roots)
        options.may_read = lambda path: os.path.join(os.path.realpath(path), "").startswith(prefixes)
        return roots
