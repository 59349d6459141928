"""One use of a builtin, with its arguments."""

from ..ctype import VOID_TYPE, CType
from ..tree import Expr
from . import calls
from .conversions import assigned
from .state import Parser


class Use:
    def __init__(self, p: Parser, pos: int, name: str, stem: str, type: CType = VOID_TYPE) -> None:
        self.p = p
        self.pos = pos
        self.name = name
        self.stem = stem  # the name without its prefix, or the suffix that gives `type`
        self.type = type
        self.written_arguments = calls.arguments(p)

    def arguments(self, least: int, most: int = 0) -> list[Expr]:
        count = len(self.written_arguments)
        if not least <= count <= max(least, most):
            raise self.p.fail(self.pos, f"too {'few' if count < least else 'many'} arguments to '{self.name}'")
        return [calls.argument_value(self.p, node) for node in self.written_arguments]

    def converted(self, *types: CType) -> list[Expr]:
        """The arguments, as a prototype with these types would convert them."""
        self.arguments(len(types))
        return [self.convert(index, type) for index, type in enumerate(types)]

    def convert(self, index: int, type: CType) -> Expr:
        return assigned(self.p, self.written_arguments[index], type, f"argument {index + 1} of '{self.name}'")
