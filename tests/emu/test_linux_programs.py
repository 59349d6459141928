"""Programs that use the kernel heavily print the same emulated as on Linux."""

import importlib
import re

import pytest
from emulating import HERE, built, run
from harness import needs_native, run_native
from tcc_py.emu.linux import abi, dispatch

pytestmark = pytest.mark.usefixtures("libc")
each_program = pytest.mark.parametrize("source", sorted((HERE / "programs").glob("*.[cs]")), ids=lambda path: path.name)


@each_program
@pytest.mark.parametrize("counted", [False, True], ids=["free", "counted"])
def test_emulated(source, counted, folder):
    done = run(built(source, "-O1"), count_instructions=counted)
    assert (done.output, done.result.exit_status) == (source.with_suffix(".out").read_text(), 0)


@needs_native
@each_program
def test_expected_output_is_what_linux_gives(source, folder):
    assert run_native(built(source, "-O1"), folder).stdout == source.with_suffix(".out").read_bytes()


def test_every_handler_is_named_after_a_call_and_says_what_its_arguments_are():
    for family in dispatch.FAMILIES:
        for name, function in vars(importlib.import_module(f"tcc_py.emu.linux.calls.{family}")).items():
            if name.startswith("sys_"):
                assert name[4:] in abi.CALL_NAMES.values()
                kinds = [getattr(abi, kind) for _, kind in dispatch.Definition(name, function).parameters]
                assert all(kind.__value__ is int for kind in kinds)


def test_every_call_that_our_libc_makes_is_emulated():
    sources = (HERE.parent.parent / "libc" / "src").rglob("*.[chs]")
    used = {name for path in sources for name in re.findall(r"\bSYS_([a-z0-9_]+)", path.read_text())}
    numbers = {name: number for number, name in abi.CALL_NAMES.items()}
    assert len(used) > 50
    assert sorted(name for name in used if not dispatch.definition(numbers[name]).function) == []
