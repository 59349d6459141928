"""Labels, assignments, and the directives that describe symbols."""

from functools import partial
lazy from collections.abc import Callable

from tcc_py.elf import constants as elf

from .data import alignment, emit_stretch
from .errors import AsmError
from .expressions import is_word
from .sections import switch
from .source import pattern, split_arguments, string_text, take_arguments
from .unit import ALIGN, ORG, SPACE
lazy from .assembler import Assembler, Directive
lazy from .expressions import Value

KINDS = {
    **{"function": elf.STT_FUNC, "object": elf.STT_OBJECT, "tls_object": elf.STT_TLS, "notype": elf.STT_NOTYPE},
    **{"gnu_indirect_function": elf.STT_GNU_IFUNC, "gnu_unique_object": elf.STT_OBJECT, "common": elf.STT_OBJECT},
    **{"STT_FUNC": elf.STT_FUNC, "STT_OBJECT": elf.STT_OBJECT, "STT_TLS": elf.STT_TLS, "STT_NOTYPE": elf.STT_NOTYPE},
    "STT_GNU_IFUNC": elf.STT_GNU_IFUNC,
}


def symbol_name(text: str) -> str:
    if text.startswith('"'):
        return string_text(text)
    if not is_word(text) or text[0].isdigit():
        raise AsmError(f"expected a symbol's name, not '{text}'" if text else "expected a symbol's name", text)
    return text


def is_defined(assembler: Assembler, name: str) -> bool:
    unit = assembler.unit
    return name in unit.homes or name in unit.equates or name in unit.commons


def _redefinition(assembler: Assembler, name: str) -> AsmError:
    texts = assembler.source.texts
    first = next((place for place in range(assembler.place) if texts[place].lstrip().startswith(name + ":")), None)
    notes = [] if first is None else ["it was first defined at {}:{}".format(*assembler.source.file_and_line(first))]
    if assembler.callers_expand():
        notes.append("in text that is repeated, use a numeric label such as 1: with 1b or 1f")
    return AsmError(f"'{name}' is already defined", name, *notes)


def define_label(assembler: Assembler, name: str) -> None:
    unit = assembler.unit
    if name in unit.homes or name in unit.equates or name in unit.commons:
        raise _redefinition(assembler, name)
    unit.homes[name] = fragment = unit.current
    fragment.labels[name] = len(fragment.data)


def set_symbol(assembler: Assembler, name: str, value: Value) -> None:
    """A use sees the latest assignment above it, or else the first one."""
    unit = assembler.unit
    if name in unit.homes or name in unit.commons or name in assembler.expressions.formulas:
        raise _redefinition(assembler, name)
    if name not in unit.equates:
        unit.equates[name] = value, assembler.place
        if not isinstance(value, int):
            if assembler.expressions.is_difference(value):  # in Intel syntax, the name is now an immediate
                assembler.forget_lines()
            return
    elif not isinstance(value, int):
        version = unit.hidden_name(f"{len(unit.equates)} {name}")
        unit.equates[version] = value, assembler.place
        value = version
    unit.last_values[name] = value
    assembler.forget_lines()


def assign(assembler: Assembler, name: str, text: str) -> None:
    value = assembler.expressions.parse(text)
    if name == ".":
        emit_stretch(assembler, (ORG, value, b"\0", 0))
    else:
        set_symbol(assembler, symbol_name(name), value)


def _assign_once(assembler: Assembler, name: str, text: str) -> None:
    if is_defined(assembler, name):
        raise _redefinition(assembler, name)
    assign(assembler, name, text)


def assign_formula(assembler: Assembler, name: str, text: str) -> None:
    """`.eqv` and `==`: each use sees the values that the text's symbols, and `.`, have there."""
    _assign_once(assembler, name, text)
    assembler.expressions.formulas[name] = text
    assembler.forget_lines()


def _set(how: Callable[[Assembler, str, str], None], assembler: Assembler, text: str) -> None:
    how(assembler, *take_arguments(text, 2, 2, ".set name, value"))


def _bind(binding: int, assembler: Assembler, text: str) -> None:
    bindings = assembler.unit.bindings
    for name in map(symbol_name, split_arguments(text) or [""]):
        if bindings.get(name) != elf.STB_WEAK:
            bindings[name] = binding


def _visibility(visibility: int, assembler: Assembler, text: str) -> None:
    for name in map(symbol_name, split_arguments(text) or [""]):
        assembler.unit.visibilities[name] = visibility


def _extern(assembler: Assembler, text: str) -> None:
    """Any symbol that is not defined is external anyway."""


def _weak_reference(assembler: Assembler, text: str) -> None:
    alias, target = map(symbol_name, take_arguments(text, 2, 2, ".weakref alias, target"))
    set_symbol(assembler, alias, target)
    assembler.unit.weak_references.append(target)


def _type(assembler: Assembler, text: str) -> None:
    name, comma, kind = text.rpartition(",")
    if not comma and (parts := pattern(r"(\S+)\s+(\S+)").fullmatch(text)):
        name, kind = parts.groups()
    word = kind.strip(' \t@%"')
    if word not in KINDS:
        raise AsmError("expected `.type name, @function` or `.type name, @object`", kind)
    name = symbol_name(name.strip())
    assembler.unit.kinds[name] = KINDS[word]
    if word == "gnu_unique_object":
        assembler.unit.bindings[name] = elf.STB_WEAK  # the same thing, in a static link


def _size(assembler: Assembler, text: str) -> None:
    name, size = take_arguments(text, 2, 2, ".size name, bytes")
    assembler.unit.sizes[symbol_name(name)] = assembler.expressions.parse(size), assembler.place


def common(assembler: Assembler, text: str, *, local: bool = False, exponent: bool = False) -> None:
    written, size_text, align_text = take_arguments(text, 2, 3, ".comm name, size[, alignment]")
    unit, name, size = assembler.unit, symbol_name(written), assembler.expressions.constant(size_text)
    if size < 0:
        raise AsmError("a size cannot be negative", size_text)
    natural = min(1 << max(size - 1, 0).bit_length(), 16)
    boundary = alignment(assembler, align_text, exponent=exponent) if align_text else natural
    unit.kinds.setdefault(name, elf.STT_OBJECT)
    if local or unit.bindings.get(name) == elf.STB_LOCAL:
        current, previous = assembler.section, assembler.previous_section
        switch(assembler, (".bss", "", 1))
        try:
            emit_stretch(assembler, (ALIGN, boundary, b"", boundary))
            define_label(assembler, name)
            emit_stretch(assembler, (SPACE, size, b"\0", 0))
        finally:
            switch(assembler, current)
            assembler.previous_section = previous
        unit.sizes[name] = size, assembler.place
    elif name in unit.homes or name in unit.equates:
        raise _redefinition(assembler, name)
    else:
        old_size, old_boundary = unit.commons.get(name, (0, 1))
        unit.commons[name] = max(size, old_size), max(boundary, old_boundary)


DIRECTIVES: dict[str, Directive] = {
    **dict.fromkeys((".globl", ".global"), partial(_bind, elf.STB_GLOBAL)),
    ".local": partial(_bind, elf.STB_LOCAL),
    ".weak": partial(_bind, elf.STB_WEAK),
    ".hidden": partial(_visibility, elf.STV_HIDDEN),
    ".internal": partial(_visibility, elf.STV_INTERNAL),
    ".protected": partial(_visibility, elf.STV_PROTECTED),
    ".extern": _extern,
    ".weakref": _weak_reference,
    ".type": _type,
    ".size": _size,
    ".comm": common,
    ".lcomm": partial(common, local=True),
    **dict.fromkeys((".set", ".equ"), partial(_set, assign)),
    ".equiv": partial(_set, _assign_once),
    ".eqv": partial(_set, assign_formula),
}
