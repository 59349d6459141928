"""What the emulator needs from the rest of the toolchain, for the commands and the Python interface alike."""

lazy from .binding import bind
lazy from .elf.executable import Executable, read_executable
lazy from .elf.model import HAND_WRITTEN
lazy from .emu import Observer
lazy from .emu.observers.convention import ConventionChecker
lazy from .emu.observers.findings import Finding, FindingCollector
lazy from .emu.settings import Binding


def bind_to_libc(program: Executable) -> Binding:
    """For `Settings.bind`. The linker is imported only if a program turns out to need it."""
    return bind(program)


def assembly_checks(image: bytes, findings: list[Finding]) -> list[Observer]:
    """What `--check` needs of the emulator: nothing, unless the program has hand-written code."""
    if not any(origin == HAND_WRITTEN for *_, origin in read_executable(image, "the program").origins):
        return []
    return [ConventionChecker(findings)]


def checks_for(image: bytes, findings: list[Finding]) -> list[Observer]:
    """Observers that add all of a checked program's mistakes to `findings`, in assembly and in C."""
    return [*assembly_checks(image, findings), FindingCollector(findings)]
