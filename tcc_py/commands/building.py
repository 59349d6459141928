"""What the commands that build have in common: they run the driver, show its messages and write its results."""

import os
import sys
from collections.abc import Iterator

from .. import console
from ..console import UsageError
from ..diagnostics import BuildError, Diagnostic
from ..driver import Build, merge_diagnostics
from ..files import Output, write_outputs
from ..gcc_flags import CommandLine
from ..progress import Progress, ProgressBar
from ..workers import Workers, core_count
lazy from ..elf.writer import write_object
lazy from ..launcher import wrap
lazy from .eir import translated
lazy from .make_rules import dependency_files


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
        messages = merge_diagnostics(self.build.warnings, self.errors)
        console.report(messages, colour=self.command.colour, as_json=self.command.json_diagnostics)
        return True


def build_files(command: CommandLine, executable_name: str) -> int:
    """Go as far as the command line asks, and write what comes out. Nothing is written unless every input is good."""
    with Session(command) as session:
        build = session.build
        outputs = list(_outputs(command, build, executable_name))
        if command.write_dependencies:
            outputs += [(path, _encode(text), False) for path, text in dependency_files(command, build).items()]
        write_outputs(outputs, [*command.inputs, *command.merged_inputs, *build.files_read()])
    return 1 if session.errors else 0


def _outputs(command: CommandLine, build: Build, executable_name: str) -> Iterator[Output]:
    if command.target and command.stage in ("compile", "assemble", "link"):
        yield translated(command, build)
        return
    if command.stage == "link":
        yield from _linked(command, build, command.output or executable_name)
        return
    _check_inputs_are_used(command, build)
    if command.stage == "assemble":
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


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")
