"""The reserved words of each dialect."""

from ..options import Options

# The words that can begin a type name, and those that can begin a declaration.
TYPE_WORDS = frozenset(
    [
        "void",
        "_Bool",
        "char",
        "short",
        "int",
        "long",
        "signed",
        "unsigned",
        "float",
        "double",
        "_Complex",
        "__int128",
        "struct",
        "union",
        "enum",
        "typeof",
        "typeof_unqual",
        "__auto_type",
        "const",
        "volatile",
        "restrict",
        "_Atomic",
        "__attribute__",
        "_Alignas",
        "_Imaginary",
        "_BitInt",
        "_Decimal32",
        "_Decimal64",
        "_Decimal128",
    ]
)
DECLARATION_WORDS = TYPE_WORDS | frozenset(
    [
        "typedef",
        "extern",
        "static",
        "auto",
        "register",
        "_Thread_local",
        "constexpr",
        "inline",
        "_Noreturn",
        "_Static_assert",
    ]
)
_OTHER_WORDS = frozenset(
    [
        "break",
        "case",
        "continue",
        "default",
        "do",
        "else",
        "for",
        "goto",
        "if",
        "return",
        "switch",
        "while",
        "sizeof",
        "_Alignof",
        "_Generic",
        "asm",
        "__extension__",
        "__label__",
        "__real__",
        "__imag__",
        "__func__",
        "true",
        "false",
        "nullptr",
    ]
)

_GNU_SPELLINGS = {
    f"__{word}{tail}": word
    for word in ("const", "volatile", "restrict", "signed", "inline", "asm", "typeof", "typeof_unqual")
    for tail in ("", "__")
} | {
    "__attribute": "__attribute__",
    "__alignof": "_Alignof",
    "__alignof__": "_Alignof",
    "__complex": "_Complex",
    "__complex__": "_Complex",
    "__real": "__real__",
    "__imag": "__imag__",
    "__thread": "_Thread_local",
    "__int128__": "__int128",
    "__FUNCTION__": "__func__",
    "__PRETTY_FUNCTION__": "__func__",
}
_C23_SPELLINGS = {
    "bool": "_Bool",
    "alignas": "_Alignas",
    "alignof": "_Alignof",
    "static_assert": "_Static_assert",
    "thread_local": "_Thread_local",
}
_C23_WORDS = {"true", "false", "nullptr", "constexpr", "typeof_unqual"}


def keywords_for(options: Options) -> dict[str, str]:
    """Maps each way to write a keyword to its one name in the parser."""
    absent = set() if options.standard >= 2023 else _C23_WORDS | (set() if options.gnu else {"typeof"})
    if not options.gnu:
        absent.add("asm")
    if options.standard < 1999:
        absent |= {"restrict"} if options.gnu else {"restrict", "inline"}
    keywords = {word: word for word in (DECLARATION_WORDS | _OTHER_WORDS) - absent} | _GNU_SPELLINGS
    return keywords | _C23_SPELLINGS if options.standard >= 2023 else keywords
