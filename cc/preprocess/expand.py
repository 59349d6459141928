"""Macro replacement (C17 6.10.3).

Tokens travel as two parallel lists, of spellings and of positions. A spelling starts with a space if white space came
before it, so the table holds each macro under both spellings of its name, and stretches of tokens that name no macro
are found and copied without a Python loop.

There are no hide sets. A macro is `active` while its replacement is rescanned, and its name, if met then, is painted:
it gains a suffix, and so is never found in the table again. A replacement that ends in the middle of a call, as in
`#define open f(`, hands that unfinished tail back to be completed from the tokens that follow.
"""

from itertools import compress, count

from ..source import LINE_SHIFT, Reporter
from ..source.positions import FROM_MACRO, INDEX_MASK
from .macros import COMMA, EXPANDED, LITERAL, RAW, Macro, Step
from .outline import TokenList

PAINT = "\n"
MARKS = " " + PAINT  # what a spelling may carry besides the token
PRAGMA = "#pragma "  # starts the single token that stands for a pragma in the output

# Expansion may handle this many tokens in a translation unit, and so many more for each token of its text.
GROWTH_LIMIT = 10_000_000
GROWTH_PER_TOKEN = 100
_COST_OF_EXPANSION = 10  # in tokens

_OPEN = ("(", " (")
_NESTING = {"(": 1, " (": 1, ")": -1, " )": -1, ",": 0, " ,": 0}
_NO_ARGUMENTS: list[TokenList] = []


class Output:
    """Tokens that need no more expansion."""

    __slots__ = ("gaps", "positions", "texts")

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.positions: list[int] = []
        self.gaps: list[int] = []  # tokens that inherit the space before a macro that expanded to nothing

    def add(self, texts: list[str], positions: list[int]) -> None:
        self.texts += texts
        self.positions += positions

    def finish(self) -> TokenList:
        texts = self.texts
        for index in self.gaps:
            if index < len(texts) and texts[index][0] != " ":
                texts[index] = " " + texts[index]
        return texts, self.positions


class Expander:
    def __init__(self, reporter: Reporter, gnu: bool, assembly: bool) -> None:
        self.reporter = reporter
        self.macros: dict[str, Macro] = {}
        # For -E: each further line of a call that spans several, and the call's first line.
        self.joined_lines: dict[int, int] | None = None
        self._gnu = gnu
        self._assembly = assembly
        self._names = self.macros.keys()
        self._expansions = reporter.sources.expansions
        self._active: set[Macro] = set()
        self._pragmas_wait = False  # _Pragma takes effect only as it reaches the output
        self._open_call: TokenList | None = None  # one with directives among its arguments
        self._open_depth = 0  # how many of its parentheses are open
        self._serial = FROM_MACRO  # the next free index for positions, and so also a measure of the work done
        self._limit = FROM_MACRO + GROWTH_LIMIT

    def define(self, macro: Macro) -> None:
        self.macros[macro.name] = self.macros[" " + macro.name] = macro

    def undefine(self, name: str) -> None:
        if name in self.macros:
            del self.macros[name], self.macros[" " + name]

    def expand_text(self, texts: list[str], positions: list[int], output: Output) -> None:
        """Expands a run of the program's text. A call that is still open at its end waits for the next run."""
        self._limit = min(self._limit + GROWTH_PER_TOKEN * len(texts), INDEX_MASK - GROWTH_LIMIT)
        if call := self._open_call:
            call[0].extend(texts)
            call[1].extend(positions)
            if _closing(self._open_depth, texts, 0) < 0:
                self._open_depth += _depth(texts)
                return
            (texts, positions), self._open_call = call, None
        tail = self._expand(texts, positions, output)
        if tail and len(tail[0]) == 1:
            output.add(*tail)
        elif tail:
            self._open_call, self._open_depth = tail, _depth(tail[0])

    def end_text(self) -> None:
        if self._open_call:
            self._report_open_call(self._open_call)

    def expand_all(self, texts: list[str], positions: list[int]) -> TokenList:
        """Expands an argument or a directive's operands, which nothing can follow."""
        output = Output()
        waited, self._pragmas_wait = self._pragmas_wait, True
        if tail := self._expand(texts, positions, output):
            if len(tail[0]) > 1:
                self._report_open_call(tail)
            output.add(tail[0][:1], tail[1][:1])
        self._pragmas_wait = waited
        return output.finish()

    def _report_open_call(self, call: TokenList) -> None:
        self.reporter.error(call[1][0], f"unterminated argument list invoking macro '{call[0][0].lstrip(' ')}'")

    def _expand(self, texts: list[str], positions: list[int], output: Output) -> TokenList | None:
        """Adds the expansion to `output`, except for a final call that more tokens could complete: that is returned."""
        macros = self.macros
        done = 0  # everything before this has been dealt with
        for index in compress(count(), map(macros.__contains__, texts)):
            if index < done:
                continue
            if index > done:
                output.texts += texts[done:index]
                output.positions += positions[done:index]
            name = texts[index]
            macro = macros[name]
            done = index + 1
            if macro in self._active:
                output.add([name + PAINT], positions[index:done])
                continue
            arguments = _NO_ARGUMENTS
            if macro.parameters is not None:
                if done == len(texts):
                    return [name], positions[index:]
                if texts[done] in _OPEN and not (self._pragmas_wait and macro.name == "_Pragma"):
                    arguments, done = _split_arguments(macro, texts, positions, done)
                    if not done:
                        return texts[index:], positions[index:]
                    if self.joined_lines is not None:
                        _join_lines(self.joined_lines, positions[index], positions[done - 1])
                    self._serial += done - index
                    if len(arguments) != len(macro.parameters) and not self._fits(macro, arguments, positions[index]):
                        continue
                elif macro.name == "defined":  # a macro only within #if, where it may go without parentheses
                    arguments = [(texts[done : done + 1], positions[done : done + 1])]
                    done += 1
                else:
                    done = index
                    continue
            tail = self._replace(macro, name[0] == " ", positions[index], arguments, output)
            while tail:
                end = _end_of_call(tail[0], texts, done)
                if end < 0:
                    return tail[0] + texts[done:], tail[1] + positions[done:]
                if end == done:
                    output.add(*tail)
                    break
                tail = self._expand(tail[0] + texts[done:end], tail[1] + positions[done:end], output)
                done = end
        output.texts += texts[done:]
        output.positions += positions[done:]
        return None

    def _fits(self, macro: Macro, arguments: list[TokenList], pos: int) -> bool:
        """Judges a call whose count of arguments differs from that of the parameters."""
        given, wanted = len(arguments), len(macro.parameters or ()) - macro.variadic
        if given == wanted or (not wanted and given == 1 and not arguments[0][0]):
            return True
        if given < wanted:
            message = f"requires {'at least ' * macro.variadic}{wanted} arguments, but only {given} given"
        else:
            message = f"passed {given} argument{'s' * (given > 1)}, but takes just {wanted}"
        notes = [(macro.locate(), f"macro '{macro.name}' is defined here")] if macro.line else []
        self.reporter.error(pos, f"macro '{macro.name}' {message}", *notes)
        return False

    def _replace(
        self, macro: Macro, spaced: bool, pos: int, arguments: list[TokenList], output: Output
    ) -> TokenList | None:
        """Adds the rescanned replacement of one use of a macro to `output`. Returns as `_expand` does."""
        steps = macro.compile() if macro.steps is None else macro.steps
        base = pos & ~INDEX_MASK | self._serial
        self._expansions.append((self._serial, pos, macro))
        self._spend(macro.size + _COST_OF_EXPANSION, pos)
        if macro.compute:
            texts = macro.compute(*(arguments[0] if arguments else ([], [])), pos)
            positions = [base] * len(texts)
        else:
            expanded: dict[int, TokenList] = {}
            if (
                macro.steps_if_empty
                and not self._expand_argument(arguments, len(macro.parameters or ()) - 1, expanded)[0]
            ):
                steps = macro.steps_if_empty
            texts, positions = self._substitute(macro, steps, arguments, expanded, base)
        if not texts:
            if spaced:
                output.gaps.append(len(output.texts))
            return None
        if (texts[0][0] == " ") != spaced:
            texts[0] = " " + texts[0] if spaced else texts[0][1:]
        if self._names.isdisjoint(texts):
            output.texts += texts
            output.positions += positions
            return None
        self._active.add(macro)
        if tail := self._expand(texts, positions, output):
            tail = [text + PAINT if self.macros.get(text) in self._active else text for text in tail[0]], tail[1]
        self._active.remove(macro)
        return tail

    def _substitute(
        self, macro: Macro, steps: list[Step], arguments: list[TokenList], expanded: dict[int, TokenList], base: int
    ) -> TokenList:
        """Runs a macro's steps. `base` is the position of the first token of its #define line in this expansion."""
        texts: list[str] = []
        positions: list[int] = []
        gap = False  # a space is owed by something empty
        left_is_empty = True  # the left operand of a ## that may follow
        for step in steps:
            where: list[int] | range
            if step.kind == LITERAL:
                piece = step.tokens
                where = range(base + step.index, base + step.index + len(piece))
            elif step.kind == EXPANDED:
                piece, where = expanded.get(step.argument) or self._expand_argument(arguments, step.argument, expanded)
                self._spend(len(piece), base)
            else:
                piece, where = self._operator(macro, step, arguments, expanded, base)
                self._spend(len(piece), base)
            spaced = gap or (step.spaced and not step.pasted)
            if not piece:
                gap = spaced
                left_is_empty = left_is_empty or not step.pasted
                continue
            start = len(texts)
            texts += piece
            positions += where
            if step.pasted and not left_is_empty:
                self._paste(macro, texts, positions, start, base + step.index - 1)
            elif (piece[0][0] == " ") != spaced:
                texts[start] = " " + piece[0] if spaced else piece[0][1:]
            gap = left_is_empty = False
        return texts, positions

    def _expand_argument(self, arguments: list[TokenList], index: int, expanded: dict[int, TokenList]) -> TokenList:
        if index == len(arguments):  # the variable arguments were left out
            return [], []
        argument = arguments[index]
        if not self._names.isdisjoint(argument[0]):
            argument = self.expand_all(*argument)
        expanded[index] = argument
        return argument

    def _operator(
        self, macro: Macro, step: Step, arguments: list[TokenList], expanded: dict[int, TokenList], base: int
    ) -> TokenList:
        """What a step of one of the rarer kinds adds."""
        last = len(macro.parameters or ()) - 1
        if step.kind == RAW:
            return arguments[step.argument] if step.argument < len(arguments) else ([], [])
        if step.kind == COMMA:
            if last == len(arguments) or (self._gnu and last == 0 and not arguments[0][0]):
                return [], []
            return [",", *arguments[last][0]], [base + step.index, *arguments[last][1]]
        texts = self._substitute(macro, step.steps, arguments, expanded, base)[0]
        self._spend(sum(map(len, texts)), base)
        return [stringify(texts)], [base + step.index]

    def _paste(self, macro: Macro, texts: list[str], positions: list[int], index: int, pos: int) -> None:
        """Joins the token at `index` to the one before it."""
        left, right = texts[index - 1].rstrip(PAINT), texts[index].strip(MARKS)
        self._spend(len(left) + len(right), pos)
        if len(macro.file.tokenize(left + right)) == 1:
            texts[index - 1 : index + 1] = [left + right]
            positions[index - 1 : index + 1] = [pos]
        elif self._assembly:
            texts[index] = right
        else:
            self.reporter.error(pos, f"pasting '{left.lstrip(' ')}' and '{right}' does not give a valid token")

    def _spend(self, tokens: int, pos: int) -> None:
        self._serial += tokens
        if self._serial > self._limit:
            raise self.reporter.fatal(
                self.reporter.sources.outermost(pos),
                "macro expansion is too large",
                f"the limit is {GROWTH_LIMIT:,} tokens in all, plus {GROWTH_PER_TOKEN} for each token of the source",
            )


def spell(texts: list[str]) -> str:
    """Tokens as they would be written."""
    return "".join(texts).replace(PAINT, "").lstrip(" ")


def quote(text: str) -> str:
    return '"' + _escape(text).replace("\n", "\\n") + '"'


def stringify(texts: list[str]) -> str:
    """The # operator. Only within literals are quotes and backslashes escaped."""
    text = spell([_escape(text) if text[-1] in "\"'" else text for text in texts])
    if (len(text) - len(text.rstrip("\\"))) % 2:  # it would escape the closing quote
        text = text[:-1]
    return f'"{text}"'


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace('"', '\\"')


def _split_arguments(macro: Macro, texts: list[str], positions: list[int], start: int) -> tuple[list[TokenList], int]:
    """Given the index of a call's `(`, returns its arguments and the index after its `)`, or 0 if there is none."""
    arguments: list[TokenList] = []
    commas = len(macro.parameters or ()) - 1 if macro.variadic else len(texts)  # how many may separate arguments
    depth = 0
    start += 1
    for index in range(start, len(texts)):
        if texts[index] in _NESTING:
            change = _NESTING[texts[index]]
            depth += change
            if depth < 0 or not (change or depth or len(arguments) == commas):
                arguments.append((texts[start:index], positions[start:index]))
                start = index + 1
                if depth:
                    return arguments, start
    return arguments, 0


def _end_of_call(tail: list[str], texts: list[str], start: int) -> int:
    """Where in `texts` the call that `tail` began ends: at `start` if it is no call, and -1 if the tokens run out."""
    depth = _depth(tail)
    if not depth and start < len(texts) and texts[start] not in _OPEN:
        return start + (tail[0].lstrip(" ") == "defined")
    return _closing(depth, texts, start)


def _depth(texts: list[str]) -> int:
    return sum(_NESTING.get(text, 0) for text in texts)


def _closing(depth: int, texts: list[str], start: int) -> int:
    """The index after the parenthesis that leaves none open, or -1."""
    for index in range(start, len(texts)):
        depth += _NESTING.get(texts[index], 0)
        if not depth:
            return index + 1
    return -1


def _join_lines(joined_lines: dict[int, int], start: int, end: int) -> None:
    first = start >> LINE_SHIFT
    for line in range(first + 1, (end >> LINE_SHIFT) + 1):
        joined_lines[line] = joined_lines.get(first, first)
