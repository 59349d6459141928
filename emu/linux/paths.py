"""The file system as a program sees it, and the confinement of it.

The host never resolves a program's path. It is walked here one name at a time, from the root, and a symbolic link is
followed only within the program's own view; so `..`, links and renamed folders lead nowhere that a plain path could
not. A directory descriptor is just such a path. Nothing can change between the walk and the use of its result, because
all of a program's processes take turns on one host thread.
"""

import os
import stat

from . import host
from .abi import Errno
lazy from ..settings import Settings
lazy from .asking import Ask

_DEVICES = "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"
_LIBRARIES = "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"
_MAX_LINKS = 40


class Refused(Errno):
    """Confinement forbids it."""

    def __init__(self, path: str, read_only: bool = False) -> None:
        super().__init__("EROFS" if read_only else "EACCES")
        self.path = path
        self.read_only = read_only


class Mount:
    """The host's `target` is seen at `point`. A private folder has no target until it is first used."""

    def __init__(self, point: str, target: str | None, writable: bool) -> None:
        self.point = point.rstrip("/")  # the root is "", so that names are always joined by "/"
        self.target = target and target.rstrip("/")
        self.writable = writable
        self.private = target is None


class Place:
    """A resolved path. `kind` is the file's type, or 0 if its folder exists and it does not."""

    def __init__(self, path: str, host_path: str, kind: int, mount: Mount | None) -> None:
        self.path = path or "/"
        self.host_path = host_path or "/"
        self.kind = kind
        self.mount = mount  # None for a folder that only leads to those that are granted

    def for_reading(self) -> str:
        if self.mount is None:
            raise Refused(self.path)
        return self.host_path

    def for_writing(self) -> str:
        if self.mount is None or not self.mount.writable:
            raise Refused(self.path, read_only=self.mount is not None)
        return self.host_path

    def for_relinking(self) -> str:
        """To create, remove or rename it, which changes the folder that it is in."""
        if self.mount and self.mount.point == self.path.rstrip("/"):
            raise Errno("EBUSY")
        return self.for_writing()


def inside(path: str, folder: str) -> bool:
    return (path + "/").startswith(folder.rstrip("/") + "/")


class FileSystem:
    def __init__(self, settings: Settings, ask: Ask) -> None:
        self._ask = ask
        self._confined = settings.confined
        self.cwd = ask(os.path.realpath, settings.cwd or ".")
        self._hidden = ""
        mounts = [Mount("/", "/", writable=True)]
        if settings.confined:
            mounts = [Mount(device, device, writable=False) for device in _DEVICES]
            for folder in self.cwd, *settings.folders:
                real = ask(os.path.realpath, folder)
                mounts += [Mount(point, real, not settings.read_only) for point in (real, ask(os.path.abspath, folder))]
            private = [point for point in ("/tmp", "/dev/shm") if not any(inside(point, m.point) for m in mounts)]
        else:
            private = [] if ask(os.path.isdir, "/dev/shm") else ["/dev/shm"]  # for shm_open, on macOS
        mounts += [Mount(point, None, writable=True) for point in private]
        if settings.sysroot:
            root = ask(os.path.realpath, settings.sysroot).rstrip("/")
            mounts += [Mount(point, root + point, False) for point in _LIBRARIES if ask(os.path.lexists, root + point)]
        mounts += [Mount(point, ask(os.path.realpath, path), False) for point, path in settings.path_map.items()]
        self._mounts = {mount.point: mount for mount in mounts}
        self._above_mounts = {point[:end] for point in self._mounts for end, ch in enumerate(point) if ch == "/"}

    def close(self) -> None:
        for mount in self._mounts.values():
            if mount.private and mount.target:
                host.remove_private_folder(mount.target)

    def hidden_file(self) -> str:
        """The path just looked for, if it is in the host's /tmp but not in the private one."""
        return self._hidden if self._hidden and self._ask(os.path.lexists, self._hidden) else ""

    def is_device(self, place: Place) -> bool:
        return place.path in _DEVICES

    def resolve(self, path: str, follow: bool = True) -> Place:
        """`path` is absolute. Raises Refused as soon as it leaves what is granted."""
        names = path.split("/")[::-1]
        current, kind, links = "", stat.S_IFDIR, 0
        while names:
            name = names.pop()
            if kind != stat.S_IFDIR and (kind or name):  # only "new/" may go on after a name that is missing
                raise Errno("ENOTDIR" if kind else "ENOENT")
            if name == "..":
                current = current.rpartition("/")[0]
            elif name not in ("", "."):
                kind, target = self._look_at(f"{current}/{name}", path)
                if kind == stat.S_IFLNK and (follow or names):
                    links += 1
                    if links > _MAX_LINKS:
                        raise Errno("ELOOP")
                    names += target.split("/")[::-1]
                    current, kind = "" if target.startswith("/") else current, stat.S_IFDIR
                else:
                    current = f"{current}/{name}"
        mount = self._mount_of(current)
        host_path = self._host_path(current, mount) if mount else current
        if mount and self._confined and mount.target != mount.point:
            self._check_unmoved(host_path, path)
        return Place(current, host_path, kind, mount)

    def _look_at(self, path: str, whole: str) -> tuple[int, str]:
        mount = self._mount_of(path)
        leads_on = path in self._above_mounts
        if leads_on and (mount is None or mount.target is None):
            return stat.S_IFDIR, ""
        if mount is None or (self._confined and inside(path, "/proc")):  # /proc/self would be the emulator
            raise Refused(os.path.normpath(whole))
        kind, target = self._ask(host.link_target, self._host_path(path, mount) or "/")
        self._hidden = os.path.normpath(whole) if mount.private and not kind else ""
        return (stat.S_IFDIR, "") if leads_on and not kind else (kind, target)

    def _mount_of(self, path: str) -> Mount | None:
        below = path
        while path and path not in self._mounts:
            below, path = path, path.rpartition("/")[0]
        mount = self._mounts.get(path)
        # What is written beside a granted folder in /tmp is meant for the real one, and must not vanish quietly.
        return None if mount and mount.private and below != path and below in self._above_mounts else mount

    def _host_path(self, path: str, mount: Mount) -> str:
        if mount.target is None:
            mount.target = self._ask(host.make_private_folder)
        return mount.target + path[len(mount.point) :]

    def _check_unmoved(self, host_path: str, path: str) -> None:
        """The walk did not see the folders above a mount's target, and the program may have made a link of one."""
        folder = os.path.dirname(host_path)
        if self._ask(os.path.realpath, folder) != folder:
            raise Refused(path)
