"""Emulates a whole program in a fresh Python, so that nothing it does can harm the caller or hold its lock.

The child reads one pickled Job from its standard input, and writes pickles to its standard output: lists of steps,
if it is tracing, then an Ending or an exception. The emulated program never has those two descriptors. The child
stops when its input is closed, which also happens if the parent dies. This module is outside `api` so that the child
need not import all of that.
"""

import _thread
import os
import pickle
import signal
import sys
from collections.abc import Generator
from contextlib import suppress
from functools import lru_cache
lazy import subprocess
lazy from typing import Any

from . import emu
from .diagnostics import BuildError
lazy from .emu.observers.findings import Finding
lazy from .emu.observers.instructions import Instruction
lazy from .emu.observers.steps import Step, trace
lazy from .emu.observers.watching import Selection
lazy from .emulating import bind_to_libc, checks_for

type Fields = tuple[Any, ...]  # those of a tcc_py.Step
type Ending = tuple[emu.Result, list[dict[str, Any]]]  # with the fields of each tcc_py.Finding

_FIRST_BATCH, _LARGEST_BATCH = 16, 2048
_SECONDS_TO_STOP = 5


class Job:
    def __init__(self, image: bytes, argv: list[str], settings: emu.Settings) -> None:
        self.image = image
        self.argv = argv
        self.settings = settings
        self.selection: tuple[bool, list[str]] | None = None  # what to trace: everything, or which functions


def perform(job: Job) -> Generator[list[Fields] | Ending]:
    """The parent's side."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    pipe = subprocess.PIPE
    child = subprocess.Popen(command, 0, None, pipe, pipe, pipe, pass_fds=job.settings.stdio, start_new_session=True)
    assert child.stdin and child.stdout and child.stderr
    try:
        with suppress(BrokenPipeError), open(child.stdin.fileno(), "wb", closefd=False) as request:
            pickle.dump(job, request)
        with open(child.stdout.fileno(), "rb", closefd=False) as replies:
            while isinstance(reply := pickle.load(replies), list):
                yield reply
    except EOFError, pickle.UnpicklingError:
        last_words = child.stderr.read().decode(errors="replace")
        raise RuntimeError(f"the emulator's process died with status {child.wait()}\n{last_words}".rstrip()) from None
    finally:
        for stream in child.stdin, child.stdout, child.stderr:
            stream.close()
        with suppress(subprocess.TimeoutExpired):
            child.wait(_SECONDS_TO_STOP)
        child.kill()
        child.wait()
    if isinstance(reply, Exception):
        raise reply
    yield reply


def serve() -> None:
    """The child's side."""
    job: Job = pickle.load(sys.stdin.buffer)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _thread.start_new_thread(_interrupt_when_abandoned, (_thread.get_ident(),))
    replies = _replies(job)
    try:
        for reply in replies:
            sys.stdout.buffer.write(pickle.dumps(reply))
            sys.stdout.buffer.flush()
    except KeyboardInterrupt, BrokenPipeError:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        replies.close()  # which removes the program's private /tmp
    os._exit(0)


def _interrupt_when_abandoned(main_thread: int) -> None:
    os.read(0, 1)
    signal.pthread_kill(main_thread, signal.SIGINT)


def _replies(job: Job) -> Generator[list[Fields] | Ending | BuildError]:
    findings: list[Finding] = []
    settings = job.settings
    settings.bind = bind_to_libc
    try:
        settings.observers = checks_for(job.image, findings) if settings.checked else []
        if job.selection is None:
            result = emu.emulate(job.image, job.argv, settings)
        else:
            result = yield from _steps(job, *job.selection)
    except BuildError as error:
        yield error
    else:
        yield result, [vars(finding) for finding in findings]


def _steps(job: Job, everything: bool, functions: list[str]) -> Generator[list[Fields], None, emu.Result]:
    batch, size = [], _FIRST_BATCH
    for item in trace(job.image, job.argv, job.settings, Selection(everything, functions)):
        if isinstance(item, Step):
            batch.append(_fields(item))
            if len(batch) == size:
                yield batch
                batch, size = [], min(2 * size, _LARGEST_BATCH)
    yield batch
    assert isinstance(item, emu.Result)
    return item


def _fields(step: Step) -> Fields:
    changed = step.registers | step.flags
    if step.vector:
        changed[step.vector[0]] = int.from_bytes(step.vector[1], "little")
    call = step.call and step.call.name
    return step.number, *_fixed_fields(step.instruction), changed, step.store, call, step.thread, step.after


@lru_cache(1 << 16)
def _fixed_fields(instruction: Instruction) -> Fields:
    text = " ".join(instruction.text.split())
    return instruction.address, text, instruction.function, *(instruction.line or (None, None))
