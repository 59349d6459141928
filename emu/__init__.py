"""Runs x86-64 Linux executables on any host.

There are three layers: machine/ is the processor and its memory, linux/ is the kernel that a program talks to, and
observers watch both. Importing this package is cheap: Unicorn is loaded by the first run.
"""

from .observer import Observer
from .settings import Result, Settings
lazy from .linux.kernel import Kernel

__all__ = ["Observer", "Result", "Settings", "emulate"]


def emulate(image: bytes, argv: list[str], settings: Settings | None = None) -> Result:
    """Run an executable until all its processes have ended. Raises BuildError if it cannot be started."""
    with Kernel(settings or Settings()) as kernel:
        kernel.start(image, argv)
        while not kernel.finished:
            kernel.run()
    return kernel.result
