"""Cargo packages: which one a file is in, and which libraries of the tree it can name."""

import posixpath
from functools import cache, cached_property

from lodemap.parsers.manifests import Table, list_at, table_at, text_at
from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace import toml
from lodemap.workspace.paths import ancestors, path_and_ancestors

_DEPENDENCIES = (
    "dependencies",
    "dev-dependencies",
    "build-dependencies",
    "dev_dependencies",
    "build_dependencies",
)
_TARGET_FOLDERS = {"bin": "src/bin", "test": "tests", "example": "examples", "bench": "benches"}


class Cargo:
    """A package is known by its folder."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._manifest = cache(self._read)
        self.crates = cache(self._crates)
        self.roots = cache(self._roots)

    def package_of(self, path: str) -> str | None:
        around = next((each for each in ancestors(path) if "package" in self._manifest(each)), None)
        if around is not None:
            return around
        return next((self._outlying[each] for each in ancestors(path) if each in self._outlying), None)

    def is_found_target(self, package: str, path: str) -> bool:
        """Whether Cargo discovers the file as a crate root from its path alone."""
        return posixpath.dirname(path) in (join(package, folder) for folder in _TARGET_FOLDERS.values())

    def _roots(self, package: str) -> list[str]:
        """The root files of the library, the main program, the build script and each target with a `path`."""
        manifest = self._manifest(package)
        stated = (text_at(target, "path") for kind in _TARGET_FOLDERS for target in list_at(manifest, kind))
        paths = ("src/main.rs", *stated, text_at(manifest, "package", "build") or "build.rs")
        files = (self.library(package), *(join(package, path.replace("\\", "/")) for path in paths))
        return [file for file in files if file and self._tree.has(file)]

    @cached_property
    def _outlying(self) -> dict[str, str]:
        """The packages whose targets lie outside their own folders, by the folders of those targets."""
        packages = (each for each in self._folders() if "package" in self._manifest(each))
        return {posixpath.dirname(root): each for each in packages for root in self.roots(each)}

    def _folders(self) -> list[str]:
        return [posixpath.dirname(path) for path in self._tree.files_named("Cargo.toml")]

    def library(self, package: str) -> str | None:
        path = join(package, text_at(self._manifest(package), "lib", "path") or "src/lib.rs")
        return path if self._tree.has(path) else None

    def is_edition_2015(self, package: str) -> bool:
        edition = table_at(self._manifest(package), "package").get("edition")
        if table_at(edition).get("workspace"):
            edition = text_at(self._manifest(self._workspace(package)), "workspace", "package", "edition")
        return edition in (None, "2015")

    def names_of(self, library: str) -> set[str]:
        """Every name by which a package of the tree refers to a library."""
        return {
            name for each in self._folders() for name, path in self.crates(each).items() if path == library
        }

    def _crates(self, package: str) -> dict[str, str]:
        """The root files of the libraries that a package can use, by their names there."""
        manifest = self._manifest(package)
        found = {self._library_name(package): self.library(package)}
        for section in (manifest, *table_at(manifest, "target").values()):
            for kind in _DEPENDENCIES:
                for key, entry in table_at(section, kind).items():
                    folder, is_renamed = self._dependency(package, key, table_at(entry))
                    if folder is not None:
                        found[key if is_renamed else self._library_name(folder)] = self.library(folder)
        return {name.replace("-", "_"): path for name, path in found.items() if name and path}

    def _dependency(self, package: str, key: str, entry: Table) -> tuple[str | None, bool]:
        """A dependency's folder, if it is in the tree, and whether `key` renames the dependency."""
        workspace = self._workspace(package)
        shared = self._manifest(workspace)
        if entry.get("workspace"):
            package, entry = workspace, table_at(shared, "workspace", "dependencies", key)
        name = text_at(entry, "package")
        if not text_at(entry, "path"):
            source = text_at(entry, "git") or text_at(entry, "registry") or "crates-io"
            package, entry = workspace, _patch(shared, source, name or key)
        path = text_at(entry, "path")
        return join(package, path.replace("\\", "/")) if path else None, bool(name)

    def _workspace(self, package: str) -> str:
        if stated := text_at(self._manifest(package), "package", "workspace"):
            return join(package, stated)
        folders = path_and_ancestors(package)
        return next((each for each in folders if "workspace" in self._manifest(each)), package)

    def _library_name(self, package: str) -> str:
        manifest = self._manifest(package)
        return text_at(manifest, "lib", "name") or text_at(manifest, "package", "name")

    def _read(self, folder: str) -> Table:
        path = join(folder, "Cargo.toml")
        try:
            return toml.loads(self._tree.text(path)) if self._tree.has(path) else {}
        except toml.TomlError:
            # A manifest that does not parse still marks a package with the usual layout.
            return {"package": {"name": posixpath.basename(folder), "edition": "2021"}}


def _patch(manifest: Table, source: str, name: str) -> Table:
    """The entry that replaces a package of a registry or a repository. Its key need not be the name."""

    def plain(url: str) -> str:
        return url.rstrip("/").removesuffix(".git")

    tables = (table for key, table in table_at(manifest, "patch").items() if plain(key) == plain(source))
    entries = (item for table in tables for item in table_at(table).items())
    return next((table_at(entry) for key, entry in entries if (text_at(entry, "package") or key) == name), {})
