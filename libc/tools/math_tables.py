"""Writes the math library's tables, libc/src/math/*_table.c, with mpmath: `python libc/tools/math_tables.py`.

The polynomials need no generator: each table is fine enough that a few terms of the Taylor series finish the job.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import batched
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-untyped, import-not-found, unused-ignore]

type Real = Any  # mpmath has no type annotations


def literal(value: Real) -> str:
    """The nearest double, in hexadecimal."""
    digits, exponent = float(value).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}"


def long_literal(value: Real) -> str:
    """The nearest long double, in decimal."""
    return f"{mp.nstr(value, 23, min_fixed=0, max_fixed=0)}L"


def round_to(value: Real, unit_exponent: int) -> Real:
    """The nearest multiple of 2 ** unit_exponent."""
    return mp.ldexp(mp.nint(mp.ldexp(value, -unit_exponent)), unit_exponent)


def split(value: Real, unit_exponent: int) -> str:
    high = round_to(value, unit_exponent)
    return f"{literal(high)}, {literal(value - high)}"


def array(declaration: str, items: list[str], per_line: int) -> str:
    lines = map(", ".join, batched(items, per_line, strict=False))
    return f"const {declaration}[{len(items)}] = {{\n" + "".join(f"    {line},\n" for line in lines) + "};\n"


def exp_tables() -> Iterator[str]:
    rows = [f"{{{split(mp.mpf(2) ** (mp.mpf(step) / 128), -52)}}}" for step in range(128)]
    yield array("struct pair __exp_steps", rows, 2)


def log_tables() -> Iterator[str]:
    inverses = [256] + [int(mp.nint(256 / (1 + (step + mp.mpf(0.5)) / 128))) for step in range(1, 128)]
    yield array("unsigned short __log_inverses", [str(inverse) for inverse in inverses], 16)
    yield array("struct pair __log_steps", [f"{{{split(mp.log(mp.mpf(256) / n), -42)}}}" for n in inverses], 2)


def sin_tables() -> Iterator[str]:
    yield array("struct pair __sin_steps", [f"{{{split(mp.sinpi(mp.mpf(n) / 64), -26)}}}" for n in range(128)], 2)
    words, leading_zero_words = 261, 2
    bits = int(mp.floor(mp.ldexp(1 / (2 * mp.pi), 64 * words)))
    items = [f"0x{bits >> 64 * place & (1 << 64) - 1:016x}" for place in reversed(range(words + leading_zero_words))]
    yield array("uint64_t __turns_per_radian", items, 5)


def expansions(function: Callable[[Real], Real], count: int) -> list[str]:
    """The start of the Taylor series at each 64th."""
    rows = []
    for step in range(count):
        value, slope, *higher = mp.taylor(function, mp.mpf(step) / 64, 9)
        halves = (", ".join(map(literal, half)) for half in (higher[:4], higher[4:]))
        rows.append(f"{{{{{split(value, -50)}}}, {{{split(slope, -25)}}},\n     {{" + ",\n      ".join(halves) + "}}")
    return rows


def atan_tables() -> Iterator[str]:
    yield array("struct expansion __atan_steps", expansions(mp.atan, 65), 1)
    yield array("struct expansion __asin_steps", expansions(mp.asin, 33), 1)


def erf_tables() -> Iterator[str]:
    def halves(value: Real, bits: int) -> str:
        return split(value, mp.frexp(value)[1] - bits)

    points = [mp.mpf(step) / 32 for step in range(193)]
    yield array("struct pair __erfc_steps", [f"{{{halves(mp.erfc(x), 53)}}}" for x in points], 2)
    slopes = [2 / mp.sqrt(mp.pi) * mp.exp(-x * x) for x in points]
    yield array("struct pair __erf_slopes", [f"{{{halves(slope, 26)}}}" for slope in slopes], 2)


def log_gamma_zero(pole: int, side: int) -> Real:
    """The point beside a negative integer, on the given side of it, where |gamma| is 1."""
    near, far = mp.mpf(0), mp.mpf(0.5) if pole > -3 or (pole == -3 and side > 0) else mp.mpf(0.4)
    for _ in range(240):
        middle = (near + far) / 2
        near, far = (middle, far) if abs(mp.gamma(pole + side * middle)) > 1 else (near, middle)
    return side * near


def gamma_tables() -> Iterator[str]:
    series = [1 - mp.euler] + [(-1) ** k * (mp.zeta(k) - 1) / k for k in range(2, 34)]
    yield array("long double __log_gamma_series", [long_literal(term) for term in series[:7]], 3)
    yield array("double __log_gamma_tail", [literal(term) for term in series[7:]], 4)
    stirling = [mp.bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, 12)]
    yield array("long double __stirling_series", [long_literal(term) for term in stirling], 3)
    yield array("double __stirling_tail", [literal(term) for term in stirling[1:]], 4)
    with mp.workprec(256):
        zeros = [log_gamma_zero(pole, side) for pole in range(-2, -22, -1) for side in (1, -1)][1:]
        rows = [f"{{{literal(zero)}, {literal(zero - float(zero))}}}" for zero in zeros]
        tails = [literal(zero - float(zero) - float(zero - float(zero))) for zero in zeros]
    yield array("struct pair __log_gamma_zeros", rows, 2)
    yield array("double __log_gamma_zero_tails", tails, 4)


def main(folder: Path) -> None:
    heading = '/* Written by libc/tools/math_tables.py; tables.h explains the numbers. */\n#include "math/tables.h"\n'
    for arrays in (exp_tables, log_tables, sin_tables, atan_tables, erf_tables, gamma_tables):
        name = arrays.__name__.removesuffix("_tables")
        with mp.workprec(17000 if name == "sin" else 256):
            (folder / f"{name}_table.c").write_text("\n".join([heading, *arrays()]))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "src" / "math")
