"""What each name means at the current point of a program."""

from ..ctype import CType
from ..tree import Expr, Global, Label, Local


class Constant:
    """An enumerator, or an integer or character literal that has been read before."""

    __slots__ = ("pos", "type", "value")

    def __init__(self, type: CType, value: int, pos: int = 0) -> None:
        self.type = type
        self.value = value
        self.pos = pos


class Typedef:
    __slots__ = ("pos", "type")

    def __init__(self, type: CType, pos: int = 0) -> None:
        self.type = type
        self.pos = pos


class Alias:
    """A name that stands for a ready-made expression: a builtin's argument, or a variable in a debugger."""

    __slots__ = ("expression", "pos")

    def __init__(self, expression: Expr) -> None:
        self.expression = expression
        self.pos = expression.pos


class Broken:
    """A name whose declaration was wrong or missing. That has been reported, so its uses are not."""

    pos = 0


BROKEN = Broken()

type Meaning = Local | Global | Constant | Typedef | Alias | Broken | CType | Label


def tag_key(tag: str) -> str:
    """Where the table keeps a struct, union or enum, apart from ordinary names."""
    return " " + tag


def label_key(name: str) -> str:
    """Where the table keeps a label declared with `__label__`."""
    return name + ":"


class Scope:
    """All nested scopes in one flat table, so that looking a name up takes one step.

    Each open scope remembers what its declarations hide, and puts that back when it closes.
    """

    __slots__ = ("hidden", "names", "outer")

    def __init__(self) -> None:
        self.names: dict[str, Meaning] = {}
        self.hidden: dict[str, Meaning | None] = {}  # by the names that the innermost scope declares
        self.outer: list[dict[str, Meaning | None]] = []

    def enter(self) -> None:
        self.outer.append(self.hidden)
        self.hidden = {}

    def leave(self) -> None:
        names = self.names
        for name, meaning in self.hidden.items():
            if meaning is None:
                del names[name]
            else:
                names[name] = meaning
        self.hidden = self.outer.pop()

    def declare(self, name: str, meaning: Meaning) -> None:
        if name not in self.hidden:
            self.hidden[name] = self.names.get(name)
        self.names[name] = meaning

    def innermost(self, name: str) -> Meaning | None:
        """What the innermost scope itself says of a name."""
        meaning = self.names[name] if name in self.hidden else None
        return None if meaning is BROKEN else meaning
