"""Translation phase 4: walks the outline of a file, carrying out its directives and expanding its text."""

from collections.abc import Callable

from tcc_py.diagnostics import nearest

from ..literals import LiteralError, string_literal
from ..options import Options
from ..source import LINE_SHIFT, Reporter
from .conditions import evaluate
from .expand import MARKS, Expander, Output, spell
from .headers import Header, HeaderCache, HeaderSearch
from .macros import Macro, MacroError, is_name, parse_definition
from .operators import Operators
from .outline import BRANCHES, OPENERS, TEXT, Item, Outline, TokenList
from .pragmas import Pragmas
from .predefined import predefined_macros
lazy from .embed import embed

MAX_INCLUDE_DEPTH = 200
MAX_INCLUDES = 100_000  # a few headers that each include the next twice would otherwise never end
ENTER, RETURN = 1, 2  # the flags of line markers

type Dependency = tuple[str, bool]  # a path, and whether it is a system header


class Preprocessor:
    """Preprocesses one translation unit. `as_text` keeps what only -E needs."""

    def __init__(
        self, options: Options, reporter: Reporter, cache: HeaderCache, *, as_text: bool = False, assembly: bool = False
    ) -> None:
        self.options = options
        self.reporter = reporter
        self.as_text = as_text
        self.search = HeaderSearch(options, cache, assembly)
        self.expander = Expander(reporter, options.gnu, assembly)
        self.expander.macros.update(predefined_macros(options, assembly, cache))
        self.expander.joined_lines = {} if as_text else None
        self.pragmas = Pragmas(self)
        self.output = Output()
        self.dependencies: dict[str, bool] = {}
        self.file_changes: list[tuple[int, int, int]] = []  # an index into the output, a position, ENTER or RETURN
        self.depth = 0  # of #include
        self._operators = Operators(self)
        self._assembly = assembly
        self._includes = 0
        # The file being read, and the position of its line 0.
        self.header = Header("")
        self._outline: Outline
        self._base = 0

    def run(self, path: str, data: bytes) -> TokenList:
        """Returns the tokens, spelt as the expander spells them."""
        for macro in self._operators.macros(path):
            self.expander.define(macro)
        main = Header(path)
        outline = self.search.outline(main, data)
        self.dependencies[path] = False
        base = self.reporter.sources.add_file(outline.file, outline.line_count, 0)
        try:
            self._read_command_line()
            self._read(main, outline, base)
        except RecursionError:
            pos = self.reporter.sources.expansions[-1][1] if self.reporter.sources.expansions else 0
            raise self.reporter.fatal(pos, "macros or #if operands are nested too deeply") from None
        self.expander.end_text()
        return self.output.finish()

    def _read_command_line(self) -> None:
        lines = [f"#undef {name}" if body is None else f"#define {name} {body}" for name, body in self.options.macros]
        lines += [f'#include "{path}"' for path in self.options.forced_includes]
        header = Header("<command-line>")
        for line in lines:
            # Each is a file of its own, so that no backslash or comment in one can reach the next.
            outline = self.search.outline(header, line.partition("\n")[0].encode("utf-8", "surrogateescape"))
            self._read(header, outline, self.reporter.sources.add_file(outline.file, outline.line_count, 0))

    def _read(self, header: Header, outline: Outline, base: int) -> None:
        self.header, self._outline, self._base = header, outline, base
        if outline.file.open_comment:
            raise self.reporter.fatal_at(outline.file.open_comment, "unterminated comment")
        if outline.mistake:
            pos = base + (outline.mistake[0] << LINE_SHIFT)
            raise self.reporter.fatal(pos, outline.mistake[1], end=pos + 1)
        items = outline.items
        index = 0
        while index < len(items):
            item = items[index]
            # A handler returns the index of the item to go on with, unless that is the next.
            index = _HANDLERS.get(item.name, Preprocessor._unknown)(self, item) or index + 1

    def _pos(self, item: Item, token_index: int = 1) -> int:
        """The position of a directive's name, or of another of its tokens."""
        return self._base + (item.line << LINE_SHIFT) + token_index

    def _tokens(self, item: Item) -> TokenList:
        return item.tokens(self._outline.file, self._base)

    def _text(self, item: Item) -> None:
        self.expander.expand_text(*self._tokens(item), self.output)

    def _unknown(self, item: Item) -> None:
        near = nearest(item.name, [name for name in _HANDLERS if name is not TEXT])
        notes = [f"did you mean '#{near}'?"] if near else []
        self.reporter.error(self._pos(item), f"invalid preprocessing directive #{item.name}", *notes)

    def _extra_tokens(self, item: Item, pos: int, option: str = "") -> None:
        self.reporter.warn(option, pos, f"extra tokens at end of #{item.name}")

    # Macros.

    def _define(self, item: Item) -> None:
        if item.macro is None:
            try:
                item.macro = parse_definition(item.text, self._outline.file, item.line, self._assembly)
            except MacroError as error:
                self.reporter.error(self._pos(item, error.args[1]), error.args[0])
                return
        old = self.expander.macros.get(item.macro.name)
        if old is not None and old is not item.macro:
            self._check_redefinition(old, item.macro, self._pos(item, 2))
        self.expander.define(item.macro)

    def _check_redefinition(self, old: Macro, new: Macro, pos: int) -> None:
        if old.compute or old.signature() != new.signature():
            note = (old.locate(), "the previous definition is here") if old.line else "it is a predefined macro"
            self.reporter.warn("", pos, f"'{new.name}' redefined", note)

    def _undef(self, item: Item) -> None:
        self.expander.undefine(self._macro_name(item))

    def _macro_name(self, item: Item) -> str:
        name = item.text.strip(" ")
        if is_name(name):
            return name
        texts, positions = self._tokens(item)
        if not texts:
            self.reporter.error(self._pos(item), f"no macro name given in #{item.name}")
        elif not is_name(name := texts[0].strip(MARKS)):
            self.reporter.error(positions[0], "macro names must be identifiers")
        else:
            self._extra_tokens(item, positions[1])
        return name

    # Conditionals.

    def _choose_branch(self, item: Item) -> int | None:
        """Goes into the first branch that holds, or on to the #endif."""
        index = None
        while item.name != "endif" and not self._holds(item):
            index = item.next_branch
            item = self._outline.items[index]
        return index if index is None or item.name == "endif" else index + 1

    def _holds(self, item: Item) -> bool:
        if item.name.endswith("def"):
            return (self._macro_name(item) in self.expander.macros) != item.name.endswith("ndef")
        if item.name == "else":
            self._check_label(item)
            return True
        self.expander.define(self._operators.defined)
        tokens = self.expander.expand_all(*self._tokens(item))
        self.expander.undefine("defined")
        if tokens[0] and tokens[0][-1].strip(MARKS) == "defined":
            self.reporter.error(tokens[1][-1], "'defined' must be followed by one macro name")
        return evaluate(tokens, self._pos(item), self.options, self.reporter) != 0

    def _leave_branch(self, item: Item) -> int:
        """The branch that was chosen ends here."""
        while (following := self._outline.items[item.next_branch]).name != "endif":
            item = following
        return item.next_branch

    def _check_label(self, item: Item) -> None:
        if item.text.strip(" "):
            self._extra_tokens(item, self._pos(item, 2), "endif-labels")

    # Files.

    def header_name(self, tokens: TokenList, pos: int) -> tuple[str, bool, TokenList]:
        """Reads `"name"` or `<name>`. Returns the name, whether it is in angle brackets, and the tokens after it."""
        texts, positions = tokens
        if not spell(texts[:1]).startswith(('"', "<")):
            texts, positions = self.expander.expand_all(texts, positions)
        first = spell(texts[:1])
        if len(first) > 2 and first[0] == '"':
            return first[1:-1], False, (texts[1:], positions[1:])
        if first.startswith("<"):
            for end, text in enumerate(texts, 1):
                if text.endswith(">") and end > 2:
                    return spell(texts[:end])[1:-1], True, (texts[end:], positions[end:])
            raise self.reporter.fatal(positions[-1], "expected a file name and '>'")
        notes = [] if first.isascii() else ["the brackets or quotes must be plain ASCII"]
        raise self.reporter.fatal(positions[0] if positions else pos, 'expected "FILENAME" or <FILENAME>', *notes)

    def find(self, name: str, angled: bool, pos: int, end: int, following: bool = False) -> Header:
        """Finds a file that the translation unit depends on."""
        header = self.search.find(name, angled, self.header, following)
        if header is None:
            notes = self.search.explain_failure(name, angled, self.header)
            raise self.reporter.fatal(pos, f"{name}: No such file or directory", *notes, end=end)
        self.dependencies.setdefault(header.path, header.is_system)
        return header

    def _include(self, item: Item) -> None:
        pos = self._pos(item, 2)
        tokens = self._tokens(item)
        name, angled, rest = self.header_name(tokens, pos - 1)
        if rest[0]:
            self._extra_tokens(item, rest[1][0])
        header = self.find(name, angled, pos, tokens[1][-1], item.name == "include_next")
        if self.pragmas.was_included_once(header.path):
            return
        self._includes += 1
        if self.depth == MAX_INCLUDE_DEPTH or self._includes > MAX_INCLUDES:
            excess = f"nested {self.depth} deep" if self._includes <= MAX_INCLUDES else f"run {MAX_INCLUDES:,} times"
            note = "a header that includes itself, directly or not, needs an include guard or #pragma once"
            raise self.reporter.fatal(pos, f"#include is {excess}, which is the limit", note, end=tokens[1][-1])
        try:
            outline = self.search.load(header)
        except OSError as error:
            raise self.reporter.fatal(pos, f"{header.path}: {error.strerror}") from None
        base = self.reporter.sources.add_file(outline.file, outline.line_count, pos)
        includer = self.header, self._outline, self._base
        self.file_changes.append((len(self.output.texts), base + (1 << LINE_SHIFT), ENTER))
        self.depth += 1
        self._read(header, outline, base)
        self.depth -= 1
        self.file_changes.append((len(self.output.texts), pos + (1 << LINE_SHIFT), RETURN))
        self.header, self._outline, self._base = includer

    def _embed(self, item: Item) -> None:
        self.expander.expand_text(*embed(self, self._tokens(item), self._pos(item)), self.output)

    # Line numbers.

    def _line(self, item: Item) -> None:
        """Both `#line 12 "name"` and the marker `# 12 "name" flags`, which has no name, like the null directive."""
        texts, positions = self._tokens(item)
        if item.name:
            texts, positions = self.expander.expand_all(texts, positions)
        elif not texts:
            return
        words = [text.strip(MARKS) for text in texts] or [""]
        digits = words[0].replace("'", "")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 20):
            message = "#line takes a line number" if item.name else f"invalid preprocessing directive #{words[0]}"
            self.reporter.error(self._pos(item), message)
            return
        path = self._file_name(words[1], positions[1]) if len(words) > 1 else None
        is_system = None if item.name or path is None else "3" in words[2:]
        following = item.line + 1
        while following - 1 in self._outline.file.spliced_lines:
            following += 1
        self.reporter.sources.renumber(self._base + (following << LINE_SHIFT), int(digits) % (1 << 32), path, is_system)

    def _file_name(self, text: str, pos: int) -> str | None:
        try:
            if len(text) > 1 and text[0] == '"':
                return string_literal([text], lambda option, message: None)[0].decode("utf-8", "surrogateescape")
            self.reporter.error(pos, "a file name in double quotes must follow the line number")
        except LiteralError as error:
            self.reporter.error(pos, str(error))
        return None

    def become_system_header(self, pos: int) -> None:
        if self.depth:
            sources = self.reporter.sources
            sources.renumber(pos, sources.file_and_line(pos)[1], is_system=True)

    # The rest.

    def _pragma(self, item: Item) -> None:
        texts = self.pragmas.run(self._tokens(item)[0], self._pos(item))
        self.output.add(texts, [self._pos(item)] * len(texts))

    def _error(self, item: Item) -> None:
        self.reporter.error(self._pos(item), f"#error {spell(self._tokens(item)[0])}".rstrip())

    def _warning(self, item: Item) -> None:
        self.reporter.warn("cpp", self._pos(item), f"#warning {spell(self._tokens(item)[0])}".rstrip())

    def _ignore(self, item: Item) -> None:
        pass


_HANDLERS: dict[str, Callable[[Preprocessor, Item], int | None]] = {
    TEXT: Preprocessor._text,
    "define": Preprocessor._define,
    "undef": Preprocessor._undef,
    **dict.fromkeys(OPENERS, Preprocessor._choose_branch),
    **dict.fromkeys(BRANCHES, Preprocessor._leave_branch),
    "endif": Preprocessor._check_label,
    "include": Preprocessor._include,
    "include_next": Preprocessor._include,
    "embed": Preprocessor._embed,
    "line": Preprocessor._line,
    "": Preprocessor._line,
    "pragma": Preprocessor._pragma,
    "error": Preprocessor._error,
    "warning": Preprocessor._warning,
    "ident": Preprocessor._ignore,
    "sccs": Preprocessor._ignore,
}
