"""A file's way through the compiler under `--check`: checked functions, and static objects with gaps around them."""

from copy import copy

from ..compilation import Compilation
from ..ir.model import Data, Function
from ..lower import Unit, lower_function
from ..lower.unit import local_label
from ..tree import Function as FunctionTree
from ..tree import Global, TranslationUnit
from ..x86.directives import print_data
from .context import CheckedLowering
from .sites import Sites

_GAP = "\t.zero\t32\n"  # GLOBAL_GAP in check.h


class CheckedCompilation(Compilation):
    def new_unit(self, tree: TranslationUnit) -> Unit:
        """Calls stay calls, so that each shows in a report. Under -g alone, variables stay where a debugger looks."""
        options = copy(self.options)
        options.optimize = options.optimize or int(not options.debug)
        options.inline = options.builtins = options.strict_aliasing = False
        for symbol in tree.globals if self.options.optimize else ():
            if symbol.inline_only and symbol.function:  # there may be no other definition to call
                symbol.inline_only, symbol.external, symbol.defined = False, False, True
        return Unit(tree, options, self.reporter)

    def lower(self, source: FunctionTree) -> Function:
        return lower_function(self.unit, source, CheckedLowering)

    def print_object(self, source: Global) -> str:
        text, data = super().print_object(source), self.unit.data(source)
        symbol = data.symbol
        if symbol.section or symbol.thread_local or symbol.weak or data.common or "alias" in source.attributes:
            return text  # its neighbours, or its size, are not ours to choose
        section, definition = text.split("\n", 1)
        return f"{section}\n{_GAP}{definition}{_GAP}{self._describe(source, data)}"

    def _describe(self, source: Global, data: Data) -> str:
        """A `struct global` in the table that the linker gathers."""
        number = self.unit.numbers[source]
        sites = Sites(self.reporter.sources, number)
        site = sites.add(source.pos, "", "" if source.name.startswith(".L") else source.name, str(source.type))
        symbol = local_label(number, 0, "global")
        symbol.section, symbol.align = "__check_globals", 8
        entry = Data(symbol, 24, bytes(16) + data.size.to_bytes(8, "little"))
        entry.addresses = [(0, 8, data.symbol, 0, None), (8, 8, sites.symbol, site, None)]
        return "".join(print_data(each, self.options.position_independent) for each in (sites.data(), entry))
