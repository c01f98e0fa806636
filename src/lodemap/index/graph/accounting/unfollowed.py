"""For `impact`, which follows links: name the other places in code that mention what changed."""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple

from lodemap.index.base.rows import FileInfo
from lodemap.index.graph.accounting.mentions import IN_CODE, places_in
from lodemap.index.graph.accounting.namesakes import Namesakes
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.search.words import Matches, by_line, candidate_files, offsets_of, unique_ending
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.modules import shared_depth
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import printable

_NARROW_REACH = 10
"""Up to this many files beyond the changed ones, a result could be read as "little or nothing uses it"."""
_NAMED_PLACES = 3
_BUDGET_BYTES = 600_000
"""How much text may be resolved. `refs` has no such limit."""
_SCAN_SPEEDUP = 50
"""About how many times faster a file is searched for a word than its uses are resolved."""


class _Changed(NamedTuple):
    name: str
    path: str
    ordinal: int | None = None
    """None for a file, and for a symbol that is gone."""


class Unfollowed:
    """Collects what changed, and then searches for its names within a budget."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._resolver = snapshot, resolver_of(snapshot)
        self._changed: list[_Changed] = []
        self._bytes_left, self._is_cut = _BUDGET_BYTES, False

    def add(self, path: str, ordinals: Iterable[int], *, with_file: bool) -> None:
        """Add changed symbols and, `with_file`, the name of their file."""
        if with_file:
            self._changed.append(_Changed(unique_ending(self._snapshot, path), path))
        for ordinal in ordinals:
            definition = self._snapshot.definitions(path)[ordinal]
            if definition.kind != "section":
                self._changed.append(_Changed(definition.name, path, ordinal))

    def add_removed(self, before: Snapshot, path: str, ordinals: Iterable[int]) -> None:
        definitions = (before.definitions(path)[ordinal] for ordinal in ordinals)
        self._changed += [_Changed(each.name, path) for each in definitions if each.kind != "section"]

    def note(self, files: Collection[str], tests: Collection[str]) -> str:
        """Name the first mentions outside the files and tests that a narrow result lists."""
        origins = {each.path for each in self._changed}
        if len(set(files) - origins) > _NARROW_REACH:
            return ""
        listed = {*files, *tests} - origins
        found = (place for each in dict.fromkeys(self._changed) for place in self._mentions(each, listed))
        if not (places := list(islice(found, _NAMED_PLACES + 1))):
            return "not all mentions in code were checked; refs lists them" if self._is_cut else ""
        by_name = groupby(places[:_NAMED_PLACES], itemgetter(0))
        named = (f"{printable(name)} at {', '.join(at for _, at in group)}" for name, group in by_name)
        more = " and more that refs lists" if places[_NAMED_PLACES:] or self._is_cut else ""
        return f"mentions in code that were not followed: {', '.join(named)}{more}"

    def _mentions(self, changed: _Changed, listed: set[str]) -> Iterator[tuple[str, str]]:
        """The name and the place of each mention in code, in the nearest files first."""
        snapshot, name = self._snapshot, changed.name
        symbol = None if changed.ordinal is None else SymbolId(changed.path, changed.ordinal)
        namesakes = Namesakes(self._resolver, name, symbol)

        def explains(unit: Unit, offset: int, site: Site | None) -> bool:
            is_linked = site and symbol in (self._resolver.uses.targets(unit, site) or ())
            return is_linked or namesakes.explains(unit, offset, site)

        def order(file: FileInfo) -> tuple[bool, int]:
            return file.role >= Role.GENERATED, -shared_depth(file.path, changed.path)

        files = [] if self._is_cut else sorted(candidate_files(snapshot, name), key=order)
        wanted = (file for file in files if file.role is not Role.DOC and file.path not in listed)
        for file, text in snapshot.texts(wanted):
            if self._bytes_left <= 0:
                self._is_cut = True
                return
            offsets = offsets_of(name, text)
            self._bytes_left -= len(text) if offsets else len(text) // _SCAN_SPEEDUP
            lines, matches = by_line(text, offsets), Matches(file, text, offsets)
            for line, where in places_in(snapshot, name, matches, lines, explains) if lines else ():
                if where in IN_CODE:
                    yield name, f"{printable(file.path)}:{line}"
