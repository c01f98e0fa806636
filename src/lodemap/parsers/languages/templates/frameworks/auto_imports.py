"""The exports that Nuxt and unplugin-auto-import let a project's files use with no import."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from lodemap.parsers.languages.embedded import after_brackets
from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.paths import ancestors, name_of, parent_of

ALL_IMPORTS = "#imports"
"""The module from which a file may import the same names explicitly."""

_SCRIPTS = (".ts", ".js", ".mts", ".mjs", ".tsx", ".jsx")
_CONFIG_SUFFIXES = _SCRIPTS[:4]
_NUXT_FOLDERS = ("composables", "utils")
_SHARED_FOLDERS = ("shared/utils", "shared/types")
_NUXT_SETTING, _PLUGIN_SETTING = r"\bimports\s*+:\s*+(?=\{)", r"\b[aA]utoImports?(?=\()"


class _Sources(NamedTuple):
    """The files whose exports need no import."""

    files: frozenset[str]
    below: tuple[str, ...]
    """The folders that count at any depth, each with a final `/`."""
    barrels: list[str]
    """Those of the `files` that pass on the names of others."""
    by_default_name: dict[str, str]


class AutoImports:
    """An instance lasts until the index changes."""

    def __init__(self, tree: FileTree) -> None:
        self._tree = tree
        self._sources = cache(self._find_sources)
        self._project = cache(self._find_project)

    def covers(self, path: str) -> bool:
        """Whether a file is a script or a component of a project that has auto-imports."""
        return path.endswith((*_SCRIPTS, ".vue")) and self._project(parent_of(path)) is not None

    def exports(self, path: str, name: str, defining: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Each file and export that `name` may mean in a covered file, given the files that define it."""
        project = self._project(parent_of(path)) or ""
        sources = self._sources(project, path.startswith(join(project, "server") + "/"))
        own = (each for each in sorted(defining) if each in sources.files or each.startswith(sources.below))
        yield from ((each, name) for each in (*own, *sources.barrels))
        if name in sources.by_default_name:
            yield sources.by_default_name[name], "default"

    @staticmethod
    def default_name(path: str) -> str:
        """The name of a file's default export: that of the file, in camel case."""
        stem = name_of(path).partition(".")[0]
        stem = name_of(parent_of(path)) if stem == "index" else stem
        return re.sub(r"[-_](\w)", lambda match: match[1].upper(), stem)

    @cached_property
    def _nuxt(self) -> dict[str, str]:
        return self._configs("nuxt")

    @cached_property
    def _vite(self) -> dict[str, str]:
        return {
            folder: text for folder, text in self._configs("vite").items() if _dirs(text, _PLUGIN_SETTING)
        }

    def _configs(self, tool: str) -> dict[str, str]:
        """The text of each of a tool's configurations, by its folder."""
        paths = (path for end in _CONFIG_SUFFIXES for path in self._tree.files_named(f"{tool}.config{end}"))
        return {parent_of(path): self._tree.text(path) for path in paths}

    def _find_project(self, folder: str) -> str | None:
        """A layer belongs to the project that holds it, and a package with no configuration to none."""
        for each in ancestors(f"{folder}/_".lstrip("/")):
            is_layer = name_of(parent_of(each)) == "layers" and parent_of(parent_of(each)) in self._nuxt
            if not is_layer and (each in self._nuxt or each in self._vite):
                return each
            if not is_layer and self._tree.has(join(each, "package.json")):
                break
        return None

    def _find_sources(self, project: str, is_server: bool) -> _Sources:
        places = list(self._places(project, is_server))
        folders = [re.split(r"/?\*", place)[0] for place in places]
        below = tuple(f"{folder}/" for folder, place in zip(folders, places, strict=True) if "/*" in place)
        found = (path for folder in folders for path in (folder, *self._tree.files_in(folder)))
        files = [path for path in found if path.endswith(_SCRIPTS) and self._tree.has(path)]
        barrels = [path for path in files if any(ImportFact(*f).exported for f in self._tree.imports(path))]
        named = {self.default_name(path): path for path in reversed(files)}
        return _Sources(frozenset(files), below, barrels, named)

    def _places(self, project: str, is_server: bool) -> Iterator[str]:
        """Folders, files and patterns."""
        yield from (join(project, each) for each in _dirs(self._vite.get(project, ""), _PLUGIN_SETTING))
        for layer, text in sorted(self._nuxt.items()):
            if layer != project and parent_of(layer) != join(project, "layers"):
                continue
            yield from (join(layer, each) for each in _SHARED_FOLDERS)
            if is_server:
                yield join(layer, "server/utils/**")
                continue
            stores = ["stores"] if "@pinia/nuxt" in text else []
            moved = re.findall(r"""\bsrcDir\s*+:\s*+["']([^"']*+)""", text)
            for each in (*_NUXT_FOLDERS, *stores, *_dirs(text, _NUXT_SETTING)):
                inner = re.sub(r"^[~@]{1,2}/", "", each)
                yield from (join(layer, source, inner) for source in moved or ("app", ""))


def _dirs(config: str, setting: str) -> list[str]:
    """The strings listed under `dirs` in the brackets that follow a setting."""
    if not (found := re.search(setting, config)):
        return []
    inside = config[found.end() : after_brackets(config, found.end())]
    listed = re.search(r"\bdirs\s*+:\s*+\[([^\]]*+)", inside)
    return re.findall(r"""["']([^"'\n]++)["']""", listed[1]) if listed else []
