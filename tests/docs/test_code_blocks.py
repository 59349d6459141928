"""Runs the manual's code blocks. The words after a block's opening fence say how, and are not rendered.

    ```sh           every command must succeed
    ```console      the commands after `$ ` must print what is shown, in which `...` stands for any text
    ```pycon        a doctest, with tcc_py imported
    ```c file=a.c   a file for the page's later blocks; any language will do

Each block runs in a new folder, which holds those files and a copy of examples/. These words may follow:

    in=FOLDER       start in that folder
    needs=make,cmp  skip unless these programs are on PATH
    skip="REASON"   never run
    roughly         addresses, large numbers, flags and the width of columns may differ, as they do when libc changes
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from harness import ROOT, TIMEOUT
from manual import PAGES

import tcc_py
from tcc_py import host

MAINTAINERS_PAGES = {"conformance.md", "development.md", "performance.md"}


def blocks():
    for page, tokens in PAGES.items():
        files = {}
        for fence in (token for token in tokens if token.type == "fence"):
            language, *words = shlex.split(fence.info) or [""]
            options = dict(word.partition("=")[::2] for word in words)
            if page.name in MAINTAINERS_PAGES:
                options["skip"] = "these commands run whole suites and benchmarks"
            if "file" in options:
                files = files | {options["file"]: fence.content}
            else:
                yield pytest.param(language, fence.content, options, files, id=f"{page.name}:{fence.map[0] + 1}")


@pytest.fixture(scope="module")
def environment(tmp_path_factory, libc):
    """This installation's commands on PATH, and none of the variables that would reach an emulated program."""
    tools = tmp_path_factory.mktemp("bin")
    commands = {"tcc-py": host.own_command(), "python3": [sys.executable], "pytest": [sys.executable, "-m", "pytest"]}
    for name, line in commands.items():
        (tools / name).write_text(f'#!/bin/sh\nexec {shlex.join(line)} "$@"\n')
        (tools / name).chmod(0o755)
    kept = {name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "QEMU"))}
    return kept | {"PATH": f"{tools}:{os.environ['PATH']}", "HOME": str(tools), "TCC_PY_LIBC": libc, "PYTHONUTF8": "1"}


@pytest.mark.parametrize(("language", "text", "options", "files"), list(blocks()))
def test_block(language, text, options, files, environment, folder, monkeypatch):
    assert options.keys() <= {"in", "needs", "skip", "roughly"}
    if "skip" in options:
        pytest.skip(options["skip"])
    for need in filter(None, options.get("needs", "").split(",")):
        if not shutil.which(need):
            pytest.skip(f"{need} is not installed")

    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.chdir(options.get("in", "."))
    for name, content in files.items():
        with open(name, "w", encoding="utf-8") as file:
            file.write(content)

    if language == "sh":
        done = shell("set -e\n" + text, environment)
        assert done.returncode == 0, done.stdout
    elif language == "console":
        check_transcript(text, environment, "roughly" in options)
    elif language == "pycon":
        test = doctest.DocTestParser().get_doctest(text, {"tcc_py": tcc_py}, "the block", None, 0)
        failed, tried = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(test)
        assert tried and not failed
    else:
        pytest.fail("nothing would check this block: make it sh, console or pycon, or give it file= or skip=")


def shell(script, environment):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(["/bin/sh", "-c", script], env=environment, encoding="utf-8", timeout=TIMEOUT, **streams)


def check_transcript(shown, environment, roughly):
    """Each command is echoed before it runs, in a way that leaves $? for it to read."""
    commands = re.findall(r"^\$ (.*)", shown, re.MULTILINE)
    script = "".join(f"(s=$?; printf '$ %s\\n' {shlex.quote(line)}; exit $s)\n{line}\n" for line in commands)
    done = shell(script, environment)
    simplify = without_figures if roughly else str
    pattern = simplify(shown).replace("...\n", "...")  # it may stand for no lines at all
    matches = doctest.OutputChecker().check_output(pattern, simplify(done.stdout), doctest.ELLIPSIS)
    assert commands and matches, f"it now prints:\n{done.stdout}"
    if shown.endswith(f"$ {commands[-1]}\n"):
        assert done.returncode == 0


def without_figures(text):
    text = re.sub(r"0x[0-9a-f]+|(?<=\.\.)[0-9a-f]{4}|\b\d[0-9a-f,.]{2,}|#+", "N", text)
    return re.sub(r" +", " ", re.sub(r" [A-Z]F=[01]", "", text))
