"""Settings, output for scripts, and help."""

import re

from tcc_py.cc import ctype

from ..errors import DebugError
from ..expressions import split_outside_brackets
from .interpreter import COMMANDS, Interpreter, Quit, command, find_command
from .moving import set_arguments

# gdb's settings about its own manners, which scripts often begin with.
_WITHOUT_EFFECT = re.compile(r"(pagination|confirm|print|height|width|verbose|style|debuginfod|listsize)\s+[\w\s-]+")
_CONVERSION = re.compile(r"%([-+ #0]*\d{0,3}(?:\.\d{1,3})?)[hlzjt]*([diuxXocsfegp%])")
_TITLES = {"moving": "Running", "breaking": "Stopping", "examining": "Looking", "scripting": "Other"}
_LONGEST_STRING = 1 << 16


@command("set")
def set_value(shell: Interpreter, text: str) -> None:
    """[var] NAME = VALUE: change a variable, memory or a $register; also 'set args' and 'set disassembly-flavor'"""
    word, _, rest = text.partition(" ")
    if word == "args" and not rest.startswith("="):
        set_arguments(shell.debugger, rest)
        shell.has_moved = True
    elif word == "disassembly-flavor":
        if rest not in ("att", "intel"):
            raise DebugError("The flavors are att and intel.")
        shell.debugger.choose_syntax(rest == "intel")
    elif not _WITHOUT_EFFECT.fullmatch(text):
        expression = rest if word in ("var", "variable") else text
        if not re.search(r"=|\+\+|--", expression):
            raise DebugError(f"There is no setting '{word}', and this is no assignment.")
        shell.debugger.evaluate(re.sub(r"^\{(.*?)\}\s*([^=]+)", r"*(\1 *)(\2)", expression))


def _string(shell: Interpreter, expression: str) -> str:
    value = shell.debugger.evaluate(expression)
    if value.type.kind == ctype.ARRAY and value.type.size >= 0:
        data = value.data
    else:
        memory, address = value.memory, shell.debugger.address_of(expression)
        data = shell.debugger.read(address, memory.accessible(address, _LONGEST_STRING, 1) or 1)
    return data.partition(b"\0")[0].decode("utf-8", "replace")


@command("printf")
def printf(shell: Interpreter, text: str) -> None:
    """FORMAT, VALUES: print a line, as C does"""
    template, *expressions = split_outside_brackets(text, ",")

    def convert(found: re.Match[str]) -> str:
        if found[2] == "%":
            return "%"
        if not expressions:
            raise DebugError("The format needs more values.")
        if found[2] == "s":
            return f"%{found[1]}s" % _string(shell, expressions.pop(0))
        value = shell.debugger.evaluate(expressions.pop(0))
        if found[2] in "feg":
            return f"%{found[1]}{found[2]}" % float(value)
        number = (
            int(value)
            if found[2] in "di"
            else int(value) & (1 << (8 if found[2] == "c" else 8 * max(value.type.size, 4))) - 1
        )
        return hex(number) if found[2] == "p" else f"%{found[1]}{found[2]}" % number

    shell.say(_CONVERSION.sub(convert, _string(shell, template)).removesuffix("\n"))


@command("echo")
def echo(shell: Interpreter, text: str) -> None:
    """TEXT: print a line"""
    shell.say(text.replace("\\n", "\n").removesuffix("\n"))


@command("layout")
def layout(shell: Interpreter, _: str) -> None:
    """: does nothing, since the full screen always shows source, instructions and registers"""
    if shell.shows_places:
        shell.say("The full screen shows all of these: run 'tcc-py debug' in a terminal, without --plain or a script.")


@command("help", "h", "info")
def show_help(shell: Interpreter, name: str) -> None:
    """[COMMAND]: list the commands, or explain one"""
    if name:
        found = find_command(name)[0]
        shell.say(
            f"{found.usage}\n  {found.summary}" + (f"\n  also: {', '.join(found.aliases)}" if found.aliases else "")
        )
        return
    for module, title in _TITLES.items():
        shell.say(f"{title}:")
        for each in COMMANDS.values():
            if each.action.__module__.endswith(module):
                shell.say(f"  {', '.join([each.name, *each.aliases[:1]]):<26} {each.summary}")


@command("quit", "q", "exit")
def leave(shell: Interpreter, _: str) -> None:
    """: leave the debugger"""
    raise Quit
