"""Steps as JSON, one object a line. Values are hexadecimal strings, since many readers round a 64-bit number."""

import json
from collections.abc import Callable

from .instructions import Instruction
from .steps import Event, Step

VERSION = 1


class JsonFormat:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self._fixed: dict[Instruction, str] = {}
        write(json.dumps({"event": "start", "version": VERSION}) + "\n")

    def __call__(self, item: Step | Event) -> None:
        if isinstance(item, Event):
            self._write(json.dumps(event_fields(item)) + "\n")
            return
        instruction = item.instruction
        if instruction not in self._fixed:
            self._fixed[instruction] = json.dumps(instruction_fields(instruction))[1:-1]
        changes = json.dumps(change_fields(item))[1:]
        self._write(f'{{"step": {item.number}, "thread": {item.thread}, {self._fixed[instruction]}, {changes}\n')


def instruction_fields(instruction: Instruction) -> dict[str, object]:
    path, line = instruction.line or (None, None)
    return {
        "address": instruction.address,
        "function": instruction.function or None,
        "file": path,
        "line": line,
        "instruction": " ".join(instruction.text.split()),
    }


def change_fields(step: Step) -> dict[str, object]:
    registers = {name: hex(value) for name, value in step.registers.items()}
    if step.vector:
        registers[step.vector[0]] = hex(int.from_bytes(step.vector[1], "little"))
    memory = [{"address": step.store[0], "bytes": step.store[1].hex()}] if step.store else []
    fields: dict[str, object] = {"registers": registers, "flags": step.flags, "memory": memory}
    if call := step.call:
        fields["call"] = {
            key: getattr(call, key) for key in ("name", "arguments", "returned", "result", "instructions")
        }
    if step.faulted:
        fields["faulted"] = True
    return fields


def event_fields(event: Event) -> dict[str, object]:
    fields: dict[str, object] = {"event": event.kind, "after_step": event.number, "thread": event.thread}
    if event.kind == "output":
        return fields | {"descriptor": event.descriptor, "text": event.data.decode("utf-8", "replace")}
    return fields | {"text": event.text}
