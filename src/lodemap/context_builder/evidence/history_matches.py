"""How the commits below `HEAD` bear on a task: which are like it, and which files and lines they touched."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.term_stats import Floats, saturated
from lodemap.index.analysis.terms import Field, term_id
from lodemap.index.history.digests import line_hashes
from lodemap.index.history.tables import History
from lodemap.index.storage.segments import Ints
from lodemap.index.storage.snapshot import Snapshot

LIKE_ENOUGH = 0.15
"""A commit this like the task is a match for its files, though they have none of the task's words."""
_TERMS = 24


class HistoryMatches:
    """An array by file follows `history.paths`, with one more entry, of 0, for any file that they lack."""

    def __init__(self, history: History, weights: Mapping[str, float]) -> None:
        self.history = history
        terms = sorted(weights, key=lambda term: (-weights[term], term))[:_TERMS]
        term, commit, frequency = history.postings([term_id(Field.TEXT, each) for each in terms])
        idf = np.log((len(history) + 1) / (np.bincount(term, minlength=len(terms)) + 0.5))
        self._worth: Floats = np.array([weights[each] for each in terms]) * np.maximum(idf, 0.1)
        self._postings = term, commit, frequency
        lengths = history.message_lengths[commit] / max(1, history.message_lengths.sum()) * len(history)
        scores = np.bincount(commit, self._worth[term] * saturated(frequency, lengths), len(history))
        self.likeness: Floats = scores / (self._worth.sum() or 1)
        """For each commit, its message's BM25 as a share of the most that the task could score."""
        self._focus: Floats = np.maximum(history.sizes, 1) ** -0.5
        """For each commit, how much it says about each of its files."""

    def files_of(self, paths: Iterable[str]) -> Ints:
        numbers = self.history.numbers
        return np.array([numbers.get(path, len(numbers)) for path in paths], np.intp)

    def total(self, by_commit: Floats) -> Floats:
        """For each file, the sum over its commits, in which a large commit counts for less."""
        history = self.history
        return np.bincount(
            history.edit_file, (by_commit * self._focus)[history.edit_commit], len(history.paths) + 1
        )

    def highest(self, by_commit: Floats) -> Floats:
        values = np.zeros(len(self.history.paths) + 1)
        np.maximum.at(values, self.history.edit_file, by_commit[self.history.edit_commit])
        return values

    def recency(self, half_life: float) -> Floats:
        """For each commit: 1 for the latest, and a half for one that is `half_life` commits older."""
        return 1 / (1 + (np.arange(len(self.history)) / half_life) ** 2)

    @cached_property
    def sharp_likeness(self) -> Floats:
        """1 for the commit that is most like the task, and nearly 0 for one that is half as like it."""
        return (self.likeness / (self.likeness.max(initial=0) or 1)) ** 3

    def message_bm25(self, files: Ints) -> Floats:
        """BM25 of the files, as if each were the text of all its commits' messages."""
        history, (term, commit, frequency) = self.history, self._postings
        counts = np.zeros((len(history), len(self._worth)), np.float32)
        counts[commit, term] = frequency * self._focus[commit] / 2
        edits = np.flatnonzero(np.isin(history.edit_file, files) & (self.likeness > 0)[history.edit_commit])
        own, starts = np.unique(history.edit_file[edits], return_index=True)
        values = np.zeros(len(history.paths) + 1)
        if len(own):
            lengths = self.total(np.ones(len(history)))
            sums = np.add.reduceat(counts[history.edit_commit[edits]], starts)
            values[own] = saturated(sums, np.sqrt(lengths[own, None] / lengths.mean())) @ self._worth
        return values[files] / (self._worth.sum() or 1)

    def changed_with(self, seeds: Mapping[str, float]) -> Floats:
        """For each file, the share of the seeds' commits that changed it too, weighted by the seeds."""
        values = np.zeros(len(self.history.paths) + 1)
        for file, weight in zip(self.files_of(seeds).tolist(), seeds.values(), strict=True):
            if len(commits := self.history.commits_of(file)):
                shares = np.zeros(len(self.history))
                shares[commits] = weight / (len(commits) + 2)
                company = self.total(shares)
                company[file] = 0
                values += company
        return values

    def authors_of_lines(self, snapshot: Snapshot, path: str) -> tuple[Ints, Ints]:
        """Line numbers of a file, each with a commit that added a line of that text to it."""
        hashes, commits = self.history.lines_of(self.history.commits_of(self.history.numbers.get(path, -1)))
        if not len(hashes):
            return commits, commits

        def hash_lines(_: object) -> tuple[Ints, int]:
            file = snapshot.file(path)
            assert file
            _, text = next(snapshot.texts([file]))
            numbers: Ints = np.array(line_hashes(text.split(b"\n")), np.uint32)
            return numbers, len(numbers)

        own = snapshot.kept(path, "line hashes", hash_lines)
        order = np.argsort(own, kind="stable")
        starts, ends = own[order].searchsorted(hashes), own[order].searchsorted(hashes, "right")
        is_unique = ends - starts == 1  # A line that the file repeats does not show which one was added.
        return order[starts[is_unique]] + 1, commits[is_unique]
