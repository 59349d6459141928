"""`tcc-py ld`: the linker, with GNU ld's flags and defaults."""

from __future__ import annotations

import os

from .. import __version__, console, files
from ..console import UsageError
from ..diagnostics import BuildError, Diagnostic, Location
from ..elf.archive import Archive, read_input
from ..elf.file import foreign_format
from ..elf.model import ObjectFile
from ..link import LinkOptions, link_with_map
from ..link.flags import InputRequest, parse_flags, script_inputs

HELP = """\
usage: tcc-py ld [OPTIONS] FILE...

Links objects and archives, in any order, into a static x86-64 Linux executable.

  -o FILE                  the output (default a.out)
  -l NAME, -L FOLDER       link libNAME.a; look for it in FOLDER (-lc and -lm give tcc-py's C library)
  -e SYMBOL                the entry point (default _start)
  -u SYMBOL                take SYMBOL from an archive, and keep it
  -s, -S                   leave out symbols and debug information; or only the latter
  -r                       make an object file of the inputs
  -N                       make the whole program writable and executable
  -Map FILE, -M            say where everything went, in FILE or on standard output
  -Ttext ADDRESS           place .text; also -Tdata, -Tbss, -Ttext-segment, --section-start NAME=ADDRESS
  --oformat binary         write the bare memory image
  --gc-sections            drop the sections that nothing reaches
  --whole-archive          take every member of the archives up to --no-whole-archive
  --wrap SYMBOL            send uses of SYMBOL to __wrap_SYMBOL, and of __real_SYMBOL to SYMBOL
  --defsym NAME=VALUE      define NAME as a number, a symbol, or their sum
  -z execstack, -z muldefs, --eh-frame-hdr, --fatal-warnings, @FILE

Flags that cannot change a static program, such as --start-group, --as-needed and -rpath, are accepted.
"""


def main(arguments: list[str]) -> int:
    defaults = LinkOptions()
    defaults.gc_sections = False
    command = parse_flags(files.expand_response_files(arguments), defaults)
    if command.wants_help:
        print(HELP, end="")
        return 0
    if command.wants_version:
        print(f"tcc-py ld {__version__} (compatible with GNU linkers)")
        if command.stops_after_version or not command.inputs:
            return 0
    if not command.inputs:
        raise UsageError("no input files", "'tcc-py ld --help' lists the options")

    paths: list[str] = []
    inputs = [item for request in command.inputs for item in open_input(request, command.library_dirs, paths)]
    warnings: list[Diagnostic] = []
    image, describe = link_with_map(inputs, command.options, warnings)
    if warnings and command.fatal_warnings:
        raise BuildError([*warnings, Diagnostic("error", "warnings are errors under --fatal-warnings")])
    console.report(warnings)
    if command.map_path:
        files.write_output(command.map_path, describe().encode("utf-8", "surrogateescape"), paths)
    files.write_output(command.output or "a.out", image, paths, executable=not command.options.relocatable)
    return 0


def open_input(
    request: InputRequest, folders: list[str], paths: list[str], within_script: bool = False
) -> list[ObjectFile | Archive]:
    """What a file or a library gives the linker. Adds each file that it reads to `paths`."""
    is_searched = request.is_library or (within_script and not os.path.exists(request.name))
    path = (
        files.find_library(request.name if request.is_library else f":{request.name}", folders)
        if is_searched
        else request.name
    )
    paths.append(path)
    data = files.read_input(path)
    if foreign_format(data) != "a text file":
        item = read_input(data, path)
        return [*item.objects()] if request.whole_archive and isinstance(item, Archive) else [item]
    if within_script:
        raise BuildError.at(
            Location(path), "a linker script names this text file, where an object or archive is needed"
        )
    items = []
    for inner in script_inputs(data.decode("utf-8-sig", "surrogateescape"), path):
        inner.whole_archive = request.whole_archive
        items += open_input(inner, [os.path.dirname(path), *folders], paths, within_script=True)
    return items
