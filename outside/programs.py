"""The real programs that tcc-py is tested and measured on, and how each is built."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .debian import cached, run, unpack_package, unpack_source


@dataclass(frozen=True)
class Program:
    """`cc FLAGS SOURCES -o OUT LIBRARIES` builds it, with any compiler and from any folder."""

    folder: Path
    sources: list[str]
    flags: list[str]
    libraries: tuple[str, ...] = ()

    def arguments(self, output: Path | str) -> list[str]:
        return [*self.flags, *self.sources, "-o", str(output), *self.libraries]


_PREPARATION = {
    # Making the amalgamation takes make, tclsh and the host's C compiler.
    "sqlite3": [["./configure", "--disable-tcl"], ["make", "sqlite3.c", "shell.c"]],
    "tcc": [["./configure"]],
}


def source(package: str) -> Path:
    """The folder of a Debian source package. It is shared, so build in a copy."""

    def fill(folder: Path) -> None:
        unpack_source(package, folder)
        for command in _PREPARATION.get(package, []):
            run(*command, cwd=folder)

    return cached(package, fill)


def _paths(folder: Path, names: str) -> list[str]:
    return [str(folder / f"{name}.c") for name in names.split()]


def lua() -> Program:
    folder = source("lua5.4")
    sources = sorted(str(path) for path in folder.glob("src/*.c") if path.name != "luac.c")
    return Program(folder, sources, ["-DLUA_COMPAT_5_3", "-DLUA_USE_POSIX"], ("-lm",))


def _sqlite(main: str) -> Program:
    folder = source("sqlite3")
    flags = ["-DSQLITE_THREADSAFE=0", "-DSQLITE_OMIT_LOAD_EXTENSION", f"-I{folder}"]
    return Program(folder, _paths(folder, f"sqlite3 {main}"), flags, ("-lm",))


def sqlite() -> Program:
    return _sqlite("shell")


def speedtest1() -> Program:
    return _sqlite("test/speedtest1")


def zlib() -> Program:
    """The library with its `minigzip` program."""
    folder = source("zlib")
    sources = [*sorted(map(str, folder.glob("*.c"))), *_paths(folder, "test/minigzip")]
    return Program(folder, sources, ["-DHAVE_UNISTD_H", "-DHAVE_STDARG_H", f"-I{folder}"])


def bzip2() -> Program:
    folder = source("bzip2")
    sources = _paths(folder, "blocksort huffman crctable randtable compress decompress bzlib bzip2")
    return Program(folder, sources, ["-D_FILE_OFFSET_BITS=64"])


def tinycc() -> Program:
    folder = source("tcc")
    return Program(folder, _paths(folder, "tcc"), ["-DCONFIG_TCC_STATIC", f"-I{folder}"], ("-lm",))


def torture_tests() -> Path:
    """The folder of GCC's `gcc.c-torture/execute`."""

    def fill(folder: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            unpack_package("gcc-12-source", Path(scratch))
            (archive,) = Path(scratch).glob("usr/src/gcc-12/gcc-12*.tar.*")
            run("tar", "--no-same-owner", "-xf", archive, "-C", scratch, "--wildcards", "*/gcc.c-torture/execute")
            (tests,) = Path(scratch).glob("*/gcc/testsuite/gcc.c-torture/execute")
            shutil.copytree(tests, folder, dirs_exist_ok=True)

    return cached("gcc-torture", fill)


PROGRAMS: dict[str, Callable[[], Program]] = {
    program.__name__: program for program in (lua, zlib, bzip2, sqlite, speedtest1, tinycc)
}
