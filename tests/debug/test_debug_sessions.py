"""Each file in sessions/ names a program, and then is a transcript of `tcc-py debug` with addresses left out.

`python test_debug_sessions.py FILE` rewrites a transcript's answers.
"""

import os
import re
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent))
from harness import build, tcc_py
from tcc_py.debug import DebugError, Debugger
from tcc_py.debug.commands import Interpreter
from tcc_py.debug.commands.interpreter import COMMANDS

HERE = Path(__file__).resolve().parent
PROMPT = "(tcc-py) "


def transcript(path):
    first, *lines = path.read_text().splitlines()
    said = [first + "\n"]
    with Debugger(build(first.removeprefix("# "), "-g")) as debugger:
        debugger.on_output = lambda data: said.append(f"| {data.decode().rstrip()}\n")
        shell = Interpreter(debugger, lambda line: said.append(line + "\n"))
        for line in (line for line in lines if line.startswith(PROMPT)):
            said.append(line + "\n")
            try:
                shell.execute(line.removeprefix(PROMPT))
            except DebugError as error:
                said.append(f"error: {error}\n")
            if "who-wrote" in line and said[-1].startswith("=>"):
                said.pop()
    text = re.sub(r"0x[0-9a-f]{6,} in |(?<=\w)\+\d+(?=>)", "", "".join(said))
    return re.sub(
        r"(?m)^#0  \w+ \(\)\n(?=#[1-9].* at \w+\.c)#\d+ +", "(in the library) ", re.sub(r"0x[0-9a-f]{6,}", "0x…", text)
    )


@pytest.mark.parametrize("path", sorted(HERE.glob("sessions/*.txt")), ids=lambda path: path.stem)
def test_session(path, libc, monkeypatch):
    monkeypatch.chdir(HERE / "programs")
    assert transcript(path) == path.read_text()


def test_commands_come_from_standard_input_and_a_failed_one_sets_the_status(libc, folder):
    Path("name.txt").write_text("Ada\n")
    script = "\ufeffbreak greet\r\n\r\nrun\r\nprint user->name\r\nprint nothing\r\ncontinue\r\n"
    done = tcc_py("debug", HERE / "programs/crash.c", "--stdin", "name.txt", input=script)
    assert done.stdout.endswith('$1 = "Ada"\nname? 5 letters\n[The program exited normally]\n')
    assert (done.returncode, done.stderr) == (1, 'No symbol "nothing" in current context.\n')


def test_no_command_raises_anything_else_whatever_it_is_given(libc, monkeypatch):
    monkeypatch.chdir(HERE / "programs")
    arguments = ["", "-1", "0", "*0", "/", "/9z 1", "'", '"%c", -1', "$99", "main", "user", "1.5", "a:b", ",", "²"]
    arguments += [
        "(void)0",
        "*(char(*)[1L<<40])&user",
        "*(void*)&user",
        "if",
        "$xmm0",
        "({1;})",
        "(int){1}",
        "1e999",
        "user@-1",
    ]
    with Debugger(build("crash.c", "-g")) as debugger:
        shell = Interpreter(debugger, lambda line: None)
        for place in "start", "continue", "goto 0":
            debugger.type(b"Ada\n")
            shell.execute(place)
            for name in COMMANDS.keys() - {"quit", "commands", "run", "start", "starti", "strings"}:
                step = debugger.step_number
                for argument in arguments:
                    try:
                        shell.execute(f"{name} {argument}")
                    except DebugError as error:
                        assert str(error)
                shell.execute("delete")
                shell.execute("undisplay")
                debugger.go_to(step)


if __name__ == "__main__":
    paths = [Path(name).resolve() for name in sys.argv[1:]]
    os.chdir(HERE / "programs")
    for path in paths:
        path.write_text(transcript(path))
