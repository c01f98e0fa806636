"""Which file an `#include` names, and which file's definition a name links to."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from lodemap.parsers.facts import Definition
from lodemap.parsers.languages.c.database import CompileCommands, SearchPath, flags_search_path
from lodemap.parsers.modules import Module, ModuleRules, import_words, join
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact, import_key
from lodemap.workspace.paths import ancestors

_SOURCE_FILE = re.compile(r".*\.(?:c|cc|cpp|cxx|cu|mm?)", re.I | re.S)
_KEYWORD = re.compile(r"if|else|for|while|return|sizeof|const|inline|static|volatile|void|int|long|signed")
_STATIC = re.compile(r"[^(=]*\bstatic\b")
_INCLUDE_FOLDERS = ("include", "inc", "Include", "includes", "include/uapi")
_MODULE_NAME = re.compile(r"(?!.*\.(?:h|hh|hpp|hxx|inc)$)[\w.:]+")
_DECLARED = "this module"
"""The alias that cpp.scm gives the import which stands for a module's declaration."""
_TEMPLATES = (".in", ".cmake", ".cmake.in", ".meson")
# A file of the tree with one of these names is most often a wrapper or a stand-in for another platform.
_SYSTEM_HEADER = re.compile(
    r"(?:assert|ctype|dirent|dlfcn|elf|endian|err|errno|error|fcntl|features|float|fnmatch|getopt|glob|iconv"
    r"|inttypes|io|limits|link|locale|malloc|math|memory|netdb|poll|process|pthread|regex|sched|search"
    r"|semaphore|setjmp|signal|std\w+|strings?|syslog|termios|threads?|time|unistd|util|wchar|windows"
    r"|(?:sys|arpa|netinet)/\w+)\.h|[a-z_]+"
)


class Rules(ModuleRules):
    def __init__(self, tree: FileTree) -> None:
        super().__init__(tree)
        self._search_path = cache(self._find_search_path)
        self._included = cache(self._find_included)
        self._choice = cache(self._find_choice)
        self._roots = cache(self._find_roots)

    def locate(self, path: str, module: str) -> Module | None:
        is_quoted = not module.startswith("<")
        name = module.strip("<>").replace("\\", "/")
        search, is_exact = self._search_path(path)
        folders = (posixpath.dirname(path), *search.quoted) if is_quoted else search.angled
        found = next(filter(self.tree.has, (join(folder, name) for folder in folders)), None)
        if found is None and not is_exact:
            found = self._inferred(path, name, is_quoted)
        return Module((found,)) if found else None

    def imported_files(self, path: str, fact: ImportFact) -> Sequence[str]:
        found = super().imported_files(path, fact)
        if found or not fact.is_dependency or not _MODULE_NAME.fullmatch(fact.module):
            return found
        name = fact.module
        if name.startswith(":"):
            # A partition belongs to the module that the file declares or implements, which it names first.
            facts = map(ImportFact._make, self.tree.imports(path))
            own = next((each.module for each in facts if _MODULE_NAME.fullmatch(each.module)), "")
            name = own.partition(":")[0] + name
        candidates = self.tree.mentioning(import_key(import_words(name)[-1]))
        return _nearest(path, [other for other in candidates if name in self._declared(other)])

    def _declared(self, path: str) -> list[str]:
        """The name of the C++ module or partition that a file declares, if it declares one."""
        return [
            fact.module for fact in map(ImportFact._make, self.tree.imports(path)) if fact.alias == _DECLARED
        ]

    def offers(self, path: str, name: str, definition: Definition | None) -> bool:
        """The macros and `static` names of a source file are its own. A keyword is no use of a macro."""
        if _KEYWORD.fullmatch(name):
            return False
        if definition is None or definition.kind in ("method", "field") or not _SOURCE_FILE.fullmatch(path):
            return True
        return definition.kind != "macro" and not _STATIC.match(definition.signature)

    def choose(self, path: str, candidates: Sequence[str]) -> Sequence[str]:
        return self._choice(path, tuple(candidates))

    def _find_choice(self, path: str, candidates: tuple[str, ...]) -> Sequence[str]:
        """A header counts only if it is included; of source files, the nearest is the likeliest."""
        if path in candidates:
            return (path,)
        sources = list(filter(_SOURCE_FILE.fullmatch, candidates))
        headers = set(candidates).difference(sources)
        if headers and (reached := self._first_reached(path, headers)):
            return sorted(reached)
        return super().choose(path, sources) if sources else ()

    def spellings(self, path: str) -> Iterable[str]:
        return (posixpath.basename(path), *self._declared(path))

    @cached_property
    def _databases(self) -> list[CompileCommands]:
        indexed = {path: self.tree.text(path) for path in self.tree.files_named("compile_commands.json")}
        return [
            CompileCommands(self.tree, text) for text in {**self.tree.build_records(), **indexed}.values()
        ]

    def _find_included(self, path: str) -> list[str]:
        facts = map(ImportFact._make, self.tree.imports(path))
        return [other for fact in facts if fact.is_dependency for other in self.imported_files(path, fact)]

    def _first_reached(self, path: str, wanted: set[str]) -> set[str]:
        """Those of `wanted` that are the fewest includes away from `path`."""
        seen, level = {path}, {path}
        while level and wanted.isdisjoint(level):
            level = set().union(*map(self._included, level)) - seen
            seen |= level
        return wanted & level

    def _find_search_path(self, path: str) -> tuple[SearchPath, bool]:
        """The folders that a database gives, and whether they are this very file's."""
        if own := next(filter(None, (database.of(path) for database in self._databases)), None):
            return own, True
        near = filter(None, (database.near(path) for database in self._databases))
        flags = (
            flags_search_path(folder, self.tree.text(file))
            for folder in ancestors(path)
            if self.tree.has(file := join(folder, "compile_flags.txt"))
        )
        return next(near, None) or next(flags, SearchPath((), ())), False

    def _inferred(self, path: str, name: str, is_quoted: bool) -> str | None:
        """Without build settings, search the usual folders around the file, then take the nearest match."""
        roots = self._roots(name)
        if not roots:
            return None
        is_system = not is_quoted and _SYSTEM_HEADER.fullmatch(name)
        usual = _INCLUDE_FOLDERS if is_system else ("", *_INCLUDE_FOLDERS, "src")
        around = [join(folder, inner) for folder in ancestors(path) for inner in usual]
        if found := [join(root, name) for root in around if root in roots and join(root, name) != path]:
            return found[0]
        if is_system or self._is_generated(name, () if is_quoted else ancestors(path)):
            return None
        others = [join(root, name) for root in sorted(roots) if is_quoted or "include" in root.split("/")]
        nearest = _nearest(path, [other for other in others if other != path])
        return nearest[0] if len(nearest) == 1 else None

    def _is_generated(self, name: str, projects: Iterable[str]) -> bool:
        """Whether the build seems to make the header, so that a copy elsewhere is another platform's."""
        folder, base = posixpath.split(name)
        has_template = any(self.tree.files_named(base + end) for end in _TEMPLATES)
        has_own_folder = folder != "" and any(
            self.tree.files_in(join(at, "include", folder)) for at in projects
        )
        return has_template or has_own_folder

    def _find_roots(self, name: str) -> frozenset[str]:
        """The folders in which `name` is a file."""
        paths = self.tree.files_named(posixpath.basename(name))
        return frozenset(path[: -len(name)].rstrip("/") for path in paths if f"/{path}".endswith(f"/{name}"))


def _nearest(path: str, others: Sequence[str]) -> list[str]:
    """Those of `others` that share the most folders with `path`."""
    for folder in ancestors(path):
        if inside := [other for other in others if not folder or other.startswith(f"{folder}/")]:
            return inside
    return []
