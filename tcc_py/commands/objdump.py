"""`tcc-py objdump`: shows what is in objects, archives and executables, as GNU objdump does."""

import argparse
import os
import sys
from collections.abc import Iterator
from functools import cache
from itertools import batched
lazy from typing import NoReturn

from .. import __version__, files
from ..console import UsageError
from ..elf.archive import Archive, is_archive
from ..elf.file import ElfFile, encode_name
from ..elf.listing import CodeStyle, Listing

_BATCH = 1000  # lines written at once
_SWITCHES = (
    ("-d", "--disassemble-code", "disassemble the code"),
    ("-D", "--disassemble-all", "disassemble every section"),
    ("-S", "--source", "disassemble, with the source lines among the code"),
    ("-l", "--line-numbers", "with -d, say which line the code came from"),
    ("-t", "--syms", "list the symbols"),
    ("-r", "--reloc", "list the relocations; with -d, among the code"),
    ("-s", "--full-contents", "show the sections' bytes"),
    ("-h", "--section-headers", "list the sections"),
    ("-f", "--file-headers", "show the file's type and entry point"),
    ("-x", "--all-headers", "the same as -f -h -t -r"),
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, "'tcc-py objdump --help' lists the options")


def _parser() -> argparse.ArgumentParser:
    description = "Shows what is in x86-64 objects, archives and executables."
    parser = _Parser(
        prog="tcc-py objdump", usage="%(prog)s OPTION... [FILE...]", description=description, add_help=False
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="default: a.out")
    for short, long, text in _SWITCHES:
        parser.add_argument(short, long, action="store_true", help=text)
    parser.add_argument("--disassemble", metavar="SYMBOL", default="", help="disassemble one function")
    parser.add_argument("-M", "--disassembler-options", default="att", metavar="intel|att", help="default: att")
    parser.add_argument("-j", "--section", action="append", default=[], metavar="NAME", help="show only this section")
    parser.add_argument("--no-show-raw-insn", action="store_true", help="leave out the instructions' bytes")
    parser.add_argument("-w", "-z", "-C", "--wide", "--show-raw-insn", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("-v", "-V", "--version", action="version", version=f"tcc-py objdump {__version__}")
    parser.add_argument("-H", "--help", action="help", help="show this help")
    return parser


def main(arguments: list[str]) -> int:
    # Without `=`, --disassemble takes no symbol.
    words = ["-d" if word == "--disassemble" else word for word in files.expand_response_files(arguments)]
    options = _parser().parse_intermixed_args(words)
    if options.all_headers:
        options.file_headers = options.section_headers = options.syms = options.reloc = True
    style = _code_style(options)
    if not (
        style
        or options.file_headers
        or options.section_headers
        or options.syms
        or options.reloc
        or options.full_contents
    ):
        raise UsageError("say what to show, with at least one of -d, -t, -r, -s, -h and -f")
    for path in options.files or ["a.out"]:
        data = files.read_input(path)
        members = Archive(data, path).members() if is_archive(data) else [(path, data)]
        if is_archive(data):
            sys.stdout.buffer.write(encode_name(f"In archive {path}:\n"))
        for name, body in members:
            for batch in batched(_report(ElfFile(body, name), options, style), _BATCH, strict=False):
                sys.stdout.buffer.write(encode_name("\n".join(batch) + "\n"))
    return 0


def _code_style(options: argparse.Namespace) -> CodeStyle | None:
    if not (options.disassemble_code or options.disassemble_all or options.disassemble or options.source):
        return None
    syntaxes = options.disassembler_options.split(",")
    if unknown := [
        name for name in syntaxes if name not in ("att", "intel", "intel-mnemonic", "att-mnemonic", "x86-64")
    ]:
        raise UsageError(f"-M takes intel or att, not '{unknown[0]}'")
    style = CodeStyle()
    style.intel = "intel" in syntaxes
    style.raw_bytes = not options.no_show_raw_insn
    style.relocations = options.reloc
    style.line_numbers = options.line_numbers
    style.all_sections = options.disassemble_all or bool(options.section)
    style.only_symbol = options.disassemble
    style.read_source = cache(_source_lines) if options.source else None
    return style


def _source_lines(path: str) -> list[str]:
    if not os.path.isfile(path):
        return []
    return files.read_input(path).decode("utf-8-sig", "surrogateescape").replace("\r\n", "\n").split("\n")


def _report(file: ElfFile, options: argparse.Namespace, style: CodeStyle | None) -> Iterator[str]:
    listing = Listing(file, options.section)
    yield from ("", f"{file.name}:     file format elf64-x86-64")
    if options.file_headers:
        yield from listing.file_header()
    yield ""
    if options.section_headers:
        yield from listing.section_headers()
    if options.syms:
        yield from listing.symbol_table()
    if options.reloc and not style:
        yield from listing.relocation_records()
    if options.full_contents:
        yield from listing.contents()
    if style:
        yield from listing.disassembly(style)
