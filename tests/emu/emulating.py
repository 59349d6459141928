"""What the emulator's tests share."""

import functools
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import TIMEOUT, build
from tcc_py.emu import Result, Settings, emulate

HERE = Path(__file__).parent


class Run(NamedTuple):
    result: Result
    output: str

    @property
    def lines(self):
        return self.output.splitlines()

    @property
    def messages(self):
        return [diagnostic.message for diagnostic in self.result.diagnostics]


@functools.cache
def built(name, *flags):
    return build(HERE / name, *flags)


def build_text(folder, name, text, *flags):
    (folder / name).write_text(text)
    return build(folder / name, *flags)


def run(image, *arguments, **settings):
    """Confined to the current folder, unless the settings say otherwise."""
    with tempfile.TemporaryFile() as empty, tempfile.TemporaryFile() as output:
        settings = {"stdio": (empty.fileno(), output.fileno(), output.fileno()), "timeout": TIMEOUT, **settings}
        result = emulate(image, ["program", *map(str, arguments)], Settings(**settings))
        output.seek(0)
        return Run(result, output.read().decode())


def probe(*steps, **settings):
    """See probe.c. A step is a string of words, or a tuple of them."""
    words = [word for step in steps for word in (step.split() if isinstance(step, str) else step)]
    return run(built("probe.c"), *words, **settings)
