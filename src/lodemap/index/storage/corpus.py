"""The live chunks of a snapshot as arrays, and their postings.

Chunks and files are numbered from 0 in an order that depends on the index's history. Statistics do not
depend on it; a ranking must break its ties by path and line.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lodemap.index.storage.segments import CHUNK_MASK, CHUNK_SHIFT, FILE_ARRAYS, Ints, Segment


class Postings(NamedTuple):
    """Parallel arrays, with a row for each chunk that holds a term."""

    term: Ints
    """The term's position in the request. One chunk's rows come in this order."""
    chunk: Ints
    frequency: Ints


class Corpus:
    def __init__(self, segments: Sequence[Segment], dead: Sequence[int]) -> None:
        self._segments = segments
        self._columns: dict[str, Ints] = {}
        dead_ids = np.array(dead, np.int32)
        self._live_files = [
            np.isin(s.array("file_ids"), dead_ids, invert=True, kind="table") for s in segments
        ]
        self._live_chunks = [
            np.repeat(live, segment.array("file_chunks"))
            for segment, live in zip(segments, self._live_files, strict=True)
        ]
        counts = self.column("file_chunks")
        self.first_chunk: Ints = np.cumsum(counts) - counts
        """For each file, its first chunk; the others follow in order."""
        self.files, self.chunks = len(counts), int(counts.sum())

    def column(self, name: str) -> Ints:
        """A field of `Chunk` for every chunk, or one of `FILE_ARRAYS` for every file."""
        if name not in self._columns:
            masks = self._live_files if name in FILE_ARRAYS else self._live_chunks
            parts = [segment.array(name)[live] for segment, live in zip(self._segments, masks, strict=True)]
            self._columns[name] = np.concatenate(parts)
        return self._columns[name]

    @cached_property
    def file_of(self) -> Ints:
        """For each chunk, its file's number."""
        return np.repeat(np.arange(self.files, dtype=np.int32), self.column("file_chunks"))

    @cached_property
    def file_lengths(self) -> Ints:
        """For each file, how many terms its text has."""
        return np.bincount(self.file_of, self.column("text_terms"), self.files).astype(np.int64)

    def file_number(self, file_id: int) -> int:
        return int(self.file_numbers([file_id])[0])

    def file_numbers(self, file_ids: Sequence[int]) -> Ints:
        return self._by_id[self.column("file_ids").searchsorted(file_ids, sorter=self._by_id)]

    @cached_property
    def _by_id(self) -> Ints:
        return np.argsort(self.column("file_ids"), kind="stable")

    def chunks_of(self, file_id: int) -> range:
        number = self.file_number(file_id)
        first = int(self.first_chunk[number])
        return range(first, first + int(self.column("file_chunks")[number]))

    def postings(self, terms: Sequence[int]) -> Postings:
        wanted = np.array(terms, np.uint64)
        positions = np.arange(len(terms), dtype=np.int32)
        parts = []
        for segment, numbers in zip(self._segments, self._numbering, strict=True):
            lengths, keys = segment.find(wanted)
            chunks = (keys >> CHUNK_SHIFT & CHUNK_MASK).view(np.int64)
            columns: list[Ints] = [np.repeat(positions, lengths), chunks, keys.astype(np.uint8)]
            if isinstance(numbers, int):
                chunks += numbers
            else:
                columns[1] = numbers[chunks]
                live = columns[1] >= 0
                columns = [column[live] for column in columns]
            parts.append(columns)
        return Postings(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def postings_unless_common(self, terms: Sequence[int], most: int) -> tuple[Postings, Ints]:
        """The postings of the terms whose document frequency is at most `most`.

        Also returns the document frequency of every term, capped at `most + 1`.
        """
        wanted = np.array(terms, np.uint64)
        dead = sum(map(len, self._live_chunks)) - self.chunks
        is_common = sum(segment.at_least(wanted) for segment in self._segments) > most + dead
        read = np.flatnonzero(np.logical_not(is_common))
        found = self.postings(wanted[read].tolist())
        if len(read) < len(terms):
            found = found._replace(term=read[found.term])
        counts = np.bincount(found.term, minlength=len(terms))
        if counts.max(initial=0) > most:
            kept = counts[found.term] <= most
            found = Postings(*(column[kept] for column in found))
        return found, np.where(is_common, most + 1, np.minimum(counts, most + 1))

    @cached_property
    def _numbering(self) -> list[int | Ints]:
        """For each segment, its chunks' numbers here (-1 if dead), or just an offset if all are live."""
        numbering: list[int | Ints] = []
        offset = 0
        for live in self._live_chunks:
            numbering.append(offset if live.all() else np.where(live, np.cumsum(live) + (offset - 1), -1))
            offset += int(np.count_nonzero(live))
        return numbering
