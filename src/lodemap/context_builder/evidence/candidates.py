"""The shortlisted files and chunks as rows of small tables, in the order of path and line.

That order does not depend on the index's history, and so no sum and no tie does.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lodemap.context_builder.evidence.path_priors import role_in
from lodemap.context_builder.evidence.term_stats import Flags, Floats
from lodemap.index.analysis.chunks import name_key
from lodemap.index.storage.segments import Ints
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.workspace.file_roles import Role

_READ_WIDTH = 500


class Excerpt(NamedTuple):
    """A run of lines."""

    path: str
    first: int
    last: int

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)


class FileSet:
    """Some files of the corpus, given by their numbers there."""

    def __init__(self, snapshot: Snapshot, numbers: Ints) -> None:
        self.snapshot, self.corpus = snapshot, snapshot.corpus()
        by_id = dict(zip(self.corpus.column("file_ids")[numbers].tolist(), numbers.tolist(), strict=True))
        self.files = snapshot.files_by_id(by_id)
        self.position = {file.path: n for n, file in enumerate(self.files)}
        self.file_numbers: Ints = np.array([by_id[file.id] for file in self.files], np.intp)

    @cached_property
    def roles(self) -> Ints:
        return np.array([role_in(self.snapshot, file) for file in self.files], np.intp)

    @cached_property
    def file_position_of(self) -> Ints:
        """For each chunk of the corpus, its file's position; `len(self.files)` if it has none."""
        positions = np.full(self.corpus.files, len(self.files), np.int32)
        positions[self.file_numbers] = np.arange(len(self.files))
        return np.repeat(positions, self.corpus.column("file_chunks"))

    def by_file(self, values: Mapping[str, float]) -> Floats:
        """The values that are given by path, and 0 for the other files."""
        found = np.zeros(len(self.files) + 1)
        found[[self.position.get(path, -1) for path in values]] = list(values.values())
        return found[:-1]


class Candidates(FileSet):
    """Some chunks of the corpus, and their files."""

    def __init__(self, snapshot: Snapshot, chunks: Ints) -> None:
        chunks = np.array(sorted(set(chunks.tolist())), np.intp)
        super().__init__(snapshot, snapshot.corpus().file_of[chunks])
        files = self.file_position_of[chunks].astype(np.intp)
        order = np.argsort(files, kind="stable")
        self.chunks: Ints = chunks[order]
        self.file: Ints = files[order]
        """For each row, a position in `files`."""
        self.first_row: Ints = np.searchsorted(self.file, np.arange(len(self.files) + 1))
        self.start, self.end, self.ordinal = map(self.column, ("start_line", "end_line", "ordinal"))

    def __len__(self) -> int:
        return len(self.chunks)

    def column(self, name: str) -> Ints:
        return self.corpus.column(name)[self.chunks]

    @cached_property
    def symbol(self) -> Ints:
        """For each row, a number that the parts of one definition share."""
        own = np.where(self.ordinal >= 0, self.ordinal, -1 - np.arange(len(self)))
        numbers: Ints = np.unique((self.file.astype(np.int64) << 33) + own, return_inverse=True)[1]
        return numbers

    def path(self, row: int) -> str:
        return self.files[int(self.file[row])].path

    def excerpt(self, row: int) -> Excerpt:
        return Excerpt(self.path(row), int(self.start[row]), int(self.end[row]))

    def text(self, row: int) -> str:
        """For signals to read, and so without the far end of a very long line."""
        path, first, last = self.excerpt(row)
        return "\n".join([line[:_READ_WIDTH] for line in self.snapshot.lines(path)[first - 1 : last]])

    def definition(self, row: int) -> Definition | None:
        ordinal = int(self.ordinal[row])
        return self.snapshot.definitions(self.path(row))[ordinal] if ordinal >= 0 else None

    def has_name(self, name: str) -> bool:
        """Whether some row may belong to a definition with this name."""
        return name_key(name) in self._name_keys

    @cached_property
    def _name_keys(self) -> frozenset[int]:
        return frozenset(self.column("name").tolist())

    def rows_of(self, path: str) -> slice:
        if (file := self.position.get(path)) is None:
            return slice(0, 0)
        return slice(int(self.first_row[file]), int(self.first_row[file + 1]))

    def rows_within(self, path: str, first_line: int, last_line: int) -> Ints:
        rows = self.rows_of(path)
        return np.flatnonzero((self.start[rows] <= last_line) & (self.end[rows] >= first_line)) + int(
            rows.start
        )

    def rows_of_definition(self, path: str, ordinal: int) -> Ints:
        """Its own chunks or, if it is too small to have any, the one that it stands in."""
        rows = self.rows_of(path)
        if (
            len(own := np.flatnonzero(self.ordinal[rows] == ordinal) + int(rows.start))
            or rows.start == rows.stop
        ):
            return own
        line = self.snapshot.definitions(path)[ordinal].name_line
        return self.rows_within(path, line, line)

    @cached_property
    def row_of(self) -> Ints:
        """For each chunk of the corpus, its row; `len(self)` if it has none."""
        rows = np.full(self.corpus.chunks, len(self), np.int32)
        rows[self.chunks] = np.arange(len(self))
        return rows

    def rows_at(self, path: str, lines: Ints) -> Ints:
        """The row that holds each line, or `len(self)`."""
        own = self.rows_of(path)
        rows = np.searchsorted(self.start[own], lines, "right") - 1 + own.start
        found: Ints = np.where((rows >= own.start) & (lines <= self.end[rows]), rows, len(self))
        return found

    def file_max(self, values: Floats) -> Floats:
        """For each row, the highest value in its file."""
        return np.maximum.reduceat(values, self.first_row[:-1])[self.file]

    def has_role(self, roles: list[Role]) -> Flags:
        return np.isin(self.roles, roles)[self.file]


def table(rows: Ints, columns: Ints, values: Ints | None, height: int, width: int) -> Floats:
    """The sums of `values`, or the counts, by row and column. What falls in row `height` is dropped."""
    cells = np.bincount(rows.astype(np.intp) * width + columns, values, (height + 1) * width)
    return cells.reshape(height + 1, width)[:height].astype(float, copy=False)
