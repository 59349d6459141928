"""How many instructions each function and each line ran. The counts are exact, and the same on every host."""

from collections import Counter

from ..linux import abi
from ..machine import registers as r
from ..machine.paging import EXECUTE
from ..machine.processor import SYSTEM_CALL
from . import values
from .blocks import Block, BlockWatcher
from .watching import MAY_REPLACE_CODE, Selection, Watched
lazy from ..linux.process import Process, Thread

_MOST_ROWS = 20
_BAR_WIDTH = 10


class Profiler(BlockWatcher):
    def __init__(self) -> None:
        super().__init__(Selection(everything=True))
        self.functions: Counter[str] = Counter()
        self.entries: Counter[str] = Counter()  # how often each function's first instruction ran
        self.lines: Counter[tuple[str, int]] = Counter()  # of the user's own code
        self._sources: dict[tuple[str, int], str] = {}
        self._own_functions: set[str] = set()
        self._counts: Counter[Block] = Counter()  # not yet added to those

    def ran(self, blocks: list[Block]) -> None:
        self._counts.update(blocks)

    # Blocks are decoded while their code is still there.

    def resuming(self, thread: Thread) -> None:
        if thread.process is not self.thread.process:
            self._settle()
        super().resuming(thread)

    def paused(self, thread: Thread, reason: int) -> None:
        super().paused(thread, reason)
        if reason == SYSTEM_CALL:
            number, address, size = map(self.kernel.machine.get, (r.RAX, r.RDI, r.RSI))
            name = abi.CALL_NAMES.get(number)
            regions = thread.memory.regions_in(address, address + size) if name in MAY_REPLACE_CODE else []
            if name == "execve" or any(region.protection & EXECUTE for region in regions):
                self._settle()

    def exited(self, process: Process) -> None:
        self._settle()
        super().exited(process)

    def _settle(self) -> None:
        if not self._counts:
            return
        code = self.watched.code
        own = Watched(code, code.users_ranges)
        for block, count in self._counts.items():
            for instruction in self.instructions(block):
                function = instruction.function or "(no symbol)"
                self.functions[function] += count
                if instruction.function and not instruction.offset:
                    self.entries[function] += count
                if instruction.address in own:
                    self._own_functions.add(function)
                    if instruction.line:
                        self.lines[instruction.line] += count
        self._counts.clear()
        for line, _ in self.lines.most_common(_MOST_ROWS):
            self._sources[line] = code.source_line(line)

    def as_json(self) -> dict[str, object]:
        return {
            "functions": [
                {"function": name, "instructions": count, "entries": self.entries[name]}
                for name, count in self.functions.most_common()
            ],
            "lines": [
                {"file": path, "line": line, "instructions": count} for (path, line), count in self.lines.most_common()
            ],
        }

    def as_text(self) -> str:
        total = self.functions.total()

        def row(count: int, text: str) -> str:
            bar = "#" * round(_BAR_WIDTH * count / total)
            return f"{count:>14,} {count / total:6.1%} {bar:<{_BAR_WIDTH}} {values.printable(text)}".rstrip()

        rows = [f"profile: {total:,} instructions", "", f"{'instructions':>14} {'share':>6} {'entries':>22}  function"]
        for name, count in self.functions.most_common(_MOST_ROWS):
            library = "" if name in self._own_functions else "  (library)"
            rows.append(row(count, f"{self.entries[name]:>11,}  {name}{library}"))
        if rest := self.functions.most_common()[_MOST_ROWS:]:
            rows.append(row(sum(count for _, count in rest), f"{'':>11}  ({len(rest)} more)"))
        if hottest := self.lines.most_common(_MOST_ROWS):
            width = max(len(f"{path}:{line}") for (path, line), _ in hottest)
            rows += "", f"{'instructions':>14} {'share':>6} {'':<{_BAR_WIDTH}} line"
            for line, count in hottest:
                source = " ".join(self._sources[line].split())
                rows.append(row(count, f"{f'{line[0]}:{line[1]}':<{width}}  {source}"))
        return "\n".join(rows) + "\n"
