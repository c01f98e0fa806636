"""What the signals are computed from: how often each term of the task stands in each candidate."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from lodemap.context_builder.evidence.candidates import Candidates, table
from lodemap.context_builder.evidence.term_stats import Flags, Floats, Matches, scaled
from lodemap.context_builder.query.locations import Place
from lodemap.context_builder.query.parse import Task
from lodemap.index.analysis.chunks import Kind, name_key
from lodemap.index.analysis.terms import Field, module_parts, terms_of
from lodemap.index.storage.corpus import Postings
from lodemap.index.storage.segments import Ints
from lodemap.workspace.file_roles import Role

if TYPE_CHECKING:
    from lodemap.index.semantic import Similarity


@dataclass
class Evidence:
    """Each table has a column for each term, and a row for each candidate or, if so named, each file."""

    task: Task
    matches: Matches
    rows: Candidates
    places: list[Place]
    focus: list[str]
    similarity: Similarity | None

    def __post_init__(self) -> None:
        self.values: dict[str, Floats] = {}
        """The signals that have been computed so far, for each candidate."""
        self.preferred: Flags = self.rows.has_role(self.task.preferred_roles)
        self.worth: Floats = self.matches.weight * self.matches.idf
        self.label_worth: Floats = self.worth + 0.5 * self.matches.is_joined * self.matches.idf
        self.lengths: Ints = self.rows.column("text_terms")
        self.kind: Ints = self.rows.column("kind")

    def scaled(self, values: Floats) -> Floats:
        return scaled(values, self.preferred)

    def scaled_by_file(self, values: Floats) -> Floats:
        return self.scaled(values[self.rows.file])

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
    def label_counts(self) -> Floats:
        """In how many of the row's name, its owner's name, its file's name and its folders a term stands."""
        return self.name + self.by_row(Field.OWNER) + (self.file_name + self.file_folders)[self.rows.file]

    @cached_property
    def labels(self) -> Flags:
        return self.label_counts > 0

    @cached_property
    def file_text(self) -> Floats:
        return self.by_file(Field.TEXT)

    @cached_property
    def file_name(self) -> Floats:
        return self.by_file(Field.FILE_NAME)

    @cached_property
    def file_folders(self) -> Floats:
        return self.by_file(Field.FOLDER)

    @cached_property
    def file_lengths(self) -> Ints:
        return self.rows.corpus.file_lengths[self.rows.file_numbers]

    @cached_property
    def file_name_lengths(self) -> Ints:
        return np.array([_name_length(file.path) for file in self.rows.files])

    @cached_property
    def file_chunks(self) -> Ints:
        return self.rows.corpus.column("file_chunks")[self.rows.file_numbers]

    @cached_property
    def title_shares(self) -> Floats:
        """Each title term's share of the title, among those that the preferred files hold."""
        is_held = self.file_text[self.preferred[self.rows.first_row[:-1]]].any(axis=0)
        is_held |= self.file_text.any(axis=0) & (self.task.brevity > 0)
        shares = self.matches.in_title * self.worth * is_held
        return shares / (shares.sum() or 1)

    @cached_property
    def name_certainty(self) -> Floats:
        """For each of the task's names, how surely it means any one definition of that name."""
        term, chunk, _ = self.matches.postings[Field.SYMBOL]
        corpus = self.rows.corpus
        is_source = corpus.column("file_roles")[corpus.file_of[chunk]] == Role.SOURCE
        definitions = np.bincount(term[is_source], minlength=len(self.task.names))
        return self.matches.name_weight / np.sqrt(np.maximum(definitions, 1))

    @cached_property
    def is_named(self) -> Flags:
        """By row and name: whether the row belongs to a definition with that name."""
        return self._has_key("name")

    @cached_property
    def is_member(self) -> Flags:
        return self._has_key("owner") & (self.kind != Kind.TYPE)[:, None]

    def by_row(self, field: Field) -> Floats:
        (term, chunk, frequency), width = self._postings(field), len(self.matches.document_frequency[field])
        return table(self.rows.row_of[chunk], term, frequency, len(self.rows), width)

    def by_file(self, field: Field, *, count_chunks: bool = False) -> Floats:
        (term, chunk, frequency), width = self._postings(field), len(self.matches.document_frequency[field])
        files = self.rows.file_position_of[chunk]
        return table(files, term, None if count_chunks else frequency, len(self.rows.files), width)

    def _postings(self, field: Field) -> Postings:
        return self._text_postings if field is Field.TEXT else self.matches.postings[field]

    @cached_property
    def _text_postings(self) -> Postings:
        """Only those in the candidates' files: three tables are made of them."""
        found = self.matches.postings[Field.TEXT]
        kept = np.flatnonzero(self.rows.file_position_of[found.chunk] < len(self.rows.files))
        return Postings(*(column[kept] for column in found))

    def _has_key(self, column: str) -> Flags:
        return self.rows.column(column)[:, None] == np.array([name_key(name) for name in self.task.names])


@lru_cache(20_000)
def _name_length(path: str) -> int:
    return max(1, len(terms_of(module_parts(path)[-1])))
