"""The process pool. It forks, so each case runs in a Python of its own."""

import signal
import subprocess
import sys
import textwrap

import pytest

from tcc_py.workers import Workers

PRELUDE = "import os, time\nfrom tcc_py.workers import Workers\nfrom tcc_py.diagnostics import BuildError\n"


def python(script):
    return [sys.executable, "-P", "-c", PRELUDE + textwrap.dedent(script)]


def output_of(script):
    return subprocess.run(python(script), stdout=subprocess.PIPE, text=True, timeout=120, check=True).stdout


def test_results_come_in_the_order_of_the_tasks():
    assert Workers().map(lambda index: index * 2, [1, 9, 3], 1) == [0, 2, 4]
    assert Workers().map(str, [], 1) == []
    assert output_of("print(Workers(4).map(str, range(2000), 1) == [*map(str, range(2000))])") == "True\n"


def test_light_work_starts_no_worker():
    assert output_of("print({*Workers(8).map(lambda _: os.getpid(), [900, 50, 49], 100)} == {os.getpid()})") == "True\n"


def test_a_core_that_has_run_out_of_files_helps_with_the_pieces_of_another():
    script = """
        workers = Workers(2)
        helped, helping = os.pipe()
        os.set_blocking(helped, False)

        def piece(_):
            if os.getpid() != first:
                os.write(helping, b"x")
            elif not seen:
                time.sleep(0.02)
                try:
                    seen.append(os.read(helped, 1))
                except BlockingIOError:
                    pass
            return os.getpid()

        first, seen = os.getpid(), []
        large, small = workers.map(lambda file: workers.map(piece, [1] * 2000, 1) if file == 0 else [], [9, 1], 1)
        print(len(set(large)))
    """
    assert output_of(script) == "2\n"


@pytest.mark.parametrize("jobs", [1, 3])
def test_the_same_failure_is_reported_for_any_number_of_workers(jobs):
    script = f"""
        def task(index):
            if index in (20, 21, 40):
                time.sleep(0.05 * (index == 20))
                raise BuildError.at(None, f"task {{index}}")
        try:
            Workers({jobs}).map(task, [1] * 50, 1)
        except BuildError as error:
            print(error)
    """
    assert output_of(script) == "tcc-py: error: task 20\n"


def test_a_worker_that_dies_is_an_error():
    script = """
        first, (died, dying) = os.getpid(), os.pipe()
        def task(index):
            if os.getpid() != first:
                os.write(dying, b"x")
                os._exit(9)
            os.read(died, 1)
        try:
            Workers(2).map(task, [1, 1], 1)
        except BuildError as error:
            print(error)
    """
    assert "a worker process died" in output_of(script)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_its_parent(number):
    script = """
        def task(index):
            os.write(1, b"working\\n")
            time.sleep(100)
        Workers(3).map(task, [1, 1, 1], 1)
    """
    with subprocess.Popen(python(script), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert [process.stdout.readline() for _ in range(3)] == [b"working\n"] * 3
        process.send_signal(number)
        process.communicate(timeout=50)  # returns once every process has closed the pipe
        assert process.returncode == -number
