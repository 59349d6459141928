"""docs/architecture.md shows what each stage really makes."""

import re

from harness import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")


def test_one_line_through_every_stage(folder, command):
    (folder / "scale.c").write_text(re.search(r"```c\n(.*?)```", PAGE, re.DOTALL)[1])
    steps = re.findall(r"^\$ tcc-py (.*)\n((?:[^$`\n].*\n)*)", PAGE, re.MULTILINE)
    assert len(steps) == 5
    for arguments, shown in steps:
        status, output, _ = command(*arguments.split())
        assert status == 0
        assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), output, re.DOTALL), output
