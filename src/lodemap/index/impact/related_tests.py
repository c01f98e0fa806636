"""Which files are tests that one can run, and which belong to a source file by convention."""

import re

from lodemap.index.analysis.terms import words_of
from lodemap.index.graph.imports import importers
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import has_parser
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import name_of, parent_of

_MAX_NAMESAKES = 8
_TEST_NAMES = (
    "test_{}",
    "{}_test",
    "{}_tests",
    "{}.test",
    "{}.spec",
    "{}_spec",
    "{}Test",
    "{}Tests",
    "{}Spec",
)
# Where the runner goes by a file's name, the other files among the tests only support them.
_RUNNABLE = {"python": r"test.*|.*_tests?\.py", "go": r".*_test\.go"}


def is_test(snapshot: Snapshot, path: str) -> bool:
    info = snapshot.file(path)
    if not info or info.role is not Role.TEST or not has_parser(info.language):
        return False
    return bool(re.fullmatch(_RUNNABLE.get(info.language, ".*"), name_of(path)))


def namesake_tests(snapshot: Snapshot, path: str) -> list[str]:
    """Tests named after a file, if they lie beside it or import it, or no other file has its name."""
    stem, dot, extension = name_of(path).rpartition(".")
    named = [
        test for name in _TEST_NAMES for test in snapshot.files_named(name.format(stem) + dot + extension)
    ]
    if named and len(snapshot.files_named(name_of(path))) > 1:
        importing = set(importers(snapshot, path))
        named = [test for test in named if test in importing or parent_of(test) == parent_of(path)]
    return [test for test in named if is_test(snapshot, test)]


def is_test_case(snapshot: Snapshot, symbol: SymbolId) -> bool:
    """Whether only a test runner calls it. Rust keeps such in a module `tests` beside the code."""
    definition = snapshot.definitions(symbol.path)[symbol.ordinal]
    if definition.kind not in FUNCTION_KINDS:
        return False
    if symbol.path.endswith(".rs") and definition.qualified_name.startswith("tests."):
        return True
    return definition.name.lower().startswith("test") and is_test(snapshot, symbol.path)


def uses_by_name(snapshot: Snapshot, symbol: SymbolId) -> list[str]:
    """A test's path for each use that no link shows, because a framework makes it at run time."""
    resolver = resolver_of(snapshot)
    name = resolver.definition(symbol).name
    tests = [path for path in snapshot.mentioning(name) if is_test(snapshot, path)]
    if name_of(symbol.path) == "conftest.py":  # pytest hands a fixture to the tests below it by its name.
        return [path for path in tests if path.startswith(symbol.path.removesuffix("conftest.py"))]
    if len(words_of(name)) < 2 or len(resolver.defined(name)) > _MAX_NAMESAKES:
        return []
    units = [resolver.unit(path) for path in tests]
    sites = [(unit, site) for unit in units for site in unit.sites.named(name) if site.receiver]
    return [unit.path for unit, site in sites if not resolver.targets(unit, site)]
