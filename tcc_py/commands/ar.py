"""`tcc-py ar`: makes, changes, lists and unpacks archives, with GNU ar's key letters."""

import os
import sys

from .. import __version__, console, files
from ..console import UsageError
from ..diagnostics import BuildError, Diagnostic, Location
from ..elf.archive import Archive, Member, write_archive

HELP = """\
usage: tcc-py ar [-]OPERATION[MODIFIERS] [POSITION] ARCHIVE [FILE...]

  r   add files, replacing members of the same name      t   list members
  q   add files, replacing nothing                       x   extract members
  d   delete members                                     p   print members
  m   move members                                       s   write the symbol index again

modifiers:
  c   do not mention creating the archive                v   say what is done
  a   insert after the member POSITION                   b   insert before it

The index is always written, and dates and owners never are, so s, S, u, D, U and o change nothing.
"""

_OPERATIONS = "rqdmtxp"
_MODIFIERS = "cvabisSuDUolP"


def main(arguments: list[str]) -> int:
    words = files.expand_response_files(arguments)
    if "--help" in words or words == ["-h"]:
        print(HELP, end="")
        return 0
    if "--version" in words or words == ["-V"]:
        print(f"tcc-py ar {__version__}")
        return 0
    operation, keys, operands = _parse(words)
    position = operands.pop(0) if operands and set(keys) & set("abi") else ""
    if not operands:
        raise UsageError("no archive is named", "'tcc-py ar --help' shows the usage")
    path, *names = operands

    is_new = operation in "rq" and not (os.path.exists(path) and os.path.getsize(path))
    members = [] if is_new else Archive(files.read_input(path), path).members()
    if operation in "txp":
        _read_out(operation, "v" in keys, path, _select(members, names, path) if names else members)
        return 0
    if is_new and "c" not in keys:
        console.report([Diagnostic("note", f"creating {path}")])
    incoming, log = _take_out_and_replace(operation, members, names, path)
    index = len(members)
    if position:
        index = members.index(_select(members, [position], path)[0]) + ("a" in keys)
    members[index:index] = incoming
    files.write_output(path, write_archive(members), names if operation in "rq" else ())
    if "v" in keys:
        _say(log)
    return 0


def _parse(words: list[str]) -> tuple[str, str, list[str]]:
    """The operation, all key letters, and the other words."""
    keys = ""
    operands: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word.startswith(("--plugin", "--target")):
            if "=" not in word:
                next(remaining, "")
        elif word.startswith("--"):
            raise UsageError(f"unknown option '{word}'", "'tcc-py ar --help' shows the usage")
        elif not keys or (word.startswith("-") and not operands):
            keys += word.removeprefix("-")
        else:
            operands.append(word)
    if unknown := [key for key in keys if key not in _OPERATIONS + _MODIFIERS]:
        problem = (
            "thin archives (T) are not supported"
            if "T" in unknown
            else f"unknown key letter '{unknown[0]}' in '{keys}'"
        )
        raise UsageError(problem, "an archive is usually made with 'ar rcs libNAME.a FILE.o...'")
    operations = [key for key in _OPERATIONS if key in keys] or [key for key in "s" if key in keys]
    if len(operations) != 1:
        raise UsageError("name one operation: r, q, d, m, t, x, p or s", "'tcc-py ar --help' shows the usage")
    return operations[0], keys, operands


def _select(members: list[Member], names: list[str], path: str) -> list[Member]:
    first = {member[0]: member for member in reversed(members)}
    for name in names:
        if os.path.basename(name) not in first:
            raise BuildError.at(Location(path), f"the archive has no member '{name}'")
    return [first[os.path.basename(name)] for name in names]


def _take_out_and_replace(
    operation: str, members: list[Member], names: list[str], path: str
) -> tuple[list[Member], list[str]]:
    """Changes `members` in place. Returns the members still to insert, and the lines for `v`."""
    if operation in "dm":
        present = {name for name, _ in members}
        chosen = _select(
            members, [name for name in names if operation == "m" or os.path.basename(name) in present], path
        )
        chosen = list(dict.fromkeys(chosen))
        for member in chosen:
            members.remove(member)
        return chosen if operation == "m" else [], [f"{operation} - {name}" for name, _ in chosen]
    # Each old member is replaced at most once, so that a/util.o and b/util.o both get in.
    replaceable: dict[str, list[int]] = {}
    for index, (name, _) in enumerate(members if operation == "r" else ()):
        replaceable.setdefault(name, []).append(index)
    incoming, log = [], []
    for name in names if operation != "s" else ():
        member = os.path.basename(name), files.read_input(name)
        if places := replaceable.get(member[0]):
            members[places.pop(0)] = member
            log.append(f"r - {name}")
        else:
            incoming.append(member)
            log.append(f"a - {name}")
    return incoming, log


def _read_out(operation: str, is_verbose: bool, path: str, members: list[Member]) -> None:
    for name, body in members:
        if operation == "t":
            _say([f"rw-r--r-- 0/0 {len(body):6} Jan  1 00:00 1970 {name}" if is_verbose else name])
        elif operation == "p":
            files.write_output("-", body)
        else:
            # A member's name never chooses the folder.
            base = os.path.basename(name)
            if base in ("", ".", "..") or "\0" in base:
                raise BuildError.at(Location(path), f"a member's name, {name!r}, is not a file name")
            files.write_output(os.path.join(".", base), body, [path])
            _say([f"x - {base}"] if is_verbose else [])


def _say(lines: list[str]) -> None:
    sys.stdout.buffer.writelines(os.fsencode(line) + b"\n" for line in lines)
