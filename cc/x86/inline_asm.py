"""`asm` statements: gives each operand a machine register that meets its constraint, and fills in the template."""

import re

from ..ir.model import InlineAsm, Value
from ..ir.ops import CONST, GLOBAL
from .directives import quoted
from .floating import push_x87
from .intel import BEGIN_VERBATIM, END_VERBATIM, operand_in_intel
from .machine import Effect, Move, Operand, Register, SetFlag, Text, fixed
from .registers import FLOATING, GENERAL, R11, RAX, RBP, RBX, RCX, RDI, RDX, RSI, RSP, SUFFIXES, XMM, Home
from .select import Selector

_NAMED = {name[1:]: home for home in (*GENERAL, *XMM) for name in home.names.values()}
_LETTERS = {"a": RAX, "b": RBX, "c": RCX, "d": RDX, "S": RSI, "D": RDI, "A": RAX}
_ANY_GENERAL = [home for home in GENERAL if home not in (RSP, RBP, R11)]
_CLASSES = dict.fromkeys("rgXpl", _ANY_GENERAL) | dict.fromkeys("xv", FLOATING)
_CLASSES |= {"q": _ANY_GENERAL, "Q": GENERAL[:4], "R": _ANY_GENERAL[:6]}
_CLASSES |= {letter: [home] for letter, home in _LETTERS.items()}
_IMMEDIATE_LETTERS = frozenset("insgXeZIJKLMNO")
_WIDTHS = {"b": 1, "w": 2, "k": 4, "q": 8}
_INTEL_SIZES = {1: "BYTE", 2: "WORD", 4: "DWORD", 8: "QWORD", 16: "TBYTE"}
_X87_NAMES = {"t": "%st", "u": "%st(1)"}
_X87_STORES = {4: "fstps", 8: "fstpl", 16: "fstpt"}
_NEVER_ALLOCATED = ("memory", "cc", "flags", "fpsr", "st", "mm")  # so clobbering them changes nothing
_FLAG_OUTPUT = re.compile(r"@cc(n?(?:[abgl]e?|[ceopsz]))")
_PLACEHOLDER = re.compile(r"%(?:([%={|}])|([a-zA-Z]?)(?:(\d+)|\[(\w+)\]))|\{([^}]*)\}|%")


class InlineAsmSelector:
    def __init__(self, s: Selector, value: Value) -> None:
        self.s = s
        self.value = value
        self.asm: InlineAsm = value.aux
        self.clobbered = [
            self._named(name) for name in self.asm.clobbers if not name.lstrip("%").startswith(_NEVER_ALLOCATED)
        ]
        self.taken = set(self.clobbered)
        # For each operand: a register, a register that holds its address, or its final text.
        self.homes: dict[int, Home] = {}
        self.texts: dict[int, str] = {}
        self.conditions: dict[int, str] = {}  # of the outputs that are flags

    def _refuse(self, message: str) -> Exception:
        return self.s.reporter.fatal(self.value.pos, message)

    def _named(self, name: str) -> Home:
        home = _NAMED.get(name.lstrip("%"))
        if home is None or home is RBP:
            raise self._refuse(f"an asm statement cannot claim the register '{name}'")
        return home

    def select(self) -> None:
        s, operands = self.s, self.asm.operands
        s.frame.is_leaf = False  # it may push or call
        constraints = [constraint.strip("=+&%").partition(",")[0] for _, constraint, _ in operands]
        # Those that leave no choice come first, and those that copy another's place last.
        for number, constraint in enumerate(constraints):
            if constraint.startswith("{") or constraint in _LETTERS:
                self.homes[number] = _LETTERS.get(constraint) or self._named(constraint[1 : constraint.index("}")])
                self.taken.add(self.homes[number])
        for number in sorted(range(len(operands)), key=lambda number: constraints[number][:1] in "0123456789["):
            if number not in self.homes:
                self._place(number, constraints[number])

        inputs: list[Register] = []
        sources: list[Operand] = []
        outputs: list[tuple[Register, int]] = []
        for number, home in self.homes.items():
            constraint = operands[number][1]
            argument = self.value.args[number]
            if constraint[-1] != "m" and not (4 if home.is_float else 1) <= operands[number][2].size <= 8:
                raise self._refuse(f"the type of asm operand {number} does not suit the register {home.names[8]}")
            if constraint[0] in "=+" and constraint[-1] != "m":
                outputs.append((fixed(home), number))
                if constraint[0] == "=":
                    continue
                sources.append(s.address_at(argument))
            elif home.is_float and not argument.type.is_float:
                sources.append(s.register(argument))
            else:
                sources.append(s.source(argument))
            inputs.append(Register(8, home.is_float, home))
        on_x87 = sorted((text, number) for number, text in self.texts.items() if text.startswith("%st"))
        for _, number in reversed(on_x87):
            if operands[number][2].size not in _X87_STORES:
                raise self._refuse(f"the type of asm operand {number} does not suit the x87's stack")
            self._push(number)
        s.emit(Move(inputs, sources))
        text = _PLACEHOLDER.sub(self._fill, self.asm.template) if self.asm.extended else self.asm.template
        written = [register for register, _ in outputs] + [fixed(home) for home in self.clobbered if home is not RSP]
        s.emit(Text(f"{BEGIN_VERBATIM}\n\t{text}\n{END_VERBATIM}" if text else "", inputs, written))
        for register, number in outputs:
            if number in self.conditions:
                s.emit(SetFlag(self.conditions[number], register))
            size = operands[number][2].size
            name = ("movd" if size == 4 else "movq") if register.is_float else "mov" + SUFFIXES[size]
            s.emit(Effect(name, register, s.address_at(self.value.args[number]), size))
        self._pop_all(on_x87)

    def _place(self, number: int, constraint: str) -> None:
        argument = self.value.args[number]
        is_input = self.asm.operands[number][1][0] not in "=+"
        if constraint[:1].isdigit() or constraint.startswith("["):
            other = self._number(constraint.strip("[]"))
            if other in self.homes:
                self.homes[number] = self.homes[other]
            elif self.texts.get(other, "").startswith("%st"):
                self.texts[number] = self.texts[other]
            else:
                raise self._refuse(f"asm operand {number} can only match an output that is in a register")
        elif constraint == "m" and argument.op is GLOBAL:
            self.texts[number] = f"{quoted(argument.aux.name)}{argument.imm:+}(%rip)"
        elif is_input and _IMMEDIATE_LETTERS.intersection(constraint) and self._immediate(argument, constraint):
            self.texts[number] = self._immediate(argument, constraint)
        elif constraint in _X87_NAMES:
            self.texts[number] = _X87_NAMES[constraint]
        else:
            if flag := _FLAG_OUTPUT.fullmatch(constraint):
                self.conditions[number] = flag[1]
            # None of the constraints of several letters is known, and their letters mean nothing alone.
            letters = "r" if flag or constraint == "m" else re.sub(r"@.*|[BTWY].", "", constraint)
            choices = [*_CLASSES.get(letter, ()) for letter in letters]
            home = next((home for home in choices if home not in self.taken), None)
            if home is None or (constraint != "m" and self.asm.operands[number][2].size > 8):
                raise self._refuse(f"cannot meet the constraint '{constraint}' of asm operand {number}")
            self.homes[number] = home
            self.taken.add(home)

    def _immediate(self, argument: Value, constraint: str) -> str:
        if argument.op is CONST and not argument.type.is_float:
            fits = -(1 << 31) <= argument.imm < 1 << 31 and ("N" not in constraint or 0 <= argument.imm < 256)
            return f"${argument.imm}" if fits or constraint in ("i", "n") else ""
        if argument.op is GLOBAL and constraint in ("i", "s"):
            return f"${quoted(argument.aux.name)}" + (f"{argument.imm:+}" if argument.imm else "")
        return ""

    def _push(self, number: int) -> None:
        _, constraint, access = self.asm.operands[number]
        if constraint[0] == "+":
            name = _X87_STORES[access.size].replace("stp", "ld")
            self.s.emit(Effect(name, None, self.s.address_at(self.value.args[number]), access.size))
        elif constraint[0] != "=":
            push_x87(self.s, self.value.args[number])

    def _pop_all(self, on_x87: list[tuple[str, int]]) -> None:
        """Store the outputs, then drop each input that the statement neither popped nor overwrote."""
        operands = self.asm.operands
        replaced = {f"%{name}".replace("(0)", "") for name in self.asm.clobbers}
        for text, number in on_x87:
            _, constraint, access = operands[number]
            if constraint[0] in "=+":
                address = self.s.address_at(self.value.args[number])
                self.s.emit(Effect(_X87_STORES[access.size], None, address, access.size))
                replaced.add(text)
        for text, _ in on_x87:
            if text not in replaced:
                self.s.emit(Text("\tfstp\t%st(0)"))

    def _number(self, reference: str) -> int:
        names = [name for name, _, _ in self.asm.operands]
        number = int(reference) if reference.isdigit() else names.index(reference) if reference in names else len(names)
        if number >= len(names):
            raise self._refuse(f"this asm statement has no operand '{reference}'")
        return number

    def _fill(self, match: re.Match[str]) -> str:
        escaped, modifier, digits, name, dialects = match.groups()
        if escaped:
            return str(self._unique()) if escaped == "=" else escaped
        if dialects is not None:  # {AT&T|Intel}
            att, _, intel = dialects.partition("|")
            return _PLACEHOLDER.sub(self._fill, intel if self.s.intel_syntax else att)
        if not digits and not name:
            raise self._refuse("a '%' in this asm statement names no operand; write a register as '%%rax'")
        number = self._number(digits or name)
        text = self._operand(number, modifier)
        if not self.s.intel_syntax or modifier in ("z", "c", "P", "p"):
            return text
        return operand_in_intel(text, _INTEL_SIZES[self.asm.operands[number][2].size])

    def _operand(self, number: int, modifier: str) -> str:
        _, constraint, access = self.asm.operands[number]
        if modifier == "z":
            return SUFFIXES[min(access.size, 8)]
        if modifier not in ("", "c", "P", "p", "a", "h", "x", *_WIDTHS):
            raise self._refuse(f"the asm operand modifier '%{modifier}' is not supported")
        if number in self.texts:
            return self.texts[number].lstrip("$") if modifier in ("c", "P", "p", "a") else self.texts[number]
        home = self.homes[number]
        if constraint[-1] == "m" or modifier == "a":
            return f"({home.names[8]})"
        if modifier == "h":
            return home.names[1].replace("l", "h")
        return home.names[8 if home.is_float else _WIDTHS.get(modifier, access.size)]

    def _unique(self) -> int:
        """For `%=`: a number that no other asm statement in the file has."""
        return int(self.s.frame.prefix[2:-1]) * 1_000_000 + self.value.epoch
