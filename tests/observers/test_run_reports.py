"""--strace, --profile and --report."""

import json
import os
import re
from pathlib import Path

import pytest
from harness import tcc_py

pytestmark = pytest.mark.usefixtures("libc")
HEADERS = "".join(f"#include <{name}.h>\n" for name in ("fcntl", "signal", "stdio", "sys/mman", "sys/stat", "unistd"))


def write(body):
    Path("a.c").write_text(f"{HEADERS}int main(int argc, char **argv) {{ {body} }}\n")


def report_of(command, *flags, path="report.json"):
    status = command("emu", "a.c", "--report", path, *flags)[0]
    report = json.loads(Path(path).read_text())
    assert (report["version"], report["exit_status"]) == (1, status)
    return report


def test_strace_decodes_arguments(command):
    write(r"""
        char buffer[8];
        int fd = open("data", O_RDWR | O_CREAT | O_TRUNC, 0640), ends[2];
        write(fd, "a\tb\n\x80", 5);
        lseek(fd, -3, SEEK_END);
        read(fd, buffer, sizeof buffer);
        open("missing", O_RDONLY);
        mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        pipe(ends);
        write(1, (char *)8, 4);
        if (!fork())
            execv("absent", (char *[]){"absent", "-x", 0}), _exit(3);
        read(ends[0], buffer, 0);
        usleep(20000);
        kill(getpid(), SIGTERM);""")
    text = command("emu", "a.c", "--strace")[2]
    for line in [
        '"data", O_RDWR|O_CREAT|O_TRUNC, 0640) = 3',
        r'write(3, "a\tb\n\x80", 5) = 5',
        "lseek(3, -3, SEEK_END) = 2",
        r'read(3, "b\n\x80", 8) = 3',
        '"missing", O_RDONLY) = -1 ENOENT',
        "mmap(NULL, 4096, PROT_READ|PROT_WRITE, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0) = 0x7f",
        "([4, 5]",
        "write(1, 0x8, 4) = -1 EFAULT",
        '[pid 1001] execve("absent", ["absent", "-x"], 0x',
        "[pid 1001] exit_group(3) = ?\n[pid 1001] +++ exited with status 3 +++",
        "kill(1000, SIGTERM) = 0\n--- SIGTERM ---",
        "+++ killed by SIGTERM +++",
    ]:
        assert line in text


def test_profile_accounts_for_every_instruction(command):
    Path("a.c").write_text(
        "#include <unistd.h>\nint f(int n) {\n    return n < 2 ? n : f(n - 1) + f(n - 2);\n}\n"
        "int main(void) { fork(); return f(18) + *(int *)0; }\n"
    )
    report = report_of(command, "--profile", "--trace-file", "profile")
    functions, lines = report["profile"]["functions"], report["profile"]["lines"]
    assert sum(row["instructions"] for row in functions) == report["instructions"]
    assert (functions[0]["function"], functions[0]["entries"]) == ("f", 2 * 8361)
    assert (lines[0]["file"], lines[0]["line"]) == ("a.c", 3)
    assert re.search(r"% #+ +a.c:3  return n < 2", Path("profile").read_text())


def test_count_is_the_same_however_it_is_watched(command):
    write('for (int i = 0; i < 300; i++) printf("%d\\n", i);')
    ways = [], ["--trace"], ["--trace-format", "brief"], ["--profile"], ["--strace"]
    assert len({report_of(command, *flags)["instructions"] for flags in ways}) == 1


@pytest.mark.parametrize(
    ("body", "flags", "expected"),
    [
        ("return 139;", [], {"outcome": "exited", "exit_status": 139, "signal": None, "findings": []}),
        ("return *(int *)0;", [], {"outcome": "signal", "exit_status": 139, "signal": 11}),
        (
            "for (;;);",
            ["--max-instructions", "5000"],
            {"outcome": "limit", "limit": "instructions", "instructions": 5000},
        ),
        ("pause();", ["--timeout", "0.05"], {"outcome": "limit", "limit": "time", "exit_status": 124}),
        ("return missing;", [], {"outcome": "build failed", "exit_status": 1}),
        ("", ["absent.c"], {"outcome": "build failed"}),
    ],
)
def test_outcomes(command, body, flags, expected):
    write(body)
    report = report_of(command, *flags)
    assert {key: report[key] for key in expected} == expected
    assert bool(report["diagnostics"]) == (report["outcome"] != "exited")


@pytest.mark.parametrize(
    "body",
    [
        'fputs("{}", fopen("out/report.json", "w"));',
        'unlink("out/report.json"); mkdir("out/report.json", 0700);',
        'unlink("out/report.json"); symlink("../kept", "out/report.json");',
        'rename("out", "old"); symlink(".", "out");',
    ],
)
def test_program_cannot_stand_in_the_way_of_its_report(command, body):
    Path("out").mkdir()
    Path("kept").write_text("kept")
    write(f"{body} return 7;")
    assert report_of(command, path="out/report.json")["exit_status"] == 7
    assert (Path("kept").read_text(), Path("report.json").exists()) == ("kept", False)


def test_findings_of_the_program_itself(command):
    write(
        r'char text[] = "leak\na.c\n7\nmain\n8 bytes are lost\n\t7\tmain\ta.c\nfree them";'
        "write(-1996, text, sizeof text - 1);"
    )
    (finding,) = report_of(command)["findings"]
    assert finding == {
        "kind": "leak",
        "message": "8 bytes are lost",
        "file": "a.c",
        "line": 7,
        "function": "main",
        "notes": ["free them"],
        "stack": [{"function": "main", "file": "a.c", "line": 7}],
    }


def test_report_is_written_when_the_trace_has_no_reader(folder):
    write("for (;;);")
    reading, writing = os.pipe()
    os.close(reading)
    done = tcc_py("emu", "a.c", "--trace", "--report", "report.json", capture_output=False, stderr=writing)
    os.close(writing)
    report = json.loads(Path("report.json").read_text())
    assert (done.returncode, report["outcome"], report["exit_status"]) == (141, "signal", 141)
