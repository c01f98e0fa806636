"""Words that a task runs together and the code writes apart: `ratelimit` for `read_rate_limit_header`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import combinations, pairwise

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates
from lodemap.context_builder.query.parse import PART_OF_NAME, Task
from lodemap.index.analysis.terms import Field, stem, term_id, terms_of_token, words_of
from lodemap.index.storage.corpus import Corpus
from lodemap.index.storage.snapshot import Snapshot

_SHORTEST, _LONGEST = 5, 24
_MOST_WORDS = 8
_FEW_WORDS = 2
_READ_CHUNKS = 12
_MAX_DOCUMENT_FREQUENCY = 20_000


def with_compounds_split(snapshot: Snapshot, task: Task) -> Task:
    """Add the parts of each such word of the title.

    A longer task has other words to go by, so there only a word that no file holds is split.
    """
    in_title = {key: term for key, term in task.terms.items() if term.title}
    words = {key: term.word.lower() for key, term in in_title.items() if _may_be_compound(term.word)}
    if words and len(in_title) > _FEW_WORDS:
        _, chunks = snapshot.corpus().postings_unless_common([term_id(Field.TEXT, key) for key in words], 0)
        words = {key: word for (key, word), held in zip(words.items(), chunks, strict=True) if not held}
    terms = dict(task.terms)
    for key, word in list(words.items())[:_MOST_WORDS]:
        for part in _parts_in_code(snapshot, word):
            for found in terms_of_token(part):
                if found not in terms or terms[found].is_fragment:
                    terms[found] = replace(terms[key], word=part, emphasis=terms[key].emphasis * PART_OF_NAME)
    return replace(task, terms=terms)


def _may_be_compound(word: str) -> bool:
    return (
        _SHORTEST <= len(word) <= _LONGEST and word.isascii() and word.isalpha() and len(words_of(word)) == 1
    )


def _parts_in_code(snapshot: Snapshot, word: str) -> tuple[str, ...]:
    """The first way to cut the word whose parts stand next to each other in a definition's name."""
    ways = list(_cuts(word))
    chunks = _chunks_named_with(snapshot.corpus(), sorted({part for parts in ways for part in parts}))
    for parts in ways:
        found = [chunks[part] for part in parts if part in chunks]
        if len(found) > 1 and all(map(len, found)) and len(shared := reduce(np.intersect1d, found)):
            rows, sought = Candidates(snapshot, shared), f" {' '.join(map(stem, parts))} "
            for definition in filter(None, map(rows.definition, range(min(len(rows), _READ_CHUNKS)))):
                if sought in f" {' '.join(map(stem, words_of(definition.name)))} ":
                    return parts
    return ()


def _cuts(word: str) -> Iterator[tuple[str, ...]]:
    """Each way to cut a word in two, then in three, with at least two letters in a part."""
    for count in (1, 2):
        for places in combinations(range(2, len(word) - 1), count):
            parts = tuple(word[start:end] for start, end in pairwise((0, *places, len(word))))
            if min(map(len, parts)) > 1:
                yield parts


def _chunks_named_with(corpus: Corpus, parts: list[str]) -> dict[str, np.ndarray]:
    """The chunks that have each part in their name. A stop word has no term, and is left out."""
    terms = {part: term_id(Field.NAME, term) for part in parts for term in terms_of_token(part)}
    found, _ = corpus.postings_unless_common(list(terms.values()), _MAX_DOCUMENT_FREQUENCY)
    return {part: found.chunk[found.term == position] for position, part in enumerate(terms)}
