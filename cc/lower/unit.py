"""What all the functions of a translation unit share: symbols, static data and the inlining plan."""

from ..ctype import FUNCTION, array_of
from ..ir.model import Data, Symbol
from ..options import Options
from ..source import Reporter
from ..tree import Global, Label, TranslationUnit
from .library import READING_FUNCTIONS
from .plan import Plan
from .shapes import Shapes

_LARGE_TABLE = 1000  # addresses


def local_label(function_number: int, index: int, kind: str) -> Symbol:
    symbol = Symbol(f".L{function_number}_{kind}{index}")
    symbol.external, symbol.defined = False, True
    return symbol


class Unit:
    def __init__(self, tree: TranslationUnit, options: Options, reporter: Reporter) -> None:
        self.tree = tree
        self.options = options
        self.reporter = reporter
        self.plan = Plan(tree, options)
        if not options.check:  # which guards each string by itself
            self._pool_strings()
        self.shapes = Shapes()
        self.numbers = {symbol: number for number, symbol in enumerate(self.plan.emitted)}
        self._symbols: dict[Global | Label, Symbol] = {}
        self._aliased = {symbol.attributes["alias"] for symbol in tree.globals if "alias" in symbol.attributes}

    def _pool_strings(self) -> None:
        """Joins the strings that only one large table points to, so that they need no label and directive each."""
        plan = self.plan
        absorbed = set()
        for table in plan.emitted:
            if len(table.addresses) < _LARGE_TABLE:
                continue
            pool, contents = None, bytearray()
            for address in table.addresses:
                string = address.target
                if (
                    isinstance(string, Global)
                    and string.is_string
                    and string.type.align == 1
                    and string in plan.sole_user
                ):
                    if pool:
                        absorbed.add(string)
                    address.target = pool = pool or string
                    address.addend += len(contents)
                    contents += string.data or b""
            if pool:
                pool.data, pool.type = bytes(contents), array_of(pool.type.base, len(contents))
        plan.emitted = [symbol for symbol in plan.emitted if symbol not in absorbed]

    def symbol(self, source: Global) -> Symbol:
        symbol = self._symbols.get(source)
        if symbol is None:
            symbol = self._symbols[source] = Symbol(source.symbol)
            attributes = source.attributes
            symbol.external = source.external
            symbol.defined = (source.defined and not source.inline_only) or "alias" in attributes
            symbol.is_function = source.type.kind == FUNCTION
            symbol.thread_local = source.thread_local
            symbol.weak = "weak" in attributes
            symbol.aliased = "alias" in attributes or source in self._aliased
            symbol.read_only = source.read_only
            symbol.cold = "cold" in attributes
            known_to_read = self.plan.knows_library and not source.defined and source.symbol in READING_FUNCTIONS
            symbol.only_reads = known_to_read or "pure" in attributes or "const" in attributes
            symbol.section = str(attributes.get("section", ""))
            symbol.visibility = str(attributes.get("visibility", ""))
            symbol.align = max(source.align, source.type.align)
            if source.read_only and not symbol.weak and not source.addresses:
                symbol.contents = source.data
        return symbol

    def label_symbol(self, label: Label) -> Symbol:
        """The name of a label whose address is taken."""
        symbol = self._symbols.get(label)
        if symbol is None:
            owner = label.function
            assert owner.function is not None
            for index, sibling in enumerate(dict.fromkeys(owner.function.addressed_labels)):
                self._symbols[sibling] = local_label(self.numbers[owner], index, "label")
            symbol = self._symbols[label]
        return symbol

    def data(self, source: Global) -> Data:
        size = max(source.type.size, 0) if source.data is None else len(source.data)
        data = Data(self.symbol(source), size, source.data)
        data.is_string = source.is_string
        if source.is_string and source in self.plan.sole_user:
            data.owner = self.symbol(self.plan.sole_user[source])
        data.common = source.tentative and source.external and (self.options.common or "common" in source.attributes)
        for address in source.addresses:
            target = address.target
            symbol = self.symbol(target) if isinstance(target, Global) else self.label_symbol(target)
            minus = self.label_symbol(address.minus) if address.minus else None
            data.addresses.append((address.offset, address.size, symbol, address.addend, minus))
        return data

    def aliases(self) -> list[tuple[Symbol, Symbol]]:
        """(new name, what it stands for)."""
        targets = [(source, source.attributes.get("alias")) for source in self.plan.emitted]
        return [(self.symbol(source), self.symbol(target)) for source, target in targets if isinstance(target, Global)]

    def hooks(self, attribute: str) -> list[tuple[int, Symbol]]:
        """The constructors or destructors, with their priorities."""
        marked = [(source.attributes.get(attribute), source) for source in self.plan.emitted if source.function]
        return [(priority, self.symbol(source)) for priority, source in marked if isinstance(priority, int)]

    def weak_references(self) -> list[Symbol]:
        weak = [self.symbol(source) for source in self.plan.emitted if "weak" in source.attributes]
        return [symbol for symbol in weak if not symbol.defined]
