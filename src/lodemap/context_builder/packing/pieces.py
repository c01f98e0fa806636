"""What a pack takes whole: a ranked chunk or, of a function that is not too long, all its chunks together."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.context_builder.evidence.history_matches import LIKE_ENOUGH
from lodemap.context_builder.evidence.term_stats import Flags, Floats
from lodemap.context_builder.packing.leads import MAX_LEAD_LINES
from lodemap.context_builder.ranking.rank import Ranking
from lodemap.index.analysis.chunks import Kind
from lodemap.index.storage.segments import Ints

_WIDEST_PRICED_LINE = 250
"""Far longer lines are cut when they are shown."""
_LINE_NUMBER_BYTES = 4
_FRAGMENT_TERMS = 6
_TELLING_HISTORY = 30
"""With this many commits, how often a file changes is evidence by itself."""
_TIES = {"frame": 0, "path": 0, "hint_names_file": 0, "best_message": LIKE_ENOUGH, "callee": 0.3, "kin": 0.3}
"""The signals that tie a piece to the task, each with the value above which it does."""


@dataclass(frozen=True)
class Pieces:
    """Each array has, for each row of the ranking, the value of the piece that the row is part of."""

    ranking: Ranking

    @cached_property
    def group(self) -> Ints:
        rows = self.ranking.rows
        first, last = self._bounds(rows.symbol)
        is_whole = (self.ranking.tables.kind == Kind.FUNCTION) & (last - first < MAX_LEAD_LINES)
        return np.where(is_whole, rows.symbol, len(rows) + np.arange(len(rows)))

    @cached_property
    def probability(self) -> Floats:
        """0 where nothing ties the piece to the task: in a small tree, every chunk is a candidate."""
        ranking = self.ranking
        has_evidence = ranking.rows.file_max(ranking.rough[ranking.rows.chunks]) > 0
        for name, least in _TIES.items():
            has_evidence |= ranking.values[name] > least
        for values in ranking.adjustments.values():
            has_evidence |= values > 0
        has_evidence |= len(ranking.sources.commits) >= _TELLING_HISTORY
        return np.bincount(self.group, ranking.probability * has_evidence)[self.group]

    @cached_property
    def sizes(self) -> Floats:
        rows = self.ranking.rows
        lines = rows.end - rows.start + 1
        sizes = np.minimum(rows.column("size"), lines * _WIDEST_PRICED_LINE) + _LINE_NUMBER_BYTES * lines
        return np.bincount(self.group, sizes)[self.group]

    @cached_property
    def is_fragment(self) -> Flags:
        """A closing bracket, or a line that only opens a class, in a file that has more."""
        tables = self.ranking.tables
        is_short = (tables.lengths < _FRAGMENT_TERMS) & (tables.kind != Kind.FUNCTION)
        has_more = self.ranking.rows.file_max(~is_short & ~self.is_imports) > 0
        return is_short & has_more & ~tables.text.any(axis=1)

    @cached_property
    def is_imports(self) -> Flags:
        return (self.ranking.tables.kind == Kind.IMPORTS) & self._has_company

    @cached_property
    def stands_alone(self) -> Flags:
        """Worth showing by itself. Imports and fragments only go with other code of their file."""
        return ~(self.is_fragment | self.is_imports | self.ranking.copies.is_copy) & (self.probability > 0)

    def excerpt(self, row: int) -> Excerpt:
        first, last = self._lines
        return Excerpt(self.ranking.rows.path(row), int(first[row]), int(last[row]))

    def by(self, scores: Floats, wanted: Flags) -> list[int]:
        """The likeliest row of each wanted piece, by descending score."""
        rows = self.ranking.order[wanted[self.ranking.order]]
        rows = rows[np.sort(np.unique(self.group[rows], return_index=True)[1])]
        return list(map(int, rows[np.argsort(-scores[rows], kind="stable")]))

    def by_file(self) -> Iterator[list[int]]:
        """For each file, the likeliest first, its rows that stand alone, the likeliest first."""
        ranking = self.ranking
        rows = ranking.order[self.stands_alone[ranking.order]]
        for file in np.argsort(-ranking.file_probability, kind="stable").tolist():
            yield rows[ranking.rows.file[rows] == file].tolist()

    @cached_property
    def _has_company(self) -> Flags:
        tables = self.ranking.tables
        return tables.files.chunk_counts[tables.file] > 1

    @cached_property
    def _lines(self) -> tuple[Ints, Ints]:
        return self._bounds(self.group)

    def _bounds(self, group: Ints) -> tuple[Ints, Ints]:
        rows = self.ranking.rows
        first, last = np.full(2 * len(rows), 1 << 30), np.zeros(2 * len(rows), int)
        np.minimum.at(first, group, rows.start)
        np.maximum.at(last, group, rows.end)
        return first[group], last[group]
