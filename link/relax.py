"""Rewrites code meant for dynamic linking, so that only relocations of plain arithmetic are left.

In a static program every address and every thread-local offset is a constant. So most loads from the global offset
table (GOT) become `lea` or an immediate, and calls to `__tls_get_addr` become a read of %fs:0; the patterns are those
of the x86-64 psABI's chapter on linker optimization and of "ELF Handling For Thread-Local Storage". What cannot be
rewritten gets a real GOT slot, filled in at link time.

An indirect function (IFUNC) is the exception: its address is chosen at start-up. References go to a stub that jumps
through a slot, and libc fills the slots from the table between `__rela_iplt_start` and `__rela_iplt_end`.
"""

from tcc_py.diagnostics import BuildError
from tcc_py.elf import constants as c
from tcc_py.elf.model import ABSOLUTE, Relocation, Section, Symbol

from .program import NOWHERE, Program
lazy from .explain import error_at

# A relocation against a symbol's GOT slot -> the same arithmetic on the slot's own address.
_THROUGH_GOT = {
    c.R_X86_64_GOTPCREL: c.R_X86_64_PC32,
    c.R_X86_64_GOTPCRELX: c.R_X86_64_PC32,
    c.R_X86_64_REX_GOTPCRELX: c.R_X86_64_PC32,
    c.R_X86_64_GOTPCREL64: c.R_X86_64_PC64,
    c.R_X86_64_GOT32: c.R_X86_64_GOT32,
    c.R_X86_64_GOT64: c.R_X86_64_GOTOFF64,
    c.R_X86_64_GOTPLT64: c.R_X86_64_GOTOFF64,
}
_TO_GOT = {c.R_X86_64_GOTPC32: c.R_X86_64_PC32, c.R_X86_64_GOTPC64: c.R_X86_64_PC64}
_SIZES = {c.R_X86_64_SIZE32: c.R_X86_64_32, c.R_X86_64_SIZE64: c.R_X86_64_64}
# Once a local-dynamic sequence yields the thread pointer, offsets from the module's block are offsets from that.
_FROM_THREAD_POINTER = {c.R_X86_64_DTPOFF32: c.R_X86_64_TPOFF32, c.R_X86_64_DTPOFF64: c.R_X86_64_TPOFF64}

_MOV, _ADD, _LEA = 0x8B, 0x03, 0x8D
_IMMEDIATE_FORMS = {_MOV: 0xC7, _LEA: 0xC7, _ADD: 0x81}
_DIRECT_BRANCHES = {b"\xff\x15": b"\x67\xe8", b"\xff\x25": b"\x90\xe9"}  # addr32 call; nop and jmp
_LEA_TO_RDI = b"\x48\x8d\x3d"
_LOAD_THREAD_POINTER = b"\x64\x48\x8b\x04\x25\0\0\0\0"  # mov %fs:0, %rax
_STUB = b"\xff\x25\0\0\0\0\x66\x90"  # jmp *slot(%rip), padded


def relax(program: Program, numbers: list[int]) -> None:
    tables = _Tables(program)
    for number in numbers:
        _Rewriter(program, tables, number).run()
    for number, entries in tables.contents.items():
        program.sections[number].data = b"".join(entries)


class _Tables:
    """The sections that the linker makes. Each comes into being with its first entry."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.numbers: dict[str, int] = {}
        self.contents: dict[int, list[bytes]] = {}
        self.entries: dict[tuple[int, int, Symbol], tuple[int, Symbol]] = {}

    def append(self, name: str, label: str, data: bytes) -> tuple[int, Symbol]:
        if name not in self.numbers:
            kind = c.SHT_RELA if name == ".rela.iplt" else c.SHT_PROGBITS
            flags = c.SHF_ALLOC | {".got": c.SHF_WRITE, ".iplt": c.SHF_EXECINSTR}.get(name, 0)
            self.numbers[name] = self.program.add_section(Section(name, kind, flags, 8), self.program.linker, kept=True)
        section = self.program.sections[self.numbers[name]]
        entry = Symbol(label, c.STB_LOCAL, c.STT_NOTYPE, 0, section.size)
        self.contents.setdefault(self.numbers[name], []).append(data)
        section.size += len(data)
        return self.numbers[name], entry

    def relocate(
        self, entry: tuple[int, Symbol], offset: int, kind: int, to: tuple[int, Symbol], addend: int = 0
    ) -> None:
        relocation = entry[1].value + offset, kind, self.program.linker.bind(*to), addend
        self.program.sections[entry[0]].relocations.append(relocation)

    def slot(self, kind: int, target: int, symbol: Symbol) -> tuple[int, Symbol]:
        """The GOT slot that holds the result of relocation `kind` on a symbol."""
        key = kind, target, symbol
        if key not in self.entries:
            self.entries[key] = self.append(".got", symbol.name, bytes(8))
            self.relocate(self.entries[key], 0, kind, (target, symbol))
        return self.entries[key]

    def stub(self, target: int, resolver: Symbol) -> tuple[int, Symbol]:
        key = c.R_X86_64_IRELATIVE, target, resolver
        if key not in self.entries:
            slot = self.append(".got", resolver.name, bytes(8))
            self.entries[key] = self.append(".iplt", resolver.name, _STUB)
            self.relocate(self.entries[key], 2, c.R_X86_64_PC32, slot, -4)
            request = self.append(".rela.iplt", resolver.name, c.RELOCATION.pack(0, c.R_X86_64_IRELATIVE, 0, 0))
            self.relocate(request, 0, c.R_X86_64_64, slot)
            self.relocate(request, 16, c.R_X86_64_64, (target, resolver))
            self._require_start_up_support(resolver)
        return self.entries[key]

    def _require_start_up_support(self, resolver: Symbol) -> None:
        if "__rela_iplt_start" not in self.program.definitions:
            message = f"'{resolver.name}' is an indirect function (ifunc), which this C library does not set up"
            raise BuildError.at(None, message, "choose the implementation through a function pointer instead")

    def start_of_got(self) -> tuple[int, Symbol]:
        return self.append(".got", "", b"")[0], Symbol("_GLOBAL_OFFSET_TABLE_", c.STB_LOCAL, c.STT_NOTYPE, 0)


class _Rewriter:
    def __init__(self, program: Program, tables: _Tables, number: int) -> None:
        self.program = program
        self.tables = tables
        self.number = number
        self.unit = program.owners[number]
        self.code = bytearray(program.sections[number].data)
        self.removed_calls: set[int] = set()  # offsets of the relocations to __tls_get_addr

    def run(self) -> None:
        relocations = []
        for relocation in sorted(self.program.sections[self.number].relocations):
            if relocation[0] not in self.removed_calls and (rewritten := self._rewrite(relocation)):
                relocations.append(rewritten)
        self.program.rewrite(self.number, bytes(self.code), relocations)

    def _before(self, offset: int, count: int) -> bytes:
        return bytes(self.code[offset - count : offset]) if offset >= count else bytes(count)

    def _rewrite(self, relocation: Relocation) -> Relocation | None:
        offset, kind, index, addend = relocation
        unit, tables = self.unit, self.tables
        target, symbol = unit.targets[index], unit.bound[index]
        if symbol.kind == c.STT_GNU_IFUNC and target != NOWHERE:
            target, symbol = tables.stub(target, symbol)
            index = unit.bind(target, symbol)
        if kind in _THROUGH_GOT:
            may_relax = kind in (c.R_X86_64_GOTPCRELX, c.R_X86_64_REX_GOTPCRELX) and addend == -4
            if may_relax and target != NOWHERE and self._skip_got(offset):
                return offset, c.R_X86_64_PC32, index, addend
            return offset, _THROUGH_GOT[kind], unit.bind(*tables.slot(c.R_X86_64_64, target, symbol)), addend
        if kind in _TO_GOT:
            return offset, _TO_GOT[kind], unit.bind(*tables.start_of_got()), addend
        if kind in _SIZES:
            size = Symbol(symbol.name, c.STB_LOCAL, c.STT_NOTYPE, ABSOLUTE, symbol.size)
            return offset, _SIZES[kind], unit.bind(NOWHERE, size), addend
        if kind in (c.R_X86_64_GOTTPOFF, c.R_X86_64_GOTPC32_TLSDESC):
            if self._use_immediate(offset):
                return offset, c.R_X86_64_TPOFF32, index, addend + 4
            if kind == c.R_X86_64_GOTPC32_TLSDESC:
                raise self._unknown_sequence(relocation)
            return offset, c.R_X86_64_PC32, unit.bind(*tables.slot(c.R_X86_64_TPOFF64, target, symbol)), addend
        if kind == c.R_X86_64_TLSDESC_CALL:
            return self._remove_descriptor_call(relocation)
        if kind == c.R_X86_64_TLSGD:
            return self._general_dynamic(relocation)
        if kind == c.R_X86_64_TLSLD:
            return self._local_dynamic(relocation)
        return offset, _FROM_THREAD_POINTER.get(kind, kind), index, addend

    def _skip_got(self, offset: int) -> bool:
        """`mov x@GOTPCREL(%rip), %reg` becomes `lea x(%rip), %reg`; `call *x@GOTPCREL(%rip)` becomes `call x`."""
        instruction = self._before(offset, 2)
        if instruction[0] == _MOV:
            self.code[offset - 2] = _LEA
        elif instruction in _DIRECT_BRANCHES:
            self.code[offset - 2 : offset] = _DIRECT_BRANCHES[instruction]
        else:
            return False
        return True

    def _use_immediate(self, offset: int) -> bool:
        """`mov x@gottpoff(%rip), %reg` becomes `mov $x@tpoff, %reg`; likewise `add`, and a descriptor's `lea`."""
        rex, opcode, modrm = self._before(offset, 3)
        if rex not in (0x48, 0x4C) or opcode not in _IMMEDIATE_FORMS or modrm & 0xC7 != 0x05:
            return False
        # The register moves from ModRM's reg field to its r/m field, and its high bit from REX.R to REX.B.
        self.code[offset - 3 : offset] = [0x48 | (rex >> 2 & 1), _IMMEDIATE_FORMS[opcode], 0xC0 | modrm >> 3]
        return True

    def _remove_descriptor_call(self, relocation: Relocation) -> Relocation | None:
        offset = relocation[0]
        if self.code[offset : offset + 2] != b"\xff\x10":
            raise self._unknown_sequence(relocation)
        self.code[offset : offset + 2] = b"\x66\x90"
        return None

    def _general_dynamic(self, relocation: Relocation) -> Relocation:
        """`lea x@tlsgd(%rip), %rdi; call __tls_get_addr` becomes `mov %fs:0, %rax; lea x@tpoff(%rax), %rax`."""
        offset, _, index, addend = relocation
        call = bytes(self.code[offset + 4 : offset + 8])
        if self._before(offset, 4) != b"\x66" + _LEA_TO_RDI or call not in (b"\x66\x66\x48\xe8", b"\x66\x48\xff\x15"):
            raise self._unknown_sequence(relocation)
        self.code[offset - 4 : offset + 8] = _LOAD_THREAD_POINTER + b"\x48\x8d\x80"
        self.removed_calls.add(offset + 8)
        return offset + 8, c.R_X86_64_TPOFF32, index, addend + 4

    def _local_dynamic(self, relocation: Relocation) -> Relocation | None:
        """`lea x@tlsld(%rip), %rdi; call __tls_get_addr` becomes `mov %fs:0, %rax`, padded with prefixes."""
        offset = relocation[0]
        call = next((call for call in (b"\xe8", b"\xff\x15") if self.code.startswith(call, offset + 4)), b"")
        end = offset + 8 + len(call)
        if self._before(offset, 3) != _LEA_TO_RDI or not call or end > len(self.code):
            raise self._unknown_sequence(relocation)
        self.code[offset - 3 : end] = _LOAD_THREAD_POINTER.rjust(end - offset + 3, b"\x66")
        self.removed_calls.add(end - 4)
        return None

    def _unknown_sequence(self, relocation: Relocation) -> BuildError:
        message = f"{c.relocation_name(relocation[1])} is not on the instructions that the ABI prescribes for it"
        return error_at(self.program, self.number, relocation[0], message, "compile it without -fPIC")
