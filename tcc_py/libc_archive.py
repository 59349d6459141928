"""Where libc.a is."""

import os


def libc_archive() -> str:
    return os.environ["TCC_PY_LIBC"]
