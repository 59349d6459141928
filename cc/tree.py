"""The typed tree: what the parser makes, and the warnings and the lowering read.

Every conversion is explicit, except one: an lvalue used as a value is read. So an lvalue's type keeps its qualifiers,
and an array or function decays only through an `AddressOf`. Shorthand is spelled out: `a[i]` is `*(a + i)`, `p->m` is
`(*p).m`, and `break` is a `Goto`. Operator chains nest to the left and `else if` chains to the right, to any depth, so
walk those two with a loop.
"""

from bisect import bisect_left

from .ctype import CType, Field
from .options import Options

# Variables, functions and labels.


class Local:
    """A parameter or automatic variable. The parser's own temporaries have the name ""."""

    __slots__ = (
        "addressable",
        "align",
        "cleanup",
        "declared_as_array",
        "modified",
        "name",
        "pos",
        "register",
        "type",
        "used",
    )

    def __init__(self, name: str, type: CType, pos: int) -> None:
        self.name = name
        self.type = type
        self.pos = pos
        self.align = 0  # from _Alignas; 0 for the type's own
        self.used = False
        self.modified = False  # assigned after its initializer, or its address is taken
        self.cleanup: Expr | None = None  # the call to make when it leaves scope
        self.declared_as_array = False  # a parameter, which is a pointer nevertheless
        self.addressable = True  # not declared `register`
        self.register = ""  # from `register long x asm("r10")`


class Global:
    """A function or object of static or thread storage: one per entity, however often it is declared."""

    def __init__(self, name: str, type: CType, pos: int) -> None:
        self.name = name
        self.symbol = name  # unique in the unit: `count.1` for a static local, `.LC7` for a literal, or its asm label
        self.type = type
        self.pos = pos
        self.external = False  # has external linkage
        self.defined = False  # this unit holds its storage or body
        self.tentative = False  # `int x;` alone
        self.inline = False
        self.inline_only = False  # its body may be inlined, but the definition is elsewhere (C11 6.7.4p7)
        self.thread_local = False
        self.read_only = False  # a literal, or const and not volatile
        self.is_string = False
        self.used = False  # mentioned in an expression, even one that is not evaluated
        self.align = 0
        # By plain name: weak, used, noreturn, noinline, always_inline, cold, returns_twice, pure, const, common (True);
        # section, visibility (str); alias (Global); constructor, destructor (the priority, 65535 if none).
        # For the warnings: unused, warn_unused_result (True); deprecated (str); format (archetype, index, first).
        self.attributes: dict[str, object] = {}
        self.data: bytes | None = None  # the whole object, flexible array included; None if it is all zero
        self.addresses: list[StaticAddress] = []  # by offset; `data` is zero there
        self.function: Function | None = None

    def addresses_within(self, start: int, end: int) -> list[StaticAddress]:
        """Those that have a byte in this range of offsets."""
        first = bisect_left(self.addresses, start + 1, key=lambda held: held.offset + held.size)
        return self.addresses[first : bisect_left(self.addresses, end, key=lambda held: held.offset)]


class Label:
    """A place to jump to: named, a `case`, or the target of `break` or `continue`."""

    __slots__ = ("function", "name", "pos", "scope")

    scope: Block  # the innermost block around it
    function: Global  # set if its address is taken

    def __init__(self, name: str, pos: int) -> None:
        self.name = name
        self.pos = pos


class StaticAddress:
    """`target + addend - minus`, stored in `size` bytes at `offset` of a static object."""

    __slots__ = ("addend", "minus", "offset", "size", "target")

    def __init__(
        self, offset: int, target: Global | Label, addend: int, size: int = 8, minus: Label | None = None
    ) -> None:
        self.offset = offset
        self.target = target
        self.addend = addend
        self.size = size
        self.minus = minus


class Function:
    """A function's body. An old-style definition takes promoted parameters, and its body begins by narrowing them."""

    def __init__(self, symbol: Global, parameters: list[Local], body: Block) -> None:
        self.symbol = symbol
        self.parameters = parameters
        self.body = body
        self.size = 0  # in tokens
        self.calls: list[Global] = []  # one entry per direct call
        self.references: list[Global] = []  # one entry per other evaluated mention, literals included
        self.addressed_labels: list[Label] = []  # operands of &&
        self.statics: list[Global] = []  # its static locals
        # It uses alloca, a variable-length array, va_start, a computed goto, an asm label or its frame's address.
        self.needs_own_frame = False


class TranslationUnit:
    def __init__(self, options: Options) -> None:
        self.options = options  # the command line's, but for what the text itself asks for with `optimize`
        self.globals: list[Global] = []  # in order of first mention, with static locals and literals
        self.assembly: list[str] = []  # file-scope asm


# Expressions.


class Node:
    """A statement. Every expression is one too."""

    __slots__ = ("pos",)
    pos: int


class Expr(Node):
    __slots__ = ("type",)
    type: CType


class IntConst(Expr):
    """An integer or pointer constant, within its type's range."""

    __slots__ = ("value",)

    def __init__(self, type: CType, pos: int, value: int) -> None:
        self.type = type
        self.pos = pos
        self.value = value


class FloatConst(Expr):
    """A floating constant, as its bits in its type's format (see `floats`)."""

    __slots__ = ("bits",)

    def __init__(self, type: CType, pos: int, bits: int) -> None:
        self.type = type
        self.pos = pos
        self.bits = bits


class LocalRef(Expr):
    __slots__ = ("local",)

    def __init__(self, type: CType, pos: int, local: Local) -> None:
        self.type = type
        self.pos = pos
        self.local = local


class GlobalRef(Expr):
    """A function, a static object or a string literal."""

    __slots__ = ("symbol",)

    def __init__(self, type: CType, pos: int, symbol: Global) -> None:
        self.type = type
        self.pos = pos
        self.symbol = symbol


class OneOperand(Expr):
    __slots__ = ("operand",)

    def __init__(self, type: CType, pos: int, operand: Expr) -> None:
        self.type = type
        self.pos = pos
        self.operand = operand


class Deref(OneOperand):
    __slots__ = ()


class AddressOf(OneOperand):
    __slots__ = ()


class Cast(OneOperand):
    """Between any two scalar types, complex ones included, or from anything to void."""

    __slots__ = ()


class Negate(OneOperand):
    __slots__ = ()


class Complement(OneOperand):
    """`~`, which conjugates a complex number."""

    __slots__ = ()


class Not(OneOperand):
    """`!`. Like every condition, its operand is any scalar, unconverted."""

    __slots__ = ()


class Member(Expr):
    """A direct member of a struct or union, which need not be an lvalue. `__real__` and `__imag__` are members too."""

    __slots__ = ("field", "operand")

    def __init__(self, type: CType, pos: int, operand: Expr, field: Field) -> None:
        self.type = type
        self.pos = pos
        self.operand = operand
        self.field = field


class TwoOperands(Expr):
    __slots__ = ("left", "operator", "right")

    def __init__(self, type: CType, pos: int, operator: str, left: Expr, right: Expr) -> None:
        self.type = type
        self.pos = pos
        self.operator = operator
        self.left = left
        self.right = right


class Binary(TwoOperands):
    """`+ - * / % & | ^ << >>` on operands of the result's type, and `exact/`, which divides a pointer difference.

    A shift count keeps its own promoted type. A real operand beside a complex one stays real (C11 G.5.1).
    """

    __slots__ = ()


class Compare(TwoOperands):
    """`== != < <= > >=` on two operands of one type, or two pointers."""

    __slots__ = ()


class Logical(TwoOperands):
    """`&&` or `||`."""

    __slots__ = ()


class Comma(TwoOperands):
    __slots__ = ()


class Assign(TwoOperands):
    """`left = right`, where `right` has the type of `left`."""

    __slots__ = ()


class PointerAdd(Expr):
    """`pointer + index * scale` bytes. The index is 8 bytes wide; the scale is negative for a subtraction."""

    __slots__ = ("index", "pointer", "scale")

    def __init__(self, type: CType, pos: int, pointer: Expr, index: Expr, scale: int) -> None:
        self.type = type
        self.pos = pos
        self.pointer = pointer
        self.index = index
        self.scale = scale


class Update(Expr):
    """`target op= operand`, `++` and `--`: evaluates `operand` and the target's address once, then stores `result`.

    `result` has the target's type, and is made of operators over `OldValue` and `UpdateOperand`. With an atomic target
    it may be computed more than once.
    """

    __slots__ = ("operand", "postfix", "result", "target")

    def __init__(self, type: CType, pos: int, target: Expr, operand: Expr, result: Expr, postfix: bool) -> None:
        self.type = type
        self.pos = pos
        self.target = target
        self.operand = operand
        self.result = result
        self.postfix = postfix


class Placeholder(Expr):
    __slots__ = ()

    def __init__(self, type: CType, pos: int) -> None:
        self.type = type
        self.pos = pos


class OldValue(Placeholder):
    __slots__ = ()


class UpdateOperand(Placeholder):
    __slots__ = ()


class Conditional(Expr):
    __slots__ = ("condition", "otherwise", "then")

    def __init__(self, type: CType, pos: int, condition: Expr, then: Expr, otherwise: Expr) -> None:
        self.type = type
        self.pos = pos
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


class Call(Expr):
    """`callee` is a pointer to a function: `AddressOf(GlobalRef)` in a direct call."""

    __slots__ = ("arguments", "callee")

    def __init__(self, type: CType, pos: int, callee: Expr, arguments: list[Expr]) -> None:
        self.type = type
        self.pos = pos
        self.callee = callee
        self.arguments = arguments


class Builtin(Expr):
    """An operation that C cannot spell. The parser builds the other builtins from these, or calls the library.

    va_start(list*)  va_arg(list*)  alloca(size)  frame_address(const)  return_address(const)
    expect(long, const)  trap()  unreachable()
    constant_p(x)                   of a scalar without side effects, which only the optimizer might find constant
    clz(x)  ctz(x)  popcount(x)     of a 4- or 8-byte integer, giving int
    bswap(x)                        of a 2-, 4- or 8-byte integer
    fabs(x)  sqrt(x)                of any real floating type; sqrt sets no errno
    bit_cast(x)                     between a float or double and an integer of its size
    complex(real, imaginary)
    atomic_exchange(p, value)  atomic_compare_exchange(p, expected, desired)
                                    on integers or pointers of 1, 2, 4 or 8 bytes, giving the old value
    fence()

    Other atomic operations are reads, `Assign`s and `Update`s of an `_Atomic` lvalue.
    """

    __slots__ = ("arguments", "name")

    def __init__(self, type: CType, pos: int, name: str, arguments: list[Expr]) -> None:
        self.type = type
        self.pos = pos
        self.name = name
        self.arguments = arguments


class StatementExpr(Expr):
    """`({ ... })`. Unless the type is void, the block's last statement is an expression of that type."""

    __slots__ = ("block",)

    def __init__(self, type: CType, pos: int, block: Block) -> None:
        self.type = type
        self.pos = pos
        self.block = block


class CompoundLiteral(Expr):
    """An lvalue: the unnamed local that `declaration` initializes."""

    __slots__ = ("declaration",)

    def __init__(self, type: CType, pos: int, declaration: Declare) -> None:
        self.type = type
        self.pos = pos
        self.declaration = declaration


class LabelAddress(Expr):
    __slots__ = ("label",)

    def __init__(self, type: CType, pos: int, label: Label) -> None:
        self.type = type
        self.pos = pos
        self.label = label


def entity_of(node: Expr) -> Local | Global | Field | None:
    """The variable, function, literal or member that an expression names."""
    if type(node) is LocalRef:
        return node.local
    if type(node) is GlobalRef:
        return node.symbol
    return node.field if type(node) is Member else None


def addressed_symbol(pointer: Expr) -> Global | None:
    """The function or static object whose address this is, as in a direct call or a decayed string."""
    return pointer.operand.symbol if type(pointer) is AddressOf and type(pointer.operand) is GlobalRef else None


def plain_nodes(expression: Expr) -> list[Expr] | None:
    """All the nodes of an expression that is made of nothing but operators, variables and constants."""
    nodes = [expression]
    for node in nodes:  # which grows as we go
        if isinstance(node, OneOperand | Member):
            nodes.append(node.operand)
        elif isinstance(node, TwoOperands):
            nodes += node.left, node.right
        elif isinstance(node, PointerAdd):
            nodes += node.pointer, node.index
        elif isinstance(node, Update):
            nodes += node.target, node.operand
        elif not isinstance(node, IntConst | FloatConst | LocalRef | GlobalRef):
            return None
    return nodes


# Statements.


class Block(Node):
    """A scope. `locals` lists all that live in it: declared variables, compound literals and temporaries."""

    __slots__ = ("children", "end", "locals", "parent", "statements")

    def __init__(self, pos: int, parent: Block | None) -> None:
        self.pos = pos
        self.end = pos  # the closing brace
        self.parent = parent
        self.children: list[Block] = []
        if parent is not None:
            parent.children.append(self)
        self.locals: list[Local] = []
        self.statements: list[Node] = []


# (offset in bytes, the field if it is a bit-field, value). A value of array type is a string literal, of which
# `value.type.size` bytes are copied: never more than the literal or the target holds.
type InitializerItem = tuple[int, Field | None, Expr]


class Declare(Node):
    """Control reaches a local's declaration. With `items`, all that they leave out is zero; later ones overwrite.

    A variable-length array is allocated here; an earlier statement has assigned its type's `size_variable`.
    """

    __slots__ = ("items", "local")

    def __init__(self, pos: int, local: Local, items: list[InitializerItem] | None) -> None:
        self.pos = pos
        self.local = local
        self.items = items


class If(Node):
    __slots__ = ("condition", "otherwise", "then")

    def __init__(self, pos: int, condition: Expr, then: Node, otherwise: Node | None) -> None:
        self.pos = pos
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


class Loop(Node):
    """`while`, `for` (whose first clause stands before it) or, without `tests_first`, `do`."""

    __slots__ = ("body", "break_label", "condition", "continue_label", "step", "tests_first")

    body: Node

    def __init__(self, pos: int, tests_first: bool, break_label: Label, continue_label: Label) -> None:
        self.pos = pos
        self.tests_first = tests_first
        self.break_label = break_label
        self.continue_label = continue_label
        self.condition: Expr | None = None
        self.step: Expr | None = None


class Switch(Node):
    __slots__ = ("body", "break_label", "cases", "default", "value")

    body: Node

    def __init__(self, pos: int, value: Expr, break_label: Label) -> None:
        self.pos = pos
        self.value = value  # promoted
        self.break_label = break_label
        self.cases: list[tuple[int, int, Label]] = []  # (lowest, highest, label), within the value's type
        self.default: Label | None = None


class LabelStatement(Node):
    __slots__ = ("label",)

    def __init__(self, pos: int, label: Label) -> None:
        self.pos = pos
        self.label = label


class Place(LabelStatement):
    """Where a named label, `case` or `default` stands. The statement that it labels comes next."""

    __slots__ = ()


class Goto(LabelStatement):
    __slots__ = ()


class ComputedGoto(Node):
    __slots__ = ("address",)

    def __init__(self, pos: int, address: Expr) -> None:
        self.pos = pos
        self.address = address


class Return(Node):
    """`value` has the function's return type, even if that is void."""

    __slots__ = ("value",)

    def __init__(self, pos: int, value: Expr | None) -> None:
        self.pos = pos
        self.value = value


class Asm(Node):
    """Inline assembly. Operands are (name, constraint, expression); an "m" input is an undecayed lvalue."""

    __slots__ = ("clobbers", "extended", "inputs", "outputs", "template")

    def __init__(self, pos: int, template: str, extended: bool) -> None:
        self.pos = pos
        self.template = template
        self.extended = extended
        self.outputs: list[tuple[str, str, Expr]] = []
        self.inputs: list[tuple[str, str, Expr]] = []
        self.clobbers: list[str] = []
