"""The one owner of the process-wide settings that the stages need from Python."""

import _thread
import gc
import sys

# The parser takes several frames for each level of nesting, and refuses input that would need more than this.
RECURSION_LIMIT = 100_000

_CROWD = 2_000_000  # new objects, or some 300 MB


class tuned_for_building:
    """While any thread is inside this context, the cycle collector is off and recursion may go deep.

    A build makes millions of objects and frees few, so collecting as it goes would take most of its time.
    """

    _lock = _thread.allocate_lock()
    _users = 0
    _collector_was_on = False
    _old_limit = 0

    def __enter__(self) -> None:
        state = tuned_for_building
        with state._lock:
            if state._users == 0:
                state._collector_was_on, state._old_limit = gc.isenabled(), sys.getrecursionlimit()
                gc.disable()
                sys.setrecursionlimit(max(RECURSION_LIMIT, state._old_limit))
            state._users += 1

    def __exit__(self, *exception: object) -> None:
        state = tuned_for_building
        with state._lock:
            state._users -= 1
            if state._users == 0:
                sys.setrecursionlimit(state._old_limit)
                if state._collector_was_on:
                    gc.enable()


def collect_if_crowded() -> None:
    """Called between files, so that the garbage of a build of thousands does not pile up."""
    if gc.get_count()[0] > _CROWD:
        gc.collect(0)


def resume_collecting() -> None:
    """For a command that goes on running long after its build. What the build left is set aside, unexamined."""
    gc.freeze()
    gc.enable()
