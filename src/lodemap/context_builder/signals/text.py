"""The signals of the second round: they read the first round's leaders, and compare them with one another."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import Evidence
from lodemap.context_builder.evidence.term_stats import Floats, saturated
from lodemap.context_builder.ranking.shortlist import mean_length
from lodemap.context_builder.signals.stage import Round
from lodemap.index.analysis.terms import TEXT_IDS, Field, spaced, term_id

_READ_CHUNKS = 50
_LETTERS = bytes(c if chr(c).isalpha() or c == ord("_") or c > 127 else 32 for c in range(256)).lower()
_NOT_CODE = re.compile(r'''"""(?s:.*?)"""|/\*(?s:.*?)(?:\*/|\Z)|(?:#\s|//).*|"[^"\n]*"|'[^'\n]*\'''')
_CONDITION = re.compile(r"\b(?:if|elif|while)\b.*")


class Passages:
    """The outcome of the first round."""

    def __init__(self, evidence: Evidence, probability: Floats) -> None:
        self.evidence, self.rows, self.probability = evidence, evidence.rows, probability
        self.read = np.argsort(-probability, kind="stable")[:_READ_CHUNKS]
        self._columns = {term_id(Field.TEXT, term): n for n, term in enumerate(evidence.task.terms)}

    @cached_property
    def texts(self) -> list[str]:
        return list(map(self.rows.text, self.read.tolist()))

    @cached_property
    def code(self) -> list[str]:
        """`texts` without what looks like a comment or a string."""
        has_code = self.rows.column("code_lines")[self.read] > 0
        return [
            _NOT_CODE.sub(" ", text) * has for text, has in zip(self.texts, has_code.tolist(), strict=True)
        ]

    def words_in(self, texts: Iterable[str]) -> Floats:
        """BM25 of some part of each of `texts`."""
        counts = np.zeros((len(self.read), len(self.evidence.worth)))
        for row, text in enumerate(texts):
            for term in filter(self._columns.__contains__, TEXT_IDS.of(spaced(text))):
                counts[row, self._columns[term]] += 1
        lengths = self.evidence.lengths[self.read, None] / mean_length(self.rows.snapshot)
        return self.evidence.scaled(self.extended(saturated(counts, lengths) @ self.evidence.worth, "words"))

    def extended(self, values: Floats, like: str) -> Floats:
        """A value for every row: an unread one is taken to stand to the signal `like` as the read ones do."""
        known = self.evidence.values[like]
        result = known * (values.sum() / (known[self.read].sum() or 1))
        result[self.read] = values
        return result


signal = Round[Passages]()


@signal
def phrase(passages: Passages) -> Floats:
    """The task quotes the chunk: the two have runs of three words in common."""
    shared = np.zeros(len(passages.rows))
    if wanted := set(_triples(passages.evidence.task.text)):
        shared[passages.read] = [len(wanted.intersection(_triples(text))) for text in passages.texts]
    return np.log1p(shared)


@signal
def in_code(passages: Passages) -> Floats:
    """The task's words in the code itself, and not just in its comments and strings."""
    return passages.words_in(passages.code)


@signal
def in_conditions(passages: Passages) -> Floats:
    """The code branches on what the task speaks of."""
    return passages.words_in(" ".join(_CONDITION.findall(code)) for code in passages.code)


@signal
def spelling(passages: Passages) -> Floats:
    """The share of the title's words that stand in the chunk exactly as they are written."""
    words = {term.word.encode() for term in passages.evidence.task.terms.values() if term.title}
    held = [len(words.intersection(spaced(text).split())) for text in passages.texts]
    return passages.extended(np.array(held) / max(1, len(words)), "title")


@signal
def telling_labels(passages: Passages) -> Floats:
    """The task's words in the names and the path, each counted by how few of the other leaders have it."""
    evidence, spread = passages.evidence, np.sqrt(passages.probability)
    shares = spread @ evidence.labels / spread.sum()
    return evidence.scaled(evidence.labels @ (evidence.worth * -np.log((shares + 0.02) / 1.02)))


@signal
def namesakes(passages: Passages) -> Floats:
    """Likely chunks of one name have matched for one reason, and only some of them can be meant."""
    names, probability = passages.rows.column("name"), passages.probability
    group = np.unique(names, return_inverse=True)[1]
    return np.log((np.bincount(group, probability)[group] + 1e-3) / (probability + 1e-3)) * (names != 0)


def _triples(text: str) -> Iterator[tuple[bytes, bytes, bytes]]:
    words = text.encode(errors="replace").translate(_LETTERS).split()
    return zip(words, words[1:], words[2:], strict=False)
