"""EIR to JavaScript for Node.js. A run of blocks is one function with a `switch`, small enough to be optimized."""

import textwrap

from ..program import Program
from .templates import spell

_BLOCKS_PER_FUNCTION = 256

_TEMPLATES = {
    "mov": "{0} = {1};",
    "add": "{0} = {0} + {1} & 16777215;",
    "sub": "{0} = {0} - {1} & 16777215;",
    "load": "{0} = memory[{1}];",
    "store": "memory[{1}] = {0};",
    "putc": "write({0});",
    "getc": "{0} = read();",
    "exit": "return -1;",
    "jmp": "pc = {0}; continue;",
    "branch": "if ({1} {relation} {2}) {{ pc = {0}; continue; }}",
    "compare": "{0} = {0} {relation} {1} ? 1 : 0;",
}

_OPENING = """\
#!/usr/bin/env node
// Translated from EIR by tcc-py.
"use strict";
const fs = process.getBuiltinModule("fs");  // unlike require, this works whatever kind of module the file is taken for
const memory = new Int32Array(1 << 24), registers = new Int32Array(6), functions = [];
const input = Buffer.alloc(4096), output = Buffer.alloc(4096);
let inputAt = 0, inputEnd = 0, outputEnd = 0;

function patiently(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (error.code === "EPIPE") process.exit(141);
      if (error.code !== "EAGAIN") throw error;
    }
  }
}

function flush() {
  for (let done = 0; done < outputEnd; ) done += patiently(() => fs.writeSync(1, output, done, outputEnd - done));
  outputEnd = 0;
}

function write(byte) {
  output[outputEnd++] = byte;
  if (outputEnd === output.length) flush();
}

function read() {
  if (inputAt === inputEnd) {
    flush();
    inputAt = 0;
    inputEnd = patiently(() => fs.readSync(0, input));
  }
  return inputAt < inputEnd ? input[inputAt++] : 0;
}
"""

_FUNCTION = """\
functions.push(pc => {{
  let A = registers[0], B = registers[1], C = registers[2], D = registers[3], BP = registers[4], SP = registers[5];
  for (;;) switch (pc) {{
{cases}
    pc = {end};
  default:
    registers[0] = A; registers[1] = B; registers[2] = C; registers[3] = D; registers[4] = BP; registers[5] = SP;
    return pc;
  }}
}});
"""

_CLOSING = """\
memory.set([
{data}
]);
for (let pc = 0; pc >= 0; pc = functions[pc / {size} | 0](pc))
  if (pc >= {count}) throw new Error(`jump to block ${{pc}}, which does not exist`);
flush();
process.exitCode = {status};
"""


def translate(program: Program) -> str:
    parts = [_OPENING]
    for first in range(0, len(program.blocks), _BLOCKS_PER_FUNCTION):
        blocks = program.blocks[first : first + _BLOCKS_PER_FUNCTION]
        cases = [
            f"  case {pc}: " + " ".join(spell(instruction, _TEMPLATES) for instruction in block)
            for pc, block in enumerate(blocks, first)
        ]
        parts.append(_FUNCTION.format(cases="\n".join(cases), end=first + len(blocks)))
    data = textwrap.fill(", ".join(map(str, program.data)), 120)
    status = 0 if program.status_address is None else f"memory[{program.status_address}] & 255"
    parts.append(_CLOSING.format(data=data, size=_BLOCKS_PER_FUNCTION, count=len(program.blocks), status=status))
    return "\n".join(parts)
