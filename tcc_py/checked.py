"""Whether a finished program holds C that was compiled with --check."""

from .diagnostics import Diagnostic
from .elf.executable import Executable, read_executable
from .elf.model import COMPILED, HAND_WRITTEN


def has_checked_c(program: Executable) -> bool:
    return program.symbol_map.named("__check_start") is not None


def warnings_if_unchecked(image: bytes) -> list[Diagnostic]:
    """For --check with no C source. A silent run would pass for a clean one. A stripped program cannot tell."""
    program = read_executable(image, "the program")
    origins = {origin for *_, origin in program.origins}
    is_assembly = HAND_WRITTEN in origins and COMPILED not in origins
    if is_assembly or has_checked_c(program) or not program.symbol_map.by_address:
        return []
    note = Diagnostic("note", "name its .c files here, or give --check when they are compiled")
    return [Diagnostic("warning", "this program's C was compiled without --check, and is not checked", notes=[note])]
