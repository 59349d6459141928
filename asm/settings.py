"""How a text is to be assembled."""

lazy from collections.abc import Callable, Mapping, Sequence


class Settings:
    __slots__ = ("darwin", "defsyms", "include_dirs", "intel", "lines", "may_read")

    def __init__(
        self,
        *,
        lines: bool = False,
        intel: bool = False,
        darwin: bool = False,
        defsyms: Mapping[str, int] | None = None,
        include_dirs: Sequence[str] = (),
        may_read: Callable[[str], bool] | None = None,
    ) -> None:
        self.lines = lines  # make a line table from the text's own lines, if it has no `.loc`
        self.intel = intel  # start as after `.intel_syntax noprefix`
        self.darwin = darwin  # take macOS's habits
        self.defsyms = defsyms or {}
        self.include_dirs = include_dirs
        # Asked about each file that .include or .incbin has found, before it is opened. None allows all.
        self.may_read = may_read
