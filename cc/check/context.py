"""The state of lowering one checked function: its record, its variables, and its calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
lazy from typing import Any

from .. import tree
from ..ctype import CType
from ..ir import ops
from ..ir.model import BYTES, Block, Function, Signature, Symbol, Value
from ..ir.ops import I32, I64, VOID, Op, Type
from ..lower.context import STATEMENTS, VALUES, Lowering
from ..lower.places import local_address
from ..lower.plan import calls_setjmp
from ..lower.unit import Unit
from . import arithmetic, library
from .sites import Sites
from .variables import Variables

# These take the place of the plain rules.
RULES: dict[type, Callable[[CheckedLowering, Any], Any]] = {tree.Negate: arithmetic.negate}

UNSET = 1  # a variable's flag before its first value

_WORD = BYTES[8]
_CALLER, _SITE, _LOCALS_END, _RECORD_SIZE = 0, 8, 16, 32  # `struct frame` in check.h


def checks[Rule: Callable[..., Any]](*node_types: type) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(node_types, rule))
        return rule

    return register


class CheckedLowering(Lowering):
    def __init__(self, unit: Unit, source: tree.Function, function: Function) -> None:
        super().__init__(unit, source, function)
        self.sites = Sites(unit.reporter.sources, self.number)
        self.variables = Variables(source)
        self.flags: dict[tree.Local, Value] = {}  # their slots
        self.doubt: Value | None = None  # the slot for that of the statement at hand (see `accesses`)
        self.declaring: tree.Local | None = None
        self.subscripts: set[tree.Expr] = set()  # the PointerAdds on the way to an element that is really accessed
        self.blocks_with_labels: set[tree.Block] = set()
        self.wraps = unit.options.wrapv
        self._record = self.allocate(_RECORD_SIZE, 8)
        self._innermost = Symbol("__check_frame")
        self._innermost.thread_local = True
        self._routines: dict[str, Value] = {}
        self._declarations: dict[tree.Function, dict[str, int]] = {}
        self._has_locals = False
        self._is_jumped_to = calls_setjmp(source) or any(callee.name == "swapcontext" for callee in source.calls)

    def value(self, expression: tree.Expr) -> Value:
        kind = type(expression)
        result: Value = (RULES.get(kind) or VALUES[kind])(self, expression)
        return result

    def statement(self, node: tree.Node) -> None:
        is_body = node is self.source.body and not self.frame.depth
        if is_body:
            self._begin()
        if self.live or not isinstance(node, tree.Expr):
            self.pos, self.discarded = node.pos, node
            (RULES.get(type(node)) or STATEMENTS[type(node)])(self, node)
        if is_body:
            self.function.data.append(self.sites.data())

    # Talking to the run-time library.

    def site(self, pos: int, subject: str = "", detail: str = "") -> Value:
        offset = self.sites.add(pos, self.frame.function.symbol.name, subject, detail)
        return self.function.address(self.sites.symbol, offset)

    def reach(self, site: Value) -> None:
        """Note in the function's record that it has come this far."""
        self._store(self._record, _SITE, site)

    def run_time(self, name: str, *arguments: Value | int, result: Type = VOID, variadic: bool = False) -> Value:
        """Call `__check_NAME`. A plain number is passed as a long."""
        if name not in self._routines:
            symbol = Symbol(f"__check_{name}")
            symbol.is_function = True
            self._routines[name] = self.function.address(symbol)
        values = [self.const(I64, each) if isinstance(each, int) else each for each in arguments]
        signature = Signature(result, [value.type for value in values], variadic)
        return self.emit(ops.CALL, result, [self._routines[name], *values], 0, signature)

    @contextmanager
    def seldom(self, condition: Value) -> Iterator[None]:
        """What is emitted inside runs only if the condition holds."""
        rare, done = Block(), Block()
        self.branch(condition, rare, done, -1)
        self.resume(rare)
        yield
        self.resume(done)

    def fail_if(self, condition: Value, site: Callable[[], Value], name: str, *arguments: Value | int) -> None:
        if self.live and not (condition.op is ops.CONST and condition.imm == 0):
            with self.seldom(condition):
                self.reach(site())
                if self.doubt is not None:  # an overflow may be only the symptom
                    self.run_time("trust", self.load(_WORD, self.doubt))
                self.run_time(name, *arguments)
                self.end(ops.TRAP, [], [])

    @contextmanager
    def doubting(self, node: tree.Node) -> Iterator[Callable[[], Value | None]]:
        """Gather the doubt of an assignment, if it is one that passes its doubt on. Gives a way to read it after."""
        outer = self.doubt
        slot = self.doubt = self.allocate(8, 8) if node in self.variables.passing and not self.frame.depth else None
        if slot:
            self.store(_WORD, slot, 0, self.const(I64, 0))
        yield lambda: slot and self.load(_WORD, slot)
        self.doubt = outer

    def add_doubt(self, site: Value) -> None:
        assert self.doubt is not None
        earlier = self.load(_WORD, self.doubt)
        self.store(_WORD, self.doubt, 0, self.emit(ops.SELECT, I64, [earlier, earlier, site]))

    def widened(self, value: Value, signed: bool = True) -> Value:
        return self.emit(ops.SEXT if signed else ops.ZEXT, I64, [value]) if value.type is I32 else value

    def _store(self, address: Value, offset: int, value: Value) -> None:
        """Volatile, because a signal handler may read it at any moment."""
        self.emit(ops.VOLATILE_STORE, VOID, [address, value], offset, _WORD)

    def _innermost_record(self) -> Value:
        return self.emit(ops.THREAD_LOCAL, I64, [], 0, self._innermost)

    # Entering and leaving.

    def _begin(self) -> None:
        source, record, variables = self.source, self._record, self.variables
        caller = self.load(_WORD, self._innermost_record())
        self._store(record, _CALLER, caller)
        self._store(record, _LOCALS_END, self.load(_WORD, caller, _LOCALS_END))
        self.reach(self.site(source.body.pos))
        self._store(self._innermost_record(), 0, record)
        self._has_locals = bool(variables.in_memory) or source.needs_own_frame
        if self._has_locals:
            self.run_time("enter")
        parameters = set(source.parameters)
        for local in variables.in_memory:
            type = local.type
            address = self._new_local(local, self.const(I64, type.size), max(type.align, local.align))
            if local in parameters:
                self.run_time("initialized", address, type.size)
                self.emit(ops.COPY, VOID, [address, local_address(self, local)], type.size)
            self.frame.slots[local] = address
        for local in variables.flagged:
            self.flags[local] = self.allocate(8, 8)
            self.store(_WORD, self.flags[local], 0, self.const(I64, UNSET))

    def _new_local(self, local: tree.Local | None, size: Value, align: int) -> Value:
        site = self.site(local.pos, local.name, str(local.type)) if local else self.site(self.pos, "", "alloca")
        return self.run_time("new_local", site, size, max(align, 16), result=I64)

    def end(self, op: Op, args: list[Value], successors: list[Block], imm: int = 0, aux: object = None) -> None:
        if op is ops.RETURN and self.live:
            if self._has_locals:
                self.run_time("leave", self._record)
            self._store(self._innermost_record(), 0, self.load(_WORD, self._record, _CALLER))
        super().end(op, args, successors, imm, aux)

    def emit(self, op: Op, type: Type, args: list[Value], imm: int = 0, aux: Any = None) -> Value:
        """Memory for `alloca` and variable-length arrays comes from the run-time library too."""
        if op is ops.ALLOCA:
            return self._new_local(self.declaring, args[0], 16)
        if op is ops.STACK_SAVE:
            return self.load(_WORD, self._record, _LOCALS_END)
        if op is ops.STACK_RESTORE:
            return self.run_time("release_locals", args[0])
        return super().emit(op, type, args, imm, aux)

    # Calls.

    def declaration_of(self, name: str) -> int | None:
        """Where a function that the code at hand calls by name was declared."""
        caller = self.frame.function
        if caller not in self._declarations:
            self._declarations[caller] = {callee.symbol: callee.pos for callee in caller.calls}
        return self._declarations[caller].get(name)

    def call(self, callee: Value, signature: Signature, result: CType, arguments: list[Value]) -> Value:
        name = callee.aux.name if callee.op is ops.GLOBAL else ""
        self.reach(self.site(self.pos, name, "()"))
        is_plain = all(isinstance(shape, Type) for shape in (signature.result, *signature.parameters))
        before, after = library.steps(self, callee.aux) if name and is_plain else ("", "")
        library.take_steps(self, before, arguments)
        value = super().call(callee, signature, result, arguments)
        if self._is_jumped_to:
            self._store(self._innermost_record(), 0, self._record)
        library.take_steps(self, after, arguments, value)
        return value

    def before_arithmetic(self, node: tree.Binary, left: Value, right: Value) -> None:
        arithmetic.check_operands(self, node, left, right)
