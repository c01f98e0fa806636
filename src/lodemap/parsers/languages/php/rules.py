"""Which file a `use` or a `require` loads, by the autoload rules of each `composer.json`."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from lodemap.parsers.manifests import table_at, texts_at
from lodemap.parsers.modules import ModuleRules, join, shared_depth
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.paths import ancestors

_NAMESPACE = re.compile(r"^[ \t]*+(?:<\?php\s++)?(?:declare\([^)]*+\);\s*+)?namespace\s++([\w\\]++)", re.M)


class Mapping(NamedTuple):
    """The classes whose names start with `prefix` are under `folder`."""

    manifest: str
    prefix: str
    folder: str
    is_psr0: bool

    def file(self, name: str) -> str:
        """PSR-0 keeps the prefix in the path, and takes each underscore of the class's name as a slash."""
        if not self.is_psr0:
            return join(self.folder, name[len(self.prefix) :].replace("\\", "/").lstrip("/") + ".php")
        *namespace, last = name.split("\\")
        return join(self.folder, *namespace, last.replace("_", "/").lstrip("/") + ".php")


class Rules(ModuleRules):
    """`locate` is not overridden, since PHP reaches imported names by their fully qualified names."""

    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._namespaces = cache(lambda path: _NAMESPACE.findall(tree.text(path)) or [""])

    def imported_files(self, path: str, fact: ImportFact) -> Sequence[str]:
        find = self._included if fact.member else self._autoloaded
        found = next(filter(self.tree.has, find(path, fact.module)), None)
        return (found,) if found else ()

    def _included(self, path: str, name: str) -> Iterator[str]:
        """A bare path may also start at the working folder, which is most often above the file."""
        folders = [posixpath.dirname(path)] if name.startswith(("./", "../")) else ancestors(path)
        return (join(folder, name) for folder in folders)

    def _autoloaded(self, path: str, name: str) -> Iterator[str]:
        mappings = [each for each in self._mappings if name.startswith(each.prefix)]
        mappings.sort(key=lambda each: (each.is_psr0, -len(each.prefix), -shared_depth(path, each.manifest)))
        yield from (each.file(name) for each in mappings)
        # A class map or a project's own loader: the file has the class's name and its namespace.
        namespace, _, last = name.rpartition("\\")
        named = sorted(self.tree.files_named(f"{last}.php"), key=lambda other: -shared_depth(path, other))
        yield from (other for other in named if other != path and namespace in self._namespaces(other))

    @cached_property
    def _mappings(self) -> list[Mapping]:
        return [each for path in self.tree.files_named("composer.json") for each in self._read_mappings(path)]

    def _read_mappings(self, manifest: str) -> Iterator[Mapping]:
        try:
            content = json.loads(self.tree.text(manifest))
        except ValueError, RecursionError:
            return
        for section, standard in product(("autoload", "autoload-dev"), ("psr-4", "psr-0")):
            table = table_at(content, section, standard)
            for prefix in table:
                for folder in texts_at(table, prefix):
                    place = join(posixpath.dirname(manifest), folder.lstrip("/"))
                    yield Mapping(manifest, prefix, place, standard == "psr-0")
