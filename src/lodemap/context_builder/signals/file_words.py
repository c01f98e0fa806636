"""How well a file's words match. These signals run on the task, and again on its hints."""

import numpy as np

from lodemap.context_builder.evidence.file_tables import FileTables
from lodemap.context_builder.evidence.term_stats import Floats, saturated
from lodemap.context_builder.signals.stage import Stage
from lodemap.index.analysis.terms import Field
from lodemap.index.storage.segments import runs

signal = Stage[FileTables]()
USUAL_LENGTH = 600
"""How many terms a file of source has."""


@signal
def file_words(t: FileTables) -> Floats:
    """BM25 of the whole file."""
    return t.scaled(saturated(t.text, t.lengths[:, None] / USUAL_LENGTH) @ t.stats.worth)


@signal
def file_title(t: FileTables) -> Floats:
    """The share of the title that the file's text and path hold."""
    return (t.text + t.file_name + t.folders > 0) @ t.title_shares


@signal
def file_topic(t: FileTables) -> Floats:
    """How densely the title's words fill the file."""
    return t.scaled(np.sqrt(t.text / (t.lengths[:, None] + 300)) @ t.title_shares)


@signal
def file_monopoly(t: FileTables) -> Floats:
    """The file holds words that few others do: each word's worth is shared out among its files."""
    shares = t.stats.worth / np.maximum(t.stats.file_frequency, 1)
    return np.sqrt((t.text > 0) @ shares / (t.stats.worth.sum() or 1))


@signal
def file_symbols(t: FileTables) -> Floats:
    """The words in the names of the file's definitions."""
    return t.scaled(saturated(t.names, t.chunk_counts[:, None] / 20) @ t.label_worth)


@signal
def file_named_symbols(t: FileTables) -> Floats:
    """The file defines names that are written out, and that few others define."""
    certainty = t.stats.name_weight / np.sqrt(np.maximum(t.stats.document_frequency[Field.SYMBOL], 1))
    return np.log1p((t.by_file(Field.SYMBOL) > 0) @ certainty)


@signal
def file_name(t: FileTables) -> Floats:
    """The words in the file's name."""
    return t.scaled(t.file_name @ t.label_worth / np.sqrt(t.name_lengths))


@signal
def file_name_share(t: FileTables) -> Floats:
    """The share of the words of the file's name that are matched."""
    return t.file_name.sum(axis=1) / t.name_lengths


@signal
def path_title(t: FileTables) -> Floats:
    """The share of the title that the path holds."""
    return (t.file_name + t.folders > 0) @ t.title_shares


@signal
def folder(t: FileTables) -> Floats:
    """The title's words in the folders' names."""
    idf = np.log((t.files.corpus.files + 1) / (t.stats.document_frequency[Field.FOLDER] + 1))
    return t.scaled(t.folders @ ((t.stats.in_title | t.stats.is_joined) * idf))


@signal
def best_chunk(t: FileTables) -> Floats:
    """The first pass's score for the file's best chunk."""
    return t.scaled(np.maximum.reduceat(*_rough_scores(t)))


@signal
def good_chunks(t: FileTables) -> Floats:
    """The same, with credit for further good chunks."""
    scores, starts = _rough_scores(t)
    return t.scaled(np.add.reduceat(scores**4, starts) ** 0.25)


def _rough_scores(t: FileTables) -> tuple[Floats, Floats]:
    """Those of the files' chunks in order, and where each file's start."""
    chunks = runs(t.files.corpus.first_chunk[t.files.file_numbers], t.chunk_counts)
    return t.rough[chunks], np.cumsum(t.chunk_counts) - t.chunk_counts
