"""Random calls between our code and gcc's, in both directions. ABI_BATCHES=200 makes it a long search."""

import os
import shutil
import subprocess
from itertools import permutations

import pytest
from harness import TIMEOUT, build, needs_native, run_native
from random_calls import Case, Member, Record, sources

BATCHES = int(os.environ.get("ABI_BATCHES", "4"))
CASES_IN_A_BATCH = 25

pytestmark = [needs_native, pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")]


def check_both_directions(cases, folder):
    side, main = sources(cases)
    (folder / "side.c").write_text(side)
    (folder / "main.c").write_text(main)
    quietly = ["-w", "-Wno-psabi", "-Wno-packed-bitfield-compat"]
    gcc = ["gcc", *quietly, "-DSELF=gcc", "-DOTHER=ours", "-c", "side.c", "-o", "gcc.o"]
    subprocess.run(gcc, check=True, timeout=TIMEOUT)
    for level in ("-O0", "-O2"):
        image = build(level, "-w", "-DSELF=ours", "-DOTHER=gcc", "side.c", "main.c", "gcc.o")
        outcome = run_native(image, folder)
        assert (level, outcome.stdout.decode(), outcome.status) == (level, "", 0)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_random_calls_and_layouts(batch, folder, libc):
    check_both_directions([Case(batch * CASES_IN_A_BATCH + index) for index in range(CASES_IN_A_BATCH)], folder)


class UnionCase(Case):
    """Passes and returns only a union of these types, in which a tuple is an inner union."""

    def __init__(self, seed, types):
        super().__init__(seed)
        self.union = self.union_of(types)

    def union_of(self, types):
        inner = [self.union_of(type) if isinstance(type, tuple) else type for type in types]
        members = [Member(f"m{index}", type) for index, type in enumerate(inner)]
        self.records.append(Record("union", f"r{self.seed}_{len(self.records)}", members, "", None))
        return self.records[-1]

    def type_to_pass(self):
        return self.union


def test_long_double_in_a_union(folder, libc):
    """Here alone, the order and nesting of members decide between registers and memory."""
    orders = permutations(["long double", "double", "long", "__int128"], 3)
    unions = [union for a, b, c in orders for union in ((a, b, c), (a, (b, c)))]
    check_both_directions([UnionCase(seed, types) for seed, types in enumerate(unions)], folder)
