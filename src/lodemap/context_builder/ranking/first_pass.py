"""A rough score for every chunk of the corpus, from the postings alone."""

import numpy as np

from lodemap.context_builder.evidence.term_stats import (
    Flags,
    Floats,
    TermStats,
    mean_length,
    saturated,
    scaled,
)
from lodemap.index.analysis.terms import Field
from lodemap.index.storage.corpus import Corpus
from lodemap.index.storage.segments import Ints


def rough_scores(corpus: Corpus, stats: TermStats, preferred: Flags) -> Floats:
    """`preferred` marks the chunks of the kinds of file that the task is about."""
    if not stats.task.terms or not stats.make_sense():
        return np.zeros(corpus.chunks)

    def totals(field: Field, worth: Floats) -> tuple[Ints, Floats]:
        """The chunk of each posting, and that chunk's sum."""
        term, chunk, _ = stats.postings[field]
        return chunk, np.bincount(chunk, worth[term])[chunk]

    def by_file(field: Field, worth: Floats) -> Floats:
        term, chunk, _ = stats.postings[field]
        return np.bincount(corpus.file_of[chunk], worth[term], corpus.files)

    worth = stats.worth
    term, chunk, frequency = stats.postings[Field.TEXT]
    shares = saturated(frequency, corpus.column("text_terms")[chunk] / mean_length(corpus))
    text = np.bincount(chunk, shares * (worth * (1 + 0.5 * stats.in_title))[term], corpus.chunks)
    path = by_file(Field.FILE_NAME, worth + 0.2 * stats.is_fragment * stats.idf) + by_file(
        Field.FOLDER, worth / 2
    )
    scores = np.repeat(0.25 * scaled(path, preferred[corpus.first_chunk]), corpus.column("file_chunks"))
    scores = scores + scaled(text, preferred)
    chunk, name = totals(Field.NAME, worth)
    scores[chunk] += 0.25 * scaled(name / np.sqrt(corpus.column("name_terms")[chunk]), preferred[chunk])
    chunk, owner = totals(Field.OWNER, worth)
    scores[chunk] += 0.15 * scaled(owner, preferred[chunk])
    chunk, symbol = totals(
        Field.SYMBOL, stats.name_weight / np.sqrt(np.maximum(stats.document_frequency[Field.SYMBOL], 1))
    )
    scores[chunk] += 0.25 * np.minimum(symbol, 1)
    return scores
