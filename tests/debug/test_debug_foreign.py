"""Other compilers' programs."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import NATIVE, TIMEOUT, tcc_py
from tcc_py.debug import Debugger

SHAPES = Path(__file__).parent / "programs/shapes.c"
PUZZLE = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    char guess[16], secret[] = "nqdm";
    for (volatile int i = 0; i < 4; i++) secret[i]++;
    scanf("%15s", guess);
    puts(strcmp(guess, secret) ? "Wrong." : "Right.");
}"""


def compile_with(line, source):
    compiler, *flags = line.split()
    if not (NATIVE and shutil.which(compiler)):
        pytest.skip(f"there is no {compiler} for x86-64 Linux")
    subprocess.run([compiler, *flags, "-w", source, "-o", "program"], check=True, timeout=TIMEOUT)
    return Path("program").read_bytes()


@pytest.mark.parametrize("line", ["gcc -gdwarf-5 -static", "gcc -gdwarf-4 -Og -static", "clang -gdwarf-5 -static"])
def test_dwarf_of_other_compilers(folder, line):
    with Debugger(compile_with(line, SHAPES)) as debugger:
        debugger.break_at("factorial", condition="n == 2")
        debugger.resume()
        assert [frame.name for frame in debugger.frames()] == ["factorial"] * 3 + ["main"]
        square = debugger.evaluate("square").to_python()
        assert (square["sides"], square["depth"], square["corners"][1]) == (4, -3, {"x": 2, "y": 2})
        assert [int(debugger.evaluate(text)) for text in ("calls", "(int)strlen(square.name)")] == [41, 6]
        debugger.select_frame(2)
        assert int(debugger.evaluate("n")) == 4
        assert int(debugger.finish().new) == 24
        stop = debugger.last_write("table[0]")
        assert (debugger.frame.line[1], int(stop.new) - int(stop.old)) == (51, 199_000)


def test_a_stripped_program_gives_up_its_password(libc, folder):
    Path("puzzle.c").write_text(PUZZLE)
    compile_with("gcc -O1 -s", "puzzle.c")
    script = "input guess\nrun\nbreak strcmp\nreverse-continue\nreverse-finish\n"
    assert re.search(
        r'<main\+\d+>: +call +strcmp +# strcmp\("guess", "oren"\)', tcc_py("debug", "program", input=script).stdout
    )
