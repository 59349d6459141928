"""What the commands that build have in common: they run the driver, show its messages and write its results."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator

from .. import __version__, console
from ..console import UsageError
from ..diagnostics import BuildError, Diagnostic
from ..driver import Build
from ..files import Output, find_library, write_outputs
from ..gcc_flags import CommandLine, quote_for_make
from ..progress import Progress, ProgressBar
from ..request import Source
from ..workers import Workers, core_count

TARGET = "x86_64-linux-gnu"
VERSION = f"tcc-py {__version__}"

COMMON_FLAGS = """\
compiler flags, before or after the files:
  -O0  -O2              don't optimize (the default), or do
  -g                    add debug information
  --check               stop at the first mistake with memory, arithmetic or calls, and explain it
  -I DIR                look for headers in DIR
  -D NAME[=VALUE]       define a macro; -U NAME undefines one
  -Wall  -Wextra        more warnings; -Wno-NAME drops one, -w all; -Werror makes them errors
  -std=c23              c89, c99, c11, c17, c23, or gnu89 to gnu23 (the default is gnu17)
  -l NAME  -L DIR       link with libNAME.a, looking in DIR; -lm and -lpthread are never needed
  -j N                  use at most N processes (the default is one for each core)
  gcc's other flags work too: see 'tcc-py cc --help'
"""


class Session:
    """A build on behalf of a command line. Leaving the `with` block shows its warnings and errors."""

    def __init__(self, command: CommandLine) -> None:
        if not command.inputs and not any(word.startswith("-l") for word in command.request.linker_words):
            raise UsageError("no input files")
        self.command = command
        progress = ProgressBar(sys.stderr.fileno()) if console.is_terminal(sys.stderr) else Progress()
        self.build = Build(command.request, Workers(command.jobs or core_count()), progress)
        self.build.warnings += command.complaints
        self.errors: list[Diagnostic] = []

    def __enter__(self) -> Session:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, BuildError):
            self.errors = error.diagnostics
        elif error:
            return False
        messages = [*(warning for warning in self.build.warnings if warning not in self.errors), *self.errors]
        console.report(messages, colour=self.command.colour, as_json=self.command.json_diagnostics)
        return True


def build_files(command: CommandLine, executable_name: str) -> int:
    """Go as far as the command line asks, and write what comes out. Nothing is written unless every input is good."""
    with Session(command) as session:
        build = session.build
        outputs = list(_outputs(command, build, executable_name))
        if command.write_dependencies:
            outputs += _dependency_files(command, build)
        write_outputs(outputs, [*command.inputs, *command.merged_inputs, *build.files_read()])
    return 1 if session.errors else 0


def _outputs(command: CommandLine, build: Build, executable_name: str) -> Iterator[Output]:
    if command.target and command.stage in ("compile", "assemble", "link"):
        from .eir import translated

        yield translated(command, build)
        return
    if command.stage == "link":
        yield from _linked(command, build, command.output or executable_name)
        return
    _check_inputs_are_used(command, build)
    if command.stage == "assemble":
        from ..elf.writer import write_object

        for source, obj in build.objects().items():
            yield command.output_for(source.path, ".o"), write_object(obj), False
    elif command.stage == "compile":
        for source, text in build.assembly().items():
            yield command.output_for(source.path, ".s"), _encode(text), False
    elif command.stage == "syntax":
        build.check_syntax()
    elif command.stage == "dependencies":
        build.preprocessed()
    else:
        texts = build.preprocessed() if command.stage == "preprocess" else build.dumps(command.stage)
        yield command.output or "-", _encode("".join(texts.values())), False


def _linked(command: CommandLine, build: Build, path: str) -> Iterator[Output]:
    image = build.executable()
    if command.launcher:
        from ..launcher import wrap

        image = wrap(image)
    yield path, image, not build.link_command.options.relocatable
    if build.link_command.map_path:
        yield build.link_command.map_path, _encode(build.link_map()), False


def _check_inputs_are_used(command: CommandLine, build: Build) -> None:
    sources = {source.path for source in command.request.sources}
    if command.output and command.stage in ("compile", "assemble") and len(command.request.sources) > 1:
        raise UsageError("-o names one file, but -c and -S write one for each source")
    for path in command.inputs:
        if path not in sources:
            if not os.path.exists(path):
                raise BuildError.at(None, f"cannot read '{path}': No such file or directory")
            build.warnings.append(Diagnostic("warning", f"'{path}' is for the linker, and nothing is linked"))


def _dependency_files(command: CommandLine, build: Build) -> list[Output]:
    """The rules for make that the -M family asks for."""
    files: dict[str, str] = {}
    for source, dependencies in build.dependencies.items():
        if command.stage == "dependencies":
            path = command.output or "-"
        else:
            path = os.path.splitext(command.output_for(source.path, ".d"))[0] + ".d"
        path = command.dependency_file or path
        headers = [header for header, is_system in dependencies if command.system_dependencies or not is_system]
        files[path] = files.get(path, "") + _make_rule(command, source, headers)
    return [(path, _encode(text), False) for path, text in files.items()]


def _make_rule(command: CommandLine, source: Source, headers: list[str]) -> str:
    target = os.path.splitext(os.path.basename(source.path))[0] + ".o"
    if command.stage not in ("dependencies", "preprocess"):
        target = command.output or target
    included = [quote_for_make(header) for header in dict.fromkeys(headers) if header != source.name]
    needs = included if source.path == "-" else [quote_for_make(source.path), *included]
    rule = " ".join(command.dependency_targets or [quote_for_make(target)]) + ": " + " \\\n ".join(needs) + "\n"
    return rule + "".join(f"{header}:\n" for header in included if command.phony_dependencies)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def answer_query(command: CommandLine, help_text: str) -> bool:
    """Answer --help, --version, -v and their kin. Returns whether that was all there was to do."""
    if command.verbose:
        sys.stderr.write(f"Target: {TARGET}\nThread model: posix\ntcc-py version {__version__}\n")
    flag, _, name = command.query.lstrip("-").partition("=")
    match flag:
        case "" if "--version" in command.request.linker_words:
            from . import ld

            ld.main(["--version"])
        case "":
            return command.verbose and not command.inputs
        case "help" | "h":
            print(help_text, end="")
        case "version":
            print(VERSION)
        case "dumpversion" | "dumpfullversion":
            print(__version__)
        case "dumpmachine" | "print-multiarch" | "print-target-triple":
            print(TARGET)
        case "print-file-name" if name == "include":
            print(command.request.options.system_dirs[-1])
        case "print-file-name" if name in ("libc.a", "libm.a", "libgcc.a"):
            print(find_library("c", []))
        case "print-libgcc-file-name":
            print(find_library("gcc", []))
        case "print-file-name" | "print-prog-name":
            print(name)  # gcc's answer when it has no such file of its own
        case "print-multi-os-directory" | "print-multi-directory":
            print(".")
        case "print-search-dirs":
            print("install: \nprograms: =\nlibraries: =")
        case "print-sysroot":
            print()
        case _:
            raise UsageError(f"unrecognized command-line option '{command.query}'")
    return True
