"""The brief trace: the address, place and text of each instruction, for runs too long to read."""

from collections.abc import Callable

from . import values
from .blocks import Block, BlockWatcher
from .watching import Selection, Watched


class _Texts(dict[Block, str]):
    def __init__(self, tracer: BlockWatcher) -> None:
        self._tracer = tracer

    def __missing__(self, block: Block) -> str:
        rows = (f"{each.address:x} {each.place or '?'} {each.text}" for each in self._tracer.instructions(block))
        text = "".join(values.printable(" ".join(row.split())) + "\n" for row in rows)
        if self._tracer.watched.code.is_fixed(block[0]):
            self[block] = text
        return text


class BriefTracer(BlockWatcher):
    def __init__(
        self, write: Callable[[str], None], selection: Selection | None = None, intel: bool | None = None
    ) -> None:
        super().__init__(selection, intel)
        self._write = write
        self._texts = _Texts(self)
        self._texts_of: Watched | None = None
        self._tid: int | None = None

    def ran(self, blocks: list[Block]) -> None:
        if self._texts_of is not self.watched:
            self._texts_of = self.watched
            self._texts.clear()
        if text := "".join(map(self._texts.__getitem__, blocks)):
            if self._tid not in (None, self.thread.tid):
                self._write(f"-- thread {self.thread.tid}\n")
            self._tid = self.thread.tid
            self._write(text)

    def forget_code(self) -> None:
        super().forget_code()
        self._texts.clear()
