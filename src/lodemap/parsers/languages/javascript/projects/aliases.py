"""The aliases that bundlers and frameworks define, whether or not a tsconfig.json repeats them."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.parsers.languages.javascript.projects.manifests import read_object
from lodemap.parsers.languages.javascript.projects.packages import Packages
from lodemap.parsers.manifests import table_at, text_at
from lodemap.parsers.modules import join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import ancestors

if TYPE_CHECKING:
    from lodemap.parsers.languages.javascript.projects import config_scripts
    from lodemap.parsers.languages.javascript.projects.config_scripts import ConfigScript
else:
    config_scripts = lazy.module("lodemap.parsers.languages.javascript.projects.config_scripts")

type Patterns = dict[str, list[str]]
"""As `paths` in a tsconfig.json. A target is a path from the root after `./`, or else a package."""

_SCRIPT = re.compile(
    r"(vite|vitest|electron\.vite|webpack|rspack|rsbuild|rollup|rolldown|svelte|nuxt|astro|next|vue|craco|quasar"
    r"|babel|wxt)\.(?:[\w-]+\.)*[cm]?[jt]s"
)
_IS_CONFIG = re.compile(r"webpack\.|.*\.conf")
_SETTINGS = re.compile(r"[aA]lias|srcDir|\bmodules\s*:|\b(?:files|root)\s*:")
_MAX_SCRIPT_LENGTH = 100_000
_TEST = re.compile(r"(?:^|[/._-])(?:tests?|specs?)[/._-]")


class Framework(NamedTuple):
    """A framework that has aliases of its own. It writes them to a tsconfig.json that git ignores."""

    package: str
    script: str
    """The first word of the name of its configuration."""
    sources: tuple[str, ...]
    """Where its sources are by default; the first folder that exists counts."""
    setting: tuple[str, ...]
    """The keys of the setting that moves the sources."""
    in_sources: tuple[str, ...]
    in_project: tuple[tuple[str, str], ...] = ()


_NUXT_FOLDERS = (("~~", ""), ("@@", ""), ("#shared", "shared"), ("#server", "server"), ("#layers", "layers"))
_QUASAR_FOLDERS = tuple(
    (name, f"src/{name}") for name in ("components", "layouts", "pages", "boot", "stores")
)
_FRAMEWORKS = (
    Framework("@sveltejs/kit", "svelte", ("src/lib",), ("files", "lib"), ("$lib",)),
    Framework("nuxt", "nuxt", ("app", ""), ("srcDir",), ("~", "@"), _NUXT_FOLDERS),
    Framework("wxt", "wxt", ("",), ("srcDir",), ("~", "@"), _NUXT_FOLDERS[:2]),
    Framework("quasar", "quasar", ("src",), (), ("src",), (("app", ""), *_QUASAR_FOLDERS)),
    Framework("@vue/cli-service", "vue", ("src",), (), ("@",)),
    Framework("laravel-vite-plugin", "", ("resources/js",), (), ("@",)),
    Framework("@docusaurus/core", "", ("",), (), ("@site",)),
)


class Aliases:
    def __init__(self, tree: FileTree, packages: Packages) -> None:
        self._tree = tree
        self._packages = packages
        self._scripts = cache(self._find_scripts)
        self._script = cache(self._read_script)
        self._patterns = cache(self._find_patterns)

    def around(self, path: str) -> Iterator[tuple[str, Patterns]]:
        """The folders above a file that define aliases, nearest first, up to its own application."""
        for folder in ancestors(path):
            if patterns := self._patterns(folder, bool(_TEST.search(path))):
                yield folder, patterns
                if self._tree.has(join(folder, "package.json")) and self._patterns(folder, False):
                    return

    def everywhere(self, path: str) -> Iterator[tuple[str, Patterns]]:
        """The aliases of every package, and of the folders above a file."""
        packages = map(posixpath.dirname, self._tree.files_named("package.json"))
        return ((folder, self._patterns(folder, True)) for folder in {*ancestors(path), *packages})

    def _find_patterns(self, folder: str, is_test: bool) -> Patterns:
        scripts = [path for path, tool in self._scripts(folder).items() if is_test or tool != "vitest"]
        read = [script for path in scripts if (script := self._script(path))]
        stated: Patterns = {}
        for name, target in (
            *(each for script in read for each in script.aliases()),
            *self._import_map(folder),
        ):
            for pattern, replacement in _as_patterns(name, target):
                # SvelteKit takes a bare target as a folder of the project, and the bundlers as a package.
                inside = [] if replacement.startswith(".") else [f"./{join(folder, replacement)}"]
                stated.setdefault(pattern, []).extend((*inside, replacement))
        if roots := [root for script in read for root in script.folders("resolve", "modules")]:
            stated.setdefault("*", []).extend(f"./{join(root, '*')}" for root in roots)
        if any(self._scripts(folder)[path] == "vite" for path in scripts):
            stated.setdefault("/*", [f"./{join(folder, '*')}"])
        defaults: Patterns = {}
        for name, place in self._defaults(folder):
            for pattern, replacement in _as_patterns(name, f"./{place}"):
                defaults.setdefault(pattern, []).append(replacement)
        return defaults | stated

    def _defaults(self, folder: str) -> Iterator[tuple[str, str]]:
        tools = self._scripts(folder)
        dependencies = self._packages.dependencies(folder)
        for framework in _FRAMEWORKS:
            if framework.script not in tools.values() and framework.package not in dependencies:
                continue
            scripts = filter(None, map(self._script, tools)) if framework.setting else ()
            moved = [place for script in scripts for place in script.folders(*framework.setting)]
            sources = moved or [join(folder, each) for each in framework.sources]
            # Before version 4, Nuxt's sources are beside `app/` unless the project opts in.
            if (
                framework.package == "nuxt"
                and not moved
                and re.match(r"\D?[23]\b", dependencies.get("nuxt", ""))
            ):
                sources.reverse()
            yield from ((name, place) for name in framework.in_sources for place in sources)
            yield from ((name, join(folder, place)) for name, place in framework.in_project)

    def _import_map(self, folder: str) -> Iterator[tuple[str, str]]:
        for name in ("deno.json", "deno.jsonc"):
            imports = table_at(read_object(self._tree, join(folder, name)), "imports")
            for key in imports:
                if (target := text_at(imports, key)).startswith("."):
                    yield key if key.endswith("/") else f"{key}$", f"./{join(folder, target)}"

    def _find_scripts(self, folder: str) -> dict[str, str]:
        """The tool that each configuration in a folder is for."""
        names = ((path, posixpath.basename(path)) for path in self._tree.files_in(folder))
        return {
            path: tool[1]
            for path, name in names
            if (tool := _SCRIPT.fullmatch(name)) and _IS_CONFIG.match(name)
        }

    def _read_script(self, path: str) -> ConfigScript | None:
        text = self._tree.text(path)
        # A file with no recorded uses may be one on which the parser failed in its worker process.
        if len(text) > _MAX_SCRIPT_LENGTH or not _SETTINGS.search(text) or not self._tree.uses(path):
            return None
        return config_scripts.ConfigScript(path, text)


def _as_patterns(name: str, target: str) -> Iterator[tuple[str, str]]:
    """An alias stands for itself and for the paths below it; in webpack, a final `$` means itself alone."""
    if name.endswith("*"):
        yield name, target if "*" in target else f"{target}*"
    elif name.endswith("$") and name != "$":
        yield name[:-1], target
    else:
        yield name, target.rstrip("/") if target != "./" else target
        yield f"{name.removesuffix('/')}/*", f"{target.removesuffix('/')}/*"
