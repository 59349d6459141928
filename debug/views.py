"""What the faces show, in words that do not depend on how it is drawn."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tcc_py.cc import ctype
from tcc_py.emu.machine import registers as r
from tcc_py.emu.machine.paging import EXECUTE, WRITE
from tcc_py.emu.observers import library_calls
from tcc_py.emu.observers import values as words
from tcc_py.emu.observers.code import Code
from tcc_py.emu.observers.instructions import BRANCH, CALL, Instruction

from .frames import Frame
from .registers import ARGUMENTS, flag_names
from .values import Printer, Value

_BRIEF = 24  # elements or characters of a value in a list
_MOST_UNNAMED = 24  # words in a row
_GUESSED_ARGUMENTS = 2
_RED_ZONE = 128
_SHORTEST_TEXT = 3
_CONDITIONS = {
    "o": lambda flags: "OF" in flags,
    "b": lambda flags: "CF" in flags,
    "e": lambda flags: "ZF" in flags,
    "be": lambda flags: "CF" in flags or "ZF" in flags,
    "s": lambda flags: "SF" in flags,
    "p": lambda flags: "PF" in flags,
    "l": lambda flags: ("SF" in flags) != ("OF" in flags),
    "le": lambda flags: "ZF" in flags or ("SF" in flags) != ("OF" in flags),
}
_OPPOSITES = {"no": "o", "ae": "b", "ne": "e", "a": "be", "ns": "s", "np": "p", "ge": "l", "g": "le"}


class Slot(NamedTuple):
    """Part of a frame. `kind` is "variable", "link" (a return address or saved register) or "other"."""

    address: int
    size: int
    kind: str
    name: str
    text: str


def brief(code: Code, value: Value) -> str:
    return Printer(code.name, limit=_BRIEF).brief(value)


def call_text(code: Code, frame: Frame) -> str:
    """As in `insert (list=0x0, value=3)`."""
    arguments = [
        f"{name}={brief(code, value) if value.type.kind <= ctype.COMPLEX else '...'}"
        for name, is_parameter, value in frame.variables()
        if is_parameter
    ]
    return words.printable(frame.name if frame.is_signal_return else f"{frame.name} ({', '.join(arguments)})")


def text_at(code: Code, address: int) -> str:
    """The string that an address points to, quoted, if it looks like one."""
    if code.memory.accessible(address, 1, EXECUTE):
        return ""
    data = words.peek(code.memory, address, words.SHOWN_BYTES + 1).partition(b"\0")[0]
    is_text = len(data) >= _SHORTEST_TEXT and all(32 <= byte < 127 or byte in b"\n\t" for byte in data)
    return words.quote(data) if is_text else ""


def meaning(code: Code, word: int) -> str:
    """What a register or a word of the stack may stand for: a string, a symbol, a character or a negative number."""
    if code.memory.region_at(word):
        name = code.name(word)
        return text_at(code, word) or (name and f"<{words.printable(name)}>")
    negative = words.signed(word, 4 if word < 1 << 32 else 8)
    if -(1 << 24) < negative < 0:
        return str(negative)
    return f"{word} {chr(word)!r}" if 32 <= word < 127 else str(word) if 9 < word < 1 << 32 else ""


def instruction_text(code: Code, instruction: Instruction) -> str:
    """With the constant string that it names, if it does."""
    operand = instruction.memory
    numbers = [operand.displacement] if operand and operand.base is None else []
    numbers += [int(word, 16) for word in re.findall(r"0x[0-9a-f]+", instruction.text)]
    constant = (at for at in numbers if not code.memory.accessible(at, 1, WRITE))
    text = next(filter(None, (text_at(code, at) for at in constant)), "")
    return words.printable(instruction.text) + (text and f"  # {text}")


def outlook(code: Code, frame: Frame) -> str:
    """What is about to happen at the innermost frame: whether a jump is taken, or a library call's arguments."""
    instruction, registers = code.at(frame.pc), frame.registers
    if instruction.flow == BRANCH:
        condition = instruction.mnemonic[1:]
        test = _CONDITIONS.get(_OPPOSITES.get(condition, condition))
        return (
            ""
            if not test
            else "taken"
            if test(flag_names(registers["rflags"])) != (condition in _OPPOSITES)
            else "not taken"
        )
    is_call = instruction.flow == CALL
    name = code.name((instruction.target or 0) if is_call else frame.pc)
    state = tuple(registers[register] - 8 * (is_call and register == "rsp") for register in r.GENERAL)
    floats = [registers[f"xmm{index}"] & (1 << 64) - 1 for index in range(library_calls.FLOAT_REGISTERS)]
    arguments = library_calls.arguments(name, state, floats, code.memory, code.name)
    if arguments is None and is_call and not frame.line:  # a guess, for a stripped program: which arguments are text
        texts = ((register, text_at(code, registers[register])) for register in ARGUMENTS[:_GUESSED_ARGUMENTS])
        arguments = [f"{register}={text}" for register, text in texts if text] or None
    return "" if arguments is None else f"{name}({', '.join(arguments)})"


def slots(code: Code, frame: Frame) -> list[Slot]:
    """A frame's part of the stack, from its return address down."""
    memory, low = frame.memory, frame.registers["rsp"]
    top = frame.layout.cfa if frame.layout else low + 8 * _MOST_UNNAMED
    named: dict[int, Slot] = {}
    for register, address in frame.layout.saved.items() if frame.layout else ():
        if (data := words.peek(memory, address, 8)) and address >= low:
            word = int.from_bytes(data, "little")
            text = words.printable(code.name(word)) or hex(word) if register == "rip" else hex(word)
            named[address] = Slot(
                address, 8, "link", "return address" if register == "rip" else f"saved {register}", text
            )
    floor = low if frame.is_caller else low - _RED_ZONE
    for name, _, value in _variables_with_inlined(frame):
        if value.address is not None and floor <= value.address < top and value.type.size > 0:
            named[value.address] = Slot(value.address, value.type.size, "variable", name, brief(code, value))
    listed: list[Slot] = []
    for slot in sorted(named.values(), reverse=True):
        listed += [*_unnamed(code, max(slot.address + slot.size, low), top), slot]
        top = slot.address
    return [*listed, *_unnamed(code, low, top)]


def _variables_with_inlined(frame: Frame) -> Iterator[tuple[str, bool, Value]]:
    yield from frame.variables()
    if frame.inner:
        yield from _variables_with_inlined(frame.inner)


def _unnamed(code: Code, start: int, end: int) -> list[Slot]:
    """Whole words only: less than that is padding."""
    start, end = start + 7 & -8, end & -8
    shown_end = min(end, start + 8 * _MOST_UNNAMED)
    listed = [Slot(shown_end, end - shown_end, "other", "", f"({end - shown_end} bytes)")] if shown_end < end else []
    for address in reversed(range(start, shown_end, 8)):
        if data := words.peek(code.memory, address, 8):
            word, text = int.from_bytes(data, "little"), data.partition(b"\0")[0]
            is_text = len(text) > _SHORTEST_TEXT and text.isascii() and text.decode().isprintable()
            hint = meaning(code, word) if not is_text or code.memory.region_at(word) else words.quote(text)
            listed.append(Slot(address, 8, "other", "", f"{word:#x} {hint}".strip()))
    return listed


def vectors_in(instructions: Iterable[Instruction]) -> set[int]:
    return {int(number) for each in instructions for number in re.findall(r"\bxmm(\d+)", each.text)}


def vector_registers(registers: dict[str, int], numbers: set[int]) -> list[tuple[str, str]]:
    """Each is read as the floating value that it most likely holds."""
    shown = []
    for name in (f"xmm{number}" for number in sorted(numbers) if number < 16):
        bits = registers[name]
        size = 4 if 1 << 23 <= bits < 1 << 32 else 8 if 1 << 52 <= bits < 1 << 64 else 0
        shown.append((name, words.floating(bits.to_bytes(size, "little")) if size else f"{bits:#x}"))
    return shown


def offset_in(frame: Frame, address: int) -> str:
    """As the frame's own code would reach it: `rbp-16`, or `rsp+8`."""
    base = "rbp" if frame.layout and frame.layout.saved.get("rbp") == frame.registers.get("rbp", -1) else "rsp"
    distance = address - frame.registers[base]
    return f"{base}{distance:+}" if distance else base


def pointee(code: Code, value: Value) -> str:
    """What a pointer to a struct or number points to, if that can be read."""
    type = value.type
    if type.kind != ctype.POINTER or type.base.size <= 1 or not value.is_readable:
        return ""
    target = Value(type.base, value.memory, int(value))
    return brief(code, target) if target.is_readable else ""
