"""A running program as its reader knows it: names for addresses, source lines, and which code is the user's own."""

import re
from functools import cached_property
from struct import iter_unpack

from tcc_py.elf import constants as c
from tcc_py.elf.disassembly import MAX_INSTRUCTION_SIZE
from tcc_py.elf.file import string_at
from tcc_py.elf.model import HAND_WRITTEN, LIBC

from ..linux.reports import source_line
from ..machine.paging import EXECUTE, WRITE
from .instructions import Decoder, Instruction
from .values import peek
lazy from ..linux.process import Thread
lazy from ..machine.loader import Image

type Range = tuple[int, int]

_STUB = re.compile(rb"(?:\xf3\x0f\x1e\xfa)?\xf2?\xff\x25(....)", re.S)  # endbr64; bnd jmp *SLOT(%rip)
_STUB_SECTIONS = ".plt", ".plt.sec", ".plt.got", ".iplt"
_START_UP = "_start", "_init", "_fini", "frame_dummy", "register_tm_clones", "deregister_tm_clones"
_START_UP_PREFIXES = "__do_global_dtors", "__libc_csu_"
_SYNTAX = re.compile(r"\s*\.(intel|att)_syntax")
_SYMBOL_SIZE = 24
_GLOB_DAT = 6  # R_X86_64_GLOB_DAT
_ASSEMBLY = ".s", ".S"
_NO_INSTRUCTION = b"\x06"
_MOST_WRITABLE = 1 << 16


class Code:
    """One address space's code. `intel` chooses a syntax; None follows each assembly file's own, and AT&T for C."""

    def __init__(self, thread: Thread, intel: bool | None = None, effects: bool = True) -> None:
        self.memory = thread.memory
        self.program = self.memory.images[0]
        self.known: dict[int, Instruction] = {}
        self.known_regions: set[Range] = set()  # that those lie in
        self._kernel = thread.kernel
        self._intel = intel
        self._decoder = Decoder(self.name, effects)
        self._writable: dict[tuple[int, bytes], list[Instruction]] = {}
        self._source_lines: dict[tuple[str, int], str] = {}
        self._intel_files: dict[str, bool] = {}

    def at(self, address: int) -> Instruction:
        return self.known.get(address) or self._decode(address, 1)[0]

    def between(self, start: int, end: int) -> list[Instruction]:
        """Those that start in the range."""
        instructions: list[Instruction] = []
        while start < end:
            instructions += [self.known[start]] if start in self.known else self._decode(start, end - start)
            start = instructions[-1].end
        return instructions

    def is_fixed(self, address: int) -> bool:
        """Whether the code there stays as it is, at least until the next `mprotect`, `mmap` or `munmap`."""
        region = self.memory.region_at(address)
        return region is not None and region.protection & (WRITE | EXECUTE) == EXECUTE

    def _decode(self, start: int, size: int) -> list[Instruction]:
        """At least one instruction."""
        data = peek(self.memory, start, size + MAX_INSTRUCTION_SIZE - 1) or _NO_INSTRUCTION
        if (start, data) in self._writable:
            return self._writable[start, data]
        image = self.memory.image_at(start)
        line = image.line_at(start) if image else None
        intel = self._intel if self._intel is not None else bool(line and self._is_intel(line[0]))
        instructions = []
        for instruction in self._decoder.decode(data, start, intel):
            instructions.append(instruction)
            if image:
                _add_place(instruction, image)
            if instruction.end >= start + size:
                break
        if self.is_fixed(start) and (region := self.memory.region_at(start)):
            self.known_regions.add((region.start, region.end))
            return [self.known.setdefault(each.address, each) for each in instructions]
        if len(self._writable) > _MOST_WRITABLE:
            self._writable.clear()
        return self._writable.setdefault((start, data), instructions)

    def _is_intel(self, path: str) -> bool:
        if not path.endswith(_ASSEMBLY):
            return False
        if path not in self._intel_files:
            found = (_SYNTAX.match(self.source_line((path, number))) for number in range(1, 41))
            self._intel_files[path] = next((match[1] == "intel" for match in found if match), False)
        return self._intel_files[path]

    def source_line(self, line: tuple[str, int]) -> str:
        if line not in self._source_lines:
            self._source_lines[line] = source_line(self._kernel, *line)
        return self._source_lines[line]

    # Names.

    def name(self, address: int) -> str:
        """`main`, `table+8`, or the empty string."""
        image = self.memory.image_at(address)
        if image is None:
            return ""
        if image is self.program and address in self._stubs:
            return self._stubs[address]
        if address in self._streams:
            return self._streams[address]
        symbols = image.executable.symbol_map
        symbol = symbols.by_address.get(address - image.bias) or symbols.at(address - image.bias)
        offset = address - image.bias - symbol.value if symbol else 0
        if symbol is None or (offset and not symbol.size and not self.memory.accessible(address, 1, EXECUTE)):
            return ""  # unnamed data, such as a string literal, may follow a bare label
        if not symbol.size and symbol.name.startswith("__") and symbol.kind != c.STT_FUNC:
            return ""  # a marker of the linker's, such as __bss_start
        return f"{symbol.name}+{offset}" if offset else symbol.name

    def pointer_name(self, address: int) -> str:
        """As C would write the pointer: `main`, `&table+8`, `stdout`; or the empty string."""
        name = self.name(address)
        return name if not name or self.memory.accessible(address, 1, EXECUTE) else f"&{name}".removeprefix("&*")

    @cached_property
    def _streams(self) -> dict[int, str]:
        symbols = map(self.program.executable.symbol_map.named, ("stdin", "stdout", "stderr"))
        return {
            int.from_bytes(peek(self.memory, symbol.value + self.program.bias, 8), "little"): f"*{symbol.name}"
            for symbol in symbols
            if symbol and symbol.size == 8
        }

    @cached_property
    def _stubs(self) -> dict[int, str]:
        """What each entry of the procedure linkage table and of the global offset table leads to."""
        executable = self.program.executable
        symbols, strings = executable.section_data(".dynsym"), executable.section_data(".dynstr")
        slots, imported = {}, set()
        for table in map(executable.section_data, (".rela.plt", ".rela.dyn", ".rela.iplt")):
            for slot, kind, index, addend in iter_unpack("<QIIq", table[: len(table) // 24 * 24]):
                offset = int.from_bytes(symbols[index * _SYMBOL_SIZE :][:4], "little")
                slots[slot] = string_at(strings, offset) if offset else executable.symbol_map.describe(addend)
                if kind == _GLOB_DAT:
                    imported.add(slot)
        stubs = {self.program.bias + slot: f"{name}@GOT" for slot, name in slots.items() if name and slot in imported}
        for section in executable.sections:
            for stub in _STUB.finditer(executable.section_data(section.name)) if section.name in _STUB_SECTIONS else ():
                if name := slots.get(section.address + stub.end() + int.from_bytes(stub[1], "little", signed=True)):
                    stubs[self.program.bias + section.address + stub.start()] = name
        return stubs

    # Ranges of addresses.

    def function_range(self, name: str) -> list[Range]:
        """Of every function with this name, since several files may each have a static one."""
        ranges = []
        for image in self.memory.images:
            for symbol in image.executable.symbols:
                start = symbol.value + image.bias
                if symbol.name == name and self.memory.accessible(start, 1, EXECUTE):
                    ranges.append((start, start + symbol.size if symbol.size else self._end_of_label(image, start)))
        return ranges

    def _end_of_label(self, image: Image, start: int) -> int:
        """Assembly without `.size` has labels for loops too. A function runs to one that is global, or is called."""
        symbols = image.executable.symbol_map.by_address
        own = next((end for low, end, _ in image.executable.origins if low <= start - image.bias < end), None)
        end = own + image.bias if own else start + self.memory.accessible(start, image.end - start, EXECUTE)
        first = next((low for low, high in self.users_ranges if low <= start < high), start)
        called = {each.target for each in self.between(first, end) if each.text.startswith("call")}
        for value, symbol in symbols.items():
            if start < value + image.bias < end and (symbol.binding != c.STB_LOCAL or value + image.bias in called):
                return value + image.bias
        return end

    @cached_property
    def hand_written_ranges(self) -> list[Range]:
        return self._biased([(low, end) for low, end, kind in self.program.executable.origins if kind == HAND_WRITTEN])

    @cached_property
    def users_ranges(self) -> list[Range]:
        """Our linker records who wrote what. In another's output, the code that has source lines is the user's."""
        executable = self.program.executable
        if executable.origins:
            return self._biased([(start, end) for start, end, origin in executable.origins if origin != LIBC])
        if rows := executable.lines.rows:
            ranges, start = [], None
            for address, path, *_ in rows:
                start = address if start is None else start
                if not path:
                    ranges.append((start, address))
                    start = None
            return self._biased(ranges)
        texts = [(s.address, s.address + s.size) for s in executable.sections if s.name == ".text"]
        if not texts:
            return [(self.program.start, self.program.end)]
        symbols = list(executable.symbol_map.by_address.values())
        if not executable.interpreter or not executable.symbol_map.named("main"):
            return self._biased(texts)
        ends = [symbol.value for symbol in symbols[1:]] + [texts[0][1]]
        return self._biased(
            [
                (symbol.value, min(end, texts[0][1]))
                for symbol, end in zip(symbols, ends, strict=True)
                if texts[0][0] <= symbol.value < texts[0][1]
                and not (symbol.name in _START_UP or symbol.name.startswith(_START_UP_PREFIXES))
            ]
        )

    def _biased(self, ranges: list[Range]) -> list[Range]:
        return [(start + self.program.bias, end + self.program.bias) for start, end in ranges]


def _add_place(instruction: Instruction, image: Image) -> None:
    address = instruction.address
    line = instruction.line = image.line_at(address)
    instruction.hand_written = line[0].endswith(_ASSEMBLY) if line else image.origin_at(address) == HAND_WRITTEN
    if function := image.function_at(address):
        instruction.function, instruction.offset = function[0], address - function[1]
