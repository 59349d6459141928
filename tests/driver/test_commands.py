"""What the commands write, say and leave behind."""

import json
import os
import subprocess

import pytest
from harness import run_emulated, tcc_py

from tcc_py import cli, host, libc
from tcc_py.driver import Build

pytestmark = pytest.mark.usefixtures("libc")

RETURN_3 = "int main(void) { return 3; }\n"


def write(folder, **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def status_of(path):
    return run_emulated(path.read_bytes(), path.parent).status


@pytest.mark.parametrize("name", [name for name in cli.COMMANDS if name != "stand-in"])
def test_help(command, name):
    status, out, _ = command(name, "--help")
    assert status == 0
    assert out.startswith(f"usage: tcc-py {name}")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["biuld"], 2, "did you mean 'build'?"),
        (["build"], 2, "no input files"),
        (["cc"], 1, "no input files"),
        (["build", "mian.c"], 1, "did you mean 'main.c'?"),
        (["build", "."], 1, "is a folder"),
        (["build", "main.c", "-lnothing"], 1, "cannot find -lnothing"),
        (["build", "main.c", "-o", "no/such/folder"], 1, "cannot write 'no/such/folder'"),
        (["build", "-c", "main.c", "main.c", "-o", "x"], 2, "-o names one file"),
        (["run", "main.c", "12"], 1, "go after '--'"),
        (["run", "main.c", "-c"], 2, "use 'tcc-py build'"),
    ],
)
def test_mistakes_on_the_command_line(command, folder, arguments, status, message):
    write(folder, main_c=RETURN_3)
    result = command(*arguments)
    assert result[:2] == (status, "")
    assert message in result[2]
    assert names(folder) == ["main.c"]


@pytest.mark.parametrize(
    ("arguments", "output"),
    [(["build"], "foo"), (["cc"], "a.out"), (["build", "-c"], "foo.o"), (["cc", "-S"], "foo.s")],
)
def test_default_output_names(command, folder, arguments, output):
    (folder / "src").mkdir()
    write(folder / "src", foo_c=RETURN_3)
    assert command(*arguments, "src/foo.c") == (0, "", "")
    assert names(folder) == [output, "src"]


def test_every_kind_of_input_links_together(command, folder):
    write(
        folder,
        main_c="int a(void), b(void), c(void), d(void); int main(void) { return a() + b() + c() + d(); }",
        a_s=".globl a\na: mov $1, %eax\nret\n",
        b_S="#define N 2\n.globl b\nb: mov $N, %eax\nret\n",
        c_c="int c(void) { return 4; }",
        d_c="int d(void) { return 8; }",
        d_h="int d(void);",
    )
    assert command("cc", "-c", "c.c", "d.c")[0] == 0
    assert command("ar", "rcs", "libd.a", "d.o")[0] == 0
    assert command("build", "main.c", "d.h", "a.s", "b.S", "c.o", "-L.", "-ld", "-lm") == (0, "", "")
    assert status_of(folder / "main") == 15


@pytest.mark.parametrize("syntax", ["att", "intel"])
def test_the_stages_one_at_a_time(command, folder, syntax):
    write(folder, a_c="#define N 3\nint main(void) { return N; }")
    assert command("cpp", "a.c", "a.i")[0] == 0
    assert command("cc", "-S", f"-masm={syntax}", "a.i")[0] == 0
    assert command("as", "a.s", "-o", "a.o")[0] == 0
    assert command("ld", "a.o", "-lc")[0] == 0
    assert status_of(folder / "a.out") == 3


@pytest.mark.parametrize("stage", ["tokens", "ast", "ir"])
def test_emit(command, folder, stage):
    write(folder, a_c=RETURN_3)
    status, out, _ = command("build", "a.c", "--emit", stage)
    assert (status, "main" in out, names(folder)) == (0, True, ["a.c"])


def test_as_joins_its_files_and_names_the_right_one(command, folder):
    write(folder, a_s=".globl main\nmain: mov $N, %eax", b_s="ret\n", bad_s="\nfrobnicate\n")
    assert command("as", "--defsym", "N=5", "a.s", "b.s", "-o", "ab.o")[0] == 0
    assert command("cc", "ab.o")[0] == 0
    assert status_of(folder / "a.out") == 5
    assert "bad.s:2:" in command("as", "a.s", "bad.s")[2]
    assert "also an input" in command("as", "b.s", "a.s", "--defsym", "N=5", "-o", "a.s")[2]


def test_dependency_rules(command, folder):
    write(folder, a_c='#include <stddef.h>\n#include "b c.h"\n', **{"b c_h": ""})
    assert command("cc", "-MM", "a.c")[1] == "a.o: a.c \\\n b\\ c.h\n"
    assert "stddef.h" in command("cc", "-M", "a.c")[1]
    assert command("cc", "-c", "-MMD", "-MP", "a.c", "-o", "x.o")[0] == 0
    assert (folder / "x.d").read_text() == "x.o: a.c \\\n b\\ c.h\nb\\ c.h:\n"
    assert command("cc", "-c", "-MMD", "-MT", "t", "-MF", "deps", "a.c")[0] == 0
    assert (folder / "deps").read_text().startswith("t: a.c")


@pytest.mark.parametrize(
    "arguments", [["a.c", "-o", "a.c"], ["-E", "a.c", "-o", "a.h"], ["-S", "a.c", "-o", "./link"], ["-o", "b.c", "a.c"]]
)
def test_sources_are_never_overwritten(command, folder, arguments):
    write(folder, a_c='#include "a.h"\n' + RETURN_3, a_h="// header\n", b_c="// precious\n")
    (folder / "link").symlink_to("a.c")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert command("build", *arguments)[0] == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_failed_build_reports_every_file_and_keeps_the_old_output(command, folder):
    write(folder, a_c="int a = one;", b_c="#warning careful\n", c_c="int c = two;", a="old")
    status, _, err = command("build", "a.c", "b.c", "c.c", "-fdiagnostics-format=json")
    assert status == 1
    assert [message["kind"] for message in json.loads(err)] == ["error", "warning", "error"]
    assert (names(folder), (folder / "a").read_text()) == (["a", "a.c", "b.c", "c.c"], "old")


def test_the_output_does_not_say_where_tcc_py_is_installed(command, folder):
    write(folder, a_c='#include <stdio.h>\nint main(void) { puts("hi"); }')
    assert command("build", "-g", "a.c")[0] == 0
    assert os.fsencode(libc.FOLDER) not in (folder / "a").read_bytes()


def test_a_device_is_written_and_not_replaced(command, folder):
    write(folder, a_c=RETURN_3)
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert command("cc", "-E", "-P", "a.c", "-o", "pipe")[0] == 0
    assert b"return 3" in os.read(reader, 1000)
    os.close(reader)


def test_an_internal_error_names_the_file(command, folder, monkeypatch):
    write(folder, a_c=RETURN_3)
    monkeypatch.delenv("TCC_PY_TRACEBACK", raising=False)
    monkeypatch.setattr(Build, "headers", property(lambda self: 1 // 0))
    status, _, err = command("build", "a.c")
    assert (status, "while building a.c" in err, "Traceback" in err) == (4, True, False)


def test_a_closed_pipe_is_no_error_message(folder):
    write(folder, a_c="#include <stdio.h>\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(host.own_command("cpp", "a.c"), stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_same_bytes_for_any_number_of_workers(folder):
    for name in "ab":
        functions = (
            f"int {name}{i}(int x) {{ return x > {i} ? {name}{i - 1}(x * {i}) : x; }}\n" for i in range(1, 500)
        )
        (folder / f"{name}.c").write_text(f"int {name}0(int x) {{ return x; }}\n{''.join(functions)}")
    write(folder, main_c="int a499(int), b499(int); int main(void) { return a499(1) + b499(2); }")
    for jobs in "13":
        done = tcc_py(
            "build", f"-j{jobs}", "main.c", "a.c", "b.c", "-o", jobs, env={**os.environ, "PYTHONHASHSEED": jobs}
        )
        assert (done.returncode, done.stderr) == (0, "")
    assert (folder / "1").read_bytes() == (folder / "3").read_bytes()
    assert status_of(folder / "3") == 3


@pytest.mark.parametrize("how", ["run", "emu"])
def test_running_passes_arguments_input_and_status(folder, how):
    body = 'printf("%s %s %c", argv[0], argv[2], getchar()); return argc;'
    write(folder, a_c=f"#include <stdio.h>\nint main(int argc, char **argv) {{ {body} }}")
    assert tcc_py("build", "a.c").returncode == 0
    for program in ("a.c", "./a"):
        done = tcc_py(how, program, "--", "-o", "--help", input="x")
        assert (done.returncode, done.stdout, done.stderr) == (3, "./a --help x", "")


@pytest.mark.parametrize("how", ["run", "emu"])
def test_a_crash_is_reported(folder, how):
    done = tcc_py(how, "-", input="int main(void) { return *(volatile int *)0; }")
    assert (done.returncode, "segmentation fault" in done.stderr.lower()) == (139, True)


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.c", '#include "../secret"\n' + RETURN_3), ("a.s", '.globl main\nmain: .incbin "../secret"\n')],
)
def test_emu_confines_the_builds_own_reads(folder, name, text):
    write(folder, secret="//\n")
    (inner := folder / "inner").mkdir()
    (inner / name).write_text(text)
    refused = tcc_py("emu", name, cwd=inner)
    assert (refused.returncode, "secret" in refused.stderr) == (1, True)
    assert tcc_py("emu", name, "--dir", "..", cwd=inner).returncode != 1
