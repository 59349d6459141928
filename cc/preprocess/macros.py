"""Macro definitions, and their compilation into the steps that build an expansion.

Most macros are never used, so a body stays text until its first expansion, unless it could be malformed.
"""

import re
from collections.abc import Callable

from ..source.positions import Definition
from ..source.text import NAME, SourceFile

# What a step adds to the expansion. Its operand is given in brackets.
LITERAL = 0  # tokens of the body [the tokens]
EXPANDED = 1  # an argument, after its own expansion [its index]
RAW = 2  # an argument as it was written, as an operand of ## [its index]
STRING = 3  # the spelling of what other steps make, as by # [the steps]
COMMA = 4  # GNU's `, ## __VA_ARGS__`, where the comma goes if the arguments are absent

_PASTE = ("##", "%:%:")
_STRINGIFY = ("#", "%:")
_name_at_start = re.compile(rf" *({NAME})(?![\"'])").match


class MacroError(Exception):
    """A definition is malformed. The arguments are the message and the index of a token of the #define line."""


class Step:
    __slots__ = ("argument", "index", "kind", "pasted", "spaced", "steps", "tokens")

    def __init__(self, kind: int, index: int, spaced: bool, pasted: bool) -> None:
        self.kind = kind
        self.index = index  # of its first token in the #define line
        self.spaced = spaced  # white space comes before it
        self.pasted = pasted  # ## comes before it
        self.argument = 0
        self.tokens: list[str] = []
        self.steps: list[Step] = []


class Macro(Definition):
    """Never changed by use, so translation units can share it."""

    __slots__ = ("body", "body_index", "compute", "parameters", "size", "steps", "steps_if_empty", "variadic")

    def __init__(self, name: str, file: SourceFile, line: int, body: str, parameters: list[str] | None = None) -> None:
        self.name = name
        self.file = file
        self.line = line  # 0 for a predefined macro
        self.body = body
        self.body_index = 3  # of the body's first token in the #define line
        self.parameters = parameters
        self.variadic = False
        self.steps: list[Step] | None = None
        self.steps_if_empty: list[Step] | None = None  # with __VA_OPT__, the steps for no variable arguments
        self.size = 0  # of the #define line in tokens, once it is compiled
        # Stands for the body of a built-in macro. It takes the argument, unexpanded, and the position of the use.
        self.compute: Callable[[list[str], list[int], int], list[str]] | None = None

    def compile(self, lenient: bool = False) -> list[Step]:
        tokens = self.file.tokenize(self.body)
        self.size = self.body_index + len(tokens)
        if self.variadic and "__VA_OPT__" in self.body:
            self.steps_if_empty = _Compiler(self, tokens, lenient, False).steps(0, len(tokens))
        self.steps = _Compiler(self, tokens, lenient, True).steps(0, len(tokens))
        return self.steps

    def signature(self) -> str:
        """The definition as -dM shows it. Two definitions are the same if their signatures are."""
        head = self.name
        if self.parameters is not None:
            names = ",".join(self.parameters)
            head += f"({names.removesuffix('__VA_ARGS__')}...)" if self.variadic else f"({names})"
        return f"{head} {''.join(self.file.tokenize(self.body)).lstrip(' ')}"


def is_name(token: str) -> bool:
    return token.isidentifier() or ((match := _name_at_start(token)) is not None and match.end() == len(token))


def parse_definition(text: str, file: SourceFile, line: int, lenient: bool) -> Macro:
    """Reads what follows `#define`. Assembly is `lenient`: a `#` may stand anywhere in it."""
    match = _name_at_start(text)
    if match is None:
        if not text.strip(" "):
            raise MacroError("no macro name given in #define", 1)
        raise MacroError("macro names must be identifiers", 2)
    if match[1] == "defined":
        raise MacroError("'defined' cannot be used as a macro name", 2)
    macro = Macro(match[1], file, line, text[match.end() :])
    if macro.body.startswith("("):
        head, parenthesis, macro.body = macro.body.partition(")")
        _read_parameters(macro, [token.lstrip(" ") for token in file.tokenize(head[1:] + parenthesis)])
    if "#" in macro.body or "%:" in macro.body or "__VA_" in macro.body:
        macro.compile(lenient)
    return macro


def _read_parameters(macro: Macro, tokens: list[str]) -> None:
    """parameters: ")" | (name ",")* (name | name "..." | "...") ")" """
    first = 4  # `#`, `define`, the name and `(` come before
    macro.parameters = names = []
    macro.body_index = first + len(tokens)
    if tokens == [")"]:
        return
    tokens = [*tokens, "", ""]
    seen = set()
    index = 0
    while True:
        name = tokens[index]
        if name in seen:
            raise MacroError(f"duplicate macro parameter '{name}'", first + index)
        seen.add(name)
        if is_name(name) and name != "__VA_ARGS__":
            index += 1
        elif name != "...":
            raise MacroError("expected a parameter name", min(first + index, macro.body_index - 1))
        names.append("__VA_ARGS__" if name == "..." else name)
        if tokens[index] == "...":
            macro.variadic = True
            index += 1
        if tokens[index] == ")":
            return
        if macro.variadic or tokens[index] != ",":
            expected = "')' after '...'" if macro.variadic else "',' or ')' in the macro's parameters"
            raise MacroError(f"expected {expected}", min(first + index, macro.body_index - 1))
        index += 1


class _Compiler:
    def __init__(self, macro: Macro, tokens: list[str], lenient: bool, keeps_optional: bool) -> None:
        self.macro = macro
        self.tokens = tokens
        self.words = [token.lstrip(" ") for token in tokens]
        self.arguments = {name: index for index, name in enumerate(macro.parameters or ())}
        self.lenient = lenient
        self.keeps_optional = keeps_optional  # what __VA_OPT__ encloses

    def steps(self, index: int, end: int) -> list[Step]:
        steps: list[Step] = []
        pasted = False
        while index < end:
            word = self.words[index]
            if word in _PASTE:
                if not steps or index + 1 == end:
                    raise self._error("'##' cannot appear at either end of a macro's body", index)
                if steps[-1].kind == EXPANDED:
                    steps[-1].kind = RAW
                pasted = True
                index += 1
                continue
            step = Step(LITERAL, self.macro.body_index + index, self.tokens[index][0] == " ", pasted)
            pasted = False
            if self._is_operand(index):
                index = self._operand(steps, step, index, RAW if step.pasted else EXPANDED)
                continue
            if word in _STRINGIFY and self._stringifies(index, end):
                step.kind = STRING
                index = self._operand(step.steps, Step(RAW, step.index, False, False), index + 1, RAW)
            elif word == "," and self._is_optional_comma(index, end):
                step.kind = COMMA
                index += 3
            else:
                start = index
                index += 1
                while index < end and not self._ends_literal(index):
                    index += 1
                step.tokens = self.tokens[start:index]
            steps.append(step)
        return steps

    def _ends_literal(self, index: int) -> bool:
        word = self.words[index]
        if word == ",":
            return self._is_optional_comma(index, len(self.words))
        return word in _PASTE or word in _STRINGIFY or self._is_operand(index)

    def _is_operand(self, index: int) -> bool:
        word = self.words[index]
        return word in self.arguments or (word == "__VA_OPT__" and self.macro.variadic)

    def _stringifies(self, index: int, end: int) -> bool:
        if index + 1 < end and self._is_operand(index + 1):
            return True
        if self.macro.parameters is not None and not self.lenient:
            raise self._error("'#' is not followed by a macro parameter", index)
        return False

    def _is_optional_comma(self, index: int, end: int) -> bool:
        return (
            self.macro.variadic
            and index + 2 < end
            and self.words[index + 1] in _PASTE
            and self.arguments.get(self.words[index + 2]) == len(self.arguments) - 1
        )

    def _operand(self, steps: list[Step], step: Step, index: int, kind: int) -> int:
        """Adds `step` to `steps`, for the parameter or __VA_OPT__ at `index`. Returns the index that follows."""
        steps.append(step)
        if self.words[index] in self.arguments:
            step.kind = kind
            step.argument = self.arguments[self.words[index]]
            return index + 1
        if self.words[index + 1 : index + 2] != ["("]:
            raise self._error("__VA_OPT__ must be followed by '('", index)
        depth = 0
        for end in range(index + 1, len(self.words)):
            if self.words[end] == "__VA_OPT__":
                raise self._error("__VA_OPT__ may not appear in a __VA_OPT__", end)
            depth += (self.words[end] == "(") - (self.words[end] == ")")
            if not depth:
                # The content is pasted between two empty steps, which take its place as operands of ##.
                step.kind = LITERAL
                content = self.steps(index + 2, end)
                if content and self.keeps_optional:
                    content[0].pasted = True
                    steps += [*content, Step(LITERAL, step.index, False, True)]
                return end + 1
        raise self._error("unterminated __VA_OPT__", index)

    def _error(self, message: str, index: int) -> MacroError:
        return MacroError(message, self.macro.body_index + index)
