"""Initializers (C11 6.7.9) and compound literals.

Within one pair of braces, a stack of `_Level`s says which subobject is next. A designator sets the stack; a value that
does not suit an aggregate descends into it (its braces were left out); and a level that is full gives way to the one
above. Only written braces recurse.
"""

from itertools import product

from ..ctype import ARRAY, COMPLEX, INT, INTEGER, STRUCT, UNION, CType, Field, alike, array_of, is_complete, quote
from ..literals import EMBEDDED
from ..tree import Assign, CompoundLiteral, Declare, Expr, FloatConst, GlobalRef, IntConst, LocalRef
from . import expressions, literals, operators
from .conversions import assigned, incomplete, is_string
from .members import member_path
from .state import Parser
from .storage import Items, Sink, StaticData

MAX_RANGE = 1 << 24
_UNBOUNDED = 1 << 63


class _Level:
    """An object whose parts are being initialized in turn. A scalar in braces is its own only part."""

    __slots__ = ("count", "index", "offset", "type")

    def __init__(self, type: CType, offset: int) -> None:
        self.type = type
        self.offset = offset
        self.index = 0
        if type.kind == ARRAY:
            self.count = type.length if type.length >= 0 else _UNBOUNDED
        elif type.kind > COMPLEX:
            self.count = len(type.members)
            self._skip_padding()
        else:
            self.count = 1

    def _skip_padding(self) -> None:
        members = self.type.members
        while self.index < self.count and members[self.index].bit_width >= 0 and not members[self.index].name:
            self.index += 1

    def part(self) -> tuple[CType, int, Field | None]:
        """The current part's type and offset, and the field if it is a bit-field."""
        type = self.type
        if type.kind == ARRAY:
            return type.base, self.offset + self.index * type.base.size, None
        if type.kind <= COMPLEX:
            return type, self.offset, None
        field = type.members[self.index]
        return field.type, self.offset + field.offset, field if field.bit_width >= 0 else None

    def advance(self) -> None:
        self.index += 1
        if self.type.kind == STRUCT:
            self._skip_padding()
        elif self.type.kind == UNION:
            self.index = self.count


# initializer: assignment | braced-initializer
def initializer(p: Parser, sink: Sink, type: CType, value: Expr | None = None) -> CType:
    """Reads an initializer, unless it has been read as `value`. Returns the type, with an array's length filled in."""
    if value is None and p.texts[p.at] == "{":
        length = _Reader(p, sink).braced(type, 0)
    else:
        value = value or expressions.expression(p, expressions.ASSIGNMENT)
        if type.kind != ARRAY:
            sink.store(0, None, assigned(p, value, type, "initialization"))
            return type
        if not _fills_array(p, type, value):
            raise p.fail(value.pos, f"{quote(type)} must be initialized with values in braces, or a string of its kind")
        length = _store_array(p, sink, type, 0, value)
    return array_of(type.base, length) if type.kind == ARRAY and type.length < 0 else type


def _fills_array(p: Parser, array: CType, value: Expr) -> bool:
    if value.type.kind != ARRAY:
        return False
    if is_string(value):
        element = value.type.base
        return array.base.kind == INTEGER and (array.base.size == element.size == 1 or alike(array.base, element))
    is_literal = type(value) is CompoundLiteral or (type(value) is GlobalRef and value.symbol in p.literals)
    return is_literal and alike(array, value.type)


def _store_array(p: Parser, sink: Sink, array: CType, offset: int, value: Expr) -> int:
    """Stores a string or compound literal. Returns its length."""
    length = value.type.length
    sink.clear(offset, array.size)
    if type(value) is CompoundLiteral:
        for start, field, item in value.declaration.items or ():
            sink.store(offset + start, field, item)
        return length
    assert type(value) is GlobalRef
    if 0 <= array.length < length:
        if array.length < length - 1:
            p.warn("", value.pos, f"this string has {length - 1} characters, but the array holds only {array.length}")
        value = GlobalRef(array_of(value.type.base, array.length), value.pos, value.symbol)
    sink.store(offset, None, value)
    return length


class _Reader:
    def __init__(self, p: Parser, sink: Sink) -> None:
        self.p = p
        self.sink = sink
        self.union_members: dict[tuple[CType, int], int] = {}  # the member that each union so far was given

    # braced-initializer: "{" (designation? initializer ("," designation? initializer)* ","?)? "}"
    def braced(self, type: CType, offset: int) -> int:
        """Returns the length that an array needs."""
        p = self.p
        texts = p.texts
        p.nest()
        p.at += 1
        root = _Level(type, offset)
        levels = [root]
        length = 0
        embedded = memoryview(b"")  # what is left of an #embed
        while (text := texts[p.at]) != "}":
            if text in (".", "[") or texts[p.at + 1] == ":":
                del levels[1:]
                if ranges := self._designation(levels):
                    self._repeated(levels, ranges)
                else:
                    self._element(levels)
            else:
                while levels[-1].index >= levels[-1].count and len(levels) > 1:
                    levels.pop()
                    levels[-1].advance()
                if text.startswith(EMBEDDED):
                    embedded = self._embedded(levels, embedded or memoryview(bytes.fromhex(text[len(EMBEDDED) :])))
                else:
                    self._element(levels, None, not length)
            if root.index >= length:
                length = root.index + 1
            levels[-1].advance()
            if embedded:
                continue
            if texts[p.at] != ",":
                break
            p.at += 1
        if texts[p.at] != "}" and texts[p.at] != ";" and p.starts_line(p.at):
            raise p.fail(p.positions[p.at - 1], f"expected ',' or '}}' after '{texts[p.at - 1]}'")
        p.expect("}")
        p.depth -= 1
        return length

    def _embedded(self, levels: list[_Level], data: memoryview) -> memoryview:
        """Places the next numbers of an #embed, as many at once as an array of bytes takes. Returns the rest."""
        p = self.p
        level = levels[-1]
        count = min(len(data), level.count - level.index)
        if count > 0 and level.type.kind == ARRAY and level.type.base.kind == INTEGER and level.type.base.size == 1:
            type, offset, _ = level.part()
            string = literals.string_of(p, p.pos, bytes(data[:count]), p.char)
            _store_array(p, self.sink, array_of(type, count), offset, string)
            level.index += count - 1
        else:
            count = 1
            self._element(levels, IntConst(INT, p.pos, data[0]))
        p.at += count == len(data)
        return data[count:]

    def _element(self, levels: list[_Level], value: Expr | None = None, whole: bool = False) -> None:
        """Gives the current part a value, or else the one that comes next.

        With `whole`, a string may stand for the outermost array.
        """
        p = self.p
        level = levels[-1]
        pos = p.positions[p.at]
        if value is None and p.texts[p.at] != "{":
            value = expressions.expression(p, expressions.ASSIGNMENT)
        if whole and value and level.type.kind == ARRAY and _fills_array(p, level.type, value):
            level.count = _store_array(p, self.sink, level.type, level.offset, value)
            level.index = level.count - 1
            return
        while level.index < level.count:
            type, offset, field = level.part()
            if level.type.kind == UNION:
                self._choose_member(level)
            if type.kind <= COMPLEX and value:
                self.sink.store(offset, field, assigned(p, value, type, "initialization"))
                return
            if type.size < 0:
                self._check_flexible(pos, level, value is not None and is_string(value))
            if value is None:
                self._nested(type, offset, field)
                return
            if type.kind == ARRAY and _fills_array(p, type, value):
                _store_array(p, self.sink, type, offset, value)
                return
            if type.kind == ARRAY and type.base.kind == INTEGER and value.type.kind == ARRAY and is_string(value):
                raise p.fail(pos, f"{quote(type)} cannot be initialized with this kind of string")
            if type.unqualified is value.type.unqualified and type.kind != ARRAY:
                self.sink.store(offset, None, value)
                return
            level = _Level(type, offset)
            levels.append(level)
        if value is None and level.type.kind != ARRAY:
            raise p.fail(pos, f"too many initializers for {quote(level.type)}")
        p.warn("", pos, f"too many initializers for {quote(level.type)}; this one is ignored")
        if value is None:
            p.at = p.closing(p.at)
            p.expect("}")

    def _nested(self, type: CType, offset: int, field: Field | None) -> None:
        if type.kind > COMPLEX:
            self.sink.clear(offset, type.size)
            self.braced(type, offset)
            return
        self.p.warn("", self.p.pos, "a single value needs no braces of its own")
        single = Items()
        _Reader(self.p, single).braced(type, 0)
        for _, _, value in single.items:
            self.sink.store(offset, field, value)

    def _choose_member(self, level: _Level) -> None:
        key = (level.type.unqualified, level.offset)
        if self.union_members.get(key, level.index) != level.index:
            self.sink.clear(level.offset, level.type.size)
        self.union_members[key] = level.index

    def _check_flexible(self, pos: int, level: _Level, is_string: bool = False) -> None:
        if self.p.texts[self.p.at : self.p.at + 2] == ["{", "}"]:
            return
        size = self.sink.size if isinstance(self.sink, StaticData) else -1
        if size < 0 or (size > level.offset + level.type.size and not is_string):
            raise self.p.fail(pos, "a flexible array member can be initialized only at the end of a static variable")

    # designation: ("." name | "[" index ("..." index)? "]")+ "=" | "[" index "]" | name ":"
    def _designation(self, levels: list[_Level]) -> list[range]:
        """Points `levels` at the last part designated. Returns how far back each range of indexes reaches."""
        p = self.p
        ranges: list[range] = []
        if p.texts[p.at] not in (".", "["):
            self._member(levels)
            p.at += 1
            return ranges
        while True:
            if p.accept("."):
                self._member(levels)
            else:
                ranges += self._index(levels[-1])
            if p.texts[p.at] not in (".", "["):
                break
            self._descend(levels)
        if p.texts[p.at - 1] != "]" or p.texts[p.at] == "=":
            p.expect("=")
        return ranges

    def _descend(self, levels: list[_Level]) -> None:
        level = levels[-1]
        type, offset, _ = level.part()
        if level.type.kind == UNION:
            self._choose_member(level)
        if type.size < 0:
            self._check_flexible(self.p.pos, level)
        levels.append(_Level(type, offset))

    def _member(self, levels: list[_Level]) -> None:
        for field in member_path(self.p, levels[-1].type):
            levels[-1].index = field.index
            if not field.name:
                self._descend(levels)

    def _index(self, level: _Level) -> list[range]:
        p = self.p
        pos = p.pos
        if level.type.kind != ARRAY:
            raise p.fail(pos, f"{quote(level.type)} is not an array, so it cannot be initialized by index")
        p.at += 1
        first = expressions.integer_constant(p, "an index in an initializer").value
        last = expressions.integer_constant(p, "the end of a range").value if p.accept("...") else first
        p.expect("]")
        if first > last:
            raise p.fail(pos, "this range of indexes is empty")
        if first < 0 or last >= level.count:
            raise p.fail(pos, f"index {first if first < 0 else last} is outside {quote(level.type)}")
        level.index = last
        stride = level.type.base.size
        return [range((first - last) * stride, 1, stride)] if first < last and stride else []

    def _repeated(self, levels: list[_Level], ranges: list[range]) -> None:
        """Gives one initializer to each part in the ranges. Its side effects happen once."""
        p, sink = self.p, self.sink
        pos = p.pos
        type, start, _ = levels[-1].part()
        replaces = p.texts[p.at] == "{"
        self.sink = once = Items()
        self._element(levels)
        self.sink = sink
        count = max(len(once.items), 1)
        for reach in ranges:
            count *= len(reach)
        if count > MAX_RANGE:
            raise p.fail(pos, f"a range in an initializer is limited to {MAX_RANGE:,} values")
        items = once.items
        for distance in map(sum, product(*ranges)):
            if replaces:
                sink.clear(start + distance, type.size)
            for index, (offset, field, value) in enumerate(items):
                if isinstance(sink, Items) and not isinstance(value, IntConst | FloatConst | GlobalRef | LocalRef):
                    saved = p.temporary_reference(value.type.unqualified, pos)
                    items[index] = offset, field, saved
                    value = Assign(saved.type, pos, "=", saved, value)
                sink.store(offset + distance, field, value)


# compound-literal: "(" type-name ")" braced-initializer
def compound_literal(p: Parser, pos: int, type: CType, pending: int) -> Expr:
    if type.size_variable or (type.kind == ARRAY and type.base.size_variable):
        raise p.fail(pos, "a compound literal cannot have a variable length")
    if not is_complete(type) and type.kind != ARRAY:
        raise incomplete(p, pos, "a compound literal cannot have", type)
    if not p.block:
        data = StaticData(p, type.size)
        type = initializer(p, data, type)
        symbol = p.new_literal(type, pos)
        p.literals.add(symbol)
        data.give_to(symbol)
        return expressions.reference(p, symbol, pos)
    sizes = p.take_pending(pending)
    sink = Items()
    type = initializer(p, sink, type)
    return operators.after(sizes, CompoundLiteral(type, pos, Declare(pos, p.temporary(type, pos), sink.items)))
