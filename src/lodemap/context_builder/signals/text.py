"""Signals of the last stage that read the leaders' text. A chunk that is not read gets -1."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import table
from lodemap.context_builder.evidence.leaders import Leaders
from lodemap.context_builder.evidence.term_stats import Floats, idf_among_chunks, saturated
from lodemap.context_builder.signals.stage import Stage
from lodemap.index.analysis.terms import TEXT_IDS, Field, spaced, term_id

_LETTERS = bytes(c if chr(c).isalpha() or c == ord("_") or c > 127 else 32 for c in range(256)).lower()
_NOT_CODE = re.compile(r'''"""(?s:.*?)"""|/\*(?s:.*?)(?:\*/|\Z)|(?:#\s|//).*|"[^"\n]*"|'[^'\n]*\'''')
_CONDITION = re.compile(r"\b(?:if|elif|while)\b.*")
_FEEDBACK_CHUNKS, _FEEDBACK_TERMS, _FEEDBACK_FREQUENCY, _RARE_FREQUENCY = 6, 150, 400, 12


class Passages:
    def __init__(self, leaders: Leaders) -> None:
        self.leaders, self.tables, self.rows, self.texts = (
            leaders,
            leaders.tables,
            leaders.rows,
            leaders.texts,
        )
        self.columns = {term_id(Field.TEXT, term): n for n, term in enumerate(self.tables.task.terms)}

    @cached_property
    def code(self) -> list[str]:
        """`texts` without what looks like a comment or a string."""
        return [_NOT_CODE.sub(" ", text) for text in self.texts]

    def words_in(self, texts: Iterable[str]) -> Floats:
        """BM25 of some part of each of `texts`."""
        counts = np.zeros((len(self.texts), len(self.columns)))
        for row, text in enumerate(texts):
            for term in filter(self.columns.__contains__, TEXT_IDS.of(spaced(text))):
                counts[row, self.columns[term]] += 1
        scores = (
            saturated(counts, self.tables.relative_lengths[self.leaders.read, None]) @ self.tables.stats.worth
        )
        return self.for_all(scores / (scores.max() or 1))

    def for_all(self, values: Floats) -> Floats:
        result = np.full(len(self.rows), -1.0)
        result[self.leaders.read] = values
        return result

    @cached_property
    def shared_terms(self) -> tuple[Floats, Floats]:
        """By row and term, the probability of the other leaders that hold it; and each term's frequency."""
        best = self.leaders.read[:_FEEDBACK_CHUNKS]
        votes = Counter[int]()
        for row, text in zip(best.tolist(), self.texts, strict=False):
            # Only an identifier of several words has a term of its own, its last, which is what may be rare.
            own = (ids[-1] for ids in map(TEXT_IDS.__getitem__, spaced(text).split()) if ids)
            votes.update(dict.fromkeys(own, self.leaders.probability[row]))
        terms = [term for term, _ in votes.most_common() if term not in self.columns][:_FEEDBACK_TERMS]
        (term, chunk, _), frequency = self.rows.corpus.postings_unless_common(terms, _FEEDBACK_FREQUENCY)
        held = table(self.rows.row_of[chunk], term, None, len(self.rows), len(terms))
        weights = self.leaders.probability[best]
        support = held * (weights @ held[best])
        support[best] -= held[best] * weights[:, None]
        return np.maximum(support, 0), frequency


signal = Stage[Passages]()


@signal
def phrase(p: Passages) -> Floats:
    """The task quotes the chunk: the two have runs of three words in common."""
    wanted = set(_triples(p.tables.task.text))
    return p.for_all(np.log1p([len(wanted.intersection(_triples(text))) for text in p.texts]))


@signal
def best_line(p: Passages) -> Floats:
    """The most of the task's worth that any one line holds."""
    worth = dict(zip(p.columns, p.tables.stats.worth.tolist(), strict=False))

    def of_line(line: bytes) -> float:
        return float(sum(map(worth.__getitem__, sorted(worth.keys() & TEXT_IDS.of(line)))))

    scores = np.array([max(map(of_line, spaced(text).split(b"\n"))) for text in p.texts])
    return p.for_all(scores / (scores.max() or 1))


@signal
def in_code(p: Passages) -> Floats:
    """The task's words in the code itself, and not just in its comments and strings."""
    return p.words_in(p.code)


@signal
def in_conditions(p: Passages) -> Floats:
    """The code branches on what the task speaks of."""
    return p.words_in(" ".join(_CONDITION.findall(code)) for code in p.code)


@signal
def spelling(p: Passages) -> Floats:
    """The share of the title's words that stand in the chunk exactly as they are written."""
    words = {term.word.encode() for term in p.tables.task.terms.values() if term.title}
    return p.for_all(
        np.array([len(words.intersection(spaced(text).split())) for text in p.texts]) / max(1, len(words))
    )


@signal
def telling_labels(p: Passages) -> Floats:
    """The task's words in the names and the path, each counted by how few of the other leaders have it."""
    tables, spread = p.tables, np.sqrt(p.leaders.probability)
    shares = spread @ tables.labels / spread.sum()
    return tables.scaled(tables.labels @ (tables.stats.worth * -np.log((shares + 0.02) / 1.02)))


@signal
def feedback(p: Passages) -> Floats:
    """Relevance feedback: the chunk shares words with the other leaders, beyond the task's."""
    support, frequency = p.shared_terms
    return np.log1p(
        support @ idf_among_chunks(p.rows.corpus, frequency) / (1 + p.tables.relative_lengths) ** 0.5
    )


@signal
def shared_rare_name(p: Passages) -> Floats:
    """It is one of the few places that hold a name which a leader holds."""
    support, frequency = p.shared_terms
    return np.sqrt(support @ ((frequency <= _RARE_FREQUENCY) / np.maximum(frequency - 1, 1)))


def _triples(text: str) -> Iterator[tuple[bytes, bytes, bytes]]:
    words = text.encode(errors="replace").translate(_LETTERS).split()
    return zip(words, words[1:], words[2:], strict=False)
