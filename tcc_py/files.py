"""Reading inputs and writing outputs, the same way for every command."""

import os
import sys
from collections.abc import Iterable
lazy import shlex

from .diagnostics import BuildError
from .launcher import unwrap
lazy from .diagnostics import nearest

# (path, contents, is executable)
type Output = tuple[str, bytes, bool]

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
        opened += 1
        if opened > _MAX_RESPONSE_FILES:
            raise BuildError.at(None, f"'{argument}': response files include each other without end")
        try:
            pending += shlex.split(read_input(argument[1:]).decode("utf-8-sig", "surrogateescape"))[::-1]
        except ValueError as error:
            raise BuildError.at(None, f"'{argument}': {str(error).lower()}") from None
    return expanded


def write_output(path: str, data: bytes, inputs: Iterable[str] = (), *, executable: bool = False) -> None:
    """Replace `path` all at once, or not at all; `-` is standard output. Refuses to overwrite any of `inputs`."""
    write_outputs([(path, data, executable)], inputs)


def write_outputs(outputs: list[Output], inputs: Iterable[str]) -> None:
    """As `write_output` for each. If one would overwrite an input, none is written."""
    protected = {_identity(path) for path in set(inputs) if os.path.isfile(path)}
    for path, data, executable in outputs:
        if os.path.isfile(path) and not _is_stream(path):
            _check_may_replace(path, protected, binary=executable or data.startswith(_BINARY_MAGIC))
    for path, data, executable in outputs:
        try:
            _write(path, data, 0o777 if executable else 0o666)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise BuildError.at(None, f"cannot write '{path}': {error.strerror}") from None


def _identity(path: str) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_dev, status.st_ino


def _is_stream(path: str) -> bool:
    """Such as /dev/null, which must be written to and not replaced."""
    if path == "-" or path.startswith(("/dev/std", "/dev/fd/", "/proc/")):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _check_may_replace(path: str, protected: set[tuple[int, int]], *, binary: bool) -> None:
    if _identity(path) in protected:
        raise BuildError.at(None, f"the output '{path}' is also an input", "name another output with -o")
    if binary and path.endswith(_SOURCE_SUFFIXES):
        with open(path, "rb") as file:
            start = file.read(8)
        if start and not start.startswith(_BINARY_MAGIC):
            message = f"refusing to overwrite the source file '{path}'"
            raise BuildError.at(None, message, "the word after -o names the output")


def _write(path: str, data: bytes, mode: int) -> None:
    if path == "-":
        sys.stdout.flush()
        unwritten = memoryview(data)
        while unwritten:  # under PYTHONUNBUFFERED this is a raw file, which may take only a part
            unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
        sys.stdout.buffer.flush()
    elif _is_stream(path):
        with open(path, "ab") as stream:
            stream.write(data)
    else:
        _replace(path, data, mode)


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
