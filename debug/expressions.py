"""C expressions about a stopped program.

The compiler's parser reads and type-checks them, in a scope that holds just the names they use, and its evaluator of
constants does the arithmetic. What is added here is where things are. Every name stands for an object with an address;
one that is not in memory, such as a register, gets an address that no program can have.
"""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import cast

from tcc_py.cc import ctype, tree
from tcc_py.cc.ctype import CType, new_tagged
from tcc_py.cc.options import Options
from tcc_py.cc.parse import Constant, Typedef, constants, file_scope, parse_expression, tag_key
from tcc_py.cc.parse.keywords import keywords_for
from tcc_py.cc.parse.scope import Meaning
from tcc_py.cc.preprocess import HeaderCache, Tokens, preprocess
from tcc_py.cc.source import Reporter
from tcc_py.diagnostics import BuildError, nearest
from tcc_py.elf import constants as c
from tcc_py.emu.machine.paging import EXECUTE
lazy from tcc_py.cc.parse.state import Parser

from . import registers
from .calling import call
from .dwarf import PARAMETER, Die, attribute
from .errors import DebugError
from .frames import Frame
from .program import UNNAMED, Program
from .values import Value
lazy from .engine import Debugger

_OUTSIDE, _SPACING = 0xFFFF_0000_0000_0000, 1 << 32
_LONGEST = 2000
_CODE = ctype.function_of(ctype.LONG, [], prototyped=False)
_REGISTER_TYPES = {"rip": ctype.pointer_to(ctype.function_of(ctype.VOID_TYPE, [], prototyped=False))}
_REGISTER_TYPES |= dict.fromkeys(("rsp", "rbp", "fs_base", "gs_base"), ctype.VOID_POINTER)
_FALLBACKS = {"NULL": (ctype.VOID_POINTER, 0), "true": (ctype.BOOL_TYPE, 1), "false": (ctype.BOOL_TYPE, 0)}
_OUTSIDE_QUOTES = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(.)""")
_UNDECLARED = re.compile(r"'([\w$]+)'")


def split_outside_brackets(text: str, separator: str) -> list[str]:
    parts, depth, start = [], 0, 0
    for found in _OUTSIDE_QUOTES.finditer(text):
        depth += (found[1] in ("(", "[", "{")) - (found[1] in (")", "]", "}"))
        if found[1] == separator and not depth:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _options() -> Options:
    options = Options()
    options.silent, options.may_read = True, lambda path: False
    options.macros = [("unix", None), ("linux", None)]
    return options


_KEYWORDS = keywords_for(_options())


@lru_cache(maxsize=256)
def _tokens(text: str) -> tuple[Tokens, Reporter]:
    if len(text) > _LONGEST or "\n" in text or text.lstrip().startswith("#"):
        raise DebugError(f"An expression is one line of C, of at most {_LONGEST} characters.")
    reporter = Reporter(_options())
    return preprocess("expression", text.encode("utf-8", "replace"), _options(), reporter, HeaderCache()), reporter


def _vector_type() -> CType:
    union = new_tagged("union", "vec128", 0)
    union.size = union.align = 16
    lanes = {"float": ctype.FLOAT_TYPE, "double": ctype.DOUBLE}
    lanes |= {f"int{8 * size}": ctype.integer_type(size, True) for size in (1, 2, 4, 8)}
    for name, lane in lanes.items():
        union.members.append(ctype.Field(f"v{16 // lane.size}_{name}", ctype.array_of(lane, 16 // lane.size), 0))
    union.fields = {field.name: field for field in union.members}
    return union


_VECTOR = _vector_type()


class Evaluation(constants.Evaluator):
    """One expression, as a frame sees it."""

    def __init__(self, debugger: Debugger, frame: Frame) -> None:
        super().__init__(cast("Parser", None), in_initializer=False)  # the parser is asked only about its own locals
        self._debugger = debugger
        self._frame = frame
        self._memory = frame.memory
        self._program = frame.program if frame.line else debugger.program
        self._objects: dict[tree.Global, int] = {}
        self._outside: list[Value] = []
        self._placeholders: dict[type, constants.Value] = {}
        self._untyped: set[str] = set()

    def evaluate(self, text: str) -> Value:
        first, *counts = split_outside_brackets(text, "@")
        try:
            value = self._result(self.parse(first))
        except constants.NotConstant as error:
            if isinstance(error.node, tree.Binary) and error.node.operator in "/%":
                raise DebugError("Division by zero, or a quotient out of range.") from None
            raise DebugError("The debugger cannot work out this expression.") from None
        except RecursionError:
            raise DebugError("This expression is nested too deeply.") from None
        for count in counts:  # gdb's way to see several things in a row as an array
            length = int(self.evaluate(count))
            if value.address is None or length <= 0 or value.type.size <= 0:
                raise DebugError("'@' needs something in memory on its left, and a positive count on its right.")
            value = Value(ctype.array_of(value.type, length), self._memory, value.address)
        if value.type.size < 0 and self._program:
            self._program.types.complete_opaque()
        value.is_untyped = text.strip() in self._untyped
        return value

    def storage(self, text: str) -> tuple[Value, Callable[[bytes], Value]]:
        """Where an expression is kept, and how to read it from a copy of that. They differ for a bit-field."""
        node = None if "@" in text else self.parse(text)
        if isinstance(node, tree.Member) and (field := node.field).bit_width >= 0:
            record = self._at(self.location(node.operand), node.operand.type)
            return record.covering(field), lambda data: record.bit_field(field, data)
        value = self.evaluate(text)
        return value, partial(Value, value.type, self._memory, None)

    def type_of(self, text: str) -> CType:
        """Of an expression, or the type that the text names."""
        type = self.parse(f"(__typeof__({text}) *)0").type.base
        if type.size < 0 and self._program:
            self._program.types.complete_opaque()
        return type

    # Names.

    def parse(self, text: str) -> tree.Expr:
        try:
            tokens, reporter = _tokens(re.sub(r"(?<![\w$\"'])\$(?![\w$\"'])", "$$0", text))
            scope = file_scope()
            for before, name in zip(["", *tokens.texts], tokens.texts, strict=False):
                if (name.replace("$", "_").isidentifier()) and before not in (".", "->"):
                    key = tag_key(name) if before in ("struct", "union", "enum") else name
                    if key not in scope.names and name not in _KEYWORDS and (meaning := self._look_up(key)):
                        scope.declare(key, meaning)
            return parse_expression(tokens, scope, _options(), reporter)
        except BuildError as error:
            _tokens.cache_clear()  # its reporter remembers the error
            message = next(each.message for each in error.diagnostics if each.severity == "error")
            if "incomplete" in message and self._program and self._program.types.complete_opaque():
                return self.parse(text)
            raise DebugError(self._reword(message)) from None

    def _reword(self, message: str) -> str:
        if "declared" in message and (name := _UNDECLARED.search(message)):
            near = nearest(name[1], [variable.name for variable in self._frame.variables()])
            return f'No symbol "{name[1]}" in current context.' + (f' Did you mean "{near}"?' if near else "")
        return message[0].upper() + message[1:] + ("" if message.endswith("?") else ".")

    def _look_up(self, name: str) -> Meaning | None:
        if name.startswith("$"):
            return self._object(name, self._dollar(name[1:]))
        program, frame = self._program, self._frame
        for scope in reversed(frame.scopes):
            if program and (die := program.info.names(scope).get(name)):
                return self._declared(name, die, program)
        if program and program.paths and name not in _FALLBACKS:
            die = program.info.find(name, frame.place - program.bias)
            if meaning := die and self._declared(name, die, program):
                return meaning
        if value := self._symbol(name):
            self._untyped.add(name)
            return self._object(name, value)
        return Constant(*_FALLBACKS[name]) if name in _FALLBACKS else None

    def _declared(self, name: str, die: Die, program: Program) -> Meaning | None:
        if die.tag in ("DW_TAG_variable", PARAMETER):
            frame = self._frame
            if frame.program is not program:
                frame = Frame(frame.programs, frame.memory, frame.registers | {"rip": program.image.entry})
            return self._object(name, frame.read(die))
        if die.tag == "DW_TAG_enumerator":
            type = program.types.of(die.get_parent())
            return Constant(type, ctype.wrap(attribute(die, "DW_AT_const_value"), type))
        type = program.types.of(die)
        if die.tag == "DW_TAG_subprogram":
            start = next((start + program.bias for start, _ in program.info.ranges(die)), None)
            return self._object(name, Value(type, self._memory, start)) if start else None
        return type if name.startswith(" ") else Typedef(type)

    def _symbol(self, name: str) -> Value | None:
        """Without debug information, a variable is an integer if it has the size of one, and otherwise bytes."""
        for program in map(self._frame.programs.of, self._memory.images):
            symbol = program.executable.symbol_map.named(name)
            if symbol and symbol.kind != c.STT_TLS:
                address = symbol.value + program.bias
                if symbol.kind == c.STT_GNU_IFUNC:  # this function says which is the real one
                    address = int(call(self._debugger, address, [], ctype.UNSIGNED_LONG))
                size = program.end_of(address) - address
                type = (
                    ctype.integer_type(size, True) if size in (1, 2, 4, 8) else ctype.array_of(ctype.CHAR, size or -1)
                )
                return Value(_CODE if self._memory.accessible(address, 1, EXECUTE) else type, self._memory, address)
            if name.startswith((UNNAMED, "main", "_start")) and (starts := program.functions_named(name)):
                return Value(_CODE, self._memory, starts[0])
        return None

    def _dollar(self, name: str) -> Value:
        """A register, an earlier result, or a variable of the user's."""
        debugger = self._debugger
        if name in registers.PARTS:
            whole, offset, size = registers.PARTS[name]
            known = self._frame.registers if whole in self._frame.registers else debugger.registers
            type = _VECTOR if name[0] == "x" else ctype.LONG_DOUBLE if size == 16 else ctype.integer_type(size, True)
            data = known[whole].to_bytes(16, "little")[offset : offset + size]
            return Value(_REGISTER_TYPES.get(whole, type) if size == 8 else type, self._memory, None, data, name)
        if found := re.fullmatch(r"(\$?)(\d*)", name):
            index = len(debugger.results) - int(found[2] or 1) if found[1] else int(found[2])
            if not 0 < index <= len(debugger.results):
                raise DebugError("There is no such earlier result.")
            return debugger.results[index - 1]
        value = debugger.variables.get(name) or Value.of_number(ctype.LONG, self._memory, 0)
        return Value(value.type, self._memory, None, value.data, f"${name}")

    def _object(self, name: str, value: Value) -> tree.Global:
        symbol = tree.Global(name, value.type, 0)
        self._objects[symbol] = self._address_for(value)
        return symbol

    # Places.

    def _address_for(self, value: Value) -> int:
        if value.address is not None and (value.held is None or value.type.kind == ctype.ARRAY):
            return value.address
        self._outside.append(value)
        return _OUTSIDE + (len(self._outside) - 1) * _SPACING

    def _at(self, address: int, type: CType) -> Value:
        index, offset = divmod(address - _OUTSIDE, _SPACING)
        if not 0 <= index < len(self._outside):
            return Value(type, self._memory, address)
        whole = self._outside[index]
        value = whole.part(type, offset)
        value.register = "" if offset else whole.register
        return value

    def location(self, node: tree.Expr) -> int:
        match node:
            case tree.GlobalRef() if node.symbol in self._objects:
                return self._objects[node.symbol]
            case tree.GlobalRef() if node.symbol.data is None:  # a library function that only the parser knows
                raise DebugError(f'No symbol "{node.symbol.name}" in this program.')
            case tree.GlobalRef():
                return self._address_for(Value(node.type, self._memory, None, node.symbol.data))
            case tree.Deref():
                return self.number(node.operand)
            case tree.Member():
                return self.location(node.operand) + node.field.offset
            case tree.Call() | tree.Assign() | tree.Conditional() | tree.Comma():
                return self._address_for(self._result(node))
        raise constants.NotConstant(node)

    def _result(self, node: tree.Expr) -> Value:
        match node:
            case tree.Member():
                whole = self._at(self.location(node.operand), node.operand.type)
                return whole.member(node.field)
            case tree.GlobalRef() | tree.Deref():
                return self._at(self.location(node), node.type)
            case tree.Assign():
                return self._assign(node.left, node.right)
            case tree.Update():
                return self._update(node)
            case tree.Call():
                return self._call(node)
            case tree.Comma():
                self._result(node.left)
                return self._result(node.right)
            case tree.Conditional():
                return self._result(node.then if self.holds(node.condition) else node.otherwise)
            case tree.Cast() if node.type.kind == ctype.VOID:
                self._result(node.operand)
                return Value(node.type, self._memory, None, b"")
        number = self.value(node)
        if isinstance(number, tuple):
            parts = (Value.of_number(node.type.base, self._memory, part).data for part in number)
            return Value(node.type, self._memory, None, b"".join(parts))
        assert isinstance(number, int)
        if node.type.kind == ctype.POINTER and 0 <= number - _OUTSIDE < len(self._outside) * _SPACING:
            raise DebugError("This is not in memory, so it has no address.")
        return Value.of_number(node.type, self._memory, number)

    def holds(self, node: tree.Expr) -> bool:
        return not self.number(tree.Not(ctype.INT, 0, node))

    def value(self, node: tree.Expr) -> constants.Value:
        if isinstance(node, tree.Assign | tree.Comma):
            return _number_in(self._result(node))
        if isinstance(node, tree.TwoOperands):
            return self._operation(node, self.value(node.left))
        return self._operand(node)

    def _operand(self, node: tree.Expr) -> constants.Value:
        if isinstance(node, tree.Placeholder):
            return self._placeholders[type(node)]
        if isinstance(node, tree.GlobalRef | tree.Deref | tree.Member | tree.Update | tree.Call):
            return _number_in(self._result(node))
        return super()._operand(node)

    # Effects.

    def _assign(self, target: tree.Expr, source: tree.Expr) -> Value:
        if isinstance(target, tree.GlobalRef) and (name := self._result(target).register).startswith("$"):
            # The user's variable takes the type of whatever it is given.
            value = self._result(source.operand if isinstance(source, tree.Cast) else source)
            self._debugger.variables[name[1:]] = Value(value.type, self._memory, None, value.data)
            return value
        return self._store(target, self._result(source).frozen())

    def _update(self, node: tree.Update) -> Value:
        old = self._result(node.target).frozen()
        self._placeholders = {tree.OldValue: _number_in(old), tree.UpdateOperand: self.value(node.operand)}
        new = self._store(node.target, self._result(node.result))
        return old if node.postfix else new

    def _store(self, target: tree.Expr, value: Value) -> Value:
        data = value.data
        if isinstance(target, tree.Member) and (field := target.field).bit_width >= 0:
            mask = (1 << field.bit_width) - 1 << field.bit_offset
            place = self._at(self.location(target.operand), target.operand.type).covering(field)
            data = (place.bits & ~mask | int(value) << field.bit_offset & mask).to_bytes(place.type.size, "little")
        else:
            place = self._result(target)
        if place.register.startswith("$"):
            self._debugger.variables[place.register[1:]] = value
        elif place.register and not self._frame.is_caller:
            self._debugger.write_register(place.register, data)
        elif place.address is not None:
            self._debugger.write(place.address, data)
        else:
            raise DebugError("This value is not kept in a place where it can be changed.")
        return value

    def _call(self, node: tree.Call) -> Value:
        arguments: list[Value] = []
        for argument in node.arguments:
            inner = argument
            while isinstance(inner, tree.Cast | tree.AddressOf):
                inner = inner.operand
            if isinstance(inner, tree.GlobalRef) and inner.symbol.is_string:
                arguments.append(self._result(inner))
            else:
                arguments.append(self._result(argument).frozen())
        return call(self._debugger, self.number(node.callee), arguments, node.type)


def _number_in(value: Value) -> constants.Value:
    if value.type.kind == ctype.COMPLEX:
        real, imaginary = (cast("int", _number_in(value.member(field))) for field in value.type.members)
        return real, imaginary
    return value.bits if value.type.kind == ctype.FLOAT else int(value)
