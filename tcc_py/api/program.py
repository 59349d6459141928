"""A whole program, and the ways to run it."""

import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Unpack

from .. import child, emu, host
from ..checked import has_checked_c
from ..diagnostics import Diagnostic
from ..elf.executable import read_executable
from ..files import read_input, write_output
from . import native
from .results import Finding, Result, Step, encode
from .running import Argument, Options, Path, RunOptions, Streams, as_words, make_settings
lazy from ..debug import Debugger
lazy from ..emulating import bind_to_libc


class Program:
    """An executable in memory, from `build` or `Program.open`. It can be run many times, from any thread."""

    def __init__(self, image: bytes, name: str = "./a.out") -> None:
        self.image = image  # the bytes of the ELF file
        self.name = name  # its argv[0]
        self.warnings: list[Diagnostic] = []  # from its build
        self.checked = False  # built with --check
        self.inputs: list[str] = []  # the files that it was made from
        self.source_folders: list[str] = []  # where messages may quote lines from
        self.source_texts: dict[str, str] = {}  # the sources that were strings

    def __repr__(self) -> str:
        return f"<Program {self.name}, {len(self.image):,} bytes>"

    @classmethod
    def open(cls, path: Path) -> Program:
        """An x86-64 Linux executable, whichever tools made it. Raises BuildError for any other file."""
        program = cls(read_input(os.fspath(path)), os.fspath(path))
        program.checked = has_checked_c(read_executable(program.image, program.name))
        program.source_folders = [os.path.dirname(os.path.abspath(path))]
        return program

    def save(self, path: Path) -> None:
        """Write it as an executable file, all at once, and never over one of its own sources."""
        write_output(os.fspath(path), self.image, self.inputs, executable=True)

    def run(self, *arguments: Argument, input: str | bytes = b"", **options: Unpack[RunOptions]) -> Result:
        """Run it with your own access to files: natively on x86-64 Linux, emulated elsewhere or to get findings."""
        settings = self.settings(options, RunOptions, confined=False, count_instructions=False)
        if self.checked or not host.runs_our_programs():
            return self._in_child(arguments, input, settings).finish()
        with Streams(input) as streams:
            ending = native.run(self.image, self._argv(arguments), settings, streams)
            return streams.result(ending, [], settings.max_output)

    def emulate(self, *arguments: Argument, input: str | bytes = b"", **options: Unpack[Options]) -> Result:
        """Run it in the emulator, with access to `cwd` and `folders` only. For code that you do not trust."""
        return self._in_child(arguments, input, self.settings(options)).finish()

    def trace(
        self,
        *arguments: Argument,
        input: str | bytes = b"",
        functions: Sequence[str] = (),
        everything: bool = False,
        **options: Unpack[Options],
    ) -> Trace:
        """As `emulate`, step by step: through your own code, only `functions`, or `everything`, the C library too.

        The program waits for you, so there is no time-out unless you give one.
        """
        selection = everything, [functions] if isinstance(functions, str) else list(functions)
        return self._in_child(arguments, input, self.settings(options, timeout=None), selection)

    def debug(self, *arguments: Argument, input: str | bytes = b"", **options: Unpack[Options]) -> Debugger:
        """The debugger, stopped before the first instruction. Build with -g to see variables."""
        settings = self.settings(options, timeout=None, bind=bind_to_libc)
        debugger = Debugger(self.image, self._argv(arguments), settings)
        if input:
            debugger.type(encode(input))
        return debugger

    def settings(self, options: Mapping[str, object], allowed: type = Options, **more: object) -> emu.Settings:
        """The emulator's own settings for this program."""
        sources = {"source_folders": self.source_folders, "source_texts": self.source_texts}
        return make_settings(options, allowed, checked=self.checked, **sources, **more)

    def _argv(self, arguments: Sequence[Argument]) -> list[str]:
        return [self.name, *as_words(arguments)]

    def _in_child(
        self,
        arguments: Sequence[Argument],
        input: str | bytes,
        settings: emu.Settings,
        selection: tuple[bool, list[str]] | None = None,
    ) -> Trace:
        job = child.Job(self.image, self._argv(arguments), settings)
        job.selection = selection
        return Trace(_perform(job, input))


def _perform(job: child.Job, input: str | bytes) -> Generator[Step | Result]:
    with Streams(input) as streams:
        job.settings.stdio = streams.descriptors
        with closing(child.perform(job)) as replies:
            for reply in replies:
                if isinstance(reply, list):
                    yield from map(Step._make, reply)
                else:
                    ending, findings = reply
        result = streams.result(ending, [Finding(**fields) for fields in findings], job.settings.max_output)
    yield result


class Trace(Iterator[Step]):
    """The steps of a run, which goes only a little ahead of them. Dropping or closing it ends the run."""

    def __init__(self, items: Generator[Step | Result]) -> None:
        self._items = items
        self._result: Result | None = None

    def __next__(self) -> Step:
        item = next(self._items)
        if isinstance(item, Step):
            return item
        self._result = item
        raise StopIteration

    def finish(self) -> Result:
        """Pass over the steps that are left, and give the run's result."""
        for _ in self:
            pass
        if self._result is None:
            raise ValueError("this trace was closed before its end")
        return self._result

    def close(self) -> None:
        self._items.close()

    def __enter__(self) -> Trace:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
