"""What ties a test file to a change apart from the graph: its name, its words, its place and its history."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from lodemap.index.analysis.terms import Field, module_parts, term_id, terms_of, words_of
from lodemap.index.base.rows import FileInfo
from lodemap.index.history.tables import History
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.paths import name_of, parent_of

_TEST_WORDS = frozenset({"test", "tests", "spec", "unittest", "cy"})
_MAX_TERMS = 60
_SATURATION = 3.0


def name_words(path: str) -> tuple[str, ...]:
    """The words of a file's name, without its extension and the words that mark a test.

    A file such as `__init__.py` or `tests.py` goes by the name of its folder.
    """
    is_package_file = len(module_parts(path)) <= path.count("/")
    own = "" if is_package_file else name_of(path).rpartition(".")[0]
    return _subject(own) or _subject(name_of(parent_of(path)))


def _subject(name: str) -> tuple[str, ...]:
    return tuple(word for word in words_of(name) if word not in _TEST_WORDS)


class Words:
    """Matches terms against the test files, by the index alone. A term's idf is counted among those files."""

    def __init__(self, snapshot: Snapshot, tests: Sequence[FileInfo]) -> None:
        self._corpus = corpus = snapshot.corpus()
        self._size = len(tests)
        ids = corpus.column("file_ids")
        position = {file.id: number for number, file in enumerate(tests)}
        self._test_of = np.array([position.get(each, -1) for each in ids.tolist()], np.int64)

    def match(self, texts: Iterable[str], *fields: Field) -> list[float]:
        """For each test, the share of the idf of the terms of `texts` that it has in the fields, 0 to 1."""
        terms = [
            term for term, _ in Counter(t for text in texts for t in terms_of(text)).most_common(_MAX_TERMS)
        ]
        if not terms or not self._size:
            return [0.0] * self._size
        found = self._corpus.postings([term_id(field, term) for term in terms for field in fields])
        test = self._test_of[self._corpus.file_of[found.chunk]]
        cells = (found.term // len(fields) * self._size + test)[test >= 0]
        counts = np.bincount(cells, found.frequency[test >= 0], len(terms) * self._size).reshape(
            len(terms), -1
        )
        frequency = np.count_nonzero(counts, axis=1)
        idf = np.log((self._size + 1) / (frequency + 0.5)) * (frequency > 0)
        saturated = counts / (counts + _SATURATION) if Field.TEXT in fields else counts > 0
        scores: list[float] = ((saturated * idf[:, None]).sum(axis=0) / (idf.sum() + 1)).tolist()
        return scores


def changed_together(history: History, path: str) -> dict[str, tuple[int, float]]:
    """For each file that shares commits with `path`: how many, and their share of its commits.

    In the share, a commit of many files counts for less.
    """
    if (number := history.numbers.get(path)) is None:
        return {}
    commits = history.commits_of(number)
    rows = np.isin(history.edit_commit, commits)
    files = history.edit_file[rows]
    counts = np.bincount(files)
    weights = np.bincount(files, 1 / np.sqrt(history.sizes[history.edit_commit[rows]]))
    whole = weights[number] + 1 / math.sqrt(2)
    return {history.paths[n]: (int(counts[n]), float(weights[n] / whole)) for n in np.flatnonzero(counts)}
