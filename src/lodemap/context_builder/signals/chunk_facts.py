"""What a chunk is, whether a trace or a hint points into it, and which commits wrote its lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates
from lodemap.context_builder.evidence.chunk_tables import ChunkTables
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import Floats
from lodemap.context_builder.signals.stage import LEAST_FILE_PROBABILITY, Stage
from lodemap.index.analysis.chunks import Kind
from lodemap.index.storage.segments import Ints

_FRAME_DRIFT = 5
"""How many lines a trace from another version of the file may be off."""
_BLAMED_FILES = 30


@dataclass
class ChunkFacts:
    sources: Sources
    tables: ChunkTables
    file_probability: Floats
    """By row of `tables.files`."""

    @property
    def rows(self) -> Candidates:
        return self.tables.rows

    @cached_property
    def hint_counts(self) -> Floats:
        """By hint and row, how many lines hold the hint."""
        counts = np.zeros((len(self.sources.occurrences), len(self.rows) + 1))
        for row, found in zip(counts, self.sources.occurrences, strict=True):
            for path in found.lines.keys() & self.rows.position.keys():
                np.add.at(row, self.rows.rows_at(path, np.array(found.lines[path])), 1)
        return counts[:, :-1]

    @cached_property
    def blame(self) -> tuple[Ints, Ints]:
        """Pairs of a row and a commit that wrote some of its lines, in the likeliest files."""
        files, history, pairs = self.tables.files.files.files, self.sources.history, [np.zeros(0, np.int64)]
        for position in np.argsort(-self.file_probability, kind="stable")[:_BLAMED_FILES].tolist():
            if (path := files[position].path) in self.rows.position:
                lines, commits = history.authors_of_lines(self.rows.snapshot, path)
                pairs.append(self.rows.rows_at(path, lines).astype(np.int64) << 32 | commits)
        distinct = np.array(sorted(set(np.concatenate(pairs).tolist())), np.int64)
        return distinct >> 32, distinct & 0xFFFFFFFF

    def highest(self, by_commit: Floats) -> Floats:
        values = np.zeros(len(self.rows) + 1)
        np.maximum.at(values, self.blame[0], by_commit[self.blame[1]])
        return values[:-1]


signal = Stage[ChunkFacts]()


@signal
def file_score(f: ChunkFacts) -> Floats:
    """What the first stage made of the file."""
    return np.log(f.file_probability[f.tables.file] + LEAST_FILE_PROBABILITY)


@signal
def frame(f: ChunkFacts) -> Floats:
    """A stack trace or a link points here; inner frames count for more."""
    values, depth = np.zeros(len(f.rows)), 0
    for place in f.sources.places:
        rows = f.rows.rows_of(place.path)
        depth += bool((place.line or place.ordinal >= 0) and f.tables.preferred[rows].any())
        near = (f.rows.start[rows] - _FRAME_DRIFT <= place.line) & (
            place.line <= f.rows.end[rows] + _FRAME_DRIFT
        )
        is_meant = (f.rows.ordinal[rows] == place.ordinal) & (place.ordinal >= 0)
        strength = 0.6 * near * bool(place.line) + 0.4 * is_meant
        values[rows] = np.maximum(values[rows], strength * place.certainty / max(depth, 1) ** 0.5)
    return values


@signal
def hints_here(f: ChunkFacts) -> Floats:
    """How many hints stand in the chunk exactly."""
    return np.log1p(np.count_nonzero(f.hint_counts, axis=0))


@signal
def hint_lines_here(f: ChunkFacts) -> Floats:
    """The chunk's share of the lines that hold each hint."""
    return np.sqrt(np.array([1 / max(1, each.count) for each in f.sources.occurrences]) @ f.hint_counts)


@signal
def code_lines(f: ChunkFacts) -> Floats:
    return np.log1p(f.rows.column("code_lines"))


@signal
def length(f: ChunkFacts) -> Floats:
    return np.log(f.rows.end - f.rows.start + 1)


@signal
def share_of_file(f: ChunkFacts) -> Floats:
    return np.log((f.tables.lengths + 1) / (f.tables.files.lengths[f.tables.file] + 1))


@signal
def terms_per_line(f: ChunkFacts) -> Floats:
    return np.log1p(f.tables.lengths / (f.rows.end - f.rows.start + 1))


@signal
def definition_length(f: ChunkFacts) -> Floats:
    return np.log1p(f.tables.symbol_lengths)


@signal
def position(f: ChunkFacts) -> Floats:
    """From 0 for the first chunk of a file to 1 for its last."""
    first = f.rows.corpus.first_chunk[f.rows.file_numbers][f.rows.file]
    return (f.rows.chunks - first) / np.maximum(f.tables.files.chunk_counts[f.tables.file] - 1, 1)


@signal
def later_part(f: ChunkFacts) -> Floats:
    return np.log1p(f.rows.column("part"))


@signal
def name_length(f: ChunkFacts) -> Floats:
    return np.log1p(f.rows.column("name_terms"))


@signal
def is_function(f: ChunkFacts) -> Floats:
    return f.tables.kind == Kind.FUNCTION


@signal
def is_type(f: ChunkFacts) -> Floats:
    return f.tables.kind == Kind.TYPE


@signal
def is_value(f: ChunkFacts) -> Floats:
    return f.tables.kind == Kind.VALUE


@signal
def is_imports(f: ChunkFacts) -> Floats:
    return f.tables.kind == Kind.IMPORTS


@signal
def written_by_like_commit(f: ChunkFacts) -> Floats:
    """A commit that is like the task wrote some of its lines."""
    return f.highest(f.sources.history.likeness)


@signal
def written_lately(f: ChunkFacts) -> Floats:
    return f.highest(1 - np.log1p(np.arange(len(f.sources.commits))) / 8)


@signal
def written_by_fix(f: ChunkFacts) -> Floats:
    return f.highest(f.sources.history.is_fix)


@signal
def written_often(f: ChunkFacts) -> Floats:
    return np.log1p(np.bincount(f.blame[0], minlength=len(f.rows) + 1)[:-1])
