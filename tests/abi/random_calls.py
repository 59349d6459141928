"""Writes random C that crosses the ABI.

One source is compiled twice, by two compilers, with SELF and OTHER naming the two sides. In each case a side calls
the other's function with known values, the callee checks every scalar in them, and the caller checks the result.
Each side also describes the layout of every struct and union, and the descriptions must agree.
"""

import random
from typing import NamedTuple

INTEGERS = {
    "_Bool": 1,
    **dict.fromkeys(["char", "signed char", "unsigned char"], 8),
    **dict.fromkeys(["short", "unsigned short"], 16),
    **dict.fromkeys(["int", "unsigned"], 32),
    **dict.fromkeys(["long", "unsigned long long"], 64),
}
WIDE_INTEGERS = ["__int128", "unsigned __int128"]
FLOATS = ["float", "double", "long double"]
COMPLEX = [f"_Complex {name}" for name in FLOATS]
PROMOTED = {"float": "double"} | {name: "int" for name, bits in INTEGERS.items() if bits < 32}

PRELUDE = """\
#include <stdarg.h>
#include <stddef.h>
#define JOIN(a, b) a##_##b
#define NAME(side, name) JOIN(side, name)
#define CHECK(condition) expect(condition, __func__, __LINE__)
void expect(int condition, const char *function, int line);
void *memset(void *, int, size_t);
void describe(unsigned long fact);
void describe_bytes(const void *bytes, size_t size);
"""

MAIN = """\
#include <stdio.h>
static unsigned long description;
void expect(int condition, const char *function, int line) {
    if (!condition)
        printf("%s: wrong value at line %d\\n", function, line);
}
void describe(unsigned long fact) {
    description = description * 1000003 + fact;
}
void describe_bytes(const unsigned char *bytes, size_t size) {
    while (size--)
        describe(*bytes++);
}
static unsigned long description_by(void (*layout)(void)) {
    description = 0;
    layout();
    return description;
}
#define CASE(n) { \\
    void ours_layout##n(void), gcc_layout##n(void), ours_caller##n(void), gcc_caller##n(void); \\
    if (description_by(ours_layout##n) != description_by(gcc_layout##n)) \\
        printf("layout%d differs\\n", n); \\
    ours_caller##n(); \\
    gcc_caller##n(); \\
}
int main(void) {
    setbuf(stdout, NULL);
    CASES
}
"""


class Member(NamedTuple):
    name: str  # empty for a bit-field that only pads
    type: str | Record
    length: int | None = None
    width: int | None = None
    attributes: str = ""

    def declaration(self):
        length = "" if self.length is None else f"[{self.length}]"
        width = "" if self.width is None else f" : {self.width}"
        return f"{self.type} {self.name}{length}{width}{self.attributes};"


class Record(NamedTuple):
    keyword: str
    tag: str
    members: list[Member]
    attributes: str
    pack: int | None

    def __str__(self):
        return f"{self.keyword} {self.tag}"

    def definition(self):
        text = f"{self} {{ {' '.join(member.declaration() for member in self.members)} }}{self.attributes};"
        return f"#pragma pack({self.pack})\n{text}\n#pragma pack()" if self.pack else text

    def is_disputed(self):
        """Whether it holds something that the ABI leaves open, and that gcc and clang pass differently."""
        only_padding = any(member.width for member in self.members) and not any(map(_holds_data, self.members))
        return only_padding or any(
            member.length == 0
            or (self.keyword == "union" and member.width == 0)
            or (isinstance(member.type, Record) and member.type.is_disputed())
            for member in self.members
        )

    def description(self):
        lines = [f"describe(sizeof({self}));", f"describe(_Alignof({self}));"]
        for member in self.members:
            if member.width is None:
                lines.append(f"describe(offsetof({self}, {member.name}));")
            elif member.name:
                set_bits = f"memset(&r, 0, sizeof r); r.{member.name} = -1;"
                lines.append(f"{{ {self} r; {set_bits} describe_bytes(&r, sizeof r); }}")
        return lines


def _holds_data(member):
    return member.name and (isinstance(member.type, str) or any(map(_holds_data, member.type.members)))


class Case:
    """One function, its types and a call of it. The seed alone decides them."""

    def __init__(self, seed):
        self.seed = seed
        self.random = random.Random(seed)
        self.records = []
        self.share_of_unions = self.random.choice([0.1, 0.25, 0.9])
        # A narrow choice of scalars makes the small records, and the runs of one register class, that matter most.
        everything = [*INTEGERS, *WIDE_INTEGERS, *FLOATS, *COMPLEX, "void *"]
        self.scalars = self.random.choice(
            [
                everything,
                self.random.sample(everything, 3),
                ["float", "double", "_Complex float"],
                ["char", "short", "int", "float", "float", "double", "long"],
                ["long double", "double", "long", "__int128"],
            ]
        )

    def chance(self, probability):
        return self.random.random() < probability

    def attributes(self):
        packed = " __attribute__((packed))" if self.chance(0.1) else ""
        alignment = self.random.choice([1, 2, 4, 8, 8, 16, 16, 32, 64])
        return packed + (f" __attribute__((aligned({alignment})))" if self.chance(0.07) else "")

    def type(self, depth=0):
        if self.chance([0.4, 0.8, 0.9, 1][depth]):
            return self.random.choice(self.scalars)
        if self.records and self.chance(0.3):
            return self.random.choice(self.records)
        count = self.random.choice([0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4, 6])
        members = [self.member(f"m{index}", depth + 1) for index in range(count)]
        keyword = "union" if self.chance(self.share_of_unions) else "struct"
        pack = self.random.choice([1, 2, 4, 8]) if self.chance(0.07) else None
        self.records.append(Record(keyword, f"r{self.seed}_{len(self.records)}", members, self.attributes(), pack))
        return self.records[-1]

    def type_to_pass(self):
        """The records that are turned down still have their layouts compared."""
        while isinstance(type := self.type(), Record) and type.is_disputed():
            pass
        return type

    def member(self, name, depth):
        if self.chance(0.2):
            type, bits = self.random.choice(list(INTEGERS.items()))
            if self.chance(0.2):
                return Member("", type, width=self.random.choice([0, self.random.randint(1, bits)]))
            return Member(name, type, width=self.random.randint(1, bits), attributes=self.attributes())
        length = self.random.choice([0, 1, 2, 2, 3, 3, 5]) if self.chance(0.2) else None
        return Member(name, self.type(depth), length, attributes=self.attributes())

    def constant(self, type, width=None):
        if type in COMPLEX:
            part = type.removeprefix("_Complex ")
            return f"__builtin_complex({self.constant(part)}, {self.constant(part)})"
        if type in FLOATS:
            return f"({type}){self.random.getrandbits(64):#x}p-{self.random.randrange(90)}L"
        if type in WIDE_INTEGERS:
            return f"({type})((unsigned __int128){self.random.getrandbits(64):#x} << 64 | {self.constant('long')})"
        bits = width or INTEGERS.get(type, 64)
        value = self.random.getrandbits(bits)
        if not type.startswith(("unsigned", "_Bool")) and value >> bits - 1:
            value += (1 << 64) - (1 << bits)
        return f"({type}){value:#x}"

    def contents(self, place, type, width=None):
        """A constant for each scalar in a value. Of a union, one member holds them."""
        if isinstance(type, str):
            return [(place, self.constant(type, width))]
        members = [member for member in type.members if member.name]
        if type.keyword == "union" and members:
            members = [self.random.choice(members)]
        return [
            scalar
            for member in members
            for index in ([""] if member.length is None else [f"[{n}]" for n in range(member.length)])
            for scalar in self.contents(f"{place}.{member.name}{index}", member.type, member.width)
        ]

    def source(self):
        types = [self.type_to_pass() for _ in range(self.random.choice([1, 2, 4, 8, 12, 18]))]
        named = self.random.randint(1, len(types)) if self.chance(0.4) else len(types) + 1
        result_type = self.type_to_pass()
        arguments = [scalar for index, type in enumerate(types) for scalar in self.contents(f"a{index}", type)]
        result = self.contents("result", result_type)
        variables = [f"{type} a{index}" for index, type in enumerate(types)]
        parameters = ", ".join([*variables, "..."] if named == len(types) else variables[:named])
        fetching = []
        if named < len(types):
            parameters += ", ..."
            fetching = ["va_list list;", f"va_start(list, a{named - 1});"]
            for variable, type in zip(variables[named:], types[named:], strict=True):
                fetching.append(f"{variable} = va_arg(list, {PROMOTED.get(str(type), type)});")
            fetching.append("va_end(list);")

        call = f"NAME(OTHER, callee{self.seed})({', '.join(f'a{index}' for index in range(len(types)))})"
        callee = [*fetching, *_checks(arguments), f"{result_type} result;", *_stores(result), "return result;"]
        caller = [f"{variable};" for variable in variables]
        caller += [*_stores(arguments), f"{result_type} result = {call};", *_checks(result)]
        layout = [line for record in self.records for line in record.description()]
        return "\n".join(
            [
                *(record.definition() for record in self.records),
                f"{result_type} NAME(OTHER, callee{self.seed})({parameters});",
                _function(f"{result_type} NAME(SELF, callee{self.seed})({parameters})", callee),
                _function(f"void NAME(SELF, caller{self.seed})(void)", caller),
                _function(f"void NAME(SELF, layout{self.seed})(void)", layout),
            ]
        )


def _stores(scalars):
    return [f"{place} = {value};" for place, value in scalars]


def _checks(scalars):
    return [f"CHECK({place} == {value});" for place, value in scalars]


def _function(header, body):
    return "\n    ".join([header + " {", *body]) + "\n}\n"


def sources(cases):
    """The source of both sides, and that of the main program, which prints only what goes wrong."""
    side = PRELUDE + "\n".join(case.source() for case in cases)
    return side, MAIN.replace("CASES", " ".join(f"CASE({case.seed})" for case in cases))
