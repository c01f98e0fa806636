"""Links by name alone, for uses that do not resolve. Most such matches are noise, and are left out."""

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

# A name that fits more definitions than this, with nothing to choose between them, says nothing.
_MAX_RIVALS = 8


class Likelihood(IntEnum):
    NONE = 0
    NEARBY = 1
    """No rival is in a closer folder."""
    RELATED = 2
    """The definition is in the same file or an imported one."""


class Rivals:
    """The definitions that an unresolved use could mean."""

    def __init__(self, snapshot: Snapshot, symbols: list[SymbolId]) -> None:
        self._snapshot = snapshot
        self._in_file: dict[str, list[SymbolId]] = defaultdict(list)
        self._below: dict[str, list[SymbolId]] = defaultdict(list)
        for symbol in symbols:
            self._in_file[symbol.path].append(symbol)
            for folder in ancestors(symbol.path):
                self._below[folder].append(symbol)

    def likely(self, path: str) -> dict[SymbolId, Likelihood]:
        """Those worth naming for a use in the file at `path`."""
        nearest = next((self._below[folder] for folder in ancestors(path) if folder in self._below), [])
        files = sorted(self._in_file.keys() & imported_files(self._snapshot, path))
        related = [
            symbol for each in (path, *files) for symbol in self._in_file.get(each, [])[: _MAX_RIVALS + 1]
        ]
        if len(related) > _MAX_RIVALS:
            related = self._in_file.get(path, [])
        found = dict.fromkeys(related if len(related) <= _MAX_RIVALS else (), Likelihood.RELATED)
        if len(nearest) <= _MAX_RIVALS:
            found.update((symbol, Likelihood.NEARBY) for symbol in nearest if symbol not in found)
        return found


def guess(snapshot: Snapshot, unit: Unit, site: Site) -> dict[SymbolId, Likelihood]:
    """What a site that does not resolve may mean."""
    language = unit.language
    # In a file of a module system, a bare name that nothing binds is a built-in.
    if not site.receiver and language.rules and unit.imports and not language.global_names:
        return {}
    kind = (unit.family, site.name, bool(site.receiver), site.is_call, _is_test(snapshot, unit.path))
    rivals = snapshot.memoised((Rivals, kind), lambda: Rivals(snapshot, _candidates(snapshot, *kind)))
    return snapshot.memoised((guess, kind, unit.path), lambda: rivals.likely(unit.path))


def _candidates(
    snapshot: Snapshot, family: str, name: str, has_receiver: bool, is_call: bool, in_test: bool
) -> list[SymbolId]:
    resolver = resolver_of(snapshot)
    found: dict[tuple[str, str], SymbolId] = {}
    for symbol in resolver.defined(name):
        if _is_test(snapshot, symbol.path) and not in_test:
            continue
        unit, definition = resolver.unit(symbol.path), resolver.definition(symbol)
        is_member = definition.qualified_name != name
        is_local = definition.parent >= 0 and unit.definitions[definition.parent].kind in FUNCTION_KINDS
        if has_receiver:
            fits = (is_member or not unit.language.rules) and (
                definition.kind == "method" or not is_local or bool(unit.rows(name, Role.FIELD))
            )
        else:
            fits = (not is_member or unit.language.bare_members == "always") and not is_local
        if fits and unit.family == family and not (is_call and definition.kind == "field"):
            found.setdefault((symbol.path, definition.qualified_name), symbol)
    return list(found.values())


def _is_test(snapshot: Snapshot, path: str) -> bool:
    file = snapshot.file(path)
    return file is not None and file.role == file_roles.Role.TEST
