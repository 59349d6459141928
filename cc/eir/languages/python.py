"""EIR to Python.

Python has no goto, and its local variables are much the quickest. So a run of blocks becomes one function that has the
registers as locals: a row of `if pc <= N:` in a loop, where each block falls into the next and a jump starts again.
"""

import textwrap

from ..program import Program
from .templates import spell

BLOCKS_PER_FUNCTION = 32
STATE = "pc, A, B, C, D, BP, SP"
STOPPED = -1  # as a pc

_TEMPLATES = {
    "mov": "{0} = {1}",
    "add": "{0} = {0} + {1} & 16777215",
    "sub": "{0} = {0} - {1} & 16777215",
    "load": "{0} = memory[{1}]",
    "store": "memory[{1}] = {0}",
    "putc": "write(BYTES[{0} & 255])",
    "getc": "{0} = read()",
    "exit": f"pc = {STOPPED}; continue",
    "jmp": "pc = {0}; continue",
    "branch": "if {1} {relation} {2}: pc = {0}; continue",
    "compare": "{0} = 1 if {0} {relation} {1} else 0",
}

_OPENING = """\
#!/usr/bin/env python3
# Translated from EIR by tcc-py.
import mmap
import sys

BYTES = [bytes([byte]) for byte in range(256)]
memory = memoryview(mmap.mmap(-1, 4 << 24)).cast("I")
write = sys.stdout.buffer.write


def read():
    sys.stdout.flush()
    return ord(sys.stdin.buffer.read(1) or b"\\0")

"""

_CLOSING = """
for address, word in enumerate([
{data}
]):
    memory[address] = word
functions = [globals()["run%d" % number] for number in range({count})]
state = (0,) * 7
while state[0] != {stopped}:
    if state[0] >= {blocks}:
        sys.exit("jump to block %d, which does not exist" % state[0])
    state = functions[state[0] // {size}](*state)
sys.exit({status})
"""


def translate(program: Program) -> str:
    count = -(-len(program.blocks) // BLOCKS_PER_FUNCTION)
    data = textwrap.fill(", ".join(map(str, program.data)), 120)
    status = 0 if program.status_address is None else f"memory[{program.status_address}] & 255"
    closing = _CLOSING.format(
        data=data, count=count, blocks=len(program.blocks), stopped=STOPPED, size=BLOCKS_PER_FUNCTION, status=status
    )
    return "\n".join([_OPENING, *(function(program, number) for number in range(count)), closing])


def function(program: Program, number: int, *, count_steps: bool = False) -> str:
    """The function `runNUMBER`, which takes the machine's state and returns it when control leaves its blocks."""
    first = number * BLOCKS_PER_FUNCTION
    blocks = program.blocks[first : first + BLOCKS_PER_FUNCTION]
    end = first + len(blocks)
    lines = [f"def run{number}({STATE}):", *["    global steps"] * count_steps, f"    while {first} <= pc < {end}:"]
    for pc, block in enumerate(blocks, first):
        statements = [f"steps += {len(block)}"] * count_steps + [spell(each, _TEMPLATES) for each in block]
        lines.append(f"        if pc <= {pc}:")
        lines += [f"            {statement}" for statement in statements or ["pass"]]
    lines += [f"        pc = {end}", f"    return {STATE}", ""]
    return "\n".join(lines)
