"""Guesses at what a syntax error was meant to say, from the tokens and the indentation around it.

A slip is a pattern over a sketch of the line: its tokens with a space between each
two, `""` for any string, and `@` where the parser stopped. After a `?` comes what the parser wanted. So `if (x => 0)`
is `if ( x = @ > 0 ) ? an expression`. It begins with a blank, or with `+` if it has two lines.
"""

import re

from ..source import LINE_SHIFT, Note
from .state import Parser

_REACH = 40  # tokens on each side
_BODY_START = 3  # after `#`, `define` and the name
_TYPE = r"(?:char|short|int|long|unsigned|signed|float|double|struct|const)"

# The first that is found is the advice.
_SLIPS = {
    r"\bfor \(.*@ [):].*\? ';'$": "a 'for' has three parts, with ';' between them: for (i = 0; i < n; i++)",
    r"\b(if|while|switch|for) @.*\? '\('$": "what follows the keyword goes in parentheses",
    r"\belse \(.*\) @.*\? ';'$": "'else' takes no condition; for another test, write 'else if'",
    r"\b(if|while) \(.*\) @ (&&|\|\|)": "the whole condition goes in one pair of parentheses",
    r"@ (and|or) ": "C writes 'and' as '&&', and 'or' as '||'",
    r" = @ [<>] ": "these comparisons are written '>=' and '<='",
    r" < @ > ": "'not equal' is written '!='",
    r" [=!]= @ = ": "C compares with '==' and '!='",
    r" [-+*/%<>=] @ = ": "an operator such as '==' or '+=' has no space inside it",
    r"@ \[ .*\? a name$": "the brackets go after the name, as in 'int a[5]'",
    r" = @ \{ ": "values in braces can be given only where a variable is declared; here, assign them one by one",
    r" = @ \[ ": "an array's values go in braces: {1, 2, 3}",
    r"\[ @ \] .*\? an expression$": "an index is missing; the whole array is written without brackets",
    rf"@ {_TYPE} \( .*\? an expression$": "a cast has its type in parentheses, as in '(int)x'",
    rf"\w \( (.* , )?@ {_TYPE} .*\? an expression$": "a call takes values, without their types",
    r"@ [\d\"'].*\? a parameter's type$": "this declares a function; to call it, leave out the type before its name",
    rf"{_TYPE} @ & .*\? '\)'$": "C has no references: take a pointer ('*'), and pass an address ('&')",
    rf"\( {_TYPE} [^()]*@ ; {_TYPE} .*\? '\)'$": "parameters are separated by ','",
    r"^ .*@ [\w\"'].*\? '[)\]]'$": "is a ',' or an operator missing before it?",
    r"@ \) .*\? ';'$": "this ')' has no '(' to close",
    rf"^\+? {_TYPE} \w+ @ \{{ .*\? ';'$": "a function's name is followed by parentheses, even if they are empty",
    rf"^ .*{_TYPE} \w+ @ (- )?[a-zA-Z_]\w* [=;].*\? ';'$": "a name has no space or '-' in it; two names need a ','",
    r"@ \d.*\? a name$": "a name cannot begin with a digit",
    r" , @ \w+ [\w*].*\? a name$": "should the ',' before it be a ';'?",
    r"\bcase (.* @ ,|@ [<>=])": "a 'case' takes one constant; for several, write 'case 1: case 2:'",
    r"^ @ \. [a-z].*\? a declaration$": "this looks like assembly, which needs a name ending in .s, or '-x assembler'",
}


def advice(p: Parser, wanted: str) -> list[Note]:
    """Notes for an error that says that `wanted` should come next."""
    if note := _slip_in_macro(p):
        return [note]
    sketch = f"{_sketch(p)} ? {wanted}"
    return next(([note] for pattern, note in _SLIPS.items() if re.search(pattern, sketch)), [])


def _sketch(p: Parser) -> str:
    """The line of the previous token, unless that token ended something, up to the end of the current line."""
    first = p.at if not p.at or p.texts[p.at - 1] in (";", "{", "}") else p.at - 1
    lines = p.positions[first] >> LINE_SHIFT, p.pos >> LINE_SHIFT
    words = ["" if lines[0] == lines[1] else "+"]
    for at in range(max(p.at - _REACH, 0), min(p.at + _REACH, len(p.texts))):
        if p.positions[at] >> LINE_SHIFT in lines and (text := p.texts[at]):
            words += ["@"] * (at == p.at)
            words.append(text[-1] * 2 if text[-1] in "\"'" else text[:_REACH])
    return " ".join(words)


def _slip_in_macro(p: Parser) -> Note | None:
    """`#define N 10;` and `#define N = 10` go wrong only where `N` is used."""
    for at in (p.at, p.at - 1):
        if p.texts[at] in (";", "=") and (chain := p.reporter.sources.macro_chain(p.positions[at])):
            macro, index = chain[-1]
            if p.texts[at] == "=" and index == _BODY_START:
                return "a #define has no '=': all that follows the name is put in its place"
            if p.texts[at] == ";" == p.texts[p.at] and p.positions[at + 1] != p.positions[at] + 1:
                return f"the #define of '{macro.name}' ends in a ';', which is put in its place too; remove it"
    return None


def spare_brace(p: Parser) -> int:
    """The index of a `}` ahead that closes nothing, and comes before any further function. 0 if there is none."""
    texts = p.texts
    at = p.at
    while texts[at] not in ("}", ""):
        if texts[at] == "(":
            after = p.closing(at) + 1
            if texts[after] == "{" and p.is_name(texts[at - 1]):
                return 0
            at = after
        else:
            at = p.closing(at) + 1 if texts[at] == "{" else at + 1
    return at if texts[at] else 0


def unclosed_brace(p: Parser, start: int, end: int) -> list[Note]:
    """Finds, between two tokens, a `{` whose `}` is indented less than the line that opened it."""
    indentation = p.reporter.sources.indentation
    open_braces = []
    for at in range(start, end):
        if p.texts[at] == "{":
            open_braces.append(at)
        elif p.texts[at] == "}" and open_braces:
            opener = open_braces.pop()
            if p.starts_line(at) and indentation(p.positions[at]) < indentation(p.positions[opener]):
                return [(p.positions[opener], "by the indentation, it is this '{' that was never closed")]
    return []
