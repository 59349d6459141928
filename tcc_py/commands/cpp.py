"""`tcc-py cpp`: the preprocessor alone."""

from ..console import UsageError
from ..gcc_flags import CommandLine
from .building import build_files
from .queries import answer_query

HELP = """\
usage: tcc-py cpp [FLAGS] [INPUT [OUTPUT]]

Preprocess INPUT, whatever its name, to OUTPUT. Both default to the standard streams.
The flags are those of 'tcc-py cc', such as -D, -U, -I, -P, -dM and -M.
"""


def main(arguments: list[str]) -> int:
    command = CommandLine(["-E", "-xc", *arguments])
    if answer_query(command, HELP):
        return 0
    if not command.inputs:
        command = CommandLine(["-E", "-xc", *arguments, "-"])
    if len(command.inputs) > (1 if command.output else 2):
        raise UsageError("cpp takes one input and one output")
    if len(command.inputs) == 2:
        command.output = command.inputs.pop()
        command.request.sources.pop()
    return build_files(command, "")
