"""What runs give back. All of it is plain data, and pickles."""

from typing import Any, NamedTuple

from ..diagnostics import BuildError, Diagnostic, render

_REGISTERS = "rax rcx rdx rbx rsp rbp rsi rdi r8 r9 r10 r11 r12 r13 r14 r15 rip rflags"


class Finding(NamedTuple):
    """A mistake that `--check` has found."""

    kind: str  # such as "heap-buffer-overflow"
    message: str
    file: str | None
    line: int | None
    function: str
    notes: list[str]
    stack: list[tuple[str, str | None, int | None]]  # function, file and line, innermost first


class Result(NamedTuple):
    """How a run ended. A crash or a limit is a result like any other."""

    status: int  # as a shell gives it: 128 + N after signal N, and 124 at a limit
    outcome: str  # "exited", "signal" or "limit"
    stdout_bytes: bytes
    stderr_bytes: bytes
    signal: int | None = None  # by Linux's numbers
    limit: str | None = None  # "time", "instructions" or "output"
    instructions: int | None = None  # None if they were not counted
    peak_memory: int | None = None  # in bytes; None for a native run
    findings: tuple[Finding, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()  # the emulator's account of a crash, a limit or a refusal

    @property
    def stdout(self) -> str:
        return decode(self.stdout_bytes)

    @property
    def stderr(self) -> str:
        return decode(self.stderr_bytes)

    @property
    def explanation(self) -> str:
        """What `tcc-py emu` would show on standard error: the program's own messages, then the emulator's."""
        told = "".join(render(diagnostic, False) + "\n" for diagnostic in self.diagnostics)
        return self.stderr_bytes.decode(errors="replace") + told


class Step(NamedTuple):
    """One instruction that ran. A whole call to the C library is one step, unless everything is traced."""

    number: int  # of all the instructions that have run, from 1
    address: int
    text: str
    function: str
    file: str | None
    line: int | None
    changed: dict[str, int]  # the registers that it wrote and the flags that it changed, with their new values
    store: tuple[int, bytes] | None  # the address that it wrote to, and the bytes
    call: str | None  # the library function or system call that it went to
    thread: int
    state: tuple[int, ...]

    @property
    def registers(self) -> dict[str, int]:
        """The general registers, rip and rflags, just after it."""
        return dict(zip(_REGISTERS.split(), self.state, strict=True))


class CallError(Exception):
    """A function did not return: it crashed, reached a limit, called `exit`, or `--check` stopped it."""

    def __init__(self, function: str, result: Result) -> None:
        super().__init__(function, result)
        self.function = function
        self.result = result

    def __str__(self) -> str:
        result = self.result
        if result.findings:
            ending = f"failed a check: {result.findings[0].kind}"
        elif result.limit:
            ending = f"reached the limit on {result.limit}"
        else:
            ending = "crashed" if result.signal else f"exited with status {result.status}"
        return f"{self.function} {ending}\n{result.explanation}".rstrip()


def is_about_the_program(raised: Any) -> bool:
    """As a module's `__tracebackhide__`, this makes pytest show the test and the message without our frames."""
    return isinstance(raised and raised.value, BuildError | CallError)


def encode(text: str | bytes) -> bytes:
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
