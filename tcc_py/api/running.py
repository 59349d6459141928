"""What every kind of run shares: its options, its standard streams, and the way to its Result."""

import fcntl
import os
import tempfile
from collections.abc import Mapping, Sequence
from typing import TypedDict

from .. import emu
from .results import Finding, Result, encode

type Path = str | os.PathLike[str]
type Argument = Path | int | float  # of a program

TIMEOUT = 10.0
MAX_OUTPUT = 64 << 20


class RunOptions(TypedDict, total=False):
    """The keywords of any run. None lifts a limit, where its type allows."""

    cwd: Path | None  # the current folder by default
    environment: Mapping[str, str] | None  # by default the caller's; only its harmless part, when confined
    timeout: float | None  # seconds on the wall clock; TIMEOUT by default
    max_output: int | None  # bytes; MAX_OUTPUT by default


class Options(RunOptions, total=False):
    """The keywords of an emulated run. They mean what the flags of `tcc-py emu` do."""

    folders: Sequence[Path]  # granted besides `cwd`
    read_only: bool
    sysroot: Path | None
    max_instructions: int | None
    max_memory: int | None
    max_processes: int
    stack_size: int
    count_instructions: bool  # True by default; a long run is quicker without


def make_settings(options: Mapping[str, object], allowed: type = Options, **more: object) -> emu.Settings:
    """Paths are made absolute now, so that it does not matter when or where the run begins."""
    known = sorted(vars(allowed)["__optional_keys__"])
    for name, value in options.items():
        if name not in known:
            raise TypeError(f"unexpected keyword '{name}'; the options are {', '.join(known)}")
        is_limit = name.startswith("max_") or name in ("timeout", "stack_size")
        is_lifted = value is None and getattr(emu.Settings, name) is None
        if is_limit and not is_lifted and not (isinstance(value, int | float) and 0 <= value < 1 << 62):
            raise ValueError(f"{name} must be a number, zero or more, not {value!r}")
    defaults = {"timeout": TIMEOUT, "max_output": MAX_OUTPUT, "count_instructions": True}
    settings = emu.Settings(**{**defaults, **more, **options})
    for name in "max_instructions", "max_memory", "max_output", "max_processes", "stack_size":
        if isinstance(value := getattr(settings, name), float):  # such as 1e6
            setattr(settings, name, int(value))
    if isinstance(settings.folders, str | os.PathLike):
        raise TypeError("folders must be a list of paths")
    settings.cwd = _folder(settings.cwd or ".")
    settings.folders = [_folder(path) for path in settings.folders]
    settings.sysroot = settings.sysroot and _folder(settings.sysroot)
    settings.environment = None if settings.environment is None else dict(settings.environment)
    return settings


def as_words(values: Sequence[Argument]) -> list[str]:
    if any(isinstance(value, list | tuple) for value in values):
        raise TypeError("these are given one by one, not as a list: put a * before it")
    return [str(value) if isinstance(value, int | float) else os.fsdecode(value) for value in values]


def _folder(path: Path) -> str:
    if not os.path.isdir(path):
        raise NotADirectoryError(f"'{os.fspath(path)}' is not a folder")
    return os.path.abspath(path)


class Streams:
    """Standard streams that are nameless files: unlike pipes, they never make either side wait."""

    def __init__(self, input: str | bytes) -> None:
        self._files = [tempfile.TemporaryFile() for _ in range(3)]  # noqa: SIM115
        self._files[0].write(encode(input))
        self._files[0].seek(0)
        self.descriptors = self._files[0].fileno(), self._files[1].fileno(), self._files[2].fileno()
        for fd in self.descriptors[1:]:
            fcntl.fcntl(fd, fcntl.F_SETFL, os.O_APPEND)

    def __enter__(self) -> Streams:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for file in self._files:
            file.close()

    def written(self) -> int:
        return sum(os.fstat(fd).st_size for fd in self.descriptors[1:])

    def take(self, number: int, limit: int | None) -> bytes:
        """What has been written to stream 1 or 2 since the last time."""
        fd = self.descriptors[number]
        size = os.fstat(fd).st_size
        with open(fd, "rb", closefd=False) as file:
            file.seek(0)
            data = file.read(size if limit is None else min(size, limit))
        os.ftruncate(fd, 0)
        return data

    def result(self, ending: emu.Result, found: Sequence[Finding], limit: int | None) -> Result:
        output = self.take(1, limit), self.take(2, limit)
        counts = ending.instructions, ending.peak_memory or None
        told = tuple(found), tuple(ending.diagnostics)
        return Result(ending.exit_status, ending.outcome, *output, ending.signal, ending.limit, *counts, *told)
