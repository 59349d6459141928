"""GNU's `__attribute__((...))` and C23's `[[...]]`: reading them, and what they do to types."""

from ..ctype import (
    COMPLEX,
    DOUBLE,
    FLOAT,
    FLOAT_TYPE,
    INTEGER,
    LONG_DOUBLE,
    POINTER,
    UNION,
    CType,
    complex_of,
    integer_type,
    qualified,
    quote,
    variant,
)
from . import expressions, literals, pragmas, predefined
from .state import Parser

MAX_ALIGNMENT = 1 << 28

# Those that the compiler acts on.
_SYMBOL_FLAGS = {
    *("weak", "used", "unused", "noreturn", "noinline", "always_inline", "cold", "returns_twice"),
    *("pure", "const", "common", "gnu_inline", "warn_unused_result"),
}
_SYMBOL_SETTINGS = {"section", "visibility", "constructor", "destructor", "deprecated", "format"}
SYMBOL_ATTRIBUTES = _SYMBOL_FLAGS | _SYMBOL_SETTINGS  # those that a function or variable simply keeps
_FLAGS = _SYMBOL_FLAGS | {"packed", "may_alias", "transparent_union", "fallthrough"}
_WITH_ARGUMENTS = _SYMBOL_SETTINGS | {"aligned", "mode", "alias", "weakref", "cleanup"}
_SYNONYMS = {"maybe_unused": "unused", "nodiscard": "warn_unused_result", "_Noreturn": "noreturn", "noipa": "noinline"}
# Hints and checks that a correct program means the same without.
_HINTS = frozenset(
    [
        "access",
        "alloc_align",
        "alloc_size",
        "artificial",
        "assume_aligned",
        "cdecl",
        "designated_init",
        "error",
        "externally_visible",
        "fastcall",
        "flatten",
        "force_align_arg_pointer",
        "format_arg",
        "gcc_struct",
        "hot",
        "leaf",
        "malloc",
        "no_icf",
        "no_instrument_function",
        "no_profile_instrument_function",
        "no_reorder",
        "no_sanitize",
        "no_sanitize_address",
        "no_sanitize_thread",
        "no_sanitize_undefined",
        "no_address_safety_analysis",
        "no_split_stack",
        "no_stack_protector",
        "noclone",
        "nocommon",
        "nocf_check",
        "noinit",
        "nonnull",
        "nonstring",
        "noplt",
        "nothrow",
        "optimize",
        "regparm",
        "reproducible",
        "retain",
        "returns_nonnull",
        "sentinel",
        "simd",
        "stack_protect",
        "stdcall",
        "sysv_abi",
        "target",
        "target_clones",
        "tls_model",
        "unavailable",
        "uninitialized",
        "unsequenced",
        "warn_if_not_aligned",
        "warning",
    ]
)
# Those that change what a program does, in a way that this compiler cannot follow.
_REFUSED = {
    "vector_size": "vector types (the 'vector_size' attribute)",
    "ext_vector_type": "vector types (the 'ext_vector_type' attribute)",
} | {
    name: f"the '{name}' attribute"
    for name in [
        "scalar_storage_order",
        "ms_abi",
        "ms_struct",
        "ifunc",
        "naked",
        "interrupt",
        "no_caller_saved_registers",
        "copy",
        "symver",
        "overloadable",
    ]
}

_INTEGER_MODES = {"QI": 1, "byte": 1, "HI": 2, "SI": 4, "DI": 8, "word": 8, "pointer": 8, "unwind_word": 8, "TI": 16}
_FLOATING_MODES = {"S": FLOAT_TYPE, "D": DOUBLE, "X": LONG_DOUBLE}


class Attribute:
    __slots__ = ("number", "pos", "text", "value")

    def __init__(self, pos: int) -> None:
        self.pos = pos
        self.text = ""  # its first argument, if that is a name or a string
        self.number = 0
        self.value: object = True  # as `Global.attributes` holds it


type Attributes = dict[str, Attribute]


def _plain(name: str) -> str:
    name = name[2:-2] if name.startswith("__") and name.endswith("__") else name
    return _SYNONYMS.get(name, name)


def has_attribute(name: str) -> bool:
    name = _plain(name)
    return name in _FLAGS or name in _WITH_ARGUMENTS or name in _HINTS


ATTRIBUTE_STARTS = frozenset(("__attribute__", "__attribute", "["))


def at_attribute(p: Parser) -> bool:
    text = p.texts[p.at]
    return text in ATTRIBUTE_STARTS and (text != "[" or p.texts[p.at + 1] == "[")


# attributes: ("__attribute__" "(" "(" attribute-list ")" ")" | "[" "[" attribute-list "]" "]")*
def attributes(p: Parser, found: Attributes) -> Attributes:
    """Adds any attributes that come next to `found`."""
    while at_attribute(p):
        opener, closer = "[]" if p.texts[p.at] == "[" else "()"
        p.at += opener == "("
        p.expect(opener)
        p.expect(opener)
        while p.texts[p.at] != closer:
            if p.texts[p.at] != ",":
                _attribute(p, found)
            if not p.accept(","):
                break
        p.expect(closer)
        p.expect(closer)
    return found


# attribute: (word "::")? word ("(" arguments ")")?
def _attribute(p: Parser, found: Attributes) -> None:
    texts = p.texts
    vendor = "gnu"
    if texts[p.at + 1] == ":" == texts[p.at + 2]:
        vendor = _plain(texts[p.at])
        p.at += 3
    if not texts[p.at].isidentifier():
        raise p.unexpected("an attribute")
    attribute = Attribute(p.pos)
    name = _plain(texts[p.at]) if vendor == "gnu" else f"{vendor}::{texts[p.at]}"
    name = "const" if name == "__const" else name
    p.at += 1
    if name in _REFUSED:
        raise p.unsupported(attribute.pos, _REFUSED[name])
    if name in _WITH_ARGUMENTS:
        _arguments(p, name, attribute)
        if name not in found or name != "aligned" or attribute.number > found[name].number:
            found[name] = attribute
        return
    if name in _FLAGS:
        found[name] = attribute
    elif name not in _HINTS:
        p.warn("attributes", attribute.pos, f"unknown attribute '{name}' is ignored")
    if texts[p.at] == "(":
        start, p.at = p.at, p.closing(p.at)
        if name == "optimize":
            pragmas.optimize(p, attribute.pos, " ".join(texts[start : p.at]))
        p.expect(")")


def _arguments(p: Parser, name: str, attribute: Attribute) -> None:
    defaults = {"aligned": 16, "constructor": 65535, "destructor": 65535, "deprecated": "", "weakref": ""}
    if name in defaults and (p.texts[p.at] != "(" or p.texts[p.at + 1] == ")"):
        p.at += 2 * (p.texts[p.at] == "(")
        attribute.value = defaults[name]
        attribute.number = 16
        return
    p.expect("(")
    if name == "aligned":
        attribute.number = alignment(p)
    elif name in ("constructor", "destructor"):
        attribute.value = priority = expressions.integer_constant(p, "a priority").value
        if not 0 <= priority <= 65535:
            raise p.fail(attribute.pos, "a priority must be from 0 to 65535")
    elif name in ("mode", "cleanup"):
        attribute.text = p.name()
    elif name == "format":
        archetype = _plain(p.name()).removeprefix("gnu_")
        indexes = []
        for _ in range(2):
            p.expect(",")
            indexes.append(expressions.integer_constant(p, "an argument's number").value)
        attribute.value = (archetype, *indexes)
    else:
        attribute.value = attribute.text = literals.string_text(p)
    p.expect(")")


def alignment(p: Parser) -> int:
    constant = expressions.integer_constant(p, "an alignment")
    if constant.value & (constant.value - 1) or not 0 <= constant.value <= MAX_ALIGNMENT:
        raise p.fail(constant.pos, f"an alignment must be a power of 2 up to {MAX_ALIGNMENT}, not {constant.value}")
    return constant.value


def requested_alignment(found: Attributes) -> int:
    return found["aligned"].number if "aligned" in found else 0


def with_mode(p: Parser, type: CType, found: Attributes) -> CType:
    """Applies the `mode` attribute, which names a type by its size."""
    if "mode" not in found:
        return type
    mode = _plain(found["mode"].text)
    if type.kind == INTEGER and mode in _INTEGER_MODES:
        return qualified(integer_type(_INTEGER_MODES[mode], type.signed), type.qualifiers)
    if type.kind == POINTER and _INTEGER_MODES.get(mode) == 8:
        return type
    if mode[:1] in _FLOATING_MODES and (type.kind, mode[1:]) in ((FLOAT, "F"), (COMPLEX, "C")):
        real = _FLOATING_MODES[mode[0]]
        return qualified(real if type.kind == FLOAT else complex_of(real), type.qualifiers)
    if mode in ("TF", "TC"):
        return predefined.unsupported_type("_Float128")
    raise p.unsupported(found["mode"].pos, f"mode '{mode}' for {quote(type)}")


def with_type_attributes(type: CType, found: Attributes) -> CType:
    """A variant with the attributes of a typedef or type name."""
    type = variant(type)
    type.align = requested_alignment(found) or type.align
    type.may_alias |= "may_alias" in found
    if "transparent_union" in found and type.kind == UNION:
        type.transparent = type.unqualified.transparent = True
    return type
