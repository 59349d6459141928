"""What regexec's groups match, against POSIX's rule (9.1) applied by brute force. glibc does not keep to that rule."""

import os
import random
from pathlib import Path

import pytest
from harness import NATIVE, build, run_emulated, run_native

SCALE = int(os.environ.get("TCC_PY_ROUNDS", "1"))
REPEATS = {"*": (0, 99), "+": (1, 99), "?": (0, 1), "{2}": (2, 2), "{0,2}": (0, 2), "{1,3}": (1, 3), "{2,}": (2, 99)}


class RandomPattern:
    """A tree of tuples, with its text."""

    def __init__(self, rng):
        self.rng, self.group_count, self.referable = rng, 0, []
        self.text, self.tree = self.alternatives(0)

    def alternatives(self, depth):
        before, branches = list(self.referable), []
        for _ in range(self.rng.choice((1, 1, 2, 3))):
            self.referable = list(before)
            pieces = [self.piece(depth) for _ in range(self.rng.choice((1, 1, 2, 2, 3)))]
            branches.append(("".join(text for text, _ in pieces), [tree for _, tree in pieces]))
        return "|".join(text for text, _ in branches), ("either", [trees for _, trees in branches])

    def piece(self, depth):
        chance = self.rng.random()
        if chance < 0.6 - 0.2 * depth:
            number = self.group_count = self.group_count + 1
            text, tree = self.alternatives(depth + 1)
            text, tree = f"({text})", ("group", number, self.group_count, tree)
            self.referable += [number] * (number < 10)
        elif chance > 0.95 and self.referable:
            number = self.rng.choice(self.referable)
            text, tree = f"\\{number}", ("reference", number)
        else:
            text = self.rng.choice("aab.")
            tree = "character", text
        while self.rng.random() < (0.4 if tree[0] != "repeat" else 0.05):
            operator = self.rng.choice(list(REPEATS))
            text, tree = text + operator, ("repeat", *REPEATS[operator], tree)
        return text, tree


def ways(tree, text, start, end, groups):
    """The groups after each distinct way in which a tree matches exactly text[start:end], best first."""
    match tree:
        case "character", character:
            found = [groups] * (end == start + 1 and character in (".", text[start]))
        case "reference", number:
            found = [groups] * (groups[number][0] >= 0 and text[slice(*groups[number])] == text[start:end])
        case "group", number, last, inside:
            cleared = (*groups[:number], (start, end), *[(-1, -1)] * (last - number), *groups[last + 1 :])
            found = ways(inside, text, start, end, cleared)
        case "either", branches:
            found = (way for branch in branches for way in ways(("sequence", branch), text, start, end, groups))
        case "sequence", []:
            found = [groups] * (start == end)
        case "sequence", [first, *rest]:
            found = divisions(first, ("sequence", rest), text, start, end, groups)
        case "repeat" | "again", least, most, inside:
            again = "again", max(least - 1, 0), most - 1, inside
            if least or start < end:
                found = divisions(inside, again, text, start, end, groups, least == 0) if most else []
            else:  # matching nothing is preferred to no repetition at all, and otherwise a last resort
                empty = list(ways(inside, text, start, end, groups)) if most else []
                found = [*empty, groups] if tree[0] == "repeat" else [groups, *empty]
    return list(dict.fromkeys(found))


def divisions(first, rest, text, start, end, groups, must_advance=False):
    for middle in range(end, start - 1 + must_advance, -1):
        for way in ways(first, text, start, middle, groups):
            yield from ways(rest, text, middle, end, way)


def expected_groups(pattern, text):
    for start in range(len(text) + 1):
        for end in range(len(text), start - 1, -1):
            for way in ways(pattern.tree, text, start, end, ((start, end), *[(-1, -1)] * pattern.group_count)):
                return "".join(f"({first},{last})" for first, last in way)
    return ""


@pytest.fixture(scope="module")
def groups_of(libc, tmp_path_factory):
    image, folder = build(Path(__file__).with_name("groups.c")), tmp_path_factory.mktemp("groups")

    def run(cases):
        lines = "".join(f"{pattern} :{text}\n" for pattern, text in cases)
        outcome = (run_native if NATIVE else run_emulated)(image, folder, stdin=lines.encode())
        assert outcome.status == 0
        return dict(zip(cases, outcome.stdout.decode().splitlines(), strict=True))

    return run


def test_known_cases(groups_of):
    cases = {
        ("(a|ab)(c|bcd)(d*)", "abcd"): "(0,4)(0,2)(2,3)(3,4)",
        ("(a|ab)(b*)", "abb"): "(0,3)(0,2)(2,3)",
        ("(a?)((ab)?)(b?)", "ab"): "(0,2)(0,1)(1,1)(-1,-1)(1,2)",
        ("(a|ab|ba)*", "aba"): "(0,3)(2,3)",
        ("((a)|b)*", "ab"): "(0,2)(1,2)(-1,-1)",
        ("(a*)*", "b"): "(0,0)(0,0)",
        ("(a*){0,2}", "a"): "(0,1)(0,1)",
        ("(a*){2}", "a"): "(0,1)(1,1)",
        ("^(a(b)*)*\\2$", "abab"): "",
    }
    assert groups_of(list(cases)) == cases


def test_random_patterns(groups_of):
    rng, cases = random.Random(1), {}
    while len(cases) < 600 * SCALE:
        pattern = RandomPattern(rng)
        if 0 < pattern.group_count < 6:
            text = "".join(rng.choices("ab", k=rng.randrange(7)))
            cases[pattern.text, text] = expected_groups(pattern, text)
    assert groups_of(list(cases)) == cases
