"""Finding and reading the files that #include and #embed name."""

import os

from tcc_py.diagnostics import BuildError, Location, nearest

from ..options import Options
from ..source.text import SourceFile
from .macros import Macro
from .outline import Outline
from .spellings import Spellings

_CPLUSPLUS_HEADERS = "iostream vector string map algorithm cstdio cstdlib cstring cmath memory bits/stdc++.h"
_WINDOWS_HEADERS = "windows.h conio.h dos.h io.h direct.h process.h tchar.h winsock2.h"


class HeaderCache:
    """What one run has learnt that holds for all its translation units. Files are taken not to change meanwhile."""

    def __init__(self) -> None:
        self.is_file: dict[str, bool] = {}
        self.outlines: dict[tuple[object, ...], Outline] = {}
        self.predefined: dict[tuple[object, ...], dict[str, Macro]] = {}
        self.spellings = Spellings()


class Header:
    """A file that was found."""

    __slots__ = ("is_system", "next_folder", "path")

    def __init__(self, path: str, is_system: bool = False, next_folder: int = 0) -> None:
        self.path = path
        self.is_system = is_system
        self.next_folder = next_folder  # where on the search path #include_next goes on


class HeaderSearch:
    def __init__(self, options: Options, cache: HeaderCache, assembly: bool) -> None:
        self._may_read = options.may_read
        self._cache = cache
        self._trigraphs = not options.gnu and options.standard < 2023
        self._assembly = assembly
        # As in gcc, a folder is searched once, and as a system folder if it is named as both kinds.
        system = _distinct(options.system_dirs, [])
        user = _distinct(options.include_dirs, system)
        self._first_angled = len(options.quote_dirs)
        self._first_system = self._first_angled + len(user)
        self._folders = [os.path.join(folder, "") for folder in options.quote_dirs + user + system]

    def find(self, name: str, angled: bool, includer: Header, following: bool = False) -> Header | None:
        """Looks for `<name>` or `"name"`. #include_next is `following`."""
        for header in self._candidates(name, angled, includer, following):
            if self._may_read and not self._may_read(header.path):
                continue
            if header.path not in self._cache.is_file:
                self._cache.is_file[header.path] = os.path.isfile(header.path)
            if self._cache.is_file[header.path]:
                return header
        return None

    def explain_failure(self, name: str, angled: bool, includer: Header) -> list[str]:
        """Notes on why `find` found nothing."""
        if name in _CPLUSPLUS_HEADERS.split():
            return [f"<{name}> is a C++ header, and tcc-py compiles C"]
        if name.lower() in _WINDOWS_HEADERS.split():
            return [f"<{name}> belongs to Windows, and tcc-py builds programs for Linux"]
        if angled and self.find(name, False, includer):
            return [f'the file is beside this one: write "{name}", as <...> does not look there']
        paths = [header.path for header in self._candidates(name, angled, includer, False)]
        readable = [path for path in paths if not self._may_read or self._may_read(path)]
        if len(readable) < len(paths):
            return ["files outside the folders that this build may read were not considered"]
        if any(map(os.path.isdir, paths)):
            return [f"'{name}' is a folder"]
        folder, base = os.path.split(name)
        near = nearest(base, [*_entries(os.path.dirname(path) or ".") for path in paths])
        return [f"did you mean '{os.path.join(folder, near)}'?"] if near else []

    def load(self, header: Header) -> Outline:
        key = (header.path, header.is_system, self._trigraphs, self._assembly)
        if key not in self._cache.outlines:
            with open(header.path, "rb") as stream:
                self._cache.outlines[key] = self.outline(header, stream.read())
        return self._cache.outlines[key]

    def outline(self, header: Header, data: bytes) -> Outline:
        _refuse_unless_text(header.path, data)
        file = SourceFile(
            header.path, data, is_system=header.is_system, trigraphs=self._trigraphs, assembly=self._assembly
        )
        return Outline(file, self._assembly)

    def _candidates(self, name: str, angled: bool, includer: Header, following: bool) -> list[Header]:
        if "\0" in name:
            return []
        if os.path.isabs(name):
            return [Header(name)]
        first = self._first_angled if angled else 0
        beside = []
        if following:
            first = max(first, includer.next_folder)
        elif not angled:
            beside = [Header(os.path.join(os.path.dirname(includer.path), name), includer.is_system)]
        return beside + [
            Header(self._folders[index] + name, index >= self._first_system, index + 1)
            for index in range(first, len(self._folders))
        ]


def _distinct(folders: list[str], taken: list[str]) -> list[str]:
    seen = set(map(os.path.abspath, taken))
    result = []
    for folder in folders:
        if os.path.abspath(folder) not in seen:
            seen.add(os.path.abspath(folder))
            result.append(folder)
    return result


def _entries(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _refuse_unless_text(path: str, data: bytes) -> None:
    start = data[:64]
    if start.startswith((b"\xff\xfe", b"\xfe\xff")) or (
        len(start) >= 4 and {any(start[0::2]), any(start[1::2])} == {True, False}
    ):
        raise BuildError.at(Location(path), "the file is encoded as UTF-16", "save it as UTF-8")
    if start.count(0) > 4:
        raise BuildError.at(Location(path), "this is a binary file, not source text")
    if start.startswith(b"{\\rtf"):
        raise BuildError.at(Location(path), "this is a rich text (RTF) document", "save it as plain text")
