"""How well a chunk's words and names match. These signals run on the task, and some again on its hints."""

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import ChunkTables
from lodemap.context_builder.evidence.term_stats import Floats, saturated
from lodemap.context_builder.signals.stage import Stage
from lodemap.index.analysis.chunks import name_key

signal = Stage[ChunkTables]()
_CHUNK_PRIOR, _FILE_PRIOR = 150, 1000
"""Dirichlet priors: a chunk is smoothed with this many terms of its file, and a file with the tree's."""
_OTHER_PARTS, _LABEL_COUNT = 0.6, 3
"""What a term counts for in another part of the definition, and in a name or the path."""


@signal
def bm25(t: ChunkTables) -> Floats:
    return t.scaled(saturated(t.text, t.relative_lengths[:, None]) @ t.stats.worth)


@signal
def words(t: ChunkTables) -> Floats:
    """BM25 in which a term counts for more if the rest of the file lacks it."""
    in_file = np.log1p((t.files.chunk_counts[:, None] + 0.5) / (t.files.chunks_with + 0.5))
    shares = saturated(t.text, t.relative_lengths[:, None])
    return t.scaled((shares * in_file[t.file]) @ (t.stats.weight * t.stats.necessity))


@signal
def best_in_file(t: ChunkTables) -> Floats:
    """The first pass's score, against that of the file's best chunk."""
    scores = t.files.rough[t.rows.chunks]
    return scores / (t.rows.file_max(scores) + 0.01)


@signal
def density(t: ChunkTables) -> Floats:
    """Query likelihood: how much denser the words are than in the tree."""
    usual, weight = t.stats.usual_density, t.stats.weight * np.sqrt(t.stats.necessity)
    in_file = (t.files.text + _FILE_PRIOR * usual) / (t.files.lengths[:, None] + _FILE_PRIOR)
    counts = t.text + _OTHER_PARTS * (t.symbol_text - t.text) + _LABEL_COUNT * t.label_counts
    lengths = t.lengths + _OTHER_PARTS * (t.symbol_lengths - t.lengths)
    own = (counts + _CHUNK_PRIOR * in_file[t.file]) / (lengths[:, None] + _CHUNK_PRIOR)
    return np.log1p(own / usual) @ weight / (3 * np.linalg.norm(weight) or 1)


@signal
def repeats(t: ChunkTables) -> Floats:
    """How often the definition repeats the title's words."""
    shares = np.sqrt(t.symbol_text[:, t.stats.in_title] / (t.symbol_lengths[:, None] + 100))
    return t.scaled(shares @ t.stats.idf[t.stats.in_title])


@signal
def title(t: ChunkTables) -> Floats:
    """The share of the title that the definition, its names and its path hold."""
    return (t.labels | t.in_symbol) @ t.files.title_shares


@signal
def own_title(t: ChunkTables) -> Floats:
    """The share of the title that the chunk's own lines hold."""
    return (t.text > 0) @ t.files.title_shares


@signal
def rarest_word(t: ChunkTables) -> Floats:
    """The worth of the chunk's best word."""
    return ((t.text > 0) * t.stats.worth).max(axis=1, initial=0) / (t.stats.worth.max(initial=0) or 1)


@signal
def name(t: ChunkTables) -> Floats:
    """The share of the name's words that are matched."""
    return t.name_share


@signal
def name_words(t: ChunkTables) -> Floats:
    return t.scaled(t.name @ t.files.label_worth)


@signal
def fragments(t: ChunkTables) -> Floats:
    """Starts and ends of the title's words, in the name above all."""
    return t.scaled((np.minimum(t.text, 1) + 2 * t.name) @ (t.stats.is_fragment * t.stats.idf))


@signal
def file_defines(t: ChunkTables) -> Floats:
    """The share of the title that is in the names of the file's definitions, best if it is all of a name."""
    in_title = t.stats.in_title
    return t.rows.file_max(t.name[:, in_title] * t.name_share[:, None] ** 2) @ t.files.title_shares[in_title]


@signal
def named(t: ChunkTables) -> Floats:
    """The definition's name is written out."""
    return (t.is_named * t.name_certainty).max(axis=1, initial=0)


@signal
def named_member(t: ChunkTables) -> Floats:
    """Both the member's name and its owner's are written out."""
    weights = t.stats.name_weight
    return np.sqrt(
        (t.is_named * weights).max(axis=1, initial=0) * (t.is_member * weights).max(axis=1, initial=0)
    )


@signal
def qualified(t: ChunkTables) -> Floats:
    """`Owner.name` is written out."""
    values, (owners, names) = np.zeros(len(t.rows)), map(t.rows.column, ("owner", "name"))
    for written, weight in t.task.names.items():
        owner, _, name = written.rpartition(".")
        if owner:
            values[(owners == name_key(owner)) & (names == name_key(name))] = weight
    return values
