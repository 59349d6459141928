"""Each cases/NAME.s must give the object that NAME.out lists, and each case of errors.txt its message.

To write a new NAME.out, run this file with the case's path.
"""

import random
import sys
from pathlib import Path

import pytest
from gnu_as import describe, gnu_object, needs_gnu_as
from tcc_py.asm import LineCache, Settings, assemble
from tcc_py.diagnostics import BuildError
from tcc_py.elf.writer import write_object

HERE = Path(__file__).parent
CASES = sorted(HERE.glob("cases/*.s"))
ERRORS = (HERE / "errors.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]


def assemble_case(path, text=None, cache=None):
    warnings = []
    settings = Settings(darwin=path.stem == "darwin")
    obj = assemble(
        text or path.read_text(encoding="utf-8"), path.name, warnings=warnings, settings=settings, cache=cache
    )
    assert warnings == []
    return obj


def listing(obj):
    lines = []
    for (name, part), value in describe(obj).items():
        if part == "header":
            lines.append("{} type {} flags {:#x} size {} align {} entry {}".format(name.strip(), *value))
        elif part == "data":
            lines += [f"  {value[at : at + 32].hex(' ', -4)}" for at in range(0, len(value), 32)]
        else:
            lines += [name] * (name == "symbols") + ["  " + " ".join(map(str, row)).strip() for row in value]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_object_is_as_listed(path):
    assert listing(assemble_case(path)) == path.with_suffix(".out").read_text(encoding="utf-8")


@needs_gnu_as
@pytest.mark.parametrize("path", [path for path in CASES if path.stem != "darwin"], ids=lambda path: path.stem)
def test_gnu_as_makes_the_same_object(path, tmp_path):
    assert describe(assemble_case(path)) == describe(gnu_object(path, tmp_path / "gnu.o"))


def test_crlf_and_lines_remembered_from_other_files_change_nothing():
    cache = LineCache()
    for path in CASES * 2:
        text = path.read_text(encoding="utf-8").replace("\n", "\r\n").rstrip()
        assert write_object(assemble_case(path, text, cache)) == write_object(assemble_case(path))


@pytest.mark.parametrize("case", ERRORS, ids=lambda case: case.partition("\n=>")[0][-40:])
def test_error(case):
    text, _, expected = case.partition("\n=>")
    culprit, message, note = (part.strip() for part in expected.split("|"))
    with pytest.raises(BuildError) as caught:
        assemble(text, "bad.s")
    error = caught.value.diagnostics[0]
    where = error.location
    assert message in error.message
    assert note in "\n".join(note.message for note in error.notes)
    assert where.text == text.split("\n")[where.line - 1]
    assert where.text[where.column - 1 :][: where.length] == culprit


def mutate(rng, lines):
    start = rng.randrange(len(lines))
    text = "\n".join(lines[start : start + rng.randrange(1, 12)])
    for _ in range(rng.randrange(1, 4)):
        at, donor = rng.randrange(len(text) + 1), rng.choice(lines)
        cut = rng.randrange(len(donor) + 1)
        odd = rng.choice([*"\"'\\()[],:;$%*@-.=\0\f\udcff²é", "99999999999999999999", "-1", "0x7fffffff", ""])
        text = text[:at] + rng.choice([odd, donor[cut : cut + rng.randrange(12)]]) + text[at + rng.randrange(4) :]
    return text


def test_mangled_text_gives_an_object_or_an_error(seed=1, count=1500):
    rng = random.Random(seed)
    lines = [line for path in CASES for line in path.read_text(encoding="utf-8").split("\n")]
    lines += ['.file 1 "a.c"', ".loc 1 2 3 is_stmt 0 view .LVU1", '# 7 "b.S"', '.incbin "nothing", 1']
    for _ in range(count):
        text = mutate(rng, lines)
        settings = Settings(intel=rng.random() < 0.3, darwin=rng.random() < 0.2, lines=rng.random() < 0.5)
        try:
            write_object(assemble(text, "mangled.s", settings=settings))
        except BuildError as error:
            assert all(diagnostic.location for diagnostic in error.diagnostics), text
        except Exception as error:
            error.add_note(f"while assembling {text!r}")
            raise


if __name__ == "__main__":
    for case in map(Path, sys.argv[1:]):
        case.with_suffix(".out").write_text(listing(assemble_case(case)), encoding="utf-8")
