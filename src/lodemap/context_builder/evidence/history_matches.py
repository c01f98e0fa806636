"""How the commits below `HEAD` bear on a task: which are like it, and which files and lines they touched."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import table
from lodemap.context_builder.evidence.term_stats import Flags, Floats, saturated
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
        self._terms = terms = sorted(weights, key=lambda term: (-weights[term], term))[:_TERMS]
        term, commit, frequency = history.postings([term_id(Field.TEXT, each) for each in terms])
        idf = np.log((len(history) + 1) / (np.bincount(term, minlength=len(terms)) + 0.5))
        self._worth: Floats = np.array([weights[each] for each in terms]) * np.maximum(idf, 0.1)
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

    @cached_property
    def is_fix(self) -> Flags:
        """For each commit, whether its message says that it fixes something."""
        commits = self.history.postings([term_id(Field.TEXT, "fix")])[1]
        return np.bincount(commits, minlength=len(self.history)) > 0

    def commit_counts(self, terms: Iterable[str]) -> Ints:
        """How many messages hold each term."""
        return self.history.frequencies([term_id(Field.TEXT, each) for each in terms])

    def term_counts(self, files: Ints, terms: Sequence[str]) -> Floats:
        """By file and term, how many of its commits have it. A large commit or a body counts for less."""
        history = self.history
        term, commit, weight = history.postings([term_id(Field.TEXT, each) for each in terms])
        file, counts = history.files_changed_by(commit)
        row_of = np.full(len(history.paths) + 1, len(files))
        row_of[files] = np.arange(len(files))
        shares = np.repeat(weight * self._focus[commit] / 2, counts)
        return table(row_of[file], np.repeat(term, counts), shares, len(files), len(terms))

    def message_bm25(self, files: Ints) -> Floats:
        """BM25 of the files, as if each were the text of all its commits' messages."""
        lengths = self.total(np.ones(len(self.history)))
        relative = np.sqrt(lengths[files, None] / (lengths.mean() or 1))
        return (
            saturated(self.term_counts(files, self._terms), relative) @ self._worth / (self._worth.sum() or 1)
        )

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

        own = snapshot.kept(path, "hashes of stripped lines", hash_lines)
        order = np.argsort(own, kind="stable")
        starts, ends = own[order].searchsorted(hashes), own[order].searchsorted(hashes, "right")
        is_unique = ends - starts == 1  # A line that the file repeats does not show which one was added.
        return order[starts[is_unique]] + 1, commits[is_unique]
