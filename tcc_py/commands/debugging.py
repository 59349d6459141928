"""The flags of `tcc-py emu` that bring in the debugger: --gdb and --html."""

import sys
lazy import os
lazy import shlex
lazy from argparse import ArgumentParser, ArgumentTypeError, Namespace

from .. import console
from ..console import UsageError
from ..emulating import bind_to_libc
from . import emulation
from .observing import Observation, ReportFile
lazy from ..debug import Debugger
lazy from ..debug.page import PageRecorder
lazy from ..debug.remote import Stub, listen
lazy from ..emu import Settings

_PAGE_STEPS = 10_000
_NOT_WITH_GDB = "html", "trace", "strace", "profile", "report", "timeout"


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("debugging (these imply -g)")
    group.add_argument(
        "--gdb", type=_port, metavar="PORT", help="wait for gdb or lldb on 127.0.0.1; 0 is any free port"
    )
    group.add_argument("--html", metavar="FILE", help="write a page that replays the run")
    group.add_argument(
        "--html-steps",
        type=emulation.count,
        default=_PAGE_STEPS,
        metavar="N",
        help=f"the page has the first N steps (default: {_PAGE_STEPS})",
    )


def _port(text: str) -> int:
    number = text.removeprefix(":")
    if not number.isdecimal() or len(number) > 5 or int(number) > 65535:
        raise ArgumentTypeError(f"expected a port such as 1234, not '{text}'")
    return int(number)


def is_wanted(flags: Namespace) -> bool:
    return flags.gdb is not None or flags.html is not None


def run(image: bytes, argv: list[str], settings: Settings, flags: Namespace, observation: Observation) -> int:
    if flags.gdb is not None:
        return _serve(image, argv, settings, flags)
    file = ReportFile(observation.claim(flags.html, "--html"))
    intel = flags.trace_syntax and flags.trace_syntax == "intel"
    settings.observers = [*settings.observers, PageRecorder(argv, file.write, flags.html_steps, intel).tracer]
    return observation.run(image, argv, settings).exit_status


def _serve(image: bytes, argv: list[str], settings: Settings, flags: Namespace) -> int:
    for name, value in vars(flags).items():
        if value and name.partition("_")[0] in _NOT_WITH_GDB and name != "html_steps":
            raise UsageError(f"--gdb cannot be combined with --{name.replace('_', '-')}")
    settings.bind = bind_to_libc
    try:
        listener = listen(flags.gdb)
    except OSError as error:
        raise UsageError(f"cannot listen on port {flags.gdb}: {os.strerror(error.errno or 0)}") from None
    with listener, Debugger(image, argv, settings, terminal=False) as debugger:
        debugger.on_message = lambda diagnostic: console.report([diagnostic])
        target = shlex.quote(f"target remote 127.0.0.1:{listener.getsockname()[1]}")
        print(f"tcc-py: waiting for a debugger: gdb -ex {target}", file=sys.stderr, flush=True)
        return Stub(debugger).serve(listener)
