"""The type of `kernel.ask`. It stands alone because importing `typing` would slow every start of the emulator."""

from collections.abc import Callable
from typing import Protocol


class Ask(Protocol):
    def __call__[*Arguments, Answer](
        self, function: Callable[[*Arguments], Answer], /, *arguments: *Arguments
    ) -> Answer: ...
