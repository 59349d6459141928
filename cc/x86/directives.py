"""Assembler directives for symbols and static data. Each symbol gets a section, so the linker can drop it alone."""

import re
import struct
from collections.abc import Iterable
from itertools import batched

from ..ir.model import Data, Symbol

_PLAIN_NAME = re.compile(r"[A-Za-z_.][\w.$]*", re.ASCII)
_ZERO_RUN = re.compile(rb"\0{32,}")
_NAMED_ESCAPES = {"\n": "\\n", "\t": "\\t", '"': '\\"', "\\": "\\\\"}
_ESCAPES = [_NAMED_ESCAPES.get(chr(code), chr(code) if 32 <= code < 127 else f"\\{code:03o}") for code in range(256)]
_FLAGS = {".text": '"ax",@progbits', ".rodata": '"a",@progbits', ".bss": '"aw",@nobits'}
_FLAGS |= {".tdata": '"awT",@progbits', ".tbss": '"awT",@nobits'}
_FLAGS |= {f".{name}_array": f'"aw",@{name}_array' for name in ("init", "fini", "preinit")}
_WORDS = {1: (".byte", "B"), 2: (".short", "h"), 4: (".long", "i"), 8: (".quad", "q")}
_DEFAULT_PRIORITY = 65535
_LONGEST_LIST = 4096  # bytes; more are written as a string, which is far quicker to assemble


def string(data: bytes) -> str:
    return f'"{data.decode("latin-1").translate(_ESCAPES)}"'


def quoted(name: str) -> str:
    """A symbol's or section's name, as the assembler has to be given it."""
    return name if _PLAIN_NAME.fullmatch(name) else '"' + re.sub(r'["\\]', r"\\\g<0>", name).replace("\n", "\\n") + '"'


def section_for(symbol: Symbol, kind: str) -> str:
    if symbol.section:
        kind = symbol.section if symbol.section in _FLAGS else kind
    name = symbol.section or f"{kind}.{symbol.name.lstrip('.')}"
    return f"""\t.section\t{quoted(name)},{_FLAGS.get(kind, '"aw",@progbits')}"""


def constants_section(owner: Symbol) -> str:
    """For what is needed exactly when `owner` is."""
    return f"\t.section\t{quoted(f'.rodata.{owner.name}.constants')},{_FLAGS['.rodata']}"


def _linkage(symbol: Symbol) -> list[str]:
    name = quoted(symbol.name)
    lines = [f"\t.{'weak' if symbol.weak else 'globl'}\t{name}"] if symbol.external else []
    if symbol.external and symbol.visibility not in ("", "default"):
        lines.append(f"\t.{symbol.visibility}\t{name}")
    if not name.startswith(".L"):
        lines.append(f"\t.type\t{name}, @{'function' if symbol.is_function else 'object'}")
    return lines


def begin_symbol(symbol: Symbol, section: str, align: int) -> list[str]:
    return [section, *_linkage(symbol), *([f"\t.balign\t{align}"] if align > 1 else []), f"{quoted(symbol.name)}:"]


def end_symbol(symbol: Symbol) -> str:
    return f"\t.size\t{quoted(symbol.name)}, .-{quoted(symbol.name)}"


def print_data(data: Data, position_independent: bool) -> str:
    symbol = data.symbol
    align = max(symbol.align, 16) if data.size >= 16 and not (data.is_string or symbol.section) else symbol.align
    if data.common and not symbol.thread_local:
        return f"\t.comm\t{quoted(symbol.name)}, {data.size}, {align}\n"
    is_zero = data.contents is None and not data.addresses and not symbol.section
    if symbol.thread_local:
        kind = ".tbss" if is_zero else ".tdata"
    elif symbol.read_only and not symbol.section:
        kind = ".data.rel.ro" if data.addresses and position_independent else ".rodata"
    else:
        kind = ".bss" if is_zero else ".data"
    lines = begin_symbol(symbol, constants_section(data.owner) if data.owner else section_for(symbol, kind), align)
    done = 0
    for offset, size, target, addend, minus in data.addresses:
        lines += _contents(data, done, offset)
        terms = quoted(target.name) + (f"-{minus.name}" if minus else "") + (f"{addend:+}" if addend else "")
        lines.append(f"\t{_WORDS[size][0]}\t{terms}")
        done = offset + size
    lines += _contents(data, done, data.size)
    if not symbol.name.startswith(".L"):
        lines.append(end_symbol(symbol))
    return "\n".join(lines) + "\n"


def join_objects(texts: Iterable[str]) -> str:
    """Objects in turn. One that shares the section of the last, as a table's strings do, does not name it again."""
    joined = []
    current = None
    for text in texts:
        section, _, definition = text.partition("\n")
        joined.append(definition if section == current else text)
        current = None if "\t.section\t" in definition else section
    return "".join(joined)


def _contents(data: Data, start: int, end: int) -> list[str]:
    if start >= end:
        return []
    if data.contents is None:
        return [f"\t.zero\t{end - start}"]
    if data.is_string and data.symbol.align == 1:
        return [f"\t.string\t{string(data.contents[:-1])}"]
    width = min(data.symbol.align, 8) if (start | end) % min(data.symbol.align, 8) == 0 else 1
    lines = []
    for run in _ZERO_RUN.finditer(data.contents, start, end):
        first, last = run.start() + -run.start() % width, run.end() - run.end() % width
        lines += [*_words(data.contents[start:first], width), f"\t.zero\t{last - first}"]
        start = last
    return lines + _words(data.contents[start:end], width)


def _words(contents: bytes, width: int) -> list[str]:
    if len(contents) > _LONGEST_LIST:
        return [f"\t.ascii\t{string(contents[at : at + 1024])}" for at in range(0, len(contents), 1024)]
    directive, code = _WORDS[width]
    numbers = list(map(str, struct.unpack(f"<{len(contents) // width}{code}", contents)))
    return [f"\t{directive}\t{', '.join(row)}" for row in batched(numbers, 16, strict=False)]


def print_alias(alias: Symbol, target: Symbol) -> str:
    return "\n".join([*_linkage(alias), f"\t.set\t{quoted(alias.name)}, {quoted(target.name)}\n"])


def print_weak_reference(symbol: Symbol) -> str:
    return f"\t.weak\t{quoted(symbol.name)}\n"


def print_hook(array: str, priority: int, function: Symbol) -> str:
    """An entry of `.init_array` or `.fini_array`."""
    name = array if priority == _DEFAULT_PRIORITY else f"{array}.{priority:05}"
    return f"\t.section\t{name},{_FLAGS[array]}\n\t.balign\t8\n\t.quad\t{quoted(function.name)}\n"


def print_files(paths: list[str]) -> str:
    """The numbers by which `.loc` names its files."""
    names = (string(path.encode("utf-8", "surrogateescape")) for path in paths)
    return "".join(f"\t.file\t{number} {name}\n" for number, name in enumerate(names, 1))
