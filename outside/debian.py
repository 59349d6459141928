"""Downloads from the Debian mirrors this machine already uses. Needs no root and installs nothing."""

import fcntl
import functools
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tcc-py" / "outside"
SOURCES_RELEASE = "bookworm"  # whose versions of the programs the recipes are written for
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """The command's output, which is shown only if it fails."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def cached(name: str, fill: Callable[[Path], None]) -> Path:
    """The cache's folder `name`. On first use `fill` makes its contents; a failure leaves nothing behind."""
    folder = CACHE / name
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f".{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
                contents = Path(scratch, name)
                contents.mkdir()
                fill(contents)
                contents.rename(folder)
    return folder


@functools.cache
def _apt_get(architecture: str, release: str = SOURCES_RELEASE) -> list[str]:
    """An `apt-get` with up-to-date lists of its own, for a machine on which nothing is installed."""
    state = CACHE / f"apt-{release}-{architecture}"
    for folder in ("lists/partial", "archives/partial", "empty"):
        (state / folder).mkdir(parents=True, exist_ok=True)
    mirrors = run("apt-get", "indextargets", "--format", f"$(REPO_URI) {release} main", "Label: Debian")
    if not mirrors:
        raise SystemExit("apt knows no Debian mirror: this needs Debian, after `apt-get update`")
    (state / "sources.list").write_text(
        "".join(
            f"{kind} [signed-by={KEYRING}] {mirror}\n"
            for mirror in sorted(set(mirrors.splitlines()))
            for kind in ("deb", "deb-src")
        )
    )
    (state / "status").touch()
    settings = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "APT::Sandbox::User": "root",  # apt's own user may not enter a home folder
        "Debug::NoLocking": "true",
        "Dir::Cache": state,
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": state / "empty",
        "Dir::State": state,
        "Dir::State::status": state / "status",
    }
    command = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*command, "update")
    return command


def unpack_source(package: str, folder: Path) -> None:
    """Unpack a source package's upstream archive, without Debian's patches."""
    with tempfile.TemporaryDirectory() as scratch:
        run(*_apt_get("amd64"), "source", "--download-only", "--only-source", package, cwd=Path(scratch))
        (archive,) = (path for path in Path(scratch).glob("*.orig.tar.*") if path.suffix != ".asc")
        tree = Path(scratch, "tree")
        tree.mkdir()
        run("tar", "--no-same-owner", "-xf", archive, "-C", tree)
        top = list(tree.iterdir())  # most archives wrap their files in one folder
        shutil.copytree(top[0] if len(top) == 1 else tree, folder, symlinks=True, dirs_exist_ok=True)


def unpack_package(package: str, folder: Path, release: str = SOURCES_RELEASE) -> None:
    """Unpack one amd64 binary package."""
    with tempfile.TemporaryDirectory() as scratch:
        run(*_apt_get("amd64", release), "download", package, cwd=Path(scratch))
        (archive,) = Path(scratch).glob("*.deb")
        run("dpkg-deb", "-x", archive, folder)


def unpack_system(packages: list[str], architecture: str, release: str, folder: Path) -> None:
    """Unpack binary packages together with all that they depend on."""
    run(*_apt_get(architecture, release), "install", "--yes", "--download-only", "--no-install-recommends", *packages)
    archives = CACHE / f"apt-{release}-{architecture}" / "archives"
    for archive in sorted(archives.glob("*.deb")):
        run("dpkg-deb", "-x", archive, folder)
    (folder / "lib").symlink_to("usr/lib")
    shutil.rmtree(archives)
