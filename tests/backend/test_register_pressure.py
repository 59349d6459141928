"""Random functions with far more live values than registers, checked against the same arithmetic in Python."""

import operator
import os
import random

import pytest
from harness import NATIVE, build, run_emulated, run_native

SEEDS = range(int(os.environ.get("TCC_PY_PRESSURE_SEEDS", 6)))
TYPES = {"unsigned char": 8, "unsigned short": 16, "unsigned": 32, "unsigned long": 64}
OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "^": operator.xor, "|": operator.or_}
MASK = 2**64 - 1

PRELUDE = """
#include <stdio.h>
unsigned long cells[32];
__attribute__((noinline)) unsigned long *at(int i) { return cells + i; }
__attribute__((noinline)) unsigned long mix(unsigned long a, unsigned long b, double c) { return a * 3 + b + (long)c; }
"""


class Generator:
    """Each piece is a pair: its C, and a function that does the same to a dict of variables."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.calls = seed % 2
        self.integers = {f"v{n}": self.random.choice(list(TYPES)) for n in range(24)}
        self.floats = {f"f{n}": self.random.choice(["double"] * 5 + ["long double"]) for n in range(20)}
        self.loops = 0

    def variable(self, names=None):
        return self.random.choice(list(names or self.integers))

    def cell(self):
        base, index = self.random.randrange(8), self.variable()
        return f"p{base}[{index} % 16]", lambda env: base + env[index] % 16

    def expression(self, depth):
        kind = self.random.randrange(10) if depth else self.random.randrange(3)
        if kind < 2:
            name = self.variable(self.floats if kind and self.random.random() < 0.3 else None)
            return f"(unsigned long){name}", lambda env: env[name]
        if kind == 2:
            text, index = self.cell()
            return text, lambda env: env.get(index(env), 0)
        (a, left), (b, right) = self.expression(depth - 1), self.expression(depth - 1)
        if kind == 3:
            return f"({a} >> ({b} & 31))", lambda env: left(env) >> (right(env) & 31)
        if kind == 4:
            return f"({a} % ({b} | 1))", lambda env: left(env) % (right(env) | 1)
        if kind == 5 and self.calls:
            name = self.variable(self.floats)
            return f"mix({a}, {b}, {name})", lambda env: left(env) * 3 + right(env) + env[name] & MASK
        if kind == 6:
            return f"(unsigned long)((unsigned){a} + (unsigned){b})", lambda env: (left(env) + right(env)) % 2**32
        symbol, apply = self.random.choice(list(OPERATORS.items()))
        return f"({a} {symbol} {b})", lambda env: apply(left(env), right(env)) & MASK

    def statement(self, depth):
        kind = self.random.randrange(9 if depth else 6)
        text, value = self.expression(2)
        if kind < 3:
            name = self.variable()
            return f"{name} += {text};", lambda env: self.assign(env, name, env[name] + value(env))
        if kind == 3:
            place, index = self.cell()
            return f"{place} = {text};", lambda env: env.update({index(env): value(env)})
        if kind == 4:
            name, other = self.variable(self.floats), self.variable(self.floats)
            return f"{name} = {other} + (int)({text} & 255);", lambda env: env.update(
                {name: env[other] + value(env) % 256}
            )
        if kind == 5:
            names = self.random.sample(list(self.random.choice([self.integers, self.floats])), 3)
            rotation = "{{ __auto_type t = {0}; {0} = {1}; {1} = {2}; {2} = t; }}".format(*names)
            return rotation, lambda env: self.rotate(env, names)
        (first, run_first), (second, run_second) = self.block(depth - 1, 3), self.block(depth - 1, 1)
        if kind == 6:
            self.loops += 1
            counter = f"i{self.loops}"
            loop = f"for (int {counter} = 0; {counter} < 3; {counter}++) {first}"
            return loop, lambda env: [run_first(env) for _ in range(3)]
        return f"if ({text} & 2) {first} else {second}", lambda env: (run_first if value(env) & 2 else run_second)(env)

    def block(self, depth, length):
        statements = [self.statement(depth) for _ in range(length)]
        return "{\n" + "\n".join(text for text, _ in statements) + "\n}", lambda env: [
            run(env) for _, run in statements
        ]

    def assign(self, env, name, value):
        env[name] = value % 2 ** TYPES[self.integers[name]] if name in self.integers else value

    def rotate(self, env, names):
        for name, value in zip(names, [env[name] for name in names[1:] + names[:1]], strict=True):
            self.assign(env, name, value)

    def program(self):
        variables = self.integers | self.floats
        env = {name: self.random.randrange(200) for name in variables}
        lines = [f"{type} {name} = {env[name]} * argc;" for name, type in variables.items()]
        lines += [f"unsigned long *p{n} = at({n});" for n in range(8)]
        body, run = self.block(3, 25)
        run(env)
        lines += [body, *(f'printf("%lu ", (unsigned long){name});' for name in variables)]
        source = PRELUDE + "int main(int argc, char **argv) {\n" + "\n".join(lines) + "\n}\n"
        return source, [env[name] for name in variables]


@pytest.mark.parametrize("seed", SEEDS)
def test_random_function(seed, tmp_path, libc):
    source, expected = Generator(seed).program()
    path = tmp_path / "pressure.c"
    path.write_text(source)
    outcome = (run_native if NATIVE else run_emulated)(build("-O2", path), tmp_path)
    assert list(map(int, outcome.stdout.split())) == expected
