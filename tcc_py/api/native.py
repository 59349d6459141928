"""Runs a program on the host's own processor, within limits on time and output."""

import math
import os
import resource
import signal
import subprocess
import threading
import time
from contextlib import suppress

from .. import emu, host
from ..emu.settings import LIMIT, LIMIT_STATUS, SIGNAL
from ..workers import core_count
from .running import Streams

_WATCH_PERIOD = 0.02


def run(image: bytes, argv: list[str], settings: emu.Settings, streams: Streams) -> emu.Result:
    ending, ended = emu.Result(), threading.Event()
    deadline = math.inf if settings.timeout is None else time.monotonic() + settings.timeout
    most_output = math.inf if settings.max_output is None else settings.max_output
    process = _start(image, argv, settings, streams)

    def kill_all() -> None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)

    def watch() -> None:
        while not ended.wait(_WATCH_PERIOD):
            if time.monotonic() > deadline or streams.written() > most_output:
                ending.limit = "time"
                kill_all()

    watcher = threading.Thread(target=watch, daemon=True)
    try:
        watcher.start()
        if settings.timeout is not None:  # in case this process is killed, and so cannot stop that one
            seconds = math.ceil(settings.timeout) * core_count() + 1
            with suppress(OSError):
                resource.prlimit(process.pid, resource.RLIMIT_CPU, (seconds, seconds))
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # unreaped, its number cannot go to another group
    finally:
        ended.set()
        kill_all()
        watcher.join()
        status = process.wait()
    if streams.written() > most_output:
        ending.limit = "output"
    if ending.limit:
        ending.outcome, ending.exit_status = LIMIT, LIMIT_STATUS
    elif status < 0:
        ending.outcome, ending.exit_status, ending.signal = SIGNAL, 128 - status, -status
    else:
        ending.exit_status = status
    return ending


def _start(image: bytes, argv: list[str], settings: emu.Settings, streams: Streams) -> subprocess.Popen[bytes]:
    """From memory: a file just written would be "busy" whenever another thread was starting a process too."""
    with host.file_in_memory("program", image) as file:
        return subprocess.Popen(
            argv,
            executable=f"/proc/self/fd/{file.fileno()}",
            pass_fds=[file.fileno()],
            stdin=streams.descriptors[0],
            stdout=streams.descriptors[1],
            stderr=streams.descriptors[2],
            cwd=settings.cwd,
            env=settings.environment,
            start_new_session=True,
        )
