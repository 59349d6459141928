"""The assembler: GNU assembly text, in AT&T or Intel syntax, to a relocatable object.

read statements (assembler.py) -> size branches and padding (layout.py) -> resolve and relocate (objects.py)
"""

from tcc_py.diagnostics import BuildError, Diagnostic
from tcc_py.elf.model import COMPILED, HAND_WRITTEN, ObjectFile

from .assembler import Assembler, LineCache
from .errors import AsmError
from .objects import ObjectBuilder
from .pieces import Piece, assemble_alone, gather
from .settings import Settings
from .source import pattern
from .symbols import set_symbol
from .unit import Unit
lazy from .darwin import DIRECTIVES
lazy from .lines import own_line_recorder

__all__ = ["LineCache", "Piece", "Settings", "assemble", "assemble_piece", "join_pieces"]


def assemble(
    text: str,
    path: str,
    *,
    origin: int = HAND_WRITTEN,
    warnings: list[Diagnostic] | None = None,
    settings: Settings | None = None,
    cache: LineCache | None = None,
) -> ObjectFile:
    """Raises BuildError. `path` names the text in messages and in the line table."""
    settings = settings or Settings()
    assembler = Assembler(Unit(), settings, cache or LineCache())
    lines = assembler.source.add_file(path, text)
    _prepare(assembler, text)
    try:
        assembler.run(lines)
        if assembler.frame:
            raise AsmError("this .cfi_startproc has no .cfi_endproc", place=assembler.frame.place)
        if assembler.macros:
            assembler.macros.check_closed()
        if not assembler.errors:
            result = ObjectBuilder(assembler.unit, assembler.report, darwin=settings.darwin).build(path, origin)
    except AsmError as error:
        assembler.report(error)
    except RecursionError:
        assembler.report(AsmError("symbols are defined in terms of each other too deeply"))
    if assembler.errors:
        raise BuildError(assembler.diagnostics)
    if warnings is not None:
        warnings += assembler.diagnostics
    return result


def _prepare(assembler: Assembler, text: str) -> None:
    settings = assembler.settings
    for name, value in settings.defsyms.items():
        set_symbol(assembler, name, value)
    if settings.darwin:
        assembler.directives |= DIRECTIVES
        assembler.forget_lines()
    if settings.lines and not (".loc" in text and pattern(r"\.loc\s+[0-9]").search(text)):
        assembler.forget_lines()
        assembler.note_line = own_line_recorder(assembler.unit)


def assemble_piece(text: str, path: str, cache: LineCache | None = None) -> Piece:
    """Does most of the work for some whole lines of a text. What is wrong with them, `join_pieces` reports."""
    return Piece(text, assemble_alone(text, path, cache or LineCache()))


def join_pieces(
    pieces: list[Piece],
    path: str,
    origin: int = COMPILED,
    *,
    warnings: list[Diagnostic] | None = None,
    settings: Settings | None = None,
) -> ObjectFile:
    """Gives what `assemble` would for the pieces' texts joined, and uses the pieces up.

    Of the settings, only `include_dirs` and `may_read` apply.
    """

    def give_up(error: AsmError) -> None:
        raise error

    parts = [piece.unit for piece in pieces if piece.unit]
    if len(parts) == len(pieces):
        try:
            return ObjectBuilder(gather(parts), give_up).build(path, origin)
        except AsmError, RecursionError:
            pass
    reading = Settings(include_dirs=settings.include_dirs, may_read=settings.may_read) if settings else None
    return assemble("".join(piece.text for piece in pieces), path, origin=origin, warnings=warnings, settings=reading)
