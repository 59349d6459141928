"""Makes libc.a and finds it again.

A wheel holds the archive ready-made: setup.py runs this module. In a checkout it lives in build/, beside a stamp
that lists the size and time of every file it was made from, and is made again when that list has changed.
"""

import os
lazy import fcntl

from .diagnostics import BuildError, Diagnostic
from .files import write_output
from .libc import FOLDER, SOURCE_FOLDER
from .progress import Progress
from .request import Request
from .workers import Workers, core_count
lazy from .driver import Build
lazy from .elf.archive import write_archive
lazy from .elf.writer import write_object

_CHECKOUT = os.path.dirname(FOLDER)
_SHIPPED = os.path.join(FOLDER, "libc.a")
_MADE_FROM = ("libc", "cc", "asm", "elf", "tcc_py/libc_archive.py", "tcc_py/driver.py")
# These members come last, so that only a program which needs them for --check gets their malloc.
_CHECKS = os.path.join(SOURCE_FOLDER, "check", "")
# EIR's own files, and plain C stand-ins for what x86-64 has in assembly.
_OTHER_TARGETS = tuple(os.path.join(SOURCE_FOLDER, folder, "") for folder in ("eir", "portable"))


def libc_archive(workers: Workers | None = None, progress: Progress | None = None) -> str:
    """The path of an archive that is up to date. TCC_PY_LIBC names one to use as it is, while working on tcc-py."""
    if chosen := os.environ.get("TCC_PY_LIBC"):
        return chosen
    if os.path.exists(_SHIPPED):
        return _SHIPPED
    path = os.path.join(_CHECKOUT, "build", "libc.a")
    stamp = _stamp()
    if not _is_current(path, stamp):
        _rebuild(path, stamp, workers, progress)
    return path


def libc_request() -> Request:
    """How the library's sources are compiled."""
    request = Request()
    request.library_code = True
    request.use_libc_headers()
    options = request.options
    options.include_dirs.append(SOURCE_FOLDER)
    options.optimize, options.hosted, options.strict_aliasing = 2, False, False
    options.unwind_tables = True
    return request


def compile_libc(workers: Workers | None = None, progress: Progress | None = None) -> bytes:
    request = libc_request()
    for file in sorted(_files_under(SOURCE_FOLDER), key=lambda file: file.startswith(_CHECKS)):
        if file.endswith((".c", ".s", ".S")) and not file.startswith(_OTHER_TARGETS):
            request.add_input(file)
    try:
        objects = Build(request, workers, progress).objects()
    except BuildError as error:
        note = Diagnostic("note", "this happened while building tcc-py's own C library")
        raise BuildError([*error.diagnostics, note]) from None
    return write_archive([(_member_name(source.path), write_object(obj)) for source, obj in objects.items()])


def _member_name(path: str) -> str:
    return os.path.splitext(os.path.relpath(path, SOURCE_FOLDER))[0].replace(os.sep, "-") + ".o"


def _files_under(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    files = []
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        files += [f"{folder}/{name}" for name in names if not name.startswith(".")]
    return sorted(files)


def _stamp() -> bytes:
    files = [*_files_under(os.path.join(_CHECKOUT, part)) for part in _MADE_FROM]
    lines = [f"{file} {(status := os.stat(file)).st_size} {status.st_mtime_ns}\n" for file in files]
    return os.fsencode("".join(lines))


def _is_current(path: str, stamp: bytes) -> bool:
    try:
        with open(f"{path}.stamp", "rb") as file:
            return file.read() == stamp and os.path.exists(path)
    except FileNotFoundError:
        return False


def _rebuild(path: str, stamp: bytes, workers: Workers | None, progress: Progress | None) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(f"{path}.lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_current(path, stamp):  # another process may have made it while we waited
            write_output(path, compile_libc(workers, progress))
            write_output(f"{path}.stamp", stamp)


if __name__ == "__main__":  # setup.py runs this on the files that go into a wheel
    write_output(_SHIPPED, compile_libc(Workers(core_count())))
