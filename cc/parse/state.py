"""The parser's state, which every grammar rule takes as its first argument, `p`.

A mistake that leaves a usable tree is reported with `p.error`, and parsing goes on. After any other, the rule does
`raise p.fail(...)`, and the statement or declaration around it is skipped (see `recovery`).
"""

from ..ctype import CHAR, CHAR_WITHOUT_SIGN, CType
from ..literals import EMBEDDED
from ..options import Options
from ..source import LINE_SHIFT, Note, Reporter
from ..tree import Block, Expr, Function, Global, Label, Local, LocalRef, Switch, TranslationUnit
from .keywords import DECLARATION_WORDS, TYPE_WORDS, keywords_for
from .scope import Scope, Typedef
lazy from .slips import advice

MAX_NESTING = 1024


class Abandon(Exception):
    """Gives up on a statement or declaration whose mistake has been reported."""


class Unclosed(Exception):
    """Gives up on a function that lacks a `}`. The next one begins at token `start`."""

    def __init__(self, start: int) -> None:
        self.start = start


class Barrier:
    """The start of a stretch that no jump may enter: a variable-length array's scope, or a statement expression."""

    __slots__ = ("outer", "pos", "what")

    def __init__(self, what: str, pos: int, outer: Barrier | None) -> None:
        self.what = what
        self.pos = pos
        self.outer = outer


class Body:
    """What is tracked within one function's body."""

    def __init__(self, function: Function, start: int) -> None:
        self.function = function
        self.start = start  # the token after its declarator
        self.labels: dict[str, Label] = {}
        self.placed: dict[Label, Barrier | None] = {}
        self.labels_among_cases: list[Label] = []  # named ones within a switch
        self.jumps: list[tuple[int, Label, Barrier | None]] = []  # each goto
        self.barrier: Barrier | None = None
        self.break_label: Label | None = None
        self.continue_label: Label | None = None
        self.switch: Switch | None = None
        self.switch_barrier: Barrier | None = None


class Parser:
    __slots__ = (
        "aliases",
        "at",
        "block",
        "body",
        "calls",
        "char",
        "constexprs",
        "damaged",
        "declaration_words",
        "defined_tags",
        "depth",
        "emitted_inline",
        "guesses",
        "keywords",
        "known_locals",
        "linked",
        "literals",
        "names",
        "not_inline",
        "options",
        "pack",
        "pack_stack",
        "parenthesized",
        "pending",
        "positions",
        "provisional",
        "quiet",
        "references",
        "reporter",
        "resumed_at",
        "scope",
        "string_types",
        "strings",
        "texts",
        "type_words",
        "unit",
        "warns_of_signs",
        "weak_names",
    )

    def __init__(
        self, texts: list[str], positions: list[int], options: Options, reporter: Reporter, scope: Scope
    ) -> None:
        # The lists are taken over, as they may be huge. Extra end marks let any rule look two tokens ahead.
        texts += "", ""
        positions += positions[-1:] * 2
        self.texts = texts
        self.positions = positions
        self.at = 0
        self.options = options
        self.reporter = reporter
        self.keywords = keywords_for(options)
        self.type_words = {text for text, word in self.keywords.items() if word in TYPE_WORDS}
        self.declaration_words = {text for text, word in self.keywords.items() if word in DECLARATION_WORDS}
        self.char = CHAR if options.signed_char else CHAR_WITHOUT_SIGN
        self.warns_of_signs = reporter.enabled("sign-compare")

        self.unit = TranslationUnit(options)
        self.scope = scope
        self.names = scope.names
        self.linked: dict[str, Global] = {}  # all that has linkage, in scope or not
        self.provisional: dict[Global, bool] = {}  # called but never declared; True if its type is the library's
        self.not_inline: set[Global] = set()  # functions that are somewhere declared without `inline`
        self.emitted_inline: set[Global] = set()  # or with it, but so as to ask for an external definition
        self.strings: dict[tuple[CType, bytes], Global] = {}
        self.string_types: dict[tuple[CType, int], CType] = {}  # by element and size
        self.literals: set[Global] = set()  # compound literals at file scope
        self.constexprs: set[Global | Local] = set()
        self.known_locals: dict[Local, Expr] = {}  # const scalars, with their initializers
        self.defined_tags: set[CType] = set()  # from the `{` of their bodies on
        self.damaged: set[CType] = set()  # structs and enums that lost a member to a mistake
        self.weak_names: list[str] = []  # from #pragma weak
        self.aliases: list[tuple[int, str, str]] = []  # (position, name, what it stands for)
        self.pack = 0  # from #pragma pack
        self.pack_stack: list[tuple[str, int]] = []  # each with its name, or ""

        self.body: Body | None = None
        self.block: Block | None = None
        self.calls: list[Global] = []
        self.references: list[Global] = []
        # What a declarator needs done before its type is used: sizes of variable-length arrays, and their variables.
        self.pending: list[tuple[Local | None, Expr]] = []
        self.parenthesized: Expr | None = None  # the latest expression to stand in parentheses
        self.depth = 0
        self.resumed_at = -1  # where parsing went on after the latest mistake
        self.guesses = 0  # how many warnings have searched for the name that was meant
        self.quiet = 0  # nonzero in code that is never evaluated, where arithmetic can do no harm

    # Tokens.

    @property
    def pos(self) -> int:
        return self.positions[self.at]

    def accept(self, text: str) -> bool:
        if self.texts[self.at] == text:
            self.at += 1
            return True
        return False

    def keyword(self) -> str | None:
        """The keyword that comes next, by its one name."""
        return self.keywords.get(self.texts[self.at])

    def expect(self, text: str) -> None:
        if self.texts[self.at] == text:
            self.at += 1
        else:
            self.missing(text)

    def is_name(self, text: str) -> bool:
        if text.isidentifier():
            return text not in self.keywords
        # Python's idea of an identifier lacks `$` and some of C's Unicode.
        return ("$" in text or not text.isascii()) and text[-1] not in "'\"" and text[0] not in "#.0123456789"

    def name(self, what: str = "a name") -> str:
        text = self.texts[self.at]
        if not self.is_name(text):
            raise self.unexpected(what)
        self.at += 1
        return text

    def starts_type(self, text: str) -> bool:
        return text in self.type_words or type(self.names.get(text)) is Typedef

    def closing(self, at: int) -> int:
        """The index of the bracket that closes the one at `at`, or of the end mark."""
        texts = self.texts
        opener = texts[at]
        closer = ")]}"["([{".index(opener)]
        depth = 0
        while text := texts[at]:
            if text == opener:
                depth += 1
                if depth > MAX_NESTING:
                    raise self.too_deep()
            elif text == closer:
                depth -= 1
                if not depth:
                    break
            at += 1
        return at

    def starts_line(self, at: int) -> bool:
        return self.positions[at] >> LINE_SHIFT != self.positions[at - 1] >> LINE_SHIFT

    def nest(self) -> None:
        """Counts a level of recursion, which the caller takes back with `p.depth -= 1`."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.too_deep()

    # Things that expressions and declarations both make.

    def temporary(self, type: CType, pos: int) -> Local:
        local = Local("", type, pos)
        local.used = local.modified = True
        if self.block:
            self.block.locals.append(local)
        return local

    def temporary_reference(self, type: CType, pos: int) -> LocalRef:
        return LocalRef(type, pos, self.temporary(type, pos))

    def new_global(self, name: str, type: CType, pos: int) -> Global:
        symbol = Global(name, type, pos)
        self.unit.globals.append(symbol)
        return symbol

    def new_literal(self, type: CType, pos: int) -> Global:
        symbol = self.new_global(f".LC{len(self.strings) + len(self.literals)}", type, pos)
        symbol.defined = symbol.used = True
        return symbol

    def take_pending(self, start: int) -> list[Expr]:
        """Takes what declarators have left to do since there were `start` such things."""
        taken = self.pending[start:]
        del self.pending[start:]
        if self.block:
            self.block.locals += [local for local, _ in taken if local]
        return [action for _, action in taken]

    def pin_frame(self) -> None:
        if self.body:
            self.body.function.needs_own_frame = True

    # Mistakes.

    def error(self, pos: int, message: str, *notes: Note, end: int = 0) -> None:
        self.reporter.error(pos, message, *notes, end=end)

    def warn(self, option: str, pos: int, message: str, *notes: Note) -> None:
        self.reporter.warn(option, pos, message, *notes)

    def fail(self, pos: int, message: str, *notes: Note, end: int = 0) -> Abandon:
        self.reporter.error(pos, message, *notes, end=end)
        return Abandon()

    def unsupported(self, pos: int, what: str) -> Abandon:
        return self.fail(pos, f"tcc-py does not support {what}")

    def too_deep(self) -> Exception:
        return self.reporter.fatal(self.pos, f"nested too deeply: the limit is {MAX_NESTING} levels")

    def unexpected(self, wanted: str, *notes: Note) -> Abandon:
        text = self.texts[self.at]
        if self.at == self.resumed_at:  # more of the same mistake
            return Abandon()
        if not text:
            return self.fail(self.positions[max(self.at - 1, 0)], f"expected {wanted} at the end of the input", *notes)
        if text.startswith(EMBEDDED):
            return self.unsupported(self.pos, "so large an #embed anywhere but in the braces of an initializer")
        guess = advice(self, wanted)
        if not guess and wanted.endswith("name") and text in self.keywords:
            guess = [f"'{text}' is a keyword, so it cannot be used as a name"]
        shown = "a string" if text[-1] == '"' else text if text[-1] == "'" else f"'{text}'"
        return self.fail(self.pos, f"expected {wanted} before {shown}", *guess, *notes)

    def missing(self, text: str) -> None:
        """Reports that `text` should come next. A forgotten `;` is taken as read; anything else abandons."""
        if text == ";" and self.at and (self.starts_line(self.at) or self.texts[self.at] in ("}", "")):
            message = f"expected ';' after '{self.texts[self.at - 1]}'"
            self.error(self.positions[self.at - 1], message, *advice(self, "';'"))
            return
        notes: list[Note] = []
        if text in ")]}":
            opener = "([{"[")]}".index(text)]
            depth = 0
            for at in range(self.at - 1, -1, -1):
                depth += (self.texts[at] == text) - (self.texts[at] == opener)
                if depth < 0:
                    notes.append((self.positions[at], f"to match this '{opener}'"))
                    break
        raise self.unexpected(f"'{text}'", *notes)
