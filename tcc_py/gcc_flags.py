"""Reads gcc's command line, for every command that builds.

argparse cannot: values are joined to their flags or not, whole families are open-ended, and the order of files and
flags matters. A flag is honoured, or accepted because it cannot change what a program does, or refused by name.
"""

import os
from collections.abc import Callable, Iterable, Iterator

from .console import UsageError
from .diagnostics import Diagnostic
from .files import expand_response_files
from .request import ASSEMBLY, ASSEMBLY_WITH_CPP, HEADER, C, Request
lazy from .commands.assembler import read_flags
lazy from .diagnostics import nearest

# Where a build may stop short of linking, earliest first. The earliest that is asked for wins.
STAGES = ("dependencies", "preprocess", "tokens", "ast", "ir", "syntax", "compile", "assemble", "link")

_STOPS = {"-E": "preprocess", "-fsyntax-only": "syntax", "-S": "compile", "-c": "assemble"}
_LEVELS = {"": 1, "g": 1, "s": 2, "z": 2, "fast": 3}
_STANDARDS = {
    **dict.fromkeys(("89", "90", "1990", "199409"), 1989),
    **dict.fromkeys(("99", "9x", "1999"), 1999),
    **dict.fromkeys(("11", "1x", "2011"), 2011),
    **dict.fromkeys(("17", "18", "2017", "2018"), 2017),
    **dict.fromkeys(("23", "2x", "2024"), 2023),
}
_LANGUAGES = {
    **{name: name for name in (C, HEADER, ASSEMBLY, ASSEMBLY_WITH_CPP)},
    "cpp-output": C,
    "none": None,
}

# -fNAME gives an attribute of Options this value, and -fno-NAME the opposite.
_FEATURES = {
    "builtin": ("builtins", True),
    "common": ("common", True),
    "freestanding": ("hosted", False),
    "gnu89-inline": ("gnu89_inline", True),
    "hosted": ("hosted", True),
    "inline": ("inline", True),
    "signed-char": ("signed_char", True),
    "strict-aliasing": ("strict_aliasing", True),
    "strict-overflow": ("wrapv", False),
    "unwind-tables": ("unwind_tables", True),
    "asynchronous-unwind-tables": ("unwind_tables", True),
    "unsigned-char": ("signed_char", False),
    "wrapv": ("wrapv", True),
}

# Flags that ask for the version or for a path, and end the command.
QUERIES = ("--help", "-h", "--version", "-dumpmachine", "-dumpversion", "-dumpfullversion")

# Flags, by how they begin, that would change the program and that we cannot honour.
_REFUSED = {
    "-shared -dynamiclib -bundle": "tcc-py makes static executables, objects and archives only",
    "-m32 -m16 -mx32": "tcc-py makes 64-bit programs only",
    "-fsanitize= -ftrapv": "tcc-py has run-time checks of its own: use --check",
    "-fprofile- -ftest-coverage --coverage -pg -finstrument-functions": ("tcc-py does not add gcc's instrumentation"),
    "-fopenmp -fopenacc -fblocks -fms-extensions -fplan9-extensions -traditional -trigraphs": (
        "tcc-py does not have this dialect of C"
    ),
    "-fshort-enums -fshort-wchar -fpack-struct -fpcc-struct-return -funsigned-bitfields -fleading-underscore "
    "-fsingle-precision-constant -fcall- -ffixed- -fsso-struct -mabi=ms -mms-bitfields -mlong-double-64 "
    "-mlong-double-128 -mfpmath=387 -mno-sse -mno-80387 -msoft-float -mgeneral-regs-only -mno-red-zone "
    "-mcmodel=kernel -mcmodel=medium -mcmodel=large": "tcc-py keeps to the System V ABI and its small code model",
    "-fexec-charset -fwide-exec-charset -finput-charset": "the bytes of strings pass through unchanged",
    "-save-temps": "use -E, -S or -c to see what a stage makes",
    "-C -MG -imacros -dD -dN -dI -dU -H -undef -specs --sysroot -framework -###": "",
}
# Exceptions to the above, and all else that cannot change what a correct program does.
_HARMLESS = (
    "-pipe -m64 -static -static-pie -static-libgcc -shared-libgcc -pie -no-pie -nopie -rdynamic -nostartfiles "
    "-fexec-charset=UTF-8 -fexec-charset=utf-8 -finput-charset=UTF-8 -finput-charset=utf-8 -mno-sse3 -mno-sse4 "
    "-mno-sse4.1 -mno-sse4.2 -Qunused-arguments -no-canonical-prefixes -pass-exit-codes"
)
_HARMLESS_FEATURES = (
    "plt align- asm cf-protection stack-protector "
    "stack-clash-protection stack-check omit-frame-pointer visibility semantic-interposition lto fat-lto-objects "
    "use-linker-plugin use-ld= function-sections data-sections ident exceptions inline- unroll- peel-loops tree- "
    "ipa- gcse crossjumping jump-tables optimize- reorder- schedule- merge- toplevel-reorder strength-reduce "
    "expensive-optimizations delete-null-pointer-checks fast-math math-errno finite-math-only trapping-math "
    "unsafe-math-optimizations rounding-math signed-zeros float-store fp-contract excess-precision verbose-asm "
    "diagnostics- message-length max-errors error-limit show-column debug- file-prefix-map macro-prefix-map "
    "var-tracking dwarf2-cfi-asm dollars-in-identifiers signed-bitfields zero-initialized-in-bss tls-model "
    "random-seed record-gcc-switches permissive analyzer vectorize whole-program strict-flex-arrays"
)


class CommandLine:
    """A request, and what the command should do with its results."""

    def __init__(self, arguments: list[str], *, lines: bool = False, other_flags: Iterable[str] = ()) -> None:
        """`other_flags` are those that the command has already taken out, to suggest after a misspelling."""
        self.request = Request()
        self.inputs: list[str] = []
        self.merged_inputs: list[str] = []  # files that were read into another input
        self.stage = "link"
        self.output: str | None = None
        self.jobs = 0  # all cores
        self.query = ""  # such as --version or -print-file-name=libc.a
        self.verbose = False
        self.check = self.ignore_leaks = False
        self.target = ""  # unless it is x86-64: EIR, or a language to translate that to
        self.count_steps = False  # of EIR
        self.launcher = False  # make the executable start on this host, whatever it is

        self.complaints: list[Diagnostic] = []  # warnings about the command line itself
        self.colour: bool | None = None
        self.json_diagnostics = False

        # The -M family.
        self.write_dependencies = False
        self.system_dependencies = True
        self.phony_dependencies = False
        self.dependency_file: str | None = None
        self.dependency_targets: list[str] = []

        self._options = self.request.options
        self._language: str | None = None
        self._libc_headers = True
        self._other_flags = other_flags
        self._last_dirs: list[str] = []
        self._lines: bool | None = None
        self._position_independent = True

        self._read(expand_response_files(arguments))
        if self._libc_headers:
            self.request.use_libc_headers()
        self._options.system_dirs += self._last_dirs
        self._options.check = self.check and self.request.link_libc  # the checks of C need the library
        # An object or assembly file may go to a linker that makes a PIE. Otherwise, fixed addresses are quicker.
        self._options.position_independent = self._position_independent and self.stage != "link"
        self._options.lines = lines and self.stage != "compile" if self._lines is None else self._lines

    def _read(self, arguments: list[str]) -> None:
        words = iter(arguments)
        for word in words:
            if word == "-" or not word.startswith("-"):
                self.inputs.append(word)
                self.request.add_input(word, self._language)
            elif word not in _HARMLESS.split() and not self._read_switch(word):
                _check_supported(word)
                if not self._read_flag_with_value(word, words):
                    self._read_family(word)

    def _read_switch(self, flag: str) -> bool:
        match flag:
            case _ if flag in _STOPS:
                self._stop_at(_STOPS[flag])
            case _ if flag in QUERIES or flag.startswith(("-print-", "--print-")):
                self.query = flag
            case "-M" | "-MM" | "-MD" | "-MMD":
                self.write_dependencies = True
                self.system_dependencies = not flag.startswith("-MM")
                if not flag.endswith("D"):
                    self._stop_at("dependencies")
            case "--check":
                self.check = True
            case "--ignore-leaks":
                self.ignore_leaks = True
                self.request.linker_words += ["-u", "__check_ignores_leaks"]
            case "--count-steps":
                self.count_steps = True
            case "-MP":
                self.phony_dependencies = True
            case "-P":
                self.request.line_markers = False
            case "-dM":
                self.request.dump_macros = True
            case "-nostdinc":
                self._libc_headers = False
            case "-nostdlib" | "-nodefaultlibs" | "-nolibc":
                self.request.link_libc = False
            case "-pthread":
                self._options.macros.append(("_REENTRANT", "1"))
            case "-s" | "-r":
                self.request.linker_words.append(flag)
            case "-ansi":
                self._set_standard("c89")
            case "-pedantic" | "--pedantic":
                self._options.warnings.append("pedantic")
            case "-pedantic-errors" | "--pedantic-errors":
                self._options.warnings.append("error=pedantic")
            case "-w":
                self._options.silent = True
            case "-W":
                self._options.warnings.append("extra")
            case "-v" | "--verbose":
                self.verbose = True
            case "--darwin":
                self.request.darwin = True
            case "--launcher":
                self.launcher = True
            case _:
                return False
        return True

    def _read_flag_with_value(self, word: str, words: Iterator[str]) -> bool:
        """The value is the rest of the word, or else the next word."""
        options, to_linker = self._options, self.request.linker_words
        actions: dict[str, Callable[[str], object]] = {
            "-o": lambda path: setattr(self, "output", path),
            "--output": lambda path: setattr(self, "output", path),
            "--emit": self._set_emit,
            "-x": self._set_language,
            "-j": self._set_jobs,
            "--jobs": self._set_jobs,
            "-D": self._define,
            "-U": lambda name: options.macros.append((name, None)),
            "-I": self._add_include_dir,
            "-iquote": options.quote_dirs.append,
            "-isystem": options.system_dirs.append,
            "-idirafter": self._last_dirs.append,
            "-include": options.forced_includes.append,
            "-std=": self._set_standard,
            "--std": self._set_standard,
            "-MF": lambda path: setattr(self, "dependency_file", path),
            "-MT": self.dependency_targets.append,
            "-MQ": lambda target: self.dependency_targets.append(quote_for_make(target)),
            "-l": lambda name: to_linker.append(f"-l{name}"),
            "-L": lambda folder: to_linker.append(f"-L{folder}"),
            "-Wl,": lambda words: to_linker.extend(words.split(",")),
            "-Xlinker": to_linker.append,
            "-Wa,": lambda words: self._read_assembler_flags(words.split(",")),
            "-Xassembler": lambda word: self._read_assembler_flags([word]),
            "-Wp,": self._read_preprocessor_flags,
            "-arch": _check_target,
            "-target": _check_target,
            "--target": self._set_target,
            "--param": lambda setting: None,
            "-B": lambda folder: None,
        }
        if word in ("-e", "-u", "-z", "-T", "-Ttext", "-Tdata", "-Tbss"):
            to_linker += (word, next_word(word, words))
            return True
        for flag, action in actions.items():
            if word == flag:
                action(next_word(flag, words))
                return True
            if word.startswith(joined := f"{flag}=" if flag.startswith("--") else flag):
                action(word.removeprefix(joined))
                return True
        return False

    def _read_family(self, flag: str) -> None:
        family, name = flag[:2], flag[2:]
        if family == "-W":
            self._options.warnings.append(name)
        elif family == "-O" and (name in _LEVELS or name.isdecimal()):
            self._options.optimize = _LEVELS[name] if name in _LEVELS else min(int(name), 3)
        elif family == "-g":
            if not name.startswith("no-"):
                self._options.debug = self._lines = name not in ("0", "gdb0")
        elif family == "-f":
            self._read_feature(name)
        elif flag in ("-masm=intel", "-masm=att"):
            self._options.intel_syntax = flag == "-masm=intel"
        elif family in ("-T", "-u", "-z") or flag.startswith("--entry="):
            self.request.linker_words.append(flag)
        elif family != "-m":  # those that _REFUSED lets by only permit instructions, or tune for a processor
            raise _unrecognized(flag, self._other_flags)

    def _read_feature(self, name: str) -> None:
        feature = name.removeprefix("no-")
        enabled = feature == name
        if feature in _FEATURES:
            attribute, value = _FEATURES[feature]
            setattr(self._options, attribute, value == enabled)
        elif feature.lower() in ("pic", "pie"):
            self._position_independent = enabled
        elif feature.startswith("builtin-"):
            self._options.builtins &= enabled
        elif feature.startswith(("diagnostics-color", "color-diagnostics")):
            self.colour = None if name.endswith("=auto") else enabled and not name.endswith("=never")
        elif name.startswith("diagnostics-format="):
            self.json_diagnostics = name.endswith("=json")
        elif enabled and not feature.startswith(tuple(_HARMLESS_FEATURES.split())):
            self.complaints.append(Diagnostic("warning", f"unrecognized command-line option '-f{name}' is ignored"))

    def _read_preprocessor_flags(self, joined: str) -> None:
        words = joined.split(",")
        if words[0] in ("-MD", "-MMD"):  # here these take the file's name
            words.insert(1, "-MF")
        self._read(words)

    def _read_assembler_flags(self, words: list[str]) -> None:
        read_flags(words, self)

    def _stop_at(self, stage: str) -> None:
        self.stage = min(self.stage, stage, key=STAGES.index)

    def _set_emit(self, stage: str) -> None:
        if stage not in ("tokens", "ast", "ir"):
            raise UsageError(f"--emit takes tokens, ast or ir, not '{stage}'", "-E, -S and -c give the other stages")
        self._stop_at(stage)

    def _set_target(self, target: str) -> None:
        self.target = "" if _is_x86_64(target) else target

    def _set_language(self, name: str) -> None:
        if name not in _LANGUAGES:
            raise UsageError(f"language '{name}' is not supported", f"-x takes {', '.join(_LANGUAGES)}")
        self._language = _LANGUAGES[name]

    def _set_jobs(self, count: str) -> None:
        if not count.isdecimal() or int(count) < 1:
            raise UsageError(f"-j takes a number of processes, not '{count}'", "without -j, all cores are used")
        self.jobs = int(count)

    def _set_standard(self, name: str) -> None:
        year = name.removeprefix("gnu").removeprefix("c").removeprefix("iso9899:")
        if year == name or year not in _STANDARDS:
            raise UsageError(f"'-std={name}' is not supported", "choose c89, c99, c11, c17 or c23, or gnu89 to gnu23")
        self._options.standard = _STANDARDS[year]
        self._options.gnu = name.startswith("gnu")

    def _define(self, definition: str) -> None:
        name, equals, body = definition.partition("=")
        self._options.macros.append((name, body if equals else "1"))

    def _add_include_dir(self, folder: str) -> None:
        self._options.include_dirs.append(folder)
        self.request.assembler_dirs.append(folder)

    @property
    def program_name(self) -> str:
        """The first file's name, less its suffix."""
        files = [path for path in self.inputs if not path.endswith(".h")]
        name, suffix = os.path.splitext(os.path.basename(files[0] if files else ""))
        return name if suffix else "a.out"

    def output_for(self, path: str, suffix: str) -> str:
        """Where the result for one input goes: to -o's file, or to the current folder under the input's name."""
        return self.output or os.path.splitext(os.path.basename(path))[0] + suffix


def quote_for_make(path: str) -> str:
    return path.replace("$", "$$").replace("#", "\\#").replace(" ", "\\ ").replace("\t", "\\\t")


def next_word(flag: str, words: Iterator[str]) -> str:
    value = next(words, None)
    if value is None:
        raise UsageError(f"missing argument to '{flag}'")
    return value


def _check_supported(flag: str) -> None:
    for beginnings, reason in _REFUSED.items():
        if flag.startswith(tuple(beginnings.split())):
            raise UsageError(f"'{flag}' is not supported", *filter(None, [reason]))


def _is_x86_64(target: str) -> bool:
    return target.split("-")[0] in ("x86_64", "amd64")


def _check_target(target: str) -> None:
    if not _is_x86_64(target):
        raise UsageError(f"target '{target}' is not supported", "tcc-py builds for x86_64-linux-gnu only")


def _unrecognized(flag: str, other_flags: Iterable[str]) -> UsageError:
    known = (
        "--check",
        "--ignore-leaks",
        "--emit",
        "--help",
        "--darwin",
        "-static",
        "-nostdlib",
        "-nostdinc",
        "-pthread",
        "-pedantic",
        "-std",
    )
    if not other_flags and flag.startswith(
        ("--trace", "--strace", "--profile", "--report", "--max-", "--timeout", "--dir")
    ):
        return UsageError(f"'{flag}' is a flag of the emulator", "use 'tcc-py emu'")
    if flag.partition("=")[0] in ("--stdin", "--input", "--stdout"):
        return UsageError(f"there is no '{flag}'", "the program shares this command's streams: use < FILE or > FILE")
    near = nearest(flag.partition("=")[0], [*known, *other_flags])
    return UsageError(f"unrecognized command-line option '{flag}'", *([f"did you mean '{near}'?"] if near else []))
