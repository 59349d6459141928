"""`python -m outside.arm64 FOLDER`: make FOLDER a virtual environment of Debian's arm64 Python, run by qemu-user.

It shows on an x86-64 machine what tcc-py does on a host that cannot run its programs and has no Keystone.
"""

import shlex
import sys
from pathlib import Path

from .debian import cached, run, unpack_package, unpack_system

PYTHON = "python3.15"
RELEASE = "forky"  # the first Debian that has it


def _system() -> Path:
    def fill(folder: Path) -> None:
        unpack_system([PYTHON, "libstdc++6"], "arm64", RELEASE, folder)
        run(sys.executable, "-m", "compileall", "-q", "-j0", folder / "usr/lib" / PYTHON)  # much quicker out here

    return cached(f"arm64-{PYTHON}", fill)


def _qemu() -> Path:
    """That release's own, which is static: older ones lack the terminal calls that its glibc makes."""
    return (
        cached(f"qemu-{RELEASE}", lambda folder: unpack_package("qemu-user", folder, RELEASE)) / "usr/bin/qemu-aarch64"
    )


def create_environment(folder: Path) -> None:
    qemu, root = _qemu(), _system()
    (folder / "lib" / PYTHON / "site-packages").mkdir(parents=True, exist_ok=True)
    (folder / "bin").mkdir(exist_ok=True)
    (folder / "pyvenv.cfg").write_text(f"home = {root}/usr/bin\ninclude-system-site-packages = false\n")
    wrapper = folder / "bin" / "python"
    # With the wrapper as its argv[0], Python gives children a sys.executable that works.
    command = [str(qemu), "-L", str(root), "-0", str(wrapper), str(root / "usr/bin" / PYTHON)]
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    wrapper.chmod(0o755)


if __name__ == "__main__":
    create_environment(Path(sys.argv[1]).resolve())
