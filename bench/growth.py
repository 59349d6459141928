"""How the cost of a build grows when one thing in its input is made ten times as large."""

from collections.abc import Callable

from .measure import TCC_PY, WORK, Measurement, best, measure, say, table

_MAIN = "int main(int argc, char **argv) {{ return {}; }}\n"


def _lines(pattern: str, count: int) -> str:
    return "".join(pattern.format(i=i, next=i + 1, odd=i * 7919 % 1009 | 1) + "\n" for i in range(count))


def _functions(count: int) -> str:
    body = "int f{next}(int x) {{ for (int k = 0; k < x; k++) x ^= k * {odd}; return f{i}(x) + 1; }}"
    return "int f0(int x) { return x; }\n" + _lines(body, count) + _MAIN.format(f"f{count}(argc)")


def _statements(count: int) -> str:
    body = _lines("if (x & {odd}) y += p[{i}] ^ x; else x = x * {odd} + y;", count)
    return f"int f(unsigned x, unsigned y, int *p) {{\n{body}return x + y; }}\n" + _MAIN.format("f(argc, 1, 0)")


def _cases(count: int) -> str:
    body = _lines("case {i}: x = x * {odd} + y; y ^= {i}; break;", count)
    loop = f"for (; *p; p++) switch (*p) {{\n{body}}}"
    return f"int f(unsigned x, unsigned y, int *p) {{ {loop} return x; }}\n" + _MAIN.format("f(argc, 1, 0)")


def _live_variables(count: int) -> str:
    body = _lines("int v{i} = p[{i}];", count) + _lines("if (g(v{i})) v{i}++;", count) + _lines("p[{i}] = v{i};", count)
    return f"int f(volatile int *p, int g(int)) {{\n{body}return 0; }}\n" + _MAIN.format("f(0, 0)")


def _initializers(count: int) -> str:
    body = _lines('{{{i}, {odd}, "{i}"}},', count)
    return f"struct {{ int a; short b; char *c; }} rows[] = {{\n{body}}};\n" + _MAIN.format("rows[argc].b")


def _macros(count: int) -> str:
    uses = _lines("M{i}(1),", count)
    return _lines("#define M{i}(x) ((x) + {odd})", count) + f"int a[] = {{\n{uses}}};\n" + _MAIN.format("a[argc]")


def _one_file(text: Callable[[int], str]) -> Callable[[int], list[str]]:
    def write(count: int) -> list[str]:
        (WORK / "growth" / "input.c").write_text(text(count))
        return ["input.c"]

    return write


def _objects(count: int) -> list[str]:
    for i in range(count):
        call = f"f{i + 1}(x) + " if i + 1 < count else ""
        text = f"int f{i + 1}(int); int g{i} = {i}; int f{i}(int x) {{ return {call}g{i}; }}\n"
        (WORK / "growth" / f"{i}.c").write_text(text + (_MAIN.format("f0(argc)") if i == 0 else ""))
    measure([TCC_PY, "cc", "-c", *(f"{i}.c" for i in range(count))], cwd=WORK / "growth")
    return [f"{i}.o" for i in range(count)]


# What grows: its smaller count, and a function that writes the input and returns its files.
DIMENSIONS: dict[str, tuple[int, Callable[[int], list[str]]]] = {
    "functions": (400, _one_file(_functions)),
    "statements": (500, _one_file(_statements)),
    "cases": (500, _one_file(_cases)),
    "live-variables": (300, _one_file(_live_variables)),
    "initializers": (5000, _one_file(_initializers)),
    "macros": (5000, _one_file(_macros)),
    "objects": (1000, _objects),
}


def growth_table(dimensions: list[str], repeat: int) -> str:
    """Time is taken net of start-up, which would hide the growth."""

    def build(files: list[str]) -> Measurement:
        return best(measure([TCC_PY, "cc", "-O2", "-j1", "-w", *files], cwd=WORK / "growth") for _ in range(repeat))

    (WORK / "growth").mkdir(exist_ok=True)
    rows = []
    for name in dimensions:
        say(f"growing {name}")
        count, write = DIMENSIONS[name]
        least, small, large = (build(write(size)) for size in (1, count, 10 * count))
        time_ratio = (large.cpu - least.cpu) / max(small.cpu - least.cpu, 0.001)
        figures = f"{small.cpu:.2f}", f"{large.cpu:.2f}", f"{time_ratio:.1f}", f"{large.peak / small.peak:.1f}"
        rows.append([name, str(count), *figures])
    return table(["ten times the", "from", "CPU s before", "after", "time grows by", "memory grows by"], rows)
