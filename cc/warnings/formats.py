"""Checks the arguments of the printf and scanf families against a literal format.

Only a difference of kind or size counts. Signedness does not, nor does `long` against `long long`: such calls work.
"""

import re
from collections.abc import Iterator

from ..ctype import ARRAY, BOOL, CONST, FLOAT, INTEGER, POINTER, VOID, CType, quote
from ..source import Reporter
from ..tree import AddressOf, Call, Cast, Expr, Global, GlobalRef, IntConst, LocalRef, PointerAdd, addressed_symbol
from .shapes import name_of, unwidened

# The family, the number of the format's parameter, and that of the first argument it describes, as in the attribute.
type FormatParameters = tuple[str, int, int]
_LIBRARY: dict[str, FormatParameters] = {
    "printf": ("printf", 1, 2),
    "fprintf": ("printf", 2, 3),
    "dprintf": ("printf", 2, 3),
    "sprintf": ("printf", 2, 3),
    "asprintf": ("printf", 2, 3),
    "snprintf": ("printf", 3, 4),
    "scanf": ("scanf", 1, 2),
    "fscanf": ("scanf", 2, 3),
    "sscanf": ("scanf", 2, 3),
}
_CONVERSIONS = {
    "printf": r"(?s)%[-+ #0'I]*(\*|\d*)(?:\.(\*|\d*))?(hh|ll|[hlLqjzZt]|)(.?)",
    "scanf": r"(?s)%(\*?)'?\d*(m?)(hh|ll|[hlLqjzZt]|)(\[\^?\]?[^]]*\]|.?)",
}
# By length modifier: the size, and the names of the signed and unsigned types.
_INTEGERS = {
    "hh": (1, "signed char", "unsigned char"),
    "h": (2, "short", "unsigned short"),
    "": (4, "int", "unsigned int"),
    "l": (8, "long", "unsigned long"),
    **dict.fromkeys(("ll", "L", "q"), (8, "long long", "unsigned long long")),
    "j": (8, "intmax_t", "uintmax_t"),
    **dict.fromkeys("zZ", (8, "ssize_t", "size_t")),
    "t": (8, "ptrdiff_t", "ptrdiff_t"),
}
_FLOATS = {"": (4, "float"), "l": (8, "double"), "L": (16, "long double")}


class _Wanted:
    """The type that a conversion takes: so many `pointers` to something of a kind and size. VOID allows anything."""

    def __init__(self, kind: int, size: int, name: str, pointers: int = 0) -> None:
        self.kind = kind
        self.size = size
        self.name = name
        self.pointers = pointers

    def __str__(self) -> str:
        return f"'{self.name} {'*' * self.pointers}'" if self.pointers else f"'{self.name}'"

    def accepts(self, type: CType) -> bool:
        for _ in range(self.pointers):
            if type.kind != POINTER:
                return False
            type = type.base
            while type.kind == ARRAY:  # `&buffer` is where `buffer` is
                type = type.base
            if type.kind == VOID:
                return True
        kind = INTEGER if type.kind == BOOL else type.kind
        return self.kind == VOID or (kind == self.kind and type.size == self.size)


def format_parameters(symbol: Global) -> FormatParameters | None:
    declared = symbol.attributes.get("format")
    if isinstance(declared, tuple):
        return declared if declared[0] in _CONVERSIONS else None
    return None if symbol.defined or not symbol.external else _LIBRARY.get(symbol.name)


def check_format(call: Call, name: str, parameters: FormatParameters, reporter: Reporter) -> None:
    family, format_number, first_number = parameters
    if not 0 < format_number < first_number <= len(call.arguments) + 1:
        return
    format_node = call.arguments[format_number - 1]
    while type(format_node) is Cast:
        format_node = format_node.operand
    if type(format_node) is PointerAdd and _is_added_variable(format_node):
        message = "'+' does not join a number to a string; it skips that many characters"
        reporter.warn("string-plus-int", format_node.pos, message, 'write a conversion for it, as in ("x is %d", x)')
    text = _literal_text(format_node)
    if text is None or re.search(r"%\d+\$|\*\d+\$", text):  # numbered arguments are not checked
        return
    arguments = iter(call.arguments[first_number - 1 :])
    for conversion, wanted in (_printf_needs if family == "printf" else _scanf_needs)(text):
        if wanted is None:
            advice = ["to print a percent sign, write '%%'"] if family == "printf" else []
            reporter.warn("format", format_node.pos, f"'{conversion}' is not a conversion that {name} knows", *advice)
            return
        argument = next(arguments, None)
        if argument is None:
            reporter.warn("format", format_node.pos, f"format '{conversion}' expects {wanted}, but no argument is left")
            return
        if not wanted.accepts(argument.type):
            _report_mismatch(family, conversion, wanted, argument, reporter)
        elif family == "scanf" and argument.type.base.qualifiers & CONST:
            reporter.warn("format", argument.pos, f"format '{conversion}' writes into a constant")
    if extra := next(arguments, None):
        reporter.warn("format-extra-args", extra.pos, "too many arguments for the format: nothing uses this one")


def _is_added_variable(node: PointerAdd) -> bool:
    return name_of(unwidened(node.index)) != "" and "%" not in (_literal_text(node.pointer) or "%")


def _literal_text(node: Expr) -> str | None:
    symbol = addressed_symbol(node)
    if symbol and symbol.is_string and symbol.type.base.size == 1:
        return (symbol.data or b"").partition(b"\0")[0].decode("utf-8", "surrogateescape")
    return None


def _printf_needs(text: str) -> Iterator[tuple[str, _Wanted | None]]:
    """Yields each argument's conversion and type; the type is None if the conversion is invalid."""
    for match in re.finditer(_CONVERSIONS["printf"], text):
        width, precision, length, letter = match.groups()
        for _ in range((width, precision).count("*")):
            yield match[0], _Wanted(INTEGER, 4, "int")
        if letter in ("%", "m"):
            continue
        wanted = _stored(length, letter)
        if wanted and letter not in "sSn":  # passed by value, and so promoted
            wanted.pointers -= 1
            if wanted.kind == INTEGER and wanted.size < 4:
                wanted = _Wanted(INTEGER, 4, "int")
            elif wanted.kind == FLOAT and wanted.size < 8:
                wanted = _Wanted(FLOAT, 8, "double")
        yield match[0], wanted


def _scanf_needs(text: str) -> Iterator[tuple[str, _Wanted | None]]:
    for match in re.finditer(_CONVERSIONS["scanf"], text):
        skipped, allocates, length, letter = match.groups()
        wanted = _stored(length, "s" if len(letter) > 1 else letter)
        if wanted and allocates:
            wanted.pointers += 1
        if letter != "%" and not (skipped and wanted):
            yield match[0], wanted


def _stored(length: str, letter: str) -> _Wanted | None:
    """The pointer through which scanf stores a conversion, from which printf's types follow."""
    if not letter:
        return None
    if letter in "diouxXbBn":
        size, signed, unsigned = _INTEGERS[length]
        return _Wanted(INTEGER, size, signed if letter in "din" else unsigned, 1)
    if letter in "aefgAEFG" and length in _FLOATS:
        return _Wanted(FLOAT, *_FLOATS[length], 1)
    if letter in "csCS" and length in ("", "l"):
        return _Wanted(INTEGER, 4, "wchar_t", 1) if length or letter in "CS" else _Wanted(INTEGER, 1, "char", 1)
    return _Wanted(VOID, 1, "void", 2) if letter == "p" else None


def _report_mismatch(family: str, conversion: str, wanted: _Wanted, argument: Expr, reporter: Reporter) -> None:
    written = argument
    if (
        type(argument) is Cast
        and argument.operand.type.size < argument.type.size
        and argument.pos == argument.operand.pos
    ):
        written = argument.operand  # before its promotion
    given = written.type
    message = f"format '{conversion}' expects {wanted}, but the argument is {quote(given)}"
    notes = []
    if family == "scanf" and given.kind != POINTER:
        example = f": write '&{name_of(written)}'" if isinstance(written, LocalRef | GlobalRef) else " ('&')"
        notes.append(f"scanf stores through a pointer, so it needs the address{example}")
    elif family == "printf" and type(argument) is AddressOf and not wanted.pointers and wanted.accepts(given.base):
        notes.append("to print the value, pass it and not its address")
    elif not (type(written) is IntConst and wanted.pointers) and (better := _conversion_for(given, family)):
        notes.append(f"the conversion for {quote(given)} is '{better}'")
    reporter.warn("format", written.pos, message, *notes)


def _conversion_for(type: CType, family: str) -> str | None:
    if type.kind == POINTER and type.base.kind == INTEGER and type.base.size == 1:
        return "%s"
    if family == "scanf":
        type = type.base
    if type.kind == FLOAT:
        return {4: "%f", 8: "%lf" if family == "scanf" else "%f", 16: "%Lf"}[type.size]
    if type.kind == INTEGER and type.size <= 8:
        if type.typedef_name == "size_t":
            return "%zu"
        if type.name == "char":
            return "%c"
        length = {1: "hh", 2: "h", 4: "", 8: "ll" if "long long" in type.name else "l"}[type.size]
        return f"%{length}{'d' if type.signed else 'u'}"
    return "%p" if type.kind == POINTER else None
