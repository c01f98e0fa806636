"""Guess the target of an unresolved use from its name alone, keeping only the definitions near it."""

from collections import defaultdict
from enum import IntEnum

from lodemap.index.graph.imports import imported_files
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import FUNCTION_KINDS, Role
from lodemap.workspace import file_roles
from lodemap.workspace.paths import ancestors

# No guess is made among more equally close candidates than this.
_MAX_CANDIDATES = 8


class Proximity(IntEnum):
    """How close a candidate definition is to the use."""

    NONE = 0
    NEARBY = 1
    """No other candidate is in a closer folder."""
    RELATED = 2
    """The definition is in the same file or an imported one."""


class Candidates:
    """The definitions that an unresolved use could mean."""

    def __init__(self, snapshot: Snapshot, symbols: list[SymbolId]) -> None:
        self._snapshot = snapshot
        self._in_file: dict[str, list[SymbolId]] = defaultdict(list)
        self._below: dict[str, list[SymbolId]] = defaultdict(list)
        for symbol in symbols:
            self._in_file[symbol.path].append(symbol)
            for folder in ancestors(symbol.path):
                self._below[folder].append(symbol)

    def likely(self, path: str) -> dict[SymbolId, Proximity]:
        """The candidates that are close enough to report for a use in the file at `path`."""
        nearest = next((self._below[folder] for folder in ancestors(path) if folder in self._below), [])
        files = sorted(self._in_file.keys() & imported_files(self._snapshot, path))
        related = [
            symbol for each in (path, *files) for symbol in self._in_file.get(each, [])[: _MAX_CANDIDATES + 1]
        ]
        if len(related) > _MAX_CANDIDATES:
            related = self._in_file.get(path, [])
        found = dict.fromkeys(related if len(related) <= _MAX_CANDIDATES else (), Proximity.RELATED)
        if len(nearest) <= _MAX_CANDIDATES:
            found.update((symbol, Proximity.NEARBY) for symbol in nearest if symbol not in found)
        return found


def guess(snapshot: Snapshot, unit: Unit, site: Site) -> dict[SymbolId, Proximity]:
    """The definitions that an unresolved use may mean, each with its proximity."""
    language = unit.language
    # In a file that uses imports, an unqualified name that nothing binds is a built-in.
    if not site.receiver and language.rules and unit.imports and not language.global_names:
        return {}
    kind = (unit.family, site.name, bool(site.receiver), site.is_call, _is_test(snapshot, unit.path))
    candidates = snapshot.memoised(
        (Candidates, kind), lambda: Candidates(snapshot, _candidates(snapshot, *kind))
    )
    return snapshot.memoised((guess, kind, unit.path), lambda: candidates.likely(unit.path))


def _candidates(
    snapshot: Snapshot, family: str, name: str, has_receiver: bool, is_call: bool, in_test: bool
) -> list[SymbolId]:
    resolver = resolver_of(snapshot)
    found: dict[tuple[str, str], SymbolId] = {}
    for symbol in resolver.program.defined(name):
        if _is_test(snapshot, symbol.path) and not in_test:
            continue
        unit, definition = resolver.program.unit(symbol.path), resolver.program.definition(symbol)
        is_member = definition.qualified_name != name
        is_local = definition.parent >= 0 and unit.definitions[definition.parent].kind in FUNCTION_KINDS
        if has_receiver:
            fits = (is_member or not unit.language.rules) and (
                definition.kind == "method" or not is_local or _is_handed_out(unit, name)
            )
        else:
            fits = (not is_member or unit.language.bare_members == "always") and not is_local
        if fits and unit.family == family and not (is_call and definition.kind == "field"):
            found.setdefault((symbol.path, definition.qualified_name), symbol)
    return list(found.values())


def _is_handed_out(unit: Unit, name: str) -> bool:
    """Whether a file makes a name a member of some object, so that a local function may be used elsewhere."""
    return bool(unit.rows(name, Role.FIELD) or unit.rows(name, Role.ENTRY))


def _is_test(snapshot: Snapshot, path: str) -> bool:
    file = snapshot.file(path)
    return file is not None and file.role == file_roles.Role.TEST
