"""Symbol search: exact names, then prefixes, then words, else near misses; source before tests."""

import string
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.errors import UsageError
from lodemap.index.analysis.name_keys import key_of, spelling_of
from lodemap.index.analysis.terms import words_of
from lodemap.index.search.qualified_names import is_route, lies_within, split_qualified
from lodemap.index.storage.caveats import encoding_note
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.storage.writer import ORDINAL_BITS
from lodemap.records import Results, Symbol
from lodemap.workspace.path_filter import Scope

if TYPE_CHECKING:
    import rapidfuzz

    from lodemap.index.routes import lookup as routes
else:
    routes = lazy.module("lodemap.index.routes.lookup")
    rapidfuzz = lazy.module("rapidfuzz")

MAX_QUERY_LENGTH = 500
_LAST = "\U0010ffff"
_MOST_COUNTED = 3000
"""How many matches of a tier are counted at most, when the limit cuts the list."""
_MANY_SYMBOLS = 500_000
_FILES = f"CROSS JOIN files ON files.id = names.id >> {ORDINAL_BITS}"
_KIND_ORDER = (
    "CASE WHEN kind = 'section' THEN 3 WHEN kind IN ('declaration', 'field', 'property', 'variable') THEN 2"
    " ELSE kind = 'method' END"
)


class _Tier(NamedTuple):
    """One kind of match, as SQL. No symbol matches two tiers, so their counts add up."""

    score: float
    where: str
    order: str = "role"
    source: str = "names"


_EXACT = _Tier(1.0, "key = :key AND spelling = :spelling")
_SAME_WORDS = _Tier(0.9, "key = :key AND spelling != :spelling")
_PREFIX = _Tier(0.7, "key > :key AND key < :key_end", "role, length(key)")
_WORDS = _Tier(
    0.5,
    "words MATCH :words AND NOT (key >= :key AND key < :key_end)",
    "role, length(key)",
    "words CROSS JOIN names ON names.id = words.rowid",
)


def search_names(
    snapshot: Snapshot, query: str, *, kind: str | None = None, scope: Scope | None = None, limit: int = 20
) -> Results[Symbol]:
    if not (query := query.strip()):
        raise UsageError("the query is empty: give a name, or words of one")
    if len(query) > MAX_QUERY_LENGTH:
        raise UsageError(f"a symbol query takes at most {MAX_QUERY_LENGTH} characters")
    query = query.encode(errors="replace").decode()
    if (kind or "").lower() == "route":
        return routes.search_routes(snapshot, query, scope, limit)
    if not kind and is_route(query) and (found := routes.search_routes(snapshot, query, scope, limit)):
        return found
    search = _Search(snapshot, kind and kind.lower(), scope, limit)
    *qualifiers, name = split_qualified(query) or [query]
    if qualifiers:
        search.add(_EXACT, query)
        search.qualifiers = qualifiers
    search.add_all(name, (_EXACT, _SAME_WORDS, _PREFIX, _WORDS))
    if not search.found and qualifiers:
        search.qualifiers = []
        search.add_all(query, (_SAME_WORDS, _PREFIX, _WORDS))
        search.qualifiers = qualifiers
    if not search.found:
        for key, likeness in _near_keys(snapshot, key_of(name)):
            search.add(_Tier(0.4 * likeness, "key = :key"), key)
    search.found.note = encoding_note(snapshot, (symbol.path for symbol in search.found))
    if kind and not search.found:
        kinds = sorted(name for (name,) in snapshot.db.execute("SELECT DISTINCT kind FROM names"))
        if kind.lower() not in kinds:
            search.found.note = f"no symbol here is a {kind!r}; the kinds are {', '.join(kinds)}"
    return search.found


class _Search:
    def __init__(self, snapshot: Snapshot, kind: str | None, scope: Scope | None, limit: int) -> None:
        self.found: Results[Symbol] = Results()
        self.qualifiers: list[str] = []
        self._snapshot, self._kind, self._scope, self._limit = snapshot, kind, scope, limit

    def add_all(self, name: str, tiers: tuple[_Tier, ...]) -> None:
        for tier in tiers:
            self.add(tier, name)

    def add(self, tier: _Tier, name: str) -> None:
        key, words = key_of(name), words_of(name)
        if tier is _WORDS and not words:
            return
        # Prefix queries are slow on a huge index, so there they run only if nothing else has matched.
        by_start = (
            not self.found or self._snapshot.memoised("totals", self._snapshot.totals)[1] < _MANY_SYMBOLS
        )
        values = {
            "key": key,
            "key_end": key + _LAST,
            "spelling": spelling_of(name),
            # Words hold letters and digits only, so none can be read as FTS5 syntax.
            "words": " ".join(f'"{word}"' + "*" * (by_start and len(word) > 2) for word in words),
            "kind": self._kind,
        }
        where = tier.where + (" AND kind = :kind" if self._kind else "")
        select = (
            f"SELECT path, names.id % (1 << {ORDINAL_BITS}), role, language, owner "
            f" FROM {tier.source} {_FILES} WHERE {where}"
            f" ORDER BY {tier.order}, {_KIND_ORDER}, owner != 0, path, names.id"
        )
        db, room = self._snapshot.db, self._limit - len(self.found) if self._limit else None
        if self._scope or self.qualifiers:
            rows = self._narrowed(db.execute(select, values).fetchall())
            count = len(rows)
        else:
            rows = db.execute(f"{select} LIMIT {room or -1}", values).fetchall() if room != 0 else []
            count = len(rows)
            if count == room:
                some = f"SELECT 1 FROM {tier.source} WHERE {where} LIMIT {_MOST_COUNTED}"
                count = max(count, db.execute(f"SELECT count(*) FROM ({some})", values).fetchone()[0])
                if count == _MOST_COUNTED:
                    self.found.note = "the name is so common that not all matches were counted"
        self.found.total += count
        for path, ordinal, role, *_ in rows[:room]:
            self.found.append(self._snapshot.symbol(path, ordinal, round(tier.score * (1 - role / 100), 4)))

    def _narrowed(self, rows: list[tuple[str, int, int, str, int]]) -> list[tuple[str, int, int, str, int]]:
        if self._scope:
            rows = [row for row in rows if self._scope.admits(row[0], row[3])]
        if not self.qualifiers:
            return rows
        owner = spelling_of(self.qualifiers[-1].lower())
        members = [row for row in rows if row[4] == owner]
        definitions = self._snapshot.definitions
        return [
            row
            for row in members
            if lies_within(self.qualifiers, row[0], definitions(row[0])[row[1]].qualified_name)
        ] or [row for row in rows if not row[4] and lies_within(self.qualifiers, row[0], "")]


def _near_keys(snapshot: Snapshot, key: str) -> list[tuple[str, float]]:
    """Keys within a small edit distance. Only those whose start has at most one typo are read."""
    if len(key) < 3:
        return []
    edits = 1 + (len(key) > 5) + (len(key) > 14)
    starts = {key[:3], *(edited[:4] for edited in _one_edit_away(key[:5]))}
    select = "SELECT DISTINCT key FROM names WHERE key >= ? AND key < ? AND length(key) BETWEEN ? AND ?"
    keys = {
        other
        for start in starts
        for (other,) in snapshot.db.execute(
            select, (start, start + _LAST, len(key) - edits, len(key) + edits)
        )
    }
    matches = rapidfuzz.process.extract(
        key, sorted(keys), scorer=rapidfuzz.distance.OSA.distance, score_cutoff=edits, limit=10
    )
    return [(other, 1 - distance / len(key)) for other, distance, _ in matches]


def _one_edit_away(start: str) -> Iterator[str]:
    """`start` with one of its first three letters dropped, swapped, changed or preceded by another."""
    for at in range(3):
        before, letter, after = start[:at], start[at], start[at + 1 :]
        yield before + after
        yield before + after[:1] + letter + after[1:]
        for other in string.ascii_lowercase:
            yield before + other + after
            yield before + other + letter + after
