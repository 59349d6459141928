"""C text to assembly text.

    preprocess → parse and type → lower to IR → optimize → select instructions → allocate registers → print

`compilation` chains the steps. It is imported on first use, so a build that compiles no C does not pay for it.
"""

from .options import Options

__all__ = ["Options"]
