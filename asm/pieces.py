"""Assembling a compiler's output in parts, on several cores.

A worker reads its piece and lays out the functions in it, each of which has a `.text.NAME` section to itself. Joining
is then little more than gathering tables. The result must be what the whole text would give, and inline assembly can
tie pieces together in many ways: by a macro, a constant, a numeric label, a shared section. Such ties are not followed.
They are only noticed, and then the whole text is assembled in one go. So is a text with anything to report.
"""

from tcc_py.diagnostics import BuildError
from tcc_py.elf.constants import STB_WEAK, STT_GNU_IFUNC

from .assembler import Assembler, LineCache
from .errors import AsmError
from .layout import Layout
from .settings import Settings
from .unit import Unit

UNKNOWN_SECTION = ("", "", 0)  # whichever the piece before ended in


class Piece:
    __slots__ = ("text", "unit")

    def __init__(self, text: str, unit: Unit | None) -> None:
        self.text = text
        self.unit = unit  # None if the text cannot be assembled by itself


def assemble_alone(text: str, path: str, cache: LineCache) -> Unit | None:
    unit = Unit(salt=hash(text))
    unit.fragments = {UNKNOWN_SECTION: unit.current}
    # No file is read here, as the caller's settings are not at hand.
    assembler = Assembler(unit, Settings(may_read=lambda _: False), cache)
    assembler.section = assembler.previous_section = UNKNOWN_SECTION
    try:
        assembler.run(assembler.source.add_file(path, text))
        left_open = assembler.intel or assembler.frame or assembler.section_stack or not assembler.is_stmt
        if assembler.diagnostics or assembler.needs_context or left_open:
            return None
        layout = Layout(unit)
        for fragment in unit.fragments.values():
            if fragment.name.startswith(".text."):
                layout.lay_out(fragment)
    except AsmError, BuildError, RecursionError:
        return None
    unknown = unit.fragments.pop(UNKNOWN_SECTION)
    if unknown.data or unknown.labels or unknown.rows or unknown.frames or any(not key[0] for key in unit.fragments):
        return None
    unit.homes = {}  # the fragments say the same, so it need not be pickled
    return unit


def gather(parts: list[Unit]) -> Unit:
    """Uses the parts up. Raises AsmError where they are tied together."""
    whole = Unit()
    label_count = 0
    for part in parts:
        for key, fragment in part.fragments.items():
            label_count += len(fragment.labels)
            first = whole.fragments.setdefault(key, fragment)
            if first is fragment:
                whole.homes.update(dict.fromkeys(fragment.labels, fragment))
            elif fragment.flags & ~first.flags:
                raise AsmError("the flags of a section differ")
            else:
                whole.append(first, fragment)
        declared_twice = [
            name for name in part.bindings if whole.bindings.get(name, part.bindings[name]) != part.bindings[name]
        ]
        numbered_twice = [
            number for number in part.files if whole.files.get(number, part.files[number]) != part.files[number]
        ]
        if (
            declared_twice
            or numbered_twice
            or part.equates.keys() & whole.equates
            or part.commons.keys() & whole.commons
        ):
            raise AsmError("something is defined twice")
        whole.equates |= part.equates
        whole.sizes |= part.sizes
        whole.bindings |= part.bindings
        whole.kinds |= part.kinds
        whole.visibilities |= part.visibilities
        whole.commons |= part.commons
        whole.files |= part.files
        whole.weak_references += part.weak_references
        whole.frames += part.frames
        whole.source_names += part.source_names
        whole.reserve(part.filled)
    if len(whole.homes) + len(whole.equates) + len(whole.commons) != len(
        {*whole.homes, *whole.equates, *whole.commons}
    ):
        raise AsmError("a symbol is defined twice")
    if label_count != len(whole.homes):
        raise AsmError("a label is defined twice")
    _check_replaceable(whole, parts)
    return whole


def _check_replaceable(whole: Unit, parts: list[Unit]) -> None:
    """A jump to a weak or indirect function is left to the linker, so the piece that defines one must know."""
    replaceable = [name for name, binding in whole.bindings.items() if binding == STB_WEAK]
    replaceable += [name for name, kind in whole.kinds.items() if kind == STT_GNU_IFUNC]
    owners = {fragment: part for part in parts for fragment in part.fragments.values() if fragment.laid_out}
    for name in replaceable:
        part = owners.get(whole.homes[name]) if name in whole.homes else None
        if part and part.bindings.get(name) != STB_WEAK and part.kinds.get(name) != STT_GNU_IFUNC:
            raise AsmError("a function was laid out before it was known to be replaceable")
