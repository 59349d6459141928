"""The routines on single words that compiled code calls. Each returns to D, and may change any register but SP."""

from collections.abc import Callable

from .memory import CONTINUED, CONTROL, SHADOW, STATUS, tag
from .operations import LIMB_BITS, LIMB_BYTES

_TOP_BIT = 1 << (LIMB_BITS - 1)
_SAVED_B, _SAVED_C, _SAVED_D, _ABSORB_RETURN = range(CONTROL + 2, CONTROL + 6)

# How a program dies, with the status that a shell would show for the signal that Linux sends.
_FAILURES = {
    "trap": ("illegal instruction", 132),
    "divided_by_zero": ("division by zero", 136),
    "stack_overflow": ("stack overflow", 139),
}


def routines_text(wanted: dict[str, None]) -> list[str]:
    """The lines of these routines, and of those that they need."""
    names = list(wanted)
    lines = []
    for name in names:
        family, _, number = name.rpartition("_")
        if name in _FAILURES:
            text = _fail(*_FAILURES[name])
        else:
            text = _FAMILIES[family](int(number)) if number.isdecimal() else _ROUTINES[name]()
        names += [needed for needed in _NEEDS.get(family if number.isdecimal() else name, ()) if needed not in names]
        statements = [statement.strip() for line in text.splitlines() for statement in line.split(";")]
        lines += [f"{name}:", *(each if each.endswith(":") else f"\t{each}" for each in statements if each)]
    return lines


def _fail(message: str, status: int) -> str:
    return "".join(f"putc {byte};" for byte in f"{message}\n".encode()) + f"mov A, {status}; store A, {STATUS}; exit"


def _bit_by_bit(name: str, registers: list[str], lowest: int, step: Callable[[int], str]) -> str:
    """`step` for each bit from the top down, skipping those that are clear in all the registers as they start."""
    text = ""
    for bits in range(4, LIMB_BITS, 4):
        if bits > lowest:
            *others, last = registers
            text += "".join(f"jge {name}.over{bits}, {register}, {1 << bits};" for register in others)
            text += f"jlt {name}.{bits - 1}, {last}, {1 << bits};" + f"{name}.over{bits}:;" * bool(others)
    for bit in reversed(range(lowest, LIMB_BITS)):
        text += f"{name}.{bit}:; {step(bit)};"
    return text + f"{name}.{lowest - 1 if lowest else 'end'}:; jmp D"


def _next(name: str, bit: int) -> str:
    return f"{name}.{bit - 1 if bit else 'end'}"


def _split(bits: int) -> str:
    """Keeps the low bits of A, and adds the number that the others make to C. Leaves B and BP alone."""
    name = f"split_{bits}"
    return _bit_by_bit(
        name,
        ["A"],
        bits,
        lambda bit: f"jlt {_next(name, bit)}, A, {1 << bit}; sub A, {1 << bit}; add C, {1 << bit - bits}",
    )


def _double() -> str:
    """Entered at double_N, shifts A left by N."""
    return "".join(f"double_{times}:; add A, A;" for times in range(LIMB_BITS - 1, 0, -1)) + "jmp D"


def _and() -> str:
    """C = A & B."""

    def step(bit: int) -> str:
        value, done = 1 << bit, _next("and", bit)
        return f"""
            jlt and.clear{bit}, A, {value}; sub A, {value}; jlt {done}, B, {value}; add C, {value}
            and.clear{bit}:; jlt {done}, B, {value}; sub B, {value}"""

    return "mov C, 0; jeq and.end, A, 0; jeq and.end, B, 0;" + _bit_by_bit("and", ["A", "B"], 0, step)


def _multiply(name: str, *, wide: bool) -> str:
    """A = A * B, with the upper word of the product in C if `wide`. It takes a turn for each bit of the smaller."""

    def step(bit: int) -> str:
        done = _next(name, bit)
        carry_out = f"add C, C; jlt {name}.low{bit}, A, {_TOP_BIT}; add C, 1; {name}.low{bit}:;" * wide
        carry_in = f"; jge {done}, A, BP; add C, 1" * wide
        return f"{carry_out} add A, A; jlt {done}, B, {1 << bit}; sub B, {1 << bit}; add A, BP {carry_in}"

    return f"""
        mov BP, A; jle {name}.ordered, B, A; mov BP, B; mov B, A
        {name}.ordered:; mov A, 0; mov C, 0; jeq {name}.end, B, 0
        {_bit_by_bit(name, ["B"], 0, step)}"""


def _divide() -> str:
    """C = B / A and B = B % A. The doubles of A go onto the stack, and are subtracted as they come off."""
    return f"""
        jeq divided_by_zero, A, 0; mov C, 0; jlt divide.end, B, A; mov BP, A
        divide.up:; sub SP, 1; store A, SP; jge divide.down, A, {_TOP_BIT}; add A, A; jle divide.up, A, B
        divide.down:; load A, SP; add SP, 1; add C, C; jlt divide.next, B, A; sub B, A; add C, 1
        divide.next:; jne divide.down, A, BP
        divide.end:; jmp D"""


def _unpack() -> str:
    """Turns the integer that covers address B into bytes. A, the tag there, becomes the byte. Keeps B, C and BP."""
    limb = f"mov A, B; add A, {SHADOW}; load A, A"
    return f"""
        store B, {_SAVED_B}; store C, {_SAVED_C}; store D, {_SAVED_D}
        jge unpack.found, A, {tag(2)}; sub B, A; add B, {CONTINUED}; load A, B
        unpack.found:; mov C, A; {limb}
        jeq unpack.two, C, {tag(2)}; jeq unpack.four, C, {tag(4)}
        {_spread("first", 3)}; {limb}
        {_spread("second", 3)}; {limb}
        unpack.two:; {_spread("last", 2)}; jmp unpack.end
        unpack.four:; {_spread("low", 3)}; {limb}; store A, B
        unpack.end:; load A, {_SAVED_C}; mov C, A; load A, {_SAVED_D}; mov D, A
        load A, {_SAVED_B}; mov B, A; load A, B; jmp D"""


def _spread(name: str, count: int) -> str:
    """Stores the bytes of A from address B on, and moves B past them."""
    byte = "mov C, 0; mov D, unpack.{0}{1}; jge split_8, A, 256; unpack.{0}{1}:; store A, B; add B, 1; mov A, C;"
    return "".join(byte.format(name, index) for index in range(count - 1)) + "store A, B; add B, 1"


def _pack(size: int) -> str:
    """Makes one integer of the bytes at address B, from the last to the first. Keeps B."""
    text = f"mov BP, D; add B, {size - 1};"
    for offset in reversed(range(size)):
        text += (
            "mov C, 0; load A, B;" if offset == size - 1 or (offset + 1) % LIMB_BYTES == 0 else "load A, B; add A, C;"
        )
        text += f"mov D, pack_{size}.{offset}; jne absorb, A, 0; pack_{size}.{offset}:;"
        text += f"mov A, {CONTINUED + offset if offset else tag(size)}; store A, B;"
        if offset % LIMB_BYTES == 0:
            text += f"mov A, B; add A, {SHADOW}; store C, A;"
        text += "sub B, 1;" * bool(offset)
    return text + "jmp BP"


def _absorb() -> str:
    """C = 256 * C + the byte at address B."""
    return f"""
        load A, B; jlt absorb.byte, A, {CONTINUED}
        store D, {_ABSORB_RETURN}; mov D, absorb.unpacked; jmp unpack
        absorb.unpacked:; load A, {_ABSORB_RETURN}; mov D, A; load A, B
        absorb.byte:; jeq absorb.add, C, 0; {"add C, C;" * 8}
        absorb.add:; add C, A; jmp D"""


_FAMILIES: dict[str, Callable[[int], str]] = {"split": _split, "pack": _pack}
_ROUTINES: dict[str, Callable[[], str]] = {
    "double": _double,
    "and": _and,
    "multiply_low": lambda: _multiply("multiply_low", wide=False),
    "multiply": lambda: _multiply("multiply", wide=True),
    "divide": _divide,
    "unpack": _unpack,
    "absorb": _absorb,
}
_NEEDS = {"divide": ["divided_by_zero"], "unpack": ["split_8"], "pack": ["absorb"], "absorb": ["unpack"]}
