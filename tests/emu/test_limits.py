import resource
import subprocess
from functools import partial

import pytest
from emulating import build_text, built, probe, run
from harness import TIMEOUT

from tcc_py.host import own_command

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


def test_a_hole_in_a_file_counts_as_output(folder):
    assert ending(probe("write a", "skip 900", max_output=1000)) == ("exited", None, 0)
    assert ending(probe("write b", "skip 2000", max_output=1000)) == ("limit", "output", 124)
    assert (folder / "b").stat().st_size == len("changed")


@pytest.mark.parametrize(("hard", "last"), [(2000, 1023), (64, 64 - 17)])
def test_a_host_with_few_descriptors(folder, hard, last):
    (folder / "probe").write_bytes(built("probe.c"))
    command = [*own_command(), "emu", "./probe", "--", "leak", "crash"]
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (64, hard))
    done = subprocess.run(command, preexec_fn=limit, capture_output=True, text=True, timeout=TIMEOUT)
    highest, error = done.stdout.splitlines()
    assert last - 4 < int(highest) <= last and error == "Too many open files"
    assert done.returncode == 139 and "null pointer" in done.stderr


def test_a_read_only_folder_gets_no_nameless_file(folder):
    assert probe("nameless .", read_only=True).lines == ["Invalid argument"]


def test_large_transfers_are_whole(folder):
    text = """
        #include <fcntl.h>
        #include <string.h>
        #include <sys/uio.h>
        #include <unistd.h>
        enum { SIZE = 1500001 };
        char a[SIZE], b[SIZE], c[2 * SIZE + 9];
        int main(void) {
            for (int i = 0; i < SIZE; i++) a[i] = i % 251, b[i] = i % 241;
            int fd = open("file", O_RDWR | O_CREAT, 0600);
            struct iovec both[] = {{a, SIZE}, {b, SIZE}}, swapped[] = {{b, SIZE}, {a, SIZE}};
            if (writev(fd, both, 2) != 2 * SIZE || pread(fd, c, sizeof c, 0) != 2 * SIZE) return 1;
            if (lseek(fd, 0, SEEK_SET) || readv(fd, swapped, 2) != 2 * SIZE) return 2;
            return memcmp(c, b, SIZE) || memcmp(c + SIZE, a, SIZE) || b[SIZE - 1] != (char)((SIZE - 1) % 251);
        }
    """
    assert ending(run(build_text(folder, "large.c", text))) == ("exited", None, 0)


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
