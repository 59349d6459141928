"""Registers by their names."""

from tcc_py.emu.machine import registers as r
from tcc_py.emu.machine.processor import Machine
from tcc_py.emu.observers.instructions import NAMES
from tcc_py.emu.observers.instructions import PARTS as GENERAL_PARTS

NUMBERS = {
    **r.GENERAL,
    **{"fs_base": r.FS_BASE, "gs_base": r.GS_BASE, "mxcsr": r.MXCSR, "fctrl": r.FPCW, "fstat": r.FPSW, "ftag": r.FPTAG},
    **{f"fp{index}": number for index, number in enumerate(r.X87)},
    **{f"xmm{index}": number for index, number in enumerate(r.XMM)},
}
_NAMES = {number: name for name, number in NUMBERS.items()}
_EXTRA = [f"r{index}" for index in range(8, 16)]
IN_GDB_ORDER = ["rax", "rbx", "rcx", "rdx", "rsi", "rdi", "rbp", "rsp", *_EXTRA, "rip"]
IN_DWARF_ORDER = [
    *("rax", "rdx", "rcx", "rbx", "rsi", "rdi", "rbp", "rsp", *_EXTRA, "rip"),
    *(f"xmm{index}" for index in range(16)),
    *(f"st{index}" for index in range(8)),
]
CALLEE_SAVED = "rbx", "rbp", "r12", "r13", "r14", "r15"
ARGUMENTS = "rdi", "rsi", "rdx", "rcx", "r8", "r9"
FLAGS = {"CF": 0, "PF": 2, "AF": 4, "ZF": 6, "SF": 7, "TF": 8, "IF": 9, "DF": 10, "OF": 11}


# Any name -> (the whole register, offset and size in bytes).
PARTS = {name: (name, 0, 16 if name[0] in "xs" else 8) for name in (*NUMBERS, *IN_DWARF_ORDER) if name[:2] != "fp"}
PARTS |= {name: (NAMES[index], shift // 8, size) for name, (index, size, shift) in GENERAL_PARTS.items()}
PARTS |= {"pc": PARTS["rip"], "sp": PARTS["rsp"], "fp": PARTS["rbp"], "eflags": ("rflags", 0, 4)}


def from_state(state: tuple[int, ...]) -> dict[str, int]:
    """What `Machine.save` gives, by name."""
    words, values = iter(state), {}
    for number in r.EVERY:
        value = next(words) | next(words) << 64 if number in r.XMM or number in r.X87 else next(words)
        values[_NAMES[number]] = value
    for index in range(8):
        values[f"st{index}"] = values[stored_as(f"st{index}", values["fstat"])] & (1 << 80) - 1
    return values


def stored_as(name: str, x87_status: int) -> str:
    """The x87's registers are named from the top of its stack, which moves."""
    return f"fp{(x87_status >> 11) + int(name[2]) & 7}" if name.startswith("st") else name


def write(machine: Machine, number: int, value: int) -> None:
    machine.set(number, value & r.USER_FLAGS | r.INITIAL_FLAGS if number == r.RFLAGS else value)
    machine.apply_float_modes()


def flag_names(rflags: int) -> list[str]:
    return [name for name, bit in FLAGS.items() if rflags >> bit & 1]
