"""Write new postings: a few go to the delta table, which needs no numpy, and many to a segment."""

import sqlite3
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.base.codec import pack, unpack
from lodemap.index.base.rows import FileTerms

if TYPE_CHECKING:
    import numpy as np

    from lodemap.index.storage import segments
else:
    np = lazy.module("numpy")
    segments = lazy.module("lodemap.index.storage.segments")

MAX_DELTA_POSTINGS = 100_000
MAX_DELTA_FILES = 100
SEGMENT_POSTINGS = 16_000_000
MAX_SMALL_SEGMENTS = 4
_CHUNK_WEIGHT = 8
"""A chunk counts as a posting for each of this many bytes, which keeps chunk numbers within their 24 bits."""


def read_delta(db: sqlite3.Connection) -> list[FileTerms]:
    return [FileTerms(*unpack(blob)) for (blob,) in db.execute("SELECT terms FROM delta ORDER BY id")]


def _weight(file: FileTerms) -> int:
    return len(file.counts) + len(file.chunks) // _CHUNK_WEIGHT


class PostingsWriter:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._files: list[FileTerms] = []
        self._postings = 0

    def add(self, file: FileTerms) -> None:
        self._files.append(file)
        self._postings += _weight(file)
        if self._postings >= SEGMENT_POSTINGS:
            self._write_segment()

    def finish(self) -> None:
        db = self._db
        files, postings = db.execute("SELECT count(*), total(postings) FROM delta").fetchone()
        if files + len(self._files) > MAX_DELTA_FILES or postings + self._postings > MAX_DELTA_POSTINGS:
            self._files += read_delta(db)
            db.execute("DELETE FROM delta")
            self._write_segment()
            self._merge()
            return
        rows = [(file.id, _weight(file), pack(tuple(file))) for file in self._files]
        db.executemany("INSERT INTO delta VALUES (?, ?, ?)", rows)
        dead, live = db.execute("SELECT (SELECT count(*) FROM dead), files FROM state").fetchone()
        if dead > max(MAX_DELTA_FILES, live / 2):
            self._merge()

    def _write_segment(self) -> None:
        segment = segments.build_segment(self._files)
        self._files, self._postings = [], 0
        segments.write_segment(self._db, segment)

    def _merge(self) -> None:
        """Rewrite each segment that is a third dead, then join the smallest while there are too many."""
        db = self._db
        dead = np.array([file for (file,) in db.execute("SELECT id FROM dead")], np.int32)

        def rewrite(group: list[segments.StoredSegment]) -> None:
            merged = segments.merge_segments((segment.whole() for segment in group), dead)
            for segment in group:
                files = segment.array("file_ids")
                db.executemany("DELETE FROM dead WHERE id = ?", files[np.isin(files, dead), None].tolist())
                segment.delete()
            if len(merged.array("file_ids")):
                segments.write_segment(db, merged)

        for segment in segments.stored_segments(db) if len(dead) else ():
            if np.isin(segment.array("file_ids"), dead).mean() > 1 / 3:
                rewrite([segment])
        small = [
            s for s in segments.stored_segments(db) if s.postings < SEGMENT_POSTINGS / MAX_SMALL_SEGMENTS
        ]
        if len(small) > MAX_SMALL_SEGMENTS:
            rewrite(sorted(small, key=lambda segment: segment.postings)[:-2])
