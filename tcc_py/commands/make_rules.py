"""The rules for make that the -M family asks for."""

import os

from ..driver import Build
from ..gcc_flags import CommandLine, quote_for_make
from ..request import Source


def dependency_files(command: CommandLine, build: Build) -> dict[str, str]:
    """The text of each file to write, by its path."""
    files: dict[str, str] = {}
    for source, dependencies in build.dependencies.items():
        if command.stage == "dependencies":
            path = command.output or "-"
        else:
            path = os.path.splitext(command.output_for(source.path, ".d"))[0] + ".d"
        path = command.dependency_file or path
        headers = [header for header, is_system in dependencies if command.system_dependencies or not is_system]
        files[path] = files.get(path, "") + _rule(command, source, headers)
    return files


def _rule(command: CommandLine, source: Source, headers: list[str]) -> str:
    target = os.path.splitext(os.path.basename(source.path))[0] + ".o"
    if command.stage not in ("dependencies", "preprocess"):
        target = command.output or target
    included = [quote_for_make(header) for header in dict.fromkeys(headers) if header != source.name]
    needs = included if source.path == "-" else [quote_for_make(source.path), *included]
    rule = " ".join(command.dependency_targets or [quote_for_make(target)]) + ": " + " \\\n ".join(needs) + "\n"
    return rule + "".join(f"{header}:\n" for header in included if command.phony_dependencies)
