"""Which file a `require` loads: the load path is taken from the layout of gems and of Rails."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import ancestors

_TEST_FOLDERS = ("test", "spec")
_REQUIRE_PATHS = re.compile(r"require_paths?\s*(?:=|<<)(.*)")
_RSPEC_PATHS = re.compile(r"(?:^|\s)(?:-I\s*|--default-path[\s=]+)(\S+)")
_PATH_GEM = re.compile(r"""(?:\bpath:|:path\s*=>|^[ \t]*path\b)[ \t(]*["']([^"'\n]+)""", re.M)
_LOAD_PATH = re.compile(
    r"""^[ \t]*(?:\$LOAD_PATH|\$:)[ .]*(?:<<|unshift|push|prepend|append)([^"'\n]*)["']([^"'\n]+)["'](.*)""",
    re.M,
)


class Rules(ModuleRules):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._gem_folders = cache(self._read_gem_folders)
        self._project_folders = cache(lambda folder: list(self._read_project_folders(folder)))
        self._added = cache(lambda path: list(self._read_added(path)))

    def locate(self, path: str, module: str) -> Module | None:
        name = module if module.endswith(".rb") else f"{module}.rb"
        if module.startswith(("./", "../")):
            candidates = iter((join(posixpath.dirname(path), name), join("", name)))
        else:
            candidates = self._on_load_path(path, name)
        found = next((each for each in candidates if each != path and self.tree.has(each)), None)
        return Module((found,)) if found else None

    def _on_load_path(self, path: str, name: str) -> Iterator[str]:
        """The file's own project first, then the other gems of the tree."""
        yield from (join(folder, name) for folder in self._added(path))
        for folder in ancestors(path):
            if posixpath.basename(folder) in _TEST_FOLDERS:
                yield join(folder, name)
            yield from (
                join(each, name)
                for each in (join(folder, "lib"), *self._gem_folders(folder), *self._project_folders(folder))
            )
        # The facts hold only the literal part of `Rails.root.join("lib/x")`.
        if "Rails.root" in self.tree.text(path):
            applications = (
                each for each in ancestors(path) if self.tree.has(join(each, "config/application.rb"))
            )
            yield from (join(each, name.lstrip("/")) for each in applications)
        for other in self.tree.files_named(posixpath.basename(name)):
            if any(join(each, name) == other for gem in ancestors(other) for each in self._gem_folders(gem)):
                yield other

    def _read_added(self, path: str) -> Iterator[str]:
        """The folders that a file adds to `$LOAD_PATH`, where it names them from its own place."""
        for before, folder, after in _LOAD_PATH.findall(self.tree.text(path)):
            if "__dir__" in before + folder + after or "dirname" in before + folder + after:
                yield join(posixpath.dirname(path), folder.rpartition("}")[2].lstrip("/"))
            elif "__FILE__" in after:
                yield join(path, folder)

    def _read_project_folders(self, folder: str) -> Iterator[str]:
        """What Bundler, RSpec and Rails add to the load path of the project in `folder`."""
        if self.tree.has(gemfile := join(folder, "Gemfile")):
            yield from (join(folder, each, "lib") for each in _PATH_GEM.findall(self.tree.text(gemfile)))
        if self.tree.has(options := join(folder, ".rspec")):
            yield from (join(folder, each) for each in _RSPEC_PATHS.findall(self.tree.text(options)))
        if self.tree.has(application := join(folder, "config/application.rb")):
            yield from self._added(application)
            yield join(folder, "vendor")

    def _read_gem_folders(self, folder: str) -> list[str]:
        """The `require_paths` of the gems that are declared in `folder`."""
        specs = (self.tree.text(path) for path in self.tree.files_in(folder) if path.endswith(".gemspec"))
        stated = (" ".join(_REQUIRE_PATHS.findall(spec)).replace(".freeze", "") for spec in specs)
        return [join(folder, each) for text in stated for each in ("lib", *re.findall(r"[\w./-]+", text))]
