"""Recognise runnable tests, and find the tests that relate to some code by naming conventions."""

import re

from lodemap.index.analysis.terms import words_of
from lodemap.index.graph.imports import importers
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.registry import declarations, has_parser
from lodemap.parsers.uses import FUNCTION_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import name_of, parent_of

_MAX_DEFINITIONS = 8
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


def is_test(snapshot: Snapshot, path: str) -> bool:
    info = snapshot.file(path)
    if not info or info.role is not Role.TEST or not has_parser(info.language):
        return False
    return bool(re.fullmatch(declarations()[info.language].test_files, name_of(path)))


def tests_named_after(snapshot: Snapshot, path: str) -> list[str]:
    """The tests named after a file, such as `test_cart.py` for `cart.py`.

    If several files have that name, a test counts only if it is in the same folder or imports the file.
    """
    stem, dot, extension = name_of(path).rpartition(".")
    named = [
        test for name in _TEST_NAMES for test in snapshot.files_named(name.format(stem) + dot + extension)
    ]
    if named and len(snapshot.files_named(name_of(path))) > 1:
        importing = set(importers(snapshot, path))
        named = [test for test in named if test in importing or parent_of(test) == parent_of(path)]
    return [test for test in named if is_test(snapshot, test)]


def is_test_case(snapshot: Snapshot, symbol: SymbolId) -> bool:
    """Whether a symbol is a test function, which only a test runner calls."""
    definition = snapshot.definitions(symbol.path)[symbol.ordinal]
    if definition.kind not in FUNCTION_KINDS:
        return False
    info = snapshot.file(symbol.path)
    module = declarations()[info.language].inline_test_module if info else ""
    if module and definition.qualified_name.startswith(f"{module}."):
        return True
    return definition.name.lower().startswith("test") and is_test(snapshot, symbol.path)


def uses_by_name(snapshot: Snapshot, symbol: SymbolId) -> list[str]:
    """The tests that use a symbol in a way that does not resolve, with one entry for each use."""
    resolver = resolver_of(snapshot)
    name = resolver.program.definition(symbol).name
    tests = [path for path in snapshot.mentioning(name) if is_test(snapshot, path)]
    if (file_name := name_of(symbol.path)) in resolver.program.unit(symbol.path).language.fixture_files:
        return [path for path in tests if path.startswith(symbol.path.removesuffix(file_name))]
    if len(words_of(name)) < 2 or len(resolver.program.defined(name)) > _MAX_DEFINITIONS:
        return []
    units = [resolver.program.unit(path) for path in tests]
    sites = [(unit, site) for unit in units for site in unit.sites.named(name) if site.receiver]
    return [unit.path for unit, site in sites if not resolver.uses.targets(unit, site)]
