"""A C toolchain for x86-64 Linux in pure Python, with an emulator."""
