"""`tcc-py ar` and `tcc-py ranlib`."""

from pathlib import Path

import pytest
from tcc_py.elf import constants as c
from tcc_py.elf.archive import Archive, write_archive

from tcc_py.cli import execute


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sub").mkdir()
    for name in ("a", "b", "c", "sub/a"):
        Path(name).write_text(name)
    assert execute(["ar", "rcs", "lib.a", "a", "b"]) == 0


def contents(path="lib.a"):
    return " ".join(body.decode() for _, body in Archive(Path(path).read_bytes(), path).members())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("r lib.a c sub/a", "sub/a b c"),
        ("-r -u lib.a a sub/a", "a b sub/a"),
        ("qc lib.a a", "a b a"),
        ("d lib.a a absent", "b"),
        ("m lib.a a", "b a"),
        ("rb b lib.a c", "a c b"),
        ("s lib.a", "a b"),
    ],
)
def test_changes(words, expected):
    assert execute(["ar", *words.split()]) == 0
    assert contents() == expected


def test_list_and_print(capsys):
    assert execute(["ar", "t", "lib.a"]) == execute(["ar", "p", "lib.a", "b"]) == 0
    assert capsys.readouterr().out == "a\nb\nb"


def test_extraction_stays_in_the_current_folder(monkeypatch):
    Path("up.a").write_bytes(write_archive([("../b", b"new")]))
    monkeypatch.chdir("sub")
    assert execute(["ar", "x", "../up.a"]) == 0
    assert (Path("b").read_text(), Path("../b").read_text()) == ("new", "b")


@pytest.mark.parametrize(
    ("words", "message"),
    [("r lib.a c absent", "absent"), ("rcs a b", "not an archive"), ("x lib.a c", "no member"), ("rT lib.a", "thin")],
)
def test_a_failure_loses_nothing(words, message, capsys):
    assert execute(["ar", *words.split()]) == 1
    assert message in capsys.readouterr().err
    assert (contents(), Path("a").read_text()) == ("a b", "a")


def test_ranlib_adds_an_index():
    Path("bare.a").write_bytes(c.ARCHIVE_MAGIC + b"%-48b%-10d`\nhi" % (b"x/", 2))
    assert execute(["ranlib", "bare.a"]) == 0
    assert Path("bare.a").read_bytes() == write_archive([("x", b"hi")])
