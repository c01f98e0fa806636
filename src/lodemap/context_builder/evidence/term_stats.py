"""Where a task's terms stand in the index: one read of the postings, split by field."""

from typing import Any

import numpy as np

from lodemap.context_builder.model.vocabulary import Vocabulary
from lodemap.context_builder.query.parse import Task
from lodemap.index.analysis.terms import Field, module_id, term_id
from lodemap.index.storage.corpus import Corpus, Postings
from lodemap.index.storage.segments import Ints

# Numpy's stubs lose the element type in most arithmetic, so these names are for the reader.
Floats = Any
Flags = Any

WORD_FIELDS = (Field.TEXT, Field.NAME, Field.OWNER, Field.FOLDER, Field.FILE_NAME)
_POSTINGS_READ, _ALWAYS_READ = 2_000_000, 15_000
"""In a huge tree, a long task does without the terms that would take more than their share."""
_SATURATION, _LENGTH_SHARE = 1.2, 0.6


class TermStats:
    """Arrays follow the order of `task.terms`, `task.names` or `task.modules`."""

    def __init__(self, corpus: Corpus, task: Task, preferred: Flags, vocabulary: Vocabulary) -> None:
        """`preferred` marks the chunks of the kinds of file that the task is about."""
        words = [term_id(Field.TEXT, term) for term in task.terms]
        wanted = {field: [word | field for word in words] for field in WORD_FIELDS}
        wanted[Field.SYMBOL] = [term_id(Field.SYMBOL, name) for name in task.names]
        wanted[Field.MODULE] = [module_id(parts) for parts in task.modules]
        self.postings: dict[Field, Postings] = {}
        self.document_frequency: dict[Field, Ints] = {}
        """How many chunks hold each term. One that is too common to be read has no postings."""
        self._read(corpus, wanted)
        self.task, terms = task, task.terms.values()
        self.weight: Floats = np.array([term.weight for term in terms])
        self.idf, self.usual_density, self.file_frequency = self._statistics(corpus, preferred)
        self.necessity: Floats = np.array(vocabulary.necessities(task.terms))
        self.worth: Floats = self.weight * self.idf * np.sqrt(self.necessity)
        """How much a match of each term counts."""
        self.in_title: Flags = np.array([term.title > 0 for term in terms], bool)
        self.is_joined: Flags = np.array([term.is_joined for term in terms], bool)
        self.is_fragment: Flags = np.array([term.is_fragment for term in terms], bool)
        self.name_weight: Floats = np.array(list(task.names.values()))
        self.is_word: Flags = (
            (self.weight > 0) & ~self.is_joined & ~np.array([*map(str.isdigit, task.terms)], bool)
        )
        """Written in the task as it is, and no number."""
        self._terms = list(task.terms)

    def _read(self, corpus: Corpus, wanted: dict[Field, list[int]]) -> None:
        terms = [term for ids in wanted.values() for term in ids]
        most = max(_ALWAYS_READ, _POSTINGS_READ // max(1, len(wanted[Field.TEXT])))
        rest, document_frequency = corpus.postings_unless_common(terms, most)
        start = 0
        for field, ids in wanted.items():
            is_own, stop = rest.term < start + len(ids), start + len(ids)
            self.postings[field] = Postings(
                rest.term[is_own] - start, rest.chunk[is_own], rest.frequency[is_own]
            )
            self.document_frequency[field] = document_frequency[start:stop]
            others = np.flatnonzero(~is_own)
            rest, start = Postings(*(column[others] for column in rest)), stop

    def _statistics(self, corpus: Corpus, preferred: Flags) -> tuple[Floats, Floats, Ints]:
        """Each term's idf, its share of the preferred files' terms, and how many of those files hold it.

        The idf is measured twice. A word of the tests' sample data is rare among source files, but common
        among all chunks; a word that one big file and its tests repeat is the reverse.
        """
        document_frequency, found = self.document_frequency[Field.TEXT], self.postings[Field.TEXT]
        kept = np.flatnonzero(preferred[found.chunk])
        term, chunk, frequency = (column[kept] for column in found)
        is_new_file = np.diff(term.astype(np.int64) * corpus.files + corpus.file_of[chunk], prepend=-1) != 0
        files = np.bincount(term[is_new_file], minlength=len(document_frequency))
        lengths = corpus.file_lengths[preferred[corpus.first_chunk]]
        among_files = np.log1p((len(lengths) + 1) / (files + 0.5))
        among_chunks = idf_among_chunks(corpus, document_frequency)
        density = (np.bincount(term, frequency, len(document_frequency)) + 0.5) / (lengths.sum() + 1)
        # A term that was too common to read has no postings, and must not pass for a rare one.
        is_unread = np.bincount(found.term, minlength=len(document_frequency)) < document_frequency
        among_files[is_unread] = among_chunks[is_unread]
        density[is_unread] = document_frequency[is_unread] / max(1, int(corpus.file_lengths.sum()))
        return np.sqrt(among_files * among_chunks), density, np.where(is_unread, len(lengths), files)

    def make_sense(self) -> bool:
        """Whether the task is more than nonsense with a chance word in it.

        It is if one of its words is in a name, if half of them are known, or if two stand together.
        """
        is_word = self.is_word
        is_stem = self.is_fragment & np.array([len(term) > 3 for term in self._terms], bool)
        if (
            self.document_frequency[Field.NAME][is_word].any()
            or self.document_frequency[Field.FILE_NAME][is_word | is_stem].any()
        ):
            return True
        if 2 * np.count_nonzero(self.document_frequency[Field.TEXT][is_word]) >= is_word.sum():
            return True
        term, chunk, _ = self.postings[Field.TEXT]
        return bool(np.bincount(chunk[is_word[term]]).max(initial=0) > 1)


def mean_length(corpus: Corpus) -> float:
    """How many terms the average chunk has."""
    return max(1.0, int(corpus.file_lengths.sum()) / max(1, corpus.chunks))


def idf_among_chunks(corpus: Corpus, document_frequency: Ints) -> Floats:
    return np.log1p((corpus.chunks - document_frequency + 0.5) / (document_frequency + 0.5))


def saturated(frequency: Floats, relative_length: Floats) -> Floats:
    """BM25's measure of how much a text is about a term, from 0 to 1."""
    return frequency / (frequency + _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * relative_length))


def scaled(values: Floats, preferred: Flags) -> Floats:
    """1 for the best of the preferred rows. Others may pass that a little, or set the scale if far better."""
    top = max((values * preferred).max(initial=0), values.max(initial=0) / 1.5)
    return values / top if top > 0 else values
