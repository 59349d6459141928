"""Whichever way the debugger has come to a step, the state there is that of a fresh run."""

import hashlib
import os
import random
from functools import cache
from pathlib import Path

import pytest
from harness import build
from tcc_py.debug import DebugError, Debugger, timeline
from tcc_py.emu import Settings

PROGRAMS = Path(__file__).parent / "programs"
INPUT = b"1.5\n2\n-7\n40\n"


@cache
def image_of(name):
    return build(PROGRAMS / f"{name}.c", "-g")


def start(name, **keywords):
    debugger = Debugger(image_of(name), [name], Settings(environment={}), **keywords)
    debugger.type(INPUT)
    debugger.type(b"")
    return debugger


def state(debugger):
    kernel, digest = debugger.timeline.kernel, hashlib.sha1()
    for process in kernel.processes.values():
        for region in process.memory.regions if process.threads else ():
            digest.update(repr((process.pid, region.start, region.end, region.protection)).encode())
            pieces = [(region.start, region.shared.view)] if region.shared else process.memory.written(region)
            for address, data in pieces:
                for at in range(0, len(data), 4096):
                    if (page := bytes(data[at : at + 4096])).strip(b"\0"):
                        digest.update(b"%d%s" % (address + at, page))
    threads = [(thread.tid, debugger.fresh_frame(thread).registers) for thread in debugger.threads]
    return threads, debugger.thread.tid, digest.hexdigest(), debugger.transcript


def go_past_signals(debugger, step):
    while debugger.go_to(step).reason == "signal":
        pass


@pytest.fixture
def same_surroundings(libc, folder, monkeypatch):
    """Two runs must get the same random bytes and the same time; and small programs should have many snapshots."""

    def urandom(size):
        return bytes(range(size))

    def time_ns():
        return 10**18

    monkeypatch.setattr(os, "urandom", urandom)
    monkeypatch.setattr("time.time_ns", time_ns)
    monkeypatch.setattr(timeline, "_SNAPSHOT_EVERY", 3001)


@pytest.mark.parametrize("seed", range(int(os.environ.get("TCC_PY_SEEDS", 2))))
@pytest.mark.parametrize(("name", "function"), [("files", "count"), ("family", "work")])
def test_a_random_walk_sees_what_a_fresh_run_sees(same_surroundings, name, function, seed):
    chance, seen, printed = random.Random(seed), [], []
    with start(name) as whole:
        go_past_signals(whole, 10**9)
        length, output = whole.step_number, whole.output
    with start(name, history_size=chance.choice([1 << 28, 1 << 21])) as debugger:
        debugger.on_output = printed.append
        debugger.break_at(function)
        for _ in range(60):
            reverse = chance.random() < 0.5 or debugger.result is not None
            match chance.randrange(6):
                case 0 | 1:
                    go_past_signals(debugger, chance.randrange(debugger.timeline.earliest, length))
                case 2:
                    debugger.step_instruction(reverse, over=chance.random() < 0.5)
                case 3 | 4:
                    debugger.step(reverse, over=chance.random() < 0.5)
                case 5:
                    debugger.resume(reverse)
            if debugger.timeline.settled:
                seen.append((debugger.step_number, state(debugger)))
        debugger.go_to(debugger.timeline.earliest)
        go_past_signals(debugger, 10**9)
        assert (debugger.step_number, b"".join(printed)) == (length, output)
    assert len({step for step, _ in seen}) > 20
    with start(name) as fresh:
        for step, expected in sorted(seen, key=lambda pair: pair[0]):
            if step > fresh.step_number:
                go_past_signals(fresh, step)
            assert state(fresh) == expected, step


def test_history_stays_within_its_size_and_still_reaches_the_start(libc, folder, monkeypatch):
    monkeypatch.setattr(timeline, "_SNAPSHOT_EVERY", 10_000)
    with start("shapes", history_size=1 << 20) as debugger:
        debugger.run_to("factorial")
        history = debugger.timeline.history
        assert debugger.step_number > 1_000_000 and history.size < 1 << 20
        assert debugger.run_to("centre", reverse=True).reason == "arrived"
        assert int(debugger.evaluate("table[7]")) == 0


def test_a_long_journal_loses_its_oldest_part(libc, folder, monkeypatch):
    monkeypatch.setattr(timeline, "_SNAPSHOT_EVERY", 10_000)
    Path("chatty.c").write_text("#include <unistd.h>\nint main(void) { for (int i = 0; i < 9000; i++) getuid(); }")
    with Debugger(build("chatty.c"), history_size=4 << 20) as debugger:
        debugger.resume()
        assert debugger.resume(reverse=True).reason == "start"
        assert debugger.step_number == debugger.timeline.earliest > 0
        with pytest.raises(DebugError, match="no longer in the history"):
            debugger.go_to(0)


def test_the_past_of_a_program_that_has_used_files_cannot_be_changed(libc, folder):
    with start("files") as debugger:
        debugger.run_to("count")
        debugger.run_to("main", reverse=True)
        with pytest.raises(DebugError, match="has used files"):
            debugger.evaluate("signals = 1")


def test_going_back_leaves_a_mapped_file_alone(libc, folder):
    Path("data").write_bytes(b"old")
    Path("map.c").write_text("""
        #include <fcntl.h>
        #include <sys/mman.h>
        void done(void) {}
        int main(void) { char *p = mmap(0, 3, 3, MAP_SHARED, open("data", O_RDWR), 0); *p = 'X'; done(); }""")
    with Debugger(build("map.c")) as debugger:
        debugger.run_to("done")
        assert debugger.resume(reverse=True).reason == "start"
    assert Path("data").read_bytes() == b"Xld"


def test_closing_in_the_past_closes_the_files_of_the_present(libc, folder):
    image_of("files")
    before = sorted(os.listdir("/dev/fd"))
    with start("files") as debugger:
        debugger.run_to("count")
        debugger.go_to(0)
    assert sorted(os.listdir("/dev/fd")) == before
