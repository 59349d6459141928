"""A program in EIR, and the reader of its text. ELVM.md in shinh/elvm defines the format."""

import re
from typing import NamedTuple

from tcc_py.diagnostics import BuildError, Location

WORDS = 1 << 24
LARGEST = WORDS - 1
REGISTERS = ("A", "B", "C", "D", "BP", "SP")
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "gt": ">", "le": "<=", "ge": ">="}

# EIR has no exit status. A program that has this data label keeps one there, for those who care to look.
STATUS_LABEL = "__exit_status"

# What each operation takes: r is a register, and v a register or a number.
_OPERANDS = {
    **dict.fromkeys(("mov", "add", "sub", "load", "store", *COMPARISONS), "rv"),
    **{f"j{name}": "vrv" for name in COMPARISONS},
    **{"jmp": "v", "putc": "v", "getc": "r", "exit": "", "dump": "", ".long": "n"},
}
_LINE = re.compile(r'\s*+((?:[\w.]++:\s*+)*+)([\w.]*+)\s*+((?:"(?:\\.|[^"\\])*+"|[^"#])*+)(?:#.*)?', re.ASCII)
_STRING = re.compile(r'"((?:\\(?:x[0-9a-fA-F]|[ntbfr"\\])|[^"\\])*)"')
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,2})|(.))")
_ESCAPED = {"n": "\n", "t": "\t", "b": "\b", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}
_NUMBER = re.compile(r"-?[0-9]{1,100}")

type Operand = str | int  # a register or a number


class Instruction(NamedTuple):
    name: str
    operands: tuple[Operand, ...]  # as they are written


class Program(NamedTuple):
    """Code is addressed by the block. It starts at block 0, and only a block's last instruction jumps or exits."""

    blocks: list[list[Instruction]]
    data: list[int]  # the first words of memory; the rest are zero
    status_address: int | None


def read_program(text: str, path: str) -> Program:
    """Each character of `text` stands for one byte."""
    return _Reader(text, path).read()


class _Reader:
    def __init__(self, text: str, path: str) -> None:
        self.path = path
        self.lines = text.split("\n")
        self.number = 0  # of the line in hand
        self.blocks: list[list[tuple[int, str, list[str]]]] = [[(0, "jmp", ["main"])], []]
        self.labels = {"main": 1}
        self.subsections: dict[int, list[tuple[int, str | int]]] = {}  # words, and labels with their colons
        self.subsection = 0
        self.in_text = True

    def read(self) -> Program:
        for self.number, line in enumerate(self.lines, 1):  # noqa: B020
            self._read_line(line)
        words: list[tuple[int, str | int]] = []
        for number, item in (*self.subsections[key] for key in sorted(self.subsections)):
            if isinstance(item, str) and item.endswith(":"):
                self.labels[item[:-1]] = len(words)
            else:
                words.append((number, item))
        status_address = self.labels.get(STATUS_LABEL)
        self.labels["_edata"] = len(words)
        data = [item if isinstance(item, int) else self._number(item, number) for number, item in words]
        self.blocks[-1].append((0, "exit", []))
        return Program([self._resolve(block) for block in self.blocks], [*data, len(data) + 1], status_address)

    def _read_line(self, line: str) -> None:
        match = _LINE.fullmatch(line)
        if match is None:
            raise self._error("a string is not closed")
        labels, name, rest = match.groups()
        for label in labels.replace(":", " ").split():
            if not self.in_text:
                self._add_data(f"{label}:")
                continue
            if self.blocks[-1]:
                self.blocks.append([])
            self.labels[label] = len(self.blocks) - 1
        rest = rest.strip()
        if name in _OPERANDS:
            self._read_instruction(name, [operand.strip() for operand in rest.split(",")] if rest else [])
        elif name == ".string":
            self._read_string(rest)
        elif name in (".text", ".data"):
            self.in_text = name == ".text"
            self.subsection = self._number(rest, self.number) if rest else self.subsection
        elif name not in (".file", ".loc") and (name or rest):
            raise self._error(f"{name or rest[0]!a} is not an operation of EIR")

    def _read_instruction(self, name: str, operands: list[str]) -> None:
        kinds = _OPERANDS[name]
        if len(operands) != len(kinds):
            raise self._error(f"'{name}' takes {len(kinds)} operand{'s' * (len(kinds) != 1)}, not {len(operands)}")
        for kind, operand in zip(kinds, operands, strict=True):
            if kind == "r" and operand not in REGISTERS:
                raise self._error(f"'{operand}' is not a register; those are {', '.join(REGISTERS)}")
        if name == ".long":
            self._add_data(operands[0])
        elif name != "dump" or not self.blocks[-1]:
            self.blocks[-1].append((self.number, name, operands))
            if name[0] == "j":
                self.blocks.append([])

    def _read_string(self, quoted: str) -> None:
        match = _STRING.fullmatch(quoted)
        if match is None:
            raise self._error(r"expected a string, whose escapes may be \n \t \b \f \r \" \\ and \xNN")
        text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else _ESCAPED[escape[2]], match[1])
        for character in text + "\0":
            self._add_data(ord(character))

    def _add_data(self, item: str | int) -> None:
        self.subsections.setdefault(self.subsection, []).append((self.number, item))

    def _resolve(self, block: list[tuple[int, str, list[str]]]) -> list[Instruction]:
        resolved = [
            Instruction(name, tuple(each if each in REGISTERS else self._number(each, line) for each in operands))
            for line, name, operands in block
            if name != "dump"
        ]
        names = [instruction.name for instruction in resolved]
        return resolved[: names.index("exit") + 1] if "exit" in names else resolved

    def _number(self, text: str, line: int) -> int:
        if _NUMBER.fullmatch(text):
            return int(text) % WORDS
        if text not in self.labels:
            self.number = line
            raise self._error(f"'{text}' is neither a number nor a label that is defined")
        return self.labels[text]

    def _error(self, message: str) -> BuildError:
        line = self.lines[self.number - 1].rstrip()
        indent = len(line) - len(line.lstrip())
        return BuildError.at(Location(self.path, self.number, indent + 1, len(line) - indent, line), message)
