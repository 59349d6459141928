"""Everything that the command line can change about one compilation."""

from collections.abc import Callable


class Options:
    def __init__(self) -> None:
        # Preprocessing.
        self.quote_dirs: list[str] = []  # -iquote
        self.include_dirs: list[str] = []  # -I
        self.system_dirs: list[str] = []  # -isystem, then `libc_dir`, then -idirafter
        self.libc_dir = ""  # our own headers, unless -nostdinc
        self.forced_includes: list[str] = []  # -include
        self.macros: list[tuple[str, str | None]] = []  # -D (name, body) and -U (name, None), in order
        self.may_read: Callable[[str], bool] | None = None  # confines #include and #embed

        # The language.
        self.standard = 2017  # 1989, 1999, 2011, 2017 or 2023
        self.gnu = True
        self.hosted = True  # not -ffreestanding
        self.builtins = True  # not -fno-builtin
        self.signed_char = True
        self.gnu89_inline = False
        self.common = False  # -fcommon
        self.wrapv = False  # -fwrapv
        self.strict_aliasing = True
        self.warnings: list[str] = []  # what follows each -W, in order
        self.silent = False  # -w

        # Code generation.
        self.optimize = 0
        self.inline = True  # not -fno-inline
        self.position_independent = False  # code that any linker takes, even for a PIE
        self.lines = False  # emit .file and .loc
        self.debug = False  # -g
        self.unwind_tables = False  # emit .cfi_*, as -g also does
        self.check = False  # --check
        self.intel_syntax = False  # -masm=intel
        self.verify = False  # check the IR after every pass
