"""What a debugger builds on: exact counts, slices that change nothing, and one door to the host."""

import contextlib
import os
import random

import pytest
from emulating import build_text, built, run
from tcc_py.emu import Observer, Settings
from tcc_py.emu.linux.kernel import Kernel
from tcc_py.emu.linux.reports import call_stack
from tcc_py.emu.machine import processor

pytestmark = pytest.mark.usefixtures("libc")

RACE = """
#include <pthread.h>
#include <stdio.h>
volatile long count;
void *add(void *unused) { for (int i = 0; i < 100000; i++) count++; return NULL; }
int main(void) {
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, add, NULL);
    for (int i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    printf("%ld\\n", count);
    return count % 251;
}
"""
LOOP = (
    ".text\n.globl _start\n_start: movl $1000, %ecx\n1: decl %ecx\njnz 1b\nmovl $60, %eax\nmovl %ecx, %edi\nsyscall\n"
)


@contextlib.contextmanager
def started(image, *arguments, ask=lambda function, *arguments: function(*arguments), **settings):
    with open(os.devnull, "r+b") as null, Kernel(Settings(stdio=(null.fileno(),) * 3, **settings), ask) as kernel:
        kernel.start(image, ["program", *arguments])
        yield kernel


def test_the_count_is_exact(folder):
    assert run(build_text(folder, "loop.s", LOOP, "-nostdlib"), count_instructions=True).result.instructions == 2004


def test_a_race_is_lost_the_same_way_however_the_run_is_sliced(folder):
    image = build_text(folder, "race.c", RACE)
    whole = run(image, count_instructions=True)
    assert int(whole.output) < 300000
    assert run(image, count_instructions=True).output == whole.output
    rng = random.Random(1)
    with started(image, count_instructions=True) as kernel:
        while not kernel.finished:
            before, steps = kernel.machine.instructions, rng.choice([1, 7, 1000, 30000])
            kernel.run(steps)
            assert kernel.finished or kernel.machine.instructions == before + steps
    assert kernel.result.exit_status == whole.result.exit_status


def test_a_race_is_lost_the_same_way_without_counting(folder):
    image = build_text(folder, "race.c", RACE)
    outputs = {run(image).output for _ in range(3)}
    assert len(outputs) == 1 and 100000 <= int(outputs.pop()) < 300000


def test_counting_may_begin_after_threads_have(folder):
    class Pausing(Observer):
        def forked(self, parent, child):
            parent.kernel.pause()

    with started(build_text(folder, "race.c", RACE), observers=[Pausing()]) as kernel:
        kernel.run()
        before, rip = kernel.machine.instructions, kernel.machine.general.read()[16]
        kernel.run(1)
        assert kernel.machine.instructions == before + 1
        assert 0 < kernel.machine.general.read()[16] - rip < 16


def test_a_run_is_replayed_from_what_the_host_answered(folder):
    answers = []

    def record(function, *arguments):
        try:
            answers.append(function(*arguments))
        except OSError as error:
            answers.append(error)
            raise
        return answers[-1]

    def replay(function, *arguments):
        if isinstance(answer := answers.pop(0), OSError):
            raise answer
        return answer

    class Writes(Observer):
        def __init__(self):
            self.data = []

        def system_call(self, thread, call, result):
            if call.definition.name in ("write", "writev"):
                self.data.append((thread.kernel.machine.instructions, thread.memory.read(call.arguments[1], 16)))

    (folder / "input").write_text("recorded once")
    seen = []
    for ask in record, replay:
        seen.append(Writes())
        steps = ["random", "fork", "read", "input", "write", "output", "remove", "input"]
        with started(built("probe.c"), *steps, ask=ask, observers=seen[-1:], count_instructions=True) as kernel:
            kernel.run()
        (folder / "output").unlink(missing_ok=ask is replay)
    assert seen[0].data == seen[1].data
    assert any(data.startswith(b"recorded once") for _, data in seen[1].data)
    assert (answers, os.listdir(folder)) == ([], [])


def test_a_breakpoint(folder):
    class Breakpoints(Observer):
        def handle_exception(self, thread, exception):
            thread.kernel.pause()
            return exception == processor.BREAKPOINT

    with started(build_text(folder, "loop.s", LOOP, "-nostdlib"), observers=[Breakpoints()]) as kernel:
        memory, after_loop = kernel.current.memory, kernel.current.memory.images[0].entry + 9
        kernel.run(100)
        memory.write(after_loop, b"\xcc", need=0)
        kernel.run()
        assert (kernel.finished, kernel.machine.general.read()[16], kernel.machine.instructions) == (
            False,
            after_loop + 1,
            2002,
        )


def test_a_deadlock_is_named(folder):
    text = "#include <pthread.h>\npthread_mutex_t m;\nint main(void) {\n" + "pthread_mutex_lock(&m);\n" * 2 + "}\n"
    warning, _ = run(build_text(folder, "stuck.c", text), timeout=0.3).result.diagnostics
    assert warning.message.startswith("deadlock")
    assert warning.notes[0].message.endswith("stuck.c:5)")


def test_the_callers_are_found_from_anywhere_in_libc(folder):
    text = """
        #include <stdio.h>
        #include <stdlib.h>
        void show(int i) { char text[99]; snprintf(text, 99, "%s %f", "x", i / 7.0); puts(text); free(malloc(i)); }
        int main(void) { for (int i = 0;; i++) show(i); }
    """
    with started(build_text(folder, "busy.c", text)) as kernel:
        kernel.run(20_000)
        for _ in range(150):
            kernel.run(31)
            own = [frame.function for frame in call_stack(kernel.current) if frame.is_users]
            assert own in (["show", "main"], ["main"])
