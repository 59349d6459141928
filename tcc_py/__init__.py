"""A C toolchain for x86-64 Linux in pure Python, with an emulator."""

__version__ = "0.1.0"
