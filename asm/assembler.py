"""Reads assembly text into a Unit, a line at a time.

Most lines of a compiler's output have been seen before. So a statement is handled in two steps: it is *translated*
into an action, which depends on its text alone, and the action is *performed*. Actions are remembered by line, and
the commonest is simply the bytes to append. Whatever would change a line's meaning (a constant, a macro, the other
syntax) leaves the remembered lines behind, and a line that uses `.` or `1f` is never remembered.
"""

lazy from collections.abc import Callable, Iterator
lazy from typing import Any

from tcc_py.diagnostics import BuildError, Diagnostic
from tcc_py.elf.constants import SHF_EXECINSTR, SHT_NOBITS

from . import att, data, sections, symbols
from .errors import AsmError, LimitError
from .expressions import NAME, Expressions
from .instructions import emit_branch, emit_code, instruction
from .source import STRING, Source, pattern, split_statements, string_text
from .unit import Fragment, Unit
lazy from . import frames, lines, macros
lazy from .explain import other_language, stray_text, unknown_directive
lazy from .forms import Form
lazy from .frames import Frame
lazy from .intel import parse_operand as parse_intel_operand
lazy from .macros import Macros
lazy from .operands import Operand
lazy from .settings import Settings
lazy from .unit import FragmentKey

# Bytes to append, or a function to call with its argument. None if the work is already done.
type Action = bytes | tuple[Callable[[Assembler, Any], None], Any] | None
type Directive = Callable[[Assembler, str], Action]

MAX_ERRORS = 20
MAX_WARNINGS_A_LINE = 10  # a line in a .rept may be read a million times
MAX_REMEMBERED = 150_000  # lines; a larger table is slower to search than its oldest lines are to translate again
DIRECTIVES: dict[str, Directive] = {**data.DIRECTIVES, **sections.DIRECTIVES, **symbols.DIRECTIVES}

# One label, or one statement with nothing in it that could be a label or an assignment, and at most a `#` comment.
match_plain_line = pattern(
    rf"""[ \t]*([A-Za-z_.][\w.$]*+)(?:(:)[ \t]*+|[ \t]++([^#;"'/:=]*+(?:{STRING}[^#;"'/:=]*+)*+))?(?:#.*)?"""
).fullmatch


class Memory:
    """What has been worked out already, for one syntax."""

    def __init__(self) -> None:
        self.code_lines: dict[str, Action] = {}
        self.data_lines: dict[str, Action] = {}  # kept apart, so that an instruction among data is noticed
        self.operands: dict[str, Operand] = {}
        self.forms: dict[tuple[str, ...], list[Form]] = {}


class LineCache:
    """Translated lines, shared by the files and pieces of one run."""

    def __init__(self) -> None:
        self.att = Memory()
        self.intel = Memory()


class Assembler:
    def __init__(self, unit: Unit, settings: Settings, cache: LineCache) -> None:
        self.unit = unit
        self.settings = settings
        self.cache = cache
        self.source = Source()
        self.expressions = Expressions(unit)
        self.directives = dict(DIRECTIVES)
        self.diagnostics: list[Diagnostic] = []
        self._warnings_at: dict[int, int] = {}
        self.errors = 0
        self.needs_context = False  # whether text before or after this could change its meaning, or be changed by it

        self.cursor: Iterator[tuple[int, str]] = iter(())
        self.pending: list[str] = []  # the rest of this line's statements, last first
        self.place = 0
        self.callers: list[tuple[int, str]] = []  # the macro calls and .include lines that led here

        self.section: FragmentKey = (".text", "", 0)
        self.previous_section = self.section
        self.section_stack: list[tuple[FragmentKey, FragmentKey]] = []
        self.data_with_code: set[str] = set()
        self.note_line: Callable[[Assembler], None] | None = None  # records source lines in place of `.loc`
        self.is_stmt = True
        self.frame: Frame | None = None
        self.macros: Macros | None = None
        self.use_syntax(intel=settings.intel)

    def use_syntax(self, *, intel: bool) -> None:
        self.intel = intel
        self.memory = self.cache.intel if intel else self.cache.att
        self.parse_operand = parse_intel_operand if intel else att.parse_operand
        self.enter(self.unit.current)

    def enter(self, fragment: Fragment) -> None:
        self.unit.current = fragment
        self.known = self.memory.code_lines if fragment.flags & SHF_EXECINSTR else self.memory.data_lines

    def forget_lines(self) -> None:
        """Called when a word has taken on a new meaning."""
        self.needs_context = True
        forms = self.memory.forms
        self.cache = LineCache()
        self.use_syntax(intel=self.intel)
        self.memory.forms = forms

    def run(self, lines: Iterator[tuple[int, str]]) -> None:
        outer = self.cursor, self.pending, self.place
        self.cursor, self.pending = lines, []
        known, output, noting = self.known, self.unit.current.data, self.note_line
        try:
            for place, line in lines:
                action = known.get(line)
                if type(action) is bytes and not noting:
                    output += action
                    continue
                self.place = place
                try:
                    if action is None:
                        action = self.read_line(line)
                    if type(action) is tuple and not noting:
                        action[0](self, action[1])
                    elif action:
                        self.perform(action)
                except AsmError as error:
                    self.pending.clear()
                    self.report(error)
                known, output = self.known, self.unit.current.data
        finally:
            self.cursor, self.pending, self.place = outer

    def perform(self, action: Action) -> None:
        if isinstance(action, tuple):
            if self.note_line and action[0] in (emit_code, emit_branch):
                self.note_line(self)
            action[0](self, action[1])
        elif action:
            if self.note_line:
                self.note_line(self)
            self.unit.current.data += action

    def read_line(self, line: str) -> Action:
        """Returns what is left to perform."""
        known = self.known
        self.expressions.volatile = False
        if plain := match_plain_line(line):
            word, colon, rest = plain.groups()
            if colon:
                symbols.define_label(self, word)
                return None
            rest = rest.rstrip() if rest else ""
            directive = self.directives.get(word)
            action = directive(self, rest) if directive else self.translate(word, rest)
        else:
            place = self.place
            statements = self.statements_of(line)
            if len(statements) != 1 or place != self.place:
                self.pending += reversed(statements)
                while self.pending:
                    self.perform(self.read_statement(self.pending.pop()))
                if not statements and "#" not in line and place == self.place:
                    known[line] = b""
                return None
            action = self.read_statement(statements[0])
        if action is not None and not self.expressions.volatile:
            if len(known) > MAX_REMEMBERED:
                known.clear()
            known[line] = action
        return action

    def statements_of(self, line: str) -> list[str]:
        """Drops comments, and makes each label a statement of its own."""
        try:
            parts, comment = split_statements(line)
        except AsmError as error:
            parts, comment = self._continue_string(line, error)
        if comment.startswith("#") and not parts[0] and not self.callers_expand():
            self.source.follow_line_marker(self.place, comment)
        while comment.startswith("/*"):
            opened = self.place
            self.place, line = next((pair for pair in self.cursor if "*/" in pair[1]), (opened, ""))
            if not line:
                raise AsmError("this comment is never closed", "/*")
            more, comment = split_statements(" " + line.partition("*/")[2])
            parts += more
        statements = []
        for part in parts:
            at = 0
            while ":" in part and (label := pattern(rf"\s*({NAME}|{STRING})\s*:").match(part, at)):
                statements.append(label[1] + ":")
                at = label.end()
            if rest := part[at:].strip():
                statements.append(rest)
        return statements

    def _continue_string(self, line: str, unclosed: AsmError) -> tuple[list[str], str]:
        """As in GNU as, a string may hold line breaks. A compiler that does not escape them relies on it."""
        lines = [line]
        if unclosed.culprit.startswith('"'):
            for _, following in self.cursor:
                lines.append(following)
                if pattern(r'(?<!\\)"').search(following):
                    break
        try:
            statements = split_statements("\n".join(lines))
        except AsmError:
            raise unclosed from None
        self.warn(AsmError("this string runs on past the end of its line", unclosed.culprit, "write \\n for a newline"))
        return statements

    def callers_expand(self) -> bool:
        """Whether the lines being read are a copy, made by a macro or a repeat."""
        return bool(self.callers) and self.callers[-1][1] != ".include"

    def next_statement(self) -> str | None:
        """For a directive that takes the statements after it, such as .macro."""
        while not self.pending:
            self.place, line = next(self.cursor, (self.place, None))
            if line is None:
                return None
            self.pending += reversed(self.statements_of(line))
        return self.pending.pop()

    def read_statement(self, statement: str) -> Action:
        parts = pattern(rf"(?s)({NAME}|{STRING})\s*(:$|==?|)\s*(.*)").match(statement)
        if not parts:
            raise stray_text(statement)
        word, sign, rest = parts.groups()
        if not sign:
            return self.translate(word, rest)
        if sign != ":":
            (symbols.assign if sign == "=" else symbols.assign_formula)(self, word, rest)
            return None
        if word.isdecimal():
            word = self.expressions.numeric_label(word, ":")
        symbols.define_label(self, string_text(word) if word[0] == '"' else word)
        return None

    def translate(self, word: str, rest: str) -> Action:
        directive = self.directives.get(word)
        if directive is None and (word[0] == "." or self.macros):
            directive = self._find_directive(word)
        if directive:
            return directive(self, rest)
        action = instruction(self, word, rest)
        if not self.unit.current.flags & SHF_EXECINSTR:
            self._object_to_code_in_data(word)
        return action

    def _find_directive(self, word: str) -> Directive | None:
        """Directives that many files do without are loaded when first met."""
        name = word.lower()
        if name in self.directives or word[0] != ".":
            return self.directives.get(name)
        module = frames if name.startswith(".cfi_") else lines if name in (".file", ".loc") else macros
        more: dict[str, Directive] = module.DIRECTIVES
        self.directives = more | self.directives
        if name not in more:
            raise unknown_directive(word, self)
        return more[name]

    def _object_to_code_in_data(self, word: str) -> None:
        self.expressions.volatile = True
        fragment = self.unit.current
        note = "write .text before the code" if fragment.name.startswith((".data", ".rodata", ".bss")) else ""
        note = note or f'write .text before the code, or give the section flags: .section {fragment.name},"ax"'
        if fragment.kind == SHT_NOBITS:
            raise AsmError(f"an instruction cannot go in {fragment.name}, which holds only zeros", word, note)
        if fragment.name not in self.data_with_code:
            self.data_with_code.add(fragment.name)
            self.warn(AsmError(f"this code is in {fragment.name}, where running it will crash", word, note))

    def warn(self, problem: AsmError) -> None:
        self.expressions.volatile = True  # so that the same line warns again
        place = self.place if problem.place is None else problem.place
        self._warnings_at[place] = count = self._warnings_at.get(place, 0) + 1
        if count <= MAX_WARNINGS_A_LINE:
            self.diagnostics.append(self._diagnostic("warning", problem))

    def report(self, error: AsmError) -> None:
        if not self.errors and (foreign := other_language(self.source)):
            error = foreign
        self.diagnostics.append(self._diagnostic("error", error))
        self.errors += 1
        if isinstance(error, LimitError) or self.errors >= MAX_ERRORS:
            raise BuildError(self.diagnostics) from None

    def _diagnostic(self, severity: str, problem: AsmError) -> Diagnostic:
        notes = [Diagnostic("note", note) for note in problem.notes]
        place = problem.place
        if place is None:
            place = self.place
            for caller, word in self.callers[:-5:-1]:
                message = "included from here" if word == ".include" else f"in this use of {word}"
                notes.append(Diagnostic("note", message, self.source.locate(caller, word)))
        return Diagnostic(severity, problem.message, self.source.locate(place, problem.culprit), notes)
