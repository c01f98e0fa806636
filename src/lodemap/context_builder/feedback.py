"""The words that the leading chunks have and the task lacks: the code's own words for what it describes."""

from collections import Counter

import numpy as np

from lodemap.context_builder.candidates import table
from lodemap.context_builder.evidence import Evidence
from lodemap.context_builder.matches import Floats, rarity_among_chunks, saturated
from lodemap.context_builder.shortlist import mean_length
from lodemap.index.terms import TEXT_IDS, Field, spaced, term_id

_LEADERS, _LOOKED_UP, _KEPT = 10, 60, 30
_MOST_HOLDERS = 3000
"""A word in more chunks than this says too little to be worth reading."""


def borrowed_words(evidence: Evidence, odds: Floats) -> Floats:
    """Each candidate's BM25 for those words."""
    rows, corpus = evidence.rows, evidence.rows.corpus
    lengths = evidence.lengths / mean_length(rows.view)
    votes = Counter[int]()
    for row in np.argsort(-odds, kind="stable")[:_LEADERS].tolist():
        counts = TEXT_IDS.count(spaced(rows.text(row)))
        shares = np.sqrt(odds[row]) * saturated(np.array([*counts.values()]), lengths[row])
        votes.update(dict(zip(counts, shares.tolist(), strict=True)))
    for word in evidence.task.terms:
        del votes[term_id(Field.TEXT, word)]
    terms = [each for each, _ in votes.most_common(_LOOKED_UP)]
    (term, chunk, frequency), holders = corpus.postings_unless_common(terms, _MOST_HOLDERS)
    worth = np.array([votes[each] for each in terms]) * rarity_among_chunks(corpus, holders)
    worth[(holders < 2) | (holders > _MOST_HOLDERS)] = 0
    worth[np.argsort(-worth, kind="stable")[_KEPT:]] = 0
    counts = table(rows.row_of[chunk], term, frequency, len(rows), len(terms))
    return saturated(counts, lengths[:, None]) @ worth
