"""The IR's data: a function is blocks of values, and a value is an operation on other values."""

lazy from typing import Any

from .ops import CONST, F32, F64, F80, GLOBAL, I32, I64, SLOT, Op, Type
lazy from ..tree import Local
lazy from .graph import Loop


class Symbol:
    """A name that the linker knows, with what is known about it here."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.external = True
        self.defined = False
        self.is_function = False
        self.thread_local = False
        self.weak = False  # may be null, or replaced by another definition
        self.aliased = False  # may share its storage with another symbol
        self.read_only = False
        self.cold = False
        self.only_reads = False  # a function that changes no memory, like `strlen`
        self.section = ""
        self.visibility = ""
        self.align = 0
        self.contents: bytes | None = None  # if they can never change, and hold no address


class Data:
    """A static object. Each address is (offset, size, symbol, addend, symbol to subtract)."""

    def __init__(self, symbol: Symbol, size: int, contents: bytes | None) -> None:
        self.symbol = symbol
        self.size = size
        self.contents = contents  # None if all zero
        self.addresses: list[tuple[int, int, Symbol, int, Symbol | None]] = []
        self.common = False
        self.is_string = False
        self.owner: Symbol | None = None  # of a string that nothing else refers to


class Access:
    """How memory is read or written. Accesses of two different, non-empty families never overlap (C11 6.5p7)."""

    __slots__ = ("family", "name", "signed", "size", "type", "untyped")

    def __init__(self, name: str, type: Type, size: int, family: str = "") -> None:
        self.name = f"{name}.{family}" if family else name
        self.type = type
        self.size = size
        self.signed = name[0] == "s"
        self.family = family
        self.untyped: Access = ACCESSES[name] if family else self
        ACCESSES[self.name] = self


ACCESSES: dict[str, Access] = {}
for _name, _type, _size, _families in (
    ("s8", I32, 1, ""),
    ("u8", I32, 1, ""),
    ("s16", I32, 2, "short"),
    ("u16", I32, 2, "short"),
    ("i32", I32, 4, "int"),
    ("i64", I64, 8, "long pointer"),
    ("f32", F32, 4, "float"),
    ("f64", F64, 8, "double"),
    ("f80", F80, 16, "extended"),
):
    for _family in ("", *_families.split()):
        Access(_name, _type, _size, _family)
BYTES = {1: ACCESSES["u8"], 2: ACCESSES["u16"], 4: ACCESSES["i32"], 8: ACCESSES["i64"]}


class Aggregate:
    """The shape of a value that lives in memory. `scalars` is left empty if it is too large for any registers."""

    __slots__ = ("align", "is_complex", "overlays", "scalars", "size")

    def __init__(self, size: int, align: int, scalars: list[tuple[int, Access]], is_complex: bool = False) -> None:
        self.size = size
        self.align = align
        self.scalars = scalars  # (offset, access); they overlap in a union
        self.is_complex = is_complex
        self.overlays: list[Aggregate] = []  # the members that all start at 0, if a long double fills the value


type Shape = Type | Aggregate


class Signature:
    """What a function takes, or one call passes: a call lists its variadic arguments too."""

    __slots__ = ("parameters", "result", "variadic")

    def __init__(self, result: Shape, parameters: list[Shape], variadic: bool = False) -> None:
        self.result = result
        self.parameters = parameters
        self.variadic = variadic


class InlineAsm:
    """A template, and its operands as (name, constraint, access), outputs first.

    An input is passed as its value. An output, and any operand whose constraint ends in "m", is passed by address.
    """

    def __init__(
        self, template: str, extended: bool, operands: list[tuple[str, str, Access]], clobbers: list[str]
    ) -> None:
        self.template = template
        self.extended = extended
        self.operands = operands
        self.clobbers = clobbers


class Scope:
    """A stretch of source, in which slots live. Two scopes are never alive together unless one holds the other."""

    __slots__ = ("end", "parent", "pos")

    def __init__(self, parent: Scope | None, pos: int = 0, end: int = 0) -> None:
        self.parent = parent
        self.pos = pos
        self.end = end


class Slot:
    """A piece of the function's frame."""

    __slots__ = ("address", "align", "offset", "scope", "size", "variable")

    def __init__(self, size: int, align: int, scope: Scope, variable: Local | None = None) -> None:
        self.size = size
        self.align = align  # at most 16
        self.scope = scope
        self.variable = variable
        self.address = Value(SLOT, I64, [], 0, self)
        self.offset = 0  # the back end's


class Value:
    """An instruction, and the value it gives. What `imm` and `aux` mean is listed with each operation.

    Values keep no list of their users. To replace one, a pass sets its `forward` and takes it out of its block; each
    later walk over the arguments follows that link.
    """

    __slots__ = ("args", "aux", "block", "epoch", "forward", "home", "imm", "op", "pos", "type", "uses")

    block: Block  # of an instruction

    def __init__(self, op: Op, type: Type, args: list[Value], imm: int = 0, aux: Any = None, pos: int = 0) -> None:
        self.op = op
        self.type = type
        self.args = args
        self.imm = imm
        self.aux = aux
        self.pos = pos
        self.forward: Value | None = None
        self.uses = 0  # as last counted by `remove_dead_values`
        self.epoch = 0  # the back end's
        self.home: Any = None  # the back end's

    def resolved(self) -> Value:
        """What stands for this value now."""
        final = self
        while final.forward is not None:
            final = final.forward
        link = self
        while link.forward is not None:
            link.forward, link = final, link.forward
        return final


class Block:
    """Phis, then values, then one exit. No block is listed twice among another's successors."""

    __slots__ = (
        "dominator",
        "exit",
        "index",
        "label",
        "loop",
        "phis",
        "pred_indexes",
        "preds",
        "succs",
        "tree_end",
        "tree_start",
        "values",
    )

    exit: Value
    dominator: Block
    # Its descendants in the dominator tree, itself included, have their `tree_start` in this range.
    tree_start: int
    tree_end: int

    def __init__(self) -> None:
        self.phis: list[Value] = []
        self.values: list[Value] = []
        self.preds: list[Block] = []
        self.pred_indexes: dict[Block, int] | None = None  # only a hint, for `graph.pred_index`
        self.succs: list[Block] = []
        self.index = -1  # in Function.blocks
        self.label: Symbol | None = None  # of a successor of DISPATCH, which has no other predecessor
        self.loop: Loop | None = None

    def dominates(self, other: Block) -> bool:
        return self.tree_start <= other.tree_start < self.tree_end


class Function:
    """Between passes, `blocks` holds exactly the reachable blocks, in reverse postorder."""

    def __init__(self, symbol: Symbol, signature: Signature, pos: int = 0) -> None:
        self.symbol = symbol
        self.signature = signature
        self.pos = pos
        self.blocks = [Block()]
        self.scopes = [Scope(None)]  # each after its parent
        self.slots: list[Slot] = []
        self.labels: list[Symbol] = []  # all whose address is taken, reachable or not
        self.data: list[Data] = []  # constants that only it refers to
        self.optimize = False
        self.has_dominators = False
        self._constants: dict[tuple[object, int], Value] = {}

    def const(self, type: Type, number: int) -> Value:
        """The one value that stands for this number, wrapped to its type; for a float, `number` is its bits."""
        value = self._constants.get((type, number))
        if value is None:
            wrapped = number if type.is_float else ((number + type.sign) & type.mask) - type.sign
            value = self._constants.setdefault((type, wrapped), Value(CONST, type, [], wrapped))
        return value

    def address(self, of: Symbol | Slot, offset: int = 0) -> Value:
        """The one value that stands for this address."""
        if offset == 0 and isinstance(of, Slot):
            return of.address
        value = self._constants.get((of, offset))
        if value is None:
            value = self._constants[of, offset] = Value(SLOT if isinstance(of, Slot) else GLOBAL, I64, [], offset, of)
        return value

    def new_slot(self, size: int, align: int, scope: Scope | None = None, variable: Local | None = None) -> Slot:
        slot = Slot(size, align, scope or self.scopes[0], variable)
        self.slots.append(slot)
        return slot
