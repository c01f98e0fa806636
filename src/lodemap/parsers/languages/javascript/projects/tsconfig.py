"""Which tsconfig.json governs a file, and what it says once `extends` is followed."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

from lodemap.parsers.languages.javascript.projects.manifests import read_object, strings
from lodemap.parsers.manifests import glob_matcher, list_at, table_at, text_at, texts_at
from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import ancestors

_NAMES = ("tsconfig.json", "jsconfig.json")
_OTHER_NAME = re.compile(r"tsconfig[.-].+\.json")
_MAX_EXTENDS = 20
_FOLDER_OPTIONS = {
    "baseUrl": "base_url",
    "outDir": "out_dir",
    "declarationDir": "declaration_dir",
    "rootDir": "root_dir",
}


class Config(NamedTuple):
    """Every folder here is relative to the root of the tree."""

    base_url: str | None = None
    paths: dict[str, list[str]] | None = None
    paths_folder: str = ""
    out_dir: str | None = None
    declaration_dir: str | None = None
    root_dir: str | None = None
    root_dirs: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    module_suffixes: tuple[str, ...] = ()
    module: str = ""
    resolution: str = ""
    files: tuple[str, ...] | None = None
    include: tuple[str, ...] | None = None
    exclude: tuple[str, ...] | None = None


class Configs:
    def __init__(self, tree: FileTree, in_package: Callable[[str, str], Iterable[str]]) -> None:
        """`in_package` gives the paths that a bare specifier may mean, seen from a folder."""
        self._tree = tree
        self._in_package = in_package
        self._json = cache(lambda path: read_object(tree, path))
        self.load = cache(self._load)
        self.governing = cache(self._governing)
        self.projects = cache(self._projects)
        self._others = cache(self._find_others)
        self._membership = cache(self._find_membership)

    def _governing(self, path: str) -> list[Config]:
        """The nearest project that includes the file.

        A project also compiles what its files import, and `tsc -p` takes a file of any name. So if the
        nearest folder with projects does not include the file, those are tried next.
        """
        levels = [projects for folder in ancestors(path) if (projects := self.projects(folder))]
        including = [each for level in levels for each in level if self._membership(each)(path)][:1]
        nearest = levels[0] if levels else []
        if including and including[0] in nearest:
            return [self.load(including[0])]
        others = [each for at in ancestors(path) for each in self._others(at) if self._membership(each)(path)]
        return [self.load(each) for each in dict.fromkeys((*including, *others, *nearest))] or [Config()]

    def everywhere(self) -> set[str]:
        folders = {
            posixpath.dirname(path)
            for name in (*_NAMES, "package.json")
            for path in self._tree.files_named(name)
        }
        return {each for folder in {"", *folders} for each in self.all_in(folder)}

    def all_in(self, folder: str) -> list[str]:
        return list(dict.fromkeys((*self.projects(folder), *self._others(folder))))

    def _projects(self, folder: str) -> list[str]:
        """The projects that an editor finds in a folder: those of the usual names, and what they refer to."""
        found = [path for name in _NAMES if self._tree.has(path := join(folder, name))]
        for each in found:
            for reference in list_at(self._json(each), "references"):
                target = join(posixpath.dirname(each), text_at(reference, "path").replace("\\", "/"))
                target = target if self._tree.has(target) else join(target, _NAMES[0])
                if target not in found and self._tree.has(target):
                    found.append(target)
        return found

    def _find_others(self, folder: str) -> list[str]:
        return [
            path for path in self._tree.files_in(folder) if _OTHER_NAME.fullmatch(posixpath.basename(path))
        ]

    def _find_membership(self, project: str) -> Callable[[str], bool]:
        config = self.load(project)
        files = frozenset(config.files or ())
        by_default = (posixpath.dirname(project),) if config.files is None else ()
        is_included = _matcher(by_default if config.include is None else config.include)
        is_excluded = _matcher(config.exclude or ())
        return lambda path: path in files or (is_included(path) and not is_excluded(path))

    def _load(self, path: str) -> Config:
        config, leaf = Config(), posixpath.dirname(path)
        for each in self._chain(path):
            config = _applied(config, self._json(each), posixpath.dirname(each), leaf)
        base = config.paths_folder if config.base_url is None else config.base_url
        paths = {key: [_place(each, base, leaf) for each in to] for key, to in (config.paths or {}).items()}
        return config._replace(paths=paths)

    def _chain(self, path: str) -> list[str]:
        """The files that make up a configuration, the most basic first."""
        found: list[str] = []
        pending = [path]
        while pending and len(found) < _MAX_EXTENDS:
            found.append(current := pending.pop())
            folder = posixpath.dirname(current)
            for name in (each.replace("\\", "/") for each in texts_at(self._json(current), "extends")):
                bases = [join(folder, name)] if name.startswith(".") else self._in_package(folder, name)
                files = (each for base in bases for each in (base, f"{base}.json", self._default_in(base)))
                usable = (each for each in files if each.endswith((".json", ".jsonc")) and each not in found)
                pending += list(filter(self._tree.has, usable))[:1]
        return found[::-1]

    def _default_in(self, package: str) -> str:
        return join(package, text_at(self._json(join(package, "package.json")), "tsconfig") or _NAMES[0])


def _matcher(entries: Iterable[str]) -> Callable[[str], bool]:
    """An entry names files, or folders with all below them. Only `*` and `?` are wildcards."""
    patterns = (entry.replace("[", "[[]") for entry in entries)
    return glob_matcher(each for pattern in patterns for each in _with_contents(pattern))


def _with_contents(pattern: str) -> tuple[str, ...]:
    # A final `*` stands for the files of one folder, not for its subfolders.
    return (pattern,) if pattern.endswith("*") else (pattern, join(pattern, "**"))


def _place(value: str, folder: str, leaf: str) -> str:
    """A path is relative to the file that states it; with `${configDir}`, to the extending file."""
    value = value.replace("\\", "/")
    rest = value.removeprefix("${configDir}")
    return join(folder, value) if rest == value else join(leaf, f".{rest}")


def _applied(config: Config, settings: dict[str, Any], folder: str, leaf: str) -> Config:
    """A setting replaces the inherited one whole, and `null` removes it."""

    def places(value: object) -> tuple[str, ...]:
        return tuple(_place(each, folder, leaf) for each in strings(value))

    options = table_at(settings, "compilerOptions")
    changes: dict[str, Any] = {
        field: next(iter(places(options[key])), None)
        for key, field in _FOLDER_OPTIONS.items()
        if key in options
    }
    for key, field in (("customConditions", "conditions"), ("moduleSuffixes", "module_suffixes")):
        if key in options:
            changes[field] = tuple(strings(options[key]))
    for key, field in (("module", "module"), ("moduleResolution", "resolution")):
        if key in options:
            changes[field] = text_at(options, key).lower()
    if "rootDirs" in options:
        changes["root_dirs"] = places(options["rootDirs"])
    if "paths" in options:
        changes["paths"] = {key: list(strings(to)) for key, to in table_at(options, "paths").items()}
        changes["paths_folder"] = folder
    changes |= {
        key: places(settings[key]) for key in ("files", "include", "exclude") if settings.get(key) is not None
    }
    return config._replace(**changes)
