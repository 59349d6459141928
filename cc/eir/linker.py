"""Finds all that a program reaches. EIR has no objects, so the program and its C library are joined as IR.

A file of the library is parsed when one of its names is first needed, and a function is lowered when it is reached.
"""

import re
from collections.abc import Callable, Iterator
from typing import Protocol

from tcc_py.diagnostics import BuildError, Diagnostic

from .. import opt
from ..compilation import Compilation
from ..ir.model import Data, Function, Symbol, Value
from ..ir.ops import CALL, GLOBAL
from ..lower import lower_function
from ..opt.conditional_moves import convert_branches
from ..tree import Global
from .legalize import Unsupported, legalize

START = "__eir_start"
_PASSES = [each for each in opt.PASSES if each is not convert_branches]  # here a branch is the cheapest thing there is
_HOOKS = {"__eir_constructors": "constructor", "__eir_destructors": "destructor"}


class Library(Protocol):
    def find(self, name: str, *, streams: bool) -> Compilation | None:
        """The file that defines a name. Without `streams`, printf and its kin go straight to putc and getc."""

    def is_replaceable(self, name: str) -> bool:
        """Whether the library too uses a program's own definition of this name."""

    def needs_system(self, name: str) -> bool:
        """Whether the name is one that only x86-64 Linux has."""


class Module:
    def __init__(self, compilation: Compilation, is_library: bool) -> None:
        self.unit = compilation.unit
        self.is_library = is_library
        self.definitions = {
            source.symbol: Definition(source.symbol, self, source)
            for source in self.unit.plan.emitted
            if source.defined
        }
        for alias, target in self.unit.aliases():
            self.definitions[alias.name] = self.definitions[target.name]
        self.exports = {s.symbol: s for s in self.unit.plan.emitted if s.external and s.symbol in self.definitions}


class Definition:
    """A function, an object, or a label whose address is taken."""

    def __init__(self, name: str, module: Module | None = None, source: Global | None = None) -> None:
        self.name = name
        self.module = module
        self.source = source
        self.function: Function | None = None
        self.data: Data | None = None
        self.label = ""  # in the EIR
        self.address_taken = False
        self.wanted_by: tuple[Definition, int] | None = None  # who first mentioned it, and where


class WholeProgram:
    def __init__(self, compilations: list[Compilation], library: Library, *, streams: bool) -> None:
        self.library = library
        self.streams = streams
        self.modules = {compilation: Module(compilation, is_library=False) for compilation in compilations}
        self.exports = _exports(list(self.modules.values()))
        self.reached: list[Definition] = []
        self.targets: dict[Symbol, Definition | None] = {}  # None for a weak name that nothing defines
        self._weak: list[tuple[Definition, Symbol, int, bool]] = []
        self._labels: set[str] = set()
        self._done = 0

    def link(self) -> bool:
        """Returns False as soon as it turns out that the program needs streams, and was told to go without."""
        start = self._in_library(START)
        assert start is not None
        self._reach(start, None)
        while self._done < len(self.reached):
            for definition in self.reached[self._done :]:
                if definition.name == "__standard_streams" and not self.streams:
                    return False
                self._done += 1
                self._compile(definition)
            if self._done == len(self.reached):
                self._bind_weak_references()
        return True

    def functions(self) -> Iterator[tuple[Definition, Function]]:
        return ((each, each.function) for each in self.reached if each.function is not None)

    def callee(self, call: Value) -> Definition | None:
        """The function that a call names, if it names one."""
        target = self.targets[call.args[0].aux] if call.args[0].op is GLOBAL else None
        return target if target is not None and target.function is not None else None

    def label_of(self, owner: Definition, symbol: Symbol) -> str:
        """The EIR label for a C label, if its address is used."""
        definition = owner.module and owner.module.definitions.get(symbol.name)
        return definition.label if definition else ""

    def _reach(self, definition: Definition, wanted_by: tuple[Definition, int] | None) -> None:
        if not definition.label:
            label = "_" + re.sub(r"[^A-Za-z0-9_]", "_", definition.name)[:48]  # ELVM reads 62 characters at most
            definition.label = f"{label}.{len(self.reached)}" if label in self._labels else label
            definition.wanted_by = wanted_by
            self._labels.add(label)
            self.reached.append(definition)

    def _compile(self, definition: Definition) -> None:
        source, module = definition.source, definition.module
        if source is not None and module is not None:
            if source.function is not None:
                self._compile_function(definition, module, source)
                return
            definition.data = module.unit.data(source)
        for _, _, symbol, _, minus in definition.data.addresses if definition.data else ():
            for mentioned in filter(None, (symbol, minus)):
                self._mention(definition, mentioned, source.pos if source else 0, address_taken=True)

    def _compile_function(self, definition: Definition, module: Module, source: Global) -> None:
        assert source.function is not None
        function = definition.function = lower_function(module.unit, source.function)
        for run_pass in _PASSES if function.optimize else ():
            run_pass(function)
        for data in function.data:
            module.definitions[data.symbol.name] = constant = Definition(data.symbol.name, module)
            constant.data = data
        try:
            legalize(function, self._fixed_parameters(module))
        except Unsupported as refusal:
            raise self._error(definition, refusal.pos, f"EIR has no {refusal.what}") from None
        for block in function.blocks:
            for value in (*block.phis, *block.values, block.exit):
                for index, arg in enumerate(value.args):
                    if arg.op is GLOBAL:
                        self._mention(definition, arg.aux, value.pos, address_taken=index > 0 or value.op is not CALL)

    def _fixed_parameters(self, module: Module) -> Callable[[Symbol], int | None]:
        def count(symbol: Symbol) -> int | None:
            """How many parameters come before a function's `...`; -1 if it has none, and None if that is unknown."""
            definition = self._look_up(module, symbol)
            source = definition.source if definition else None
            if source is None or source.function is None:
                return None
            return len(source.function.parameters) if source.type.variadic else -1

        return count

    def _mention(self, user: Definition, symbol: Symbol, pos: int, *, address_taken: bool) -> None:
        target = self.targets.get(symbol) or self._look_up(user.module, symbol)
        self.targets[symbol] = target
        if target is not None:
            target.address_taken |= address_taken
            self._reach(target, (user, pos))
        elif symbol.weak:
            self._weak.append((user, symbol, pos, address_taken))
        elif self.library.needs_system(symbol.name):
            raise self._error(user, pos, "EIR has no operating system", symbol.name)
        else:
            raise self._error(user, pos, f"undefined reference to '{symbol.name}'")

    def _look_up(self, module: Module | None, symbol: Symbol) -> Definition | None:
        name = symbol.name
        if module is not None and not symbol.external:
            return module.definitions.setdefault(name, Definition(name))  # what is not there is a label
        if name in _HOOKS:
            return self._hook_table(symbol)
        if name in self.exports and (module is None or not module.is_library or self.library.is_replaceable(name)):
            return self.exports[name]
        if symbol.weak and not symbol.defined:
            return None
        return self._in_library(name) or self.exports.get(name)

    def _in_library(self, name: str) -> Definition | None:
        compilation = self.library.find(name, streams=self.streams)
        if compilation is None:
            return None
        if compilation not in self.modules:
            self.modules[compilation] = Module(compilation, is_library=True)
        return self.modules[compilation].definitions.get(name)

    def _bind_weak_references(self) -> None:
        """As with an archive, a weak reference brings in no file, but is served by one that is there anyway."""
        present = dict.fromkeys(each.module for each in self.reached if each.module is not None)
        for user, symbol, pos, address_taken in list(self._weak):
            for module in present:
                if symbol.name in module.exports:
                    self.targets[symbol] = module.definitions[symbol.name]
                    self._mention(user, symbol, pos, address_taken=address_taken)
                    break

    def _hook_table(self, symbol: Symbol) -> Definition:
        """The constructors or the destructors in the order of their calls, then a null pointer."""
        hooks = [
            (priority, hook, module)
            for module in self.modules.values()
            if not module.is_library
            for priority, hook in module.unit.hooks(_HOOKS[symbol.name])
        ]
        hooks.sort(key=lambda entry: entry[0])
        if _HOOKS[symbol.name] == "destructor":
            hooks.reverse()
        table = Definition(symbol.name)
        table.data = Data(symbol, 8 * len(hooks) + 8, None)
        for index, (_, hook, module) in enumerate(hooks):
            self.targets[hook] = self._look_up(module, hook)
            table.data.addresses.append((8 * index, 8, hook, 0, None))
        return table

    def _error(self, user: Definition, pos: int, message: str, name: str = "") -> BuildError:
        """A fault in the library is laid at the line of the program that leads to it."""
        while user.module is None or user.module.is_library:
            if user.wanted_by is None:
                return BuildError.at(None, message)
            name = user.name
            user, pos = user.wanted_by
        if name:
            message = f"'{name}' cannot be used: {message}"
        return user.module.unit.reporter.fatal(pos or (user.source.pos if user.source else 0), message)


def _exports(modules: list[Module]) -> dict[str, Definition]:
    """The program's own external names. A strong definition wins over weak and common ones."""
    chosen: dict[str, tuple[tuple[int, int], Global, Module]] = {}
    for module in modules:
        for name, source in module.exports.items():
            common = source.tentative and module.unit.data(source).common
            rank = (0, 0) if "weak" in source.attributes else (1, source.type.size) if common else (2, 0)
            if name not in chosen or rank > chosen[name][0]:
                chosen[name] = rank, source, module
            elif rank[0] == 2:
                _, first, owner = chosen[name]
                note = Diagnostic("note", "first defined here", owner.unit.reporter.sources.locate(first.pos))
                location = module.unit.reporter.sources.locate(source.pos)
                raise BuildError([Diagnostic("error", f"multiple definition of '{name}'", location, [note])])
    return {name: module.definitions[name] for name, (_, _, module) in chosen.items()}
