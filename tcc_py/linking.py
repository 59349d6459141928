"""From a linker command line to the linker's inputs, for the driver and for `tcc-py ld`."""

import os
from collections.abc import Callable, Mapping

from . import files
from .diagnostics import BuildError, Diagnostic, Location
from .elf.archive import Archive, read_input
from .elf.file import foreign_format
from .elf.model import ObjectFile
from .libc_archive import libc_archive
from .link import link_with_map
from .link.flags import InputRequest, LinkCommand, script_inputs

# All that these hold elsewhere is in our libc.a.
_PARTS_OF_LIBC = ("c", "m", "pthread", "dl", "rt", "util", "gcc", "gcc_eh", "gcc_s", "atomic", "c_nonshared")


def link_files(
    command: LinkCommand,
    warnings: list[Diagnostic],
    paths: list[str],
    in_memory: Mapping[str, ObjectFile] | None = None,
) -> tuple[bytes, Callable[[], str]]:
    """The output, and a function that makes its map. Adds each file that is read to `paths`.

    `in_memory` holds objects that have just been made, under the names that the command gives them.
    """
    inputs: list[ObjectFile | Archive] = []
    for request in command.inputs:
        if in_memory and not request.is_library and request.name in in_memory:
            inputs.append(in_memory[request.name])
        else:
            inputs += _open(request, command.library_dirs, paths)
    known = len(warnings)
    linked = link_with_map(inputs, command.options, warnings)
    if command.fatal_warnings and len(warnings) > known:
        raise BuildError([*warnings[known:], Diagnostic("error", "warnings are errors under --fatal-warnings")])
    return linked


def _open(
    request: InputRequest, folders: list[str], paths: list[str], within_script: bool = False
) -> list[ObjectFile | Archive]:
    """What a file or a library gives the linker."""
    path = request.name
    if request.is_library or (within_script and not os.path.exists(path)):
        path = _find_library(path if request.is_library else f":{path}", folders)
    if path.endswith(".a") and path in paths and not request.whole_archive:
        return []  # the order of archives does not matter, so naming one again adds nothing
    paths.append(path)
    data = files.read_input(path)
    if foreign_format(data) != "a text file":
        item = read_input(data, path)
        return [*item.objects()] if request.whole_archive and isinstance(item, Archive) else [item]
    if within_script:
        message = "a linker script names this text file, where an object or archive is needed"
        raise BuildError.at(Location(path), message)
    items = []
    for inner in script_inputs(data.decode("utf-8-sig", "surrogateescape"), path):
        inner.whole_archive = request.whole_archive
        items += _open(inner, [os.path.dirname(path), *folders], paths, within_script=True)
    return items


def _find_library(name: str, folders: list[str]) -> str:
    """The archive that `-lNAME` or `-l:FILE` means. The parts of the C library fall back on our own."""
    file_name = name[1:] if name.startswith(":") else f"lib{name}.a"
    for folder in folders:
        if os.path.isfile(path := os.path.join(folder, file_name)):
            return path
    if name in _PARTS_OF_LIBC:
        return libc_archive()
    notes = [
        f"'{shared}' is a shared library, and tcc-py links statically"
        for folder in folders
        if os.path.exists(shared := os.path.join(folder, f"lib{name}.so"))
    ]
    where = (
        f"looked for '{file_name}' in {', '.join(folders)}" if folders else f"name the folder of '{file_name}' with -L"
    )
    raise BuildError.at(None, f"cannot find -l{name}", where, *notes)
