"""How often each term of a task stands in each shortlisted chunk."""

from functools import cached_property

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates, table
from lodemap.context_builder.evidence.file_tables import FileTables
from lodemap.context_builder.evidence.term_stats import Flags, Floats, mean_length, scaled
from lodemap.index.analysis.chunks import Kind, name_key
from lodemap.index.analysis.terms import Field
from lodemap.index.storage.segments import Ints
from lodemap.workspace.file_roles import Role


class ChunkTables:
    """Each table has a row for each candidate, and a column for each term."""

    def __init__(self, files: FileTables, rows: Candidates) -> None:
        self.files, self.rows, self.stats, self.task = files, rows, files.stats, files.stats.task
        self.file: Ints = files.files.file_position_of[rows.chunks]
        """For each candidate, its file's row in `files`."""
        self.preferred: Flags = files.preferred[self.file]
        self.lengths: Ints = rows.column("text_terms")
        self.relative_lengths: Floats = self.lengths / mean_length(rows.corpus)
        self.kind: Ints = rows.column("kind")

    def scaled(self, values: Floats) -> Floats:
        return scaled(values, self.preferred)

    @cached_property
    def text(self) -> Floats:
        return self.by_row(Field.TEXT)

    @cached_property
    def symbol_text(self) -> Floats:
        """`text`, summed over the parts of the row's definition."""
        rows, terms = np.nonzero(self.text)
        return table(self.rows.symbol[rows], terms, self.text[rows, terms], *self.text.shape)[
            self.rows.symbol
        ]

    @cached_property
    def symbol_lengths(self) -> Floats:
        return np.bincount(self.rows.symbol, self.lengths)[self.rows.symbol]

    @cached_property
    def in_symbol(self) -> Flags:
        return self.symbol_text > 0

    @cached_property
    def name(self) -> Floats:
        return self.by_row(Field.NAME)

    @cached_property
    def name_share(self) -> Floats:
        """The share of the name's words that the task holds, whole or as fragments."""
        return self.name.sum(axis=1) / np.maximum(self.rows.column("name_terms"), 1)

    @cached_property
    def label_counts(self) -> Floats:
        """In how many of the row's name, its owner's name, its file's name and its folders a term stands."""
        return self.name + self.by_row(Field.OWNER) + (self.files.file_name + self.files.folders)[self.file]

    @cached_property
    def labels(self) -> Flags:
        return self.label_counts > 0

    @cached_property
    def name_certainty(self) -> Floats:
        """For each of the task's names, how surely it means any one definition of that name."""
        term, chunk, _ = self.stats.postings[Field.SYMBOL]
        corpus = self.rows.corpus
        is_source = corpus.column("file_roles")[corpus.file_of[chunk]] == Role.SOURCE
        definitions = np.bincount(term[is_source], minlength=len(self.task.names))
        return self.stats.name_weight / np.sqrt(np.maximum(definitions, 1))

    @cached_property
    def is_named(self) -> Flags:
        """By row and name: whether the row belongs to a definition with that name."""
        return self._has_key("name")

    @cached_property
    def is_member(self) -> Flags:
        return self._has_key("owner") & (self.kind != Kind.TYPE)[:, None]

    def by_row(self, field: Field) -> Floats:
        (term, chunk, frequency), width = (
            self.stats.postings[field],
            len(self.stats.document_frequency[field]),
        )
        return table(self.rows.row_of[chunk], term, frequency, len(self.rows), width)

    def _has_key(self, column: str) -> Flags:
        return self.rows.column(column)[:, None] == np.array([name_key(name) for name in self.task.names])
