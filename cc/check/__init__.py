"""`--check`: lowering that also emits tests for the mistakes that C lets pass. The other half is libc/src/check/.

Each byte of memory has a *shadow* byte, which is zero while the byte may be used and holds a value. An access tests
its shadow in line, and calls the run-time library if that is not zero:

    a[i] = 1        ==>     frame.site = &site;  if (shadow(&a[i])) __check_write(&a[i], 4);  a[i] = 1

A *site* describes a place in the source. Each call in progress has a small record that names the site it has reached
and its caller's record, so a report needs no debug information, and even a crash knows its line.

Arrays, variables whose address is taken, and structs that may be partly set are given out by the run-time library, with
gaps between them, from memory that is not reused at once. The machine's own stack is thus never marked, and unchecked
code can do as it likes there. Any other variable stays an ordinary one, with a flag if it may lack a value.

The tests are plain IR, emitted before anything is folded, so the optimizer removes only those that cannot fail.
"""

from . import accesses  # noqa: F401  (this fills the table of `context`)
from .compilation import CheckedCompilation

__all__ = ["CheckedCompilation"]
