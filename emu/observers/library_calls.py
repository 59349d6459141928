"""The arguments and results of the C library's best-known functions, so that a call reads as it did in the source.

A signature is a letter for each parameter, then `>` and one for the result:

    i int    l long    c character    d double    p pointer    s string    v void
    f the format of `printf`, and then its arguments    F that of `scanf`
"""

import re
lazy from collections.abc import Callable, Sequence

from . import values
from .instructions import RAX, RCX, RDI, RDX, RSI, RSP, State
lazy from ..machine.memory import Memory

_BY_SIGNATURE = {
    "f>i": "printf",
    "pf>i": "fprintf sprintf asprintf",
    "if>i": "dprintf __printf_chk",
    "plf>i": "snprintf",
    "pif>i": "__fprintf_chk",
    "pilf>i": "__sprintf_chk",
    "plilf>i": "__snprintf_chk",
    "F>i": "scanf",
    "pF>i": "fscanf",
    "sF>i": "sscanf",
    "s>i": "puts atoi remove unlink system",
    "s>l": "strlen atol atoll",
    "s>d": "atof",
    "s>s": "strdup getenv",
    "s>v": "perror",
    "sp>i": "fputs",
    "sp>d": "strtod",
    "spi>l": "strtol strtoul strtoll strtoull",
    "ss>i": "strcmp strcasecmp rename",
    "ssl>i": "strncmp",
    "ss>s": "strstr strtok",
    "ss>p": "fopen",
    "sc>s": "strchr strrchr",
    "si>i": "open",
    "ps>s": "strcpy strcat",
    "psl>p": "strncpy strncat",
    "pip>s": "fgets",
    "c>c": "putchar toupper tolower",
    "cp>c": "fputc putc ungetc",
    "c>i": "isalpha isdigit isalnum isspace isupper islower ispunct isprint isxdigit",
    ">c": "getchar",
    "p>c": "fgetc getc",
    "p>i": "fclose fflush feof ferror",
    "p>l": "time ftell",
    "p>v": "free",
    "l>p": "malloc",
    "l>l": "labs",
    "ll>p": "calloc aligned_alloc",
    "pl>p": "realloc",
    "ppl>p": "memcpy memmove",
    "ppl>i": "memcmp",
    "pil>p": "memset",
    "pllp>l": "fread fwrite",
    "pllp>v": "qsort",
    "ppllp>p": "bsearch",
    "ipl>l": "read write",
    "i>v": "exit _exit _Exit srand",
    "i>i": "abs close sleep raise",
    ">i": "rand fork getpid",
    ">v": "abort",
    "d>d": "sqrt cbrt sin cos tan asin acos atan exp log log2 log10 fabs floor ceil round trunc",
    "dd>d": "pow fmod atan2 hypot fmin fmax",
}
_SIGNATURES = {name: tuple(key.split(">")) for key, names in _BY_SIGNATURE.items() for name in names.split()}
_INTEGER_REGISTERS = RDI, RSI, RDX, RCX, 8, 9
_CONVERSION = re.compile(rb"%([-+ #0'\d.*]*)([hlLqjzt]*)(.)", re.S)
_LONGEST_FORMAT = 4096
FLOAT_REGISTERS = 8


def _signature(name: str) -> tuple[str, ...] | None:
    return _SIGNATURES.get(name.removeprefix("__isoc99_").removeprefix("__isoc23_").removeprefix("_IO_"))


def _parameters(name: str, state: State, memory: Memory) -> str | None:
    """A letter for each argument of this call, or None if the function is unknown. `D` is a long double."""
    signature = _signature(name)
    if signature is None:
        return None
    fixed = signature[0]
    if not fixed.endswith(("f", "F")):
        return fixed
    text = values.peek(memory, state[_INTEGER_REGISTERS[len(fixed) - 1]], _LONGEST_FORMAT).partition(b"\0")[0]
    letters = fixed[:-1] + "s"
    for flags, length, conversion in _CONVERSION.findall(text):
        if conversion in b"%m":
            continue
        if fixed.endswith("F"):
            letters += "" if b"*" in flags else "p"
        elif conversion in b"aAeEfFgG":
            letters += "i" * flags.count(b"*") + ("D" if length == b"L" else "d")
        else:
            integer = "l" if length.strip(b"h") else "i"
            letters += "i" * flags.count(b"*") + {b"s": "s", b"c": "c", b"p": "p", b"n": "p"}.get(conversion, integer)
    return letters


def vector_count(name: str, state: State, memory: Memory) -> int | None:
    """How many xmm registers the format of this call asks for, or None if the function takes no such format."""
    if not (_signature(name) or ("",))[0].endswith("f"):
        return None
    return min((_parameters(name, state, memory) or "").count("d"), FLOAT_REGISTERS)


def arguments(
    name: str, state: State, floats: Sequence[int], memory: Memory, name_address: Callable[[int], str]
) -> list[str] | None:
    """`state` is that at the function's first instruction, and `floats` are the low words of xmm0 to xmm7."""
    letters = _parameters(name, state, memory)
    if letters is None:
        return None
    integers, floats = [state[index] for index in _INTEGER_REGISTERS], list(floats)
    on_stack = state[RSP] + 8
    words = []
    for letter in letters:
        registers = floats if letter == "d" else integers
        if letter == "D":
            on_stack = on_stack + 15 & -16
            words.append(values.floating(values.peek(memory, on_stack, 10).ljust(10, b"\0")))
            on_stack += 16
        elif registers:
            words.append(_word(letter, registers.pop(0), memory, name_address))
        else:
            words.append(
                _word(letter, int.from_bytes(values.peek(memory, on_stack, 8), "little"), memory, name_address)
            )
            on_stack += 8
    return words


def result(name: str, state: State, xmm0: int, memory: Memory, name_address: Callable[[int], str]) -> str | None:
    """Empty for a function that returns nothing, and None for one that is unknown."""
    signature = _signature(name)
    if signature is None:
        return None
    letter = signature[1]
    return "" if letter == "v" else _word(letter, xmm0 if letter == "d" else state[RAX], memory, name_address)


def _word(letter: str, value: int, memory: Memory, name_address: Callable[[int], str]) -> str:
    if letter == "s":
        return values.string(memory, value)
    if letter == "p":
        return name_address(value) or values.pointer(value)
    if letter == "d":
        return values.floating(value.to_bytes(8, "little"))
    value = values.signed(value, 8 if letter == "l" else 4)
    if letter == "c" and 0 <= value < 128:
        return "'" + values.quote(bytes([value]))[1:-1] + "'"
    return str(value)
