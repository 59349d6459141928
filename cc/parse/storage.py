"""Where an initializer's values go: into a list of stores for an automatic object, or the bytes of a static one."""

from ..ctype import COMPLEX, Field
from ..tree import Call, CompoundLiteral, Expr, Global, GlobalRef, InitializerItem, IntConst, LocalRef, StaticAddress
from .constants import Address, Evaluator, NotConstant
from .state import Abandon, Parser

MAX_INITIALIZED_SIZE = 1 << 28


class Items:
    """The items of a `Declare`."""

    __slots__ = ("items", "offsets")

    def __init__(self) -> None:
        self.items: list[InitializerItem] = []
        self.offsets: set[int] = set()

    def store(self, offset: int, field: Field | None, value: Expr) -> None:
        self.items.append((offset, field, value))
        self.offsets.add(offset)

    def clear(self, start: int, size: int) -> None:
        """Forgets what was stored in a part that is initialized afresh."""
        if size > len(self.items) or not self.offsets.isdisjoint(range(start, start + size)):
            self.items = [item for item in self.items if not start <= item[0] < start + size]


class StaticData:
    __slots__ = ("addresses", "data", "evaluator", "p", "size")

    def __init__(self, p: Parser, size: int) -> None:
        self.p = p
        self.size = size  # by its type; -1 for an array that the initializer measures
        self.evaluator = Evaluator(p, in_initializer=True)
        self.data = bytearray()  # as far as the last store
        self.addresses: dict[int, StaticAddress] = {}

    def store(self, offset: int, field: Field | None, node: Expr) -> None:
        size = node.type.size
        try:
            if node.type.kind > COMPLEX:
                self._copy(offset, node)
                return
            value = node.value if type(node) is IntConst else self.evaluator.value(node)
        except NotConstant as error:
            raise self._not_constant(error.node) from None
        if not isinstance(value, int):
            if isinstance(value, Address):
                self._store_address(offset, field, node, value)
                return
            value = value[0] % (1 << 4 * size) | value[1] << 4 * size
        if field:
            size = (field.bit_offset + field.bit_width + 7) // 8
            mask = ((1 << field.bit_width) - 1) << field.bit_offset
            neighbours = int.from_bytes(self.data[offset : offset + size], "little") & ~mask
            value = neighbours | value << field.bit_offset & mask
        self._write(node, offset, (value & (1 << 8 * size) - 1).to_bytes(size, "little"))

    def _store_address(self, offset: int, field: Field | None, node: Expr, address: Address) -> None:
        if field:
            raise self._not_constant(node)
        size = node.type.size
        self._write(node, offset, bytes(size))
        self.addresses[offset] = StaticAddress(offset, address.target, address.addend, size, address.minus)

    def _copy(self, offset: int, node: Expr) -> None:
        """Stores a whole aggregate: a string, a compound literal, or part of a const object."""
        size = node.type.size
        if type(node) is CompoundLiteral:
            self.clear(offset, size)
            for start, field, value in node.declaration.items or ():
                self.store(offset + start, field, value)
            return
        place = self.evaluator.location(node)
        if not isinstance(place, Address) or not isinstance(place.target, Global):
            raise NotConstant(node)
        source, start = place.target, place.addend
        if not self.evaluator.may_read(source) or not 0 <= start <= source.type.size - size:
            raise NotConstant(node)
        self._write(node, offset, (source.data or b"")[start : start + size].ljust(size, b"\0"))
        for held in source.addresses_within(start, start + size):
            moved = offset + held.offset - start
            self.addresses[moved] = StaticAddress(moved, held.target, held.addend, held.size, held.minus)

    def _write(self, node: Expr, offset: int, chunk: bytes) -> None:
        data = self.data
        if offset < len(data):
            self.clear(offset, len(chunk))
            data[offset : offset + len(chunk)] = chunk
            return
        if offset > len(data):
            self._check_size(node.pos, offset)
            data += bytes(offset - len(data))
        data += chunk

    def clear(self, start: int, size: int) -> None:
        end = min(start + size, len(self.data))
        if start < end:
            self.data[start:end] = bytes(end - start)
            for offset in self.addresses.keys() & range(start, end) if self.addresses else ():
                del self.addresses[offset]

    def give_to(self, symbol: Global) -> None:
        size = symbol.type.size
        if self.addresses or len(self.data) > size or self.data.count(0) < len(self.data):
            self._check_size(symbol.pos, size)
            symbol.data = bytes(self.data).ljust(size, b"\0")
            symbol.addresses = [self.addresses[offset] for offset in sorted(self.addresses)]
        symbol.defined = True

    def _check_size(self, pos: int, size: int) -> None:
        if size > MAX_INITIALIZED_SIZE:
            raise self.p.fail(pos, f"an object with an initializer is limited to {MAX_INITIALIZED_SIZE >> 20} MiB")

    def _not_constant(self, node: Expr) -> Abandon:
        reason = "this is not one"
        if isinstance(node, LocalRef | GlobalRef):
            reason = f"'{node.local.name if isinstance(node, LocalRef) else node.symbol.name}' is a variable"
        elif isinstance(node, Call):
            reason = "this calls a function"
        return self.p.fail(node.pos, f"a static or global variable must be initialized with constants, but {reason}")


type Sink = Items | StaticData
