"""What to run a program with, and what came of it."""

lazy from collections.abc import Callable, Mapping, Sequence

lazy from tcc_py.diagnostics import Diagnostic
lazy from tcc_py.elf.executable import Executable

lazy from .observer import Observer

EXITED, SIGNAL, LIMIT = "exited", "signal", "limit"
LIMIT_STATUS = 124


class Binding:
    """A dynamically linked program's load bias, a static executable that has what it imports, and what to write where
    so that it finds that."""

    def __init__(self, bias: int, library: Executable, patches: list[tuple[int, bytes]]) -> None:
        self.bias = bias
        self.library = library
        self.patches = patches


class Settings:
    """Each attribute is also a keyword of the constructor."""

    # Access.
    confined = True  # if not, the program may do all that the user may
    cwd: str | None = None  # the host's current folder by default
    folders: Sequence[str] = ()  # granted besides `cwd`
    read_only = False
    source_folders: Sequence[str] = ()  # where else messages may quote source lines from
    source_texts: Mapping[str, str] = {}  # sources that are in no file, by name
    path_map: Mapping[str, str] = {}  # a path in the guest -> the host's file or folder seen there, read-only
    environment: Mapping[str, str] | None = None  # by default the host's; its harmless part, if confined
    stdio: tuple[int, int, int] = (0, 1, 2)  # the host's descriptors, which stay open
    descriptors: Sequence[int] = ()  # more of them, under their own numbers
    forward_signals = False  # pass on the host's signals, such as Ctrl-C; for the main thread only

    # The program.
    executable_path = ""  # for /proc/self/exe
    sysroot: str | None = None  # has the loader and libraries of a dynamically linked program
    bind: Callable[[Executable], Binding] | None = None  # stands in for them if there is no sysroot
    stack_size = 8 << 20

    # Limits, for all of the program's processes together.
    max_instructions: int | None = None
    max_memory: int | None = None  # bytes mapped; stacks have an allowance beside it
    checked = False  # the program was built with --check, so that allowance holds its shadow memory too
    max_output: int | None = None  # bytes written, other than to its own pipes
    max_processes = 1024  # threads included
    timeout: float | None = None  # seconds on the wall clock

    # Observation.
    count_instructions = False
    observers: Sequence[Observer] = ()

    def __init__(self, **values: object) -> None:
        for name, value in values.items():
            if not hasattr(Settings, name):
                raise TypeError(f"unknown setting '{name}'")
            setattr(self, name, value)


class Result:
    def __init__(self) -> None:
        self.outcome = EXITED
        self.exit_status = 0  # as a shell gives it: 128 + N after signal N, and 124 at a limit
        self.signal: int | None = None  # by Linux's numbers
        self.limit: str | None = None  # "instructions", "time" or "output"
        self.instructions: int | None = None  # if they were counted from the start
        self.peak_memory = 0
        self.diagnostics: list[Diagnostic] = []  # crashes, limits and refusals, for the user

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{name}={value!r}' for name, value in vars(self).items() if value)})"
