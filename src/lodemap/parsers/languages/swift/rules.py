"""Swift's modules: which one a file is in, and whose top-level names it sees."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.paths import ancestors, name_of, parent_of

_MANIFEST = re.compile(r"Package(?:@swift-[\d.]+)?\.swift")
_TARGET = re.compile(r"""\.(?:target|\w+Target|macro|plugin)\(\s*name:\s*"([^"\n]+)"\s*,(?!\s*condition:)""")
_PATH = re.compile(r"""\bpath:\s*"([^"\n]*)\"""")
_TARGET_HOLDERS = ("Sources", "Source", "src", "srcs", "Tests", "Plugins")
_PRIVATE = re.compile(r"(?:[\w ]* )?(?:file)?private (?!\()")
_REEXPORT = re.compile(r"@_exported\s+(?:public\s+)?import\s+(\w+)")
_OUTSIDE_PACKAGES = "/"
"""Stands for the folder of the files that no package target holds. They are taken as one module."""


class Rules(ModuleRules):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._declared_targets = cache(self._read_manifest)
        self._module_at = cache(self._find_module)
        self._reexported = cache(self._find_reexported)
        self._seen = cache(self._find_seen)
        self._files_of = cache(self._find_files)

    def locate(self, path: str, module: str) -> Module | None:
        folders = self._folders_by_name.get(module.partition(".")[0])
        folder = self.choose(path, folders)[0] if folders else None
        return None if folder is None else Module(tuple(self._files[folder]), folder)

    def root(self, path: str, name: str) -> Module | None:
        module = self.locate(path, name)
        return module if module and module.key in self._seen(path) else None

    def siblings(self, path: str) -> Sequence[str]:
        return self._files_of(self._seen(path))

    def visible(self, path: str, found: Sequence[tuple[str, Definition]]) -> Sequence[tuple[str, Definition]]:
        """A type of the file's own module hides an imported one. Functions may overload each other."""
        found = [(at, each) for at, each in found if at == path or not _PRIVATE.match(each.signature)]
        if len(found) < 2 or any(
            each.kind == "function" or each.qualified_name != each.name for _, each in found
        ):
            return found
        paths = [at for at, _ in found]
        own = [at for at in paths if self._module(at) == self._module(path)]
        nearest = self.choose(path, own or paths)
        return [(at, each) for at, each in found if at in nearest]

    def spellings(self, path: str) -> Iterable[str]:
        return (self._module(path)[1],)

    def _module(self, path: str) -> tuple[str, str]:
        return self._module_at(parent_of(path))

    def _find_module(self, folder: str) -> tuple[str, str]:
        """The folder and the name of the module that holds the files of a folder."""
        above = list(ancestors(join(folder, "_")))
        package = next((each for each in above if self.tree.has(join(each, "Package.swift"))), None)
        declared = {} if package is None else self._declared_targets(package)
        for each in above:
            if each in declared:
                return each, declared[each]
        for each in above:
            if (
                package is not None
                and each
                and parent_of(each) in (join(package, x) for x in _TARGET_HOLDERS)
            ):
                return each, _identifier(name_of(each))
        return _OUTSIDE_PACKAGES, ""

    def _read_manifest(self, package: str) -> dict[str, str]:
        """The names of the targets that state a `path`, by their folder."""
        _, *parts = _TARGET.split(self.tree.text(join(package, "Package.swift")))
        stated = ((name, _PATH.search(rest)) for name, rest in zip(parts[::2], parts[1::2], strict=True))
        return {join(package, path[1]): _identifier(name) for name, path in stated if path}

    @cached_property
    def _files(self) -> dict[str, list[str]]:
        """The files of each module, by its folder."""
        found = defaultdict(list)
        for path in self.tree.paths_below(""):
            if path.endswith(".swift") and not _MANIFEST.fullmatch(name_of(path)):
                found[self._module(path)[0]].append(path)
        return dict(found)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for folder, files in self._files.items():
            found[self._module(files[0])[1]].append(folder)
        return dict(found)

    def _find_seen(self, path: str) -> tuple[str, ...]:
        """The folders of a file's own module, those that it imports, and those that they re-export."""
        if _MANIFEST.fullmatch(name_of(path)):
            return ()
        names = (ImportFact._make(fact).module for fact in self.tree.imports(path))
        seen = list(dict.fromkeys((self._module(path)[0], *self._located(path, names))))
        for folder in seen:
            seen += [each for each in self._reexported(folder) if each not in seen]
        return tuple(seen)

    def _located(self, path: str, names: Iterable[str]) -> Iterator[str]:
        return (module.key for name in names if (module := self.locate(path, name)))

    def _find_reexported(self, folder: str) -> list[str]:
        found: dict[str, None] = {}
        for path in self._files.get(folder, ()):
            modules = (ImportFact._make(fact).module for fact in self.tree.imports(path))
            # Only a file that imports a module of the tree is worth reading.
            if any(module in self._folders_by_name for module in modules):
                found.update(dict.fromkeys(self._located(path, _REEXPORT.findall(self.tree.text(path)))))
        return list(found)

    def _find_files(self, folders: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(path for folder in folders for path in self._files.get(folder, ()))


def _identifier(target: str) -> str:
    return re.sub(r"\W", "_", target)
