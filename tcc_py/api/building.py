"""From sources to a program, a library, assembly text or machine code."""

import os
import shlex
from collections.abc import Sequence
from typing import Unpack

from ..console import UsageError
from ..diagnostics import BuildError
from ..driver import Build
from ..gcc_flags import CommandLine
from ..request import ASSEMBLY, HEADER, C
from .arguments import Signature, signatures_in
from .library import ENTRY, Library
from .program import Program
from .results import encode, is_about_the_program
from .running import Options, Path, as_words
lazy from ..cc.compilation import Compilation

__tracebackhide__ = is_about_the_program

type Flags = str | Sequence[str]


def build(
    *paths: Path, c: str | None = None, asm: str | None = None, flags: Flags = (), confined: bool = True
) -> Program:
    """Build a program from files (.c, .s, .S, .o, .a) and from text in `c` and `asm`. Raises BuildError.

    `flags` are those of `tcc-py build`, such as "-O2 -Wall --check". Unless `confined` is False, the sources may
    include only files under their own folders, the current folder and each -I folder.
    """
    return _Order(paths, c, asm, flags, confined).program()


def load(
    *paths: Path,
    c: str | None = None,
    asm: str | None = None,
    flags: Flags = (),
    confined: bool = True,
    input: str | bytes = b"",
    **options: Unpack[Options],
) -> Library:
    """As `build`, but to call single functions in the emulator. `main` is not needed, and is not run.

    An assembly function needs a prototype, in `c` or in a .h or .c file. The limits in `options` are for each call.
    """
    order = _Order(paths, c, asm, flags, confined)
    request, signatures = order.command.request, dict[str, Signature]()

    def note_prototypes(compilation: Compilation) -> None:
        for name, signature in signatures_in(compilation.unit.tree):
            if name not in signatures or signature.certainty > signatures[name].certainty:
                signatures[name] = signature

    for source in request.sources:
        if source.language == HEADER:
            source.language = C
    request.linker_words += ["--no-gc-sections", "-e", ENTRY]
    order.build.on_parsed = note_prototypes
    return Library(order.program(), signatures, input, options)


def to_assembly(*paths: Path, c: str | None = None, flags: Flags = (), confined: bool = True) -> str:
    """The assembly text for one C file, or for the text `c`, as -S writes it."""
    order = _Order(paths, c, None, flags, confined, stage="-S")
    if [source.language for source in order.command.request.sources] != [C]:
        raise TypeError("to_assembly() takes exactly one C source")
    return "".join(order.build.assembly().values())


def assemble(text: str, *, intel: bool = False, address: int = 0) -> bytes:
    """The machine code of `text` as it would lie at `address`, followed by its data sections. Raises BuildError."""
    layout = f"-Wl,--oformat,binary,--no-gc-sections,-Ttext={address:#x},-e,{address:#x}"
    order = _Order((), None, text, ["-nostdlib", "-g0", layout], confined=True)
    order.command.request.assembler_intel = intel
    return order.build.executable()


class _Order:
    """The arguments of a call, as the Build that a command would make of them. It uses one process."""

    def __init__(
        self, paths: Sequence[Path], c: str | None, asm: str | None, flags: Flags, confined: bool, stage: str = ""
    ) -> None:
        words = shlex.split(flags) if isinstance(flags, str) else list(map(os.fspath, flags))
        words += [*map(_as_file_name, as_words(paths)), *stage.split()]
        try:
            self.command = command = CommandLine(words, lines=True)
        except UsageError as error:
            raise BuildError.at(None, error.message, *error.notes) from None
        if command.output or command.query or command.target or command.stage != ("compile" if stage else "link"):
            note = "Program.save writes an executable, and to_assembly gives assembly text"
            raise BuildError.at(None, "flags such as -o, -c, -S, -E and --target are for the command line", note)
        request = command.request
        self._texts = {name: text for name, text in (("<c>", c), ("<asm>", asm)) if text is not None}
        for name, text in self._texts.items():
            request.add_input(name, C if name == "<c>" else ASSEMBLY, encode(text))
        if not command.inputs and not self._texts:
            raise TypeError("there is nothing to build: give paths, or text as c= or asm=")
        folders = request.confine_reads(["."])
        if not confined:
            request.options.may_read = None
        self._folders = [os.path.abspath(folder) for folder in folders]
        self.build = Build(request)
        self.build.warnings += command.complaints

    def program(self) -> Program:
        try:
            program = Program(self.build.executable(), f"./{self.command.program_name}")
        except BuildError as error:
            raise error.with_traceback(None) from None
        program.warnings, program.checked = self.build.warnings, self.command.check
        program.inputs = [os.path.abspath(path) for path in self.build.files_read()]
        program.source_folders, program.source_texts = self._folders, self._texts
        return program


def _as_file_name(name: str) -> str:
    """A file's name is never taken for a flag, a response file or standard input."""
    if any(mark in name for mark in "\n{;") and not os.path.exists(name):
        raise TypeError("this looks like source text, not a path: pass it as c=... or asm=...")
    return f"./{name}" if name.startswith(("-", "@")) else name
