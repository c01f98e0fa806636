"""The history below one `HEAD` as arrays. A commit is known by its age: 0 is the latest."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from lodemap.index.history.digests import Digest
from lodemap.index.storage.segments import Ints, runs

MAX_FILES_OF_A_COMMIT = 60
"""A commit that changes more is a reformatting or an import, and says nothing about any one file."""


@dataclass(frozen=True)
class History:
    paths: list[str]
    """The files, each under its latest name. A file is known by its position here."""
    added: Ints
    """For each file, the commit that added it, or the number of commits if that is older than all."""
    edit_commit: Ints
    edit_file: Ints
    """With `edit_commit`, a row for each file of each commit, by file and then by age."""
    sizes: Ints
    """For each commit, how many files it changed."""
    terms: Ints
    term_commit: Ints
    term_weight: Ints
    """With `terms`, which is sorted: a row for each term of each message, weighing 2 in a subject, else 1."""
    lines: Ints
    line_counts: Ints
    """With `lines`: the hashes of the lines that each commit added, and how many there are."""

    @classmethod
    def of(cls, digests: Sequence[Digest]) -> Self:
        numbers, added, edits = _follow_files(digests)
        edits = edits[np.lexsort(edits.T)]
        parts = [part for each in digests for part in (each.subject_terms, each.body_terms)]
        terms, counts = _joined(parts)
        part = np.repeat(np.arange(len(parts), dtype=np.int32), counts)[
            order := np.argsort(terms, kind="stable")
        ]
        return cls(
            list(numbers),
            np.array([added.get(number, len(digests)) for number in range(len(numbers))], np.int32),
            edits[:, 0].copy(),
            edits[:, 1].copy(),
            np.array([len(each.changes) for each in digests], np.int32),
            terms[order],
            part >> 1,
            (2 - (part & 1)).astype(np.uint8),
            *_joined([each.added_lines or b"" for each in digests]),
        )

    def to_plain(self) -> list[Any]:
        arrays = (getattr(self, field.name) for field in fields(self)[1:])
        return [self.paths, *((each.dtype.str, each.tobytes()) for each in arrays)]

    @classmethod
    def from_plain(cls, plain: list[Any]) -> Self:
        return cls(plain[0], *(np.frombuffer(data, kind) for kind, data in plain[1:]))

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {path: number for number, path in enumerate(self.paths)}

    @cached_property
    def message_lengths(self) -> Any:
        return np.bincount(self.term_commit, self.term_weight, len(self))

    def frequencies(self, terms: Sequence[int]) -> Ints:
        """How many messages hold each term."""
        wanted = np.array(terms, np.uint32)
        return self.terms.searchsorted(wanted, "right") - self.terms.searchsorted(wanted)

    def postings(self, terms: Sequence[int]) -> tuple[Ints, Ints, Ints]:
        """For each message that holds one of the terms: the term's position, the commit and the weight."""
        counts = self.frequencies(terms)
        rows = runs(self.terms.searchsorted(np.array(terms, np.uint32)), counts)
        return np.repeat(np.arange(len(terms)), counts), self.term_commit[rows], self.term_weight[rows]

    def commits_of(self, file: int) -> Ints:
        first, last = self.edit_file.searchsorted([file, file + 1])
        return self.edit_commit[first:last]

    def files_changed_by(self, commits: Ints) -> tuple[Ints, Ints]:
        """The files of these commits, one commit after another, and how many each has."""
        files, bounds = self._files_by_commit
        counts = bounds[commits + 1] - bounds[commits]
        return files[runs(bounds[commits], counts)], counts

    @cached_property
    def _files_by_commit(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.edit_commit, kind="stable")
        return self.edit_file[order], self.edit_commit[order].searchsorted(np.arange(len(self) + 1))

    def lines_of(self, commits: Ints) -> tuple[Ints, Ints]:
        """The hash of each line that these commits added, and its commit."""
        counts = self.line_counts[commits]
        return self.lines[runs(self._line_starts[commits], counts)], np.repeat(commits, counts)

    @cached_property
    def _line_starts(self) -> Ints:
        starts: Ints = np.cumsum(self.line_counts) - self.line_counts
        return starts


def _follow_files(digests: Sequence[Digest]) -> tuple[dict[str, int], dict[int, int], Ints]:
    """Each file's number, the commit that added it, and the pairs of a commit and a file that it edited."""
    numbers: dict[str, int] = {}
    renamed_to: dict[str, str] = {}
    added: dict[int, int] = {}
    edits: list[int] = []
    for age, digest in enumerate(digests):
        is_telling = len(digest.changes) <= MAX_FILES_OF_A_COMMIT
        renames: dict[str, str] = {}
        for old, new in digest.changes:
            latest = renamed_to.get(new, new)
            if old and new and old != new:
                renames.setdefault(new, "")  # Whatever had the new name until now was another file.
                renames[old] = latest
            if latest and is_telling:
                edits += (age, numbers.setdefault(latest, len(numbers)))
            if not old and latest in numbers:
                added.setdefault(numbers[latest], age)
        renamed_to.update(renames)
    return numbers, added, np.array(edits, np.int32).reshape(-1, 2)


def _joined(parts: list[bytes]) -> tuple[Ints, Ints]:
    return np.frombuffer(b"".join(parts), np.uint32), np.array([len(part) // 4 for part in parts], np.int32)


NO_HISTORY = History.of([])
