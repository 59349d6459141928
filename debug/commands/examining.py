"""Looking at values, memory, frames, registers, code and source."""

import re
from collections.abc import Iterator
from itertools import islice

from tcc_py.cc import ctype
from tcc_py.cc.ctype import CType
from tcc_py.emu.machine.paging import READ
from tcc_py.emu.observers import values as words

from .. import registers, views
from ..errors import DebugError
from ..expressions import Evaluation, split_outside_brackets
from ..values import Printer, Value
from .interpreter import Interpreter, command

_FORMAT = re.compile(r"(?:/(\d{0,9})([a-z]*))?\s*(.*)", re.S)
_LETTERS = "xduotzcafs"
_SIZES = {"b": 1, "h": 2, "w": 4, "g": 8}
_MOST_LINES = 10_000
_LISTED = 10
_LONGEST_STRING = 200


def _parse_format(text: str) -> tuple[str, str, str]:
    found = _FORMAT.fullmatch(text)
    assert found
    if unknown := set(found[2] or "") - {*_LETTERS, *_SIZES, "i"}:
        raise DebugError(f'Undefined format "{min(unknown)}". The formats are {" ".join(_LETTERS)} and, for x, i.')
    return found[1] or "", found[2] or "", found[3]


def _letter(letters: str) -> str:
    return next((letter for letter in letters if letter not in _SIZES), "")


def formatted(shell: Interpreter, text: str) -> str:
    """For `display`."""
    count, letters, expression = _parse_format(text)
    if count or _letter(letters) in ("i", "s"):
        return "\n".join([f"x{text}", *_examined(shell, text)])
    return f"{text} = {shell.show(shell.debugger.evaluate(expression), _letter(letters))}"


@command("print", "p", "call", "inspect", "output")
def print_value(shell: Interpreter, text: str) -> None:
    """[/FORMAT] EXPRESSION: show a C expression; a FORMAT is x, d, u, o, t (binary), z, c or a"""
    _, letters, expression = _parse_format(text)
    value = shell.debugger.evaluate(expression or "$")
    if value.type.kind != ctype.VOID:
        shell.say(shell.remember(value, _letter(letters)))


@command("x", repeats=True)
def examine(shell: Interpreter, text: str) -> None:
    """[/COUNT FORMAT SIZE] ADDRESS: show memory, as in x/8xg $rsp; also s for strings and i for instructions"""
    for line in _examined(shell, text):
        shell.say(line)


def _examined(shell: Interpreter, text: str) -> Iterator[str]:
    debugger = shell.debugger
    digits, letters, expression = _parse_format(text)
    address, letter, size = shell.next_examined
    count, letter = min(int(digits or 1), _MOST_LINES), _letter(letters) or letter
    natural = {"c": 1, "a": 8, "f": 8}.get(letter, size)
    size = next((_SIZES[each] for each in letters if each in _SIZES), natural)
    address = debugger.address_of(expression) if expression else address
    printer = Printer(debugger.code.name, "z" if letter == "x" else letter)
    memory = debugger.thread.memory
    per_line = 1 if letter in "is" else 8 if size <= 2 else 16 // size
    for done in range(0, count, per_line):
        debugger.read(address, 1)
        label = printer.address(address)
        if letter == "i":
            yield shell.instruction_line(debugger.code.at(address))
            address = debugger.code.at(address).end
        elif letter == "s":
            yield f"{label}:  {words.string(memory, address, _LONGEST_STRING)}"
            address += min(len(words.peek(memory, address, _LONGEST_STRING).partition(b"\0")[0]) + 1, _LONGEST_STRING)
        else:
            floating = {4: ctype.FLOAT_TYPE, 8: ctype.DOUBLE}.get(size) if letter == "f" else None
            type, shown = floating or ctype.integer_type(size, True), min(per_line, count - done)
            yield f"{label}:  " + "  ".join(printer.show(Value(type, memory, address + size * i)) for i in range(shown))
            address += size * shown
        shell.next_examined = address, letter, size


@command("display")
def display(shell: Interpreter, text: str) -> None:
    """[/FORMAT] EXPRESSION: show it at every stop"""
    if text:
        first = formatted(shell, text) if shell.debugger.step_number else ""
        shell.displays[number := max(shell.displays, default=0) + 1] = text
        shell.say(f"{number}: {first or text}")
    for number in () if text else shell.displays:
        shell.display(number)


@command("undisplay")
def undisplay(shell: Interpreter, numbers: str) -> None:
    """[N...]: stop showing these, or all"""
    shell.displays = {n: text for n, text in shell.displays.items() if numbers and str(n) not in numbers.split()}


@command("whatis")
def whatis(shell: Interpreter, text: str) -> None:
    """EXPRESSION: its type"""
    shell.say(f"type = {Evaluation(shell.debugger, shell.debugger.frame).type_of(text)}")


@command("ptype", "pt")
def ptype(shell: Interpreter, text: str) -> None:
    """EXPRESSION|TYPE: the type in full, with the offsets of its members"""
    type = inner = Evaluation(shell.debugger, shell.debugger.frame).type_of(_parse_format(text)[2])
    if type.kind == ctype.FUNCTION:
        shell.say(f"type = {type}")
        return
    while inner.kind in (ctype.POINTER, ctype.ARRAY):
        inner = inner.base
    name = ctype.spell(inner.unqualified, typedefs=False)
    shell.say(
        "type = " + ctype.spell(type, typedefs=False).replace(name, name + _body(inner), 1).replace(" <anonymous>", "")
    )


def _body(type: CType) -> str:
    if type.enumerators is not None:
        return " {" + ", ".join(f"{name} = {value}" for name, value in type.enumerators) + "}"
    if type.kind not in (ctype.STRUCT, ctype.UNION) or type.size < 0:
        return ""
    lines = [" {"]
    for field in type.members:
        declaration = ctype.spell(field.type, field.name) + (f" : {field.bit_width};" if field.bit_width >= 0 else ";")
        lines.append(f"    {declaration:<35} /* offset {field.offset} */")
    return "\n".join([*lines, "}"])


# Frames.


@command("backtrace", "bt", "where", "info stack")
def backtrace(shell: Interpreter, text: str) -> None:
    """[full] [N]: the calls that led here, innermost first; with their locals, if full"""
    limit, full = shell.number(text.replace("full", "").strip(), 100), "full" in text.split()
    frames = shell.debugger.frames()
    for frame in islice(frames, max(limit, 0)):
        shell.say(f"#{frame.level:<2} {shell.frame_text(frame)}")
        for name, is_parameter, value in frame.variables() if full else ():
            if not is_parameter:
                shell.say(f"        {name} = {Printer(shell.debugger.code.name).brief(value)}")
    if next(frames, None):
        shell.say("(More frames follow.)")


@command("frame", "f")
def frame(shell: Interpreter, level: str) -> None:
    """[N]: select a frame of the backtrace, or show the selected one"""
    selected = shell.debugger.select_frame(shell.number(level, shell.debugger.frame.level))
    shell.tell_place(f"#{selected.level:<2} ")


@command("up", repeats=True)
def up(shell: Interpreter, count: str) -> None:
    """[N]: select the caller"""
    frame(shell, str(shell.debugger.frame.level + shell.number(count)))


@command("down", repeats=True)
def down(shell: Interpreter, count: str) -> None:
    """[N]: select the frame that this one called"""
    frame(shell, str(shell.debugger.frame.level - shell.number(count)))


def _variables(shell: Interpreter, parameters: bool) -> None:
    selected = shell.debugger.frame
    chosen = [each for each in selected.variables() if each.is_parameter == parameters]
    for name, _, value in chosen:
        shell.say(f"{name} = {Printer(shell.debugger.code.name).brief(value)}")
    if not chosen:
        shell.say(f"No {'arguments' if parameters else 'locals'}." if selected.scopes else "No debug information here.")


@command("info locals")
def locals_(shell: Interpreter, _: str) -> None:
    """: the selected frame's variables"""
    _variables(shell, parameters=False)


@command("info args")
def arguments(shell: Interpreter, _: str) -> None:
    """: its parameters"""
    _variables(shell, parameters=True)


@command("info frame", "info f")
def draw_frame(shell: Interpreter, _: str) -> None:
    """: its part of the stack, slot by slot"""
    selected = shell.debugger.frame
    shell.say(f"#{selected.level:<2} {shell.frame_text(selected)}")
    for slot in views.slots(shell.debugger.code, selected):
        shell.say(f"{slot.address:#x}  {views.offset_in(selected, slot.address):<8} {slot.name:<15} {slot.text}")


@command("info registers", "info r", "info all-registers")
def list_registers(shell: Interpreter, names: str) -> None:
    """[NAME...]: the general registers, or these"""
    debugger = shell.debugger
    for name in names.replace("$", "").split() or [*registers.IN_GDB_ORDER, "eflags"]:
        if name not in registers.PARTS:
            raise DebugError(f"There is no register named '{name}'.")
        value = debugger.evaluate(f"${name}")
        if value.type.size > 8:
            shell.say(f"{name:<8} {value}")
        else:
            is_flags = name.endswith("flags")
            hint = (
                f"[ {' '.join(registers.flag_names(value.bits))} ]"
                if is_flags
                else views.meaning(debugger.code, value.bits)
            )
            shell.say(f"{name:<8} {value.bits:<#19x} {hint}".rstrip())


@command("info threads")
def list_threads(shell: Interpreter, _: str) -> None:
    """: the threads of all the program's processes"""
    debugger = shell.debugger
    for number, each in enumerate(debugger.threads, 1):
        innermost = debugger.fresh_frame(each)
        own = next((frame for frame in islice(innermost.and_callers(), 64) if frame.is_users), innermost)
        waits = f", in {each.call.definition.name}" if each.call else ""
        mark = "*" if each is debugger.thread else " "
        shell.say(f"{mark} {number:<3} process {each.process.pid}, thread {each.tid}{waits}: {shell.frame_text(own)}")


@command("thread", "t")
def thread(shell: Interpreter, number: str) -> None:
    """N: look at another thread"""
    threads = shell.debugger.threads
    if not 0 < (index := shell.number(number, threads.index(shell.debugger.thread) + 1)) <= len(threads):
        raise DebugError(f"There is no thread {index}.")
    shell.debugger.select_thread(threads[index - 1])
    frame(shell, "0")


# Code and source.


@command("disassemble", "disas", "disass")
def disassemble(shell: Interpreter, text: str) -> None:
    """[/s] [FUNCTION | START,END | START,+SIZE]: show instructions; with /s, under their source lines"""
    debugger = shell.debugger
    with_source = bool(re.match(r"/\w*[sm]", text))
    first, *last = split_outside_brackets(re.sub(r"^/\w*", "", text).strip(), ",")
    pc = debugger.address_of(first) if first else debugger.frame.pc
    start = pc if first else debugger.frame.place
    debugger.read(start, 1)
    program = debugger.programs.at(debugger.thread.memory, start)
    function = program and program.function_at(start)
    if last:
        end = debugger.address_of(last[0].strip()) + (start if last[0].strip().startswith("+") else 0)
    else:
        start, end = (function.start, function.end) if function else (pc, pc + 64)
    line = None
    end = start + debugger.thread.memory.accessible(start, min(max(end - start, 0), 8 * _MOST_LINES), READ)
    for instruction in debugger.code.between(start, end):
        if with_source and instruction.line and instruction.line != line:
            line = instruction.line
            shell.say(f"{line[1]}\t{debugger.code.source_line(line)}")
        shell.say(shell.instruction_line(instruction))


@command("list", "l", repeats=True)
def list_source(shell: Interpreter, text: str) -> None:
    """[PLACE | FIRST,LAST]: show source lines"""
    debugger, program = shell.debugger, shell.debugger.program
    if span := re.fullmatch(r"(?:(.+):)?(\d{1,9})(?:\s*,\s*(\d{1,9}))?", text):
        path = program.path_named(span[1]) if span[1] else debugger.default_path
        first = int(span[2]) - (0 if span[3] else _LISTED // 2)
    elif shell.next_listed and not text:
        path, first = shell.next_listed
    else:
        line = None if text or debugger.result else debugger.frame.line
        line = line or program.line_at(min(debugger.resolve(text)) if text else program.main or program.image.entry)
        if line is None:
            raise DebugError("There is no source for this. 'disassemble' shows the instructions.")
        path, first = line[0], line[1] - _LISTED // 2
    first, lines = max(first, 1), program.source(path)
    if first > len(lines):
        raise DebugError(
            f'"{path}" has {len(lines)} lines.' if lines else f"Cannot read {path}. Grant its folder with --dir."
        )
    last = min(int(span[3]) if span and span[3] else first + _LISTED - 1, len(lines))
    for number in range(first, last + 1):
        shell.say(f"{number}\t{lines[number - 1].rstrip()}")
    shell.next_listed = path, last + 1


@command("info functions")
def list_functions(shell: Interpreter, text: str) -> None:
    """[TEXT]: the program's functions, or those with this in their names"""
    program = shell.debugger.program
    for function in sorted(set(program.functions), key=lambda function: function.start):
        line = program.line_at(function.start)
        if text in function.name and (text or line or not program.paths):
            shell.say(f"{function.start:#x}  {function.name}" + (f"  {line[0]}:{line[1]}" if line else ""))


@command("info symbol")
def symbol(shell: Interpreter, text: str) -> None:
    """ADDRESS: what is there"""
    address = shell.debugger.address_of(text)
    region = shell.debugger.thread.memory.region_at(address)
    where = region.name or "a mapping" if region else "no mapping"
    shell.say(f"{Printer(shell.debugger.code.name).address(address)} is in {where}")


@command("info proc", "info mappings")
def mappings(shell: Interpreter, _: str) -> None:
    """[mappings]: the address space"""
    for region in shell.debugger.thread.memory.regions:
        shell.say(f"{region.start:#14x} {region.end:#14x} {region.rights} {region.name}")


@command("strings")
def strings(shell: Interpreter, text: str) -> None:
    """[TEXT]: the text in the program's data, with its addresses; or, anywhere in memory, that with this in it"""
    debugger = shell.debugger
    memory, program = debugger.thread.memory, debugger.program
    sections = [section for section in program.executable.sections if section.name in (".rodata", ".data")]
    spans = [
        (section.address + program.bias, debugger.read(section.address + program.bias, section.size))
        for section in sections
    ]
    if text or not spans:
        regions = [region for region in memory.regions if region.protection & READ and not region.shared]
        spans = [(address, bytes(data)) for region in regions for address, data in memory.written(region)]
    wanted = text.strip('"').encode("utf-8", "surrogateescape")
    found = ((start + each.start(), each[0]) for start, data in spans for each in re.finditer(rb"[ -~\t\n]{4,}", data))
    for address, data in islice(((at, data) for at, data in found if wanted in data), _MOST_LINES):
        shell.say(f"{address:#x}  {words.quote(data, _LONGEST_STRING)}")
