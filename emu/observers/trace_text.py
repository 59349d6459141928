"""Steps as text for people: a row for each instruction, under the line of C that it came from.

    hello.c:6  printf("%d\\n", n + 1);
        214  401012 main+18      add    $1,%esi           esi=6
        215  401015 main+21      call   printf            printf("%d\\n", 6) = 2

Assembly has a line for each instruction, so there the row has the line, under the function's label, as in a listing.
"""

import os
import re
from collections.abc import Callable

from ..machine.paging import EXECUTE, WRITE
from . import values
from .instructions import BRANCH, NAMES, PARTS, RAX, RFLAGS, RIP, SYSTEM_CALL, Instruction
from .steps import FLAGS, Event, LibraryCall, Step
lazy from .code import Code

_STYLES = {"faint": "2", "place": "36", "source": "1", "mnemonic": "34", "value": "33", "call": "32", "event": "35"}
_STACK_TOP = 0x7FFF_FFFF_0000
_STACK_ADDRESS = re.compile(r"\b0x7fffffff(?=[0-9a-f]{4}\b)")
_COLOUR = re.compile("\x1b.*?m")
_TEXT = re.compile(rb"[\t\n\r -~\x80-\xff]+(?=\0|\Z)")
_SHOWN_FLAGS = {name: bit for name, bit in FLAGS.items() if name != "AF"}  # nothing in 64-bit code tests AF
_ALL_SHOWN_FLAGS = sum(_SHOWN_FLAGS.values())
_GENERAL = range(RIP)
_NUMBER_WIDTH = 7
_GAP = 2
_LONGEST_SOURCE_LINE = 200
_REMEMBERED_VALUES = 1 << 14


class TextFormat:
    """`width` is the terminal's, to which rows are folded. Without one, each step takes exactly one line."""

    def __init__(self, write: Callable[[str], None], colour: bool = False, width: int | None = None) -> None:
        self._write = write
        self._colour = colour
        self._width = width
        roomy = width is None or width >= 100
        self._place_width, self._text_width = (16, 32) if roomy else (11, 24)
        self._rows: dict[Instruction, tuple[str, str]] = {}  # the part that never changes, and the padding after it
        self._headings: dict[Instruction, str] = {}
        self._line: tuple[str, int] | None = None
        self._function: str | None = None
        self._address_width = 0
        self._opening = ""  # an event that must wait for the legend
        self._thread: int | None = None
        self._code: Code | None = None
        self._words: dict[int, str] = {}
        self._flag_words: dict[int, str] = {}
        self._value = self._paint("%s", "value")

    def __call__(self, item: Step | Event) -> None:
        if isinstance(item, Event):
            self._event(item)
            return
        instruction = item.instruction
        if item.thread != self._thread or item.code is not self._code:
            self._switch(item)
        if instruction.line != self._line or instruction.function != self._function:
            self._write_heading(instruction, item.code)
        row, padding = self._rows.get(instruction) or self._lay_out(instruction)
        effects = self._effects(item)
        if self._width is not None:
            row = self._paint(f"{item.number:7}", "faint") + row
            self._write(f"{row}{self._fold(effects, _visible_length(row), len(padding))}\n")
        else:
            self._write(f"{item.number:7}{row}{padding}{' '.join(effects)}\n" if effects else f"{item.number:7}{row}\n")

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._colour and text else text

    # Between the rows.

    def _write_legend(self, address: int) -> None:
        self._address_width = len(f"{address:x}")
        place_width = self._address_width + 1 + self._place_width
        columns = f"{'step':>7}  {'address':<{place_width}} {'instruction':<{self._text_width}} changes"
        self._write(self._paint(f"{columns} (.. is 0x7fffffff)"[: self._width], "faint") + f"\n\n{self._opening}")

    def _event(self, event: Event) -> None:
        if event.kind != "output":
            count = f" after {event.number:,} instructions" if event.kind == "exit" else ""
            text = self._paint(f"-- {values.printable(event.text)}{count}", "event") + "\n"
            if self._thread is None and event.kind in ("enter", "return"):
                self._opening = text
            else:
                self._write(f"\n{text}")
            self._line = self._function = None

    def _switch(self, step: Step) -> None:
        if self._thread is None:
            self._write_legend(step.instruction.address)
        elif self._thread != step.thread:
            self._event(Event("thread", step.number, step.thread, f"thread {step.thread}"))
        self._thread, self._code = step.thread, step.code
        self._words.clear()

    def _write_heading(self, instruction: Instruction, code: Code) -> None:
        line, function = instruction.line, instruction.function
        gap = "\n" if function != self._function and self._function is not None else ""
        if line and not instruction.hand_written:
            self._write(gap + (self._headings.get(instruction) or self._quote_source(instruction, line, code)))
        elif function != self._function and function:
            self._write(gap + self._paint(f"{values.printable(function)}:", "source") + "\n")
        self._line, self._function = line, function

    def _quote_source(self, instruction: Instruction, line: tuple[str, int], code: Code) -> str:
        text = code.source_line(line).strip()
        if text == "{" and not instruction.offset:  # alone, it would not say which function starts
            text = f"{code.source_line((line[0], line[1] - 1)).strip()} {{"
        text = self._paint(values.printable(text.replace("\t", " ")[:_LONGEST_SOURCE_LINE]), "source")
        place = self._paint(values.printable(f"{line[0]}:{line[1]}"), "place")
        return self._headings.setdefault(instruction, f"{place}  {text}".rstrip() + "\n")

    # The row.

    def _lay_out(self, instruction: Instruction) -> tuple[str, str]:
        place = instruction.place
        if instruction.hand_written and instruction.line:
            place = f"{os.path.basename(instruction.line[0])}:{instruction.line[1]}"
        place = values.printable(place).ljust(self._place_width)
        address = f"{instruction.address:x}"
        mnemonic, space, operands = values.printable(instruction.text).partition(" ")
        row = f"  {self._paint(f'{address} {place}', 'faint')} {self._paint(mnemonic, 'mnemonic')}{space}{operands}"
        room = self._place_width + self._text_width + 1 - len(place) - len(instruction.text)
        self._rows[instruction] = row, " " * max(room, _GAP)
        return self._rows[instruction]

    def _fold(self, effects: list[str], column: int, padding: int) -> str:
        """Effects that would pass the margin move left into the padding, and failing that go on further lines."""
        assert self._width is not None
        sizes = list(map(_visible_length, effects))
        spare = self._width - column - sum(sizes) - len(sizes) + 1
        if spare >= _GAP:
            return " " * min(padding, spare) + " ".join(effects) if effects else ""
        indent = _NUMBER_WIDTH + 5 + self._address_width + self._place_width + self._text_width
        text, column = " " * padding, column + padding
        for effect, size in zip(effects, sizes, strict=True):
            if column + size > self._width:
                column = max(min(indent, self._width - size), _NUMBER_WIDTH + _GAP)
                text = text.rstrip() + "\n" + " " * column
            text += effect + " "
            column += size + 1
        return text.rstrip()

    def _effects(self, step: Step) -> list[str]:
        instruction, before, after = step.instruction, step.before, step.after
        if step.call:
            return self._call(step, step.call)
        if step.faulted:
            return [self._paint("faults", "event")]
        effects = []
        named = -1
        if instruction.destination in PARTS:
            named, size, shift = PARTS[instruction.destination]
            value = after[named] >> shift & (1 << 8 * size) - 1
            effects.append(f"{instruction.destination}={self._word(value, size)}")
        if step.vector:
            name, data = step.vector
            effects.append(f"{name}={self._data(data[: instruction.float_size or 16], instruction)}")
        if step.store:
            address, data = step.store
            effects.append(f"[{self._address(address)}]={self._data(data, instruction)}")
        if before[:RIP] != after[:RIP]:
            for index in [index for index in _GENERAL if before[index] != after[index] and index != named]:
                narrow = instruction.narrow.get(index)
                effects.append(f"{narrow or NAMES[index]}={self._word(after[index], 4 if narrow else 8)}")
        if changed := (before[RFLAGS] ^ after[RFLAGS]) & _ALL_SHOWN_FLAGS:
            key = changed << 16 | after[RFLAGS] & changed
            if key not in self._flag_words:
                flags = [f"{name}={int(key & bit != 0)}" for name, bit in _SHOWN_FLAGS.items() if changed & bit]
                self._flag_words[key] = self._paint(" ".join(flags), "faint")
            effects.append(self._flag_words[key])
        if instruction.flow == BRANCH:
            effects.append(self._paint("not taken" if after[RIP] == instruction.end else "taken", "call"))
        return effects

    def _call(self, step: Step, call: LibraryCall) -> list[str]:
        text = f"{call.name}({'...' if call.arguments is None else call.arguments})"
        if call.result:
            text += f" = {call.result}"
        effects = [self._paint(values.printable(_STACK_ADDRESS.sub("..", text)), "call")]
        if call.returned and call.result is None and step.instruction.flow != SYSTEM_CALL:
            effects.append(f"rax={self._word(step.after[RAX], 8)}")
        return effects

    # Values.

    def _address(self, address: int) -> str:
        assert self._code
        if _STACK_TOP <= address < 1 << 47:
            return f"..{address & 0xFFFF:04x}"
        return values.printable(self._code.name(address)) or hex(address)

    def _data(self, data: bytes, instruction: Instruction) -> str:
        size = len(data)
        if instruction.repeats:
            alike = size > 1 and data.count(data[0]) == size
            return self._value % (f"{size} bytes of {data[0]}" if alike else values.quote(data, 16))
        if size == instruction.float_size:
            return self._value % values.floating(data)
        if size <= 8:
            return self._word(int.from_bytes(data, "little"), size)
        if size == 16:
            low, high = int.from_bytes(data[:8], "little"), int.from_bytes(data[8:], "little")
            return self._value % (f"{{{values.number(low)}, {values.number(high)}}}" if low or high else "0")
        return self._value % f"({size} bytes)"

    def _word(self, value: int, size: int) -> str:
        if value < 32:
            return self._value % value
        key = value << 4 | size
        if key not in self._words:
            if len(self._words) > _REMEMBERED_VALUES:
                self._words.clear()
            self._words[key] = self._value % self._describe(value, size)
        return self._words[key]

    def _describe(self, value: int, size: int) -> str:
        """An address goes by its symbol, or by the constant text that it points to."""
        assert self._code
        memory = self._code.memory
        if size == 1 and value < 127:
            return f"{value} '{value:c}'"
        if _STACK_TOP <= value < 1 << 47:
            return self._address(value)
        if size >= 4 and memory.image_at(value) and (region := memory.region_at(value)):
            name = values.printable(self._code.pointer_name(value))
            is_constant = not region.protection & WRITE and not (name and region.protection & EXECUTE)
            if is_constant and _TEXT.match(values.peek(memory, value, values.SHOWN_BYTES)) and "+" not in name:
                return values.string(memory, value, 20)
            return name or hex(value)
        return values.number(value, size)


def _visible_length(text: str) -> int:
    return len(_COLOUR.sub("", text))
