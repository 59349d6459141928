"""Spreads tasks over forked processes.

A worker is forked at the moment it is needed, so it inherits whatever its tasks refer to (above all a parsed file,
which would cost more to pickle than to parse) and only results travel back. A task may itself call `map`: the files
of a build are tasks, and so are the pieces of one file. Two pipes keep all these processes in step:

- `_idle` holds one byte for each core that nobody is using. A process takes a byte before it forks, and gives its own
  back when it runs out of tasks. So a core that has finished the small files goes on to help with the large one.
- Each `map` has a pipe that holds a single number, its next task. Whoever reads the number has claimed that task, and
  writes back the one after it. The heaviest tasks go first, so that the last to finish are short.
"""

import os
from collections.abc import Callable, Sequence
from itertools import accumulate
lazy import pickle
lazy import signal
lazy import traceback
lazy from typing import Any, NoReturn

from .diagnostics import BuildError

type Outcomes = dict[int, Any]  # by place in the queue: a task's result, or the exception it raised

_MAX_JOBS = 256  # their bytes must fit in a pipe
_ORPHAN_CHECK_SECONDS = 0.1


def core_count() -> int:
    return os.process_cpu_count() or 1


class Workers:
    """A budget of `jobs` busy processes, counting this one. With the default of one, nothing is ever forked."""

    def __init__(self, jobs: int = 1) -> None:
        self._jobs = min(jobs, _MAX_JOBS) if hasattr(os, "fork") else 1
        self._idle: tuple[int, int] | None = None
        self._holds_core = True

    def map[Result](self, task: Callable[[int], Result], weights: Sequence[int], worth_a_fork: int) -> list[Result]:
        """`[task(0), task(1), ...]`. Each worker must have tasks of weight `worth_a_fork` waiting for it.

        If tasks fail, the exception raised is the same for any number of workers.
        """
        order = sorted(range(len(weights)), key=lambda index: -weights[index])
        # waiting[place] is the weight of the tasks that come after that place in the queue.
        waiting = list(accumulate((weights[index] for index in order[:0:-1]), initial=0))[::-1]
        if self._jobs == 1 or waiting[0] < worth_a_fork:
            results = [task(index) for index in order]
        else:
            results = self._share(lambda place: task(order[place]), [weight // worth_a_fork for weight in waiting])
        return [result for _, result in sorted(zip(order, results, strict=True))]

    def _share[Result](self, task: Callable[[int], Result], workers_wanted: list[int]) -> list[Result]:
        queue = _Queue(len(workers_wanted))
        workers: list[_Worker] = []

        def hire_then_work(place: int) -> Result:
            while len(workers) < workers_wanted[place] and self._take_core():
                try:
                    workers.append(_Worker(lambda: self._work_as_helper(queue, task)))
                except BlockingIOError:  # out of processes: those we have will do
                    break
            return task(place)

        try:
            outcomes = queue.drain(hire_then_work)
            if workers:
                self._release_core()
                for worker in workers:
                    outcomes |= worker.collect()
                self._holds_core = self._take_core()
        finally:
            for worker in workers:
                worker.end()
            queue.close()
        results = [outcomes[place] for place in sorted(outcomes)]
        for result in results:
            if isinstance(result, Exception):
                raise result
        return results

    def _work_as_helper(self, queue: _Queue, task: Callable[[int], object]) -> Outcomes:
        self._holds_core = True
        outcomes = queue.drain(task)
        self._release_core()
        return outcomes

    def _idle_cores(self) -> tuple[int, int]:
        if self._idle is None:
            self._idle = os.pipe()
            os.set_blocking(self._idle[0], False)
            os.write(self._idle[1], bytes(self._jobs - 1))
        return self._idle

    def _take_core(self) -> bool:
        try:
            return bool(os.read(self._idle_cores()[0], 1))
        except BlockingIOError:
            return False

    def _release_core(self) -> None:
        if self._holds_core:
            os.write(self._idle_cores()[1], b"\0")
            self._holds_core = False


class _Queue:
    """Hands out the numbers below `length`, each to exactly one process."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._reader, self._writer = os.pipe()
        self._put(0)

    def _put(self, place: int) -> None:
        os.write(self._writer, place.to_bytes(8))

    def _get(self) -> int:
        return int.from_bytes(os.read(self._reader, 8))

    def drain(self, task: Callable[[int], object]) -> Outcomes:
        outcomes: Outcomes = {}
        while True:
            place = self._get()
            self._put(place + 1)
            if place >= self._length:
                return outcomes
            try:
                outcomes[place] = task(place)
            except Exception as error:
                outcomes[place] = error
                self._get()
                self._put(self._length)  # tasks that have not begun are not needed

    def close(self) -> None:
        os.close(self._reader)
        os.close(self._writer)


class _Worker:
    """A forked process that calls one function and sends back what it returns."""

    def __init__(self, work: Callable[[], Outcomes]) -> None:
        import pickle  # noqa: F401 (once here, not again in every worker)

        parent = os.getpid()
        self._reader, writer = os.pipe()
        self._pid = os.fork()
        if self._pid == 0:
            _serve(work, writer, parent)
        os.close(writer)

    def collect(self) -> Outcomes:
        try:
            with open(self._reader, "rb", closefd=False) as stream:
                outcomes: Outcomes = pickle.load(stream)
        except EOFError, pickle.UnpicklingError:
            hint = "if memory ran out, -j1 needs less of it"
            raise BuildError.at(None, "a worker process died before it had finished", hint) from None
        return outcomes

    def end(self) -> None:
        os.close(self._reader)
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)


def _serve(work: Callable[[], Outcomes], writer: int, parent: int) -> NoReturn:
    try:

        def leave_if_orphaned(*_: object) -> None:
            if os.getppid() != parent:
                os._exit(1)

        signal.signal(signal.SIGALRM, leave_if_orphaned)
        signal.setitimer(signal.ITIMER_REAL, _ORPHAN_CHECK_SECONDS, _ORPHAN_CHECK_SECONDS)
        outcomes = work()
        for outcome in outcomes.values():
            if isinstance(outcome, Exception) and not isinstance(outcome, BuildError):
                _keep_traceback(outcome)
        with open(writer, "wb") as stream:
            stream.write(pickle.dumps(outcomes, pickle.HIGHEST_PROTOCOL))
    finally:
        os._exit(0)


def _keep_traceback(error: Exception) -> None:
    """Pickling drops an exception's traceback, but keeps its attributes."""
    vars(error).setdefault("worker_traceback", "".join(traceback.format_exception(error)))
