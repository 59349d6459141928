"""What pyproject.toml cannot say: the stages' folders install inside tcc_py, and the wheel holds a built libc.a."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

STAGES = [name for name in ("asm", "cc", "debug", "diagnostics", "elf", "emu", "libc", "link") if os.path.isdir(name)]


class BuildWithLibc(build_py):
    def run(self) -> None:
        shutil.rmtree(Path(self.build_lib, "tcc_py"), ignore_errors=True)  # it may hold files that are gone now
        super().run()
        if not self.editable_mode:  # a checkout builds the library on first use
            environment = {**os.environ, "PYTHONPATH": os.path.abspath(self.build_lib), "PYTHONDONTWRITEBYTECODE": "1"}
            subprocess.run([sys.executable, "-P", "-m", "tcc_py.libc_archive"], env=environment, check=True)


def data_files(stage: str) -> list[str]:
    files = (path for path in Path(stage).rglob("*") if path.is_file() and path.suffix not in (".py", ".pyc"))
    return sorted(str(path.relative_to(stage)) for path in files)


FOLDERS = {"tcc_py": "tcc_py", **{f"tcc_py.{stage}": stage for stage in STAGES}}

setup(
    package_dir=FOLDERS,
    packages=[*FOLDERS, *(f"{name}.{inner}" for name, folder in FOLDERS.items() for inner in find_packages(folder))],
    package_data={name: data_files(folder) for name, folder in FOLDERS.items()},
    include_package_data=False,
    cmdclass={"build_py": BuildWithLibc},
)
