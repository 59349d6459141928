"""In docs/diagnostics.md, each C example is followed by what it prints."""

import re
from pathlib import Path

import pytest
from tcc_py.diagnostics import render
from test_expected_diagnostics import diagnose, options_for

PAGE = (Path(__file__).parents[2] / "docs" / "diagnostics.md").read_text("utf-8")


@pytest.mark.parametrize(("source", "output"), re.findall(r"(?s)```c\n(.*?)```\n\n```\n(.*?)\n```", PAGE))
def test_example(source, output, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = Path("example.c")
    path.write_text(source, "utf-8")
    assert "\n".join(map(render, diagnose(path, options_for(source)))) == output
