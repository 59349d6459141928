"""Small random changes. Most changes to text swap like for like, so that it often gets past the parser."""

import re
from random import Random

_TOKEN = re.compile(rb'[%.$]?[A-Za-z_]\w*|\d[\w.]*|"(?:[^"\\\n]|\\.)*"|[-+*/%&|^<>=!]+|\s+|.', re.S)
_EDGES = [
    0,
    1,
    2,
    3,
    7,
    8,
    31,
    32,
    63,
    64,
    *(2**bits + step for bits in (7, 8, 15, 16, 31, 32, 63, 64) for step in (-1, 0)),
]
_C_TYPES = b"char short int long unsigned float double _Bool __int128 void".split()
_MORE_TYPES = [*_C_TYPES, b"long double", b"_Complex double", b"volatile int", b"_Atomic int", b"unsigned char"]
_AWKWARD = [
    b"\0",
    b"\xff",
    b"\\",
    b"\\\n",
    b"\r",
    b'"',
    b"'",
    b"/*",
    b"\xe3\x80\x80",
    b"\xc2\xb2",
    b"#",
    b"##",
    b"9" * 5000,
]


def mutate_text(random: Random, text: bytes, other: bytes) -> bytes:
    """`other` is more text of the same language, to borrow from."""
    for _ in range(random.choice((1, 1, 1, 2, 2, 3, 6))):
        text = (_change_line if random.random() < 0.25 else _change_token)(random, text or b"\n", other)
    return text


def _change_line(random: Random, text: bytes, other: bytes) -> bytes:
    lines = text.splitlines(keepends=True)
    at = random.randrange(len(lines))
    borrowed = random.choice(random.choice((lines, lines, other.splitlines(keepends=True))))
    lines[at : at + random.randrange(3)] = random.choice(([], [borrowed]))
    return b"".join(lines)


def _change_token(random: Random, text: bytes, other: bytes) -> bytes:
    tokens: list[bytes] = _TOKEN.findall(text)
    at = random.choice([at for at, token in enumerate(tokens) if token.strip()] or [0])
    token, chance = tokens[at], random.random()
    if chance < 0.7:
        tokens[at] = _one_like(random, token, tokens[max(at - 200, 0) : at + 200])
    elif chance < 0.8:
        del tokens[at : at + random.choice((1, 1, 2, 5, len(tokens)))]
    elif chance < 0.95:
        tokens[at : at + random.randrange(2)] = [random.choice(_TOKEN.findall(other)), b" "]
    else:
        tokens.insert(at, random.choice(_AWKWARD))
    return b"".join(tokens)


def _one_like(random: Random, token: bytes, nearby: list[bytes]) -> bytes:
    if token in _C_TYPES:
        return random.choice(_MORE_TYPES)
    if token[:1].isdigit():
        return random.choice((b"%d", b"%d", b"-%d", b"%#x", b"%d.5")) % random.choice(_EDGES)
    return random.choice([each for each in nearby if _kind(each) == _kind(token)])


def _kind(token: bytes) -> bytes:
    if token[-1:].isalnum() or token[-1:] == b"_":
        return token[:1] if token[:1] in b"%.$" else b"0" if token[:1].isdigit() else b"a"
    return b"+" if token[:1] in b"-+*/%&|^<>=!" else b'"' if token[:1] == b'"' else b" " if token.isspace() else b";"


def mutate_binary(random: Random, data: bytes) -> bytes:
    """ELF keeps its tables at the two ends, so those get more than their share."""
    changed = bytearray(data)
    for _ in range(random.choice((1, 1, 2, 4, 8))):
        size = random.choice((1, 1, 2, 4, 8))
        near_end = min(random.randrange(1500), len(data) - 1)
        at = random.choice(
            (random.randrange(len(data)), random.randrange(len(data)), near_end // 4, len(data) - near_end)
        )
        at -= at % size
        old = int.from_bytes(changed[at : at + size], "little")
        new = random.choice((random.choice(_EDGES), old + random.randint(-9, 9), old ^ 1 << random.randrange(8 * size)))
        changed[at : at + size] = (new % 256**size).to_bytes(size, "little")
    return bytes(changed[: random.randrange(len(changed))] if random.random() < 0.03 else changed)
