"""Lua and SQLite, built partly by tcc-py and partly by gcc, GNU ld and musl, do what gcc's own builds do."""

import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from outside import PROGRAMS, Program
from outside.debian import cached, run
from tcc_py.host import own_command

_LUA_SCRIPTS = Path(__file__).resolve().parent.parent / "bench" / "lua"
_RUNS = {
    "lua": [[str(path)] for path in sorted(_LUA_SCRIPTS.glob("*.lua"))],
    "speedtest1": [["--memdb", "--verify", "--size", "5"]],
}
_TIMINGS = re.compile(rb"\d+\.\d+s$", re.MULTILINE)
_MUSL = "/usr/lib/x86_64-linux-musl"
_SECONDS = 600


def _each(command: list[str], inputs: list[str], folder: Path) -> list[str]:
    """Run a compiler on all the inputs, in an empty folder, and give the files that it writes."""
    folder.mkdir(exist_ok=True)
    run(*command, *inputs, cwd=folder)
    return sorted(map(str, folder.iterdir()))


def _cached(name: str, command: list[str], inputs: list[str]) -> list[str]:
    def fill(folder: Path) -> None:
        _each(command, inputs, folder)

    return sorted(map(str, cached(name, fill).iterdir()))


def _links(name: str, program: Program, scratch: Path) -> Iterator[tuple[str, list[str]]]:
    """Each way to build the program, and the command that links it. The first is gcc's own."""
    flags = ["-O2", "-g", "-w", *program.flags]
    att = _cached(f"{name}-gcc-att", ["gcc", *flags, "-S"], program.sources)
    intel = _cached(f"{name}-gcc-intel", ["gcc", *flags, "-S", "-masm=intel"], program.sources)
    objects = _cached(f"{name}-gcc-objects", ["gcc", "-c"], att)
    for_musl = _cached(f"{name}-musl-objects", ["musl-gcc", *flags, "-c"], program.sources)
    cc = own_command("cc")
    yield "gcc alone", ["gcc", *objects, *program.libraries]
    yield "gcc's AT&T assembly", [*cc, *att, *program.libraries]
    yield "gcc's Intel assembly", [*cc, *intel, *program.libraries]
    yield "gcc's objects", [*cc, *objects, *program.libraries]
    musl = [f"{_MUSL}/crt1.o", f"{_MUSL}/crti.o", *for_musl, f"{_MUSL}/libc.a"]
    libgcc = run("gcc", "-print-libgcc-file-name").strip()
    yield "gcc's objects with musl", own_command("ld", *musl, libgcc, f"{_MUSL}/crtn.o")

    assembled = _each([*cc, "-c"], att, scratch / "assembled")
    yield "our assembler's objects, by GNU ld with glibc", ["gcc", *assembled, *program.libraries]
    compiled = _each([*cc, *flags, "-c"], program.sources, scratch / "compiled")
    yield "our compiler's objects, by GNU ld with glibc", ["gcc", *compiled, *program.libraries]
    libc = run(*cc, "-print-file-name=libc.a").strip()
    yield "our compiler's objects, by GNU ld with our libc", ["ld", *compiled, libc]


def _behaviour(name: str, link: list[str], scratch: Path) -> list[tuple[int, bytes]]:
    """The status and output of the link, and of each run after it."""
    executable = str(scratch / name)
    results = []
    for command in [[*link, "-o", executable], *([executable, *arguments] for arguments in _RUNS[name])]:
        done = subprocess.run(command, cwd=scratch, capture_output=True, timeout=_SECONDS, check=False)
        results.append((done.returncode, _TIMINGS.sub(b"", done.stdout + done.stderr)))
        if done.returncode:
            break
    return results


def check(only: list[str]) -> bool:
    passed = True
    for name in (name for name in _RUNS if not only or name in only):
        with tempfile.TemporaryDirectory() as folder:
            links = _links(name, PROGRAMS[name](), Path(folder))
            expected = _behaviour(name, next(links)[1], Path(folder))
            if expected[-1][0]:
                raise SystemExit(f"gcc's own build of {name} fails: {expected[-1]}")
            for title, link in links:
                results = _behaviour(name, link, Path(folder))
                wrong = next((ours for ours, right in zip(results, expected, strict=False) if ours != right), None)
                verdict = f"status {wrong[0]}: {wrong[1][-600:].decode('latin-1')}" if wrong else "passed"
                print(f"mixed-tools: {name} from {title}: {verdict}", flush=True)
                passed = passed and not wrong
    return passed
