"""Other people's programs, fetched from Debian into a cache, for the benchmarks and the conformance checks.

`python -m outside` fetches them all and prints how each is built. Nothing here is installed with tcc-py.
"""

from .debian import CACHE
from .programs import PROGRAMS, Program, source, torture_tests

__all__ = ["CACHE", "PROGRAMS", "Program", "source", "torture_tests"]
