"""`--target`: the way from C, or from EIR, to EIR and the languages it translates to."""

import os
import re
from functools import cached_property

from .cc.compilation import Compilation, compile_unit
from .cc.eir.compiler import compile_program
from .cc.eir.languages import LANGUAGES
from .cc.eir.program import read_program
from .diagnostics import BuildError, Location
from .driver import Build
from .elf.archive import Archive
from .files import read_input
from .interpreter import tuned_for_building
from .libc import SOURCE_FOLDER
from .libc_archive import libc_archive, libc_request
from .link.resolve import REPLACEABLE
from .request import HEADER, C

TARGETS = ("eir", *LANGUAGES)

_CONSOLE = "eir/console.c"
_OWN_FILES = (_CONSOLE, "eir/start.c", "eir/copy.c", "eir/arithmetic.c", "eir/system.c", "portable/string.c")
_X86_FOLDERS = ("system", "x86")


def translate(build: Build, inputs: list[str], target: str) -> str:
    """The program in `target`, from C files or one file of EIR."""
    text = eir_text(build, inputs)
    if target == "eir":
        return text
    with tuned_for_building():
        return LANGUAGES[target](read_program(text, inputs[0]))


def eir_text(build: Build, inputs: list[str]) -> str:
    if len(inputs) == 1 and inputs[0].endswith(".eir"):
        return read_input(inputs[0]).removeprefix(b"\xef\xbb\xbf").decode("latin-1")
    in_c = [source.path for source in build.request.sources if source.language in (C, HEADER)]
    for path in inputs:
        if path not in in_c:
            raise BuildError.at(Location(path), "EIR is made from C files alone, or read from one .eir file")
    options = build.request.options
    if not options.optimize:  # without its optimizations, but with the sloppiness that -O0 forgives
        options.optimize, options.strict_aliasing, options.wrapv = 2, False, True
    with tuned_for_building():
        return compile_program(build.compilations(), _Library(build))


class _Library:
    """The sources of the C library: EIR's own files first, then whichever libc.a took the name from."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.options = libc_request().options
        self.options.macros.append(("FOR_EIR", "1"))
        self.texts = {file: read_input(os.path.join(SOURCE_FOLDER, file)) for file in _OWN_FILES}
        self.words = {file: set(re.findall(r"\w+", text.decode())) for file, text in self.texts.items()}
        self.parsed: dict[str, Compilation] = {}

    def find(self, name: str, *, streams: bool) -> Compilation | None:
        for file, words in self.words.items():
            if name in words and not (streams and file == _CONSOLE) and self._defines(file, name):
                return self._parse(file)
        file = self._file_in_archive(name)
        return self._parse(file) if file and not self.needs_system(name) else None

    def is_replaceable(self, name: str) -> bool:
        return name in REPLACEABLE or name == "main"

    def needs_system(self, name: str) -> bool:
        return self._file_in_archive(name).partition("/")[0] in _X86_FOLDERS

    def _defines(self, file: str, name: str) -> bool:
        # A definition begins its line. Looking for one saves parsing the files that only use the name.
        if not re.search(rf"^[A-Za-z_].*\b{name}\b".encode(), self.texts[file], re.MULTILINE):
            return False
        unit = self._parse(file).unit
        return any(each.symbol == name and each.external and unit.symbol(each).defined for each in unit.plan.emitted)

    def _parse(self, file: str) -> Compilation:
        if file not in self.parsed:
            path = os.path.join(SOURCE_FOLDER, file)
            self.parsed[file] = compile_unit(path, read_input(path), self.options, [], self.build.headers)
        return self.parsed[file]

    def _file_in_archive(self, name: str) -> str:
        archive, index = self._archive
        return archive.member(index[name])[0].replace("-", "/").removesuffix(".o") + ".c" if name in index else ""

    @cached_property
    def _archive(self) -> tuple[Archive, dict[str, int]]:
        path = libc_archive(workers=self.build.workers, progress=self.build.progress)
        archive = Archive(read_input(path), path)
        return archive, archive.index()
