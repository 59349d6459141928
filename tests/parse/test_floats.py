"""Exact floating point, against the host's IEEE doubles and known x87 values."""

import math
import operator
import random
import struct

import pytest
from tcc_py.cc import floats


def bits(value):
    return struct.unpack("<Q", struct.pack("<d", value))[0]


def value(pattern):
    return struct.unpack("<d", struct.pack("<Q", pattern))[0]


def doubles(count):
    rng = random.Random(1)
    exponents = [0, 1, 2, 1000, 1022, 1023, 1024, 1075, 2045, 2046]
    for _ in range(count):
        fraction = rng.getrandbits(52) & -(1 << rng.choice([0, 0, 28, 50, 52]))
        yield rng.getrandbits(1) << 63 | rng.choice(exponents) << 52 | fraction


@pytest.mark.parametrize(
    ("symbol", "host"), [("+", operator.add), ("-", operator.sub), ("*", operator.mul), ("/", operator.truediv)]
)
def test_arithmetic_matches_the_host(symbol, host):
    values = list(doubles(70))
    for a in values:
        for b in values:
            if value(b) or symbol != "/":
                assert floats.arithmetic(symbol, 8, a, b) == bits(host(value(a), value(b)))


def test_conversions_match_the_host():
    for a in doubles(2000):
        x = value(a)
        assert floats.convert(16, 8, floats.convert(8, 16, a)) == a
        assert floats.to_int(8, a) == int(x)
        assert floats.from_int(8, a) == bits(float(a))
        assert floats.compare(8, a, bits(1.0)) == (x > 1) - (x < 1)
        assert floats.parse(8, repr(abs(x))) == floats.parse(8, abs(x).hex()) == bits(abs(x))
        if abs(x) < 1e38:
            assert floats.convert(8, 4, a) == struct.unpack("<I", struct.pack("<f", x))[0]


def test_long_double():
    assert floats.parse(16, "0.1") == 0x3FFB_CCCC_CCCC_CCCC_CCCD
    assert floats.parse(16, "1.18973149535723176502e+4932") == 0x7FFE_FFFF_FFFF_FFFF_FFFF
    assert floats.parse(16, "3.64519953188247460253e-4951") == 1
    assert floats.parse(16, "1.2e4932") == floats.infinity(16) == 0x7FFF_8000_0000_0000_0000


def test_extreme_literals():
    assert floats.parse(8, "1e" + "9" * 5000) == floats.parse(8, "0x1p99999999999") == bits(math.inf)
    assert floats.parse(8, "1e-999999999") == floats.parse(8, "0x1p-99999999999") == 0
    assert floats.parse(8, "9007199254740993." + "0" * 20000 + "1") == bits(9007199254740994.0)


def test_nans_are_x86s():
    infinity = floats.infinity(8)
    assert floats.arithmetic("-", 8, infinity, infinity) == floats.arithmetic("/", 8, 0, 0) == 0xFFF8 << 48
    assert floats.arithmetic("+", 8, infinity | 1, infinity | 2) == 0x7FF8 << 48 | 1
    assert floats.convert(4, 8, 0x7FA00000) == 0x7FFC << 48
    assert floats.compare(8, floats.nan(8), 0) is floats.to_int(8, infinity) is None
