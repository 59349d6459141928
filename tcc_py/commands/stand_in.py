"""`tcc-py stand-in TOOL ...`: what the scripts of `tcc-py with` and the launchers call. Not for people to type."""

import os
import stat
lazy import shutil
lazy import signal
lazy from typing import NoReturn

from .. import host
from ..console import UsageError, die_of
from ..diagnostics import BuildError
from ..elf.file import foreign_format
from ..files import expand_response_files, read_input, write_output
from ..libc import INCLUDE_FOLDER
from ..request import OTHER_LANGUAGES
lazy from ..cli import run_command
lazy from ..elf.archive import Archive
lazy from ..emu.linux.abi import signal_name
lazy from ..launcher import wrap
lazy from ..link.flags import parse_flags
lazy from . import ld
lazy from .running import emulate_unconfined

# The name on PATH -> our command.
TOOLS = {"gcc": "cc", "clang": "cc", **{name: name for name in ("cc", "cpp", "as", "ld", "ar", "ranlib", "objdump")}}
TOOLS_FOLDER_NAME = "tcc-py-tools"

_LIBRARY_FOLDER = "/usr/lib/x86_64-linux-gnu"
_GCC_FOLDER = "/usr/lib/gcc/x86_64-linux-gnu"
START_FILES = (
    *(f"{_LIBRARY_FOLDER}/{name}.o" for name in ("crt1", "Scrt1", "crti", "crtn")),
    *(f"{_GCC_FOLDER}/12/{name}.o" for name in ("crtbegin", "crtbeginS", "crtbeginT", "crtend", "crtendS")),
)
_SYSTEM_FOLDERS = ("/usr/lib/", "/usr/lib64/", "/lib/", "/lib64/")

# Only a link for the host has these.
_HOST_SUFFIXES = (".rlib", ".rcgu.o", ".dylib", ".cmx", *OTHER_LANGUAGES)
_HOST_FLAGS = ("-lstdc++", "-lc++", "-lSystem", "-framework")


def main(arguments: list[str]) -> int:
    flags = [word for word in arguments[:2] if word in ("--darwin", "--emulate")]
    if len(arguments) == len(flags):
        raise UsageError("this command is for 'tcc-py with' to call")
    name, *rest = arguments[len(flags) :]
    if name == "program" and rest:
        return _launch(rest)
    words = expand_response_files(rest)
    if name not in TOOLS or _is_for_host(words):
        _pass_to_host(name, rest)

    tool = TOOLS[name]
    if tool == "ld":
        return _link(words, emulate="--emulate" in flags)
    if "--darwin" in flags and tool in ("cc", "as"):
        words.insert(0, "--darwin")
    if "--emulate" in flags and tool == "cc":
        words.insert(0, "--launcher")
    return run_command(tool, words)


def host_path() -> str:
    """PATH without our tools."""
    return os.pathsep.join(folder for folder in os.get_exec_path() if os.path.basename(folder) != TOOLS_FOLDER_NAME)


def own_folder() -> str:
    """A lasting folder that only this user can write: in the cache folder, or among the temporary files."""
    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for folder in (f"{cache}/tcc-py/with", f"{os.environ.get('TMPDIR') or '/tmp'}/tcc-py-{os.getuid()}"):
        try:
            os.makedirs(folder, 0o700, exist_ok=True)
        except OSError:
            continue
        status = os.lstat(folder)
        is_ours = stat.S_ISDIR(status.st_mode) and status.st_uid == os.getuid() and not status.st_mode & 0o022
        if is_ours and os.access(folder, os.W_OK):
            return os.path.abspath(folder)
    raise BuildError.at(None, "found no folder to keep the tools in", "set XDG_CACHE_HOME to a folder of your own")


def _is_for_host(words: list[str]) -> bool:
    for before, word in zip(["", *words], words, strict=False):
        if before == "-o":
            continue
        if word in _HOST_FLAGS or (before == "-arch" and word != "x86_64") or (before == "-x" and word == "c++"):
            return True
        if word.startswith("-"):
            continue
        if word.endswith(_HOST_SUFFIXES) or (word.endswith((".o", ".a")) and _is_foreign(word)):
            return True
    return False


def _is_foreign(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    data = read_input(path)
    if foreign_format(data) == "an archive":
        archive = Archive(data, path)
        data = next((archive.member(offset)[1] for offset in archive.offsets()), b"")
    return foreign_format(data).startswith(("a Mach-O", "an ELF file for"))


def _pass_to_host(name: str, arguments: list[str]) -> NoReturn:
    program = shutil.which(name, path=host_path())
    if program is None:
        raise BuildError.at(
            None,
            f"this is a job for the host's own {name}, and there is none on PATH",
            "tcc-py takes only C, and assembly and objects for x86-64 Linux",
        )
    host.become(program, [program, *arguments], {**os.environ, "PATH": host_path()})


def _link(words: list[str], *, emulate: bool) -> int:
    """A compiler that runs ld itself names glibc's start files and folders. Our libc takes the place of both."""

    def is_system(path: str) -> bool:
        return f"{os.path.normpath(path)}/".startswith(_SYSTEM_FOLDERS)

    start_files = {os.path.basename(path) for path in START_FILES}
    words = [word for word in words if not (is_system(word) and os.path.basename(word) in start_files)]
    words = [word for word in words if not (word.startswith("-L") and is_system(word[2:]))]
    status = ld.main(words)
    command = parse_flags(words)
    if status == 0 and emulate and command.inputs and os.path.isfile(output := command.output or "a.out"):
        write_output(output, wrap(read_input(output)), executable=True)
    return status


def _launch(argv: list[str]) -> int:
    """Run a launcher's program as the kernel would, on a machine where our headers are the system's."""
    root = os.path.join(own_folder(), "root")
    paths = {"/usr/include": INCLUDE_FOLDER, _GCC_FOLDER: root + _GCC_FOLDER}
    paths |= {path: root + path for path in START_FILES}
    result = emulate_unconfined(read_input(argv[0]), argv, argv[0], paths)
    if result.signal and (number := getattr(signal, signal_name(result.signal), 0)):  # the host has its own numbers
        die_of(number)
    return result.exit_status
