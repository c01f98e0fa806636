"""Rust's module tree: a file is a module only where a `mod` item says so."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from lodemap.parsers.facts import Definition
from lodemap.parsers.languages.rust.cargo import Cargo
from lodemap.parsers.languages.rust.layout import ModItem, mod_items
from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.paths import ancestors

_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")


class Rules(ModuleRules):
    """A path may start at any name in scope, so the resolver walks it; `locate` is left to its default."""

    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._cargo = Cargo(tree)
        self._items = cache(lambda path: list(mod_items(tree.text(path))))
        self._children = cache(self._find_children)
        self._declarers = cache(self._find_declarers)
        self._declaration = cache(self._find_declaration)

    def root(self, path: str, name: str) -> Module | None:
        if name == "crate":
            return self._crate(path)
        package = self._cargo.package_of(path)
        if package is None:
            return None
        if library := self._cargo.crates(package).get(name):
            return Module((library,))
        return self.submodule(self._crate(path), name) if self._cargo.is_edition_2015(package) else None

    def submodule(self, parent: Module, name: str) -> Module | None:
        path = parent.files[0]
        if name == "self":
            return parent
        if name != "super":
            return self._children(path).get(f"{parent.inner}.{name}".lstrip("."))
        if parent.inner:
            return Module((path,), inner=parent.inner.rpartition(".")[0])
        declaration = self._declaration(path)
        return declaration and Module((declaration[0],), inner=declaration[1].inside)

    def module_of(self, path: str, definition: Definition) -> Module | None:
        return self._children(path).get(definition.qualified_name.replace("r#", ""))

    def imported_files(self, path: str, fact: ImportFact) -> Sequence[str]:
        """The files of the last module that the import's path passes through."""
        inline = (item for item in self._items(path) if item.lines and fact.line in item.lines)
        here = Module((path,), inner=next((item.qualified_name for item in inline), ""))
        first, *rest = f"{fact.module}::{fact.member}".replace("r#", "").split("::")
        module = self.submodule(here, first) or self.root(path, first)
        for name in rest:
            if not module or not (inner := self.submodule(module, name)):
                break
            module = inner
        return module.files if module else ()

    def macro_files(self, path: str, head: str | None, candidates: Sequence[str]) -> Sequence[str]:
        """A macro is visible in its whole crate, so the nearest one in the named or current crate wins."""
        crate = self._crate(path) if head is None or head in ("self", "super") else self.root(path, head)
        inside = [each for each in candidates if each.endswith(".rs") and self._crate(each) == crate]
        return self.choose(path, inside) if inside else ()

    def spellings(self, path: str) -> Iterable[str]:
        if declaration := self._declaration(path):
            return (declaration[1].name, "super")
        return ("crate", "super", *self._cargo.names_of(path))

    def _crate(self, path: str) -> Module:
        seen = {path}
        while (declaration := self._declaration(path)) and declaration[0] not in seen:
            path = declaration[0]
            seen.add(path)
        return Module((self._adopter(path) or path,))

    def _adopter(self, path: str) -> str | None:
        """The crate of a file under `src` that no `mod` names: a new one, or one that a macro declares."""
        package = self._cargo.package_of(path)
        if package is None or posixpath.basename(path) in ("lib.rs", "main.rs"):
            return None
        roots, sources = self._cargo.roots(package), join(package, "src")
        if path in roots or not path.startswith(f"{sources}/") or path.startswith(f"{sources}/bin/"):
            return None
        return next((root for root in roots if root.startswith(f"{sources}/")), None)

    def _is_root(self, path: str) -> bool:
        package = self._cargo.package_of(path)
        return package is not None and (
            path in self._cargo.roots(package) or self._cargo.is_found_target(package, path)
        )

    def _find_children(self, path: str) -> dict[str, Module]:
        """A module has several files when `cfg` chooses between them."""
        found: dict[str, Module] = {}
        for item in self._items(path):
            name = item.qualified_name
            if item.lines:
                found.setdefault(name, Module((path,), inner=name))
            elif files := self._files(path, item):
                earlier = found[name].files if name in found and not found[name].inner else ()
                found[name] = Module(tuple(dict.fromkeys((*earlier, *files))))
        return found

    def _files(self, path: str, item: ModItem) -> list[str]:
        folder, name = posixpath.split(path)
        # Submodules lie beside a crate root, and beside a file that a `path` attribute names.
        bases = [folder] if name in _FOLDER_OWNERS else [path.removesuffix(".rs"), folder]
        if self._is_root(path):
            bases.reverse()
        if item.paths and not item.folders:
            bases = [folder]
        names = item.paths or (f"{item.name}.rs", f"{item.name}/mod.rs")
        for base in bases:
            candidates = (join(base, *item.folders, each) for each in names)
            if files := [each for each in candidates if each != path and self.tree.has(each)]:
                return files
        return []

    def _find_declaration(self, path: str) -> tuple[str, ModItem] | None:
        """The file and the item that make `path` a module. The usual places are read first."""
        package = self._cargo.package_of(path)
        if package is not None and path in self._cargo.roots(package):
            return None
        is_inside = package and path.startswith(f"{package}/")
        folders = [each for each in ancestors(path) if not is_inside or len(each) >= len(package or "")]
        for folder in folders:
            for owner in (f"{folder}.rs", *(join(folder, name) for name in _FOLDER_OWNERS)):
                if self.tree.has(owner) and (found := self._declarers((owner,)).get(path)):
                    return found
        roots = () if package is None else [(root,) for root in self._cargo.roots(package)]
        anywhere = (self._declarers(place).get(path) for place in (*roots, *folders))
        return next(filter(None, anywhere), None)

    def _find_declarers(self, place: str | tuple[str]) -> dict[str, tuple[str, ModItem]]:
        """The files that one file, or those of a folder, declare."""
        paths = self.tree.files_in(place) if isinstance(place, str) else place
        return {file: (path, item) for path in reversed(paths) for file, item in self._declared(path)}

    def _declared(self, path: str) -> Iterator[tuple[str, ModItem]]:
        for item in self._items(path) if path.endswith(".rs") else ():
            if not item.lines:
                yield from ((file, item) for file in self._files(path, item))
