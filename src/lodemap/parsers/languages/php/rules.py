"""Which file a `use` or a `require` loads, by the autoload rules of each `composer.json`."""

import json
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

from lodemap.parsers.modules import ModuleRules, ancestors, join, shared_depth
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact

_NAMESPACE = re.compile(r"^[ \t]*+(?:<\?php\s++)?(?:declare\([^)]*+\);\s*+)?namespace\s++([\w\\]++)", re.M)


class Mapping(NamedTuple):
    """The classes whose names start with `prefix` are under `folder`."""

    manifest: str
    prefix: str
    folder: str


class Rules(ModuleRules):
    """`locate` finds nothing: the names that an import binds are reached by their full names."""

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
        for each in sorted(
            mappings, key=lambda each: (-len(each.prefix), -shared_depth(path, each.manifest))
        ):
            yield join(each.folder, name[len(each.prefix) :].replace("\\", "/") + ".php")
        # A class map, PSR-0 or a project's own loader: the file has the class's name and its namespace.
        namespace, _, last = name.rpartition("\\")
        named = sorted(self.tree.files_named(f"{last}.php"), key=lambda other: -shared_depth(path, other))
        yield from (other for other in named if other != path and namespace in self._namespaces(other))

    @cached_property
    def _mappings(self) -> list[Mapping]:
        return [each for path in self.tree.files_named("composer.json") for each in self._psr4(path)]

    def _psr4(self, manifest: str) -> Iterator[Mapping]:
        try:
            content = json.loads(self.tree.text(manifest))
        except ValueError, RecursionError:
            return
        for section in ("autoload", "autoload-dev"):
            for prefix, folders in _table(_table(content, section), "psr-4").items():
                for folder in folders if isinstance(folders, list) else [folders]:
                    yield Mapping(manifest, prefix, join(posixpath.dirname(manifest), str(folder)))


def _table(holder: Any, key: str) -> dict[str, Any]:
    found = holder.get(key) if isinstance(holder, dict) else None
    return found if isinstance(found, dict) else {}
