"""The call stack: who called whom, with each caller's registers, and the variables of each call."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple
lazy from typing import Any

from tcc_py.emu.machine.callers import find_links
from tcc_py.emu.machine.memory import BadAddress, Memory
from tcc_py.emu.observers.values import peek

from .dwarf import INLINED, PARAMETER, Die, attribute, name_of
from .locations import Place, Unavailable, compute, locate
from .program import Function, Line, Program, Programs
from .registers import CALLEE_SAVED, IN_DWARF_ORDER
from .values import Value

_RETURN_FROM_SIGNAL = re.compile(rb"(\x48\xc7\xc0|\xb8)\x0f\0\0\0\x0f\x05")  # mov $15,%eax; syscall
_IN_SIGNAL_FRAME = [*IN_DWARF_ORDER[8:16], "rdi", "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp", "rip"]
_SIGNAL_REGISTERS_AT = 40


class Variable(NamedTuple):
    name: str
    is_parameter: bool
    value: Value


class Layout(NamedTuple):
    cfa: int  # the canonical frame address: the caller's rsp before its call
    saved: dict[str, int]  # where the caller's registers are kept; "rip" is the return address


class Frame:
    """One call. Inlined calls are frames too, and share the registers of the function that holds them."""

    def __init__(
        self, programs: Programs, memory: Memory, registers: dict[str, int], level: int = 0, is_caller: bool = False
    ) -> None:
        self.programs = programs
        self.memory = memory
        self.registers = registers
        self.level = level
        self.pc = registers["rip"]
        self.is_caller = is_caller
        self.place = self.pc - is_caller  # a return address may belong to the next line, or even function
        self.program: Program | None = programs.at(memory, self.place)
        self.kept_at: dict[str, int] = {}  # where the calls further in have saved this frame's registers
        self.inner: Frame | None = None  # the call that is inlined here

    @property
    def bias(self) -> int:
        return self.program.bias if self.program else 0

    @cached_property
    def function(self) -> Function | None:
        return self.program.function_at(self.place) if self.program else None

    @cached_property
    def _all_scopes(self) -> list[Die]:
        if self.inner:
            return self.inner._all_scopes[: -len(self.inner.scopes)]
        program = self.program
        return program.info.scopes_at(self.place - self.bias) if program and program.line_at(self.place) else []

    @cached_property
    def scopes(self) -> list[Die]:
        """This call's function and the blocks within it, outermost first."""
        scopes = self._all_scopes
        return scopes[max((index for index, die in enumerate(scopes) if die.tag == INLINED), default=0) :]

    @property
    def is_inlined(self) -> bool:
        return bool(self.scopes) and self.scopes[0].tag == INLINED

    @cached_property
    def is_signal_return(self) -> bool:
        return bool(_RETURN_FROM_SIGNAL.match(peek(self.memory, self.pc, 9)))

    @property
    def name(self) -> str:
        if self.is_signal_return:
            return "<signal handler called>"
        return name_of(self.scopes[0]) if self.scopes else self.function.name if self.function else "??"

    @cached_property
    def line(self) -> Line | None:
        if self.program is None:
            return None
        if self.inner:
            return self.program.info.call_site(self.inner.scopes[0])
        return (not self.is_caller and self.program.line_starting_at(self.pc)) or self.program.line_at(self.place)

    @property
    def is_users(self) -> bool:
        return self.program is not None and self.program.is_users(self.place)

    # Unwinding.

    @cached_property
    def layout(self) -> Layout | None:
        rsp = self.registers["rsp"]
        if self.is_signal_return:
            return Layout(rsp, {name: rsp + _SIGNAL_REGISTERS_AT + 8 * at for at, name in enumerate(_IN_SIGNAL_FRAME)})
        rules = self.program.info.unwinding_rules(self.place - self.bias) if self.program else None
        with suppress(Unavailable, LookupError, TypeError):  # damaged tables may lack any part
            return self._follow_rules(rules) if rules else self._read_code(rsp)
        return None

    def _follow_rules(self, rules: dict[Any, Any]) -> Layout:
        assert self.program
        parse, rule = self.program.info.parse, rules["cfa"]
        cfa = compute(parse(rule.expr), self) if rule.expr else self.registers[IN_DWARF_ORDER[rule.reg]] + rule.offset
        saved = {}
        for number, name in enumerate(IN_DWARF_ORDER[:17]):
            if (rule := rules.get(number)) and rule.type in ("OFFSET", "EXPRESSION"):
                saved[name] = cfa + rule.arg if rule.type == "OFFSET" else compute(parse(rule.arg), self, cfa)
        return Layout(cfa, saved)

    def _read_code(self, rsp: int) -> Layout | None:
        """Without tables, the function's own pushes and subtractions tell."""
        rbp = self.registers["rbp"]
        slot, saved_rbp = find_links(self.memory, self.place, rsp, rbp, self.programs.layouts)
        saved_rbp = saved_rbp or (rbp if rbp == slot - 8 else 0)
        return Layout(slot + 8, {"rip": slot} | ({"rbp": saved_rbp} if saved_rbp else {})) if slot else None

    @cached_property
    def caller(self) -> Frame | None:
        if self.is_inlined:
            frame = Frame(self.programs, self.memory, self.registers, self.level + 1, self.is_caller)
            frame.inner, frame.kept_at = self, self.kept_at
            return frame
        layout = self.layout
        if (
            not layout
            or "rip" not in layout.saved
            or (layout.cfa <= self.registers["rsp"] and not self.is_signal_return)
        ):
            return None
        registers = {name: self.registers[name] for name in (*CALLEE_SAVED, "fs_base") if name in self.registers}
        try:
            registers |= {"rsp": layout.cfa} | {name: self.memory.read_number(at) for name, at in layout.saved.items()}
        except BadAddress:
            return None
        frame = Frame(self.programs, self.memory, registers, self.level + 1, not self.is_signal_return)
        frame.kept_at = {name: at for name, at in self.kept_at.items() if name in CALLEE_SAVED} | layout.saved
        return frame if frame.pc else None

    def and_callers(self) -> Iterator[Frame]:
        """As far as `main`."""
        frame: Frame | None = self
        while frame:
            yield frame
            frame = None if frame.name == "main" else frame.caller

    # Variables.

    def base_address(self, kind: str) -> int:
        if kind == "thread" and self.program:
            return self.registers["fs_base"] - self.program.thread_data_size
        if kind == "frame" and self._all_scopes:
            return compute(self._expression(self._all_scopes[0], "DW_AT_frame_base"), self)
        if self.layout is None:
            raise Unavailable
        return self.layout.cfa

    def _expression(self, die: Die, name: str) -> list[Any]:
        assert self.program
        return self.program.info.expression(die, name, self.place - self.bias)

    def variables(self) -> list[Variable]:
        """The parameters and the locals that are in scope, outermost first."""
        return self._variables

    @cached_property
    def _variables(self) -> list[Variable]:
        return [
            Variable(name, die.tag == PARAMETER, self.read(die))
            for scope in self.scopes
            for name, die in (self.program.info.names(scope).items() if self.program else ())
            if die.tag in ("DW_TAG_variable", PARAMETER)
        ]

    def read(self, die: Die) -> Value:
        """A variable of this frame's program."""
        assert self.program
        type = self.program.types.of(die, self._bound)
        try:
            place = self._place_of(die)
        except Unavailable:
            return Value(type, self.memory)
        if place.address is not None:
            return Value(type, self.memory, place.address)
        if place.register in self.kept_at:
            return Value(type, self.memory, self.kept_at[place.register])
        return Value(type, self.memory, None, place.data.ljust(type.size, b"\0")[: type.size], place.register)

    def _place_of(self, die: Die) -> Place:
        constant = attribute(die, "DW_AT_const_value")
        if isinstance(constant, int):
            return Place(None, (constant & (1 << 128) - 1).to_bytes(16, "little"))
        if constant is not None:
            return Place(None, bytes(constant))
        return locate(self._expression(die, "DW_AT_location"), self)

    def _bound(self, dimension: Die, name: str) -> int | None:
        with suppress(Unavailable):
            if not dimension.attributes[name].form.startswith("DW_FORM_ref"):
                return compute(self._expression(dimension, name), self)
            value = self.read(dimension.get_DIE_from_attribute(name))
            return int(value) if value.is_readable else None
        return None
