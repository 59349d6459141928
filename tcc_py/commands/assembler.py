"""`tcc-py as`: the assembler alone, with GNU as's flags."""

from ..console import UsageError
from ..files import expand_response_files, read_input
from ..gcc_flags import CommandLine, next_word
from ..request import ASSEMBLY
from .building import build_files
from .queries import answer_query

HELP = """\
usage: tcc-py as [FLAGS] [FILE...]

Assemble x86-64 code in GNU syntax, AT&T or Intel, into one ELF object. With no FILE, read standard input.

  -o OUT                write OUT (the default is a.out)
  -I DIR                look in DIR for .include and .incbin
  --defsym NAME=VALUE   define a symbol
  -g                    add line numbers
  -msyntax=intel        start in Intel syntax
  --darwin              the assembly was written for macOS: _main, L labels, .literal8 and so on
  -W                    no warnings
"""

# These cannot change the object's code or data.
_HARMLESS = ("--64", "-c", "-Qy", "-Qn", "--noexecstack", "-mnaked-reg", "--warn", "--fatal-warnings")
_HARMLESS_FAMILIES = ("-march=", "-mtune=", "-mrelax-relocations=", "-mx86-used-note=", "-mmnemonic=", "--compress-")


def main(arguments: list[str]) -> int:
    command = CommandLine(["-c", "-o", "a.out"])
    paths = read_flags(expand_response_files(arguments), command)
    command.inputs = paths
    if answer_query(command, HELP):
        return 0
    paths = paths or ["-"]
    command.inputs, command.merged_inputs = paths[:1], paths[1:]
    command.request.add_input(paths[0], ASSEMBLY, _concatenate(paths))
    return build_files(command, "")


def read_flags(arguments: list[str], command: CommandLine) -> list[str]:
    """Apply GNU as's flags, here or after `cc -Wa,`. Returns the files among them."""
    request = command.request
    paths = []
    words = iter(arguments)
    for word in words:
        if word in ("-", "--") or not word.startswith("-"):
            paths.append("-" if word == "--" else word)
        elif word.startswith("-o"):
            command.output = word[2:] or next_word(word, words)
        elif word.startswith("-I"):
            request.assembler_dirs.append(word[2:] or next_word(word, words))
        elif word.partition("=")[0] == "--defsym":
            name, value = _symbol(word.partition("=")[2] or next_word(word, words))
            request.assembler_symbols[name] = value
        elif word.startswith(("-g", "--g")):
            request.options.lines = True
        elif word in ("-msyntax=intel", "-msyntax=att"):
            request.assembler_intel = word == "-msyntax=intel"
        elif word == "--darwin":
            request.darwin = True
        elif word in ("-W", "--no-warn"):
            request.options.silent = True
        elif word in ("-v", "-V", "-version"):
            command.verbose = True
        elif word in ("--help", "-h", "--version"):
            command.query = word
        elif word in ("--32", "--x32"):
            raise UsageError(f"'{word}' is not supported", "tcc-py makes 64-bit programs only")
        elif word == "-arch" and next_word(word, words) == "x86_64":
            pass
        elif word not in _HARMLESS and not word.startswith(_HARMLESS_FAMILIES):
            raise UsageError(f"the assembler has no option '{word}'", "'tcc-py as --help' lists its options")
    return paths


def _symbol(definition: str) -> tuple[str, int]:
    name, _, value = definition.partition("=")
    try:
        return name, int(value, 0)
    except ValueError:
        raise UsageError(f"--defsym takes NAME=NUMBER, not '{definition}'") from None


def _concatenate(paths: list[str]) -> bytes:
    """Several files are one program. A line marker before each keeps messages pointing at the right one."""
    first, *rest = paths
    markers = ['\n# 1 "{}"\n'.format(path.replace("\\", "\\\\").replace('"', '\\"')) for path in rest]
    parts = [
        marker.encode("utf-8", "surrogateescape") + read_input(path) for marker, path in zip(markers, rest, strict=True)
    ]
    return b"".join([read_input(first), *parts])
