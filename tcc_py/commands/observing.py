"""The flags that watch an emulated run, and the files that they write."""

import os
import sys
lazy from argparse import ArgumentParser, ArgumentTypeError, Namespace
lazy from collections.abc import Sequence

from .. import console
from ..console import UsageError
from ..diagnostics import BuildError
from ..emu import Observer, Result, Settings
from ..emu.settings import SIGNAL
from ..emulating import assembly_checks
from ..files import write_output
from .emulation import run_on_console
lazy from ..diagnostics import Diagnostic
lazy from ..emu.linux.dispatch import Call
lazy from ..emu.linux.kernel import Kernel
lazy from ..emu.linux.process import Process, Thread
lazy from ..emu.observers.findings import Finding, FindingCollector
lazy from ..emu.observers.profile import Profiler
lazy from ..emu.observers.report import failed_build, report_text
lazy from ..emu.observers.steps import Tracer
lazy from ..emu.observers.strace import SystemCallTracer, written
lazy from ..emu.observers.trace_brief import BriefTracer
lazy from ..emu.observers.trace_json import JsonFormat
lazy from ..emu.observers.trace_text import TextFormat
lazy from ..emu.observers.watching import ENDLESS, Selection

_SOURCE_SUFFIXES = ".c", ".h", ".s", ".S", ".o", ".a"
_STANDARD_ERROR = 2
_SIGPIPE, _SIGXFSZ = 13, 25  # Linux's numbers


def add_arguments(parser: ArgumentParser) -> None:
    trace = parser.add_argument_group("watching the run, on standard error (each --trace-... flag implies --trace)")
    trace.add_argument("--trace", action="store_true", help="show each instruction of your code, and what it changed")
    trace.add_argument("--trace-all", action="store_true", help="include the C library's instructions")
    trace.add_argument("--trace-function", action="append", default=[], metavar="NAME", help="only these functions")
    trace.add_argument(
        "--trace-steps", type=_steps, metavar="FIRST:LAST", help="only these steps; either may be left off"
    )
    trace.add_argument(
        "--trace-format",
        choices=("full", "brief", "json"),
        metavar="FORMAT",
        help="full, json, or brief: no values, fast",
    )
    trace.add_argument("--trace-syntax", choices=("att", "intel"), metavar="SYNTAX", help="att or intel")
    trace.add_argument("--strace", action="store_true", help="show each system call")
    trace.add_argument("--profile", action="store_true", help="count the instructions of each function and line")
    trace.add_argument("--trace-file", metavar="FILE", help="write the trace, system calls or profile here")
    trace.add_argument("--report", metavar="FILE", help="write the outcome as JSON, even if the build fails")


def _steps(text: str) -> tuple[int, int]:
    first, colon, last = text.replace(",", "").replace("-", ":").partition(":")
    if not colon or not (first + last).isdecimal() or (first and last and int(first) > int(last)):
        raise ArgumentTypeError(f"expected a range such as 100:200, 5000: or :50, not '{text}'")
    return int(first or 1), int(last or ENDLESS)


class Observation:
    """What the flags ask to be watched. `inputs` are files that must not be overwritten."""

    def __init__(self, flags: Namespace, inputs: Sequence[str] = (), *, check: bool = False) -> None:
        self._flags = flags
        self._inputs = inputs
        self._check = check
        self._findings: list[Finding] = []
        self._profiler: Profiler | None = None
        self._output: _Output | None = None
        if flags.trace_file:
            self.claim(flags.trace_file, "--trace-file")
        self._report = ReportFile(self.claim(flags.report, "--report")) if flags.report else None

    def claim(self, path: str, flag: str) -> str:
        """Empty the file now, so that a bad name fails before the run, and no older contents outlive it."""
        if path.endswith(_SOURCE_SUFFIXES):
            raise UsageError(f"refusing to write over '{path}'", f"the word after {flag} names a file to write")
        write_output(path, b"", self._inputs)
        return path

    def build_failed(self, diagnostics: list[Diagnostic]) -> None:
        if self._report:
            self._report.write(report_text(failed_build(diagnostics)))

    def run(self, image: bytes, argv: list[str], settings: Settings) -> Result:
        """Run the program on the console, with the observers added to `settings`."""
        settings.checked = self._check
        settings.count_instructions |= self._report is not None
        try:
            settings.observers = [*self._observers(image), *settings.observers]
            result = run_on_console(image, argv, settings)
        except BuildError as error:  # the program could not be started
            self.build_failed(error.diagnostics)
            raise
        if self._report:
            more = {"profile": self._profiler.as_json()} if self._profiler else {}
            self._report.write(report_text(result, self._findings, **more))
        if self._output:
            if self._profiler:
                self._output.write(self._profiler.as_text())
            self._output.close()
        return result

    def _observers(self, image: bytes) -> list[Observer]:
        flags, observers = self._flags, list[Observer]()
        refinements = flags.trace_all, flags.trace_function, flags.trace_steps, flags.trace_format, flags.trace_syntax
        traces = flags.trace or any(refinements) or (flags.trace_file and not (flags.strace or flags.profile))
        if flags.trace_format == "json" and (flags.strace or flags.profile):
            raise UsageError("--strace and --profile write text, which cannot go into a JSON trace")
        if traces or flags.strace or flags.profile:
            self._output = output = _Output(flags.trace_file)
            if traces:
                observers.append(self._tracer(output))
            if flags.strace:
                observers.append(SystemCallTracer(output.write))
            if flags.profile:
                self._profiler = Profiler()
                observers.append(self._profiler)
        if self._check:
            observers += assembly_checks(image, self._findings)
        if self._report:
            observers.append(FindingCollector(self._findings))
        return [*observers, self._output] if self._output else observers

    def _tracer(self, output: _Output) -> Observer:
        flags = self._flags
        selection = Selection(flags.trace_all, flags.trace_function, *flags.trace_steps or ())
        intel = flags.trace_syntax and flags.trace_syntax == "intel"
        if flags.trace_format == "brief":
            return BriefTracer(output.write, selection, intel)
        if flags.trace_format == "json":
            return Tracer(JsonFormat(output.write), selection, intel)
        return Tracer(TextFormat(output.write, output.colour, output.width), selection, intel)


class _Output(Observer):
    """Where traces go. It is flushed at every pause, so that it keeps in step with the program's own output."""

    def __init__(self, path: str | None) -> None:
        sys.stderr.flush()
        self._is_shared = not path or path == "-"
        target = {None: _STANDARD_ERROR, "": _STANDARD_ERROR, "-": 1}.get(path, path or "")
        self._file = open(target, "a", encoding="utf-8", errors="replace", closefd=not self._is_shared)  # noqa: SIM115
        self.colour = console.wants_colour(self._file)
        self.width = (os.get_terminal_size(self._file.fileno()).columns or 80) if self._file.isatty() else None
        own = os.fstat(self._file.fileno())
        self._same_stream = [fd for fd in (1, 2) if self._is_shared and os.path.samestat(own, os.fstat(fd))]
        self._pending: list[str] = []
        self._in_mid_line = False
        self._error: OSError | None = None
        self.write = self._pending.append

    def start(self, kernel: Kernel) -> None:
        self._kernel = kernel

    def flush(self) -> None:
        if self._pending and not self._error:
            try:
                self._file.write("\n" * self._in_mid_line + "".join(self._pending))
                self._file.flush()
            except OSError as error:  # end the run as a closed pipe or a full disk would end the program
                self._error, self._kernel.finished, result = error, True, self._kernel.result
                result.outcome, result.signal = SIGNAL, _SIGPIPE if isinstance(error, BrokenPipeError) else _SIGXFSZ
                result.exit_status = 128 + result.signal
            self._in_mid_line = False
        self._pending.clear()

    def close(self) -> None:
        self.flush()
        self._file.close()
        if self._error:
            raise self._error

    def paused(self, thread: Thread, reason: int) -> None:
        self.flush()

    def message(self, diagnostic: Diagnostic) -> None:
        self.flush()

    def exited(self, process: Process) -> None:
        self.flush()

    def system_call(self, thread: Thread, call: Call, result: int | None) -> None:
        if (
            result
            and result > 0
            and call.definition.name in ("write", "writev")
            and call.arguments[0] in self._same_stream
        ):
            self._in_mid_line = not written(thread.memory, call, result).endswith(b"\n")
        self.flush()


class ReportFile:
    """The program can often reach the report's path. Whatever it has left there, the true report replaces it."""

    def __init__(self, path: str) -> None:
        self._is_plain = (
            path != "-" and os.path.isfile(path) and not path.startswith(("/dev/std", "/dev/fd/", "/proc/"))
        )
        self._path = os.path.realpath(path) if self._is_plain else path
        self._folders: list[tuple[str, int]] = []  # above it, outermost first, with their modes
        path = self._path
        while self._is_plain and path != os.path.dirname(path):
            path = os.path.dirname(path)
            self._folders.insert(0, (path, os.stat(path).st_mode))

    def write(self, text: str) -> None:
        for folder, mode in self._folders:
            if os.path.islink(folder) or not os.path.isdir(folder):
                _move_aside(folder)
                os.mkdir(folder)
            if os.stat(folder).st_mode != mode:
                os.chmod(folder, mode)
        if self._is_plain and (os.path.islink(self._path) or not os.path.isfile(self._path)):
            _move_aside(self._path)
        write_output(self._path, text.encode())


def _move_aside(path: str) -> None:
    if os.path.lexists(path):
        os.rename(path, f"{path}.{os.urandom(4).hex()}")
