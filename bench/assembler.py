"""The assembler beside GNU as, on gcc's output for SQLite."""

from outside import PROGRAMS

from .measure import TCC_PY, WORK, best, measure, say, table

_INPUTS = {
    "sqlite3-O2.s": ["-O2", "-g"],
    "sqlite3-O2-intel.s": ["-O2", "-g", "-masm=intel"],
    "sqlite3-O0.s": ["-O0"],
}


def assembler_table(repeat: int) -> str:
    sqlite = PROGRAMS["sqlite"]()
    rows = []
    for name, flags in _INPUTS.items():
        source = WORK / name
        if not source.exists():
            say(f"compiling {name}")
            measure(["gcc", *flags, *sqlite.flags, "-S", sqlite.sources[0], "-o", "partial.s"], cwd=WORK)
            (WORK / "partial.s").rename(source)
        ours, gnu = (
            best(measure([*command, "-o", "sqlite3.o", source], cwd=WORK) for _ in range(repeat))
            for command in ([TCC_PY, "as"], ["as"])
        )
        lines = source.read_bytes().count(b"\n")
        figures = f"{lines:,}", f"{round(lines / ours.cpu, -3):,.0f}", f"{ours.cpu / gnu.cpu:.1f}", f"{ours.peak:.0f}"
        rows.append([f"`gcc {' '.join(flags)}`", *figures])
    return table(["SQLite from", "lines", "lines a CPU second", "CPU / GNU as's", "peak MB"], rows)
