"""Calling single functions from Python."""

import ctypes
import pickle
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest

import tcc_py

SOURCE = r"""
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
struct point { int x, y; };
int negate(int n) { return -n; }
unsigned long all_ones(void) { return -1; }
signed char next(signed char c) { return c + 1; }
_Bool is_odd(long n) { return n & 1; }
float halve(float x) { return x / 2; }
double many(int a, int b, int c, int d, int e, int f, int g, double p, double q, double r, double s, double t,
            double u, double v, double w, float x, char h) {
    return a + b + c + d + e + f + g * 100 + p + q + r + s + t + u + v + w + x * 1000 + h * 10000;
}
double total(int n, ...) { va_list v; va_start(v, n); double t = 0; while (n--) t += va_arg(v, double); return t; }
long sum(const int *a, long n) { long t = 0; while (n--) t += *a++; return t; }
void upper(char *s, int n) { while (n--) s[n] &= ~32; }
int same(int *a, int *b) { return a == b; }
void swap(struct point *p) { *p = (struct point){p->y, p->x}; }
char *find(const char *s, int c) { return strchr(s, c); }
int *pair(void) { int *p = malloc(8); p[0] = 1; p[1] = 2; return p; }
int count(void) { static int n; return ++n; }
void say(const char *s) { printf("%s!", s); }
int ask(void) { return getchar(); }
void spin(void) { for (;;); }
void wait_for_ever(void) { pause(); }
int crash(void) { return *(volatile int *)0; }
int deep(int n) { return deep(n + 1) + 1; }
void leave(void) { puts("bye"); exit(4); }
int forks(void) { return fork() != 0; }
int by_value(struct point p) { return p.x; }
static int hidden(void) { return 1; }
int main(void) { abort(); }
"""


@pytest.fixture(scope="module")
def lib(libc):
    with tcc_py.load(c=SOURCE, input="?", timeout=60, stack_size=1 << 16) as library:
        yield library


def test_numbers(lib):
    assert (lib.negate(5), lib.negate(-(2**31) + 1), lib.all_ones()) == (-5, 2**31 - 1, 2**64 - 1)
    assert (lib.next(127), lib.next(-2), lib.next("a"), lib.halve(3)) == (-128, -1, 98, 1.5)
    assert lib.is_odd(-3) is True
    assert lib.many(*[1] * 6, -2, *[0.5] * 8, 3, 4) == 6 - 200 + 4 + 3000 + 40000
    assert lib.total(10, *[1.5] * 10) == 15


def test_buffers(lib):
    assert lib.sum([1, -2, 4], 3) == lib.sum(array("i", [1, 2]), 2) == lib.sum(b"\3\0\0\0", 1) == 3
    assert lib.sum(None, 0) == lib.sum([], 0) == 0
    assert lib.sum(array("i", [1]) * 100_000, 100_000) == 100_000
    lib.upper(text := bytearray(b"abc"), 2)
    assert text == b"ABc"
    lib.swap(point := (ctypes.c_int * 2)(1, 2))
    assert list(point) == [2, 1]
    assert lib.same(numbers := [1], numbers) and not lib.same([1], [1])


def test_pointers_as_results(lib):
    assert (lib.find("a=é", ord("=")), lib.find(b"abc", ord("="))) == ("=é".encode(), None)
    address = lib.pair()
    assert (lib.read(address, 8), lib.sum(address, 2)) == (b"\1\0\0\0\2\0\0\0", 3)
    with pytest.raises(ValueError, match="cannot read"):
        lib.read(8, 8)


def test_streams(lib, capfd):
    lib.say("a")
    lib.say("b")
    assert (lib.output(), lib.output(), lib.ask()) == ("a!b!", "", ord("?"))
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "arguments", "error", "message"),
    [
        ("negate", (), TypeError, r"negate\(int\) takes 1 argument, not 0"),
        ("negate", (1.5,), TypeError, "argument 1 of negate: expected int, not float"),
        ("negate", (2**31,), OverflowError, "does not fit in int"),
        ("sum", (array("q", [1]), 1), TypeError, "buffer of 'q' items"),
        ("sum", (array("f", [1]), 1), TypeError, "buffer of 'f' items"),
        ("sum", ("text", 1), TypeError, "not str"),
        ("by_value", (1,), TypeError, "struct point"),
        ("negat", (1,), AttributeError, "did you mean 'negate'"),
        ("hidden", (), AttributeError, "static"),
    ],
)
def test_misuse(lib, name, arguments, error, message):
    with pytest.raises(error, match=message):
        getattr(lib, name)(*arguments)


@pytest.mark.parametrize(
    ("name", "arguments", "status", "message"),
    [
        ("crash", (), 139, "crash crashed\n<c>:.*segmentation fault"),
        ("deep", (0,), 139, "stack overflow"),
        ("sum", ([1, 2], 3), 139, "past the end of argument 1"),
        ("leave", (), 4, "leave exited with status 4"),
    ],
)
def test_a_failure_is_an_exception_and_then_a_fresh_start(lib, name, arguments, status, message):
    assert lib.count() + 1 == lib.count()
    with pytest.raises(tcc_py.CallError, match=message) as caught:
        lib[name](*arguments)
    assert pickle.loads(pickle.dumps(caught.value)).result.status == status
    assert lib.count() == 1


@pytest.mark.parametrize("counting", [True, False])
def test_timeout(libc, counting):
    lib = tcc_py.load(c=SOURCE, timeout=0.5, count_instructions=counting)
    for function in lib.spin, lib.wait_for_ever:
        with pytest.raises(tcc_py.CallError, match=r"time limit of 0\.5 s"):
            function()


def test_instructions_are_limited_for_each_call(libc):
    source = ".globl burn\nburn: decl %edi\njnz burn\nret"
    lib = tcc_py.load(asm=source, c="void burn(int);", max_instructions=21)
    for _ in range(3):
        lib.burn(10)
        assert lib.instructions == 21
    with pytest.raises(tcc_py.CallError, match="limit of 21 instructions"):
        lib.burn(11)


def test_assembly_needs_a_prototype_and_is_checked(libc, folder):
    (folder / "f.s").write_text(".globl good, bad\ngood: movl $-1, %eax\nret\nbad: incq %rbx\nret\n")
    (folder / "f.h").write_text("int good(void);\nvoid bad(void);\n")
    with pytest.raises(AttributeError, match="no prototype"):
        tcc_py.load("f.s").good()
    lib = tcc_py.load("f.s", "f.h", flags="--check")
    assert lib.good() == lib.good() == -1
    with pytest.raises(tcc_py.CallError, match="rbx") as caught:
        lib.bad()
    assert [finding.function for finding in caught.value.result.findings] == ["bad"]


def test_checked_c(libc):
    lib = tcc_py.load(c=SOURCE, flags="--check")
    assert lib.sum([1, 2], 2) == 3
    with pytest.raises(tcc_py.CallError, match="failed a check"):
        lib.negate(-(2**31))


def test_only_the_parent_returns_from_a_fork(lib):
    assert [lib.forks() for _ in range(3)] == [1, 1, 1]
    assert lib.sum(list(range(50_000)), 50_000) == sum(range(50_000))


def test_threads_share_a_library(lib):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: lib.sum([n, n], 2), range(400))) == list(range(0, 800, 2))


def test_closed(libc):
    with tcc_py.load(c="int one(void) { return 1; }") as lib:
        one = lib.one
    with pytest.raises(ValueError, match="closed"):
        one()
