"""Rank symbols for the repository map, by how widely other files import and mention them.

Each file that imports a symbol's file and mentions its name casts a vote. Resolving every use would take
seconds, and the map needs only rough counts.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lodemap.index.analysis.terms import mention_id
from lodemap.index.graph.file_graph import code_files
from lodemap.index.graph.imports import imported_files
from lodemap.index.resolve.program import rules_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.parsers.registry import declarations
from lodemap.parsers.uses import FUNCTION_KINDS, NAMESPACE_KINDS, TYPE_KINDS
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import parent_of

_VOTES = {Role.SOURCE: 4, Role.TEST: 1}
"""The weight of a vote, by the voting file's role. Integers make the sum independent of order."""
_FOLDER_DAMPING = 0.6
"""Each folder's votes are raised to this power, so that one folder of similar files cannot dominate."""
_NOT_SOURCE, _PRIVATE, _MEMBER = 0.005, 0.15, 0.5
"""Discounts for a file that is not source code, for a private symbol, and for the votes of a method."""


class Ranked(NamedTuple):
    score: float
    path: str
    ordinal: int


def rank_symbols(snapshot: Snapshot, paths: list[str], most_files: int) -> list[Ranked]:
    """The symbols of the `most_files` most imported of `paths`, best first."""
    usage = snapshot.memoised(_Usage, lambda: _Usage(snapshot))
    chosen = sorted(paths, key=lambda path: -usage.reach(path))[:most_files]
    same_named = Counter(each.name.lower() for path in chosen for each in snapshot.definitions(path))
    ranked = [symbol for path in chosen for symbol in _ranked(snapshot, path, usage.votes(path), same_named)]
    return sorted(ranked, key=lambda symbol: (-symbol.score, symbol.path, symbol.ordinal))


def _ranked(
    snapshot: Snapshot, path: str, votes: dict[int, float], same_named: Counter[str]
) -> Iterator[Ranked]:
    definitions, info = snapshot.definitions(path), snapshot.files()[path]
    by_name = {definitions[ordinal].qualified_name: count for ordinal, count in votes.items()}
    capitals_export = declarations()[info.language].capitals_export
    scores = []
    for ordinal, count in votes.items():
        name, qualified_name, kind, start_line, end_line, *_ = definitions[ordinal]
        if kind == "method":
            # Many types may have a method of this name, so share its votes and cap them at its type's.
            container = qualified_name.rpartition(".")[0]
            count = _MEMBER * min(count / same_named[name.lower()], by_name.get(container, count))
        is_private = not name[:1].isupper() if capitals_export else name.startswith("_")
        size = min(end_line - start_line + 1, 1000) ** 0.4
        scores.append(((1 + count) * size * (_PRIVATE if is_private else 1), -ordinal))
    for place, (score, ordinal) in enumerate(sorted(scores, reverse=True)):
        # Discount each further symbol of one file, so that the map covers many files.
        yield Ranked(score * _role_weight(info.role) / (1 + place / 6), path, -ordinal)


def _role_weight(role: Role) -> float:
    return 1 if role is Role.SOURCE else _NOT_SOURCE


class _Usage:
    """Votes for each file's symbols. The arrays are indexed by a file's number in the corpus."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._corpus, self._files = snapshot, snapshot.corpus(), snapshot.files()
        by_id = {info.id: info for info in self._files.values()}
        infos = [by_id[file] for file in self._corpus.column("file_ids").tolist()]
        self._number = {info.path: number for number, info in enumerate(infos)}
        self._weight = np.array([_VOTES.get(info.role, 0) for info in infos], np.int64)
        self._folder = np.unique([parent_of(info.path) for info in infos], return_inverse=True)[1]
        self._importers: dict[str, list[int]] = defaultdict(list)
        self._barrels: dict[str, list[str]] = defaultdict(list)
        """For each file, the barrel files that re-export it, such as an `__init__.py` or an `index.ts`."""
        self._votes: dict[str, dict[int, float]] = {}
        for path in filter(self._number.__contains__, code_files(snapshot)):
            is_barrel, folder = self._is_barrel(path), path[: path.rfind("/") + 1]
            for imported in imported_files(snapshot, path):
                self._importers[imported].append(self._number[path])
                if is_barrel and imported.startswith(folder):
                    self._barrels[imported].append(path)

    def reach(self, path: str) -> float:
        """A cheap estimate of a file's importance, used to choose the files whose symbols are scored."""
        info = self._files[path]
        votes = int(self._weight[self._reachable_from(path)].sum())
        return float((1 + votes) * info.size**0.5 * _role_weight(info.role))

    def votes(self, path: str) -> dict[int, float]:
        """The votes for each symbol of a file that other files could use, by ordinal."""
        if path not in self._votes:
            definitions = self._snapshot.definitions(path)
            ordinals = _top_level_symbols(definitions)
            counts = (
                self._count(path, [definitions[ordinal].name for ordinal in ordinals]) if ordinals else []
            )
            self._votes[path] = dict(zip(ordinals, counts, strict=True))
        return self._votes[path]

    def _is_barrel(self, path: str) -> bool:
        if self._files[path].role is not Role.SOURCE or not (imports := len(self._snapshot.imports(path))):
            return False
        return imports > 2 * len(self._snapshot.definitions(path))

    def _reachable_from(self, path: str) -> list[int]:
        """The files that import `path`, directly or through barrel files."""
        sources, seen = [path], {path}
        for source in sources:
            fresh = [barrel for barrel in self._barrels.get(source, ()) if barrel not in seen]
            seen.update(fresh)
            sources += fresh
        return list({number for source in sources for number in self._importers.get(source, ())})

    def _count(self, path: str, names: list[str]) -> list[float]:
        siblings = rules_of(self._snapshot, self._files[path].language).siblings(path)
        users = self._reachable_from(path) + [self._number[each] for each in siblings if each in self._number]
        is_voter = np.zeros(len(self._weight), bool)
        is_voter[users] = True
        postings = self._corpus.postings([mention_id(name) for name in names])
        files = self._corpus.file_of[postings.chunk]
        inside = is_voter[files]
        pairs = postings.term[inside].astype(np.int64) * len(is_voter) + self._folder[files[inside]]
        pairs, pair_of = np.unique(pairs, return_inverse=True)
        by_folder = np.bincount(pair_of, self._weight[files[inside]]) ** _FOLDER_DAMPING
        votes = np.bincount(pairs // len(is_voter), by_folder, len(names))
        # Discount a name that is also common in files that do not import it.
        within, beyond = (np.bincount(postings.term[part], None, len(names)) for part in (inside, ~inside))
        return list(map(float, votes * np.sqrt(within / np.maximum(within + beyond, 1))))


def _top_level_symbols(definitions: list[Definition]) -> list[int]:
    """The top-level definitions and the methods of their types. Overloads count once."""
    first: dict[str, int] = {}
    for ordinal, definition in enumerate(definitions):
        container = definitions[definition.parent] if definition.parent >= 0 else None
        is_method = definition.kind in FUNCTION_KINDS and not definition.name.startswith("__")
        is_top = container is None or container.kind in NAMESPACE_KINDS
        if is_top or (
            is_method and container and container.kind in TYPE_KINDS and container.qualified_name in first
        ):
            first.setdefault(definition.qualified_name, ordinal)
    return list(first.values())
