"""Postings in immutable segments.

A posting is one 64-bit key: term, then chunk, then count. A segment is its keys, sorted and cut into
blocks; the first key of each block tells which blocks a query has to read.
"""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lodemap.index.analysis.chunks import Chunk
from lodemap.index.base.codec import DamagedError, compress, decompress
from lodemap.index.base.rows import FileTerms

Keys = NDArray[np.uint64]
Ints = NDArray[np.integer[Any]]

FILE_ARRAYS = ("file_ids", "file_roles", "file_chunks", "file_path_terms")
CHUNK_ARRAYS = Chunk._fields
TERM_SHIFT, CHUNK_SHIFT, CHUNK_MASK = np.uint64(32), np.uint64(8), np.uint64((1 << 24) - 1)
_BLOCK_KEYS = 1024
_BLOCK_BITS = 24
_BLOCKS_AT_ONCE = 256


class Segment:
    """A segment in memory: the delta, or one on its way to the disk."""

    def __init__(self, arrays: Mapping[str, Ints], keys: Keys) -> None:
        self._arrays, self.keys = dict(arrays), keys

    def array(self, name: str) -> Ints:
        return self._arrays[name]

    def keys_near(self, low: Keys, high: Keys) -> Keys:
        """Sorted keys that include all of those in the given ranges."""
        return self.keys

    def at_least(self, terms: Keys) -> Ints:
        """A lower bound on each term's number of postings, found without reading them."""
        return np.zeros(len(terms), np.intp)

    def find(self, terms: Keys) -> tuple[Ints, Keys]:
        """How many postings each term has, and the postings, term after term."""
        low = terms << TERM_SHIFT
        high = low | np.uint64(0xFFFFFFFF)
        keys = self.keys_near(low, high)
        starts = np.searchsorted(keys, low)
        lengths = np.searchsorted(keys, high, side="right") - starts
        return lengths, keys[runs(starts, lengths)]


class StoredSegment(Segment):
    """Reads its arrays and blocks when they are needed."""

    def __init__(self, db: sqlite3.Connection, number: int, postings: int) -> None:
        self._db, self.number, self.postings = db, number, postings
        self._arrays = {}

    def array(self, name: str) -> Ints:
        if name not in self._arrays:
            select = "SELECT data FROM arrays WHERE segment = ? AND name = ?"
            if not (row := self._db.execute(select, (self.number, name)).fetchone()):
                raise DamagedError(f"no array {name}")
            self._arrays[name] = np.frombuffer(
                decompress(row[0]), np.uint64 if name == "fences" else np.int32
            )
        return self._arrays[name]

    def keys_near(self, low: Keys, high: Keys) -> Keys:
        fences = self.array("fences")
        first = np.maximum(np.searchsorted(fences, low) - 1, 0)
        wanted = np.zeros(len(fences), bool)
        wanted[runs(first, np.searchsorted(fences, high, side="right") - first)] = True
        return self._read(np.flatnonzero(wanted))

    def at_least(self, terms: Keys) -> Ints:
        firsts = self.array("fences") >> TERM_SHIFT
        blocks = np.searchsorted(firsts, terms, side="right") - np.searchsorted(firsts, terms)
        return np.maximum(blocks - 1, 0) * _BLOCK_KEYS

    def whole(self) -> Segment:
        keys = self._read(np.arange(len(self.array("fences"))))
        return Segment({name: self.array(name) for name in FILE_ARRAYS + CHUNK_ARRAYS}, keys)

    def delete(self) -> None:
        bounds = (self.number << _BLOCK_BITS, self.number + 1 << _BLOCK_BITS)
        self._db.execute("DELETE FROM blocks WHERE id >= ? AND id < ?", bounds)
        self._db.execute("DELETE FROM arrays WHERE segment = ?", (self.number,))
        self._db.execute("DELETE FROM segments WHERE id = ?", (self.number,))

    def _read(self, blocks: Ints) -> Keys:
        numbers = str((blocks + (self.number << _BLOCK_BITS)).tolist())
        select = "SELECT data FROM json_each(?) AS wanted CROSS JOIN blocks ON blocks.id = wanted.value"
        data = b"".join([decompress(blob) for (blob,) in self._db.execute(select, (numbers,))])
        if len(data) != len(blocks) * _BLOCK_KEYS * 8:
            raise DamagedError("blocks are missing")
        planes = np.frombuffer(data, np.uint8).reshape(-1, 8, _BLOCK_KEYS)
        gaps = np.empty((len(blocks), _BLOCK_KEYS, 8), np.uint8)
        for byte in range(8):
            gaps[:, :, byte] = planes[:, byte]
        keys: Keys = gaps.view(np.uint64)[:, :, 0]
        counts = keys & np.uint64(0xFF)
        keys ^= counts
        np.cumsum(keys, axis=1, out=keys)
        keys |= counts
        ends_segment = len(blocks) and blocks[-1] == len(self.array("fences")) - 1
        return keys.ravel()[: keys.size - (-self.postings % _BLOCK_KEYS if ends_segment else 0)]


def stored_segments(db: sqlite3.Connection) -> list[StoredSegment]:
    return [StoredSegment(db, *row) for row in db.execute("SELECT id, postings FROM segments ORDER BY id")]


def runs(starts: Ints, lengths: Ints) -> Ints:
    """`range(start, start + length)` for each pair, joined."""
    ends = np.cumsum(lengths)
    positions: Ints = np.arange(lengths.sum()) + np.repeat(starts - (ends - lengths), lengths)
    return positions


def _joined(parts: Iterable[bytes], kind: type[np.integer[Any]]) -> Ints:
    return np.frombuffer(b"".join(parts), kind)


def build_segment(files: Sequence[FileTerms]) -> Segment:
    table = _joined((file.chunks for file in files), np.int32).reshape(-1, len(CHUNK_ARRAYS))
    rows = [(f.id, f.role, len(f.chunks) // (4 * len(CHUNK_ARRAYS)), len(f.path_terms) // 4) for f in files]
    by_file = np.array(rows, np.int32).reshape(-1, len(FILE_ARRAYS))
    arrays = dict(zip(FILE_ARRAYS + CHUNK_ARRAYS, [*by_file.T, *table.T], strict=True))
    first_chunks = np.cumsum(arrays["file_chunks"]) - arrays["file_chunks"]
    terms = _joined([*(file.terms for file in files), *(file.path_terms for file in files)], np.uint32)
    keys = terms.astype(np.uint64)
    keys <<= TERM_SHIFT
    in_chunks = int(arrays["postings"].sum())
    keys[:in_chunks] |= np.repeat(np.arange(len(table), dtype=np.uint32) << 8, arrays["postings"])
    keys[:in_chunks] |= np.frombuffer(b"".join([file.counts for file in files]), np.uint8)
    keys[in_chunks:] |= np.repeat(first_chunks.astype(np.uint32) << 8 | 1, arrays["file_path_terms"])
    keys.sort()
    return Segment(arrays, keys)


def merge_segments(segments: Iterable[Segment], dead: Ints) -> Segment:
    """One segment that holds the live files of all."""
    arrays: dict[str, list[Ints]] = {name: [] for name in FILE_ARRAYS + CHUNK_ARRAYS}
    all_keys, offset = [], 0
    for segment in segments:
        live_files = ~np.isin(segment.array("file_ids"), dead)
        live = np.repeat(live_files, segment.array("file_chunks"))
        for name, parts in arrays.items():
            parts.append(segment.array(name)[live_files if name in FILE_ARRAYS else live])
        keys = segment.keys[live[segment.keys >> CHUNK_SHIFT & CHUNK_MASK]]
        renumbered = (np.cumsum(live) + offset - 1).astype(np.uint64) << CHUNK_SHIFT
        all_keys.append(keys & ~(CHUNK_MASK << CHUNK_SHIFT) | renumbered[keys >> CHUNK_SHIFT & CHUNK_MASK])
        offset += int(live.sum())
    keys = np.concatenate(all_keys)
    keys.sort()
    return Segment({name: np.concatenate(parts) for name, parts in arrays.items()}, keys)


def write_segment(db: sqlite3.Connection, segment: Segment) -> None:
    keys = segment.keys
    number = db.execute("INSERT INTO segments (postings) VALUES (?)", (len(keys),)).lastrowid
    assert number is not None
    arrays = {name: segment.array(name).astype(np.int32).tobytes() for name in FILE_ARRAYS + CHUNK_ARRAYS}
    arrays["fences"] = keys[::_BLOCK_KEYS].tobytes()
    db.executemany(
        "INSERT INTO arrays VALUES (?, ?, ?)", [(number, k, compress(v)) for k, v in arrays.items()]
    )
    for start in range(0, len(keys), _BLOCK_KEYS * _BLOCKS_AT_ONCE):
        part = keys[start : start + _BLOCK_KEYS * _BLOCKS_AT_ONCE]
        blocks = np.pad(part, (0, -len(part) % _BLOCK_KEYS), "edge").reshape(-1, _BLOCK_KEYS)
        # Gaps between neighbours are small, and compress best with their bytes grouped by significance.
        counts = blocks & np.uint64(0xFF)
        gaps = np.diff(blocks ^ counts, axis=1, prepend=np.uint64(0)) | counts
        planes = gaps.view(np.uint8).reshape(-1, _BLOCK_KEYS, 8).transpose(0, 2, 1)
        first = (number << _BLOCK_BITS) + start // _BLOCK_KEYS
        rows = [(block, compress(plane.tobytes())) for block, plane in enumerate(planes, first)]
        db.executemany("INSERT INTO blocks VALUES (?, ?)", rows)
