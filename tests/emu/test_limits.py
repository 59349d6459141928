import pytest
from emulating import probe

pytestmark = pytest.mark.usefixtures("libc", "folder")
across_forks = pytest.mark.parametrize("start", [(), ("fork", "fork")], ids=["one process", "in a grandchild"])


def ending(done):
    return done.result.outcome, done.result.limit, done.result.exit_status


@across_forks
def test_instructions(start):
    done = probe(*start, "spin", max_instructions=300_000)
    assert (ending(done), done.result.instructions) == (("limit", "instructions", 124), 300_000)
    assert done.result.diagnostics[0].location.path.endswith("probe.c")


def test_a_program_that_needs_exactly_the_limit_finishes():
    needed = probe("fork", count_instructions=True).result.instructions
    assert ending(probe("fork", max_instructions=needed)) == ("exited", None, 0)
    assert ending(probe("fork", max_instructions=needed - 1)) == ("limit", "instructions", 124)


@across_forks
def test_time(start):
    assert ending(probe(*start, "spin", timeout=0.1)) == ("limit", "time", 124)


def test_time_while_waiting_for_a_host_program():
    assert ending(probe(("system", "exec sleep 1000"), timeout=0.1, confined=False)) == ("limit", "time", 124)


@across_forks
def test_output(start):
    done = probe(*start, "babble", max_output=1000)
    assert (ending(done), len(done.output)) == (("limit", "output", 124), 1000)


def test_output_to_files_counts(folder):
    assert ending(probe("write a", "write b", max_output=12)) == ("limit", "output", 124)
    assert (folder / "b").read_text() == "ch"


def test_memory_is_shared_out_among_processes():
    full = "Cannot allocate memory"
    assert probe("allocate 40", "allocate 40", "allocate 20", max_memory=64 << 20).lines == ["ok", full, "ok"]
    done = probe("allocate 20", "fork", "allocate 30", "allocate 20", "fork", max_memory=64 << 20)
    assert done.lines == ["ok", "ok", full, "ok", full]
    assert 60 << 20 < done.result.peak_memory < 64 << 20


def test_memory_that_is_protected_afterwards_still_counts():
    assert probe("allocate 40", "protect 40", "allocate 40", max_memory=64 << 20).lines[2] == "Cannot allocate memory"


def test_shared_memory_counts_until_the_last_of_it_is_unmapped():
    assert probe("share 40", "fork", "share 40", max_memory=64 << 20).lines == ["ok", "ok", "Cannot allocate memory"]


def test_a_protected_copy_of_a_file_counts(folder):
    (folder / "large").write_bytes(bytes(3 << 20))
    assert probe("read large", "hide 3", "hide 3", max_memory=4 << 20).lines[-2:] == ["ok", "Cannot allocate memory"]


def test_the_shadow_has_only_an_allowance():
    limits = {"max_memory": 4 << 20, "stack_size": 1 << 20, "checked": True}
    assert probe("shadow 20", "shadow 20", "shadow 20", **limits).lines == ["ok"] * 3
    done = probe("shadow 100", **limits)
    assert (done.result.signal, done.lines) == (9, [])
    assert "outgrown what the limit on memory allows" in done.messages[0]


def test_stacks_share_an_allowance():
    assert probe("stack 7", "stack 7", max_memory=4 << 20).lines == ["ok", "ok"]
    assert probe("stack 7", "fork", max_memory=4 << 20).lines == ["ok", "Cannot allocate memory"]
    assert probe("fork", "fork", "stack 7", max_memory=4 << 20).lines == ["ok"] * 3


def test_processes():
    done = probe("fork", "forks 3", "forks 1", max_processes=5)
    assert done.lines == ["ok", "ok", "Resource temporarily unavailable"]
    assert done.messages == ["the program is at its limit of 5 processes and threads"]


def test_an_unknown_call_is_named_once():
    done = probe("syscall 165", "syscall 165", "syscall 9999")
    assert done.lines == ["Function not implemented"] * 3
    assert [message.split()[3] for message in done.messages] == ["mount", "syscall_9999"]
