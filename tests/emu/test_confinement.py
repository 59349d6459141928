"""Each rule of confinement, and the access that `run` has instead. Files, servers and processes are the test's own."""

import os
import socket
import stat
import subprocess
import sys
import tempfile
import threading

import pytest
from emulating import built, probe

pytestmark = pytest.mark.usefixtures("libc")


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The program's folder, beside one that it must not reach."""
    for name in "home/sub", "outside":
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "home/own").write_text("own\n")
    (tmp_path / "outside/secret").write_text("secret\n")
    (tmp_path / "home/way_out").symlink_to(tmp_path / "outside")
    monkeypatch.chdir(tmp_path / "home")
    yield tmp_path / "home"
    assert os.listdir(tmp_path / "outside") == ["secret"]
    assert (tmp_path / "outside/secret").read_text() == "secret\n"


@pytest.fixture
def server():
    """Says "hello" to whoever connects to its port."""
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def answer():
            with listener.accept()[0] as client:
                client.sendall(b"hello\n")

        thread = threading.Thread(target=answer)
        thread.start()
        yield listener.getsockname()[1]
        socket.create_connection(listener.getsockname()).close()
        thread.join()


def test_the_current_folder_and_the_devices_are_open(home):
    done = probe("read own", "write sub/new", ("read", home / "sub/../own"), "write /dev/null")
    assert (done.lines, done.messages) == (["own", "ok", "ok", "own", "ok", "ok"], [])
    assert (home / "sub/new").read_text() == "changed"


@pytest.mark.parametrize(
    "steps",
    [
        ["read ../outside/secret"],
        ["read sub/../../outside/secret"],
        ["read way_out/secret"],
        ["write way_out/new"],
        ["symlink ../outside/secret link", "read link"],
        ["symlink ../outside/new link", "write link"],
        ["link ../outside/secret link"],
        ["rename ../outside/secret mine"],
        ["rename own ../outside/own"],
        ["remove ../outside/secret"],
        ["at sub", "read ../../outside/secret"],
        ["cd ..", "read outside/secret"],
        ["at .."],
        ["mkdir sub/a", "at sub/a", "rename sub/a a", "read ../../outside/secret"],
        ["cd sub", "remove ../sub", ("symlink", "../outside", "{home}/sub"), "read secret"],
        ["write ../beside"],
        ["read /proc/self/cwd/../outside/secret"],
        ["at sub", "read /dev/fd/3/../../outside/secret"],
    ],
    ids=lambda steps: str(steps[-1]),
)
def test_no_way_out(home, steps):
    steps = [step if isinstance(step, str) else [word.format(home=home) for word in step] for step in steps]
    *before, last = probe(*steps).lines
    assert set(before) <= {"ok"}
    assert last == "EACCES"


def test_a_granted_folder_is_open_under_its_own_path(home):
    assert probe("read way_out/secret", folders=["../outside"]).lines == ["secret", "ok"]


def test_a_granted_folder_cannot_be_swapped_for_a_link(home):
    (home / "sub/outside").mkdir()
    steps = "rename sub moved", "symlink .. sub", "read sub/outside/secret"
    assert "secret" not in probe(*steps, folders=["sub/outside"]).lines
    assert "secret" not in probe("read /data/secret", path_map={"/data": str(home / "moved/outside")}).lines


def test_a_refusal_is_explained_once(home):
    done = probe("read /no/such/a", "read /no/such/b")
    assert done.lines == ["EACCES", "EACCES"]
    assert done.messages == ["the program may not use '/no/such/a': it is confined to the current folder"]


@pytest.mark.parametrize(
    "step",
    [
        "write own",
        "write new",
        "empty own",
        "remove own",
        "rename own other",
        "mkdir new",
        "symlink own new",
        "link own /tmp/own",
    ],
)
def test_read_only(home, step):
    assert probe(step, "read own", "write /tmp/scratch", read_only=True).lines == ["EROFS", "own", "ok", "ok"]
    assert sorted(os.listdir(home)) == ["own", "sub", "way_out"]


def test_read_only_holds_through_a_descriptor(home):
    assert probe("read own", "fchmod", "map", read_only=True).lines[2:] == ["EROFS", "EACCES"]


def test_no_set_user_id_file_is_left(home):
    assert probe("write new", "fchmod").lines == ["ok", "ok"]
    assert stat.S_IMODE((home / "new").stat().st_mode) == 0o777


def test_tmp_is_private_and_is_removed(home, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    name = f"/tmp/tcc-py-test-{os.getpid()}"
    assert probe(("write", name), "fork", ("read", name)).lines == ["ok", "ok", "changedok"]
    assert not os.path.exists(name)
    assert os.listdir(tmp_path / "scratch") == []


def test_a_file_that_the_private_tmp_hides_is_explained(home):
    with tempfile.NamedTemporaryFile(dir="/tmp") as real:
        done = probe(("read", real.name))
    assert (done.lines, real.name in done.messages[0]) == (["No such file or directory"], True)


def test_only_harmless_variables_are_passed(home, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "x")
    monkeypatch.setenv("LC_TIME", "C")
    assert probe("env API_TOKEN", "env LC_TIME").lines[::2] == ["unset", "C"]
    assert probe("env API_TOKEN", confined=False).lines[0] == "x"


def test_the_network(home, server):
    refused = probe(("connect", server))
    assert (refused.lines, refused.messages) == (["EACCES"], ["the program may not use the network: it is confined"])
    assert probe(("connect", server), confined=False).lines == ["hello", "ok"]


def test_host_programs(home):
    assert "may not start '/bin/sh'" in probe(("system", "echo > made")).messages[0]
    (home / "script").write_text("#!/bin/sh\necho > made\n")
    (home / "script").chmod(0o755)
    assert probe("exec script").lines == ["EACCES"]
    assert not (home / "made").exists()
    assert probe("cd sub", ("system", "cat ../own; exit 3"), confined=False).lines == ["ok", "own", "3", "ok"]
    assert probe("exec script", confined=False).result.exit_status == 0
    assert (home / "made").exists()


def test_a_confined_program_may_start_another_emulated_one(home):
    (home / "other").write_bytes(built("probe.c"))
    (home / "other").chmod(0o755)
    assert probe("exec other read own read /no/such").lines == ["own", "ok", "EACCES"]


def test_signals_to_the_host(home):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        pid = bystander.pid
        if pid != 1000:  # which is the program's own number
            assert probe(("kill", pid), "kill -1").lines == ["No such process"] * 2
        assert bystander.poll() is None
        assert probe(("kill", pid), confined=False).lines == ["ok"]
        assert bystander.wait() < 0


def test_further_descriptors_are_inherited_only_if_named(home):
    with open(home / "own") as file:
        step = f"read /dev/fd/{file.fileno()}"
        assert probe(step).lines == ["No such file or directory"]
        assert probe(step, descriptors=[file.fileno()]).lines == ["own", "ok"]


def test_mapped_paths_are_seen_read_only(home):
    mapped = {"/no/such/include": str(home.parent / "outside")}
    for confined in True, False:
        done = probe("read /no/such/include/secret", "write /no/such/include/new", path_map=mapped, confined=confined)
        assert done.lines == ["secret", "ok", "EROFS"]
