"""Names for what a dynamically linked program imports, which its own symbol table lacks.

Such a program calls `puts` through a stub in the procedure linkage table (PLT). The stub jumps through a slot, and a
relocation tells the loader to put the address of `puts` there. So the relocation names both.
"""

import re

from . import constants as c
from .file import ElfFile
from .model import Symbol

_STUB_SECTIONS = (".plt", ".plt.sec", ".plt.got")
_STUB = re.compile(rb"(?s)(?:\xf3\x0f\x1e\xfa)?\xf2?\xff\x25(....)")  # [endbr64] [bnd] jmp *slot(%rip)
_STUB_ALIGNMENT = 8


def dynamic_symbols(file: ElfFile) -> list[Symbol]:
    """The stubs, as `puts@plt`, their slots, and what the program exports. Even a stripped program has these."""
    exported = file.symbol_table(c.SHT_DYNSYM)
    if not exported:
        return []
    slots = {
        address: exported[number - 1].name
        for section in file.sections
        if section.kind == c.SHT_RELA
        for address, kind, number, _ in file.relocations(section)
        if kind in (c.R_X86_64_JUMP_SLOT, c.R_X86_64_GLOB_DAT) and 0 < number <= len(exported)
    }
    found = []
    for index, section in enumerate(file.sections):
        if section.name in _STUB_SECTIONS:
            code = file.contents(section.raw)
            for offset in range(0, len(code), _STUB_ALIGNMENT):
                if jump := _STUB.match(code, offset):
                    slot = section.address + jump.end() + int.from_bytes(jump[1], "little", signed=True)
                    if slot in slots:
                        address = section.address + offset
                        found.append(Symbol(f"{slots[slot]}@plt", c.STB_LOCAL, c.STT_FUNC, index, address))
        elif section.name.startswith(".got"):
            inside = [address for address in slots if 0 <= address - section.address < section.size]
            found += [Symbol(slots[address], c.STB_LOCAL, c.STT_OBJECT, index, address) for address in inside]
    return found + exported
