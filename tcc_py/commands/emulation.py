"""The emulator's side of the command line: its flags, and running an executable under them."""

import os
lazy from argparse import ArgumentParser, ArgumentTypeError, Namespace

from .. import console
from ..console import UsageError
from ..emu import Observer, Result, Settings, emulate
from ..emulating import bind_to_libc
lazy from ..diagnostics import Diagnostic
lazy from ..emu.linux.host import allow_more_descriptors
lazy from ..emu.linux.programs import default_environment

_BYTES = {"K": 1 << 10, "M": 1 << 20, "G": 1 << 30}
_COUNTS = {"K": 10**3, "M": 10**6, "G": 10**9}


def add_arguments(parser: ArgumentParser) -> None:
    access = parser.add_argument_group("access (by default: the current folder, and a private /tmp)")
    access.add_argument("--dir", action="append", default=[], metavar="FOLDER", help="grant another folder")
    access.add_argument("--read-only", action="store_true", help="forbid changes to the granted folders")
    access.add_argument("--env", action="append", default=[], metavar="NAME[=VALUE]", help="pass on or set a variable")
    access.add_argument("--sysroot", metavar="FOLDER", help="where a dynamically linked program's libraries are")
    limits = parser.add_argument_group("limits, for all the program's processes together (K, M and G may follow)")
    limits.add_argument("--max-instructions", type=count, metavar="N", help="stop with status 124 after this many")
    limits.add_argument("--timeout", type=_seconds, metavar="SECONDS", help="stop with status 124 after this long")
    limits.add_argument("--max-output", type=size, metavar="SIZE", help="stop with status 124 if it writes more")
    limits.add_argument("--max-memory", type=size, metavar="SIZE", help="past this, allocation fails")
    limits.add_argument("--max-processes", type=count, metavar="N", help="past this, fork and pthread_create fail")
    limits.add_argument("--stack-size", type=size, metavar="SIZE", help="of the main thread (default: 8M)")


def _quantity(text: str, units: dict[str, int], example: str) -> float:
    number = text.upper().removesuffix("B").removesuffix("I") if units is _BYTES else text.upper()
    try:
        value = float(number[:-1]) * units[number[-1]] if number[-1:] in units else float(number)
    except ValueError:
        value = -1
    if not 0 <= value < 1 << 62:
        raise ArgumentTypeError(f"expected {example}, not '{text}'")
    return value


def size(text: str) -> int:
    return int(_quantity(text, _BYTES, "a size such as 64M"))


def count(text: str) -> int:
    return int(_quantity(text, _COUNTS, "a number such as 5000 or 10M"))


def _seconds(text: str) -> float:
    return _quantity(text, {"S": 1}, "a number of seconds")


def settings_from(arguments: Namespace, *, confined: bool = True) -> Settings:
    for folder in *arguments.dir, *filter(None, [arguments.sysroot]):
        if not os.path.isdir(folder):
            raise UsageError(f"'{folder}' is not a folder")
    settings = Settings(confined=confined, folders=arguments.dir, read_only=arguments.read_only)
    for name in "sysroot", "timeout", "stack_size", "max_instructions", "max_output", "max_memory", "max_processes":
        if getattr(arguments, name) is not None:
            setattr(settings, name, getattr(arguments, name))
    if arguments.env:
        settings.environment = environment = default_environment(confined)
        for name, equals, value in (entry.partition("=") for entry in arguments.env):
            if equals or name in os.environ:
                environment[name] = value if equals else os.environ[name]
    return settings


class _Messages(Observer):
    def message(self, diagnostic: Diagnostic) -> None:
        console.report([diagnostic])


def _inherited_descriptors() -> list[int]:
    """Those that Python opens itself are not inheritable."""
    open_now = [int(name) for name in os.listdir("/dev/fd") if os.path.exists(f"/dev/fd/{name}")]
    return [fd for fd in open_now if fd > 2 and os.get_inheritable(fd)]


def run_on_console(image: bytes, argv: list[str], settings: Settings) -> Result:
    """As the command's own program: it gets the terminal's signals, and the emulator's messages are shown."""
    allow_more_descriptors()
    settings.forward_signals, settings.bind = True, bind_to_libc
    if not settings.confined:  # such as the pipe of a shell's <(command)
        settings.descriptors = _inherited_descriptors()
    settings.observers = [*settings.observers, _Messages()]
    return emulate(image, argv, settings)
