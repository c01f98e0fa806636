"""The protocol of module rules: how one language's imports name files."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lodemap.parsers.facts import Definition
from lodemap.parsers.tree import FileTree
from lodemap.parsers.uses import ImportFact

_WORD = re.compile(r"[^\W_]+")


class Module(NamedTuple):
    """A namespace that an import can name. It holds the top-level names of `files`."""

    files: tuple[str, ...]
    key: str = ""
    """Whatever the rules need to find its submodules, such as a folder."""
    inner: str = ""
    """For a module inside a file: the qualified name of its definition."""


class ModuleRules:
    """The base of each language's `Rules`. An instance lasts until the index changes, so it may cache."""

    def __init__(self, tree: FileTree) -> None:
        self.tree = tree

    def locate(self, path: str, module: str) -> Module | None:
        """The module that the file at `path` means by `module`; None if it is not in the tree."""
        return None

    def submodule(self, parent: Module, name: str) -> Module | None:
        """The module that `name` means inside `parent`, where no definition has that name."""
        return None

    def imported_files(self, path: str, fact: ImportFact) -> Sequence[str]:
        """The files that an import depends on."""
        module = self.locate(path, fact.module)
        if module and fact.member:
            module = self.submodule(module, fact.member) or module
        return module.files if module else ()

    def bound_name(self, path: str, module: str) -> tuple[str, str] | None:
        """For an import with no member or alias: the name that it binds, and the module bound to it."""
        return None

    def siblings(self, path: str) -> Sequence[str]:
        """The other files whose top-level names the file at `path` sees with no import."""
        return ()

    def visible(self, path: str, found: Sequence[tuple[str, Definition]]) -> Sequence[tuple[str, Definition]]:
        """Of the definitions of one name in `siblings` or in extension blocks, those that `path` means.

        Each comes with the path of its file.
        """
        return found

    def extenders(self, path: str) -> Sequence[str] | None:
        """With `open_types`: the files that can add members to the types of a file; None if any can."""
        return None

    def root(self, path: str, name: str) -> Module | None:
        """The module that a name means when nothing in the file binds it, such as `crate`."""
        return None

    def offers(self, path: str, name: str, definition: Definition | None) -> bool:
        """Whether an import of all the names of the file at `path` brings in `name`."""
        return True

    def module_of(self, path: str, definition: Definition) -> Module | None:
        """The module that a definition of kind `module` declares, if that is more than its own body."""
        return None

    def choose(self, path: str, candidates: Sequence[str]) -> Sequence[str]:
        """Of several files that define one full name, those that the file at `path` means: the nearest."""
        depths = [shared_depth(path, candidate) for candidate in candidates]
        deepest = max(depths)
        return [each for each, depth in zip(candidates, depths, strict=True) if depth == deepest]

    def macro_files(self, path: str, head: str | None, candidates: Sequence[str]) -> Sequence[str]:
        """Of the files that define a macro of some name, those that a call in the file at `path` means.

        `head` is the first part of the path that qualifies or imports the macro, if there is one.
        """
        return ()

    def spellings(self, path: str) -> Iterable[str]:
        """Names by which to look up the importers of `path` in the index.

        Every import of `path` must contain the last word of one of these.
        """
        folder, name = posixpath.split(path)
        return (posixpath.splitext(name)[0] or name, folder)


def import_words(module: str) -> list[str]:
    """The words under which an import is indexed. One made only of dots and slashes has the empty word."""
    return _WORD.findall(module) or [""]


def shared_depth(path: str, other: str) -> int:
    """How many parts two paths have in common from the root."""
    return posixpath.commonprefix([f"{path}/", f"{other}/"]).count("/")


def join(folder: str, *parts: str) -> str:
    """A normalised path, where the root is the empty string. One that leaves the root matches no file."""
    path = posixpath.normpath(posixpath.join(folder, *parts))
    return "" if path == "." else path
