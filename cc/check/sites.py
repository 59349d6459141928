"""What a checked program knows of its own source."""

from struct import Struct

from tcc_py.diagnostics import Diagnostic, render

from .. import tree
from ..ctype import ARRAY
from ..ir.model import Data
from ..lower.unit import local_label
from ..source import SourceMap

_SITE = Struct("<5i2I2H")  # `struct site` in check.h
_DEEPEST_SPELLING = 6


class Sites:
    """The sites of one function or object, and their strings, as one constant."""

    def __init__(self, sources: SourceMap, number: int) -> None:
        self.symbol = local_label(number, 0, "sites")
        self.symbol.read_only, self.symbol.align = True, 4
        self._sources = sources
        self._contents = bytearray()
        self._strings: dict[str, int] = {}
        self._sites: dict[tuple[int, str, str], int] = {}
        self._places: dict[int, tuple[str, str, tuple[int, ...]]] = {}

    def add(self, pos: int, function: str, subject: str = "", detail: str = "") -> int:
        """The site's offset in the constant."""
        pos = self._sources.outermost(pos)
        offset = self._sites.get((pos, subject, detail))
        if offset is None:
            path, excerpt, numbers = self._places.get(pos) or self._places.setdefault(pos, self._place(pos))
            strings = [self._string(text) for text in (path, function, excerpt, subject, detail)]
            self._contents += bytes(-len(self._contents) % 4)
            offset = self._sites[pos, subject, detail] = len(self._contents)
            self._contents += _SITE.pack(*(string - offset for string in strings), *numbers)
        return offset

    def data(self) -> Data:
        return Data(self.symbol, len(self._contents), bytes(self._contents))

    def _string(self, text: str) -> int:
        if text not in self._strings:
            self._strings[text] = len(self._contents)
            self._contents += text.encode("utf-8", "surrogateescape") + b"\0"
        return self._strings[text]

    def _place(self, pos: int) -> tuple[str, str, tuple[int, ...]]:
        """The path, the line as a diagnostic quotes it, and (line, column, start and width of the underline)."""
        if not pos:
            return "", "", (0, 0, 0, 0)
        location = self._sources.locate(pos)
        _, excerpt, underline, *_ = *render(Diagnostic("note", "", location), False).split("\n"), "", ""
        start = max(underline.find("^"), 0)
        return location.path, excerpt, (location.line % 2**32, location.column, start, len(underline) - start)


def decayed_array(pointer: tree.Expr) -> tree.Expr | None:
    return pointer.operand if type(pointer) is tree.AddressOf and pointer.operand.type.kind == ARRAY else None


def spell(expression: tree.Expr) -> str:
    """An lvalue much as it was written, with "..." for the parts that are not simple."""
    text = _spell(expression, _DEEPEST_SPELLING)
    return text if text.lstrip("*(&")[:1] != "." else ""


def _spell(node: tree.Expr, depth: int) -> str:
    if not depth:
        return "..."
    depth -= 1
    match node:
        case tree.LocalRef():
            return node.local.name or "..."
        case tree.GlobalRef():
            return "..." if node.symbol.name.startswith(".L") else node.symbol.name
        case tree.IntConst():
            return str(node.value)
        case tree.Cast():
            return _spell(node.operand, depth)
        case tree.AddressOf():
            return ("" if decayed_array(node) else "&") + _spell(node.operand, depth)
        case tree.Deref(operand=tree.PointerAdd() as element) if element.scale > 0:
            return f"{_operand(element.pointer, depth)}[{_spell(element.index, depth)}]"
        case tree.Deref():
            return f"*{_operand(node.operand, depth)}"
        case tree.Member():
            owner = node.operand
            while type(owner) is tree.Member and not owner.field.name:
                owner = owner.operand
            if type(owner) is tree.Deref and type(owner.operand) is not tree.PointerAdd:
                return f"{_operand(owner.operand, depth)}->{node.field.name}"
            return f"{_operand(owner, depth)}.{node.field.name}"
        case tree.PointerAdd():
            return f"{_spell(node.pointer, depth)} {'+' if node.scale > 0 else '-'} {_operand(node.index, depth)}"
        case tree.Binary() if node.operator != "exact/":
            return f"{_operand(node.left, depth)} {node.operator} {_operand(node.right, depth)}"
        case tree.Update(result=result, operand=tree.IntConst(value=1)) if sign := _direction(result):
            target = _operand(node.target, depth)
            return target + 2 * sign if node.postfix else 2 * sign + target
        case tree.Call(callee=tree.AddressOf() as callee):
            return f"{_spell(callee.operand, depth)}({'...' if node.arguments else ''})"
    return "..."


def _direction(step: tree.Expr) -> str:
    while type(step) is tree.Cast:
        step = step.operand
    if type(step) is tree.PointerAdd:
        return "+" if step.scale > 0 else "-"
    return step.operator if type(step) is tree.Binary and step.operator in "+-" else ""


def _operand(node: tree.Expr, depth: int) -> str:
    text = _spell(node, depth)
    while type(node) is tree.Cast:
        node = node.operand
    return f"({text})" if isinstance(node, tree.Binary | tree.PointerAdd) or text[0] in "*&" else text
