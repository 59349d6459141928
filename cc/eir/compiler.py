"""Parsed C files to the text of one EIR program."""

from ..compilation import Compilation
from ..ir.model import Function, Value
from ..ir.ops import CALL, GLOBAL
from .analysis import components
from .emitter import Emitter
from .functions import FunctionWriter
from .linker import Definition, Library, WholeProgram
from .memory import HEAP_END, STACK_TOP, Layout
from .operations import ARGUMENT, MOST_LIMBS
from .program import LARGEST
from .runtime import routines_text


def compile_program(compilations: list[Compilation], library: Library) -> str:
    program = WholeProgram(compilations, library, streams=False)
    if not program.link():
        program = WholeProgram(compilations, library, streams=True)
        program.link()
    layout = Layout(program)
    calls = {definition: _calls_in(function) for definition, function in program.functions()}
    recursive_calls = _recursive_calls(program, calls)
    counts = [len(call.args) for each in calls.values() for call in each]
    counts += [_arguments_read(function) for _, function in program.functions()]
    arguments = layout.take_cells((max(counts) + 2) * MOST_LIMBS)

    routines: dict[str, None] = {}
    code = []
    for number, definition in enumerate(calls):
        emitter = Emitter(layout, f".{number}.", routines)
        code += FunctionWriter(definition, emitter, arguments, recursive_calls[definition]).write()
    code += routines_text(routines)
    defined = {line[:-1] for line in code if line.endswith(":")}
    # The address of a label in code that can never run leads here.
    lost = [f"{each.label}:" for each in layout.entries if each.label not in defined]

    start = [f"mov SP, {LARGEST}", f"mov A, {layout.high // 16 * 16}", f"store A, {STACK_TOP}"]
    start += [f"mov A, {layout.low}", f"store A, {HEAP_END}"]
    opening = ["# Compiled from C by tcc-py.", ".text", "main:", *(f"\t{line}" for line in start)]
    return "\n".join([*opening, *code, *lost, "\texit", *layout.data_lines(), ""])


def _calls_in(function: Function) -> list[Value]:
    return [value for block in function.blocks for value in block.values if value.op is CALL]


def _arguments_read(function: Function) -> int:
    return max((value.imm + 1 for value in function.blocks[0].values if value.op is ARGUMENT), default=0)


def _recursive_calls(program: WholeProgram, calls: dict[Definition, list[Value]]) -> dict[Definition, set[Value]]:
    """For each function, the calls during which it may be entered again.

    A call through a pointer may lead to any function whose address is taken and that reads no more arguments than it
    is given. In the call graph, that number stands for all those functions.
    """
    targets: dict[Value, Definition | int] = {
        call: program.callee(call) or (-1 if call.args[0].op is GLOBAL else len(call.args) - 1)
        for each in calls.values()
        for call in each
    }
    graph: dict[Definition | int, list[Definition | int]] = {
        definition: [targets[call] for call in each] for definition, each in calls.items()
    }
    pointed_at = {each: _arguments_read(function) for each, function in program.functions() if each.address_taken}
    for count in targets.values():
        if isinstance(count, int) and count not in graph:
            graph[count] = [each for each, wanted in pointed_at.items() if wanted <= count]
    leaders = components(graph)
    return {
        definition: {call for call in each if leaders[targets[call]] == leaders[definition]}
        for definition, each in calls.items()
    }
