"""A small build is mostly import time, so it must import little."""

import subprocess
import sys

from harness import ROOT


def modules_imported_by(*arguments):
    script = (
        "import sys; before = set(sys.modules); from tcc_py.cli import execute;"
        "assert execute(sys.argv[1:]) == 0; print(*set(sys.modules) - before)"
    )
    done = subprocess.run([sys.executable, "-P", "-c", script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


SLOW_TO_IMPORT = {
    "argparse",
    "capstone",
    "dataclasses",
    "elftools",
    "keystone",
    "pickle",
    "subprocess",
    "typing",
    "unicorn",
}


def test_a_small_build_avoids_slow_imports(folder, libc):
    assert modules_imported_by("build", ROOT / "examples/hello.c") & SLOW_TO_IMPORT == set()


def test_assembling_does_not_import_the_compiler(folder, libc):
    modules = modules_imported_by("cc", ROOT / "examples/countdown.s")
    assert {name for name in modules if name.startswith("tcc_py.cc.")} == {"tcc_py.cc.options"}
