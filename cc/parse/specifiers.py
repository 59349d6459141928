"""Declaration specifiers: the `static const unsigned long` before the names."""

from .. import ctype
from ..ctype import (
    ARRAY,
    ATOMIC,
    CONST,
    FLOAT,
    FUNCTION,
    INT,
    INTEGER,
    POINTER,
    RESTRICT,
    VOLATILE,
    CType,
    complex_of,
    is_complete,
    qualified,
    quote,
)
from ..tree import Member
from . import attributes, declarators, enums, expressions, records
from .conversions import incomplete, value_of
from .scope import BROKEN, Typedef
from .state import Abandon, Parser
lazy from .suggestions import report_unknown_type

QUALIFIERS = {"const": CONST, "volatile": VOLATILE, "restrict": RESTRICT, "_Atomic": ATOMIC}
_STORAGE_CLASSES = frozenset(("typedef", "extern", "static", "auto", "register"))
_UNSUPPORTED = {"_BitInt": "_BitInt", "_Imaginary": "_Imaginary"} | dict.fromkeys(
    ("_Decimal32", "_Decimal64", "_Decimal128"), "decimal floating point"
)

# The words of a basic type come in any order, so each has a weight and the type is found by their sum.
_WEIGHTS = {
    word: 4**place
    for place, word in enumerate(
        ["void", "_Bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double", "__int128"]
    )
}
_BASIC_TYPES = {
    sum(_WEIGHTS[word] for word in spelling.split()): type
    for type, spellings in {
        ctype.VOID_TYPE: "void",
        ctype.BOOL_TYPE: "_Bool",
        ctype.CHAR: "char",
        ctype.SIGNED_CHAR: "signed char",
        ctype.UNSIGNED_CHAR: "unsigned char",
        ctype.SHORT: "short, short int, signed short, signed short int",
        ctype.UNSIGNED_SHORT: "unsigned short, unsigned short int",
        ctype.INT: "int, signed, signed int",
        ctype.UNSIGNED: "unsigned, unsigned int",
        ctype.LONG: "long, long int, signed long, signed long int",
        ctype.UNSIGNED_LONG: "unsigned long, unsigned long int",
        ctype.LONG_LONG: "long long, long long int, signed long long, signed long long int",
        ctype.UNSIGNED_LONG_LONG: "unsigned long long, unsigned long long int",
        ctype.INT128: "__int128, signed __int128",
        ctype.UNSIGNED_INT128: "unsigned __int128",
        ctype.FLOAT_TYPE: "float",
        ctype.DOUBLE: "double",
        ctype.LONG_DOUBLE: "long double",
    }.items()
    for spelling in spellings.split(",")
}


class Specifiers:
    """What is common to all the names in one declaration."""

    type = INT
    storage = ""
    inline = False
    thread_local = False
    constexpr = False
    align = 0  # from _Alignas
    has_type = True  # false for an implicit int
    inferred = False  # `__auto_type`, or C23's `auto`

    def __init__(self, pos: int) -> None:
        self.pos = pos
        self.attributes: attributes.Attributes = {}

    def has_storage_words(self) -> bool:
        return bool(self.storage or self.inline or self.thread_local or self.constexpr or self.inferred)


# specifiers: (basic-type-word | typedef-name | qualifier | storage-class | struct | union | enum | typeof ...)*
def specifiers(p: Parser) -> Specifiers:
    texts = p.texts
    found = Specifiers(p.positions[p.at])
    base: CType | None = None
    weight = qualifiers = complexes = 0
    while True:
        text = texts[p.at]
        word = p.keywords.get(text)
        if word is None:
            if text == "[" and texts[p.at + 1] == "[":
                attributes.attributes(p, found.attributes)
                continue
            if base or weight:
                break
            meaning = p.names.get(text)
            if type(meaning) is not Typedef:
                if not found.inferred and _is_meant_as_type(p):
                    raise unknown_type(p)
                break
            base = meaning.type
        elif word in _WEIGHTS:
            weight += _WEIGHTS[word]
            if base or weight not in _BASIC_TYPES:
                raise _second_type(p, base)
        elif word in QUALIFIERS and (word != "_Atomic" or texts[p.at + 1] != "("):
            qualifiers |= QUALIFIERS[word]
        elif word in _STORAGE_CLASSES:
            _storage_class(p, found, word)
        elif word in ("struct", "union", "enum", "typeof", "typeof_unqual", "_Atomic"):
            if base or weight:
                raise _second_type(p, base)
            base = _compound_specifier(p, word)
            if _lacks_semicolon(p):
                break
            continue
        elif word == "_Complex":
            complexes += 1
        elif _other_specifier(p, found, word):
            continue
        else:
            break
        p.at += 1
    if weight:
        base = _BASIC_TYPES[weight]
        if base is ctype.CHAR:
            base = p.char
    if complexes:
        base = base or ctype.DOUBLE
        if complexes > 1 or base.kind not in (INTEGER, FLOAT):
            raise p.fail(found.pos, f"there is no complex type made of {quote(base)}")
        base = complex_of(base.unqualified)
    if base is None:
        base = INT
        found.has_type = False
        found.inferred |= found.storage == "auto" and p.options.standard >= 2023
    elif found.inferred:
        raise p.fail(found.pos, "a declaration that infers its type cannot also state one")
    if found.inferred and found.storage == "auto":
        found.storage = ""
    qualifiers |= CONST * found.constexpr
    found.type = checked_qualified(p, found.pos, base, qualifiers) if qualifiers else base
    return found


def checked_qualified(p: Parser, pos: int, type: CType, qualifiers: int) -> CType:
    element = type
    while element.kind == ARRAY:
        element = element.base
    if qualifiers & RESTRICT and (element.kind != POINTER or element.base.kind == FUNCTION):
        p.error(pos, f"only a pointer to an object can be 'restrict', not {quote(type)}")
    if qualifiers & ATOMIC and type.kind in (ARRAY, FUNCTION):
        raise p.fail(pos, f"{quote(type)} cannot be '_Atomic'")
    return qualified(type, qualifiers)


def _storage_class(p: Parser, found: Specifiers, word: str) -> None:
    if not found.storage:
        found.storage = word
    elif p.options.standard >= 2023 and "auto" in (word, found.storage) and word != found.storage:
        found.inferred = True
        found.storage = found.storage if word == "auto" else word
    else:
        p.error(p.pos, f"a declaration has one storage class, but this has '{found.storage}' and '{word}'")


def _other_specifier(p: Parser, found: Specifiers, word: str) -> bool:
    """Reads a rarer specifier, if `word` begins one."""
    if word == "__attribute__":
        attributes.attributes(p, found.attributes)
        return True
    if word == "_Alignas":
        found.align = max(found.align, _alignas(p))
        return True
    if word in _UNSUPPORTED:
        raise p.unsupported(p.pos, _UNSUPPORTED[word])
    if word == "inline":
        found.inline = True
    elif word == "_Noreturn":
        found.attributes["noreturn"] = attributes.Attribute(p.pos)
    elif word == "_Thread_local":
        found.thread_local = True
    elif word == "constexpr":
        found.constexpr = True
    elif word == "__auto_type":
        found.inferred = True
    elif word != "__extension__":
        return False
    p.at += 1
    return True


# alignas: "_Alignas" "(" (type-name | constant-expression) ")"
def _alignas(p: Parser) -> int:
    pos = p.pos
    p.at += 1
    p.expect("(")
    if p.starts_type(p.texts[p.at]):
        type = declarators.type_name(p)
        if not is_complete(type):
            raise incomplete(p, pos, "'_Alignas' cannot be applied to", type)
        align = type.align
    else:
        align = attributes.alignment(p)
    p.expect(")")
    return align


# compound-specifier: record | enum | "_Atomic" "(" type-name ")" | typeof
def _compound_specifier(p: Parser, word: str) -> CType:
    if word in ("struct", "union"):
        return records.record(p)
    if word == "enum":
        return enums.enum(p)
    pos = p.pos
    p.at += 1
    p.expect("(")
    type = declarators.type_name(p) if word == "_Atomic" else type_or_expression(p)
    p.expect(")")
    if word == "_Atomic":
        return checked_qualified(p, pos, type, ATOMIC)
    return type.unqualified if word == "typeof_unqual" else type


# typeof: ("typeof" | "typeof_unqual") "(" (type-name | expression) ")"
def type_or_expression(p: Parser) -> CType:
    if p.starts_type(p.texts[p.at]):
        return declarators.type_name(p)
    operand = expressions.unevaluated(p, expressions.COMMA)
    if isinstance(operand, Member) and operand.field.bit_width >= 0:
        raise p.fail(operand.pos, f"'typeof' cannot be applied to bit-field '{operand.field.name}'")
    type = operand.type
    if type.variably_modified:
        p.pending.append((None, value_of(p, operand)))
    # The value of an assignment to a bit-field has a variant that is promoted like the field.
    return type if type.promoted is type.unqualified.promoted else type.unqualified


def _lacks_semicolon(p: Parser) -> bool:
    """Reports a struct's body that runs on into the next declaration."""
    text = p.texts[p.at]
    if p.texts[p.at - 1] != "}" or not p.starts_line(p.at):
        return False
    word = p.keywords.get(text)
    names_type = type(p.names.get(text)) is Typedef and (p.texts[p.at + 1] == "*" or p.is_name(p.texts[p.at + 1]))
    if names_type or word in _WEIGHTS or word in ("struct", "union", "enum"):
        p.error(p.positions[p.at - 1], "expected ';' after this '}', which ends a struct, union or enum")
        p.at -= 1
        p.texts[p.at] = ";"
        return True
    return False


def _second_type(p: Parser, base: CType | None) -> Abandon:
    return p.fail(p.pos, f"'{p.texts[p.at]}' does not go with {quote(base) if base else 'the type before it'}")


def _is_meant_as_type(p: Parser) -> bool:
    """Whether a name that is no type stands where only a type makes sense."""
    following = p.texts[p.at + 1]
    if following in attributes.ATTRIBUTE_STARTS or not p.is_name(p.texts[p.at]):
        return False
    return following == "*" or following in p.declaration_words or p.is_name(following)


def unknown_type(p: Parser) -> Abandon:
    if p.names.get(p.texts[p.at]) is not BROKEN:
        report_unknown_type(p, p.texts[p.at], p.pos)
    return Abandon()


def warn_of_implicit_int(p: Parser, pos: int, name: str) -> None:
    if p.options.standard >= 1999:
        is_assignment = not p.block and name in p.linked and p.texts[p.at] == "="
        notes = ["this declares it again; an assignment must be inside a function"] if is_assignment else []
        message = f"no type is given{f' for {name!r}' if name else ''}, so it defaults to 'int'"
        p.warn("implicit-int", pos, message, *notes)
