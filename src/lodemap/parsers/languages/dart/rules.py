"""Which file a Dart URI names, and which files make up one library."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice

from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import Module, ModuleRules, join
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.paths import ancestors, parent_of

_PACKAGE_NAME = re.compile(r"""^name:[ \t]*['"]?(\w+)""", re.M)
_PART = re.compile(r"""^part\s+['"]([^'"\n]+)""", re.M)
_PART_OF = re.compile(r"""^part\s+of\s+(?:['"]([^'"\n]+))?""", re.M)
_LIBRARY_DISTANCE = 3
"""A part that names its library without a URI has it in one of this many folders, from its own upwards."""


class Rules(ModuleRules):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._library = cache(self._find_library)
        self._parts = cache(self._find_parts)
        self._imported = cache(self._find_imported)

    def locate(self, path: str, module: str) -> Module | None:
        file = join(parent_of(path), module)
        if module.startswith("package:"):
            package, _, inner = module.removeprefix("package:").partition("/")
            if not (folders := self._packages.get(package)):
                return None
            file = join(self.choose(path, folders)[0], "lib", inner)
        return Module((file,)) if self.tree.has(file) else None

    def offers(self, path: str, name: str, definition: Definition | None) -> bool:
        return not name.startswith("_")

    def siblings(self, path: str) -> Sequence[str]:
        """The files of the library. A part also sees what the library imports."""
        library = self._library(path)
        return (
            self._parts(path)
            if library == path
            else (library, *self._parts(library), *self._imported(library))
        )

    def visible(self, path: str, found: Sequence[tuple[str, Definition]]) -> Sequence[tuple[str, Definition]]:
        """A name of the file's own library hides an imported one."""
        own = [(at, each) for at, each in found if self._library(at) == self._library(path)]
        public = [(at, each) for at, each in found if (at, each) in own or not each.name.startswith("_")]
        return own if own and all(each.qualified_name == each.name for _, each in found) else public

    def root(self, path: str, name: str) -> Module | None:
        """In a part, the prefix of one of the library's imports."""
        library = self._library(path)
        prefixed = (fact for fact in self._facts(library) if fact.alias == name) if library != path else ()
        return next((self.locate(library, fact.module) for fact in prefixed), None)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self.tree.files_named("pubspec.yaml"):
            if name := _PACKAGE_NAME.search(self.tree.text(path)):
                found[name[1]].append(parent_of(path))
        return dict(found)

    def _facts(self, path: str) -> Iterator[ImportFact]:
        return map(ImportFact._make, self.tree.imports(path))

    def _find_library(self, path: str) -> str:
        """The file that a part belongs to. Any other file is its own library."""
        if not (part_of := _PART_OF.search(self.tree.text(path))):
            return path
        if part_of[1]:
            module = self.locate(path, part_of[1])
            return module.files[0] if module else path
        folders = islice(ancestors(path), _LIBRARY_DISTANCE)
        near = (each for folder in folders for each in self.tree.files_in(folder) if each.endswith(".dart"))
        return next((each for each in near if path in self._parts(each)), path)

    def _find_parts(self, library: str) -> list[str]:
        modules = (self.locate(library, uri) for uri in _PART.findall(self.tree.text(library)))
        return [module.files[0] for module in modules if module]

    def _find_imported(self, library: str) -> list[str]:
        """The files that a library imports with no prefix, and all that they export."""
        found, pending = {library: None}, [library]
        for path in pending:
            for fact in self._facts(path):
                is_passed_on = not fact.alias and fact.exported != (path == library)
                module = self.locate(path, fact.module) if is_passed_on else None
                if module and module.files[0] not in found:
                    found[module.files[0]] = None
                    pending += module.files
        return pending[1:]
