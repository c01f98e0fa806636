"""Find the folders in which packages are installed, and read only what lies inside them."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.config import load_settings
from lodemap.workspace.paths import parent_of
from lodemap.workspace.text import decode, read_file

_MANIFESTS = (
    *("pyproject.toml", "setup.py", "requirements.txt", "Pipfile"),
    *("package.json", "go.mod", "composer.json", "Cargo.toml", "Gemfile"),
)
_IN_ENVIRONMENT = ("lib/python*/site-packages", "lib/pypy*/site-packages", "Lib/site-packages")
_NAMES = ("site-packages", "dist-packages", "node_modules", "vendor")


class Store(NamedTuple):
    folder: Path
    """Without links."""
    kind: str
    """One of `_NAMES`, or empty for any other folder that the user's settings name."""


class Stores:
    """Those beside the root's manifests, and those in the `dependency_folders` of the user's settings."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.root = snapshot, snapshot.root
        settings = load_settings(self.root)
        self._max_bytes = settings.max_file_bytes
        self._allowed = [_real(os.path.expanduser(each)) for each in settings.dependency_folders]

    @cached_property
    def all(self) -> list[Store]:
        """The shallowest project's first."""
        homes = {"", *(parent_of(path) for name in _MANIFESTS for path in self.snapshot.files_named(name))}
        projects = [self.root / home for home in sorted(homes, key=lambda home: (home.count("/"), home))]
        found = [store for folder in (*projects, *self._allowed) for store in self._stores_in(folder)]
        found += [Store(each, each.name if each.name in _NAMES else "") for each in self._allowed]
        return list(dict.fromkeys(found))

    def of_kind(self, *kinds: str) -> list[Path]:
        return [store.folder for store in self.all if store.kind in (*kinds, "")]

    def admitted(self, path: Path) -> Path | None:
        """The path without links, if it then lies in a store, or is a file or a folder of the index."""
        real = _real(path)
        if any(real.is_relative_to(store.folder) for store in self.all):
            return None if ".git" in real.parts else real
        inside = real.is_relative_to(self.root) and self.name_of(real)
        return real if inside and (self.snapshot.has(inside) or self.snapshot.is_folder(inside)) else None

    def file(self, path: Path) -> Path | None:
        return self.admitted(path) if os.path.isfile(path) else None

    def folder(self, path: Path) -> Path | None:
        return self.admitted(path) if os.path.isdir(path) else None

    def read(self, file: str | Path) -> bytes:
        """The bytes of a file, which may be shown only if it is admitted. Raises `OSError`, as for a link."""
        return read_file(file, self._max_bytes)

    def text(self, path: Path) -> str:
        """For manifests, which are not shown. Empty if the file may not or cannot be read."""
        try:
            return decode(self.read(file), "utf-8") if (file := self.file(path)) else ""
        except OSError:
            return ""

    def name_of(self, path: Path) -> str:
        """From the root or, outside it, in full."""
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def _stores_in(self, folder: Path) -> Iterator[Store]:
        children = [folder / name for name in listing(folder)]
        candidates = [child for child in children if child.name in _NAMES]
        for each in (folder, *children):
            if os.path.isdir(each / "lib") or os.path.isdir(each / "Lib"):
                candidates += sorted(found for pattern in _IN_ENVIRONMENT for found in each.glob(pattern))
        for real in map(_real, candidates):
            # A link to some other folder of the root would open files that were left out on purpose.
            is_inside = real.is_relative_to(self.root) and real.name in _NAMES and real != self.root
            if (is_inside or any(map(real.is_relative_to, self._allowed))) and os.path.isdir(real):
                yield Store(real, real.name if real.name in _NAMES else "")


def listing(folder: str | Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError:
        return []


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))
