"""What a framework declares about its templates, and the searches that its rules are made of.

The frameworks' patterns stay strings, so that a process compiles only those that its files need.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lodemap.parsers.facts import Definition
from lodemap.parsers.modules import shared_depth
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.file_roles import Role, role_of
from lodemap.workspace.paths import name_of, parent_of

type Reader = Callable[[str], Iterable[tuple[int, str]]]
"""Finds names in a file's text, each after its offset."""


class Search(NamedTuple):
    """The search for the files that the file at `path` names."""

    tree: FileTree
    path: str
    imported_files: Callable[[ImportFact], Sequence[str]]
    """The files of one of its import statements."""

    def first(self, paths: Iterable[str]) -> list[str]:
        """The first of the paths that is a file."""
        return next(([path] for path in paths if self.tree.has(path)), [])

    def below(self, roots: str, endings: Iterable[str], *, or_above: bool = False) -> list[str]:
        """The file that has one of the `endings` below a folder whose path ends in a match of `roots`.

        With `or_above`, a folder that holds the searching file also counts. Of several files, one in the
        searching file's own application wins, then one that is no test.
        """
        found = {
            path: root
            for ending in endings
            for path in self.tree.files_named(name_of(ending))
            if path != self.path and f"/{path}".endswith(f"/{ending}")
            for root in [path.removesuffix(ending)]
            if re.search(rf"(?:^|/)(?:{roots})/$", root) or (or_above and self.path.startswith(root))
        }
        own = [path for path, root in found.items() if self._is_inside(parent_of(root.rstrip("/")))]
        return self.nearest(own or list(filter(self.may_use, found)))

    def nearest(self, paths: Sequence[str]) -> list[str]:
        """The path that is nearest to the searching file; none if there is a tie."""
        depths = [shared_depth(self.path, path) for path in paths]
        deepest = max(depths, default=0)
        return [paths[depths.index(deepest)]] if depths.count(deepest) == 1 else []

    def may_use(self, path: str) -> bool:
        """A test's file serves only the tests near it."""
        return not _is_test(path) or (_is_test(self.path) and shared_depth(self.path, path) > 1)

    def _is_inside(self, folder: str) -> bool:
        return not folder or self.path.startswith(f"{folder}/")


class Convention(NamedTuple):
    """One way in which files name a template by its place in the tree.

    A name must hold the last word of the file's own name, which is the key for finding a template's users.
    """

    name: str
    languages: tuple[str, ...]
    """The languages of the files that are read."""
    read: Reader
    locate: Callable[[Search, str], Sequence[str]]
    """The files that a name means."""


class Registry(NamedTuple):
    """Names that one file declares and templates anywhere use, such as filters or a component's selector."""

    name: str
    uses: Mapping[str, Reader]
    """How to read the uses, for each language that has them."""
    declarations: Mapping[str, Callable[[str], Iterable[tuple[int, str, str]]]]
    """The same for declarations. Each has an offset, a name, and the `symbol` of a `TemplateName`."""
    is_loaded: Callable[[Search, str], bool] = lambda search, path: True
    """Whether the searching template can use what the file at a path declares."""


class Surroundings:
    """The definitions that one file's templates can name although no scope or import binds them."""

    def __init__(self, tree: FileTree, path: str) -> None:
        self.tree, self.path = tree, path

    def covers(self, line: int) -> bool:
        """Whether a line may be part of a template."""
        return True

    def owner(self, name: str, line: int) -> tuple[str, int] | None:
        """The class that a name on a line may be a member of, as a file and a line above the class's end."""
        return None

    def exposes(self, definition: Definition) -> bool:
        """Whether a definition of the same file becomes a member of the component, though not of a class."""
        return False

    def sees(self, path: str, definition: Definition, container: str) -> bool:
        """With `global_names`: whether a definition is in scope. `container` is the full name around it."""
        return False


def matches(pattern: str, *, sign: str = "") -> Reader:
    """A reader for the last group that took part in each match of a pattern, in a text that holds `sign`."""

    def read(text: str) -> Iterator[tuple[int, str]]:
        for match in re.finditer(pattern, text) if sign in text else ():
            if group := match.lastindex:
                yield match.start(group), match[group]

    return read


def plain(read: Reader) -> Callable[[str], Iterable[tuple[int, str, str]]]:
    """A reader of declarations that name no function."""
    return lambda text: ((offset, name, "") for offset, name in read(text))


def _is_test(path: str) -> bool:
    return role_of(path, is_code=False, says_generated=False) is Role.TEST
