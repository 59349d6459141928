"""Programs written by programs are long and flat, and must build like any other."""

import random

import pytest

import tcc_py

each_level = pytest.mark.parametrize("level", ["-O0", "-O2"])


@each_level
def test_5000_else_ifs(libc, level):
    chain = "else ".join(f"if (x == {7 * i}) return {i};\n" for i in range(5000))
    choose = tcc_py.load(c=f"int choose(int x) {{ {chain} return -1; }}", flags=level).choose
    assert [choose(x) for x in (0, 7 * 2500, 7 * 4999, 8)] == [0, 2500, 4999, -1]


@each_level
def test_a_sum_of_20000_terms(libc, level):
    terms = " + ".join(f"a[{i}]" for i in range(20_000))
    total = tcc_py.load(c=f"int total(int *a) {{ return {terms}; }}", flags=level).total
    assert total(list(range(20_000))) == sum(range(20_000))


def test_a_10_megabyte_initializer(libc):
    data = random.Random(1).randbytes(2_000_000)
    source = f"unsigned char data[] = {{0x{data.hex(',').replace(',', ',0x')}}};\nvoid *where(void) {{ return data; }}"
    library = tcc_py.load(c=source, flags="-O2")
    assert library.read(library.where(), len(data)) == data
