"""One root's vectors, ready to search. Use it only while holding a snapshot of the index.

A copy lies in the index's folder, file by file, so that a new process neither reads nor hashes any source.
It is derived like the rest of that folder, and a fault in it is mended with the rest.
"""

import hashlib
from collections.abc import Iterable, Sequence, Set
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lodemap.index.base.codec import DamagedError
from lodemap.index.base.progress import JobControl
from lodemap.index.base.rows import FileInfo
from lodemap.index.search.scope_mask import admitted_files
from lodemap.index.semantic.vectors.int8_index import CODING, Int8Index
from lodemap.index.semantic.vectors.model import Vectors
from lodemap.index.semantic.vectors.passages import RECIPE
from lodemap.index.semantic.vectors.vector_store import VectorStore
from lodemap.index.storage.database import Database
from lodemap.index.storage.segments import Ints, runs
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.storage.writer import place_of
from lodemap.workspace.path_filter import Scope

_SCHEMA = "CREATE TABLE files (path TEXT PRIMARY KEY, stamp BLOB, codes BLOB)"
_SPARE_ROWS = 1000


class Coverage(NamedTuple):
    done: int
    total: int


class _Layout(NamedTuple):
    chunk_of_row: Ints
    """-1 for a row whose file has since changed."""
    is_missing: NDArray[np.bool_]
    """For each file of the corpus."""
    coverage: Coverage


class VectorIndex:
    """Rows are only appended, so an edit costs one file. All are reloaded once half are outdated."""

    def __init__(self, root: Path, vector_store: VectorStore) -> None:
        self._copy = Database((*place_of(root), f"vectors-{vector_store.name}"), _SCHEMA)
        self._dimensions, self._seed = vector_store.dimensions, vector_store.stamp + RECIPE + CODING
        self._start_afresh(None)

    def coverage(self, snapshot: Snapshot) -> Coverage:
        return self._layout(snapshot).coverage

    def missing(self, snapshot: Snapshot, chunks: int) -> list[FileInfo]:
        """The next files to embed, about `chunks` chunks in all: source first, then by latest edit."""
        corpus, files = snapshot.corpus(), np.flatnonzero(self._layout(snapshot).is_missing)
        ids = corpus.column("file_ids")[files]
        order = np.lexsort((-ids, corpus.column("file_roles")[files]))
        enough = np.cumsum(corpus.column("file_chunks")[files[order]]).searchsorted(chunks) + 1
        return snapshot.files_by_id(ids[order[:enough]])

    def add(
        self,
        snapshot: Snapshot,
        embedded: Sequence[tuple[FileInfo, Vectors]],
        gapped: Set[int],
        job: JobControl,
    ) -> None:
        """Take in the vectors of whole files, except of those that have changed since they were read.

        `gapped` has the ids of files with a refused text. They get no copy, so the next process tries again.
        """
        self._layout(snapshot)
        coded = [
            (file, self._table.encode(vectors))
            for file, vectors in embedded
            if file.id not in self._rows and _is_current(snapshot, file)
        ]
        self._copy.connect(job.check)
        with self._copy.writing(job.check):
            rows = [(file.path, self._stamp(file), codes) for file, codes in coded if file.id not in gapped]
            self._copy.db.executemany("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", rows)
        self._append(coded)
        snapshot.memo.pop(self, None)

    def prune(self, snapshot: Snapshot, job: JobControl) -> None:
        """Drop the copies of files that are gone, once there are enough to be worth it."""
        self._copy.connect(job.check)
        db = self._copy.db
        if db.execute("SELECT count(*) FROM files").fetchone()[0] > snapshot.corpus().files * 1.1:
            with self._copy.writing(job.check):
                gone = {path for (path,) in db.execute("SELECT path FROM files")} - snapshot.files().keys()
                db.executemany("DELETE FROM files WHERE path = ?", zip(gone))

    def nearest(
        self, snapshot: Snapshot, question: Vectors, count: int, scope: Scope | None
    ) -> tuple[Ints, Vectors]:
        """About `count` chunks and their cosines, best first."""
        chunk_of_row = self._layout(snapshot).chunk_of_row
        eligible = chunk_of_row >= 0
        if scope:
            eligible[eligible] = admitted_files(snapshot, scope)[
                snapshot.corpus().file_of[chunk_of_row[eligible]]
            ]
        rows, scores = self._table.nearest(question, count, eligible)
        return chunk_of_row[rows], scores

    def close(self) -> None:
        self._copy.close()

    def _start_afresh(self, snapshot: Snapshot | None) -> None:
        self._table = Int8Index(self._dimensions, snapshot.corpus().chunks + _SPARE_ROWS if snapshot else 0)
        self._snapshot = snapshot
        self._rows: dict[int, int] = {}
        """How many rows each file has, by its id, in the order of the rows."""
        self._newest_sought = 0

    def _layout(self, snapshot: Snapshot) -> _Layout:
        return snapshot.memoised(self, lambda: self._lay_out(snapshot))

    def _lay_out(self, snapshot: Snapshot) -> _Layout:
        corpus = snapshot.corpus()
        if snapshot is not self._snapshot or len(self._table) > 2 * corpus.chunks + _SPARE_ROWS:
            self._start_afresh(
                snapshot
            )  # Another snapshot may be of a rebuilt index, which gives out the ids anew.
        ids = corpus.column("file_ids")
        if len(new := ids[ids > self._newest_sought]):
            self._load(snapshot.files_by_id(new.tolist()))
            self._newest_sought = int(new.max())
        held, sizes = (np.fromiter(part, np.int64) for part in (self._rows, self._rows.values()))
        _, in_corpus, in_held = np.intersect1d(ids, held, assume_unique=True, return_indices=True)
        if (sizes[in_held] != corpus.column("file_chunks")[in_corpus]).any():
            raise DamagedError("a file has the wrong number of vectors")
        first_chunks = np.full(len(held), -sizes.sum())
        first_chunks[in_held] = corpus.first_chunk[in_corpus]
        is_missing = np.ones(len(ids), bool)
        is_missing[in_corpus] = False
        coverage = Coverage(int(sizes[in_held].sum()), corpus.chunks)
        return _Layout(np.maximum(runs(first_chunks, sizes), -1), is_missing, coverage)

    def _load(self, files: Iterable[FileInfo]) -> None:
        self._copy.connect(JobControl().check)
        db, select = self._copy.db, "SELECT codes FROM files WHERE path = ? AND stamp = ?"
        db.execute("PRAGMA cache_size = 100")  # Each page is read once, so caching only takes memory.
        db.execute("BEGIN")
        with db:
            found = ((file, db.execute(select, (file.path, self._stamp(file))).fetchone()) for file in files)
            self._append((file, row[0]) for file, row in found if row and file.id not in self._rows)

    def _append(self, coded: Iterable[tuple[FileInfo, bytes]]) -> None:
        for file, codes in coded:
            self._rows[file.id] = self._table.append(codes)

    def _stamp(self, file: FileInfo) -> bytes:
        return hashlib.sha256(self._seed + file.digest).digest()[:16]


def _is_current(snapshot: Snapshot, file: FileInfo) -> bool:
    now = snapshot.file(file.path)
    return now is not None and (now.id, now.digest) == (file.id, file.digest)
