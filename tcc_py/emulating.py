"""What the emulator needs from the rest of the toolchain, for the commands and the Python interface alike."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .elf.executable import Executable
    from .emu import Observer
    from .emu.observers.findings import Finding
    from .emu.settings import Binding


def bind_to_libc(program: Executable) -> Binding:
    """For `Settings.bind`. The linker is imported only if a program turns out to need it."""
    from .binding import bind

    return bind(program)


def assembly_checks(image: bytes, findings: list[Finding]) -> list[Observer]:
    """What `--check` needs of the emulator: nothing, unless the program has hand-written code."""
    from .elf.executable import read_executable
    from .elf.model import HAND_WRITTEN

    if not any(origin == HAND_WRITTEN for *_, origin in read_executable(image, "the program").origins):
        return []
    from .emu.observers.convention import ConventionChecker

    return [ConventionChecker(findings)]


def checks_for(image: bytes, findings: list[Finding]) -> list[Observer]:
    """Observers that add all of a checked program's mistakes to `findings`, in assembly and in C."""
    from .emu.observers.findings import FindingCollector

    return [*assembly_checks(image, findings), FindingCollector(findings)]
