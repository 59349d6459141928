"""Directives that work on the text itself: macros, repeats, conditionals and included files."""

import operator
import os
import re
from functools import partial
from itertools import chain, repeat
lazy from collections.abc import Callable, Iterator

from .errors import AsmError, LimitError
from .source import CHARACTER, STRING, pattern, split_arguments, string_text, take_arguments
from .symbols import is_defined, symbol_name
lazy from .assembler import Assembler, Directive

type Body = list[tuple[int, str]]  # statements, with their places

MAX_DEPTH = 100  # of macros, repeats and included files within each other
MAX_STATEMENTS = 2_000_000  # that they yield in all
MAX_CHARACTERS = 1 << 25
MAX_EXPANSIONS = 200_000
REPEATS = (".rept", ".irp", ".irpc")


class Macro:
    def __init__(self, name: str, body: Body) -> None:
        self.name = name
        self.body = body
        self.defaults: dict[str, str] = {}  # of every parameter, in order
        self.required: list[str] = []
        self.variadic = False


class MacroExit(Exception):
    """Unwinds to the macro's call, for .exitm."""


class Macros:
    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.calls = 0  # the value of \@
        self.open_conditionals: list[int] = []
        self.expansions = self.statements = self.characters = 0

    def check_closed(self) -> None:
        if self.open_conditionals:
            raise AsmError("this conditional has no .endif", place=self.open_conditionals[-1])

    def charge(self, statements: int, characters: int) -> None:
        self.statements += statements
        self.characters += characters
        if self.statements > MAX_STATEMENTS or self.characters > MAX_CHARACTERS:
            limit = f"{MAX_STATEMENTS:,} statements or {MAX_CHARACTERS >> 20} MiB"
            raise LimitError(f"macros and repeats make more than {limit} of text", "", ".fill repeats data cheaply")


def _state(assembler: Assembler) -> Macros:
    assembler.macros = assembler.macros or Macros()
    return assembler.macros


def _run(assembler: Assembler, word: str, place: int, lines: Iterator[tuple[int, str]]) -> None:
    state = _state(assembler)
    state.expansions += 1
    if len(assembler.callers) >= MAX_DEPTH:
        raise LimitError(f"macros, repeats and included files are nested more than {MAX_DEPTH} deep", word)
    if state.expansions > MAX_EXPANSIONS:
        raise LimitError(f"macros, repeats and included files are used more than {MAX_EXPANSIONS:,} times", word)
    assembler.callers.append((place, word))
    try:
        assembler.run(lines)
    finally:
        assembler.callers.pop()


def _first_word(statement: str) -> tuple[str, str]:
    parts = pattern(r"(?s)([\w.]*)\s*(.*)").match(statement)
    assert parts
    return parts[1].lower(), parts[2]


def _take_body(assembler: Assembler, openers: tuple[str, ...], closer: str) -> Body:
    opened, depth = assembler.place, 0
    body: Body = []
    while (statement := assembler.next_statement()) is not None:
        word = _first_word(statement)[0]
        depth += (word in openers) - (word == closer)
        if depth < 0:
            return body
        body.append((assembler.place, statement))
    raise AsmError(f"this has no {closer}", place=opened)


def _substitute(state: Macros, body: Body, values: dict[str, str]) -> Body:
    def replace(reference: re.Match[str]) -> str:
        text = values.get(reference[1], reference[0])
        state.charge(0, len(text))
        return text

    state.charge(len(body) or 1, sum(len(text) for _, text in body))
    substitute = pattern(r"\\(\(\)|@|[\w$.]+)").sub
    return [(place, substitute(replace, text) if "\\" in text else text) for place, text in body]


def _words(text: str) -> list[tuple[int, str]]:
    """Arguments with their positions. Blanks part them as commas do, unless next to an operator."""
    words: list[tuple[int, str]] = []
    start = depth = 0
    separator = r"\s*+,\s*|(?<![-+*/<>=&|^:])\s++(?![+*/<>=&|^:]|-\s)"
    for token in pattern(rf"{STRING}|{CHARACTER}|[][()]|({separator})|\s+").finditer(text):
        depth += (token[0] in "([") - (token[0] in ")]")
        if depth <= 0 and token[1]:
            words.append((start, text[start : token.start()]))
            start = token.end()
    return [*words, (start, text[start:])] if text else []


def _bare(argument: str) -> str:
    return argument[1:-1] if pattern(STRING).fullmatch(argument) else argument


def _macro(assembler: Assembler, text: str) -> None:
    place, state = assembler.place, _state(assembler)
    name, *parameters = [word for _, word in _words(text)] or [""]
    macro = Macro(name, _take_body(assembler, (".macro",), ".endm"))
    if not pattern(r"[\w.$]+").fullmatch(name):
        raise AsmError("expected `.macro name [parameter, ...]`", place=place)
    if name.lower() in state.defined:
        raise AsmError(f"the macro '{name}' is already defined", name, "remove it first with .purgem", place=place)
    for parameter in parameters:
        parts = pattern(r"(?s)([\w.$]+)\s*(?::\s*(req|vararg))?\s*(?:=\s*(.*))?").fullmatch(parameter)
        if not parts or macro.variadic or parts[1] in macro.defaults:
            note = "a parameter is name, name=default, name:req or, at the end, name:vararg"
            raise AsmError(f"'{parameter}' is not a valid parameter here", parameter, note, place=place)
        macro.defaults[parts[1]] = _bare(parts[3] or "")
        macro.variadic = parts[2] == "vararg"
        if parts[2] == "req":
            macro.required.append(parts[1])
    state.defined[name.lower()] = macro
    assembler.directives[name.lower()] = partial(_call, macro)
    assembler.forget_lines()


def _call(macro: Macro, assembler: Assembler, text: str) -> None:
    state, values, names = _state(assembler), dict(macro.defaults), list(macro.defaults)
    for start, argument in _words(text):
        name, equals, value = argument.partition("=")
        if equals and name.strip() in values and not value.startswith("="):
            values[name.strip()] = _bare(value.strip())
        elif not names:
            raise AsmError(f"too many arguments: '{macro.name}' takes {len(values)}", argument)
        elif macro.variadic and len(names) == 1:
            values[names[0]] = text[start:]
            break
        else:
            name = names.pop(0)
            values[name] = _bare(argument) or values[name]
    for name in macro.required:
        if not values[name]:
            raise AsmError(f"'{macro.name}' needs a value for its parameter '{name}'", macro.name)
    body = _substitute(state, macro.body, {**values, "@": str(state.calls), "()": ""})
    state.calls += 1
    open_before = len(state.open_conditionals)
    try:
        _run(assembler, macro.name, assembler.place, iter(body))
    except MacroExit:
        del state.open_conditionals[open_before:]


def _exit(assembler: Assembler, text: str) -> None:
    if all(word in (*REPEATS, ".include") for _, word in assembler.callers):
        raise AsmError(".exitm outside a macro")
    raise MacroExit


def _purge(assembler: Assembler, text: str) -> None:
    if _state(assembler).defined.pop(text.lower(), None) is None:
        raise AsmError(f"there is no macro '{text}'", text)
    del assembler.directives[text.lower()]


def _rept(assembler: Assembler, text: str) -> None:
    place = assembler.place
    body = _take_body(assembler, REPEATS, ".endr")
    end, assembler.place = assembler.place, place
    count = assembler.expressions.constant(text)
    if count < 0:
        raise AsmError("a repeat count cannot be negative", text)
    _state(assembler).charge(count * len(body), count * sum(len(statement) for _, statement in body))
    _run(assembler, ".rept", place, chain.from_iterable(repeat(body, count if body else 0)))
    assembler.place = end


def _for_each(word: str, assembler: Assembler, text: str) -> None:
    place, state = assembler.place, _state(assembler)
    body = _take_body(assembler, REPEATS, ".endr")
    name, *values = [_bare(value) for _, value in _words(text)] or [""]
    if not name:
        raise AsmError(f"expected `{word} name, values`", place=place)
    items = list("".join(values)) if word == ".irpc" else values
    copies = [_substitute(state, body, {name: item, "()": ""}) for item in items or [""]]
    _run(assembler, word, place, chain.from_iterable(copies))


def _compared(relation: Callable[[int, int], bool], assembler: Assembler, text: str) -> bool:
    return relation(assembler.expressions.constant(text), 0)


def _same(assembler: Assembler, text: str) -> bool:
    arguments = split_arguments(text)
    if len(arguments) != 2:
        raise AsmError("expected two strings, with a comma between them", text)
    return _bare(arguments[0]) == _bare(arguments[1])


def _defined(assembler: Assembler, text: str) -> bool:
    return is_defined(assembler, symbol_name(text))


TESTS: dict[str, Callable[[Assembler, str], bool]] = {
    **{f".if{name}": partial(_compared, getattr(operator, name)) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    ".if": partial(_compared, operator.ne),
    ".ifdef": _defined,
    ".ifb": lambda _, text: not text,
    ".ifc": _same,
    ".ifeqs": _same,
}
OPPOSITES = {".ifndef": ".ifdef", ".ifnotdef": ".ifdef", ".ifnb": ".ifb", ".ifnc": ".ifc", ".ifnes": ".ifeqs"}


def _if(word: str, assembler: Assembler, text: str) -> None:
    assembler.needs_context = True
    _state(assembler).open_conditionals.append(assembler.place)
    if TESTS[OPPOSITES.get(word, word)](assembler, text) == (word in OPPOSITES):
        _skip(assembler, to_end=False)


def _skip(assembler: Assembler, *, to_end: bool) -> None:
    """Passes over statements up to the branch to take, or the .endif."""
    depth = 0
    while (statement := assembler.next_statement()) is not None:
        word, rest = _first_word(statement)
        depth += (word in TESTS or word in OPPOSITES) - (word == ".endif")
        if depth < 0:
            _end_if(assembler, "")
            return
        if not depth and not to_end and (word == ".else" or (word == ".elseif" and TESTS[".if"](assembler, rest))):
            return


def _else(assembler: Assembler, text: str) -> None:
    if not _state(assembler).open_conditionals:
        raise AsmError("this has no .if before it")
    _skip(assembler, to_end=True)


def _end_if(assembler: Assembler, text: str) -> None:
    if not _state(assembler).open_conditionals:
        raise AsmError("this has no .if before it")
    _state(assembler).open_conditionals.pop()


def _unopened(opener: str, assembler: Assembler, text: str) -> None:
    raise AsmError(f"this has no {opener} before it")


def _find_file(assembler: Assembler, written: str) -> str:
    name, settings = string_text(written), assembler.settings
    beside = os.path.dirname(assembler.source.file_and_line(assembler.place)[0])
    paths = [os.path.join(folder, name) for folder in ("", *settings.include_dirs, beside)]
    path = next((path for path in paths if os.path.isfile(path)), None)
    # Whether or not it exists, as that is not to be learnt either.
    if settings.may_read and "\0" not in name and not settings.may_read(path or name):
        raise AsmError(f"{name} is outside the folders that may be read", written)
    if path is None:
        raise AsmError(f"cannot find the file {name}", written, "-I adds a folder to look in")
    return path


def _read(path: str, charge: Callable[[int], None], skip: int = 0, count: int | None = None) -> bytes:
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            count = size - skip if count is None else count
            if skip < 0 or not 0 <= count <= size - skip:
                raise AsmError(f"{path} has only {size} bytes")
            charge(count)
            file.seek(skip)
            return file.read(count)
    except OSError as error:
        raise AsmError(f"cannot read {path}: {error.strerror}") from None


def _include(assembler: Assembler, text: str) -> None:
    path, state = _find_file(assembler, text), _state(assembler)
    included = _read(path, partial(state.charge, 0)).decode("utf-8-sig", "surrogateescape")
    state.charge(included.count("\n"), 0)
    _run(assembler, ".include", assembler.place, assembler.source.add_file(path, included))


def _include_binary(assembler: Assembler, text: str) -> None:
    name, skip, count = take_arguments(text, 1, 3, '.incbin "file"[, skip[, count]]')
    path, constant = _find_file(assembler, name), assembler.expressions.constant
    assembler.perform(_read(path, assembler.unit.reserve, constant(skip or "0"), constant(count) if count else None))


def _error(assembler: Assembler, text: str) -> None:
    raise AsmError(string_text(text) if text else "the source asks for an error here")


def _warning(assembler: Assembler, text: str) -> None:
    assembler.warn(AsmError(string_text(text) if text else "the source asks for a warning here"))


def _end(assembler: Assembler, text: str) -> None:
    assembler.needs_context = True
    assembler.pending.clear()
    for _ in assembler.cursor:
        pass


DIRECTIVES: dict[str, Directive] = {
    ".macro": _macro,
    ".endm": partial(_unopened, ".macro"),
    ".exitm": _exit,
    ".purgem": _purge,
    ".rept": _rept,
    **{word: partial(_for_each, word) for word in (".irp", ".irpc")},
    ".endr": partial(_unopened, ".rept"),
    **{word: partial(_if, word) for word in (*TESTS, *OPPOSITES)},
    **dict.fromkeys((".else", ".elseif"), _else),
    ".endif": _end_if,
    ".include": _include,
    ".incbin": _include_binary,
    **dict.fromkeys((".error", ".err", ".abort"), _error),
    **dict.fromkeys((".warning", ".print"), _warning),
    ".end": _end,
}
