"""Reading inputs, finding libraries and writing outputs, the same way for every command."""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable

from .diagnostics import BuildError
from .launcher import unwrap

# All that these hold elsewhere is in our libc.a.
PARTS_OF_LIBC = ("c", "m", "pthread", "dl", "rt", "util", "gcc", "gcc_eh", "gcc_s", "atomic", "c_nonshared")

_SOURCE_SUFFIXES = (".c", ".h", ".s", ".S")
_BINARY_MAGIC = (b"\x7fELF", b"!<arch>\n")
_MAX_RESPONSE_FILES = 2000


def read_input(path: str) -> bytes:
    """A file's contents; `-` is standard input. A launcher reads as the executable inside it."""
    if path == "-":
        return sys.stdin.buffer.read()
    try:
        with open(path, "rb") as file:
            return unwrap(file.read())
    except IsADirectoryError:
        raise BuildError.at(None, f"'{path}' is a folder, not a file") from None
    except OSError as error:
        raise BuildError.at(None, f"cannot read '{path}': {error.strerror}", *_similar_file(path)) from None


def _similar_file(path: str) -> list[str]:
    from .diagnostics import nearest

    folder, name = os.path.split(path)
    try:
        near = nearest(name, sorted(os.listdir(folder or ".")))
    except OSError:
        return []
    return [f"did you mean '{os.path.join(folder, near)}'?"] if near and near != name else []


def expand_response_files(arguments: list[str]) -> list[str]:
    """Replace each `@FILE` by the words in FILE. As in the GNU tools, it stays as it is if there is no such file."""
    expanded = []
    pending = arguments[::-1]
    opened = 0
    while pending:
        argument = pending.pop()
        if not (argument.startswith("@") and os.path.isfile(argument[1:])):
            expanded.append(argument)
            continue
        import shlex

        opened += 1
        if opened > _MAX_RESPONSE_FILES:
            raise BuildError.at(None, f"'{argument}': response files include each other without end")
        try:
            pending += shlex.split(read_input(argument[1:]).decode("utf-8-sig", "surrogateescape"))[::-1]
        except ValueError as error:
            raise BuildError.at(None, f"'{argument}': {str(error).lower()}") from None
    return expanded


def find_library(name: str, folders: list[str]) -> str:
    """The archive that `-lNAME` or `-l:FILE` means. The parts of the C library fall back on our own."""
    file_name = name[1:] if name.startswith(":") else f"lib{name}.a"
    for folder in folders:
        if os.path.isfile(path := os.path.join(folder, file_name)):
            return path
    if name in PARTS_OF_LIBC:
        from .libc_archive import libc_archive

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


def write_output(path: str, data: bytes, inputs: Iterable[str] = (), *, executable: bool = False) -> None:
    """Replace `path` all at once, or not at all; `-` is standard output. Refuses to overwrite any of `inputs`."""
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        existing = os.stat(path) if os.path.exists(path) else None
        if existing and (not stat.S_ISREG(existing.st_mode) or path.startswith(("/dev/std", "/dev/fd/", "/proc/"))):
            with open(path, "ab") as stream:  # such as /dev/null, which must not be replaced
                stream.write(data)
            return
        if existing:
            _protect_sources(path, existing, inputs, binary=executable or data.startswith(_BINARY_MAGIC))
        _replace(path, data, 0o777 if executable else 0o666)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BuildError.at(None, f"cannot write '{path}': {error.strerror}") from None


def _protect_sources(path: str, existing: os.stat_result, inputs: Iterable[str], *, binary: bool) -> None:
    if any(os.path.exists(name) and os.path.samestat(existing, os.stat(name)) for name in inputs):
        raise BuildError.at(None, f"the output '{path}' is also an input", "name another output with -o")
    if binary and existing.st_size and path.endswith(_SOURCE_SUFFIXES):
        with open(path, "rb") as file:
            if not file.read(8).startswith(_BINARY_MAGIC):
                raise BuildError.at(
                    None, f"refusing to overwrite the source file '{path}'", "the word after -o names the output"
                )


def _replace(path: str, data: bytes, mode: int) -> None:
    temporary = os.path.join(os.path.dirname(path), f".tcc-py-{os.urandom(6).hex()}")
    try:
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
        os.replace(temporary, path)
    except BaseException:
        if os.path.exists(temporary):
            os.unlink(temporary)
        raise
