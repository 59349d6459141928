"""The state of one link, which each step adds to.

Every input section gets a number, its index in `Program.sections`; whether it is kept and where it lands are flat
lists under the same numbers. Every symbol of every object is bound to such a number and an offset, so that following
or applying a relocation is a list look-up. A step that changes a section puts a new one in its place.
"""

from tcc_py.diagnostics import Diagnostic
from tcc_py.elf import constants as c
from tcc_py.elf.model import LIBC, ObjectFile, Relocation, Section, Symbol

from .options import LinkOptions

# Three stand-in sections at address 0, for symbols that have none: absolute and undefined weak symbols, undefined
# symbols, and symbols in a COMDAT group that another object supplied first.
NOWHERE, MISSING, DISCARDED = range(3)


class Unit:
    """An object that takes part in the link."""

    __slots__ = ("bound", "is_libc", "numbers", "obj", "reason", "targets")

    def __init__(self, obj: ObjectFile, reason: str = "") -> None:
        self.obj = obj
        self.is_libc = obj.origin == LIBC
        self.reason = reason  # the symbol for which it was taken from an archive
        self.numbers: list[int] = []  # of each of its sections
        self.bound: list[Symbol] = []  # for each of its symbols, the definition that won
        self.targets: list[int] = []  # and the number of that definition's section

    def bind(self, target: int, symbol: Symbol) -> int:
        """Makes one more symbol available to this unit's relocations, and returns its index."""
        self.bound.append(symbol)
        self.targets.append(target)
        return len(self.bound) - 1


# (section number, symbol, the unit that defines it)
type Definition = tuple[int, Symbol, Unit]


class Program:
    def __init__(self, options: LinkOptions, warnings: list[Diagnostic]) -> None:
        self.options = options
        self.warnings = warnings
        self.linker = Unit(ObjectFile("the linker", [], []))  # owns the sections and symbols made during the link
        self.units: list[Unit] = []
        self.sections = [Section("", c.SHT_NULL, c.SHF_ALLOC) for _ in (NOWHERE, MISSING, DISCARDED)]
        self.owners = [self.linker] * len(self.sections)
        self.kept = bytearray(len(self.sections))
        self.definitions: dict[str, Definition] = {}
        self.libc_definitions: dict[str, Definition] = {}  # also those that the program has replaced
        self.wrapped: dict[str, str] = {}  # the name in a reference -> the name it stands for
        self.unresolved: list[str] = []  # names that had no definition when they were asked for
        self.archive_indexes: list[dict[str, int]] = []

    def add_section(self, section: Section, owner: Unit, kept: bool = False) -> int:
        self.sections.append(section)
        self.owners.append(owner)
        self.kept.append(kept)
        return len(self.sections) - 1

    def rewrite(self, number: int, data: bytes, relocations: list[Relocation]) -> Section:
        old = self.sections[number]
        new = self.sections[number] = Section(old.name, old.kind, old.flags, old.align, data)
        new.entry_size = old.entry_size
        new.relocations = relocations
        return new

    def kept_sections(self) -> list[int]:
        return [number for number, kept in enumerate(self.kept) if kept and self.sections[number].kind != c.SHT_NULL]

    def entry_address(self) -> int | None:
        """The entry point, if it was given as a number."""
        try:
            return int(self.options.entry, 0) % (1 << 64)
        except ValueError:
            return None
