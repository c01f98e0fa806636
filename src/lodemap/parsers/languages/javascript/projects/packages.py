"""The npm packages of the tree: workspaces, and the files behind `exports`, `imports` and `main`."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache, cached_property
from typing import Any

from lodemap.parsers.languages.javascript.projects.manifests import mapped, read_object, read_yaml, strings
from lodemap.parsers.manifests import glob_matcher, list_at, table_at, text_at, texts_at
from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import path_and_ancestors

_SPECIFIER = re.compile(r"((?:@[^/]+/)?[^/]*)(.*)", re.S)
_TYPE_FIELDS = ("types", "typings")
_CODE_FIELDS = ("main", "source", "module")
_DEPENDENCY_FIELDS = ("peerDependencies", "devDependencies", "dependencies", "optionalDependencies")
_FOLDER_VERSION = re.compile(r"(?:file:|link:|portal:|(?:workspace:)?(?=\.\.?(?:/|$)))(.*)", re.S)
_RENAMING_VERSION = re.compile(r"(?:workspace:(?=.+@)|npm:(?![\d^~*<>=]))(@?[^@]+)")
_BUILT_IN = re.compile(
    r"assert|async_hooks|buffer|child_process|cluster|console|constants|crypto|dgram|dns|domain|events|fs"
    r"|http[2s]?|inspector|module|net|os|path|perf_hooks|process|punycode|querystring|readline|repl|stream"
    r"|string_decoder|timers|tls|tty|url|util|v8|vm|worker_threads|zlib"
)


class Packages:
    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self.manifest = cache(lambda folder: read_object(tree, join(folder, "package.json")))
        self.dependencies = cache(self._dependencies)
        self._workspace = cache(self._find_workspace)
        self._home = cache(self._find_home)

    def around(self, folder: str) -> list[str]:
        """The packages that hold a folder, nearest first."""
        return [each for each in path_and_ancestors(folder) if self._tree.has(join(each, "package.json"))]

    def provides(self, folder: str, specifier: str) -> bool:
        """Whether a bare or `#` specifier refers to a package in the tree."""
        return specifier.startswith("#") or self._home(folder, _split(specifier)[0]) is not None

    def targets(
        self, folder: str, specifier: str, conditions: Container[str] | None = None
    ) -> Iterator[tuple[str, str]]:
        """The packages and paths that a bare or `#` specifier may mean from a folder, best first."""
        if specifier.startswith("#"):
            own = next(iter(self.around(folder)), "")
            for target in mapped(table_at(self.manifest(own), "imports"), specifier, conditions):
                if target.startswith("."):
                    yield own, join(own, target)
                elif not target.startswith("#"):
                    yield from self.targets(own, target, conditions)
            return
        name, subpath = _split(specifier)
        if (home := self._home(folder, name)) is not None:
            yield from ((home, target) for target in self._inside(home, subpath, conditions))

    def entries(self, folder: str, is_typed: bool) -> list[str]:
        fields = (*_TYPE_FIELDS, *_CODE_FIELDS) if is_typed else (*_CODE_FIELDS, *_TYPE_FIELDS)
        return [join(folder, entry) for field in fields if (entry := text_at(self.manifest(folder), field))]

    def specifiers(self, home: str) -> Iterator[str]:
        """The last words that an import of a package's files may have, besides the files' own names."""
        manifest = self.manifest(home)
        yield from (home, *strings(manifest.get("name")), *self._other_names.get(home, ()))
        yield from (*self._exports(home), *table_at(manifest, "imports"))

    def _inside(self, home: str, subpath: str, conditions: Container[str] | None) -> list[str]:
        if exports := self._exports(home):
            return [join(home, target) for target in mapped(exports, f".{subpath}", conditions)]
        is_typed = conditions is None or "types" in conditions
        if not subpath:
            return [*self.entries(home, is_typed), home]
        versions = list(table_at(self.manifest(home), "typesVersions").values()) if is_typed else []
        moved = mapped(table_at(versions[0]), subpath[1:]) if versions else ()
        return [join(home, target) for target in (*moved, f".{subpath}")]

    def _exports(self, home: str) -> dict[str, Any]:
        exports = self.manifest(home).get("exports")
        if any(key.startswith(".") for key in table_at(exports)):
            return table_at(exports)
        return {".": exports} if exports else {}

    def _dependencies(self, folder: str) -> dict[str, str]:
        tables = (table_at(self.manifest(folder), field) for field in _DEPENDENCY_FIELDS)
        return {name: text_at(table, name) for table in tables for name in table}

    def _find_home(self, folder: str, name: str) -> str | None:
        """The folder of the package that is installed under a name, as seen from a folder."""
        installed, is_declared = name, False
        for each in path_and_ancestors(folder):
            version = None if is_declared else self.dependencies(each).get(name)
            # A package that depends on its own name means a published copy, unless it has `exports`.
            if self.manifest(each).get("name") == name and (version is None or self._exports(each)):
                return each
            if version is not None:
                is_declared = True
                if linked := _FOLDER_VERSION.match(version):
                    return join(each, linked[1])
                if renamed := _RENAMING_VERSION.match(version):
                    name = renamed[1]
            if not is_declared and _BUILT_IN.fullmatch(name):
                continue
            if name in self._workspace(each):
                return self._workspace(each)[name]
            if self._tree.has(join(each, "node_modules", installed, "package.json")):
                return join(each, "node_modules", installed)
        return None

    def _find_workspace(self, root: str) -> dict[str, str]:
        """The folders of the members of the workspace at `root`, by name."""
        if not (globs := self._member_globs(root)):
            return {}
        is_wanted = glob_matcher(f"{join(root, glob)}/package.json" for glob in globs if glob[:1] != "!")
        is_unwanted = glob_matcher(
            f"{join(root, glob[1:])}/package.json" for glob in globs if glob[:1] == "!"
        )
        manifests = (each for each in self._tree.files_named("package.json") if is_wanted(each))
        members = (each.rpartition("/")[0] for each in manifests if not is_unwanted(each))
        return {text_at(self.manifest(each), "name") or each.rpartition("/")[2]: each for each in members}

    def _member_globs(self, root: str) -> list[str]:
        manifest = self.manifest(root)
        rush = list_at(read_object(self._tree, join(root, "rush.json")), "projects")
        globs = [
            *texts_at(manifest, "workspaces"),
            *texts_at(manifest, "workspaces", "packages"),
            *texts_at(read_yaml(self._tree, join(root, "pnpm-workspace.yaml")), "packages"),
            *texts_at(read_object(self._tree, join(root, "lerna.json")), "packages"),
            *(text_at(project, "projectFolder") for project in rush),
        ]
        return [glob.replace("\\", "/") for glob in globs]

    @cached_property
    def _other_names(self) -> dict[str | None, set[str]]:
        """The names that other packages give each package, in their dependencies or `imports`."""
        found = defaultdict(set)
        for folder in (path.rpartition("/")[0] for path in self._tree.files_named("package.json")):
            for name, version in self.dependencies(folder).items():
                if _FOLDER_VERSION.match(version) or _RENAMING_VERSION.match(version):
                    found[self._home(folder, name)].add(name)
            for name, targets in table_at(self.manifest(folder), "imports").items():
                for target in (each for each in strings(targets) if not each.startswith(".")):
                    found[self._home(folder, _split(target)[0])].add(name)
        return found


def _split(specifier: str) -> tuple[str, str]:
    """The name of the package, and the rest with its leading slash."""
    name, subpath = next(_SPECIFIER.finditer(specifier)).groups()
    return name, subpath
