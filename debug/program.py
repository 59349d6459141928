"""What an executable in memory says of itself: functions, lines, source text and debug information."""

import os
import re
from bisect import bisect_left
from functools import cache, cached_property
from operator import itemgetter
from typing import Any, NamedTuple

from tcc_py.diagnostics import nearest
from tcc_py.elf import constants as c
from tcc_py.elf.lines import Row
from tcc_py.elf.model import HAND_WRITTEN, LIBC
from tcc_py.emu.linux.kernel import Kernel
from tcc_py.emu.linux.process import Thread
from tcc_py.emu.linux.reports import source_lines
from tcc_py.emu.machine.instructions import Instruction
from tcc_py.emu.machine.loader import Image
from tcc_py.emu.machine.memory import Memory
from tcc_py.emu.observers.code import Code

from .errors import DebugError
lazy from .dwarf import DebugInfo
lazy from .dwarf_types import Types

type Line = tuple[str, int]

# How start-up code passes `main` to the C library: `lea main(%rip),%rdi` or `mov $main,%rdi`, and then a call.
_MAIN_ARGUMENT = re.compile(rb"(\x48\x8d\x3d|\x48\xc7\xc7|\xbf)(....)(?:\xff\x15|\x67?\xe8|\xe9)", re.S)
_BRANCHES = frozenset((*range(0x70, 0x80), *range(0x0F80, 0x0F90), 0xE9, 0xEB, 0xC3))
_RESYNCHRONIZING = 256  # bytes: decoding from a wrong start falls into step well within this
_address_of = itemgetter(0)
_COPY = r"(\.(constprop|isra)\.\d+)*"
UNNAMED = "sub_"  # and then its address


class Function(NamedTuple):
    name: str
    start: int
    end: int


class Program:
    """Addresses are those of the run."""

    def __init__(self, image: Image, kernel: Kernel) -> None:
        self.image = image
        self.bias = image.bias
        self.executable = image.executable
        self._kernel = kernel
        self._sources: dict[str, list[str]] = {}
        self.line_at = cache(self._line_at)  # each step by a line asks about a whole function

    @cached_property
    def info(self) -> DebugInfo:
        return DebugInfo(self.executable.data)

    @cached_property
    def types(self) -> Types:
        return Types(self.info)

    def file_bytes(self, address: int, size: int) -> bytes:
        for segment in self.executable.segments:
            offset = address - self.bias - segment.address
            if segment.kind == c.PT_LOAD and 0 <= offset < segment.file_size:
                return self.executable.data[segment.offset + offset :][: min(size, segment.file_size - offset)]
        return b""

    @cached_property
    def thread_data_size(self) -> int:
        """The program's thread-local variables end at the thread pointer."""
        segments = (segment for segment in self.executable.segments if segment.kind == c.PT_TLS)
        return next((segment.memory_size + -segment.memory_size % (segment.align or 1) for segment in segments), 0)

    # Functions.

    @cached_property
    def main(self) -> int | None:
        if symbol := self.executable.symbol_map.named("main"):
            return symbol.value + self.bias
        found = _MAIN_ARGUMENT.search(self.file_bytes(self.image.entry, 64))
        if found is None or self.executable.symbol_map.by_address:
            return None
        origin = self.image.entry + found.end(2) if found[1] == b"\x48\x8d\x3d" else 0
        return origin + int.from_bytes(found[2], "little", signed=True)

    def function_at(self, address: int) -> Function | None:
        """By its symbol; or in a stripped program, by the unwinding tables."""
        symbols = self.executable.symbol_map
        if symbol := symbols.at(address - self.bias):
            return Function(symbol.name, symbol.value + self.bias, self.end_of(symbol.value + self.bias))
        if description := self.info.frame_description(address - self.bias):
            return self._unnamed(description["initial_location"] + self.bias, description["address_range"])
        return None

    def _unnamed(self, start: int, size: int) -> Function:
        name = {self.main: "main", self.image.entry: "_start"}.get(start, f"{UNNAMED}{start:x}")
        return Function(name, start, start + size)

    def end_of(self, address: int) -> int:
        """Of the symbol at an address. A bare label reaches to the next one."""
        symbols, start = self.executable.symbol_map.by_address, address - self.bias
        if start not in symbols or symbols[start].size:
            return address + (symbols[start].size if start in symbols else 0)
        section = self.executable.sections[symbols[start].section]
        later = (value for value in symbols if value > start)
        return min(next(later, 1 << 64), section.address + section.size) + self.bias

    @cached_property
    def functions(self) -> list[Function]:
        sections = self.executable.sections
        return [
            Function(symbol.name, symbol.value + self.bias, symbol.value + self.bias + symbol.size)
            for symbol in self.executable.symbols
            if symbol.name and symbol.kind in (c.STT_FUNC, c.STT_NOTYPE)
            if 0 < symbol.section < len(sections) and sections[symbol.section].flags & c.SHF_EXECINSTR
        ] or [self._unnamed(start + self.bias, end - start) for start, end, _ in self.info.frame_descriptions]

    def functions_named(self, name: str) -> list[int]:
        """With the copies that an optimizer makes, such as `f.constprop.0`, or glibc's versions for each processor."""
        if name == "main" and self.main:
            return [self.main]
        symbol = self.executable.symbol_map.named(name)
        is_chosen_at_start = symbol and symbol.kind == c.STT_GNU_IFUNC
        copies = re.compile(
            rf"__{name}_(sse|avx|evex|ssse|erms|fma)\w*" if is_chosen_at_start else re.escape(name) + _COPY
        )
        return sorted({function.start for function in self.functions if copies.fullmatch(function.name)})

    def after_prologue(self, start: int) -> int:
        """Where a function's frame is set up and its parameters can be read."""
        function = self.function_at(start)
        if not function or function.start != start or not self.line_at(start) or self.is_hand_written(start):
            return start
        rows = [row for row in self.rows_in(function) if row[4] and row[2]]
        # The first row of another line; or, in a function of one line, its second row.
        candidates = [row[0] + self.bias for row in [*[row for row in rows if row[2] != rows[0][2]][:1], *rows[1:2]]]
        return next((body for body in candidates if self._always_reaches(start, body)), start)

    def _always_reaches(self, start: int, end: int) -> bool:
        code, at = self.file_bytes(start, end - start), 0
        while at < len(code):
            instruction = Instruction(code, start, at)
            if instruction.opcode in _BRANCHES:
                return False
            at += instruction.size
        return True

    # Lines.

    def is_hand_written(self, address: int) -> bool:
        line = self.line_at(address)
        return self.image.origin_at(address) == HAND_WRITTEN or bool(line and line[0].endswith((".s", ".S")))

    def _line_at(self, address: int) -> Line | None:
        """The C library counts as having no source. Code from no line in particular goes with what is before it."""
        rows = self.executable.lines.rows
        index = bisect_left(rows, address - self.bias + 1, key=_address_of) - 1
        while index >= 0 and rows[index][1] and not rows[index][2]:
            index -= 1
        if index < 0 or not rows[index][1] or self.image.origin_at(address) == LIBC:
            return None
        return rows[index][1], rows[index][2]

    def is_users(self, address: int) -> bool:
        """Whether stepping by lines stops there. With no lines at all, it does in all that is not known as library."""
        if self.paths:
            return self.line_at(address) is not None
        is_main_program = self.image is self._kernel.current.memory.images[0]
        return is_main_program and self.image.origin_at(address) != LIBC and not self._is_stub(address)

    def _is_stub(self, address: int) -> bool:
        sections = (section for section in self.executable.sections if section.name.startswith(".plt"))
        return any(0 <= address - self.bias - section.address < section.size for section in sections)

    def rows_in(self, function: Function) -> list[Row]:
        rows = self.executable.lines.rows
        first, last = (bisect_left(rows, at - self.bias, key=_address_of) for at in (function.start, function.end))
        return [row for row in rows[first:last] if row[1]]

    def line_starting_at(self, address: int) -> Line | None:
        rows = self.rows_in(Function("", address, address + 1)) if self.line_at(address) else []
        return next(((row[1], row[2]) for row in reversed(rows) if row[4] and row[2]), None)

    @cached_property
    def paths(self) -> dict[str, int]:
        """Each source file, with an address in it."""
        rows = self.executable.lines.rows
        return {row[1]: row[0] + self.bias for row in rows if row[2] and self.executable.origin_at(row[0]) != LIBC}

    def path_named(self, name: str) -> str:
        ending = "/" + os.path.normpath(name).lstrip("/")
        for path in sorted(self.paths, key=len):
            if f"/{os.path.normpath(path)}".endswith(ending) or os.path.abspath(path) == os.path.abspath(name):
                return path
        near = nearest(name, map(os.path.basename, self.paths))
        raise DebugError(f"No source file named {name}." + (f" Did you mean {near}?" if near else ""))

    def addresses_of(self, path: str, line: int) -> list[int]:
        """The first instruction, in each function, of this line or of the next that has code."""
        rows = [row for row in self.executable.lines.rows if row[1] == path and row[2] >= line and row[4]]
        if not rows:
            raise DebugError(f'No code at or after line {line} of "{path}".')
        line = min(row[2] for row in rows)
        starts = [row[0] + self.bias for row in reversed(rows) if row[2] == line]
        return sorted(map(self.after_prologue, {self.function_at(start): start for start in starts}.values()))

    def source(self, path: str) -> list[str]:
        """Empty if it cannot be read."""
        if path not in self._sources:
            lines = source_lines(self._kernel, path)
            if not lines and path in self.paths and (folder := self.info.build_folder(self.paths[path] - self.bias)):
                lines = source_lines(self._kernel, os.path.join(folder, path))
            self._sources[path] = lines[:-1] if lines and not lines[-1] else lines
        return self._sources[path]


class Programs:
    """All that a run has loaded."""

    def __init__(self, kernel: Kernel, intel: bool | None = None) -> None:
        self._kernel = kernel
        self._programs: dict[Image, Program] = {}
        self._code: dict[Image, Code] = {}
        self.layouts: dict[int, Any] = {}  # for the emulator's own way of finding callers
        self.intel = intel

    def of(self, image: Image) -> Program:
        if image not in self._programs:
            self._programs[image] = Program(image, self._kernel)
        return self._programs[image]

    def at(self, memory: Memory, address: int) -> Program | None:
        image = memory.image_at(address)
        return self.of(image) if image else None

    def code_start(self, memory: Memory, address: int) -> int:
        """An instruction's start at or before an address, from which decoding can begin."""
        program = self.at(memory, address)
        if function := program and program.function_at(address):
            return function.start
        region = memory.region_at(address)
        starts = [address - _RESYNCHRONIZING, region.start if region else address]
        if program:
            starts += [section.address + program.bias for section in program.executable.sections]
        return max(start for start in starts if start <= address)

    def code(self, thread: Thread) -> Code:
        image = thread.memory.images[0]
        if image not in self._code:
            self._code[image] = _Code(thread, self)
        self._code[image].memory = thread.memory
        return self._code[image]

    def choose_syntax(self, intel: bool) -> None:
        self.intel = intel
        self._code.clear()


class _Code(Code):
    """Names the functions of a stripped program too."""

    def __init__(self, thread: Thread, programs: Programs) -> None:
        super().__init__(thread, programs.intel)
        self._programs = programs

    def name(self, address: int) -> str:
        name, program = super().name(address), self._programs.at(self.memory, address)
        if name or not program or program.executable.symbol_map.by_address:
            return name
        function = program.function_at(address)
        return function.name + (f"+{address - function.start}" if address > function.start else "") if function else ""
