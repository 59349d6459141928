"""One file's way through the compiler."""

from itertools import batched

from tcc_py.diagnostics import BuildError, Diagnostic

from . import opt, x86
from .ir.model import Function
from .lower import Unit, lower_function
from .options import Options
from .parse import parse
from .preprocess import HeaderCache, Tokens, preprocess
from .source import Reporter
from .tree import Function as FunctionTree
from .tree import Global, TranslationUnit
from .x86 import directives
lazy from .check import CheckedCompilation
lazy from .dwarf import DebugInfo
lazy from .ir.printer import print_function
lazy from .ir.verify import verify
lazy from .parse.dump import dump
lazy from .x86.intel import to_intel

_OBJECTS_PER_PIECE = 200


class Compilation:
    """A parsed file. Its assembly comes in pieces that can be made in any order, by any process that has a copy."""

    def __init__(self, tokens: Tokens, options: Options, reporter: Reporter) -> None:
        tree = parse(tokens, options, reporter)
        self.options = tree.options
        self.reporter = reporter
        self.dependencies = tokens.dependencies
        if options.libc_dir:  # line tables name our headers, and must not depend on where tcc-py is installed
            paths = reporter.sources.paths
            paths[:] = [path.replace(options.libc_dir, "<tcc-py>/include") for path in paths]
        self.unit = self.new_unit(tree)
        emitted = self.unit.plan.emitted
        self.functions = [symbol.function for symbol in emitted if symbol.function is not None]
        objects = [symbol for symbol in emitted if symbol.defined and not symbol.function]
        self._groups = list(batched(objects, _OBJECTS_PER_PIECE, strict=False))
        self.debug_info = None
        if options.debug:
            self.debug_info = DebugInfo(self.unit)
        self.weights = [1]  # the cost of each piece, in tokens
        self.weights += [self.unit.plan.size[function.symbol] for function in self.functions]
        self.weights += [sum(map(_weight_of_object, group)) for group in self._groups]
        self.weights += [1] if options.debug else []

    def assembly(self, piece: int) -> str:
        text = self._in_att_syntax(piece)
        if self.options.intel_syntax:
            return to_intel(text)
        return text

    def _in_att_syntax(self, piece: int) -> str:
        if piece == 0:
            return self._declarations()
        if piece <= len(self.functions):
            return self._function(self.functions[piece - 1])
        if self.debug_info is not None and piece == len(self.weights) - 1:
            return self.debug_info.tail()
        group = self._groups[piece - 1 - len(self.functions)]
        return directives.join_objects(map(self.print_object, group))

    # `check` overrides these three.

    def new_unit(self, tree: TranslationUnit) -> Unit:
        return Unit(tree, self.options, self.reporter)

    def lower(self, source: FunctionTree) -> Function:
        return lower_function(self.unit, source)

    def print_object(self, source: Global) -> str:
        return directives.print_data(self.unit.data(source), self.options.position_independent)

    def optimized(self, source: FunctionTree) -> Function:
        function = self.lower(source)
        self._verify(function)
        for run_pass in opt.PASSES if function.optimize else ():
            run_pass(function)
            self._verify(function)
        return function

    def _verify(self, function: Function) -> None:
        if self.options.verify:
            verify(function)

    def _function(self, source: FunctionTree) -> str:
        symbol = source.symbol
        try:
            function = self.optimized(source)
            listing = x86.compile_function(function, self.unit.numbers[symbol], self.options, self.reporter)
            return listing.text + (self.debug_info.describe(source, function, listing) if self.debug_info else "")
        except Exception as error:
            if not isinstance(error, BuildError):
                error.add_note(f"{self.reporter.sources.locate(symbol.pos)}: while compiling '{symbol.name}'")
            raise

    def _declarations(self) -> str:
        unit = self.unit
        text = [directives.print_files(self.reporter.sources.paths)] if self.options.lines else []
        text.append('\t.section\t.note.GNU-stack,"",@progbits\n\t.text\n')
        text += [f"#APP\n{assembly}\n#NO_APP\n" for assembly in unit.tree.assembly]
        text += map(directives.print_weak_reference, unit.weak_references())
        text += [directives.print_alias(*alias) for alias in unit.aliases()]
        text += [directives.print_hook(".init_array", *hook) for hook in unit.hooks("constructor")]
        text += [directives.print_hook(".fini_array", *hook) for hook in unit.hooks("destructor")]
        return "".join(text) + (self.debug_info.head() if self.debug_info else "")


def _weight_of_object(symbol: Global) -> int:
    return 5 + 2 * len(symbol.addresses) + len(symbol.data or b"") // 32


def _begin(tokens: Tokens, options: Options, reporter: Reporter) -> Compilation:
    if options.check:
        return CheckedCompilation(tokens, options, reporter)
    return Compilation(tokens, options, reporter)


def compile_unit(
    path: str, data: bytes, options: Options, warnings: list[Diagnostic], cache: HeaderCache
) -> Compilation:
    reporter = Reporter(options, warnings)
    return _begin(preprocess(path, data, options, reporter, cache), options, reporter)


def emit(stage: str, path: str, data: bytes, options: Options, warnings: list[Diagnostic], cache: HeaderCache) -> str:
    """What the compiler holds after a step, as text: its "tokens", "ast" or "ir"."""
    reporter = Reporter(options, warnings)
    tokens = preprocess(path, data, options, reporter, cache)
    if stage == "tokens":
        places = map(reporter.sources.locate, tokens.positions)
        return "".join(f"{place}\t{text}\n" for place, text in zip(places, tokens.texts[:-1], strict=False))
    if stage == "ast":
        return dump(parse(tokens, options, reporter))
    compilation = _begin(tokens, options, reporter)
    return "\n".join(print_function(compilation.optimized(function)) for function in compilation.functions)
