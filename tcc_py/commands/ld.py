"""`tcc-py ld`: the linker, with GNU ld's flags and defaults."""

from .. import __version__, console, files
from ..console import UsageError
from ..diagnostics import Diagnostic
from ..link import LinkOptions
from ..link.flags import parse_flags
from ..linking import link_files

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
    warnings: list[Diagnostic] = []
    image, describe = link_files(command, warnings, paths)
    console.report(warnings)
    if command.map_path:
        files.write_output(command.map_path, describe().encode("utf-8", "surrogateescape"), paths)
    files.write_output(command.output or "a.out", image, paths, executable=not command.options.relocatable)
    return 0
