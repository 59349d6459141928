"""Runs EIR, by translating each part to Python when control first arrives there."""

import mmap
from collections.abc import Callable
from typing import Any, BinaryIO, NamedTuple

from tcc_py.diagnostics import BuildError

from .languages import python
from .program import WORDS, Program


class Outcome(NamedTuple):
    status: int
    steps: int  # 0 unless they were counted


def interpret(program: Program, stdin: BinaryIO, stdout: BinaryIO, *, count_steps: bool = False) -> Outcome:
    def read() -> int:
        stdout.flush()
        return ord(stdin.read(1) or b"\0")

    memory = memoryview(mmap.mmap(-1, 4 * WORDS)).cast("I")
    for address, word in enumerate(program.data):
        memory[address] = word
    names: dict[str, Any] = {"memory": memory, "read": read, "write": stdout.write, "steps": 0}
    names["BYTES"] = [bytes([byte]) for byte in range(256)]
    functions: dict[int, Callable[..., tuple[int, ...]]] = {}
    state: tuple[int, ...] = (0,) * 7
    while (pc := state[0]) != python.STOPPED:
        if pc >= len(program.blocks):
            stdout.flush()
            raise BuildError.at(None, f"the program jumped to block {pc}, and its last is {len(program.blocks) - 1}")
        number = pc // python.BLOCKS_PER_FUNCTION
        if number not in functions:
            exec(python.function(program, number, count_steps=count_steps), names)
            functions[number] = names[f"run{number}"]
        state = functions[number](*state)
    stdout.flush()
    return Outcome(0 if program.status_address is None else memory[program.status_address] & 255, names["steps"])
