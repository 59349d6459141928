"""The instructions that fidelity.py traps, carried out in Python."""

from struct import Struct

from . import registers as r
from .fidelity import HORIZONTAL
from .memory import BadAddress
from .processor import GENERAL_PROTECTION, INVALID_OPCODE, PAGE_FAULT, PAUSED, UNMASKED_EXCEPTIONS
lazy from .instructions import Instruction
lazy from .processor import Machine
lazy from .x87 import compute

_ENVIRONMENT = Struct("<3I16x")  # control, status and tag words; where the last instruction was is not kept
_ALL_MASKED, _SSE_MASKS = 0x3F, 0x1F80


def carry_out(machine: Machine, instruction: Instruction) -> int:
    """Returns why the run ends here: PAUSED, or an exception."""
    if instruction.vex:
        return INVALID_OPCODE
    reason = PAUSED
    if instruction.opcode in (0x0F31, 0x0F01):
        _read_time_stamp(machine, instruction)
    elif instruction.opcode in HORIZONTAL:
        _combine_neighbours(machine, instruction)
    elif instruction.opcode == 0xD9 and not instruction.uses_memory:
        compute(machine, instruction.modrm)
    else:
        machine.collect_float_flags()
        try:
            reason = _access_float_state(machine, instruction)
        except BadAddress as error:
            machine.set(r.CR2, error.args[0])
            return PAGE_FAULT
    if reason == PAUSED:
        machine.set(r.RIP, instruction.end)
    return reason


def _read_time_stamp(machine: Machine, instruction: Instruction) -> None:
    high, low = divmod(machine.clock(), 1 << 32)
    machine.set(r.RAX, low)
    machine.set(r.RDX, high)
    if instruction.opcode == 0x0F01:  # rdtscp also gives the processor's number
        machine.set(r.RCX, 0)


def _combine_neighbours(machine: Machine, instruction: Instruction) -> None:
    register = r.XMM[instruction.extension | (instruction.rex & 4) << 1]
    bits, saturating = 32 if instruction.opcode & 3 == 2 else 16, instruction.opcode & 3 == 3
    half, value = 1 << bits - 1, machine.get(register)
    lanes = [(value >> shift & 2 * half - 1 ^ half) - half for shift in range(0, 128, bits)]
    results = [a - b if instruction.opcode & 4 else a + b for a, b in zip(lanes[::2], lanes[1::2], strict=True)]
    results = [max(min(result, half - 1), -half) if saturating else result for result in results]
    machine.set(register, sum(result % (2 * half) << bits * index for index, result in enumerate(results * 2)))


def _access_float_state(machine: Machine, instruction: Instruction) -> int:
    memory, get, put = machine.memory, machine.get, machine.set
    assert memory
    address = instruction.operand_address(machine)
    match instruction.opcode, instruction.extension if instruction.uses_memory else instruction.modrm:
        case 0x0FAE, 3:  # stmxcsr
            memory.write_number(address, get(r.MXCSR), 4)
        case 0x0FAE, 2:  # ldmxcsr
            value = memory.read_number(address, 4)
            if value >> 16 or ~value & _SSE_MASKS:
                return GENERAL_PROTECTION if value >> 16 else UNMASKED_EXCEPTIONS
            put(r.MXCSR, value)
            machine.apply_float_modes()
        case 0xDD, 7:  # fnstsw
            memory.write_number(address, get(r.FPSW), 2)
        case 0xDF, 0xE0:  # fnstsw %ax
            put(r.RAX, get(r.RAX) & ~0xFFFF | get(r.FPSW))
        case 0xDB, 0xE2:  # fnclex
            put(r.FPSW, get(r.FPSW) & 0x7F00)
        case 0xDB, 0xE3:  # fninit
            for number in r.FPCW, r.FPSW, r.FPTAG:
                put(number, r.INITIAL_FLOAT_STATE[number])
        case 0xD9, 6:  # fnstenv
            memory.write(address, _ENVIRONMENT.pack(*[get(n) | 0xFFFF_0000 for n in (r.FPCW, r.FPSW, r.FPTAG)]))
            put(r.FPCW, get(r.FPCW) | _ALL_MASKED)
        case 0xD9, 4:  # fldenv
            for number, value in zip((r.FPCW, r.FPSW, r.FPTAG), memory.unpack(_ENVIRONMENT, address), strict=True):
                put(number, value & 0xFFFF)
    return PAUSED
