"""Python's import system, with the search path inferred from where the projects of the tree are."""

import re
import sys
from collections.abc import Iterable
from functools import cache, cached_property

from lodemap.parsers.facts import Definition
from lodemap.parsers.languages.python.projects import read_project
from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.parsers.tree import FileTree
from lodemap.workspace.paths import path_and_ancestors

_SUFFIXES = (".py", ".pyi")
_PROJECT_FILES = (
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "manage.py",
    "requirements.txt",
    "pytest.ini",
    "tox.ini",
    "Pipfile",
)
_ALL = re.compile(r"^__all__\b[^=\n]*=\s*[\[(]([^\])]*)[\])][ \t]*(?:#.*)?$", re.M)


class Rules(ModuleRules):
    """A package's `key` holds its folders, one to a line: a namespace package may have several."""

    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._absolute = cache(self._find_absolute)
        self._search_path = cache(self._find_search_path)
        self._project = cache(lambda folder: read_project(tree, folder))
        self._installed = cache(self._find_installed)
        self._public = cache(self._find_public)

    def locate(self, path: str, module: str) -> Module | None:
        module = module.replace(" ", "")
        name = module.lstrip(".")
        folder = path.rpartition("/")[0]
        if name == module:
            return self._absolute(folder, name)
        base = join(folder, *[".."] * (len(module) - len(name) - 1))
        return self._descend(self._package(base) or Module((), f"{base}\n"), name.split(".") if name else [])

    def submodule(self, parent: Module, name: str) -> Module | None:
        return self._in_folders(parent.key.splitlines(), name)

    def bound_name(self, path: str, module: str) -> tuple[str, str]:
        top = module.partition(".")[0]
        return top, top

    def offers(self, path: str, name: str, definition: Definition | None) -> bool:
        public = self._public(path)
        return not name.startswith("_") if public is None else name in public

    def spellings(self, path: str) -> Iterable[str]:
        folder, _, name = path.rpartition("/")
        stem = name.partition(".")[0]
        own = (folder or self.tree.root.name, ".") if stem == "__init__" else (stem,)
        base = folder if stem == "__init__" else join(folder, stem)
        mounts = (mount for project in self._projects for mount in self._project(project).mounts.items())
        return (*own, *(name for name, place in mounts if place == base))

    def _find_absolute(self, folder: str, name: str) -> Module | None:
        top, *rest = name.split(".")
        folders = self._search_path(folder)
        if top in sys.stdlib_module_names:
            # Only a script's own folder comes before the standard library.
            folders = [each for each in folders if each == folder or self.tree.has(join(each, "os.py"))]
            return self._descend(self._in_folders(folders, top), rest)
        own = [join(each, top) for each in folders]
        if (found := self._at(own)) and found.files and (module := self._descend(found, rest)):
            return module
        home = next((each for each in path_and_ancestors(folder) if self._is_project(each)), "")
        installed = self._installed(home, top)
        found = self._at((*own, *installed)) or (self._package("") if top == self.tree.root.name else None)
        # A package beside the importer, such as `tests/app`, may hide the one that has the module.
        hidden = (self._descend(self._at([each]), rest) for each in (*own, *installed))
        return self._descend(found, rest) or next(filter(None, hidden), None) or self._mounted(name)

    def _find_installed(self, home: str, name: str) -> list[str]:
        """Where the projects may put a top-level name: first `home`, then those that it depends on."""
        requires = self._project(home).requires
        found = []
        for folder in sorted(
            self._projects, key=lambda each: (each != home, self._project(each).name not in requires)
        ):
            project = self._project(folder)
            found += [project.mounts[name]] if name in project.mounts else []
            # Another project's packages can be installed; its loose scripts cannot.
            if not self._package(folder) and not self.tree.has(join(folder, f"{name}.py")):
                found.append(join(folder, name))
            found += [join(each, name) for each in project.folders if each != folder]
        return found

    def _mounted(self, name: str) -> Module | None:
        """A module in a subpackage that a project maps to a folder of its own."""
        mounts = (mount for project in self._projects for mount in self._project(project).mounts.items())
        for prefix, place in sorted(mounts, key=lambda mount: -len(mount[0])):
            if "." in prefix and f"{name}.".startswith(f"{prefix}."):
                return self._descend(self._at([place]), name[len(prefix) :].split(".")[1:])
        return None

    def _descend(self, module: Module | None, names: list[str]) -> Module | None:
        for name in names:
            module = module and self.submodule(module, name)
        return module

    def _in_folders(self, folders: Iterable[str], name: str) -> Module | None:
        return self._at(join(folder, name) for folder in folders)

    def _at(self, bases: Iterable[str]) -> Module | None:
        """The first package or module at one of the paths, or else the namespace package of them all."""
        portions = []
        for base in dict.fromkeys(bases):
            if package := self._package(base):
                return package
            if file := self._file(base):
                return Module((file,))
            if self.tree.is_folder(base):
                portions.append(f"{base}\n")
        return Module((), "".join(portions)) if portions else None

    def _package(self, folder: str) -> Module | None:
        file = self._file(join(folder, "__init__"))
        return Module((file,), f"{folder}\n") if file else None

    def _file(self, base: str) -> str | None:
        return next((base + suffix for suffix in _SUFFIXES if self.tree.has(base + suffix)), None)

    def _find_search_path(self, folder: str) -> list[str]:
        """The folders above that are not inside a package, nearest first, each with its source folders."""
        found: list[str] = []
        is_inside = False
        for each in reversed(path_and_ancestors(folder)):
            is_project = self._is_project(each)
            is_inside = not is_project and (is_inside or self._package(each) is not None)
            if not is_inside:
                found[:0] = (each, *(self._project(each).folders if is_project else ()))
        if is_inside and not self._package(folder) and not self._package(folder.rpartition("/")[0]):
            found.insert(0, folder)
        return list(dict.fromkeys(found))

    def _is_project(self, folder: str) -> bool:
        return not folder or any(self.tree.has(join(folder, name)) for name in _PROJECT_FILES)

    @cached_property
    def _projects(self) -> list[str]:
        folders = {file.rpartition("/")[0] for name in _PROJECT_FILES for file in self.tree.files_named(name)}
        return sorted(folders, key=lambda each: (each.count("/"), each))

    def _find_public(self, path: str) -> frozenset[str] | None:
        """The names in `__all__`, if it is one plain list."""
        text = self.tree.text(path)
        listed = _ALL.search(text) if text.count("__all__") == 1 else None
        if not listed or re.search(r"\*|\bfor\b", re.sub(r"#.*", "", listed[1])):
            return None
        return frozenset(re.findall(r"""["'](\w+)["']""", listed[1]))
