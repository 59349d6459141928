"""The C library: its headers, and the C and assembly sources that tcc-py compiles into libc.a."""

import os

FOLDER = os.path.dirname(os.path.abspath(__file__))
INCLUDE_FOLDER = os.path.join(FOLDER, "include")
SOURCE_FOLDER = os.path.join(FOLDER, "src")
