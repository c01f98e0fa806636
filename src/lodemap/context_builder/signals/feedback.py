"""The words that the leading chunks have and the task lacks: the code's own words for what it describes."""

from collections import Counter

import numpy as np

from lodemap.context_builder.evidence.candidates import table
from lodemap.context_builder.evidence.chunk_tables import Evidence
from lodemap.context_builder.evidence.term_stats import Floats, chunk_idf, saturated
from lodemap.context_builder.ranking.shortlist import mean_length
from lodemap.index.analysis.terms import TEXT_IDS, Field, spaced, term_id

_LEADERS, _LOOKED_UP, _KEPT = 10, 60, 30
_MAX_DOCUMENT_FREQUENCY = 3000
"""A word in more chunks than this says too little to be worth reading."""


def borrowed_words(evidence: Evidence, probability: Floats) -> Floats:
    """Each candidate's BM25 for those words."""
    rows, corpus = evidence.rows, evidence.rows.corpus
    lengths = evidence.lengths / mean_length(rows.snapshot)
    votes = Counter[int]()
    for row in np.argsort(-probability, kind="stable")[:_LEADERS].tolist():
        counts = TEXT_IDS.count(spaced(rows.text(row)))
        shares = np.sqrt(probability[row]) * saturated(np.array([*counts.values()]), lengths[row])
        votes.update(dict(zip(counts, shares.tolist(), strict=True)))
    for word in evidence.task.terms:
        del votes[term_id(Field.TEXT, word)]
    terms = [each for each, _ in votes.most_common(_LOOKED_UP)]
    (term, chunk, frequency), document_frequency = corpus.postings_unless_common(
        terms, _MAX_DOCUMENT_FREQUENCY
    )
    worth = np.array([votes[each] for each in terms]) * chunk_idf(corpus, document_frequency)
    worth[(document_frequency < 2) | (document_frequency > _MAX_DOCUMENT_FREQUENCY)] = 0
    worth[np.argsort(-worth, kind="stable")[_KEPT:]] = 0
    counts = table(rows.row_of[chunk], term, frequency, len(rows), len(terms))
    return saturated(counts, lengths[:, None]) @ worth
