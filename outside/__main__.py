"""`python -m outside [NAME...]`: fetch programs, and print the compiler's arguments for each."""

import shlex
import sys

from . import PROGRAMS, torture_tests

for name in sys.argv[1:] or [*PROGRAMS, "torture"]:
    if name == "torture":
        print(torture_tests(), flush=True)
    elif name in PROGRAMS:
        print(shlex.join(PROGRAMS[name]().arguments(name)), flush=True)
    else:
        sys.exit(f"no program named {name}; choose from {', '.join(PROGRAMS)} and torture")
