"""Cargo packages: which one a file is in, and which libraries of the tree it can name."""

import posixpath
import tomllib
from functools import cache
from typing import Any

from lodemap.parsers.modules import ancestors, join
from lodemap.parsers.tree import FileTree

Table = dict[str, Any]

_DEPENDENCIES = ("dependencies", "dev-dependencies", "build-dependencies")


class Cargo:
    """A package is known by its folder."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._manifest = cache(self._read)
        self.crates = cache(self._crates)

    def package_of(self, path: str) -> str | None:
        return next((each for each in ancestors(path) if "package" in self._manifest(each)), None)

    def library(self, package: str) -> str | None:
        path = join(package, _text(self._manifest(package), "lib", "path") or "src/lib.rs")
        return path if self._tree.has(path) else None

    def is_edition_2015(self, package: str) -> bool:
        return _table(self._manifest(package), "package").get("edition") in (None, "2015")

    def names_of(self, library: str) -> set[str]:
        """All that the packages of the tree call a library."""
        packages = map(posixpath.dirname, self._tree.files_named("Cargo.toml"))
        return {name for each in packages for name, path in self.crates(each).items() if path == library}

    def _crates(self, package: str) -> dict[str, str]:
        """The root files of the libraries that a package can use, by their names there."""
        manifest = self._manifest(package)
        found = {self._library_name(package): self.library(package)}
        for holder in (manifest, *_table(manifest, "target").values()):
            for kind in _DEPENDENCIES:
                for key, entry in _table(holder, kind).items():
                    folder, is_renamed = self._dependency(package, key, _table(entry))
                    if folder is not None:
                        found[key if is_renamed else self._library_name(folder)] = self.library(folder)
        return {name.replace("-", "_"): path for name, path in found.items() if name and path}

    def _dependency(self, package: str, key: str, entry: Table) -> tuple[str | None, bool]:
        """Its folder, if it is in the tree, and whether `key` renames it."""
        folders = (package, *ancestors(package))
        workspace = next((each for each in folders if "workspace" in self._manifest(each)), package)
        shared = self._manifest(workspace)
        if entry.get("workspace"):
            package, entry = workspace, _table(shared, "workspace", "dependencies", key)
        name = _text(entry, "package")
        if not _text(entry, "path"):
            package, entry = workspace, _table(shared, "patch", "crates-io", name or key)
        path = _text(entry, "path")
        return join(package, path) if path else None, bool(name)

    def _library_name(self, package: str) -> str:
        manifest = self._manifest(package)
        return _text(manifest, "lib", "name") or _text(manifest, "package", "name")

    def _read(self, folder: str) -> Table:
        path = join(folder, "Cargo.toml")
        try:
            return tomllib.loads(self._tree.text(path)) if self._tree.has(path) else {}
        except tomllib.TOMLDecodeError, RecursionError:
            # Half edited, it still marks a package with the usual layout.
            return {"package": {"name": posixpath.basename(folder), "edition": "2021"}}


def _table(value: object, *keys: str) -> Table:
    for key in keys:
        value = _table(value).get(key)
    return value if isinstance(value, dict) else {}


def _text(value: object, *keys: str) -> str:
    text = _table(value, *keys[:-1]).get(keys[-1])
    return text if isinstance(text, str) else ""
