"""A C toolchain for x86-64 Linux in pure Python, with an emulator.

    program = tcc_py.build("sort.c", flags="-O2")
    assert program.emulate(input="3 1 2").stdout == "1 2 3\\n"

    library = tcc_py.load(c="int twice(int n) { return 2 * n; }")
    assert library.twice(21) == 42

These names live in `api`, which is imported on their first use, so that the command line does not pay for it.
"""

__version__ = "0.1.0"
__all__ = [
    "BuildError",
    "CallError",
    "Diagnostic",
    "Finding",
    "Library",
    "Program",
    "Result",
    "Step",
    "Trace",
    "assemble",
    "build",
    "load",
    "to_assembly",
]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api import (
        BuildError,
        CallError,
        Diagnostic,
        Finding,
        Library,
        Program,
        Result,
        Step,
        Trace,
        assemble,
        build,
        load,
        to_assembly,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        from . import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
