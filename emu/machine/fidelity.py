"""Where Unicorn is not a real processor, make it one.

Each block is looked at once, when Unicorn has translated it and before it runs. Most need nothing. For the rest:

- An instruction that Unicorn gets wrong is trapped. The block is translated again with `ud2` in its place, and the
  true bytes are put back at once. If it is AVX, that is the right result. Otherwise substitutes.py carries it out.
- An SSE instruction that needs an aligned address gets a hook, since Unicorn does not check. A hook cannot stop a
  free run, so it takes away the page tables: the instruction faults on its own access, with every register exact.

A hook costs a microsecond, which would make another C library's string functions 200 times slower. So outside
hand-written code, it lasts only for a site's first executions.
"""

import re

from tcc_py.elf.model import HAND_WRITTEN

from . import registers as r
from .memory import BadAddress
from .paging import EXECUTE
lazy from .instructions import Instruction, instruction_at
lazy from .memory import Memory
lazy from .processor import Machine

FIRST_EXECUTIONS = 32
_UD2 = b"\x0f\x0b"
# Opcodes that are trapped in all their forms, those with a whole ModRM byte, and those with a /digit on memory.
_TRAPPED_OPCODES = (0x0F31,)
_TRAPPED_PAIRS = {
    0xD9: (0xF0, 0xF1, 0xF2, 0xF3, 0xF4, 0xF5, 0xF8, 0xF9, 0xFB, 0xFD, 0xFE, 0xFF),
    0xDB: (0xE2, 0xE3),
    0xDF: (0xE0,),
    0x0F01: (0xF9,),
}
_TRAPPED_DIGITS = {0xD9: (4, 6), 0xDD: (7,), 0x0FAE: (2, 3)}
HORIZONTAL = 0x0F3801, 0x0F3802, 0x0F3803, 0x0F3805, 0x0F3806, 0x0F3807  # phaddw ... phsubsw
# Matches in every block that has one of the above, a VEX prefix, or an SSE instruction that may need alignment.
_SUSPICIOUS = re.compile(
    rb"\xc5|\xc4[\x01-\x03\x21-\x23\x41-\x43\x61-\x63\x81-\x83\xa1-\xa3\xc1-\xc3\xe1-\xe3]"
    rb"|\xd9[\x20-\x37\x60-\x77\xa0-\xb7\xf0-\xff]|\xdb[\xe2\xe3]|\xdd[\x38-\x3f\x78-\x7f\xb8-\xbf]|\xdf\xe0"
    rb"|\x0f[\x01\x31\x38\x3a\xae]|\x0f[\x12\x14-\x16\x28\x29\x2b-\x2d\x51-\x7f\xc2\xc6\xd0-\xfe][\x00-\xbf]"
)


def is_trapped(instruction: Instruction) -> bool:
    opcode = instruction.opcode
    if instruction.vex:
        return instruction.is_avx
    if opcode in HORIZONTAL and not instruction.uses_memory:  # Unicorn overwrites its source if they are one register
        return (
            0x66 in instruction.prefixes
            and instruction.modrm & 7 == instruction.extension
            and instruction.rex & 5 in (0, 5)
        )
    if instruction.uses_memory:
        return instruction.extension in _TRAPPED_DIGITS.get(opcode, ())
    return opcode in _TRAPPED_OPCODES or instruction.modrm in _TRAPPED_PAIRS.get(opcode, ())


class _Site:
    def __init__(self, instruction: Instruction, lasting: bool) -> None:
        self.instruction = instruction
        self.lasting = lasting
        self.executions = 0


class Fidelity:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._sites: dict[int, _Site] = {}  # by address, whichever process runs there
        self._hooks: dict[int, int] = {}
        self._retired: set[tuple[int, bytes]] = set()
        self._work: tuple[int, list[Instruction], Instruction | None] | None = None
        self._slow_blocks: list[tuple[Memory, int]] = []
        self._empty_tables = 0
        self.misaligned = False

    def translated(self, address: int, size: int) -> None:
        """A hook. If the block needs changing, it is stopped before it starts."""
        machine, memory = self._machine, self._machine.memory
        assert memory
        if self._hooks and machine.counting:
            self._slow_blocks.append((memory, address))
        code = memory.read(address, size, 0)
        if not _SUSPICIOUS.search(code):
            return
        unchecked, trapped, at = [], None, 0
        while at < size and not trapped:
            instruction = Instruction(code, address, at)
            if at + instruction.size > size:  # Unicorn gave up on it halfway
                instruction = instruction_at(machine, address + at)
            if is_trapped(instruction):
                trapped = instruction
            elif instruction.needs_alignment and self._needs_hook(instruction):
                unchecked.append(instruction)
            at += instruction.size
        if unchecked or trapped:
            self._work = address, unchecked, trapped
            machine.stop()

    def _needs_hook(self, instruction: Instruction) -> bool:
        if instruction.base == r.RIP and not instruction.operand_address(self._machine) % 16:
            return False
        site = self._sites.get(instruction.address)
        if site and site.instruction.code == instruction.code:
            return False
        return (instruction.address, instruction.code) not in self._retired

    def after_run(self) -> None:
        machine, memory = self._machine, self._machine.memory
        assert memory
        if self.misaligned:
            machine.set(r.CR3, memory.tables.root)
        if self._work is None:
            return
        (address, unchecked, trapped), self._work = self._work, None
        for instruction in unchecked:
            image = memory.image_at(instruction.address)
            lasting = bool(image and image.origin_at(instruction.address) == HAND_WRITTEN)
            self._sites[instruction.address] = _Site(instruction, lasting)
            if instruction.address not in self._hooks:
                self._hooks[instruction.address] = machine.watch(instruction.address, self._check)
        machine.forget_code(memory, address, address + 1)
        if trapped:
            try:
                memory.overwrite_unseen(trapped.address, _UD2)
            except BadAddress:  # code in a file that is mapped shared and read-only
                machine.translate(address)
                return
            machine.translate(address)
            memory.overwrite_unseen(trapped.address, trapped.code[:2])

    def _check(self, address: int, _size: int) -> None:
        site, machine = self._sites.get(address), self._machine
        if site is None:
            return
        site.executions += 1
        if site.executions == FIRST_EXECUTIONS and not site.lasting:
            machine.stop_soon()
        if site.instruction.operand_address(machine) % 16:
            actual = instruction_at(machine, address)  # another process may have other code here
            if actual.needs_alignment and actual.operand_address(machine) % 16:
                self._empty_tables = self._empty_tables or machine.physical.new_table()
                machine.set(r.CR3, self._empty_tables)
                self.misaligned = True

    def retire(self, everything: bool) -> None:
        """Remove the hooks that have done their time. Counting is slow while any is there, so it may end them all."""
        machine = self._machine
        for address, site in list(self._sites.items()):
            if not site.lasting and (everything or site.executions >= FIRST_EXECUTIONS):
                machine.unwatch(self._hooks.pop(address))
                self._retired.add((address, self._sites.pop(address).instruction.code))
        if not self._hooks:  # blocks translated beside other hooks count in a slower way
            for memory, address in self._slow_blocks:
                if memory.accessible(address, 1, EXECUTE):
                    machine.forget_code(memory, address, address + 1)
        if not self._hooks or everything:
            self._slow_blocks.clear()
