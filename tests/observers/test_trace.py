"""The stream of steps, held to the machine itself, and the three ways of writing it."""

import json
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest
from harness import ROOT, build, run_emulated
from tcc_py.emu import Observer, Result, Settings
from tcc_py.emu.linux.kernel import Kernel
from tcc_py.emu.observers.steps import Event, Step, Tracer, trace
from tcc_py.emu.observers.trace_brief import BriefTracer
from tcc_py.emu.observers.trace_text import TextFormat
from tcc_py.emu.observers.watching import Selection

HERE = Path(__file__).parent
EVERYTHING = Selection(everything=True)


@pytest.fixture(scope="module")
def many_calls(libc):
    return build(HERE / "many_calls.c", "-O2")


def items_of(image, folder, selection=None, **settings):
    items = []
    run_emulated(image, folder, observers=[Tracer(items.append, selection), *settings.pop("observers", ())], **settings)
    return items


def steps_of(*arguments, **settings):
    return [item for item in items_of(*arguments, **settings) if isinstance(item, Step)]


def brief_addresses(image, folder, selection):
    texts = []
    run_emulated(image, folder, observers=[BriefTracer(texts.append, selection)])
    return [int(line.split()[0], 16) for line in "".join(texts).splitlines()]


def from_source(text, *flags):
    Path("program.c").write_text(text)
    return build("program.c", *flags)


def test_text_of_each_effect(folder, command):
    Path("effects.s").write_bytes((HERE / "effects.s").read_bytes())
    status, _, _ = command("emu", "-nostdlib", "effects.s", "--trace-file", "trace")
    assert status == 139
    without_addresses = re.sub(r"0x40\w{4}\b", "ADDRESS", re.sub(r"  4\w{5} ", "  ", Path("trace").read_text()))
    assert without_addresses == (HERE / "effects.trace").read_text()


def test_stores_are_those_that_the_machine_makes(many_calls, folder):
    stored = {}

    class Stores(Observer):
        def start(self, kernel):
            def note(address, size, _):
                stored.setdefault(kernel.machine.instructions_begun, set()).update(range(address, address + size))

            kernel.machine.on_access(note, write=True)

    steps = steps_of(many_calls, folder, EVERYTHING, observers=[Stores()])
    assert len(stored) > 1000
    for step, following in pairwise(steps):
        actual = set().union(*(stored.get(number, ()) for number in range(step.number, following.number)))
        address, data = step.store or (0, b"")
        assert actual == set(range(address, address + len(data))), step


def test_registers_are_those_after_a_single_step(many_calls):
    with open(os.devnull, "wb") as null:
        settings = Settings(stdio=(null.fileno(),) * 3)
        steps = [item for item in trace(many_calls, ["p"], settings) if isinstance(item, Step)]
        with Kernel(settings) as kernel:
            kernel.start(many_calls, ["p"])
            for step in steps:
                if step.instruction.repeats:
                    continue
                kernel.run(step.number + (step.call.instructions if step.call else 0) - kernel.machine.instructions)
                assert kernel.machine.general.read() == step.after, step
    assert len(steps) > 500


def test_library_calls_take_one_step(many_calls, folder):
    items = items_of(many_calls, folder)
    steps = [item for item in items if isinstance(item, Step)]
    assert {step.instruction.line[0] for step in steps} == {str(HERE / "many_calls.c")}
    calls = [(step.call.name, step.call.arguments, step.call.result) for step in steps if step.call]
    assert ("printf", '"%s %d %d %d %d\\n", "apple", 10, 37, 1, 38', "17") in calls
    events = [item.text for item in items if isinstance(item, Event)]
    assert {"compare is called by qsort", "qsort returns", "raise returns 0"} <= set(events)
    assert events[-1] == "the program exited with status 0"
    output = b"".join(item.data for item in items if isinstance(item, Event))
    assert output == (HERE / "many_calls.out").read_bytes()


def test_c_lines_head_their_instructions(folder, libc, command):
    Path("hello.c").write_bytes((ROOT / "examples" / "hello.c").read_bytes())
    status, output, text = command("emu", "hello.c", "--trace")
    assert (status, output) == (0, "Hello, world! 7 squared is 49.\n")
    assert re.search(r"^hello.c:5  return n \* n;\n(.* square\+\d+ .*\n)*.* imul .*=49", text, re.M)
    assert re.search(r'call   printf +printf\("Hello, world! 7 squared is %d.\\n", 49\) = 31\n', text)
    assert "\x1b" not in text
    assert " printf+" in command("emu", "hello.c", "--trace-all")[2]
    assert "[rbp-" in command("emu", "hello.c", "--trace-syntax", "intel")[2]


@pytest.mark.parametrize("width", [80, 100, 120])
def test_rows_fit_a_terminal(width, many_calls, folder):
    plain, coloured = [], []
    formats = TextFormat(plain.append, False, width), TextFormat(coloured.append, True, width)
    run_emulated(many_calls, folder, observers=[Tracer(each) for each in formats])
    assert re.sub("\x1b.*?m", "", "".join(coloured)).split() == "".join(plain).split()
    assert max(len(line) for line in "".join(plain).splitlines() if line.startswith(" ")) <= width


def test_source_text_cannot_drive_the_terminal(folder, libc, command):
    Path("a.c").write_bytes(b"int main(void) { return 0; /* \x1b[2J \xff */ }\r\n")
    assert "/* ?[2J ? */ }\n" in command("emu", "a.c", "--trace")[2]


def test_brief_has_a_line_for_each_instruction(folder, libc):
    image = from_source("int main(void) { int n = 0; while (n < 15000) n++; return 0; }")
    *steps, end = items_of(image, folder, EVERYTHING)
    addresses = brief_addresses(image, folder, EVERYTHING)
    assert len(addresses) == end.number > 55_000
    assert all(addresses[step.number - 1] == step.instruction.address for step in steps if isinstance(step, Step))


def test_brief_follows_a_loop_that_the_emulator_stops_to_inspect(folder):
    lines = ".globl _start; _start: mov $3, %ecx; 1: fldpi; fstp %st(0); dec %ecx; jnz 1b; rdtsc; movaps 1(%rsp), %xmm0"
    Path("a.s").write_text(lines + "\n")
    image = build("a.s", "-nostdlib")
    assert brief_addresses(image, folder, None) == [step.instruction.address for step in steps_of(image, folder)]


@pytest.mark.parametrize(("first", "last"), [(1, 5), (50_019, 50_030), (110_001, 110_007)])
def test_range_of_steps(first, last, folder, libc):
    image = from_source("int main(void) { int n = 0; while (n < 40000) n++; return 0; }")
    selection = Selection(everything=True, first_step=first, last_step=last)
    steps = steps_of(image, folder, selection)
    assert [step.number for step in steps] == list(range(first, last + 1))
    assert all(step.after[16] != step.before[16] for step in steps)
    assert [step.instruction.address for step in steps] == brief_addresses(image, folder, selection)


def test_one_function(folder, libc, command):
    Path("a.c").write_text("int g(int n) { return n + 1; }\nint f(int n) { return g(n) * 2; }\nint main() { f(20); }")
    lines = map(json.loads, command("emu", "a.c", "--trace-function", "f", "--trace-format", "json")[2].splitlines())
    steps = [line for line in lines if "step" in line]
    assert {(step["function"], step["file"], step["line"]) for step in steps} == {("f", "a.c", 2)}
    assert [(step["call"]["name"], step["registers"]["rax"]) for step in steps if "call" in step] == [("g", "0x15")]
    status, _, message = command("emu", "a.c", "--trace-function", "mian")
    assert (status, "did you mean 'main'?" in message) == (1, True)


def test_one_function_of_bare_labels(folder, libc, command):
    text = command("emu", ROOT / "examples" / "countdown.s", "--trace-function", "_start", "--trace-format", "brief")[2]
    assert {line.split()[1].partition("+")[0] for line in text.splitlines()} == {"_start"}


def test_processes_and_threads(folder, libc):
    image = from_source("""
        #include <pthread.h>
        #include <sys/wait.h>
        #include <unistd.h>
        static void *work(void *p) { return p; }
        int main(void) {
            pthread_t thread;
            if (!fork())
                return 5;
            wait(0);
            pthread_create(&thread, 0, work, 0);
            return pthread_join(thread, 0);
        }""")
    items = items_of(image, folder, confined=True)
    steps = [item for item in items if isinstance(item, Step)]
    assert {step.thread for step in steps if step.instruction.function == "work"} == {1002}
    assert [step.call.result for step in steps if step.call and step.call.name == "fork"] == ["1001"]
    assert "process 1001 exited with status 5" in [item.text for item in items if isinstance(item, Event)]


def test_code_that_changes_is_decoded_again(folder, libc):
    image = from_source("""
        #include <string.h>
        #include <sys/mman.h>
        int main(void) {
            char *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            memcpy(code, "\\xb0\\x71\\xc3", 3);
            ((void (*)(void))code)();
            code[1]++;
            ((void (*)(void))code)();
        }""")
    texts = [step.instruction.text for step in steps_of(image, folder, EVERYTHING) if not step.instruction.function]
    assert texts == ["mov    $113,%al", "ret", "mov    $114,%al", "ret"]


def test_iterating_runs_no_further_than_it_must(folder, libc):
    items = trace(from_source("int main(void) { for (;;); }"), ["p"])
    assert len([next(items) for _ in range(10_000)]) == 10_000
    items.close()
    *_, result = trace(from_source("int main(void) { return 9; }"), ["p"])
    assert isinstance(result, Result) and result.exit_status == 9


@pytest.mark.parametrize("flag", ["--trace-file", "--report"])
def test_sources_are_not_overwritten(flag, folder, command):
    Path("a.c").write_text("int f;")
    status, _, message = command("emu", flag, "a.c", "b.c")
    assert (status, Path("a.c").read_text()) == (2, "int f;")
    assert "refusing to write over 'a.c'" in message
