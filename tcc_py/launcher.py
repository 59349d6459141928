"""Lets `./tmp` start on a host that cannot run x86-64 Linux programs.

A launcher is a three-line shell script that hands its own file to the emulator, then a NUL, then the plain executable.
It can be copied, renamed and deleted like any program. Its second line gives the version of this format.
"""

lazy import os
lazy import shlex

lazy from .host import own_command

MAGIC = b"#!/bin/sh\n# tcc-py launcher, version "
_VERSION = b"1"
_SCRIPT_SIZE = 512  # at least: shells refuse a script with a NUL near its start


def wrap(image: bytes) -> bytes:
    """A launcher for `image`. What is not an executable, such as `ld -r`'s output, stays as it is."""
    if not image.startswith(b"\x7fELF") or image[16] == 1:  # ET_REL
        return image
    line = os.fsencode(shlex.join(own_command("stand-in", "program")))
    return (b'%b%b\nexec %b "$0" "$@"\n' % (MAGIC, _VERSION, line)).ljust(_SCRIPT_SIZE, b"\n") + b"\0" + image


def unwrap(data: bytes) -> bytes:
    """The executable inside a launcher. Any other file stays as it is."""
    return data.partition(b"\0")[2] if data.startswith(MAGIC) else data
