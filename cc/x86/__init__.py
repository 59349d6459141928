"""The x86-64 back end: IR to assembly text, one function at a time.

It cannot count on folding: an argument may have turned out to be a constant only after the last `simplify`.
"""

from ..ir.model import Function
from ..opt.dead import remove_dead_values
from ..options import Options
from ..source import Reporter
from . import calls, floating, integers, memory  # noqa: F401  (these fill the table of `select`)
from .allocate import allocate_registers
from .division import expand_divisions
from .layout import lay_out_blocks
from .printer import Listing, Printer
from .schedule import postpone_increments
from .select import Selector
from .switches import expand_switches

_LARGEST_FRAME = (1 << 31) - (1 << 16)  # an instruction's offset has 32 bits, and must also reach the arguments


def compile_function(function: Function, number: int, options: Options, reporter: Reporter) -> Listing:
    """`number` sets the function's labels apart from the others' in its file."""
    expand_switches(function)
    if function.optimize:
        expand_divisions(function)
    remove_dead_values(function)
    blocks = lay_out_blocks(function)
    if function.optimize:
        postpone_increments(function)
    frame = Selector(function, number, options, reporter).select(blocks)
    allocation = allocate_registers(list(blocks.values()), frame)
    if frame.adjustment > _LARGEST_FRAME:
        problem = f"the variables of '{function.symbol.name}' take {frame.adjustment:,} bytes of stack"
        raise reporter.fatal(function.pos, f"{problem}, and the limit is 2 GiB; get large arrays from malloc")
    return Printer(frame, allocation, options, reporter.sources).print(list(blocks.values()))
