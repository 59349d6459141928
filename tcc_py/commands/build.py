"""`tcc-py build`: sources in, a standalone executable out."""

from ..gcc_flags import CommandLine
from .building import build_files
from .queries import COMMON_FLAGS, answer_query

HELP = f"""\
usage: tcc-py build FILE... [-o OUT] [FLAGS]

Build a standalone x86-64 Linux executable, named after the first file: foo.c gives foo.
FILEs are any mix of .c, .s, .S, .o and .a; '-' reads C from standard input.

output:
  -o OUT                write OUT; '-' is standard output
  --target eir|py|js|tex
                        write foo.eir in ELVM's EIR, or a program in Python, JavaScript or TeX
  -s                    leave out symbols and line numbers

stopping early:
  -E                    print the preprocessed source
  --emit tokens|ast|ir  print the tokens, the typed tree or the IR
  -S                    write assembly to foo.s; -masm=intel for Intel syntax
  -c                    write the object foo.o

{COMMON_FLAGS}
examples:
  tcc-py build -O2 main.c util.c -o app
  tcc-py build -S -O2 -o - foo.c
"""


def main(arguments: list[str]) -> int:
    command = CommandLine(arguments, lines=True)
    return 0 if answer_query(command, HELP) else build_files(command, command.program_name)
