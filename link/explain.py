"""The linker's messages. Imported only when something is wrong, so it can afford to look around."""

from tcc_py.diagnostics import BuildError, Diagnostic, Location, nearest
from tcc_py.elf import constants as c
from tcc_py.elf.model import UNDEFINED

from .checks import Faults, Reference
from .places import Places
from .program import NOWHERE, Definition, Program

_MAX_ERRORS = 20
_MAX_REFERENCES = 3
_DARWIN_HINT = "macOS puts an underscore before C names and Linux does not; --darwin takes assembly written that way"
_TEXT_HINT = "put a .text directive before the code"


def _note(message: str, location: Location | None = None) -> Diagnostic:
    return Diagnostic("note", message, location)


def _failure(errors: list[Diagnostic], total: int) -> BuildError:
    if total > _MAX_ERRORS:
        errors = [*errors[:_MAX_ERRORS], _note(f"and {total - _MAX_ERRORS} more errors")]
    return BuildError(errors)


def _where_defined(places: Places, definition: Definition) -> Location:
    number, symbol, unit = definition
    return Location(unit.obj.name) if number == NOWHERE else places.location(number, symbol.value)


def _symbol_name(program: Program, reference: Reference) -> str:
    unit = program.owners[reference[0]]
    symbol = unit.bound[reference[2]]
    if symbol.section == UNDEFINED:
        return program.wrapped.get(symbol.name, symbol.name)
    return symbol.name or program.sections[unit.targets[reference[2]]].name or "a local symbol"


def _by_symbol(program: Program, references: list[Reference]) -> dict[str, list[Reference]]:
    grouped: dict[str, list[Reference]] = {}
    for reference in references:
        grouped.setdefault(_symbol_name(program, reference), []).append(reference)
    return grouped


def error_at(program: Program, number: int, offset: int, message: str, *notes: str) -> BuildError:
    places = Places(program)
    return BuildError.at(places.location(number, offset), f"{message}, in {places.context(number, offset)}", *notes)


def overflow(program: Program, reference: Reference, kind: int, value: int, limits: tuple[int, int]) -> BuildError:
    notes = [f"{c.relocation_name(kind)} holds {limits[0]:#x} to {limits[1]:#x}, and the value is {value:#x}"]
    largest = max(program.kept_sections(), key=lambda number: program.sections[number].size)
    if (size := program.sections[largest].size) >= 1 << 28:
        places = Places(program)
        culprit = f"{places.context(largest, 0)} in {program.owners[largest].obj.name}"
        notes.append(f"code and static data must fit in 2 GiB, and {culprit} takes {size:,} bytes; try malloc for it")
    elif limits[1] <= 0xFFFF:
        notes.append("an address needs at least 32 bits: use a wider register or directive")
    message = f"the address of '{_symbol_name(program, reference)}' does not fit its field"
    return error_at(program, reference[0], reference[1], message, *notes)


def duplicate_symbols(program: Program, duplicates: list[tuple[Definition, Definition]]) -> BuildError:
    places = Places(program)
    errors = []
    for first, second in duplicates[:_MAX_ERRORS]:
        name = first[1].name
        here, there = _where_defined(places, second), _where_defined(places, first)
        files = first[2].obj.name, second[2].obj.name
        notes = [_note("first defined here", there)]
        if files[0] == files[1]:
            notes.append(_note(f"{files[0]} is given twice"))
        elif here.line and str(here) == str(there):
            notes.append(_note(f"{files[0]} and {files[1]} both include this definition; in a header, make it static"))
        elif name == "main":
            notes.append(_note("a program has one 'main'; build these files as separate programs"))
        elif name == "_start":
            notes.append(_note("to use your own start-up code, link with -nostartfiles or -nostdlib"))
        elif not program.sections[second[0]].flags & c.SHF_EXECINSTR:
            notes.append(
                _note("define a variable in one file and declare it 'extern' in the others, or make it static")
            )
        errors.append(Diagnostic("error", f"multiple definition of '{name}'", here, notes))
    return _failure(errors, len(duplicates))


def report_faults(program: Program, faults: Faults) -> None:
    """Raises the errors, or adds the warnings."""
    places = Places(program)
    undefined = _by_symbol(program, faults.undefined)
    errors = [_undefined(places, name, references) for name, references in list(undefined.items())[:_MAX_ERRORS]]
    for name in faults.entries_in_data:
        definition = program.definitions[name]
        section = program.sections[definition[0]].name
        message = f"'{name}' is in {section}, which is not executable, so the program would crash as it starts"
        hint = "it is defined as a variable" if definition[1].kind == c.STT_OBJECT else _TEXT_HINT
        errors.append(Diagnostic("error", message, _where_defined(places, definition), [_note(hint)]))
    for references, describe in (
        (faults.thread_mismatches, _thread_mismatch),
        (faults.unloaded, _unloaded),
        (faults.discarded, _discarded),
    ):
        for name, (reference, *_) in list(_by_symbol(program, references).items())[:_MAX_ERRORS]:
            if name not in faults.entries_in_data:
                errors.append(_about(places, "error", reference, *describe(program, name, reference)))
    if errors:
        raise _failure(errors, len(errors) + max(len(undefined) - _MAX_ERRORS, 0))

    if not (program.options.single_segment or program.options.flat_binary):
        for name, (reference, *_) in list(_by_symbol(program, faults.calls_to_data).items())[:_MAX_ERRORS]:
            program.warnings.append(_about(places, "warning", reference, *_call_to_data(program, name, reference)))
    if faults.lacks_entry:
        entry = program.options.entry
        message = f"cannot find the entry symbol '{entry}'; the program will start at the beginning of .text"
        program.warnings.append(Diagnostic("warning", message, None, _suggestions(places, entry)))


def _about(places: Places, severity: str, reference: Reference, message: str, hint: str) -> Diagnostic:
    number, offset, _ = reference
    message = f"{places.context(number, offset)} {message}"
    return Diagnostic(severity, message, places.location(number, offset), [_note(hint)])


def _target(program: Program, reference: Reference) -> int:
    return program.owners[reference[0]].targets[reference[2]]


def _thread_mismatch(program: Program, name: str, reference: Reference) -> tuple[str, str]:
    target = _target(program, reference)
    kinds = "an ordinary variable", "a thread-local variable"
    used, defined = kinds if program.sections[target].flags & c.SHF_TLS else kinds[::-1]
    hint = "include <errno.h> instead of declaring it" if name == "errno" else "declare it the same way in every file"
    return f"uses '{name}' as {used}, but {program.owners[target].obj.name} defines it as {defined}", hint


def _unloaded(program: Program, name: str, reference: Reference) -> tuple[str, str]:
    section = program.sections[_target(program, reference)].name
    hint = f'give the section flags, as in .section {section},"a" ("aw" for variables, "ax" for code)'
    return (
        f"refers to {'something' if name == section else repr(name)} in {section}, which is not loaded into memory",
        hint,
    )


def _discarded(program: Program, name: str, reference: Reference) -> tuple[str, str]:
    hint = "only a group's global symbols can be used from outside it"
    return f"refers to '{name}' in a COMDAT group that another object supplies", hint


def _call_to_data(program: Program, name: str, reference: Reference) -> tuple[str, str]:
    target = _target(program, reference)
    is_variable = program.owners[reference[0]].bound[reference[2]].kind == c.STT_OBJECT
    hint = f"{program.owners[target].obj.name} defines it as a variable" if is_variable else _TEXT_HINT
    return f"calls '{name}', which is in {program.sections[target].name}, where code cannot run", hint


def _undefined(places: Places, name: str, references: list[Reference]) -> Diagnostic:
    program = places.program
    references = sorted(references, key=lambda reference: program.owners[reference[0]].is_libc)
    number, offset, _ = references[0]
    if name == "main" and program.owners[number].is_libc:
        notes = _suggestions(places, name) or [_note("to compile a file without linking it, use -c")]
        return Diagnostic("error", "undefined reference to 'main': the program has no main function", None, notes)
    notes = [
        _note(f"also used in {places.context(other, at)}", places.location(other, at))
        for other, at, _ in references[1:_MAX_REFERENCES]
    ]
    if len(references) > _MAX_REFERENCES:
        notes.append(_note(f"and in {len(references) - _MAX_REFERENCES} more places"))
    notes += _suggestions(places, name)
    message = f"undefined reference to '{name}' in {places.context(number, offset)}"
    return Diagnostic("error", message, places.location(number, offset), notes)


def _suggestions(places: Places, name: str) -> list[Diagnostic]:
    program = places.program
    for unit in program.units:
        for symbol in () if unit.is_libc else unit.obj.symbols:
            if symbol.name == name and symbol.binding == c.STB_LOCAL and symbol.section >= 0:
                how = "it is static, or has no .globl directive"
                location = _where_defined(places, (unit.numbers[symbol.section], symbol, unit))
                return [_note(f"'{name}' is defined here, but other files cannot see it: {how}", location)]
    own = [known for known, definition in program.definitions.items() if not definition[2].is_libc]
    known = dict.fromkeys(own + [*index for index in program.archive_indexes])
    if f"_{name}" in own:
        location = _where_defined(places, program.definitions[f"_{name}"])
        return [_note(f"'_{name}' is defined here", location), _note(_DARWIN_HINT)]
    if name.startswith("_") and name[1:] in known and name != program.options.entry:
        return [_note(f"did you mean '{name[1:]}'?"), _note(_DARWIN_HINT)]
    if name.startswith(".L"):
        return [_note("a label that starts with .L must be defined in the file that uses it")]
    if name.startswith(("_Z", "__cxa_", "__gxx_")):
        return [_note("this is a C++ name, and tcc-py has no C++ library")]
    if mangled := next((other for other in own if other.startswith(f"_Z{len(name)}{name}")), None):
        return [_note(f"it is defined in C++, as '{mangled}'; declare it extern \"C\" there")]
    if name == "_start" and "main" in own:
        return [_note("'main' is defined: link with cc, which adds the start-up code that calls it")]
    near = nearest(name, own) or (None if name == "main" else nearest(name, list(known)))
    return [_note(f"did you mean '{near}'?")] if near and near != name else []
