"""Directives that choose the section, and the syntax."""

from functools import partial

from tcc_py.elf import constants as elf

from .errors import AsmError, LimitError
from .source import split_arguments, string_text
from .unit import Fragment
lazy from .assembler import Action, Assembler, Directive
lazy from .unit import FragmentKey

CODE, DATA = elf.SHF_ALLOC | elf.SHF_EXECINSTR, elf.SHF_ALLOC | elf.SHF_WRITE
# What a name means by itself, also when more follows it after a dot.
USUAL = {
    **dict.fromkeys(("text", "init", "fini"), (elf.SHT_PROGBITS, CODE)),
    **dict.fromkeys(("data", "data1", "ctors", "dtors"), (elf.SHT_PROGBITS, DATA)),
    **dict.fromkeys(("rodata", "rodata1", "eh_frame", "gcc_except_table"), (elf.SHT_PROGBITS, elf.SHF_ALLOC)),
    "bss": (elf.SHT_NOBITS, DATA),
    "tdata": (elf.SHT_PROGBITS, DATA | elf.SHF_TLS),
    "tbss": (elf.SHT_NOBITS, DATA | elf.SHF_TLS),
    "init_array": (elf.SHT_INIT_ARRAY, DATA),
    "fini_array": (elf.SHT_FINI_ARRAY, DATA),
    "preinit_array": (elf.SHT_PREINIT_ARRAY, DATA),
    "note": (elf.SHT_NOTE, 0),
}
FLAGS = {
    **{"a": elf.SHF_ALLOC, "w": elf.SHF_WRITE, "x": elf.SHF_EXECINSTR, "M": elf.SHF_MERGE, "S": elf.SHF_STRINGS},
    **{"G": elf.SHF_GROUP, "T": elf.SHF_TLS, "e": elf.SHF_EXCLUDE, "R": elf.SHF_GNU_RETAIN},
    **{"l": elf.SHF_X86_64_LARGE, "o": 0, "?": 0},
}
KINDS = {
    **{"progbits": elf.SHT_PROGBITS, "nobits": elf.SHT_NOBITS, "note": elf.SHT_NOTE, "unwind": elf.SHT_X86_64_UNWIND},
    **{name: USUAL[name][0] for name in ("init_array", "fini_array", "preinit_array")},
}
ARRAY_KINDS = (elf.SHT_INIT_ARRAY, elf.SHT_FINI_ARRAY, elf.SHT_PREINIT_ARRAY)
USAGE = '.section name[, "flags"[, @type[, entry size][, group, comdat]]]'


def switch(assembler: Assembler, key: FragmentKey) -> None:
    fragments = assembler.unit.fragments
    if key not in fragments:
        name, variant, subsection = key
        if subsection:
            switch_back = assembler.section
            switch(assembler, (name, variant, 0))
            assembler.section, whole = switch_back, assembler.unit.current
            fragments[key] = Fragment(name, whole.kind, whole.flags, assembler.place)
            fragments[key].entry_size, fragments[key].group = whole.entry_size, whole.group
        else:
            fragments[key] = Fragment(name, *_usual(name), assembler.place)
    assembler.previous_section, assembler.section = assembler.section, key
    assembler.enter(fragments[key])


def _usual(name: str) -> tuple[int, int]:
    if name.startswith(".") and name != ".note.GNU-stack":
        return USUAL.get(name.split(".")[1], (elf.SHT_PROGBITS, 0))
    return elf.SHT_PROGBITS, 0


def _subsection_number(assembler: Assembler, text: str) -> int:
    number = assembler.expressions.constant(text) if text else 0
    if number < 0:
        raise AsmError("a subsection's number cannot be negative", text)
    return number


def _standard(name: str, assembler: Assembler, text: str) -> Action:
    return switch, (name, "", _subsection_number(assembler, text))


def _subsection(assembler: Assembler, text: str) -> None:
    switch(assembler, (*assembler.section[:2], _subsection_number(assembler, text)))


def _unquoted(text: str) -> str:
    return string_text(text) if text.startswith('"') else text


def _section(assembler: Assembler, text: str, *, pushing: bool = False) -> None:
    written, *rest = split_arguments(text) or [""]
    name = _unquoted(written)
    if not name or (name == written and len(name.split()) > 1) or "\0" in name:
        raise AsmError(f"expected `{USAGE}`", text)
    if name in ("__TEXT", "__DATA"):
        raise LimitError("this section is one of macOS's", text, "--darwin takes assembly written for macOS")
    subsection = _subsection_number(assembler, rest.pop(0)) if pushing and rest and rest[0].isdigit() else 0

    kind, flags = _usual(name)
    letters = string_text(rest.pop(0)) if rest else ""
    for letter in letters:
        if letter not in FLAGS:
            raise AsmError(f"'{letter}' is not a section flag", letters, f"the flags are {' '.join(FLAGS)}")
        flags |= FLAGS[letter]
    if rest and rest[0].startswith(("@", "%", '"')):
        word = rest.pop(0)
        if word.strip('@%"') not in KINDS:
            raise AsmError(f"'{word}' is not a section type", word, f"the types are @{', @'.join(KINDS)}")
        kind = KINDS[word.strip('@%"')]
    if len(rest) < sum(letter in letters for letter in "MoG"):
        raise AsmError(f"expected `{USAGE}`", text)
    entry_size = assembler.expressions.constant(rest.pop(0)) if "M" in letters else 8 if kind in ARRAY_KINDS else 0
    if not 0 <= entry_size < 1 << 32:
        raise AsmError(f"{entry_size} is not a valid entry size", text)
    linked_to = rest.pop(0) if "o" in letters else ""
    group = _unquoted(rest.pop(0)) if "G" in letters else assembler.unit.current.group if "?" in letters else ""
    if rest[:1] == ["comdat"]:
        del rest[0]
    if rest and (rest[0] != "unique" or len(rest) != 2):
        raise AsmError(f"expected `{USAGE}`", rest[0])

    variant = " ".join(filter(None, (group, linked_to, *rest)))
    if (name, variant, 0) not in assembler.unit.fragments:
        fragment = Fragment(name, kind, flags | (elf.SHF_GROUP if group else 0), assembler.place)
        fragment.entry_size, fragment.group = entry_size, group
        assembler.unit.fragments[name, variant, 0] = fragment
    elif flags & ~assembler.unit.fragments[name, variant, 0].flags:
        assembler.warn(AsmError(f"{name} keeps the flags that it was first given", text))
    if pushing:
        assembler.section_stack.append((assembler.section, assembler.previous_section))
    switch(assembler, (name, variant, subsection))


def _pop_section(assembler: Assembler, text: str) -> None:
    if not assembler.section_stack:
        raise AsmError(".popsection without .pushsection")
    section, previous = assembler.section_stack.pop()
    switch(assembler, section)
    assembler.previous_section = previous


def _previous(assembler: Assembler, text: str) -> None:
    switch(assembler, assembler.previous_section)


def _syntax(intel: bool, assembler: Assembler, text: str) -> None:
    if text not in ("", "prefix", "noprefix" if intel else ""):
        raise AsmError("expected `.intel_syntax noprefix` or `.att_syntax`", text)
    assembler.use_syntax(intel=intel)


def _other_mode(assembler: Assembler, text: str) -> None:
    raise LimitError("only 64-bit code is supported")


def ignore(assembler: Assembler, text: str) -> Action:
    return b""


DIRECTIVES: dict[str, Directive] = {
    **{name: partial(_standard, name) for name in (".text", ".data", ".bss")},
    ".section": _section,
    ".pushsection": partial(_section, pushing=True),
    ".popsection": _pop_section,
    ".previous": _previous,
    ".subsection": _subsection,
    ".intel_syntax": partial(_syntax, True),
    ".att_syntax": partial(_syntax, False),
    **dict.fromkeys((".code16", ".code16gcc", ".code32"), _other_mode),
    **dict.fromkeys((".code64", ".ident", ".addrsig", ".addrsig_sym", ".arch", ".loc_mark_labels"), ignore),
    **dict.fromkeys((".list", ".nolist", ".title", ".sbttl", ".psize", ".eject", ".func", ".endfunc"), ignore),
}
