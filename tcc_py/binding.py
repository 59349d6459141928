"""Lets a program that was linked against glibc's shared libraries run in the emulator without them.

This does a dynamic loader's work ahead of time. It links the parts of our own libc that the program imports into a
static executable, to be loaded just above the program, and works out what each of the program's relocations must hold.
The program then starts at its own `_start`, and calls our `__libc_start_main`.

Our libc holds 32-bit addresses, so a position-independent program is put below 2 GB too.
"""

from collections.abc import Sequence

from .asm import assemble
from .diagnostics import BuildError, Location
from .elf import constants as c
from .elf.archive import Archive
from .elf.executable import Executable, read_executable
from .elf.file import corrupt, encode_name, string_at
from .elf.model import ABSOLUTE, LIBC, ObjectFile, Symbol
from .emu.machine.loader import extent
from .emu.settings import Binding
from .files import read_input
from .libc_archive import libc_archive
from .link import LinkOptions, link

_PIE_BASE = 0x5555_4000
_GAP = 1 << 20
_DT_PLTRELSZ, _DT_SYMTAB, _DT_STRSZ, _DT_INIT, _DT_FINI, _DT_JMPREL, _DT_RELRSZ, _DT_RELR = 2, 6, 10, 12, 13, 23, 35, 36
_INIT_ARRAY, _FINI_ARRAY, _PREINIT_ARRAY = (25, 27), (26, 28), (32, 33)  # the tags of each one's address and size
_ADDRESS_KINDS = c.R_X86_64_64, c.R_X86_64_GLOB_DAT, c.R_X86_64_JUMP_SLOT
_START = "__libc_start_main"

# A function that we lack stops the program only if it is called, in the way that a dynamic loader would.
_MISSING = """
    .text
    .globl missing.{number}
missing.{number}:
    movl $1f, %esi
    movl ${size}, %edx
    movl $2, %edi
    movl $1, %eax
    syscall
    movl $127, %edi
    movl $231, %eax
    syscall
    .section .rodata
1:  .byte {message}
"""


class _Relocation:
    def __init__(self, place: int, kind: int, addend: int, symbol: Symbol) -> None:
        self.place = place
        self.kind = kind
        self.addend = addend
        self.symbol = symbol  # its `section` is 0 if the program does not define it


class _Program:
    """What the dynamic table describes, read as a loader reads it: without the section headers."""

    def __init__(self, executable: Executable) -> None:
        self.executable = executable
        self.bias = _PIE_BASE - extent(executable)[0] if executable.kind == c.ET_DYN else 0
        self.tags = dict(executable.dynamic)
        self._strings = self.table((c.DT_STRTAB, _DT_STRSZ))
        self.needed = [self._string(value) for tag, value in executable.dynamic if tag == c.DT_NEEDED]
        tables = self.table((c.DT_RELA, c.DT_RELASZ), 24) + self.table((_DT_JMPREL, _DT_PLTRELSZ), 24)
        self.relocations = [
            _Relocation(place + self.bias, kind, addend, self._symbol(index))
            for place, kind, index, addend in c.RELOCATION.iter_unpack(tables)
        ]
        for place in self._packed_places():
            addend = int.from_bytes(self.read(place, 8), "little")
            self.relocations.append(_Relocation(place + self.bias, c.R_X86_64_RELATIVE, addend, self._symbol(0)))

    def read(self, address: int, size: int) -> bytes:
        return contents_at(self.executable, address, size)

    def table(self, tags: tuple[int, int], entry_size: int = 1) -> bytes:
        size = self.tags.get(tags[1], 0)
        return self.read(self.tags.get(tags[0], 0), size - size % entry_size) if size else b""

    def _string(self, offset: int) -> str:
        try:
            return string_at(self._strings, offset)
        except ValueError:
            raise corrupt(self.executable.name, "a dynamic symbol has no name") from None

    def _symbol(self, index: int) -> Symbol:
        entry = self.read(self.tags.get(_DT_SYMTAB, 0) + index * c.SYMBOL.size, c.SYMBOL.size)
        name, info, _, section, value, size = c.SYMBOL.unpack(entry)
        return Symbol(self._string(name), info >> 4, info & 15, section, value, size)

    def _packed_places(self) -> list[int]:
        """DT_RELR: an even word is an address, and an odd one a bitmap of the 63 words that follow."""
        places: list[int] = []
        following = 0
        for word in memoryview(self.table((_DT_RELR, _DT_RELRSZ), 8)).cast("Q"):
            places += [following + 8 * bit for bit in range(63) if word >> bit + 1 & 1] if word & 1 else [word]
            following = following + 8 * 63 if word & 1 else word + 8
        return places

    def functions(self, array: tuple[int, int]) -> list[int]:
        """The run-time addresses in an array of initializers."""
        relative = {r.place: r.addend + self.bias for r in self.relocations if r.kind == c.R_X86_64_RELATIVE}
        start = self.tags.get(array[0], 0) + self.bias
        return [relative.get(start + 8 * n, word) for n, word in enumerate(memoryview(self.table(array, 8)).cast("Q"))]

    def function(self, tag: int) -> list[int]:
        return [self.tags[tag] + self.bias] if tag in self.tags else []

    def error(self, message: str) -> BuildError:
        advice = "--sysroot FOLDER runs it with its own libraries: " + ", ".join(self.needed)
        return BuildError.at(Location(self.executable.name), message, advice)


def contents_at(executable: Executable, address: int, size: int) -> bytes:
    for segment in executable.segments:
        start = address - segment.address
        if segment.kind == c.PT_LOAD and start >= 0 and start + size <= segment.memory_size:
            return executable.segment_data(segment)[start : start + size].ljust(size, b"\0")
    raise corrupt(executable.name, "its dynamic table points outside the program")


def bind(executable: Executable) -> Binding:
    program = _Program(executable)
    path = libc_archive()
    libc = _Libc(read_input(path), path)
    members = libc.index()
    imports = {r.symbol.name: r.symbol for r in program.relocations if r.symbol.name and not r.symbol.section}
    libc.copies = copies = [relocation for relocation in program.relocations if relocation.kind == c.R_X86_64_COPY]
    for relocation in program.relocations:
        name = relocation.symbol.name
        if relocation.kind not in (c.R_X86_64_NONE, c.R_X86_64_RELATIVE, c.R_X86_64_COPY, *_ADDRESS_KINDS):
            raise program.error(f"this needs a real dynamic loader, for {name or 'an indirect function'!r}")
        if name not in members and (
            relocation in copies or (name in imports and relocation.symbol.kind == c.STT_OBJECT)
        ):
            raise program.error(f"this imports the variable {name!r}, which tcc-py's C library lacks")
    lacking = [name for name, symbol in imports.items() if name not in members and symbol.binding != c.STB_WEAK]
    providers = {name: name for name in imports if name in members}
    providers |= {name: f"missing.{number}" for number, name in enumerate(lacking)}

    options = LinkOptions()
    options.entry = _START
    options.keep = [*providers.values(), *[*(r.symbol.name, _initial(r.symbol.name)) for r in copies]]
    options.base_address = extent(executable)[1] + program.bias + 2 * _GAP & -_GAP
    library = read_executable(link([_glue(program, lacking), libc], options, []), "libc")
    addresses = {symbol.name: symbol.value for symbol in library.symbols if symbol.binding != c.STB_LOCAL}

    patches = [(r.place, contents_at(library, addresses[_initial(r.symbol.name)], r.symbol.size)) for r in copies]
    for relocation in program.relocations:
        symbol, value = relocation.symbol, program.bias
        if relocation.kind in _ADDRESS_KINDS:
            # A function whose address the program takes is known everywhere by its entry in the program's PLT.
            own = symbol.section or (symbol.value and relocation.kind != c.R_X86_64_JUMP_SLOT)
            value = symbol.value + program.bias if own else addresses.get(providers.get(symbol.name, ""), 0)
        if relocation.kind not in (c.R_X86_64_NONE, c.R_X86_64_COPY):
            patches.append((relocation.place, ((value + relocation.addend) % (1 << 64)).to_bytes(8, "little")))
    return Binding(program.bias, library, patches + _locate_thread_locals(program))


def _glue(program: _Program, lacking: list[str]) -> ObjectFile:
    """Has our libc run the program's initializers as if they were its own."""
    first = program.functions(_PREINIT_ARRAY) + program.function(_DT_INIT) + program.functions(_INIT_ARRAY)
    last = program.function(_DT_FINI) + program.functions(_FINI_ARRAY)  # these run backwards
    text = ""
    for section, functions in (".init_array", first), (".fini_array", last):
        text += f'.section {section},"aw"\n.balign 8\n' + "".join(f".quad {address}\n" for address in functions)
    for number, name in enumerate(lacking):
        error = program.error(f"this calls {name!r}, which tcc-py's C library lacks").diagnostics[0]
        message = encode_name(f"{error}\n{error.notes[0]}\n")
        text += _MISSING.format(number=number, size=len(message), message=",".join(map(str, message)))
    return assemble(text, "binding", origin=LIBC)


def _initial(name: str) -> str:
    return f"{name}.initial"


class _Libc(Archive):
    """The program has its own room for `stdout` and the like. This libc uses that, and keeps only the first values."""

    copies: Sequence[_Relocation] = ()

    def load(self, offset: int) -> ObjectFile:
        member = super().load(offset)
        defined = {s.name: s for s in member.symbols if s.binding != c.STB_LOCAL and s.section >= 0}
        places = {name: (symbol.section, symbol.value) for name, symbol in defined.items()}
        for copy in self.copies:
            if place := places.get(copy.symbol.name):
                member.symbols.append(Symbol(_initial(copy.symbol.name), c.STB_GLOBAL, c.STT_OBJECT, *place))
                for alias in [defined[name] for name in places if places[name] == place]:
                    alias.section, alias.value = ABSOLUTE, copy.place
        return member


def _locate_thread_locals(program: _Program) -> list[tuple[int, bytes]]:
    """Our libc takes the address in the PT_TLS header as it stands, so move that with the program."""
    table = program.executable.program_header_address + program.bias
    return [
        (table + number * c.PROGRAM_HEADER.size + 16, (segment.address + program.bias).to_bytes(8, "little"))
        for number, segment in enumerate(program.executable.segments)
        if segment.kind == c.PT_TLS
    ]
