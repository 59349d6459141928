"""Passing a recursive call costs a few halts, however many inner calls come to the same address."""

import pytest
from harness import build
from tcc_py.debug import Debugger, timeline

SOURCE = """\
int fib(int n) {
    if (n < 2) return n;
    int a = fib(n - 1);
    int b = fib(n - 2);
    return a + b;
}
int depth(int n) { return n ? depth(n - 1) + 1 : 0; }
int main(void) {
    return fib(20) + depth(5000);
}
"""


@pytest.fixture
def debugger(libc, folder, monkeypatch):
    (folder / "fib.c").write_text(SOURCE)
    advance, halts = timeline.Timeline.advance, []
    monkeypatch.setattr(timeline.Timeline, "advance", lambda *arguments: halts.append(1) or advance(*arguments))
    with Debugger(build(folder / "fib.c", "-g")) as debugger:
        yield debugger
    assert len(halts) < 1000


def place(debugger):
    return debugger.frame.line[1], int(debugger.evaluate("n"))


def test_next_both_ways(debugger):
    debugger.run_to("3")
    start = debugger.step_number
    debugger.next()
    debugger.next()
    assert (place(debugger), int(debugger.evaluate("a")), int(debugger.evaluate("b"))) == ((5, 20), 4181, 2584)
    debugger.next(reverse=True)
    assert place(debugger) == (4, 20)
    debugger.next(reverse=True)
    assert (place(debugger), debugger.step_number) == ((3, 20), start)


def test_finish_from_an_outer_frame(debugger):
    debugger.run_to("5")
    debugger.select_frame(17)
    assert int(debugger.finish().new) == 4181
    assert place(debugger) == (3, 20)


def test_beside_a_watchpoint(debugger):
    debugger.run_to("3")
    debugger.watch("a")
    debugger.step()
    debugger.next()
    debugger.next()
    debugger.next()
    assert place(debugger) == (5, 19)
    assert int(debugger.evaluate("a + b")) == 4181
    debugger.finish()
    assert (debugger.next().reason, int(debugger.evaluate("a"))) == ("watchpoint", 4181)


def test_a_line_back_in_a_function_of_one_line(debugger):
    debugger.run_to("depth")
    debugger.go_to(debugger.step_number + 20_000)
    _, before = place(debugger)
    debugger.next(reverse=True)
    assert before < place(debugger)[1] <= before + 2
