"""Which objects take part, and which definition each name stands for.

All objects are loaded first. Archive members follow as they are needed, each from the first archive that defines
the name, wherever that stands on the command line. A strong definition beats a common one, which beats a weak one.

Our own libc is treated as if it were a shared library, since programs are written against one: a program may define
`getline` or `write` to mean something else, with no clash, and libc goes on calling its own.
"""

from collections.abc import Sequence

from tcc_py.diagnostics import BuildError, Diagnostic, Location
from tcc_py.elf import constants as c
from tcc_py.elf.archive import Archive
from tcc_py.elf.model import ABSOLUTE, COMMON, UNDEFINED, ObjectFile, Section, Symbol

from .options import LinkOptions
from .program import DISCARDED, MISSING, NOWHERE, Definition, Program, Unit
lazy from .explain import duplicate_symbols

# What a program may replace for libc too, as it may with glibc.
REPLACEABLE = frozenset(
    {"malloc", "calloc", "realloc", "free", "aligned_alloc", "memalign", "posix_memalign", "malloc_usable_size"}
    | {"environ", "optarg", "opterr", "optind", "optopt"}
)
_WEAK, _COMMON, _STRONG = range(3)
_ZERO = Symbol("", c.STB_LOCAL, c.STT_NOTYPE, ABSOLUTE)


def load_inputs(inputs: Sequence[ObjectFile | Archive], options: LinkOptions, warnings: list[Diagnostic]) -> Program:
    program = Program(options, warnings)
    for name in options.wrap:
        program.wrapped |= {name: f"__wrap_{name}", f"__real_{name}": name}
    loader = _Loader(program, [item for item in inputs if isinstance(item, Archive)])
    for item in inputs:
        if isinstance(item, ObjectFile):
            loader.add(Unit(item), {})
    aliased = [other for other, _ in options.defined_symbols.values() if other]
    loader.wanted += [(name, None) for name in options.keep + aliased]
    if not options.relocatable:
        loader.wanted.append((options.entry, None))
    loader.take_members()
    if loader.duplicates and not options.allow_duplicates:
        raise duplicate_symbols(program, loader.duplicates)
    if slim := program.definitions.get("__gnu_lto_slim"):
        message = "this object holds gcc's intermediate code, not machine code"
        raise BuildError.at(Location(slim[2].obj.name), message, "compile it without -flto")
    _define_aliases(program)
    return program


def _strength(symbol: Symbol) -> int:
    if symbol.section == COMMON:
        return _COMMON
    return _STRONG if symbol.binding == c.STB_GLOBAL else _WEAK


class _Loader:
    def __init__(self, program: Program, archives: list[Archive]) -> None:
        self.program = program
        self.archives = archives
        program.archive_indexes = [archive.index() for archive in archives]
        # Each name that is referred to; where libc means its own definition, with libc's index.
        self.wanted: list[tuple[str, dict[str, int] | None]] = []
        self.taken: set[tuple[int, int]] = set()
        self.groups: dict[str, dict[str, int]] = {}  # signature -> section name -> number
        self.duplicates: list[tuple[Definition, Definition]] = []

    def add(self, unit: Unit, home: dict[str, int]) -> None:
        """`home` is the index of the archive that the unit came from."""
        program, obj = self.program, unit.obj
        program.units.append(unit)
        first, count = len(program.sections), len(obj.sections)
        program.sections += obj.sections
        program.owners += [unit] * count
        program.kept += bytes(count)
        numbers = unit.numbers = list(range(first, first + count))
        if grouped := [index for index, section in enumerate(obj.sections) if section.group]:
            self._claim_groups(unit, grouped)
        for symbol in obj.symbols:
            if symbol.binding == c.STB_LOCAL:
                continue
            name = symbol.name
            if symbol.section != UNDEFINED:
                number = numbers[symbol.section] if symbol.section >= 0 else NOWHERE
                if number != DISCARDED:
                    self._define(program.definitions, (number, symbol, unit))
                    if unit.is_libc:
                        self._define(program.libc_definitions, (number, symbol, unit))
            elif symbol.binding == c.STB_WEAK:
                program.unresolved.append(name)
            elif unit.is_libc and name in home:
                self.wanted.append((name, None if name in REPLACEABLE else home))
            else:
                self.wanted.append((program.wrapped.get(name, name), None))

    def _claim_groups(self, unit: Unit, indices: list[int]) -> None:
        """The first object to bring a COMDAT group supplies it. Debug sections may go on referring to that copy."""
        claimed: dict[str, dict[str, int]] = {}
        for index in indices:
            section = unit.obj.sections[index]
            if section.group not in self.groups:
                claimed.setdefault(section.group, {})[section.name] = unit.numbers[index]
            elif section.flags & c.SHF_ALLOC:
                unit.numbers[index] = DISCARDED
            else:
                unit.numbers[index] = self.groups[section.group].get(section.name, DISCARDED)
        self.groups |= claimed

    def _define(self, table: dict[str, Definition], new: Definition) -> None:
        old = table.setdefault(new[1].name, new)
        if old is not new:
            table[new[1].name] = self._choose(old, new)

    def _choose(self, old: Definition, new: Definition) -> Definition:
        if old[2].is_libc != new[2].is_libc:
            return new if old[2].is_libc else old
        first, second = old[1], new[1]
        if first.section == second.section == COMMON:
            size, align = max(first.size, second.size), max(first.value, second.value)
            return NOWHERE, Symbol(first.name, c.STB_GLOBAL, first.kind, COMMON, align, size), old[2]
        if _strength(first) == _strength(second) == _STRONG:
            if not (first.section == second.section == ABSOLUTE and first.value == second.value):
                self.duplicates.append((old, new))
            return old
        winner, loser = (new, old) if _strength(second) > _strength(first) else (old, new)
        if loser[1].section == COMMON and 0 < winner[1].size < loser[1].size:
            message = f"'{first.name}' has {winner[1].size} bytes here, but {loser[1].size} in {loser[2].obj.name}"
            self.program.warnings.append(Diagnostic("warning", message, Location(winner[2].obj.name)))
        return winner

    def take_members(self) -> None:
        program = self.program
        for name, home in self.wanted:  # grows as members are added
            if home is None:
                # A name that libc happens to have brought along may still be due from an earlier archive.
                known = program.definitions.get(name)
                if (known and not known[2].is_libc) or name in program.options.defined_symbols:
                    continue
            elif name in program.libc_definitions:
                continue
            for position, index in enumerate(program.archive_indexes):
                if name in index and (home is None or home is index):
                    if (position, index[name]) not in self.taken:
                        self.taken.add((position, index[name]))
                        self.add(Unit(self.archives[position].load(index[name]), name), index)
                    break
            else:
                program.unresolved.append(name)


def _define_aliases(program: Program) -> None:
    for name, (other, addend) in program.options.defined_symbols.items():
        if other and other not in program.definitions:
            raise BuildError.at(None, f"--defsym {name} refers to '{other}', which is not defined")
        number, base, unit = program.definitions[other] if other else (NOWHERE, _ZERO, program.linker)
        if base.section == COMMON:
            raise BuildError.at(None, f"--defsym {name} refers to '{other}', which is a common symbol")
        program.definitions[name] = (
            number,
            Symbol(name, c.STB_GLOBAL, base.kind, base.section, base.value + addend),
            unit,
        )


def allocate_commons(program: Program) -> None:
    for table in (program.definitions, program.libc_definitions):
        for name, (_, symbol, unit) in table.items():
            if symbol.section != COMMON:
                continue
            if table is program.libc_definitions and program.definitions[name][2].is_libc:
                table[name] = program.definitions[name]
                continue
            is_tls = symbol.kind == c.STT_TLS
            flags = c.SHF_ALLOC | c.SHF_WRITE | (c.SHF_TLS if is_tls else 0)
            section = Section(f".bss.{name}", c.SHT_NOBITS, flags, 1 << (max(symbol.value, 1) - 1).bit_length())
            section.size = symbol.size
            placed = Symbol(name, c.STB_GLOBAL, c.STT_TLS if is_tls else c.STT_OBJECT, 0, 0, symbol.size)
            table[name] = program.add_section(section, unit), placed, unit


def bind_symbols(program: Program) -> None:
    """Fills in each unit's `bound` and `targets`."""
    definitions, wrapped = program.definitions, program.wrapped
    for unit in program.units:
        own = program.libc_definitions if unit.is_libc else {}
        numbers = unit.numbers
        bound = unit.bound = unit.obj.symbols.copy()
        targets = unit.targets = [numbers[symbol.section] if symbol.section >= 0 else NOWHERE for symbol in bound]
        for index, symbol in enumerate(bound):
            if symbol.binding == c.STB_LOCAL:
                if symbol.section == UNDEFINED and symbol.name:
                    targets[index] = MISSING
                continue
            name = symbol.name
            if name in own:
                definition: Definition | None = definitions[name] if name in REPLACEABLE else own[name]
            else:
                definition = definitions.get(wrapped.get(name, name) if symbol.section == UNDEFINED else name)
            if definition:
                targets[index], bound[index], _ = definition
            elif symbol.section == UNDEFINED and symbol.binding != c.STB_WEAK:
                targets[index] = MISSING
