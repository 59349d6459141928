"""`tcc-py ranlib`: writes the symbol index of archives."""

from .. import __version__, files
from ..console import UsageError
from ..elf.archive import Archive, write_archive

HELP = """\
usage: tcc-py ranlib ARCHIVE...

Writes each archive's symbol index. 'tcc-py ar' always does, so this is needed only by build scripts that call it.
"""


def main(arguments: list[str]) -> int:
    paths = [word for word in files.expand_response_files(arguments) if word not in ("-D", "-U", "-t")]
    for word in paths:
        if word in ("-h", "--help"):
            print(HELP, end="")
            return 0
        if word in ("-v", "-V", "--version"):
            print(f"tcc-py ranlib {__version__}")
            return 0
        if word.startswith("-"):
            raise UsageError(f"unknown option '{word}'")
    if not paths:
        raise UsageError("no archive is named")
    for path in paths:
        old = files.read_input(path)
        if (new := write_archive(Archive(old, path).members())) != old:
            files.write_output(path, new)
    return 0
