"""GNU ld's command line, for `tcc-py ld` and for what follows `-Wl,`.

A flag is honoured, accepted because it cannot change a static program, or refused by name. As in GNU ld, a long
flag takes one dash or two, and its value follows `=` or comes as the next word.
"""

import re
from collections.abc import Iterator

from tcc_py.diagnostics import BuildError, Location
lazy from tcc_py.diagnostics import nearest

from .options import LinkOptions


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# flag -> (attribute of LinkOptions, its value)
_SWITCHES = {
    name: setting
    for names, setting in {
        "s strip-all": ("strip_all", True),
        "S strip-debug": ("strip_debug", True),
        "r i relocatable": ("relocatable", True),
        "N omagic": ("single_segment", True),
        "gc-sections": ("gc_sections", True),
        "no-gc-sections": ("gc_sections", False),
        "eh-frame-hdr": ("eh_frame_header", True),
        "no-eh-frame-hdr": ("eh_frame_header", False),
        "allow-multiple-definition": ("allow_duplicates", True),
    }.items()
    for name in names.split()
}
_HARMLESS = _names("""
    ( ) start-group end-group static Bstatic Bdynamic dn dy non_shared call_shared as-needed no-as-needed E
    export-dynamic no-export-dynamic pie no-pie pic-executable no-dynamic-linker nostdlib no-undefined g x X n nmagic
    discard-all discard-locals relax no-relax build-id enable-new-dtags disable-new-dtags Bsymbolic Bsymbolic-functions
    warn-common warn-once no-fatal-warnings sort-common allow-shlib-undefined no-allow-shlib-undefined demangle
    no-demangle copy-dt-needed-entries no-copy-dt-needed-entries warn-execstack no-warn-execstack no-warn-rwx-segments
    no-warn-mismatch color-diagnostics no-color-diagnostics no-keep-memory no-undefined-version EL d dc dp
""")
_HARMLESS_WITH_VALUE = _names("""
    rpath rpath-link R dynamic-linker I soname h O hash-style plugin plugin-opt version-script dynamic-list
    export-dynamic-symbol exclude-libs sysroot compress-debug-sections sort-section threads
""")
_WITH_VALUE = _HARMLESS_WITH_VALUE | _names("""
    o output l library L library-path e entry u undefined require-defined m z Map oformat wrap defsym
    Ttext Tdata Tbss Ttext-segment image-base section-start
""")
_STATIC_ONLY = "tcc-py makes static executables only"
_NO_SCRIPTS = "linker scripts are not supported; place sections with -Ttext, -Tdata, -Tbss and --section-start"
_REFUSED = {"shared": _STATIC_ONLY, "Bshareable": _STATIC_ONLY, "T": _NO_SCRIPTS, "script": _NO_SCRIPTS}
_OTHER = _names("whole-archive no-whole-archive push-state pop-state M print-map fatal-warnings v V version help")
_KNOWN = _SWITCHES.keys() | _HARMLESS | _WITH_VALUE | _REFUSED.keys() | _OTHER
_JOINS_ITS_VALUE = "olLeumzORIhT"


class InputRequest:
    """A file, or the NAME of `-lNAME`."""

    __slots__ = ("is_library", "name", "whole_archive")

    def __init__(self, name: str, is_library: bool = False, whole_archive: bool = False) -> None:
        self.name = name
        self.is_library = is_library
        self.whole_archive = whole_archive


class LinkCommand:
    def __init__(self, options: LinkOptions) -> None:
        self.options = options
        self.inputs: list[InputRequest] = []
        self.library_dirs: list[str] = []
        self.output = ""
        self.map_path = ""  # "-" for standard output
        self.fatal_warnings = False
        self.wants_help = False
        self.wants_version = False  # -v says it and links; --version says it and stops
        self.stops_after_version = False


def parse_flags(arguments: list[str], options: LinkOptions | None = None) -> LinkCommand:
    """`options` holds the defaults, and is updated."""
    command = LinkCommand(options or LinkOptions())
    whole_archive = [False]  # a stack, for --push-state
    words = iter(arguments)
    for word in words:
        name, value = _split(word, words) if word.startswith("-") and word != "-" else ("", word)
        if name in ("", "l", "library"):
            command.inputs.append(InputRequest(value, bool(name), whole_archive[-1]))
        elif name in ("whole-archive", "no-whole-archive"):
            whole_archive[-1] = name == "whole-archive"
        elif name == "push-state":
            whole_archive.append(whole_archive[-1])
        elif name == "pop-state":
            whole_archive = whole_archive[:-1] or [False]
        elif name in _SWITCHES:
            setattr(command.options, *_SWITCHES[name])
        elif name in _REFUSED:
            raise BuildError.at(None, f"the linker option '{word}' is not supported", _REFUSED[name])
        else:
            _apply(command, name, value)
    return command


def _split(word: str, following: Iterator[str]) -> tuple[str, str]:
    """A flag's name and its value."""
    name, equals, value = word.lstrip("-").partition("=")
    if name not in _KNOWN or (len(name) == 1 and equals):
        if word[1] in _JOINS_ITS_VALUE:
            return word[1], word[2:]
        near = nearest(name, sorted(_KNOWN))
        raise BuildError.at(None, f"unknown linker option '{word}'", *([f"did you mean '--{near}'?"] if near else []))
    if name in _WITH_VALUE and not equals:
        value = next(following, "")
        if not value:
            raise BuildError.at(None, f"the linker option '{word}' needs a value")
    return name, value


def _apply(command: LinkCommand, name: str, value: str) -> None:
    options = command.options
    match name:
        case "o" | "output":
            command.output = value
        case "L" | "library-path":
            command.library_dirs.append(value)
        case "Map" | "M" | "print-map":
            command.map_path = value or "-"
        case "fatal-warnings":
            command.fatal_warnings = True
        case "help":
            command.wants_help = True
        case "v" | "V" | "version":
            command.wants_version = True
            command.stops_after_version |= name == "version"
        case "e" | "entry":
            options.entry = value
        case "u" | "undefined" | "require-defined":
            options.keep.append(value)
        case "wrap":
            options.wrap.append(value)
        case "defsym":
            symbol, _, expression = value.replace(" ", "").partition("=")
            options.defined_symbols[symbol] = _symbol_and_offset(expression)
        case "Ttext" | "Tdata" | "Tbss":
            options.section_addresses[f".{name[1:]}"] = _address(name, value)
        case "section-start":
            section, _, address = value.partition("=")
            options.section_addresses[section] = _address(name, address)
        case "Ttext-segment" | "image-base":
            options.base_address = _address(name, value)
            if options.base_address % 0x1000:
                raise BuildError.at(None, f"-{name} needs a multiple of the page size, 0x1000, not '{value}'")
        case "oformat" if value in ("binary", "elf64-x86-64"):
            options.flat_binary = value == "binary"
        case "oformat":
            raise BuildError.at(None, f"--oformat {value} is not supported", "the formats are elf64-x86-64 and binary")
        case "m" if value != "elf_x86_64":
            raise BuildError.at(None, f"-m {value} is not supported", "tcc-py links for elf_x86_64 only")
        case "z" if value in ("execstack", "noexecstack"):
            options.executable_stack = value == "execstack"
        case "z" if value == "muldefs":
            options.allow_duplicates = True


def _address(flag: str, text: str) -> int:
    if not re.fullmatch(r"(0[xX])?[0-9a-fA-F]{1,16}", text):
        raise BuildError.at(None, f"-{flag} needs a hexadecimal address, not '{text}'")
    return int(text, 16)


def _symbol_and_offset(expression: str) -> tuple[str, int]:
    parts = re.fullmatch(
        r"(?:([A-Za-z_.$][\w.$]*)(?=[-+]|$))?(?:([-+]?)(0[xX][0-9a-fA-F]+|\d{1,22}))?", expression, re.ASCII
    )
    if not expression or not parts:
        raise BuildError.at(None, f"--defsym takes NAME=NUMBER, NAME=SYMBOL or NAME=SYMBOL+NUMBER, not '{expression}'")
    symbol, sign, digits = parts.groups("")
    is_octal = re.fullmatch("0[0-7]*", digits)
    return symbol, int(sign + (digits or "0"), 16 if "x" in digits.lower() else 8 if is_octal else 10)


def script_inputs(text: str, name: str) -> list[InputRequest]:
    """The files in a script that stands for a library, such as Debian's libm.a: `GROUP ( libm-2.36.a libmvec.a )`."""
    text = re.sub(r"(?s)/\*.*?(\*/|$)|OUTPUT_FORMAT\s*\([^()]*\)", " ", text)
    if not re.match(r"\s*(GROUP|INPUT)\s*\(", text):
        hint = _NO_SCRIPTS if "SECTIONS" in text else "to compile or assemble a source file and link it, use cc"
        raise BuildError.at(Location(name), "this is a text file, not an object file or an archive", hint)
    words = [word for word in re.findall(r"[^\s(),]+", text) if word not in ("GROUP", "INPUT", "AS_NEEDED")]
    return [InputRequest(word.removeprefix("-l"), word.startswith("-l")) for word in words]
