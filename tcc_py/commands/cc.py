"""`tcc-py cc`: the same driver as `build`, with gcc's defaults."""

from ..gcc_flags import CommandLine
from .building import build_files
from .queries import answer_query

HELP = """\
usage: tcc-py cc [FLAGS] FILE...

Stand in for gcc. The output is a static x86-64 Linux executable, a.out unless -o names another.

stages:        -E  -S  -c  -fsyntax-only  -x LANGUAGE  -o OUT  -  @FILE
preprocessor:  -D -U -I -iquote -isystem -idirafter -include -nostdinc -P -dM -Wp,
dependencies:  -M -MM -MD -MMD -MF -MT -MQ -MP
language:      -std= -ansi -ffreestanding -fno-builtin -fcommon -fwrapv -funsigned-char
               -fno-strict-aliasing -fgnu89-inline -pthread
warnings:      -Wall -Wextra -WNAME -Wno-NAME -Werror[=NAME] -w -pedantic
               -fdiagnostics-color[=WHEN] -fdiagnostics-format=json
code:          -O0 -O1 -O2 -O3 -Os -Og -g -fno-inline -masm=intel -j N
assembler:     -Wa, -Xassembler --darwin (assembly written for macOS)
linker:        -l -L -s -e -u -nostdlib -Wl, -Xlinker (see 'tcc-py ld --help')
questions:     -v --version -dumpmachine -dumpversion -print-file-name=
other hosts:   --launcher (the output starts as ./a.out on this machine, through the emulator)

Flags that cannot change what a program does, such as -fPIC, -static and -march=native, are accepted.
Those that would, such as -m32 and -shared, are refused by name.
"""


def main(arguments: list[str]) -> int:
    command = CommandLine(arguments)
    return 0 if answer_query(command, HELP) else build_files(command, "a.out")
