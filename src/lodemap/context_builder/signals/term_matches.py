"""Each term's traits, and how it matches each candidate. The model learns what such a match is worth.

A sum such as BM25 weighs a term alike everywhere. But `order` is common in text and may yet name just one
file, and a word of a stack trace says less than one of the title.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from lodemap.context_builder.evidence.chunk_tables import ChunkTables
from lodemap.context_builder.evidence.file_tables import FileTables
from lodemap.context_builder.evidence.sources import Sources
from lodemap.context_builder.evidence.term_stats import WORD_FIELDS, Floats, TermStats, saturated
from lodemap.context_builder.model.scorer import Matches
from lodemap.context_builder.query.parse import Term
from lodemap.context_builder.signals.file_words import USUAL_LENGTH
from lodemap.index.analysis.terms import Field, module_parts, terms_of, words_of
from lodemap.index.storage.segments import Ints

_TASK_TERMS, _HINT_TERMS = 36, 16
_SHORTEST_START, _START = 4, 6
"""How many letters of a term are sought inside a file's name."""


@dataclass
class Terms:
    """The terms of the task, or of the hints, that are worth the most and stand somewhere."""

    sources: Sources
    stats: TermStats

    @property
    def are_hints(self) -> bool:
        return self.stats is self.sources.hint_stats

    @cached_property
    def columns(self) -> Ints:
        stats = self.stats
        is_held = sum(stats.document_frequency[field] for field in WORD_FIELDS) > 0
        is_held |= (stats.in_title & stats.is_word) | (
            self.sources.history.commit_counts(stats.task.terms) > 0
        )
        order = np.argsort(-(stats.worth + 0.1 * stats.idf), kind="stable")
        kept: Ints = order[is_held[order]]
        return kept[: _HINT_TERMS if self.are_hints else _TASK_TERMS]

    @cached_property
    def keys(self) -> list[str]:
        return list(map(list(self.stats.task.terms).__getitem__, self.columns.tolist()))

    @cached_property
    def occurrences(self) -> Floats:
        """How often each stands in the whole tree."""
        term, _, frequency = self.stats.postings[Field.TEXT]
        return np.bincount(term, frequency, len(self.stats.task.terms))[self.columns]

    @cached_property
    def traits(self) -> dict[str, Floats]:
        stats, own = self.stats, self.columns
        terms: list[Term] = [stats.task.terms[key] for key in self.keys]
        other = (self.sources.stats if self.are_hints else self.sources.hint_stats).task.terms
        term, chunk, _ = stats.postings[Field.TEXT]
        in_preferred = np.bincount(term, self.sources.preferred[chunk], len(stats.task.terms))
        chunks = stats.document_frequency[Field.TEXT]
        return {
            "is_hint": self.are_hints,
            "in_task_and_hints": [key in other for key in self.keys],
            "terms": np.log1p(np.count_nonzero(stats.is_word)),
            "files": np.log1p(self.sources.snapshot.corpus().files),
            "weight": stats.weight[own],
            "share": np.sqrt(stats.worth[own] / (stats.worth.sum() or 1)),
            "in_title": stats.in_title[own],
            "in_prose": np.log1p([term.prose for term in terms]),
            "in_code": np.log1p([term.code for term in terms]),
            "emphasis": [term.emphasis for term in terms],
            "position": np.log1p([self._position(term) for term in terms]),
            "is_joined": stats.is_joined[own],
            "is_fragment": stats.is_fragment[own],
            "is_capitalised": [term.word[:1].isupper() for term in terms],
            "words_of_token": np.log1p([len(words_of(term.word)) for term in terms]),
            "letters": np.log([len(key) or 1 for key in self.keys]),
            "necessity": stats.necessity[own],
            "is_usual_word": [key in self.sources.vocabulary.necessity for key in self.keys],
            "idf": stats.idf[own],
            "file_frequency": np.log1p(stats.file_frequency[own]),
            "preferred_share": (in_preferred[own] + 0.5) / (chunks[own] + 1),
            "burstiness": np.log((in_preferred[own] + 1) / (stats.file_frequency[own] + 1)),
            "commits": np.log1p(self.sources.history.commit_counts(self.keys)),
            "history_length": np.log1p(len(self.sources.commits)),
            **{
                f"{field.name.lower()}_frequency": np.log1p(stats.document_frequency[field][own])
                for field in WORD_FIELDS
            },
        }

    def _position(self, term: Term) -> int:
        """About how many words of the text come before it."""
        return max(0, self.stats.task.text.find(term.word)) // 6


def in_files(terms: Terms, t: FileTables) -> Matches:
    """Each table has a row for each file and a column for each term, and holds numbers from 0 to 1."""
    own, paths = terms.columns, list(t.files.position)
    text, names, file_name = t.text[:, own], t.names[:, own], np.minimum(t.file_name[:, own], 1)
    history = terms.sources.history
    messages = history.term_counts(history.files_of(paths), terms.keys)
    labels = list(map(_labels, paths))
    starts = np.array([key[:_START] if len(key) >= _SHORTEST_START else "/" for key in terms.keys], str)
    tables = {
        "text": text > 0,
        "bm25": saturated(text, t.lengths[:, None] / USUAL_LENGTH),
        "against_best": np.sqrt(text / np.maximum(text.max(axis=0), 1)),
        "share_of_tree": np.sqrt(text / np.maximum(terms.occurrences, 1)),
        "spread": t.chunks_with[:, own] / (t.chunk_counts[:, None] + 2),
        "names": saturated(names, t.chunk_counts[:, None] / 20),
        "file_name": file_name,
        "share_of_file_name": file_name / t.name_lengths[:, None],
        "inside_file_name": np.strings.find(np.array([[name] for name, _ in labels]), starts) >= 0,
        "folders": t.folders[:, own] > 0,
        "own_folder": _holding([folder for _, folder in labels], terms.keys),
        "messages": saturated(messages, 1),
        "share_of_messages": np.sqrt(messages / (history.commit_counts(terms.keys) + 1)),
    }
    return Matches(terms.traits, tables)


def in_chunks(terms: Terms, t: ChunkTables) -> Matches:
    """As `in_files`, with a row for each chunk."""
    own = terms.columns
    text, name = t.text[:, own].astype(np.float32), np.minimum(t.name[:, own], 1).astype(np.float32)
    in_file = np.maximum(t.files.text[:, own], 1).astype(np.float32)[t.file]
    tables = {
        "text": text > 0,
        "bm25": saturated(text, t.relative_lengths[:, None].astype(np.float32)),
        "against_best": text / np.maximum(text.max(axis=0), 1),
        "share_of_file": np.sqrt(text / in_file),
        "definition": t.in_symbol[:, own],
        "name": name,
        "share_of_name": name / np.maximum(t.rows.column("name_terms"), 1)[:, None],
        "owner": t.by_row(Field.OWNER)[:, own] > 0,
        "beyond_path": (text > 0) & (t.files.file_name + t.files.folders == 0)[:, own][t.file],
    }
    return Matches(terms.traits, tables)


@lru_cache(20_000)
def _labels(path: str) -> tuple[str, tuple[str, ...]]:
    """The file's name in small letters, and the terms of the folder that it is in."""
    *folders, name = module_parts(path)
    return name.lower(), tuple(terms_of(folders[-1])) if folders else ()


def _holding(rows: list[tuple[str, ...]], keys: list[str]) -> Floats:
    columns, table = {key: n for n, key in enumerate(keys)}, np.zeros((len(rows), len(keys)), bool)
    for row, held in enumerate(rows):
        for key in columns.keys() & held:
            table[row, columns[key]] = True
    return table
